//! The frame around every page: header, tabs, notices and footer.

use maud::{DOCTYPE, Markup, html};
use strum::VariantArray;

use super::context::{Page, PageContext, Theme};
use super::links::Link;
use super::params::Done;
use super::redact::redact_page;
use super::widgets::{form_key, notices, problem};
use super::{as_of, assets};
use crate::library::{Code, Error};
use crate::msg;
use crate::text::{Digest, Language, Message};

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
    Contradictions,
    Publish,
    Characters,
    Foreshadowing,
    Figures,
    Pacing,
    Habits,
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
            Self::Contradictions => msg!("web-contradictions"),
            Self::Publish => msg!("web-publish"),
            Self::Figures => msg!("web-figures"),
            Self::Characters => msg!("web-cast"),
            Self::Foreshadowing => msg!("web-debts"),
            Self::Pacing => msg!("web-pacing"),
            Self::Habits => msg!("web-habits"),
            Self::Timeline => msg!("web-timeline"),
            Self::Knowledge => msg!("web-knowledge"),
            Self::Plans => msg!("web-plans"),
            Self::Search => msg!("web-search"),
            Self::Decisions => msg!("web-decisions"),
            Self::History => msg!("web-history"),
            Self::Doctor => msg!("web-doctor"),
        }
    }

    /// The tab's path, relative to the book's.
    pub fn path(self) -> String {
        match self {
            Self::Overview => String::new(),
            _ => format!("/{}", <&str>::from(self)),
        }
    }

    /// A link to this tab from a page outside the book.
    pub fn link(self, book: &str) -> Link {
        Link::book(book, &self.path())
    }
}

/// Every page goes through here, and is redacted here.
pub fn frame(cx: &PageContext<'_>, page: &Page) -> Markup {
    let book = cx.call.status.as_ref().filter(|_| page.tab.is_some());
    let done = cx.params.done.map(Done::message);
    let book_title = book.map_or("webnoveld".to_owned(), |book| cx.say(&book.title));
    let current = cx.notices(&cx.call);
    let mut all_notices = cx.deferred_notices();
    all_notices.retain(|notice| !current.contains(notice));
    all_notices.extend(current);
    let body = redact_page(&page.body, &cx.call.redactor);
    html! {
        (DOCTYPE)
        html lang=(cx.language().to_string()) data-theme=(cx.theme.as_str()) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content";
                title { (page.title) " · " (book_title) }
                link rel="icon" href=(assets::address("icon.svg"));
                link rel="stylesheet" href=(assets::address("style.css"));
                script type="module" src=(assets::address("page.js")) {}
            }
            body .has-tabs[book.is_some()] data-tenant=[tenant_key(cx)] {
                header {
                    a .home href="/" {
                        @if book.is_some() {
                            (cx.say(msg!("web-library")))
                        } @else {
                            "webnoveld"
                        }
                    }
                    @if book.is_some() {
                        a .book-title href=(cx.link_to_tab(Tab::Overview)) { (book_title) }
                    } @else if cx.identity.is_some() {
                        a .pushed href="/import" { (cx.say(msg!("web-import"))) }
                        a href="/connect" { (cx.say(msg!("web-connect"))) }
                    }
                }
                @if book.is_some() {
                    nav .tabs aria-label=(book_title) {
                        @for tab in Tab::VARIANTS {
                            a href=(cx.link_to_tab(*tab))
                                aria-current=[(page.tab == Some(*tab)).then_some("page")]
                            {
                                (cx.say(tab.label()))
                            }
                        }
                    }
                }
                main {
                    @if let Some(done) = done { p .notice.good role="status" { (cx.say(done)) } }
                    div #notices { (notices(cx, &all_notices)) }
                    @if cx.may_edit() { (unsaved_template(cx)) }
                    @match as_of::control(cx, page) {
                        Some(control) => { (control) div #outcome { (body) } }
                        None => (body),
                    }
                }
                (footer(cx, book.is_some()))
            }
        }
    }
}

/// Keeps apart what the authors of two tenants have typed in one browser.
fn tenant_key(cx: &PageContext<'_>) -> Option<String> {
    let identity = cx.identity.as_ref()?;
    Some(Digest::of(identity.caller.tenant().as_str()).short().to_owned())
}

/// The script fills one in for each text that this browser holds and the book does not.
fn unsaved_template(cx: &PageContext<'_>) -> Markup {
    html! {
        template #unsaved {
            details .notice.warning.unsaved {
                summary { (cx.say(msg!("web-unsaved-here"))) " " span {} }
                pre tabindex="0" {}
                p .row {
                    a .button { (cx.say(msg!("web-unsaved-open"))) }
                    button data-confirm=(cx.say(msg!("web-unsaved-confirm"))) {
                        (cx.say(msg!("web-unsaved-drop")))
                    }
                }
            }
        }
    }
}

fn footer(cx: &PageContext<'_>, is_in_book: bool) -> Markup {
    let theme_label = |theme| match theme {
        Theme::Auto => msg!("web-theme-auto"),
        Theme::Light => msg!("web-theme-light"),
        Theme::Dark => msg!("web-theme-dark"),
    };
    let spoilers =
        if cx.call.spoilers { msg!("web-hide-secrets") } else { msg!("web-show-secrets") };
    html! {
        footer {
            form method="post" action="/preferences" data-preferences {
                input type="hidden" name="next" value=(cx.url);
                span {
                    @for (language, name) in LANGUAGES {
                        button .plain name="lang" value=(language.to_string())
                            lang=(language.to_string()) disabled[language == cx.language()]
                        {
                            (name)
                        }
                    }
                }
                span {
                    @for theme in Theme::VARIANTS {
                        button .plain name="theme" value=(theme.as_str())
                            disabled[*theme == cx.theme]
                        {
                            (cx.say(theme_label(*theme)))
                        }
                    }
                }
                @if is_in_book {
                    button .plain name="spoilers" value=(!cx.call.spoilers) { (cx.say(spoilers)) }
                }
            }
            @if cx.identity.as_ref().is_some_and(|identity| identity.session.is_some()) {
                form method="post" action="/sign-out" {
                    (form_key(cx))
                    button .plain { (cx.say(msg!("web-sign-out"))) }
                }
            }
        }
    }
}

pub fn error(cx: &PageContext<'_>, error: &Error) -> Page {
    let title = if matches!(error.code, Code::NotFound | Code::BookNotFound) {
        msg!("web-not-found")
    } else {
        msg!("web-refused")
    };
    let is_in_book = cx.call.status.is_some()
        || cx.params.book.is_some() && error.code == Code::InvalidArguments;
    let (back, label) = match error.code {
        _ if !is_in_book => (Link::to("/"), msg!("web-library")),
        Code::Locked => (cx.link_to_tab(Tab::Publish), Tab::Publish.label()),
        _ => (cx.link_to_tab(Tab::Overview), Tab::Overview.label()),
    };
    let body = html! {
        h1 { (cx.say(title.clone())) }
        div #outcome { (problem(cx, error)) }
        p { a href=(back) { "← " (cx.say(label)) } }
    };
    cx.page(None, title, body)
}
