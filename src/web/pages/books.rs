//! The library: every book, with its progress and what needs attention.

use maud::{Markup, html};

use super::attention::{item, progress};
use crate::features::dashboard::{self, Summary};
use crate::library::{Result, Role};
use crate::msg;
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::links::Link;
use crate::web::redact::redact_page;
use crate::web::widgets::{empty, notices, pager, problem};

/// Each has to be opened, so this is well under the number of books that stay open.
const BOOKS_PER_PAGE: usize = 24;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let (library, caller) = (cx.library, cx.caller()?);
    // One book that cannot be opened must not hide the others, nor a busy one hold them up.
    let books = cx.paging(BOOKS_PER_PAGE).of(library.engine.book_ids(&caller)?, |id| {
        let (summary, context) = library.read_for_listing(&caller, &id, dashboard::summary);
        Ok([(id, summary, context)])
    })?;
    let body = html! {
        h1 { (cx.say(msg!("web-library"))) }
        @if books.total == 0 {
            (empty(cx, msg!("web-no-books")))
            p .row {
                a .button.primary href="/connect" { (cx.say(msg!("web-connect"))) }
                a .button href="/import" { (cx.say(msg!("web-import"))) }
            }
        }
        @if cx.may(Role::Writer) { p { a .button href="/new" { (cx.say(msg!("web-new-book"))) } } }
        div .grid {
            @for (id, summary, context) in &books.items {
                article .card.book {
                    @match summary {
                        Ok(summary) => (redact_page(&book(cx, summary), &context.redactor)),
                        Err(error) => { h2 { (id.as_str()) } (problem(cx, error)) }
                    }
                    (notices(cx, &cx.notices(context)))
                }
            }
        }
        (pager(cx, &books))
    };
    Ok(Outcome::Page(cx.page(None, msg!("web-library"), body)))
}

fn book(cx: &PageContext<'_>, summary: &Summary) -> Markup {
    let id = summary.status.id.as_str();
    html! {
        h2 lang=(summary.meta.language.to_string()) {
            a href=(Tab::Overview.link(id)) { (summary.meta.title) }
        }
        @if let Some(logline) = &summary.meta.logline { p .muted.clamped { (logline) } }
        (progress(cx, summary))
        p .badges {
            @for item in summary.attention.iter().take(4).map(item) {
                @let link = item.filtered(item.tab.link(id));
                a .badge.(item.tone) href=(link) { (cx.say(item.message)) }
            }
        }
        p .links {
            code .muted { (id) }
            a href=(Tab::Chapters.link(id)) { (cx.say(msg!("web-read"))) }
            @if summary.status.words > 0 {
                a href=(Tab::Overview.link(id).at("export")) { (cx.say(msg!("web-export"))) }
            }
            @if cx.may(Role::Writer) {
                a href=(Link::to("/import").with("book", id)) { (cx.say(msg!("web-import-more"))) }
            }
        }
    }
}
