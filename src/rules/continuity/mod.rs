//! The prose against the state of the story.

mod absent_character;
mod injury;
mod item_holder;
mod knowledge_leak;
mod rank;
mod r#trait;

use crate::rules::Group;

pub const GROUP: Group = Group {
    title: "Continuity",
    judges_canon: false,
    rules: &[
        absent_character::RULE,
        injury::RULE,
        item_holder::RULE,
        knowledge_leak::RULE,
        rank::RULE,
        r#trait::RULE,
    ],
};
