//! The arguments that declare changes to a character's card.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::story::{Status, vocabulary};

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "name", "x-rest" = "patch"))]
pub struct CharacterDelta {
    pub name: String,
    /// Exact quote from this chapter; the change holds from there
    pub evidence: Option<String>,
    /// Needed for a return or a fall in rank
    pub reason: Option<String>,
    /// Only what changed. Also takes goal, belief, desire, fear, secret, contradiction, returnCondition, voice{} and keys of your own
    #[serde(default)]
    #[schemars(extend("x-brief" = true))]
    pub patch: Patch,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "name"))]
pub struct ProtagonistDelta {
    pub name: Option<String>,
    pub evidence: Option<String>,
    pub reason: Option<String>,
    #[serde(flatten)]
    pub patch: Patch,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Patch {
    /// Every other name the prose uses, first names too
    #[schemars(extend("x-split" = true))]
    pub aliases: Vec<String>,
    /// Phrases where the name is not them
    #[schemars(extend("x-split" = true))]
    pub excludes: Vec<String>,
    #[schemars(extend("x-joined" = true))]
    pub gender: Option<Gender>,
    pub role: Option<String>,
    pub status: Option<Status>,
    /// Rank, from world.powerSystem
    pub realm: Option<String>,
    pub location: Option<String>,
    /// Injury; "" heals
    #[schemars(extend("x-clears" = true))]
    pub condition: Option<String>,
    #[schemars(extend("x-clears" = true, "x-unlisted" = true))]
    pub return_condition: Option<String>,
    /// The whole list now held
    #[schemars(extend("x-split" = true))]
    pub items: Option<Vec<String>>,
    /// Or just the items gained
    #[schemars(extend("x-split" = true))]
    pub gain: Vec<String>,
    pub traits: Traits,
    pub relationships: Vec<RelationshipDelta>,
    #[schemars(extend("x-split" = true))]
    pub abilities: Vec<String>,
    pub knows: Vec<String>,
    pub not_knows: Vec<String>,
    /// False beliefs
    pub mistaken: Vec<String>,
    /// Items, aliases, abilities or false beliefs that end here
    pub lose: Vec<String>,
    #[schemars(extend("x-unlisted" = true))]
    pub power: Power,
    #[schemars(extend("x-unlisted" = true))]
    pub alive: Option<bool>,
    #[schemars(extend("x-unlisted" = true))]
    pub dead: Option<bool>,
    #[serde(flatten)]
    pub details: BTreeMap<String, Free>,
}

impl Patch {
    /// Keeps the fields that say who someone is. Also returns the names of the given fields that
    /// it drops, which are those that only the story may change.
    pub fn into_design(self) -> (Self, Vec<&'static str>) {
        let state = [
            ("status", self.status.is_some() || self.alive.is_some() || self.dead.is_some()),
            ("realm", self.realm.is_some() || self.power.realm.is_some()),
            ("location", self.location.is_some()),
            ("condition", self.condition.is_some()),
            ("returnCondition", self.return_condition.is_some()),
            ("items", self.items.is_some() || !self.gain.is_empty()),
            ("relationships", !self.relationships.is_empty()),
            ("abilities", !self.abilities.is_empty()),
            ("knows", !self.knows.is_empty()),
            ("notKnows", !self.not_knows.is_empty()),
            ("mistaken", !self.mistaken.is_empty()),
            ("lose", !self.lose.is_empty()),
        ];
        let Self { aliases, excludes, gender, role, traits, power, details, .. } = self;
        let power = Power { realm: None, ..power };
        let design =
            Self { aliases, excludes, gender, role, traits, power, details, ..Self::default() };
        let dropped = state.into_iter().filter_map(|(name, is_given)| is_given.then_some(name));
        (design, dropped.collect())
    }
}

vocabulary!(Gender { Male, Female, Other });

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "description"))]
pub struct Traits {
    pub eyes: Option<String>,
    pub hair: Option<String>,
    pub age: Option<String>,
    #[schemars(extend("x-unlisted" = true))]
    pub description: Option<String>,
    #[serde(flatten)]
    pub others: BTreeMap<String, Free>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "realm"))]
pub struct Power {
    pub realm: Option<String>,
    pub bottleneck: Option<String>,
    #[serde(flatten)]
    pub others: BTreeMap<String, Free>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "name", "x-secondary" = "dynamic"))]
pub struct RelationshipDelta {
    pub name: String,
    pub dynamic: Option<String>,
    /// Closeness, 1-5
    #[schemars(range(min = 1, max = 5))]
    pub level: Option<u8>,
}

/// The value of a field that the author made up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(with = "serde_json::Value")]
pub enum Free {
    // The commonest comes first, since serde words an error for each variant that does not fit.
    Text(String),
    Flag(bool),
    Whole(i64),
    Number(f64),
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

impl Free {
    pub(super) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Text(text) => vec![text],
            Self::List(items) => items.iter_mut().flat_map(Self::texts_mut).collect(),
            Self::Group(parts) => parts.values_mut().flat_map(Self::texts_mut).collect(),
            Self::Flag(_) | Self::Whole(_) | Self::Number(_) => Vec::new(),
        }
    }
}
