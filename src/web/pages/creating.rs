//! Starting a book, a chapter, an outline or a setting.

use maud::{Markup, html};
use serde::Deserialize;

use crate::features::create::{self, Setup, id_from};
use crate::features::documents::Target;
use crate::library::{Code, Error, Result, Role, parse_book_id};
use crate::msg;
use crate::story::{BookId, ChapterName};
use crate::text::{Language, Message};
use crate::web::context::{Outcome, PageContext, needed};
use crate::web::forms;
use crate::web::layout::Tab;
use crate::web::links::chapter_typed;
use crate::web::widgets::{form_key, refusal};

pub const MAX_TITLE_LEN: usize = 200;
const LANGUAGES: [(Language, &str); 4] = [
    (Language::Simplified, "简体中文"),
    (Language::Traditional, "繁體中文"),
    (Language::English, "English"),
    (Language::Japanese, "日本語"),
];

pub fn form(cx: &mut PageContext<'_>) -> Result<Outcome> {
    Ok(page(cx, None))
}

fn page(cx: &PageContext<'_>, error: Option<&Error>) -> Outcome {
    let (problem, status) = refusal(cx, error);
    let chosen = cx.params.lang.unwrap_or(cx.language());
    let body = html! {
        h1 { (cx.say(msg!("web-new-book"))) }
        (problem)
        @if cx.may(Role::Writer) {
            form .card method="post" action="/new" {
                (form_key(cx))
                label {
                    (cx.say(msg!("web-book-title")))
                    input name="title" required maxlength=(MAX_TITLE_LEN) value=[&cx.params.title];
                }
                label {
                    (cx.say(msg!("web-book-language")))
                    select name="lang" {
                        @for (language, name) in LANGUAGES {
                            option value=(language.to_string()) selected[language == chosen] { (name) }
                        }
                    }
                }
                (forms::text(cx, msg!("web-logline"), "logline", ""))
                p { button .primary { (cx.say(msg!("web-create"))) } }
            }
        } @else {
            p .notice { (cx.say(msg!("web-needs-writer"))) }
        }
    };
    Outcome::Page(cx.page(None, msg!("web-new-book"), body).with_status(status))
}

pub fn create(cx: &mut PageContext<'_>) -> Result<Outcome> {
    Ok(match start_book(cx) {
        Ok(id) => Tab::Overview.link(id.as_str()).redirect(),
        Err(error) => page(cx, Some(&error)),
    })
}

/// The title that the form gives, if any.
pub fn title(cx: &PageContext<'_>) -> Result<Option<String>> {
    match forms::given(cx, "title")? {
        Some(title) if title.chars().count() > MAX_TITLE_LEN => {
            Err(Code::Limit.with_message(msg!("web-value-too-long", limit = MAX_TITLE_LEN)))
        }
        title => Ok(title),
    }
}

/// The ids that a book called `name` may get, in the order to try them.
pub fn ids_for(name: &str) -> impl Iterator<Item = Result<BookId>> {
    let stem = Some(id_from(name)).filter(|stem| parse_book_id(stem).is_ok());
    let stem = stem.unwrap_or_else(|| "book".to_owned());
    let numbered = (2_u32..).map({
        let stem = stem.clone();
        move |number| format!("{stem}-{number}")
    });
    std::iter::once(stem).chain(numbered).map(|id| parse_book_id(&id))
}

fn start_book(cx: &mut PageContext<'_>) -> Result<BookId> {
    let title = needed(&title(cx)?, "title")?.to_owned();
    let (library, caller) = (cx.library, cx.caller()?);
    let (logline, language) = (forms::given(cx, "logline")?, cx.params.lang);
    let setup = Setup { title: Some(title.clone()), logline, language, ..Setup::default() };
    for id in ids_for(&title) {
        let id = id?;
        if library.engine.is_free(&caller, &id)? {
            create::init(&library.engine, &caller, Some(id.as_str()), &setup, &mut cx.call)?;
            return Ok(id);
        }
        let (other, _) = library.read_for_listing(&caller, &id, |book| Ok(book.meta.title.clone()));
        if other.is_ok_and(|other| other == title) {
            break;
        }
    }
    Err(Code::Conflict.with_message(msg!("web-title-taken", title = title)))
}

#[derive(Clone, Copy, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum Kind {
    Text,
    Outline,
    Volume,
    Setting,
}

#[derive(Deserialize)]
struct NewDocument {
    kind: Kind,
}

/// Opens the editor on a document that the author has named. Nothing is stored until it is typed in.
pub fn open_document(cx: &mut PageContext<'_>) -> Result<Outcome> {
    cx.find_reach()?;
    let (NewDocument { kind }, name) = (cx.fields.parse()?, needed(&cx.params.name, "name")?);
    let target = match kind {
        Kind::Text => Target::Text(chapter_typed(name)),
        Kind::Outline => Target::Outline(chapter_typed(name)),
        Kind::Volume => Target::Volume(forms::whole_number(name)?),
        Kind::Setting => Target::Setting(name.to_owned()),
    };
    Ok(cx.link_to_editor(&target).redirect())
}

fn document_form(cx: &PageContext<'_>, kind: Kind, label: Message) -> Markup {
    html! {
        form .row action=(cx.link("/new")) {
            input type="hidden" name="kind" value=(<&str>::from(kind));
            label .grows { (cx.say(label)) input name="name" required maxlength=(MAX_TITLE_LEN); }
            button { (cx.say(msg!("web-write"))) }
        }
    }
}

pub fn next_chapter_button(cx: &PageContext<'_>) -> Markup {
    let next = ChapterName::Number(cx.reach.map_or(0, |reach| reach.last) + 1);
    let label = cx.say(msg!("web-write-chapter", chapter = &next));
    html! { a .button.primary href=(cx.link_to_editor(&Target::Text(next))) { (label) } }
}

pub fn chapter_forms(cx: &PageContext<'_>) -> Markup {
    html! {
        p { (next_chapter_button(cx)) }
        details .small {
            summary { (cx.say(msg!("web-write-another"))) }
            (document_form(cx, Kind::Text, msg!("web-new-text")))
            (document_form(cx, Kind::Outline, msg!("web-new-outline")))
        }
    }
}

pub fn plan_forms(cx: &PageContext<'_>) -> Markup {
    html! {
        details .card {
            summary { (cx.say(msg!("web-new-plan"))) }
            p { a .button href=(cx.link_to_editor(&Target::Master)) { (cx.say(msg!("web-edit-master"))) } }
            (document_form(cx, Kind::Setting, msg!("web-new-setting")))
            (document_form(cx, Kind::Volume, msg!("web-new-volume")))
            (document_form(cx, Kind::Outline, msg!("web-new-outline")))
        }
    }
}
