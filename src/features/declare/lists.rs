//! The lists on a card, stored as gains and losses.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::people::Person;
use super::series::are_apart;
use super::{Declarer, Support};
use crate::book::Result;
use crate::msg;
use crate::story::deltas::Patch;
use crate::story::facts::Repeat;
use crate::story::{Card, Claim, EntityId, Entries, FactKey, List, is_common_item};
use crate::text::name_key;

/// Who has what, updated as the chapter's declarations are read.
#[derive(Default)]
pub struct Holdings {
    /// Each character's list as last stated, whatever others have taken since.
    stated: BTreeMap<EntityId, Entries>,
    /// Who last gained each unique item in this chapter.
    taken: HashMap<String, EntityId>,
    /// Things that several people are said to hold at once, and so cannot be unique.
    shared: BTreeSet<String>,
    /// Entries of the other lists that this commit has gained or lost so far.
    entries: BTreeMap<FactKey, bool>,
}

impl Declarer<'_> {
    pub fn prepare_holdings(&mut self, people: &[Person<'_>]) {
        let mut holders: HashMap<String, EntityId> = HashMap::new();
        for person in people.iter().filter(|person| person.support.evidence.is_none()) {
            let Patch { items, gain, .. } = person.patch;
            for key in items.iter().flatten().chain(gain).map(|item| name_key(item)) {
                if holders.insert(key.clone(), person.id).is_some_and(|other| other != person.id) {
                    self.holdings.shared.insert(key);
                }
            }
        }
        let restated: BTreeSet<_> = people
            .iter()
            .filter_map(|person| person.patch.items.is_some().then_some(person.id))
            .collect();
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
                let name = self.names.name(person.id)?;
                self.notices.push(msg!("nothing-to-lose", name = name, entry = entry));
            }
        }
        Ok(())
    }

    /// Gives the person `entry`, or takes it away. Returns whether that changes anything.
    fn set_entry(
        &mut self,
        person: &Person<'_>,
        card: &Card,
        list: List,
        entry: &str,
        has: bool,
    ) -> Result<bool> {
        let character = person.id;
        let claim = if has {
            Claim::Gains { character, list, entry: entry.to_owned(), unique: false }
        } else {
            Claim::Loses { character, list, entry: entry.to_owned() }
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
        let lost: Entries = lose.iter().collect();
        let gained: Entries = items.iter().flatten().chain(gain).collect();
        if items.is_none() && gain.is_empty() && lose.is_empty() {
            return Ok(lost);
        }
        self.declarations.keys.insert(FactKey::items(character));
        let (mut held, mut dropped) = match self.holdings.stated.remove(&character) {
            Some(stated) => (stated, Entries::default()),
            None if items.is_some() => (card.list(list).iter().collect(), Entries::default()),
            None => {
                self.carry_items(person, card, |item| lost.contains(item) || gained.contains(item))?
            }
        };
        let is_kept =
            |item: &str| !lost.contains(item) && (items.is_none() || gained.contains(item));
        // Only a whole list is compared with the old one, so that many small changes stay cheap.
        let candidates = if items.is_some() { held.as_slice() } else { lost.as_slice() };
        let gone: Vec<String> = candidates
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
            let entry = entry.clone();
            self.add(Claim::Gains { character, list, entry, unique }, &person.support)?;
        }
        self.holdings.stated.insert(character, held);
        Ok(dropped)
    }

    /// Declares again what the chapter already says of items that are not `restated` now. Returns
    /// the list after that, and the items whose stored facts are replaced.
    fn carry_items(
        &mut self,
        person: &Person<'_>,
        card: &Card,
        restated: impl Fn(&str) -> bool,
    ) -> Result<(Entries, Entries)> {
        let mut held: Entries = card.list(List::Items).iter().collect();
        let mut replaced = Entries::default();
        let theirs = self.kept.iter().filter(|fact| fact.claim.character() == Some(person.id));
        for fact in theirs.filter(|fact| fact.claim.repeat() == Repeat::WholeList) {
            if let Claim::Gains { entry, .. } | Claim::Loses { entry, .. } = &fact.claim
                && restated(entry)
            {
                replaced.add(entry);
                // An item may be gained at one place and lost at another.
                if are_apart(fact.evidence.as_ref(), person.support.evidence.as_ref()) != Some(true)
                {
                    continue;
                }
            }
            match &fact.claim {
                Claim::Gains { entry, .. } => held.add(entry),
                Claim::Loses { entry, .. } => held.remove(&name_key(entry)),
                _ => {}
            }
            let support = Support { evidence: fact.evidence.clone(), reason: fact.reason.clone() };
            self.add(fact.claim.clone(), &support)?;
        }
        Ok((held, replaced))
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
