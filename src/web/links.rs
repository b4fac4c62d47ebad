//! The dashboard's URLs. Every part of one is escaped.

use std::fmt;

use maud::{Markup, Render, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::context::Outcome;
use super::params::Done;
use crate::features::documents::Target;
use crate::i18n::Redactor;
use crate::story::ChapterName;
use crate::text::{Language, numerals};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// In Chinese characters. It is enough to find a passage, and keeps the address short.
const MAX_PASSAGE_LEN: usize = 40;
/// The id of the passage that a link marks.
pub const FOUND: &str = "found";

#[derive(Clone)]
pub struct Link {
    path: String,
    pub query: Vec<(String, String)>,
    fragment: Option<String>,
}

impl Link {
    pub fn to(path: &str) -> Self {
        Self { path: path.to_owned(), query: Vec::new(), fragment: None }
    }

    /// The query as hidden fields. A browser drops the query from the action of a GET form.
    pub fn hidden_fields(&self) -> Markup {
        html! { @for (name, value) in &self.query { input type="hidden" name=(name) value=(value); } }
    }

    /// The request's own URL, without credentials or the one-time `done` notice.
    pub fn current(path: &str, query: Option<&str>) -> Self {
        let query = serde_urlencoded::from_str(query.unwrap_or_default()).unwrap_or_default();
        Self { query, ..Self::to(path) }.without("done").without("code").without("token")
    }

    pub fn book(book: &str, page: &str) -> Self {
        Self::to(&format!("/books/{}{page}", utf8_percent_encode(book, ESCAPED)))
    }

    pub fn chapter(mut self, name: &ChapterName) -> Self {
        self.path += &format!("/chapters/{}", utf8_percent_encode(&name.to_string(), ESCAPED));
        self
    }

    /// Returns `None` if the path has no trailing slash.
    pub fn without_trailing_slash(&self) -> Option<Self> {
        let path = self.path.trim_end_matches('/');
        (path != self.path).then(|| Self { path: path.to_owned(), ..self.clone() })
    }

    pub fn without(mut self, name: &str) -> Self {
        self.query.retain(|(key, _)| key != name);
        self
    }

    pub fn with(self, name: &str, value: impl ToString) -> Self {
        let mut link = self.without(name);
        link.query.push((name.to_owned(), value.to_string()));
        link
    }

    pub fn with_optional(self, name: &str, value: Option<impl ToString>) -> Self {
        match value {
            Some(value) => self.with(name, value),
            None => self,
        }
    }

    /// Points a link to a chapter at its draft.
    pub fn with_draft(self, is_draft: bool) -> Self {
        self.with_optional("draft", is_draft.then_some(true))
    }

    pub fn with_document(self, target: &Target) -> Self {
        self.with("doc", name_of(target))
    }

    /// Points a link at a passage of its page. Hidden secrets in `quote` must be redacted already.
    pub fn with_passage(self, quote: &str) -> Self {
        let mut parts = quote.split(Redactor::MARK).map(str::trim);
        let Some(part) = parts.find(|part| part.contains(char::is_alphanumeric)) else {
            return self;
        };
        let start = part.chars().take(MAX_PASSAGE_LEN * Language::guess(part).scale());
        self.with("find", String::from_iter(start)).at(FOUND)
    }

    pub fn at(self, fragment: impl ToString) -> Self {
        Self { fragment: Some(fragment.to_string()), ..self }
    }

    /// Sends the browser here after a form.
    pub fn redirect_after(self, done: Done) -> Outcome {
        self.with("done", done).redirect()
    }

    pub fn redirect(self) -> Outcome {
        Outcome::Redirect { to: self.to_string(), cookies: Vec::new() }
    }

    /// `address` if it is a page of this site.
    pub fn local(address: &str) -> Self {
        let address = local_path(address.split('#').next());
        let (path, query) = address.split_once('?').unwrap_or((&address, ""));
        Self::current(path, Some(query))
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let query = serde_urlencoded::to_string(&self.query).map_err(|_| fmt::Error)?;
        write!(f, "{}{}{query}", self.path, if query.is_empty() { "" } else { "?" })?;
        match &self.fragment {
            Some(fragment) => write!(f, "#{}", utf8_percent_encode(fragment, ESCAPED)),
            None => Ok(()),
        }
    }
}

impl Render for Link {
    fn render_to(&self, buffer: &mut String) {
        self.to_string().render_to(buffer);
    }
}

pub fn chapter_named(name: &str) -> ChapterName {
    name.parse().map_or_else(|_| ChapterName::Label(name.to_owned()), ChapterName::Number)
}

/// A chapter as an author types it: 12, １２ or 第十二章.
pub fn chapter_typed(name: &str) -> ChapterName {
    let number = numerals::counted(name).and_then(numerals::to_integer);
    let label = ChapterName::Label(name.to_owned());
    number.filter(|_| !label.is_customary()).map_or(label, ChapterName::Number)
}

/// How an address names a document.
pub fn name_of(target: &Target) -> String {
    match target {
        Target::Master => "master:".to_owned(),
        Target::Part(number) => format!("part:{number}"),
        Target::PartSummary(number) => format!("part-summary:{number}"),
        Target::Volume(number) => format!("volume:{number}"),
        Target::VolumeSummary(number) => format!("volume-summary:{number}"),
        Target::Outline(chapter) => format!("outline:{chapter}"),
        Target::Setting(name) => format!("setting:{name}"),
        Target::Text(chapter) | Target::Committed(chapter) => format!("text:{chapter}"),
        Target::Note(date) => {
            format!("note:{}", date.map(|date| date.to_string()).unwrap_or_default())
        }
        Target::Memo(name) => format!("note:{name}"),
    }
}

/// The reverse of [`name_of`].
pub fn target_named(doc: &str) -> Option<Target> {
    let (kind, name) = doc.split_once(':')?;
    Some(match kind {
        "master" => Target::Master,
        "part" => Target::Part(name.parse().ok()?),
        "part-summary" => Target::PartSummary(name.parse().ok()?),
        "volume" => Target::Volume(name.parse().ok()?),
        "volume-summary" => Target::VolumeSummary(name.parse().ok()?),
        "outline" => Target::Outline(chapter_named(name)),
        "setting" => Target::Setting(name.to_owned()),
        "text" => Target::Committed(chapter_named(name)),
        "note" => Target::Memo(name.to_owned()),
        _ => return None,
    })
}

/// `next` if it is a page of this site, and else the library.
pub fn local_path(next: Option<&str>) -> String {
    let is_local = |next: &&str| {
        next.starts_with('/')
            && !next.starts_with("//")
            && next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
    };
    next.filter(is_local).unwrap_or("/").to_owned()
}
