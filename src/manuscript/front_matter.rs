//! The blocks of YAML or TOML above chapters, which stay in the text when their files are joined.

use std::cell::LazyCell;
use std::ops::Range;

use super::heading::{Form, Heading, Style};
use super::lines::{Line, Mark, text_of};
use super::{Manuscript, Matter};
use crate::text::{name_key, numerals};

const MAX_LINES: usize = 200;
const TITLE_KEYS: [&str; 6] = ["title", "chaptertitle", "标题", "章节标题", "章名", "タイトル"];
const NUMBER_KEYS: [&str; 6] = ["chapter", "chapternumber", "number", "章节", "章节号", "章号"];
/// Compared as written, since a game's panel between two rules has `Title:` too.
const USUAL_KEYS: [&str; 12] = [
    "title", "chapter", "pov", "date", "tags", "draft", "slug", "summary", "标题", "章节", "视角",
    "字数",
];
const BOOK_KEYS: [&str; 6] = ["author", "作者", "书名", "lang", "language", "publisher"];

struct Block {
    lines: Range<usize>,
    fields: Vec<(String, String)>,
}

impl Block {
    /// The first block of a file may hold anything. A later one must be nothing but fields.
    fn at(lines: &[Line<'_>], start: usize, is_first: bool) -> Option<Self> {
        let (sign, closers): (&[char], &[&str]) = match &*lines.get(start)?.text {
            "---" => (&[':', '：'], &["---", "..."]),
            "+++" => (&['='], &["+++"]),
            _ => return None,
        };
        let inside = &lines[start + 1..];
        let is_written = |line: &&Line<'_>| !line.is_blank() && !line.text.starts_with('#');
        let first = inside.iter().take(3).position(|line| is_written(&line))?;
        if !inside[first].text.contains(sign) {
            return None;
        }
        let length =
            inside.iter().take(MAX_LINES).position(|line| closers.contains(&&*line.text))?;
        let mut fields = Vec::<(String, String)>::new();
        for line in inside[..length].iter().filter(is_written) {
            let is_continued = line.text.starts_with([' ', '\t', '-']);
            match (line.text.split_once(sign), fields.last_mut()) {
                (_, Some((_, value))) if is_continued => value.extend([" ", line.text.trim()]),
                (Some((key, value)), _) => fields.push((key.trim().to_owned(), value.to_owned())),
                _ if is_first && first == 0 => {}
                _ => return None,
            }
        }
        let block = Self { lines: start..start + length + 2, fields };
        // After a blank line, the dashes are more likely a scene break.
        (first == 0 || block.has_usual_key()).then_some(block)
    }

    fn has(&self, key: &str) -> bool {
        self.fields.iter().any(|(name, _)| name == key)
    }

    fn has_usual_key(&self) -> bool {
        USUAL_KEYS.iter().any(|key| self.has(key))
    }

    fn value(&self, keys: &[&str]) -> Option<String> {
        let (_, value) =
            self.fields.iter().find(|(key, _)| keys.contains(&name_key(key).as_str()))?;
        let value = value.trim();
        let quoted = |mark| value.strip_prefix(mark)?.rsplit_once(mark).map(|(inside, _)| inside);
        let folded = ["> ", ">- ", "| ", "|- "].iter().find_map(|sign| value.strip_prefix(sign));
        let value = match (quoted('"'), quoted('\'')) {
            (Some(inside), _) => inside.replace("\\\"", "\""),
            (_, Some(inside)) => inside.replace("''", "'"),
            _ => folded.unwrap_or(value).to_owned(),
        };
        Some(value).filter(|value| !value.is_empty())
    }

    /// The chapter heading that its fields give. The title may be a whole heading.
    fn heading(&self) -> Option<Heading> {
        let number = self.value(&NUMBER_KEYS).and_then(|value| numerals::counted(&value));
        let number = number.and_then(numerals::to_integer);
        let title = self.value(&TITLE_KEYS).unwrap_or_default();
        let labelled = Heading::read(&title, None).filter(|heading| {
            heading.is_clear()
                && matches!(heading.style, Style::Chapter | Style::Episode | Style::Extra)
        });
        let plain = Heading::new(Style::Chapter, number, "", &title);
        labelled.or((number.is_some() || !title.is_empty()).then_some(plain))
    }

    /// The heading under it, skipping a volume's.
    fn heading_below(&self, lines: &[Line<'_>]) -> Option<(usize, Heading)> {
        let written = (self.lines.end..lines.len()).filter(|at| !lines[*at].is_blank());
        let headings = written.take(3).map_while(|at| Some((at, lines[at].heading()?)));
        headings.into_iter().find(|(_, heading)| !heading.is_division()).filter(|(at, heading)| {
            let is_marked = lines[*at].level().is_some();
            heading.form <= Form::Glued
                && (is_marked || !matches!(heading.style, Style::Bare(_, false, _)))
        })
    }

    /// The heading straight above it.
    fn heading_above(&self, lines: &[Line<'_>]) -> Option<(usize, Heading)> {
        let at = lines[..self.lines.start].iter().rposition(|line| !line.is_blank())?;
        let heading = lines[at].heading().filter(Heading::is_clear)?;
        (!heading.is_division()).then_some((at, heading))
    }
}

/// The lines of the block at the top of a file, with its fences.
pub fn length(lines: &[Line<'_>]) -> usize {
    Block::at(lines, 0, true).map_or(0, |block| block.lines.end)
}

fn blocks(lines: &[Line<'_>]) -> Vec<Block> {
    let top = lines.iter().position(|line| !line.is_blank()).unwrap_or(0);
    let mut blocks = Vec::from_iter(Block::at(lines, top, top == 0));
    let mut at = blocks.first().map_or(0, |block| block.lines.end);
    // In a book with headings, a `title:` amid a chapter's text is a line of a game's panel.
    let has_headings = LazyCell::new(|| lines.iter().filter(is_clear_heading).nth(1).is_some());
    while at < lines.len() {
        let is_metadata = |block: &Block| {
            let is_like_first = blocks.first().is_some_and(|first| {
                block.fields.iter().filter(|(key, _)| first.has(key)).count() * 2
                    > block.fields.len()
            });
            let is_by_heading = block.heading_below(lines).or(block.heading_above(lines)).is_some();
            is_like_first
                || (block.has_usual_key() && is_by_heading)
                || (block.has("title") && !*has_headings)
        };
        let block = Block::at(lines, at, false);
        let block = block.filter(|block| lines[at].mark != Mark::Prose && is_metadata(block));
        at = block.as_ref().map_or(at + 1, |block| block.lines.end);
        blocks.extend(block);
    }
    blocks
}

fn is_clear_heading(line: &&Line<'_>) -> bool {
    line.heading().is_some_and(|heading| heading.is_clear())
}

pub fn count(lines: &[Line<'_>]) -> usize {
    blocks(lines).len()
}

/// For a whole book in one file. A block that is about the book stays, as its front matter.
pub fn take_all(lines: &mut Vec<Line<'_>>, book: &mut Manuscript) {
    let mut blocks = blocks(lines);
    let is_of_book = match &blocks[..] {
        [first, ..] if lines[..first.lines.start].iter().any(|line| !line.is_blank()) => false,
        [only] => {
            let is_numbered = only.heading().is_some_and(|heading| heading.number.is_some())
                || only.heading_below(lines).is_some_and(|(_, heading)| heading.number.is_some());
            !is_numbered || lines.iter().filter(is_clear_heading).nth(1).is_some()
        }
        [first, next, ..] => {
            BOOK_KEYS.iter().any(|key| first.has(key) && !next.has(key))
                || lines[first.lines.end..next.lines.start].iter().all(Line::is_blank)
        }
        [] => false,
    };
    blocks.drain(..usize::from(is_of_book));
    take(lines, &blocks, "", book);
}

/// For one chapter's file, whose metadata is noted under `name`.
pub fn take_first(lines: &mut Vec<Line<'_>>, name: &str, book: &mut Manuscript) {
    // It may stand under the heading.
    let block = blocks(lines).into_iter().next().filter(|block| {
        let above = lines[..block.lines.start].iter().filter(|line| !line.is_blank());
        above.count() <= usize::from(block.heading_above(lines).is_some())
    });
    take(lines, block.as_slice(), name, book);
}

/// Moves the blocks to the note, and gives their titles and numbers to their chapters.
fn take(lines: &mut Vec<Line<'_>>, blocks: &[Block], name: &str, book: &mut Manuscript) {
    let headings: Vec<_> = blocks.iter().map(|block| heading_line(block, lines)).collect();
    let is_chapter = |style: &Style| *style != Style::Extra;
    let style = headings.iter().flatten().map(|(_, heading)| heading.style).find(is_chapter);
    let mut is_taken = vec![false; lines.len()];
    for (block, found) in blocks.iter().zip(headings) {
        book.keep_under(Matter::Between, name, &text_of(&lines[block.lines.clone()]));
        is_taken[block.lines.clone()].fill(true);
        match (block.heading(), found) {
            (None, _) => {}
            (Some(stated), Some((at, heading))) => {
                let title = if heading.title.is_empty() { stated.title } else { heading.title };
                let number =
                    heading.number.or(stated.number.filter(|_| is_chapter(&heading.style)));
                lines[at].mark = Mark::Opens(Box::new(Heading { title, number, ..heading }));
            }
            (Some(stated), None) => {
                let style = style.filter(|_| is_chapter(&stated.style)).unwrap_or(stated.style);
                lines[block.lines.start] =
                    Line::new("", Mark::Opens(Box::new(Heading { style, ..stated })));
                is_taken[block.lines.start] = false;
            }
        }
    }
    let mut is_taken = is_taken.into_iter();
    lines.retain(|_| is_taken.next() != Some(true));
}

/// The line that heads the block's chapter. A subheading with another title heads only a scene.
fn heading_line(block: &Block, lines: &[Line<'_>]) -> Option<(usize, Heading)> {
    let is_of_chapter = |(_, heading): &(usize, Heading)| match (heading.style, block.heading()) {
        (Style::Marked(2..), Some(stated)) => {
            stated.title.is_empty() || name_key(&heading.title) == name_key(&stated.title)
        }
        _ => true,
    };
    block.heading_below(lines).filter(is_of_chapter).or_else(|| block.heading_above(lines))
}
