//! The registry. A rule is one file, with its messages and tests, and is named here.

mod absent_character;
mod evidence_missing;
mod rank_fall;
mod unexplained_return;
mod unknown_debt;
mod unlearned_knowledge;
mod unsourced_knowledge;

pub const RULES: &[super::Rule] = &[
    absent_character::RULE,
    evidence_missing::RULE,
    rank_fall::RULE,
    unexplained_return::RULE,
    unknown_debt::RULE,
    unlearned_knowledge::RULE,
    unsourced_knowledge::RULE,
];
