//! The notation of Aozora Bunko: readings in 《》, and notes for the typesetter in ［＃］.

use regex::Captures;

use super::lines::{Line, Mark};
use crate::text::pattern;

// A note after ※ stands for a character that Shift_JIS lacks, and so is part of the text.
pattern!(NOTATION, "(※［＃[^］]*］)|［＃[^］]*］|《[^》]*》|｜");

/// Readings alone do not count, as web novelists write their own in the same way. Nor does a note
/// without kana: in Chinese it is a hashtag, and 《》 holds a title.
pub fn is_used(lines: &[Line<'_>]) -> bool {
    let has_kana =
        |note: &str| note.chars().take_while(|c| *c != '］').any(|c| ('ぁ'..='ヶ').contains(&c));
    let is_note = |line: &&Line<'_>| {
        line.text.split("［＃").skip(1).any(has_kana) && line.mark != Mark::Prose
    };
    lines.iter().filter(is_note).nth(1).is_some()
}

pub fn strip(lines: &mut [Line<'_>]) {
    for line in lines.iter_mut().filter(|line| line.text.contains(['［', '《', '｜'])) {
        let levels = [("大見出し］", 1), ("中見出し］", 2), ("小見出し］", 3)];
        let level = levels.into_iter().find(|(note, _)| line.text.contains(note));
        let kept = |found: &Captures<'_>| found.get(1).map_or("", |note| note.as_str()).to_owned();
        let mark = level.map_or(line.mark.clone(), |(_, level)| Mark::Level(level));
        *line = Line::new(&NOTATION.replace_all(&line.text, kept), mark);
    }
}
