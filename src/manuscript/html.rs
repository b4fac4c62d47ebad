//! The paragraphs and headings of a page.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::lines::{Line, Mark, Paragraphs};
use super::omissions::Omissions;
use super::xml::{Node, walk};
use super::{Manuscript, Result};

/// The class of a paragraph that follows the last with no blank line.
pub const TIGHT: &str = "no-gap";

const BLOCKS: [&str; 18] = [
    "p",
    "div",
    "li",
    "tr",
    "dt",
    "dd",
    "pre",
    "hr",
    "blockquote",
    "section",
    "article",
    "header",
    "footer",
    "aside",
    "figcaption",
    "caption",
    "table",
    "body",
];
const UNSHOWN: [&str; 6] = ["head", "script", "style", "rp", "svg", "template"];

#[derive(Default)]
struct Block {
    text: String,
    mark: Mark,
    is_tight: bool,
    is_paragraph: bool,
    /// A line break in the source, which shows as a space or as nothing.
    has_break: bool,
}

impl Block {
    fn add(&mut self, text: &str) {
        for (index, part) in text.split('\n').enumerate() {
            if index > 0 {
                self.text.truncate(self.text.trim_end_matches([' ', '\t']).len());
                self.has_break = true;
            }
            let part = if self.has_break { part.trim_start_matches([' ', '\t']) } else { part };
            let Some(first) = part.chars().next() else { continue };
            let last = self.text.chars().next_back().filter(|last| *last != '\n');
            let is_spaced = last.is_some_and(|last| last < '\u{2e80}' && first < '\u{2e80}');
            self.text.extend((std::mem::take(&mut self.has_break) && is_spaced).then_some(' '));
            self.text.push_str(part);
        }
    }

    fn close(&mut self, page: &mut Paragraphs) -> Result<()> {
        let Self { text, mark, is_tight, is_paragraph, .. } = std::mem::take(self);
        if is_paragraph || !text.trim().is_empty() {
            page.push(text.trim_matches('\n'), &mark, is_tight)
        } else {
            Ok(())
        }
    }
}

fn level(name: &str) -> Option<u8> {
    name.strip_prefix('h')?.parse().ok().filter(|level| (1..=6).contains(level))
}

/// As in a browser, a `<` that opens no tag is text.
fn with_bare_brackets_escaped(source: &str) -> Cow<'_, str> {
    static OPENING: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?s)<(?:!\[CDATA\[.*?(?:\]\]>|$)|[A-Za-z/!?])?").ok());
    let escaped =
        |found: &Captures<'_>| if &found[0] == "<" { "&lt;" } else { &found[0] }.to_owned();
    OPENING.as_ref().map_or(source.into(), |opening| opening.replace_all(source, escaped))
}

/// A file that is one page.
pub fn read_page(file: &str, source: &str, book: &mut Manuscript) -> Result<Vec<Line<'static>>> {
    let mut page = Paragraphs::default();
    read(file, source, &mut page, &mut book.omissions)?;
    Ok(page.lines)
}

pub fn read(
    file: &str,
    source: &str,
    page: &mut Paragraphs,
    omissions: &mut Omissions,
) -> Result<()> {
    let (mut block, mut unshown, mut is_preformatted) = (Block::default(), None, false);
    walk(file, &with_bare_brackets_escaped(source), |node| {
        let is_heading = matches!(block.mark, Mark::Level(_));
        match node {
            Node::Close(name) if unshown.as_deref() == Some(&*name.to_lowercase()) => {
                unshown = None
            }
            // HTML need not close its head.
            Node::Open(name, _) if name.eq_ignore_ascii_case("body") => unshown = None,
            _ if unshown.is_some() => {}
            Node::Open(name, attributes) => match &*name.to_lowercase() {
                name if UNSHOWN.contains(&name) => {
                    omissions.pictures += usize::from(name == "svg");
                    unshown = Some(name.to_owned());
                }
                "br" => block.text.push('\n'),
                "td" | "th" if !block.text.trim().is_empty() => block.text.push('\t'),
                "img" => omissions.pictures += 1,
                // As Japanese authors type a reading.
                "rt" => block.text.push('《'),
                name if BLOCKS.contains(&name) && is_heading => block.text.push(' '),
                name if BLOCKS.contains(&name) || level(name).is_some() => {
                    block.is_paragraph = false;
                    block.close(page)?;
                    block.mark = level(name).map_or(Mark::None, Mark::Level);
                    (block.is_tight, block.is_paragraph) =
                        (attributes.lists("class", TIGHT), name == "p");
                    is_preformatted |= name == "pre";
                    omissions.list_marks += usize::from(name == "li");
                }
                _ => {}
            },
            Node::Close(name) => match &*name.to_lowercase() {
                "rt" => block.text.push('》'),
                name if level(name).is_some() || (BLOCKS.contains(&name) && !is_heading) => {
                    is_preformatted &= name != "pre";
                    block.close(page)?;
                }
                _ => {}
            },
            Node::Text(text) if is_preformatted => block.text.push_str(text),
            Node::Text(text) => block.add(text),
        }
        Ok(())
    })?;
    block.close(page)
}
