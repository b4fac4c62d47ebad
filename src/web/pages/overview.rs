//! A book at a glance.

use maud::{Markup, html};

use super::attention::{item, progress};
use super::export;
use crate::features::dashboard::{self, Attention, Overview};
use crate::library::Result;
use crate::msg;
use crate::web::as_of::Slider;
use crate::web::charts::{Bar, bars};
use crate::web::layout::Tab;
use crate::web::visit::{Outcome, PageContext};
use crate::web::widgets::{chapter_name, empty};

const MAX_BARS: usize = 100;

pub fn show(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let overview = visit.within(|book, reach| dashboard::overview(book, reach))?;
    let (summary, meta) = (&overview.summary, &overview.summary.meta);
    let current = overview.volumes.iter().rposition(|own| own.written > 0).unwrap_or(0);
    let is_present = !visit.is_past();
    let body = html! {
        h1 lang=(meta.language.to_string()) { (meta.title) }
        @if let Some(logline) = meta.logline.as_ref().filter(|_| is_present) {
            p .lead { (visit.say(logline)) }
        }
        section .card {
            (progress(visit, summary))
            @if is_present {
                p .muted { (visit.say(msg!("web-next-step", step = summary.next_step.clone()))) }
            }
        }
        @if is_present { (to_do(visit, &summary.attention)) }
        @if overview.lengths.is_empty() {
            @if is_present { (empty(visit, msg!("web-no-chapters"))) }
        } @else {
            div .grid {
                @if is_present {
                    section { h2 { (visit.say(msg!("web-by-day"))) } (by_day(visit, &overview)) }
                }
                section {
                    h2 { (visit.say(msg!("web-by-chapter"))) }
                    (by_chapter(visit, &overview))
                }
            }
        }
        @if !overview.volumes.is_empty() {
            h2 { (visit.say(msg!("web-volumes"))) }
            ul .volumes {
                @for own in overview.volumes.iter().skip(current.saturating_sub(2)).take(6) {
                    li {
                        span {
                            (visit.say(own.division.label())) " "
                            (visit.say_any(&own.division.title))
                        }
                        @if own.planned > 0 {
                            span .muted { (own.written) " / " (own.planned) }
                            progress value=(own.written) max=(own.planned) {}
                        }
                    }
                }
            }
        }
        @if summary.status.words > 0 {
            h2 #export { (visit.say(msg!("web-export"))) }
            (export::form(visit))
        }
    };
    visit.dated_tab(Tab::Overview, Slider::IfChosen, body)
}

fn to_do(visit: &PageContext<'_>, attention: &[Attention]) -> Markup {
    html! {
        h2 { (visit.say(msg!("web-todo"))) }
        @if attention.is_empty() { p .muted { (visit.say(msg!("web-todo-none"))) } }
        ul .todo {
            @for item in attention.iter().map(item) {
                li .(item.tone) {
                    a href=(item.aimed(visit.link_to_tab(item.tab))) {
                        (visit.say(item.message.clone()))
                    }
                    @for name in item.chapters {
                        @let link = visit.link_to_chapter(name);
                        " "
                        a .ref href=(link.with_any("draft", item.is_of_drafts.then_some(true))) {
                            (chapter_name(visit, name))
                        }
                    }
                }
            }
        }
    }
}

fn by_day(visit: &PageContext<'_>, Overview { days, .. }: &Overview) -> Markup {
    let added = |words: i64| words.max(0).unsigned_abs();
    let all: Vec<_> = days
        .iter()
        .map(|(date, words)| Bar { value: added(*words), label: format!("{date}: {words}") })
        .collect();
    let today = days.last().map_or(0, |(_, words)| *words);
    let total = days.iter().map(|(_, words)| words).sum();
    let caption = msg!(
        "web-days",
        today = visit.length(added(today)),
        days = days.len(),
        total = visit.length(added(total))
    );
    let [first, last] = [days.first(), days.last()]
        .map(|own| own.map(|(date, _)| date.strftime("%m-%d").to_string()).unwrap_or_default());
    bars(&all, None, [visit.say(caption), first, last])
}

/// In a long book each bar is the mean of several chapters. There must be at least one.
fn by_chapter(visit: &PageContext<'_>, Overview { lengths, summary, .. }: &Overview) -> Markup {
    let mean = |own: &[(u32, u32)]| {
        own.iter().map(|(_, words)| u64::from(*words)).sum::<u64>() / own.len() as u64
    };
    let name = |own: Option<&(u32, u32)>| {
        own.map(|(number, _)| visit.say(msg!("web-chapter", number = *number))).unwrap_or_default()
    };
    let bar = |own: &[(u32, u32)]| Bar {
        value: mean(own),
        label: format!("{}: {}", name(own.first()), mean(own)),
    };
    let all = Vec::from_iter(lengths.chunks(lengths.len().div_ceil(MAX_BARS)).map(bar));
    let target = summary.meta.chapter_target();
    let caption =
        msg!("web-mean-length", mean = visit.length(mean(lengths)), target = visit.length(target));
    bars(
        &all,
        Some(target.into()),
        [visit.say(caption), name(lengths.first()), name(lengths.last())],
    )
}
