//! Refusing changes to locked chapters, such as published ones.

use std::collections::BTreeMap;

use super::describe::some_of;
use super::{Code, Error, Reader, Result};
use crate::msg;
use crate::story::{Change, ChapterId, ChapterName, DocumentKey, Origin, Slot};
use crate::text::Digest;

pub fn locked(chapters: Vec<&ChapterName>) -> Error {
    Code::Locked.with_message(msg!("chapters-locked", chapters = some_of(chapters)))
}

impl Reader<'_> {
    /// A lock covers a chapter's text, number and revision. A change across the ledgers, such as
    /// moving a due date, opens no revision and so may reach its facts.
    pub fn refuse_locked(&self, changes: &[Change]) -> Result<()> {
        if !self.db.has_locks()? {
            return Ok(());
        }
        let (mut refused, checked) = (BTreeMap::new(), self.checked_edits(changes)?);
        for change in changes {
            let id = match change {
                Change::Slot(slot) => slot.id,
                Change::Unslot { chapter }
                | Change::Revision { chapter, .. }
                | Change::Discard { key: DocumentKey::Text(chapter) }
                | Change::Document { key: DocumentKey::Text(chapter), .. }
                | Change::Document {
                    key: DocumentKey::Draft(chapter),
                    origin: Origin::Written,
                    ..
                } => *chapter,
                _ => continue,
            };
            let Some(old) = self.db.find_chapter(id)?.filter(|chapter| chapter.locked) else {
                continue;
            };
            let is_harmless = match change {
                Change::Slot(slot) if slot.name.number().is_none() => {
                    self.number_before(slot, changes)? == self.number_before(&old.slot, &[])?
                }
                Change::Slot(slot) => slot.name == old.slot.name,
                Change::Revision { revision, head, .. } => {
                    let catches_up = old.head.pending && head.title == old.head.title;
                    *revision == old.revision || catches_up || checked.contains(&id)
                }
                Change::Document { key: DocumentKey::Text(_), .. } => checked.contains(&id),
                _ => false,
            };
            if !is_harmless {
                refused.insert(old.slot.position, old.slot.name);
            }
        }
        if refused.is_empty() { Ok(()) } else { Err(locked(refused.values().collect())) }
    }

    /// An unnumbered chapter's place: the number that it follows once `changes` are made.
    fn number_before(&self, extra: &Slot, changes: &[Change]) -> Result<Option<u32>> {
        let mut slots: BTreeMap<_, _> =
            self.db.slots()?.into_iter().map(|slot| (slot.id, slot)).collect();
        for change in changes {
            match change {
                Change::Slot(slot) => slots.insert(slot.id, slot.clone()),
                Change::Unslot { chapter } => slots.remove(chapter),
                _ => None,
            };
        }
        Ok(slots
            .values()
            .filter(|slot| slot.position < extra.position)
            .filter_map(|slot| slot.name.number())
            .max())
    }

    /// The chapters whose hand edit `changes` commit unchanged. A lock allows that.
    fn checked_edits(&self, changes: &[Change]) -> Result<Vec<ChapterId>> {
        let mut checked = Vec::new();
        for change in changes {
            if let Change::Document {
                key: key @ DocumentKey::Text(id),
                origin: Origin::Written,
                text,
                ..
            } = change
                && let Some(old) = self.db.document_info(key)?
                && (old.origin, old.digest) == (Origin::HandEdit, Digest::of(text))
            {
                checked.push(*id);
            }
        }
        Ok(checked)
    }
}
