//! The facts that a commit declares, against those before them.

mod evidence_missing;
mod rank_fall;
mod unexplained_return;
mod unknown_debt;
mod unlearned_knowledge;
mod unsourced_knowledge;

use crate::rules::Group;

pub const GROUP: Group = Group {
    title: "Declared facts",
    judges_canon: true,
    rules: &[
        evidence_missing::RULE,
        rank_fall::RULE,
        unexplained_return::RULE,
        unknown_debt::RULE,
        unlearned_knowledge::RULE,
        unsourced_knowledge::RULE,
    ],
};
