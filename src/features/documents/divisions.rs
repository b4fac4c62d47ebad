//! The record of a part or volume: its title, range, hook and board.

use super::Write;
use crate::book::{Code, Reader, Result};
use crate::msg;
use crate::story::{Change, ChapterRange, Division, DocumentKey, Position, Threshold};

/// What a write does to its part or volume, if anything. A summary archives it.
pub fn division_change(
    book: &Reader,
    key: &DocumentKey,
    write: &Write,
    text: Option<&str>,
) -> Result<Option<Change>> {
    let Some((tier, number)) = key.division() else { return Ok(None) };
    let old = book.db.division(key)?;
    let mut new = old.clone().unwrap_or(Division::blank(tier, number));
    new.title = write.title.clone().or(new.title);
    new.range = write.range.or(new.range);
    new.hook = write.hook.clone().or(new.hook);
    if let Some(board) = write.board.clone() {
        let mut board = board.over(new.board.map(|old| *old).unwrap_or_default());
        for chapter in board.chapters_mut() {
            if let Some(range) = new.range.filter(|range| !range.contains(*chapter)) {
                book.notify(msg!("board-outside", number = *chapter, range = range.to_string()));
            }
        }
        new.board = Some(Box::new(board));
    }
    if key.is_summary() {
        check_summary_length(book, text.unwrap_or_default())?;
        if old.is_none() {
            return Err(
                Code::NotFound.with_message(msg!("document-not-found", document = new.label()))
            );
        }
        let last = book.db.last_number(Position::END)?;
        if let Some(range) = new.range.filter(|range| last < range.last) {
            book.notify(msg!("division-unfinished", division = new.label(), end = range.last));
        }
        new.archived = true;
    }
    if let Some(range) = write.range {
        warn_of_overlaps(book, &new, range)?;
    }
    Ok((old.as_ref() != Some(&new)).then_some(Change::Division(new)))
}

fn check_summary_length(book: &Reader, summary: &str) -> Result<()> {
    let limit = book.meta.options.threshold(Threshold::PartSummaryLines);
    let lines = summary.lines().filter(|line| !line.is_empty()).count();
    if lines > limit as usize {
        let message = msg!("summary-too-long", lines = lines, limit = limit);
        return Err(Code::Limit.with_message(message));
    }
    Ok(())
}

fn warn_of_overlaps(book: &Reader, division: &Division, range: ChapterRange) -> Result<()> {
    for other in book.db.divisions(division.tier)? {
        if let Some(theirs) = other.range
            && other.number != division.number
            && range.overlaps(theirs)
        {
            let range = theirs.to_string();
            book.notify(msg!("range-overlaps", other = other.label(), range = range));
        }
    }
    Ok(())
}
