//! What a page's handler is given, and what it returns.

use std::cell::Cell;

use axum::extract::OriginalUri;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use maud::Markup;

use super::access::{Identity, cookie};
use super::as_of::Slider;
use super::layout::Tab;
use super::links::{Link, chapter_named};
use super::params::{Fields, Params};
use super::recent::Recent;
use crate::features::dashboard::{self, Cutoff, Paging};
use crate::features::documents::Target;
use crate::features::publish::Download;
use crate::features::query::{self, Snapshot};
use crate::features::transfer::Export;
use crate::i18n::Localizer;
use crate::library::{
    CallContext, Caller, Code, Engine, Error, Library, Reader, Result, Role, Writer, parse_book_id,
};
use crate::msg;
use crate::story::{BookId, ChapterName, vocabulary};
use crate::text::{Argument, Digest, Language, Message};

vocabulary!(Theme { Auto, Light, Dark });

pub struct Upload {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub struct Page {
    pub title: String,
    pub tab: Option<Tab>,
    pub body: Markup,
    pub status: StatusCode,
    /// `None` if the page does not support "as of", and so is withheld for an earlier chapter.
    pub slider: Option<Slider>,
}

impl Page {
    pub fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    /// Adds the "as of" control. The page must show nothing from after the chosen chapter.
    pub fn with_slider(self, slider: Slider) -> Outcome {
        Outcome::Page(Self { slider: Some(slider), ..self })
    }
}

pub enum Outcome {
    Page(Page),
    Redirect { to: String, cookies: Vec<String> },
    Export(Export),
    Download(Download),
    Json(String),
}

// The cookies that hold a browser's preferences.
pub const LANGUAGE: &str = "webnovel_language";
pub const THEME: &str = "webnovel_theme";
pub const SITE: &str = "webnovel_site";
pub const SPOILERS: &str = "webnovel_spoilers";

pub struct PageContext<'v> {
    pub library: &'v Library,
    pub recent: &'v Recent,
    pub headers: &'v HeaderMap,
    pub identity: Option<Identity>,
    pub fields: Fields,
    pub params: Params,
    pub upload: Option<Upload>,
    pub call: CallContext,
    /// Known once the book has been opened.
    pub reach: Option<Cutoff>,
    /// The page to come back to after signing in or changing a preference.
    pub url: Link,
    pub theme: Theme,
    /// `None` if the browser does not say.
    language: Option<Language>,
}

fn language_of(tag: &str) -> Language {
    match tag.trim().to_lowercase() {
        tag if ["zh-hant", "zh-tw", "zh-hk", "zh-mo"]
            .iter()
            .any(|prefix| tag.starts_with(prefix)) =>
        {
            Language::Traditional
        }
        tag if tag.starts_with("zh") => Language::Simplified,
        _ => Language::English,
    }
}

impl<'v> PageContext<'v> {
    pub fn new(library: &'v Library, recent: &'v Recent, request: &'v Parts) -> Self {
        let headers = &request.headers;
        let accepted = headers.get(header::ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
        let accepted = accepted.filter(|value| *value != "*");
        let mut call = CallContext::default();
        call.spoilers = cookie(headers, SPOILERS).is_some();
        let uri = request.extensions.get::<OriginalUri>().map_or(&request.uri, |uri| &uri.0);
        Self {
            library,
            recent,
            headers,
            identity: None,
            fields: Fields::default(),
            params: Params::default(),
            upload: None,
            call,
            reach: None,
            url: Link::current(uri.path(), uri.query()),
            theme: cookie(headers, THEME).and_then(|name| name.parse().ok()).unwrap_or(Theme::Auto),
            language: cookie(headers, LANGUAGE).as_deref().or(accepted).map(language_of),
        }
    }

    pub fn caller(&self) -> Result<Caller> {
        self.identity.as_ref().map(|identity| identity.caller.clone()).ok_or_else(csrf_error)
    }

    pub fn may(&self, role: Role) -> bool {
        self.identity.as_ref().is_some_and(|identity| identity.caller.role() >= role)
    }

    /// Whether the page offers to change the book. It does not while it shows an earlier chapter.
    pub fn may_edit(&self) -> bool {
        self.may(Role::Writer) && !self.is_past()
    }

    /// Whether `text` has no hidden secret. The frame cannot redact an address or a field's value.
    pub fn is_shown(&self, text: &str) -> bool {
        self.call.redactor.redact(text) == text
    }

    pub fn book_id(&self) -> Result<BookId> {
        parse_book_id(self.params.book.as_deref().unwrap_or_default())
    }

    /// For a use case that opens the book itself, and so does not set [`Self::reach`].
    pub fn with_engine<T>(
        &mut self,
        use_case: impl FnOnce(&Engine, &Caller, &BookId, &mut CallContext) -> Result<T>,
    ) -> Result<T> {
        use_case(&self.library.engine, &self.caller()?, &self.book_id()?, &mut self.call)
    }

    /// Until this is known, a page as of an earlier chapter is not withheld.
    pub fn find_reach(&mut self) -> Result<()> {
        self.read(|_| Ok(()))
    }

    pub fn write<T>(&mut self, use_case: impl Fn(&mut Writer) -> Result<T>) -> Result<T> {
        let as_of = self.params.as_of;
        let found = Cell::new(None);
        let outcome = self.with_engine(|engine, caller, id, call| {
            engine.book(caller, id, call).write(|book| {
                found.set(Some(dashboard::cutoff(book, as_of)?));
                use_case(book)
            })
        });
        self.reach = found.get();
        outcome
    }

    /// Runs a use case that reads the book that the path names.
    pub fn read<T>(&mut self, use_case: impl Fn(&Reader) -> Result<T>) -> Result<T> {
        self.read_as_of(|book, _| use_case(book))
    }

    /// As [`Self::read`], for a use case that stops at the chapter that the query names.
    pub fn read_as_of<T>(&mut self, use_case: impl Fn(&Reader, Cutoff) -> Result<T>) -> Result<T> {
        let as_of = self.params.as_of;
        let found = Cell::new(None);
        let outcome = self.with_engine(|engine, caller, id, call| {
            engine.book(caller, id, call).read(|book| {
                let reach = dashboard::cutoff(book, as_of)?;
                found.set(Some(reach));
                use_case(book, reach)
            })
        });
        self.reach = found.get();
        outcome
    }

    /// As [`Self::read_as_of`], for a use case that reads a snapshot of the story's state.
    pub fn snapshot<T>(
        &mut self,
        use_case: impl Fn(&Snapshot) -> Result<T>,
    ) -> Result<(T, Cutoff)> {
        self.read_as_of(|book, reach| {
            Ok((use_case(&query::snapshot(book, reach.limit().as_ref())?)?, reach))
        })
    }

    /// As [`Self::read_as_of`], but `None` if `target` may tell of later chapters.
    pub fn read_if_reached<T>(
        &mut self,
        target: &Target,
        use_case: impl Fn(&Reader, Cutoff) -> Result<T>,
    ) -> Result<Option<T>> {
        self.read_as_of(|book, reach| {
            dashboard::is_before_cutoff(book, target, reach)?
                .then(|| use_case(book, reach))
                .transpose()
        })
    }

    /// Whether the book goes on after the chosen chapter.
    pub fn is_past(&self) -> bool {
        self.reach.is_some_and(Cutoff::is_past)
    }

    pub fn paging(&self, size: usize) -> Paging {
        Paging { page: self.params.page.unwrap_or(1), size }
    }

    pub fn chapter(&self) -> Result<ChapterName> {
        Ok(chapter_named(needed(&self.params.chapter, "chapter")?))
    }

    /// The interface's language: the browser's, else that of a Chinese book, else English.
    pub fn language(&self) -> Language {
        let of_book = self.call.status.as_ref().map(|book| book.language);
        self.language
            .or(of_book.filter(|language| language.is_chinese()))
            .unwrap_or(Language::English)
    }

    pub fn book_language(&self) -> Language {
        self.call.status.as_ref().map_or(self.language(), |book| book.language)
    }

    pub fn localizer(&self) -> Localizer<'_> {
        Localizer::for_authors(self.language(), &self.call.redactor)
    }

    pub fn say(&self, message: impl Into<Argument>) -> String {
        self.localizer().spell(message)
    }

    pub fn say_optional(&self, text: &Option<String>) -> String {
        text.as_ref().map(|text| self.say(text)).unwrap_or_default()
    }

    /// The notices of `context` as text, redacted for its own book.
    pub fn notices(&self, context: &CallContext) -> Vec<String> {
        let localizer = Localizer::for_authors(self.language(), &context.redactor);
        context.notices.iter().map(|notice| localizer.explain(notice)).collect()
    }

    /// Keeps the notices of a call that shows no page of its book, for the next page that does.
    pub fn defer_notices(&self, context: &CallContext) {
        if let Some(viewer) = self.viewer_key(context).filter(|_| !context.notices.is_empty()) {
            self.recent.defer_notices(viewer, self.notices(context));
        }
    }

    pub fn deferred_notices(&self) -> Vec<String> {
        let viewer = self.viewer_key(&self.call);
        viewer.map(|viewer| self.recent.take_notices(&viewer)).unwrap_or_default()
    }

    /// A key for this browser and the book of `context`.
    fn viewer_key(&self, context: &CallContext) -> Option<Digest> {
        let Identity { caller, session } = self.identity.as_ref()?;
        let book = &context.status.as_ref()?.id;
        Some(Digest::of(format!("{} {session:?} {book}", caller.token())))
    }

    /// A link to another page of this book, as of the same chapter.
    pub fn link(&self, page: &str) -> Link {
        Link::book(self.params.book.as_deref().unwrap_or_default(), page)
            .with_optional("asOf", self.params.as_of)
    }

    pub fn link_to_tab(&self, tab: Tab) -> Link {
        self.link(&tab.path())
    }

    pub fn link_to_chapter(&self, name: &ChapterName) -> Link {
        self.link("").chapter(name)
    }

    /// A link to a chapter that marks `quote` and scrolls to it.
    pub fn link_to_passage(&self, name: &ChapterName, quote: &str) -> Link {
        self.link_to_chapter(name).with_passage(&self.localizer().redact(quote))
    }

    pub fn link_to_editor(&self, target: &Target) -> Link {
        self.link("/edit").with_document(target)
    }

    pub fn link_to_character(&self, name: &str) -> Link {
        self.link("/character").with("name", name)
    }

    pub fn page(
        &self,
        tab: impl Into<Option<Tab>>,
        title: impl Into<Argument>,
        body: Markup,
    ) -> Page {
        Page { title: self.say(title), tab: tab.into(), body, status: StatusCode::OK, slider: None }
    }

    /// The page that a tab leads to.
    pub fn tab(&self, tab: Tab, body: Markup) -> Result<Outcome> {
        Ok(Outcome::Page(self.page(tab, tab.label(), body)))
    }

    /// As [`Self::tab`], for a page that has nothing from after the chosen chapter.
    pub fn tab_with_slider(&self, tab: Tab, slider: Slider, body: Markup) -> Result<Outcome> {
        Ok(self.page(tab, tab.label(), body).with_slider(slider))
    }

    pub fn length(&self, words: impl Into<u64>) -> Message {
        length(words.into(), self.book_language())
    }
}

/// A word count with thousands separators.
pub fn length(words: u64, language: Language) -> Message {
    let digits = words.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let count = groups.join(",");
    if language == Language::English {
        msg!("web-words", count = count)
    } else {
        msg!("web-characters", count = count)
    }
}

pub fn csrf_error() -> Error {
    Code::Forbidden.with_message(msg!("web-forged"))
}

/// A field that this page cannot do without.
pub fn needed<'p>(field: &'p Option<String>, name: &str) -> Result<&'p str> {
    field.as_deref().ok_or_else(|| Error::arguments(vec![msg!("arg-missing", path = name)]))
}
