//! Which script a character belongs to.

pub(super) fn is_common_han(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}')
}

/// [`char::is_alphanumeric`], without its slow table for the bulk of a Chinese text.
#[inline]
pub fn is_letter(c: char) -> bool {
    let is_mark = matches!(c, '\u{2010}'..='\u{2026}' | '、' | '。' | '「'..='』' | '！'..='／' | '：'..='？');
    is_common_han(c) || (!is_mark && c.is_alphanumeric())
}

pub fn is_hiragana(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{3096}')
}

pub fn is_katakana(c: char) -> bool {
    matches!(c, '\u{30a1}'..='\u{30fa}' | 'ー' | '\u{ff66}'..='\u{ff9d}')
}

pub fn is_kana(c: char) -> bool {
    is_hiragana(c) || is_katakana(c)
}

/// Whether `c` belongs to a script that is written without spaces and counted by character.
#[inline]
pub fn is_cjk(c: char) -> bool {
    is_common_han(c)
        || matches!(c, '\u{3400}'..='\u{4dbf}' | '\u{f900}'..='\u{faff}')
        || matches!(c, '\u{20000}'..='\u{323af}' | '々' | '〇')
        || is_kana(c)
}

/// Whether most of `text` is accented letters and odd signs, as is Chinese that was taken for Western text.
pub fn is_garbled(text: &str) -> bool {
    let is_odd = |c: &char| matches!(c, '\u{a1}'..='ÿ') && !matches!(c, '×' | '·');
    text.chars().filter(is_odd).count() * 2 > text.chars().count()
}

/// Whether `words`, which `text` has at the byte offset `at`, are not part of a longer word or
/// number there. Chinese and Japanese words always count as whole, since nothing marks their ends.
pub fn is_whole_at(text: &str, at: usize, words: &str) -> bool {
    let is_spelled = |c: char| c.is_alphanumeric() && !is_cjk(c);
    let joins_before = words.starts_with(is_spelled) && text[..at].ends_with(is_spelled);
    !(joins_before
        || words.ends_with(is_spelled) && text[at + words.len()..].starts_with(is_spelled))
}
