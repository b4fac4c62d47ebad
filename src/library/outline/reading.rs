//! Reading one document, and listing them all.

use super::lookup::Found;
use super::{Listed, Target, Written};
use crate::library::places::not_reached;
use crate::library::{Book, Result};
use crate::prose::Length;
use crate::store::projection::{Document, DocumentInfo};
use crate::story::{ChapterName, DocumentKey};

impl Book<'_> {
    pub fn read(&mut self, target: &Target) -> Result<Written> {
        let Found { key, current, committed, .. } = self.find(target)?;
        let is_draft = matches!(key, DocumentKey::Draft(_)) && current.is_some();
        let division = self.division(&key)?;
        let (key, revision, text) = match (current, committed) {
            (Some(Document { info, text }), _) => (info.key, info.revision, text),
            (None, Some((Document { info, text }, revision))) => (info.key, revision, text),
            // A part or a volume may be laid out before it has an outline.
            (None, None) if division.is_some() && !key.is_summary() => (key, 0, String::new()),
            (None, None) => return Err(self.not_found(target, &key)?),
        };
        let words = Length::of(&text, self.meta.language).words;
        Ok(Written {
            label: self.label(&key)?,
            file: self.path_of(&key)?,
            revision,
            words,
            text,
            is_draft,
            division,
        })
    }

    /// As [`Self::read`], refusing prose from after chapter `as_of`.
    pub fn read_as_of(&mut self, target: &Target, as_of: Option<&ChapterName>) -> Result<Written> {
        self.check_reached(target, as_of)?;
        self.read(target)
    }

    /// Looks from chapter `as_of`, and refuses a `target` that is prose from after it.
    pub(in crate::library) fn check_reached(
        &mut self,
        target: &Target,
        as_of: Option<&ChapterName>,
    ) -> Result<()> {
        let at = self.as_of(as_of)?;
        match (target, as_of) {
            (Target::Text(name) | Target::Committed(name), Some(as_of))
                if self.place(name)?.chapter.slot.position > at =>
            {
                Err(not_reached(name, as_of))
            }
            _ => Ok(()),
        }
    }

    pub fn list(&mut self, as_of: Option<&ChapterName>) -> Result<Vec<Listed>> {
        let at = self.as_of(as_of)?;
        let mut listed = Vec::new();
        for info in self.db.documents()? {
            let chapter = info.key.chapter().map(|id| self.db.chapter_by_id(id)).transpose()?;
            let position = chapter.as_ref().map(|chapter| chapter.slot.position);
            if position.is_none_or(|position| position <= at) {
                let (label, file) = (self.label(&info.key)?, self.path_of(&info.key)?);
                let name = chapter.map_or(ChapterName::CANON, |chapter| chapter.slot.name);
                let DocumentInfo { key, revision, origin, .. } = info;
                listed.push((
                    position,
                    Listed { target: Target::of(key, name), label, file, revision, origin },
                ));
            }
        }
        listed.sort_by_cached_key(|(position, listed)| (*position, listed.file.clone()));
        Ok(listed.into_iter().map(|(_, listed)| listed).collect())
    }
}
