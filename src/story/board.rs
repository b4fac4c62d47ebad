//! A volume's board: what it promises, and where it turns.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::vocabulary;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Board {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub promise: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = 100))]
    pub turns: Option<Vec<Turn>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub midpoint: Option<Turn>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub climax: Option<Turn>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = 100))]
    pub payoffs: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = 100))]
    pub mysteries: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "event"))]
pub struct Turn {
    pub event: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 100_000))]
    pub chapter: Option<u32>,
}

vocabulary!(TurnKind { Turn, Midpoint, Climax });

impl Board {
    /// Fills in the fields that this board leaves out from `old`.
    pub fn over(self, old: Self) -> Self {
        Self {
            start: self.start.or(old.start),
            promise: self.promise.or(old.promise),
            turns: self.turns.or(old.turns),
            midpoint: self.midpoint.or(old.midpoint),
            climax: self.climax.or(old.climax),
            payoffs: self.payoffs.or(old.payoffs),
            mysteries: self.mysteries.or(old.mysteries),
        }
    }

    /// In story order, after any that have no chapter.
    pub fn turning_points(&self) -> Vec<(TurnKind, &Turn)> {
        let mut points: Vec<_> = (self.turns.iter().flatten().map(|turn| (TurnKind::Turn, turn)))
            .chain(self.midpoint.iter().map(|turn| (TurnKind::Midpoint, turn)))
            .chain(self.climax.iter().map(|turn| (TurnKind::Climax, turn)))
            .collect();
        points.sort_by_key(|(_, turn)| turn.chapter);
        points
    }

    pub fn chapters_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        let turns = self.turns.iter_mut().flatten();
        turns.chain(&mut self.midpoint).chain(&mut self.climax).flat_map(|turn| &mut turn.chapter)
    }

    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let turns =
            self.turns.iter_mut().flatten().chain(&mut self.midpoint).chain(&mut self.climax);
        let lists = self.payoffs.iter_mut().chain(&mut self.mysteries).flatten();
        (self.start.iter_mut().chain(&mut self.promise))
            .chain(turns.map(|turn| &mut turn.event))
            .chain(lists)
    }
}
