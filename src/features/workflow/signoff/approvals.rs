//! The approvals of a strict book.
//!
//! An approval's hash covers all earlier stages, so editing one voids the later approvals.

use serde_json::json;
use strum::VariantArray;

use crate::book::{Code, Error, Reader, Result, Writer};
use crate::features::workflow::StepTarget;
use crate::features::workflow::schedule::current_task;
use crate::features::workflow::schedule::setup::canon_task;
use crate::features::workflow::task::{Task, stage_label};
use crate::features::{documents, review};
use crate::guide::Form;
use crate::msg;
use crate::rules::Finding;
use crate::store::accounts::Role;
use crate::story::{
    ApprovalStage, Change, ChapterId, ChapterName, Division, DocumentKey, Operation, Origin, Slot,
    Threshold, Workflow, WorkflowEvent, WorkflowEventKey,
};
use crate::text::{Digest, Message};

const MAX_APPROVED_AT_ONCE: usize = 100;

/// The hash of each stage up to the outline.
fn stage_hashes(book: &Reader) -> Result<Vec<(ApprovalStage, Digest)>> {
    let mut divisions = book.db.all_divisions()?;
    let mut plans = Vec::new();
    for key in divisions.iter().map(Division::outline_key).chain([DocumentKey::Master]) {
        plans.push(book.db.document_info(&key)?.map(|info| info.digest));
    }
    // Closing a volume changes no plan.
    divisions.iter_mut().for_each(|division| division.archived = false);
    let rules = documents::form_document(book, Form::GroundRules)?;
    let spec = documents::form_document(book, Form::Spec)?;
    let mut settings = book.db.settings()?;
    settings.retain(|info| info.origin != Origin::Template);
    let settings: Vec<_> = settings.into_iter().map(|info| (info.key, info.digest)).collect();
    let contents = [
        json!(rules.map(|info| info.digest)),
        json!(spec.map(|info| info.digest)),
        json!([settings, book.db.facts_of(ChapterId::CANON)?]),
        json!([plans, divisions]),
    ];
    let mut hash = Digest::of("");
    let chained = ApprovalStage::VARIANTS.iter().zip(contents).map(|(&stage, content)| {
        hash = Digest::of(format!("{hash}{content}"));
        (stage, hash.clone())
    });
    Ok(chained.collect())
}

/// The approvals that `stage` would get now. For chapters, one for each that has an outline.
fn approvals(
    book: &Reader,
    stage: ApprovalStage,
    chapters: &[ChapterName],
) -> Result<Vec<WorkflowEvent>> {
    let hashes = stage_hashes(book)?;
    let hash = hashes.into_iter().take_while(|(earlier, _)| *earlier <= stage).last();
    let Some((_, hash)) = hash else { return Ok(Vec::new()) };
    if stage != ApprovalStage::Chapter {
        return Ok(vec![WorkflowEvent::Approval { stage, chapter: None, digest: hash }]);
    }
    let mut events = Vec::new();
    for name in chapters {
        let Some(id) = book.db.chapter(name)?.map(|chapter| chapter.slot.id) else { continue };
        events.extend(book.document(&DocumentKey::Outline(id))?.map(|outline| {
            let digest = Digest::of(format!("{hash}{}", outline.info.digest));
            WorkflowEvent::Approval { stage, chapter: Some(id), digest }
        }));
    }
    Ok(events)
}

fn is_recorded(book: &Reader, event: &WorkflowEvent) -> Result<bool> {
    Ok(book.db.workflow_event(&event.key())?.as_ref() == Some(event))
}

/// The author is shown this hash, and hands it back to approve exactly what was shown.
pub fn approval_hash(
    book: &Reader,
    stage: ApprovalStage,
    chapters: &[ChapterName],
) -> Result<String> {
    Ok(Digest::of(json!(approvals(book, stage, chapters)?).to_string()).short().to_owned())
}

/// Whether an approval was ever given, though it may no longer hold.
pub fn was_approved(book: &Reader, stage: ApprovalStage, chapters: &[ChapterName]) -> Result<bool> {
    let chapter = chapters.first().map(|name| book.db.chapter(name)).transpose()?.flatten();
    let key = WorkflowEventKey::Approval(stage, chapter.map(|chapter| chapter.slot.id));
    Ok(book.db.workflow_event(&key)?.is_some())
}

/// In a strict book, the first thing to write or approve in the stages up to `last`.
pub fn stage_prerequisite(book: &Reader, last: ApprovalStage) -> Result<Option<Task>> {
    if book.meta.workflow != Workflow::Strict {
        return Ok(None);
    }
    for (stage, digest) in stage_hashes(book)?.into_iter().filter(|(stage, _)| *stage <= last) {
        if !is_recorded(book, &WorkflowEvent::Approval { stage, chapter: None, digest })? {
            let approval = Task::Approve { stage, chapters: Vec::new() };
            return Ok(Some(unwritten_part(book, stage)?.unwrap_or(approval)));
        }
    }
    Ok(None)
}

/// As [`stage_prerequisite`], down to the chapter's outline. The outlines that follow it are
/// approved together with it.
pub fn chapter_prerequisite(book: &Reader, slot: &Slot) -> Result<Option<Task>> {
    if book.meta.workflow != Workflow::Strict {
        return Ok(None);
    }
    return_some!(stage_prerequisite(book, ApprovalStage::Outline)?);
    let mut chapters = vec![slot.name.clone()];
    match approvals(book, ApprovalStage::Chapter, &chapters)?.first() {
        None => return Ok(Some(Task::Outline { chapter: slot.name.clone(), through: None })),
        Some(event) if is_recorded(book, event)? => return Ok(None),
        Some(_) => {}
    }
    let batch =
        book.meta.options.threshold(Threshold::OutlineBatch).min(MAX_APPROVED_AT_ONCE as u32 - 1);
    let following = slot.name.number().into_iter().flat_map(|number| number + 1..=number + batch);
    for name in following.map(ChapterName::Number) {
        let is_planned = book.db.chapter(&name)?.is_some_and(|chapter| chapter.revision == 0);
        if !is_planned || !documents::has_outline(book, &name)? {
            break;
        }
        chapters.push(name);
    }
    Ok(Some(Task::Approve { stage: ApprovalStage::Chapter, chapters }))
}

fn unwritten_part(book: &Reader, stage: ApprovalStage) -> Result<Option<Task>> {
    let form = match stage {
        ApprovalStage::Rules => Form::GroundRules,
        ApprovalStage::Spec => Form::Spec,
        ApprovalStage::Canon => return canon_task(book),
        ApprovalStage::Outline | ApprovalStage::Chapter => {
            let is_written = documents::is_written(book, &DocumentKey::Master)?;
            return Ok((!is_written).then_some(Task::Roadmap));
        }
    };
    let name = documents::form_name(book, form)?;
    let is_ready =
        documents::is_filled(book, &name)? && documents::approval_problems(book, &name)?.is_empty();
    Ok((!is_ready).then_some(Task::Setting(name)))
}

/// Names what stands in the way, and the call that deals with it.
pub fn not_ready(book: &Reader, task: &Task) -> Result<Error> {
    let message = match task {
        Task::Approve { stage, chapters } => {
            let label = stage_label(*stage, chapters);
            msg!("approval-needed", stage = label, argument = stage.as_str())
        }
        Task::Setting(name) => {
            let details = documents::approval_problems(book, name)?;
            let message = match details.is_empty() {
                true => msg!("template-unfilled", name = name),
                false => msg!("spec-unfinished", name = name),
            };
            return Ok(Error { details, ..Code::Workflow.with_message(message) });
        }
        Task::Outline { chapter, .. } => {
            msg!("outline-needed", chapter = chapter, argument = chapter.to_string())
        }
        other => msg!("step-needed", step = other.headline()),
    };
    Ok(Code::Workflow.with_message(message))
}

/// Approves `stage`, by default the one that the book waits for. With a `reason`, an outline is
/// approved despite its errors.
pub fn approve(
    book: &mut Writer,
    stage: Option<ApprovalStage>,
    target: &StepTarget,
    hash: Option<&str>,
    reason: Option<&str>,
) -> Result<Message> {
    book.require(Role::Owner)?;
    if book.meta.workflow != Workflow::Strict {
        return Err(Code::Workflow.with_message(msg!("no-approvals")));
    }
    let (stage, chapters) = what_to_approve(book, stage, target)?;
    let events = approvals(book, stage, &chapters)?;
    if hash.is_some() && hash != Some(&approval_hash(book, stage, &chapters)?) {
        let message = msg!("approval-stale", stage = stage_label(stage, &chapters));
        return Err(Code::Conflict.with_message(message));
    }
    match stage_prerequisite(book, stage)? {
        Some(Task::Approve { stage: awaited, .. }) if awaited == stage => {}
        Some(task) => return Err(not_ready(book, &task)?),
        None => {}
    }
    let mut changes = Vec::new();
    for event in events {
        if !is_recorded(book, &event)? {
            changes.push(Change::Event(event));
        }
    }
    let mut findings = Vec::new();
    for chapter in &chapters {
        if !documents::has_outline(book, chapter)? {
            let task = Task::Outline { chapter: chapter.clone(), through: None };
            return Err(not_ready(book, &task)?);
        }
        findings.extend(review::outline_findings(book, chapter)?);
    }
    findings.retain(Finding::blocks);
    if changes.is_empty() {
        return Ok(msg!("already-applied"));
    }
    if !findings.is_empty() && reason.is_none() {
        return Err(Error { findings, ..Code::Gate.with_message(msg!("outline-contradicts")) });
    }
    let subject = chapters.iter().map(ToString::to_string).collect::<Vec<_>>().join(",");
    let detail = [stage.as_str(), &subject, reason.unwrap_or_default()].join(" ");
    book.decide(Operation::Approve, &detail, changes)?;
    Ok(msg!("approved", book = book.id.as_str(), stage = stage_label(stage, &chapters)))
}

/// The stage and chapters that the call names, or else those that the book waits for.
fn what_to_approve(
    book: &Reader,
    stage: Option<ApprovalStage>,
    target: &StepTarget,
) -> Result<(ApprovalStage, Vec<ChapterName>)> {
    let numbers = target.chapters.iter().flat_map(|range| range.first..=range.last);
    let named = target.chapter.clone().into_iter().chain(numbers.map(ChapterName::Number));
    let named: Vec<_> = named.take(MAX_APPROVED_AT_ONCE + 1).collect();
    if named.len() > MAX_APPROVED_AT_ONCE {
        let problem = msg!("arg-too-many", path = "chapters", limit = MAX_APPROVED_AT_ONCE);
        return Err(Error::arguments(vec![problem]));
    }
    if let Some(stage) = stage.filter(|stage| *stage != ApprovalStage::Chapter) {
        return Ok((stage, Vec::new()));
    }
    if !named.is_empty() {
        return Ok((ApprovalStage::Chapter, named));
    }
    let task = match current_task(book)? {
        (task @ Task::Approve { .. }, _) => Some(task),
        _ => chapter_prerequisite(book, &book.place(&book.next_chapter()?)?.chapter.slot)?,
    };
    match task {
        Some(Task::Approve { stage: awaited, chapters })
            if stage.is_none_or(|stage| stage == awaited) =>
        {
            Ok((awaited, chapters))
        }
        Some(task) => Err(not_ready(book, &task)?),
        None => Err(Code::Workflow.with_message(msg!("nothing-to-approve"))),
    }
}
