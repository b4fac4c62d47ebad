//! Rules that find what the prose shows and the facts leave out. Each finding suggests a fix.

mod misspelt_name;
mod undeclared_change;
mod unknown_name;

use crate::rules::Group;

pub const GROUP: Group = Group {
    title: "What was not declared",
    runs_without_prose: false,
    rules: &[misspelt_name::RULE, undeclared_change::RULE, unknown_name::RULE],
};
