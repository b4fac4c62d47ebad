//! The contradictions that the model finds on a second reading: checking, storing and listing them.

mod cheaper;
mod quotes;
mod report;
mod verify;

pub use report::{Entry, report};
pub use verify::{Wording, is_refusal, verify};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::book::{Reader, Result};
use crate::rules::{CONTRADICTION, Reported};
use crate::story::{Certainty, Change, ChapterName, Contradiction, Slot, WorkflowEvent};

/// A contradiction as the model sends it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Claimed {
    /// Needed only where a call is about several chapters, and the quote is in more than one.
    #[schemars(extend("x-unlisted" = true))]
    pub chapter: Option<ChapterName>,
    #[schemars(length(max = 1000))]
    pub quote: String,
    pub because: Citation,
    #[schemars(length(max = 1000))]
    pub note: Option<String>,
    pub certainty: Option<Certainty>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Citation {
    pub chapter: ChapterName,
    #[schemars(length(max = 1000))]
    pub quote: String,
}

/// What the rule needs for a chapter: those on file, and the `new` ones in their place.
pub fn for_rule(book: &Reader, slot: &Slot, new: &[Contradiction]) -> Result<Vec<Reported>> {
    let mut all = book.db.contradictions_in(slot.id)?;
    all.retain(|old| new.iter().all(|new| new.finding != old.finding));
    let mut reported = Vec::new();
    for contradiction in all.into_iter().chain(new.iter().cloned()) {
        let earlier = &contradiction.earlier;
        let earlier_chapter = if earlier.chapter == slot.id {
            slot.name.clone()
        } else if book.db.has_passage(earlier)? {
            book.db.chapter_by_id(earlier.chapter)?.slot.name
        } else {
            continue;
        };
        reported.push(Reported { contradiction, earlier_chapter });
    }
    Ok(reported)
}

/// The changes that store those of `found` that are not on file as they are.
pub fn changes_for(book: &Reader, found: &[Contradiction]) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for found in found {
        let event = WorkflowEvent::Contradiction(found.clone());
        if book.db.workflow_event(&event.key())?.as_ref() != Some(&event) {
            changes.push(Change::Event(event));
        }
    }
    Ok(changes)
}

/// The chapter of each open contradiction that calls for a fix, in story order.
pub fn to_fix(book: &Reader) -> Result<Vec<Slot>> {
    let open = open(book)?.into_iter();
    Ok(open.filter(|(_, found)| found.certainty.calls_for_a_fix()).map(|(slot, _)| slot).collect())
}

/// Those that the committed texts have and nobody has waived, in story order, each with its chapter.
fn open(book: &Reader) -> Result<Vec<(Slot, Contradiction)>> {
    if book.meta.options.is_off(CONTRADICTION) {
        return Ok(Vec::new());
    }
    let (standing, mut open) = (book.db.standing_contradictions()?, Vec::new());
    for in_chapter in standing.chunk_by(|a, b| a.later.chapter == b.later.chapter) {
        let slot = book.db.chapter_by_id(in_chapter[0].later.chapter)?.slot;
        let waivers = book.db.waivers(&slot, book.number_of(&slot)?)?;
        let unwaived = in_chapter.iter().filter(|found| {
            !waivers.iter().any(|waiver| waiver.covers(&found.finding, CONTRADICTION, None))
        });
        open.extend(unwaived.map(|found| (slot.clone(), found.clone())));
    }
    Ok(open)
}
