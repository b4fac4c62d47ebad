//! What a rule reports, and what the writer is shown.

use super::SuggestedFix;
use crate::story::{ChapterName, EntityId, Established, Severity, Waiver};
use crate::text::{Argument, Message, name_key, shorten};

#[derive(Clone, Debug, PartialEq)]
pub struct Quote {
    pub shown: String,
    /// What it was cut from. A hidden secret is looked for in this, since half of one is a spoiler too.
    pub whole: String,
}

impl Quote {
    pub const MAX_LEN: usize = 200;

    pub fn of(passage: &str) -> Self {
        Self { shown: shorten(passage.trim(), Self::MAX_LEN), whole: passage.trim().to_owned() }
    }
}

/// What a rule reports.
pub(super) struct RawFinding {
    pub subject: Option<EntityId>,
    pub message: Message,
    pub quote: Quote,
    pub because: Option<ConflictSource>,
    pub offer: Option<SuggestedFix>,
    /// Tells this flag from others of its rule and subject, and must survive edits elsewhere.
    pub identity: String,
    /// The most that the rule's certainty justifies.
    pub at_most: Severity,
}

impl RawFinding {
    pub fn new(subject: Option<EntityId>, message: Message, quote: Option<&str>) -> Self {
        let quote = quote.unwrap_or_default();
        Self {
            subject,
            message,
            quote: Quote::of(quote),
            because: None,
            offer: None,
            identity: name_key(quote),
            at_most: Severity::Error,
        }
    }

    /// Where a fact has no evidence, `statement` stands in for the quote.
    pub fn because(self, source: &Established, statement: Message) -> Self {
        let quote = source.quote.as_ref().map_or(statement.into(), Argument::from);
        Self { because: Some(ConflictSource { chapter: source.chapter.clone(), quote }), ..self }
    }

    pub fn identified_by(self, identity: &str) -> Self {
        Self { identity: name_key(identity), ..self }
    }

    /// Quotes a passage of an earlier chapter.
    pub fn recalling(self, chapter: &ChapterName, passage: &str) -> Self {
        let quote = passage.trim().into();
        Self { because: Some(ConflictSource { chapter: chapter.clone(), quote }), ..self }
    }

    pub fn offering(self, offer: SuggestedFix) -> Self {
        Self { offer: Some(offer), ..self }
    }

    pub fn at_most(self, at_most: Severity) -> Self {
        Self { at_most, ..self }
    }
}

/// The fact that a finding contradicts.
#[derive(Clone, Debug, PartialEq)]
pub struct ConflictSource {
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
    pub quote: Quote,
    pub because: Option<ConflictSource>,
    pub offer: Option<SuggestedFix>,
}

impl Finding {
    pub fn blocks(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn is_waived_by(&self, waiver: &Waiver) -> bool {
        let same_kind = waiver.rule == self.rule && waiver.subject == self.subject;
        waiver.finding == self.id || (waiver.until.is_some() && same_kind)
    }
}
