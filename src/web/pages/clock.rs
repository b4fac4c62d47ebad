//! The story's clock as the prose tells it, and the deadlines that are running.

use maud::{Markup, html};

use super::figures::chart;
use crate::features::dashboard::Clock;
use crate::features::query::DeadlineView;
use crate::msg;
use crate::web::context::PageContext;
use crate::web::statements;
use crate::web::widgets::{chapter_name, short_quote};

pub fn clock(cx: &PageContext<'_>, Clock { steps, deadlines }: &Clock) -> Markup {
    html! {
        @if let [(first, _), .., (_, days)] = &steps[..] {
            h2 { (cx.say(msg!("web-clock"))) }
            @let caption = msg!("web-clock-span", chapter = &first.chapter, days = days.round() as u64);
            (chart(cx, steps, cx.say(caption)))
            details .section {
                summary { (cx.say(msg!("web-clock-passages"))) }
                (statements::list(cx, steps.iter().rev().map(|(step, _)| (step, false))))
            }
        }
        @if !deadlines.is_empty() {
            h2 { (cx.say(msg!("web-deadlines"))) }
            ul .deadlines { @for running in deadlines { (deadline(cx, running)) } }
        }
    }
}

/// The bar runs from when the deadline was last given to its day. It is filled as far as time has surely gone.
fn deadline(cx: &PageContext<'_>, running: &DeadlineView) -> Markup {
    let (stated, [_, left]) = (&running.stated, running.days_left);
    let given = stated.amount.map_or(1.0, |[_, most]| most.max(1.0));
    let tone = match left {
        ..0 => "error",
        0..=1 => "warning",
        _ => "info",
    };
    let time_left = cx.say(running.time_left());
    html! {
        li .(tone) {
            a href=(cx.link_to_passage(&stated.chapter, &stated.text)) {
                span .lane-name {
                    span .sentence { (cx.say(stated.figure())) }
                    span .badge { (time_left) }
                }
                progress value=((given - left as f64).clamp(0.0, given)) max=(given) aria-hidden="true" {}
                span .quote {
                    (chapter_name(cx, &stated.chapter)) " · " (short_quote(cx, &stated.text))
                }
            }
        }
    }
}
