//! Findings, as a rule builds them and as the writer sees them.

use super::{Rewrite, SuggestedFix};
use crate::prose::{Locator, Span};
use crate::statements::Dated;
use crate::story::{ChapterName, EntityId, Established, Severity, Waiver};
use crate::text::{Argument, Message, shorten};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quote {
    pub shown: String,
    /// The passage before it was shortened. Hidden secrets are searched for here, because half of a
    /// secret is a spoiler too.
    pub whole: String,
}

impl Quote {
    pub const MAX_LEN: usize = 200;

    pub fn of(passage: &str) -> Self {
        Self { shown: shorten(passage.trim(), Self::MAX_LEN), whole: passage.trim().to_owned() }
    }
}

/// A finding as a rule reports it, before it has an id and the book's level for the rule.
pub(super) struct RawFinding {
    pub message: Message,
    pub subject: Option<EntityId>,
    pub quote: Quote,
    pub source: Option<ConflictSource>,
    pub fix: Option<SuggestedFix>,
    /// Hashed into the id, to tell findings with the same message key and subject apart. It must
    /// not change when other parts of the chapter are edited. The default is the quote.
    pub identity: Option<String>,
    /// The whole id, for a finding that has one on file.
    pub id: Option<String>,
    /// Caps the severity, even if the book sets the rule to `error`.
    pub max_severity: Severity,
}

impl RawFinding {
    pub fn new(message: Message) -> Self {
        Self {
            message,
            subject: None,
            quote: Quote::default(),
            source: None,
            fix: None,
            identity: None,
            id: None,
            max_severity: Severity::Error,
        }
    }

    pub fn about(self, subject: impl Into<Option<EntityId>>) -> Self {
        Self { subject: subject.into(), ..self }
    }

    pub fn quoting<'a>(self, passage: impl Into<Option<&'a str>>) -> Self {
        Self { quote: Quote::of(passage.into().unwrap_or_default()), ..self }
    }

    pub fn identified_by(self, identity: &str) -> Self {
        Self { identity: Some(identity.to_owned()), ..self }
    }

    pub fn with_id(self, id: &str) -> Self {
        Self { id: Some(id.to_owned()), ..self }
    }

    /// Cites the evidence of the contradicted fact, or `statement` if the fact has none.
    pub fn citing_fact(self, fact: &Established, statement: Message) -> Self {
        let quote = fact.quote.as_ref().map_or(statement.into(), Argument::from);
        Self {
            source: Some(ConflictSource { chapter: fact.chapter.clone(), quote, statement: None }),
            ..self
        }
    }

    pub fn citing_passage(self, chapter: &ChapterName, passage: &str) -> Self {
        let quote = passage.trim().into();
        Self {
            source: Some(ConflictSource { chapter: chapter.clone(), quote, statement: None }),
            ..self
        }
    }

    pub fn citing_statement(self, earlier: &Dated) -> Self {
        let (chapter, quote) = (earlier.chapter.clone(), earlier.quote.trim().into());
        Self {
            source: Some(ConflictSource { chapter, quote, statement: earlier.full_id() }),
            ..self
        }
    }

    pub fn with_fix(self, fix: SuggestedFix) -> Self {
        Self { fix: Some(fix), ..self }
    }

    pub fn at_most(self, max_severity: Severity) -> Self {
        Self { max_severity, ..self }
    }
}

/// The fact that a finding contradicts.
#[derive(Clone, Debug, PartialEq)]
pub struct ConflictSource {
    pub chapter: ChapterName,
    pub quote: Argument,
    /// The id by which it can be dismissed, if it is the server's own reading.
    pub statement: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub id: String,
    pub rule: &'static str,
    pub severity: Severity,
    pub chapter: ChapterName,
    pub subject: Option<EntityId>,
    pub message: Message,
    pub quote: Quote,
    pub source: Option<ConflictSource>,
    pub fix: Option<SuggestedFix>,
}

impl Finding {
    pub fn blocks(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether both quote the same words, against the same chapter.
    pub(super) fn has_passages_of(&self, other: &Self) -> bool {
        let (own, others) = (&self.quote.whole, &other.quote.whole);
        let cited = |finding: &Self| finding.source.as_ref().map(|source| source.chapter.clone());
        cited(self) == cited(other) && (own.contains(others) || others.contains(own))
    }

    /// The habits that it asks to be fixed, the worst first.
    pub fn rewrites(&self) -> &[Rewrite] {
        match &self.fix {
            Some(SuggestedFix::Rewrites(rewrites)) => rewrites,
            _ => &[],
        }
    }

    /// Where the text has its quote, or else each of the examples that it quotes.
    pub fn places(&self, locator: &Locator<'_>) -> Vec<Span> {
        let sentences = self.rewrites().iter().flat_map(|rewrite| &rewrite.sentences);
        let mut quotes = Vec::from_iter(sentences.map(|sentence| sentence.whole.as_str()));
        if quotes.is_empty() {
            if let Some(span) = locator.find(&self.quote.whole) {
                return vec![span];
            }
            quotes.extend(self.quote.whole.lines());
        }
        quotes.into_iter().filter_map(|quote| locator.find(quote)).collect()
    }

    pub fn is_waived_by(&self, waiver: &Waiver) -> bool {
        // A chapter's habits are one finding, so a stored waiver of any one habit covers it.
        let covers_habits = waiver.rule == self.rule && !self.rewrites().is_empty();
        covers_habits || waiver.covers(&self.id, self.rule, self.subject)
    }
}
