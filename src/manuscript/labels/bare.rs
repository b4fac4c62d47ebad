//! Headings that are a number with no word for a chapter: 12, 十二、, （一）, 其一, ①, 2-5 and 12渡口.

use super::{leading_number, split_title};
use crate::manuscript::heading::{Form, Heading, Numeral, Style};
use crate::manuscript::typography::{is_title_like, strip_ornaments};
use crate::text::{fold, is_cjk};

const OPENING_BRACKETS: [char; 6] = ['(', '（', '〔', '〈', '＜', '［'];
const CLOSING_BRACKETS: [char; 6] = [')', '）', '〕', '〉', '＞', '］'];
/// Words that only say "number".
const PREFIXES: [&str; 8] = ["第", "其の", "其ノ", "其之", "其", "その", "之", "no."];
/// The punctuation that a glued title may start with, and end with.
const TITLE_STARTS: [char; 9] = ['《', '〈', '“', '"', '「', '『', '（', '(', '【'];
const TITLE_ENDS: [char; 5] = ['”', '"', '」', '…', '—'];

/// `folded` is `line` in lower case and Simplified script, with the same offsets.
pub fn read(line: &str, folded: &str, level: Option<u8>) -> Option<Heading> {
    let heading = paired(line, level).or_else(|| single(line, folded, level))?;
    let is_sentence = heading.title.ends_with(['。', '，', '；', '”', '」', ',', ';']);
    (!is_sentence).then_some(Heading { form: Form::Clear, ..heading })
}

/// Reads 12渡口. [`read`] does not, since 3天后 is prose: only the whole book can tell them apart.
pub fn glued(line: &str) -> Option<Heading> {
    if !is_title_like(line.trim_end().trim_end_matches(TITLE_ENDS)) {
        return None;
    }
    let text = strip_ornaments(line);
    let (label, title) = text.split_at(text.find(|c: char| !c.is_numeric())?);
    let is_title = title.starts_with(|c: char| c.is_alphabetic() || TITLE_STARTS.contains(&c))
        && title.contains(is_cjk);
    let number = fold(label).parse().ok().filter(|_| is_title)?;
    Some(Heading::new(Style::Bare(Numeral::Digits, true, None), Some(number), label, title))
}

fn single(line: &str, folded: &str, level: Option<u8>) -> Option<Heading> {
    let unopened =
        folded.trim_start_matches(|c| OPENING_BRACKETS.contains(&c) || "-§ ".contains(c));
    let unprefixed = PREFIXES.iter().find_map(|word| unopened.strip_prefix(word));
    let unopened = unprefixed.unwrap_or(unopened).trim_start();
    let (numeral, number, length) = circled(unopened).or_else(|| leading_number(unopened))?;
    let rest = unopened[length..].trim_start_matches(CLOSING_BRACKETS);
    let end = folded.len() - rest.len();
    let is_enclosed = rest.len() < unopened.len() - length || circled(unopened).is_some();
    // A bracket or a circle sets the title apart as a space does.
    let heading = if is_enclosed && rest.starts_with(char::is_alphanumeric) {
        split_title(
            Style::Chapter,
            Some(number),
            &format!("{} {}", &line[..end], &line[end..]),
            end,
        )?
    } else {
        split_title(Style::Chapter, Some(number), line, end)?
    };
    let is_padded = numeral == Numeral::Digits && unopened.starts_with('0');
    let is_punctuated =
        is_enclosed || rest.trim_start().starts_with(|c: char| !c.is_alphanumeric());
    // 3:15 and 1/2.
    let has_more_digits = rest.chars().nth(1).is_some_and(|c| c.is_ascii_digit())
        && !rest.starts_with(char::is_whitespace);
    let is_title = match numeral {
        _ if heading.title.is_empty() => true,
        _ if folded.starts_with('-') || rest.starts_with(['\'', '’', ',', '，', '%']) => false,
        Numeral::Digits if has_more_digits => false,
        Numeral::Digits | Numeral::Han | Numeral::Paired => heading.is_clear() || is_padded,
        Numeral::Roman | Numeral::Spelled => {
            heading.is_clear() && is_punctuated && !rest.starts_with('-')
        }
    };
    // （一） and 其一 are one series with or without titles. A plain 1 and 1. Salt are two series.
    let is_marked = is_enclosed || PREFIXES.iter().any(|word| folded.starts_with(word));
    let style = Style::Bare(numeral, is_marked || !heading.title.is_empty(), level);
    is_title.then_some(Heading { style, ..heading })
}

/// ① to ⑳, with the length of the character.
fn circled(text: &str) -> Option<(Numeral, u32, usize)> {
    let first = text.chars().next().filter(|c| ('①'..='⑳').contains(c))?;
    Some((Numeral::Digits, u32::from(first) - u32::from('①') + 1, first.len_utf8()))
}

/// 2-5 and 2.5, where the first number is the volume's.
fn paired(line: &str, level: Option<u8>) -> Option<Heading> {
    let digits = |text| leading_number(text).filter(|(numeral, ..)| *numeral == Numeral::Digits);
    let (_, volume, length) = digits(line).filter(|(_, volume, _)| (1..100).contains(volume))?;
    let second = line[length..].strip_prefix(['-', '－', '–', '.', '．'])?;
    let (_, number, length) = digits(second)?;
    if second[length..].starts_with([',', '，', '-']) {
        return None;
    }
    let heading =
        split_title(Style::Chapter, Some(number), line, line.len() - second.len() + length)?;
    let outer = Heading::new(Style::Volume, Some(volume), "", "");
    (heading.is_clear()).then(|| Heading {
        style: Style::Bare(Numeral::Paired, true, level),
        outer: Some(Box::new(outer)),
        ..heading
    })
}
