//! The list of outlines, settings and notes.

use maud::html;

use super::creating;
use crate::features::dashboard;
use crate::features::documents::Target;
use crate::library::Result;
use crate::msg;
use crate::web::as_of::Slider;
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::widgets::{and_more, empty};

const MAX_LISTED: usize = 400;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let (mut outlines, mut settings, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for (target, label) in cx.read_as_of(dashboard::plans)? {
        match &target {
            Target::Setting(name) => settings.push((cx.say(name), target)),
            Target::Note(_) | Target::Memo(_) => notes.push((cx.say(label), target)),
            _ => outlines.push((cx.say(label), target)),
        }
    }
    notes.reverse();
    let groups = [
        (msg!("web-outlines"), outlines),
        (msg!("web-settings"), settings),
        (msg!("web-journal"), notes),
    ];
    let body = html! {
        h1 { (cx.say(Tab::Plans.label())) }
        @if cx.may_edit() { (creating::plan_forms(cx)) }
        @if cx.is_past() {
            p .notice { (cx.say(msg!("web-plans-withheld"))) }
        } @else if groups.iter().all(|(_, all)| all.is_empty()) {
            (empty(cx, msg!("web-no-plans")))
        }
        @for (heading, all) in groups.into_iter().filter(|(_, all)| !all.is_empty()) {
            h2 { (cx.say(heading)) }
            ul .tiles {
                @for (label, target) in all.iter().take(MAX_LISTED) {
                    li { a href=(cx.link("/document").with_document(target)) { (label) } }
                }
            }
            (and_more(cx, all.len(), MAX_LISTED))
        }
    };
    cx.tab_with_slider(Tab::Plans, Slider::IfChosen, body)
}
