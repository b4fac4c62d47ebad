//! The log, undoing its last step, and bringing that back.

use maud::{Markup, html};

use crate::features::history::{self, LogView};
use crate::features::revise::{self, Redo, Revise, Revised};
use crate::library::{Code, Result, Role};
use crate::msg;
use crate::story::Operation;
use crate::web::layout::Tab;
use crate::web::visit::{Done, Outcome, PageContext};
use crate::web::widgets::{finding, form_key, time};

const ENTRIES_A_PAGE: u32 = 50;

pub fn show(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let last = visit.params.record;
    // One more, to which the last that is shown may lead back.
    let (entries, can_undo, redo) = visit.read(|book| {
        Ok((
            history::log(book, last, ENTRIES_A_PAGE + 1)?,
            revise::can_undo(book)?,
            revise::next_redo(book)?,
        ))
    })?;
    let may_write = visit.may(Role::Writer);
    let body = html! {
        h1 { (visit.say(Tab::History.label())) }
        @if may_write && last.is_none() {
            div .row {
                @if let Some(Redo { record, head }) = redo {
                    (form(visit, Some(record), html! {
                        input type="hidden" name="head" value=(head);
                        button .primary { (visit.say(msg!("web-redo"))) }
                    }))
                }
                @if can_undo { (form(visit, None, html! { button { (visit.say(msg!("web-undo"))) } })) }
            }
        }
        ul .rows {
            @for (index, entry) in entries.iter().take(ENTRIES_A_PAGE as usize).enumerate() {
                @let is_offered = may_write && entry.operation == Operation::Undo
                    && (index > 0 || last.is_some() || redo.is_none());
                (row(visit, entry, entries.get(index + 1).filter(|_| is_offered)))
            }
        }
        @if let Some(earlier) = entries.get(ENTRIES_A_PAGE as usize) {
            nav .pager {
                a rel="next" href=(visit.link("/history").with("record", earlier.record)) {
                    (visit.say(msg!("web-earlier")))
                }
            }
        }
    };
    visit.tab(Tab::History, body)
}

/// It goes back to `record`, or else one step.
fn form(visit: &PageContext<'_>, record: Option<u64>, controls: Markup) -> Markup {
    html! {
        form method="post" action=(visit.link("/history")) {
            (form_key(visit))
            @if let Some(record) = record { input type="hidden" name="record" value=(record); }
            (controls)
        }
    }
}

/// With a way back to `before`, so that what an undo took stays in reach after later work.
fn row(visit: &PageContext<'_>, entry: &LogView, before: Option<&LogView>) -> Markup {
    html! {
        li {
            span { (visit.say(entry.summary.clone())) }
            @if let Some(before) = before {
                (form(visit, Some(before.record), html! {
                    button .plain { (visit.say(msg!("web-back-to-before"))) }
                }))
            }
            span .muted { (time(&entry.at)) " · " (entry.label.as_ref().unwrap_or(&entry.by)) }
        }
    }
}

/// Without a ticket it shows what would be undone. A redo needs none while the book is as shown.
pub fn undo(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let (record, ticket) = (visit.params.record, visit.params.ticket.clone());
    if let Some((record, head)) = record.zip(visit.params.head)
        && visit.write(|book| revise::redo(book, Redo { record, head }))?
    {
        return Ok(visit.link("/history").after(Done::Redone));
    }
    let revised =
        visit.write(|book| revise::revise(book, &Revise::Undo(record), ticket.as_deref()));
    let revised = revised.map_err(|error| match error.code {
        Code::Conflict if ticket.is_some() => Code::Conflict.with_message(msg!("web-undo-stale")),
        _ => error,
    })?;
    if revised.applied {
        // After a second tap, the author needs to hear only that it is done.
        visit.context.notices.retain(|notice| *notice != msg!("already-applied"));
        let done = if record.is_some() { Done::Redone } else { Done::Undone };
        return Ok(visit.link("/history").after(done));
    }
    visit.tab(Tab::History, preview(visit, &revised))
}

fn preview(visit: &PageContext<'_>, revised: &Revised) -> Markup {
    html! {
        h1 { (visit.say(msg!("web-undo-question"))) }
        @for effect in &revised.effects { p { (visit.say(effect.clone())) } }
        p .muted { (visit.say(msg!("web-undo-keeps"))) }
        @if !revised.impact.is_empty() { h2 { (visit.say(msg!("web-undo-impact"))) } }
        @for own in revised.impact.iter().take(30) { (finding(visit, own, false)) }
        (form(visit, visit.params.record, html! {
            input type="hidden" name="ticket" value=(revised.ticket);
            p .row {
                button .primary { (visit.say(msg!("web-undo-confirm"))) }
                a .button href=(visit.link("/history")) { (visit.say(msg!("web-cancel"))) }
            }
        }))
    }
}
