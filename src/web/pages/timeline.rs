//! What happened when, in the order that it is told.

use maud::html;

use crate::features::dashboard;
use crate::library::Result;
use crate::msg;
use crate::web::as_of::Slider;
use crate::web::layout::Tab;
use crate::web::visit::{Outcome, PageContext};
use crate::web::widgets::{chapter_link, empty, pager};

const EVENTS_A_PAGE: usize = 60;

pub fn show(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let paging = visit.paging(EVENTS_A_PAGE);
    let (events, _) = visit.reading(|reading| dashboard::event_page(reading, paging))?;
    let content = html! {
        @if events.total == 0 { (empty(visit, msg!("web-no-events"))) }
        ol .timeline {
            @for event in &events.items {
                li .flashback[event.flashback] {
                    p .links.small {
                        @if let Some(day) = event.day {
                            strong .sentence {
                                (visit.say(if day < 0 {
                                    msg!("web-days-before", count = day.unsigned_abs())
                                } else {
                                    msg!("story-day", day = day)
                                }))
                            }
                        }
                        @for part in event.time.iter().chain(&event.location) {
                            span .muted { (visit.say(part)) }
                        }
                        (chapter_link(visit, &event.chapter))
                        @if event.flashback { span .badge { (visit.say(msg!("label-flashback"))) } }
                    }
                    @if let Some(what) = &event.event { p { (visit.say(what)) } }
                }
            }
        }
        @if events.pages > 1 { p .small.muted { (visit.say(msg!("web-earlier-events"))) } }
        (pager(visit, &events))
    };
    visit.dated_tab(
        Tab::Timeline,
        Slider::Always,
        html! { h1 { (visit.say(Tab::Timeline.label())) } (content) },
    )
}
