//! The chapter opens at another place or hour than the last one ended, with no transition.

use enumset::enum_set;

use crate::prose::Class::*;
use crate::prose::{Classes, Document, Meaning, Mood, Tokens, ending};
use crate::rules::prelude::*;
use crate::rules::read;
use crate::text::name_key;

pub const RULE: Rule = Rule {
    name: "scene-jump",
    severity: Severity::Warning,
    reports: "The chapter opens with the same people at another known place or time of day than the previous chapter's `ending`, and neither chapter mentions travel or time passing",
    misses: "Places that are not on file, and any jump after a chapter that declared no `ending`",
    thresholds: &[],
    english: "
scene-jumps = The previous chapter ended at { $from }, and this one opens at { $to } with no transition.
    .hint = Add a clause that gets them there, or lets the time pass.
",
    chinese: "
scene-jumps = 上一章结束于“{ $from }”，本章开头却是“{ $to }”，中间没有过渡。
    .hint = 请加一句交代赶路或时间的流逝。
",
    check,
};

const HOURS: Classes = enum_set!(Morning | Noon | Evening | Night);
/// How many bytes are read on each side of the chapter break.
const JOIN_LEN: usize = 450;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    jump(submission).into_iter().collect()
}

fn jump(submission: &Submission<'_>) -> Option<RawFinding> {
    let (document, previous) = (submission.document, submission.background.recent.first()?);
    let ended = previous.head.ending.as_ref()?;
    let last_words = ending(&previous.text, JOIN_LEN / 3);
    let opening: Vec<Word<'_>> = document
        .words()
        .take_while(|word| word.span.start < JOIN_LEN)
        .filter(|word| word.is_narrated())
        .collect();
    let before = read(submission.index.scan(last_words), submission.before, &[], None);
    let stays_on_stage = |word: Word<'_>| {
        word.is_named_person() && opening.iter().any(|other| other.name == word.name)
    };
    let last = before.sentences.len().saturating_sub(1);
    if opening.iter().copied().has(Bridge | Opens | Ago | Reveals)
        || before.around(last, 1, 0).contains(Bridge)
        || !before.words().any(stays_on_stage)
    {
        return None;
    }
    let mut present = opening.iter().filter(|word| word.mood == Mood::Real);
    let moved = ended.location.as_ref().and_then(|from| {
        let is_there = |place: &&Word<'_>| {
            name_key(from).contains(&name_key(place.text()))
                || name_key(place.text()).contains(&name_key(from))
        };
        let mut places = present.clone().filter(|word| word.name == Some(Meaning::Place));
        let is_elsewhere = |place: &&Word<'_>| {
            place.clause().has(Think | Say | See | Wish) || place.sentence().has(Past)
        };
        let is_setting = |place: &&Word<'_>| {
            place.before().all(|word| word.is(Determiner))
                || place.before().take(2).has(Preposition)
                || place.precedes(Locative | Of)
        };
        let first = places.clone().find(|place| is_setting(place) && !is_elsewhere(place))?;
        (!places.any(|place| is_there(&place))).then_some((from, *first))
    });
    let later = || {
        let from = ended.time.as_ref()?;
        let hour = Document::<EntityId>::plain(from, document.language).classes() & HOURS;
        // Evening runs into night, and night into morning, while a scene goes on.
        let next = [(Morning, Noon), (Noon, Evening), (Evening, Night), (Night, Morning)]
            .into_iter()
            .filter(|(from, _)| hour.contains(*from));
        let fitting = next.fold(hour, |fitting, (_, to)| fitting | to);
        let first = present.find(|word| word.is(HOURS))?;
        (!hour.is_empty() && !first.is(fitting)).then_some((from, *first))
    };
    let (from, word) = moved.or_else(later)?;
    let finding = RawFinding::new(msg!("scene-jumps", from = from, to = word.text()))
        .quoting(submission.sentence_of(word));
    Some(finding.identified_by("").citing_passage(&previous.name, last_words))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
    use crate::story::{ChapterHead, Ending, WorldList};

    #[test]
    fn a_new_place_or_hour_needs_a_bridge() {
        let ending =
            Some(Ending { time: Some("深夜".to_owned()), location: Some("渡口".to_owned()) });
        let scene = Scene::new(&RULE, &["沈砚", "赵烈"])
            .earlier(Claim::World { list: WorldList::Locations, entry: "藏经阁".to_owned() })
            .after("沈砚攥紧了缆绳。", ChapterHead { ending, ..Default::default() });
        scene.assert_reports(&["藏经阁里很静，沈砚抽出一卷竹简。", "烈日当头，沈砚还攥着缆绳。"]);
        scene.assert_quiet(&[
            "次日，沈砚在藏经阁抽出一卷竹简。",
            "藏经阁里，赵烈抽出一卷竹简。",
            "沈砚说：“藏经阁出事了。”",
        ]);
    }
}
