//! A character's card: status, attributes, lists and relationships.

use std::collections::BTreeMap;

use super::{Canon, Claim, FactKey, Kind, NameOf, OnEvidenceLoss, Parts, Repeat, fill};
use crate::msg;
use crate::story::{
    ChapterName, EntityId, EntityKind, Entries, Established, Free, PlacedFact, is_common_item,
    vocabulary,
};
use crate::text::{Argument, Message, fold, name_key};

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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Relationship {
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
    pub relationships: BTreeMap<EntityId, Relationship>,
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

    /// Where they got `item`, if they still have it.
    pub fn gained(&self, item: &str) -> Option<&Established> {
        self.gained.get(&name_key(item)).filter(|_| self.has(List::Items, item))
    }

    /// One part of `traits`.
    pub fn look(&self, part: &str) -> Option<&(String, Established)> {
        self.looks.get(part)
    }

    /// Whether the card already has the value or list entry that `claim` sets.
    pub fn agrees_with(&self, claim: &Claim) -> bool {
        match claim {
            Claim::Attribute { attribute, value, .. } => self.attribute(*attribute) == Some(value),
            Claim::Detail { field, part, value, .. } => match (self.details.get(field), part) {
                (Some(Free::Group(parts)), Some(part)) => parts.get(part) == Some(value),
                (whole, _) => part.is_none() && whole == Some(value),
            },
            Claim::Gains { list, entry, .. } => self.has(*list, entry),
            _ => false,
        }
    }

    fn remove(&mut self, list: List, key: &str) {
        if let Some(entries) = self.lists.get_mut(&list) {
            entries.remove(key);
        }
    }

    fn apply(&mut self, placed: &PlacedFact) {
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
                // Gaining an entry again moves it to the end of the list.
                self.remove(*list, &name_key(entry));
                self.lists.entry(*list).or_default().add(entry);
                if *list == List::Items {
                    self.gained.insert(name_key(entry), placed.into());
                }
            }
            Claim::Loses { list, entry, .. } => self.remove(*list, &name_key(entry)),
            Claim::Relationship { other, dynamic, level, .. } => {
                let relationship = self.relationships.entry(*other).or_default();
                relationship.dynamic = dynamic.clone().or(relationship.dynamic.take());
                relationship.level = level.or(relationship.level);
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
}

impl FactKey {
    /// Items are declared as a whole list, so they share one key.
    pub fn items(character: EntityId) -> Self {
        Self::new("items", [character], "")
    }
}

pub(super) struct CardFacts;

impl Kind for CardFacts {
    fn parts<'c>(&self, claim: &'c mut Claim) -> Parts<'c> {
        let about = |character: &'c mut EntityId| Parts::naming(EntityKind::Character, [character]);
        match claim {
            Claim::Appears { character, .. }
            | Claim::Protagonist { character }
            | Claim::Status { character, .. } => about(character),
            Claim::Attribute { character, value: text, .. }
            | Claim::Gains { character, entry: text, .. }
            | Claim::Loses { character, entry: text, .. } => about(character).texts([text]),
            Claim::Detail { character, value, .. } => about(character).texts(value.texts_mut()),
            Claim::Relationship { character, other, dynamic, .. } => {
                Parts::naming(EntityKind::Character, [character, other]).texts(dynamic)
            }
            _ => Parts::default(),
        }
    }

    fn apply(&self, canon: &mut Canon, placed: &PlacedFact) {
        let Some(character) = placed.fact.claim.character() else { return };
        canon.cards.entry(character).or_default().apply(placed);
        if let Claim::Gains { list: List::Items, entry, unique: true, .. } = &placed.fact.claim {
            let key = name_key(entry);
            for (_, card) in canon.cards.iter_mut().filter(|(id, _)| **id != character) {
                card.remove(List::Items, &key);
            }
        }
    }

    fn describe(&self, claim: &Claim, name_of: NameOf<'_>) -> Option<Message> {
        let name = &name_of(claim.character()?);
        let set = |field: Argument, value: Argument| {
            msg!("fact-field", name = name, field = field, value = value)
        };
        Some(match claim {
            Claim::Appears { .. } => msg!("fact-appears", name = name),
            Claim::Protagonist { .. } => msg!("fact-protagonist", name = name),
            Claim::Status { status, .. } => msg!("fact-status", name = name, status = *status),
            Claim::Attribute { attribute, value, .. } if value.is_empty() => {
                msg!("fact-cleared", name = name, field = *attribute)
            }
            Claim::Attribute { attribute: Attribute::Gender, value, .. } => {
                set(Attribute::Gender.into(), Argument::Word(value.clone()))
            }
            Claim::Attribute { attribute, value, .. } => set((*attribute).into(), value.into()),
            Claim::Detail { field, part, value, .. } => {
                let field = part.as_ref().unwrap_or(field);
                set(Argument::Word(field.clone()), value.to_string().into())
            }
            Claim::Gains { list: List::Items, entry, .. } => {
                msg!("fact-gains", name = name, entry = entry)
            }
            Claim::Gains { list, entry, .. } => set((*list).into(), entry.into()),
            Claim::Loses { entry, .. } => msg!("fact-loses", name = name, entry = entry),
            Claim::Relationship { other, dynamic, level, .. } => {
                let level = level.map(|level| format!("{level}/5"));
                let value: Vec<_> = dynamic.iter().chain(&level).collect();
                msg!("fact-relationship", name = name, other = name_of(*other), value = value)
            }
            _ => return None,
        })
    }

    fn key(&self, claim: &Claim) -> Option<FactKey> {
        let character = claim.character()?;
        Some(match claim {
            Claim::Protagonist { .. } => FactKey::new("protagonist", [], ""),
            Claim::Attribute { attribute, .. } => {
                FactKey::new("attribute", [character], attribute.as_str())
            }
            Claim::Detail { field, part, .. } => {
                FactKey::new("detail", [character], format!("{:?}", (field, part)))
            }
            Claim::Gains { list, entry, .. } | Claim::Loses { list, entry, .. } => match list {
                List::Items => FactKey::items(character),
                _ => FactKey::new(list.as_str(), [character], name_key(entry)),
            },
            _ => return None,
        })
    }

    fn inherit(&self, claim: &mut Claim, earlier: &Claim) {
        if let Claim::Relationship { dynamic, level, .. } = claim
            && let Claim::Relationship { dynamic: old_dynamic, level: old_level, .. } = earlier
        {
            fill(dynamic, old_dynamic);
            fill(level, old_level);
        }
    }

    fn repeat(&self, claim: &Claim) -> Repeat {
        use Attribute::{Condition, Location, Realm};
        match claim {
            Claim::Gains { list: List::Items, .. } | Claim::Loses { list: List::Items, .. } => {
                Repeat::WholeList
            }
            Claim::Status { .. }
            | Claim::Attribute { attribute: Realm | Location | Condition, .. }
            | Claim::Gains { .. }
            | Claim::Loses { .. }
            | Claim::Relationship { .. } => Repeat::Change,
            _ => Repeat::Correction,
        }
    }

    fn on_evidence_loss(&self, claim: &Claim) -> OnEvidenceLoss {
        match claim {
            Claim::Protagonist { .. }
            | Claim::Attribute { attribute: Attribute::Gender | Attribute::Role, .. }
            | Claim::Detail { .. }
            | Claim::Gains { list: List::Aliases | List::Excludes | List::Mistaken, .. }
            | Claim::Relationship { .. } => OnEvidenceLoss::Keep,
            Claim::Attribute { attribute: Attribute::Realm, .. }
            | Claim::Gains { list: List::Abilities, .. } => OnEvidenceLoss::KeepForNewcomer,
            _ => OnEvidenceLoss::Retract,
        }
    }

    fn can_contradict(&self, claim: &Claim) -> bool {
        match claim {
            Claim::Status { .. } => true,
            Claim::Attribute { attribute, .. } => {
                matches!(attribute, Attribute::Gender | Attribute::Realm | Attribute::Condition)
            }
            Claim::Detail { field, .. } => field == "traits",
            Claim::Gains { list, entry, .. } | Claim::Loses { list, entry, .. } => match list {
                List::Items => !is_common_item(entry),
                List::Aliases | List::Excludes => true,
                List::Abilities | List::Mistaken => false,
            },
            _ => false,
        }
    }
}

/// Whether `role` is that of a main character.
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
