//! Facts, documents and identities in words.

use std::collections::BTreeMap;

use super::{Error, Reader, Result};
use crate::msg;
use crate::prose::{Length, loses_much};
use crate::story::{ChapterId, ChapterName, Claim, DocumentKey, EntityId, Fact};
use crate::text::{Argument, Message, abridge};

const MAX_LISTED: usize = 20;
const MAX_PROBLEMS: usize = 15;

/// The first few of a list that may be long, and how many more there are.
pub fn some_of<T: Into<Argument>>(items: Vec<T>) -> Vec<Argument> {
    abridge(items.into_iter().map(Into::into).collect(), MAX_LISTED, Argument::Message)
}

/// The first of many problems, and a count of the rest, so that a refusal stays short.
pub fn abridged(problems: Vec<Message>) -> Vec<Message> {
    abridge(problems, MAX_PROBLEMS, std::convert::identity)
}

impl Reader<'_> {
    /// The error for an argument at `path` whose `name` may mean any of `ids`.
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
        let names = claim.entities().map(|id| Ok((id, self.db.name(id)?)));
        let names = names.collect::<Result<BTreeMap<_, _>>>()?;
        Ok(claim.describe(&|id| names.get(&id).cloned().unwrap_or_default()))
    }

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
