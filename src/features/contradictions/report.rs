//! The author's report: each open contradiction with both passages, and the side to change.

use std::cmp::Reverse;

use serde_json::json;

use super::cheaper::{Side, cheaper_side};
use crate::book::{Reader, Result};
use crate::features::query::Row;
use crate::features::query::lines::joined;
use crate::i18n::Localizer;
use crate::msg;
use crate::story::{ChapterName, ChapterRange, Contradiction, Position};
use crate::text::Message;

pub struct Entry {
    contradiction: Contradiction,
    later: ChapterName,
    earlier: ChapterName,
    cheaper: Side,
    why: Message,
}

/// The open contradictions in `ranges`, as of `at`. The surest come first, and then the latest.
pub fn report(book: &Reader, ranges: &[ChapterRange], at: Position) -> Result<Vec<Entry>> {
    let mut open = Vec::new();
    for (mut slot, mut found) in super::open(book)? {
        let mut earlier = book.db.chapter_by_id(found.earlier.chapter)?.slot;
        // One of the chapters may have been moved past the other.
        if earlier.position > slot.position {
            std::mem::swap(&mut slot, &mut earlier);
            std::mem::swap(&mut found.later, &mut found.earlier);
        }
        if slot.position <= at {
            open.push((slot, earlier.name, found));
        }
    }
    if open.is_empty() {
        return Ok(Vec::new());
    }
    open.sort_by_key(|(slot, _, found)| (found.certainty, Reverse(slot.position)));
    let all: Vec<_> = open.iter().map(|(.., found)| found).collect();
    let search_index = book.search_index(None)?;
    let prose = search_index.index.prose_up_to(at);
    let mut entries = Vec::new();
    for (slot, earlier, found) in &open {
        if book.is_within(slot, ranges)? {
            let (cheaper, why) = cheaper_side(book, found, &all, &prose)?;
            let (later, earlier) = (slot.name.clone(), earlier.clone());
            entries.push(Entry { contradiction: found.clone(), later, earlier, cheaper, why });
        }
    }
    Ok(entries)
}

impl Entry {
    pub fn row(&self, localizer: Localizer<'_>) -> Row {
        let Contradiction { finding, later, earlier, note, certainty } = &self.contradiction;
        let why = localizer.say(&self.why);
        let advice = match self.cheaper {
            Side::Later => msg!("change-later", chapter = &self.later, why = &why),
            Side::Earlier => msg!("change-earlier", chapter = &self.earlier, why = &why),
        };
        let quoted = |chapter: &ChapterName, quote: &str| {
            localizer.say(&msg!("passage-of", chapter = chapter, quote = quote))
        };
        let lines = [
            joined([
                Some(format!("**{}**", localizer.spell(*certainty))),
                Some(localizer.spell(note)).filter(|note| !note.is_empty()),
                Some(format!("`{finding}`")),
            ]),
            quoted(&self.later, &later.quote),
            quoted(&self.earlier, &earlier.quote),
            localizer.say(&advice),
        ];
        let json = json!({
            "id": finding,
            "chapter": self.later,
            "quote": later.quote,
            "because": { "chapter": self.earlier, "quote": earlier.quote },
            "note": note,
            "certainty": certainty,
            "cheaper": { "side": self.cheaper, "why": why },
        });
        Row::new(lines.join("\n  - "), &json)
    }
}
