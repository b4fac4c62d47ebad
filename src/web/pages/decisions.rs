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
use crate::web::layout::Tab;
use crate::web::markdown;
use crate::web::visit::{Done, Outcome, PageContext, needed};
use crate::web::widgets::{MAX_REASON_LEN, chapter_link, empty, finding, form_key};

pub fn show(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let (attention, step) = visit.read(|book| {
        let attention = dashboard::summary(book)?.attention;
        let is_awaited = attention.iter().any(|own| matches!(own, Attention::Decision));
        Ok((attention, is_awaited.then(|| workflow::next_step(book)).transpose()?))
    })?;
    let contradicted = attention
        .iter()
        .find_map(|own| if let Attention::Contradicted(all) = own { Some(all) } else { None });
    let body = html! {
        h1 { (visit.say(Tab::Decisions.label())) }
        @if step.is_none() && contradicted.is_none() { (empty(visit, msg!("web-no-decisions"))) }
        @if let Some(step) = &step { (decision(visit, step)) }
        @if let Some(chapters) = contradicted {
            h2 { (visit.say(msg!("web-todo-contradicted"))) }
            p .muted { (visit.say(msg!("web-contradicted-help"))) }
            ul .tiles { @for own in chapters { li { (chapter_link(visit, own)) } } }
        }
    };
    visit.tab(Tab::Decisions, body)
}

/// Ties a decision to what was on the page: the papers' hash, or the draft's.
fn ticket(step: &Step) -> String {
    let draft = step.material.subject.iter().find_map(|(_, own)| {
        if let Some(Content::Text(text, _)) = &own.content { Some(text) } else { None }
    });
    let shown = step.material.hash.as_ref().or(draft);
    Digest::of(format!("{} {shown:?}", step.task.id(step.kind))).short().to_owned()
}

fn decision(visit: &PageContext<'_>, step: &Step) -> Markup {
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
        h2 .sentence { (visit.say(heading)) }
        @for remark in &material.remarks { p .muted { (visit.say(remark.clone())) } }
        @if let Task::Chapter { chapter, .. } = &step.task {
            p {
                a .button href=(visit.link_to_chapter(chapter).with("draft", true)) {
                    (visit.say(msg!("web-read-draft")))
                }
            }
        }
        @for ruling in &material.rulings {
            div .finding.error {
                p {
                    span .badge { (visit.say(ruling.dimension)) } " " (visit.say_any(&ruling.note))
                }
                @if let Some(quote) = &ruling.quote { blockquote { (visit.say(quote)) } }
            }
        }
        @for own in material.findings.iter().take(30) { (finding(visit, own, false)) }
        @for own in &material.background { (stage(visit, own)) }
        @if visit.may(Role::Owner) {
            form .card method="post" action=(visit.link("/decisions")) {
                (form_key(visit))
                input type="hidden" name="ticket" value=(ticket(step));
                label {
                    (visit.say(msg!("web-decision-reason")))
                    input name="reason" maxlength=(MAX_REASON_LEN);
                }
                p .row {
                    @for (index, (action, label)) in actions.into_iter().enumerate() {
                        button .primary[index == 0] name="action" value=(action) {
                            (visit.say(label))
                        }
                    }
                }
            }
        } @else {
            p .notice { (visit.say(msg!("web-needs-owner"))) }
        }
    }
}

fn stage(visit: &PageContext<'_>, Attachment { label, content }: &Attachment) -> Markup {
    html! {
        @match content {
            Some(Content::Text(text, division)) => details .card open {
                summary .sentence { (visit.say(label.clone())) }
                @if let Some(division) = division { (board(visit, division)) }
                div .document lang=(visit.book_language().to_string()) { (markdown::render(text)) }
            },
            Some(Content::Card(card)) => p {
                a href=(visit.link_to_person(&card.name).with("asOf", 0)) {
                    (visit.say(&card.name))
                }
                " "
                span .muted { (visit.say(&card.role)) }
            },
            None => p .muted.sentence { (visit.say(label.clone())) },
        }
    }
}

pub fn decide(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let action = needed(&visit.params.action, "action")?.to_owned();
    let shown = visit.params.ticket.clone();
    let reason = visit.params.reason.as_ref().map(|own| shorten(own, MAX_REASON_LEN));
    let reason = reason.as_deref();
    let (caller, recent) = (visit.caller()?, visit.recent);
    let form = Digest::of(format!("{} {} {action} {shown:?}", caller.token(), visit.book_id()?));
    visit.write(|book| {
        let step = workflow::next_step(book)?;
        let aim = |chapter: &ChapterName| StepTarget {
            chapter: Some(chapter.clone()),
            ..StepTarget::default()
        };
        match (&step.task, action.as_str(), shown == Some(ticket(&step))) {
            (Task::Approve { .. }, "approve", true) => workflow::approve(
                book,
                None,
                &StepTarget::default(),
                step.material.hash.as_deref(),
                reason,
            ),
            (Task::Chapter { phase: Phase::Decide, chapter, .. }, "pass", true) => {
                workflow::advance(book, None, Some(chapter), reason)
            }
            (Task::Chapter { phase: Phase::Decide, chapter, .. }, "retry", true) => {
                workflow::redo(book, StepKind::Revise, &aim(chapter), reason)
            }
            // The second of two taps.
            _ if recent.has_decision(&form) => return Ok(()),
            _ => Err(Code::Conflict.with_message(msg!("web-stale"))),
        }?;
        // While the book is held, since that second tap is waiting for it.
        recent.add_decision(form.clone());
        Ok(())
    })?;
    Ok(visit.link("/decisions").after(Done::Decided))
}
