//! Finding a chapter's evidence again in a new text.

use super::describe::some_of;
use super::{Book, Result};
use crate::msg;
use crate::prose::{Locator, mentions};
use crate::story::{EntityKind, Fact};

/// The share of a quote's letters that may change before it counts as gone.
const SMALL_EDIT: f64 = 0.2;

impl Book<'_> {
    /// Moves each fact's evidence to the new text. Returns those that stand, and those whose
    /// evidence has gone.
    pub(super) fn follow_evidence(
        &mut self,
        mut facts: Vec<Fact>,
        locator: &Locator<'_>,
    ) -> Result<(Vec<Fact>, Vec<Fact>)> {
        let has_evidence = facts.iter().any(|fact| fact.evidence.is_some());
        let cast = if has_evidence { self.db.names(EntityKind::Character)? } else { Vec::new() };
        let people = |quote: &str| {
            mentions(quote, &cast).into_iter().map(|mention| mention.person).collect::<Vec<_>>()
        };
        let (mut standing, mut orphaned, mut reworded) = (Vec::new(), Vec::new(), Vec::new());
        // Evidence that has gone keeps its order, just after the last that was found.
        let mut reached = 0;
        facts.sort_by_key(Fact::order);
        for mut fact in facts {
            let Some(evidence) = &mut fact.evidence else {
                standing.push(fact);
                continue;
            };
            let exact = locator.find(&evidence.quote);
            // Another name is a small edit to a sentence, and makes it another fact.
            let span = exact.clone().or_else(|| {
                let similar = locator.find_similar(&evidence.quote, SMALL_EDIT)?;
                (people(locator.slice(similar.clone())) == people(&evidence.quote))
                    .then_some(similar)
            });
            let was_there = evidence.at.or(evidence.near).is_some();
            evidence.at = span.as_ref().map(|span| span.start);
            evidence.near = (was_there && span.is_none()).then_some(reached);
            reached = evidence.at.map_or(reached, |at| at + 1);
            match span.map(|span| locator.slice(span)) {
                Some(quote) => {
                    quote.clone_into(&mut evidence.quote);
                    if exact.is_none() {
                        reworded.push(msg!(
                            "with-aside",
                            name = self.describe_with_id(&fact)?,
                            aside = quote
                        ));
                    }
                    standing.push(fact);
                }
                None if was_there => orphaned.push(fact),
                None => standing.push(fact),
            }
        }
        standing.sort_by_key(|fact| fact.id);
        if !reworded.is_empty() {
            self.notify(msg!("evidence-reworded", facts = some_of(reworded)));
        }
        Ok((standing, orphaned))
    }
}
