//! The kinds of step, and the instruction in `prompts/` that goes with each.

use strum::VariantArray;

use crate::story::vocabulary;

vocabulary!(
    /// Each has its instruction in the guide's `step.md`.
    StepKind {
        GroundRules, Premise, Scale, Settings, Cast, Style, Roadmap, Part, Volume, Outlines, Approve,
        Write, Review, Revise, Decide, Commit, Report, CloseVolume, ClosePart, Audit, Final, Done,
        ConfirmCast, Present, Threads, CatchUp, Align,
    }
);

vocabulary!(
    /// Extra instructions for one form, for a step with evidence, or for one that ends in a commit.
    Addendum { World, PowerSystem, Advantage, Protagonist, SecondReading, Recording, Rerecording }
);

impl Addendum {
    pub fn slice(self) -> String {
        format!("step.with-{}", self.as_str().replace('_', "-"))
    }
}

vocabulary!(
    /// How capable a model the step needs.
    ModelHint { Premium, Standard, Cheap }
);

vocabulary!(
    /// What an interview is about.
    InterviewTopic { Premise, World, Characters, Outline, Style }
);

impl StepKind {
    pub fn slice(self) -> String {
        format!("step.{}", self.as_str().replace('_', "-"))
    }

    /// Premium for creating, standard for judging, cheap for extracting.
    pub fn model_hint(self) -> ModelHint {
        use StepKind::*;
        match self {
            GroundRules | Premise | Settings | Cast | Style | Roadmap | Part | Volume
            | Outlines | Write | Revise => ModelHint::Premium,
            Scale | Approve | Review | Decide | Report | Audit | Final | ConfirmCast | Present
            | Threads | Align => ModelHint::Standard,
            Commit | CatchUp | CloseVolume | ClosePart | Done => ModelHint::Cheap,
        }
    }
}

/// The id of every slice of the guide that a step may take its instruction from.
pub fn instruction_slices() -> impl Iterator<Item = String> {
    let kinds = StepKind::VARIANTS.iter().map(|kind| kind.slice());
    kinds.chain(Addendum::VARIANTS.iter().map(|addendum| addendum.slice()))
}
