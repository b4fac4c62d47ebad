//! The two forms of a reply, Markdown and JSON, with paging, notices and the status line.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::call::Call;
use super::{findings, lines};
use crate::library::{Code, Refusal, Result, Standing, Veil};
use crate::msg;
use crate::story::BookId;
use crate::text::{Language, Message};
use crate::voice::Voice;

/// Programs page only what is very long.
const JSON_PAGE: usize = 200_000;
const MOST_ASIDE: usize = 500;
pub const SHOWN_ASIDE: usize = 8;
const MOST_NOTICES: usize = 30;
/// Room for the line that says how to go on.
const CURSOR_ROOM: usize = 100;

/// What goes back to the client.
pub struct Answer {
    pub text: String,
    /// Set if the call failed.
    pub refusal: Option<Code>,
    pub(super) book: Option<BookId>,
    bad_news: bool,
}

impl Answer {
    /// False if the call failed, or ran and found the book unsound.
    pub fn is_good_news(&self) -> bool {
        self.refusal.is_none() && !self.bad_news
    }
}

/// A tool's result in both forms.
#[derive(Default)]
pub struct Reply {
    head: Vec<String>,
    fields: Map<String, Value>,
    /// The tool has covered whatever must be covered in `fields`.
    is_covered: bool,
    body: Body,
    bad_news: bool,
}

/// The part of a reply that can be long, and so is paged.
#[derive(Default)]
enum Body {
    #[default]
    None,
    Rows(&'static str, Vec<Row>),
    /// Shown as it is: the tool has covered whatever must be covered.
    Text(String),
    /// The Markdown form of what JSON has among its fields.
    Markdown(String),
}

pub struct Row {
    pub line: String,
    json: Value,
}

impl Row {
    pub fn new(line: String, json: &impl Serialize) -> Self {
        Self { line, json: json!(json) }
    }
}

impl Reply {
    /// `fields` must come out as a JSON object.
    pub fn new(fields: impl Serialize) -> Self {
        let fields = if let Value::Object(fields) = json!(fields) { fields } else { Map::new() };
        Self { fields, ..Self::default() }
    }

    pub fn line(self, line: String) -> Self {
        self.lines([line])
    }

    pub fn lines(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.head.extend(lines);
        self
    }

    pub fn rows(self, key: &'static str, rows: impl IntoIterator<Item = Row>) -> Self {
        Self { body: Body::Rows(key, rows.into_iter().collect()), ..self }
    }

    /// A second list, which is not paged. Markdown shows its start under `heading`, if it has any.
    pub fn aside(mut self, key: &str, heading: String, rows: &[Row]) -> Self {
        self.fields.insert(
            key.to_owned(),
            rows.iter().take(MOST_ASIDE).map(|row| row.json.clone()).collect(),
        );
        self.fields.insert(format!("{key}Total"), rows.len().into());
        let shown = rows.iter().take(SHOWN_ASIDE).map(|row| format!("- {}", row.line));
        self.lines((!rows.is_empty()).then_some(heading)).lines(shown)
    }

    pub fn text(self, text: String) -> Self {
        Self { body: Body::Text(text), ..self }
    }

    pub fn markdown_text(self, text: String) -> Self {
        Self { body: Body::Markdown(text), ..self }
    }

    pub fn covered(self) -> Self {
        Self { is_covered: true, ..self }
    }

    pub fn with_bad_news(self, bad_news: bool) -> Self {
        Self { bad_news, ..self }
    }
}

/// One page of a body.
struct Page {
    markdown: String,
    field: Option<(&'static str, Value)>,
    next: Option<usize>,
    total: usize,
}

impl Body {
    /// At least one row or character, so that paging always ends.
    fn page(self, cursor: usize, budget: usize) -> Page {
        match self {
            Self::None => Page { markdown: String::new(), field: None, next: None, total: 0 },
            Self::Text(text) | Self::Markdown(text) => {
                let total = text.chars().count();
                let page: String = text.chars().skip(cursor).take(budget.max(1)).collect();
                let next = Some(cursor + budget.max(1)).filter(|&next| next < total);
                Page { field: Some(("text", page.as_str().into())), markdown: page, next, total }
            }
            Self::Rows(key, rows) => {
                let (total, mut used) = (rows.len(), 0);
                let fits = |row: &Row| {
                    let is_first = used == 0;
                    used += row.line.chars().count() + 3;
                    is_first || used <= budget
                };
                let (lines, items): (Vec<_>, Vec<_>) = rows
                    .into_iter()
                    .skip(cursor)
                    .take_while(fits)
                    .map(|row| (format!("- {}", row.line), row.json))
                    .unzip();
                let next = Some(cursor + lines.len()).filter(|&next| next < total);
                Page { markdown: lines.join("\n"), field: Some((key, items.into())), next, total }
            }
        }
    }
}

impl Call<'_> {
    pub fn finish(mut self, outcome: Result<Reply>) -> Answer {
        if self.common.as_of.take().is_some() && outcome.is_ok() {
            self.report.notices.push(msg!("arg-ignored", path = "asOf"));
        }
        let refusal = outcome.as_ref().err().map(|refusal| refusal.code);
        let reply = outcome.unwrap_or_else(|refusal| self.refusal(&refusal));
        let bad_news = reply.bad_news;
        Answer {
            text: if self.common.json { self.json(reply) } else { self.markdown(reply) },
            refusal,
            book: self.report.standing.map(|standing| standing.id),
            bad_news,
        }
    }

    pub fn usual_brief(&self) -> usize {
        self.presentation.brief_chars.unwrap_or(default_budget(self.language()))
    }

    /// The characters that a reply may have.
    pub fn whole_budget(&self, default: usize) -> usize {
        let budget = self.common.max_chars.map_or(default, |chars| chars as usize);
        // A CJK character takes three bytes; English has its curly quotes and dashes.
        let tenths = if self.language() == Language::English { 11 } else { 30 };
        budget.min(
            self.client.reply_bytes.map_or(usize::MAX, |bytes| bytes.saturating_mul(10) / tenths),
        )
    }

    /// Those that it may spend on its own content.
    pub fn budget(&self, default: usize) -> usize {
        let closing = if self.common.json { 0 } else { self.closing().chars().count() + 2 };
        self.whole_budget(default).saturating_sub(closing)
    }

    fn refusal(&self, refusal: &Refusal) -> Reply {
        let voice = self.voice();
        let (message, hint) = (voice.say(&refusal.message), voice.hint(&refusal.message));
        let details: Vec<String> =
            refusal.details.iter().map(|detail| voice.explain(detail)).collect();
        let whole = [std::slice::from_ref(&message), &details].concat().join("\n");
        let reply = Reply::new(
            json!({ "error": { "code": refusal.code, "message": whole, "hint": hint } }),
        )
        .line(voice.say(&msg!("failed", why = refusal.message.clone())))
        .lines(details.iter().map(|detail| format!("- {detail}")))
        .line(hint);
        if refusal.findings.is_empty() {
            return reply;
        }
        reply.rows(
            "findings",
            refusal.findings.iter().map(|finding| findings::row(voice, finding, &[])),
        )
    }

    fn cursor(&self) -> usize {
        self.common.cursor.unwrap_or(0) as usize
    }

    fn notices(&self) -> Vec<String> {
        self.report.notices.iter().map(|notice| self.voice().explain(notice)).collect()
    }

    fn json(&self, reply: Reply) -> String {
        let body = if let Body::Markdown(_) = reply.body { Body::None } else { reply.body };
        let page = body.page(self.cursor(), self.budget(JSON_PAGE));
        let mut object = Value::Object(reply.fields);
        if !reply.is_covered {
            self.voice().cover_json(&mut object);
        }
        if let Some((key, mut value)) = page.field {
            if value.is_array() {
                self.voice().cover_json(&mut value);
            }
            object[key] = value;
        }
        if let Some(next) = page.next {
            object["cursor"] = next.into();
            object["total"] = page.total.into();
        }
        if let Some(standing) = &self.report.standing {
            object["bookId"] = json!(standing.id);
        }
        object["notices"] = self.notices().into();
        object.to_string()
    }

    fn markdown(&self, reply: Reply) -> String {
        let head = reply.head.join("\n");
        let budget = self
            .budget(default_budget(self.language()))
            .saturating_sub(head.chars().count() + CURSOR_ROOM);
        let page = reply.body.page(self.cursor(), budget);
        let more = page
            .next
            .map(|next| self.voice().say(&msg!("more", cursor = next, total = page.total)));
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
        let (voice, notices) = (self.voice(), self.notices());
        let mut lines = Vec::new();
        if !notices.is_empty() {
            let more = notices.len().saturating_sub(MOST_NOTICES);
            let more = (more > 0).then(|| voice.say(&msg!("and-more", count = more)));
            lines.push(voice.say(&msg!("notices")));
            lines.extend(
                notices
                    .into_iter()
                    .take(MOST_NOTICES)
                    .chain(more)
                    .map(|notice| format!("- {notice}")),
            );
            lines.push(String::new());
        }
        let standing = self.report.standing.as_ref().filter(|_| self.presentation.status_footer);
        lines.extend(standing.map(|standing| voice.say(&status_line(standing))));
        lines.join("\n")
    }
}

/// What a refusal says and its way out, for a program that speaks English.
pub fn in_english(refusal: &Refusal) -> (String, String) {
    let veil = Veil::default();
    let voice = Voice::new(Language::English, &veil);
    let details = refusal.details.iter().map(|detail| voice.explain(detail));
    let message: Vec<_> = [voice.say(&refusal.message)].into_iter().chain(details).collect();
    (message.join(" "), voice.hint(&refusal.message))
}

/// About the same number of tokens in any language.
fn default_budget(language: Language) -> usize {
    if language == Language::English { 20_000 } else { 8000 }
}

fn status_line(standing: &Standing) -> Message {
    msg!(
        "status-line",
        book = standing.id.as_str(),
        chapters = standing.chapters,
        length = lines::length(standing.words, standing.language),
        next = standing.next_chapter,
        debts = standing.open_debts,
    )
}
