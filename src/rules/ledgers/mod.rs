//! Rules about debts, pacing, the cast, days and running totals. Each is silent until the book
//! records that kind of fact.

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
    title: "Foreshadowing, pacing and running totals",
    runs_without_prose: false,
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

/// The rules of this group that find contradictions. The others are about craft.
pub const CONTRADICTIONS: &[Rule] = &[day_order::RULE, quantity::RULE];
