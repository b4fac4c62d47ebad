//! The list of outlines, settings and notes.

use maud::html;

use crate::features::dashboard;
use crate::features::documents::Target;
use crate::library::Result;
use crate::msg;
use crate::web::as_of::Slider;
use crate::web::layout::Tab;
use crate::web::visit::{Outcome, PageContext};
use crate::web::widgets::empty;

const MAX_LISTED: usize = 400;

pub fn show(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let (mut outlines, mut settings, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for (target, label) in visit.within(|book, reach| dashboard::plans(book, reach))? {
        match &target {
            Target::Setting(name) => settings.push((visit.say(name), target)),
            Target::Note(_) | Target::Memo(_) => notes.push((visit.say(label), target)),
            _ => outlines.push((visit.say(label), target)),
        }
    }
    notes.reverse();
    let groups = [
        (msg!("web-outlines"), outlines),
        (msg!("web-settings"), settings),
        (msg!("web-journal"), notes),
    ];
    let body = html! {
        h1 { (visit.say(Tab::Plans.label())) }
        @if visit.is_past() {
            p .notice { (visit.say(msg!("web-plans-withheld"))) }
        } @else if groups.iter().all(|(_, all)| all.is_empty()) {
            (empty(visit, msg!("web-no-plans")))
        }
        @for (heading, all) in groups.into_iter().filter(|(_, all)| !all.is_empty()) {
            h2 { (visit.say(heading)) }
            ul .tiles {
                @for (label, target) in all.iter().take(MAX_LISTED) {
                    li { a href=(visit.link("/document").about(target)) { (label) } }
                }
            }
            @if all.len() > MAX_LISTED {
                p .muted { (visit.say(msg!("and-more", count = all.len() - MAX_LISTED))) }
            }
        }
    };
    visit.dated_tab(Tab::Plans, Slider::IfChosen, body)
}
