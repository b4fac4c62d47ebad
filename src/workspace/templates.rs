use crate::text::{Language, normalize, to_traditional};

/// The settings that a new book starts with, by name: the world, the power system, the
/// protagonist and the special advantage.
pub fn templates(language: Language) -> [(String, String); 4] {
    let chinese = [
        ("世界观", include_str!("templates/zh/world.md")),
        ("力量体系", include_str!("templates/zh/power-system.md")),
        ("主角卡", include_str!("templates/zh/protagonist.md")),
        ("金手指", include_str!("templates/zh/special-advantage.md")),
    ];
    let english = [
        ("world", include_str!("templates/en/world.md")),
        ("power-system", include_str!("templates/en/power-system.md")),
        ("protagonist", include_str!("templates/en/protagonist.md")),
        ("special-advantage", include_str!("templates/en/special-advantage.md")),
    ];
    (if language.is_chinese() { chinese } else { english }).map(|(name, text)| match language {
        Language::Traditional => (to_traditional(name), to_traditional(&normalize(text))),
        _ => (name.to_owned(), normalize(text)),
    })
}
