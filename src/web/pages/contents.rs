//! The lists of chapters and of plans.

use crate::library::{Line, Result, Target};
use crate::msg;
use crate::web::layout::Tab;
use crate::web::links::chapter_named;
use crate::web::visit::{Outcome, Visit};
use crate::web::widgets::{chapter_name, empty, pager};
use maud::{Markup, html};

const CHAPTERS_A_PAGE: usize = 100;
const MOST_LISTED: usize = 400;

pub fn chapters(visit: &mut Visit<'_>) -> Result<Outcome> {
    let (paging, around) =
        (visit.paging(CHAPTERS_A_PAGE), visit.params.chapter.as_deref().map(chapter_named));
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
        ol .contents { @for own in &lines.items { (line(visit, own, Some(&own.view.chapter) == around.as_ref())) } }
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
            li .volume { h2 { (visit.say(volume.label())) " " (volume.title.as_ref().map(|own| visit.say(own)).unwrap_or_default()) } }
        }
        li { a href=(visit.link("").chapter(&view.chapter)) autofocus[is_sought] {
            span .number { (chapter_name(visit, &view.chapter)) }
            span .title {
                @if let Some(title) = &view.title { (visit.say(title)) " " }
                @for (_, tone, label) in badges.into_iter().filter(|own| own.0) { span .badge.(tone) { (visit.say(label)) } " " }
            }
            @if view.revision > 0 { span .muted { (view.words) } }
        } }
    }
}

pub fn plans(visit: &mut Visit<'_>) -> Result<Outcome> {
    let (mut outlines, mut settings, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for (target, label) in visit.book(|book| book.plans())? {
        match &target {
            Target::Setting(name) => settings.push((visit.say(name), target)),
            Target::Note(_) | Target::Memo(_) => notes.push((visit.say(label), target)),
            _ => outlines.push((visit.say(label), target)),
        }
    }
    notes.reverse();
    let groups = [
        (msg!("web-outlines"), outlines),
        (msg!("web-settings"), settings),
        (msg!("web-journal"), notes),
    ];
    let body = html! {
        h1 { (visit.say(Tab::Plans.label())) }
        @if groups.iter().all(|(_, all)| all.is_empty()) { (empty(visit, msg!("web-no-plans"))) }
        @for (heading, all) in groups.into_iter().filter(|(_, all)| !all.is_empty()) {
            h2 { (visit.say(heading)) }
            ul .tiles { @for (label, target) in all.iter().take(MOST_LISTED) { li { a href=(visit.link("/document").about(target)) { (label) } } } }
            @if all.len() > MOST_LISTED { p .muted { (visit.say(msg!("and-more", count = all.len() - MOST_LISTED))) } }
        }
    };
    visit.tab(Tab::Plans, body)
}
