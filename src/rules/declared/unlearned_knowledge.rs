//! Someone uses or passes on what they never learned.

use std::collections::BTreeMap;

use crate::rules::prelude::*;
use crate::story::{Fact, Mode};

pub const RULE: Rule = Rule {
    name: "unlearned-knowledge",
    severity: Severity::Error,
    reports: "Someone is declared to use, reveal or tell a secret that they have not learned",
    misses: "The same secret in other words",
    thresholds: &[],
    english: "
knowledge-used = { $name } uses or gives away “{ $fact }” without having learned it.
    .hint = Declare mode learn, with toldBy or witnessedBy, where they find out. If they already know it in other words, use the wording from webnovel_query kind=knowledge.
knowledge-told = { $name } passes on “{ $fact }” without having learned it.
    .hint = Declare how { $name } found out, or add it to their knows. If the source is not a character, use witnessedBy.
knowledge-lacking = { $name } does not know “{ $fact }”
",
    chinese: "
knowledge-used = { $name }用到或说出了“{ $fact }”，但此前并不知情。
    .hint = 请在此人得知这件事的地方登记 mode=learn，并写明是谁告诉的（toldBy）或怎么发现的（witnessedBy）。如果此人早已知情，只是这次换了说法，请沿用 webnovel_query kind=knowledge 里的原句。
knowledge-told = { $name }把“{ $fact }”告诉了别人，但此前自己并不知情。
    .hint = 请登记{ $name }是怎么知道的，或把这件事加进此人的 knows。消息来源不是人物时，请改用 witnessedBy。
knowledge-lacking = { $name }不知道“{ $fact }”
",
    check,
};

/// For each person and secret, the offset in the chapter from which they know it.
type Known = BTreeMap<(EntityId, EntityId), usize>;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    // A use is covered by any learning, so that one bad source is one finding. A teller needs a
    // source that goes back to someone who knew, so that two people cannot tell each other.
    let (declared, grounded) = (learned(submission, false), learned(submission, true));
    let report = |fact: &Fact| {
        let Claim::Knowledge { who, secret, mode, told_by, .. } = fact.claim else { return None };
        let text = submission.name(secret);
        let (person, message) = match (mode, told_by) {
            (Mode::Use | Mode::Reveal, _) if !knows(submission, &declared, who, secret, fact) => {
                (who, msg!("knowledge-used", name = submission.name(who), fact = text))
            }
            (Mode::Learn, Some(teller))
                if teller != who && !knows(submission, &grounded, teller, secret, fact) =>
            {
                (teller, msg!("knowledge-told", name = submission.name(teller), fact = text))
            }
            _ => return None,
        };
        let finding =
            RawFinding::new(message).about(person).quoting(fact.quote()).identified_by(text);
        let statement = msg!("knowledge-lacking", name = submission.name(person), fact = text);
        Some(match submission.before.knowledge.get(&(person, secret)) {
            Some(knowing) => finding.citing_fact(&knowing.since, statement),
            None => finding,
        })
    };
    submission.facts.iter().filter_map(report).collect()
}

fn knows(
    submission: &Submission<'_>,
    known: &Known,
    who: EntityId,
    secret: EntityId,
    at: &Fact,
) -> bool {
    // Within one passage, the order of the two is not known.
    let end = at.offset().zip(at.quote()).map_or(usize::MAX, |(start, quote)| start + quote.len());
    submission.before.knows(who, secret)
        || known.get(&(who, secret)).is_some_and(|&from| from < end)
}

fn learned(submission: &Submission<'_>, check_tellers: bool) -> Known {
    let mut known = Known::new();
    loop {
        let mut progressed = false;
        for fact in submission.facts {
            let Claim::Knowledge { who, secret, mode: Mode::Learn | Mode::Knows, told_by, .. } =
                fact.claim
            else {
                continue;
            };
            let teller = told_by.filter(|&teller| check_tellers && teller != who);
            let from = fact.offset().unwrap_or(0);
            if teller.is_none_or(|teller| knows(submission, &known, teller, secret, fact))
                && known.get(&(who, secret)).is_none_or(|&earlier| from < earlier)
            {
                known.insert((who, secret), from);
                progressed = true;
            }
        }
        if !progressed {
            return known;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    fn scene() -> Scene {
        Scene::new(&RULE, &["甲", "乙", "城主是内奸"])
    }

    #[test]
    fn a_secret_is_learned_before_it_is_used() {
        let both = |learned, used| {
            let scene = scene().declare(knowing(FIRST, Mode::Use, None), used);
            scene.declare(knowing(FIRST, Mode::Learn, None), learned).severities("先。后。")
        };
        assert_eq!(both("先", "后"), []);
        assert_eq!(both("", "先"), []);
        assert_eq!(both("后", "先"), [Severity::Error]);
        assert_eq!(
            scene().declare(knowing(FIRST, Mode::Reveal, None), "").severities(""),
            [Severity::Error]
        );
    }

    #[test]
    fn a_teller_must_know() {
        let told = |scene: Scene| scene.declare(knowing(FIRST, Mode::Learn, Some(SECOND)), "");
        assert_eq!(told(scene().earlier(knowing(SECOND, Mode::Knows, None))).findings(""), []);
        assert_eq!(told(scene()).findings("")[0].subject, Some(SECOND));
        let circle = told(scene()).declare(knowing(SECOND, Mode::Learn, Some(FIRST)), "");
        assert_eq!(circle.findings("").len(), 2);
    }
}
