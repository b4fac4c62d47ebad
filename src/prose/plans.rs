//! What a plan says of which chapter.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::text::{fold, numerals};

/// The lines of a volume's `outline` that plan chapter `number` and no later one, with whatever
/// stands under them if they are headings.
pub fn plans_for(outline: &str, number: u32) -> Vec<&str> {
    let mut is_under = false;
    let own = outline.lines().filter(|line| {
        let is_own = last_chapter_in(line).map(|last| last == number);
        if line.starts_with('#') {
            is_under = is_own == Some(true);
        }
        is_own.unwrap_or(is_under)
    });
    own.map(|line| line.trim_matches(['-', '*', '#', ' ']))
        .filter(|line| !line.is_empty())
        .collect()
}

/// Whether `sentence` speaks of a chapter after `number`.
pub fn looks_ahead(sentence: &str, number: u32) -> bool {
    last_chapter_in(sentence).is_some_and(|last| last > number)
}

fn last_chapter_in(text: &str) -> Option<u32> {
    static CHAPTERS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let figure = "([0-9零〇一二两三四五六七八九十百千]+)";
        let dash = " ?(?:[-~〜–—到至]|to) ?";
        let range = format!("{figure}(?:[章話话]?{dash}第?{figure})? ?");
        let english = format!("(?:^|[^a-z])ch(?:apters?|s?\\.?) ?{figure}(?:{dash}{figure})?");
        Regex::new(&format!("第 ?{range}[章話话]|^[-*|#> ]*{range}章|{english}")).ok()
    });
    let text = fold(text);
    let figures = CHAPTERS
        .as_ref()?
        .captures_iter(text.as_bytes())
        .filter_map(|range| numerals::number(text.get(range.iter().flatten().last()?.range())?));
    figures.map(|figure| figure as u32).max()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_that_end_with_this_chapter_are_taken() {
        let outline = "## 第1-5章 出山\n师父是凶手\n- 第三章：拜师\n- 第10章：金丹\n- 第3章埋线，第9章揭晓\n\
            第２章到第３章 赶路\n- Chapters 2-3: the ford\n- Ch. 30: the crown\nmuch 3\n\
            ## 第3章\n失去左眼\n第4章复明\n## 高潮\n决战";
        assert_eq!(
            plans_for(outline, 3),
            ["第三章：拜师", "第２章到第３章 赶路", "Chapters 2-3: the ford", "第3章", "失去左眼"]
        );
    }
}
