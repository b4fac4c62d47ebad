//! The changes that restore an earlier state. They are appended, so history is never rewritten.

use std::collections::{BTreeMap, BTreeSet};

use crate::book::{Code, Reader, Result};
use crate::msg;
use crate::store::projection::Prior;
use crate::story::{Change, ChangeKey, ChapterId, DocumentKey};

pub type State = BTreeMap<ChangeKey, Prior>;

/// Everything that has changed since `record`, as it was then.
pub fn state_after(book: &Reader, record: u64) -> Result<State> {
    let mut state = State::new();
    for prior in book.db.priors_after(record, None)? {
        if let Some(key) = prior.key() {
            state.entry(key).or_insert(prior);
        }
    }
    Ok(state)
}

/// Texts come back under new revisions, so that no number means two of them.
pub fn changes_towards(book: &Reader, state: State) -> Result<Vec<Change>> {
    let db = book.db;
    let mut differing = Vec::new();
    let mut edited = BTreeSet::<ChapterId>::new();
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
                let now = db.find_chapter(chapter)?;
                if edited.contains(&chapter)
                    || now.is_none_or(|now| now.revision == 0 || now.head != head)
                {
                    let is_latest = db.last_revision(&DocumentKey::Text(chapter))? == old;
                    let revision = if is_latest { old } else { book.unused_revision(chapter)? };
                    revised.insert(chapter, revision);
                    changes.push(Change::Revision { chapter, revision, head });
                }
            }
            Prior::Text { key, origin, title, digest } => {
                let revision = match key {
                    DocumentKey::Text(id) => match revised.get(&id) {
                        Some(revision) => *revision,
                        None => book.unused_revision(id)?,
                    },
                    DocumentKey::Draft(id) => book.unused_revision(id)? + 1,
                    _ => db.last_revision(&key)? + 1,
                };
                let text = db
                    .recorded_text(&digest)?
                    .ok_or_else(|| Code::Cache.with_message(msg!("cache-empty")))?;
                changes.push(Change::Document { key, revision, origin, title, text });
            }
            Prior::Other(change) => changes.push(change),
            Prior::Lasting => {}
        }
    }
    // A chapter or an identity is removed last, once nothing refers to it.
    changes.sort_by_key(|change| matches!(change, Change::Unslot { .. } | Change::Unname { .. }));
    Ok(changes)
}
