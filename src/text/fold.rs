//! Comparing text regardless of case, width and Simplified or Traditional script.

use unicode_normalization::UnicodeNormalization;

use super::characters::{is_cjk, is_common_han, is_letter};
use super::chinese::{simplify, traditional_forms};

#[inline]
pub(super) fn fold_char(c: char) -> char {
    match c {
        '\0'..='\x7f' => c.to_ascii_lowercase(),
        _ if is_common_han(c) => simplify(c),
        // A shortcut for punctuation and kana, which have no case.
        '\u{2010}'..='\u{2026}' | '\u{3000}'..='\u{30ff}' | '！'..='？' => c,
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

/// Every character that folds as `c` does.
pub(super) fn variants(c: char) -> Vec<char> {
    let folded = fold_char(c);
    let mut variants = vec![c, folded];
    variants.extend(folded.to_uppercase());
    if is_common_han(folded) {
        variants.extend(traditional_forms(folded));
    }
    variants.sort_unstable();
    variants.dedup();
    variants
}

/// Folds a character that needs no more than that. NFKC is slow, and most text has only these.
#[inline]
fn fold_plain(c: char) -> Option<char> {
    match c {
        '！'..='～' => Some(fold_char(narrow(c))),
        '\0'..='\x7f' | '、' | '。' | '〈'..='】' | '‘'..='”' | '—' | '·' | '›' | '×' | '▇' => {
            Some(fold_char(c))
        }
        _ => is_common_han(c).then(|| simplify(c)),
    }
}

/// Folds width, case and script.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for_each_folded(text, |c| folded.push(c));
    folded
}

/// Passes on the characters that [`fold`] gives.
#[inline]
pub fn for_each_folded(text: &str, mut take: impl FnMut(char)) {
    let mut rest = text;
    while !rest.is_empty() {
        // The last plain character is held back, since a mark may follow that combines with it.
        let (mut held, mut special) = (None, None);
        for (at, c) in rest.char_indices() {
            let Some(folded) = fold_plain(c) else {
                special = Some(at);
                break;
            };
            held.replace((at, folded)).into_iter().for_each(|(_, c)| take(c));
        }
        let Some(special) = special else { return held.into_iter().for_each(|(_, c)| take(c)) };
        let start = held.map_or(0, |(at, _)| at);
        let length = rest[special..].find(|c| fold_plain(c).is_some());
        let end = length.map_or(rest.len(), |length| special + length);
        rest[start..end].nfkc().map(fold_char).for_each(&mut take);
        rest = &rest[end..];
    }
}

/// Folds case and script but keeps every byte offset, so that a match is also a span of the original.
pub fn fold_in_place(text: &str) -> String {
    let same_length = |c: char| Some(fold_char(c)).filter(|f| f.len_utf8() == c.len_utf8());
    let mut folded = String::with_capacity(text.len());
    folded.extend(text.chars().map(|c| same_length(c).unwrap_or(c)));
    folded
}

/// The folded letters and digits of `text`, each with the byte offset it came from.
pub fn letters(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter(|&(_, c)| is_letter(c)).map(|(at, c)| (at, fold_char(narrow(c))))
}

/// The ASCII character that a full-width one stands for.
#[inline]
fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        _ => c,
    }
}

/// The key by which names are compared: the folded letters, without spaces or punctuation.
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
    fn folding_in_runs_equals_normalising_the_whole() {
        let samples =
            ['A', 'ｅ', '說', '，', '…', '\u{301}', '\u{3099}', 'か', 'ᄀ', 'ᅡ', '㎏', 'ﬁ'];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..6).filter_map(|_| random.choice(samples)).collect();
            assert_eq!(fold(&text), String::from_iter(text.nfkc().map(fold_char)), "{text}");
        }
    }

    #[test]
    fn folding_in_place_keeps_offsets() {
        let text = "İstanbul 的 ẞ 說著話 Ω";
        assert_eq!(fold_in_place(text), "İstanbul 的 ẞ 说着话 ω");
    }
}
