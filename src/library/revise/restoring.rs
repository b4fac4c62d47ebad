//! Going back by appending: the whole book to a record, or one chapter to a revision.

use std::collections::{BTreeMap, BTreeSet};

use super::Plan;
use crate::library::describe::some_of;
use crate::library::history::{unknown_record, unknown_revision};
use crate::library::locks::locked;
use crate::library::{Book, Code, Result, Role};
use crate::msg;
use crate::projection::{Logged, Prior};
use crate::story::{
    Change, ChangeKey, ChapterId, ChapterName, Claim, DocumentKey, EntityId, Operation,
};

type State = BTreeMap<ChangeKey, Prior>;

impl Book<'_> {
    pub(super) fn plan_undo(&self, to: Option<u64>) -> Result<Plan> {
        let (record, undone) = self.steps_back(to)?;
        let is_anothers = |entry: &Logged| {
            entry.by != self.caller.token() || entry.operation == Operation::HandEdit
        };
        if let Some(entry) = undone
            .iter()
            .find(|entry| is_anothers(entry))
            .filter(|_| self.caller.role() < Role::Owner)
        {
            return Err(Code::Forbidden
                .because(msg!("undo-needs-owner", entry = self.describe_entry(entry)?)));
        }
        let changes = self.changes_towards(self.state_after(record)?)?;
        let entries =
            undone.iter().map(|entry| self.describe_entry(entry)).collect::<Result<_>>()?;
        let effects = vec![msg!("effect-undo", record = record, entries = some_of(entries))];
        Ok(Plan { restores: Some(record), ..Plan::new(Operation::Undo, "", changes, effects) })
    }

    /// The record to go back to, and the entries still in force after it.
    fn steps_back(&self, to: Option<u64>) -> Result<(u64, Vec<Logged>)> {
        let latest = |record| -> Result<_> { Ok(self.db.log(record, 1)?.pop()) };
        if let Some(record) = to
            && latest(record)?.is_none_or(|entry| entry.record != record)
        {
            return Err(unknown_record(record));
        }
        let (mut next, mut undone) = (latest(u64::MAX)?, Vec::new());
        while let Some(entry) = next {
            let is_far_enough = to.map_or(
                undone.last().is_some_and(|last: &Logged| last.operation.changes_content()),
                |to| entry.record <= to,
            );
            if is_far_enough {
                return Ok((to.unwrap_or(entry.record), undone));
            }
            // An undo and what it undid cancel out.
            let skipped = entry.restores.filter(|restored| to.is_none_or(|to| *restored >= to));
            next = latest(skipped.unwrap_or(entry.record - 1))?;
            if skipped.is_none()
                && (entry.operation.changes_content()
                    || entry.operation == Operation::RefusedCommit)
            {
                undone.push(entry);
            }
        }
        Err(Code::NotFound.because(msg!("nothing-to-undo")))
    }

    pub(super) fn plan_rollback(&self, name: &ChapterName, revision: u32) -> Result<Plan> {
        let (db, chapter) = (self.db, self.committed(name)?);
        if chapter.locked {
            return Err(locked(vec![name]));
        }
        let id = chapter.slot.id;
        let revisions = db.revisions(&DocumentKey::Text(id))?;
        let target = revisions.iter().rfind(|known| known.revision == revision);
        let target = target.ok_or_else(|| unknown_revision(revision, revisions.iter().rev()))?;
        let is_gone = |id: EntityId| db.names_of(id).map(|names| names.is_empty());
        let (mut state, mut unrestored) = (State::new(), 0_usize);
        let (then, merged) = (
            self.state_after(target.record)?,
            db.priors_after(target.record, Some(Operation::Merge))?,
        );
        let is_renumbered =
            then.values().any(|prior| matches!(prior, Prior::Other(Change::Slot(_))));
        let mut has_old_dates = false;
        for (key, mut prior) in then {
            // The alias that a merge made is no part of a revision.
            let is_merges = merged.contains(&prior);
            let is_own = match &mut prior {
                Prior::Text { key, .. } => *key == DocumentKey::Text(id),
                Prior::Other(Change::Retract { fact }) => {
                    !is_merges && db.chapter_of(*fact)? == Some(id)
                }
                Prior::Other(Change::Revision { chapter, head, .. }) if *chapter == id => {
                    if head.pov.map(is_gone).transpose()? == Some(true) {
                        head.pov = db.chapter_by_id(id)?.head.pov;
                    }
                    true
                }
                Prior::Other(Change::Fact { chapter, fact }) if *chapter == id => {
                    // Chapters may have been renumbered since, and people merged.
                    let mut current =
                        if let Prior::Other(Change::Fact { fact, .. }) = db.prior(&key)? {
                            Some(fact)
                        } else {
                            None
                        };
                    let is_stale = fact
                        .claim
                        .entities()
                        .map(is_gone)
                        .collect::<std::result::Result<Vec<_>, _>>()?
                        .contains(&true);
                    match &mut current {
                        Some(current) if is_stale => fact.claim = current.claim.clone(),
                        Some(current) => fact
                            .claim
                            .due_mut()
                            .into_iter()
                            .zip(current.claim.due_mut())
                            .for_each(|(old, now)| *old = *now),
                        None if is_stale => {
                            unrestored += usize::from(!matches!(fact.claim, Claim::Appears { .. }))
                        }
                        None => has_old_dates |= is_renumbered && fact.claim.due_mut().is_some(),
                    }
                    current.is_some() || !is_stale
                }
                _ => false,
            };
            state.extend(is_own.then_some((key, prior)));
        }
        let mut is_renamed = false;
        for later in revisions.iter().filter(|later| later.record > target.record) {
            is_renamed |=
                db.log(later.record, 1)?.iter().any(|entry| entry.operation == Operation::Rename);
        }
        let effects = [
            Some(msg!("effect-rollback", chapter = name, revision = revision)),
            is_renamed.then(|| msg!("effect-old-names")),
            has_old_dates.then(|| msg!("effect-old-dates")),
            (unrestored > 0).then(|| msg!("effect-unrestored", count = unrestored)),
        ];
        Ok(Plan::new(
            Operation::Rollback,
            &format!("{name} @ {revision}"),
            self.changes_towards(state)?,
            effects.into_iter().flatten().collect(),
        ))
    }

    /// Everything that has changed since `record`, as it was then.
    fn state_after(&self, record: u64) -> Result<State> {
        let mut state = State::new();
        for prior in self.db.priors_after(record, None)? {
            if let Some(key) = prior.key() {
                state.entry(key).or_insert(prior);
            }
        }
        Ok(state)
    }

    /// Texts come back under new revisions, so that no number means two of them.
    fn changes_towards(&self, state: State) -> Result<Vec<Change>> {
        let (db, mut differing, mut edited) = (self.db, Vec::new(), BTreeSet::<ChapterId>::new());
        for (key, prior) in state {
            if db.prior(&key)? != prior {
                edited.extend(match &prior {
                    Prior::Text { key: DocumentKey::Text(chapter), .. }
                    | Prior::Other(Change::Fact { chapter, .. }) => Some(*chapter),
                    Prior::Other(Change::Retract { fact }) => db.chapter_of(*fact)?,
                    _ => None,
                });
                differing.push(prior);
            }
        }
        let (mut changes, mut revised) = (Vec::new(), BTreeMap::new());
        for prior in differing {
            match prior {
                Prior::Other(Change::Revision { chapter, revision: old @ 1.., head }) => {
                    if edited.contains(&chapter)
                        || db
                            .find_chapter(chapter)?
                            .is_none_or(|now| now.revision == 0 || now.head != head)
                    {
                        let is_latest = db.last_revision(&DocumentKey::Text(chapter))? == old;
                        let revision = if is_latest { old } else { self.unused_revision(chapter)? };
                        revised.insert(chapter, revision);
                        changes.push(Change::Revision { chapter, revision, head });
                    }
                }
                Prior::Text { key, origin, title, digest } => {
                    let revision = match key {
                        DocumentKey::Text(id) => revised
                            .get(&id)
                            .copied()
                            .map_or_else(|| self.unused_revision(id), Ok)?,
                        DocumentKey::Draft(id) => self.unused_revision(id)? + 1,
                        _ => db.last_revision(&key)? + 1,
                    };
                    let text = db
                        .recorded_text(&digest)?
                        .ok_or_else(|| Code::Cache.because(msg!("cache-empty")))?;
                    changes.push(Change::Document { key, revision, origin, title, text });
                }
                Prior::Other(change) => changes.push(change),
                Prior::Lasting => {}
            }
        }
        // A chapter or an identity goes only once nothing rests on it.
        changes
            .sort_by_key(|change| matches!(change, Change::Unslot { .. } | Change::Unname { .. }));
        Ok(changes)
    }
}
