//! The gate: rules that compare one chapter with the state of the story before it.

mod rules;
#[cfg(test)]
mod scene;

use std::collections::{BTreeMap, HashSet};

pub use rules::RULES;

use crate::prose::{Document, Locator};
use crate::story::{
    Canon, ChapterName, EntityId, Established, Fact, Level, Options, Severity, Waiver,
};
use crate::text::{Argument, Digest, Message, name_key, shorten};

const LONGEST_QUOTE: usize = 200;

/// A chapter with everything that a rule may look at.
pub struct Submission<'a> {
    pub chapter: &'a ChapterName,
    pub document: &'a Document<'a, EntityId>,
    pub locator: &'a Locator<'a>,
    /// The chapter's facts, in the order they happen.
    pub facts: &'a [Fact],
    /// The state before the chapter, of everyone who speaks and everything that the facts name.
    pub before: &'a Canon,
    pub names: &'a BTreeMap<EntityId, String>,
}

impl Submission<'_> {
    fn name(&self, id: EntityId) -> &str {
        self.names.get(&id).map_or("", String::as_str)
    }

    fn established_by(&self, fact: &Fact) -> Established {
        Established { chapter: self.chapter.clone(), quote: fact.quote().map(str::to_owned) }
    }
}

pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    /// The rule's messages in Fluent syntax, each with a `.hint`.
    pub english: &'static str,
    pub chinese: &'static str,
    check: fn(&Submission<'_>) -> Vec<Flag>,
}

/// What a rule reports.
struct Flag {
    subject: Option<EntityId>,
    message: Message,
    quote: String,
    because: Option<Because>,
    /// Tells this flag from others of its rule and subject, and must survive edits elsewhere.
    identity: String,
    /// The most that the rule's certainty justifies.
    at_most: Severity,
}

impl Flag {
    fn new(subject: Option<EntityId>, message: Message, quote: Option<&str>) -> Self {
        let quote = quote.unwrap_or_default();
        Self {
            subject,
            message,
            quote: shorten(quote, LONGEST_QUOTE),
            because: None,
            identity: name_key(quote),
            at_most: Severity::Error,
        }
    }

    /// Where a fact has no evidence, `statement` stands in for the quote.
    fn because(self, source: &Established, statement: Message) -> Self {
        let quote = source.quote.as_ref().map_or(statement.into(), Argument::from);
        Self { because: Some(Because { chapter: source.chapter.clone(), quote }), ..self }
    }

    fn identified_by(self, identity: &str) -> Self {
        Self { identity: name_key(identity), ..self }
    }

    fn at_most(self, at_most: Severity) -> Self {
        Self { at_most, ..self }
    }
}

/// The fact that a finding contradicts.
#[derive(Clone, Debug, PartialEq)]
pub struct Because {
    pub chapter: ChapterName,
    pub quote: Argument,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub id: String,
    pub rule: &'static str,
    pub severity: Severity,
    pub chapter: ChapterName,
    pub subject: Option<EntityId>,
    pub message: Message,
    pub quote: String,
    pub because: Option<Because>,
}

impl Finding {
    pub fn blocks(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn is_waived_by(&self, waiver: &Waiver) -> bool {
        let same_kind =
            waiver.rule == self.rule && self.subject.is_some() && waiver.subject == self.subject;
        waiver.finding == self.id || (waiver.until.is_some() && same_kind)
    }
}

/// Runs every rule that the book has not turned off. The gravest findings come first.
pub fn review(submission: &Submission<'_>, options: &Options) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in RULES {
        let severity = match options.rules.get(rule.name) {
            None => rule.severity,
            Some(Level::Error) => Severity::Error,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Info) => Severity::Info,
            Some(Level::Off) => continue,
        };
        findings.extend((rule.check)(submission).into_iter().map(|flag| {
            // By name, because a newcomer has no id until the chapter is committed.
            let subject = flag.subject.map(|id| name_key(submission.name(id))).unwrap_or_default();
            let identity =
                Digest::of(format!("{}\n{subject}\n{}", flag.message.key, flag.identity));
            Finding {
                id: format!("{}-{}", rule.name, identity.short()),
                rule: rule.name,
                severity: severity.max(flag.at_most),
                chapter: submission.chapter.clone(),
                subject: flag.subject,
                message: flag.message,
                quote: flag.quote,
                because: flag.because,
            }
        }));
    }
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert(finding.id.clone()));
    findings.sort_by_key(|finding| finding.severity);
    findings
}
