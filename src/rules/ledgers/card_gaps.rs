//! A major character's card lacks a desire, fear, secret, contradiction or voice.

use crate::rules::prelude::*;
use crate::story::is_major_role;
use crate::text::Argument;

pub const RULE: Rule = Rule {
    name: "card-gaps",
    severity: Severity::Info,
    reports: "The card of someone with a major `role` lacks a desire, fear, secret, contradiction or voice. This is reported when the role is declared, and again if they appear in chapter 10, 20 and so on",
    misses: "What the fields say",
    thresholds: &[],
    english: "
card-incomplete = { $name } is a major character, and the card has no { $fields }.
    .hint = Declare them in patch, and later briefs will include them.
",
    chinese: "
card-incomplete = { $name }是主要人物，人物卡上还缺：{ $fields }。
    .hint = 请在 patch 里补上，之后的简报会带上它们。
",
    check,
};

const FIELDS: [&str; 5] = ["desire", "fear", "secret", "contradiction", "voice"];

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let card = |person: EntityId| submission.before.cards.get(&person);
    let majors = submission.claims().filter_map(|claim| match claim {
        Claim::Attribute { character, attribute: Attribute::Role, value } => {
            is_major_role(value).then_some(*character)
        }
        Claim::Appears { character, .. } if submission.is_due_a_reminder() => card(*character)?
            .attribute(Attribute::Role)
            .is_some_and(is_major_role)
            .then_some(*character),
        _ => None,
    });
    majors.filter_map(|person| incomplete(submission, person)).collect()
}

fn incomplete(submission: &Submission<'_>, person: EntityId) -> Option<RawFinding> {
    let card = submission.before.cards.get(&person);
    let is_on_card = |wanted: &str| card.is_some_and(|card| card.details.contains_key(wanted));
    let is_declared = |wanted: &str| {
        submission.claims().any(|claim| match claim {
            Claim::Detail { character, field, .. } => *character == person && field == wanted,
            _ => false,
        })
    };
    let gaps = FIELDS.into_iter().filter(|field| !is_on_card(field) && !is_declared(field));
    let gaps: Vec<_> = gaps.map(|field| Argument::Word(field.to_owned())).collect();
    if gaps.is_empty() {
        return None;
    }
    let message = msg!("card-incomplete", name = submission.name(person), fields = gaps);
    Some(RawFinding::new(message).about(person))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
    use crate::story::Free;

    #[test]
    fn only_a_major_character_needs_a_full_card() {
        let cast = |role| {
            Scene::new(&RULE, &["苏晚"]).declare(attribute(FIRST, Attribute::Role, role), "")
        };
        cast("女主角").assert_reports(&["潮。"]);
        cast("船夫").assert_quiet(&["潮。"]);
        let detail = |field: &str| Claim::Detail {
            character: FIRST,
            field: field.to_owned(),
            part: None,
            value: Free::Flag(true),
        };
        FIELDS
            .into_iter()
            .fold(cast("女主角"), |scene, field| scene.earlier(detail(field)))
            .assert_quiet(&["潮。"]);
    }
}
