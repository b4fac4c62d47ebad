//! The doctor's report. It replays the whole chain, so a long book is checked only on request.

use maud::{Markup, html};

use crate::features::doctor::{self, Diagnosis};
use crate::library::{Result, Role};
use crate::msg;
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::widgets::form_key;

/// A book of up to this many words is quick enough to check when the page opens.
const MAX_WORDS_CHECKED_ON_OPENING: u64 = 20_000;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let is_short = cx.read(|book| book.status())?.words <= MAX_WORDS_CHECKED_ON_OPENING;
    let diagnosis = is_short.then(|| cx.with_engine(doctor::diagnose)).transpose()?;
    cx.tab(Tab::Doctor, report(cx, diagnosis.as_ref()))
}

pub fn run(cx: &mut PageContext<'_>) -> Result<Outcome> {
    cx.find_reach()?;
    let diagnosis = match cx.params.action.as_deref() {
        Some("reconcile") => cx.with_engine(doctor::reconcile)?,
        _ => cx.with_engine(doctor::diagnose)?,
    };
    cx.tab(Tab::Doctor, report(cx, Some(&diagnosis)))
}

fn report(cx: &PageContext<'_>, diagnosis: Option<&Diagnosis>) -> Markup {
    html! {
        h1 { (cx.say(Tab::Doctor.label())) }
        p .muted { (cx.say(msg!("web-doctor-help"))) }
        @if let Some(found) = diagnosis {
            @if found.is_ok() {
                p .notice.good { (cx.say(msg!("web-sound", count = found.records))) }
            } @else {
                p .notice.bad { (cx.say(msg!("web-unsound"))) }
            }
            @for problem in found.problems.iter().take(200) {
                @let text = cx.localizer().explain(&problem.message);
                div .finding.(problem.severity.as_str()) {
                    p { span .badge { (cx.say(problem.severity)) } " " (text) }
                }
            }
        }
        form .row method="post" action=(cx.link("/doctor")) {
            (form_key(cx))
            button .primary[diagnosis.is_none()] { (cx.say(msg!("web-check"))) }
            @if cx.may(Role::Writer) && diagnosis.is_some_and(|found| !found.problems.is_empty()) {
                button name="action" value="reconcile" { (cx.say(msg!("web-reconcile"))) }
            }
        }
    }
}
