//! What a volume's outline says of one chapter.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::text::{fold, numerals};

/// The lines of `outline` that plan chapter `number`, alone or in a range, and name no other.
pub fn lines_about(outline: &str, number: u32) -> Vec<&str> {
    static CHAPTERS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let figure = "([0-9零〇一二两三四五六七八九十百千]+)";
        let dash = " ?(?:[-~〜–—到至]|to) ?";
        let range = format!("{figure}(?:[章回話话]?{dash}第?{figure})? ?");
        let english = format!("(?:^|[^a-z])ch(?:apters?|s?\\.?) ?{figure}(?:{dash}{figure})?");
        Regex::new(&format!("第 ?{range}[章回話话]|^[-*|#> ]*{range}章|{english}")).ok()
    });
    let Some(pattern) = CHAPTERS.as_ref() else { return Vec::new() };
    let is_about = |line: &&str| {
        let line = fold(line);
        let mut ranges = pattern.captures_iter(line.as_bytes()).peekable();
        ranges.peek().is_some()
            && ranges.all(|range| {
                let figures = range.iter().skip(1).flatten();
                let ends: Vec<f64> = figures
                    .filter_map(|figure| numerals::number(line.get(figure.range())?))
                    .collect();
                let number = f64::from(number);
                ends.first().is_some_and(|first| *first <= number)
                    && ends.last().is_some_and(|last| *last >= number)
            })
    };
    outline.lines().filter(is_about).map(|line| line.trim_matches(['-', '*', '#', ' '])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_chapters_lines_are_taken() {
        let outline = "## 第1-5章 出山\n- 第三章：拜师\n- 第10章：金丹\n- 第3章埋线，第9章揭晓\n\
            第２章到第４章 赶路\n- Chapters 2-3: the ford\n- Ch. 30: the crown\nmuch 3\n三回合";
        let lines = lines_about(outline, 3);
        assert_eq!(
            lines,
            ["第1-5章 出山", "第三章：拜师", "第２章到第４章 赶路", "Chapters 2-3: the ford"]
        );
    }
}
