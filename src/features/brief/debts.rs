//! The promises that this chapter should think of.

use std::cmp::Reverse;

use super::BriefBuilder;
use crate::book::Result;
use crate::features::query::DebtView;
use crate::prose::{Locator, Span};
use crate::store::search::{Analyzer, Query, around, excerpt};
use crate::story::{ChapterId, DocumentKey, EntityId, Threshold};

const MAX_DEBTS: usize = 10;
const MAX_ALSO_DUE: usize = 12;
const MAX_COMING: usize = 5;
/// With no outline to choose by, the last few that were planted are listed.
const MAX_LATEST: usize = 6;
/// In chapters. A debt that is overdue for longer is only counted, unless the outline speaks of it.
const MAX_OVERDUE: u32 = 50;
const MAX_PASSAGES: usize = 5;
/// Bytes on each side of the evidence, well beyond what is shown.
const NEARBY: usize = 1200;

pub struct Debts {
    pub listed: Vec<Due>,
    /// The next few that are due too, by name.
    pub also_due: Vec<String>,
    /// If there are none of those, the next few to fall due.
    pub coming: Vec<String>,
    pub others_open: usize,
}

pub struct Due {
    pub debt: DebtView,
    /// Where it was planted.
    pub passage: Option<String>,
}

impl BriefBuilder<'_> {
    /// Those that the outline speaks of, then those due nearest to this chapter: old, abandoned
    /// ones must not hide what is due today.
    pub fn debts(&self, touched: &[EntityId]) -> Result<Debts> {
        let horizon = self.number + self.book().meta.options.threshold(Threshold::DueSoon);
        let mut live = self.db().without_maybe_paid(self.open_debts.clone(), self.snapshot.at)?;
        live.retain(|(id, due)| {
            !touched.contains(id) && due.is_none_or(|due| due + MAX_OVERDUE >= self.number)
        });
        live.extend(self.open_debts.iter().filter(|(id, _)| touched.contains(id)));
        let mut latest = Vec::from_iter(live.iter().map(|(id, _)| *id));
        latest.sort_unstable_by_key(|id| Reverse(*id));
        latest.truncate(if self.has_outline { 0 } else { MAX_LATEST });
        let (mut open, later): (Vec<_>, Vec<_>) = live.into_iter().partition(|(id, due)| {
            touched.contains(id) || due.map_or(latest.contains(id), |due| due <= horizon)
        });
        open.sort_by_key(|(id, due)| {
            let distance = due.map_or(u32::MAX, |due| due.abs_diff(self.number));
            (distance > 0 && !touched.contains(id), distance, *id)
        });
        if !self.has_outline {
            // One that is only planned has no outline to call for it.
            let planned = self.db().facts_of(ChapterId::CANON)?;
            open.retain(|(id, due)| {
                due.is_some_and(|due| due <= horizon)
                    || planned.iter().all(|fact| fact.claim.debt() != Some(*id))
            });
        }
        let mut listed: Vec<Due> = Vec::new();
        for (id, _) in open.iter().take(MAX_DEBTS) {
            for debt in self.snapshot.debt_views(Some(*id))? {
                // Without evidence the passage is a guess, and a note says more.
                let is_wanted = debt.evidence.is_some() || debt.note.is_none();
                let passage =
                    (is_wanted && listed.len() < MAX_PASSAGES).then(|| self.planting(&debt));
                let mut passage = passage.transpose()?.flatten();
                passage.take_if(|passage| {
                    listed.iter().any(|other| other.passage.as_ref() == Some(passage))
                });
                listed.push(Due { passage, debt });
            }
        }
        let names = |debts: &[(EntityId, _)], most| -> Result<Vec<String>> {
            debts.iter().take(most).map(|(id, _)| Ok(self.db().name(*id)?)).collect()
        };
        let also_due = names(open.get(MAX_DEBTS..).unwrap_or_default(), MAX_ALSO_DUE)?;
        let coming = names(&later, if also_due.is_empty() { MAX_COMING } else { 0 })?;
        let others_open = self.open_debts.len() - listed.len() - also_due.len() - coming.len();
        Ok(Debts { listed, also_due, coming, others_open })
    }

    /// The sentences around its evidence, or else those that share most with its name.
    fn planting(&self, debt: &DebtView) -> Result<Option<String>> {
        let chapter = debt.planted_chapter.as_ref().map(|name| self.db().chapter(name));
        let Some(chapter) = chapter.transpose()?.flatten() else { return Ok(None) };
        let text = self.db().text(&DocumentKey::Text(chapter.slot.id))?.unwrap_or_default();
        let (redactor, language) = (&self.snapshot.redactor, self.book().meta.language);
        if let Some(quote) = &debt.evidence {
            let Some(Span { start: at, .. }) = Locator::new(&text).find(quote) else {
                return Ok(None);
            };
            let start = text.floor_char_boundary(at.saturating_sub(NEARBY));
            let nearby =
                redactor.redact(&text[start..text.floor_char_boundary(at + quote.len() + NEARBY)]);
            return Ok(Locator::new(&nearby).find(quote).map(|span| around(&nearby, span)));
        }
        let query = Query::read(&debt.name, Analyzer { exact_script: false }, language, &[], &[]);
        Ok(excerpt(&redactor.redact(&text), &query.strict()))
    }
}
