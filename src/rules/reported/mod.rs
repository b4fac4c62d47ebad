//! What the model found, and the server has only verified the quotes of.

pub mod contradiction;

use super::Group;

pub const GROUP: Group = Group {
    title: "What a second reading finds",
    runs_without_prose: false,
    rules: &[contradiction::RULE],
};
