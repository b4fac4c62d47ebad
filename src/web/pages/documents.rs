//! An outline, a setting or a note.

use maud::{Markup, html};

use crate::features::documents::{self, Target};
use crate::library::{Code, Result};
use crate::msg;
use crate::story::Division;
use crate::web::as_of::{Slider, withheld};
use crate::web::context::{Outcome, PageContext, needed};
use crate::web::layout::Tab;
use crate::web::links::target_named;
use crate::web::markdown;
use crate::web::spans::passage;
use crate::web::widgets::{chapter_link, edit_button, field, revisions_link};

/// The document that the query names, and the tab that it is under.
pub fn target(cx: &PageContext<'_>) -> Result<(Target, Tab)> {
    let doc = needed(&cx.params.doc, "doc")?;
    let target = target_named(doc)
        .ok_or_else(|| Code::NotFound.with_message(msg!("document-not-found", document = doc)))?;
    let tab = if matches!(target, Target::Committed(_) | Target::Outline(_)) {
        Tab::Chapters
    } else {
        Tab::Plans
    };
    Ok((target, tab))
}

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let (target, tab) = target(cx)?;
    let Some(document) = cx.read_if_reached(&target, |book, _| documents::read(book, &target))?
    else {
        return Ok(withheld(cx, tab));
    };
    let text = target.redact(&cx.call.redactor, &document.text);
    let body = html! {
        div .reader {
            h1 .sentence { (cx.say(document.label.clone())) }
            p .links {
                @if let Target::Outline(name) = &target { (chapter_link(cx, name)) }
                @if document.revision > 0 { (revisions_link(cx, &target)) }
                span .muted { (document.file) }
            }
            p .row { (edit_button(cx, &target, msg!("web-edit"))) }
            @if let Some(division) = &document.division { (board(cx, division)) }
            article .document lang=(cx.book_language().to_string()) {
                (markdown::render(&text, passage(&text, cx.params.find.as_deref())))
            }
        }
    };
    Ok(cx.page(tab, document.label, body).with_slider(Slider::IfChosen))
}

pub fn board(cx: &PageContext<'_>, division: &Division) -> Markup {
    let board = division.board.as_deref().cloned().unwrap_or_default();
    html! {
        dl .fields {
            (field(cx, division.label(), division.title.as_ref()))
            (field(cx, Tab::Chapters.label(), division.range.map(|range| range.to_string())))
            (field(cx, msg!("web-start"), board.start.as_ref()))
            (field(cx, msg!("web-promise"), board.promise.as_ref()))
            (field(cx, msg!("label-hook"), division.hook.as_ref()))
            @for (kind, turn) in board.turning_points() {
                dt { (cx.say(kind)) }
                dd {
                    (cx.say(&turn.event))
                    @if let Some(number) = turn.chapter {
                        " "
                        span .muted { (cx.say(msg!("web-chapter", number = number))) }
                    }
                }
            }
            (field(cx, msg!("web-payoffs"), board.payoffs.clone()))
            (field(cx, msg!("web-mysteries"), board.mysteries.clone()))
        }
    }
}
