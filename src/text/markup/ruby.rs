//! The ruby notation of Japanese publishing sites. In Chinese, the same brackets hold a title.

use super::{Ruby, Run};
use crate::text::{is_cjk, is_kana};

const MAX_LENGTH: usize = 50;

fn is_kanji(c: char) -> bool {
    (is_cjk(c) && !is_kana(c)) || matches!(c, '〆' | 'ヶ' | '\u{e0100}'..='\u{e01ef}')
}

fn is_in_kana(reading: &str) -> bool {
    reading.chars().all(|c| is_kana(c) || "・ゝゞヽヾ 　".contains(c))
}

/// Kana, zhuyin or pinyin, none of which is how a title is written in Chinese.
fn is_phonetic(reading: &str) -> bool {
    let is_zhuyin = |c| matches!(c, 'ㄅ'..='ㄯ' | 'ˊ' | 'ˇ' | 'ˋ' | '˙');
    is_in_kana(reading) || reading.chars().all(|c| is_zhuyin(c) || c.is_lowercase() || c == ' ')
}

/// Whether the text outside the brackets has enough kana to be Japanese.
pub fn is_japanese(text: &str) -> bool {
    let outside =
        text.split('《').map(|part| part.split_once('》').map_or(part, |(_, after)| after));
    let (mut kana, mut kanji) = (0, 0);
    for c in outside.flat_map(str::chars).filter(|c| is_cjk(*c)).take(2000) {
        *if is_kana(c) { &mut kana } else { &mut kanji } += 1;
    }
    kana * 10 > kanji
}

pub fn needs_bar(before: &str, base: &str, reading: &str) -> bool {
    before.ends_with(is_kanji) || !base.chars().all(is_kanji) || !is_in_kana(reading)
}

/// The short stretch of `text` before `end`, and what follows that.
fn up_to<'t>(text: &'t str, end: &str) -> Option<(&'t str, &'t str)> {
    let mut start = text.char_indices().take(MAX_LENGTH + 1);
    let (at, _) = start.find(|(_, c)| "《》｜|*".contains(*c)).filter(|(at, _)| *at > 0)?;
    Some((&text[..at], text[at..].strip_prefix(end)?))
}

/// Reads the notation that `rest` starts with. A base with no bar is taken off the end of `before`.
pub fn read<'t>(before: &mut String, rest: &'t str, is_japanese: bool) -> Option<(Run, &'t str)> {
    let run = |text: &str, ruby| Run { text: text.to_owned(), ruby: Some(ruby), ..Run::default() };
    if let Some(rest) = rest.strip_prefix(['｜', '|']) {
        let (base, rest) = up_to(rest, "《").filter(|(base, _)| base.trim() == *base)?;
        let (reading, rest) = up_to(rest, "》")?;
        let ruby = Ruby::Reading { reading: reading.to_owned(), has_bar: true };
        return (is_japanese || is_phonetic(reading)).then(|| (run(base, ruby), rest));
    }
    let rest = rest.strip_prefix('《').filter(|_| is_japanese)?;
    if let Some(rest) = rest.strip_prefix('《') {
        return up_to(rest, "》》").map(|(text, rest)| (run(text, Ruby::Dots), rest));
    }
    let (reading, rest) = up_to(rest, "》").filter(|(reading, _)| is_in_kana(reading))?;
    let base = before.split_off(before.trim_end_matches(is_kanji).len());
    let ruby = Ruby::Reading { reading: reading.to_owned(), has_bar: false };
    (!base.is_empty()).then(|| (run(&base, ruby), rest))
}
