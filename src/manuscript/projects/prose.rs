//! A project's chapter files, without their headings and the blocks of metadata that models add.

use std::collections::BTreeMap;

use super::Project;
use super::metadata::take_metadata;
use crate::manuscript::extras::ExtraNames;
use crate::manuscript::files::stem;
use crate::manuscript::folder::{parse_name, take_heading};
use crate::manuscript::heading::{Form, Heading, Style};
use crate::manuscript::lines::{char_count, text_of};
use crate::manuscript::{Matter, Piece, Result};
use crate::msg;
use crate::story::{ChapterName, LAST_CHAPTER};

/// How far the numbers may jump in a book whose file names have no 第N章.
const MAX_GAP: u32 = 100;

/// The title without any chapter number that it starts with.
pub fn bare_title(title: &str) -> Option<String> {
    let heading = Heading::read(title, None)
        .filter(|heading| heading.style == Style::Chapter && heading.form <= Form::Glued);
    let title = heading.map_or(title.trim().to_owned(), |heading| heading.title);
    Some(title.chars().take(200).collect())
        .filter(|title: &String| !title.is_empty() && title != "未命名")
}

/// True for 第3章, and false for a bare 3.
fn is_worded(heading: &Heading) -> bool {
    !heading.label.is_empty() && heading.style == Style::Chapter
}

impl Project<'_> {
    /// Reads the chapters under `folder`. Of several files for one chapter, the lowest `rank` wins.
    pub(super) fn prose<R: Ord>(&mut self, folder: &str, rank: impl Fn(&str) -> R) -> Result<()> {
        let (mut numbered, mut extras) = (BTreeMap::<u32, Vec<_>>::new(), Vec::new());
        let paths = [self.unread_files(folder, "md"), self.unread_files(folder, "txt")].concat();
        for path in paths.into_iter().filter(|path| !path.contains("/.")) {
            let Some(heading) = parse_name(stem(path)) else { continue };
            if heading.style == Style::Extra || heading.number == Some(0) {
                extras.push((path, heading));
            } else if let Some(number @ ..=LAST_CHAPTER) = heading.number
                && (is_worded(&heading) || stem(path).starts_with(|c: char| c.is_ascii_digit()))
            {
                numbered.entry(number).or_default().push((path, heading));
            }
        }
        let mut doubled = Vec::new();
        let has_worded = numbered.values().flatten().any(|(_, heading)| is_worded(heading));
        // A name such as 2024计划 is a chapter's only if its number goes on from the others.
        let is_doubtful = |path: &str, heading: &Heading| {
            !is_worded(heading)
                && !stem(path).starts_with('0')
                && (has_worded || !heading.title.is_empty())
        };
        for (number, mut files) in numbered {
            let last = self.at_or_before(number);
            let goes_on =
                if has_worded { number - last <= 1 } else { last == 0 || number - last <= MAX_GAP };
            files.retain(|(path, heading)| goes_on || !is_doubtful(path, heading));
            files.sort_by_key(|(path, heading)| (is_doubtful(path, heading), rank(path)));
            doubled.extend((files.len() > 1).then_some(number));
            for (path, by_name) in files {
                // The others stay unread, and so are kept in the note.
                if let Some(piece) = self.piece(path, ChapterName::Number(number), &by_name)? {
                    self.chapters.insert(number, piece);
                    break;
                }
            }
        }
        let mut names = ExtraNames::default();
        for (path, by_name) in extras {
            let prologue = if stem(path).is_ascii() { "Prologue" } else { "序章" };
            let label = if by_name.style == Style::Extra { &by_name.label } else { prologue };
            let piece = self.piece(path, names.take(label), &by_name)?;
            self.book.pieces.extend(piece);
        }
        self.book.pieces.sort_by_key(|extra| !extra.name.opens_the_book());
        doubled.truncate(50);
        if !doubled.is_empty() {
            self.book.notices.push(msg!("project-doubled", chapters = doubled));
        }
        Ok(())
    }

    fn piece(&mut self, path: &str, name: ChapterName, by_name: &Heading) -> Result<Option<Piece>> {
        self.unread.remove(path);
        let mut lines = self.reader.file_lines(self.files, path, &mut self.book)?;
        let by_line = take_heading(&mut lines, Some(by_name), false, &mut self.book);
        let metadata = text_of(&take_metadata(&mut lines));
        self.book.keep_under(Matter::Between, path, &metadata);
        let text = text_of(&lines);
        if char_count(&text) == 0 {
            self.book.notices.push(msg!("headings-empty", count = 1_u32, headings = path));
            return Ok(None);
        }
        // The title in the text wins, since a file name loses the characters that Windows forbids.
        let by_line = by_line.and_then(|heading| {
            // The 7 of 7 天之约 is a label only in chapter 7.
            let is_title = matches!(heading.style, Style::Bare(..))
                && (heading.number != by_name.number || heading.full_text() == by_name.title);
            let has_label = heading.number.is_some() && !is_title || heading.style == Style::Extra;
            bare_title(&if has_label { heading.title } else { heading.full_text() })
        });
        Ok(Some(Piece::new(name, by_line.or_else(|| bare_title(&by_name.title)), text)))
    }
}
