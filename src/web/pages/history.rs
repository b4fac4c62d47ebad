//! The log, and undoing its last step.

use maud::html;

use crate::library::{Result, Revise, Role};
use crate::msg;
use crate::web::layout::Tab;
use crate::web::visit::{Done, Outcome, Visit};
use crate::web::widgets::{finding, form_key, time};

const ENTRIES_A_PAGE: u32 = 50;

pub fn show(visit: &mut Visit<'_>) -> Result<Outcome> {
    let last = visit.params.record;
    let entries = visit.book(|book| book.recorded(last, ENTRIES_A_PAGE))?;
    let earlier =
        entries.last().filter(|own| own.record > 1 && entries.len() == ENTRIES_A_PAGE as usize);
    let body = html! {
        h1 { (visit.say(Tab::History.label())) }
        @if visit.may(Role::Writer) && last.is_none() &&
            entries.iter().any(|own| own.operation.changes_content())
        {
            form method="post" action=(visit.link("/history")) {
                (form_key(visit))
                button { (visit.say(msg!("web-undo"))) }
            }
        }
        ul .rows {
            @for own in &entries {
                li {
                    span { (visit.say(own.summary.clone())) }
                    span .muted { (time(&own.at)) " · " (own.label.as_ref().unwrap_or(&own.by)) }
                }
            }
        }
        @if let Some(own) = earlier {
            nav .pager {
                a rel="next" href=(visit.link("/history").with("record", own.record - 1)) {
                    (visit.say(msg!("web-earlier")))
                }
            }
        }
    };
    visit.tab(Tab::History, body)
}

/// Without a ticket it shows what would be undone.
pub fn undo(visit: &mut Visit<'_>) -> Result<Outcome> {
    let ticket = visit.params.ticket.clone();
    let revised = visit.book(|book| book.revise(&Revise::Undo(None), ticket.as_deref()))?;
    if revised.applied {
        return Ok(visit.link("/history").after(Done::Undone));
    }
    let body = html! {
        h1 { (visit.say(msg!("web-undo-question"))) }
        @for effect in &revised.effects { p { (visit.say(effect.clone())) } }
        p .muted { (visit.say(msg!("web-undo-keeps"))) }
        @if !revised.impact.is_empty() { h2 { (visit.say(msg!("web-undo-impact"))) } }
        @for own in revised.impact.iter().take(30) { (finding(visit, own, false)) }
        form .row method="post" action=(visit.link("/history")) {
            (form_key(visit))
            input type="hidden" name="ticket" value=(revised.ticket);
            button .primary { (visit.say(msg!("web-undo-confirm"))) }
            a .button href=(visit.link("/history")) { (visit.say(msg!("web-cancel"))) }
        }
    };
    visit.tab(Tab::History, body)
}
