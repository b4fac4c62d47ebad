//! Ending a call: its reply or error in the form asked for, with notices and the status line.

use serde_json::{Value, json};

use super::{Body, Reply};
use crate::features::check;
use crate::i18n::{self, Localizer, Redactor};
use crate::library::{BookStatus, Code, Error, Result};
use crate::mcp::call::Call;
use crate::msg;
use crate::story::BookId;
use crate::text::{Language, Message};

/// The size of a JSON page in characters. It is large because programs read JSON.
const JSON_PAGE_CHARS: usize = 200_000;
const MAX_NOTICES: usize = 30;
/// Characters kept free for the line that gives the next cursor.
pub(super) const CURSOR_LINE_CHARS: usize = 100;

/// What goes back to the client.
pub struct Answer {
    pub text: String,
    /// Set if the call failed.
    pub error: Option<Code>,
    /// The whole error, for a transport that needs more than its code.
    pub cause: Option<Error>,
    pub(in crate::mcp) book: Option<BookId>,
    has_problems: bool,
}

impl Answer {
    /// False if the call failed, or if it found something wrong with the book.
    pub fn succeeded(&self) -> bool {
        self.error.is_none() && !self.has_problems
    }
}

impl Call<'_> {
    pub fn finish(mut self, outcome: Result<Reply>) -> Answer {
        if outcome.is_ok() {
            self.ignore_as_of();
        }
        let cause = outcome.as_ref().err().cloned();
        let mut reply = outcome.unwrap_or_else(|error| self.error_reply(&error));
        self.redact(&mut reply);
        let has_problems = reply.has_problems;
        Answer {
            text: if self.common.json { self.json(reply) } else { self.markdown(reply) },
            error: cause.as_ref().map(|error| error.code),
            cause,
            book: self.context.status.map(|status| status.id),
            has_problems,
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

    pub fn default_brief_budget(&self) -> usize {
        self.presentation.brief_chars.unwrap_or(default_budget(self.language()))
    }

    /// The most characters that the whole reply may have.
    pub fn whole_budget(&self, default: usize) -> usize {
        let budget = self.common.max_chars.map_or(default, |chars| chars as usize);
        // A CJK character takes three bytes; English has its curly quotes and dashes.
        let bytes_per_ten_chars = if self.language() == Language::English { 11 } else { 30 };
        let shown =
            self.client.reply_bytes.map(|bytes| bytes.saturating_mul(10) / bytes_per_ten_chars);
        budget.min(shown.unwrap_or(usize::MAX))
    }

    /// The characters left for content, after the notices and the status line.
    pub fn budget(&self, default: usize) -> usize {
        let footer = if self.common.json { 0 } else { self.footer().chars().count() + 2 };
        self.whole_budget(default).saturating_sub(footer)
    }

    fn error_reply(&self, error: &Error) -> Reply {
        let localizer = self.localizer();
        let message = localizer.say(&error.message);
        let hint = localizer.hint(&error.message);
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
        let page = body.page(self.cursor(), self.budget(JSON_PAGE_CHARS));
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
        if let Some(status) = &self.context.status {
            object["bookId"] = json!(status.id);
        }
        object["notices"] = self.notices().into();
        object.to_string()
    }

    fn markdown(&self, reply: Reply) -> String {
        let segments: String = reply.segments.iter().map(|segment| segment.text.as_str()).collect();
        let head = [reply.head.join("\n"), segments].join("\n").trim_matches('\n').to_owned();
        let appended = reply.appendix.chars().count();
        let budget = self
            .budget(default_budget(self.language()) + appended)
            .saturating_sub(head.chars().count() + appended + CURSOR_LINE_CHARS);
        let page = reply.body.page(self.cursor(), budget);
        let more = page.next.map(|next| self.say(msg!("more", cursor = next, total = page.total)));
        let parts = [head, page.markdown, more.unwrap_or_default(), reply.appendix, self.footer()];
        parts
            .iter()
            .map(|part| part.trim_matches('\n'))
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    /// The notices and the status line.
    fn footer(&self) -> String {
        let notices = self.notices();
        let mut lines = Vec::new();
        if !notices.is_empty() {
            let shown = self.localizer().abridged(notices, MAX_NOTICES);
            lines.push(self.say(msg!("notices")));
            lines.extend(shown.iter().map(|notice| format!("- {notice}")));
            lines.push(String::new());
        }
        let status = self.context.status.as_ref().filter(|_| self.presentation.status_footer);
        lines.extend(status.map(|status| self.say(status_line(status))));
        lines.join("\n")
    }
}

/// An error's message and hint in English, for `webnovelctl` and the HTTP API.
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

fn status_line(status: &BookStatus) -> Message {
    msg!(
        "status-line",
        book = status.id.as_str(),
        chapters = status.chapters,
        length = i18n::length(status.words, status.language),
        next = status.next_chapter,
        debts = status.open_debts,
    )
}
