//! What the prose brings in and the facts leave out. Each finding offers the delta.

mod misspelt_name;
mod undeclared_change;
mod unknown_name;

use crate::rules::Group;

pub const GROUP: Group = Group {
    title: "What was not declared",
    judges_canon: false,
    rules: &[misspelt_name::RULE, undeclared_change::RULE, unknown_name::RULE],
};
