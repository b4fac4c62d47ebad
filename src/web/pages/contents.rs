//! The table of contents.

use maud::{Markup, html};

use crate::library::{Line, Result};
use crate::msg;
use crate::web::layout::Tab;
use crate::web::links::chapter_named;
use crate::web::visit::{Outcome, Visit};
use crate::web::widgets::{chapter_name, empty, pager};

const CHAPTERS_A_PAGE: usize = 100;

pub fn show(visit: &mut Visit<'_>) -> Result<Outcome> {
    let paging = visit.paging(CHAPTERS_A_PAGE);
    let around = visit.params.chapter.as_deref().map(chapter_named);
    let lines = visit.book(|book| book.contents(paging, around.as_ref()))?;
    let body = html! {
        h1 { (visit.say(Tab::Chapters.label())) }
        @if lines.total == 0 { (empty(visit, msg!("web-no-chapters"))) }
        @if lines.pages > 1 {
            form .row {
                @let prompt = visit.say(msg!("web-chapter-number"));
                input name="chapter" inputmode="numeric" placeholder=(prompt) aria-label=(prompt);
                button { (visit.say(msg!("web-go"))) }
            }
        }
        (pager(visit, &lines))
        ol .contents {
            @for own in &lines.items {
                (line(visit, own, Some(&own.view.chapter) == around.as_ref()))
            }
        }
        (pager(visit, &lines))
    };
    visit.tab(Tab::Chapters, body)
}

fn line(
    visit: &Visit<'_>,
    Line { view, opens, has_draft, is_contradicted }: &Line,
    is_sought: bool,
) -> Markup {
    let badges = [
        (*is_contradicted, "error", msg!("web-contradicted")),
        (*has_draft, "warning", msg!("web-draft")),
        (view.revision == 0 && !has_draft, "", msg!("web-planned")),
        (view.pending, "", msg!("web-pending")),
        (view.locked, "", msg!("label-locked")),
    ];
    html! {
        @if let Some(volume) = opens {
            li { h2 { (visit.say(volume.label())) " " (visit.say_any(&volume.title)) } }
        }
        li {
            a href=(visit.link_to_chapter(&view.chapter)) autofocus[is_sought] {
                span .number { (chapter_name(visit, &view.chapter)) }
                span .title {
                    @if let Some(title) = &view.title { (visit.say(title)) " " }
                    @for (applies, tone, label) in badges {
                        @if applies { span .badge.(tone) { (visit.say(label)) } " " }
                    }
                }
                @if view.revision > 0 { span .muted { (view.words) } }
            }
        }
    }
}
