//! The ledgers as a reader sees them: by name, at one point of the story.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::i18n::Redactor;
use crate::story::{
    ChapterName, Claim, DebtKind, DebtStatus, Ending, FactId, Free, Hook, Importance, Layer,
    PlacedFact, Status, Strand, TermKind,
};
use crate::text::Message;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CharacterView {
    /// First, so that a free field cannot take the place of one of the others.
    #[serde(flatten)]
    pub details: BTreeMap<String, Free>,
    pub name: String,
    pub aliases: Vec<String>,
    pub protagonist: bool,
    pub status: Status,
    /// Where they died, vanished or left.
    pub status_chapter: Option<ChapterName>,
    pub gender: String,
    pub role: String,
    pub realm: String,
    pub location: String,
    pub condition: String,
    pub return_condition: String,
    pub items: Vec<String>,
    pub excludes: Vec<String>,
    pub abilities: Vec<String>,
    pub relationships: Vec<BondView>,
    pub quantities: Vec<QuantityView>,
    pub knows: Vec<String>,
    pub not_knows: Vec<String>,
    pub mistaken: Vec<String>,
    /// The last chapter that declared anything of this character.
    pub last_chapter: Option<ChapterName>,
}

impl CharacterView {
    /// A value is read together with the name, which is how "role: traitor" gives a secret away.
    pub fn covered(mut self, redactor: &Redactor) -> Self {
        let texts = [&mut self.role, &mut self.realm, &mut self.location, &mut self.condition];
        let lists = [&mut self.aliases, &mut self.items, &mut self.abilities, &mut self.mistaken];
        let texts = texts.into_iter().chain([&mut self.return_condition]);
        for value in texts.chain(lists.into_iter().flatten()) {
            redactor.redact_field(&self.name, value);
        }
        self.details.retain(|field, _| !redactor.gives_away(&self.name, field));
        for (field, value) in &mut self.details {
            if let Cow::Owned(covered) =
                redactor.redact_about(&format!("{} {field}", self.name), &value.to_string())
            {
                *value = Free::Text(covered);
            }
        }
        for BondView { name, dynamic, .. } in &mut self.relationships {
            if let Some(how) = dynamic {
                redactor.redact_field(&format!("{} {name}", self.name), how);
            }
        }
        self
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct BondView {
    pub name: String,
    pub dynamic: Option<String>,
    pub level: Option<u8>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DebtView {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: DebtKind,
    pub status: DebtStatus,
    pub planted_chapter: Option<ChapterName>,
    pub planned_payoff: Option<u32>,
    pub overdue: bool,
    pub hint_chapters: Vec<ChapterName>,
    pub paid_chapter: Option<ChapterName>,
    pub dropped_chapter: Option<ChapterName>,
    pub layer: Option<Layer>,
    pub importance: Importance,
    pub reader_aware: bool,
    pub real_explanation: Option<String>,
    pub false_assumption: Option<String>,
    pub note: Option<String>,
    pub evidence: Option<String>,
}

impl DebtView {
    pub fn covered(mut self, redactor: &Redactor) -> Self {
        let texts = [&mut self.real_explanation, &mut self.false_assumption, &mut self.note];
        texts.into_iter().flatten().for_each(|text| redactor.redact_field(&self.name, text));
        self
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SecretView {
    pub fact: String,
    pub tells: Vec<String>,
    pub reveal_at: Option<u32>,
    pub hidden: bool,
    pub known_by: Vec<KnowerView>,
    pub unknown_to: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct KnowerView {
    pub who: String,
    pub chapter: ChapterName,
    pub told_by: Option<String>,
    pub witnessed_by: Option<String>,
    pub evidence: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct EventView {
    pub chapter: ChapterName,
    pub time: Option<String>,
    pub day: Option<i64>,
    pub location: Option<String>,
    pub event: Option<String>,
    pub flashback: bool,
}

impl EventView {
    /// In story order.
    pub fn all(mut facts: Vec<PlacedFact>) -> Vec<Self> {
        facts.sort_by_key(|placed| (placed.position, placed.fact.order()));
        let events = facts.into_iter().filter_map(|placed| match placed.fact.claim {
            Claim::Event { time, day, location, event, flashback } => {
                Some(Self { chapter: placed.chapter, time, day, location, event, flashback })
            }
            _ => None,
        });
        events.collect()
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TermView {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: TermKind,
    pub aliases: Vec<String>,
    pub note: Option<String>,
    pub first_chapter: ChapterName,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct QuantityView {
    pub owner: Option<String>,
    pub name: String,
    #[serde(serialize_with = "whole_if_possible")]
    pub balance: f64,
    pub last_chapter: ChapterName,
}

fn whole_if_possible<S: serde::Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        serializer.serialize_i64(*number as i64)
    } else {
        serializer.serialize_f64(*number)
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WorldView {
    pub power_system: Vec<String>,
    pub factions: Vec<String>,
    pub locations: Vec<String>,
    pub rules: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ChapterView {
    pub chapter: ChapterName,
    pub revision: u32,
    pub title: Option<String>,
    pub words: u32,
    pub summary: Option<String>,
    pub strands: Vec<Strand>,
    pub pov: Option<String>,
    pub hook: Option<Hook>,
    pub ending: Option<Ending>,
    pub locked: bool,
    /// Its label in the manuscript that it was imported from, if that had another number.
    pub printed: Option<String>,
    pub pending: bool,
}

#[derive(Clone, Debug)]
pub struct FactView {
    pub id: FactId,
    pub statement: Message,
    pub evidence: Option<String>,
    pub reason: Option<String>,
    /// It says only that somebody is in the chapter.
    pub is_appearance: bool,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WaiverView {
    pub id: String,
    pub rule: String,
    pub reason: Option<String>,
    pub until_chapter: Option<u32>,
    pub forced: bool,
}
