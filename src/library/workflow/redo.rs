//! Beginning a detour: going back to a step, or asking for a review, a rewrite or an audit.

use super::Aim;
use crate::guide::{Form, StepKind};
use crate::library::locks::locked;
use crate::library::places::Place;
use crate::library::{Book, Code, Result, Role};
use crate::msg;
use crate::story::{
    Change, ChapterName, ChapterRange, Division, DocumentKey, Judgement, Operation, Position,
    QueuedWork, Threshold, Tier, WorkItem, WorkflowEvent, WorkflowEventKey,
};
use crate::text::Message;

const MAX_QUEUED_WORK: usize = 50;

impl Book<'_> {
    /// Puts a step before the book's own, until it is done or left.
    pub fn redo(&mut self, kind: StepKind, aim: &Aim, note: Option<&str>) -> Result<Message> {
        let judges =
            matches!(kind, StepKind::Review | StepKind::Audit | StepKind::Final | StepKind::Report);
        self.require(if judges { Role::Reviewer } else { Role::Writer })?;
        if kind == StepKind::CatchUp {
            return self.resume_catching_up();
        }
        let mut changes = Vec::new();
        let item = self.item(kind, aim, &mut changes)?;
        let mut superseded = Vec::new();
        if let WorkItem::Write(id) | WorkItem::Revise(id) = item {
            superseded
                .extend(self.db.document_info(&DocumentKey::Draft(id))?.map(|own| own.digest));
        }
        let open = self.db.queued_work()?;
        let (rank, note) = (open.first().map_or(0, |top| top.rank), note.map(str::to_owned));
        let queued = QueuedWork { item, rank, note, superseded };
        if open.first() == Some(&queued) && changes.is_empty() {
            return Ok(msg!("already-applied"));
        }
        let mut waiting = 0;
        for other in open.into_iter().filter(|other| other.item != queued.item) {
            match self.queued_task(&other)? {
                Some(_) => waiting += 1,
                None => changes.push(Change::RemoveEvent(WorkflowEventKey::Queued(other.item))),
            }
        }
        if waiting >= MAX_QUEUED_WORK {
            return Err(Code::Limit.with_message(msg!("too-many-detours", limit = MAX_QUEUED_WORK)));
        }
        changes.push(Change::Event(WorkflowEvent::Queued(QueuedWork {
            rank: rank.saturating_add(1),
            ..queued
        })));
        self.decide(Operation::Redo, kind.as_str(), changes)?;
        Ok(msg!("detour-begun", book = self.id.as_str()))
    }

    fn resume_catching_up(&mut self) -> Result<Message> {
        let key = WorkflowEventKey::Skipped(WorkItem::CatchUp);
        let changes =
            self.db.mark_of(&key)?.map(|_| Change::RemoveEvent(key)).into_iter().collect();
        self.decide(Operation::Redo, StepKind::CatchUp.as_str(), changes)?;
        Ok(msg!("todo-pending", count = self.db.pending_count(Position::END)?))
    }

    /// Adds to `changes` whatever must be recorded with it.
    fn item(&mut self, kind: StepKind, aim: &Aim, changes: &mut Vec<Change>) -> Result<WorkItem> {
        use StepKind::*;
        let last = self.db.last_number(Position::END)?;
        let setting = |name| WorkItem::Document(DocumentKey::Setting(name));
        let chapter = |usual| aim.chapter.clone().unwrap_or(ChapterName::Number(usual));

        let tier = if matches!(kind, Part | ClosePart) { Tier::Part } else { Tier::Volume };
        Ok(match kind {
            GroundRules => setting(self.form_name(Form::GroundRules)?),
            Premise => setting(self.form_name(Form::Spec)?),
            Settings => setting(self.setting_for(aim)?),
            Style => setting(self.style_name()?),
            Scale => WorkItem::Scale,
            Cast => WorkItem::Cast,
            Roadmap => WorkItem::Document(DocumentKey::Master),
            Part | Volume => {
                let usual = self.division_for(tier, last + 1)?.number;
                WorkItem::Document(Division::blank(tier, aim.number.unwrap_or(usual)).outline_key())
            }
            ClosePart | CloseVolume => {
                let is_meant = |own: &Division| {
                    aim.number.map_or(own.is_over_by(last), |number| own.number == number)
                };
                let found = self.db.divisions(tier)?.into_iter().rfind(is_meant);
                let missing = || Code::NotFound.with_message(msg!("nothing-to-close"));
                WorkItem::Document(found.ok_or_else(missing)?.summary_key())
            }
            Outlines => {
                let place = self.story_place(&chapter(last + 1))?;
                changes.extend(place.opening());
                WorkItem::Document(DocumentKey::Outline(place.chapter.slot.id))
            }
            Review => {
                let name = self.committed(&chapter(last.max(1)))?.slot.name;
                WorkItem::Review(self.story_place(&name)?.chapter.slot.id)
            }
            Write | Revise => {
                let has_draft =
                    self.texts(&self.place(&ChapterName::Number(last + 1))?)?.1.is_some();
                let usual = if kind == Write || has_draft { last + 1 } else { last.max(1) };
                let place = self.story_place(&chapter(usual))?;
                changes.extend(self.reopening(&place, last + 1)?);
                let id = place.chapter.slot.id;
                if kind == Write { WorkItem::Write(id) } else { WorkItem::Revise(id) }
            }
            Report => {
                let every = self.meta.options.figure(Threshold::ReportEvery).max(1);
                WorkItem::Report(self.aimed_range(aim, (last + 1).saturating_sub(every), last)?)
            }
            Audit | Final => WorkItem::Audit(self.aimed_range(aim, 1, last)?),
            Approve | Decide | Commit | CatchUp | Done => {
                return Err(
                    Code::Workflow.with_message(msg!("step-not-redone", step = kind.as_str()))
                );
            }
        })
    }

    /// The chapters that are named, or else those from `first` to the `last` that is written.
    fn aimed_range(&self, aim: &Aim, first: u32, last: u32) -> Result<ChapterRange> {
        let range = aim.chapters.unwrap_or(ChapterRange { first: first.max(1), last });
        if range.first > last { Err(self.nothing_in_range()?) } else { Ok(range) }
    }

    /// After the last round, only the author can grant more.
    fn reopening(&mut self, place: &Place, next: u32) -> Result<Vec<Change>> {
        let (slot, mut changes) = (&place.chapter.slot, place.opening());
        if place.chapter.locked {
            return Err(locked(vec![&slot.name]));
        }
        if slot.name.number() > Some(next) {
            return Err(Code::Gap.with_message(msg!(
                "chapter-gap",
                chapter = &slot.name,
                next = next
            )));
        }
        // Only to adopt any edit by hand.
        self.texts(place)?;
        if self.is_for_the_author(slot)? {
            self.require(Role::Owner)?;
            let fresh = self.db.judgement(slot.id)?.map(|old| Judgement { failures: 0, ..old });
            changes.extend(fresh.map(|fresh| Change::Event(WorkflowEvent::Judgement(fresh))));
        }
        Ok(changes)
    }
}
