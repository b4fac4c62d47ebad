//! A fact's evidence is not in the chapter.

use std::collections::BTreeMap;

use crate::rules::prelude::*;
use crate::story::Fact;

pub const RULE: Rule = Rule {
    name: "evidence-missing",
    severity: Severity::Error,
    reports: "An `evidence` is not in the chapter. Punctuation, spacing, case and script are ignored",
    misses: "Whether the passage supports the fact",
    thresholds: &[],
    english: "
evidence-absent = This evidence is not in the chapter.
    .hint = Copy one unbroken passage word for word, or leave evidence out. If the fact no longer holds, retract it.
evidence-gone = The evidence of fact { $id } is no longer in the chapter.
    .hint = If the fact no longer holds, pass retract: [{ $id }]. Otherwise declare it again with new evidence.
evidence-misquoted = This evidence is not in the chapter.
    .hint = The closest passage is “{ $closest }”. Copy it word for word if it is the one you mean.
",
    chinese: "
evidence-absent = 这段依据（evidence）不在本章正文里。
    .hint = 请逐字摘抄一段连续的原文，或者不填 evidence。如果这条事实已不成立，请用 retract 撤回。
evidence-gone = { $id } 号事实的依据（evidence）已不在本章正文里。
    .hint = 若这条事实已不成立，请用 retract: [{ $id }] 撤回；否则请换一段依据，重新登记。
evidence-misquoted = 这段依据（evidence）不在本章正文里。
    .hint = 最接近的原文是“{ $closest }”。如果指的是它，请逐字摘抄。
",
    check,
};

/// Looking for a similar passage is slow, and a few examples are enough.
const MAX_SUGGESTIONS: usize = 20;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let unplaced = submission.facts.iter().filter(|fact| fact.offset().is_none());
    let quotes: BTreeMap<&str, &Fact> =
        unplaced.filter_map(|fact| Some((fact.quote()?, fact))).collect();
    let report = |(index, (quote, fact)): (usize, (&str, &Fact))| {
        if fact.evidence.as_ref().is_some_and(|evidence| evidence.near.is_some()) {
            return RawFinding::new(msg!("evidence-gone", id = fact.id.0)).quoting(quote);
        }
        let similar =
            (index < MAX_SUGGESTIONS).then(|| submission.locator.find_similar(quote, 0.45));
        let message = match similar.flatten() {
            Some(span) => msg!("evidence-misquoted", closest = submission.locator.slice(span)),
            None => msg!("evidence-absent"),
        };
        RawFinding::new(message).quoting(quote)
    };
    quotes.into_iter().enumerate().map(report).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn a_misquote_is_refused_with_the_real_words() {
        let scene = |evidence| {
            Scene::new(&RULE, &["沈砚"])
                .declare(Claim::Appears { character: FIRST, in_prose: false }, evidence)
        };
        let text = "沈砚推开山门，雪落了一肩。";
        assert_eq!(scene("沈砚推开山门, 雪落").findings(text), []);
        assert_eq!(scene("他早就走了").findings(text)[0].message, msg!("evidence-absent"));
        let misquoted = scene("沈砚推开了大门").findings(text);
        assert_eq!(misquoted[0].message, msg!("evidence-misquoted", closest = "沈砚推开山门"));
    }
}
