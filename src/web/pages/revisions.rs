//! The revisions of any text, and what one of them changed.

use maud::{Markup, html};

use super::documents::target;
use crate::library::{Comparison, Pick, Result, Target};
use crate::msg;
use crate::web::visit::{Outcome, Visit};
use crate::web::widgets::{pager, time};

const REVISIONS_A_PAGE: usize = 30;

/// Without a `record`, the difference is that of the last revision that changed the text.
pub fn show(visit: &mut Visit<'_>) -> Result<Outcome> {
    let ((target, tab), record) = (target(visit)?, visit.params.record);
    let (all, comparison) = visit.book(|book| {
        Ok((book.revisions(&target)?, book.compare(&target, None, record.map(Pick::Record))?))
    })?;
    let page = visit.paging(REVISIONS_A_PAGE).of(all, |own| Ok([own]))?;
    let back = match &target {
        Target::Committed(name) => visit.link_to_chapter(name),
        _ => visit.link("/document").about(&target),
    };
    let body = html! {
        div .reader {
            p .kicker.sentence { a href=(back) { (visit.say(comparison.to.document.clone())) } }
            h1 { (visit.say(msg!("web-revisions"))) }
            ul .rows {
                @for own in &page.items {
                    li {
                        a href=(visit.here.clone().with("record", own.entry.record))
                            aria-current=[(own.entry.record == comparison.to.entry.record).then_some("true")]
                        {
                            (visit.say(if own.is_draft {
                                msg!("web-draft")
                            } else {
                                msg!("web-revision", number = own.revision)
                            }))
                        }
                        span .muted {
                            (visit.say(own.entry.operation)) " · "
                            (visit.say(visit.length(own.words))) " · " (time(&own.entry.at)) " · "
                            (own.entry.label.as_ref().unwrap_or(&own.entry.by))
                        }
                    }
                }
            }
            (pager(visit, &page))
            (difference(visit, &comparison))
        }
    };
    Ok(Outcome::Page(visit.page(tab, msg!("web-revisions"), body)))
}

fn difference(visit: &Visit<'_>, Comparison { from, to, hunks }: &Comparison) -> Markup {
    html! {
        @if hunks.is_empty() {
            p .empty { (visit.say(msg!("web-no-difference"))) }
        } @else {
            h2 { (visit.say(msg!("web-difference", from = from.revision, to = to.revision))) }
            @for hunk in hunks {
                div .diff lang=(visit.book_language().to_string()) {
                    @for (mark, sentence) in hunk {
                        @match mark {
                            '-' => del { (sentence) },
                            '+' => ins { (sentence) },
                            _ => span { (sentence) }
                        }
                    }
                }
            }
        }
    }
}
