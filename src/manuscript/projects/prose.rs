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

/// How many of `lines`, which run inwards from one end of a chapter, are a comment or a run of fields.
fn block<'l>(
    lines: impl Iterator<Item = &'l Line<'static>> + Clone,
    (opens, closes): (&str, &str),
) -> usize {
    let lines = lines.take(LONGEST_BLOCK);
    if lines.clone().find(|line| !line.is_blank()).is_some_and(|line| {
        line.text.contains(opens) && (line.text.starts_with("<!--") || line.text.ends_with("-->"))
    }) {
        return lines.clone().position(|line| line.text.contains(closes)).map_or(0, |at| at + 1);
    }
    let run = lines.take_while(|line| line.is_blank() || is_rule(&line.text) || is_field(line));
    let is_set_off = run.clone().any(|line| is_rule(&line.text));
    if is_set_off && run.clone().filter(|line| is_field(line)).count() >= 2 {
        run.count()
    } else {
        0
    }
}

fn take_metadata(lines: &mut Vec<Line<'static>>) -> Vec<Line<'static>> {
    let heads_metadata = |line: &Line<'_>| {
        matches!(line.mark, Mark::Level(_))
            && METADATA_WORDS.iter().any(|word| name_key(&line.text).ends_with(word))
    };
    let headed = lines
        .iter()
        .rposition(heads_metadata)
        .filter(|at| lines.len() - at <= LONGEST_BLOCK && weight_of(&lines[..*at]) > 0);
    let headed = headed.map(|at| {
        lines[..at]
            .iter()
            .rposition(|line| !line.is_blank() && !is_rule(&line.text))
            .map_or(at, |last| last + 1)
    });
    let mut closing =
        lines.split_off(headed.unwrap_or(lines.len() - block(lines.iter().rev(), ("-->", "<!--"))));
    let mut taken: Vec<_> = lines.drain(..block(lines.iter(), ("<!--", "-->"))).collect();
    taken.append(&mut closing);
    taken
}

fn text_of(lines: &[Line<'_>]) -> String {
    normalize(&lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n"))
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
                    if !own.label.is_empty() && own.style == Style::Chapter
                        || stem(path).starts_with(|c: char| c.is_ascii_digit()) =>
                {
                    own.number.filter(|number| *number <= LAST_CHAPTER).into_iter().for_each(
                        |number| numbered.entry(number).or_default().push((path, own.clone())),
                    );
                }
                _ => {}
            }
        }
        let mut doubled = Vec::new();
        for (number, mut files) in numbered {
            files.sort_by_key(|(path, _)| rank(path));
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
            bare_title(&if own.number.is_some() || own.style == Style::Extra {
                own.title
            } else {
                own.whole()
            })
        });
        Ok(Some(Piece::new(name, by_line.or_else(|| bare_title(&by_name.title)), text)))
    }
}
