//! What undo needs: for each change, the change that would reverse it.

use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::sql::{Json, json};
use super::{DocumentInfo, Projection, Result};
use crate::story::{Change, ChangeKey, ChapterHead, DocumentKey, Operation, Origin};
use crate::text::Digest;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prior {
    /// A document, whose text is stored once under its digest.
    Text {
        key: DocumentKey,
        origin: Origin,
        title: Option<String>,
        digest: Digest,
    },
    Other(Change),
    /// The book's settings and locks, which undo leaves as they are.
    Lasting,
}

impl Prior {
    pub fn key(&self) -> Option<ChangeKey> {
        match self {
            Self::Text { key, .. } => Some(ChangeKey::Document(key.clone())),
            Self::Other(change) => Some(change.key()),
            Self::Lasting => None,
        }
    }
}

impl Projection {
    /// The current state of whatever `key` names.
    pub fn prior(&self, key: &ChangeKey) -> Result<Prior> {
        let change = match key.clone() {
            ChangeKey::Book | ChangeKey::Lock(_) => return Ok(Prior::Lasting),
            ChangeKey::Document(key) => match self.document_info(&key)? {
                Some(DocumentInfo { key, origin, title, digest, .. }) => {
                    return Ok(Prior::Text { key, origin, title, digest });
                }
                None => Change::Discard { key },
            },
            ChangeKey::Event(key) => {
                self.workflow_event(&key)?.map_or(Change::RemoveEvent(key), Change::Event)
            }
            ChangeKey::Baseline => Change::Baseline(self.baseline()?),
            ChangeKey::Division(tier, number) => self
                .bodies(
                    "SELECT body FROM divisions WHERE tier = ? AND number = ?",
                    params![tier.as_str(), number],
                )?
                .pop()
                .map_or(Change::Undivide { tier, number }, Change::Division),
            ChangeKey::Memory(memory) => self
                .bodies("SELECT body FROM memories WHERE id = ?", [memory])?
                .pop()
                .map_or(Change::Forget { memory }, Change::Memory),
            ChangeKey::Entity(id) => self
                .optional("SELECT kind, name FROM entities WHERE id = ?", [id], |row| {
                    Ok(Change::Entity { id, kind: row.get(0)?, name: row.get(1)? })
                })?
                .unwrap_or(Change::Unname { id }),
            ChangeKey::Slot(chapter) => {
                self.slot(chapter)?.map_or(Change::Unslot { chapter }, Change::Slot)
            }
            ChangeKey::Revision(chapter) => {
                let (revision, head) = self
                    .find_chapter(chapter)?
                    .map_or((0, ChapterHead::default()), |found| (found.revision, found.head));
                Change::Revision { chapter, revision, head }
            }
            ChangeKey::Fact(fact) => self
                .optional("SELECT chapter, body FROM facts WHERE id = ?", [fact], |row| {
                    Ok(Change::Fact { chapter: row.get(0)?, fact: json(row, 1)? })
                })?
                .unwrap_or(Change::Retract { fact }),
            ChangeKey::Waiver(chapter, finding) => self
                .bodies(
                    "SELECT body FROM waivers WHERE chapter = ? AND finding = ?",
                    params![chapter, finding],
                )?
                .pop()
                .map_or(Change::Unwaive { chapter, finding }, Change::Waiver),
            ChangeKey::OpenFinding(chapter, finding) => self
                .bodies(
                    "SELECT body FROM open_findings WHERE chapter = ? AND finding = ?",
                    params![chapter, finding],
                )?
                .pop()
                .map_or(Change::Settle { chapter, finding }, Change::OpenFinding),
        };
        Ok(Prior::Other(change))
    }

    /// What the entries after `record` changed, as it was before each, in order.
    pub fn priors_after(&self, record: u64, only: Option<Operation>) -> Result<Vec<Prior>> {
        let lists: Vec<Json<Vec<Prior>>> = self.column(
            "SELECT priors FROM entries WHERE seq > ? AND operation = ifnull(?, operation) ORDER BY seq",
            params![record.cast_signed(), only.map(Operation::as_str)],
        )?;
        Ok(lists.into_iter().flat_map(|list| list.0).collect())
    }
}
