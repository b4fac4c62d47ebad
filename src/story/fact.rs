//! Facts: what one revision of a chapter makes true.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{ChapterName, EntityId, FactId, Position, is_false, vocabulary};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub id: FactId,
    pub claim: Claim,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    /// Why someone returned or fell in rank.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// It has no evidence, and says how things stood before another fact of its chapter.
    #[serde(default, skip_serializing_if = "is_false")]
    pub early: bool,
}

impl Fact {
    /// Where in its chapter the change happens, if that is known.
    pub fn offset(&self) -> Option<usize> {
        self.evidence.as_ref()?.at
    }

    pub fn quote(&self) -> Option<&str> {
        self.evidence.as_ref().map(|evidence| evidence.quote.as_str())
    }

    /// Order within a chapter: by evidence. Facts without any come last, unless they are `early`.
    pub fn order(&self) -> (usize, FactId) {
        let place = self.evidence.as_ref().and_then(|evidence| evidence.at.or(evidence.near));
        (place.unwrap_or(if self.early { 0 } else { usize::MAX }), self.id)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub quote: String,
    /// Byte offset in the chapter's text; absent while the quote is not in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<usize>,
    /// About where it stood until a hand edit removed it, which keeps its fact in order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub near: Option<usize>,
}

/// A fact with the chapter that holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedFact {
    pub chapter: ChapterName,
    pub position: Position,
    pub fact: Fact,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::VariantNames)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[strum(serialize_all = "snake_case")]
pub enum Claim {
    /// The character is on file from here on, and was seen here.
    Appears {
        character: EntityId,
        /// Read from the text and not declared, so a new text is read for it again.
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
        /// There is only one, so whoever held it no longer does.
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
    /// The character whose card this claim belongs to.
    pub fn character(&self) -> Option<EntityId> {
        match self {
            Self::Appears { character, .. }
            | Self::Protagonist { character }
            | Self::Status { character, .. }
            | Self::Attribute { character, .. }
            | Self::Detail { character, .. }
            | Self::Gains { character, .. }
            | Self::Loses { character, .. }
            | Self::Relationship { character, .. } => Some(*character),
            _ => None,
        }
    }

    pub fn debt(&self) -> Option<EntityId> {
        match self {
            Self::Planted { debt, .. } | Self::Hinted { debt } | Self::Closed { debt, .. } => {
                Some(*debt)
            }
            _ => None,
        }
    }

    pub fn secret(&self) -> Option<EntityId> {
        match self {
            Self::Secret { secret, .. } | Self::Knowledge { secret, .. } => Some(*secret),
            _ => None,
        }
    }

    /// The secret that the claim declares hidden.
    pub fn hidden_secret(&self) -> Option<EntityId> {
        self.secret().filter(|_| matches!(self, Self::Secret { hidden: Some(true), .. }))
    }

    /// Everyone and everything that the claim names.
    pub fn entities(&self) -> impl Iterator<Item = EntityId> + use<> {
        let others = match self {
            Self::Relationship { other, .. } => [Some(*other), None],
            Self::Term { term, .. } => [Some(*term), None],
            Self::Knowledge { who, told_by, .. } => [Some(*who), *told_by],
            Self::Quantity { owner, .. } => [*owner, None],
            _ => [None, None],
        };
        [self.character(), self.debt(), self.secret()].into_iter().chain(others).flatten()
    }
}

/// What a planting says about a debt. A later planting amends the fields it gives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DebtTerms {
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<DebtKind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("x-joined" = true))]
    pub layer: Option<Layer>,
    /// Chapter it is due in
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub planned_payoff: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("x-joined" = true))]
    pub importance: Option<Importance>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reader_aware: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub real_explanation: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub false_assumption: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// The value of a field that the author made up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
#[schemars(with = "serde_json::Value")]
pub enum Free {
    Flag(bool),
    Whole(i64),
    Number(f64),
    Text(String),
    List(Vec<Free>),
    Group(BTreeMap<String, Free>),
}

impl fmt::Display for Free {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = match self {
            Self::Flag(flag) => return flag.fmt(f),
            Self::Whole(number) => return number.fmt(f),
            Self::Number(number) => return number.fmt(f),
            Self::Text(text) => return text.fmt(f),
            Self::List(items) => items.iter().map(Self::to_string).collect(),
            Self::Group(parts) => {
                parts.iter().map(|(key, value)| format!("{key}={value}")).collect()
            }
        };
        f.write_str(&parts.join(", "))
    }
}

vocabulary!(
    #[derive(Default)]
    Status {
        #[default]
        Active,
        Departed,
        Missing,
        Dead
    }
);
vocabulary!(Attribute { Gender, Role, Realm, Location, Condition, ReturnCondition });
vocabulary!(
    /// `Excludes` has phrases in which the character's name does not mean them.
    List { Aliases, Items, Abilities, Mistaken, Excludes }
);
vocabulary!(WorldList { Factions, Locations, Rules });
vocabulary!(DebtKind { Foreshadow, Suspense, Cheque, RedHerring });
vocabulary!(Layer { Short, Volume, Part, CrossPart, Book });
vocabulary!(Importance { Low, Normal, High });
vocabulary!(Outcome { Paid, Dropped });
vocabulary!(TermKind { Person, Place, Org, Item, Skill, Term });
vocabulary!(
    /// `Knows` and `Unaware` state how things stand; the others happen in a scene.
    Mode { Knows, Unaware, Learn, Use, Reveal }
);

impl Mode {
    /// Whether the person knows the secret afterwards; `None` if nothing changes.
    pub fn leaves_knowing(self) -> Option<bool> {
        match self {
            Self::Knows | Self::Learn => Some(true),
            Self::Unaware => Some(false),
            Self::Use | Self::Reveal => None,
        }
    }
}
