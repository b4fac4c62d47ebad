//! Comparing text regardless of case, width and Simplified or Traditional script.

use std::sync::{LazyLock, OnceLock};

use ferrous_opencc::{OpenCC, config::BuiltinConfig};
use unicode_normalization::UnicodeNormalization;

const HAN_START: usize = 0x4E00;
const HAN_END: usize = 0xA000;
const BLOCK: usize = 64;

static TO_SIMPLIFIED: LazyLock<Option<OpenCC>> =
    LazyLock::new(|| OpenCC::from_config(BuiltinConfig::T2s).ok());

/// Filled block by block on first use, so that start-up pays for no table.
static SIMPLIFIED: [OnceLock<[char; BLOCK]>; (HAN_END - HAN_START) / BLOCK] =
    [const { OnceLock::new() }; _];

/// Converts without context, so that a name folds alike on its own and inside a sentence.
pub fn simplify(c: char) -> char {
    let Some(index) = (c as usize).checked_sub(HAN_START) else {
        return c;
    };
    let Some(block) = SIMPLIFIED.get(index / BLOCK) else {
        return c;
    };
    let first = c as usize - index % BLOCK;
    let convert = |offset| char::from_u32((first + offset) as u32).map_or(c, look_up);
    block.get_or_init(|| std::array::from_fn(convert))[index % BLOCK]
}

fn look_up(c: char) -> char {
    // OpenCC treats this pair as a regional variant and not as a simplification.
    if c == '著' {
        return '着';
    }
    let converted = TO_SIMPLIFIED.as_ref().map(|cc| cc.convert(c.encode_utf8(&mut [0; 4])));
    converted.and_then(|text| text.chars().next()).unwrap_or(c)
}

#[inline]
pub(super) fn fold_char(c: char) -> char {
    match c {
        '\0'..='\x7f' => c.to_ascii_lowercase(),
        _ if is_common_han(c) => simplify(c),
        // Punctuation and kana, which have no case and would be slow to find so.
        '\u{2010}'..='\u{2026}' | '\u{3000}'..='\u{30ff}' | '！'..='？' => c,
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

/// Every character that folds as `c` does.
pub(super) fn variants(c: char) -> Vec<char> {
    static TRADITIONAL: LazyLock<Vec<(char, char)>> = LazyLock::new(|| {
        let all = (HAN_START..HAN_END).filter_map(|code| char::from_u32(code as u32));
        all.map(|c| (simplify(c), c)).filter(|(simple, c)| simple != c).collect()
    });
    let folded = fold_char(c);
    let mut variants = vec![c, folded];
    variants.extend(folded.to_uppercase());
    if is_common_han(folded) {
        variants
            .extend(TRADITIONAL.iter().filter(|(simple, _)| *simple == folded).map(|(_, c)| *c));
    }
    variants.sort_unstable();
    variants.dedup();
    variants
}

/// The product's own Simplified text in Traditional script. Not for the author's text.
pub fn to_traditional(text: &str) -> String {
    OpenCC::from_config(BuiltinConfig::S2tw).map_or_else(|_| text.to_owned(), |cc| cc.convert(text))
}

/// Folds width, case and script.
pub fn fold(text: &str) -> String {
    // Most text needs no tables to be normalised, and they are the slow part.
    let plain = |c: char| match c {
        '！'..='～' => char::from_u32(c as u32 - 0xFEE0),
        '\0'..='\x7f' | '、' | '。' | '〈'..='】' | '‘'..='”' | '—' | '·' => Some(c),
        _ => is_common_han(c).then_some(c),
    };
    let folded: Option<String> = text.chars().map(|c| plain(c).map(fold_char)).collect();
    folded.unwrap_or_else(|| text.nfkc().map(fold_char).collect())
}

/// Folds case and script and keeps every byte offset, so that a match is a span of the original.
pub fn fold_in_place(text: &str) -> String {
    let same_length = |c: char| Some(fold_char(c)).filter(|f| f.len_utf8() == c.len_utf8());
    let mut folded = String::with_capacity(text.len());
    text.chars().for_each(|c| folded.push(same_length(c).unwrap_or(c)));
    folded
}

/// The folded letters and digits of `text`, each with the byte offset it came from.
pub fn letters(text: &str) -> impl Iterator<Item = (usize, char)> {
    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        _ => c,
    };
    text.char_indices()
        .filter(|&(_, c)| is_letter(c))
        .map(move |(at, c)| (at, fold_char(narrow(c))))
}

/// What two spellings of one name share: the folded letters, without spaces or punctuation.
pub fn name_key(name: &str) -> String {
    let folded = fold(name);
    let mut key: String = folded.chars().filter(|&c| is_letter(c)).collect();
    if key.is_empty() {
        return folded.trim().to_owned();
    }
    // The grades A+, A and A- are three names.
    let ungraded = folded.trim_end().trim_end_matches(['+', '-']);
    key.push_str(folded[ungraded.len()..].trim_end());
    key
}

/// The folded words of `text`; each CJK character is one.
pub fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut in_word = false;
    for c in fold(text).chars() {
        let continues = !is_cjk(c) && is_letter(c);
        match words.last_mut() {
            Some(word) if in_word && continues => word.push(c),
            _ if is_letter(c) => words.push(c.to_string()),
            _ => {}
        }
        in_word = continues;
    }
    words
}

/// Up to three of `known` that `name` may have been meant as, the closest first.
pub fn near_matches<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    matches_above(0.5, name, known)
}

/// As [`near_matches`], for a name that is probably meant to be new.
pub fn close_matches<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    matches_above(0.8, name, known)
}

fn matches_above<'a>(
    least: f64,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Vec<&'a str> {
    let compared = |text: &str| name_key(text).chars().take(64).collect::<String>();
    let key = compared(name);
    let mut scored: Vec<(f64, &str)> = known
        .into_iter()
        .filter_map(|candidate| {
            let other = compared(candidate);
            let score = strsim::normalized_levenshtein(&key, &other);
            (score >= least || other.contains(&key) || key.contains(&other))
                .then_some((score, candidate))
        })
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(3).map(|(_, name)| name).collect()
}

fn is_common_han(c: char) -> bool {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_share_a_key() {
        assert_eq!(name_key("沈硯"), name_key("沈砚"));
        assert_eq!(name_key("Ｍａｒａ  VOSS"), name_key("Mara Voss"));
        assert_eq!(name_key("亚瑟·潘"), name_key("亞瑟・潘"));
        assert_ne!(name_key("王林"), name_key("王林生"));
        assert_ne!(name_key("A+"), name_key("A"));
    }

    #[test]
    fn folding_in_place_keeps_offsets() {
        let text = "İstanbul 的 ẞ 說著話 Ω";
        assert_eq!(fold_in_place(text), "İstanbul 的 ẞ 说着话 ω");
    }

    #[test]
    fn near_matches_are_ranked_and_strangers_left_out() {
        assert_eq!(near_matches("玉佩之迷", ["城主", "玉佩", "玉佩之谜"]), ["玉佩之谜", "玉佩"]);
    }
}
