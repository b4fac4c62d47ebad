//! Adjusts the entries after a lost one, so that they apply without it.

use std::collections::HashSet;

use super::repair::Repair;
use crate::book::Result;
use crate::features::create::{blank_meta, first_changes};
use crate::store::projection::Projection;
use crate::store::workspace::{BookFolder, document_folders};
use crate::story::{
    BookId, Change, ChapterId, ChapterName, Claim, DocumentKey, EntityId, EntityKind, Folders,
    Position, Slot,
};
use crate::text::Language;

pub struct Gaps<'g> {
    /// The repaired chain so far.
    pub db: &'g Projection,
    pub id: &'g BookId,
    pub folder: &'g BookFolder,
}

impl Gaps<'_> {
    /// `changes` without those to chapters that are gone, and with a name for whoever lacks one.
    pub fn bridge(&self, changes: Vec<Change>, repair: &mut Repair) -> Result<Vec<Change>> {
        let (mut slots, mut named, mut bridged) = (HashSet::new(), HashSet::new(), Vec::new());
        for change in self.lost_first_changes()?.into_iter().chain(changes) {
            match &change {
                Change::Slot(slot) => _ = slots.insert(slot.id),
                Change::Entity { id, .. } => _ = named.insert(*id),
                // The lost entry may have retracted the last fact that names it.
                Change::Unname { .. } => continue,
                Change::Unslot { chapter } => bridged.extend(self.clear_chapter(*chapter)?),
                _ => {}
            }
            if let Some(id) = chapter_of(&change).filter(|id| !slots.contains(id))
                && self.db.find_chapter(id)?.is_none()
            {
                repair.orphaned += 1;
                continue;
            }
            for (id, kind) in entities_of(&change) {
                if named.insert(id) && self.db.names_of(id)?.is_empty() {
                    let name = format!("{kind}-{}", id.0);
                    repair.stand_ins.push(name.clone());
                    bridged.push(Change::Entity { id, kind, name });
                }
            }
            bridged.push(change);
        }
        Ok(bridged)
    }

    /// Gives each chapter a number and a place of its own again, if a renumbering was lost.
    pub fn reorder_chapters(&self) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        let (mut last, mut number) = (Position::CANON, 0);
        for old in self.db.chapters()?.into_iter().skip(1).map(|chapter| chapter.slot) {
            last = old.position.max(Position(last.0 + 1));
            let name = old.name.number().map_or(old.name.clone(), |stored| {
                number = stored.max(number + 1);
                ChapterName::Number(number)
            });
            let slot = Slot { id: old.id, name, position: last };
            changes.extend((slot != old).then_some(Change::Slot(slot)));
        }
        Ok(changes)
    }

    /// The book's metadata and chapter 0, if the first record was lost. The settings are left out,
    /// since their files remain.
    fn lost_first_changes(&self) -> Result<Vec<Change>> {
        if self.db.meta()?.is_some() {
            return Ok(Vec::new());
        }
        let has_files = |folder| self.folder.files_in(folder).is_ok_and(|files| !files.is_empty());
        let is_chinese = document_folders(Folders::Chinese).into_iter().any(has_files);
        let language = if is_chinese { Language::Simplified } else { Language::English };
        let mut changes = first_changes(&blank_meta(self.id.to_string(), language));
        changes.retain(|change| !matches!(change, Change::Document { .. }));
        Ok(changes)
    }

    /// The lost entry may have removed some of what the chapter still holds.
    fn clear_chapter(&self, chapter: ChapterId) -> Result<Vec<Change>> {
        let facts =
            self.db.facts_of(chapter)?.into_iter().map(|fact| Change::Retract { fact: fact.id });
        let keys = [DocumentKey::Text, DocumentKey::Draft, DocumentKey::Outline];
        Ok(facts.chain(keys.map(|key| Change::Discard { key: key(chapter) })).collect())
    }
}

/// The chapter that the change needs in order to apply.
fn chapter_of(change: &Change) -> Option<ChapterId> {
    match change {
        Change::Lock { chapter, .. }
        | Change::Revision { chapter, .. }
        | Change::Fact { chapter, .. } => Some(*chapter),
        Change::Document { key, .. } => key.chapter(),
        Change::Waiver(waiver) => Some(waiver.chapter),
        Change::OpenFinding(open_finding) => Some(open_finding.chapter),
        Change::Event(event) => event.key().chapter(),
        _ => None,
    }
}

fn entities_of(change: &Change) -> Vec<(EntityId, EntityKind)> {
    let kind_in = |claim: &Claim, id| match claim {
        Claim::Term { .. } => EntityKind::Term,
        _ if claim.debt() == Some(id) => EntityKind::Debt,
        _ if claim.secret() == Some(id) => EntityKind::Secret,
        _ => EntityKind::Character,
    };
    let subject = match change {
        Change::Fact { fact, .. } => {
            return fact.claim.entities().map(|id| (id, kind_in(&fact.claim, id))).collect();
        }
        Change::Revision { head, .. } => head.pov,
        Change::Waiver(waiver) => waiver.subject,
        Change::OpenFinding(open_finding) => open_finding.subject,
        _ => None,
    };
    subject.map(|id| (id, EntityKind::Character)).into_iter().collect()
}
