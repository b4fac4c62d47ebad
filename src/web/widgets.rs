//! The parts that several pages have.

use maud::{Markup, html};

use super::access::Identity;
use super::context::PageContext;
use crate::features::dashboard::Paged;
use crate::features::documents::Target;
use crate::library::{Code, Error, Role};
use crate::msg;
use crate::rules::{Finding, Quote};
use crate::story::{ChapterName, Severity};
use crate::text::{Argument, Message, shorten};

/// The longest reason for a waiver or a decision, in characters.
pub const MAX_REASON_LEN: usize = 4000;
pub const MAX_QUERY_LEN: usize = 1000;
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

/// One entry of a `dl`, or nothing if there is no value.
pub fn field(cx: &PageContext<'_>, label: Message, value: Option<impl Into<Argument>>) -> Markup {
    html! { @if let Some(value) = value { dt { (cx.say(label)) } dd { (cx.say(value)) } } }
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
            nav .pager {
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
        nav .choices {
            @for (value, label) in all {
                a href=(cx.url.clone().without("page").with("show", value))
                    aria-current=[(chosen == Some(value)).then_some("true")]
                {
                    (cx.say(label.clone()))
                }
            }
        }
    }
}

/// A finding with both of its quotes. On its chapter's own page (`is_in_place`) it can be waived.
pub fn finding(cx: &PageContext<'_>, finding: &Finding, is_in_place: bool) -> Markup {
    let localizer = cx.localizer();
    let quote = shorten(&localizer.redact(&finding.quote.whole), Quote::MAX_LEN);
    let page = cx.link_to_chapter(&finding.chapter);
    html! {
        details .finding.(finding.severity.as_str()) id=(finding.id)
            open[finding.severity == Severity::Error] lang=(cx.language().to_string())
        {
            summary {
                span .badge { (cx.say(finding.severity)) } " "
                (cx.say(finding.message.clone()))
            }
            @for rewrite in finding.rewrites() {
                p { (localizer.explain(&rewrite.message)) }
                @for sentence in &rewrite.sentences {
                    blockquote { (shorten(&localizer.redact(&sentence.whole), Quote::MAX_LEN)) }
                }
            }
            @if !quote.is_empty() && (finding.rewrites().is_empty() || !is_in_place) {
                blockquote {
                    (quote) " "
                    @if !is_in_place {
                        a .ref href=(page.clone().at(&finding.id)) {
                            (chapter_name(cx, &finding.chapter))
                        }
                    }
                }
            }
            @if let Some(because) = &finding.source {
                blockquote .because {
                    (shorten(&cx.say(because.quote.clone()), Quote::MAX_LEN)) " "
                    (chapter_link(cx, &because.chapter))
                }
            }
            p .muted { (localizer.hint(&finding.message)) }
            @if is_in_place && cx.may(Role::Writer) {
                form .row method="post"
                    action=(page.with_draft(cx.params.draft))
                {
                    (form_key(cx))
                    input type="hidden" name="finding" value=(finding.id);
                    @let prompt = cx.say(msg!("web-waive-reason"));
                    input name="reason" required maxlength=(MAX_REASON_LEN) placeholder=(prompt)
                        aria-label=(prompt);
                    button { (cx.say(msg!("web-waive"))) }
                }
            }
        }
    }
}

/// A timestamp in the server's time zone, to the minute.
pub fn time(at: &str) -> Markup {
    let local = at.parse::<jiff::Timestamp>().map(|at| {
        jiff::tz::TimeZone::system().to_datetime(at).strftime("%Y-%m-%d %H:%M").to_string()
    });
    html! { time datetime=(at) { (local.as_deref().unwrap_or(at)) } }
}
