//! Tests of a line's punctuation and length, whatever its words are.

use crate::text::is_cjk;

pub const SENTENCE_ENDS: [char; 9] = ['。', '．', '.', '；', ';', '，', ',', '：', ':'];
/// What a paragraph of Chinese or Japanese prose ends with, and a title hardly ever.
const PROSE_ENDS: [char; 3] = ['。', '”', '」'];
const ORNAMENTS: &str = "#*=☆★◆◇●■□◎※•、_~＊＝";

/// A line of dashes or stars.
pub fn is_rule(line: &str) -> bool {
    let marks = line.chars().filter(|c| !c.is_whitespace());
    marks.clone().all(|c| "-=_*—─━＝＊~".contains(c)) && marks.count() >= 3
}

pub fn ends_like_prose(line: &str) -> bool {
    line.trim_end().ends_with(PROSE_ENDS)
}

/// Whether the text has the punctuation of running prose, or ends as a sentence does.
pub fn is_running_text(text: &str) -> bool {
    text.contains(['，', '。', '；', '“', '「']) || text.trim_end().ends_with(SENTENCE_ENDS)
}

/// The title on one line. Unlike `one_line`, this keeps the spaces within it.
pub fn single_line(title: &str) -> String {
    let is_break = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    let parts = title.split(is_break).map(str::trim).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join(" ")
}

pub fn is_in_capitals(line: &str) -> bool {
    line.contains(char::is_uppercase)
        && !line.contains(char::is_lowercase)
        && !line.contains(is_cjk)
}

/// Whether the line is short enough for a title, and does not end as a sentence does.
pub fn is_title_like(line: &str) -> bool {
    let line = line.trim();
    let limit = if line.contains(is_cjk) { 30 } else { 90 };
    let is_open = !line.ends_with(SENTENCE_ENDS) && !line.ends_with(['”', '"', '」', '…', '—']);
    line.chars().count() <= limit
        && line.contains(char::is_alphanumeric)
        && (is_open || is_in_capitals(line))
}

/// The line without the stars, hashes and brackets around it.
pub fn strip_ornaments(line: &str) -> String {
    let line = line.trim();
    let is_ornament = |c: char| ORNAMENTS.contains(c) || c.is_whitespace();
    let dashed = line.starts_with("--") || line.starts_with("——");
    let inner = line.trim_start_matches(|c| is_ornament(c) || (dashed && "-—".contains(c)));
    let opening = &line[..line.len() - inner.len()];
    // "# C#" is about C#.
    let closed = inner.trim_end_matches(|c| opening.contains(c));
    let is_closed = !opening.starts_with("# ") && !opening.starts_with("##")
        || inner[closed.len()..].starts_with([' ', '*']);
    let inner = if is_closed { closed } else { inner };
    // **第1章** 渡口 has only its label in bold.
    let stars = &opening[opening.trim_end_matches('*').len()..];
    let inner = &match inner.split_once(stars).filter(|_| !stars.is_empty()) {
        Some((label, title)) => format!("{label}{}", title.replacen(stars, "", 1)),
        None => inner.to_owned(),
    };
    let bracketed =
        [('【', '】'), ('[', ']'), ('〖', '〗')].into_iter().find_map(|(open, close)| {
            let (label, title) = inner.strip_prefix(open)?.split_once(close)?;
            Some(format!("{label} {title}"))
        });
    bracketed.as_deref().unwrap_or(inner).trim().to_owned()
}
