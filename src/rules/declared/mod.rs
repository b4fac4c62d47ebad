//! Rules that compare the facts which a commit declares with the earlier ones.

mod evidence_missing;
mod rank_fall;
mod unexplained_return;
mod unknown_debt;
mod unlearned_knowledge;
mod unsourced_knowledge;

use crate::rules::Group;

pub const GROUP: Group = Group {
    title: "Declared facts",
    runs_without_prose: true,
    rules: &[
        evidence_missing::RULE,
        rank_fall::RULE,
        unexplained_return::RULE,
        unknown_debt::RULE,
        unlearned_knowledge::RULE,
        unsourced_knowledge::RULE,
    ],
};
