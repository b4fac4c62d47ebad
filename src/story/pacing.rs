//! The balance of the three strands, and the red lines that they should not cross.

use strum::VariantArray;

use super::{Options, Strand, Threshold};
use crate::msg;
use crate::text::Message;

/// Where the strands stand after some numbered chapter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rhythm {
    /// Chapters since each strand was last served. A strand the book never used is not listed.
    pub gaps: Vec<(Strand, u32)>,
    /// The latest chapters in a row that served the main plot alone.
    pub quest_run: u32,
    /// How many chapters follow the last one that has no strand on file, and so may have served any.
    pub since_unlabelled: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RedLine {
    QuestRun { chapters: u32 },
    Absent { strand: Strand, chapters: u32 },
}

impl RedLine {
    pub fn message(self) -> Message {
        match self {
            Self::QuestRun { chapters } => msg!("quest-run", count = chapters),
            Self::Absent { strand, chapters } => {
                msg!("strand-absent", strand = strand, count = chapters)
            }
        }
    }

    /// The strand that is missing.
    pub fn strand(self) -> Option<Strand> {
        match self {
            Self::QuestRun { .. } => None,
            Self::Absent { strand, .. } => Some(strand),
        }
    }
}

impl Rhythm {
    /// Where the strands stand after one more chapter, which serves `strands`.
    pub fn after(&self, strands: &[Strand]) -> Self {
        let gaps = self.gaps.iter().filter(|(strand, _)| !strands.contains(strand));
        Self {
            gaps: gaps.map(|&(strand, gap)| (strand, gap + 1)).collect(),
            quest_run: if strands == [Strand::Quest] { self.quest_run + 1 } else { 0 },
            since_unlabelled: self.since_unlabelled.map(|count| count + 1),
        }
    }

    pub fn red_lines(&self, options: &Options) -> Vec<RedLine> {
        let run = (self.quest_run > options.threshold(Threshold::QuestRun))
            .then_some(RedLine::QuestRun { chapters: self.quest_run });
        let absences = self
            .gaps
            .iter()
            .map(|&(strand, gap)| (strand, gap.min(self.since_unlabelled.unwrap_or(gap))))
            .filter(|(strand, gap)| *gap >= options.threshold(strand.longest_gap()))
            .map(|(strand, chapters)| RedLine::Absent { strand, chapters });
        run.into_iter().chain(absences).collect()
    }
}

impl Strand {
    fn longest_gap(self) -> Threshold {
        match self {
            Self::Quest => Threshold::QuestGap,
            Self::Fire => Threshold::FireGap,
            Self::Constellation => Threshold::ConstellationGap,
        }
    }

    pub fn target_share(self) -> Threshold {
        match self {
            Self::Quest => Threshold::QuestShare,
            Self::Fire => Threshold::FireShare,
            Self::Constellation => Threshold::ConstellationShare,
        }
    }

    /// Without duplicates and in a fixed order, so that repeating a call changes nothing.
    pub fn distinct(strands: &[Self]) -> Vec<Self> {
        Self::VARIANTS.iter().copied().filter(|strand| strands.contains(strand)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_crossed_at_their_thresholds() {
        let lines = |gap, quest_run| {
            Rhythm { gaps: vec![(Strand::Fire, gap)], quest_run, since_unlabelled: None }
                .red_lines(&Options::default())
        };
        assert_eq!(lines(9, 5), []);
        let absent = RedLine::Absent { strand: Strand::Fire, chapters: 10 };
        assert_eq!(lines(10, 6), [RedLine::QuestRun { chapters: 6 }, absent]);
    }
}
