//! What every page has around its own content.

use std::sync::LazyLock;

use maud::{DOCTYPE, Markup, html};
use strum::VariantArray;

use super::as_of;
use super::cover::covered;
use super::links::Link;
use super::visit::{Done, Page, PageContext, Theme};
use super::widgets::{form_key, notices, problem};
use crate::library::{Code, Error};
use crate::msg;
use crate::text::{Digest, Language, Message};

pub const STYLE: &str = include_str!("assets/style.css");
pub const SCRIPT: &str = include_str!("assets/script.js");
/// In the addresses of the assets, which a browser keeps for a year.
static VERSION: LazyLock<Digest> = LazyLock::new(|| Digest::of([STYLE, SCRIPT].concat()));
const LANGUAGES: [(Language, &str); 3] = [
    (Language::Simplified, "简体"),
    (Language::Traditional, "繁體"),
    (Language::English, "English"),
];

#[derive(Clone, Copy, PartialEq, VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Tab {
    Overview,
    Chapters,
    Characters,
    Foreshadowing,
    Pacing,
    Timeline,
    Knowledge,
    Plans,
    Search,
    Decisions,
    History,
    Doctor,
}

impl Tab {
    pub fn label(self) -> Message {
        match self {
            Self::Overview => msg!("web-overview"),
            Self::Chapters => msg!("web-chapters"),
            Self::Characters => msg!("web-cast"),
            Self::Foreshadowing => msg!("web-debts"),
            Self::Pacing => msg!("web-pacing"),
            Self::Timeline => msg!("web-timeline"),
            Self::Knowledge => msg!("web-knowledge"),
            Self::Plans => msg!("web-plans"),
            Self::Search => msg!("web-search"),
            Self::Decisions => msg!("web-decisions"),
            Self::History => msg!("web-history"),
            Self::Doctor => msg!("web-doctor"),
        }
    }

    /// Below the book's.
    pub fn path(self) -> String {
        match self {
            Self::Overview => String::new(),
            _ => format!("/{}", <&str>::from(self)),
        }
    }

    /// From outside the book.
    pub fn link(self, book: &str) -> Link {
        Link::book(book, &self.path())
    }
}

/// Every page is sent through here, and so under the cover of its book's hidden secrets.
pub fn frame(visit: &PageContext<'_>, page: &Page) -> Markup {
    let book = visit.context.status.as_ref().filter(|_| page.tab.is_some());
    let done = visit.params.done.map(|done| match done {
        Done::Waived => msg!("web-done-waived"),
        Done::Undone => msg!("web-done-undone"),
        Done::Redone => msg!("web-done-redone"),
        Done::Decided => msg!("web-done-decided"),
        Done::SignedIn => msg!("web-done-signed-in"),
    });
    let book_title = book.map_or("webnoveld".to_owned(), |book| visit.say(&book.title));
    let mut remarks = visit.notices(&visit.context);
    let mut deferred = visit.deferred_notices();
    deferred.retain(|notice| !remarks.contains(notice));
    remarks.splice(..0, deferred);
    let body = covered(&page.body, &visit.context.redactor);
    html! {
        (DOCTYPE)
        html lang=(visit.language().to_string()) data-theme=(visit.theme.as_str()) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (page.title) " · " (book_title) }
                link rel="icon" href="/assets/icon.svg";
                link rel="stylesheet" href={ "/assets/style.css?" (VERSION.short()) };
                script defer src={ "/assets/script.js?" (VERSION.short()) } {}
            }
            body .has-tabs[book.is_some()] {
                header {
                    a .home href="/" {
                        @if book.is_some() {
                            (visit.say(msg!("web-library")))
                        } @else {
                            "webnoveld"
                        }
                    }
                    @if book.is_some() {
                        a .book-title href=(visit.link_to_tab(Tab::Overview)) { (book_title) }
                    } @else if visit.identity.is_some() {
                        a .pushed href="/import" { (visit.say(msg!("web-import"))) }
                        a href="/connect" { (visit.say(msg!("web-connect"))) }
                    }
                }
                @if book.is_some() {
                    nav .tabs {
                        @for tab in Tab::VARIANTS {
                            a href=(visit.link_to_tab(*tab))
                                aria-current=[(page.tab == Some(*tab)).then_some("page")]
                            {
                                (visit.say(tab.label()))
                            }
                        }
                    }
                }
                main {
                    @if let Some(done) = done { p .notice.good role="status" { (visit.say(done)) } }
                    div #notices { (notices(visit, &remarks)) }
                    @match as_of::control(visit, page) {
                        Some(control) => { (control) div #outcome { (body) } }
                        None => (body),
                    }
                }
                (footer(visit, book.is_some()))
            }
        }
    }
}

fn footer(visit: &PageContext<'_>, is_in_book: bool) -> Markup {
    let theme = |theme| match theme {
        Theme::Auto => msg!("web-theme-auto"),
        Theme::Light => msg!("web-theme-light"),
        Theme::Dark => msg!("web-theme-dark"),
    };
    let spoilers =
        if visit.context.spoilers { msg!("web-hide-secrets") } else { msg!("web-show-secrets") };
    html! {
        footer {
            form method="post" action="/preferences" {
                input type="hidden" name="next" value=(visit.here);
                span {
                    @for (language, name) in LANGUAGES {
                        button .plain name="lang" value=(language.to_string())
                            lang=(language.to_string()) disabled[language == visit.language()]
                        {
                            (name)
                        }
                    }
                }
                span {
                    @for own in Theme::VARIANTS {
                        button .plain name="theme" value=(own.as_str())
                            disabled[*own == visit.theme]
                        {
                            (visit.say(theme(*own)))
                        }
                    }
                }
                @if is_in_book {
                    button .plain name="spoilers" value=(!visit.context.spoilers) {
                        (visit.say(spoilers))
                    }
                }
            }
            @if visit.identity.as_ref().is_some_and(|own| own.session.is_some()) {
                form method="post" action="/sign-out" {
                    (form_key(visit))
                    button .plain { (visit.say(msg!("web-sign-out"))) }
                }
            }
        }
    }
}

pub fn error(visit: &PageContext<'_>, error: &Error) -> Page {
    let title = if matches!(error.code, Code::NotFound | Code::BookNotFound) {
        msg!("web-not-found")
    } else {
        msg!("web-refused")
    };
    let (back, label) = match &visit.context.status {
        Some(_) => (visit.link_to_tab(Tab::Overview), Tab::Overview.label()),
        None => (Link::to("/"), msg!("web-library")),
    };
    let body = html! {
        h1 { (visit.say(title.clone())) }
        div #outcome { (problem(visit, error)) }
        p { a href=(back) { "← " (visit.say(label)) } }
    };
    visit.page(None, title, body)
}
