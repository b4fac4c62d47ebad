//! The book's own next task, from the premise to the last chapter.

use super::{Aim, Phase, Task};
use crate::craft::{Form, Mode};
use crate::library::{Book, Result, Review, Target};
use crate::projection::Document;
use crate::story::{
    ChapterName, ChapterRange, Division, DocumentKey, Errand, Figure, LAST_CHAPTER, MarkKey,
    Milestone, Origin, Paper, Position, Scale, Slot, Tier, Workflow,
};

/// Returns the task, if there is one.
macro_rules! first {
    ($task:expr) => {
        if let Some(task) = $task {
            return Ok(task.into());
        }
    };
}
pub(super) use first;

impl Book<'_> {
    pub(super) fn own_task(&mut self) -> Result<Task> {
        let last = self.db.last_number(Position::END)?;
        let hole = self.db.holes(1)?.pop().and_then(|hole| hole.slot.name.number());
        let number = hole.unwrap_or(last + 1);
        let place = self.place(&ChapterName::Number(number))?;
        let slot = &place.chapter.slot;
        // A chapter that is under way is finished first, however it was begun.
        if let (_, Some(draft)) = self.texts(&place)? {
            first!(self.awaited_for(slot)?);
            return self.draft_task(slot, &draft);
        }
        if !self.is_skipped(Errand::CatchUp)? {
            first!(self.db.pending(1)?.pop().map(|own| Task::CatchUp(own.slot.name)));
        }
        first!(self.groundwork(last)?);
        if hole.is_none() {
            first!(self.stocktaking(last)?);
            let has_outline = self.is_written(&DocumentKey::Outline(slot.id))?;
            if number > LAST_CHAPTER
                || (self.end()?.is_some_and(|end| end < number) && !has_outline)
            {
                return self.ending(last);
            }
            first!(self.division_task(Tier::Part, number)?);
            first!(self.division_task(Tier::Volume, number)?);
        }
        first!(self.awaited(Paper::Outline)?);
        first!(self.outline_task(number, hole.is_some())?);
        first!(self.awaited_for(slot)?);
        Ok(Task::Chapter { phase: Phase::Write, chapter: slot.name.clone(), is_draft: false })
    }

    pub(super) fn draft_task(&mut self, slot: &Slot, draft: &Document) -> Result<Task> {
        let judgement = self.db.judgement(slot.id)?;
        let own = judgement.as_ref().filter(|own| own.digest == draft.info.digest);
        let has_failed = own.is_some_and(|own| !own.overruled && own.failed().next().is_some());
        let workflow = self.meta.workflow;
        let phase = match workflow {
            Workflow::Light if has_failed || self.is_at_fault(slot, draft)? => Phase::Revise,
            Workflow::Light => Phase::Commit,
            _ if self.is_cleared(slot, &draft.info.digest)? => Phase::Commit,
            _ if self.is_for_the_author(slot)? => Phase::Decide,
            _ if has_failed => Phase::Revise,
            _ => Phase::Review,
        };
        Ok(Task::Chapter { phase, chapter: slot.name.clone(), is_draft: true })
    }

    /// A commit may have been refused for its deltas alone, and then the text can stay.
    fn is_at_fault(&mut self, slot: &Slot, draft: &Document) -> Result<bool> {
        if draft.info.origin != Origin::Refused {
            return Ok(false);
        }
        let (chapter, use_draft) = (Some(slot.name.clone()), Some(true));
        let reviewed = self.review(&Review { chapter, use_draft, ..Review::default() })?;
        Ok(reviewed.findings.iter().any(|own| own.finding.blocks()))
    }

    /// Only a strict book that is under way is sent back to its foundations.
    fn groundwork(&mut self, last: u32) -> Result<Option<Task>> {
        if self.meta.workflow == Workflow::Strict {
            first!(self.awaited(Paper::Canon)?);
        } else if last == 0 {
            first!(self.setting_task(self.form_name(Form::Spec)?)?);
            first!(self.canon_task()?);
        } else {
            return Ok(None);
        }
        let is_settled = self.is_settled(&DocumentKey::Master)?;
        Ok((!is_settled).then_some(Task::Roadmap))
    }

    pub(super) fn canon_task(&self) -> Result<Option<Task>> {
        if Scale::of(&self.meta).is_none() && !self.is_skipped(Errand::Scale)? {
            return Ok(Some(Task::Scale));
        }
        for form in Form::CANON {
            first!(self.setting_task(self.form_name(form)?)?);
        }
        if self.db.cast(Position::END, 1)?.is_empty() && !self.is_skipped(Errand::Cast)? {
            return Ok(Some(Task::Cast));
        }
        self.setting_task(self.style_name()?)
    }

    fn setting_task(&self, name: String) -> Result<Option<Task>> {
        let key = DocumentKey::Setting(name.clone());
        let is_open = !self.is_filled(&name)? && !self.is_skipped(Errand::Document(key))?;
        Ok(is_open.then_some(Task::Setting(name)))
    }

    pub(super) fn is_filled(&self, setting: &str) -> Result<bool> {
        let key = DocumentKey::Setting(setting.to_owned());
        let is_blank =
            |text: String| Form::named(setting).is_some_and(|form| form.is_unfilled(&text));
        Ok(self.is_written(&key)? && !self.db.text(&key)?.is_some_and(is_blank))
    }

    pub(super) fn form_name(&self, form: Form) -> Result<String> {
        Ok(match self.form(form)?.map(|info| info.key) {
            Some(DocumentKey::Setting(name)) => name,
            _ => form.name(self.meta.language),
        })
    }

    pub(in crate::library) fn is_skipped(&self, errand: Errand) -> Result<bool> {
        Ok(self.db.mark_of(&MarkKey::Skipped(errand))?.is_some())
    }

    fn is_settled(&self, key: &DocumentKey) -> Result<bool> {
        Ok(self.is_written(key)? || self.is_skipped(Errand::Document(key.clone()))?)
    }

    /// Closing what is over, and the report.
    fn stocktaking(&self, last: u32) -> Result<Option<Task>> {
        // A volume is summed up from its chapters' summaries.
        let pending = self.db.pending(1)?.pop().map(|own| self.number_of(&own.slot)).transpose()?;
        let recorded = pending.map_or(last, |first| first.saturating_sub(1));
        for own in [self.db.divisions(Tier::Volume)?, self.db.divisions(Tier::Part)?].concat() {
            if own.is_over_by(recorded) && !own.archived && !self.is_settled(&own.summary_key())? {
                return Ok(Some(Task::Close(own)));
            }
        }
        let every = self.meta.options.figure(Figure::ReportEvery);
        let due = last.checked_rem(every).map_or(0, |past| last - past);
        let is_due = self.db.reached(Milestone::Report)? < due;
        Ok(is_due.then(|| Task::Report(ChapterRange { first: due + 1 - every, last })))
    }

    /// The last chapter: the author's own figure, or else as far as the scale or the volumes go.
    fn end(&self) -> Result<Option<u32>> {
        let ranges = self.db.divisions(Tier::Volume)?.into_iter().filter_map(|own| own.range);
        let planned = ranges.map(|range| range.last).max().unwrap_or(0);
        let by_scale = Scale::of(&self.meta).and_then(|scale| u32::try_from(scale.chapters).ok());
        Ok(self.meta.target_chapters.or(by_scale.map(|chapters| chapters.max(planned))))
    }

    fn ending(&self, last: u32) -> Result<Task> {
        let first = self.db.reached(Milestone::Final)? + 1;
        Ok(if first > last {
            Task::Done
        } else {
            Task::Final(self.batch_of(ChapterRange { first, last }))
        })
    }

    /// As much of `range` as one step of an audit takes.
    pub(super) fn batch_of(&self, range: ChapterRange) -> ChapterRange {
        let size = self.meta.options.figure(Figure::AuditBatch).clamp(1, 200);
        ChapterRange { last: range.last.min(range.first + size - 1), ..range }
    }

    fn division_task(&self, tier: Tier, chapter: u32) -> Result<Option<Task>> {
        let has_parts = Scale::of(&self.meta).is_some_and(|scale| scale.parts > 1);
        if tier == Tier::Part && !has_parts {
            return Ok(None);
        }
        let division = self.division_for(tier, chapter)?;
        let (key, is_laid_out) =
            (division.outline_key(), self.division_at(tier, chapter)?.is_some());
        let is_planned = is_laid_out && (division.board.is_some() || self.is_written(&key)?);
        Ok((!is_planned && !self.is_skipped(Errand::Document(key))?)
            .then_some(Task::Plan(division)))
    }

    /// The part or volume that has `chapter`, or the one that should.
    pub(super) fn division_for(&self, tier: Tier, chapter: u32) -> Result<Division> {
        first!(self.division_at(tier, chapter)?);
        let all = self.db.divisions(tier)?;
        let number = all.last().map_or(1, |last| last.number + 1);
        let placed = all.iter().filter(|own| own.is_over_by(chapter)).map(|own| own.number).max();
        let unplaced = all.iter().find(|own| own.range.is_none() && Some(own.number) > placed);
        let usual = u64::from(self.meta.options.figure(Figure::VolumeChapters));
        let size = Scale::of(&self.meta).map_or(usual, |scale| {
            scale
                .chapters
                .div_ceil(if tier == Tier::Part { scale.parts } else { scale.volumes }.max(1))
        });
        let size = size.clamp(1, LAST_CHAPTER.into()) as u32;
        let later = all.iter().filter_map(|own| Some(own.range?.first - 1));
        let part = self.division_at(Tier::Part, chapter)?.and_then(|part| part.range);
        let bounds =
            later.chain(part.map(|part| part.last)).chain(self.end()?).chain([LAST_CHAPTER]);
        let bound = bounds.filter(|bound| *bound >= chapter).min().unwrap_or(chapter);
        // No stub of a few chapters is left over.
        let last = if bound - chapter < size + size / 4 { bound } else { chapter + size - 1 };
        let range = Some(ChapterRange { first: chapter, last });
        Ok(Division { range, ..unplaced.cloned().unwrap_or(Division::blank(tier, number)) })
    }

    /// Outlines come in batches that start with the volume, each when one chapter of the last is left.
    fn outline_task(&mut self, number: u32, is_hole: bool) -> Result<Option<Task>> {
        let volume = self.division_at(Tier::Volume, number)?.and_then(|volume| volume.range);
        let size = self.meta.options.figure(Figure::OutlineBatch).clamp(1, 50);
        let first = volume.map_or(1, |range| range.first);
        let ahead = number - first + u32::from(size > 1);
        let bounds = [volume.map(|range| range.last), self.end()?, is_hole.then_some(number)];
        let batch_end = (first + (ahead / size + 1) * size - 1).min(LAST_CHAPTER);
        let through = bounds.into_iter().flatten().fold(batch_end, u32::min).max(number);
        if self.db.reached(Milestone::Outlines)? >= number {
            return Ok(None);
        }
        for chapter in (number..=through).map(ChapterName::Number) {
            if !self.has_outline(&chapter)? {
                return Ok(Some(Task::Outline { chapter, through: Some(through) }));
            }
        }
        Ok(None)
    }

    pub(super) fn has_outline(&self, name: &ChapterName) -> Result<bool> {
        let chapter = self.db.chapter(name)?;
        chapter.map_or(Ok(false), |own| self.is_written(&DocumentKey::Outline(own.slot.id)))
    }

    pub(super) fn task_for(&mut self, mode: Mode, aim: &Aim) -> Result<Task> {
        Ok(match mode {
            Mode::Premise => Task::Setting(self.form_name(Form::Spec)?),
            Mode::World => Task::Setting(self.setting_for(aim)?),
            Mode::Characters => Task::Cast,
            Mode::Style => Task::Setting(self.style_name()?),
            Mode::Outline => {
                first!(aim.chapter.clone().map(|chapter| Task::Outline { chapter, through: None }));
                first!(aim.number.map(|own| self.plan_of(Tier::Volume, own)).transpose()?);
                first!((!self.is_written(&DocumentKey::Master)?).then_some(Task::Roadmap));
                let mut number = self.db.last_number(Position::END)? + 1;
                while self.has_outline(&ChapterName::Number(number))? {
                    number += 1;
                }
                first!(self.division_task(Tier::Volume, number)?);
                Task::Outline { chapter: ChapterName::Number(number), through: None }
            }
        })
    }

    /// The setting that is named, or else the world.
    pub(super) fn setting_for(&mut self, aim: &Aim) -> Result<String> {
        let named = aim.name.clone().map(|name| self.key_of(&Target::Setting(name))).transpose()?;
        match named {
            Some(DocumentKey::Setting(name)) => Ok(name),
            _ => self.form_name(Form::World),
        }
    }

    pub(super) fn plan_of(&self, tier: Tier, number: u32) -> Result<Task> {
        let blank = Division::blank(tier, number);
        Ok(Task::Plan(self.division(&blank.outline_key())?.unwrap_or(blank)))
    }
}
