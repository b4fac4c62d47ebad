//! The people of the prose and of the cards as one cast, and what holds of each now.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use super::{Placed, Prose};
use crate::book::Result;
use crate::statements::{NameTotal, Person, Rank, Topic, Verb, cast, present_rank};
use crate::store::projection::Selection;
use crate::story::{EntityId, EntityKind, Position};
use crate::text::name_key;

/// In chapters. Anybody but the lead has most likely left an older rank behind, unmentioned.
pub const MAX_RANK_AGE: u32 = 40;
/// Enough to reach past a run of guesses to a rank that is sure.
const MAX_RANKS: u32 = 40;
/// Of the main people, this many are chosen from the last chapters.
const MAX_CURRENT: usize = 12;
const MAX_MAIN: usize = 30;

/// Somebody whom the prose names.
pub struct Known {
    pub person: Person<Position>,
    /// Their card, if they have one.
    pub id: Option<EntityId>,
}

impl Known {
    pub fn names(&self) -> Vec<String> {
        std::iter::once(&self.person.name).chain(&self.person.aliases).cloned().collect()
    }
}

impl Prose<'_> {
    /// Everybody so far, the most mentioned first.
    pub fn everybody(&self) -> Result<Vec<Known>> {
        self.people(self.book.db.name_totals(Position::CANON, self.at)?)
    }

    /// Those whom the last chapters name most, and then those whom the whole book does.
    pub fn main_people(&self) -> Result<Vec<Known>> {
        let lately = |known: &Known| -> u32 {
            let keys = Vec::from_iter(known.names().iter().map(|name| name_key(name)));
            let uses =
                self.recent.iter().filter(|total| keys.contains(&name_key(&total.uses.name)));
            uses.map(|total| total.uses.mentions).sum()
        };
        let since = self.recent.iter().map(|total| total.first).min();
        let mut people = self.everybody()?;
        people.sort_by_cached_key(|known| {
            Reverse(if Some(known.person.last) >= since { lately(known) } else { 0 })
        });
        if let Some(others) = people.get_mut(MAX_CURRENT..) {
            others.sort_by_key(|known| Reverse(known.person.mentions));
        }
        people.truncate(MAX_MAIN);
        Ok(people)
    }

    /// The people among `names`. What is on file, and the author's verdicts, outrank the reading.
    pub fn people(&self, names: Vec<NameTotal<Position>>) -> Result<Vec<Known>> {
        let db = self.book.db;
        let mut settled: BTreeMap<String, (bool, Option<EntityId>)> = BTreeMap::new();
        for name in names.iter().map(|total| &total.uses.name) {
            let id = match db.identify(EntityKind::Character, name, self.at)?[..] {
                [id] if db.is_on_file(id, self.at)? => Some(id),
                _ => None,
            };
            let is_term = id.is_none() && !db.identify(EntityKind::Term, name, self.at)?.is_empty();
            let is_person =
                id.map(|_| true).or(self.verdicts.on_person(name)).or(is_term.then_some(false));
            settled.extend(is_person.map(|is_person| (name.clone(), (is_person, id))));
        }
        let mut people: Vec<Known> = Vec::new();
        for person in cast(names, &|name| settled.get(name).map(|(is_person, _)| *is_person)) {
            let id = std::iter::once(&person.name)
                .chain(&person.aliases)
                .find_map(|name| settled.get(name)?.1);
            match people.iter_mut().find(|known| id.is_some() && known.id == id) {
                Some(known) => known.person.absorb(person),
                None => people.push(Known { person, id }),
            }
        }
        people.sort_by_key(|known| Reverse(known.person.mentions));
        Ok(people)
    }

    pub fn rank(&self, names: &[String]) -> Result<Option<Placed>> {
        let (mut ranks, mut has_stages) = (Vec::new(), false);
        for name in names {
            has_stages |= self.book.db.has_staged_rank(name, self.at)?;
        }
        for (name, ladder) in
            names.iter().flat_map(|name| Rank::MAIN_LADDERS.map(|ladder| (name, ladder)))
        {
            let selection = ranks_on(ladder, Some(name));
            let last = self.select(&selection, 1)?;
            // A bare realm does not replace an earlier stage of that realm.
            let is_enough = last.iter().all(|Placed { dated, .. }| {
                dated.is_sure && dated.verb != Verb::Was && (dated.amount.is_some() || !has_stages)
            });
            ranks.extend(if is_enough { last } else { self.select(&selection, MAX_RANKS)? });
        }
        ranks.sort_by_key(Placed::order);
        ranks.dedup_by_key(|rank| rank.order());
        let present = present_rank(ranks.iter().map(|rank| &rank.dated.statement));
        Ok(present.map(|at| ranks.swap_remove(at)))
    }

    /// The realms that anybody is said to hold, the lowest first.
    pub fn ladder(&self) -> Result<Vec<String>> {
        let selection = ranks_on(Rank::REALMS, None);
        let ranks = self.select(&selection, u32::MAX)?;
        let sure = ranks.iter().rev().filter(|rank| rank.dated.is_sure);
        Ok(in_ladder_order(sure.map(|rank| rank.dated.meaning.as_str())))
    }

    /// The last sure value of each thing that is stated about a person.
    pub fn present(&self, names: &[String]) -> Result<Vec<Placed>> {
        let mut present = Vec::from_iter(self.rank(names)?);
        // Gender has a field of its own, and firsts are events and no state.
        for topic in Topic::OF_PEOPLE
            .into_iter()
            .filter(|topic| !matches!(topic, Topic::Rank | Topic::Gender | Topic::First))
        {
            let mut last = BTreeMap::new();
            for placed in self.about(names, topic)? {
                // What was once gained may be long used up.
                let is_gain = topic == Topic::Item && placed.dated.verb == Verb::Becomes;
                if placed.dated.is_sure && placed.dated.verb <= Verb::Falls && !is_gain {
                    last.insert(placed.dated.key.clone(), placed);
                }
            }
            present.extend(last.into_values().filter(|placed| placed.dated.has_value()));
        }
        Ok(present)
    }
}

/// One person's ranks on a ladder, or everybody's.
pub(super) fn ranks_on(ladder: &str, name: Option<&str>) -> Selection {
    Selection { subject: name.map(str::to_owned), topic: Topic::Rank, key: Some(ladder.to_owned()) }
}

/// Each realm once. Those of a usual ladder are in its order, and the book's own in the order that they come up.
pub fn in_ladder_order<'r>(in_story_order: impl Iterator<Item = &'r str>) -> Vec<String> {
    let mut realms: Vec<String> = Vec::new();
    for new in in_story_order {
        if realms.iter().all(|realm| realm != new) {
            let is_higher =
                |realm: &String| Rank::usual_order(new, realm).is_some_and(Ordering::is_lt);
            realms
                .insert(realms.iter().position(is_higher).unwrap_or(realms.len()), new.to_owned());
        }
    }
    realms
}
