//! What happened when: the story's clock, and the recorded events in the order that they are told.

use maud::html;

use super::clock::clock;
use crate::features::dashboard;
use crate::library::Result;
use crate::msg;
use crate::web::as_of::Slider;
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::widgets::{chapter_link, empty, pager};

const EVENTS_PER_PAGE: usize = 60;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let paging = cx.paging(EVENTS_PER_PAGE);
    let ((events, time), _) = cx.snapshot(|snapshot| {
        let time = (paging.page <= 1).then(|| dashboard::clock(snapshot)).transpose()?;
        Ok((dashboard::event_page(snapshot, paging)?, time))
    })?;
    let body = html! {
        h1 { (cx.say(Tab::Timeline.label())) }
        @if let Some(time) = &time { (clock(cx, time)) }
        h2 { (cx.say(msg!("web-events"))) }
        @if events.total == 0 { (empty(cx, msg!("web-no-events"))) }
        ol .timeline {
            @for event in &events.items {
                li .flashback[event.flashback] {
                    p .links.small {
                        @if let Some(day) = event.day {
                            strong .sentence {
                                (cx.say(if day < 0 {
                                    msg!("web-days-before", count = day.unsigned_abs())
                                } else {
                                    msg!("story-day", day = day)
                                }))
                            }
                        }
                        @for part in event.time.iter().chain(&event.location) {
                            span .muted { (cx.say(part)) }
                        }
                        (chapter_link(cx, &event.chapter))
                        @if event.flashback { span .badge { (cx.say(msg!("label-flashback"))) } }
                    }
                    @if let Some(what) = &event.event { p { (cx.say(what)) } }
                }
            }
        }
        @if events.pages > 1 { p .small.muted { (cx.say(msg!("web-earlier-events"))) } }
        (pager(cx, &events))
    };
    cx.tab_with_slider(Tab::Timeline, Slider::Always, body)
}
