//! The parts of a fact that a change across the whole book may touch.

use super::{ChapterHead, Claim, EntityId, EntityKind, Free};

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
        self.entities_mut().into_iter().filter(|(_, id)| **id == old).for_each(|(_, id)| *id = new);
    }

    /// Every id that it has, with the kind of thing that the id must be.
    pub fn entities_mut(&mut self) -> Vec<(EntityKind, &mut EntityId)> {
        let person = |id| (EntityKind::Character, id);
        match self {
            Self::Appears { character, .. }
            | Self::Protagonist { character }
            | Self::Status { character, .. }
            | Self::Attribute { character, .. }
            | Self::Detail { character, .. }
            | Self::Gains { character, .. }
            | Self::Loses { character, .. } => vec![person(character)],
            Self::Planted { debt, .. } | Self::Hinted { debt } | Self::Closed { debt, .. } => {
                vec![(EntityKind::Debt, debt)]
            }
            Self::Term { term, .. } => vec![(EntityKind::Term, term)],
            Self::Secret { secret, .. } => vec![(EntityKind::Secret, secret)],
            Self::Relationship { character, other, .. } => vec![person(character), person(other)],
            Self::Knowledge { who, secret, told_by, .. } => [who]
                .into_iter()
                .chain(told_by)
                .map(person)
                .chain([(EntityKind::Secret, secret)])
                .collect(),
            Self::Quantity { owner, .. } => owner.iter_mut().map(person).collect(),
            Self::PowerSystem { .. } | Self::World { .. } | Self::Event { .. } => Vec::new(),
        }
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
