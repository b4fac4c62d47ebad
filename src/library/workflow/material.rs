//! What a step needs to be done from its reply alone.

use super::{Settled, Substance, Task};
use crate::guide::Form;
use crate::library::{Book, Briefing, ChapterView, DebtView, Finding, Result, StrandView, Target};
use crate::msg;
use crate::story::{
    ApprovalStage, Canon, ChapterName, ChapterRange, DocumentKey, Origin, Position, Ruling, Scale,
};
use crate::text::Message;

const MAX_DEBTS: usize = 30;
const MAX_SECRETS: usize = 8;
const MAX_CHAPTERS: u32 = 200;
/// Of the story so far, for a plan.
const LATEST: u32 = 6;

#[derive(Default)]
pub struct Material {
    /// The text that the step works on, or its template.
    pub subject: Option<(Target, Settled)>,
    /// What the call must pass for it to replace that text.
    pub base_revision: Option<u32>,
    /// Of what is to be approved.
    pub hash: Option<String>,
    pub has_cast: bool,
    pub scale: Option<Scale>,
    /// Why the last attempt at this step was not enough.
    pub problems: Vec<Message>,
    pub remarks: Vec<Message>,
    /// The dimensions that failed.
    pub rulings: Vec<Ruling>,
    pub findings: Vec<Finding>,
    pub briefing: Option<Briefing>,
    pub chapters: Vec<ChapterView>,
    pub strands: Vec<StrandView>,
    pub debts: Vec<DebtView>,
    pub settled: Vec<Settled>,
}

impl Book<'_> {
    pub(super) fn material(
        &mut self,
        task: &Task,
        focus: Option<&str>,
        note: Option<&str>,
    ) -> Result<Material> {
        let mut material = Material::default();
        let target = match task {
            Task::Chapter { phase, chapter, is_draft } => {
                return self.chapter_material(*phase, chapter, *is_draft);
            }
            Task::CatchUp(chapter) => return self.catch_up_material(chapter),
            Task::Setting(name) => {
                material.problems = self.problems_of(name)?;
                Some(Target::Setting(name.clone()))
            }
            Task::Roadmap => Some(Target::Master),
            Task::Plan(own) => Some(Target::of(own.outline_key(), ChapterName::CANON)),
            Task::Close(own) => Some(Target::of(own.summary_key(), ChapterName::CANON)),
            Task::Outline { chapter, through } => {
                let slot = self.story_place(chapter)?.chapter.slot;
                self.look_at(&slot)?;
                let number = self.number_of(&slot)?;
                material.remarks = self.reveals_up_to(number, through.unwrap_or(number))?;
                Some(Target::Outline(chapter.clone()))
            }
            Task::Approve { stage, chapters } => {
                self.approval_material(*stage, chapters, &mut material)?;
                None
            }
            Task::Audit(range) | Task::Final(range) => {
                material.findings = self.findings_in(*range)?;
                None
            }
            Task::Scale | Task::Cast | Task::Report(_) | Task::Done => None,
        };
        let key = target.as_ref().map(|target| self.key_of(target)).transpose()?;
        let mut about = [focus, note].into_iter().flatten().collect::<Vec<_>>().join("\n");
        if let Some((target, key)) = target.zip(key.as_ref()) {
            let info = self.db.document_info(key)?;
            material.base_revision =
                info.filter(|own| own.origin == Origin::HandEdit).map(|own| own.revision);
            about += &self.db.text(key)?.unwrap_or_default();
            let written = self.reading_at(Position::END)?.settled_document(key, true)?;
            material.subject =
                written.or_else(|| self.blank_form(&target)).map(|own| (target, own));
        }
        material.settled = self.settled(task, &about, key.as_ref())?;
        material.has_cast = !self.db.cast(Position::END, 1)?.is_empty();
        material.scale = Scale::of(&self.meta).filter(|_| {
            matches!(task, Task::Scale | Task::Roadmap | Task::Plan(_) | Task::Report(_))
        });
        self.add_story(task, &mut material)?;
        Ok(material)
    }

    fn blank_form(&self, target: &Target) -> Option<Settled> {
        let Target::Setting(name) = target else { return None };
        let text = Form::named(name)?.text(self.meta.language);
        Some(Settled {
            label: msg!("step-template").into(),
            substance: Some(Substance::Text(text, None)),
        })
    }

    /// The point of the story that a task is planned or judged from.
    pub(super) fn vantage(&self, task: &Task) -> Result<Position> {
        let last = match task {
            Task::Outline { chapter, .. } => {
                return Ok(self.place(chapter)?.chapter.slot.position.before());
            }
            Task::Close(own) => own.range.map(|range| range.last),
            Task::Report(range) | Task::Audit(range) | Task::Final(range) => Some(range.last),
            _ => None,
        };
        let above = last.map(|last| self.db.position_above(last)).transpose()?.flatten();
        Ok(above.map_or(Position::END, Position::before))
    }

    /// The chapters that the task is about or follows, and the promises that are open after them.
    fn add_story(&self, task: &Task, material: &mut Material) -> Result<()> {
        let length = |range: ChapterRange| (range.last - range.first + 1).min(MAX_CHAPTERS);
        let count = match task {
            Task::Roadmap | Task::Plan(_) | Task::Outline { .. } => LATEST,
            Task::Close(own) => own.range.map_or(LATEST, length),
            Task::Report(range) | Task::Audit(range) | Task::Final(range) => length(*range),
            Task::Done => 0,
            _ => return Ok(()),
        };
        let reading = self.reading_at(self.vantage(task)?)?;
        let pacing = reading.pacing(count)?;
        material.chapters = pacing.chapters;
        if matches!(task, Task::Report(_) | Task::Outline { .. }) {
            let lines = pacing.red_lines.into_iter();
            material.remarks.extend(lines.map(|line| msg!("todo-pacing", line = line)));
        }
        if matches!(task, Task::Report(_)) {
            material.strands = pacing.strands;
        }
        // An audit asks what is still unpaid today.
        let is_audit = matches!(task, Task::Audit(_) | Task::Final(_));
        let reading = if is_audit { self.reading_at(Position::END)? } else { reading };
        let open = self.db.open_debts(reading.at)?;
        for (id, _) in open.iter().take(MAX_DEBTS) {
            material.debts.extend(reading.debt_views(Some(*id))?);
        }
        if open.len() > MAX_DEBTS {
            let count = open.len() - MAX_DEBTS;
            let call = "webnovel_query kind=foreshadowing status=open";
            material.remarks.push(msg!("brief-other-debts", count = count, call = call));
        }
        Ok(())
    }

    /// The secrets that chapters `first` to `last` are to reveal, and those that they must keep.
    fn reveals_up_to(&self, first: u32, last: u32) -> Result<Vec<Message>> {
        let (redactor, mut lines) = (self.redactor()?, Vec::new());
        let dated = self.db.secrets_due_from(first, Position::END)?.into_iter();
        for id in dated.filter(|id| !redactor.hides(*id)).take(MAX_SECRETS) {
            let canon = Canon::fold(self.db.secret_facts(Some(id), Position::END)?);
            let due = canon.secrets.get(&id).and_then(|own| own.reveal_at);
            let fact = self.db.name(id)?;
            lines.extend(due.map(|number| match number <= last {
                true => msg!("step-reveal", fact = fact, number = number),
                false => msg!("brief-withheld", fact = fact, number = number),
            }));
        }
        Ok(lines)
    }

    fn approval_material(
        &mut self,
        stage: ApprovalStage,
        chapters: &[ChapterName],
        material: &mut Material,
    ) -> Result<()> {
        material.hash = Some(self.approval_hash(stage, chapters)?);
        material.remarks.extend(self.was_approved(stage, chapters)?.then(|| msg!("approval-void")));
        for chapter in chapters {
            material.findings.extend(self.analyse(chapter)?);
        }
        let is_clear = !chapters.is_empty() && material.findings.is_empty();
        material.remarks.extend(is_clear.then(|| msg!("analysis-clear")));
        Ok(())
    }

    /// Only what contradicts the story; style is for each chapter's own review.
    fn findings_in(&mut self, range: ChapterRange) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for name in (range.first..=range.last).map(ChapterName::Number) {
            let Some(id) = self.db.chapter(&name)?.map(|own| own.slot.id) else { continue };
            if self.document(&DocumentKey::Text(id))?.is_some() {
                findings.extend(self.contradictions(&self.db.chapter_by_id(id)?)?);
            }
        }
        Ok(findings)
    }
}
