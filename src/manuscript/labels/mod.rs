//! Finding the label that a line starts with, its number, and where the title begins.

pub mod bare;

use regex::Captures;

use super::heading::{Form, Heading, Numeral, Style};
use super::typography::{SENTENCE_ENDS, is_running_text, strip_ornaments};
use crate::text::{fold, fold_in_place, is_cjk, numerals, pattern};

const MAX_TITLE_LEN: usize = 60;
const MAX_LATIN_TITLE_LEN: usize = 160;
const MAX_GLUED_TITLE_LEN: usize = 40;
const NUMERAL: &str = "[0-9０-９零〇○一二三四五六七八九十百千万两廿卅壹贰叁肆伍陆柒捌玖拾佰仟]";
/// After 第四回, these go on with a sentence.
const SENTENCE_CONTINUATIONS: &str =
    "中里裏裡的合内內后後前时時末都也就是还還已又和与與及所课課队隊门門的のではをがにも";

// These match text that is folded to Simplified script and lower case.
pattern!(
    HAN_LABEL,
    format!(
        r"^(?:第\s*(?<n>[0-9]{{1,3}}(?:,[0-9]{{3}})+|{NUMERAL}(?:{NUMERAL}|[oｏ])*)(?<half>\.\d)?(?:[-—~～、至]{NUMERAL}+)?\s*(?<unit>部分|篇章|单元|[章回话节集幕折篇卷巻部编册辑夜季])|(?<before>[卷章])\s*之?(?<m>{NUMERAL}+)|[上中下终](?<place>[卷部篇])|最终(?<last>[章回话])|(?<k>{NUMERAL}+)(?<short>[章回话节]))"
    )
);
pattern!(
    LATIN_LABEL,
    r"^(?<unit>chapter|chap\b|ch|stave|canto|episode|ep\b|book|part|volume|vol|tome|(?:story )?arc|act|movement|section|season|saga|cycle|phase|adventure|story|tale)\.?\s*(?:the\s+|#)?"
);
pattern!(
    ORDINAL_LABEL,
    r"^(?:the )?(?<n>[a-z-]+(?:st|nd|rd|th)) (?<unit>chapter|book|part|volume|arc|act|season)(?:$|\s*[:—–]|\s+-|\.)"
);
pattern!(
    EXTRA,
    format!(
        r"^(?:楔子|序[章言幕曲]?|引[子言]|前言|番外篇?|外传|尾声|后记|终章|大结局|间章|幕间|闲话|特别篇|(?:完本|完结|上架)感言|プロローグ|エピローグ|あとがき|prologue|epilogue|interlude|extra|side story|bonus(?: chapter)?|afterword|preface|foreword|letter (?:\d+|[ivx]+)\b)(?:\s*[（(]{NUMERAL}+[)）]|之?{NUMERAL}+|\s+(?:\d+|[ivx]+|one|two|three|four|five)\b)?"
    )
);
pattern!(
    SITE_PREFIX,
    r"^(?:正文卷?|章节目录|作品相关|vip(?:章节|卷)?|《[^》]{1,30}》|\d{1,5}\s*[.、．]?)[\s:：_\-]*(?<label>第|chapter|楔子|序|番外|尾声)"
);
pattern!(THOUSANDS, r"^[0-9]{1,3}(?:,[0-9]{3})+\b");
pattern!(PAGE, r"[（(]\s*第?\d+/\d+[页頁]\s*[)）]$");
pattern!(
    INNER_LABEL,
    format!(r"(?:第\s*{NUMERAL}+\s*[章回话节]|\b{NUMERAL}+[章话]\s|\bchapter\s)")
);

/// `line` is without its ornaments, and `level` is that of its markup.
pub fn read(line: &str, level: Option<u8>) -> Option<Heading> {
    first_label(line, level).map(without_second_number)
}

fn first_label(line: &str, level: Option<u8>) -> Option<Heading> {
    let folded = fold_in_place(line);
    let start = SITE_PREFIX.captures(&folded).and_then(|found| found.name("label"));
    start
        .and_then(|label| with_word(&line[label.start()..], &folded[label.start()..]))
        .or_else(|| with_volume(line, &folded))
        .or_else(|| with_word(line, &folded))
        .or_else(|| bare::read(line, &folded, level))
}

/// A site puts its own 第1章 before the author's 第一章.
fn without_second_number(heading: Heading) -> Heading {
    let inner = heading.number.and_then(|_| first_label(&strip_ornaments(&heading.title), None));
    let Some(inner) = inner.filter(|inner| inner.number == heading.number && inner.outer.is_none())
    else {
        return heading;
    };
    let is_label = match inner.style {
        // The 3 of 3 Wishes is neither padded nor set off.
        Style::Bare(..) => {
            let rest = heading.title.strip_prefix(&inner.label).unwrap_or_default();
            !inner.title.is_empty()
                && (inner.label.starts_with(['0', '(', '（'])
                    || rest.trim_start().starts_with(['.', '．', '、', ':', '：', '-']))
        }
        style if inner.form == Form::Glued => {
            style == heading.style && inner.label.chars().last() == heading.label.chars().last()
        }
        style => {
            inner.form < Form::Glued
                && (style == heading.style || (style == Style::Chapter && !heading.is_division()))
        }
    };
    if !is_label {
        return heading;
    }
    let form = if heading.form == Form::Glued { Form::Clear } else { heading.form };
    Heading { title: inner.title, form, ..heading }
}

fn integer(text: &str) -> Option<u32> {
    let text = fold(text);
    let is_han = text.contains(is_cjk);
    let text = if is_han { text.replace(['o', '0'], "〇") } else { text.replace('o', "0") };
    numerals::to_integer(numerals::number(&text)?)
}

fn style_of(unit: &str) -> Style {
    match unit {
        "章" | "回" | "chapter" | "chap" | "ch" => Style::Chapter,
        "话" | "episode" | "ep" => Style::Episode,
        "节" => Style::Section,
        "集" | "篇" | "编" | "册" | "辑" | "book" => Style::Book,
        "部" | "部分" | "part" => Style::Part,
        "卷" | "巻" | "volume" | "vol" | "tome" => Style::Volume,
        "篇章" | "单元" | "arc" | "story arc" | "act" | "movement" | "section" => Style::Arc,
        "季" | "season" | "saga" | "cycle" | "phase" => Style::Season,
        _ => Style::Act,
    }
}

/// 第一卷 风起 第三章 夜航, or any few words before 第三章.
fn with_volume(line: &str, folded: &str) -> Option<Heading> {
    let at = INNER_LABEL.find_iter(folded).map(|found| found.start()).find(|at| *at > 0)?;
    let inner = with_word(&line[at..], &folded[at..]).filter(|inner| inner.number.is_some())?;
    // 第一章的风 is a title that speaks of a chapter.
    if inner.form == Form::Doubtful && inner.title.starts_with(['的', 'の']) {
        return None;
    }
    let before =
        line[..at].trim_end_matches(|c: char| c.is_whitespace() || "·・-—:：,，.、/|_".contains(c));
    match with_word(before, &folded[..before.len()]) {
        Some(outer)
            if outer.style > inner.style
                && outer.style != Style::Extra
                && outer.form < Form::Doubtful =>
        {
            Some(Heading { outer: Some(Box::new(outer)), ..inner })
        }
        Some(outer) if (outer.style, inner.style) == (Style::Chapter, Style::Episode) => {
            Some(Heading { outer: Some(Box::new(outer)), ..inner })
        }
        None if before.len() < at && before.chars().count() <= 20 && inner.is_clear() => {
            let is_name = before.starts_with(is_cjk)
                && before.chars().all(|c| c.is_alphanumeric() || c == ' ');
            let is_apart =
                line[..at].ends_with(char::is_whitespace) && !line[..at].contains([':', '：']);
            let outer = Heading::new(Style::Marked(0), None, "", before);
            (is_name && is_apart).then(|| Heading {
                form: Form::Glued,
                outer: Some(Box::new(outer)),
                ..inner
            })
        }
        _ => None,
    }
}

/// A label with a word in it, such as 第三章, Prologue or Chapter 3.
fn with_word(line: &str, folded: &str) -> Option<Heading> {
    if let Some(found) = HAN_LABEL.captures(folded) {
        return with_han_word(line, folded, &found);
    }
    if let Some(found) = EXTRA.captures(folded) {
        let (end, is_latin) = (found.get(0)?.end(), !folded.starts_with(is_cjk));
        let heading = split_title(Style::Extra, None, line, end)?;
        let rest = &line[end..];
        let is_phrase = is_latin && rest.trim_start().starts_with(char::is_alphanumeric);
        // 番外 often runs into its title, and 序 starts other words.
        let is_word = heading.form == Form::Glued && !folded.starts_with("番外");
        let is_sentence = !is_latin && (rest.starts_with(['，', ',']) || rest.ends_with('。'));
        let form = if is_phrase || is_word || is_sentence { Form::Doubtful } else { heading.form };
        return Some(Heading { form, ..heading });
    }
    if let Some(found) = ORDINAL_LABEL.captures(folded) {
        let (number, unit) = (numerals::english(found.name("n")?.as_str())?, found.name("unit")?);
        return split_title(style_of(unit.as_str()), Some(number), line, unit.end())
            .filter(|_| line[unit.start()..].starts_with(char::is_uppercase));
    }
    let found = LATIN_LABEL.captures(folded)?;
    let (style, start) = (style_of(found.name("unit")?.as_str()), found.get(0)?.end());
    if folded[start..].starts_with("last") && style == Style::Chapter {
        return split_title(style, None, line, start + "last".len());
    }
    let (numeral, number, length) = leading_number(&folded[start..])?;
    let is_joined = start == found.name("unit")?.end();
    if is_joined && numeral != Numeral::Digits && !line[start..].starts_with(char::is_uppercase) {
        return None;
    }
    let (end, rest) = (start + length, &folded[start + length..]);
    // A collection may drop the word halfway, and go on with the numbers.
    if ["adventure", "story", "tale"].contains(&found.name("unit")?.as_str()) {
        let heading = split_title(style, Some(number), line, end).filter(Heading::is_clear)?;
        let style = Style::Bare(numeral, !heading.title.is_empty(), None);
        return Some(Heading { style, ..heading });
    }
    match rest.strip_prefix('.').map(|rest| rest.bytes().take_while(u8::is_ascii_digit).count()) {
        Some(digits @ 1..) => split_title(Style::Extra, None, line, end + 1 + digits),
        _ => split_title(style, Some(number), line, end),
    }
}

fn with_han_word(line: &str, folded: &str, found: &Captures<'_>) -> Option<Heading> {
    let group = |names: &[&str]| names.iter().find_map(|name| found.name(name));
    let unit = group(&["unit", "before", "place", "last", "short"])?;
    let number = match group(&["n", "m", "k"]) {
        Some(digits) => Some(integer(digits.as_str())?),
        None => None,
    };
    let style = if found.name("half").is_some() { Style::Extra } else { style_of(unit.as_str()) };
    let end = found.get(0)?.end();
    let heading = split_title(style, number, line, end)?;
    let may_be_amount = |count: &str| count.contains(is_cjk) || "回节".contains(unit.as_str());
    if found.name("k").is_some_and(|count| may_be_amount(count.as_str())) {
        return without_ordinal(heading, &line[end..]);
    }
    // The 夜 of 第二 夜雨 belongs to the title.
    let is_title_start = unit.as_str() != "章"
        && heading.label.matches(' ').count() == 1
        && folded[..unit.start()].ends_with(char::is_whitespace);
    // 上部 and 章三 also start ordinary words.
    (heading.form < Form::Glued || found.name("unit").is_some() && !is_title_start)
        .then_some(heading)
}

/// With no 第, 三十章 and 三回 are also how prose counts things. `rest` follows the label.
fn without_ordinal(heading: Heading, rest: &str) -> Option<Heading> {
    let is_prose = rest.starts_with(['，', ',']) || rest.ends_with(['。', '，', '”', '」']);
    match heading.form {
        _ if is_prose => None,
        Form::Clear => Some(heading),
        Form::Glued if heading.label.ends_with('章') && !is_running_text(rest) => {
            Some(Heading { form: Form::Doubtful, ..heading })
        }
        _ => None,
    }
}

/// The number that `text` starts with, and its length.
fn leading_number(text: &str) -> Option<(Numeral, u32, usize)> {
    let run = |is_part: &dyn Fn(char) -> bool| text.len() - text.trim_start_matches(is_part).len();
    let digits = match THOUSANDS.find(text) {
        Some(grouped) => grouped.end(),
        None => run(&|c| c.is_ascii_digit() || ('０'..='９').contains(&c)),
    };
    if digits > 0 {
        return Some((Numeral::Digits, integer(&text[..digits])?, digits));
    }
    let han = run(&|c| is_cjk(c) && NUMERAL.contains(c) || c == '〇' || c == '○');
    if han > 0 {
        return Some((Numeral::Han, integer(&text[..han])?, han));
    }
    let word = run(&|c| c.is_ascii_alphabetic() || ('ⅰ'..='ⅻ').contains(&c));
    if let Some(number) = numerals::roman(&fold(&text[..word])) {
        return Some((Numeral::Roman, number, word));
    }
    let words = &text[..run(&|c| c.is_ascii_alphabetic() || c == ' ' || c == '-')];
    let ends = words.match_indices([' ', '-']).map(|(at, _)| at).chain([words.len()]).take(5);
    let spelled =
        ends.filter_map(|end| Some((Numeral::Spelled, numerals::english(&words[..end])?, end)));
    spelled.last()
}

/// The heading whose label is the first `end` bytes of `line`. `None` if the rest is plainly prose.
fn split_title(style: Style, number: Option<u32>, line: &str, end: usize) -> Option<Heading> {
    let (label, rest) = line.split_at_checked(end)?;
    let unmarked = rest
        .strip_prefix([':', '：', '、', '.', '．', ',', '，', '·', '・', '_', '|'])
        .unwrap_or(rest);
    let unmarked = unmarked.trim_start_matches(['—', '–', '-', ']']);
    let is_punctuated = unmarked.len() < rest.len();
    let spaced = unmarked
        .trim_start()
        .split_once(' ')
        .filter(|(mark, _)| !is_punctuated && mark.chars().all(|c| "—–-:：|".contains(c)));
    let title = spaced.map_or(unmarked, |(_, title)| title).trim();
    // A site that shows a chapter on several pages heads each.
    let title = PAGE.find(title).map_or(title, |page| title[..page.start()].trim_end());
    let length = title.chars().count();
    let is_latin = !label.contains(is_cjk);
    let is_apart =
        is_punctuated || rest.starts_with(|c: char| c.is_whitespace() || "(（【《「".contains(c));
    let is_sentence = title.ends_with(SENTENCE_ENDS) || title.ends_with(['”', '」', '！', '？']);
    let form = match title.chars().next() {
        None => Form::Clear,
        Some(first) if !is_apart => {
            let is_prose = title.contains(['。', '．', '；']) || length > MAX_GLUED_TITLE_LEN;
            if is_prose || (is_latin && !is_cjk(first)) {
                return None;
            }
            let runs_on = SENTENCE_CONTINUATIONS.contains(first)
                || title.ends_with(SENTENCE_ENDS)
                || title.contains('“');
            if runs_on { Form::Doubtful } else { Form::Glued }
        }
        Some(_) if rest.starts_with([',', '，']) && is_sentence => return None,
        Some(first) if is_latin && first.is_lowercase() && !is_punctuated && spaced.is_none() => {
            (!is_sentence).then_some(Form::Doubtful)?
        }
        _ if length > if title.contains(is_cjk) { MAX_TITLE_LEN } else { MAX_LATIN_TITLE_LEN } => {
            Form::Long
        }
        _ => Form::Clear,
    };
    Some(Heading { form, ..Heading::new(style, number, label, title) })
}
