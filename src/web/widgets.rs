//! The parts that several pages have.

use maud::{Markup, html};

use super::links::Link;
use super::visit::Visit;
use crate::library::{Finding, Paged, Quote, Role};
use crate::msg;
use crate::story::{ChapterName, Severity};
use crate::text::{Message, shorten};

pub fn form_key(visit: &Visit<'_>) -> Markup {
    html! {
        @if let Some(key) = visit.identity.as_ref().and_then(|own| own.form_key()) { input type="hidden" name="key" value=(key.as_str()); }
    }
}

/// What is missing, and how it comes to be there.
pub fn empty(visit: &Visit<'_>, message: Message) -> Markup {
    html! { div .empty { p { (visit.voice().say(&message)) } p .muted { (visit.voice().hint(&message)) } } }
}

/// As a heading has it.
pub fn chapter_name(visit: &Visit<'_>, name: &ChapterName) -> String {
    match name.number() {
        Some(0) => visit.say(msg!("web-before-story")),
        Some(number) => visit.say(msg!("web-chapter", number = number)),
        None => visit.say(name),
    }
}

pub fn chapter_link(visit: &Visit<'_>, name: &ChapterName) -> Markup {
    html! { a .ref href=(visit.link("").chapter(name)) { (chapter_name(visit, name)) } }
}

pub fn person(visit: &Visit<'_>, name: &str) -> Link {
    visit.link("/character").with("name", name).with_any("asOf", visit.params.as_of)
}

pub fn pager<T>(visit: &Visit<'_>, Paged { page, pages, .. }: &Paged<T>) -> Markup {
    let to = |page: usize| visit.here.clone().without("chapter").with("page", page);
    html! {
        @if *pages > 1 {
            nav .pager {
                @if *page > 1 { a href=(to(1)) aria-label="1" { "«" } a rel="prev" href=(to(page - 1)) { (visit.say(msg!("web-previous-page"))) } }
                span .muted { (page) " / " (pages) }
                @if page < pages { a rel="next" href=(to(page + 1)) { (visit.say(msg!("web-next-page"))) } a href=(to(*pages)) aria-label=(pages) { "»" } }
            }
        }
    }
}

/// Keeps the rest of the page's query through a form of its own.
fn kept(visit: &Visit<'_>, but: &str) -> Markup {
    html! { @for (name, value) in visit.here.clone().without(but).without("page").query { input type="hidden" name=(name) value=(value); } }
}

/// The control for "as of chapter N", above the `content` that it changes.
pub fn as_of(visit: &Visit<'_>, (number, last): (u32, u32), content: Markup) -> Markup {
    let label = visit.say(msg!("web-as-of"));
    html! {
        @if last > 0 {
            form .as-of data-live {
                (kept(visit, "asOf"))
                label for="as-of" { (label) }
                input #as-of type="number" name="asOf" min="0" max=(last) value=(number);
                input type="range" min="0" max=(last) value=(number) aria-label=(label) hidden;
                button { (visit.say(msg!("web-go"))) }
            }
        }
        div #outcome { (content) }
    }
}

pub fn search_box(visit: &Visit<'_>, prompt: Message) -> Markup {
    let prompt = visit.say(prompt);
    html! {
        form .row role="search" {
            (kept(visit, "q"))
            input type="search" name="q" value=[&visit.params.q] placeholder=(prompt) aria-label=(prompt) maxlength="1000";
            button { (visit.say(msg!("web-search"))) }
        }
    }
}

/// Links that choose what a page shows. The first is the default.
pub fn choices(visit: &Visit<'_>, all: &[(&str, Message)]) -> Markup {
    let chosen = visit.params.show.as_deref().or(all.first().map(|(own, _)| *own));
    html! {
        nav .choices { @for (value, label) in all {
            a href=(visit.here.clone().without("page").with("show", value)) aria-current=[(chosen == Some(value)).then_some("true")] { (visit.say(label.clone())) }
        } }
    }
}

/// With both of its quotes. It can be waived where the page is its chapter's.
pub fn finding(visit: &Visit<'_>, finding: &Finding, is_in_place: bool) -> Markup {
    let (voice, quote) =
        (visit.voice(), shorten(&visit.voice().cover(&finding.quote.whole), Quote::LONGEST));
    let page = visit.link("").chapter(&finding.chapter);
    html! {
        details .finding.(finding.severity.as_str()) id=(finding.id) open[finding.severity == Severity::Error] lang=(visit.language().to_string()) {
            summary { span .badge { (visit.say(finding.severity)) } " " (visit.say(finding.message.clone())) }
            @if !quote.is_empty() {
                blockquote { (quote) " " @if !is_in_place { a .ref href=(page.clone().at(&finding.id)) { (chapter_name(visit, &finding.chapter)) } } }
            }
            @if let Some(because) = &finding.because {
                blockquote .because { (shorten(&visit.say(because.quote.clone()), Quote::LONGEST)) " " (chapter_link(visit, &because.chapter)) }
            }
            p .muted { (voice.hint(&finding.message)) }
            @if is_in_place && visit.may(Role::Writer) {
                form .row method="post" action=(page.with_any("draft", visit.params.draft.then_some(true))) {
                    (form_key(visit))
                    input type="hidden" name="finding" value=(finding.id);
                    @let prompt = visit.say(msg!("web-waive-reason"));
                    input name="reason" required maxlength="4000" placeholder=(prompt) aria-label=(prompt);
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
