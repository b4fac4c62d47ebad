//! A step as a reply: what to do, the call that completes it, and its material.

mod calls;
mod imported;
mod sections;

use super::kinds::{Addendum, StepKind};
use super::{PLANNING, Step, Task};
use crate::features::brief::{self, Budget, CHAPTER_RULES, Filled, ReplyBuilder, slices};
use crate::features::query::lines::json_in_code;
use crate::guide::{Guide, Slice, references};
use crate::i18n::Localizer;
use crate::msg;
use crate::store::accounts::Role;
use crate::story::TenantId;
use calls::ToolCall;

pub struct RenderedStep {
    pub instruction: String,
    /// The call that completes the step.
    pub call: Option<ToolCall>,
    pub filled: Filled,
}

/// Who reads a step.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A model, which still has what it wrote and was told before.
    Conversation,
    /// A program, which may hand each step to a model that knows nothing else.
    Standalone,
}

/// What the model is to do with evidence.
pub fn reading_instruction(guide: &Guide) -> &str {
    guide.text(&Addendum::SecondReading.slice())
}

/// `done` is the line that the reply starts with, which takes from the budget.
pub fn render(
    localizer: Localizer<'_>,
    step: &Step,
    done: Option<&str>,
    budget: &Budget<'_>,
    form: Form,
) -> RenderedStep {
    let completing = ToolCall::completing(step);
    let heading = heading(localizer, step, completing.as_ref());
    let is_instructed = !step.is_waiting || step.kind == StepKind::Decide;
    let slices =
        step.task.instructions(step.kind, step.workflow).into_iter().filter(|_| is_instructed);
    let source = slices.map(|id| step.guide.text(&id).to_owned()).collect::<Vec<_>>().join("\n\n");
    let (reference_lines, text): (Vec<_>, Vec<_>) =
        source.lines().partition(|line| is_references(line));
    let instruction = localizer.address_calls(text.join("\n").replace("\n\n\n", "\n\n").trim());

    let usual = match (&step.material.briefing, &step.material.evidence) {
        // The model has read the brief too. With that, a chapter's two steps may come to a brief's
        // budget, the evidence itself and an eighth more, so a long brief leaves less for the evidence.
        (Some(brief), Some(evidence)) if sections::is_known(step, form) => {
            let read = brief::render(localizer, brief, &step.guide, budget).text().chars().count();
            let both = budget.usual.saturating_add(budget.usual / 8 + evidence.length());
            both.saturating_sub(read).max(budget.usual)
        }
        // The text under work, its evidence and the instruction come on top of what a brief would have.
        _ => budget.usual.saturating_add(
            heading.chars().count()
                + instruction.chars().count()
                + sections::extra_length(localizer, step),
        ),
    };
    let whole = budget.whole;
    let done_length = done.map_or(0, |done| done.chars().count() + 2);
    let mut reply = ReplyBuilder::new(localizer, (budget.free)(usual).saturating_sub(done_length));
    reply.put("step", false, format!("{heading}\n\n"));
    if !instruction.is_empty() {
        reply.put("instruction", true, format!("{instruction}\n\n"));
    }
    put_guide(&mut reply, step, &reference_lines.join(" "), whole * 2 / 5);
    let sections = sections::put_material(&mut reply, step, form, whole, budget.rules);
    let filled = reply.close(&sections, &[sections::BACKGROUND, CHAPTER_RULES]);
    RenderedStep {
        instruction: format!("{heading}\n\n{instruction}").trim_end().to_owned(),
        call: completing,
        filled,
    }
}

fn heading(localizer: Localizer<'_>, step: &Step, completing: Option<&ToolCall>) -> String {
    let id = step.task.id(step.kind);
    let hint = step.task.model_hint(step.kind, step.workflow).as_str();
    let labels = localizer.say(&msg!("step-labels", step = step.kind.as_str(), hint = hint));
    let mut lines = vec![format!("# {} ({labels})", localizer.say(&step.task.headline()))];
    lines.extend(step.material.problems.iter().map(|problem| localizer.explain(problem)));
    let note = step.note.as_ref().map(|note| msg!("step-note", note = note));
    lines.extend(note.map(|note| localizer.say(&note)));
    match completing {
        Some(call) if step.is_waiting && step.role == Role::Owner => {
            lines.push(localizer.say(&msg!("step-for-author")));
            lines.push(command(call, &step.tenant));
        }
        Some(_) if step.is_waiting => {
            lines.push(localizer.say(&msg!("step-for-another", role = step.role.as_str())));
        }
        Some(call) => lines.extend(spelled_out(localizer, call)),
        None => {}
    }
    let takes_list = matches!(step.task, Task::Audit(_) | Task::TakeOver { .. } | Task::CatchUp(_));
    let advances_already =
        !takes_list && completing.is_some_and(|call| call.arguments["action"] == "advance");
    let book = step.book.as_str();
    if step.can_be_skipped && !step.is_waiting && !advances_already {
        let mut skip = ToolCall::skipping(&id, book).to_string();
        if step.kind == StepKind::Align {
            lines.push(localizer.say(&msg!("step-keep-as-it-is", call = skip)));
            skip = ToolCall::skipping(step.kind.as_str(), book).to_string();
        }
        lines.push(localizer.say(&match step.is_queued {
            true => msg!("step-leave", call = skip),
            false => msg!("step-skip", call = skip),
        }));
    }
    if step.can_decline_planning && !step.is_waiting {
        let call = ToolCall::skipping(PLANNING, book).to_string();
        lines.push(localizer.say(&msg!("step-decline-planning", call = call)));
    }
    if step.outdated > 0 && step.kind != StepKind::Align && !step.is_waiting {
        let call = ToolCall::queueing(StepKind::Align, book).to_string();
        lines.push(localizer.say(&msg!("step-offer-align", count = step.outdated, call = call)));
    }
    lines.join("\n")
}

fn spelled_out(localizer: Localizer<'_>, call: &ToolCall) -> [String; 2] {
    let takes_edits = call.optional.contains(&"edits");
    let fill = call
        .fill
        .iter()
        .map(|&name| if name == "text" && takes_edits { "edits/text" } else { name });
    let lead = match call.fill.is_empty() {
        true => msg!("step-call"),
        false => msg!("step-call-with", fill = fill.collect::<Vec<_>>()),
    };
    [localizer.say(&lead), format!("`{call}`")]
}

/// The call as the author makes it in a shell.
fn command(call: &ToolCall, tenant: &TenantId) -> String {
    let mut arguments = call.arguments.clone();
    for name in &call.fill {
        arguments[name] = "…".into();
    }
    // An apostrophe would end the shell's quotes.
    let arguments = json_in_code(&arguments).replace('\'', "\\u0027");
    let tenant =
        if *tenant == TenantId::default() { String::new() } else { format!(" --tenant {tenant}") };
    format!("`webnovelctl{tenant} call {} '{arguments}'`", call.tool)
}

/// A line of an instruction that only says which slices go with it.
fn is_references(line: &str) -> bool {
    let mut words = line.split_whitespace().peekable();
    words.peek().is_some()
        && words.all(|word| word.trim_start_matches('!').starts_with("[[") && word.ends_with("]]"))
}

/// Each `![[id]]` is shown whole if there is room. Every other slice is shown as its one-line rule.
fn put_guide(reply: &mut ReplyBuilder<'_>, step: &Step, reference_lines: &str, room: usize) {
    let mut slices = Vec::<(&Slice, bool)>::new();
    for word in reference_lines.split_whitespace() {
        for slice in references(word).filter_map(|id| step.guide.resolve(id)).flatten() {
            if !slice.text.is_empty() && slices.iter().all(|(known, _)| known.id != slice.id) {
                slices.push((slice, word.starts_with('!')));
            }
        }
    }
    let size = |text: &String| text.chars().count();
    let mut pieces: Vec<_> =
        slices.iter().map(|(slice, _)| (*slice, slices::rule(slice))).collect();
    let mut free =
        room.saturating_sub(pieces.iter().map(|(_, rule)| size(rule)).sum::<usize>() + 100);
    for ((slice, piece), _) in pieces.iter_mut().zip(&slices).filter(|(_, (_, is_whole))| *is_whole)
    {
        let whole = slices::whole(slice);
        if let Some(left) = (free + size(piece)).checked_sub(size(&whole)) {
            (free, *piece) = (left, whole);
        }
    }
    pieces.sort_by_key(|(_, piece)| piece.starts_with('#'));
    let rest = reply.put_whole(("guide", true), &msg!("step-guide"), pieces, room);
    reply.omit_slices("guide", &rest);
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_name_ends_neither_the_code_nor_the_quotes_of_a_command() {
        let arguments = json!({ "chapter": "Extra'; `date`\n$(date)" });
        let call = ToolCall {
            tool: "next".into(),
            arguments: arguments.clone(),
            fill: Vec::new(),
            optional: Vec::new(),
        };
        let command = command(&call, &TenantId::default());
        assert_eq!(command.matches('`').count(), 2);
        let words = shlex::split(command.trim_matches('`')).unwrap();
        assert_eq!(words.len(), 4);
        assert_eq!(serde_json::from_str::<Value>(&words[3]).unwrap(), arguments);
    }
}
