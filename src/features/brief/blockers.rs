//! What must be resolved before the chapter is written.

use super::BriefBuilder;
use super::cast::Cast;
use crate::book::{Result, some_of};
use crate::features::outdated::{self, OutdatedView};
use crate::msg;
use crate::story::{DocumentKey, SourceKey};
use crate::text::Message;

const MAX_UNCHECKED: u32 = 20;
const MAX_OUTDATED: usize = 3;

impl BriefBuilder<'_> {
    pub fn blockers(&self, is_unplanned: bool, cast: &Cast) -> Result<Vec<Message>> {
        let (slot, last) = (&self.chapter.slot, self.snapshot.number);
        let missing = [
            self.chapter.locked.then(|| msg!("brief-locked", argument = slot.name.to_string())),
            (slot.name.number() > Some(last + 1)).then(|| msg!("brief-gap", last = last)),
            (self.chapter.revision > 0)
                .then(|| msg!("brief-rewrite", revision = self.chapter.revision)),
            (!self.has_outline && !is_unplanned)
                .then(|| msg!("brief-no-outline", argument = slot.name.to_string())),
            is_unplanned.then(|| msg!("brief-unplanned")),
        ];
        let gone = cast.cards.iter().filter_map(|card| {
            let chapter = card.status_chapter.as_ref()?;
            let since = msg!("status-since", status = card.status, chapter = chapter);
            Some(msg!("brief-cast-absent", name = &card.name, since = since))
        });
        let outline = SourceKey::Document(DocumentKey::Outline(slot.id));
        let outdated = outdated::open_in(self.book(), &outline)?;
        let outdated = outdated.iter().take(MAX_OUTDATED).map(OutdatedView::summary);
        let blockers = missing.into_iter().flatten().chain(gone).chain(outdated);
        Ok(blockers.chain(self.chapters_in_doubt()?).collect())
    }

    /// The chapters up to this one that a change elsewhere, or by hand, has left in doubt.
    fn chapters_in_doubt(&self) -> Result<Option<Message>> {
        let (db, options) = (self.db(), &self.book().meta.options);
        let open_findings = db.open_findings()?.into_iter();
        let open_findings =
            open_findings.filter(|open_finding| !options.is_off(&open_finding.rule));
        let edited =
            db.unreviewed(MAX_UNCHECKED)?.into_iter().filter_map(|text| text.key.chapter());
        let mut ids: Vec<_> =
            open_findings.map(|open_finding| open_finding.chapter).chain(edited).collect();
        ids.sort_unstable();
        ids.dedup();
        let mut slots = Vec::new();
        for id in ids {
            let slot = db.chapter_by_id(id)?.slot;
            slots.extend((slot.position <= self.chapter.slot.position).then_some(slot));
        }
        slots.sort_by_key(|slot| std::cmp::Reverse(slot.position));
        let names = some_of(slots.iter().map(|slot| &slot.name).collect());
        Ok((!names.is_empty()).then(|| msg!("brief-unsettled", chapters = names)))
    }
}
