//! The revisions of any text: comparing two, and restoring one.

use maud::{Markup, html};
use serde::Deserialize;

use super::documents::target;
use super::editor::editable;
use crate::features::documents::Target;
use crate::features::editor;
use crate::features::history::{self, Comparison, Pick, RevisionView};
use crate::library::Result;
use crate::msg;
use crate::text::Message;
use crate::web::as_of::{Slider, withheld};
use crate::web::context::{Outcome, PageContext, needed};
use crate::web::links::Link;
use crate::web::params::{Done, unreadable};
use crate::web::widgets::{local_time, pager, post_form, when_and_who};

const REVISIONS_PER_PAGE: usize = 30;

/// The two revisions to compare, each as [`value`] names it.
#[derive(Deserialize)]
struct Picked {
    from: Option<String>,
    to: Option<String>,
}

/// One record may hold both a chapter's committed text and its draft.
fn value(revision: &RevisionView) -> String {
    format!("{}{}", if revision.is_draft { "draft-" } else { "" }, revision.entry.record)
}

fn pick(value: &str) -> Result<Pick> {
    let picked = match value.strip_prefix("draft-") {
        Some(record) => record.parse().map(Pick::Draft),
        None => value.parse().map(Pick::Record),
    };
    picked.map_err(unreadable)
}

/// Without a `record`, the difference is that of the waiting draft, or else of the last revision
/// that changed the text.
pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let (target, tab) = target(cx)?;
    let asked = cx.params.record.map(if cx.params.draft { Pick::Draft } else { Pick::Record });
    let Picked { from, to } = cx.fields.parse()?;
    let (from, asked) =
        (from.as_deref().map(pick).transpose()?, to.as_deref().map(pick).transpose()?.or(asked));
    let found = cx.read_if_reached(&target, |book, reach| {
        history::look_back(book, &target, reach.limit().as_ref())?;
        let all = history::revisions(book, &target)?;
        let draft = all.iter().find(|revision| revision.is_draft && revision.is_current);
        let to = asked.or(draft.map(|draft| Pick::Draft(draft.entry.record)));
        let version = editor::present_version(book, &editable(&target))?;
        Ok((history::compare(book, &target, from, to)?, all, version))
    })?;
    let Some((comparison, all, version)) = found else { return Ok(withheld(cx, tab)) };
    let version = serde_json::to_string(&version).map_err(unreadable)?;
    let chooser = chooser(cx, &all, &comparison);
    let page = cx.paging(REVISIONS_PER_PAGE).of(all, |revision| Ok([revision]))?;
    let back = match &target {
        Target::Committed(name) => {
            let is_draft = comparison.to.is_draft && comparison.to.is_current;
            cx.link_to_chapter(name).with_draft(is_draft)
        }
        _ => cx.link("/document").with_document(&target),
    };
    let body = html! {
        div .reader {
            p .kicker.sentence { a href=(back) { (cx.say(comparison.to.document.clone())) } }
            h1 { (cx.say(msg!("web-revisions"))) }
            ul .rows { @for revision in &page.items { (row(cx, revision, &comparison.to)) } }
            (pager(cx, &page))
            (chooser)
            @if cx.may_edit() {
                div .row {
                    (restoring_form(cx, &target, &version, &comparison.to))
                    @if value(&comparison.from) != value(&comparison.to) { (restoring_form(cx, &target, &version, &comparison.from)) }
                }
            }
            (difference(cx, &comparison))
        }
    };
    Ok(cx.page(tab, msg!("web-revisions"), body).with_slider(Slider::IfChosen))
}

fn chooser(cx: &PageContext<'_>, all: &[RevisionView], shown: &Comparison) -> Markup {
    let select = |name: &str, prompt: Message, chosen: &RevisionView| {
        html! {
            label {
                (cx.say(prompt))
                select name=(name) {
                    @for revision in all {
                        option value=(value(revision)) selected[value(revision) == value(chosen)] {
                            (cx.say(label(revision))) " · " (local_time(&revision.entry.at))
                        }
                    }
                }
            }
        }
    };
    let query = ["from", "to", "record", "draft"].into_iter().fold(cx.url.clone(), Link::without);
    html! {
        @if all.len() > 1 {
            form action=(cx.link("/revisions")) {
                (query.hidden_fields())
                (select("from", msg!("web-compare-from"), &shown.from))
                (select("to", msg!("web-compare-to"), &shown.to))
                button { (cx.say(msg!("web-compare-these"))) }
            }
        }
    }
}

/// A committed text comes back with its facts, after a preview. Any other is simply saved again.
fn restoring_form(
    cx: &PageContext<'_>,
    target: &Target,
    version: &str,
    revision: &RevisionView,
) -> Markup {
    let button = html! { button { (cx.say(msg!("web-restore", revision = label(revision)))) } };
    match target {
        _ if revision.is_current => html! {},
        Target::Committed(name) if !revision.is_draft && !revision.is_deleted => {
            let link = cx.link("/revise").with("action", "rollback").with("chapter", name);
            html! {
                form action=(cx.link("/revise")) { (link.with("revision", revision.revision).hidden_fields()) (button) }
            }
        }
        _ => post_form(
            cx,
            &cx.url,
            html! { input type="hidden" name="to" value=(value(revision)); input type="hidden" name="version" value=(version); (button) },
        ),
    }
}

pub fn restore(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let (target, _) = target(cx)?;
    let picked = pick(needed(&cx.fields.parse::<Picked>()?.to, "to")?)?;
    let base =
        serde_json::from_str(cx.fields.get("version").unwrap_or_default()).map_err(unreadable)?;
    cx.write(|book| editor::restore(book, &editable(&target), &base, picked))?;
    let back = match &target {
        Target::Committed(name) => cx.link_to_chapter(name).with_draft(true),
        _ => cx.link("/document").with_document(&target),
    };
    Ok(back.redirect_after(Done::Restored))
}

fn label(revision: &RevisionView) -> Message {
    match (revision.is_draft, revision.is_current) {
        (true, true) => msg!("web-draft"),
        (true, false) => msg!("web-earlier-draft"),
        (false, _) => msg!("web-revision", number = revision.revision),
    }
}

fn row(cx: &PageContext<'_>, revision: &RevisionView, shown: &RevisionView) -> Markup {
    let RevisionView { entry, is_draft, .. } = revision;
    let link = ["from", "to", "draft"].into_iter().fold(cx.url.clone(), Link::without);
    let link = link.with("record", entry.record);
    let is_shown = (entry.record, *is_draft) == (shown.entry.record, shown.is_draft);
    html! {
        li {
            a href=(link.with_draft(*is_draft))
                aria-current=[is_shown.then_some("true")]
            {
                (cx.say(label(revision)))
            }
            span .muted {
                (cx.say(entry.operation)) " · " (cx.say(cx.length(revision.words))) " · "
                (when_and_who(cx, entry))
            }
        }
    }
}

fn difference(
    cx: &PageContext<'_>,
    Comparison { from, to, hunks, is_same }: &Comparison,
) -> Markup {
    let is_alone = (from.entry.record, from.is_draft) == (to.entry.record, to.is_draft);
    html! {
        @if !is_alone {
            h2 { (cx.say(msg!("web-difference", from = label(from), to = label(to)))) }
        }
        @if hunks.is_empty() {
            p .empty {
                (cx.say(match (is_alone, is_same) {
                    (true, _) => msg!("web-no-difference"),
                    (false, true) => msg!("web-same-text"),
                    (false, false) => msg!("web-no-visible-difference"),
                }))
            }
        }
        @for hunk in hunks {
            div .diff lang=(cx.book_language().to_string()) {
                // Anything but prose was redacted before it was compared.
                @for (mark, sentence) in hunk {
                    div data-prose {
                        @match mark {
                            '-' => del { (sentence) },
                            '+' => ins { (sentence) },
                            _ => span { (sentence) }
                        }
                    }
                }
            }
        }
    }
}
