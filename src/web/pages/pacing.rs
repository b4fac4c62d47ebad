//! The three strands along the chapters, and where one has been away too long.

use maud::{Markup, html};
use strum::VariantArray;

use crate::features::dashboard::{self, StrandRow};
use crate::library::Result;
use crate::msg;
use crate::story::Strand;
use crate::web::as_of::Slider;
use crate::web::charts::axis;
use crate::web::layout::Tab;
use crate::web::visit::{Outcome, PageContext};
use crate::web::widgets::{chapter_link, chapter_name, empty};

const WINDOW: u32 = 40;

pub fn show(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let ((report, rows), _) = visit.reading(|reading| {
        Ok((reading.pacing(WINDOW)?, dashboard::strand_rows(reading, WINDOW)?))
    })?;
    let name = |row: Option<&StrandRow>| {
        row.map(|own| chapter_name(visit, &own.chapter.chapter)).unwrap_or_default()
    };
    let content = html! {
        @if rows.iter().all(|own| own.chapter.strands.is_empty()) {
            (empty(visit, msg!("web-no-strands")))
        } @else {
            @for line in &report.red_lines { p .notice.bad { (visit.say(line.clone())) } }
            section .card {
                @for (strand, view) in Strand::VARIANTS.iter().zip(&report.strands) {
                    p .lane-name {
                        strong { (visit.say(*strand)) }
                        span .small.muted {
                            (visit.say(msg!(
                                "web-share",
                                share = view.share,
                                target = view.target_share
                            )))
                        }
                    }
                    (lane(visit, *strand, &rows))
                }
                (axis(&name(rows.first()), &name(rows.last())))
                p .small.muted { (visit.say(msg!("web-red-lines"))) }
            }
            ul .rows {
                @for StrandRow { chapter, red_lines } in rows.iter().rev() {
                    li {
                        span {
                            (chapter_link(visit, &chapter.chapter)) " "
                            (visit.say_any(&chapter.title))
                        }
                        span .badges {
                            @for strand in &chapter.strands {
                                span .badge.(strand.as_str()) { (visit.say(*strand)) }
                            }
                            @if let Some(hook) = &chapter.hook {
                                span .badge {
                                    (visit.say(msg!(
                                        "labelled",
                                        label = msg!("label-hook"),
                                        value = hook.kind
                                    )))
                                }
                            }
                            @for line in red_lines {
                                span .badge.error { (visit.say(line.message())) }
                            }
                        }
                    }
                }
            }
        }
    };
    visit.dated_tab(
        Tab::Pacing,
        Slider::Always,
        html! { h1 { (visit.say(Tab::Pacing.label())) } (content) },
    )
}

fn lane(visit: &PageContext<'_>, strand: Strand, rows: &[StrandRow]) -> Markup {
    html! {
        svg .lane viewBox={ "0 0 " (rows.len() * 10) " 24" } preserveAspectRatio="none" role="img"
            aria-label=(visit.say(strand))
        {
            @for (index, StrandRow { chapter, red_lines }) in rows.iter().enumerate() {
                @let class =
                    if chapter.strands.contains(&strand) { strand.as_str() } else { "idle" };
                rect .(class) x=(index * 10) width="9" height="18" {
                    title { (chapter_name(visit, &chapter.chapter)) }
                }
                @if red_lines.iter().any(|line| line.strand().unwrap_or(Strand::Quest) == strand) {
                    rect .red x=(index * 10) y="20" width="10" height="4" {}
                }
            }
        }
    }
}
