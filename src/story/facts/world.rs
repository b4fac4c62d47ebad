//! The world: its ladder of ranks, and its factions, locations and rules.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Canon, Claim, FactKey, Kind, NameOf, OnEvidenceLoss, Parts};
use crate::msg;
use crate::story::{Entries, PlacedFact, vocabulary};
use crate::text::{Message, name_key, words};

vocabulary!(WorldList { Factions, Locations, Rules });

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct WorldDelta {
    /// Ranks, lowest first
    #[schemars(length(max = 500), extend("x-split" = true))]
    pub power_system: Vec<String>,
    #[schemars(extend("x-split" = true, "x-described" = true))]
    pub factions: Vec<String>,
    #[schemars(extend("x-split" = true, "x-described" = true))]
    pub locations: Vec<String>,
    #[schemars(extend("x-described" = true))]
    pub rules: Vec<String>,
}

impl WorldDelta {
    pub(super) fn extend(&mut self, later: Self) {
        if !later.power_system.is_empty() {
            self.power_system = later.power_system;
        }
        self.factions.extend(later.factions);
        self.locations.extend(later.locations);
        self.rules.extend(later.rules);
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
        let is_earlier_stage = || stage(from).zip(stage(to)).is_some_and(|(old, new)| new < old);
        Some(new < old || (new == old && is_earlier_stage()))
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
            contains(&words, stem).then_some((stem.len(), index))
        };
        self.power_system.iter().enumerate().filter_map(fit).max().map(|(_, index)| index)
    }

    /// A tier's name without its suffix: 筑基 for 筑基期.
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

/// The stage within a tier that `realm` names, if any: 0 for 初期, 3 for 巅峰.
fn stage(realm: &str) -> Option<usize> {
    const STAGES: [&[&str]; 4] = [
        &["初期", "前期", "early"],
        &["中期", "mid", "middle"],
        &["后期", "late"],
        &["巅峰", "圆满", "peak"],
    ];
    let words = words(realm);
    STAGES.iter().rposition(|names| names.iter().any(|name| contains(&words, name)))
}

/// Whether some consecutive `words`, joined, equal `key`.
fn contains(words: &[String], key: &str) -> bool {
    (0..words.len()).any(|start| spells(&words[start..], key))
}

/// Whether the first few `words`, joined, equal `key`.
fn spells(words: &[String], key: &str) -> bool {
    words
        .iter()
        .scan(key, |rest, word| {
            *rest = rest.strip_prefix(word.as_str())?;
            Some(rest.is_empty())
        })
        .any(|complete| complete)
}

pub(super) struct WorldFacts;

impl Kind for WorldFacts {
    fn parts<'c>(&self, claim: &'c mut Claim) -> Parts<'c> {
        match claim {
            Claim::PowerSystem { tiers } => Parts::default().texts(tiers),
            Claim::World { entry, .. } => Parts::default().texts([entry]),
            _ => Parts::default(),
        }
    }

    fn apply(&self, canon: &mut Canon, placed: &PlacedFact) {
        match &placed.fact.claim {
            Claim::PowerSystem { tiers } => canon.world.declare_ladder(tiers),
            Claim::World { list, entry } => canon.world.lists.entry(*list).or_default().add(entry),
            _ => {}
        }
    }

    fn describe(&self, claim: &Claim, _: NameOf<'_>) -> Option<Message> {
        match claim {
            Claim::PowerSystem { tiers } => {
                Some(msg!("fact-power-system", tiers = tiers.join(" < ")))
            }
            Claim::World { list, entry } => Some(msg!("labelled", label = *list, value = entry)),
            _ => None,
        }
    }

    fn key(&self, claim: &Claim) -> Option<FactKey> {
        let Claim::World { list, entry } = claim else { return None };
        Some(FactKey::new(list.as_str(), [], name_key(entry)))
    }

    fn on_evidence_loss(&self, _: &Claim) -> OnEvidenceLoss {
        OnEvidenceLoss::Keep
    }

    fn can_contradict(&self, claim: &Claim) -> bool {
        matches!(claim, Claim::PowerSystem { .. })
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
