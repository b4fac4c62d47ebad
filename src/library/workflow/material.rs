//! What a step needs to be done from its reply alone.

use super::{Phase, Settled, Substance, Task};
use crate::craft::Form;
use crate::library::{
    Book, Briefing, ChapterView, DebtView, Finding, Result, Review, StrandView, Target,
};
use crate::msg;
use crate::review::as_for_the_record;
use crate::story::{
    Canon, ChapterName, ChapterRange, DocumentKey, Origin, Paper, Position, Ruling, Scale,
    Severity, Workflow,
};
use crate::text::Message;

const MOST_DEBTS: usize = 30;
const MOST_SECRETS: usize = 8;
const MOST_CHAPTERS: u32 = 200;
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
                let number = self.number_of(&self.story_place(chapter)?.chapter.slot)?;
                self.look_from(number.max(self.db.last_number(Position::END)?));
                material.remarks = self.reveals_up_to(number, through.unwrap_or(number))?;
                Some(Target::Outline(chapter.clone()))
            }
            Task::Approve { paper, chapters } => {
                self.approval_material(*paper, chapters, &mut material)?;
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
        let length = |range: ChapterRange| (range.last - range.first + 1).min(MOST_CHAPTERS);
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
        for (id, _) in open.iter().take(MOST_DEBTS) {
            material.debts.extend(reading.debt_views(Some(*id))?);
        }
        if let Some(count) = open.len().checked_sub(MOST_DEBTS).filter(|count| *count > 0) {
            let call = "webnovel_query kind=foreshadowing status=open";
            material.remarks.push(msg!("brief-other-debts", count = count, call = call));
        }
        Ok(())
    }

    fn reveals_up_to(&self, first: u32, last: u32) -> Result<Vec<Message>> {
        let (veil, mut lines) = (self.veil()?, Vec::new());
        let dated = self.db.secrets_due_from(first, Position::END)?.into_iter();
        for id in dated.filter(|id| !veil.hides(*id)).take(MOST_SECRETS) {
            let canon = Canon::fold(self.db.secret_facts(Some(id), Position::END)?);
            let (due, fact) =
                (canon.secrets.get(&id).and_then(|own| own.reveal_at), self.db.name(id)?);
            lines.extend(due.map(|number| match number <= last {
                true => msg!("step-reveal", fact = fact, number = number),
                false => msg!("brief-withheld", fact = fact, number = number),
            }));
        }
        Ok(lines)
    }

    fn approval_material(
        &mut self,
        paper: Paper,
        chapters: &[ChapterName],
        material: &mut Material,
    ) -> Result<()> {
        material.hash = Some(self.approval_hash(paper, chapters)?);
        material.remarks.extend(self.was_approved(paper, chapters)?.then(|| msg!("approval-void")));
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

    fn catch_up_material(&mut self, name: &ChapterName) -> Result<Material> {
        let mut material = self.chapter_material(Phase::Commit, name, false)?;
        as_for_the_record(&mut material.findings);
        material.findings.retain(|own| own.subject.is_some());
        let names = self.likely_names(&[self.committed(name)?])?;
        let names: Vec<_> = names.into_iter().map(|(name, _)| name).collect();
        material.remarks.push(msg!("pending-left", count = self.db.pending_count(Position::END)?));
        material.remarks.extend((!names.is_empty()).then(|| msg!("pending-names", names = names)));
        Ok(material)
    }

    fn chapter_material(
        &mut self,
        phase: Phase,
        name: &ChapterName,
        is_draft: bool,
    ) -> Result<Material> {
        let mut material = Material::default();
        let place = self.place(name)?;
        let (slot, (current, draft)) = (&place.chapter.slot, self.texts(&place)?);
        let committed = current.as_ref().map(|_| place.chapter.revision);
        let drafted =
            draft.as_ref().filter(|own| own.info.origin != Origin::Refused || current.is_none());
        let saves_draft = self.meta.workflow != Workflow::Light;
        material.base_revision = match phase {
            Phase::Review if is_draft => draft.as_ref().map(|own| own.info.revision),
            Phase::Write | Phase::Revise if saves_draft => {
                drafted.map(|own| own.info.revision).or(committed)
            }
            _ => committed,
        };
        let text = if is_draft { draft } else { current }.filter(|_| phase != Phase::Write);
        if let Some(text) = text {
            let judgement = self.db.judgement(slot.id)?.filter(|own| !own.overruled);
            let judgement =
                judgement.filter(|own| own.failures > 0 || own.digest == text.info.digest);
            material.rulings = judgement.iter().flat_map(|own| own.failed().cloned()).collect();
            let review = Review {
                chapter: Some(name.clone()),
                use_draft: Some(is_draft),
                ..Review::default()
            };
            let findings = self.review(&review)?.findings.into_iter().map(|own| own.finding);
            material.findings = findings
                .filter(|own| own.severity != Severity::Info || own.offer.is_some())
                .collect();
            if phase == Phase::Commit && text.info.origin == Origin::Refused {
                let why = self.db.detail(&text.info.key)?;
                material.problems.extend(why.map(|why| msg!("step-was-refused", why = why)));
            }
            let target = Target::of(text.info.key.clone(), name.clone());
            let substance = Some(Substance::Text(text.text, None));
            material.subject =
                Some((target, Settled { label: self.label(&text.info.key)?.into(), substance }));
        }
        if phase != Phase::Decide {
            let briefing = self.briefing(Some(name), None)?;
            material.briefing = Some(Briefing { waiting_draft: None, ..briefing });
        }
        Ok(material)
    }
}
