//! Changing a name everywhere: ledgers, prose, outlines and settings.

use std::collections::BTreeSet;

use super::Plan;
use super::address_forms::forms_left;
use super::finding_ids::update_finding_ids;
use super::replace::{Extent, Rewriter};
use crate::book::{Code, Error, Reader, Result, some_of};
use crate::features::declare::MAX_NAME_LEN;
use crate::features::outdated;
use crate::msg;
use crate::prose::{Replacer, is_pronoun, is_short_for, short_names};
use crate::story::{
    Change, Claim, EntityId, EntityKind, List, Operation, Position, WorkflowEvent, WorldList,
};
use crate::text::{Finder, Message, name_key, near_matches, one_line};

/// A name on file, with whose it is.
struct Spelling {
    text: String,
    owner: Option<(EntityId, EntityKind)>,
}

impl Spelling {
    /// Whether it is the name of a person who is not being renamed.
    fn is_another_person(&self, owners: &[(EntityId, EntityKind)]) -> bool {
        matches!(self.owner, Some(owner @ (_, EntityKind::Character)) if !owners.contains(&owner))
    }

    /// A debt or a secret is a description, and any name inside it is that name.
    fn is_description(&self) -> bool {
        matches!(self.owner, Some((_, EntityKind::Debt | EntityKind::Secret)))
    }
}

pub fn plan_rename(book: &Reader, name: &str, to: &str) -> Result<Plan> {
    let to = one_line(to);
    let key = name_key(name);
    let (matching, others): (Vec<_>, Vec<_>) =
        spellings(book)?.into_iter().partition(|spelling| name_key(&spelling.text) == key);
    let Some(Spelling { text: old, .. }) = matching.first() else {
        let near = near_matches(name, others.iter().map(|other| other.text.as_str()));
        let error = Code::NotFound.with_message(msg!("nothing-called", name = name));
        return Err(error.suggesting(near));
    };
    let owners: Vec<_> = matching.iter().filter_map(|spelling| spelling.owner).collect();
    check_new_name(book, &to, &owners)?;

    let mut renamed: Vec<(&str, &str)> =
        matching.iter().map(|spelling| (spelling.text.as_str(), to.as_str())).collect();
    let is_person = owners.iter().any(|(_, kind)| *kind == EntityKind::Character);
    let (parts, mut remarks) = if is_person {
        parts_to_rename(book, old, &to, &owners, &others)
    } else {
        Default::default()
    };
    renamed.extend(parts);
    let protected =
        others.iter().filter(|other| !other.is_description()).map(|other| other.text.as_str());
    let replacer = Replacer::names(&renamed, protected);
    if is_person {
        let strangers = others.iter().filter(|other| {
            !other.is_description() && other.owner.is_none_or(|owner| !owners.contains(&owner))
        });
        let strangers = strangers.map(|other| other.text.as_str());
        remarks.extend(forms_left(book, (old, &to), &replacer, strangers)?);
    }

    let mut rewriter = Rewriter::new(book, &replacer, Extent::TextsAndLedgers);
    let entities = rename_entities(book, &key, &to, &replacer)?;
    // They are counted and not quoted, since a secret may be hidden.
    let is_renamed = |change: &Change| matches!(change, Change::Entity { name, .. } if *name == to);
    let reworded = entities.iter().filter(|change| !is_renamed(change)).count();
    rewriter.changes.extend(entities);
    rewriter.whole_book()?;
    let (mut changes, effects) = rewriter.finish();
    changes.extend(rename_in_quotes(book, &replacer, &to)?);
    changes.extend(update_finding_ids(book, &changes, |id| id)?);

    renamed.dedup();
    let names = renamed.iter().map(|(old, new)| msg!("renamed", old = *old, new = *new));
    let is_secret = owners.iter().any(|(_, kind)| *kind == EntityKind::Secret);
    let namesake = others.iter().find(|other| {
        other.is_another_person(&owners) && is_short_for(&to, &other.text, book.meta.language)
    });
    remarks.extend((reworded > 0).then(|| msg!("effect-reworded", count = reworded)));
    remarks.extend(is_secret.then(|| msg!("effect-tells")));
    remarks.extend(namesake.map(|other| msg!("effect-namesake", name = &to, other = &other.text)));
    let is_in_use = !key.contains(&name_key(&to)) && is_in_prose(book, &to)?;
    remarks.extend(is_in_use.then(|| msg!("effect-name-in-use", name = &to)));
    let effects =
        [vec![msg!("effect-rename", names = some_of(names.collect()))], effects, remarks].concat();
    let detail = if is_secret { String::new() } else { format!("{old} → {to}") };
    let plan = Plan::new(Operation::Rename, &detail, changes, effects);
    Ok(Plan { may_contradict: is_in_use, ..plan })
}

/// A new name does not mend a contradiction, unless it is the name that its other passage has.
fn rename_in_quotes(book: &Reader, replacer: &Replacer, to: &str) -> Result<Vec<Change>> {
    let renamed = book.db.workflow_events()?.into_iter().filter_map(|event| {
        let mut found = match event {
            WorkflowEvent::Contradiction(found) => found,
            WorkflowEvent::Outdated(outdated) => return outdated::reworded(outdated, replacer),
            _ => return None,
        };
        let had_name = [&found.later, &found.earlier].iter().any(|side| side.quote.contains(to));
        let [later, earlier] =
            [&mut found.later, &mut found.earlier].map(|side| replacer.reword(&mut side.quote));
        let is_mended = had_name && later != earlier;
        let is_changed = replacer.reword(&mut found.note) || later || earlier;
        (is_changed && !is_mended).then_some(Change::Event(WorkflowEvent::Contradiction(found)))
    });
    Ok(renamed.collect())
}

fn is_in_prose(book: &Reader, name: &str) -> Result<bool> {
    let finder = Finder::new([name]);
    let has_it = |_, text: &[u8]| finder.may_be_in(text);
    Ok(!book.db.chapters_saying(Position::CANON, Position::END, has_it)?.is_empty())
}

/// Every name on file: of people, terms, debts, secrets, items, places and ranks.
fn spellings(book: &Reader) -> Result<Vec<Spelling>> {
    let entities = book.db.entities()?.into_iter();
    let mut all: Vec<_> =
        entities.map(|(id, kind, text)| Spelling { text, owner: Some((id, kind)) }).collect();
    for (_, fact) in book.db.all_facts()? {
        let (texts, owner) = match fact.claim {
            Claim::Gains { character, list: List::Aliases, entry, .. } => {
                (vec![entry], Some((character, EntityKind::Character)))
            }
            Claim::Term { term, aliases, .. } => (aliases, Some((term, EntityKind::Term))),
            Claim::Gains {
                list: List::Items | List::Excludes | List::Abilities, entry, ..
            }
            | Claim::World { list: WorldList::Locations | WorldList::Factions, entry } => {
                (vec![entry], None)
            }
            Claim::PowerSystem { tiers } => (tiers, None),
            _ => continue,
        };
        all.extend(texts.into_iter().map(|text| Spelling { text, owner }));
    }
    Ok(all)
}

fn check_new_name(book: &Reader, to: &str, owners: &[(EntityId, EntityKind)]) -> Result<()> {
    if !to.contains(char::is_alphanumeric) {
        return Err(Error::arguments(vec![msg!("name-has-no-letters", name = to)]));
    }
    for &(id, kind) in owners {
        if kind != EntityKind::Secret && to.chars().count() > MAX_NAME_LEN {
            let problem = msg!("arg-too-long", path = "to", limit = MAX_NAME_LEN);
            return Err(Error::arguments(vec![problem]));
        }
        if kind == EntityKind::Character && is_pronoun(to, book.meta.language) {
            return Err(Error::arguments(vec![msg!("name-is-pronoun", path = "to", name = to)]));
        }
        if book.db.identify(kind, to, Position::END)?.iter().any(|other| *other != id) {
            return Err(Code::Conflict.with_message(msg!("name-taken", name = to)));
        }
    }
    Ok(())
}

/// The Mara of Mara Voss is renamed with her, unless it is somebody else's too. The 青山 of
/// 沈青山 may be a mountain, and Will a verb, so they are only pointed out.
fn parts_to_rename<'n>(
    book: &Reader,
    old: &'n str,
    new: &'n str,
    owners: &[(EntityId, EntityKind)],
    others: &[Spelling],
) -> (Vec<(&'n str, &'n str)>, Vec<Message>) {
    let language = book.meta.language;
    let strangers = others.iter().filter(|other| other.is_another_person(owners));
    let shared: BTreeSet<String> = strangers
        .flat_map(|other| {
            short_names(&other.text, language).into_iter().chain([other.text.as_str()])
        })
        .map(name_key)
        .collect();
    let (mut renamed, mut left) = (Vec::new(), Vec::new());
    let usable = short_names(old, language);
    let [old_parts, new_parts] =
        [old, new].map(|name| name.split([' ', '·', '・']).collect::<Vec<_>>());
    let parts = if old_parts.len() > 1 { &old_parts } else { &usable };
    for (index, part) in parts.iter().enumerate() {
        if new.contains(*part) || shared.contains(&name_key(part)) {
            continue;
        }
        let is_paired =
            old_parts.len() > 1 && new_parts.len() == old_parts.len() && usable.contains(part);
        match new_parts.get(index).filter(|_| is_paired) {
            Some(new_part) => renamed.push((*part, *new_part)),
            None => left.push(msg!("effect-part-left", part = *part)),
        }
    }
    (renamed, left)
}

/// Renames the entities that have the name, and rewords the debts and secrets that mention it.
fn rename_entities(book: &Reader, key: &str, to: &str, replacer: &Replacer) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for (id, kind, old) in book.db.entities()? {
        let name = match kind {
            _ if name_key(&old) == key => to.to_owned(),
            EntityKind::Debt | EntityKind::Secret => {
                replacer.apply(&old).map_or(old.clone(), |edited| edited.text)
            }
            EntityKind::Character | EntityKind::Term => continue,
        };
        if name != old {
            check_new_name(book, &name, &[(id, kind)])?;
            changes.push(Change::Entity { id, kind, name });
        }
    }
    Ok(changes)
}
