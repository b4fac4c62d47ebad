//! The kinds of fact. This file lists them; each has a file that implements [`Kind`].
//!
//! The doc comments on `Deltas` and on the types in it are the descriptions that models read in the
//! tool schema. The `x-` keys are explained in `arguments::shape`.

pub mod card;
pub mod debt;
pub mod event;
mod kind;
pub mod patch;
pub mod quantity;
pub mod secret;
pub mod term;
pub mod world;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{EntityId, PlacedFact, is_false};
use card::{Attribute, Card, List, Status};
use debt::{Debt, DebtDeltas, DebtTerms, Outcome};
use event::EventDelta;
pub use kind::{FactKey, OnEvidenceLoss, Repeat};
use kind::{Kind, NameOf, Parts, fill};
use patch::{CharacterDelta, Free, ProtagonistDelta};
use quantity::{Quantity, QuantityDelta};
use secret::{Knowledge, KnowledgeDelta, Mode, Secret, SecretDelta};
use term::{Term, TermDelta, TermKind};
use world::{World, WorldDelta, WorldList};

/// What a fact says. This is the stored form, so names and the order of fields may not change.
#[derive(
    Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantNames,
)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[strum(serialize_all = "snake_case")]
pub enum Claim {
    /// The character is on file from here on, and was seen here.
    Appears {
        character: EntityId,
        /// It was found in the text, not declared, so it is worked out again when the text changes.
        #[serde(default, skip_serializing_if = "is_false")]
        in_prose: bool,
    },
    Protagonist {
        character: EntityId,
    },
    Status {
        character: EntityId,
        status: Status,
    },
    /// An empty value clears the attribute.
    Attribute {
        character: EntityId,
        attribute: Attribute,
        value: String,
    },
    /// Any other field of a card, or one part of it, such as the `eyes` of `traits`.
    Detail {
        character: EntityId,
        field: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        part: Option<String>,
        value: Free,
    },
    Gains {
        character: EntityId,
        list: List,
        entry: String,
        /// Only one such item exists, so its last holder loses it.
        #[serde(default, skip_serializing_if = "is_false")]
        unique: bool,
    },
    Loses {
        character: EntityId,
        list: List,
        entry: String,
    },
    Relationship {
        character: EntityId,
        other: EntityId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        dynamic: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        level: Option<u8>,
    },
    /// Ranks, the lowest first.
    PowerSystem {
        tiers: Vec<String>,
    },
    World {
        list: WorldList,
        entry: String,
    },
    Event {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        time: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        day: Option<i64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        location: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        event: Option<String>,
        #[serde(default, skip_serializing_if = "is_false")]
        flashback: bool,
    },
    Planted {
        debt: EntityId,
        terms: DebtTerms,
    },
    Hinted {
        debt: EntityId,
    },
    Closed {
        debt: EntityId,
        outcome: Outcome,
    },
    Term {
        term: EntityId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        category: Option<TermKind>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        aliases: Vec<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        note: Option<String>,
    },
    Secret {
        secret: EntityId,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tells: Vec<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reveal_at: Option<u32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hidden: Option<bool>,
    },
    Knowledge {
        who: EntityId,
        secret: EntityId,
        mode: Mode,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        told_by: Option<EntityId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        witnessed_by: Option<String>,
    },
    Quantity {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        owner: Option<EntityId>,
        name: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        change: Option<f64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        balance: Option<f64>,
    },
}

impl Claim {
    fn kind(&self) -> &'static dyn Kind {
        match self {
            Self::Appears { .. }
            | Self::Protagonist { .. }
            | Self::Status { .. }
            | Self::Attribute { .. }
            | Self::Detail { .. }
            | Self::Gains { .. }
            | Self::Loses { .. }
            | Self::Relationship { .. } => &card::CardFacts,
            Self::PowerSystem { .. } | Self::World { .. } => &world::WorldFacts,
            Self::Event { .. } => &event::EventFacts,
            Self::Planted { .. } | Self::Hinted { .. } | Self::Closed { .. } => &debt::DebtFacts,
            Self::Term { .. } => &term::TermFacts,
            Self::Secret { .. } | Self::Knowledge { .. } => &secret::SecretFacts,
            Self::Quantity { .. } => &quantity::QuantityFacts,
        }
    }
}

/// The state of the story after some facts. It is partial unless every fact was applied.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Canon {
    pub cards: BTreeMap<EntityId, Card>,
    pub debts: BTreeMap<EntityId, Debt>,
    pub secrets: BTreeMap<EntityId, Secret>,
    /// By person, then secret.
    pub knowledge: BTreeMap<(EntityId, EntityId), Knowledge>,
    pub terms: BTreeMap<EntityId, Term>,
    pub quantities: BTreeMap<(Option<EntityId>, String), Quantity>,
    pub world: World,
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

    pub fn apply(&mut self, placed: &PlacedFact) {
        placed.fact.claim.kind().apply(self, placed);
    }
}

// What a writer declares about a chapter, by name. `features::declare` turns it into claims.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Deltas {
    /// New people, and changes to known ones
    pub characters: Vec<CharacterDelta>,
    /// The lead's card: name (needed once), evidence, reason, any patch field, goldenFinger{}, humanFlaws{}
    #[schemars(extend("x-opaque" = true))]
    pub protagonist: Option<ProtagonistDelta>,
    #[schemars(extend("x-brief" = true))]
    pub world: WorldDelta,
    #[schemars(extend("x-brief" = true))]
    pub timeline: Vec<EventDelta>,
    /// Promises to the reader. hinted, paid and dropped name planted ones
    #[schemars(extend("x-brief" = true))]
    pub foreshadowing: DebtDeltas,
    #[schemars(extend("x-brief" = true))]
    pub terms: Vec<TermDelta>,
    #[schemars(extend("x-brief" = true))]
    pub secrets: Vec<SecretDelta>,
    /// learn needs toldBy or witnessedBy; use and reveal need an earlier learn or knownBy
    pub knowledge: Vec<KnowledgeDelta>,
    /// Counted things such as money
    #[schemars(extend("x-brief" = true))]
    pub quantities: Vec<QuantityDelta>,
}

impl Deltas {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// If both have a protagonist or a power system, the one in `later` wins.
    pub fn extend(&mut self, later: Self) {
        let Self {
            characters,
            protagonist,
            world,
            timeline,
            foreshadowing,
            terms,
            secrets,
            knowledge,
            quantities,
        } = later;
        self.characters.extend(characters);
        self.protagonist = protagonist.or(self.protagonist.take());
        self.world.extend(world);
        self.timeline.extend(timeline);
        self.foreshadowing.extend(foreshadowing);
        self.terms.extend(terms);
        self.secrets.extend(secrets);
        self.knowledge.extend(knowledge);
        self.quantities.extend(quantities);
    }
}
