//! The state of the story: facts folded in story order.

use std::collections::BTreeMap;

use super::{
    Card, ChapterName, Claim, Debt, EntityId, Entries, Established, List, PlacedFact, Position,
    TermKind, World,
};
use crate::text::name_key;

/// As much of the story's state as the facts applied to it speak of.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Canon {
    pub cards: BTreeMap<EntityId, Card>,
    pub debts: BTreeMap<EntityId, Debt>,
    pub secrets: BTreeMap<EntityId, Secret>,
    /// By person, then secret.
    pub knowledge: BTreeMap<(EntityId, EntityId), Knowing>,
    pub terms: BTreeMap<EntityId, Term>,
    pub quantities: BTreeMap<(Option<EntityId>, String), Quantity>,
    pub world: World,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Secret {
    pub tells: Vec<String>,
    pub reveal_at: Option<u32>,
    pub hidden: bool,
    /// Where the book first spoke of it.
    pub since: Option<Established>,
}

impl Secret {
    pub fn is_hidden_in(&self, chapter: u32) -> bool {
        self.hidden && self.reveal_at.is_none_or(|reveal_at| chapter < reveal_at)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Knowing {
    /// False when the person is on record as not knowing.
    pub knows: bool,
    pub since: Established,
    pub order: (Position, usize),
    pub told_by: Option<EntityId>,
    pub witnessed_by: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub kind: TermKind,
    pub aliases: Entries,
    pub note: Option<String>,
    pub first_chapter: ChapterName,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    pub name: String,
    pub balance: f64,
    pub last_chapter: ChapterName,
}

impl Quantity {
    /// Rounded, so that 0.1 + 0.2 reads as the author expects.
    pub fn add(balance: f64, change: Option<f64>) -> f64 {
        ((balance + change.unwrap_or(0.0)) * 1e6).round() / 1e6
    }
}

impl Canon {
    /// Folds facts that may come in any order and more than once.
    pub fn fold(mut facts: Vec<PlacedFact>) -> Self {
        facts.sort_by_key(|placed| (placed.position, placed.fact.order()));
        facts.dedup_by_key(|placed| placed.fact.id);
        let mut canon = Self::default();
        for placed in &facts {
            canon.apply(placed);
        }
        canon
    }

    pub fn knows(&self, who: EntityId, secret: EntityId) -> bool {
        self.knowledge.get(&(who, secret)).is_some_and(|knowing| knowing.knows)
    }

    /// The secrets that `who` knows, or is on record as not knowing, in story order.
    pub fn secrets_of(&self, who: EntityId, knows: bool) -> Vec<EntityId> {
        let all = self.knowledge.range((who, EntityId(0))..=(who, EntityId(u32::MAX)));
        let mut found: Vec<_> = all.filter(|(_, knowing)| knowing.knows == knows).collect();
        found.sort_by_key(|(_, knowing)| knowing.order);
        found.into_iter().map(|(&(_, secret), _)| secret).collect()
    }

    pub fn apply(&mut self, placed: &PlacedFact) {
        let claim = &placed.fact.claim;
        if let Some(character) = claim.character() {
            self.cards.entry(character).or_default().apply(placed);
        }
        if let Some(debt) = claim.debt() {
            self.debts.entry(debt).or_default().apply(placed);
        }
        if let Some(secret) = claim.secret() {
            self.secrets.entry(secret).or_default().since.get_or_insert_with(|| placed.into());
        }
        match claim {
            Claim::Gains { character, list: List::Items, entry, unique: true } => {
                let key = name_key(entry);
                let others = self.cards.iter_mut().filter(|(id, _)| *id != character);
                others.for_each(|(_, card)| card.remove(List::Items, &key));
            }
            Claim::PowerSystem { tiers } => self.world.declare_ladder(tiers),
            Claim::World { list, entry } => self.world.lists.entry(*list).or_default().add(entry),
            Claim::Term { term, category, aliases, note } => {
                let known = self.terms.entry(*term).or_insert_with(|| Term {
                    kind: TermKind::Term,
                    aliases: Entries::default(),
                    note: None,
                    first_chapter: placed.chapter.clone(),
                });
                known.kind = category.unwrap_or(known.kind);
                known.note = note.clone().or(known.note.take());
                aliases.iter().for_each(|alias| known.aliases.add(alias));
            }
            Claim::Secret { secret, tells, reveal_at, hidden } => {
                let known = self.secrets.entry(*secret).or_default();
                known.reveal_at = reveal_at.or(known.reveal_at);
                known.hidden = hidden.unwrap_or(known.hidden);
                if !tells.is_empty() {
                    known.tells.clone_from(tells);
                }
            }
            Claim::Knowledge { who, secret, mode, told_by, witnessed_by } => {
                // Hearing it a second time does not change since when someone knows.
                let news =
                    mode.leaves_knowing().filter(|&knows| !(knows && self.knows(*who, *secret)));
                if let Some(knows) = news {
                    let knowing = Knowing {
                        knows,
                        since: placed.into(),
                        order: (placed.position, placed.fact.order().0),
                        told_by: *told_by,
                        witnessed_by: witnessed_by.clone(),
                    };
                    self.knowledge.insert((*who, *secret), knowing);
                }
            }
            Claim::Quantity { owner, name, change, balance } => {
                let key = (*owner, name_key(name));
                let before = self.quantities.get(&key).map_or(0.0, |known| known.balance);
                let quantity = Quantity {
                    name: name.clone(),
                    balance: balance.unwrap_or(Quantity::add(before, *change)),
                    last_chapter: placed.chapter.clone(),
                };
                self.quantities.insert(key, quantity);
            }
            _ => {}
        }
    }
}
