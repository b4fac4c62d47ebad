//! Parts and volumes, apart from their texts.

use super::{Book, Code, Result, Write};
use crate::msg;
use crate::story::{Change, ChapterRange, Division, DocumentKey, Position, Threshold, Tier};

impl Book<'_> {
    /// The parts, then the volumes.
    pub(super) fn all_divisions(&self) -> Result<Vec<Division>> {
        Ok([self.db.divisions(Tier::Part)?, self.db.divisions(Tier::Volume)?].concat())
    }

    /// The part or volume that has chapter `number`.
    pub(super) fn division_at(&self, tier: Tier, number: u32) -> Result<Option<Division>> {
        Ok(self.db.divisions(tier)?.into_iter().find(|own| own.covers(number)))
    }

    /// The part or volume that `key` is the outline or the summary of.
    pub(super) fn division(&self, key: &DocumentKey) -> Result<Option<Division>> {
        let Some((tier, number)) = key.division() else { return Ok(None) };
        Ok(self.db.divisions(tier)?.into_iter().find(|division| division.number == number))
    }

    /// What a write does to its part or volume, if anything. A summary archives it.
    pub(super) fn division_change(
        &mut self,
        key: &DocumentKey,
        write: &Write,
        text: Option<&str>,
    ) -> Result<Option<Change>> {
        let Some((tier, number)) = key.division() else { return Ok(None) };
        let old = self.division(key)?;
        let mut new = old.clone().unwrap_or(Division::blank(tier, number));
        new.title = write.title.clone().or(new.title);
        new.range = write.range.or(new.range);
        new.hook = write.hook.clone().or(new.hook);
        if let Some(board) = write.board.clone() {
            let mut board = board.over(new.board.map(|old| *old).unwrap_or_default());
            for chapter in board.chapters_mut() {
                if let Some(range) = new.range.filter(|range| !range.contains(*chapter)) {
                    self.notify(msg!(
                        "board-outside",
                        number = *chapter,
                        range = range.to_string()
                    ));
                }
            }
            new.board = Some(Box::new(board));
        }
        if key.is_summary() {
            self.check_summary_length(text.unwrap_or_default())?;
            if old.is_none() {
                return Err(
                    Code::NotFound.with_message(msg!("document-not-found", document = new.label()))
                );
            }
            let last = self.db.last_number(Position::END)?;
            if let Some(range) = new.range.filter(|range| last < range.last) {
                self.notify(msg!("division-unfinished", division = new.label(), end = range.last));
            }
            new.archived = true;
        }
        if let Some(range) = write.range {
            self.notice_overlaps(&new, range)?;
        }
        Ok((old.as_ref() != Some(&new)).then_some(Change::Division(new)))
    }

    fn check_summary_length(&self, summary: &str) -> Result<()> {
        let limit = self.meta.options.figure(Threshold::PartSummaryLines);
        let lines = summary.lines().filter(|line| !line.is_empty()).count();
        if lines > limit as usize {
            return Err(Code::Limit.with_message(msg!(
                "summary-too-long",
                lines = lines,
                limit = limit
            )));
        }
        Ok(())
    }

    fn notice_overlaps(&mut self, division: &Division, range: ChapterRange) -> Result<()> {
        for other in self.db.divisions(division.tier)? {
            if let Some(theirs) = other.range
                && other.number != division.number
                && range.overlaps(theirs)
            {
                let range = theirs.to_string();
                self.notify(msg!("range-overlaps", other = other.label(), range = range));
            }
        }
        Ok(())
    }
}
