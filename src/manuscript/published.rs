//! The numbers that chapters were published under, where the book has to give them others.

use super::heading::Heading;
use crate::story::ChapterName;
use crate::text::{Language, numerals};

/// The number in a `printed` label: 3 for 第二卷 第三章, Chapter III and 2-3.
pub fn printed_number(label: &str) -> Option<u32> {
    let counted = || {
        let number = label.char_indices().find_map(|(at, _)| numerals::counted(&label[at..]));
        number.map(|number| number.abs() as u32)
    };
    let heading = Heading::read(label, None).filter(|heading| heading.title.is_empty());
    heading.and_then(|heading| heading.number).or_else(counted)
}

/// The name of the `count`th chapter that is printed with this number: 第302章-2.
pub(super) fn stray_name(number: u32, count: u32, language: Language) -> ChapterName {
    ChapterName::Label(match language {
        Language::English => format!("Chapter {number}-{count}"),
        _ => format!("第{number}章-{count}"),
    })
}

fn stray_number(label: &str) -> Option<u32> {
    let (number, count) = match label.strip_prefix('第') {
        Some(rest) => rest.split_once("章-")?,
        None => label.strip_prefix("Chapter ")?.split_once('-')?,
    };
    number.parse().ok().filter(|_| count.starts_with(|c: char| c.is_ascii_digit()))
}

/// What a chapter is headed with in an export. `restarts` are the chapters that count as 1.
pub fn published_name(name: &ChapterName, restarts: &[u32]) -> ChapterName {
    match name {
        ChapterName::Number(number) => {
            let start = restarts.iter().filter(|start| *start <= number).max();
            ChapterName::Number(start.map_or(*number, |start| number - start + 1))
        }
        ChapterName::Label(label) => stray_number(label).map_or(name.clone(), ChapterName::Number),
    }
}
