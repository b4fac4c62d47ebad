//! Data that a model kept in Markdown: sections, tables and labelled lines.
//!
//! Models break a table with blank lines and leave out cells, so these read by line and not by the spec.

use serde_json::{Map, Value};

use super::fields::Fields;
use crate::manuscript::heading::{Heading, Style};
use crate::manuscript::lines::hashes;
use crate::story::ChapterRange;
use crate::text::{fold, numerals, pattern, split_outside_brackets};

/// In characters. A longer text before a colon is a sentence.
const MAX_LABEL_LEN: usize = 20;

pattern!(
    CHAPTERS,
    r"([0-9零〇一二两三四五六七八九十百千][-~—–到至、,0-9零〇一二两三四五六七八九十百千]*)章|ch(?:apters?)?\.?([0-9][-~–,0-9]*)"
);

pub struct Section<'t> {
    /// Without its hashes.
    pub heading: &'t str,
    /// With its heading.
    pub text: &'t str,
}

impl Section<'_> {
    pub fn body(&self) -> &str {
        self.text.split_once('\n').map_or("", |(_, body)| body.trim())
    }

    pub fn number(&self, style: Style) -> Option<u32> {
        Heading::read(self.heading, Some(2)).filter(|heading| heading.style == style)?.number
    }
}

/// The sections whose heading is `wanted`, each up to the next such heading or a higher one, and
/// all the text that is in none of them.
pub fn sections<'t>(
    text: &'t str,
    wanted: impl Fn(u8, &Section<'t>) -> bool,
) -> (Vec<Section<'t>>, String) {
    let (mut found, mut rest) = (Vec::<Section<'t>>::new(), String::new());
    let (mut open, mut end) = (None, 0);
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        if let Some(level) = hashes(line) {
            let section = Section { heading: line.trim_matches(['#', '*', ' ', '\n']), text: line };
            open = open.filter(|(outer, _)| level > *outer);
            if wanted(level, &section) {
                open = Some((level, start));
                found.push(section);
            }
        }
        match (open, found.last_mut()) {
            (Some((_, start)), Some(section)) => section.text = &text[start..end],
            _ => rest.push_str(line),
        }
    }
    (found, rest)
}

pub fn sections_of(text: &str, style: Style) -> (Vec<Section<'_>>, String) {
    sections(text, |_, section| section.number(style).is_some())
}

/// The rows of every table by their column's heading, each with the heading above its table.
pub fn rows(text: &str) -> Vec<(&str, Fields)> {
    let (mut rows, mut heading, mut columns) = (Vec::new(), "", Vec::new());
    let mut lines = text.lines().map(str::trim).peekable();
    while let Some(line) = lines.next() {
        if hashes(line).is_some() {
            heading = line.trim_matches(['#', ' ']);
        }
        let Some(line) = line.strip_prefix('|') else { continue };
        let cells = line.strip_suffix('|').unwrap_or(line).split('|').map(plain);
        let is_rule = |line: &&str| line.contains('-') && line.chars().all(|c| "|-: ".contains(c));
        if lines.next_if(|next| next.starts_with('|') && is_rule(next)).is_some() {
            columns = cells.map(|cell| cell.replace(' ', "")).collect();
        } else {
            let row: Map<_, _> = columns.iter().cloned().zip(cells.map(Value::from)).collect();
            rows.push((heading, Value::from(row).into()));
        }
    }
    rows
}

/// The `label: value` lines. Of several with one label, the first counts.
pub fn labelled(text: &str) -> Fields {
    let mut fields = Map::new();
    for line in text.lines().filter(|line| !line.starts_with(['#', '|'])) {
        let line = plain(line);
        let Some((label, value)) = line.trim_start_matches(['-', '*', ' ']).split_once([':', '：'])
        else {
            continue;
        };
        if label.chars().count() <= MAX_LABEL_LEN {
            fields.entry(label.trim()).or_insert(value.trim().into());
        }
    }
    Value::from(fields).into()
}

/// Without bold marks.
pub fn plain(text: &str) -> String {
    text.replace("**", "").trim().to_owned()
}

/// The chapters that a cell or a heading names: 第4-5章, 第14、16章 or a bare 12, but not 第二卷.
pub fn chapters_in(text: &str) -> Vec<ChapterRange> {
    let folded = fold(text).replace(' ', "");
    let found = CHAPTERS.captures_iter(&folded).filter_map(|found| found.get(1).or(found.get(2)));
    let lists =
        found.map(|list| list.as_str()).chain([folded.as_str()].into_iter().filter(|whole| {
            whole
                .split(['-', '~', '、', ','])
                .all(|part| part.is_ascii() && numerals::number(part).is_some())
        }));
    lists.flat_map(|list| list.split(['、', ',']).filter_map(ChapterRange::parse)).collect()
}

/// 赵青瑶 and 蓝星, of 赵青瑶（蓝星）. The remark is in the last brackets.
pub fn split_remark(text: &str) -> (&str, Option<&str>) {
    let split =
        text.trim().strip_suffix([')', '）']).and_then(|rest| rest.rsplit_once(['(', '（']));
    match split.filter(|(name, _)| !name.trim().is_empty()) {
        Some((name, remark)) => (name.trim(), Some(remark.trim())),
        None => (text.trim(), None),
    }
}

/// A name without any remark in brackets.
pub fn bare(name: &str) -> &str {
    name.split(['(', '（']).next().unwrap_or(name).trim()
}

/// The items of a list such as `林尘、黑衣人（死士、棋子）`.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    let items = split_outside_brackets(list, &['、', '，', ',', ';', '；', '|']);
    items.into_iter().map(str::trim).filter(|item| !item.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_names_chapters_and_never_a_volume() {
        let ranges = |text| Vec::from_iter(chapters_in(text).iter().map(|range| range.label()));
        assert_eq!(ranges("第4-5章"), ["4-5"]);
        assert_eq!(ranges("第 14、16 章（破境）/ 第三十章"), ["14", "16", "30"]);
        assert_eq!(ranges("第一卷：出山（第1-100章）16岁"), ["1-100"]);
        assert_eq!(ranges("12"), ["12"]);
        assert_eq!(ranges("Volume 2 (Chapters 21-40)"), ["21-40"]);
        assert!(["第二卷", "持续", "2024年秋", ""].iter().all(|text| ranges(text).is_empty()));
    }

    #[test]
    fn a_table_goes_on_after_a_blank_line_until_the_next_one_starts() {
        let text =
            "## 伏笔\n| 名 称 | 章 |\n|--|:-|\n| **灯** | 1 |\n\n| 船 |\n| 编号 |\n| --- |\n| F1 |";
        let read =
            rows(text).into_iter().map(|(heading, row)| format!("{heading}{}", Value::from(row)));
        assert_eq!(
            Vec::from_iter(read),
            [r#"伏笔{"名称":"灯","章":"1"}"#, r#"伏笔{"名称":"船"}"#, r#"伏笔{"编号":"F1"}"#]
        );
    }
}
