//! The pacing report, and correcting a chapter's strands.

use serde::Serialize;
use strum::VariantArray;

use super::places::canon_has_no_text;
use super::query::Snapshot;
use super::{Book, ChapterView, Result, Role};
use crate::story::pacing::{RedLine, Rhythm};
use crate::story::{Change, ChapterName, DocumentKey, Operation, Position, Strand};
use crate::text::Message;

pub struct PacingReport {
    pub chapters: Vec<ChapterView>,
    pub strands: Vec<StrandView>,
    pub red_lines: Vec<Message>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StrandView {
    pub strand: Strand,
    /// Those of the window that serve it.
    pub chapters: usize,
    /// Percentages.
    pub share: usize,
    pub target_share: u32,
    /// Chapters since it was last served; `None` if it never was.
    pub gap: Option<u32>,
}

impl Snapshot<'_, '_> {
    pub fn pacing(&self, window: u32) -> Result<PacingReport> {
        let (chapters, rhythm) = (self.chapters(window)?, self.book.rhythm(self.at)?);
        let servings: usize = chapters.iter().map(|chapter| chapter.strands.len()).sum();
        let strands = Strand::VARIANTS.iter().map(|&strand| {
            let count = chapters.iter().filter(|chapter| chapter.strands.contains(&strand)).count();
            StrandView {
                strand,
                chapters: count,
                share: (count * 100 + servings / 2) / servings.max(1),
                target_share: self.book.meta.options.figure(strand.target_share()),
                gap: rhythm.gaps.iter().find(|(known, _)| *known == strand).map(|(_, gap)| *gap),
            }
        });
        Ok(PacingReport { strands: strands.collect(), red_lines: self.red_lines()?, chapters })
    }

    pub(super) fn red_lines(&self) -> Result<Vec<Message>> {
        Ok(self
            .book
            .rhythm(self.at)?
            .red_lines(&self.book.meta.options)
            .into_iter()
            .map(RedLine::message)
            .collect())
    }
}

impl Book<'_> {
    pub(super) fn rhythm(&self, at: Position) -> Result<Rhythm> {
        let (db, number) = (self.db, self.db.last_number(at)?);
        let served = db.last_served(at)?.into_iter();
        let gaps =
            served.map(|(strand, at)| Ok((strand, number.saturating_sub(db.last_number(at)?))));
        Ok(Rhythm { gaps: gaps.collect::<Result<_>>()?, quest_run: db.quest_run(at)? })
    }

    /// Returns the chapter's revision.
    pub fn set_strands(&mut self, name: &ChapterName, strands: &[Strand]) -> Result<u32> {
        self.require(Role::Writer)?;
        self.notice_edits(&DocumentKey::Text(self.committed(name)?.slot.id))?;
        let chapter = self.committed(name)?;
        if chapter.slot.is_canon() {
            return Err(canon_has_no_text());
        }
        let (mut head, strands) = (chapter.head, Strand::distinct(strands));
        if head.strands == strands {
            return Ok(chapter.revision);
        }
        head.strands = strands;
        let revision = self.unused_revision(chapter.slot.id)?;
        self.record(
            Operation::Pacing,
            None,
            vec![Change::Revision { chapter: chapter.slot.id, revision, head }],
        )?;
        Ok(revision)
    }
}
