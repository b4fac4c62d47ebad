//! Rules that check that the text is complete and clean, follows its outline, and connects to the
//! chapters before it.

mod conflict_markers;
mod cut_short;
mod forbidden_reveal;
mod length;
mod missing_cast;
mod missing_outline;
mod planning_words;
mod reasoning_left;
mod repeated_scene;
mod reused_passage;
mod scene_jump;

use crate::rules::Group;

pub const GROUP: Group = Group {
    title: "Text, outline and transitions",
    runs_without_prose: false,
    rules: &[
        conflict_markers::RULE,
        cut_short::RULE,
        forbidden_reveal::RULE,
        length::RULE,
        missing_cast::RULE,
        missing_outline::RULE,
        planning_words::RULE,
        reasoning_left::RULE,
        repeated_scene::RULE,
        reused_passage::RULE,
        scene_jump::RULE,
    ],
};
