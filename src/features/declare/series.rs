//! A chapter may change one thing several times. Declaring one of the changes keeps the others.

use std::collections::{BTreeMap, BTreeSet};

use super::Declared;
use crate::story::facts::Repeat;
use crate::story::{Evidence, Fact, FactId, FactKey};
use crate::text::Message;

type Likeness<'a> = &'a dyn Fn(&Fact, &Declared) -> bool;

/// The stored facts that stay although their key is declared again.
#[derive(Default)]
pub struct Retained {
    pub facts: BTreeSet<FactId>,
    /// Those of them that a new change is added beside.
    pub joined: BTreeSet<FactId>,
}

impl Retained {
    pub fn among(kept: &[Fact], declared: &[Declared], notices: &mut Vec<Message>) -> Self {
        let mut series: BTreeMap<FactKey, (Vec<&Fact>, Vec<&Declared>)> = BTreeMap::new();
        for new in declared {
            series.entry(new.claim.key()).or_default().1.push(new);
        }
        for old in kept {
            series.entry(old.claim.key()).and_modify(|(stored, _)| stored.push(old));
        }
        let mut retained = Self::default();
        for (stored, declared) in series.into_values() {
            retained.add(stored, declared, notices);
        }
        retained
    }

    fn add(
        &mut self,
        mut stored: Vec<&Fact>,
        mut declared: Vec<&Declared>,
        notices: &mut Vec<Message>,
    ) {
        let Some(repeat) = stored.first().map(|old| old.claim.repeat()) else { return };
        // A whole list already includes the entries that it keeps.
        if repeat == Repeat::WholeList {
            return;
        }
        let adds_up = matches!(repeat, Repeat::Sum | Repeat::Series);
        let is_placed = |new: &&Declared| new.support.offset().is_some();
        // A value with no evidence says how things stand after the chapter.
        if !adds_up && !declared.iter().any(is_placed) {
            return;
        }
        let is_alone = stored.len() == 1;
        let likenesses: [Likeness<'_>; 4] = [
            &|old, new| overlap(old, new) && old.claim == new.claim,
            &|old, new| overlap(old, new) && old.claim.is_increase() == new.claim.is_increase(),
            &overlap,
            &|old, new| old.claim == new.claim && (adds_up || is_alone || old.offset().is_none()),
        ];
        // Each declaration replaces the stored fact that is most like it.
        for is_like in likenesses {
            declared.retain(|new| {
                let Some(place) = stored.iter().position(|old| is_like(old, new)) else {
                    return true;
                };
                let old = stored.remove(place);
                // The same amount with another quote is more often a requote than a second change.
                if are_apart(old.evidence.as_ref(), new.support.evidence.as_ref()) == Some(true) {
                    notices.extend(new.claim.counted_once_notice());
                }
                false
            });
        }
        if declared.iter().all(|new| new.claim.is_bare_balance()) && !declared.is_empty() {
            // A balance replaces stored balances, and keeps the changes that lead to it.
            stored.retain(|old| !old.claim.states_balance());
        } else if !declared.is_empty() {
            let is_added =
                matches!(repeat, Repeat::Change | Repeat::Sum) && declared.iter().all(is_placed);
            stored.retain(|old| is_added && old.offset().is_some());
            self.joined.extend(stored.iter().map(|old| old.id));
        }
        self.facts.extend(stored.iter().map(|old| old.id));
    }
}

/// Whether two quotes do not overlap. `None` unless both are in the text.
pub fn are_apart(one: Option<&Evidence>, other: Option<&Evidence>) -> Option<bool> {
    let span =
        |evidence: Option<&Evidence>| Some((evidence?.at?, evidence?.at? + evidence?.quote.len()));
    let ((start, end), (other_start, other_end)) = span(one).zip(span(other))?;
    Some(end <= other_start || other_end <= start)
}

fn overlap(old: &Fact, new: &Declared) -> bool {
    are_apart(old.evidence.as_ref(), new.support.evidence.as_ref()) == Some(false)
}
