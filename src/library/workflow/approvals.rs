//! The approvals of a strict book. Each is of a hash that takes in all those before it.

use serde_json::json;
use strum::VariantArray;

use super::return_some;
use super::task::paper_label;
use super::{Aim, Task};
use crate::craft::{Form, spec_problems};
use crate::library::{Book, Code, Refusal, Result, Role};
use crate::msg;
use crate::story::{
    Change, ChapterId, ChapterName, Division, DocumentKey, Figure, Mark, MarkKey, Operation,
    Origin, Paper, Slot, Workflow,
};
use crate::text::{Digest, Message};

const MOST_AT_ONCE: usize = 100;

impl Book<'_> {
    /// The hash of each paper up to the outline.
    fn seals(&mut self) -> Result<Vec<(Paper, Digest)>> {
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
        let chained = Paper::VARIANTS.iter().zip(contents).map(|(&paper, content)| {
            seal = Digest::of(format!("{seal}{content}"));
            (paper, seal.clone())
        });
        Ok(chained.collect())
    }

    /// The approvals that `paper` would get now. For chapters, one for each that has an outline.
    fn approvals(&mut self, paper: Paper, chapters: &[ChapterName]) -> Result<Vec<Mark>> {
        let seals = self.seals()?;
        let seal = seals.into_iter().take_while(|(own, _)| *own <= paper).last();
        let Some((_, seal)) = seal else { return Ok(Vec::new()) };
        if paper != Paper::Chapter {
            return Ok(vec![Mark::Approval { paper, chapter: None, digest: seal }]);
        }
        let mut marks = Vec::new();
        for name in chapters {
            let Some(id) = self.db.chapter(name)?.map(|own| own.slot.id) else { continue };
            marks.extend(self.document(&DocumentKey::Outline(id))?.map(|outline| {
                let digest = Digest::of(format!("{seal}{}", outline.info.digest));
                Mark::Approval { paper, chapter: Some(id), digest }
            }));
        }
        Ok(marks)
    }

    fn is_recorded(&self, mark: &Mark) -> Result<bool> {
        Ok(self.db.mark_of(&mark.key())?.as_ref() == Some(mark))
    }

    /// What the author is shown, and hands back to approve just that.
    pub(super) fn approval_hash(
        &mut self,
        paper: Paper,
        chapters: &[ChapterName],
    ) -> Result<String> {
        Ok(Digest::of(json!(self.approvals(paper, chapters)?).to_string()).short().to_owned())
    }

    /// Whether an approval was ever given, though it may no longer hold.
    pub(super) fn was_approved(&self, paper: Paper, chapters: &[ChapterName]) -> Result<bool> {
        let chapter = chapters.first().map(|name| self.db.chapter(name)).transpose()?.flatten();
        Ok(self.db.mark_of(&MarkKey::Approval(paper, chapter.map(|own| own.slot.id)))?.is_some())
    }

    /// In a strict book, the first thing to write or approve among the papers up to `last`.
    pub(super) fn awaited(&mut self, last: Paper) -> Result<Option<Task>> {
        if self.meta.workflow != Workflow::Strict {
            return Ok(None);
        }
        for (paper, digest) in self.seals()?.into_iter().filter(|(paper, _)| *paper <= last) {
            if !self.is_recorded(&Mark::Approval { paper, chapter: None, digest })? {
                let approval = Task::Approve { paper, chapters: Vec::new() };
                return Ok(Some(self.unwritten(paper)?.unwrap_or(approval)));
            }
        }
        Ok(None)
    }

    /// As [`Self::awaited`], down to a chapter's outline. Those that follow it go with it.
    pub(super) fn awaited_for(&mut self, slot: &Slot) -> Result<Option<Task>> {
        if self.meta.workflow != Workflow::Strict {
            return Ok(None);
        }
        return_some!(self.awaited(Paper::Outline)?);
        let mut chapters = vec![slot.name.clone()];
        match self.approvals(Paper::Chapter, &chapters)?.first() {
            None => return Ok(Some(Task::Outline { chapter: slot.name.clone(), through: None })),
            Some(mark) if self.is_recorded(mark)? => return Ok(None),
            Some(_) => {}
        }
        let batch = self.meta.options.figure(Figure::OutlineBatch).min(MOST_AT_ONCE as u32 - 1);
        let following = slot.name.number().into_iter().flat_map(|own| own + 1..=own + batch);
        for name in following.map(ChapterName::Number) {
            let is_planned = self.db.chapter(&name)?.is_some_and(|own| own.revision == 0);
            if !is_planned || !self.has_outline(&name)? {
                break;
            }
            chapters.push(name);
        }
        Ok(Some(Task::Approve { paper: Paper::Chapter, chapters }))
    }

    fn unwritten(&self, paper: Paper) -> Result<Option<Task>> {
        let form = match paper {
            Paper::Rules => Form::GroundRules,
            Paper::Spec => Form::Spec,
            Paper::Canon => return self.canon_task(),
            Paper::Outline | Paper::Chapter => {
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
    pub(super) fn not_ready(&self, task: &Task) -> Result<Refusal> {
        let message = match task {
            Task::Approve { paper, chapters } => {
                msg!(
                    "approval-needed",
                    paper = paper_label(*paper, chapters),
                    argument = paper.as_str()
                )
            }
            Task::Setting(name) => {
                let details = self.problems_of(name)?;
                let message = match details.is_empty() {
                    true => msg!("template-unfilled", name = name),
                    false => msg!("spec-unfinished", name = name),
                };
                return Ok(Refusal { details, ..Code::Workflow.because(message) });
            }
            Task::Outline { chapter, .. } => {
                msg!("outline-needed", chapter = chapter, argument = chapter.to_string())
            }
            other => msg!("step-needed", step = other.headline()),
        };
        Ok(Code::Workflow.because(message))
    }

    /// By default, what the book waits for. `reason` lets an outline through against its analysis.
    pub fn approve(
        &mut self,
        paper: Option<Paper>,
        aim: &Aim,
        hash: Option<&str>,
        reason: Option<&str>,
    ) -> Result<Message> {
        self.require(Role::Owner)?;
        if self.meta.workflow != Workflow::Strict {
            return Err(Code::Workflow.because(msg!("no-approvals")));
        }
        let (paper, chapters) = self.awaiting_approval(paper, aim)?;
        let marks = self.approvals(paper, &chapters)?;
        if hash.is_some() && hash != Some(&self.approval_hash(paper, &chapters)?) {
            return Err(Code::Conflict
                .because(msg!("approval-stale", paper = paper_label(paper, &chapters))));
        }
        match self.awaited(paper)? {
            Some(Task::Approve { paper: own, .. }) if own == paper => {}
            Some(task) => return Err(self.not_ready(&task)?),
            None => {}
        }
        let mut changes = Vec::new();
        for mark in marks {
            if !self.is_recorded(&mark)? {
                changes.push(Change::Mark(mark));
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
            return Err(Refusal { findings, ..Code::Gate.because(msg!("outline-contradicts")) });
        }
        let subject = chapters.iter().map(ToString::to_string).collect::<Vec<_>>().join(",");
        let detail = [paper.as_str(), &subject, reason.unwrap_or_default()].join(" ");
        self.decide(Operation::Approve, &detail, changes)?;
        Ok(msg!("approved", book = self.id.as_str(), paper = paper_label(paper, &chapters)))
    }

    /// What an approval is of: what it names, or else what the book waits for.
    fn awaiting_approval(
        &mut self,
        paper: Option<Paper>,
        aim: &Aim,
    ) -> Result<(Paper, Vec<ChapterName>)> {
        let numbers = aim.chapters.iter().flat_map(|range| range.first..=range.last);
        let named = aim.chapter.clone().into_iter().chain(numbers.map(ChapterName::Number));
        let named: Vec<_> = named.take(MOST_AT_ONCE + 1).collect();
        match paper {
            _ if named.len() > MOST_AT_ONCE => Err(Refusal::arguments(vec![msg!(
                "arg-too-many",
                path = "chapters",
                limit = MOST_AT_ONCE
            )])),
            Some(paper) if paper != Paper::Chapter => Ok((paper, Vec::new())),
            _ if !named.is_empty() => Ok((Paper::Chapter, named)),
            _ => {
                let task = match self.current_task()? {
                    (task @ Task::Approve { .. }, _) => Some(task),
                    _ => self.awaited_for(&self.place(&self.next_chapter()?)?.chapter.slot)?,
                };
                match task {
                    Some(Task::Approve { paper: own, chapters })
                        if paper.is_none_or(|paper| paper == own) =>
                    {
                        Ok((own, chapters))
                    }
                    Some(task) => Err(self.not_ready(&task)?),
                    None => Err(Code::Workflow.because(msg!("nothing-to-approve"))),
                }
            }
        }
    }
}
