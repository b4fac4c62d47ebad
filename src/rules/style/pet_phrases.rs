//! The recent chapters use the same phrase too often.

use crate::prose::pet_phrases;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "pet-phrases",
    severity: Severity::Info,
    reports: "A phrase in this chapter's narration is used often, and in at least six of the last ten chapters. The three most used are listed",
    misses: "Phrases with a name or a term in them. In Chinese, a phrase of nouns alone is taken for a term",
    thresholds: &[(
        Threshold::PetPhraseUses,
        "A phrase is reported at this many uses in ten chapters of 3,000 characters",
    )],
    english: "
phrase-overused = “{ $phrase }” is used { $count } times in the last { $chapters } chapters.
    .hint = Find another way to say it here. If it is a name, declare it as a term.
",
    chinese: "
phrase-overused = “{ $phrase }”在最近 { $chapters } 章里用了 { $count } 次。
    .hint = 请在这里换个说法。若是专有名词，请登记为名词（terms）。
",
    check,
};

const MIN_CHAPTERS: usize = 6;
const MAX_LISTED: usize = 3;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let earlier: Vec<&str> =
        submission.background.recent.iter().map(|chapter| chapter.text.as_str()).collect();
    let chapters = earlier.len() + 1;
    if chapters < MIN_CHAPTERS {
        return Vec::new();
    }
    let pets = pet_phrases(submission.document, &earlier, MIN_CHAPTERS).into_iter();
    let overused = pets.filter(|pet| pet.uses >= submission.cap(Threshold::PetPhraseUses));
    let findings = overused.take(MAX_LISTED).map(|pet| {
        let message =
            msg!("phrase-overused", phrase = pet.phrase, count = pet.uses, chapters = chapters);
        submission.finding_with_examples(message, &[pet.span], pet.phrase)
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn a_phrase_in_every_chapter_is_named_whole() {
        let text = "沈砚摸了摸鼻子。雨停，沈砚摸了摸鼻子。";
        let after = |chapters| {
            (0..chapters).fold(Scene::new(&RULE, &["沈砚"]), |scene, _| {
                scene.after(text, Default::default())
            })
        };
        let findings = after(9).findings(text);
        assert_eq!(
            findings.iter().map(|finding| &finding.message).collect::<Vec<_>>(),
            [&msg!("phrase-overused", phrase = "摸了摸鼻子", count = 20_u32, chapters = 10_u32)]
        );
        after(3).assert_quiet(&[text]);

        let term = "沈砚去青岚剑宗。雨停，沈砚回青岚剑宗。";
        let scene = Scene::new(&RULE, &["沈砚"]);
        (0..9).fold(scene, |scene, _| scene.after(term, Default::default())).assert_quiet(&[term]);
    }
}
