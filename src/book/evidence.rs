//! Finding a chapter's evidence again in a new text.

use super::describe::some_of;
use super::{Reader, Result};
use crate::msg;
use crate::prose::{Locator, mentions};
use crate::story::{Attribute, Claim, EntityKind, Fact, List, Mode};

/// The share of a quote's letters that may change before it counts as gone.
const SMALL_EDIT: f64 = 0.2;

impl Reader<'_> {
    /// Moves each fact's evidence to the new text. Returns those that stand, and the events whose
    /// evidence has gone.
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
        let (mut standing, mut orphaned, mut reworded) = (Vec::new(), Vec::new(), Vec::new());
        // Evidence that has gone keeps its order, just after the last that was found.
        let mut reached = 0;
        facts.sort_by_key(Fact::order);
        let (before, mut outlasting) = (facts.clone(), Vec::new());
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
                None if was_there => match self.without_evidence(&fact, &before)? {
                    Some(lasting) => {
                        // A writer who cannot see a secret cannot judge whether to retract it.
                        if !matches!(fact.claim, Claim::Secret { .. }) {
                            outlasting.push(self.describe_with_id(&fact)?);
                        }
                        standing.push(lasting);
                    }
                    None => orphaned.push(fact),
                },
                None => standing.push(fact),
            }
        }
        standing.sort_by_key(|fact| fact.id);
        if !reworded.is_empty() {
            self.notify(msg!("evidence-reworded", facts = some_of(reworded)));
        }
        if !outlasting.is_empty() {
            self.notify(msg!("facts-outlast-evidence", facts = some_of(outlasting)));
        }
        Ok((standing, orphaned))
    }

    /// What is left of `fact` once its sentence has gone: nothing of an event, but all of what says
    /// who someone is or how the world stands. `chapter` has the facts of its chapter.
    pub fn without_evidence(&self, fact: &Fact, chapter: &[Fact]) -> Result<Option<Fact>> {
        let key = fact.claim.key();
        let mut same_key = chapter.iter().filter(|other| other.claim.key() == key);
        let lasts = match &fact.claim {
            Claim::Protagonist { .. }
            | Claim::Attribute { attribute: Attribute::Gender | Attribute::Role, .. }
            | Claim::Detail { .. }
            | Claim::Gains { list: List::Aliases | List::Excludes | List::Mistaken, .. }
            | Claim::Relationship { .. }
            | Claim::PowerSystem { .. }
            | Claim::World { .. }
            | Claim::Term { .. }
            | Claim::Secret { .. }
            | Claim::Knowledge { mode: Mode::Knows | Mode::Unaware, .. } => true,
            // What a newcomer arrives with describes them. Any later change is an event.
            Claim::Attribute { attribute: Attribute::Realm, .. }
            | Claim::Gains { list: List::Abilities, .. } => {
                same_key.clone().all(|other| other.order() >= fact.order())
                    && self.introduces(fact)?
            }
            Claim::Attribute {
                attribute: Attribute::Location | Attribute::Condition | Attribute::ReturnCondition,
                ..
            }
            | Claim::Appears { .. }
            | Claim::Status { .. }
            | Claim::Gains { list: List::Items, .. }
            | Claim::Loses { .. }
            | Claim::Event { .. }
            | Claim::Planted { .. }
            | Claim::Hinted { .. }
            | Claim::Closed { .. }
            | Claim::Knowledge { mode: Mode::Learn | Mode::Use | Mode::Reveal, .. }
            | Claim::Quantity { .. } => false,
        };
        // With no place in the text it would come last, and undo what followed it.
        let early = matches!(fact.claim, Claim::Knowledge { mode: Mode::Unaware, .. })
            || same_key.any(|other| other.order() > fact.order());
        Ok(lasts.then(|| Fact { evidence: None, early, ..fact.clone() }))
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
