//! The log, with undo and redo.

use maud::{Markup, html};

use super::revising;
use crate::features::history::{self, LogView};
use crate::features::revise::{self, Redo, Revise, Revised};
use crate::library::{Result, Role};
use crate::msg;
use crate::story::Operation;
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::params::Done;
use crate::web::widgets::{form_key, when_and_who};

const ENTRIES_PER_PAGE: u32 = 50;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    if cx.params.action.is_some() {
        let request = Revise::Undo(cx.params.record);
        let revised = cx.write(|book| revise::revise(book, &request, None))?;
        return cx.tab(Tab::History, preview(cx, &revised));
    }
    let last = cx.params.record;
    // Fetch one extra entry: the next page starts there, and the last row may offer to go back to it.
    let (entries, can_undo, redo) = cx.read(|book| {
        let entries = history::log(book, last, ENTRIES_PER_PAGE + 1)?;
        Ok((entries, revise::can_undo(book)?, revise::next_redo(book)?))
    })?;
    let may_write = cx.may(Role::Writer);
    let body = html! {
        h1 { (cx.say(Tab::History.label())) }
        @if may_write && last.is_none() {
            div .row {
                @if let Some(Redo { record, head }) = redo {
                    (form(cx, Some(record), html! {
                        input type="hidden" name="head" value=(head);
                        button .primary { (cx.say(msg!("web-redo"))) }
                    }))
                }
                @if can_undo { (form(cx, None, html! { button { (cx.say(msg!("web-undo"))) } })) }
            }
        }
        ul .rows {
            @for (index, entry) in entries.iter().take(ENTRIES_PER_PAGE as usize).enumerate() {
                @let is_offered = may_write && entry.operation == Operation::Undo
                    && (index > 0 || last.is_some() || redo.is_none());
                (row(cx, entry, entries.get(index + 1).filter(|_| is_offered)))
            }
        }
        @if let Some(earlier) = entries.get(ENTRIES_PER_PAGE as usize) {
            nav .pager {
                a rel="next" href=(cx.link("/history").with("record", earlier.record)) {
                    (cx.say(msg!("web-earlier")))
                }
            }
        }
    };
    cx.tab(Tab::History, body)
}

/// A form that goes back to `record`, or else undoes one step.
fn form(cx: &PageContext<'_>, record: Option<u64>, controls: Markup) -> Markup {
    html! {
        form method="post" action=(cx.link("/history")) {
            (form_key(cx))
            @if let Some(record) = record { input type="hidden" name="record" value=(record); }
            (controls)
        }
    }
}

/// With `before`, the row has a button that goes back to it, so that undone work stays recoverable.
fn row(cx: &PageContext<'_>, entry: &LogView, before: Option<&LogView>) -> Markup {
    html! {
        li {
            span { (cx.say(entry.summary.clone())) }
            @if let Some(before) = before {
                (form(cx, Some(before.record), html! {
                    button .plain { (cx.say(msg!("web-back-to-before"))) }
                }))
            }
            span .muted { (when_and_who(cx, entry)) }
        }
    }
}

/// Without a ticket this leads to the preview. A redo needs no ticket if the book has not changed.
pub fn undo(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let record = cx.params.record;
    if let Some((record, head)) = record.zip(cx.params.head)
        && cx.write(|book| revise::redo(book, Redo { record, head }))?
    {
        return Ok(cx.link("/history").redirect_after(Done::Redone));
    }
    let Some(ticket) = cx.params.ticket.clone() else {
        cx.write(|book| book.require(Role::Writer))?;
        return Ok(cx
            .link("/history")
            .with("action", "undo")
            .with_optional("record", record)
            .redirect());
    };
    revising::apply_previewed(cx, &Revise::Undo(record), &ticket, msg!("web-undo-stale"))?;
    let done = if record.is_some() { Done::Redone } else { Done::Undone };
    Ok(cx.link("/history").redirect_after(done))
}

fn preview(cx: &PageContext<'_>, revised: &Revised) -> Markup {
    html! {
        h1 { (cx.say(msg!("web-undo-question"))) }
        (revising::consequences(cx, revised))
        p .muted { (cx.say(msg!("web-undo-keeps"))) }
        (form(cx, cx.params.record, html! {
            input type="hidden" name="ticket" value=(revised.ticket);
            p .row {
                button .primary { (cx.say(msg!("web-undo-confirm"))) }
                a .button href=(cx.link("/history")) { (cx.say(msg!("web-cancel"))) }
            }
        }))
    }
}
