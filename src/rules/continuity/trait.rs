//! The narration gives someone another eye colour, hair colour or age than the recorded one.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::prose::Class::*;
use crate::prose::{Certainty, Class, Classes, Document, Tokens, Who};
use crate::rules::prelude::*;
use crate::rules::suggested_fix::{Look, Patch};
use crate::rules::track::Track;
use crate::text::Argument;

pub const RULE: Rule = Rule {
    name: "trait",
    // Light, dye and time all change looks, so this only warns.
    severity: Severity::Warning,
    reports: "The narration gives someone an eye colour, hair colour or age that differs from their `traits`. They may be one year older. If they are older still and the age was recorded 20 or more chapters ago, it is only a note",
    misses: "Other traits, colours given by a comparison, and anything near a word for dye, tears or light",
    thresholds: &[],
    english: "
trait-differs = This does not match the card of { $name }, which has { $field }: { $recorded }.
    .hint = Correct it, or declare the change under traits with evidence from before this sentence. If it is a disguise or a trick of the light, waive this.
",
    chinese: "
trait-differs = 这里的描写与{ $name }的人物卡不符，卡上的{ $field }是{ $recorded }。
    .hint = 请改正，或在 traits 里登记这一变化，依据（evidence）要引这一句之前的原文。若是乔装或光线所致，请豁免（waive）。
",
    check,
};

/// After this many chapters, years may have passed in the story.
const AGEING_CHAPTERS: u32 = 20;

type Years = RangeInclusive<u32>;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let mut findings = colours(submission, "eyes", Eye);
    findings.extend(colours(submission, "hair", Hair));
    findings.extend(ages(submission));
    findings
}

fn recorded<T>(
    submission: &Submission<'_>,
    wanted: &str,
    read: impl Fn(&Document<'_, EntityId>) -> T,
) -> BTreeMap<EntityId, Track<(String, T)>> {
    let read =
        |text: &str| (text.to_owned(), read(&Document::plain(text, submission.document.language)));
    submission.tracks(
        |card| card.look(wanted).map(|(text, since)| (read(text), since.clone())),
        |claim| match claim {
            Claim::Detail { field, part: Some(part), value, .. }
                if field == "traits" && part == wanted =>
            {
                Some(read(&value.to_string()))
            }
            _ => None,
        },
    )
}

fn differs<T>(
    submission: &Submission<'_>,
    field: &str,
    (word, who): (Word<'_>, (EntityId, Certainty)),
    tracks: &BTreeMap<EntityId, Track<(String, T)>>,
    conflicts: impl Fn(&T) -> bool,
) -> Option<RawFinding> {
    let state =
        tracks.get(&who.0)?.conflict(&word.sentence().span, |(_, value)| conflicts(value))?;
    let fits = |other| {
        tracks.get(&other).is_some_and(|track| track.values().any(|(_, value)| !conflicts(value)))
    };
    if submission.fits_another(word, who, fits) {
        return None;
    }
    let (name, value) = (submission.name(who.0), &state.value.0);
    let field = Argument::Word(field.to_owned());
    let message = msg!("trait-differs", name = name, field = field.clone(), recorded = value);
    let fact = msg!("fact-field", name = name, field = field, value = value);
    Some(submission.finding_at(word, who, message)?.citing_fact(&state.since, fact))
}

fn colours(submission: &Submission<'_>, field: &str, part: Class) -> Vec<RawFinding> {
    // The second pair of eyes in a clause is somebody else's.
    let nouns = submission.document.narrated(part).filter(|noun| !noun.before().has(part));
    let mut coloured = nouns
        .filter(|noun| !noun.colours().is_empty())
        .filter_map(|noun| Some((noun, noun.owner()?.likely()?)))
        .peekable();
    if coloured.peek().is_none() {
        return Vec::new();
    }
    let tracks = recorded(submission, field, |value| value.colours());
    let findings = coloured.filter_map(|(noun, who)| {
        // The next sentences may explain the colour. They are ignored if the chapter declares a
        // change, because they may be that change.
        let ahead = if tracks.get(&who.0)?.has_changes() { 0 } else { 3 };
        let later = noun
            .neighbours(0, ahead + 1)
            .filter(|word| ahead > 0 && word.span.start > noun.span.start && word.is(part));
        let theirs = later
            .filter(|other| other.owner().and_then(Who::person).is_none_or(|owner| owner == who.0));
        let given: Classes = theirs.chain([noun]).flat_map(Word::colours).collect();
        let conflicts = |known: &Classes| !known.is_empty() && known.is_disjoint(given);
        differs(submission, field, (noun, who), &tracks, conflicts)
            .filter(|_| !noun.is_near(Dye | Conceals, 2, ahead))
    });
    findings.collect()
}

fn ages(submission: &Submission<'_>) -> Vec<RawFinding> {
    let mut numbers = submission
        .document
        .narrated(Number)
        .filter_map(|number| Some((number, number.age_owner()?.likely()?, number.years()?)))
        .peekable();
    if numbers.peek().is_none() {
        return Vec::new();
    }
    let tracks =
        recorded(submission, "age", |value| value.words().first_of(Number).and_then(Word::years));
    let check_age = |(number, who, stated): (Word<'_>, (EntityId, Certainty), Years)| {
        let is_older = |known: &Years| *stated.start() > known.end() + 1;
        let conflicts = |known: &Option<Years>| {
            known.as_ref().is_some_and(|known| is_older(known) || stated.end() < known.start())
        };
        let finding = differs(submission, "age", (number, who), &tracks, conflicts)?;
        let has_aged = tracks
            .get(&who.0)?
            .conflict(&number.span, |(_, known)| known.as_ref().is_some_and(is_older));
        let Some(state) = has_aged else { return Some(finding) };
        let patch = Patch::Traits(Look::Age(stated.start().to_string()));
        let evidence = submission.sentence_of(number);
        let fix = SuggestedFix::character(submission.name(who.0), Some(patch), evidence);
        let finding = finding.with_fix(fix);
        let is_long_ago = submission
            .chapters_since(&state.since.chapter)
            .is_some_and(|chapters| chapters >= AGEING_CHAPTERS);
        Some(if is_long_ago { finding.at_most(Severity::Info) } else { finding })
    };
    numbers.filter_map(check_age).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
    use crate::story::Free;

    fn look(part: &str, value: &str) -> Claim {
        Claim::Detail {
            character: FIRST,
            field: "traits".to_owned(),
            part: Some(part.to_owned()),
            value: Free::Text(value.to_owned()),
        }
    }

    #[test]
    fn a_colour_is_the_recorded_one() {
        let scene = Scene::new(&RULE, &["苏晚"])
            .earlier(look("eyes", "黑色"))
            .earlier(look("hair", "银白"));

        scene.assert_reports(&[
            "苏晚湛蓝的眼睛眯了起来。",
            "苏晚拢了拢满头黑发。",
            "苏晚抬起头。她的眼睛是绿色的。",
        ]);
        scene.assert_quiet(&[
            "苏晚拢了拢白发。",
            "苏晚哭得眼睛通红。",
            "苏晚看着黑猫碧绿的眼睛。",
            "苏晚身旁站着一个金发少女。",
        ]);
        let scene = Scene::new(&RULE, &["Mara"]).earlier(look("eyes", "hazel"));
        scene.assert_reports(&[
            "Mara's blue eyes narrowed.",
            "Mara turned. Her eyes were a flat grey.",
        ]);
        scene.assert_quiet(&["Mara's green eyes narrowed.", "Mara met the stranger's blue eyes."]);
    }

    #[test]
    fn an_age_may_grow_by_a_year_and_later_by_more() {
        let scene = || Scene::new(&RULE, &["苏晚"]).earlier(look("age", "十六岁"));
        scene().assert_reports(&["苏晚今年二十三岁。", "十二岁的苏晚推开门。"]);
        scene().assert_quiet(&[
            "苏晚今年十七岁。",
            "苏晚十五六岁。",
            "苏晚八岁时进了绣坊。",
            "苏晚的弟弟今年九岁。",
        ]);
        assert_eq!(scene().numbered(40).severities("苏晚今年二十三岁。"), [Severity::Info]);
    }

    #[test]
    fn tears_change_no_colour_and_a_past_age_is_not_the_present() {
        let scene =
            Scene::new(&RULE, &["苏晚"]).earlier(look("eyes", "黑色")).earlier(look("age", "30"));
        scene.assert_reports(&["苏晚碧绿的眸子里闪过一丝笑意。", "苏晚，十九岁，绣娘。"]);
        scene.assert_quiet(&["苏晚双目赤红。", "苏晚十八岁便当了家。", "苏晚有个五岁的侄儿。"]);
    }
}
