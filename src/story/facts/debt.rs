//! Debts: foreshadowing, suspense and other promises to the reader.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Canon, Claim, Kind, NameOf, Parts, Repeat, fill};
use crate::msg;
use crate::story::{ChapterName, EntityId, EntityKind, Established, PlacedFact, vocabulary};
use crate::text::Message;

vocabulary!(DebtKind { Foreshadow, Suspense, Cheque, RedHerring });
vocabulary!(Layer { Short, Volume, Part, CrossPart, Book });
vocabulary!(Importance { Low, Normal, High });
vocabulary!(Outcome { Paid, Dropped });
vocabulary!(DebtStatus { Planted, Building, Paid, Dropped });

/// What a planting says about a debt. A later planting amends the fields it gives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DebtTerms {
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<DebtKind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("x-joined" = true))]
    pub layer: Option<Layer>,
    /// Chapter it is due in
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub planned_payoff: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("x-joined" = true))]
    pub importance: Option<Importance>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reader_aware: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub real_explanation: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub false_assumption: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl DebtTerms {
    pub fn inherit(&mut self, earlier: &Self) {
        fill(&mut self.kind, &earlier.kind);
        fill(&mut self.layer, &earlier.layer);
        fill(&mut self.planned_payoff, &earlier.planned_payoff);
        fill(&mut self.importance, &earlier.importance);
        fill(&mut self.reader_aware, &earlier.reader_aware);
        fill(&mut self.real_explanation, &earlier.real_explanation);
        fill(&mut self.false_assumption, &earlier.false_assumption);
        fill(&mut self.note, &earlier.note);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DebtDeltas {
    pub planted: Vec<Planting>,
    pub hinted: Vec<DebtMention>,
    #[schemars(extend("x-names" = true))]
    pub paid: Vec<DebtMention>,
    #[schemars(extend("x-names" = true))]
    pub dropped: Vec<DebtMention>,
}

impl DebtDeltas {
    pub(super) fn extend(&mut self, later: Self) {
        self.planted.extend(later.planted);
        self.hinted.extend(later.hinted);
        self.paid.extend(later.paid);
        self.dropped.extend(later.dropped);
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "name"))]
pub struct Planting {
    pub name: String,
    #[serde(flatten)]
    pub terms: DebtTerms,
    pub evidence: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "name"))]
pub struct DebtMention {
    pub name: String,
    pub evidence: Option<String>,
    #[schemars(extend("x-unlisted" = true))]
    pub reason: Option<String>,
}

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
}

impl Claim {
    pub fn debt(&self) -> Option<EntityId> {
        match self {
            Self::Planted { debt, .. } | Self::Hinted { debt } | Self::Closed { debt, .. } => {
                Some(*debt)
            }
            _ => None,
        }
    }
}

pub(super) struct DebtFacts;

impl Kind for DebtFacts {
    fn parts<'c>(&self, claim: &'c mut Claim) -> Parts<'c> {
        match claim {
            Claim::Planted { debt, terms } => Parts::naming(EntityKind::Debt, [debt])
                .texts(&mut terms.real_explanation)
                .texts(&mut terms.false_assumption)
                .texts(&mut terms.note)
                .due(&mut terms.planned_payoff),
            Claim::Hinted { debt } | Claim::Closed { debt, .. } => {
                Parts::naming(EntityKind::Debt, [debt])
            }
            _ => Parts::default(),
        }
    }

    fn apply(&self, canon: &mut Canon, placed: &PlacedFact) {
        let Some(id) = placed.fact.claim.debt() else { return };
        let debt = canon.debts.entry(id).or_default();
        match &placed.fact.claim {
            Claim::Planted { terms, .. } => {
                debt.planted.get_or_insert_with(|| placed.into());
                let earlier = std::mem::replace(&mut debt.terms, terms.clone());
                debt.terms.inherit(&earlier);
            }
            Claim::Hinted { .. } if debt.hints.last() != Some(&placed.chapter) => {
                debt.hints.push(placed.chapter.clone());
            }
            Claim::Closed { outcome, .. }
                if debt.closed.as_ref().is_none_or(|(earlier, _)| earlier != outcome) =>
            {
                debt.closed = Some((*outcome, placed.chapter.clone()));
            }
            _ => {}
        }
    }

    fn describe(&self, claim: &Claim, name_of: NameOf<'_>) -> Option<Message> {
        let name = name_of(claim.debt()?);
        Some(match claim {
            Claim::Planted { .. } => msg!("fact-planted", name = name),
            Claim::Closed { outcome: Outcome::Paid, .. } => msg!("fact-paid", name = name),
            Claim::Closed { outcome: Outcome::Dropped, .. } => msg!("fact-dropped", name = name),
            _ => msg!("fact-hinted", name = name),
        })
    }

    fn inherit(&self, claim: &mut Claim, earlier: &Claim) {
        if let (Claim::Planted { terms, .. }, Claim::Planted { terms: old, .. }) = (claim, earlier)
        {
            terms.inherit(old);
        }
    }

    fn repeat(&self, claim: &Claim) -> Repeat {
        if matches!(claim, Claim::Hinted { .. }) { Repeat::Change } else { Repeat::Correction }
    }

    fn can_contradict(&self, claim: &Claim) -> bool {
        matches!(claim, Claim::Planted { .. })
    }
}
