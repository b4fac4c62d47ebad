//! The parts that several pages have.

use axum::http::StatusCode;
use maud::{Markup, html};

use super::access::Identity;
use super::context::PageContext;
use super::links::Link;
use super::status_of;
use crate::features::dashboard::Paged;
use crate::features::documents::Target;
use crate::features::history::LogView;
use crate::library::{Code, Error};
use crate::msg;
use crate::story::ChapterName;
use crate::text::{Argument, Message, shorten};

/// The longest reason for a waiver or a decision, in characters.
pub const MAX_REASON_LEN: usize = 4000;
pub const MAX_QUERY_LEN: usize = 1000;
const MAX_QUOTE_LEN: usize = 120;
const MAX_OPEN_NOTICES: usize = 20;

pub fn form_key(cx: &PageContext<'_>) -> Markup {
    html! {
        @if let Some(key) = cx.identity.as_ref().and_then(Identity::form_key) {
            input type="hidden" name="key" value=(key.as_str());
        }
    }
}

/// An empty state: what is missing, and how to add it.
pub fn empty(cx: &PageContext<'_>, message: Message) -> Markup {
    html! {
        div .empty {
            p { (cx.localizer().say(&message)) }
            p .muted { (cx.localizer().hint(&message)) }
        }
    }
}

/// An error with its details and its hint.
pub fn problem(cx: &PageContext<'_>, error: &Error) -> Markup {
    let localizer = cx.localizer();
    let hint = if error.code == Code::BookNotFound {
        String::new()
    } else {
        localizer.hint(&error.message)
    };
    html! {
        div .notice.bad role="alert" {
            p .sentence { (localizer.say(&error.message)) }
            @for detail in &error.details { p { (localizer.explain(detail)) } }
            @if !hint.is_empty() { p { (hint) } }
        }
    }
}

/// A chapter's name, as a heading shows it.
pub fn chapter_name(cx: &PageContext<'_>, name: &ChapterName) -> String {
    match name.number() {
        Some(0) => cx.say(msg!("web-before-story")),
        Some(number) => cx.say(msg!("web-chapter", number = number)),
        None => cx.say(name),
    }
}

pub fn chapter_link(cx: &PageContext<'_>, name: &ChapterName) -> Markup {
    html! { a .ref href=(cx.link_to_chapter(name)) { (chapter_name(cx, name)) } }
}

pub fn character_link(cx: &PageContext<'_>, name: &str) -> Markup {
    html! { a href=(cx.link_to_character(name)) { (cx.say(name)) } }
}

pub fn revisions_link(cx: &PageContext<'_>, target: &Target) -> Markup {
    html! { a href=(cx.link("/revisions").with_document(target)) { (cx.say(msg!("web-revisions"))) } }
}

pub fn edit_button(cx: &PageContext<'_>, target: &Target, label: Message) -> Markup {
    html! { @if cx.may_edit() { a .button href=(cx.link_to_editor(target)) { (cx.say(label)) } } }
}

/// A form that changes the book, and then comes back to this page.
pub fn post_form(cx: &PageContext<'_>, action: &Link, content: Markup) -> Markup {
    html! {
        form method="post" action=(action) {
            (form_key(cx))
            input type="hidden" name="next" value=(cx.url);
            (content)
        }
    }
}

/// One entry of a `dl`, or nothing if there is no value.
pub fn field(
    cx: &PageContext<'_>,
    label: impl Into<Argument>,
    value: Option<impl Into<Argument>>,
) -> Markup {
    html! { @if let Some(value) = value { dt { (cx.say(label)) } dd { (cx.say(value)) } } }
}

pub fn short_quote(cx: &PageContext<'_>, passage: &str) -> String {
    shorten(&cx.say(passage), MAX_QUOTE_LEN)
}

pub fn labelled(cx: &PageContext<'_>, label: Message, value: impl Into<Argument>) -> String {
    cx.say(msg!("labelled", label = label, value = value.into()))
}

/// Says how many items a list left out, if any.
pub fn and_more(cx: &PageContext<'_>, total: usize, shown: usize) -> Markup {
    html! { @if total > shown { p .muted { (cx.say(msg!("and-more", count = total - shown))) } } }
}

pub fn pager<T>(cx: &PageContext<'_>, Paged { page, pages, .. }: &Paged<T>) -> Markup {
    let to = |page: usize| cx.url.clone().without("chapter").with("page", page);
    html! {
        @if *pages > 1 {
            div .pager {
                @if *page > 1 {
                    a href=(to(1)) aria-label="1" { "«" }
                    a rel="prev" href=(to(page - 1)) { (cx.say(msg!("web-previous-page"))) }
                }
                span .muted { (page) " / " (pages) }
                @if page < pages {
                    a rel="next" href=(to(page + 1)) { (cx.say(msg!("web-next-page"))) }
                    a href=(to(*pages)) aria-label=(pages) { "»" }
                }
            }
        }
    }
}

/// Hidden fields that carry the current query through a GET form, except the parameter `except`.
pub fn hidden_query(cx: &PageContext<'_>, except: &str) -> Markup {
    cx.url.clone().without(except).without("page").hidden_fields()
}

/// Notices beyond the first few are collapsed.
pub fn notices(cx: &PageContext<'_>, all: &[String]) -> Markup {
    let (first, rest) = all.split_at(all.len().min(MAX_OPEN_NOTICES));
    html! {
        @for notice in first { p .notice { (notice) } }
        @if !rest.is_empty() {
            details .notice {
                summary { (cx.say(msg!("and-more", count = rest.len()))) }
                @for notice in rest { p { (notice) } }
            }
        }
    }
}

pub fn search_box(cx: &PageContext<'_>, prompt: Message) -> Markup {
    let prompt = cx.say(prompt);
    html! {
        form .row role="search" {
            (hidden_query(cx, "q"))
            input type="search" name="q" value=[&cx.params.q] placeholder=(prompt)
                aria-label=(prompt) maxlength=(MAX_QUERY_LEN);
            button { (cx.say(msg!("web-search"))) }
        }
    }
}

/// Links that choose what a page shows. The first is the default.
pub fn choices(cx: &PageContext<'_>, all: &[(&str, Message)]) -> Markup {
    let chosen = cx.params.show.as_deref().or(all.first().map(|(value, _)| *value));
    html! {
        div .choices {
            @for (value, label) in all {
                a href=(cx.url.clone().without("page").without("from").with("show", value))
                    aria-current=[(chosen == Some(value)).then_some("true")]
                {
                    (cx.say(label.clone()))
                }
            }
        }
    }
}

/// A link that the script follows by itself, putting what it leads to in its place.
pub fn more(link: &Link, label: &str) -> Markup {
    html! { p .more { a .button data-more href=(link) { (label) } } }
}

/// What the error of a form says, and its status, on the form's own page.
pub fn refusal(cx: &PageContext<'_>, error: Option<&Error>) -> (Markup, StatusCode) {
    let status = error.map_or(StatusCode::OK, status_of);
    (html! { @if let Some(error) = error { (problem(cx, error)) } }, status)
}

/// A timestamp in the server's time zone, to the minute.
pub fn local_time(at: &str) -> String {
    let local = at.parse::<jiff::Timestamp>().map(|at| {
        jiff::tz::TimeZone::system().to_datetime(at).strftime("%Y-%m-%d %H:%M").to_string()
    });
    local.unwrap_or_else(|_| at.to_owned())
}

pub fn time(at: &str) -> Markup {
    html! { time datetime=(at) { (local_time(at)) } }
}

/// When a change was made, and with which token.
pub fn when_and_who(cx: &PageContext<'_>, entry: &LogView) -> Markup {
    let who = entry.label.clone().unwrap_or_else(|| match entry.by.as_str() {
        "configured" => cx.say(msg!("web-by-owner-token")),
        "ctl" => cx.say(msg!("web-by-command-line")),
        id => id.to_owned(),
    });
    html! { (time(&entry.at)) " · " (who) }
}
