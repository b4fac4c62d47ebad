//! The library: every book, with its progress and what needs attention.

use maud::{Markup, html};

use super::attention::{item, progress};
use crate::features::dashboard::{self, Summary};
use crate::library::{CallContext, Result, Role};
use crate::msg;
use crate::web::cover::covered;
use crate::web::layout::Tab;
use crate::web::links::Link;
use crate::web::visit::{Outcome, PageContext};
use crate::web::widgets::{empty, notices, pager, problem};

/// Each has to be opened, so this is well under the number of books that stay open.
const BOOKS_A_PAGE: usize = 24;

pub fn show(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let (library, caller) = (visit.library, visit.caller()?);
    // One book that cannot be opened must not hide the others, nor a busy one hold them up.
    let books = visit.paging(BOOKS_A_PAGE).of(library.engine.book_ids(&caller)?, |id| {
        let mut context = CallContext::default();
        let summary = library
            .engine
            .book(&caller, &id, &mut context)
            .for_listing()
            .read(|book| dashboard::summary(book));
        Ok([(id, summary, context)])
    })?;
    let body = html! {
        h1 { (visit.say(msg!("web-library"))) }
        @if books.total == 0 {
            (empty(visit, msg!("web-no-books")))
            p .row {
                a .button.primary href="/connect" { (visit.say(msg!("web-connect"))) }
                a .button href="/import" { (visit.say(msg!("web-import"))) }
            }
        }
        div .grid {
            @for (id, summary, context) in &books.items {
                article .card.book {
                    @match summary {
                        Ok(summary) => (covered(&book(visit, summary), &context.redactor)),
                        Err(error) => { h2 { (id.as_str()) } (problem(visit, error)) }
                    }
                    (notices(visit, &visit.notices(context)))
                }
            }
        }
        (pager(visit, &books))
    };
    Ok(Outcome::Page(visit.page(None, msg!("web-library"), body)))
}

fn book(visit: &PageContext<'_>, summary: &Summary) -> Markup {
    let id = summary.status.id.as_str();
    html! {
        h2 lang=(summary.meta.language.to_string()) {
            a href=(Tab::Overview.link(id)) { (summary.meta.title) }
        }
        @if let Some(logline) = &summary.meta.logline { p .muted.clamped { (logline) } }
        (progress(visit, summary))
        p .badges {
            @for own in summary.attention.iter().take(4).map(item) {
                a .badge.(own.tone) href=(own.aimed(own.tab.link(id))) { (visit.say(own.message)) }
            }
        }
        p .links {
            code .muted { (id) }
            a href=(Tab::Chapters.link(id)) { (visit.say(msg!("web-read"))) }
            @if summary.status.words > 0 {
                a href=(Tab::Overview.link(id).at("export")) { (visit.say(msg!("web-export"))) }
            }
            @if visit.may(Role::Writer) {
                a href=(Link::to("/import").with("book", id)) { (visit.say(msg!("web-import-more"))) }
            }
        }
    }
}
