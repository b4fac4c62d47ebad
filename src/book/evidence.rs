//! Finding a chapter's evidence again in a new text.

use super::describe::some_of;
use super::{Reader, Result};
use crate::msg;
use crate::prose::{Locator, mentions};
use crate::story::facts::OnEvidenceLoss;
use crate::story::{Claim, EntityKind, Fact};

/// The share of a quote's letters that may change before it counts as gone.
const MAX_EDITED_SHARE: f64 = 0.2;

impl Reader<'_> {
    /// Moves each fact's evidence to the new text. Returns the facts that remain, and the events
    /// whose evidence has gone.
    pub fn follow_evidence(
        &self,
        mut facts: Vec<Fact>,
        locator: &Locator<'_>,
    ) -> Result<(Vec<Fact>, Vec<Fact>)> {
        let has_evidence = facts.iter().any(|fact| fact.evidence.is_some());
        let cast = if has_evidence { self.db.names(EntityKind::Character)? } else { Vec::new() };
        let people = |quote: &str| {
            mentions(quote, &cast).into_iter().map(|mention| mention.person).collect::<Vec<_>>()
        };
        let (mut remaining, mut orphaned) = (Vec::new(), Vec::new());
        let (mut reworded, mut outlasting) = (Vec::new(), Vec::new());
        // Evidence that has gone keeps its order, just after the last that was found.
        let mut last_found = 0;
        facts.sort_by_key(Fact::order);
        let before = facts.clone();
        for mut fact in facts {
            let Some(evidence) = &mut fact.evidence else {
                remaining.push(fact);
                continue;
            };
            let exact = locator.find(&evidence.quote);
            // Changing a name is a small edit, but the sentence then says something else.
            let span = exact.clone().or_else(|| {
                let similar = locator.find_similar(&evidence.quote, MAX_EDITED_SHARE)?;
                (people(locator.slice(similar.clone())) == people(&evidence.quote))
                    .then_some(similar)
            });
            let was_there = evidence.at.or(evidence.near).is_some();
            evidence.at = span.as_ref().map(|span| span.start);
            evidence.near = (was_there && span.is_none()).then_some(last_found);
            last_found = evidence.at.map_or(last_found, |at| at + 1);
            match span.map(|span| locator.slice(span)) {
                Some(quote) => {
                    quote.clone_into(&mut evidence.quote);
                    if exact.is_none() {
                        let name = self.describe_with_id(&fact)?;
                        reworded.push(msg!("with-aside", name = name, aside = quote));
                    }
                    remaining.push(fact);
                }
                None if was_there => match self.without_evidence(&fact, &before)? {
                    Some(lasting) => {
                        // A writer who cannot see a secret cannot judge whether to retract it.
                        if !matches!(fact.claim, Claim::Secret { .. }) {
                            outlasting.push(self.describe_with_id(&fact)?);
                        }
                        remaining.push(lasting);
                    }
                    None => orphaned.push(fact),
                },
                None => remaining.push(fact),
            }
        }
        remaining.sort_by_key(|fact| fact.id);
        if !reworded.is_empty() {
            self.notify(msg!("evidence-reworded", facts = some_of(reworded)));
        }
        if !outlasting.is_empty() {
            self.notify(msg!("facts-outlast-evidence", facts = some_of(outlasting)));
        }
        Ok((remaining, orphaned))
    }

    /// `fact` without its evidence, or `None` if it goes with its sentence. `chapter` has all the
    /// facts of its chapter.
    pub fn without_evidence(&self, fact: &Fact, chapter: &[Fact]) -> Result<Option<Fact>> {
        let key = fact.claim.key();
        let mut same_key = chapter.iter().filter(|other| other.claim.key() == key);
        let lasts = match fact.claim.on_evidence_loss() {
            OnEvidenceLoss::Retract => false,
            OnEvidenceLoss::Keep => true,
            OnEvidenceLoss::KeepForNewcomer => {
                same_key.all(|other| other.order() >= fact.order()) && self.introduces(fact)?
            }
        };
        Ok(lasts.then(|| fact.without_evidence(chapter)))
    }

    /// Whether the person that a stored fact is about enters the story in its chapter.
    fn introduces(&self, fact: &Fact) -> Result<bool> {
        let Some((who, chapter)) = fact.claim.character().zip(self.db.chapter_of(fact.id)?) else {
            return Ok(false);
        };
        let before = self.db.chapter_by_id(chapter)?.slot.position.before();
        Ok(!self.db.is_on_file(who, before)?)
    }
}
