//! Markdown's syntax: finds its headings in an import, and escapes prose for an export.

use super::front_matter;
use super::heading::Heading;
use super::lines::{Line, Mark};
use super::typography::is_title_like;

/// What a backslash protects. Emphasis is left to the author.
const ESCAPED: &str = "\\#<[&=-`~>";

pub fn escape(line: &str) -> String {
    let start = line.len() - line.trim_start().len();
    let is_underline = line.trim().chars().all(|c| c == '=' || c == '-');
    let mut escaped = String::with_capacity(line.len());
    for (at, c) in line.char_indices() {
        let rest = &line[at + c.len_utf8()..];
        let is_markup = match c {
            '\\' => rest.starts_with(|next| ESCAPED.contains(next)),
            '<' => true,
            '&' => {
                rest.split_once(';').is_some_and(|(name, _)| !name.contains(' ') && name.is_ascii())
            }
            '[' => rest.contains("](") || rest.contains("]:"),
            '#' => {
                at == start
                    || line[..at].ends_with(' ')
                    || !line[..at].contains(char::is_alphabetic)
            }
            '=' | '-' => at == start && is_underline,
            '`' | '~' => at == start && rest.starts_with(c),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\').into_iter().chain([c]));
    }
    escaped
}

fn unescape(line: &str) -> String {
    let mut plain = String::with_capacity(line.len());
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        plain.push(chars.next_if(|next| c == '\\' && ESCAPED.contains(*next)).unwrap_or(c));
    }
    plain
}

/// Marks underlined headings and fenced code, and takes the backslashes out.
pub fn read(lines: &mut [Line<'_>]) {
    let is_fence = |line: &Line<'_>| line.text.starts_with("```");
    let fences: Vec<usize> = (0..lines.len()).filter(|at| is_fence(&lines[*at])).collect();
    for pair in fences.chunks_exact(2) {
        lines[pair[0]..=pair[1]].iter_mut().for_each(|line| line.mark = Mark::Prose);
    }
    mark_underlined(lines);
    for line in lines.iter_mut().filter(|line| line.text.contains('\\')) {
        line.text = unescape(&line.text).into();
    }
}

/// Dashes also separate scenes, so they underline only a likely title, and only if `##` is not used.
fn mark_underlined(lines: &mut [Line<'_>]) {
    let has_hashes = lines.iter().any(|line| matches!(line.mark, Mark::Level(2..)));
    let start = front_matter::length(lines);
    for at in start..lines.len().saturating_sub(1) {
        let (line, below) = (&lines[at], &lines[at + 1]);
        if line.is_blank() || line.mark != Mark::None || below.mark != Mark::None {
            continue;
        }
        let is_row_of = |mark| below.text.len() >= 3 && below.text.bytes().all(|byte| byte == mark);
        let may_be_title = || {
            let stands_apart = at == start || lines[at - 1].is_blank();
            let is_block = line.text.starts_with(['-', '*', '>', '|', '<']);
            stands_apart
                && !is_block
                && (is_title_like(&line.text) || Heading::standard(&line.text).is_some())
        };
        let level = match () {
            () if is_row_of(b'=') => 1,
            () if is_row_of(b'-') && !has_hashes && may_be_title() => 2,
            () => continue,
        };
        (lines[at].mark, lines[at + 1].mark) = (Mark::Level(level), Mark::Underline);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_would_be_markup_is_escaped() {
        let cases = [
            ("# 不是标题", "\\# 不是标题"),
            ("<b>a</b> &amp; [x](y)", "\\<b>a\\</b> \\&amp; \\[x](y)"),
            ("---", "\\---"),
            ("C:\\<", "C:\\\\\\<"),
            ("*She* left - R&D [sic], C#", "*She* left - R&D [sic], C#"),
        ];
        for (plain, escaped) in cases {
            assert_eq!((escape(plain).as_str(), unescape(escaped).as_str()), (escaped, plain));
        }
    }
}
