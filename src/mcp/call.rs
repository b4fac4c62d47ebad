//! One tool call in progress.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Client, Toolbox};
use crate::features::brief::Budget;
use crate::features::documents;
use crate::guide::Guide;
use crate::i18n::Localizer;
use crate::library::Writer;
use crate::library::{CallContext, Caller, Code, Error, Library, Reader, Result};
use crate::msg;
use crate::settings::{Presentation, SearchServer};
use crate::story::BookId;
use crate::story::{ChapterName, ChapterRange};
use crate::text::{Language, name_key};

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
    pub context: CallContext,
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
            context: CallContext::default(),
            client: Client::default(),
            guessed: Language::guess(&sample),
        }
    }

    /// Runs a use case that reads the book that the call means.
    pub fn read<T>(&mut self, use_case: impl Fn(&Reader) -> Result<T>) -> Result<T> {
        let (id, allowed) = self.prepare()?;
        let access = self.library.engine.book(self.caller, &id, &mut self.context);
        access.read(|book| allowed.clone().and_then(|()| use_case(book)))
    }

    pub fn write<T>(&mut self, use_case: impl Fn(&mut Writer) -> Result<T>) -> Result<T> {
        let (id, allowed) = self.prepare()?;
        let access = self.library.engine.book(self.caller, &id, &mut self.context);
        access.write(|book| allowed.clone().and_then(|()| use_case(book)))
    }

    /// The book, and an error if `asOf` is still there. A tool that honours it takes it first, and to
    /// ignore it would show what comes later. The error waits for the book, which gives its language.
    fn prepare(&mut self) -> Result<(BookId, Result<()>)> {
        self.context.spoilers = self.common.spoilers;
        let id = self.library.engine.resolve(self.caller, self.common.book_id.as_deref())?;
        Ok(match self.common.as_of {
            Some(_) => (id, Err(Error::arguments(vec![msg!("as-of-has-no-meaning")]))),
            None => (id, Ok(())),
        })
    }

    pub fn brief_budget(&self) -> Budget<'_> {
        let usual = self.usual_brief();
        Budget {
            usual,
            whole: self.whole_budget(usual),
            rules: self.presentation.rules_chars,
            free: Box::new(|usual| self.budget(usual)),
        }
    }

    /// The guide of the book that the call means, or with no such book the library's.
    pub fn guide(&mut self, language: Option<Language>) -> Result<Guide> {
        self.guessed = language.unwrap_or(self.guessed);
        self.ignore_as_of();
        match self.read(|book| Ok(documents::guide(book, language))) {
            Err(error)
                if self.common.book_id.is_none()
                    && matches!(error.code, Code::BookNotFound | Code::InvalidArguments) =>
            {
                Ok(documents::library_guide(self.library.root(), self.guessed))
            }
            outcome => outcome,
        }
    }

    pub fn language(&self) -> Language {
        self.context.status.as_ref().map_or(self.guessed, |standing| standing.language)
    }

    pub fn localizer(&self) -> Localizer<'_> {
        let localizer = Localizer::new(self.language(), &self.context.redactor);
        // A call that did not have to name its book is followed by others that need not.
        let book = self.common.book_id.as_deref().filter(|_| self.context.status.is_some());
        book.map_or(localizer, |book| localizer.about(book))
    }

    pub fn book_name(&self) -> String {
        self.context.status.as_ref().map(|standing| standing.id.to_string()).unwrap_or_default()
    }

    /// For an action whose reply has nothing of the story.
    pub fn ignore_as_of(&mut self) {
        let ignored = self.common.as_of.take().map(|_| msg!("arg-ignored", path = "asOf"));
        self.context.notices.extend(ignored);
    }

    /// Names the arguments that are still in `leftovers` after an action took those it needs.
    pub fn ignore(&mut self, leftovers: &impl Serialize) {
        let Ok(Value::Object(leftovers)) = serde_json::to_value(leftovers) else { return };
        for (name, _) in leftovers.iter().filter(|(_, value)| !value.is_null()) {
            self.context.notices.push(msg!("arg-ignored", path = name));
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
