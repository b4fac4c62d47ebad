use std::collections::BTreeMap;

use super::{Attribute, ChapterName, Claim, EntityId, Entries, Free, List, PlacedFact, Status};
use crate::text::{fold, name_key};

/// Whether a `role` makes somebody one of those whom the book is about.
pub fn is_major_role(role: &str) -> bool {
    const MAJOR: [&str; 16] = [
        "主角",
        "男主",
        "女主",
        "主要",
        "重要",
        "核心",
        "反派",
        "主人公",
        "ヒロイン",
        "protagonist",
        "antagonist",
        "villain",
        "major",
        "main",
        "lead",
        "love interest",
    ];
    const MINOR: [&str; 5] = ["小反派", "次要", "minor", "主角的", "'s"];
    let role = fold(role);
    let spaced = format!(" {} ", role.replace(['-', ',', '/'], " "));
    let has = |word: &&str| {
        if word.starts_with(char::is_lowercase) {
            spaced.contains(&format!(" {word} "))
        } else {
            role.contains(*word)
        }
    };
    MAJOR.iter().any(has) && !MINOR.iter().any(has)
}

/// Where a value was established, so that it can be quoted back.
#[derive(Clone, Debug, PartialEq)]
pub struct Established {
    pub chapter: ChapterName,
    pub quote: Option<String>,
}

impl From<&PlacedFact> for Established {
    fn from(placed: &PlacedFact) -> Self {
        Self { chapter: placed.chapter.clone(), quote: placed.fact.quote().map(str::to_owned) }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bond {
    pub dynamic: Option<String>,
    pub level: Option<u8>,
}

/// A character at one point of the story.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Card {
    pub status: Status,
    pub status_since: Option<Established>,
    pub last_seen: Option<ChapterName>,
    pub attributes: BTreeMap<Attribute, (String, Established)>,
    pub details: BTreeMap<String, Free>,
    pub relationships: BTreeMap<EntityId, Bond>,
    lists: BTreeMap<List, Entries>,
    /// Where each item, by its key, was last gained.
    gained: BTreeMap<String, Established>,
    /// Each part of `traits`, and where it was given.
    looks: BTreeMap<String, (String, Established)>,
}

impl Card {
    pub fn attribute(&self, attribute: Attribute) -> Option<&str> {
        self.attributes.get(&attribute).map(|(value, _)| value.as_str())
    }

    /// In the order gained.
    pub fn list(&self, list: List) -> &[String] {
        self.lists.get(&list).map_or(&[], Entries::as_slice)
    }

    pub fn has(&self, list: List, entry: &str) -> bool {
        self.lists.get(&list).is_some_and(|entries| entries.contains(entry))
    }

    /// Where they got an item that they have.
    pub fn gained(&self, item: &str) -> Option<&Established> {
        self.gained.get(&name_key(item)).filter(|_| self.has(List::Items, item))
    }

    /// One part of `traits`.
    pub fn look(&self, part: &str) -> Option<&(String, Established)> {
        self.looks.get(part)
    }

    /// Whether the card says already what `claim` says of a field or a list.
    pub fn agrees_with(&self, claim: &Claim) -> bool {
        match claim {
            Claim::Attribute { attribute, value, .. } => self.attribute(*attribute) == Some(value),
            Claim::Detail { field, part, value, .. } => match (self.details.get(field), part) {
                (Some(Free::Group(parts)), Some(part)) => parts.get(part) == Some(value),
                (own, _) => part.is_none() && own == Some(value),
            },
            Claim::Gains { list, entry, .. } => self.has(*list, entry),
            _ => false,
        }
    }

    pub(super) fn remove(&mut self, list: List, key: &str) {
        if let Some(entries) = self.lists.get_mut(&list) {
            entries.remove(key);
        }
    }

    pub(super) fn apply(&mut self, placed: &PlacedFact) {
        match &placed.fact.claim {
            Claim::Appears { .. } => self.last_seen = Some(placed.chapter.clone()),
            // Saying again that someone is dead does not move their death.
            Claim::Status { status, .. }
                if *status != self.status || self.status_since.is_none() =>
            {
                self.status = *status;
                self.status_since = Some(placed.into());
            }
            Claim::Attribute { attribute, value, .. } if value.is_empty() => {
                self.attributes.remove(attribute);
            }
            Claim::Attribute { attribute, value, .. } => {
                self.attributes.insert(*attribute, (value.clone(), placed.into()));
            }
            Claim::Detail { field, part, value, .. } => {
                if let Some(part) = part.as_ref().filter(|_| field == "traits") {
                    self.looks.insert(part.clone(), (value.to_string(), placed.into()));
                }
                self.set_detail(field, part.as_ref(), value);
            }
            Claim::Gains { list, entry, .. } => {
                // A second gain counts from where it happens, like any other value.
                self.remove(*list, &name_key(entry));
                self.lists.entry(*list).or_default().add(entry);
                if *list == List::Items {
                    self.gained.insert(name_key(entry), placed.into());
                }
            }
            Claim::Loses { list, entry, .. } => self.remove(*list, &name_key(entry)),
            Claim::Relationship { other, dynamic, level, .. } => {
                let bond = self.relationships.entry(*other).or_default();
                bond.dynamic = dynamic.clone().or(bond.dynamic.take());
                bond.level = level.or(bond.level);
            }
            _ => {}
        }
    }

    fn set_detail(&mut self, field: &str, part: Option<&String>, value: &Free) {
        let value = match (part, self.details.remove(field)) {
            (None, _) => value.clone(),
            (Some(part), Some(Free::Group(mut parts))) => {
                parts.insert(part.clone(), value.clone());
                Free::Group(parts)
            }
            (Some(part), _) => Free::Group(BTreeMap::from([(part.clone(), value.clone())])),
        };
        self.details.insert(field.to_owned(), value);
    }
}
