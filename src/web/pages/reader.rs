//! Reading a chapter, and waiving what is found in it.

use maud::{Markup, html};

use super::prose::{fact_anchor, marked};
use crate::features::dashboard::{self, Opened};
use crate::features::documents::Target;
use crate::library::Result;
use crate::msg;
use crate::story::{ChapterName, Severity};
use crate::text::{Argument, shorten};
use crate::web::as_of::{Slider, withheld};
use crate::web::layout::Tab;
use crate::web::visit::{Done, Outcome, PageContext, needed};
use crate::web::widgets::{self, MAX_REASON_LEN, chapter_name, choices, empty};

const MAX_FINDINGS: usize = 100;
const MAX_FACTS: usize = 600;

pub fn show(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let (name, wants_draft) = (visit.chapter()?, visit.params.draft);
    let target = Target::Committed(name.clone());
    let opened = visit.if_reached(&target, |book, reach| {
        dashboard::open_chapter(book, &name, wants_draft, reach)
    })?;
    let Some(mut opened) = opened else { return Ok(withheld(visit, Tab::Chapters)) };
    let mildest = match visit.params.show.as_deref() {
        Some("all") => Some(Severity::Info),
        Some("none") => None,
        _ => Some(Severity::Warning),
    };
    let has_findings = !opened.findings.is_empty();
    opened.findings.retain(|own| mildest.is_some_and(|mildest| own.severity <= mildest));
    opened.findings.truncate(MAX_FINDINGS);
    let text = target.redact(&visit.context.redactor, &opened.text);
    let (prose, unplaced) = marked(visit, &text, &opened.findings, &opened.facts);
    let title = opened.view.title.as_ref().map(|own| visit.say(own));
    let marks = [
        ("usual", msg!("web-marks-usual")),
        ("all", msg!("web-marks-all")),
        ("none", msg!("web-marks-none")),
    ];
    let body = html! {
        div .reader {
            @if let Some(title) = &title {
                p .kicker { (chapter_name(visit, &name)) }
                h1 lang=(visit.book_language().to_string()) { (title) }
            } @else {
                h1 { (chapter_name(visit, &name)) }
            }
            (about(visit, &opened))
            @if opened.has_other { (other_text(visit, &opened)) }
            @if has_findings { (choices(visit, &marks)) }
            @if text.is_empty() && name != ChapterName::CANON {
                (empty(visit, msg!("web-unwritten")))
            }
            article .prose lang=(visit.book_language().to_string()) { (prose) }
            (turning(visit, &opened))
            @if !unplaced.is_empty() {
                h2 { (visit.say(msg!("web-whole-chapter"))) }
                @for own in unplaced { (widgets::finding(visit, own, true)) }
            }
            @if !opened.is_draft && (opened.view.revision > 0 || name == ChapterName::CANON) {
                (record(visit, &opened))
            }
        }
    };
    let title = format!("{} {}", chapter_name(visit, &name), title.unwrap_or_default());
    Ok(visit.page(Tab::Chapters, title, body).dated(Slider::IfChosen))
}

fn about(
    visit: &PageContext<'_>,
    Opened { view, is_draft, has_outline, text, .. }: &Opened,
) -> Markup {
    let name = &view.chapter;
    html! {
        p .links {
            @if *is_draft {
                span .badge.warning { (visit.say(msg!("web-draft"))) }
            } @else if view.revision > 0 && !text.is_empty() {
                span .muted { (visit.say(visit.length(view.words))) }
            }
            @if let Some(printed) = &view.printed { span .muted { (printed) } }
            @if *has_outline {
                a href=(visit.link("/document").about(&Target::Outline(name.clone()))) {
                    (visit.say(msg!("web-outline")))
                }
            }
            @if !text.is_empty() {
                a href=(visit.link("/revisions").about(&Target::Text(name.clone()))) {
                    (visit.say(msg!("web-revisions")))
                }
            }
        }
    }
}

/// For a chapter that has both a committed text and a draft.
fn other_text(visit: &PageContext<'_>, Opened { view, is_draft, .. }: &Opened) -> Markup {
    let (remark, other) = if *is_draft {
        (msg!("web-is-draft"), msg!("web-committed-text"))
    } else {
        (msg!("web-has-draft"), msg!("web-read-draft"))
    };
    html! {
        div .notice.warning {
            p { (visit.say(remark)) }
            p .row {
                a .button href=(visit.link_to_chapter(&view.chapter).with("draft", !is_draft)) {
                    (visit.say(other))
                }
                a .button href=(visit.link("/revisions").about(&Target::Text(view.chapter.clone()))) {
                    (visit.say(msg!("web-compare")))
                }
            }
        }
    }
}

fn turning(
    visit: &PageContext<'_>,
    Opened { neighbours: [previous, next], view, .. }: &Opened,
) -> Markup {
    let to = |name| visit.link_to_chapter(name).with_any("show", visit.params.show.as_ref());
    html! {
        nav .turning {
            @if let Some(name) = previous {
                a .button rel="prev" href=(to(name)) { "← " (chapter_name(visit, name)) }
            } @else {
                span {}
            }
            a href=(visit.link("/chapters").with("chapter", &view.chapter)) {
                (visit.say(msg!("web-contents")))
            }
            @if let Some(name) = next {
                a .button rel="next" href=(to(name)) { (chapter_name(visit, name)) " →" }
            } @else {
                span {}
            }
        }
    }
}

fn record(visit: &PageContext<'_>, Opened { view, facts, waivers, .. }: &Opened) -> Markup {
    let established: Vec<_> = facts.iter().filter(|fact| !fact.is_appearance).collect();
    html! {
        h2 #facts { (visit.say(msg!("web-established"))) }
        @if let Some(summary) = &view.summary { p { (visit.say(summary)) } }
        p .badges {
            @for strand in &view.strands { span .badge { (visit.say(*strand)) } }
            @if let Some(name) = &view.pov {
                a .badge href=(visit.link_to_person(name)) {
                    (visit.say(msg!("labelled", label = msg!("label-pov"), value = name)))
                }
            }
            @if let Some(hook) = &view.hook {
                span .badge {
                    (visit.say(msg!("labelled", label = msg!("label-hook"), value = hook.kind)))
                }
            }
        }
        @if established.is_empty() {
            p .muted {
                (visit.say(if view.pending {
                    msg!("web-facts-pending")
                } else {
                    msg!("web-no-facts")
                }))
            }
        }
        ul .facts {
            @for fact in established.iter().take(MAX_FACTS) {
                li {
                    (visit.say(fact.statement.clone()))
                    @if let Some(quote) = &fact.evidence {
                        a .quote href={ "#" (fact_anchor(fact)) } { (visit.say(quote)) }
                    }
                }
            }
        }
        @if established.len() > MAX_FACTS {
            p .muted { (visit.say(msg!("and-more", count = established.len() - MAX_FACTS))) }
        }
        @if !waivers.is_empty() {
            h2 { (visit.say(msg!("label-waived"))) }
            ul .facts {
                @for own in waivers {
                    li {
                        code { (own.rule) } " "
                        (visit.say(
                            own.reason
                                .as_ref()
                                .map_or(msg!("label-forced").into(), Argument::from),
                        ))
                    }
                }
            }
        }
    }
}

pub fn waive(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let (name, id) = (visit.chapter()?, needed(&visit.params.finding, "finding")?.to_owned());
    let reason = shorten(needed(&visit.params.reason, "reason")?, MAX_REASON_LEN);
    visit.write(|book| dashboard::waive(book, &name, &id, &reason))?;
    let back = visit.link_to_chapter(&name).with_any("draft", visit.params.draft.then_some(true));
    Ok(back.after(Done::Waived))
}
