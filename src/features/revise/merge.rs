//! Joining two identities that turn out to be one.

use std::collections::BTreeSet;

use strum::VariantArray;

use super::Plan;
use super::finding_ids::update_finding_ids;
use crate::book::{Code, Reader, Result};
use crate::features::declare::identify;
use crate::msg;
use crate::store::projection::Chapter;
use crate::story::{
    Change, ChapterId, Claim, EntityId, EntityKind, Fact, List, Operation, Position,
};
use crate::text::near_matches;

/// Everything on file about `name` becomes `to`'s, and the name an alias. No prose changes.
pub fn plan_merge(book: &Reader, name: &str, to: &str) -> Result<Plan> {
    let db = book.db;
    let (kind, old, new) = identities_to_merge(book, name, to)?;
    let (old_name, new_name) = (db.name(old)?, db.name(new)?);
    let mut changes = Vec::new();
    let mut appearing = BTreeSet::new();
    let mut first = None;
    for (chapter, stored) in db.all_facts()? {
        let mut fact = stored.clone();
        fact.claim.repoint(old, new);
        if fact != stored {
            first.get_or_insert(chapter);
        }
        let is_redundant = match fact.claim {
            Claim::Appears { character, .. } => character == new && !appearing.insert(chapter),
            Claim::Relationship { character, other, .. } => character == new && other == new,
            _ => false,
        };
        if is_redundant {
            changes.push(Change::Retract { fact: fact.id });
        } else if fact != stored {
            changes.push(Change::Fact { chapter, fact });
        }
    }
    let effect = msg!("effect-merge", old = &old_name, new = &new_name, facts = changes.len());
    let alias = match kind {
        EntityKind::Character => Some(Claim::Gains {
            character: new,
            list: List::Aliases,
            entry: old_name.clone(),
            unique: false,
        }),
        EntityKind::Term => Some(Claim::Term {
            term: new,
            category: None,
            aliases: vec![old_name.clone()],
            note: None,
        }),
        EntityKind::Debt | EntityKind::Secret => None,
    };
    if let Some(claim) = alias {
        // In chapter 0, a person's alias would put them on file before they appear.
        let chapter = first.unwrap_or(ChapterId::CANON);
        let fact =
            Fact { id: db.next_ids()?.fact, claim, evidence: None, reason: None, early: false };
        changes.push(Change::Fact { chapter, fact });
    }
    for Chapter { slot, revision, mut head, .. } in db.chapters()? {
        if head.pov == Some(old) {
            head.pov = Some(new);
            changes.push(Change::Revision { chapter: slot.id, revision, head });
        }
    }
    changes.push(Change::Unname { id: old });
    changes.extend(update_finding_ids(book, &changes, |id| if id == old { new } else { id })?);
    Ok(Plan::new(Operation::Merge, &format!("{old_name} → {new_name}"), changes, vec![effect]))
}

/// Two different identities of one kind.
fn identities_to_merge(
    book: &Reader,
    name: &str,
    to: &str,
) -> Result<(EntityKind, EntityId, EntityId)> {
    let mut unknown = name;
    for &kind in EntityKind::VARIANTS {
        let find = |name| identify(book.db, kind, name, Position::END);
        match (&find(name)?[..], &find(to)?[..]) {
            ([old], [new]) if old == new => {
                let message = msg!("merge-same", name = name, to = to);
                return Err(Code::InvalidArguments.with_message(message));
            }
            ([old], [new]) => return Ok((kind, *old, *new)),
            ([], _) => {}
            (_, []) => unknown = to,
            (several @ [_, _, ..], _) => return Err(book.ambiguous("name", name, several)?),
            (_, several) => return Err(book.ambiguous("to", to, several)?),
        }
    }
    let names = book.db.entities()?;
    let others = names.iter().map(|(.., name)| name.as_str()).filter(|name| *name != unknown);
    let near = near_matches(unknown, others);
    Err(Code::NotFound.with_message(msg!("merge-unknown", name = unknown)).suggesting(near))
}
