//! The kinds of step, and the stages of the work that the guide is arranged by.

use crate::story::vocabulary;

vocabulary!(
    /// Each has its instruction in `step.md`.
    StepKind {
        GroundRules, Premise, Scale, Settings, Cast, Style, Roadmap, Part, Volume, Outlines, Approve,
        Write, Review, Revise, Decide, Commit, Report, CloseVolume, ClosePart, Audit, Final, Done,
        CatchUp,
    }
);

vocabulary!(
    /// What an instruction adds for one template, or where the step ends in a commit.
    Addendum { World, PowerSystem, Advantage, Protagonist, Recording, Rerecording }
);

impl Addendum {
    pub fn slice(self) -> String {
        format!("step.with-{}", self.as_str().replace('_', "-"))
    }
}

vocabulary!(ModelHint { Premium, Standard, Cheap });

vocabulary!(
    /// What an interview is about.
    Mode { Premise, World, Characters, Outline, Style }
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
            Scale | Approve | Review | Decide | Report | Audit | Final => ModelHint::Standard,
            Commit | CatchUp | CloseVolume | ClosePart | Done => ModelHint::Cheap,
        }
    }
}

vocabulary!(Stage {
    Negotiate,
    Stage1,
    Stage2,
    Stage3,
    Stage4,
    Stage5,
    Stage6,
    Stage7,
    Report,
    Record,
    Protocol,
});

impl Stage {
    /// Its own section, then what it draws on.
    pub fn references(self) -> &'static [&'static str] {
        match self {
            Self::Negotiate => &["author", "scale", "ground.platforms"],
            Self::Stage1 => {
                &["premise", "genre.promise", "genre.engine", "truth.layers", "scale.size"]
            }
            Self::Stage2 => {
                &["world", "ground.settings", "scale.ladders", "logic.power", "logic.time"]
            }
            Self::Stage3 => &["cast", "character", "romance.obstacle"],
            Self::Stage4 => {
                &["roadmap", "scale", "debts.layers", "truth", "romance.beats", "genre.engine"]
            }
            Self::Stage5 => &["outline", "debts", "logic.cause", "viewpoint.switch", "genre.traps"],
            Self::Stage6 => {
                &["prose", "ground", "viewpoint", "debts.hook", "character.voice", "genre.chapter"]
            }
            Self::Stage7 => &["revision", "logic", "process.verdict"],
            Self::Report => &["report", "debts.rhythm"],
            Self::Record => &["records", "ground.register", "genre.ledger"],
            Self::Protocol => &["process", "ground", "author.honest"],
        }
    }
}
