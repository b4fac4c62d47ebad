//! The chapter says what its outline forbids revealing.

use std::collections::HashSet;

use crate::prose::{Document, Tell};
use crate::rules::prelude::*;
use crate::text::Language;

pub const RULE: Rule = Rule {
    name: "forbidden-reveal",
    severity: Severity::Warning,
    reports: "A sentence has the key words of an entry under the outline's `禁止透露` or `must not reveal`, or matches the `tells` of a secret that the entry names",
    misses: "The same thing in other words, if it is not a secret with `tells`",
    thresholds: &[],
    english: "
reveal-forbidden = The outline forbids revealing “{ $entry }”, but this sentence seems to reveal it.
    .hint = Hold it back, or change the outline. If the words mean something else here, waive this.
",
    chinese: "
reveal-forbidden = 章纲禁止透露“{ $entry }”，这里似乎写出来了。
    .hint = 请按下不表，或修改章纲。若这几个词在这里另有所指，请豁免（waive）。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let (document, forbidden) = (submission.document, submission.contract().forbidden);
    if forbidden.is_empty() {
        return Vec::new();
    }
    let secrets: Vec<Vec<Tell>> = (submission.before.secrets.iter())
        .map(|(id, secret)| Tell::all_of(submission.name(*id), &secret.tells, document.language))
        .collect();
    // A sentence that gives away several entries is reported once, for the first of them.
    let mut reported = HashSet::new();
    let mut checked = HashSet::new();
    let mut findings = Vec::new();
    for entry in forbidden.into_iter().filter(|entry| checked.insert(*entry)) {
        let tells = tells_of(entry, &secrets, document.language);
        for sentence in document.giving_away(entry, &tells) {
            let is_interrupted = |tell: &Tell| tell.is_interrupted(entry, document, sentence);
            let quote = document.slice(&sentence.span);
            if !reported.contains(quote) && !tells.iter().all(is_interrupted) {
                reported.insert(quote);
                let finding =
                    RawFinding::new(msg!("reveal-forbidden", entry = entry)).quoting(quote);
                findings.push(finding.citing_passage(submission.chapter, entry));
            }
        }
    }
    findings
}

/// The key words of `entry`, and the tells of each of the `secrets` that it states.
fn tells_of(entry: &str, secrets: &[Vec<Tell>], language: Language) -> Vec<Tell> {
    let mut tells = Tell::all_of(entry, &[], language);
    // An entry such as 无 or "none" forbids nothing.
    tells.retain(|tell| {
        tell.0.concat().chars().count() > 3 && tell.0 != ["none"] && tell.0 != ["nothing"]
    });
    let stated = Document::<EntityId>::plain(entry, language);
    let named = secrets.iter().filter(|tells| stated.giving_away(entry, tells).next().is_some());
    tells.extend(named.flatten().cloned());
    tells
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn what_the_outline_forbids_is_reported() {
        let scene = Scene::new(&RULE, &["[城主是内奸]"])
            .earlier(secret(FIRST, &["城主 通敌"]))
            .with_outline("- 禁止透露: 城主通敌；玉佩是钥匙；无");
        scene.assert_reports(&["原来城主早已通敌。", "那枚玉佩竟是一把钥匙。"]);
        scene.assert_quiet(&["城主收起玉佩。钥匙不见了，无人知晓。", "玉佩不是钥匙。"]);
    }

    #[test]
    fn repeats_of_an_entry_and_of_a_sentence_do_not_multiply() {
        let outline = format!("- 禁止透露: {}", "玉佩是钥匙；".repeat(5000));
        let scene = Scene::new(&RULE, &[]).with_outline(&outline);
        assert_eq!(scene.keys(&"那枚玉佩竟是一把钥匙。".repeat(5000)), ["reveal-forbidden"]);
    }
}
