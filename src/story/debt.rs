use super::{ChapterName, Claim, DebtTerms, Established, Outcome, PlacedFact, vocabulary};

vocabulary!(DebtStatus { Planted, Building, Paid, Dropped });

/// A promise to the reader at one point of the story.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Debt {
    /// Absent when the planting was retracted and later chapters still refer to it.
    pub planted: Option<Established>,
    pub terms: DebtTerms,
    pub hints: Vec<ChapterName>,
    pub closed: Option<(Outcome, ChapterName)>,
}

impl Debt {
    pub fn status(&self) -> DebtStatus {
        match self.closed {
            Some((Outcome::Paid, _)) => DebtStatus::Paid,
            Some((Outcome::Dropped, _)) => DebtStatus::Dropped,
            None if self.hints.is_empty() => DebtStatus::Planted,
            None => DebtStatus::Building,
        }
    }

    pub(super) fn apply(&mut self, placed: &PlacedFact) {
        match &placed.fact.claim {
            Claim::Planted { terms, .. } => {
                self.planted.get_or_insert_with(|| placed.into());
                let earlier = std::mem::replace(&mut self.terms, terms.clone());
                self.terms.inherit(&earlier);
            }
            Claim::Hinted { .. } if self.hints.last() != Some(&placed.chapter) => {
                self.hints.push(placed.chapter.clone());
            }
            Claim::Closed { outcome, .. }
                if self.closed.as_ref().is_none_or(|(earlier, _)| earlier != outcome) =>
            {
                self.closed = Some((*outcome, placed.chapter.clone()));
            }
            _ => {}
        }
    }
}
