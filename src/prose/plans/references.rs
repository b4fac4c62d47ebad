//! The places where a line names chapters by their numbers.

use crate::prose::Span;
use crate::text::{fold_in_place, is_cjk, numerals, pattern};

const NUMERAL: &str = "(?:[0-9０-９]+|[零〇一二两三四五六七八九十百千]+)";
const DASH: &str = " ?(?:[-~～〜–—－到至]|to) ?";

/// Such as 第7章, 第7-9章 or chapters 7 and 9.
pub struct Reference {
    pub span: Span,
    /// The ends of each range. A single chapter is both.
    ranges: Vec<(Numeral, Numeral)>,
}

#[derive(Clone)]
struct Numeral {
    span: Span,
    number: u32,
}

pub fn references(line: &str) -> Vec<Reference> {
    pattern!(REFERENCE, {
        let (n, unit) = (NUMERAL, "[章話话]");
        let forms = [
            format!("(第 ?{n}(?:(?:{unit}?{DASH}第?| ?[、,，和与及] ?){n})* ?{unit})"),
            // 三章一小爽 and 30章左右 count chapters, and name none.
            format!("^[-*|#> ]*({n}(?:章?{DASH}{n})? ?章)(?:$|[^一内左为之后以，,])"),
            format!("(?:^|[^a-z])(ch(?:apters|s\\.?) ?{n}(?:(?:{DASH}|,? (?:and|&) |, ?){n})*)"),
            format!("(?:^|[^a-z])(ch(?:apter|\\.)? ?{n} [-–—] {n}):"),
            format!("(?:^|[^a-z])(ch(?:apter|\\.)? ?{n}(?:(?:[-~–—]| to ){n})?)"),
            "(?:^|[^a-z])(chapter [a-z]+(?:-[a-z]+)?)".to_owned(),
        ];
        forms.join("|")
    });
    let folded = fold_in_place(line);
    let found = REFERENCE.captures_iter(&folded);
    let spans = found.filter_map(|groups| Some(groups.iter().flatten().last()?.range()));
    spans.filter_map(|span| Reference::read(&folded, span)).collect()
}

/// The column that has chapters' numbers, if `line` is the head of such a table.
pub fn chapter_column(line: &str) -> Option<usize> {
    const HEADERS: [&str; 10] =
        ["章", "章节", "章号", "章次", "章节范围", "话", "chapter", "chapters", "ch", "ch."];
    let folded = line.starts_with('|').then(|| fold_in_place(line))?;
    folded.split('|').position(|cell| HEADERS.contains(&cell.trim_matches([' ', '*'])))
}

/// The bare number or range in a cell of a table's row.
pub fn references_in_cell(line: &str, column: usize) -> Option<Reference> {
    pattern!(CELL, format!("^[ *]*({NUMERAL}(?:{DASH}{NUMERAL})?)[ *]*$"));
    let start: usize = line.split('|').take(column).map(|cell| cell.len() + 1).sum();
    let found = CELL.captures(line.split('|').nth(column)?)?.get(1)?;
    Reference::read(line, start + found.start()..start + found.end())
}

impl Reference {
    fn read(folded: &str, span: Span) -> Option<Self> {
        pattern!(NUMBER, NUMERAL);
        pattern!(RANGE_MARK, DASH);
        let text = folded.get(span.clone())?;
        let numerals = NUMBER.find_iter(text).filter_map(|found| {
            let number = numerals::number(found.as_str())? as u32;
            Some(Numeral { span: span.start + found.start()..span.start + found.end(), number })
        });
        let spelled = text.strip_prefix("chapter ").and_then(|word| {
            let number = numerals::english(word)?;
            Some(Numeral { span: span.end - word.len()..span.end, number })
        });
        let mut ranges: Vec<(Numeral, Numeral)> = Vec::new();
        for next in numerals.chain(spelled) {
            let has_dash =
                |last: &Numeral| RANGE_MARK.is_match(&folded[last.span.end..next.span.start]);
            match ranges.last_mut().filter(|(_, last)| has_dash(last)) {
                Some((_, last)) if next.number > last.number => *last = next,
                // What follows the dash is no chapter.
                Some(_) => {}
                None => ranges.push((next.clone(), next)),
            }
        }
        (!ranges.is_empty()).then_some(Self { span, ranges })
    }

    pub fn last(&self) -> Option<u32> {
        self.ranges.iter().map(|(_, last)| last.number).max()
    }

    /// Its new text. `None` if none of its chapters is left.
    pub fn rewritten(
        &self,
        line: &str,
        renumber: impl Fn(u32, u32) -> Option<(u32, u32)>,
    ) -> Option<String> {
        let mut done = self.ranges.first()?.0.span.start;
        let (opening, mut numbers) = (&line[self.span.start..done], String::new());
        for (first, last) in &self.ranges {
            if let Some((new_first, new_last)) = renumber(first.number, last.number) {
                if !numbers.is_empty() {
                    numbers += &line[done..first.span.start];
                }
                numbers += &first.written(line, new_first);
                if new_last > new_first {
                    numbers += line.get(first.span.end..last.span.start).unwrap_or("-");
                    numbers += &last.written(line, new_last);
                }
            }
            done = last.span.end;
        }
        (!numbers.is_empty()).then(|| [opening, &numbers, &line[done..self.span.end]].concat())
    }
}

impl Numeral {
    /// `number` as this numeral is written: in Chinese, in full width, or padded with zeros.
    fn written(&self, line: &str, number: u32) -> String {
        let old = &line[self.span.clone()];
        let width = if old.starts_with(['0', '０']) { old.chars().count() } else { 0 };
        let digits = format!("{number:0width$}");
        match old.chars().next() {
            _ if number == self.number => old.to_owned(),
            Some('０'..='９') => {
                digits.chars().filter_map(|digit| char::from_u32(digit as u32 + 0xFEE0)).collect()
            }
            Some(first) if is_cjk(first) && (1..10_000).contains(&number) => in_chinese(number),
            _ => digits,
        }
    }
}

/// From 1 to 9,999.
fn in_chinese(number: u32) -> String {
    const DIGITS: [char; 10] = ['零', '一', '二', '三', '四', '五', '六', '七', '八', '九'];
    let mut text = String::new();
    for (value, unit) in [(1000, "千"), (100, "百"), (10, "十"), (1, "")] {
        match number / value % 10 {
            0 if text.is_empty() || text.ends_with('零') => {}
            0 => text.push('零'),
            1 if value == 10 && text.is_empty() => text += unit,
            digit => text.extend([DIGITS[digit as usize]].into_iter().chain(unit.chars())),
        }
    }
    text.trim_end_matches('零').to_owned()
}
