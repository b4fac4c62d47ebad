//! The pacing report, and the progress of parts and volumes.

use serde::Serialize;
use strum::VariantArray;

use super::{ChapterView, Snapshot};
use crate::book::Result;
use crate::story::pacing::RedLine;
use crate::story::{ChapterRange, Division, Strand, Tier};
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
    /// How many chapters in the window have this strand.
    pub chapters: usize,
    /// Percentages.
    pub share: usize,
    pub target_share: u32,
    /// Chapters since it was last served; `None` if it never was.
    pub gap: Option<u32>,
}

impl Snapshot<'_> {
    pub fn pacing(&self, window: u32) -> Result<PacingReport> {
        let chapters = self.chapters(window)?;
        let rhythm = self.book.db.rhythm(self.at)?;
        let total: usize = chapters.iter().map(|chapter| chapter.strands.len()).sum();
        let strands = Strand::VARIANTS.iter().map(|&strand| {
            let count = chapters.iter().filter(|chapter| chapter.strands.contains(&strand)).count();
            StrandView {
                strand,
                chapters: count,
                share: (count * 100 + total / 2) / total.max(1),
                target_share: self.book.meta.options.threshold(strand.target_share()),
                gap: rhythm.gaps.iter().find(|(known, _)| *known == strand).map(|(_, gap)| *gap),
            }
        });
        Ok(PacingReport { strands: strands.collect(), red_lines: self.red_lines()?, chapters })
    }

    pub fn red_lines(&self) -> Result<Vec<Message>> {
        let red_lines = self.book.db.rhythm(self.at)?.red_lines(&self.book.meta.options);
        Ok(red_lines.into_iter().map(RedLine::message).collect())
    }

    pub fn progress(&self, tier: Tier) -> Result<Vec<Progress>> {
        let (db, language) = (self.book.db, self.book.meta.language);
        // Only a book with gaps needs its chapters counted.
        let numbers: Vec<u32> = match db.totals(self.at, language)?.chapters == self.number {
            true => (1..=self.number).collect(),
            false => db.lengths(language)?.into_iter().map(|(_, number, _)| number).collect(),
        };
        let up_to = |last: u32| numbers.partition_point(|it| *it <= last.min(self.number)) as u32;
        let progress = db.divisions(tier)?.into_iter().map(|division| {
            let (written, planned) =
                division.range.map_or((0, 0), |ChapterRange { first, last }| {
                    (up_to(last) - up_to(first.saturating_sub(1)), last - first + 1)
                });
            Progress { division, written, planned }
        });
        Ok(progress.collect())
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Progress {
    #[serde(flatten)]
    pub division: Division,
    /// How many chapters of its range are written.
    pub written: u32,
    pub planned: u32,
}
