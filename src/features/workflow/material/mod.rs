//! Gathers what a step needs, so that it can be done from its reply alone.

pub mod align;
pub mod background;
mod chapter;
pub mod imported;

use super::signoff::approvals::{approval_hash, was_approved};
use super::task::Task;
use crate::book::{Reader, Result};
use crate::features::brief::Briefing;
use crate::features::documents::{self, Target};
use crate::features::evidence::Evidence;
use crate::features::query::{self, ChapterText, ChapterView, DebtView, StrandView};
use crate::features::{check, impact, review};
use crate::guide::Form;
use crate::msg;
use crate::rules::Finding;
use crate::story::{
    ApprovalStage, Canon, ChapterName, ChapterRange, DocumentKey, Position, Ruling, Scale,
};
use crate::text::Message;
use align::{Mend, align_material};
use background::{Attachment, Content, attach_document, background};
use chapter::{audit_material, chapter_material};
use imported::{Dossier, catch_up_material, take_over_material};

const MAX_DEBTS: usize = 30;
const MAX_SECRETS: usize = 8;
const MAX_CHAPTERS: u32 = 200;
/// How many of the latest chapters a planning step is shown.
const RECENT_CHAPTERS: u32 = 6;

#[derive(Default)]
pub struct Material {
    /// The text that the step works on, or its template.
    pub subject: Option<(Target, Attachment)>,
    /// What the call must pass for it to replace that text.
    pub base_revision: Option<u32>,
    /// The hash of what is to be approved.
    pub hash: Option<String>,
    /// How the outdated text of an align step is changed.
    pub mend: Option<Mend>,
    pub has_cast: bool,
    pub scale: Option<Scale>,
    /// Why the last attempt at this step was not enough.
    pub problems: Vec<Message>,
    pub remarks: Vec<Message>,
    /// The dimensions that failed.
    pub rulings: Vec<Ruling>,
    pub findings: Vec<Finding>,
    /// The chapters of the subject after its first, in a batch of an audit.
    pub also_read: Vec<Target>,
    /// For a second reading of the subject.
    pub evidence: Option<Evidence>,
    /// The caller saved the subject, so its conversation should have that and the brief.
    pub is_own_draft: bool,
    pub briefing: Option<Briefing>,
    /// The people and the chapters of an imported book that the step is about.
    pub people: Vec<Dossier>,
    pub texts: Vec<ChapterText>,
    pub chapters: Vec<ChapterView>,
    pub strands: Vec<StrandView>,
    pub debts: Vec<DebtView>,
    /// The plans, settings and cards that bear on the step.
    pub background: Vec<Attachment>,
}

pub fn material(
    book: &Reader,
    task: &Task,
    focus: Option<&str>,
    note: Option<&str>,
) -> Result<Material> {
    let mut material = Material::default();
    let target = match task {
        Task::Chapter { phase, chapter, is_draft } => {
            return chapter_material(book, *phase, chapter, *is_draft);
        }
        Task::TakeOver { stage, .. } => return take_over_material(book, *stage),
        Task::CatchUp(chapters) => return catch_up_material(book, chapters),
        Task::Align(source) => return align_material(book, source),
        Task::Audit(batch) => return audit_material(book, *batch),
        Task::Setting(name) => {
            material.problems = documents::approval_problems(book, name)?;
            Some(Target::Setting(name.clone()))
        }
        Task::Roadmap => Some(Target::Master),
        Task::Plan(division) => Some(Target::of(division.outline_key(), ChapterName::CANON)),
        Task::Close(division) => Some(Target::of(division.summary_key(), ChapterName::CANON)),
        Task::Outline { chapter, through } => {
            let slot = book.story_place(chapter)?.chapter.slot;
            check::look_at(book, &slot)?;
            let number = book.number_of(&slot)?;
            material.remarks = reveals_up_to(book, number, through.unwrap_or(number))?;
            Some(Target::Outline(chapter.clone()))
        }
        Task::Approve { stage, chapters } => {
            approval_material(book, *stage, chapters, &mut material)?;
            None
        }
        Task::Final(range) => {
            material.findings = findings_in(book, *range)?;
            None
        }
        Task::Scale | Task::Cast | Task::Report(_) | Task::Done => None,
    };
    let key = target.as_ref().map(|target| documents::key_of(book, target)).transpose()?;
    let mut about = [focus, note].into_iter().flatten().collect::<Vec<_>>().join("\n");
    if let Some((target, key)) = target.zip(key.as_ref()) {
        let info = book.db.document_info(key)?;
        material.base_revision =
            info.filter(|info| info.origin.is_by_author()).map(|info| info.revision);
        about += &book.db.text(key)?.unwrap_or_default();
        let written = attach_document(&query::snapshot_at(book, Position::END)?, key, true)?;
        material.subject =
            written.or_else(|| blank_form(book, &target)).map(|shown| (target, shown));
    }
    material.background = background(book, task, &about, key.as_ref())?;
    material.has_cast = !book.db.cast(Position::END, 1)?.is_empty();
    material.scale = Scale::of(&book.meta)
        .filter(|_| matches!(task, Task::Scale | Task::Roadmap | Task::Plan(_) | Task::Report(_)));
    add_story(book, task, &mut material)?;
    Ok(material)
}

fn blank_form(book: &Reader, target: &Target) -> Option<Attachment> {
    let Target::Setting(name) = target else { return None };
    let text = Form::named(name)?.text(book.meta.language);
    let content = Some(Content::Text(text, None));
    Some(Attachment { label: msg!("step-template").into(), content })
}

/// The point in the story that a task is planned or judged from.
pub fn story_position(book: &Reader, task: &Task) -> Result<Position> {
    let last = match task {
        Task::Outline { chapter, .. } => {
            return Ok(book.place(chapter)?.chapter.slot.position.before());
        }
        Task::Close(division) => division.range.map(|range| range.last),
        Task::Report(range) | Task::Final(range) => Some(range.last),
        _ => None,
    };
    let above = last.map(|last| book.db.position_above(last)).transpose()?.flatten();
    Ok(above.map_or(Position::END, Position::before))
}

/// The chapters that the task is about or follows, and the debts that are open after them.
fn add_story(book: &Reader, task: &Task, material: &mut Material) -> Result<()> {
    let length = |range: ChapterRange| (range.last - range.first + 1).min(MAX_CHAPTERS);
    let count = match task {
        Task::Roadmap | Task::Plan(_) | Task::Outline { .. } => RECENT_CHAPTERS,
        Task::Close(division) => division.range.map_or(RECENT_CHAPTERS, length),
        Task::Report(range) | Task::Final(range) => length(*range),
        Task::Done => 0,
        _ => return Ok(()),
    };
    let snapshot = query::snapshot_at(book, story_position(book, task)?)?;
    let pacing = snapshot.pacing(count)?;
    material.chapters = pacing.chapters;
    if matches!(task, Task::Report(_) | Task::Outline { .. }) {
        let lines = pacing.red_lines.into_iter();
        material.remarks.extend(lines.map(|line| msg!("todo-pacing", line = line)));
    }
    if matches!(task, Task::Report(_)) {
        material.strands = pacing.strands;
    }
    // The final pass asks what is still unpaid today.
    let is_final = matches!(task, Task::Final(_));
    let snapshot = if is_final { query::snapshot_at(book, Position::END)? } else { snapshot };
    let open = book.db.surely_open_debts(snapshot.at)?;
    for (id, _) in open.iter().take(MAX_DEBTS) {
        material.debts.extend(snapshot.debt_views(Some(*id))?);
    }
    if open.len() > MAX_DEBTS {
        let count = open.len() - MAX_DEBTS;
        let call = "webnovel_query kind=foreshadowing status=open";
        material.remarks.push(msg!("brief-other-debts", count = count, call = call));
    }
    Ok(())
}

/// The secrets that chapters `first` to `last` are to reveal, and those that they must keep.
fn reveals_up_to(book: &Reader, first: u32, last: u32) -> Result<Vec<Message>> {
    let redactor = book.redactor()?;
    let mut lines = Vec::new();
    let dated = book.db.secrets_due_from(first, Position::END)?.into_iter();
    for id in dated.filter(|id| !redactor.hides(*id)).take(MAX_SECRETS) {
        let canon = Canon::fold(book.db.secret_facts(Some(id), Position::END)?);
        let due = canon.secrets.get(&id).and_then(|secret| secret.reveal_at);
        let fact = book.db.name(id)?;
        lines.extend(due.map(|number| match number <= last {
            true => msg!("step-reveal", fact = fact, number = number),
            false => msg!("brief-withheld", fact = fact, number = number),
        }));
    }
    Ok(lines)
}

fn approval_material(
    book: &Reader,
    stage: ApprovalStage,
    chapters: &[ChapterName],
    material: &mut Material,
) -> Result<()> {
    material.hash = Some(approval_hash(book, stage, chapters)?);
    material.remarks.extend(was_approved(book, stage, chapters)?.then(|| msg!("approval-void")));
    for chapter in chapters {
        material.findings.extend(review::outline_findings(book, chapter)?);
    }
    let is_clear = !chapters.is_empty() && material.findings.is_empty();
    material.remarks.extend(is_clear.then(|| msg!("analysis-clear")));
    Ok(())
}

/// Only what contradicts the story; style is for each chapter's own review.
fn findings_in(book: &Reader, range: ChapterRange) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for name in (range.first..=range.last).map(ChapterName::Number) {
        if let Some(chapter) = book.db.chapter(&name)?
            && book.document(&DocumentKey::Text(chapter.slot.id))?.is_some()
        {
            findings.extend(impact::contradictions(book, &chapter)?);
        }
    }
    Ok(findings)
}
