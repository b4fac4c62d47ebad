//! An outline, a setting or a note, and the revisions of any text.

use crate::library::{Code, Comparison, Pick, Result, Target};
use crate::msg;
use crate::story::Division;
use crate::web::layout::Tab;
use crate::web::links::target_named;
use crate::web::markdown;
use crate::web::visit::{Outcome, Visit, needed};
use crate::web::widgets::{chapter_link, pager, time};
use maud::{Markup, html};

const REVISIONS_A_PAGE: usize = 30;

fn target(visit: &Visit<'_>) -> Result<(Target, Tab)> {
    let doc = needed(&visit.params.doc, "doc")?;
    let target = target_named(doc)
        .ok_or_else(|| Code::NotFound.because(msg!("document-not-found", document = doc)))?;
    let tab = if matches!(target, Target::Committed(_) | Target::Outline(_)) {
        Tab::Chapters
    } else {
        Tab::Plans
    };
    Ok((target, tab))
}

pub fn show(visit: &mut Visit<'_>) -> Result<Outcome> {
    let (target, tab) = target(visit)?;
    let document = visit.book(|book| book.read(&target))?;
    let body = html! {
        div .reader {
            h1 .sentence { (visit.say(document.label.clone())) }
            p .links {
                @if let Target::Outline(name) = &target { (chapter_link(visit, name)) }
                @if document.revision > 0 { a href=(visit.link("/revisions").about(&target)) { (visit.say(msg!("web-revisions"))) } }
                span .muted { (document.file) }
            }
            @if let Some(division) = &document.division { (board(visit, division)) }
            article .document lang=(visit.book_language().to_string()) { (markdown::render(&visit.report.veil.cover_document(&target, &document.text))) }
        }
    };
    Ok(Outcome::Page(visit.page(tab, document.label, body)))
}

pub fn board(visit: &Visit<'_>, division: &Division) -> Markup {
    let board = division.board.as_deref().cloned().unwrap_or_default();
    let lists = [(msg!("web-payoffs"), &board.payoffs), (msg!("web-mysteries"), &board.mysteries)];
    html! {
        dl .fields {
            @if let Some(title) = &division.title { dt { (visit.say(division.label())) } dd { (visit.say(title)) } }
            @if let Some(range) = division.range { dt { (visit.say(Tab::Chapters.label())) } dd { (range.to_string()) } }
            @for (label, text) in [(msg!("web-start"), &board.start), (msg!("web-promise"), &board.promise), (msg!("label-hook"), &division.hook)] {
                @if let Some(text) = text { dt { (visit.say(label)) } dd { (visit.say(text)) } }
            }
            @for (kind, turn) in board.turning_points() {
                dt { (visit.say(kind)) } dd { (visit.say(&turn.event)) @if let Some(number) = turn.chapter { " " span .muted { (visit.say(msg!("web-chapter", number = number))) } } }
            }
            @for (label, list) in lists { @if let Some(list) = list { dt { (visit.say(label)) } dd { (visit.say(list.clone())) } } }
        }
    }
}

/// Shows what one revision changed: by default, the last that changed the text.
pub fn revisions(visit: &mut Visit<'_>) -> Result<Outcome> {
    let ((target, tab), record) = (target(visit)?, visit.params.record);
    let (all, comparison) = visit.book(|book| {
        Ok((book.revisions(&target)?, book.compare(&target, None, record.map(Pick::Record))?))
    })?;
    let page = visit.paging(REVISIONS_A_PAGE).of(all, |own| Ok([own]))?;
    let back = match &target {
        Target::Committed(name) => visit.link("").chapter(name),
        _ => visit.link("/document").about(&target),
    };
    let body = html! {
        div .reader {
            p .kicker.sentence { a href=(back) { (visit.say(comparison.to.document.clone())) } }
            h1 { (visit.say(msg!("web-revisions"))) }
            ul .rows {
                @for own in &page.items {
                    li {
                        a href=(visit.here.clone().with("record", own.entry.record)) aria-current=[(own.entry.record == comparison.to.entry.record).then_some("true")] {
                            (visit.say(if own.is_draft { msg!("web-draft") } else { msg!("web-revision", number = own.revision) }))
                        }
                        span .muted { (visit.say(own.entry.operation)) " · " (visit.say(visit.length(own.words))) " · " (time(&own.entry.at)) " · " (own.entry.label.as_ref().unwrap_or(&own.entry.by)) }
                    }
                }
            }
            (pager(visit, &page))
            (difference(visit, &comparison))
        }
    };
    Ok(Outcome::Page(visit.page(tab, msg!("web-revisions"), body)))
}

fn difference(visit: &Visit<'_>, Comparison { from, to, hunks }: &Comparison) -> Markup {
    html! {
        @if hunks.is_empty() { p .empty { (visit.say(msg!("web-no-difference"))) } } @else {
            h2 { (visit.say(msg!("web-difference", from = from.revision, to = to.revision))) }
            @for hunk in hunks {
                div .diff lang=(visit.book_language().to_string()) {
                    @for (mark, sentence) in hunk { @match mark { '-' => del { (sentence) }, '+' => ins { (sentence) }, _ => span { (sentence) } } }
                }
            }
        }
    }
}
