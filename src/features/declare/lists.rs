//! The lists on a card, stored as gains and losses.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::people::Person;
use super::series::are_apart;
use super::{Declarer, Support};
use crate::book::Result;
use crate::msg;
use crate::story::deltas::Patch;
use crate::story::{Card, Claim, EntityId, Entries, FactKey, List, is_common_item};
use crate::text::name_key;

/// Who has what, as the chapter's declarations go by.
#[derive(Default)]
pub struct Holdings {
    /// Each character's list as last stated, whatever others have taken since.
    own: BTreeMap<EntityId, Entries>,
    /// Who last gained each unique item in this chapter.
    taken: HashMap<String, EntityId>,
    /// Things that several people are said to hold at once, and so cannot be unique.
    shared: BTreeSet<String>,
    /// Entries of the other lists that this commit has gained or lost so far.
    entries: BTreeMap<FactKey, bool>,
}

impl Declarer<'_> {
    pub fn survey_items(&mut self, people: &[Person<'_>]) {
        let mut holders: HashMap<String, EntityId> = HashMap::new();
        for person in people.iter().filter(|person| person.support.evidence.is_none()) {
            let Patch { items, gain, .. } = person.patch;
            for key in items.iter().flatten().chain(gain).map(|item| name_key(item)) {
                if holders.insert(key.clone(), person.id).is_some_and(|other| other != person.id) {
                    self.holdings.shared.insert(key);
                }
            }
        }
        let restated: BTreeSet<_> =
            people.iter().filter(|p| p.patch.items.is_some()).map(|p| p.id).collect();
        for fact in self.kept {
            if let Claim::Gains { character, entry, unique: true, .. } = &fact.claim
                && !restated.contains(character)
            {
                self.holdings.taken.insert(name_key(entry), *character);
            }
        }
    }

    pub fn lists(&mut self, person: &Person<'_>, card: &Card) -> Result<()> {
        let patch = person.patch;
        let gains = (person.aliases.iter().map(|alias| (List::Aliases, *alias)))
            .chain(patch.abilities.iter().map(|ability| (List::Abilities, ability)))
            .chain(patch.excludes.iter().map(|phrase| (List::Excludes, phrase)))
            .chain(patch.mistaken.iter().map(|belief| (List::Mistaken, belief)));
        for (list, entry) in gains {
            self.set_entry(person, card, list, entry, true)?;
        }
        let lost_items = self.items(person, card)?;
        for entry in &patch.lose {
            let mut had = lost_items.contains(entry);
            for list in [List::Aliases, List::Abilities, List::Mistaken, List::Excludes] {
                had |= self.set_entry(person, card, list, entry, false)?;
            }
            if !had {
                self.notices.push(msg!(
                    "nothing-to-lose",
                    name = self.names.name(person.id)?,
                    entry = entry
                ));
            }
        }
        Ok(())
    }

    /// Returns whether that changes anything.
    fn set_entry(
        &mut self,
        person: &Person<'_>,
        card: &Card,
        list: List,
        entry: &str,
        has: bool,
    ) -> Result<bool> {
        let (character, name) = (person.id, entry.to_owned());
        let claim = match has {
            true => Claim::Gains { character, list, entry: name, unique: false },
            false => Claim::Loses { character, list, entry: name },
        };
        let had =
            self.holdings.entries.insert(claim.key(), has).unwrap_or_else(|| card.has(list, entry));
        self.add_if(had != has, claim, &person.support)?;
        Ok(had != has)
    }

    /// Stores the whole list as its gains and losses. Returns what `lose` took from it.
    fn items(&mut self, person: &Person<'_>, card: &Card) -> Result<Entries> {
        let (character, list) = (person.id, List::Items);
        let Patch { items, gain, lose, .. } = person.patch;
        let (lost, gained): (Entries, Entries) =
            (lose.iter().collect(), items.iter().flatten().chain(gain).collect());
        if items.is_none() && gain.is_empty() && lose.is_empty() {
            return Ok(lost);
        }
        self.declarations.keys.insert(FactKey::Items(character));
        let (mut held, mut dropped) = match self.holdings.own.remove(&character) {
            Some(stated) => (stated, Entries::default()),
            None if items.is_some() => (card.list(list).iter().collect(), Entries::default()),
            None => {
                self.carry_items(person, card, |item| lost.contains(item) || gained.contains(item))?
            }
        };
        let is_kept =
            |item: &str| !lost.contains(item) && (items.is_none() || gained.contains(item));
        // Only a whole list is compared with the old one, so that many small changes stay cheap.
        let doubtful = if items.is_some() { held.as_slice() } else { lost.as_slice() };
        let gone: Vec<String> = doubtful
            .iter()
            .filter(|item| !is_kept(item))
            .filter_map(|item| held.get(item))
            .cloned()
            .collect();
        for entry in gone {
            dropped.add(&entry);
            held.remove(&name_key(&entry));
            self.add(Claim::Loses { character, list, entry }, &person.support)?;
        }
        for entry in gained.as_slice().iter().filter(|item| is_kept(item)) {
            let key = name_key(entry);
            let taken_away = self.holdings.taken.get(&key).is_some_and(|taker| *taker != character);
            if held.contains(entry) && !taken_away {
                continue;
            }
            held.add(entry);
            let unique = !self.holdings.shared.contains(&key) && !is_common_item(entry);
            if unique {
                self.notice_hand_over(character, entry)?;
                self.holdings.taken.insert(key, character);
            }
            self.add(
                Claim::Gains { character, list, entry: entry.clone(), unique },
                &person.support,
            )?;
        }
        self.holdings.own.insert(character, held);
        Ok(dropped)
    }

    /// Declares again what the chapter already says of items that are not `restated` now. Returns
    /// the list after that, and the items whose facts were let go.
    fn carry_items(
        &mut self,
        person: &Person<'_>,
        card: &Card,
        restated: impl Fn(&str) -> bool,
    ) -> Result<(Entries, Entries)> {
        let (character, evidence) = (person.id, person.support.evidence.as_ref());
        let (mut held, mut let_go): (Entries, Entries) =
            (card.list(List::Items).iter().collect(), Entries::default());
        for fact in self.kept.iter().filter(|fact| fact.claim.key() == FactKey::Items(character)) {
            if let Claim::Gains { entry, .. } | Claim::Loses { entry, .. } = &fact.claim
                && restated(entry)
            {
                let_go.add(entry);
                // An item may be gained at one place and lost at another.
                if are_apart(fact.evidence.as_ref(), evidence) != Some(true) {
                    continue;
                }
            }
            match &fact.claim {
                Claim::Gains { entry, .. } => held.add(entry),
                Claim::Loses { entry, .. } => held.remove(&name_key(entry)),
                _ => {}
            }
            self.add(
                fact.claim.clone(),
                &Support { evidence: fact.evidence.clone(), reason: fact.reason.clone() },
            )?;
        }
        Ok((held, let_go))
    }

    fn notice_hand_over(&mut self, to: EntityId, item: &str) -> Result<()> {
        let before = self.slot.position.before();
        for from in self.db.last_taker(item, before)?.into_iter().filter(|from| *from != to) {
            if self.db.card(from, before)?.is_some_and(|card| card.has(List::Items, item)) {
                let (from, to) = (self.names.name(from)?, self.names.name(to)?);
                self.notices.push(msg!("item-handed-over", item = item, from = from, to = to));
            }
        }
        Ok(())
    }
}
