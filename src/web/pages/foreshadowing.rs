//! Foreshadowing: where each debt was planted, hinted at, due and paid.

use maud::{Markup, html};

use crate::features::dashboard;
use crate::features::query::DebtView;
use crate::library::Result;
use crate::msg;
use crate::story::ChapterName;
use crate::web::as_of::Slider;
use crate::web::charts::axis;
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::widgets::{chapter_link, choices, empty, field, pager};

const DEBTS_PER_PAGE: usize = 40;
const MAX_HINTS: usize = 30;

/// The chapters that the chart spans.
#[derive(Clone, Copy)]
struct Scale {
    first: u32,
    last: u32,
    now: u32,
}

impl Scale {
    fn x(self, number: u32) -> String {
        let share = f64::from(number.saturating_sub(self.first))
            / f64::from((self.last - self.first).max(1));
        format!("{:.1}%", 2.0 + share * 96.0)
    }
}

fn closed(debt: &DebtView) -> Option<&ChapterName> {
    debt.paid_chapter.as_ref().or(debt.dropped_chapter.as_ref())
}

/// An extra has no number, and so no place on the chart.
fn marked_chapters(debt: &DebtView) -> impl Iterator<Item = u32> {
    debt.planted_chapter
        .iter()
        .chain(&debt.hint_chapters)
        .chain(closed(debt))
        .filter_map(ChapterName::number)
        .chain(debt.planned_payoff)
}

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let paging = cx.paging(DEBTS_PER_PAGE);
    let shown = cx.params.show.clone().unwrap_or_default();
    let (debts, reach) = cx.snapshot(|snapshot| {
        dashboard::debt_page(snapshot, shown != "closed", shown != "open", paging)
    })?;
    // An open debt's line runs to the present.
    let now = debts.items.iter().any(|debt| closed(debt).is_none()).then_some(reach.as_of);
    let numbers = || debts.items.iter().flat_map(marked_chapters).chain(now);
    let scale = Scale {
        first: numbers().min().unwrap_or(0),
        last: numbers().max().unwrap_or(0),
        now: reach.as_of,
    };
    let legend = [
        ("planted", msg!("web-planted")),
        ("hinted", msg!("web-hinted")),
        ("due", msg!("web-due")),
        ("paid", msg!("web-paid")),
    ];
    let filters =
        [("all", msg!("web-all")), ("open", msg!("web-open")), ("closed", msg!("web-closed"))];
    let body = html! {
        h1 { (cx.say(Tab::Foreshadowing.label())) }
        @if cx.may_edit() { p { a .button href=(cx.link("/debt")) { (cx.say(msg!("web-new-debt"))) } } }
        (choices(cx, &filters))
        @if debts.total == 0 {
            (empty(cx, msg!("web-no-debts")))
        } @else {
            p .legend {
                @for (class, label) in legend {
                    span {
                        svg .track { circle .(class) cx="8" cy="50%" r="5" {} }
                        (cx.say(label))
                    }
                }
            }
            @let [first, last] = [scale.first, scale.last]
                .map(|number| cx.say(msg!("web-chapter", number = number)));
            div .debts {
                (axis(&first, &last))
                @for debt in &debts.items { (row(cx, debt, scale)) }
            }
            (pager(cx, &debts))
        }
    };
    cx.tab_with_slider(Tab::Foreshadowing, Slider::Always, body)
}

fn row(cx: &PageContext<'_>, debt: &DebtView, scale: Scale) -> Markup {
    let (tone, state) = match (debt.planned_payoff, &debt.paid_chapter, closed(debt)) {
        (_, Some(_), _) => ("good", msg!("web-paid")),
        (.., Some(_)) => ("", msg!("web-dropped")),
        (Some(due), ..) if debt.overdue => ("error", msg!("web-overdue", number = due)),
        (Some(due), ..) => ("info", msg!("web-due-in", number = due)),
        _ => ("info", msg!("web-open")),
    };
    let notes = [
        (msg!("label-quote"), &debt.evidence),
        (msg!("label-real-explanation"), &debt.real_explanation),
        (msg!("label-false-assumption"), &debt.false_assumption),
        (msg!("web-note"), &debt.note),
    ];
    html! {
        details .debt.overdue[debt.overdue] {
            summary {
                span .name { (cx.say(&debt.name)) }
                span .badge.(tone) { (cx.say(state)) }
                (track(debt, scale))
            }
            dl .fields {
                @if let Some(chapter) = &debt.planted_chapter {
                    dt { (cx.say(msg!("web-planted"))) }
                    dd { (chapter_link(cx, chapter)) " " span .muted { (cx.say(debt.kind)) } }
                }
                @if !debt.hint_chapters.is_empty() {
                    dt { (cx.say(msg!("web-hinted"))) }
                    dd {
                        @for hint in debt.hint_chapters.iter().rev().take(MAX_HINTS).rev() {
                            (chapter_link(cx, hint)) " "
                        }
                    }
                }
                @if let Some(chapter) = closed(debt) {
                    dt { (cx.say(msg!("web-closed"))) }
                    dd { (chapter_link(cx, chapter)) }
                }
                @for (label, text) in notes { (field(cx, label, text.as_ref())) }
            }
            @if cx.may_edit() && cx.is_shown(&debt.name) {
                p { a .button href=(cx.link("/debt").with("name", &debt.name)) { (cx.say(msg!("web-edit"))) } }
            }
        }
    }
}

fn track(debt: &DebtView, scale: Scale) -> Markup {
    let planted = debt.planted_chapter.as_ref().and_then(ChapterName::number);
    let ended = closed(debt).and_then(ChapterName::number);
    let end = ended.unwrap_or(scale.now.min(scale.last));
    let line = |class, from, to| {
        html! { line .(class) x1=(scale.x(from)) x2=(scale.x(to)) y1="50%" y2="50%" {} }
    };
    let dot = |class, number: Option<u32>, radius| {
        html! {
            @if let Some(number) = number {
                circle .(class) cx=(scale.x(number)) cy="50%" r=(radius) {}
            }
        }
    };
    html! {
        svg .track aria-hidden="true" {
            (line("life", planted.unwrap_or(end), end))
            @if let Some(due) = debt.planned_payoff.filter(|_| closed(debt).is_none()) {
                (line(if debt.overdue { "late" } else { "ahead" }, due, end))
            }
            @for hint in debt.hint_chapters.iter().rev().take(MAX_HINTS) {
                (dot("hinted", hint.number(), 4))
            }
            (dot("due", debt.planned_payoff, 6))
            (dot("planted", planted, 5))
            (dot(if debt.paid_chapter.is_some() { "paid" } else { "dropped" }, ended, 5))
        }
    }
}
