//! A task: the work that a step asks for, and what that work is on.

use super::kinds::{Addendum, ModelHint, StepKind};
use crate::book::Reader;
use crate::features::documents;
use crate::guide::Form;
use crate::msg;
use crate::store::accounts::Role;
use crate::story::{
    ApprovalStage, ChapterName, ChapterRange, Division, Milestone, SourceKey, Tier, Workflow,
};
use crate::text::{Digest, Message};

#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    Setting(String),
    Scale,
    Cast,
    Roadmap,
    /// With the range that is suggested for it, if it has none yet.
    Plan(Division),
    Outline {
        chapter: ChapterName,
        /// The last chapter of its batch.
        through: Option<u32>,
    },
    Approve {
        stage: ApprovalStage,
        chapters: Vec<ChapterName>,
    },
    Chapter {
        phase: Phase,
        chapter: ChapterName,
        /// It works on the draft, and not on the committed text.
        is_draft: bool,
    },
    /// Settling how things stand at the `last` chapter of an imported book.
    TakeOver {
        stage: TakeOver,
        last: u32,
    },
    /// Recording the facts of some imported chapters.
    CatchUp(Vec<ChapterName>),
    /// Bringing one outline, summary, setting or card into line with the story.
    Align(SourceKey),
    Report(ChapterRange),
    Close(Division),
    Audit(ChapterRange),
    Final(ChapterRange),
    Done,
}

/// In their order.
#[derive(Clone, Copy, Debug, PartialEq, strum::VariantArray)]
pub enum TakeOver {
    Cast,
    Present,
    Threads,
}

impl TakeOver {
    pub fn milestone(self) -> Milestone {
        match self {
            Self::Cast => Milestone::Cast,
            Self::Present => Milestone::Present,
            Self::Threads => Milestone::Threads,
        }
    }

    pub fn kind(self) -> StepKind {
        match self {
            Self::Cast => StepKind::ConfirmCast,
            Self::Present => StepKind::Present,
            Self::Threads => StepKind::Threads,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Write,
    Review,
    Revise,
    Decide,
    Commit,
}

impl Task {
    pub fn kind(&self, book: &Reader) -> StepKind {
        let by_tier = |division: &Division, part, volume| {
            if division.tier == Tier::Part { part } else { volume }
        };
        match self {
            Self::Setting(name) => match Form::named(name) {
                Some(Form::GroundRules) => StepKind::GroundRules,
                Some(Form::Spec) => StepKind::Premise,
                _ if documents::is_style(book, name) => StepKind::Style,
                _ => StepKind::Settings,
            },
            Self::Scale => StepKind::Scale,
            Self::Cast => StepKind::Cast,
            Self::Roadmap => StepKind::Roadmap,
            Self::Plan(division) => by_tier(division, StepKind::Part, StepKind::Volume),
            Self::Outline { .. } => StepKind::Outlines,
            Self::Approve { .. } => StepKind::Approve,
            Self::Chapter { phase, .. } => match phase {
                Phase::Write => StepKind::Write,
                Phase::Review => StepKind::Review,
                Phase::Revise => StepKind::Revise,
                Phase::Decide => StepKind::Decide,
                Phase::Commit => StepKind::Commit,
            },
            Self::TakeOver { stage, .. } => stage.kind(),
            Self::CatchUp(_) => StepKind::CatchUp,
            Self::Align(_) => StepKind::Align,
            Self::Report(_) => StepKind::Report,
            Self::Close(division) => by_tier(division, StepKind::ClosePart, StepKind::CloseVolume),
            Self::Audit(_) => StepKind::Audit,
            Self::Final(_) => StepKind::Final,
            Self::Done => StepKind::Done,
        }
    }

    /// Whether its step has the model read a text against the evidence for it.
    pub fn has_second_reading(&self, workflow: Workflow) -> bool {
        match self {
            Self::Audit(_) | Self::Chapter { phase: Phase::Review, .. } => true,
            Self::Chapter { phase: Phase::Commit, .. } => workflow == Workflow::Light,
            _ => false,
        }
    }

    /// The ids of the guide's slices that make up its instruction.
    pub fn instructions(&self, kind: StepKind, workflow: Workflow) -> Vec<String> {
        let is_light = workflow == Workflow::Light;
        let addendum = match (self, kind) {
            (Self::Setting(name), StepKind::Settings) => match Form::named(name) {
                Some(Form::PowerSystem) => Addendum::PowerSystem,
                Some(Form::Advantage) => Addendum::Advantage,
                Some(Form::Protagonist) => Addendum::Protagonist,
                _ => Addendum::World,
            },
            (_, StepKind::Commit) if is_light => {
                return vec![Addendum::SecondReading.slice(), Addendum::Recording.slice()];
            }
            (_, StepKind::Revise) if is_light => Addendum::Rerecording,
            _ if self.has_second_reading(workflow) => Addendum::SecondReading,
            _ => return vec![kind.slice()],
        };
        vec![kind.slice(), addendum.slice()]
    }

    pub fn model_hint(&self, kind: StepKind, workflow: Workflow) -> ModelHint {
        if self.has_second_reading(workflow) { ModelHint::Standard } else { kind.model_hint() }
    }

    pub fn role(&self) -> Role {
        match self {
            Self::Approve { .. } | Self::Chapter { phase: Phase::Decide, .. } => Role::Owner,
            Self::Chapter { phase: Phase::Review, .. }
            | Self::Report(_)
            | Self::Audit(_)
            | Self::Final(_) => Role::Reviewer,
            Self::Done => Role::Reader,
            _ => Role::Writer,
        }
    }

    /// Whether it is one of the plans that a running book may do without.
    pub fn is_planning(&self) -> bool {
        matches!(self, Self::Plan(_) | Self::Outline { .. } | Self::Close(_))
    }

    /// Tells it apart from other steps of the same `kind`.
    pub fn id(&self, kind: StepKind) -> String {
        match self {
            Self::Setting(name) if kind == StepKind::Settings => format!("{kind}:{name}"),
            Self::Plan(division) | Self::Close(division) => format!("{kind}:{}", division.number),
            Self::Outline { chapter, .. } | Self::Chapter { chapter, .. } => {
                format!("{kind}:{chapter}")
            }
            Self::TakeOver { last, .. } => format!("{kind}:{last}"),
            Self::CatchUp(chapters) => match &chapters[..] {
                [first, .., last] => format!("{kind}:{first}-{last}"),
                one => one.iter().map(|chapter| format!("{kind}:{chapter}")).collect(),
            },
            Self::Align(source) => format!("{kind}:{}", Digest::of(format!("{source:?}")).short()),
            Self::Approve { stage, .. } => format!("{kind}:{stage}"),
            Self::Report(range) | Self::Audit(range) | Self::Final(range) => {
                format!("{kind}:{range}")
            }
            _ => kind.to_string(),
        }
    }

    pub fn headline(&self) -> Message {
        match self {
            Self::Setting(name) => msg!("step-setting", name = name),
            Self::Scale => msg!("step-scale"),
            Self::Cast => msg!("step-cast"),
            Self::Roadmap => msg!("step-roadmap"),
            Self::Plan(division) => msg!("step-plan", division = division.label()),
            Self::Outline { chapter, through: Some(last) } if chapter.number() < Some(*last) => {
                msg!("step-outlines", chapter = chapter, last = *last)
            }
            Self::Outline { chapter, .. } => msg!("step-outline", chapter = chapter),
            Self::Approve { stage, chapters } => {
                msg!("step-approve", stage = stage_label(*stage, chapters))
            }
            Self::Chapter { phase, chapter, .. } => match phase {
                Phase::Write => msg!("step-write", chapter = chapter),
                Phase::Review => msg!("step-review", chapter = chapter),
                Phase::Revise => msg!("step-revise", chapter = chapter),
                Phase::Decide => msg!("step-decide", chapter = chapter),
                Phase::Commit => msg!("step-commit", chapter = chapter),
            },
            Self::TakeOver { stage: TakeOver::Cast, .. } => msg!("step-confirm-cast"),
            Self::TakeOver { stage: TakeOver::Present, last } => msg!("step-present", last = *last),
            Self::TakeOver { stage: TakeOver::Threads, .. } => msg!("step-threads"),
            Self::CatchUp(chapters) => msg!("step-catch-up", chapters = Vec::from_iter(chapters)),
            Self::Align(_) => msg!("step-align"),
            Self::Report(range) => msg!("step-report", range = range.label()),
            Self::Close(division) => msg!("step-close", division = division.label()),
            Self::Audit(range) if range.first == range.last => {
                msg!("step-audit-one", chapter = &ChapterName::Number(range.first))
            }
            Self::Audit(range) => msg!("step-audit", range = range.label()),
            Self::Final(range) => msg!("step-final", range = range.label()),
            Self::Done => msg!("step-done"),
        }
    }
}

pub fn stage_label(stage: ApprovalStage, chapters: &[ChapterName]) -> Message {
    match stage {
        ApprovalStage::Rules => msg!("paper-rules"),
        ApprovalStage::Spec => msg!("paper-spec"),
        ApprovalStage::Canon => msg!("paper-canon"),
        ApprovalStage::Outline => msg!("paper-outline"),
        ApprovalStage::Chapter => {
            msg!("doc-outline", chapter = chapters.iter().collect::<Vec<_>>())
        }
    }
}
