//! The three strands along the chapters, and where one has been away too long.

use maud::{Markup, html};
use strum::VariantArray;

use crate::features::dashboard::{self, StrandRow};
use crate::library::Result;
use crate::msg;
use crate::story::Strand;
use crate::web::as_of::Slider;
use crate::web::charts::axis;
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::widgets::{chapter_link, chapter_name, empty, labelled};

const WINDOW: u32 = 40;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let ((report, rows), _) = cx.snapshot(|snapshot| {
        Ok((snapshot.pacing(WINDOW)?, dashboard::strand_rows(snapshot, WINDOW)?))
    })?;
    let name = |row: Option<&StrandRow>| {
        row.map(|row| chapter_name(cx, &row.chapter.chapter)).unwrap_or_default()
    };
    let body = html! {
        h1 { (cx.say(Tab::Pacing.label())) }
        @for line in &report.red_lines { p .notice.bad { (cx.say(line.clone())) } }
        @if rows.iter().all(|row| row.chapter.strands.is_empty()) {
            (empty(cx, msg!("web-no-strands")))
        } @else {
            section .card {
                @for (strand, view) in Strand::VARIANTS.iter().zip(&report.strands) {
                    @let share = msg!("web-share", share = view.share, target = view.target_share);
                    p .lane-name {
                        strong { (cx.say(*strand)) }
                        span .small.muted { (cx.say(share)) }
                    }
                    (lane(cx, *strand, &rows))
                }
                (axis(&name(rows.first()), &name(rows.last())))
                p .small.muted { (cx.say(msg!("web-red-lines"))) }
            }
            ul .rows {
                @for StrandRow { chapter, red_lines } in rows.iter().rev() {
                    li {
                        span {
                            (chapter_link(cx, &chapter.chapter)) " "
                            (cx.say_optional(&chapter.title))
                        }
                        span .badges {
                            @for strand in &chapter.strands {
                                span .badge.(strand.as_str()) { (cx.say(*strand)) }
                            }
                            @if let Some(hook) = &chapter.hook {
                                span .badge { (labelled(cx, msg!("label-hook"), hook.kind)) }
                            }
                            @for line in red_lines {
                                span .badge.error { (cx.say(line.message())) }
                            }
                        }
                    }
                }
            }
        }
    };
    cx.tab_with_slider(Tab::Pacing, Slider::Always, body)
}

fn lane(cx: &PageContext<'_>, strand: Strand, rows: &[StrandRow]) -> Markup {
    html! {
        svg .lane viewBox={ "0 0 " (rows.len() * 10) " 24" } preserveAspectRatio="none" role="img"
            aria-label=(cx.say(strand))
        {
            @for (index, StrandRow { chapter, red_lines }) in rows.iter().enumerate() {
                @let class =
                    if chapter.strands.contains(&strand) { strand.as_str() } else { "idle" };
                rect .(class) x=(index * 10) width="9" height="18" {
                    title { (chapter_name(cx, &chapter.chapter)) }
                }
                @if red_lines.iter().any(|line| line.strand().unwrap_or(Strand::Quest) == strand) {
                    rect .red x=(index * 10) y="20" width="10" height="4" {}
                }
            }
        }
    }
}
