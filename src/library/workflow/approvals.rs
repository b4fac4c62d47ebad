//! The approvals of a strict book. Each is of a hash that takes in all those before it.

use serde_json::json;
use strum::VariantArray;

use super::return_some;
use super::task::stage_label;
use super::{Aim, Task};
use crate::guide::{Form, spec_problems};
use crate::library::{Book, Code, Error, Result, Role};
use crate::msg;
use crate::story::{
    ApprovalStage, Change, ChapterId, ChapterName, Division, DocumentKey, Operation, Origin, Slot,
    Threshold, Workflow, WorkflowEvent, WorkflowEventKey,
};
use crate::text::{Digest, Message};

const MAX_APPROVED_AT_ONCE: usize = 100;

impl Book<'_> {
    /// The hash of each paper up to the outline.
    fn seals(&mut self) -> Result<Vec<(ApprovalStage, Digest)>> {
        let mut divisions = self.all_divisions()?;
        let mut plans = Vec::new();
        for key in divisions.iter().map(Division::outline_key).chain([DocumentKey::Master]) {
            plans.push(self.db.document_info(&key)?.map(|info| info.digest));
        }
        // Closing a volume changes no plan.
        divisions.iter_mut().for_each(|division| division.archived = false);
        let [rules, spec] = [self.form(Form::GroundRules)?, self.form(Form::Spec)?];
        let mut settings = self.db.settings()?;
        settings.retain(|info| info.origin != Origin::Template);
        let settings: Vec<_> = settings.into_iter().map(|info| (info.key, info.digest)).collect();
        let contents = [
            json!(rules.map(|info| info.digest)),
            json!(spec.map(|info| info.digest)),
            json!([settings, self.db.facts_of(ChapterId::CANON)?]),
            json!([plans, divisions]),
        ];
        let mut seal = Digest::of("");
        let chained = ApprovalStage::VARIANTS.iter().zip(contents).map(|(&stage, content)| {
            seal = Digest::of(format!("{seal}{content}"));
            (stage, seal.clone())
        });
        Ok(chained.collect())
    }

    /// The approvals that `stage` would get now. For chapters, one for each that has an outline.
    fn approvals(
        &mut self,
        stage: ApprovalStage,
        chapters: &[ChapterName],
    ) -> Result<Vec<WorkflowEvent>> {
        let seals = self.seals()?;
        let seal = seals.into_iter().take_while(|(own, _)| *own <= stage).last();
        let Some((_, seal)) = seal else { return Ok(Vec::new()) };
        if stage != ApprovalStage::Chapter {
            return Ok(vec![WorkflowEvent::Approval { stage, chapter: None, digest: seal }]);
        }
        let mut events = Vec::new();
        for name in chapters {
            let Some(id) = self.db.chapter(name)?.map(|own| own.slot.id) else { continue };
            events.extend(self.document(&DocumentKey::Outline(id))?.map(|outline| {
                let digest = Digest::of(format!("{seal}{}", outline.info.digest));
                WorkflowEvent::Approval { stage, chapter: Some(id), digest }
            }));
        }
        Ok(events)
    }

    fn is_recorded(&self, event: &WorkflowEvent) -> Result<bool> {
        Ok(self.db.mark_of(&event.key())?.as_ref() == Some(event))
    }

    /// What the author is shown, and hands back to approve just that.
    pub(super) fn approval_hash(
        &mut self,
        stage: ApprovalStage,
        chapters: &[ChapterName],
    ) -> Result<String> {
        Ok(Digest::of(json!(self.approvals(stage, chapters)?).to_string()).short().to_owned())
    }

    /// Whether an approval was ever given, though it may no longer hold.
    pub(super) fn was_approved(
        &self,
        stage: ApprovalStage,
        chapters: &[ChapterName],
    ) -> Result<bool> {
        let chapter = chapters.first().map(|name| self.db.chapter(name)).transpose()?.flatten();
        Ok(self
            .db
            .mark_of(&WorkflowEventKey::Approval(stage, chapter.map(|own| own.slot.id)))?
            .is_some())
    }

    /// In a strict book, the first thing to write or approve among the papers up to `last`.
    pub(super) fn awaited(&mut self, last: ApprovalStage) -> Result<Option<Task>> {
        if self.meta.workflow != Workflow::Strict {
            return Ok(None);
        }
        for (stage, digest) in self.seals()?.into_iter().filter(|(stage, _)| *stage <= last) {
            if !self.is_recorded(&WorkflowEvent::Approval { stage, chapter: None, digest })? {
                let approval = Task::Approve { stage, chapters: Vec::new() };
                return Ok(Some(self.unwritten(stage)?.unwrap_or(approval)));
            }
        }
        Ok(None)
    }

    /// As [`Self::awaited`], down to a chapter's outline. Those that follow it go with it.
    pub(super) fn awaited_for(&mut self, slot: &Slot) -> Result<Option<Task>> {
        if self.meta.workflow != Workflow::Strict {
            return Ok(None);
        }
        return_some!(self.awaited(ApprovalStage::Outline)?);
        let mut chapters = vec![slot.name.clone()];
        match self.approvals(ApprovalStage::Chapter, &chapters)?.first() {
            None => return Ok(Some(Task::Outline { chapter: slot.name.clone(), through: None })),
            Some(event) if self.is_recorded(event)? => return Ok(None),
            Some(_) => {}
        }
        let batch =
            self.meta.options.figure(Threshold::OutlineBatch).min(MAX_APPROVED_AT_ONCE as u32 - 1);
        let following = slot.name.number().into_iter().flat_map(|own| own + 1..=own + batch);
        for name in following.map(ChapterName::Number) {
            let is_planned = self.db.chapter(&name)?.is_some_and(|own| own.revision == 0);
            if !is_planned || !self.has_outline(&name)? {
                break;
            }
            chapters.push(name);
        }
        Ok(Some(Task::Approve { stage: ApprovalStage::Chapter, chapters }))
    }

    fn unwritten(&self, stage: ApprovalStage) -> Result<Option<Task>> {
        let form = match stage {
            ApprovalStage::Rules => Form::GroundRules,
            ApprovalStage::Spec => Form::Spec,
            ApprovalStage::Canon => return self.canon_task(),
            ApprovalStage::Outline | ApprovalStage::Chapter => {
                return Ok((!self.is_written(&DocumentKey::Master)?).then_some(Task::Roadmap));
            }
        };
        let name = self.form_name(form)?;
        let is_ready = self.is_filled(&name)? && self.problems_of(&name)?.is_empty();
        Ok((!is_ready).then_some(Task::Setting(name)))
    }

    /// What keeps a setting that is filled in from being approved.
    pub(in crate::library) fn problems_of(&self, setting: &str) -> Result<Vec<Message>> {
        let applies = self.meta.workflow == Workflow::Strict
            && Form::named(setting) == Some(Form::Spec)
            && self.is_filled(setting)?;
        let text = self.db.text(&DocumentKey::Setting(setting.to_owned()))?.filter(|_| applies);
        Ok(text.map_or(Vec::new(), |text| spec_problems(&text, self.meta.language)))
    }

    /// Names what stands in the way, and the call that deals with it.
    pub(super) fn not_ready(&self, task: &Task) -> Result<Error> {
        let message = match task {
            Task::Approve { stage, chapters } => {
                msg!(
                    "approval-needed",
                    stage = stage_label(*stage, chapters),
                    argument = stage.as_str()
                )
            }
            Task::Setting(name) => {
                let details = self.problems_of(name)?;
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

    /// By default, what the book waits for. `reason` lets an outline through against its analysis.
    pub fn approve(
        &mut self,
        stage: Option<ApprovalStage>,
        aim: &Aim,
        hash: Option<&str>,
        reason: Option<&str>,
    ) -> Result<Message> {
        self.require(Role::Owner)?;
        if self.meta.workflow != Workflow::Strict {
            return Err(Code::Workflow.with_message(msg!("no-approvals")));
        }
        let (stage, chapters) = self.awaiting_approval(stage, aim)?;
        let events = self.approvals(stage, &chapters)?;
        if hash.is_some() && hash != Some(&self.approval_hash(stage, &chapters)?) {
            return Err(Code::Conflict
                .with_message(msg!("approval-stale", stage = stage_label(stage, &chapters))));
        }
        match self.awaited(stage)? {
            Some(Task::Approve { stage: own, .. }) if own == stage => {}
            Some(task) => return Err(self.not_ready(&task)?),
            None => {}
        }
        let mut changes = Vec::new();
        for event in events {
            if !self.is_recorded(&event)? {
                changes.push(Change::Event(event));
            }
        }
        let mut findings = Vec::new();
        for chapter in &chapters {
            if !self.has_outline(chapter)? {
                return Err(
                    self.not_ready(&Task::Outline { chapter: chapter.clone(), through: None })?
                );
            }
            findings.extend(self.analyse(chapter)?.into_iter().filter(|own| own.blocks()));
        }
        if changes.is_empty() {
            return Ok(msg!("already-applied"));
        }
        if !findings.is_empty() && reason.is_none() {
            return Err(Error { findings, ..Code::Gate.with_message(msg!("outline-contradicts")) });
        }
        let subject = chapters.iter().map(ToString::to_string).collect::<Vec<_>>().join(",");
        let detail = [stage.as_str(), &subject, reason.unwrap_or_default()].join(" ");
        self.decide(Operation::Approve, &detail, changes)?;
        Ok(msg!("approved", book = self.id.as_str(), stage = stage_label(stage, &chapters)))
    }

    /// What an approval is of: what it names, or else what the book waits for.
    fn awaiting_approval(
        &mut self,
        stage: Option<ApprovalStage>,
        aim: &Aim,
    ) -> Result<(ApprovalStage, Vec<ChapterName>)> {
        let numbers = aim.chapters.iter().flat_map(|range| range.first..=range.last);
        let named = aim.chapter.clone().into_iter().chain(numbers.map(ChapterName::Number));
        let named: Vec<_> = named.take(MAX_APPROVED_AT_ONCE + 1).collect();
        match stage {
            _ if named.len() > MAX_APPROVED_AT_ONCE => Err(Error::arguments(vec![msg!(
                "arg-too-many",
                path = "chapters",
                limit = MAX_APPROVED_AT_ONCE
            )])),
            Some(stage) if stage != ApprovalStage::Chapter => Ok((stage, Vec::new())),
            _ if !named.is_empty() => Ok((ApprovalStage::Chapter, named)),
            _ => {
                let task = match self.current_task()? {
                    (task @ Task::Approve { .. }, _) => Some(task),
                    _ => self.awaited_for(&self.place(&self.next_chapter()?)?.chapter.slot)?,
                };
                match task {
                    Some(Task::Approve { stage: own, chapters })
                        if stage.is_none_or(|stage| stage == own) =>
                    {
                        Ok((own, chapters))
                    }
                    Some(task) => Err(self.not_ready(&task)?),
                    None => Err(Code::Workflow.with_message(msg!("nothing-to-approve"))),
                }
            }
        }
    }
}
