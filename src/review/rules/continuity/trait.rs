//! The narration gives someone another eye colour, hair colour or age than the recorded one.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use enumset::enum_set;

use crate::msg;
use crate::prose::Class::*;
use crate::prose::{Certainty, Class, Classes, Document, Who};
use crate::review::offer::{Look, Patch};
use crate::review::track::Track;
use crate::review::{Flag, Offer, Rule, Submission, Word};
use crate::story::{Claim, EntityId, Severity};
use crate::text::{Argument, Language, numerals};

pub const RULE: Rule = Rule {
    name: "trait",
    // Light, dye and time all change looks, so this is never more than an inference.
    severity: Severity::Warning,
    reports: "The narration gives someone another eye colour, hair colour or age than `traits` has. One year more is allowed, and more than that is only noted once the age is 20 chapters old",
    misses: "Other traits, colours given by a comparison, and anything near a word for dye, tears or light",
    figures: &[],
    english: "
trait-differs = This does not fit { $name }, whose { $field } is recorded as { $recorded }.
    .hint = Correct it, or declare the change under traits with evidence that comes before this. If it is a disguise or a trick of the light, waive this.
",
    chinese: "
trait-differs = 这里的描写与{ $name }不符，记录中的{ $field }是{ $recorded }。
    .hint = 请改正，或在 traits 里声明变化，evidence 取自这之前。若是乔装或光线所致，请用 waive 放行。
",
    check,
};

const COLOURS: Classes =
    enum_set!(Black | Brown | Red | Gold | Green | Blue | Purple | Grey | White | Pink);
/// After this many chapters, years may have passed in the story.
const AGEING: u32 = 20;

fn check(submission: &Submission<'_>) -> Vec<Flag> {
    [colours(submission, "eyes", Eye), colours(submission, "hair", Hair), ages(submission)]
        .into_iter()
        .flatten()
        .collect()
}

fn recorded<T>(
    submission: &Submission<'_>,
    wanted: &str,
    read: impl Fn(&Document<'_, EntityId>) -> T,
) -> BTreeMap<EntityId, Track<(String, T)>> {
    let read = |text: String| {
        let value = read(&Document::plain(&text, submission.document.language));
        (text, value)
    };
    submission.tracks(
        |card| card.look(wanted).map(|(text, since)| (read(text), since.clone())),
        |claim| match claim {
            Claim::Detail { field, part: Some(part), value, .. }
                if field == "traits" && part == wanted =>
            {
                Some(read(value.to_string()))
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
) -> Option<Flag> {
    let state =
        tracks.get(&who.0)?.conflict(&word.sentence().span, |(_, value)| conflicts(value))?;
    let fits = |other| {
        tracks.get(&other).is_some_and(|track| track.values().any(|(_, value)| !conflicts(value)))
    };
    if submission.fits_another(word, who, fits) {
        return None;
    }
    let (name, field, value) =
        (submission.name(who.0), Argument::Word(field.to_owned()), &state.value.0);
    let flag = submission.slip(
        word,
        who,
        msg!("trait-differs", name = name, field = field.clone(), recorded = value),
    )?;
    Some(flag.because(&state.since, msg!("fact-field", name = name, field = field, value = value)))
}

fn colours(submission: &Submission<'_>, field: &str, part: Class) -> Vec<Flag> {
    let mut nouns = submission
        .document
        .narrated(part)
        // The second pair of eyes in a clause is somebody else's.
        .filter(|noun| !noun.before().any(|word| word.is(part)))
        .filter_map(|noun| Some((noun, colour_of(noun)?, noun.owner()?.clear()?)))
        .peekable();
    if nouns.peek().is_none() {
        return Vec::new();
    }
    let tracks =
        recorded(submission, field, |value| value.around(0, 0, usize::from(u8::MAX)) & COLOURS);
    let flag = |(noun, stated, who): (Word<'_>, Classes, (EntityId, Certainty))| {
        // Prose that gives the true colour just afterwards has not forgotten it.
        let later = noun.neighbours(0, 4).filter(|word| {
            word.span.start > noun.span.start && word.is(part) && word.who.is_none()
        });
        let given = later
            .filter(|other| {
                other.owner().is_none_or(|owner| owner.person().is_none_or(|owner| owner == who.0))
            })
            .filter_map(colour_of)
            .fold(Classes::empty(), |all, colours| all | colours);
        let is_declared = tracks.get(&who.0).is_some_and(Track::moves);
        if noun.is_near(Dye, 2, if is_declared { 0 } else { 3 }) {
            return None;
        }
        differs(submission, field, (noun, who), &tracks, |known| {
            !known.is_empty()
                && known.is_disjoint(stated)
                && (is_declared || known.is_disjoint(given))
        })
    };
    nouns.filter_map(flag).collect()
}

/// The colour that the sentence gives `noun`, before it or as its predicate.
fn colour_of(noun: Word<'_>) -> Option<Classes> {
    if noun.sentence().has(Tint)
        || (noun.language().is_chinese() && noun.clause().classes.contains(Passive))
    {
        return None;
    }
    let other_noun =
        Body | Pocket | Person | Pronoun | Preposition | And | Particle | Topic | Agent;
    let before = noun.before().take(5).take_while(|word| {
        word.name.is_none()
            && !word.is(other_noun | Aspect | Determiner)
            && !(word.is(Verb) && word.precedes(Body))
            || word.is(COLOURS)
    });
    let predicate = noun.after().take(7).take_while(|word| {
        word.who.is_none() && !word.is(Preposition | Locative | Act | Simile | Of | Pocket | Body)
            || word.is(COLOURS)
    });
    let is_linked = noun.language().is_chinese() || noun.precedes(Copula | Topic | Agent);
    // "His hair, black as a crow" and "her braid, which was black".
    let aside = noun.later_in_sentence().skip(1).take(5).take_while(|word| {
        word.is(COLOURS | Copula | Adverb) || word.is_unknown() || word.folded() == "which"
    });
    let has_aside = noun.language() == Language::English && noun.after().next().is_none();
    let words = std::iter::once(noun)
        .chain(before)
        .chain(predicate.filter(|_| is_linked))
        .chain(aside.filter(|_| has_aside));
    let colours = words
        .filter(|word| word.mood == noun.mood)
        .fold(Classes::empty(), |all, word| all | (word.classes & COLOURS));
    // Eyes that are only said to be 红 have been crying.
    let is_sore = noun.is(Eye) && colours == Red && noun.after().any(|word| word.folded() == "红");
    (!colours.is_empty() && !is_sore).then_some(colours)
}

fn ages(submission: &Submission<'_>) -> Vec<Flag> {
    let mut numbers = submission
        .document
        .narrated(Number)
        .filter_map(|number| Some((number, aged(number)?.clear()?, years(number)?)))
        .peekable();
    if numbers.peek().is_none() {
        return Vec::new();
    }
    let tracks = recorded(submission, "age", |value| {
        value.words().find(|word| word.is(Number)).and_then(years)
    });
    let flag = |(number, who, stated): (Word<'_>, (EntityId, Certainty), RangeInclusive<u32>)| {
        let is_older = |known: &RangeInclusive<u32>| *stated.start() > known.end() + 1;
        let conflicts = |known: &Option<RangeInclusive<u32>>| {
            known.as_ref().is_some_and(|known| is_older(known) || stated.end() < known.start())
        };
        let flag = differs(submission, "age", (number, who), &tracks, conflicts)?;
        let has_aged = tracks
            .get(&who.0)?
            .conflict(&number.span, |(_, known)| known.as_ref().is_some_and(is_older));
        let Some(state) = has_aged else { return Some(flag) };
        let patch = Patch::Traits(Look::Age(stated.start().to_string()));
        let flag = flag.offering(Offer::character(
            submission.name(who.0),
            Some(patch),
            submission.sentence_of(number),
        ));
        let is_long_ago =
            submission.since(&state.since.chapter).is_some_and(|chapters| chapters >= AGEING);
        Some(if is_long_ago { flag.at_most(Severity::Info) } else { flag })
    };
    numbers.filter_map(flag).collect()
}

/// The ages that a number allows: 十五六 is 15 or 16, and 二十多 is 20 to 29.
fn years(number: Word<'_>) -> Option<RangeInclusive<u32>> {
    let text = number.folded();
    let value = |text: &str| {
        numerals::counted(text).filter(|years| (1.0..1e5).contains(years)).map(|years| years as u32)
    };
    let (cut, _) = text.char_indices().next_back()?;
    let exact = value(text)
        .map(|years| years..=years)
        .or_else(|| value(&text[..cut]).map(|years| years..=years + 1))?;
    let is_rough = number.follows(Roughly) || number.after().take(2).any(|word| word.is(Roughly));
    Some(if is_rough { exact.start().saturating_sub(3)..=exact.end() + 9 } else { exact })
}

/// Whose age a number is.
fn aged(number: Word<'_>) -> Option<Who<EntityId>> {
    let unit = number.after().take(2).find(|word| word.is(Age));
    if !number.clause().classes.is_disjoint(OtherAge.into()) {
        return None;
    }
    let is_announced = number.before().take(3).any(|word| word.is(Aged));
    if let Some(person) = unit.or(Some(number).filter(|_| is_announced)).and_then(Word::described) {
        let is_predicate =
            !person.is_named_person() && number.since_subject().any(|word| word.is(Copula));
        if !is_predicate {
            return person.who;
        }
    }
    let ends = match unit {
        Some(unit) => unit.after().next().is_none_or(|next| {
            next.is(Aspect
                | Copula
                | Roughly
                | And
                | Of
                | Person
                | Ranked
                | Closes
                | Adverb
                | Leader)
        }),
        // "She was nineteen", "At forty, Ash".
        None if is_announced => number.after().all(|next| next.is(Aspect | Roughly | Copula | And)),
        None => {
            let is_bare = number.after().next().is_none_or(|next| next.is(And | Closes));
            let is_introduced =
                number.follows(Copula | Adverb) || number.before().map(Word::folded).eq(["at"]);
            number.language() == Language::English
                && is_bare
                && is_introduced
                && years(number)
                    .is_some_and(|years| *years.start() > 12 || !number.follows(Preposition))
        }
    };
    let linking = Copula | Adverb | Determiner | Closes | Leader | Turn | Topic | Roughly | Aspect;
    let is_linked = number.since_subject().all(|word| {
        word.is(linking)
            || word.folded() == "at"
            || (number.language() == Language::Japanese && word.who.is_none() && !word.is(Verb))
    });
    // An age that is a whole clause may be anybody's, unless its sentence names them.
    let is_bare = number.before().next().is_none();
    let is_linked = is_linked || (is_announced && number.before().all(|word| word.who.is_none()));
    number.clause().subject.or(number.clause().topic.filter(|_| is_announced)).filter(|who| {
        ends && is_linked && (!is_bare || matches!(who, Who::Known(_, Certainty::Named)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::review::scene::{FIRST, Scene};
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
        let scene =
            Scene::with(&["苏晚"]).earlier(look("eyes", "黑色")).earlier(look("hair", "银白"));

        scene.assert_flags(
            &RULE,
            &["苏晚湛蓝的眼睛眯了起来。", "苏晚拢了拢满头黑发。", "苏晚抬起头。她的眼睛是绿色的。"],
        );
        scene.assert_quiet(
            &RULE,
            &[
                "苏晚拢了拢白发。",
                "苏晚哭得眼睛通红。",
                "苏晚看着黑猫碧绿的眼睛。",
                "苏晚身旁站着一个金发少女。",
            ],
        );
        let scene = Scene::with(&["Mara"]).earlier(look("eyes", "hazel"));
        scene.assert_flags(
            &RULE,
            &["Mara's blue eyes narrowed.", "Mara turned. Her eyes were a flat grey."],
        );
        scene.assert_quiet(
            &RULE,
            &["Mara's green eyes narrowed.", "Mara met the stranger's blue eyes."],
        );
    }

    #[test]
    fn an_age_may_grow_by_a_year_and_later_by_more() {
        let scene = || Scene::with(&["苏晚"]).earlier(look("age", "十六岁"));
        scene().assert_flags(&RULE, &["苏晚今年二十三岁。", "十二岁的苏晚推开门。"]);
        scene().assert_quiet(
            &RULE,
            &["苏晚今年十七岁。", "苏晚十五六岁。", "苏晚八岁时进了绣坊。", "苏晚的弟弟今年九岁。"],
        );
        assert_eq!(scene().numbered(40).severities(&RULE, "苏晚今年二十三岁。"), [Severity::Info]);
    }
}
