//! The marks within a line: escapes, code, links, pictures, HTML and ruby.

use std::cell::OnceCell;
use std::collections::HashSet;

use enumset::EnumSet;

use super::emphasis::{Delimiter, pair};
use super::{Emphasis, Ruby, Run, ruby};
use crate::text::{pattern, without_invisible};

/// How far a closing bracket is looked for, so that a line full of brackets stays fast.
const MAX_SPAN: usize = 2000;
/// Anything else in angle brackets is text, such as <系统提示> or <Fireball>.
const TAGS: &str = "a|b|strong|i|em|cite|s|del|strike|u|ins|span|font|small|big|sub|sup|mark|code|\
    p|div|center|blockquote|details|summary|h[1-6]|ruby|rb";

pub enum Token {
    Run(Run),
    Delimiter(Delimiter),
    Open(Emphasis),
    Close(Emphasis),
    LineBreak,
}

/// What a line needs to know of the whole text.
pub struct Context<'t> {
    text: &'t str,
    is_japanese: bool,
    closed_tags: OnceCell<HashSet<&'t str>>,
    link_labels: OnceCell<HashSet<&'t str>>,
}

impl<'t> Context<'t> {
    pub fn new(text: &'t str, is_japanese: bool) -> Self {
        Self { text, is_japanese, closed_tags: OnceCell::new(), link_labels: OnceCell::new() }
    }

    fn closes(&self, tag: &str) -> bool {
        let names =
            || self.text.split("</").skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
        self.closed_tags.get_or_init(|| names().collect()).contains(tag)
    }

    fn defines(&self, label: &str) -> bool {
        let labels = || self.text.lines().filter_map(defined_label).collect();
        self.link_labels.get_or_init(labels).contains(label)
    }
}

/// Whether a link's target is an address or a file, unlike the `(Lv.3)` after a `[Skill]`.
fn is_target(target: &str) -> bool {
    pattern!(TARGET, {
        let address = r"(?:[a-z]+://|mailto:|data:|www\.|\.{0,2}/)\S+|#[^\d\s]\S*|#|[^()]+\.[a-z]{2,5}(?:[#?/]\S*)?";
        format!(r#"^<?(?:{address})>?(?: +["'(].*)?$"#)
    });
    TARGET.is_match(target.trim())
}

/// The label of a line such as `[1]: https://example.com`, which shows nothing.
pub fn defined_label(line: &str) -> Option<&str> {
    let (label, target) = line.trim_start().strip_prefix('[')?.split_once("]:")?;
    (!label.starts_with('^') && is_target(target) && target.is_ascii() || label == "//")
        .then_some(label)
}

/// What stands between the `open` that `text` starts with and its `close`, and what follows.
fn bracketed(text: &str, open: char, close: char) -> Option<(&str, &str)> {
    let (text, mut depth) = (text.strip_prefix(open)?, 1);
    let (end, _) = text.char_indices().take(MAX_SPAN).find(|(_, c)| {
        depth += i32::from(*c == open) - i32::from(*c == close);
        depth == 0
    })?;
    Some((&text[..end], &text[end + 1..]))
}

fn lookahead(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_SPAN)]
}

struct Scanner<'s, 'c> {
    context: &'s Context<'c>,
    tokens: Vec<Token>,
    text: String,
    /// For each open link, how many bytes of the line are left at the end of its text, and after it.
    link_ends: Vec<(usize, usize)>,
}

impl Scanner<'_, '_> {
    fn push(&mut self, token: impl Into<Option<Token>>) {
        if !self.text.is_empty() {
            self.tokens.push(Token::Run(Run::new(std::mem::take(&mut self.text), EnumSet::new())));
        }
        self.tokens.extend(token.into());
    }

    /// Each of these reads the mark that `rest` starts with, and returns what follows it.
    fn escape<'t>(&mut self, rest: &'t str) -> Option<&'t str> {
        let escaped = rest[1..].chars().next().filter(char::is_ascii_punctuation)?;
        // The arms of \(^o^)/.
        if "(^_".contains(escaped) && rest.chars().take(10).any(|c| c == '/') {
            return None;
        }
        self.text.push(escaped);
        Some(&rest[2..])
    }

    fn code<'t>(&mut self, rest: &'t str) -> Option<&'t str> {
        let inside = rest.trim_start_matches('`');
        let fence = &rest[..rest.len() - inside.len()];
        let code = lookahead(inside).split_once(fence).map(|(code, _)| code).filter(|code| {
            code.starts_with(' ') == code.ends_with(' ') && !code.starts_with([')', '）', '・'])
        });
        self.text += code.map_or(fence, str::trim);
        Some(&inside[code.map_or(0, |code| code.len() + fence.len())..])
    }

    fn entity<'t>(&mut self, rest: &'t str) -> Option<&'t str> {
        let end = rest.bytes().take(12).position(|byte| byte == b';')? + 1;
        let text = quick_xml::escape::unescape(&rest[..end]).ok()?;
        self.text += &without_invisible(&text).replace(['\n', '\r'], " ");
        Some(&rest[end..])
    }

    /// The text of the link at the start of `rest`, and what follows the link.
    fn link_parts<'t>(&self, rest: &'t str, is_picture: bool) -> Option<(&'t str, &'t str)> {
        let (text, after) = bracketed(rest, '[', ']')?;
        let direct =
            bracketed(after, '(', ')').filter(|(target, _)| is_picture || is_target(target));
        let by_label = || {
            bracketed(after, '[', ']').filter(|(label, _)| {
                self.context.defines(if label.is_empty() { text } else { label })
            })
        };
        Some((text, direct.or_else(by_label)?.1))
    }

    fn picture<'t>(&mut self, rest: &'t str) -> Option<&'t str> {
        // After a word, the mark may end a sentence: Level up![Fireball](Lv.3)
        let stands_apart = !self.text.ends_with(char::is_alphanumeric);
        Some(self.link_parts(&rest[1..], stands_apart)?.1)
    }

    fn link<'t>(&mut self, rest: &'t str) -> Option<&'t str> {
        let note = rest.strip_prefix("[^").and_then(|rest| lookahead(rest).split_once(']'));
        if let Some((mark, _)) = note.filter(|(mark, _)| mark.chars().all(char::is_alphanumeric)) {
            self.text.extend(["[", mark, "]"]);
            return Some(&rest[mark.len() + 3..]);
        }
        let (text, after) = self.link_parts(rest, false)?;
        self.link_ends.push((rest.len() - 1 - text.len(), after.len()));
        Some(&rest[1..])
    }

    fn html<'t>(&mut self, rest: &'t str) -> Option<&'t str> {
        pattern!(TAG, {
            let tag = format!(r"(?<slash>/?)(?<name>br|hr|img|{TAGS})(?:\s+[a-z-]+=[^<>]*)?\s*/?");
            let reading = r"(?:rp>[^<]*</rp><)?rt>(?<reading>[^<]*)</rt(?:><rp>[^<]*</rp)?";
            format!(r"^<(?:{tag}|{reading}|(?<address>https?://[^\s<>]+))>")
        });
        let found = TAG.captures(lookahead(rest))?;
        let part = |name| found.name(name).map(|part| part.as_str());
        let emphasis = part("name").and_then(Emphasis::of_tag);
        match (part("name"), part("reading")) {
            (Some("br" | "hr"), _) => self.push(Token::LineBreak),
            (Some("img"), _) => {}
            (Some(name), _) if !self.context.closes(name) => return None,
            (Some("rb"), _) => {}
            (Some(_), _) if part("slash") == Some("/") => self.push(emphasis.map(Token::Close)),
            (Some(_), _) => self.push(emphasis.map(Token::Open)),
            (_, Some(reading)) => {
                let ruby = Some(Ruby::Reading { reading: reading.to_owned(), has_bar: true });
                let text = std::mem::take(&mut self.text);
                self.push(Token::Run(Run { text, ruby, ..Run::default() }));
            }
            _ => self.text += part("address")?,
        }
        Some(&rest[found[0].len()..])
    }

    fn ruby<'t>(&mut self, rest: &'t str) -> Option<&'t str> {
        let (run, rest) = ruby::read(&mut self.text, rest, self.context.is_japanese)?;
        self.push(Token::Run(run));
        Some(rest)
    }
}

/// The tokens of one line, with its emphasis paired.
pub fn tokens(line: &str, context: &Context<'_>) -> Vec<Token> {
    let mut scanner =
        Scanner { context, tokens: Vec::new(), text: String::new(), link_ends: Vec::new() };
    let mut rest = line;
    let mut spans = Vec::new();
    let is_mark = |c| {
        matches!(c, '*' | '_' | '~' | '\\' | '`' | '&' | '!' | '[' | ']' | '<' | '|' | '｜' | '《')
    };
    while let Some((at, mark)) = rest.char_indices().find(|(_, c)| is_mark(*c)) {
        scanner.text += &rest[..at];
        rest = &rest[at..];
        let after = match mark {
            '*' | '_' | '~' => {
                let after = rest.trim_start_matches(mark);
                let span = line.len() - rest.len()..line.len() - after.len();
                let delimiter = Delimiter::new(mark, span.len(), &line[..span.start], after);
                scanner.push(Token::Delimiter(delimiter));
                spans.push(span);
                Some(after)
            }
            '\\' => scanner.escape(rest),
            '`' => scanner.code(rest),
            '&' => scanner.entity(rest),
            '!' => scanner.picture(rest),
            '[' => scanner.link(rest),
            ']' => {
                let end = scanner.link_ends.pop_if(|(text_end, _)| *text_end == rest.len());
                end.map(|(_, after)| &rest[rest.len() - after..])
            }
            '<' => scanner.html(rest),
            _ => scanner.ruby(rest),
        };
        scanner.text.extend(after.is_none().then_some(mark));
        rest = after.unwrap_or(&rest[mark.len_utf8()..]);
    }
    scanner.text += rest;
    scanner.push(None);
    let delimiters = scanner.tokens.iter_mut().filter_map(|token| match token {
        Token::Delimiter(delimiter) => Some(delimiter),
        _ => None,
    });
    pair(line, &mut spans.into_iter().zip(delimiters).collect::<Vec<_>>());
    scanner.tokens
}
