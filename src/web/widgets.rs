//! The parts that several pages have.

use maud::{Markup, html};

use super::visit::PageContext;
use crate::features::dashboard::Paged;
use crate::library::{Code, Error, Role};
use crate::msg;
use crate::rules::{Finding, Quote};
use crate::story::{ChapterName, Severity};
use crate::text::{Message, shorten};

/// Of the reason for a waiver or a decision, in characters.
pub const MAX_REASON_LEN: usize = 4000;
pub const MAX_QUERY_LEN: usize = 1000;
const MAX_OPEN_NOTICES: usize = 20;

pub fn form_key(visit: &PageContext<'_>) -> Markup {
    html! {
        @if let Some(key) = visit.identity.as_ref().and_then(|own| own.form_key()) {
            input type="hidden" name="key" value=(key.as_str());
        }
    }
}

/// What is missing, and how it comes to be there.
pub fn empty(visit: &PageContext<'_>, message: Message) -> Markup {
    html! {
        div .empty {
            p { (visit.localizer().say(&message)) }
            p .muted { (visit.localizer().hint(&message)) }
        }
    }
}

/// The cause and the way out.
pub fn problem(visit: &PageContext<'_>, error: &Error) -> Markup {
    let localizer = visit.localizer();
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

/// As a heading has it.
pub fn chapter_name(visit: &PageContext<'_>, name: &ChapterName) -> String {
    match name.number() {
        Some(0) => visit.say(msg!("web-before-story")),
        Some(number) => visit.say(msg!("web-chapter", number = number)),
        None => visit.say(name),
    }
}

pub fn chapter_link(visit: &PageContext<'_>, name: &ChapterName) -> Markup {
    html! { a .ref href=(visit.link_to_chapter(name)) { (chapter_name(visit, name)) } }
}

pub fn pager<T>(visit: &PageContext<'_>, Paged { page, pages, .. }: &Paged<T>) -> Markup {
    let to = |page: usize| visit.here.clone().without("chapter").with("page", page);
    html! {
        @if *pages > 1 {
            nav .pager {
                @if *page > 1 {
                    a href=(to(1)) aria-label="1" { "«" }
                    a rel="prev" href=(to(page - 1)) { (visit.say(msg!("web-previous-page"))) }
                }
                span .muted { (page) " / " (pages) }
                @if page < pages {
                    a rel="next" href=(to(page + 1)) { (visit.say(msg!("web-next-page"))) }
                    a href=(to(*pages)) aria-label=(pages) { "»" }
                }
            }
        }
    }
}

/// Keeps the rest of the page's query through a form of its own.
pub fn hidden_query(visit: &PageContext<'_>, but: &str) -> Markup {
    visit.here.clone().without(but).without("page").hidden_fields()
}

/// Those beyond the first few are folded away.
pub fn notices(visit: &PageContext<'_>, all: &[String]) -> Markup {
    let (first, rest) = all.split_at(all.len().min(MAX_OPEN_NOTICES));
    html! {
        @for notice in first { p .notice { (notice) } }
        @if !rest.is_empty() {
            details .notice {
                summary { (visit.say(msg!("and-more", count = rest.len()))) }
                @for notice in rest { p { (notice) } }
            }
        }
    }
}

pub fn search_box(visit: &PageContext<'_>, prompt: Message) -> Markup {
    let prompt = visit.say(prompt);
    html! {
        form .row role="search" {
            (hidden_query(visit, "q"))
            input type="search" name="q" value=[&visit.params.q] placeholder=(prompt)
                aria-label=(prompt) maxlength=(MAX_QUERY_LEN);
            button { (visit.say(msg!("web-search"))) }
        }
    }
}

/// Links that choose what a page shows. The first is the default.
pub fn choices(visit: &PageContext<'_>, all: &[(&str, Message)]) -> Markup {
    let chosen = visit.params.show.as_deref().or(all.first().map(|(own, _)| *own));
    html! {
        nav .choices {
            @for (value, label) in all {
                a href=(visit.here.clone().without("page").with("show", value))
                    aria-current=[(chosen == Some(value)).then_some("true")]
                {
                    (visit.say(label.clone()))
                }
            }
        }
    }
}

/// With both of its quotes. It can be waived where the page is its chapter's.
pub fn finding(visit: &PageContext<'_>, finding: &Finding, is_in_place: bool) -> Markup {
    let localizer = visit.localizer();
    let quote = shorten(&localizer.redact(&finding.quote.whole), Quote::MAX_LEN);
    let page = visit.link_to_chapter(&finding.chapter);
    html! {
        details .finding.(finding.severity.as_str()) id=(finding.id)
            open[finding.severity == Severity::Error] lang=(visit.language().to_string())
        {
            summary {
                span .badge { (visit.say(finding.severity)) } " "
                (visit.say(finding.message.clone()))
            }
            @if !quote.is_empty() {
                blockquote {
                    (quote) " "
                    @if !is_in_place {
                        a .ref href=(page.clone().at(&finding.id)) {
                            (chapter_name(visit, &finding.chapter))
                        }
                    }
                }
            }
            @if let Some(because) = &finding.because {
                blockquote .because {
                    (shorten(&visit.say(because.quote.clone()), Quote::MAX_LEN)) " "
                    (chapter_link(visit, &because.chapter))
                }
            }
            p .muted { (localizer.hint(&finding.message)) }
            @if is_in_place && visit.may(Role::Writer) {
                form .row method="post"
                    action=(page.with_any("draft", visit.params.draft.then_some(true)))
                {
                    (form_key(visit))
                    input type="hidden" name="finding" value=(finding.id);
                    @let prompt = visit.say(msg!("web-waive-reason"));
                    input name="reason" required maxlength=(MAX_REASON_LEN) placeholder=(prompt)
                        aria-label=(prompt);
                    button { (visit.say(msg!("web-waive"))) }
                }
            }
        }
    }
}

/// In the server's time zone, to the minute.
pub fn time(at: &str) -> Markup {
    let local = at.parse::<jiff::Timestamp>().map(|at| {
        jiff::tz::TimeZone::system().to_datetime(at).strftime("%Y-%m-%d %H:%M").to_string()
    });
    html! { time datetime=(at) { (local.as_deref().unwrap_or(at)) } }
}
