//! Turning what a writer declares, by name, into the facts of one chapter.

mod ledgers;
mod lists;
mod merge;
mod names;
mod people;
mod series;

pub use merge::{add_appearances, merge};
pub use names::{MAX_NAME_LEN, Names, identify};

use std::collections::BTreeSet;

use crate::book::{Code, Error, Result};
use crate::msg;
use crate::prose::Locator;
use crate::store::projection::Projection;
use crate::story::deltas::Deltas;
use crate::story::{Claim, EntityId, Evidence, Fact, FactId, FactKey, Slot};
use crate::text::{Language, Message};

/// A fact that has no id yet.
pub struct Declared {
    claim: Claim,
    support: Support,
}

/// The evidence and reason that all facts of one entry share.
#[derive(Clone, Default)]
pub struct Support {
    evidence: Option<Evidence>,
    reason: Option<String>,
}

impl Support {
    fn offset(&self) -> Option<usize> {
        self.evidence.as_ref()?.at
    }
}

#[derive(Default)]
pub struct Declarations {
    facts: Vec<Declared>,
    /// Keys that were declared, even where that came to no fact, such as an unchanged list.
    keys: BTreeSet<FactKey>,
    /// Those who are in the chapter, and so must be on file.
    present: BTreeSet<EntityId>,
    spared: series::Spared,
}

impl Declarations {
    pub fn replaces(&self, fact: &Fact) -> bool {
        self.keys.contains(&fact.claim.key()) && !self.spared.facts.contains(&fact.id)
    }

    /// The facts that stand beside a new change of the same thing.
    pub fn joined(&self) -> &BTreeSet<FactId> {
        &self.spared.joined
    }
}

pub struct Declarer<'a> {
    db: &'a Projection,
    slot: &'a Slot,
    locator: &'a Locator<'a>,
    /// The chapter's facts so far.
    kept: &'a [Fact],
    pub names: Names<'a>,
    pub notices: Vec<Message>,
    declarations: Declarations,
    holdings: lists::Holdings,
}

impl<'a> Declarer<'a> {
    pub fn new(
        db: &'a Projection,
        language: Language,
        slot: &'a Slot,
        locator: &'a Locator<'a>,
        kept: &'a [Fact],
    ) -> Result<Self> {
        Ok(Self {
            db,
            slot,
            locator,
            kept,
            names: Names::new(db, language, slot.position.before())?,
            notices: Vec::new(),
            declarations: Declarations::default(),
            holdings: lists::Holdings::default(),
        })
    }

    /// Returns the viewpoint character too. Every name that cannot be used is refused at once.
    pub fn declare(
        &mut self,
        deltas: &Deltas,
        pov: Option<&str>,
    ) -> Result<(Declarations, Option<EntityId>)> {
        self.terms(&deltas.terms)?;
        self.people(deltas)?;
        self.world(&deltas.world)?;
        self.timeline(&deltas.timeline)?;
        self.debts(&deltas.foreshadowing)?;
        self.secrets(&deltas.secrets)?;
        self.knowledge(&deltas.knowledge)?;
        self.quantities(&deltas.quantities)?;
        let pov = pov.map(|name| self.names.mentioned_person(name, "pov")).transpose()?.flatten();
        self.declarations.present.extend(pov);
        self.declarations.spared =
            series::Spared::among(self.kept, &self.declarations.facts, &mut self.notices);
        self.notices.append(&mut self.names.notices);
        if !self.names.problems.is_empty() {
            return Err(Error::arguments(std::mem::take(&mut self.names.problems)));
        }
        Ok((std::mem::take(&mut self.declarations), pov))
    }

    fn support(&mut self, evidence: &Option<String>, reason: &Option<String>) -> Support {
        let evidence = evidence.as_ref().and_then(|quote| {
            if self.slot.is_canon() {
                self.notices.push(msg!("canon-has-no-evidence"));
                return None;
            }
            let span = self.locator.find(quote);
            let quote = span.clone().map_or(quote.as_str(), |span| self.locator.slice(span));
            Some(Evidence { quote: quote.to_owned(), at: span.map(|span| span.start), near: None })
        });
        Support { evidence, reason: reason.clone() }
    }

    fn add(&mut self, claim: Claim, support: &Support) -> Result<()> {
        if self.declarations.facts.len() >= MAX_FACTS {
            return Err(Code::Limit.with_message(msg!("too-many-facts", limit = MAX_FACTS)));
        }
        self.declarations.keys.insert(claim.key());
        self.declarations.facts.push(Declared { claim, support: support.clone() });
        Ok(())
    }

    /// Adds a list entry only if it is news, so that a chapter which repeats a list does not
    /// become its source.
    fn add_if(&mut self, is_news: bool, claim: Claim, support: &Support) -> Result<()> {
        self.declarations.keys.insert(claim.key());
        if is_news { self.add(claim, support) } else { Ok(()) }
    }
}

/// The most facts that one commit may declare.
pub const MAX_FACTS: usize = 5_000;
