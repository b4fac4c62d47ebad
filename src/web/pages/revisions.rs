//! The revisions of any text, and what one of them changed.

use maud::{Markup, html};

use super::documents::target;
use crate::features::documents::Target;
use crate::features::history::{self, Comparison, Pick, RevisionView};
use crate::library::Result;
use crate::msg;
use crate::text::Message;
use crate::web::as_of::{Slider, withheld};
use crate::web::context::{Outcome, PageContext};
use crate::web::widgets::{pager, time};

const REVISIONS_PER_PAGE: usize = 30;

/// Without a `record`, the difference is that of the waiting draft, or else of the last revision
/// that changed the text.
pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let (target, tab) = target(cx)?;
    let asked = cx.params.record.map(if cx.params.draft { Pick::Draft } else { Pick::Record });
    let found = cx.read_if_reached(&target, |book, reach| {
        history::look_back(book, &target, reach.limit().as_ref())?;
        let all = history::revisions(book, &target)?;
        let draft = all.iter().find(|revision| revision.is_draft && revision.is_current);
        let to = asked.or(draft.map(|draft| Pick::Draft(draft.entry.record)));
        Ok((history::compare(book, &target, None, to)?, all))
    })?;
    let Some((comparison, all)) = found else { return Ok(withheld(cx, tab)) };
    let page = cx.paging(REVISIONS_PER_PAGE).of(all, |revision| Ok([revision]))?;
    let back = match &target {
        Target::Committed(name) => {
            let is_draft = comparison.to.is_draft && comparison.to.is_current;
            cx.link_to_chapter(name).with_draft(is_draft)
        }
        _ => cx.link("/document").with_document(&target),
    };
    let body = html! {
        div .reader {
            p .kicker.sentence { a href=(back) { (cx.say(comparison.to.document.clone())) } }
            h1 { (cx.say(msg!("web-revisions"))) }
            ul .rows { @for revision in &page.items { (row(cx, revision, &comparison.to)) } }
            (pager(cx, &page))
            (difference(cx, &comparison))
        }
    };
    Ok(cx.page(tab, msg!("web-revisions"), body).with_slider(Slider::IfChosen))
}

fn label(revision: &RevisionView) -> Message {
    match (revision.is_draft, revision.is_current) {
        (true, true) => msg!("web-draft"),
        (true, false) => msg!("web-earlier-draft"),
        (false, _) => msg!("web-revision", number = revision.revision),
    }
}

fn row(cx: &PageContext<'_>, revision: &RevisionView, shown: &RevisionView) -> Markup {
    let RevisionView { entry, is_draft, .. } = revision;
    let link = cx.url.clone().without("draft").with("record", entry.record);
    let is_shown = (entry.record, *is_draft) == (shown.entry.record, shown.is_draft);
    html! {
        li {
            a href=(link.with_draft(*is_draft))
                aria-current=[is_shown.then_some("true")]
            {
                (cx.say(label(revision)))
            }
            span .muted {
                (cx.say(entry.operation)) " · " (cx.say(cx.length(revision.words))) " · "
                (time(&entry.at)) " · " (entry.label.as_ref().unwrap_or(&entry.by))
            }
        }
    }
}

fn difference(
    cx: &PageContext<'_>,
    Comparison { from, to, hunks, is_same }: &Comparison,
) -> Markup {
    let is_alone = (from.entry.record, from.is_draft) == (to.entry.record, to.is_draft);
    html! {
        @if !is_alone {
            h2 { (cx.say(msg!("web-difference", from = label(from), to = label(to)))) }
        }
        @if hunks.is_empty() {
            p .empty {
                (cx.say(match (is_alone, is_same) {
                    (true, _) => msg!("web-no-difference"),
                    (false, true) => msg!("web-same-text"),
                    (false, false) => msg!("web-no-visible-difference"),
                }))
            }
        }
        @for hunk in hunks {
            div .diff lang=(cx.book_language().to_string()) {
                // Anything but prose was redacted before it was compared.
                @for (mark, sentence) in hunk {
                    div data-prose {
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
