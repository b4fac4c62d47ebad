//! Creating a book, and changing its title, targets and options.

mod fork;
mod options;
mod sequel;

pub use fork::fork;
pub use sequel::{Carried, Sequel, sequel};

use std::collections::BTreeMap;

use crate::book::{
    CallContext, Code, Engine, Error, Result, Writer, parse_book_id, require, signed,
};
use crate::features::documents;
use crate::guide::Form;
use crate::msg;
use crate::store::accounts::{Caller, Role};
use crate::story::{
    BookId, BookMeta, Change, ChapterId, ChapterName, DocumentKey, Folders, Free, Operation,
    Options, Origin, Position, Scale, Slot, Threshold, Workflow,
};
use crate::text::{Language, Message};
use options::{Remarks, set_option};

/// What `init` was given. Whatever is absent keeps its value.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    #[schemars(length(max = 200))]
    pub title: Option<String>,
    pub genre: Option<String>,
    pub genre_tags: Option<Vec<String>>,
    pub logline: Option<String>,
    #[schemars(range(min = 1))]
    pub target_words: Option<u32>,
    #[schemars(range(min = 1))]
    pub target_chapters: Option<u32>,
    #[schemars(range(min = 1))]
    pub chapter_words: Option<u32>,
    /// Default: guessed from the title
    pub language: Option<Language>,
    /// light (default), gated (a commit needs a verdict) or strict (and the author's approvals)
    pub workflow: Option<Workflow>,
    /// Rule levels (off, info, warning, error) and figures by name; banned_words[]
    #[serde(default)]
    pub options: BTreeMap<String, Free>,
}

pub struct Initialised {
    pub id: BookId,
    pub created: bool,
    pub meta: BookMeta,
    pub previous_scale: Option<Scale>,
    pub settings: Vec<String>,
}

pub fn init(
    engine: &Engine,
    caller: &Caller,
    named: Option<&str>,
    setup: &Setup,
    context: &mut CallContext,
) -> Result<Initialised> {
    require(caller, Role::Writer)?;
    let id = match (named, &setup.title) {
        // A title with no bookId starts a new book. It never renames the tenant's only book.
        (None, Some(title)) => parse_book_id(&id_from(title))?,
        _ => engine.resolve(caller, named).map_err(|error| match error.code {
            Code::BookNotFound => Code::InvalidArguments.with_message(msg!("init-needs-title")),
            _ => error,
        })?,
    };
    let created = engine.locate(caller, &id)?.is_none() && start_new(engine, caller, &id, setup)?;
    engine.book(caller, &id, context).write(|book| {
        let previous_scale = Scale::of(&book.meta).filter(|_| !created);
        amend(book, setup)?;
        let settings = book.db.setting_names()?;
        let meta = book.meta.clone();
        Ok(Initialised { id: id.clone(), created, meta, previous_scale, settings })
    })
}

/// Returns false if another call created the book first.
fn start_new(engine: &Engine, caller: &Caller, id: &BookId, setup: &Setup) -> Result<bool> {
    let title = setup.title.clone().unwrap_or_else(|| id.to_string());
    let language = setup.language.unwrap_or_else(|| Language::guess(&title));
    let (meta, _) = with_setup(blank_meta(title, language), setup)?;
    engine.start_book(caller, id, [signed(caller, Operation::Init, first_changes(&meta))])
}

pub fn blank_meta(title: String, language: Language) -> BookMeta {
    BookMeta {
        title,
        language,
        folders: if language.is_chinese() { Folders::Chinese } else { Folders::English },
        workflow: Workflow::Light,
        genre: None,
        genre_tags: Vec::new(),
        logline: None,
        target_words: None,
        target_chapters: None,
        chapter_words: None,
        options: Options::default(),
        follows: None,
    }
}

/// The changes of a book's first entry.
pub fn first_changes(meta: &BookMeta) -> Vec<Change> {
    let canon = Slot { id: ChapterId::CANON, name: ChapterName::CANON, position: Position::CANON };
    let charter = Form::CHARTER.into_iter().filter(|_| meta.workflow == Workflow::Strict);
    let forms = Form::CANON.into_iter().chain(charter).map(|form| blank_form(form, meta.language));
    [Change::Book(meta.clone()), Change::Slot(canon)].into_iter().chain(forms).collect()
}

/// Changes a book that exists.
pub fn amend(book: &mut Writer, setup: &Setup) -> Result<()> {
    book.require(Role::Writer)?;
    let (meta, notices) = with_setup(book.meta.clone(), setup)?;
    book.notify_all(notices);
    // Loosening one of these has the effect of a forced commit, which only the owner may make.
    let safeguards = |meta: &BookMeta| {
        let options = &meta.options;
        let rounds = options.threshold(Threshold::ReviewRounds);
        (options.rules.clone(), meta.workflow, options.separate_reviewer, rounds)
    };
    if safeguards(&meta) != safeguards(&book.meta) {
        book.require(Role::Owner)?;
    }
    if meta != book.meta {
        let mut changes = vec![Change::Book(meta.clone())];
        for form in Form::CHARTER.into_iter().filter(|_| meta.workflow == Workflow::Strict) {
            if documents::form_document(book, form)?.is_none() {
                changes.push(blank_form(form, meta.language));
            }
        }
        book.record(Operation::Init, None, changes)?;
    }
    Ok(())
}

fn blank_form(form: Form, language: Language) -> Change {
    Change::Document {
        key: DocumentKey::Setting(form.name(language)),
        revision: 1,
        origin: Origin::Template,
        title: None,
        text: form.text(language),
    }
}

/// A bookId for a book of this title. It may come out empty.
pub fn id_from(title: &str) -> String {
    let separator = if Language::guess(title) == Language::English { "-" } else { "" };
    let parts: Vec<_> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect();
    parts.join(separator).to_lowercase().chars().take(60).collect()
}

/// Also returns a notice for each option that was ignored.
fn with_setup(meta: BookMeta, setup: &Setup) -> Result<(BookMeta, Vec<Message>)> {
    let setup = setup.clone();
    let mut options = meta.options;
    let mut remarks = Remarks::default();
    for (name, value) in &setup.options {
        set_option(&mut options, name, value, &mut remarks);
    }
    if !remarks.problems.is_empty() {
        return Err(Error::arguments(remarks.problems));
    }
    let meta = BookMeta {
        title: setup.title.unwrap_or(meta.title),
        language: setup.language.unwrap_or(meta.language),
        folders: meta.folders,
        workflow: setup.workflow.unwrap_or(meta.workflow),
        genre: setup.genre.or(meta.genre),
        genre_tags: setup.genre_tags.unwrap_or(meta.genre_tags),
        logline: setup.logline.or(meta.logline),
        target_words: setup.target_words.or(meta.target_words),
        target_chapters: setup.target_chapters.or(meta.target_chapters),
        chapter_words: setup.chapter_words.or(meta.chapter_words),
        options,
        follows: meta.follows,
    };
    Ok((meta, remarks.notices))
}
