//! The state of the story: facts folded in story order.

use std::collections::BTreeMap;

use super::{
    Card, ChapterName, Claim, Debt, EntityId, Entries, Established, List, PlacedFact, Position,
    TermKind, WorldList,
};
use crate::text::{name_key, words};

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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    /// Ranks, the lowest first.
    pub power_system: Vec<String>,
    pub lists: BTreeMap<WorldList, Entries>,
}

impl World {
    /// Whether `to` is below `from`. `None` if the ladder does not have both.
    pub fn is_fall(&self, from: &str, to: &str) -> Option<bool> {
        let (old, new) = self.tier(from).zip(self.tier(to))?;
        Some(
            new < old
                || (new == old && stage(from).zip(stage(to)).is_some_and(|(old, new)| new < old)),
        )
    }

    /// The tier that `realm` lies in: 筑基后期 lies in 筑基期. The longest fitting tier wins.
    pub fn tier(&self, realm: &str) -> Option<usize> {
        let key = name_key(realm);
        if let Some(exact) = self.power_system.iter().position(|tier| name_key(tier) == key) {
            return Some(exact);
        }
        let words = words(realm);
        let fit = |(index, tier): (usize, &String)| {
            let tier = name_key(tier);
            let stem = Self::stem(&tier);
            let found = (0..words.len()).any(|start| spells(&words[start..], stem));
            found.then_some((stem.len(), index))
        };
        self.power_system.iter().enumerate().filter_map(fit).max().map(|(_, index)| index)
    }

    /// A tier's name as it stands in longer ones: 筑基 for 筑基期.
    pub fn stem(tier: &str) -> &str {
        tier.strip_suffix(['期', '境']).filter(|stem| stem.chars().count() > 1).unwrap_or(tier)
    }

    /// A full ladder replaces the old one; part of one is fitted into it.
    pub fn declare_ladder(&mut self, tiers: &[String]) {
        let declared: Vec<String> = tiers.iter().map(|tier| name_key(tier)).collect();
        let mut known: Vec<String> = self.power_system.iter().map(|tier| name_key(tier)).collect();
        if known.iter().all(|tier| declared.contains(tier)) {
            self.power_system = tiers.to_vec();
            return;
        }
        let place = |known: &[String], key: &String| known.iter().position(|tier| tier == key);
        let mut next = declared.iter().find_map(|key| place(&known, key)).unwrap_or(known.len());
        for (tier, key) in tiers.iter().zip(declared) {
            if let Some(at) = place(&known, &key) {
                next = at;
            } else {
                self.power_system.insert(next, tier.clone());
                known.insert(next, key);
            }
            next += 1;
        }
    }
}

/// How far along its tier a rank is, where it says so.
fn stage(realm: &str) -> Option<usize> {
    const STAGES: [&[&str]; 4] = [
        &["初期", "前期", "early"],
        &["中期", "mid", "middle"],
        &["后期", "late"],
        &["巅峰", "圆满", "peak"],
    ];
    let words = words(realm);
    let says = |stage: &&str| (0..words.len()).any(|start| spells(&words[start..], stage));
    STAGES.iter().rposition(|names| names.iter().any(says))
}

/// Whether the first few of `words`, whole and run together, make `key`.
fn spells(words: &[String], key: &str) -> bool {
    words
        .iter()
        .scan(key, |rest, word| {
            *rest = rest.strip_prefix(word.as_str())?;
            Some(rest.is_empty())
        })
        .any(|complete| complete)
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

#[cfg(test)]
mod tests {
    use super::*;

    fn ladder(declarations: &[&str]) -> World {
        let mut world = World::default();
        for tiers in declarations {
            world.declare_ladder(&tiers.split(' ').map(str::to_owned).collect::<Vec<_>>());
        }
        world
    }

    #[test]
    fn part_of_a_ladder_is_fitted_in_and_a_full_one_replaces() {
        assert_eq!(ladder(&["a b c", "d"]).power_system, ["a", "b", "c", "d"]);
        assert_eq!(ladder(&["a b c", "x b y"]).power_system, ["a", "x", "b", "y", "c"]);
        assert_eq!(ladder(&["a b c", "b"]).power_system, ["a", "b", "c"]);
        assert_eq!(ladder(&["a b c", "a c b"]).power_system, ["a", "c", "b"]);
    }

    #[test]
    fn a_stage_lies_in_its_tier() {
        let world = ladder(&["炼气期 筑基期 master grandmaster"]);
        assert_eq!(world.tier("築基後期"), Some(1));
        assert_eq!(world.tier("Master"), Some(2));
        assert_eq!(world.tier("Grand Master, second class"), Some(3));
        assert_eq!(world.tier("凡人"), None);
        let grades = ladder(&["C B A A+"]);
        assert_eq!((grades.tier("B-rank"), grades.tier("A+")), (Some(1), Some(3)));
    }
}
