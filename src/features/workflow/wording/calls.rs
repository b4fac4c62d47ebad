//! The call that completes a step.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use crate::features::documents::Target;
use crate::features::query::lines::json_in_code;
use crate::features::workflow::Step;
use crate::features::workflow::kinds::StepKind;
use crate::features::workflow::material::align::Mend;
use crate::features::workflow::task::{Phase, Task};
use crate::i18n::TOOL_PREFIX;
use crate::story::{ChapterName, Division, Tier, Workflow};

/// The arguments that the model adds to a commit, besides the text.
const COMMIT_FILL: [&str; 7] = ["title", "summary", "pov", "strand", "hook", "ending", "deltas"];

#[derive(Serialize)]
pub struct ToolCall {
    pub tool: String,
    /// To be passed as they are.
    pub arguments: Value,
    /// The arguments that the model adds.
    pub fill: Vec<&'static str>,
    /// Those that it adds only if it has something for them.
    pub optional: Vec<&'static str>,
}

impl fmt::Display for ToolCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.tool, json_in_code(&self.arguments))
    }
}

impl ToolCall {
    /// Leaves out those of `given` that are null.
    fn new(tool: &str, book: &str, given: Value, fill: &[&'static str]) -> Self {
        let mut arguments = json!({ "bookId": book });
        for (name, value) in given.as_object().into_iter().flatten() {
            if !value.is_null() {
                arguments[name] = value.clone();
            }
        }
        Self {
            tool: format!("{TOOL_PREFIX}{tool}"),
            arguments,
            fill: fill.to_vec(),
            optional: Vec::new(),
        }
    }

    fn or_with(self, optional: &[&'static str]) -> Self {
        Self { optional: optional.to_vec(), ..self }
    }

    pub fn skipping(step: &str, book: &str) -> Self {
        Self::new("next", book, json!({ "action": "advance", "step": step }), &[])
    }

    pub fn queueing(step: StepKind, book: &str) -> Self {
        Self::new("next", book, json!({ "action": "redo", "step": step }), &[])
    }

    /// `None` when the book is finished.
    pub fn completing(step: &Step) -> Option<Self> {
        let (material, book) = (&step.material, step.book.as_str());
        let call = |tool, given, fill: &[&'static str]| Self::new(tool, book, given, fill);
        let write = |mut given: Value, fill: &[&'static str]| {
            given["baseRevision"] = json!(material.base_revision);
            call("outline", given, fill)
        };
        Some(match &step.task {
            Task::Setting(_) if step.kind == StepKind::Style => {
                call("outline", json!({ "action": "write_style" }), &["style"])
            }
            Task::Setting(name) => {
                write(json!({ "action": "write_setting", "name": name }), &["text"])
            }
            Task::Scale => {
                call("init", json!({}), &["genre", "logline", "targetChapters", "chapterWords"])
            }
            Task::Cast if material.has_cast => {
                call("outline", json!({ "action": "write_card" }), &["name", "card"])
            }
            Task::Cast => call("commit", json!({ "chapter": 0 }), &["deltas"]),
            Task::Roadmap => write(json!({ "action": "write_master" }), &["text"]),
            Task::Plan(Division { tier, number, range, .. }) => {
                let mut fill =
                    vec!["title", if *tier == Tier::Part { "hook" } else { "board" }, "text"];
                fill.extend(range.is_none().then_some("chapterRange"));
                let action = format!("write_{tier}");
                let range = range.map(|range| range.to_string());
                write(
                    json!({ "action": action, tier.as_str(): number, "chapterRange": range }),
                    &fill,
                )
            }
            Task::Close(Division { tier, number, .. }) => {
                let action = format!("archive_{tier}");
                write(json!({ "action": action, tier.as_str(): number }), &["summary"])
            }
            Task::Outline { chapter, .. } => {
                write(json!({ "action": "write_chapter", "chapter": chapter }), &["text"])
            }
            Task::Approve { stage, chapters } => {
                let mut given =
                    json!({ "action": "approve", "document": stage, "hash": material.hash });
                match &chapters[..] {
                    [first, .., last] => given["chapters"] = format!("{first}-{last}").into(),
                    one => given["chapter"] = json!(one.first()),
                }
                let needs_reason = material.findings.iter().any(|finding| finding.blocks());
                call("next", given, if needs_reason { &["text"] } else { &[] })
            }
            Task::Chapter { phase, chapter, is_draft } => {
                Self::on_chapter(step, *phase, chapter, *is_draft)
            }
            Task::TakeOver { .. } | Task::CatchUp(_) => {
                // Without the list, the call would skip the step.
                let given =
                    json!({ "action": "advance", "step": step.task.id(step.kind), "records": [] });
                call("next", given, &["records"])
            }
            Task::Align(_) => match material.mend.as_ref()? {
                Mend::Write(target) => {
                    let (given, field) = writing(target)?;
                    write(given, &[field])
                }
                Mend::Summary(chapter) => {
                    call("commit", json!({ "chapter": chapter, "useDraft": false }), &["summary"])
                }
                Mend::Deltas(chapter) => {
                    call("commit", json!({ "chapter": chapter, "useDraft": false }), &["deltas"])
                }
                Mend::Rename { name, to, is_taken } => {
                    let action = if *is_taken { "merge" } else { "rename" };
                    call("revise", json!({ "action": action, "name": name, "to": to }), &[])
                }
            },
            Task::Audit(_) => {
                // Without the list, the call would give up the audit.
                let given = json!({ "action": "advance", "step": step.task.id(step.kind), "contradictions": [] });
                call("next", given, &[]).or_with(&["contradictions"])
            }
            Task::Report(_) | Task::Final(_) => {
                let id = step.task.id(step.kind);
                call("next", json!({ "action": "advance", "step": id }), &["text"])
            }
            Task::Done => return None,
        })
    }

    fn on_chapter(step: &Step, phase: Phase, chapter: &ChapterName, is_draft: bool) -> Self {
        let (material, book) = (&step.material, step.book.as_str());
        let receipt = material.briefing.as_ref().map(|brief| &brief.receipt);
        let (tool, mut given, fill) = match phase {
            Phase::Revise if step.workflow == Workflow::Light => {
                // What a commit leaves out is kept.
                let rest: &[&str] = if is_draft { &COMMIT_FILL } else { &["summary", "deltas"] };
                ("commit", json!({ "receipt": receipt }), [&["text"], rest].concat())
            }
            Phase::Write | Phase::Revise => {
                ("outline", json!({ "action": "write_text" }), vec!["text"])
            }
            Phase::Review => ("review", json!({ "useDraft": is_draft }), vec!["verdict"]),
            Phase::Commit => {
                ("commit", json!({ "useDraft": true, "receipt": receipt }), COMMIT_FILL.to_vec())
            }
            Phase::Decide => {
                let given = json!({ "action": "advance", "chapter": chapter });
                return Self::new("next", book, given, &["text"]);
            }
        };
        given["chapter"] = json!(chapter);
        given["baseRevision"] = json!(material.base_revision);
        Self::new(tool, book, given, &fill).or_with(match phase {
            Phase::Revise => &["edits"],
            Phase::Review => &["contradictions"],
            Phase::Commit if step.workflow == Workflow::Light => &["edits", "contradictions"],
            _ => &[],
        })
    }
}

/// The arguments that replace a plan, a summary or a setting, and the one that takes its text.
fn writing(target: &Target) -> Option<(Value, &'static str)> {
    Some(match target {
        Target::Master => (json!({ "action": "write_master" }), "text"),
        Target::Part(number) => (json!({ "action": "write_part", "part": number }), "text"),
        Target::Volume(number) => (json!({ "action": "write_volume", "volume": number }), "text"),
        Target::Outline(name) => (json!({ "action": "write_chapter", "chapter": name }), "text"),
        Target::Setting(name) => (json!({ "action": "write_setting", "name": name }), "text"),
        Target::PartSummary(number) => {
            (json!({ "action": "archive_part", "part": number }), "summary")
        }
        Target::VolumeSummary(number) => {
            (json!({ "action": "archive_volume", "volume": number }), "summary")
        }
        Target::Text(_) | Target::Committed(_) | Target::Note(_) | Target::Memo(_) => return None,
    })
}
