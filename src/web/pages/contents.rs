//! The table of contents.

use maud::{Markup, html};

use super::creating;
use crate::features::dashboard::{self, Contents, Line};
use crate::library::Result;
use crate::msg;
use crate::web::as_of::Slider;
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::links::chapter_typed;
use crate::web::widgets::{chapter_link, chapter_name, choices, empty, hidden_query, pager};

const CHAPTERS_PER_PAGE: usize = 100;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let paging = cx.paging(CHAPTERS_PER_PAGE);
    let sought = cx.params.chapter.as_deref().map(chapter_typed);
    let only_drafts = cx.params.show.as_deref() == Some("drafts");
    let (Contents { lines, found }, has_drafts) = cx.read_as_of(|book, reach| {
        Ok((
            dashboard::contents(book, paging, sought.as_ref(), only_drafts, reach)?,
            dashboard::has_drafts(book)?,
        ))
    })?;
    let filters = [("all", msg!("web-all")), ("drafts", msg!("web-drafts"))];
    let body = html! {
        h1 { (cx.say(Tab::Chapters.label())) }
        @if cx.may_edit() { (creating::chapter_forms(cx)) }
        @if has_drafts || only_drafts { (choices(cx, &filters)) }
        @if lines.total == 0 {
            @if only_drafts || cx.is_past() {
                p .empty { (cx.say(msg!("web-none-here"))) }
            } @else {
                (empty(cx, msg!("web-no-chapters")))
            }
        }
        @if lines.pages > 1 || sought.is_some() {
            form .row {
                (hidden_query(cx, "chapter"))
                @let prompt = cx.say(msg!("web-chapter-number"));
                input name="chapter" inputmode="numeric" placeholder=(prompt) aria-label=(prompt);
                button { (cx.say(msg!("web-go"))) }
            }
        }
        @if let Some(sought) = sought.as_ref().filter(|_| found != sought) {
            p .notice.warning role="alert" {
                (cx.say(msg!("web-no-such-chapter", chapter = sought)))
                @if let Some(nearest) = &found { " " (cx.say(msg!("web-nearest"))) " " (chapter_link(cx, nearest)) }
            }
        }
        (pager(cx, &lines))
        ol .contents {
            @for entry in &lines.items {
                (line(cx, entry, Some(&entry.view.chapter) == sought.as_ref()))
            }
        }
        (pager(cx, &lines))
    };
    cx.tab_with_slider(Tab::Chapters, Slider::IfChosen, body)
}

fn line(
    cx: &PageContext<'_>,
    Line { view, opens, has_draft, is_contradicted }: &Line,
    is_sought: bool,
) -> Markup {
    let badges = [
        (*is_contradicted, "error", msg!("web-contradicted")),
        (*has_draft, "warning", msg!("web-draft")),
        (view.revision == 0 && !has_draft, "", msg!("web-planned")),
        (view.pending, "", msg!("web-pending")),
        (view.locked, "good", msg!("web-published")),
    ];
    let opens_draft = cx.params.show.as_deref() == Some("drafts");
    let link = cx.link_to_chapter(&view.chapter).with_draft(opens_draft);
    html! {
        @if let Some(volume) = opens {
            li { h2 { (cx.say(volume.label())) " " (cx.say_optional(&volume.title)) } }
        }
        li {
            a href=(link) autofocus[is_sought] {
                span .number { (chapter_name(cx, &view.chapter)) }
                span .title {
                    @if let Some(title) = &view.title { (cx.say(title)) " " }
                    @for (applies, tone, label) in badges {
                        @if applies { span .badge.(tone) { (cx.say(label)) } " " }
                    }
                }
                @if view.revision > 0 { span .muted { (view.words) } }
            }
        }
    }
}
