use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use strum::VariantArray;

use super::Tool;
use crate::arguments::choice;
use crate::features::catch_up::{self, ChapterRecord};
use crate::features::contradictions::Claimed;
use crate::features::workflow::{self, Form, InterviewTopic, Step, StepKind, StepTarget, Task};
use crate::library::{Result, Writer};
use crate::mcp::call::{Call, bad_argument, presence, ranges};
use crate::mcp::reply::Reply;
use crate::msg;
use crate::story::{ApprovalStage, ChapterName, ChapterRange};
use crate::text::Message;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Next {
    /// step (default); redo (go to step); advance (past this one); approve
    #[serde(default, skip_serializing)]
    action: Action,
    /// Interview the author on premise, world, characters, outline or style
    mode: Option<InterviewTopic>,
    /// Any earlier one; or review, revise (chapter, text: feedback), audit or catch_up (chapters)
    #[schemars(length(max = 200))]
    step: Option<String>,
    chapter: Option<ChapterName>,
    #[schemars(extend("x-join" = "-"))]
    chapters: Option<String>,
    #[schemars(length(max = 200))]
    name: Option<String>,
    #[schemars(length(max = 20_000))]
    text: Option<String>,
    #[schemars(range(min = 1, max = 10_000), extend("x-unlisted" = true))]
    volume: Option<u32>,
    #[schemars(range(min = 1, max = 1000), extend("x-unlisted" = true))]
    part: Option<u32>,
    #[schemars(extend("x-unlisted" = true))]
    document: Option<ApprovalStage>,
    hash: Option<String>,
    /// For an audit; as in webnovel_review
    #[serde(serialize_with = "presence")]
    #[schemars(with = "Option<Vec<Claimed>>", length(max = 100), extend("x-opaque" = true))]
    contradictions: Option<Vec<Claimed>>,
    /// For imported chapters; each as in webnovel_commit
    #[serde(serialize_with = "presence")]
    #[schemars(with = "Option<Vec<ChapterRecord>>", length(max = 100), extend("x-opaque" = true))]
    records: Option<Vec<ChapterRecord>>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    #[default]
    Step,
    Approve,
    Redo,
    Advance,
}

impl Tool for Next {
    const NAME: &str = "next";
    const DESCRIPTION: &str = "The book's next step, from idea to last chapter, with all it needs and \
        the call that completes it. Do it, then call this again.";
    const COMMON: &[&str] = &["spoilers"];

    fn run(mut self, call: &mut Call<'_>) -> Result<Reply> {
        // A step together with a chapter can only mean `redo`.
        if matches!(self.action, Action::Step)
            && self.step.is_some()
            && self.chapter.is_some()
            && self.mode.is_none()
        {
            call.notify(msg!("arg-read-as", path = "action", given = "step", value = "redo"));
            self.action = Action::Redo;
        }
        if matches!(self.action, Action::Step) && self.records.is_some() {
            call.notify(msg!("arg-read-as", path = "action", given = "step", value = "advance"));
            self.action = Action::Advance;
        }
        let is_planning = self.step.as_deref() == Some(workflow::PLANNING);
        let (done, step) = match self.action {
            Action::Redo | Action::Advance if is_planning => {
                self.step = None;
                let is_wanted = matches!(self.action, Action::Redo);
                write_then_next_step(call, |book| workflow::set_planning(book, is_wanted))?
            }
            Action::Advance if self.records.is_some() => {
                let (step, records) = (self.step.take(), self.records.take().unwrap_or_default());
                write_then_next_step(call, |book| {
                    catch_up::record(book, step.as_deref(), &records)
                })?
            }
            Action::Step => match self.mode.take() {
                Some(mode) => {
                    let aim = self.aim()?;
                    (None, call.read(|book| workflow::interview(book, mode, &aim))?)
                }
                None if self.step.is_some() => {
                    return Err(bad_argument(msg!("step-needs-redo")));
                }
                None => (None, call.read(workflow::next_step)?),
            },
            Action::Approve => {
                let aim = self.aim()?;
                let (stage, hash, text) =
                    (self.document.take(), self.hash.take(), self.text.take());
                write_then_next_step(call, |book| {
                    workflow::approve(book, stage, &aim, hash.as_deref(), text.as_deref())
                })?
            }
            Action::Redo => {
                let kind = self.kind(call)?;
                let aim = self.aim()?;
                let text = self.text.take();
                write_then_next_step(call, |book| {
                    workflow::redo(book, kind, &aim, text.as_deref())
                })?
            }
            Action::Advance => {
                let step = self.step.take();
                let chapter = self.chapter.take();
                let text = self.text.take();
                let found = self.contradictions.take();
                write_then_next_step(call, |book| {
                    workflow::advance(
                        book,
                        step.as_deref(),
                        chapter.as_ref(),
                        text.as_deref(),
                        found.as_deref(),
                    )
                })?
            }
        };
        call.ignore(&self);
        Ok(reply(call, &step, done.map(|done| call.explain(done))))
    }
}

fn reply(call: &Call<'_>, step: &Step, done: Option<String>) -> Reply {
    let form = if call.common.json { Form::Standalone } else { Form::Conversation };
    let rendered =
        workflow::render(call.localizer(), step, done.as_deref(), &call.brief_budget(), form);
    let mut filled = rendered.filled;
    if !call.common.json {
        filled.segments.sort_by_key(|segment| segment.id != "step");
        return Reply::default().lines(done.map(|done| done + "\n")).segments(filled.segments);
    }
    let chapter = match &step.task {
        Task::Chapter { chapter, .. } | Task::Outline { chapter, .. } => Some(chapter.clone()),
        Task::TakeOver { last, .. } => Some(ChapterName::Number(*last)),
        Task::CatchUp(chapters) => chapters.first().cloned(),
        _ => None,
    };
    Reply::new(json!({
        "done": done,
        "step": step.kind,
        "id": step.task.id(step.kind),
        "chapter": chapter,
        "chapters": if let Task::CatchUp(chapters) = &step.task { Some(chapters) } else { None },
        "instruction": rendered.instruction,
        "call": rendered.call,
        "modelHint": step.task.model_hint(step.kind, step.workflow),
        "role": step.role,
        "waiting": step.is_waiting,
        "sideTrip": step.is_queued,
        "skippable": step.can_be_skipped,
        "outdated": step.outdated,
        "omitted": filled.omitted,
    }))
    .segments(filled.segments)
}

/// Runs `action`, and then finds the step that follows. That may wait for the embeddings service, so
/// it is done without the book's lock.
fn write_then_next_step(
    call: &mut Call<'_>,
    action: impl Fn(&mut Writer) -> Result<Message>,
) -> Result<(Option<Message>, Step)> {
    Ok((Some(call.write(action)?), call.read(workflow::next_step)?))
}

impl Next {
    fn aim(&mut self) -> Result<StepTarget> {
        let range = |text: String| match ranges(&text, "chapters")?[..] {
            [range] => Ok::<ChapterRange, _>(range),
            _ => Err(bad_argument(msg!("one-range", given = &text))),
        };
        Ok(StepTarget {
            chapter: self.chapter.take(),
            chapters: self.chapters.take().map(range).transpose()?,
            name: self.name.take(),
            number: self.volume.take().or_else(|| self.part.take()),
        })
    }

    fn kind(&mut self, call: &mut Call<'_>) -> Result<StepKind> {
        let kinds: Vec<_> = StepKind::VARIANTS.iter().map(|kind| kind.as_str()).collect();
        let choices = kinds.join(", ");
        let mode = || self.mode.take().map(|mode| mode.to_string());
        let Some(given) = self.step.take().or_else(mode) else {
            return Err(bad_argument(msg!("arg-missing-choice", path = "step", choices = choices)));
        };
        let Some(kind) = choice(&kinds, &given).and_then(|kind| kind.parse::<StepKind>().ok())
        else {
            let problem = msg!("arg-not-a-choice", path = "step", given = given, choices = choices);
            return Err(bad_argument(problem));
        };
        if given != kind.as_str() {
            call.notify(msg!("arg-read-as", path = "step", given = given, value = kind.as_str()));
        }
        Ok(kind)
    }
}
