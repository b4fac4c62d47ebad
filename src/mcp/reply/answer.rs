//! Ending a call: its reply or refusal in the form asked for, with notices and the status line.

use serde_json::{Value, json};

use super::{Body, Reply};
use crate::features::check;
use crate::i18n;
use crate::i18n::{Localizer, Redactor};
use crate::library::{BookStatus, Code, Error, Result};
use crate::mcp::call::Call;
use crate::msg;
use crate::story::BookId;
use crate::text::{Language, Message};

/// Programs page only what is very long.
const JSON_PAGE: usize = 200_000;
const MAX_NOTICES: usize = 30;
/// Room for the line that says how to go on.
const CURSOR_ROOM: usize = 100;

/// What goes back to the client.
pub struct Answer {
    pub text: String,
    /// Set if the call failed.
    pub error: Option<Code>,
    pub(in crate::mcp) book: Option<BookId>,
    bad_news: bool,
}

impl Answer {
    /// False if the call failed, or ran and found the book unsound.
    pub fn is_good_news(&self) -> bool {
        self.error.is_none() && !self.bad_news
    }
}

impl Call<'_> {
    pub fn finish(mut self, outcome: Result<Reply>) -> Answer {
        if outcome.is_ok() {
            self.ignore_as_of();
        }
        let error = outcome.as_ref().err().map(|error| error.code);
        let mut reply = outcome.unwrap_or_else(|error| self.error(&error));
        self.redact(&mut reply);
        let bad_news = reply.bad_news;
        Answer {
            text: if self.common.json { self.json(reply) } else { self.markdown(reply) },
            error,
            book: self.context.status.map(|standing| standing.id),
            bad_news,
        }
    }

    /// The whole of a reply as Markdown, for a prompt or a resource, which have no pages or notices.
    pub fn plain(&mut self, mut reply: Reply) -> String {
        self.common.json = false;
        self.redact(&mut reply);
        let body = reply.body.page(0, usize::MAX).markdown;
        let parts = reply.head.into_iter().chain([body]).filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join("\n")
    }

    pub fn usual_brief(&self) -> usize {
        self.presentation.brief_chars.unwrap_or(default_budget(self.language()))
    }

    /// The characters that a reply may have.
    pub fn whole_budget(&self, default: usize) -> usize {
        let budget = self.common.max_chars.map_or(default, |chars| chars as usize);
        // A CJK character takes three bytes; English has its curly quotes and dashes.
        let tenths_of_a_byte = if self.language() == Language::English { 11 } else { 30 };
        let shown =
            self.client.reply_bytes.map(|bytes| bytes.saturating_mul(10) / tenths_of_a_byte);
        budget.min(shown.unwrap_or(usize::MAX))
    }

    /// Those that it may spend on its own content.
    pub fn budget(&self, default: usize) -> usize {
        let closing = if self.common.json { 0 } else { self.closing().chars().count() + 2 };
        self.whole_budget(default).saturating_sub(closing)
    }

    fn error(&self, error: &Error) -> Reply {
        let localizer = self.localizer();
        let (message, hint) = (localizer.say(&error.message), localizer.hint(&error.message));
        let details: Vec<String> =
            error.details.iter().map(|detail| localizer.explain(detail)).collect();
        let whole = [std::slice::from_ref(&message), &details].concat().join("\n");
        let reply =
            Reply::new(json!({ "error": { "code": error.code, "message": whole, "hint": hint } }))
                .line(localizer.say(&msg!("failed", why = error.message.clone())))
                .bullets(&details)
                .line(hint);
        if error.findings.is_empty() {
            return reply;
        }
        reply.rows(
            "findings",
            error.findings.iter().map(|finding| check::row(localizer, finding, &[])),
        )
    }

    fn cursor(&self) -> usize {
        self.common.cursor.unwrap_or(0) as usize
    }

    fn notices(&self) -> Vec<String> {
        self.context.notices.iter().map(|notice| self.localizer().explain(notice)).collect()
    }

    fn json(&self, reply: Reply) -> String {
        let body = if let Body::Markdown(_) = reply.body { Body::None } else { reply.body };
        let page = body.page(self.cursor(), self.budget(JSON_PAGE));
        let mut object = Value::Object(reply.fields);
        if !reply.segments.is_empty() {
            object["segments"] = json!(reply.segments);
        }
        if let Some((key, value)) = page.field {
            object[key] = value;
        }
        if let Some(next) = page.next {
            object["cursor"] = next.into();
            object["total"] = page.total.into();
        }
        if let Some(standing) = &self.context.status {
            object["bookId"] = json!(standing.id);
        }
        object["notices"] = self.notices().into();
        object.to_string()
    }

    fn markdown(&self, reply: Reply) -> String {
        let segments: String = reply.segments.iter().map(|segment| segment.text.as_str()).collect();
        let head = [reply.head.join("\n"), segments].join("\n").trim_matches('\n').to_owned();
        let budget = self
            .budget(default_budget(self.language()))
            .saturating_sub(head.chars().count() + CURSOR_ROOM);
        let page = reply.body.page(self.cursor(), budget);
        let more = page
            .next
            .map(|next| self.localizer().say(&msg!("more", cursor = next, total = page.total)));
        let parts = [head, page.markdown, more.unwrap_or_default(), self.closing()];
        parts
            .iter()
            .map(|part| part.trim_matches('\n'))
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    /// The notices and the status line.
    fn closing(&self) -> String {
        let (localizer, notices) = (self.localizer(), self.notices());
        let mut lines = Vec::new();
        if !notices.is_empty() {
            let more = notices.len().saturating_sub(MAX_NOTICES);
            let more = (more > 0).then(|| localizer.say(&msg!("and-more", count = more)));
            lines.push(localizer.say(&msg!("notices")));
            lines.extend(
                notices
                    .into_iter()
                    .take(MAX_NOTICES)
                    .chain(more)
                    .map(|notice| format!("- {notice}")),
            );
            lines.push(String::new());
        }
        let standing = self.context.status.as_ref().filter(|_| self.presentation.status_footer);
        lines.extend(standing.map(|standing| localizer.say(&status_line(standing))));
        lines.join("\n")
    }
}

/// What a refusal says and its way out, for a program that speaks English.
pub fn in_english(error: &Error) -> (String, String) {
    let redactor = Redactor::default();
    let localizer = Localizer::new(Language::English, &redactor);
    let details = error.details.iter().map(|detail| localizer.explain(detail));
    let message: Vec<_> = [localizer.say(&error.message)].into_iter().chain(details).collect();
    (message.join(" "), localizer.hint(&error.message))
}

/// About the same number of tokens in any language.
fn default_budget(language: Language) -> usize {
    if language == Language::English { 20_000 } else { 8000 }
}

fn status_line(standing: &BookStatus) -> Message {
    msg!(
        "status-line",
        book = standing.id.as_str(),
        chapters = standing.chapters,
        length = i18n::length(standing.words, standing.language),
        next = standing.next_chapter,
        debts = standing.open_debts,
    )
}
