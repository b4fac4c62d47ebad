//! What only the author can settle: approvals, chapters that have used up their reviews, and contradictions.

use maud::{Markup, html};

use super::documents::board;
use crate::features::dashboard::{self, Attention};
use crate::features::workflow::{
    self, Attachment, Content, Phase, Step, StepKind, StepTarget, Task, stage_label,
};
use crate::library::{Code, Result, Role};
use crate::msg;
use crate::story::ChapterName;
use crate::text::{Digest, shorten};
use crate::web::context::{Outcome, PageContext, needed};
use crate::web::findings::{Setting, finding};
use crate::web::layout::Tab;
use crate::web::markdown;
use crate::web::params::Done;
use crate::web::widgets::{MAX_REASON_LEN, chapter_link, empty, form_key};

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let (attention, step) = cx.read(|book| {
        let attention = dashboard::summary(book)?.attention;
        let is_awaited = attention.iter().any(|item| matches!(item, Attention::Decision));
        Ok((attention, is_awaited.then(|| workflow::next_step(book)).transpose()?))
    })?;
    let contradicted = attention.iter().find_map(|item| match item {
        Attention::Contradicted(chapters) => Some(chapters),
        _ => None,
    });
    let body = html! {
        h1 { (cx.say(Tab::Decisions.label())) }
        @if step.is_none() && contradicted.is_none() { (empty(cx, msg!("web-no-decisions"))) }
        @if let Some(step) = &step { (decision(cx, step)) }
        @if let Some(chapters) = contradicted {
            h2 { (cx.say(msg!("web-todo-contradicted"))) }
            p .muted { (cx.say(msg!("web-contradicted-help"))) }
            ul .tiles { @for name in chapters { li { (chapter_link(cx, name)) } } }
            p { a .button href=(cx.link_to_tab(Tab::Contradictions)) { (cx.say(msg!("web-all-contradictions"))) } }
        }
    };
    cx.tab(Tab::Decisions, body)
}

/// Ties a decision to what the page showed: the hash of the plans, or the text of the draft.
fn ticket(step: &Step) -> String {
    let draft = step.material.subject.iter().find_map(|(_, part)| match &part.content {
        Some(Content::Text(text, _)) => Some(text),
        _ => None,
    });
    let shown = step.material.hash.as_ref().or(draft);
    Digest::of(format!("{} {shown:?}", step.task.id(step.kind))).short().to_owned()
}

fn decision(cx: &PageContext<'_>, step: &Step) -> Markup {
    let material = &step.material;
    let (heading, actions) = match &step.task {
        Task::Chapter { chapter, .. } => (
            msg!("web-decide", chapter = chapter),
            vec![("pass", msg!("web-let-through")), ("retry", msg!("web-revise-again"))],
        ),
        Task::Approve { stage, chapters } => (
            msg!("web-approve-paper", stage = stage_label(*stage, chapters)),
            vec![("approve", msg!("web-approve"))],
        ),
        task => (task.headline(), Vec::new()),
    };
    html! {
        h2 .sentence { (cx.say(heading)) }
        @for remark in &material.remarks { p .muted { (cx.say(remark.clone())) } }
        @if let Task::Chapter { chapter, .. } = &step.task {
            p {
                a .button href=(cx.link_to_chapter(chapter).with("draft", true)) {
                    (cx.say(msg!("web-read-draft")))
                }
            }
        }
        @for ruling in &material.rulings {
            div .finding.error {
                p {
                    span .badge { (cx.say(ruling.dimension)) } " " (cx.say_optional(&ruling.note))
                }
                @if let Some(quote) = &ruling.quote { blockquote { (cx.say(quote)) } }
            }
        }
        @for found in material.findings.iter().take(30) { (finding(cx, found, Setting::Preview)) }
        @for part in &material.background { (settled_part(cx, part)) }
        @if cx.may(Role::Owner) {
            form .card method="post" action=(cx.link("/decisions")) {
                (form_key(cx))
                input type="hidden" name="ticket" value=(ticket(step));
                label {
                    (cx.say(msg!("web-decision-reason")))
                    input name="reason" maxlength=(MAX_REASON_LEN);
                }
                p .row {
                    @for (index, (action, label)) in actions.into_iter().enumerate() {
                        button .primary[index == 0] name="action" value=(action) { (cx.say(label)) }
                    }
                }
            }
        } @else {
            p .notice { (cx.say(msg!("web-needs-owner"))) }
        }
    }
}

fn settled_part(cx: &PageContext<'_>, Attachment { label, content }: &Attachment) -> Markup {
    html! {
        @match content {
            Some(Content::Text(text, division)) => details .card open {
                summary .sentence { (cx.say(label.clone())) }
                @if let Some(division) = division { (board(cx, division)) }
                div .document lang=(cx.book_language().to_string()) { (markdown::render(text, None)) }
            },
            Some(Content::Card(card)) => p {
                a href=(cx.link_to_character(&card.name).with("asOf", 0)) { (cx.say(&card.name)) }
                " "
                span .muted { (cx.say(&card.role)) }
            },
            None => p .muted.sentence { (cx.say(label.clone())) },
        }
    }
}

pub fn decide(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let action = needed(&cx.params.action, "action")?.to_owned();
    let shown = cx.params.ticket.clone();
    let reason = cx.params.reason.as_ref().map(|text| shorten(text, MAX_REASON_LEN));
    let reason = reason.as_deref();
    let caller = cx.caller()?;
    let recent = cx.recent;
    let form = Digest::of(format!("{} {} {action} {shown:?}", caller.token(), cx.book_id()?));
    cx.write(|book| {
        let step = workflow::next_step(book)?;
        let aim = |chapter: &ChapterName| StepTarget {
            chapter: Some(chapter.clone()),
            ..StepTarget::default()
        };
        match (&step.task, action.as_str(), shown == Some(ticket(&step))) {
            (Task::Approve { .. }, "approve", true) => {
                let hash = step.material.hash.as_deref();
                workflow::approve(book, None, &StepTarget::default(), hash, reason)
            }
            (Task::Chapter { phase: Phase::Decide, chapter, .. }, "pass", true) => {
                workflow::advance(book, None, Some(chapter), reason, None)
            }
            (Task::Chapter { phase: Phase::Decide, chapter, .. }, "retry", true) => {
                workflow::redo(book, StepKind::Revise, &aim(chapter), reason)
            }
            // The form was sent twice, and the first one has been applied.
            _ if recent.has_decision(&form) => return Ok(()),
            _ => Err(Code::Conflict.with_message(msg!("web-stale"))),
        }?;
        // Do this under the book's lock, because a repeat of the form may be waiting for it.
        recent.add_decision(form.clone());
        Ok(())
    })?;
    Ok(cx.link("/decisions").redirect_after(Done::Decided))
}
