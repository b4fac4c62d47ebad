//! Reading a chapter, with its findings and its facts.

use maud::{Markup, html};

use super::prose::{fact_anchor, marked};
use crate::features::dashboard::{self, Opened};
use crate::features::documents::Target;
use crate::features::query::FactView;
use crate::library::Result;
use crate::msg;
use crate::story::{ChapterName, Severity};
use crate::web::as_of::{Slider, withheld};
use crate::web::context::{Outcome, PageContext};
use crate::web::findings::{Setting, finding, waiver};
use crate::web::layout::Tab;
use crate::web::statements;
use crate::web::widgets::{
    and_more, chapter_name, choices, edit_button, empty, labelled, post_form, revisions_link,
};

const MAX_FINDINGS: usize = 100;
const MAX_FACTS: usize = 600;
const MAX_STATED: usize = 200;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let name = cx.chapter()?;
    let wants_draft = cx.params.draft;
    let target = Target::Committed(name.clone());
    let opened = cx.read_if_reached(&target, |book, reach| {
        dashboard::open_chapter(book, &name, wants_draft, reach)
    })?;
    let Some(mut opened) = opened else { return Ok(withheld(cx, Tab::Chapters)) };
    let mildest = match cx.params.show.as_deref() {
        Some("all") => Some(Severity::Info),
        Some("none") => None,
        _ => Some(Severity::Warning),
    };
    let has_findings = !opened.findings.is_empty();
    opened.findings.retain(|finding| mildest.is_some_and(|mildest| finding.severity <= mildest));
    opened.findings.truncate(MAX_FINDINGS);
    let text = target.redact(&cx.call.redactor, &opened.text);
    let (prose, unplaced) = marked(cx, &text, &opened.findings, &opened.facts);
    let title = opened.view.title.as_ref().map(|title| cx.say(title));
    let marks = [
        ("usual", msg!("web-marks-usual")),
        ("all", msg!("web-marks-all")),
        ("none", msg!("web-marks-none")),
    ];
    let body = html! {
        div .reader {
            @if let Some(title) = &title {
                p .kicker { (chapter_name(cx, &name)) }
                h1 lang=(cx.book_language().to_string()) { (title) }
            } @else {
                h1 { (chapter_name(cx, &name)) }
            }
            (links(cx, &opened))
            @if opened.has_other { (other_text(cx, &opened)) }
            @if has_findings { (choices(cx, &marks)) }
            @if text.is_empty() && name != ChapterName::CANON {
                (empty(cx, msg!("web-unwritten")))
            }
            article .prose lang=(cx.book_language().to_string()) { (prose) }
            (chapter_nav(cx, &opened))
            @if !unplaced.is_empty() {
                h2 { (cx.say(msg!("web-whole-chapter"))) }
                @for found in unplaced { (finding(cx, found, Setting::Chapter)) }
            }
            @if !opened.is_draft && (opened.view.revision > 0 || name == ChapterName::CANON) {
                (facts(cx, &opened))
            }
            @if !opened.waivers.is_empty() { h2 { (cx.say(msg!("web-waivers"))) } }
            @for waived in &opened.waivers { (waiver(cx, waived)) }
        }
    };
    let title = format!("{} {}", chapter_name(cx, &name), title.unwrap_or_default());
    Ok(cx.page(Tab::Chapters, title, body).with_slider(Slider::IfChosen))
}

fn links(
    cx: &PageContext<'_>,
    Opened { view, is_draft, has_outline, text, .. }: &Opened,
) -> Markup {
    let name = &view.chapter;
    html! {
        p .links {
            @if *is_draft {
                span .badge.warning { (cx.say(msg!("web-draft"))) }
            } @else if view.revision > 0 && !text.is_empty() {
                span .muted { (cx.say(cx.length(view.words))) }
            }
            @if let Some(printed) = &view.printed { span .muted { (printed) } }
            @if *has_outline {
                a href=(cx.link("/document").with_document(&Target::Outline(name.clone()))) {
                    (cx.say(msg!("web-outline")))
                }
            }
            @if !text.is_empty() { (revisions_link(cx, &Target::Text(name.clone()))) }
            @if view.locked { span .badge.good { (cx.say(msg!("web-published"))) } }
        }
        @if *name != ChapterName::CANON {
            p .row {
                @if !view.locked {
                    @let label = if text.is_empty() { msg!("web-write") } else { msg!("web-edit") };
                    (edit_button(cx, &Target::Text(name.clone()), label))
                }
                @if !has_outline && !view.locked {
                    (edit_button(cx, &Target::Outline(name.clone()), msg!("web-add-outline")))
                }
                @if view.revision > 0 && !cx.is_past() {
                    a .button href=(cx.link("/post").with("chapter", name)) { (cx.say(msg!("web-copy-to-publish"))) }
                }
            }
        }
    }
}

/// For a chapter that has both a committed text and a draft.
fn other_text(cx: &PageContext<'_>, Opened { view, is_draft, .. }: &Opened) -> Markup {
    let (remark, other) = if *is_draft {
        (msg!("web-is-draft"), msg!("web-committed-text"))
    } else {
        (msg!("web-has-draft"), msg!("web-read-draft"))
    };
    html! {
        div .notice.warning {
            p { (cx.say(remark)) }
            p .row {
                a .button href=(cx.link_to_chapter(&view.chapter).with("draft", !is_draft)) {
                    (cx.say(other))
                }
                a .button href=(cx.link("/revisions").with_document(&Target::Text(view.chapter.clone()))) {
                    (cx.say(msg!("web-compare")))
                }
            }
        }
    }
}

fn chapter_nav(
    cx: &PageContext<'_>,
    Opened { neighbours: [previous, next], view, .. }: &Opened,
) -> Markup {
    let to = |name| cx.link_to_chapter(name).with_optional("show", cx.params.show.as_ref());
    html! {
        div .turning {
            @if let Some(name) = previous {
                a .button rel="prev" href=(to(name)) { "← " (chapter_name(cx, name)) }
            } @else {
                span {}
            }
            a href=(cx.link("/chapters").with("chapter", &view.chapter)) {
                (cx.say(msg!("web-contents")))
            }
            @if let Some(name) = next {
                a .button rel="next" href=(to(name)) { (chapter_name(cx, name)) " →" }
            } @else {
                span {}
            }
        }
    }
}

fn facts(cx: &PageContext<'_>, Opened { view, facts, stated, .. }: &Opened) -> Markup {
    let established: Vec<_> = facts.iter().filter(|fact| !fact.is_appearance).collect();
    let no_facts = if view.pending { msg!("web-facts-pending") } else { msg!("web-no-facts") };
    html! {
        h2 #facts { (cx.say(msg!("web-established"))) }
        @if let Some(summary) = &view.summary { p { (cx.say(summary)) } }
        p .badges {
            @for strand in &view.strands { span .badge { (cx.say(*strand)) } }
            @if let Some(name) = &view.pov {
                a .badge href=(cx.link_to_character(name)) {
                    (labelled(cx, msg!("label-pov"), name))
                }
            }
            @if let Some(hook) = &view.hook {
                span .badge { (labelled(cx, msg!("label-hook"), hook.kind)) }
            }
        }
        @if established.is_empty() { p .muted { (cx.say(no_facts)) } }
        (retractable(cx, established.iter().take(MAX_FACTS).map(|fact| {
            let anchor = format!("#{}", fact_anchor(fact));
            (*fact, html! {
                @if let Some(quote) = &fact.evidence { a .quote href=(anchor) { (cx.say(quote)) } }
            })
        })))
        (and_more(cx, established.len(), MAX_FACTS))
        @if !stated.is_empty() {
            details .section {
                summary { (cx.say(msg!("web-stated-here", count = stated.len()))) }
                p .muted { (cx.say(msg!("web-stated-help"))) }
                @let shown = stated.iter().take(MAX_STATED);
                (statements::list(cx, shown.map(|(view, verdict)| (view, *verdict == Some(false)))))
                (and_more(cx, stated.len(), MAX_STATED))
            }
        }
    }
}

/// Facts, each with its source and a button that takes it out of the book.
pub fn retractable<'f>(
    cx: &PageContext<'_>,
    facts: impl Iterator<Item = (&'f FactView, Markup)>,
) -> Markup {
    let list = html! {
        ul .facts.stated {
            @for (fact, source) in facts {
                li {
                    div { (cx.say(fact.statement.clone())) " " (source) }
                    @if cx.may_edit() {
                        button .minor name="retract" value=(fact.id.0) { (cx.say(msg!("web-remove"))) }
                    }
                }
            }
        }
    };
    if cx.may_edit() { post_form(cx, &cx.link("/character"), list) } else { list }
}
