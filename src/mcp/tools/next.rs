use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::Tool;
use crate::arguments::choice;
use crate::features::workflow::Task;
use crate::features::workflow::{self, InterviewTopic, Step, StepKind, StepTarget};
use crate::library::Writer;
use crate::library::{Error, Result};
use crate::mcp::call::{Call, ranges};
use crate::mcp::reply::Reply;
use crate::msg;
use crate::story::{ApprovalStage, ChapterName, ChapterRange};
use crate::text::Message;
use serde_json::json;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Next {
    /// step (default); redo (go to step); advance (past this one); approve
    #[serde(default, skip_serializing)]
    action: Action,
    /// Interview the author on premise, world, characters, outline or style
    mode: Option<InterviewTopic>,
    /// Any earlier one; or review, revise (chapter, text: feedback), audit (chapters)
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
        // A step with a chapter can only be one to go to.
        if matches!(self.action, Action::Step)
            && self.step.is_some()
            && self.chapter.is_some()
            && self.mode.is_none()
        {
            call.context.notices.push(msg!(
                "arg-read-as",
                path = "action",
                given = "step",
                value = "redo"
            ));
            self.action = Action::Redo;
        }
        let (done, step) = match self.action {
            Action::Step => match self.mode.take() {
                Some(mode) => {
                    let aim = self.aim()?;
                    (None, call.read(|book| workflow::interview(book, mode, &aim))?)
                }
                None if self.step.is_some() => {
                    return Err(Error::arguments(vec![msg!("step-needs-redo")]));
                }
                None => (None, call.read(|book| workflow::next_step(book))?),
            },
            Action::Approve => {
                let (aim, text) = (self.aim()?, self.text.take());
                let (stage, hash) = (self.document.take(), self.hash.take());
                then_next(call, |book| {
                    workflow::approve(book, stage, &aim, hash.as_deref(), text.as_deref())
                })?
            }
            Action::Redo => {
                let (kind, aim, text) = (self.kind(call)?, self.aim()?, self.text.take());
                then_next(call, |book| workflow::redo(book, kind, &aim, text.as_deref()))?
            }
            Action::Advance => {
                let step = self.step.take();
                let chapter = self.chapter.take();
                let text = self.text.take();
                then_next(call, |book| {
                    workflow::advance(book, step.as_deref(), chapter.as_ref(), text.as_deref())
                })?
            }
        };
        call.ignore(&self);
        Ok(reply(call, &step, done.map(|done| call.localizer().explain(&done))))
    }
}

fn reply(call: &Call<'_>, step: &Step, done: Option<String>) -> Reply {
    let rendered = workflow::render(call.localizer(), step, done.as_deref(), &call.brief_budget());
    let mut filled = rendered.filled;
    if !call.common.json {
        filled.segments.sort_by_key(|segment| segment.id != "step");
        return Reply::default().lines(done.map(|done| done + "\n")).segments(filled.segments);
    }
    let chapter = match &step.task {
        Task::Chapter { chapter, .. } | Task::Outline { chapter, .. } | Task::CatchUp(chapter) => {
            Some(chapter)
        }
        _ => None,
    };
    Reply::new(json!({
        "done": done,
        "step": step.kind,
        "id": step.task.id(step.kind),
        "chapter": chapter,
        "instruction": rendered.instruction,
        "call": rendered.call,
        "modelHint": step.kind.model_hint(),
        "role": step.role,
        "waiting": step.is_waiting,
        "sideTrip": step.is_queued,
        "skippable": step.can_be_skipped,
        "omitted": filled.omitted,
    }))
    .segments(filled.segments)
}

fn then_next(
    call: &mut Call<'_>,
    action: impl Fn(&mut Writer) -> Result<Message>,
) -> Result<(Option<Message>, Step)> {
    call.write(|book| Ok((Some(action(book)?), workflow::next_step(book)?)))
}

impl Next {
    fn aim(&mut self) -> Result<StepTarget> {
        let range = |text: String| match ranges(&text, "chapters")?[..] {
            [range] => Ok::<ChapterRange, _>(range),
            _ => Err(Error::arguments(vec![msg!("one-range", given = &text)])),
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
            return Err(Error::arguments(vec![msg!(
                "arg-missing-choice",
                path = "step",
                choices = choices
            )]));
        };
        let Some(kind) = choice(&kinds, &given).and_then(|kind| kind.parse::<StepKind>().ok())
        else {
            let problem = msg!("arg-not-a-choice", path = "step", given = given, choices = choices);
            return Err(Error::arguments(vec![problem]));
        };
        let reading = msg!("arg-read-as", path = "step", given = &given, value = kind.as_str());
        call.context.notices.extend((given != kind.as_str()).then_some(reading));
        Ok(kind)
    }
}
