//! An audit: a second reading of committed chapters, a batch at a time, which ends in one report.

use jiff::ZonedDateTime;

use crate::book::{Reader, Result, Writer};
use crate::features::contradictions::{self, Claimed, Wording};
use crate::features::documents::{self, Target, Write};
use crate::features::review;
use crate::i18n::{Localizer, Redactor};
use crate::msg;
use crate::prose::{Length, Locator};
use crate::story::{Change, ChapterRange, DocumentKey, Position, Slot, Threshold};
use crate::text::Message;

/// The most chapters in one step, even if the book's batch is larger.
const MAX_CHAPTERS: u32 = 200;
/// The report that is filed lists no more. A query lists them all.
const MAX_FILED: usize = 300;

/// As many chapters of `range` as one step may have.
pub fn batch(book: &Reader, range: ChapterRange) -> ChapterRange {
    let size = book.meta.options.threshold(Threshold::AuditBatch).clamp(1, MAX_CHAPTERS);
    ChapterRange { last: range.last.min(range.first + size - 1), ..range }
}

/// As many of those as can be read whole in one step, and at least one.
pub fn readable_batch(book: &Reader, range: ChapterRange) -> Result<ChapterRange> {
    let max_words = book.meta.options.threshold(Threshold::AuditWords);
    let (mut last, mut words) = (batch(book, range).last, 0);
    for number in range.first..=range.last {
        // Chapters that are empty or missing do not make a batch.
        if words == 0 {
            last = batch(book, ChapterRange { first: number, ..range }).last;
        }
        let texts = texts(book, ChapterRange { first: number, last: number })?;
        let added: u32 =
            texts.iter().map(|(_, text)| Length::of(text, book.meta.language).words).sum();
        if words > 0 && words + added > max_words {
            return Ok(ChapterRange { last: number - 1, ..range });
        }
        words += added;
        if words > 0 && number == last {
            break;
        }
    }
    Ok(ChapterRange { last, ..range })
}

/// The committed chapters of a batch, in story order.
pub fn texts(book: &Reader, batch: ChapterRange) -> Result<Vec<(Slot, String)>> {
    let mut texts = Vec::new();
    for chapter in review::chapters_numbered(book, &Vec::from_iter(batch.first..=batch.last))? {
        let document = book.document(&DocumentKey::Text(chapter.slot.id))?;
        texts.extend(document.map(|document| (chapter.slot, document.text)));
    }
    Ok(texts)
}

/// The changes that store what was found in a batch, and how many contradictions that is.
pub fn verified(
    book: &Reader,
    batch: ChapterRange,
    claimed: &[Claimed],
) -> Result<(Vec<Change>, usize)> {
    let texts = texts(book, batch)?;
    let locators: Vec<_> = texts.iter().map(|(_, text)| Locator::new(text)).collect();
    let read = texts.iter().zip(&locators).map(|((slot, _), locator)| Wording { slot, locator });
    let found = contradictions::verify(book, &Vec::from_iter(read), None, claimed)?;
    Ok((contradictions::changes_for(book, &found)?, found.len()))
}

/// Saves the report on a finished audit in the journal.
pub fn file_report(book: &mut Writer, range: ChapterRange) -> Result<Message> {
    let entries = contradictions::report(book, &[range], Position::END)?;
    let (count, range) = (entries.len(), range.to_string());
    if count == 0 {
        return Ok(msg!("audit-clean", range = range));
    }
    // The file is the author's, so nothing in it is hidden.
    let redactor = Redactor::default();
    let localizer = Localizer::new(book.meta.language, &redactor);
    let title = localizer.say(&msg!(
        "audit-title",
        range = &range,
        date = ZonedDateTime::now().date().to_string()
    ));
    let mut lines =
        vec![format!("# {title}\n"), localizer.say(&msg!("audit-lead", count = count)) + "\n"];
    let rows = entries.iter().map(|entry| entry.row(localizer).line).collect();
    lines.extend(localizer.abridged(rows, MAX_FILED).iter().map(|row| format!("- {row}")));
    let write = Write { text: Some(lines.join("\n")), ..Write::default() };
    let file = documents::write(book, &Target::Memo(title), &write)?.file;
    Ok(msg!("audit-finished", range = range, count = count, file = file))
}
