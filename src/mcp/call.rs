//! One tool call in progress.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Client, Toolbox};
use crate::guide::Guide;
use crate::library::{Book, CallContext, Caller, Code, Error, Library, Result};
use crate::msg;
use crate::settings::{Presentation, SearchServer};
use crate::story::{ChapterName, ChapterRange};
use crate::text::{Language, name_key};
use crate::voice::Localizer;

// The arguments that every tool takes.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Common {
    pub book_id: Option<String>,
    pub json: bool,
    /// As at the end of this chapter
    pub as_of: Option<ChapterName>,
    #[schemars(range(min = 1))]
    pub max_chars: Option<u32>,
    pub cursor: Option<u32>,
    /// Show hidden secrets
    pub spoilers: bool,
    /// Makes a retried append harmless
    pub request_id: Option<String>,
}

pub struct Call<'a> {
    pub library: &'a Library,
    pub presentation: &'a Presentation,
    pub search: Option<&'a SearchServer>,
    pub caller: &'a Caller,
    pub common: Common,
    pub report: CallContext,
    pub client: Client,
    /// For a reply that has no book to take its language from.
    pub guessed: Language,
}

impl<'a> Call<'a> {
    pub fn new(toolbox: &'a Toolbox, caller: &'a Caller, arguments: &Map<String, Value>) -> Self {
        let samples = arguments.values().filter_map(Value::as_str).take(20);
        let sample: String = samples.flat_map(|text| text.chars().take(50)).collect();
        let json = arguments.get("json").is_some_and(|json| *json == true || *json == "true");
        Self {
            library: &toolbox.library,
            presentation: &toolbox.presentation,
            search: toolbox.search.as_ref(),
            caller,
            common: Common { json, ..Common::default() },
            report: CallContext::default(),
            client: Client::default(),
            guessed: Language::guess(&sample),
        }
    }

    /// Runs a use case on the book that the call means.
    ///
    /// A tool that honours `asOf` takes it first. To ignore it would show what comes later.
    pub fn book<T>(&mut self, use_case: impl Fn(&mut Book<'_>) -> Result<T>) -> Result<T> {
        let id = self.library.resolve(self.caller, self.common.book_id.as_deref())?;
        self.report.spoilers = self.common.spoilers;
        let is_dated = self.common.as_of.is_some();
        self.library.with_book(self.caller, &id, &mut self.report, |book| match is_dated {
            true => Err(Error::arguments(vec![msg!("as-of-has-no-meaning")])),
            false => use_case(book),
        })
    }

    /// The guide of the book that the call means, or with no such book the library's.
    pub fn guide(&mut self, language: Option<Language>) -> Result<Guide> {
        self.guessed = language.unwrap_or(self.guessed);
        self.ignore_as_of();
        match self.book(|book| Ok(book.guide(language))) {
            Err(error)
                if self.common.book_id.is_none()
                    && matches!(error.code, Code::BookNotFound | Code::InvalidArguments) =>
            {
                Ok(self.library.guide(self.guessed))
            }
            outcome => outcome,
        }
    }

    pub fn language(&self) -> Language {
        self.report.standing.as_ref().map_or(self.guessed, |standing| standing.language)
    }

    pub fn localizer(&self) -> Localizer<'_> {
        let localizer = Localizer::new(self.language(), &self.report.redactor);
        // A call that did not have to name its book is followed by others that need not.
        let book = self.common.book_id.as_deref().filter(|_| self.report.standing.is_some());
        book.map_or(localizer, |book| localizer.about(book))
    }

    pub fn book_name(&self) -> String {
        self.report.standing.as_ref().map(|standing| standing.id.to_string()).unwrap_or_default()
    }

    /// For an action whose reply has nothing of the story.
    pub fn ignore_as_of(&mut self) {
        let ignored = self.common.as_of.take().map(|_| msg!("arg-ignored", path = "asOf"));
        self.report.notices.extend(ignored);
    }

    /// Names the arguments that are still in `leftovers` after an action took those it needs.
    pub fn ignore(&mut self, leftovers: &impl Serialize) {
        let Ok(Value::Object(leftovers)) = serde_json::to_value(leftovers) else { return };
        for (name, _) in leftovers.iter().filter(|(_, value)| !value.is_null()) {
            self.report.notices.push(msg!("arg-ignored", path = name));
        }
    }
}

/// Takes an argument that this action cannot do without.
pub fn needed<T>(argument: &mut Option<T>, name: &str) -> Result<T> {
    argument.take().ok_or_else(|| Error::arguments(vec![msg!("arg-missing", path = name)]))
}

pub fn ranges(text: &str, name: &str) -> Result<Vec<ChapterRange>> {
    if ["all", "*", "全部", "全书"].contains(&name_key(text).as_str()) {
        return Ok(vec![ChapterRange::ALL]);
    }
    ChapterRange::parse_list(text)
        .ok_or_else(|| Error::arguments(vec![msg!("bad-ranges", path = name, given = text)]))
}
