//! The chapter has several of the habits that make prose sound like a machine's.

use crate::prose::{Excerpts, Habit, Span};
use crate::rules::prelude::*;
use crate::rules::{ChapterHabits, HabitMeasure, Quote, Rewrite};

pub const RULE: Rule = Rule {
    name: "machine-tells",
    severity: Severity::Warning,
    reports: "The chapter has three or more of [ten habits](rules.md#machine-flavour) of machine-sounding prose. One finding names up to three, with their sentences",
    misses: "Other habits, and these in wordings that its patterns do not cover. It says nothing about who wrote a text, or about AI detectors",
    thresholds: &[
        (Threshold::TellHabits, "How many habits make a finding"),
        (Threshold::TellNotBut, "The most uses of “not X but Y”"),
        (Threshold::TellDashes, "The most dashes. The default is 10 in English"),
        (Threshold::TellSimiles, "The most similes tacked on after a pause"),
        (Threshold::TellFragments, "The most runs of very short sentences"),
        (Threshold::TellSilences, "The most times that someone does not answer"),
        (Threshold::TellMutedManner, "The most quiet voices and muted manners"),
        (Threshold::TellOpeners, "The most sentences that open with a bare “but” or “then”"),
        (Threshold::TellConnectives, "The fewest connectives, such as 不过 or “of course”"),
        (Threshold::TellCommas, "The fewest commas for 100 full stops. The default is 90 in English"),
        (Threshold::TellExclamations, "The fewest exclamation marks, in a chapter of any length"),
    ],
    english: "
habits-found = The chapter has { $count ->
        [one] a habit
       *[other] { $count } habits
    } of machine-sounding prose. Start with: { $habits }.
    .hint = Each passage listed occurs once in the chapter, so it can be the find of one of edits. Fix others like them too. For the whole book: webnovel_query kind=habits
",
    chinese: "
habits-found = 本章读着有机器腔，共有 { $count } 样毛病，先改：{ $habits }。
    .hint = 所列原句在本章都只出现一次，可直接用作 edits 的 find；同类的句子请一并改。全书走势见 webnovel_query kind=habits
",
    check,
};

const MAX_NAMED: usize = 3;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let document = submission.document;
    let habits = ChapterHabits::of(&document.folded, document.language, submission.options);
    if !habits.is_flagged() {
        return Vec::new();
    }
    let mut worst = Vec::from_iter(habits.past_limit());
    let count = worst.len();
    worst.sort_by(|a, b| urgency(b).total_cmp(&urgency(a)));
    worst.truncate(MAX_NAMED);

    let mut rewrites = Vec::from_iter(worst.iter().map(|measure| Rewrite {
        habit: measure.habit,
        count: measure.places.len(),
        figure: measure.figure,
        limit: measure.limit,
        message: measure.message(),
        sentences: Vec::new(),
    }));
    let mut excerpts = Excerpts::new(document);
    let quote = |span: Span| Quote {
        shown: document.slice(&span).to_owned(),
        whole: document.slice(&document.sentences_at(&span)).to_owned(),
    };
    let mut quotes = |places: &[Span]| excerpts.take(places).into_iter().map(quote).collect();
    for (rewrite, measure) in rewrites.iter_mut().zip(&worst) {
        if !measure.habit.is_lack() {
            rewrite.sentences = quotes(&measure.places);
        }
    }
    // Joining sentences cures both of these, and any that are left will do.
    let is_choppy =
        |it: &&mut Rewrite| matches!(it.habit, Habit::FewCommas | Habit::FewConnectives);
    if let Some(rewrite) = rewrites.iter_mut().find(is_choppy) {
        rewrite.sentences = quotes(&document.choppy_runs());
    }

    let named = Vec::from_iter(worst.iter().map(|measure| measure.habit));
    let first = rewrites.iter().flat_map(|rewrite| &rewrite.sentences).next();
    let finding = RawFinding::new(msg!("habits-found", count = count, habits = named))
        .quoting(first.map(|quote| quote.whole.as_str()))
        .identified_by("");
    vec![finding.with_fix(SuggestedFix::Rewrites(rewrites))]
}

/// A lack of commas runs through every paragraph, so it comes first. The other lacks point to no
/// sentence at fault, so they come last. Between them, the furthest past its limit leads.
fn urgency(measure: &HabitMeasure) -> f64 {
    match measure.habit {
        Habit::FewCommas => f64::INFINITY,
        Habit::FewConnectives => 0.0,
        Habit::NoExclamation => -1.0,
        _ => measure.figure / (measure.limit + 1.0),
    }
}

#[cfg(test)]
mod tests {
    use super::Habit::*;
    use super::*;
    use crate::rules::test_scene::*;
    use crate::story::{ChapterId, Waiver};
    use crate::text::to_traditional;

    const NOT_BUT: &str = "那不是风，而是脚步。来的不是船夫，而是他的女儿。\n";
    const SIMILES: &str = "雾散开了，像一匹旧布。灯晃了晃，像要灭。水退下去，像没来过。\n";
    const SILENCES: &str = "船夫听了，没有回答。她等着，也没说话。过了半晌，他沉默了。\n";

    /// Prose with none of the habits.
    fn chatty(lines: usize) -> String {
        "不过船家到底还是来了，一边解缆一边骂天，说这鬼天气谁肯出门做买卖！\n".repeat(lines)
    }

    /// Prose with the three lacks. Each line has 24 characters and a number.
    fn flat(lines: usize) -> String {
        let line = |n| format!("第{n}条小船在天亮以前靠了岸。船夫把缆绳系在石桩上面了。\n");
        (0..lines).map(line).collect()
    }

    fn rewrites(scene: &Scene, text: &str) -> Vec<Rewrite> {
        let findings = scene.findings(text);
        assert!(findings.len() <= 1);
        findings.iter().flat_map(|finding| finding.rewrites().to_vec()).collect()
    }

    fn named(scene: &Scene, text: &str) -> Vec<Habit> {
        rewrites(scene, text).iter().map(|rewrite| rewrite.habit).collect()
    }

    fn usual() -> Scene {
        Scene::new(&RULE, &[])
    }

    #[test]
    fn three_habits_make_one_finding_and_two_make_none() {
        let two = format!("{}{NOT_BUT}{}", chatty(50), SIMILES.repeat(9));
        assert_eq!(named(&usual(), &two), []);
        let three = format!("{}{NOT_BUT}{SIMILES}{SILENCES}", chatty(50));
        for text in [to_traditional(&three), three.clone()] {
            assert_eq!(named(&usual(), &text), [Similes, NotBut, Silences]);
        }
        assert_eq!(
            Vec::from_iter(rewrites(&usual(), &three)[1].sentences.iter().map(|it| &it.shown)),
            ["那不是风，而是脚步。", "来的不是船夫，而是他的女儿。"]
        );
    }

    #[test]
    fn limits_grow_with_a_long_chapter() {
        let text = format!("{}{NOT_BUT}{SIMILES}{SILENCES}", chatty(200));
        assert_eq!(named(&usual(), &text), []);
    }

    #[test]
    fn lacks_are_not_judged_in_a_short_chapter() {
        assert_eq!(named(&usual(), &flat(49)), []);
        assert_eq!(named(&usual(), &flat(60).replacen('。', "；", 111)), []);
        assert_eq!(named(&usual(), &flat(50)), [FewCommas, FewConnectives, NoExclamation]);
    }

    #[test]
    fn only_the_worst_three_are_named_and_the_id_outlasts_an_edit() {
        let text = format!("{}{NOT_BUT}{SIMILES}{SILENCES}", flat(60));
        let finding = usual().findings(&text).remove(0);
        let habits = vec![FewCommas, Similes, NotBut];
        assert_eq!(finding.message, msg!("habits-found", count = 6_u32, habits = habits));
        for sentence in finding.rewrites().iter().flat_map(|rewrite| &rewrite.sentences) {
            assert_eq!(text.matches(&sentence.shown).count(), 1, "{sentence:?}");
        }
        assert_eq!(finding.rewrites()[0].sentences[0].shown, flat(1).trim());
        assert_eq!(usual().findings(&flat(55))[0].id, finding.id);
    }

    #[test]
    fn a_stored_waiver_of_one_habit_covers_the_finding() {
        let finding = usual().findings(&flat(50)).remove(0);
        let waiver = |rule: &str| Waiver {
            chapter: ChapterId::CANON,
            finding: format!("{rule}-0123456789"),
            rule: rule.to_owned(),
            subject: None,
            reason: None,
            until: None,
            forced: true,
        };
        assert!(finding.is_waived_by(&waiver(RULE.name)));
        assert!(!finding.is_waived_by(&waiver("length")));
    }

    #[test]
    fn the_conventions_of_web_fiction_are_no_habits() {
        let text = "他走了。\n他回来了。\n他坐下了。\n路又在哪里？\n云仿佛棉絮，又宛如羊群……\n";
        let strict = usual().set(|scene| scene.options.strict_style = true);
        assert_eq!(named(&strict, &format!("{}{}", chatty(50), text.repeat(9))), []);
    }

    #[test]
    fn one_habit_is_enough_only_if_the_book_asks() {
        let text = format!("{}{SIMILES}", chatty(50));
        let with = |threshold, value| {
            usual().set(|scene| scene.options.figures.extend([(threshold, value)]))
        };
        let strict = usual().set(|scene| scene.options.strict_style = true);
        for scene in [strict, with(Threshold::TellSimiles, 1), with(Threshold::TellHabits, 0)] {
            assert_eq!(named(&scene, &text), [Similes]);
            assert_eq!(named(&scene, &chatty(50)), []);
        }
        assert_eq!(named(&with(Threshold::TellSimiles, 2), &text), []);
    }

    #[test]
    fn english_is_allowed_more_dashes() {
        let others = "It wasn't rain. It was spray, like a veil. It wasn't day. It was dusk, like a bruise.\n";
        let text = |dashes| {
            format!("{others}{}", "The door opened—slowly enough, he thought.\n".repeat(dashes))
        };
        assert_eq!(named(&usual(), &text(10)), []);
        assert_eq!(named(&usual(), &text(11)), [NotBut, Dashes, Similes]);
    }
}
