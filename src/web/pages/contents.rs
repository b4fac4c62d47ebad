//! The table of contents.

use maud::{Markup, html};

use crate::features::dashboard::{self, Line};
use crate::library::Result;
use crate::msg;
use crate::web::as_of::Slider;
use crate::web::layout::Tab;
use crate::web::links::chapter_named;
use crate::web::visit::{Outcome, PageContext};
use crate::web::widgets::{chapter_name, choices, empty, hidden_query, pager};

const CHAPTERS_A_PAGE: usize = 100;

pub fn show(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let paging = visit.paging(CHAPTERS_A_PAGE);
    let around = visit.params.chapter.as_deref().map(chapter_named);
    let only_drafts = visit.params.show.as_deref() == Some("drafts");
    let (lines, has_drafts) = visit.within(|book, reach| {
        Ok((
            dashboard::contents(book, paging, around.as_ref(), only_drafts, reach)?,
            dashboard::has_drafts(book)?,
        ))
    })?;
    let filters = [("all", msg!("web-all")), ("drafts", msg!("web-drafts"))];
    let body = html! {
        h1 { (visit.say(Tab::Chapters.label())) }
        @if has_drafts || only_drafts { (choices(visit, &filters)) }
        @if lines.total == 0 {
            @if only_drafts || visit.is_past() {
                p .empty { (visit.say(msg!("web-none-here"))) }
            } @else {
                (empty(visit, msg!("web-no-chapters")))
            }
        }
        @if lines.pages > 1 {
            form .row {
                (hidden_query(visit, "chapter"))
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
    visit.dated_tab(Tab::Chapters, Slider::IfChosen, body)
}

fn line(
    visit: &PageContext<'_>,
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
    let opens_draft = visit.params.show.as_deref() == Some("drafts");
    let link = visit.link_to_chapter(&view.chapter).with_any("draft", opens_draft.then_some(true));
    html! {
        @if let Some(volume) = opens {
            li { h2 { (visit.say(volume.label())) " " (visit.say_any(&volume.title)) } }
        }
        li {
            a href=(link) autofocus[is_sought] {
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
