//! Tells a status panel or a notice, whose wording is meant to repeat, from prose.

use super::Span;

/// In bytes. What stands before a later colon is a clause, and no label.
const MAX_LABEL_LEN: usize = 24;

/// Whether `line` is in brackets or in bold, an item of a list, or a label and its value.
pub fn is_panel_line(line: &str) -> bool {
    let is_bold = line.trim().strip_prefix("**").is_some_and(|rest| rest.ends_with("**"));
    let line = line.trim().trim_matches('*');
    let is_bracketed = line.starts_with(['【', '['])
        && (line.contains(['：', ':']) || line.ends_with(['】', ']']));
    let is_labelled = line.split_once(['：', ':']).is_some_and(|(label, value)| {
        label.len() <= MAX_LABEL_LEN
            && !value.contains(['“', '「', '"', '『'])
            && (!value.ends_with(['。', '.', '！', '？'])
                || value.trim_start().starts_with(|c: char| c.is_ascii_digit()))
    });
    is_bold || is_bracketed || is_labelled || line.starts_with("- ") || line.starts_with('|')
}

/// The whole lines of `text` that `span` touches, each with the part of it that lies in `span`.
fn lines_at<'a>(text: &'a str, span: &Span) -> impl Iterator<Item = (&'a str, &'a str)> {
    let span = span.clone();
    let mut at = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    text[at..].split_inclusive('\n').map_while(move |line| {
        let start = at;
        at += line.len();
        (start < span.end).then(|| (line, &text[start.max(span.start)..at.min(span.end)]))
    })
}

/// The parts of `text` within `span` that are in no panel.
pub fn outside_panels<'a>(text: &'a str, span: &Span) -> impl Iterator<Item = &'a str> {
    lines_at(text, span).filter(|(line, _)| !is_panel_line(line)).map(|(_, part)| part)
}
