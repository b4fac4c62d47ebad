//! Keeping what goes by a chapter's number in step when the numbers change.

use std::collections::BTreeSet;

use super::Plan;
use crate::library::{Book, Result};
use crate::msg;
use crate::story::{Change, ChapterId, ChapterRange, Renumbering};

impl Book<'_> {
    /// `remaining` has the chapters that the book will still have.
    pub(super) fn renumber_due_dates(
        &self,
        renumbering: Renumbering,
        remaining: &BTreeSet<ChapterId>,
        plan: &mut Plan,
    ) -> Result<()> {
        let mut moved = 0_usize;
        for (chapter, mut fact) in self.db.dated_facts(renumbering.lowest())? {
            let Some(due) = fact.claim.due_mut() else { continue };
            let new = renumbering.number(*due);
            if new != *due && remaining.contains(&chapter) {
                *due = new;
                moved += 1;
                plan.changes.push(Change::Fact { chapter, fact });
            }
        }
        plan.effects.extend((moved > 0).then(|| msg!("effect-dates", count = moved)));
        Ok(())
    }

    /// Those that cover a range of chapters.
    pub(super) fn renumber_waivers(
        &self,
        renumbering: Renumbering,
        remaining: &BTreeSet<ChapterId>,
        plan: &mut Plan,
    ) -> Result<()> {
        for mut waiver in self.db.all_waivers()? {
            let Some(last) = waiver.until.filter(|_| remaining.contains(&waiver.chapter)) else {
                continue;
            };
            let Some(chapter) = self.db.find_chapter(waiver.chapter)? else { continue };
            let first = self.number_of(&chapter.slot)?.min(last);
            waiver.until = renumbering.range(ChapterRange { first, last }).map(|range| range.last);
            if waiver.until != Some(last) {
                plan.changes.push(Change::Waiver(waiver));
            }
        }
        Ok(())
    }

    pub(super) fn renumber_divisions(
        &self,
        renumbering: Renumbering,
        plan: &mut Plan,
    ) -> Result<()> {
        for mut division in self.all_divisions()? {
            let before = division.clone();
            for chapter in division.board.iter_mut().flat_map(|board| board.chapters_mut()) {
                *chapter = renumbering.number(*chapter);
            }
            division.range = division.range.and_then(|range| renumbering.range(range));
            // One that only slides along is not worth a line.
            match (before.range, division.range) {
                (Some(old), Some(new)) if new.last - new.first != old.last - old.first => {
                    let (division, range) = (division.label(), new.to_string());
                    plan.effects.push(msg!("effect-range", division = division, range = range));
                }
                (Some(_), None) => {
                    plan.effects.push(msg!("effect-no-range", division = division.label()));
                }
                _ => {}
            }
            plan.changes.extend((division != before).then_some(Change::Division(division)));
        }
        Ok(())
    }
}
