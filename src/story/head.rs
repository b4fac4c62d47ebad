//! A chapter's title, summary and other details that are not facts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{EntityId, is_false, vocabulary};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChapterHead {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strands: Vec<Strand>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pov: Option<EntityId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hook: Option<Hook>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ending: Option<Ending>,
    /// Its label in the manuscript that it was imported from, where that had another number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
    /// It was imported, and nobody has recorded its facts yet.
    #[serde(default, skip_serializing_if = "is_false")]
    pub pending: bool,
}

impl ChapterHead {
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let ending =
            self.ending.iter_mut().flat_map(|ending| [&mut ending.time, &mut ending.location]);
        [&mut self.title, &mut self.summary].into_iter().chain(ending).flatten()
    }
}

vocabulary!(Strand { Quest, Fire, Constellation });
vocabulary!(HookKind { Question, Conflict, Emotion, Information, Anticipation });
vocabulary!(HookStrength { Weak, Medium, Strong });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "type"))]
pub struct Hook {
    #[serde(rename = "type")]
    pub kind: HookKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("x-joined" = true))]
    pub strength: Option<HookStrength>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ending {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
}
