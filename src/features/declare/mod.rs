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
    /// Keys that were declared, even if they produced no fact, such as an unchanged list.
    keys: BTreeSet<FactKey>,
    /// The characters who are in the chapter. Each gets an appearance.
    present: BTreeSet<EntityId>,
    retained: series::Retained,
}

impl Declarations {
    pub fn replaces(&self, fact: &Fact) -> bool {
        self.keys.contains(&fact.claim.key()) && !self.retained.facts.contains(&fact.id)
    }

    /// The stored facts that are kept beside a new change of the same thing.
    pub fn joined(&self) -> &BTreeSet<FactId> {
        &self.retained.joined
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

    /// Also returns the viewpoint character. One error lists every name that cannot be used.
    pub fn declare(
        &mut self,
        deltas: &Deltas,
        pov: Option<&str>,
    ) -> Result<(Declarations, Option<EntityId>)> {
        self.deltas(deltas)?;
        let pov = pov.map(|name| self.names.mentioned_person(name, "pov")).transpose()?.flatten();
        self.declarations.present.extend(pov);
        self.declarations.retained =
            series::Retained::among(self.kept, &self.declarations.facts, &mut self.notices);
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

    /// Adds a list entry only if it is new, so that a chapter that repeats a list does not become
    /// its source. Either way, the key counts as declared.
    fn add_if(&mut self, is_new: bool, claim: Claim, support: &Support) -> Result<()> {
        self.declarations.keys.insert(claim.key());
        if is_new { self.add(claim, support) } else { Ok(()) }
    }
}

/// The most facts that one commit may declare.
pub const MAX_FACTS: usize = 5_000;
