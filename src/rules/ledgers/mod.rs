//! Debts, pacing, the cast, days and sums. Each is silent until the book uses its ledger.

mod card_gaps;
mod character_unseen;
mod day_order;
mod debt_due;
mod debt_idle;
mod hook_run;
mod open_questions;
mod payoff_gap;
mod quantity;
mod red_herring;
mod strand_balance;
mod suspense_order;

use crate::rules::{Group, Rule};

pub const GROUP: Group = Group {
    title: "Ledgers",
    judges_canon: false,
    rules: &[
        card_gaps::RULE,
        character_unseen::RULE,
        day_order::RULE,
        debt_due::RULE,
        debt_idle::RULE,
        hook_run::RULE,
        open_questions::RULE,
        payoff_gap::RULE,
        quantity::RULE,
        red_herring::RULE,
        strand_balance::RULE,
        suspense_order::RULE,
    ],
};

/// Those that find a contradiction, and not a matter of craft.
pub const SUMS: &[Rule] = &[day_order::RULE, quantity::RULE];
