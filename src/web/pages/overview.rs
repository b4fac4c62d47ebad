//! A book at a glance.

use jiff::civil::Date;
use maud::{Markup, html};

use super::attention::{item, progress};
use super::{creating, export};
use crate::features::dashboard::{self, Attention, Overview};
use crate::features::query::Progress;
use crate::library::Result;
use crate::msg;
use crate::web::as_of::Slider;
use crate::web::charts::{Bar, bars};
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::widgets::{chapter_name, empty};

const MAX_BARS: usize = 100;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let overview = cx.read_as_of(dashboard::overview)?;
    let (summary, meta) = (&overview.summary, &overview.summary.meta);
    let is_present = !cx.is_past();
    let body = html! {
        h1 lang=(meta.language.to_string()) { (meta.title) }
        @if let Some(logline) = meta.logline.as_ref().filter(|_| is_present) {
            p .lead { (cx.say(logline)) }
        }
        section .card {
            (progress(cx, summary))
            @if is_present {
                p .muted { (cx.say(msg!("web-next-step", step = summary.next_step.clone()))) }
            }
            @if cx.may_edit() { p { (creating::next_chapter_button(cx)) } }
        }
        @if is_present { (to_do(cx, &summary.attention)) }
        @if overview.lengths.is_empty() {
            @if is_present { (empty(cx, msg!("web-no-chapters"))) }
        } @else {
            div .grid {
                @if is_present {
                    section { h2 { (cx.say(msg!("web-by-day"))) } (by_day(cx, &overview.days, meta.daily_goal())) }
                }
                section {
                    h2 { (cx.say(msg!("web-by-chapter"))) }
                    (by_chapter(cx, &overview))
                }
            }
        }
        @if !overview.volumes.is_empty() { (volumes(cx, &overview)) }
        @if summary.status.words > 0 {
            h2 #export { (cx.say(msg!("web-export"))) }
            (export::form(cx))
        }
    };
    cx.tab_with_slider(Tab::Overview, Slider::IfChosen, body)
}

fn to_do(cx: &PageContext<'_>, attention: &[Attention]) -> Markup {
    html! {
        h2 { (cx.say(msg!("web-todo"))) }
        @if attention.is_empty() { p .muted { (cx.say(msg!("web-todo-none"))) } }
        ul .todo {
            @for item in attention.iter().map(item) {
                li .(item.tone) {
                    a href=(item.filtered(cx.link_to_tab(item.tab))) {
                        (cx.say(item.message.clone()))
                    }
                    @for name in item.chapters {
                        @let link = cx.link_to_chapter(name);
                        " "
                        a .ref href=(link.with_draft(item.is_about_drafts)) {
                            (chapter_name(cx, name))
                        }
                    }
                }
            }
        }
    }
}

fn volumes(cx: &PageContext<'_>, Overview { volumes, lengths, .. }: &Overview) -> Markup {
    let first = volumes.iter().filter_map(|volume| Some(volume.division.range?.first)).min();
    let before = lengths.iter().take_while(|(number, _)| Some(*number) < first);
    let before = before.count();
    html! {
        h2 { (cx.say(msg!("web-volumes"))) }
        ul .volumes {
            @if before > 0 {
                li { span { (cx.say(msg!("web-before-volumes", count = before))) } }
            }
            @for Progress { division, written, planned } in volumes {
                @let name = format!("{} {}", cx.say(division.label()), cx.say_optional(&division.title));
                li {
                    span { (name) }
                    @if *planned > 0 {
                        span .muted { (written) " / " (planned) }
                        progress value=(written) max=(planned) aria-label=(cx.say(division.label())) {}
                    }
                }
            }
        }
    }
}

pub fn by_day(cx: &PageContext<'_>, days: &[(Date, i64)], goal: u32) -> Markup {
    let added = |words: i64| words.max(0).unsigned_abs();
    let all: Vec<_> = days
        .iter()
        .map(|(date, words)| Bar { value: added(*words), label: format!("{date}: {words}") })
        .collect();
    let today = days.last().map_or(0, |(_, words)| *words);
    let total = days.iter().map(|(_, words)| words).sum();
    let caption = msg!(
        "web-days",
        today = cx.length(added(today)),
        days = days.len(),
        total = cx.length(added(total)),
        goal = cx.length(goal)
    );
    let [first, last] = [days.first(), days.last()]
        .map(|day| day.map(|(date, _)| date.strftime("%m-%d").to_string()).unwrap_or_default());
    bars(&all, Some(goal.into()), [cx.say(caption), first, last])
}

/// In a long book each bar is the mean of several chapters. There must be at least one.
fn by_chapter(cx: &PageContext<'_>, Overview { lengths, summary, .. }: &Overview) -> Markup {
    let mean = |group: &[(u32, u32)]| {
        group.iter().map(|(_, words)| u64::from(*words)).sum::<u64>() / group.len() as u64
    };
    let name = |chapter: Option<&(u32, u32)>| {
        chapter.map(|(number, _)| cx.say(msg!("web-chapter", number = *number))).unwrap_or_default()
    };
    let bar = |group: &[(u32, u32)]| Bar {
        value: mean(group),
        label: format!("{}: {}", name(group.first()), mean(group)),
    };
    let all = Vec::from_iter(lengths.chunks(lengths.len().div_ceil(MAX_BARS)).map(bar));
    let target = summary.meta.chapter_target();
    let caption =
        msg!("web-mean-length", mean = cx.length(mean(lengths)), target = cx.length(target));
    bars(&all, Some(target.into()), [cx.say(caption), name(lengths.first()), name(lengths.last())])
}
