//! Signs that a text was cut short: on its own, and beside the text that it replaces.

use std::collections::HashMap;

use super::sentences;
use crate::text::{fold, is_letter, name_key, pattern, words};

/// A loss below this many characters is ordinary editing, whatever share of the text it is.
const MIN_LOSS: usize = 100;
const MIN_SHRINK_PERCENT: usize = 10;
const MIN_LOST_ENDING_PERCENT: usize = 8;
/// How many of a new text's last sentences are looked for in the old one.
const LAST_SENTENCES: usize = 3;
/// In characters: a signature, or a line of a status panel.
const MAX_SHORT_LINE: usize = 24;

// A whole note, folded, that stands in for text which was left out.
pattern!(
    OMISSION,
    r"(?x) ^( [中后下前]?略 | 省略 | 同上 | 同前
        | (以下|以上|以降|其余|其他|余下|剩余|剩下|[前后上下原][文面续半]|中间|此处|残り)
          .{0,14} (不变|未变|未改|照旧|省略|[,从]?略|同上|同前|同原文|相同|一致|原样|同じ|変更なし)
          (,?(从|省)?略)? (.{0,6}字)?
        | .{0,8} (保留|沿用|同|见|接|保持)原文 .{0,8}
        | (\w+\ ){0,2} (rest|remainder|remaining|previous|earlier|everything|text|chapter|scenes?|story
          |middle|sections?|parts?|passages?|paragraphs?|opening|beginning|ending)\b
          .{0,50} \b(unchanged|omitted|truncated|the\ same|as\ before|as\ is|original)
        | (continues?|same)\ as\ (before|above) | unchanged | truncated | omitted(\ for\ \w+)? )$"
);

/// The share of `old`'s pairs of words or characters that `new` has too, each counted as often as it occurs.
pub fn kept_share(old: &str, new: &str) -> f64 {
    let (old, new) = (words(old), words(new));
    let mut available: HashMap<&[String], usize> = HashMap::new();
    for pair in new.windows(2) {
        *available.entry(pair).or_default() += 1;
    }
    let kept = old.windows(2).filter(|pair| {
        available.get_mut(pair).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    });
    match old.len() {
        0 | 1 => 1.0,
        count => kept.count() as f64 / (count - 1) as f64,
    }
}

pub fn is_nearly_same(one: &str, other: &str) -> bool {
    one.chars().count() >= MIN_LOSS && kept_share(one, other).min(kept_share(other, one)) >= 0.9
}

/// Whether `new` is so much shorter than `old` that the writer should be told.
pub fn loses_much(old: &str, new: &str) -> bool {
    let (old, new) = (old.chars().count(), new.chars().count());
    old.saturating_sub(new) >= MIN_LOSS.max(old * MIN_SHRINK_PERCENT / 100)
}

/// The end of `old` that `new` lacks, if `new` follows it up to there and then just stops.
pub fn lost_ending<'o>(old: &'o str, new: &str) -> Option<&'o str> {
    let old_length = old.chars().count();
    let enough = MIN_LOSS.max(old_length * MIN_LOST_ENDING_PERCENT / 100);
    if old_length.saturating_sub(new.chars().count()) < enough {
        return None;
    }
    let (old_ends, new_ends) = (sentence_ends(old), sentence_ends(new));
    let (old_end, new_end) =
        new_ends.iter().rev().take(LAST_SENTENCES).find_map(|(key, end)| {
            let same = old_ends.iter().filter(|(old_key, _)| old_key == key);
            Some((same.map(|(_, at)| *at).min_by_key(|at| at.abs_diff(*end))?, *end))
        })?;
    let (lost, instead) = (&old[old_end..], &new[new_end..]);
    (lost.chars().count() >= enough && instead.len() * 3 < lost.len()).then(|| lost.trim())
}

/// Each sentence's letters, with the offset of its end.
fn sentence_ends(text: &str) -> Vec<(String, usize)> {
    let spans = sentences::split(text).filter(|span| text[span.clone()].contains(is_letter));
    spans.map(|span| (name_key(&text[span.clone()]), span.end)).collect()
}

/// The last sentence of `text`, if it breaks off. A dash or an ellipsis is a deliberate ending.
pub fn unfinished_ending(text: &str) -> Option<&str> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).rev();
    let (line, before) = (lines.next()?, lines.next().unwrap_or_default());
    let bare = line.trim_end_matches(['*', '_', '`']);
    let last = bare.chars().next_back()?;
    let is_open = |open, close| bare.rfind(open) > bare.rfind(close);
    let is_in_speech = is_open('“', '”') || is_open('「', '」');
    let is_short = |line: &str| line.chars().count() <= MAX_SHORT_LINE;
    let is_field =
        |line: &str| line.contains([':', '：']) && !line.contains(['。', '“', '"', '「']);
    // A name after a dash, on a line of its own or after a quotation.
    let is_signed = line.rsplit_once(['—', '―']).is_some_and(|(quotation, name)| {
        let quotation = quotation.trim_end_matches(['—', '―', '*', '_', ' ']);
        is_short(name) && (quotation.is_empty() || quotation.ends_with(['”', '」', '』', '"']))
    });
    let closes_letter = before.ends_with(',')
        && is_short(before)
        && line.split(' ').all(|word| word.starts_with(char::is_uppercase));
    let is_not_a_sentence = is_signed
        || closes_letter
        || (is_field(line) && (is_field(before) || before.starts_with(['【', '['])))
        || (is_short(line) && line.starts_with(['-', '#']))
        || (line.starts_with(['*', '_']) && bare.len() < line.len());
    let breaks_off = match last {
        '—' | '―' | '…' | '-' => false,
        _ if is_in_speech => true,
        '，' | '、' | '；' | '：' | ',' | ';' | ':' | '（' | '(' | '《' | '【' => true,
        _ => is_letter(last) && !is_not_a_sentence,
    };
    // A text with no punctuation at all is a list or a poem.
    let has_sentences = text.contains(['。', '！', '？', '，', '.', '!', '?', ',']);
    let sentence = sentences::split(line).last().map(|span| line[span].trim());
    sentence.filter(|_| breaks_off && has_sentences)
}

/// The first note in `text` that stands in for a passage, such as （以下内容不变，略）.
pub fn omission_note(text: &str) -> Option<&str> {
    asides(text).find(|aside| is_omission(aside))
}

/// The note that `new` has in place of a passage of `old`.
pub fn omitted_passage<'n>(old: &str, new: &'n str) -> Option<&'n str> {
    let lost = old.chars().count().saturating_sub(new.chars().count());
    // Dots in brackets may be a silence, so they count only where much is missing.
    let is_dots = |aside: &str| {
        let inside = aside.trim_matches(|c| "（(【[]】)）".contains(c));
        inside.len() < aside.len() && inside.contains(['…', '.']) && !inside.contains(is_letter)
    };
    let mut added = asides(new).filter(|aside| lost > 0 && !old.contains(aside));
    added.find(|aside| is_omission(aside) || (lost >= MIN_LOSS && is_dots(aside)))
}

fn is_omission(aside: &str) -> bool {
    let words = aside.trim_matches(|c| !is_letter(c));
    words.len() <= 120 && OMISSION.is_match(&fold(words))
}

/// What stands in brackets, and each line that starts with dots or in italics.
fn asides(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).flat_map(|line| {
        let bracketed = line.match_indices(['（', '(', '[', '【', '<']).filter_map(|(start, _)| {
            let rest = &line[start..];
            let (end, close) =
                rest.char_indices().take(80).find(|(_, c)| "）)]】>".contains(*c))?;
            Some(&rest[..end + close.len_utf8()])
        });
        bracketed.chain(line.starts_with(['…', '.', '*', '_']).then_some(line))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_that_breaks_off_is_told_from_a_deliberate_ending() {
        for (text, end) in [
            ("雨停了。她刚要把信递给", "她刚要把信递给"),
            ("雨停了。\n她推开门，", "她推开门，"),
            ("雨停了。\n“你来了。", "“你来了。"),
            ("The rain stopped. She handed him the", "She handed him the"),
            ("雨が止んだ。彼女は手紙を", "彼女は手紙を"),
        ] {
            assert_eq!(unfinished_ending(text), Some(end));
        }
        for text in [
            "雨停了。她刚要——",
            "雨停了。\n“你……”",
            "雨停了。\n【力量：10】",
            "雨停了。\n力量：10\n敏捷：12",
            "信上写着。\n——阿禾",
            "雨停了。\n*「走吧。」* — 阿禾",
            "It stopped. *Not again.*",
            "Do not wait.\nYours always,\nRook",
            "It stopped. \"Wait—",
        ] {
            assert_eq!(unfinished_ending(text), None, "{text}");
        }
    }

    #[test]
    fn a_note_in_place_of_text_is_told_from_an_aside() {
        for note in [
            "（以下内容不变，略）",
            "（中略）",
            "【後文同原文】",
            "（此处省略两千字）",
            "……其余部分保持不变……",
            "[The rest of the chapter remains unchanged.]",
            "(... rest as before ...)",
            "（以下略）",
            "[此处保留原文]",
            "[middle section unchanged]",
            "[... the middle scene stays the same ...]",
        ] {
            assert_eq!(omission_note(&format!("雨停了。\n{note}\n天亮了。")), Some(note));
        }
        for text in ["他笑了（略带苦涩）。", "其余的人都和从前一样。", "[Strength: unchanged]"]
        {
            assert_eq!(omission_note(text), None, "{text}");
        }
    }

    #[test]
    fn a_lost_ending_is_told_from_tightening() {
        let lines: Vec<_> = (0..60).map(|n| format!("第{n}条船靠了岸。")).collect();
        let old = lines.concat();
        assert_eq!(lost_ending(&old, &lines[..40].concat()), Some(lines[40..].concat().as_str()));
        assert_eq!(lost_ending(&old, &lines[20..].concat()), None);
        assert_eq!(lost_ending(&old, &lines[..58].concat()), None);
        assert!(kept_share(&old, &lines[..25].concat()) < 0.5);
    }
}
