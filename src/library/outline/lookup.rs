//! From the document that a caller names to the one on file.

use jiff::ZonedDateTime;

use super::Target;
use crate::library::{Book, Code, Error, Result};
use crate::msg;
use crate::store::projection::Document;
use crate::store::workspace::file_stem;
use crate::story::{Change, DocumentKey};
use crate::text::near_matches;

/// A target, resolved.
pub(super) struct Found {
    pub key: DocumentKey,
    /// What must be recorded before the document can be: a new chapter's slot.
    pub opening: Vec<Change>,
    pub current: Option<Document>,
    /// For a draft: the chapter's committed text and its revision.
    pub committed: Option<(Document, u32)>,
}

impl Book<'_> {
    /// The document that `target` means, with any edit to its file adopted.
    pub(in crate::library) fn key_of(&mut self, target: &Target) -> Result<DocumentKey> {
        Ok(self.find(target)?.key)
    }

    pub(super) fn find(&mut self, target: &Target) -> Result<Found> {
        let (mut opening, mut committed) = (Vec::new(), None);
        let key = match target {
            Target::Master => DocumentKey::Master,
            Target::Part(number) => DocumentKey::Part(*number),
            Target::PartSummary(number) => DocumentKey::PartSummary(*number),
            Target::Volume(number) => DocumentKey::Volume(*number),
            Target::VolumeSummary(number) => DocumentKey::VolumeSummary(*number),
            Target::Setting(name) => DocumentKey::Setting(self.setting_name(name)?),
            Target::Memo(name) => {
                let stem = stem_of(name)?;
                stem.parse().map_or(DocumentKey::Memo(stem), DocumentKey::Note)
            }
            Target::Note(date) => {
                DocumentKey::Note(date.unwrap_or_else(|| ZonedDateTime::now().date()))
            }
            Target::Outline(name) | Target::Text(name) | Target::Committed(name) => {
                let place = self.story_place(name)?;
                let id = place.chapter.slot.id;
                opening = place.opening();
                if matches!(target, Target::Outline(_)) {
                    DocumentKey::Outline(id)
                } else {
                    if let (Some(text), _) = self.texts(&place)? {
                        committed = Some((text, self.db.chapter_by_id(id)?.revision));
                    }
                    DocumentKey::Draft(id)
                }
            }
        };
        let current = if opening.is_empty() && !matches!(target, Target::Committed(_)) {
            self.document(&key)?
        } else {
            None
        };
        Ok(Found { key, opening, current, committed })
    }

    /// The setting on file that `name` means, or the file name that a new one gets.
    fn setting_name(&mut self, name: &str) -> Result<String> {
        let stem = self.setting_on_file(stem_of(name)?)?;
        if stem != name {
            self.notify(msg!("arg-read-as", path = "name", given = name, value = &stem));
        }
        Ok(stem)
    }

    pub(in crate::library) fn not_found(
        &self,
        target: &Target,
        key: &DocumentKey,
    ) -> Result<Error> {
        let label = match target {
            Target::Text(name) | Target::Committed(name) => return self.not_committed(name),
            Target::Outline(name) => msg!("doc-outline", chapter = name),
            _ => self.label(key)?,
        };
        let error = Code::NotFound.with_message(msg!("document-not-found", document = label));
        let Target::Setting(name) = target else { return Ok(error) };
        Ok(error.suggesting(near_matches(name, self.setting_names()?.iter().map(String::as_str))))
    }
}

fn stem_of(name: &str) -> Result<String> {
    let stem = Some(file_stem(name.trim().trim_end_matches(".md"))).filter(|own| !own.is_empty());
    stem.ok_or_else(|| Code::InvalidArguments.with_message(msg!("bad-setting-name", name = name)))
}
