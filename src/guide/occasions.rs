//! Which slices of the guide a chapter's brief carries.

/// The one of [`STANDING_RULES`] that a book with no outlines does without.
pub const OUTLINE_RULE: &str = "ground.outline";
/// The slices for every chapter, the most important first.
pub const STANDING_RULES: [&str; 6] = [
    OUTLINE_RULE,
    "prose.tells",
    "debts.hook",
    "genre.chapter",
    "ground.settings",
    "viewpoint.one",
];

/// A feature of a chapter that calls for a slice of the guide, the most important first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum Occasion {
    FirstChapters,
    Reveal,
    Climax,
    Midpoint,
    Payoff,
    Injury,
    Ignorance,
    Fight,
    Love,
    HighPoint,
    Continuation,
    Secret,
    Planting,
    Newcomer,
    Reentry,
    Talk,
    Lore,
}

impl Occasion {
    pub fn slice(self) -> &'static str {
        match self {
            Self::FirstChapters => "prose.first-chapters",
            Self::Reveal => "truth.reveal",
            Self::Climax => "roadmap.climax",
            Self::Midpoint => "roadmap.midpoint",
            Self::Payoff => "debts.paying",
            Self::Injury => "logic.injury",
            Self::Ignorance => "viewpoint.knowledge",
            Self::Fight => "prose.action",
            Self::Love => "romance.subtext",
            Self::HighPoint => "prose.high-point",
            Self::Continuation => "prose.opening",
            Self::Secret => "truth.withhold",
            Self::Planting => "debts.planting",
            Self::Newcomer => "character.entrance",
            Self::Reentry => "character.reentry",
            Self::Talk => "prose.dialogue",
            Self::Lore => "prose.exposition",
        }
    }
}
