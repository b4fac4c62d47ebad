//! An outdated sentence as a reply shows it.

use serde_json::json;

use crate::book::{Reader, Result};
use crate::features::query::Row;
use crate::features::search::source_label;
use crate::i18n::{Localizer, Redactor};
use crate::msg;
use crate::story::{Cause, ChapterName, Outdated, Severity, Slot, SourceKey, SourceKind};
use crate::text::{Argument, Message, shorten};

const MAX_QUOTE_LEN: usize = 200;

pub struct OutdatedView {
    id: String,
    source: Option<SourceKind>,
    label: Argument,
    /// The source's, or for a source that has none, the one that changed.
    chapter: Option<ChapterName>,
    quote: String,
    cause: Message,
}

impl OutdatedView {
    /// `text` is the source's. `changed` is the chapter that changed, if it may not be stored yet.
    pub(super) fn of(
        book: &Reader,
        outdated: &Outdated,
        text: &str,
        changed: Option<&Slot>,
    ) -> Result<Self> {
        let Outdated { id, source, .. } = outdated;
        let redactor = book.redactor()?;
        let subject = match source {
            SourceKey::Document(key) => key.subject().to_owned(),
            SourceKey::Character(id) | SourceKey::Term(id) => book.db.name(*id)?,
            _ => String::new(),
        };
        // Whether a sentence gives a secret away may depend on the headings above it.
        let is_shown = redactor.redact_about(&subject, text).contains(&outdated.quote);
        let quote = if is_shown { &outdated.quote } else { Redactor::MARK };
        let chapter = match changed {
            Some(slot) => (&slot.name).into(),
            None => book.chapter_label(outdated.chapter)?,
        };
        let cause = match is_shown {
            true => wording(&outdated.cause, chapter, &redactor),
            // Its words would tell what the hidden sentence is about.
            false => msg!("outdated-hidden", chapter = chapter),
        };
        let slot = book.db.slot(source.chapter().unwrap_or(outdated.chapter))?;
        Ok(Self {
            id: format!("outdated:{id}"),
            source: source.kind(),
            label: source_label(book, source)?,
            chapter: slot.or(changed.cloned()).map(|slot| slot.name),
            quote: shorten(quote, MAX_QUOTE_LEN),
            cause,
        })
    }

    pub fn summary(&self) -> Message {
        let (label, cause) = (self.label.clone(), self.cause.clone());
        msg!("outdated", source = label, quote = &self.quote, cause = cause)
    }

    /// It has the fields of a finding, since `impact` lists both.
    pub fn row(&self, localizer: Localizer<'_>) -> Row {
        let json = json!({
            "id": self.id,
            "rule": "outdated",
            "severity": Severity::Warning,
            "chapter": self.chapter,
            "message": localizer.say(&self.cause),
            "quote": self.quote,
            "because": null,
            "hint": localizer.say(&msg!("outdated-way-out")),
            "source": self.source,
            "label": localizer.spell(self.label.clone()),
        });
        Row::new(localizer.say(&self.summary()), &json)
    }
}

fn wording(cause: &Cause, chapter: Argument, redactor: &Redactor) -> Message {
    match cause {
        Cause::Value { name, was, now: Some(now) } => {
            let now = redactor.redact_about(name, now).into_owned();
            msg!("outdated-replaced", chapter = chapter, was = was, now = now)
        }
        Cause::Name { was, now: Some(now) } => {
            msg!("outdated-replaced", chapter = chapter, was = was, now = now)
        }
        Cause::Value { was, .. } | Cause::Name { was, .. } => {
            msg!("outdated-removed", chapter = chapter, was = was)
        }
        Cause::Dead { name } => msg!("outdated-dead", chapter = chapter, name = name),
        Cause::Alive { name } => msg!("outdated-alive", chapter = chapter, name = name),
        Cause::Unwritten { planned } => {
            msg!("outdated-unwritten", chapter = chapter, planned = planned)
        }
    }
}
