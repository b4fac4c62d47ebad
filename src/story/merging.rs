//! When two claims are about the same thing, and what the later keeps of the earlier.

use super::{Attribute, Claim, DebtTerms, EntityId, Entries, List, Mode, WorldList};
use crate::text::name_key;

/// What a claim is about. Declaring a key again in a chapter replaces its facts there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FactKey {
    Appears(EntityId),
    Protagonist,
    Status(EntityId),
    Attribute(EntityId, Attribute),
    Detail(EntityId, String, Option<String>),
    /// Items are declared as a whole list, so they share one key.
    Items(EntityId),
    Entry(EntityId, List, String),
    Relationship(EntityId, EntityId),
    PowerSystem,
    World(WorldList, String),
    Event(String),
    Planted(EntityId),
    Hinted(EntityId),
    Closed(EntityId),
    Term(EntityId),
    Secret(EntityId),
    Knowledge(EntityId, EntityId, Mode),
    Quantity(Option<EntityId>, String),
}

impl Claim {
    pub fn key(&self) -> FactKey {
        match self {
            Self::Appears { character, .. } => FactKey::Appears(*character),
            Self::Protagonist { .. } => FactKey::Protagonist,
            Self::Status { character, .. } => FactKey::Status(*character),
            Self::Attribute { character, attribute, .. } => {
                FactKey::Attribute(*character, *attribute)
            }
            Self::Detail { character, field, part, .. } => {
                FactKey::Detail(*character, field.clone(), part.clone())
            }
            Self::Gains { character, list, entry, .. } | Self::Loses { character, list, entry } => {
                match list {
                    List::Items => FactKey::Items(*character),
                    _ => FactKey::Entry(*character, *list, name_key(entry)),
                }
            }
            Self::Relationship { character, other, .. } => {
                FactKey::Relationship(*character, *other)
            }
            Self::PowerSystem { .. } => FactKey::PowerSystem,
            Self::World { list, entry } => FactKey::World(*list, name_key(entry)),
            Self::Event { event, time, location, .. } => {
                let named_by = event.as_ref().or(time.as_ref()).or(location.as_ref());
                FactKey::Event(named_by.map(|text| name_key(text)).unwrap_or_default())
            }
            Self::Planted { debt, .. } => FactKey::Planted(*debt),
            Self::Hinted { debt } => FactKey::Hinted(*debt),
            Self::Closed { debt, .. } => FactKey::Closed(*debt),
            Self::Term { term, .. } => FactKey::Term(*term),
            Self::Secret { secret, .. } => FactKey::Secret(*secret),
            // Knowing and not knowing are two values of one thing.
            Self::Knowledge { who, secret, mode: Mode::Unaware, .. } => {
                FactKey::Knowledge(*who, *secret, Mode::Knows)
            }
            Self::Knowledge { who, secret, mode, .. } => FactKey::Knowledge(*who, *secret, *mode),
            Self::Quantity { owner, name, .. } => FactKey::Quantity(*owner, name_key(name)),
        }
    }

    /// Keeps what `earlier`, a claim with the same key, said and this one leaves out.
    pub fn inherit(&mut self, earlier: &Self) {
        match (self, earlier) {
            (Self::Planted { terms, .. }, Self::Planted { terms: old, .. }) => terms.inherit(old),
            (
                Self::Relationship { dynamic, level, .. },
                Self::Relationship { dynamic: old_dynamic, level: old_level, .. },
            ) => {
                fill(dynamic, old_dynamic);
                fill(level, old_level);
            }
            (
                Self::Term { category, aliases, note, .. },
                Self::Term { category: old_category, aliases: old_aliases, note: old_note, .. },
            ) => {
                fill(category, old_category);
                fill(note, old_note);
                let all: Entries = old_aliases.iter().chain(&*aliases).collect();
                *aliases = all.as_slice().to_vec();
            }
            (
                Self::Secret { tells, reveal_at, hidden, .. },
                Self::Secret {
                    tells: old_tells, reveal_at: old_reveal, hidden: old_hidden, ..
                },
            ) => {
                fill(reveal_at, old_reveal);
                fill(hidden, old_hidden);
                if tells.is_empty() {
                    tells.clone_from(old_tells);
                }
            }
            (
                Self::Event { time, day, location, .. },
                Self::Event { time: old_time, day: old_day, location: old_location, .. },
            ) => {
                fill(time, old_time);
                fill(day, old_day);
                fill(location, old_location);
            }
            _ => {}
        }
    }
}

fn fill<T: Clone>(value: &mut Option<T>, earlier: &Option<T>) {
    if value.is_none() {
        value.clone_from(earlier);
    }
}

impl DebtTerms {
    pub fn inherit(&mut self, earlier: &Self) {
        fill(&mut self.kind, &earlier.kind);
        fill(&mut self.layer, &earlier.layer);
        fill(&mut self.planned_payoff, &earlier.planned_payoff);
        fill(&mut self.importance, &earlier.importance);
        fill(&mut self.reader_aware, &earlier.reader_aware);
        fill(&mut self.real_explanation, &earlier.real_explanation);
        fill(&mut self.false_assumption, &earlier.false_assumption);
        fill(&mut self.note, &earlier.note);
    }
}
