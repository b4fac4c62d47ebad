//! Counted things, such as money.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Canon, Claim, FactKey, Kind, NameOf, Parts, Repeat};
use crate::msg;
use crate::story::{ChapterName, EntityKind, PlacedFact};
use crate::text::{Message, name_key};

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
pub struct QuantityDelta {
    pub owner: Option<String>,
    pub name: String,
    pub change: Option<f64>,
    pub balance: Option<f64>,
    #[schemars(extend("x-unlisted" = true))]
    pub evidence: Option<String>,
    #[schemars(extend("x-unlisted" = true))]
    pub reason: Option<String>,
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

pub(super) struct QuantityFacts;

impl Kind for QuantityFacts {
    fn parts<'c>(&self, claim: &'c mut Claim) -> Parts<'c> {
        let Claim::Quantity { owner, name, .. } = claim else { return Parts::default() };
        Parts::naming(EntityKind::Character, owner).texts([name])
    }

    fn apply(&self, canon: &mut Canon, placed: &PlacedFact) {
        let Claim::Quantity { owner, name, change, balance } = &placed.fact.claim else { return };
        let key = (*owner, name_key(name));
        let before = canon.quantities.get(&key).map_or(0.0, |known| known.balance);
        let quantity = Quantity {
            name: name.clone(),
            balance: balance.unwrap_or(Quantity::add(before, *change)),
            last_chapter: placed.chapter.clone(),
        };
        canon.quantities.insert(key, quantity);
    }

    fn describe(&self, claim: &Claim, name_of: NameOf<'_>) -> Option<Message> {
        let Claim::Quantity { owner, name, change, balance } = claim else { return None };
        let words = [
            owner.map(name_of),
            Some(name.clone()),
            change.map(|change| format!("{change:+}")),
            balance.map(|balance| format!("= {balance}")),
        ];
        let words: Vec<_> = words.into_iter().flatten().collect();
        Some(msg!("fact-quantity", quantity = words.join(" ")))
    }

    fn key(&self, claim: &Claim) -> Option<FactKey> {
        let Claim::Quantity { owner, name, .. } = claim else { return None };
        Some(FactKey::new("quantity", *owner, name_key(name)))
    }

    fn repeat(&self, _: &Claim) -> Repeat {
        Repeat::Sum
    }

    fn can_contradict(&self, _: &Claim) -> bool {
        true
    }
}

impl Claim {
    /// Whether it raises a balance.
    pub fn is_increase(&self) -> bool {
        matches!(self, Self::Quantity { change: Some(change), .. } if *change > 0.0)
    }

    pub fn states_balance(&self) -> bool {
        matches!(self, Self::Quantity { balance: Some(_), .. })
    }

    /// Whether it states a balance and no change.
    pub fn is_bare_balance(&self) -> bool {
        matches!(self, Self::Quantity { change: None, .. })
    }

    /// Tells the writer that this change was taken for one already on file, and counts once.
    pub fn counted_once_notice(&self) -> Option<Message> {
        let Self::Quantity { name, change: Some(change), .. } = self else { return None };
        Some(msg!("quantity-requoted", name = name, change = format!("{change:+}")))
    }
}
