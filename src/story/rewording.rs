//! The parts of a fact that a change across the whole book may touch.

use super::{ChapterHead, Claim, EntityId, Free};

impl Claim {
    /// The author's own words in it.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Attribute { value: text, .. }
            | Self::Gains { entry: text, .. }
            | Self::Loses { entry: text, .. }
            | Self::World { entry: text, .. }
            | Self::Quantity { name: text, .. } => vec![text],
            Self::Relationship { dynamic: text, .. }
            | Self::Knowledge { witnessed_by: text, .. } => text.iter_mut().collect(),
            Self::PowerSystem { tiers: texts } | Self::Secret { tells: texts, .. } => {
                texts.iter_mut().collect()
            }
            Self::Detail { value, .. } => value.texts_mut(),
            Self::Event { time, location, event, .. } => {
                [time, location, event].into_iter().flatten().collect()
            }
            Self::Planted { terms, .. } => {
                [&mut terms.real_explanation, &mut terms.false_assumption, &mut terms.note]
                    .into_iter()
                    .flatten()
                    .collect()
            }
            Self::Term { aliases, note, .. } => aliases.iter_mut().chain(note).collect(),
            Self::Appears { .. }
            | Self::Protagonist { .. }
            | Self::Status { .. }
            | Self::Hinted { .. }
            | Self::Closed { .. } => Vec::new(),
        }
    }

    /// Makes it say of `new` whatever it says of `old`.
    pub fn repoint(&mut self, old: EntityId, new: EntityId) {
        let named = match self {
            Self::Appears { character: id, .. }
            | Self::Protagonist { character: id }
            | Self::Status { character: id, .. }
            | Self::Attribute { character: id, .. }
            | Self::Detail { character: id, .. }
            | Self::Gains { character: id, .. }
            | Self::Loses { character: id, .. }
            | Self::Planted { debt: id, .. }
            | Self::Hinted { debt: id }
            | Self::Closed { debt: id, .. }
            | Self::Term { term: id, .. }
            | Self::Secret { secret: id, .. } => vec![id],
            Self::Relationship { character, other, .. } => vec![character, other],
            Self::Knowledge { who, secret, told_by, .. } => {
                [who, secret].into_iter().chain(told_by).collect()
            }
            Self::Quantity { owner, .. } => owner.iter_mut().collect(),
            Self::PowerSystem { .. } | Self::World { .. } | Self::Event { .. } => Vec::new(),
        };
        named.into_iter().filter(|id| **id == old).for_each(|id| *id = new);
    }

    /// The number of the chapter in which a debt is to be paid or a secret revealed.
    pub fn due_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Planted { terms, .. } => terms.planned_payoff.as_mut(),
            Self::Secret { reveal_at, .. } => reveal_at.as_mut(),
            _ => None,
        }
    }
}

impl Free {
    fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Text(text) => vec![text],
            Self::List(items) => items.iter_mut().flat_map(Self::texts_mut).collect(),
            Self::Group(parts) => parts.values_mut().flat_map(Self::texts_mut).collect(),
            Self::Flag(_) | Self::Whole(_) | Self::Number(_) => Vec::new(),
        }
    }
}

impl ChapterHead {
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let ending =
            self.ending.iter_mut().flat_map(|ending| [&mut ending.time, &mut ending.location]);
        [&mut self.title, &mut self.summary].into_iter().chain(ending).flatten()
    }
}
