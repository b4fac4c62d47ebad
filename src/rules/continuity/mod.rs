//! Rules that compare the prose with the facts on file.

mod absent_character;
mod injury;
mod item_holder;
mod knowledge_leak;
mod rank;
mod r#trait;

use crate::rules::Group;

pub const GROUP: Group = Group {
    title: "Continuity",
    runs_without_prose: false,
    rules: &[
        absent_character::RULE,
        injury::RULE,
        item_holder::RULE,
        knowledge_leak::RULE,
        rank::RULE,
        r#trait::RULE,
    ],
};
