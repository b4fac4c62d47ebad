//! One tool call in progress.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use super::{Client, Toolbox};
use crate::features::brief::Budget;
use crate::features::documents;
use crate::guide::Guide;
use crate::i18n::{self, Localizer};
use crate::library::{CallContext, Caller, Code, Engine, Error, Library, Reader, Result, Writer};
use crate::msg;
use crate::settings::{Presentation, SearchServer};
use crate::story::{BookId, ChapterName, ChapterRange};
use crate::text::{Argument, Language, Message, name_key};

// The arguments that every tool takes.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct CommonArguments {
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
    pub engine: &'a Engine,
    pub presentation: &'a Presentation,
    pub search: Option<&'a SearchServer>,
    pub caller: &'a Caller,
    pub common: CommonArguments,
    pub context: CallContext,
    pub client: Client,
    /// Guessed from the arguments, for a reply that is about no book.
    pub fallback_language: Language,
}

impl<'a> Call<'a> {
    pub fn new(toolbox: &'a Toolbox, caller: &'a Caller, arguments: &Map<String, Value>) -> Self {
        let samples = arguments.values().filter_map(Value::as_str).take(20);
        let sample: String = samples.flat_map(|text| text.chars().take(50)).collect();
        let json = arguments.get("json").is_some_and(|json| *json == true || *json == "true");
        Self {
            library: &toolbox.library,
            engine: &toolbox.library.engine,
            presentation: &toolbox.presentation,
            search: toolbox.search.as_ref(),
            caller,
            common: CommonArguments { json, ..CommonArguments::default() },
            context: CallContext::default(),
            client: Client::default(),
            fallback_language: Language::guess(&sample),
        }
    }

    /// The book that the call names, or else the caller's default.
    pub fn book_id(&self) -> Result<BookId> {
        self.engine.resolve(self.caller, self.common.book_id.as_deref())
    }

    pub fn read<T>(&mut self, use_case: impl Fn(&Reader) -> Result<T>) -> Result<T> {
        let (id, as_of_check) = self.prepare()?;
        let access = self.engine.book(self.caller, &id, &mut self.context);
        access.read(|book| as_of_check.clone().and_then(|()| use_case(book)))
    }

    /// As [`Self::read`], for a use case that honours `asOf`.
    pub fn read_as_of<T>(
        &mut self,
        use_case: impl Fn(&Reader, Option<&ChapterName>) -> Result<T>,
    ) -> Result<T> {
        let as_of = self.common.as_of.take();
        self.read(|book| use_case(book, as_of.as_ref()))
    }

    pub fn write<T>(&mut self, use_case: impl Fn(&mut Writer) -> Result<T>) -> Result<T> {
        let (id, as_of_check) = self.prepare()?;
        let access = self.engine.book(self.caller, &id, &mut self.context);
        access.write(|book| as_of_check.clone().and_then(|()| use_case(book)))
    }

    /// Opens the book, if there is one, only so that the reply is in its language.
    pub fn use_book_language(&mut self) {
        let _ = self.read(|_| Ok(()));
    }

    /// A tool that honours `asOf` has taken it by now. Any other must refuse it, or it would show later
    /// chapters. That error is raised once the book is open, so that it is in the book's language.
    fn prepare(&mut self) -> Result<(BookId, Result<()>)> {
        self.context.spoilers = self.common.spoilers;
        let as_of_check = match self.common.as_of {
            Some(_) => Err(bad_argument(msg!("as-of-has-no-meaning"))),
            None => Ok(()),
        };
        Ok((self.book_id()?, as_of_check))
    }

    pub fn brief_budget(&self) -> Budget<'_> {
        let usual = self.default_brief_budget();
        Budget {
            usual,
            whole: self.whole_budget(usual),
            rules: self.presentation.rules_chars,
            free: Box::new(|usual| self.budget(usual)),
        }
    }

    /// The book's writing guide, or the library's if the call is about no book.
    pub fn guide(&mut self, language: Option<Language>) -> Result<Guide> {
        self.fallback_language = language.unwrap_or(self.fallback_language);
        self.ignore_as_of();
        match self.read(|book| Ok(documents::guide(book, language))) {
            Err(error)
                if self.common.book_id.is_none()
                    && matches!(error.code, Code::BookNotFound | Code::InvalidArguments) =>
            {
                Ok(documents::library_guide(self.library.root(), self.fallback_language))
            }
            outcome => outcome,
        }
    }

    pub fn language(&self) -> Language {
        self.context.status.as_ref().map_or(self.fallback_language, |status| status.language)
    }

    pub fn localizer(&self) -> Localizer<'_> {
        let localizer = Localizer::new(self.language(), &self.context.redactor);
        // Suggested calls name the book only if this call did.
        let book = self.common.book_id.as_deref().filter(|_| self.context.status.is_some());
        book.map_or(localizer, |book| localizer.about(book))
    }

    pub fn say(&self, message: Message) -> String {
        self.localizer().say(&message)
    }

    pub fn explain(&self, message: Message) -> String {
        self.localizer().explain(&message)
    }

    /// A word count, in the unit of the book's language.
    pub fn length(&self, words: impl Into<Argument>) -> Message {
        i18n::length(words, self.language())
    }

    pub fn notify(&mut self, notice: Message) {
        self.context.notices.push(notice);
    }

    pub fn book_name(&self) -> String {
        self.context.status.as_ref().map(|status| status.id.to_string()).unwrap_or_default()
    }

    /// Drops `asOf` with a notice, for an action whose reply shows nothing of the story.
    pub fn ignore_as_of(&mut self) {
        let ignored = self.common.as_of.take().map(|_| msg!("arg-ignored", path = "asOf"));
        self.context.notices.extend(ignored);
    }

    /// Adds a notice for each argument that is still set after the action took the ones it uses.
    pub fn ignore(&mut self, leftovers: &impl Serialize) {
        let Ok(Value::Object(leftovers)) = serde_json::to_value(leftovers) else { return };
        for (name, _) in leftovers.iter().filter(|(_, value)| !value.is_null()) {
            self.notify(msg!("arg-ignored", path = name));
        }
    }
}

pub fn bad_argument(problem: Message) -> Error {
    Error::arguments(vec![problem])
}

/// Takes an argument that this action cannot do without.
pub fn needed<T>(argument: &mut Option<T>, name: &str) -> Result<T> {
    argument.take().ok_or_else(|| bad_argument(msg!("arg-missing", path = name)))
}

/// Parses the argument `name` as a list of chapter ranges.
pub fn ranges(text: &str, name: &str) -> Result<Vec<ChapterRange>> {
    if ["all", "*", "全部", "全书"].contains(&name_key(text).as_str()) {
        return Ok(vec![ChapterRange::ALL]);
    }
    ChapterRange::parse_list(text)
        .ok_or_else(|| bad_argument(msg!("bad-ranges", path = name, given = text)))
}

/// Serializes only whether the argument is set, which is all that [`Call::ignore`] needs.
pub fn presence<T, S: Serializer>(
    value: &Option<T>,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    value.as_ref().map(|_| true).serialize(serializer)
}
