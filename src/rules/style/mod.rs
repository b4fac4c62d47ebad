//! Rules that count habits of style. None blocks unless the book sets its level to `error`.

mod abstract_nouns;
mod banned_words;
mod machine_tells;
mod pet_phrases;
mod sensitive_words;
mod stock_phrases;
mod style_drift;

use crate::rules::Group;

pub const GROUP: Group = Group {
    title: "Style",
    runs_without_prose: false,
    rules: &[
        abstract_nouns::RULE,
        banned_words::RULE,
        machine_tells::RULE,
        pet_phrases::RULE,
        sensitive_words::RULE,
        stock_phrases::RULE,
        style_drift::RULE,
    ],
};
