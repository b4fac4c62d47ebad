//! An outline, a setting or a note.

use maud::{Markup, html};

use crate::features::documents::{self, Target};
use crate::library::{Code, Result};
use crate::msg;
use crate::story::Division;
use crate::web::as_of::{Slider, withheld};
use crate::web::layout::Tab;
use crate::web::links::target_named;
use crate::web::markdown;
use crate::web::visit::{Outcome, PageContext, needed};
use crate::web::widgets::chapter_link;

/// The document that the query names, and the tab that it is under.
pub fn target(visit: &PageContext<'_>) -> Result<(Target, Tab)> {
    let doc = needed(&visit.params.doc, "doc")?;
    let target = target_named(doc)
        .ok_or_else(|| Code::NotFound.with_message(msg!("document-not-found", document = doc)))?;
    let tab = if matches!(target, Target::Committed(_) | Target::Outline(_)) {
        Tab::Chapters
    } else {
        Tab::Plans
    };
    Ok((target, tab))
}

pub fn show(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let (target, tab) = target(visit)?;
    let Some(document) = visit.if_reached(&target, |book, _| documents::read(book, &target))?
    else {
        return Ok(withheld(visit, tab));
    };
    let body = html! {
        div .reader {
            h1 .sentence { (visit.say(document.label.clone())) }
            p .links {
                @if let Target::Outline(name) = &target { (chapter_link(visit, name)) }
                @if document.revision > 0 {
                    a href=(visit.link("/revisions").about(&target)) {
                        (visit.say(msg!("web-revisions")))
                    }
                }
                span .muted { (document.file) }
            }
            @if let Some(division) = &document.division { (board(visit, division)) }
            article .document lang=(visit.book_language().to_string()) {
                (markdown::render(&target.redact(&visit.context.redactor, &document.text)))
            }
        }
    };
    Ok(visit.page(tab, document.label, body).dated(Slider::IfChosen))
}

pub fn board(visit: &PageContext<'_>, division: &Division) -> Markup {
    let board = division.board.as_deref().cloned().unwrap_or_default();
    let lists = [(msg!("web-payoffs"), &board.payoffs), (msg!("web-mysteries"), &board.mysteries)];
    html! {
        dl .fields {
            @if let Some(title) = &division.title {
                dt { (visit.say(division.label())) }
                dd { (visit.say(title)) }
            }
            @if let Some(range) = division.range {
                dt { (visit.say(Tab::Chapters.label())) }
                dd { (range.to_string()) }
            }
            @for (label, text) in
                [(msg!("web-start"), &board.start), (msg!("web-promise"), &board.promise), (msg!("label-hook"), &division.hook)]
            {
                @if let Some(text) = text { dt { (visit.say(label)) } dd { (visit.say(text)) } }
            }
            @for (kind, turn) in board.turning_points() {
                dt { (visit.say(kind)) }
                dd {
                    (visit.say(&turn.event))
                    @if let Some(number) = turn.chapter {
                        " "
                        span .muted { (visit.say(msg!("web-chapter", number = number))) }
                    }
                }
            }
            @for (label, list) in lists {
                @if let Some(list) = list {
                    dt { (visit.say(label)) }
                    dd { (visit.say(list.clone())) }
                }
            }
        }
    }
}
