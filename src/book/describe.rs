//! Facts, documents and identities in words.

use super::{Error, Reader, Result};
use crate::msg;
use crate::prose::{Length, loses_much};
use crate::story::{
    Attribute, ChapterId, ChapterName, Claim, DocumentKey, EntityId, Fact, List, Mode, Outcome,
};
use crate::text::{Argument, Message};

const MAX_LISTED: usize = 20;

/// The first few of a list that may be long, and how many more there are.
pub fn some_of<T: Into<Argument>>(items: Vec<T>) -> Vec<Argument> {
    let more = items.len().saturating_sub(MAX_LISTED);
    let listed = items.into_iter().take(MAX_LISTED).map(Into::into);
    listed.chain((more > 0).then(|| msg!("and-more", count = more).into())).collect()
}

impl Reader<'_> {
    /// For an argument at `path` whose `name` may mean any of `ids`.
    pub fn ambiguous(&self, path: &str, name: &str, ids: &[EntityId]) -> Result<Error> {
        let names = ids.iter().map(|id| Ok(self.db.name(*id)?)).collect::<Result<Vec<_>>>()?;
        let problem = msg!("name-is-shared", path = path, name = name, names = names);
        Ok(Error::arguments(vec![problem]))
    }

    pub fn chapter_label(&self, id: ChapterId) -> Result<Argument> {
        Ok(match (self.db.find_chapter(id)?, self.db.former_name(id)?) {
            (Some(chapter), _) => (&chapter.slot.name).into(),
            (None, name) => {
                msg!("former-chapter", chapter = &name.unwrap_or(ChapterName::CANON)).into()
            }
        })
    }

    pub fn label(&self, key: &DocumentKey) -> Result<Message> {
        let chapter = |id| self.chapter_label(id);
        Ok(match key {
            DocumentKey::Text(id) => msg!("doc-text", chapter = chapter(*id)?),
            DocumentKey::Draft(id) => msg!("doc-draft", chapter = chapter(*id)?),
            DocumentKey::Outline(id) => msg!("doc-outline", chapter = chapter(*id)?),
            DocumentKey::Master => msg!("doc-master"),
            DocumentKey::Part(number) => msg!("doc-part", number = *number),
            DocumentKey::PartSummary(number) => msg!("doc-part-summary", number = *number),
            DocumentKey::Volume(number) => msg!("doc-volume", number = *number),
            DocumentKey::VolumeSummary(number) => msg!("doc-volume-summary", number = *number),
            DocumentKey::Setting(name) => msg!("doc-setting", name = name),
            DocumentKey::Memo(name) => msg!("doc-memo", name = name),
            DocumentKey::Note(date) => msg!("doc-note", date = date.to_string()),
        })
    }

    pub fn describe_with_id(&self, fact: &Fact) -> Result<Message> {
        Ok(msg!("fact-with-id", id = fact.id.0, fact = self.describe(&fact.claim)?))
    }

    pub fn describe(&self, claim: &Claim) -> Result<Message> {
        let name = |id: &EntityId| self.db.name(*id);
        let field = |who, field: Argument, value: Argument| -> Result<Message> {
            Ok(msg!("fact-field", name = name(who)?, field = field, value = value))
        };
        let present = |parts: &[&Option<String>]| {
            parts.iter().copied().flatten().cloned().collect::<Vec<_>>()
        };
        Ok(match claim {
            Claim::Appears { character, .. } => msg!("fact-appears", name = name(character)?),
            Claim::Protagonist { character } => msg!("fact-protagonist", name = name(character)?),
            Claim::Status { character, status } => {
                msg!("fact-status", name = name(character)?, status = *status)
            }
            Claim::Attribute { character, attribute, value } if value.is_empty() => {
                msg!("fact-cleared", name = name(character)?, field = *attribute)
            }
            Claim::Attribute { character, attribute: Attribute::Gender, value } => {
                field(character, Attribute::Gender.into(), Argument::Word(value.clone()))?
            }
            Claim::Attribute { character, attribute, value } => {
                field(character, (*attribute).into(), value.into())?
            }
            Claim::Detail { character, field: whole, part, value } => field(
                character,
                Argument::Word(part.as_ref().unwrap_or(whole).clone()),
                value.to_string().into(),
            )?,
            Claim::Gains { character, list: List::Items, entry, .. } => {
                msg!("fact-gains", name = name(character)?, entry = entry)
            }
            Claim::Gains { character, list, entry, .. } => {
                field(character, (*list).into(), entry.into())?
            }
            Claim::Loses { character, entry, .. } => {
                msg!("fact-loses", name = name(character)?, entry = entry)
            }
            Claim::Relationship { character, other, dynamic, level } => {
                let value = present(&[dynamic, &level.map(|level| format!("{level}/5"))]);
                msg!(
                    "fact-relationship",
                    name = name(character)?,
                    other = name(other)?,
                    value = value
                )
            }
            Claim::PowerSystem { tiers } => msg!("fact-power-system", tiers = tiers.join(" < ")),
            Claim::World { list, entry } => msg!("labelled", label = *list, value = entry),
            Claim::Event { time, location, event, .. } => {
                msg!("fact-event", event = present(&[time, location, event]))
            }
            Claim::Planted { debt, .. } => msg!("fact-planted", name = name(debt)?),
            Claim::Hinted { debt } => msg!("fact-hinted", name = name(debt)?),
            Claim::Closed { debt, outcome: Outcome::Paid } => msg!("fact-paid", name = name(debt)?),
            Claim::Closed { debt, outcome: Outcome::Dropped } => {
                msg!("fact-dropped", name = name(debt)?)
            }
            Claim::Term { term, .. } => msg!("fact-term", name = name(term)?),
            Claim::Secret { secret, .. } => msg!("fact-secret", fact = name(secret)?),
            Claim::Knowledge { who, secret, mode, .. } => {
                let (who, fact) = (name(who)?, name(secret)?);
                match mode {
                    Mode::Knows => msg!("fact-knows", name = who, fact = fact),
                    Mode::Unaware => msg!("fact-unaware", name = who, fact = fact),
                    Mode::Learn => msg!("fact-learns", name = who, fact = fact),
                    Mode::Use => msg!("fact-uses", name = who, fact = fact),
                    Mode::Reveal => msg!("fact-reveals", name = who, fact = fact),
                }
            }
            Claim::Quantity { owner, name: what, change, balance } => {
                let owner = owner.as_ref().map(name).transpose()?;
                let figures = [
                    change.map(|change| format!("{change:+}")),
                    balance.map(|balance| format!("= {balance}")),
                ];
                let parts = present(&[&owner, &Some(what.clone()), &figures[0], &figures[1]]);
                msg!("fact-quantity", quantity = parts.join(" "))
            }
        })
    }
}

impl Reader<'_> {
    /// A notice, if `new` is much shorter than the text of `document` that it replaces.
    pub fn shrinking(
        &self,
        document: impl Into<Argument>,
        old: &str,
        new: &str,
    ) -> Option<Message> {
        let length = |text| Length::of(text, self.meta.language).words;
        loses_much(old, new).then(|| {
            msg!("text-shrank", document = document.into(), old = length(old), new = length(new))
        })
    }
}
