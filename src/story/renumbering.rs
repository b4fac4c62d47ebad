//! What happens to chapter numbers when a chapter is inserted, deleted or moved. Gaps are kept.

use super::ChapterRange;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Renumbering {
    Insert(u32),
    Delete(u32),
    Move { from: u32, to: u32 },
}

impl Renumbering {
    /// No number below this one changes.
    pub fn lowest(self) -> u32 {
        match self {
            Self::Insert(at) | Self::Delete(at) => at,
            Self::Move { from, to } => from.min(to),
        }
    }

    /// The chapter's new number. What was due in a deleted chapter is due in the one that follows.
    pub fn number(self, number: u32) -> u32 {
        match self {
            Self::Insert(at) if number >= at => number.saturating_add(1),
            Self::Delete(at) if number > at => number - 1,
            Self::Move { from, to } if number == from => to,
            Self::Move { from, to } if from < number && number <= to => number - 1,
            Self::Move { from, to } if to <= number && number < from => number + 1,
            _ => number,
        }
    }

    /// A volume's new range: its own chapters, and one that is inserted or moved into it.
    pub fn range(self, range: ChapterRange) -> Option<ChapterRange> {
        let arriving = match self {
            Self::Insert(at) | Self::Move { to: at, .. } => Some(at),
            Self::Delete(_) => None,
        };
        self.staying(range, arriving.filter(|at| range.contains(*at)))
    }

    /// Where the chapters of `range` are afterwards, except one that is deleted or moved away.
    pub fn chapters(self, range: ChapterRange) -> Option<ChapterRange> {
        let follows = match self {
            Self::Move { from, to } if range.contains(from) => {
                Some(to).filter(|to| range.contains(*to) || range.first == range.last)
            }
            _ => None,
        };
        self.staying(range, follows)
    }

    fn staying(self, range: ChapterRange, added: Option<u32>) -> Option<ChapterRange> {
        let leaving = match self {
            Self::Insert(_) => None,
            Self::Delete(at) | Self::Move { from: at, .. } => Some(at),
        };
        let ChapterRange { first, last } = range;
        let ends = [first, first.saturating_add(1), last.saturating_sub(1), last].into_iter();
        let staying = ends.filter(|end| range.contains(*end) && Some(*end) != leaving);
        let numbers = staying.map(|end| self.number(end)).chain(added);
        Some(ChapterRange { first: numbers.clone().min()?, last: numbers.max()? })
    }
}

#[cfg(test)]
mod tests {
    use super::Renumbering::*;
    use super::*;

    #[test]
    fn volumes_stay_side_by_side() {
        let volumes = |renumbering: Renumbering| {
            ["1-5", "6-10"].map(|range| {
                renumbering.range(ChapterRange::parse(range).unwrap()).unwrap().to_string()
            })
        };
        assert_eq!(volumes(Insert(6)), ["1-5", "6-11"]);
        assert_eq!(volumes(Insert(5)), ["1-6", "7-11"]);
        assert_eq!(volumes(Delete(5)), ["1-4", "5-9"]);
        assert_eq!(volumes(Move { from: 2, to: 5 }), ["1-5", "6-10"]);
        assert_eq!(volumes(Move { from: 2, to: 6 }), ["1-4", "5-10"]);
        assert_eq!(volumes(Move { from: 6, to: 5 }), ["1-6", "7-10"]);
        assert_eq!(Delete(3).range(ChapterRange { first: 3, last: 3 }), None);
    }
}
