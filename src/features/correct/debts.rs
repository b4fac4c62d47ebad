//! Correcting a piece of foreshadowing, or recording one.

use super::{Correction, apply, in_story_order};
use crate::book::{Code, Result, Writer};
use crate::msg;
use crate::story::{
    ChapterName, Claim, DebtKind, DebtTerms, EntityId, EntityKind, Outcome, PlacedFact, Position,
};

#[derive(Clone, Copy)]
pub enum DebtNote {
    RealExplanation,
    FalseAssumption,
    Note,
}

/// Only what the author changed. An inner `None` clears the field.
#[derive(Default)]
pub struct DebtEdit {
    pub name: String,
    pub is_new: bool,
    /// By default, a new one is planted in the last chapter.
    pub planted_in: Option<ChapterName>,
    pub kind: Option<DebtKind>,
    pub due: Option<Option<u32>>,
    pub notes: Vec<(DebtNote, Option<String>)>,
    /// How it was closed and, unless that was in the last chapter, where.
    pub closed: Option<Option<(Outcome, Option<ChapterName>)>>,
}

impl DebtEdit {
    /// Later plantings inherit from earlier ones, so a value goes into the last and is cleared in all.
    fn change(&self, terms: &mut DebtTerms, is_last: bool) {
        fn set<T>(field: &mut Option<T>, value: Option<T>, is_last: bool) {
            if is_last || value.is_none() {
                *field = value;
            }
        }
        if let Some(kind) = self.kind {
            set(&mut terms.kind, Some(kind), is_last);
        }
        if let Some(due) = self.due {
            set(&mut terms.planned_payoff, due, is_last);
        }
        for (note, value) in &self.notes {
            let field = match note {
                DebtNote::RealExplanation => &mut terms.real_explanation,
                DebtNote::FalseAssumption => &mut terms.false_assumption,
                DebtNote::Note => &mut terms.note,
            };
            set(field, value.clone(), is_last);
        }
    }
}

pub fn correct_debt(book: &mut Writer, edit: &DebtEdit) -> Result<()> {
    apply(book, None, |correction| {
        let debt = correction.identity(EntityKind::Debt, &edit.name)?;
        let facts = in_story_order(correction.book.db.debt_facts(Some(debt), Position::END)?);
        correction.check_newness(debt, edit.is_new, !facts.is_empty())?;
        let planted = plant(correction, debt, &facts, edit)?;
        let closings = facts.iter().filter(|old| matches!(old.fact.claim, Claim::Closed { .. }));
        let mut closed = closings.clone().next_back().map(|old| old.position);
        if let Some(closing) = &edit.closed {
            correction.retract(closings)?;
            closed = None;
            if let Some((outcome, chapter)) = closing {
                let at = correction.position(chapter.as_ref())?.unwrap_or(correction.present()?);
                correction.add(at, Claim::Closed { debt, outcome: *outcome })?;
                closed = Some(at);
            }
        }
        if closed.is_some_and(|closed| closed < planted) {
            return Err(Code::InvalidArguments.with_message(msg!("correction-closed-early")));
        }
        if let Some(due) = edit.due.flatten()
            && due < correction.book.db.last_number(planted)?
        {
            return Err(Code::InvalidArguments.with_message(msg!("correction-due-early")));
        }
        correction.names.name(debt)
    })
}

/// Returns where the debt is planted.
fn plant(
    correction: &mut Correction<'_>,
    debt: EntityId,
    facts: &[PlacedFact],
    edit: &DebtEdit,
) -> Result<Position> {
    let plantings = Vec::from_iter(facts.iter().filter_map(|old| match &old.fact.claim {
        Claim::Planted { terms, .. } => Some((old, terms.clone())),
        _ => None,
    }));
    let (first, last) = (plantings.first().map(|(old, _)| old.position), plantings.len());
    let at = correction.position(edit.planted_in.as_ref())?.or(first);
    let at = at.unwrap_or(correction.present()?);
    let mut moved = DebtTerms::default();
    for ((old, mut terms), count) in plantings.into_iter().zip(1..) {
        edit.change(&mut terms, count == last);
        if first != Some(at) && (count == 1 || old.position <= at) {
            terms.inherit(&moved);
            moved = terms;
            correction.retract([old])?;
        } else {
            correction.amend(old, Claim::Planted { debt, terms })?;
        }
    }
    if first != Some(at) {
        edit.change(&mut moved, first.is_none());
        correction.add(at, Claim::Planted { debt, terms: moved })?;
    }
    Ok(at)
}
