//! What a writer declares about a chapter, by name, before it becomes facts.
//!
//! The doc comments on fields are the descriptions that models read in the tool schema. The `x-`
//! keys are explained in `arguments::shape`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{DebtTerms, Free, Status, TermKind, vocabulary};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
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
        let (world, debts) = (&self.world, &self.foreshadowing);
        let lengths = [
            self.characters.len() + usize::from(self.protagonist.is_some()),
            world.power_system.len()
                + world.factions.len()
                + world.locations.len()
                + world.rules.len(),
            debts.planted.len() + debts.hinted.len() + debts.paid.len() + debts.dropped.len(),
            self.timeline.len()
                + self.terms.len()
                + self.secrets.len()
                + self.knowledge.len()
                + self.quantities.len(),
        ];
        lengths == [0; 4]
    }

    /// Of two leads or two ladders, the later counts.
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
        if !world.power_system.is_empty() {
            self.world.power_system = world.power_system;
        }
        self.world.factions.extend(world.factions);
        self.world.locations.extend(world.locations);
        self.world.rules.extend(world.rules);
        self.timeline.extend(timeline);
        self.foreshadowing.planted.extend(foreshadowing.planted);
        self.foreshadowing.hinted.extend(foreshadowing.hinted);
        self.foreshadowing.paid.extend(foreshadowing.paid);
        self.foreshadowing.dropped.extend(foreshadowing.dropped);
        self.terms.extend(terms);
        self.secrets.extend(secrets);
        self.knowledge.extend(knowledge);
        self.quantities.extend(quantities);
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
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

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "name"))]
pub struct ProtagonistDelta {
    pub name: Option<String>,
    pub evidence: Option<String>,
    pub reason: Option<String>,
    #[serde(flatten)]
    pub patch: Patch,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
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
    /// Who somebody is, and the names of the fields that said where the story has taken them.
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
        (
            design,
            state.into_iter().filter_map(|(name, is_given)| is_given.then_some(name)).collect(),
        )
    }
}

vocabulary!(Gender { Male, Female, Other });

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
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

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "realm"))]
pub struct Power {
    pub realm: Option<String>,
    pub bottleneck: Option<String>,
    #[serde(flatten)]
    pub others: BTreeMap<String, Free>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "name", "x-secondary" = "dynamic"))]
pub struct RelationshipDelta {
    pub name: String,
    pub dynamic: Option<String>,
    /// Closeness, 1-5
    #[schemars(range(min = 1, max = 5))]
    pub level: Option<u8>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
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

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "event"))]
pub struct EventDelta {
    pub time: Option<String>,
    /// Days since the story began
    pub day: Option<i64>,
    pub location: Option<String>,
    pub event: Option<String>,
    #[serde(default)]
    pub flashback: bool,
    #[schemars(extend("x-unlisted" = true))]
    pub evidence: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DebtDeltas {
    pub planted: Vec<Planting>,
    pub hinted: Vec<DebtMention>,
    #[schemars(extend("x-names" = true))]
    pub paid: Vec<DebtMention>,
    #[schemars(extend("x-names" = true))]
    pub dropped: Vec<DebtMention>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "name"))]
pub struct Planting {
    pub name: String,
    #[serde(flatten)]
    pub terms: DebtTerms,
    pub evidence: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "name"))]
pub struct DebtMention {
    pub name: String,
    pub evidence: Option<String>,
    #[schemars(extend("x-unlisted" = true))]
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "name", "x-secondary" = "note"))]
pub struct TermDelta {
    pub name: String,
    #[serde(rename = "type")]
    #[schemars(extend("x-joined" = true))]
    pub kind: Option<TermKind>,
    #[serde(default)]
    pub aliases: Vec<String>,
    pub note: Option<String>,
    #[schemars(extend("x-unlisted" = true))]
    pub evidence: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-primary" = "fact"))]
pub struct SecretDelta {
    pub fact: String,
    /// Each: words that give it away when in one sentence
    #[serde(default)]
    pub tells: Vec<String>,
    #[serde(default)]
    #[schemars(extend("x-split" = true))]
    pub known_by: Vec<String>,
    pub reveal_at: Option<u32>,
    /// Keep out of replies until chapter revealAt
    pub hidden: Option<bool>,
    #[schemars(extend("x-unlisted" = true))]
    pub evidence: Option<String>,
}

vocabulary!(
    #[derive(Default)]
    SceneMode {
        #[default]
        Learn,
        Use,
        Reveal
    }
);

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct KnowledgeDelta {
    pub who: String,
    /// Same wording each time
    pub fact: String,
    #[serde(default)]
    #[schemars(extend("x-joined" = true))]
    pub mode: SceneMode,
    /// A character who knows it
    pub told_by: Option<String>,
    /// How they saw, read or worked it out
    pub witnessed_by: Option<String>,
    pub evidence: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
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
