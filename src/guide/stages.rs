//! The stages of the work, by which the guide is arranged.

use crate::story::vocabulary;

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
