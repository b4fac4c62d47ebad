//! Finds speech in any quote style.

use super::Span;
use crate::text::{Language, is_letter};

/// The outermost quotes with their marks. One that is never closed ends with its paragraph.
pub fn find(text: &str, language: Language) -> Vec<Span> {
    // Beside other marks, 『』 sets off a title or a quote within a quote.
    let double_corners = !text.contains(['「', '“']);
    let mut quotes = Vec::new();
    let mut offset = 0;
    for paragraph in text.split('\n') {
        let mut open: Option<(usize, char)> = None;
        let mut depth = 0_usize;
        for (at, c) in paragraph.char_indices() {
            let (before, after) = (&paragraph[..at], &paragraph[at + c.len_utf8()..]);
            let closes = match (open.map(|(_, mark)| mark), c) {
                (Some('“' | '"' | '＂'), '”' | '"' | '＂') | (Some('『'), '』') => true,
                (Some('「'), '「') => {
                    depth += 1;
                    false
                }
                (Some('「'), '」') => {
                    let outermost = depth == 0;
                    depth = depth.saturating_sub(1);
                    outermost
                }
                (Some('‘' | '\''), '’' | '\'') => {
                    before.ends_with(['.', ',', '!', '?', '—', '…'])
                        && !after.starts_with(char::is_alphanumeric)
                }
                // What looked like an opening single quote was an apostrophe, as in 'tis.
                (None | Some('\''), '“' | '"') | (None, '＂' | '「') => {
                    open = Some((at, c));
                    false
                }
                (None, '『' | '‘' | '\'') => {
                    let single =
                        language == Language::English && !before.ends_with(char::is_alphanumeric);
                    open = (if c == '『' { double_corners } else { single }).then_some((at, c));
                    false
                }
                _ => false,
            };
            if let Some((start, _)) = open.take_if(|_| closes) {
                quotes.push(offset + start..offset + at + c.len_utf8());
            }
        }
        if let Some((start, _)) = open.filter(|&(_, mark)| mark != '\'') {
            quotes.push(offset + start..offset + paragraph.len());
        }
        offset += paragraph.len() + 1;
    }
    quotes
}

/// The quotes that are spoken. 人称“铁手” only sets off a word.
pub fn speech(text: &str, language: Language) -> Vec<Span> {
    let mut quotes = find(text, language);
    quotes.retain(|quote| {
        let before = text[..quote.start].trim_end_matches([' ', '\u{3000}', '*']);
        !before.ends_with(is_letter)
            || text[quote.clone()]
                .contains(['。', '！', '？', '，', '、', '!', '?', ',', '.', '…', '—'])
            || (language == Language::Japanese
                && text[quote.end..].starts_with('と')
                && !text[quote.end..].starts_with("という"))
    });
    quotes
}
