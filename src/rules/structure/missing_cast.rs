//! Someone whom the outline requires is not in the chapter.

use std::collections::BTreeSet;

use crate::prose::Meaning;
use crate::rules::prelude::*;
use crate::text::fold_in_place;

pub const RULE: Rule = Rule {
    name: "missing-cast",
    severity: Severity::Warning,
    reports: "Someone on file is listed under the outline's `出场人物` or `cast`, and the chapter never names them",
    misses: "People who are not on file, and anyone listed with a remark in brackets",
    thresholds: &[],
    english: "
cast-missing = The outline lists { $name } in the cast, but the chapter never names them.
    .hint = Bring them in, or change the outline. If the prose calls them something else, declare that alias.
",
    chinese: "
cast-missing = 章纲要求{ $name }出场，但正文里没有提到。
    .hint = 请让此人出场，或修改章纲。若正文用了别的称呼，请登记为别名。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let (document, cast) = (submission.document, submission.contract().cast);
    if cast.is_empty() {
        return Vec::new();
    }
    // A narrator who says "I" has no need of a name.
    let present: BTreeSet<_> = document.words().filter_map(|word| word.person()).collect();
    let required = cast.into_iter().filter(|entry| {
        !entry.contains(['（', '(']) && !document.folded.contains(&fold_in_place(entry))
    });
    let listed = required.collect::<Vec<_>>().join("\n");
    let people = submission.index.scan(&listed);
    let missing =
        people.meanings().filter_map(Meaning::person).filter(|person| !present.contains(person));
    let report = |person| {
        RawFinding::new(msg!("cast-missing", name = submission.name(person))).about(person)
    };
    missing.map(report).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn those_listed_must_be_named() {
        let scene = Scene::new(&RULE, &["沈砚", "赵烈", "苏晚"])
            .with_outline("- 出场人物: 沈砚、赵烈、苏晚（只提到）、船夫");
        scene.assert_reports(&["沈砚上了船。"]);
        scene.assert_quiet(&["沈砚和趙烈上了船。"]);
    }
}
