//! A project's chapter files, without their headings and the blocks of metadata that models add.

use std::collections::BTreeMap;

use super::Project;
use super::metadata::take_metadata;
use crate::manuscript::extras::ExtraNames;
use crate::manuscript::files::stem;
use crate::manuscript::folder::{named, take_heading};
use crate::manuscript::heading::{Form, Heading, Style};
use crate::manuscript::lines::{text_of, weight};
use crate::manuscript::{Matter, Piece, Result};
use crate::msg;
use crate::story::{ChapterName, LAST_CHAPTER};

/// How far the numbers may jump in a book whose files have no 第N章.
const MAX_GAP_LEN: u32 = 100;

/// A title that may repeat its chapter's number.
pub fn bare_title(title: &str) -> Option<String> {
    let heading = Heading::read(title, None)
        .filter(|own| own.style == Style::Chapter && own.form <= Form::Glued);
    let title = heading.map_or(title.trim().to_owned(), |own| own.title);
    Some(title.chars().take(200).collect())
        .filter(|title: &String| !title.is_empty() && title != "未命名")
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
                last == 0 || number - last <= MAX_GAP_LEN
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
        let mut names = ExtraNames::default();
        for (path, by_name) in extras {
            let label = if by_name.style == Style::Extra {
                &by_name.label
            } else if stem(path).is_ascii() {
                "Prologue"
            } else {
                "序章"
            };
            let piece = self.piece(path, names.take(label), &by_name)?;
            self.book.pieces.extend(piece);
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
        let by_line = take_heading(&mut lines, Some(by_name), false, &mut self.book);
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
