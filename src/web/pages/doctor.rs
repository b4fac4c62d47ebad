//! The doctor's report. It replays the whole chain, so a long book waits to be asked.

use maud::{Markup, html};

use crate::features::doctor::{self, Diagnosis};
use crate::library::{Result, Role, parse_book_id};
use crate::msg;
use crate::web::layout::Tab;
use crate::web::visit::{Outcome, PageContext};
use crate::web::widgets::form_key;

/// Up to this many words, the check takes no longer than a page may.
const CHECKED_AT_ONCE: u64 = 20_000;

fn diagnose(visit: &mut PageContext<'_>) -> Result<Diagnosis> {
    let id = parse_book_id(visit.params.book.as_deref().unwrap_or_default())?;
    doctor::diagnose(&visit.library.engine, &visit.caller()?, &id, &mut visit.context)
}

pub fn show(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let is_short = visit.read(|book| book.status())?.words <= CHECKED_AT_ONCE;
    let diagnosis = is_short.then(|| diagnose(visit)).transpose()?;
    visit.tab(Tab::Doctor, report(visit, diagnosis.as_ref()))
}

pub fn run(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let diagnosis = match visit.params.action.as_deref() {
        Some("reconcile") => doctor::reconcile(
            &visit.library.engine,
            &visit.caller()?,
            &visit.book_id()?,
            &mut visit.context,
        )?,
        _ => diagnose(visit)?,
    };
    visit.tab(Tab::Doctor, report(visit, Some(&diagnosis)))
}

fn report(visit: &PageContext<'_>, diagnosis: Option<&Diagnosis>) -> Markup {
    html! {
        h1 { (visit.say(Tab::Doctor.label())) }
        p .muted { (visit.say(msg!("web-doctor-help"))) }
        @if let Some(found) = diagnosis {
            @if found.is_ok() { p .notice.good { (visit.say(msg!("web-sound", count = found.records))) } } @else { p .notice.bad { (visit.say(msg!("web-unsound"))) } }
            @for own in found.problems.iter().take(200) {
                div .finding.(own.severity.as_str()) { p { span .badge { (visit.say(own.severity)) } " " (visit.localizer().explain(&own.message)) } }
            }
        }
        form .row method="post" action=(visit.link("/doctor")) {
            (form_key(visit))
            button .primary[diagnosis.is_none()] { (visit.say(msg!("web-check"))) }
            @if visit.may(Role::Writer) && diagnosis.is_some_and(|own| !own.problems.is_empty()) { button name="action" value="reconcile" { (visit.say(msg!("web-reconcile"))) } }
        }
    }
}
