//! A project's chapter files, without their headings and the blocks of metadata that models add.

use std::collections::BTreeMap;

use super::Project;
use crate::manuscript::folder::{named, take_heading};
use crate::manuscript::heading::{Form, Heading, Style};
use crate::manuscript::lines::{Line, Mark, weight, weight_of};
use crate::manuscript::reading::stem;
use crate::manuscript::typography::is_rule;
use crate::manuscript::{Matter, Piece, Result};
use crate::msg;
use crate::story::{ChapterName, LAST_CHAPTER};
use crate::text::{name_key, normalize};

const METADATA_WORDS: [&str; 7] =
    ["摘要", "元数据", "统计", "信息", "metadata", "summary", "wordcount"];
/// What a heading of metadata starts with, where it is not about something in the story.
const OF_THE_CHAPTER: [&str; 4] = ["本章", "章节", "chapter", "meta"];
/// No speaker and no panel of a game has these for labels.
const METADATA_KEYS: &str = "字数 本章字数 总字数 字数统计 章节 章节号 视角 摘要 本章摘要 钩子 章末钩子 伏笔 爽点 出场人物 出场角色 \
    words wordcount chapter pov summary strand hook";
/// How far the numbers may jump in a book whose files have no 第N章.
const LONGEST_GAP: u32 = 100;
/// The most lines that a block of metadata has.
const LONGEST_BLOCK: usize = 80;

/// A title that may repeat its chapter's number.
pub fn bare_title(title: &str) -> Option<String> {
    let heading = Heading::read(title, None)
        .filter(|own| own.style == Style::Chapter && own.form <= Form::Glued);
    let title = heading.map_or(title.trim().to_owned(), |own| own.title);
    Some(title.chars().take(200).collect())
        .filter(|title: &String| !title.is_empty() && title != "未命名")
}

/// `- 字数：2000`, `> **POV**: Mara`.
fn is_field(line: &Line<'_>) -> bool {
    let key = line.text.split([':', '：']).next().filter(|key| key.len() < line.text.len());
    key.is_some_and(|key| key.starts_with(['-', '>', '*']) && key.chars().count() <= 20)
}

fn has_metadata_key(line: &Line<'_>) -> bool {
    let key = line
        .text
        .split_once([':', '：'])
        .map(|(key, _)| name_key(key.trim_matches(['-', '>', '*', ' '])));
    key.is_some_and(|key| METADATA_KEYS.split_whitespace().any(|known| known == key))
}

fn opens_comment(line: &Line<'_>) -> bool {
    line.text.trim_start().starts_with("<!--")
}

fn closes_comment(line: &Line<'_>) -> bool {
    line.text.ends_with("-->")
}

/// How many of `lines`, which run inwards from one end of a chapter, are a comment or a run of fields.
fn block<'l>(
    lines: impl Iterator<Item = &'l Line<'static>> + Clone,
    [is_outer_end, is_inner_end]: [fn(&Line<'_>) -> bool; 2],
    inner_mark: &str,
) -> usize {
    let lines = lines.take(LONGEST_BLOCK);
    if lines.clone().find(|line| !line.is_blank()).is_some_and(is_outer_end) {
        let inner = lines.enumerate().find(|(_, line)| line.text.contains(inner_mark));
        return inner.filter(|(_, line)| is_inner_end(line)).map_or(0, |(at, _)| at + 1);
    }
    let run = lines.take_while(|line| line.is_blank() || is_rule(&line.text) || is_field(line));
    let (mut fields, mut is_metadata) = (0, false);
    for (at, line) in run.enumerate() {
        // Dialogue has the shape of fields too, so the block ends at its rule and needs a known key.
        if is_rule(&line.text) && fields > 0 {
            return if fields >= 2 && is_metadata { at + 1 } else { 0 };
        }
        fields += usize::from(is_field(line));
        is_metadata |= has_metadata_key(line);
    }
    0
}

/// Whether the lines under a heading such as 信息 are about the chapter, and no part of it.
fn is_metadata_section(section: &[Line<'_>]) -> bool {
    let Some((heading, body)) = section.split_first() else { return false };
    let heading = name_key(&heading.text);
    let is_of_chapter =
        heading == "元数据" || OF_THE_CHAPTER.iter().any(|start| heading.starts_with(start));
    let is_listed = |line: &Line<'_>| {
        is_field(line) || has_metadata_key(line) || line.text.trim_start().starts_with("- ")
    };
    let paragraphs =
        body.iter().filter(|line| !line.is_blank() && !is_rule(&line.text) && !is_listed(line));
    let is_summary = is_of_chapter && (heading.ends_with("摘要") || heading.ends_with("summary"));
    paragraphs.count() <= usize::from(is_summary)
        && (is_of_chapter || body.iter().any(has_metadata_key))
}

fn take_metadata(lines: &mut Vec<Line<'static>>) -> Vec<Line<'static>> {
    let heads_metadata = |line: &Line<'_>| {
        matches!(line.mark, Mark::Level(_))
            && METADATA_WORDS.iter().any(|word| name_key(&line.text).ends_with(word))
    };
    let headed = lines.iter().rposition(heads_metadata).filter(|at| {
        lines.len() - at <= LONGEST_BLOCK
            && weight_of(&lines[..*at]) > 0
            && is_metadata_section(&lines[*at..])
    });
    let headed = headed.map(|at| {
        lines[..at]
            .iter()
            .rposition(|line| !line.is_blank() && !is_rule(&line.text))
            .map_or(at, |last| last + 1)
    });
    let mut closing = lines.split_off(headed.unwrap_or(
        lines.len() - block(lines.iter().rev(), [closes_comment, opens_comment], "<!--"),
    ));
    let mut taken: Vec<_> =
        lines.drain(..block(lines.iter(), [opens_comment, closes_comment], "-->")).collect();
    taken.append(&mut closing);
    taken
}

fn text_of(lines: &[Line<'_>]) -> String {
    normalize(&lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n"))
}

/// 第3章, as against a bare 3.
fn is_worded(heading: &Heading) -> bool {
    !heading.label.is_empty() && heading.style == Style::Chapter
}

impl Project<'_, '_> {
    /// Reads the chapters under `folder`. Of several files for one, the least by `rank` is taken.
    pub(super) fn prose<R: Ord>(&mut self, folder: &str, rank: impl Fn(&str) -> R) -> Result<()> {
        let (mut numbered, mut extras) = (BTreeMap::<u32, Vec<_>>::new(), Vec::new());
        let paths = [self.under(folder, "md"), self.under(folder, "txt")].concat();
        for path in paths.into_iter().filter(|path| !path.contains("/.")) {
            match named(stem(path)) {
                Some(own) if own.style == Style::Extra || own.number == Some(0) => {
                    extras.push((path, own))
                }
                Some(own)
                    if is_worded(&own) || stem(path).starts_with(|c: char| c.is_ascii_digit()) =>
                {
                    own.number.filter(|number| *number <= LAST_CHAPTER).into_iter().for_each(
                        |number| numbered.entry(number).or_default().push((path, own.clone())),
                    );
                }
                _ => {}
            }
        }
        let mut doubled = Vec::new();
        let has_worded = numbered.values().flatten().any(|(_, own)| is_worded(own));
        // A name such as 2024计划 is a chapter's only if its number goes on from the others.
        let is_doubtful = |path: &str, own: &Heading| {
            !is_worded(own) && !stem(path).starts_with('0') && (has_worded || !own.title.is_empty())
        };
        for (number, mut files) in numbered {
            let last = self.at_or_before(number);
            let goes_on = if has_worded {
                number - last <= 1
            } else {
                last == 0 || number - last <= LONGEST_GAP
            };
            files.retain(|(path, own)| goes_on || !is_doubtful(path, own));
            files.sort_by_key(|(path, own)| (is_doubtful(path, own), rank(path)));
            doubled.extend((files.len() > 1).then_some(number));
            for (path, by_name) in files {
                // The others stay unread, and so are kept in the note.
                if let Some(piece) = self.piece(path, ChapterName::Number(number), &by_name)? {
                    self.chapters.insert(number, piece);
                    break;
                }
            }
        }
        for (path, by_name) in extras {
            let label = if by_name.style == Style::Extra {
                &by_name.label
            } else if stem(path).is_ascii() {
                "Prologue"
            } else {
                "序章"
            };
            let is_free =
                |name: &ChapterName| self.book.pieces.iter().all(|other| other.name != *name);
            let name =
                (1..).map(|count| ChapterName::Label(label.to_owned()).nth(count)).find(is_free);
            let piece = name.map(|name| self.piece(path, name, &by_name)).transpose()?;
            self.book.pieces.extend(piece.flatten());
        }
        self.book.pieces.sort_by_key(|extra| !extra.name.opens_the_book());
        doubled.truncate(50);
        self.book
            .notices
            .extend((!doubled.is_empty()).then(|| msg!("project-doubled", chapters = doubled)));
        Ok(())
    }

    fn piece(&mut self, path: &str, name: ChapterName, by_name: &Heading) -> Result<Option<Piece>> {
        self.unread.remove(path);
        let mut lines = self.reader.file_lines(self.files, path, &mut self.book)?;
        let by_line = take_heading(&mut lines, Some(by_name), &mut self.book);
        let metadata = text_of(&take_metadata(&mut lines));
        self.book.keep_under(Matter::Between, path, &metadata);
        let text = text_of(&lines);
        if weight(&text) == 0 {
            self.book.notices.push(msg!("headings-empty", count = 1_u32, headings = path));
            return Ok(None);
        }
        // A file name loses the characters that Windows forbids.
        let by_line = by_line.and_then(|own| {
            // The 7 of 7 天之约 is a label only in chapter 7.
            let is_title = matches!(own.style, Style::Bare(..))
                && (own.number != by_name.number || own.whole() == by_name.title);
            bare_title(&if own.number.is_some() && !is_title || own.style == Style::Extra {
                own.title
            } else {
                own.whole()
            })
        });
        Ok(Some(Piece::new(name, by_line.or_else(|| bare_title(&by_name.title)), text)))
    }
}
