//! Someone uses a limb or a faculty that their condition rules out.

use std::collections::BTreeMap;

use crate::msg;
use crate::prose::Class::*;
use crate::prose::{Certainty, Classes, Document, Mood, Span, Who};
use crate::review::track::Track;
use crate::review::{Flag, Rule, Submission, Word};
use crate::story::{Attribute, EntityId, Severity};
use crate::text::Language;

pub const RULE: Rule = Rule {
    name: "injury",
    severity: Severity::Error,
    reports: "Someone uses a hand or leg, walks, sees, hears or speaks, and their `condition` rules it out. Only a named person using a named limb is an error",
    misses: "Conditions that name no limb or faculty, such as a fever, and actions that only imply two hands",
    figures: &[],
    english: "
injury-ignored = { $name } does something here that this condition rules out: { $condition }
    .hint = Rewrite the action within the injury. If it has healed, declare an empty condition with evidence that comes before this. Otherwise waive this.
",
    chinese: "
injury-ignored = { $name }在这里的举动与伤情不符：{ $condition }
    .hint = 请按伤情改写这个动作。若已痊愈，请把 condition 声明为空，evidence 取自这之前。否则可用 waive 放行。
",
    check,
};

/// What a condition rules out.
#[derive(Default)]
struct Limits {
    condition: String,
    /// Each lost part, with `Left`, `Right`, both, or neither where the side is not said.
    parts: Vec<(Classes, Classes)>,
    /// Classes of verb.
    actions: Classes,
}

impl Limits {
    fn read(condition: &str, language: Language) -> Self {
        let mut limits = Self { condition: condition.to_owned(), ..Self::default() };
        let document = Document::<EntityId>::plain(condition, language);
        let mut words = document.words();
        if words.any(|word| {
            word.is(Prosthesis)
                && word.mood == Mood::Real
                && !word.after().any(|next| next.folded().starts_with('な'))
        }) {
            return limits;
        }
        let is_lost = |word: &Word<'_>| {
            word.clause().classes.is_disjoint(Intact.into())
                || word.clause().classes.contains(Negation)
        };
        for word in document.words().filter(is_lost) {
            let clause = word.clause().classes;
            let one_sided = !clause.is_disjoint(Left | Right) && !clause.contains(Both);
            for (faculty, verbs) in
                [(Blind, See.into()), (Deaf, Hear.into()), (Mute, Say.into()), (Lame, Walk | Run)]
            {
                if word.is(faculty) && !one_sided {
                    limits.actions |= verbs;
                }
            }
            if word.mood == Mood::Negated && !one_sided {
                limits.actions |= word.classes & (See | Hear | Say | Walk | Run);
            }
            let harm = Damage | Negation | Blind | Deaf | Mute | Lame;
            let is_harmed = !clause.is_disjoint(harm)
                || (word.sentence().has(harm) && !word.sentence().has(Intact));
            if word.is(Hand | Leg | Eye | Ear | Throat) && is_harmed {
                let sides =
                    if word.is(Both) { Left | Right } else { word.classes & (Left | Right) };
                limits.parts.push((word.classes & (Hand | Leg | Eye | Ear | Throat), sides));
            }
        }
        for (part, verbs) in
            [(Hand, Grip.into()), (Leg, Walk | Run), (Eye, See.into()), (Ear, Hear.into())]
        {
            if limits.sides(part.into()) == Some(Left | Right) {
                limits.actions |= verbs;
            }
        }
        for (part, verb) in [(Leg, Run), (Throat, Say)] {
            if limits.sides(part.into()).is_some() {
                limits.actions |= verb;
            }
        }
        if limits.actions.contains(Walk) {
            limits.actions |= Run;
        }
        limits
    }

    fn sides(&self, part: Classes) -> Option<Classes> {
        self.parts
            .iter()
            .filter(|(lost, _)| !lost.is_disjoint(part))
            .map(|(_, sides)| *sides)
            .reduce(|all, sides| all | sides)
    }

    fn rules_out_limb(&self, limb: Word<'_>) -> bool {
        self.sides(limb.classes)
            .is_some_and(|sides| limb.is(sides) || (limb.is(Both) && !sides.is_empty()))
    }
}

fn check(submission: &Submission<'_>) -> Vec<Flag> {
    let document = submission.document;
    let mut limits: BTreeMap<EntityId, Track<Limits>> = submission
        .attributes(Attribute::Condition, |condition| Limits::read(condition, document.language));
    limits.retain(|_, track| {
        track.values().any(|limits| !limits.parts.is_empty() || !limits.actions.is_empty())
    });
    if limits.is_empty() {
        return Vec::new();
    }
    let flag = |person: EntityId,
                span: &Span,
                gravity: Severity,
                conflicts: &dyn Fn(&Limits) -> bool| {
        let state = limits.get(&person)?.conflict(span, conflicts)?;
        let (name, condition) = (submission.name(person), &state.value.condition);
        let flag = Flag::new(
            Some(person),
            msg!("injury-ignored", name = name, condition = condition),
            Some(document.slice(span)),
        );
        Some(
            flag.because(
                &state.since,
                msg!("fact-field", name = name, field = Attribute::Condition, value = condition),
            )
            .at_most(gravity),
        )
    };
    let in_sentence = |word: Word<'_>,
                       who: Option<Who<EntityId>>,
                       limit: Certainty,
                       conflicts: &dyn Fn(&Limits) -> bool| {
        let (person, certainty) = who?.clear()?;
        let gravity = submission.gravity(&word.span, word.frame(), certainty.min(limit))?;
        flag(person, &word.sentence().span, gravity, conflicts).filter(|_| !is_excused(word))
    };
    let limbs =
        document.narrated(Left | Right | Both).filter(|limb| is_used(*limb)).filter_map(|limb| {
            let limit =
                if limb.clause().classes.contains(Grip) && !limb.is_near(Idle | Damage, 1, 1) {
                    Certainty::Named
                } else {
                    Certainty::Inferred
                };
            in_sentence(limb, limb.owner(), limit, &|limits| limits.rules_out_limb(limb))
        });
    let verbs = document
        .narrated(Grip | Walk | Run | See | Hear | Say)
        .filter(|verb| is_unaided(*verb, limits.values().any(Track::moves)))
        .filter_map(|verb| {
            let who = if verb.is(See | Hear) { verb.experiencer() } else { verb.doer() };
            in_sentence(verb, who, Certainty::Inferred, &|limits| {
                verb.is(limits.actions) && !(verb.is(Say) && verb.is_beside_quote())
            })
        });
    let lines = document.lines.iter().filter_map(|line| {
        let (person, certainty) = line.speaker?.clear()?;
        let is_silent = document
            .around(line.sentences.start, 2, line.sentences.len() + 1)
            .iter()
            .any(|class| matches!(class, Sensed | Written))
            || !line.tag.is_disjoint(Prosthesis | Think | Failure);
        let gravity = submission
            .gravity(&line.span, line.frame, certainty.min(Certainty::Inferred))
            .filter(|_| !is_silent)?;
        flag(person, &line.span, gravity, &|limits| limits.actions.contains(Say))
    });
    limbs.chain(verbs).chain(lines).collect()
}

/// Whether the limb does something, and is not only there, hurting or being tended.
fn is_used(limb: Word<'_>) -> bool {
    let work = if limb.is(Hand) {
        Handle.into()
    } else if limb.is(Leg) {
        Walk | Run
    } else {
        See | Hear
    };
    let does_work =
        |word: Word<'_>| word.is(work) && word.mood == Mood::Real && !word.describes_noun();
    let is_object = limb.language().is_chinese()
        && limb.before().take(2).any(|word| matches!(word.folded(), "把" | "将"));
    if is_object
        || limb.before().take(3).chain(limb.after().take(4)).any(|word| word.is(Idle))
        || limb.after().take(2).any(|word| word.is(Passive) && !word.is(Copula))
    {
        return false;
    }
    let raised = limb.before().take(3).any(|word| word.is(Raise));
    let goes_on = || {
        limb.later_in_sentence()
            .take_while(|word| word.who.is_none() || !word.is(Nominative))
            .any(does_work)
    };
    let acts_after = limb.after().take_while(|word| !word.is(Left | Right)).any(does_work);
    limb.is(work)
        || (raised && (goes_on() || limb.language() == Language::English))
        || match limb.language() {
            Language::English => {
                let is_means = limb.before().take(4).any(|word| {
                    matches!(word.folded(), "with" | "in" | "using" | "used" | "into" | "of")
                });
                let is_subject = limb.before().all(|word| !word.is(Verb | Preposition));
                (is_means && limb.sentence().has(work | Act))
                    || (is_subject && (acts_after || limb.precedes(Verb)))
                    || (limb.folded().contains('-') && limb.sentence().has(work))
            }
            Language::Japanese => {
                limb.after().next().is_some_and(|particle| {
                    particle.folded() != "を" || limb.after().take(3).any(|word| word.is(Raise))
                }) && (acts_after || goes_on())
            }
            _ => acts_after,
        }
}

/// Whether the prose gives a way round the injury, or says that the attempt failed.
fn is_excused(word: Word<'_>) -> bool {
    word.is_near(Prosthesis, 2, 2) || word.is_near(Failure, 0, 1)
}

fn is_unaided(verb: Word<'_>, is_declared: bool) -> bool {
    let aid = if verb.is(Walk | Run) {
        Carried.into()
    } else if verb.is(See) {
        Sensed.into()
    } else {
        Sensed | Written
    };
    // 拖走 and 吓跑 are what happens to somebody else.
    let is_complement = verb.language().is_chinese()
        && verb.is(Walk | Run)
        && verb.before().next().is_some_and(|word| {
            word.is(Verb) && word.text().chars().count() == 1 && !word.is(Walk | Run)
        });
    // Prose that speaks of the wheelchair nearby has not forgotten it.
    let is_known = !is_declared && verb.is_near(Lame | Blind | Deaf | Mute, 3, 3);
    !is_complement
        && !is_known
        && (verb.is(Grip) || !verb.is_near(aid, 0, usize::from(verb.is(Say))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::review::scene::{FIRST, Scene, attribute};

    fn hurt(condition: &str) -> Scene {
        let name = match Language::guess(condition) {
            Language::English => "Ash",
            Language::Japanese => "蓮司",
            _ => "沈砚",
        };
        Scene::with(&[name, "赵烈"]).earlier(attribute(FIRST, Attribute::Condition, condition))
    }

    #[test]
    fn a_maimed_hand_grips_nothing() {
        let scene = hurt("右手被废");
        assert_eq!(scene.severities(&RULE, "沈砚右手握紧了剑。"), [Severity::Error]);
        scene.assert_flags(
            &RULE,
            &["沈砚退了半步。他双手捧起那只碗。", "沈砚抬起右手，抓住了缰绳。"],
        );
        scene.assert_quiet(
            &RULE,
            &[
                "赵烈右手握紧了剑，看着沈砚。",
                "沈砚左手握紧了剑。",
                "沈砚的右手垂在身侧。",
                "赵烈按住沈砚的右手。",
                "沈砚想用右手握剑。",
            ],
        );
        hurt("left arm in a sling")
            .assert_flags(&RULE, &["Ash caught the rope with his left hand."]);
        hurt("left arm in a sling").assert_quiet(
            &RULE,
            &["Ash caught the rope with his right hand.", "Ash's left arm ached."],
        );
        hurt("右腕を失っている").assert_flags(&RULE, &["蓮司は右手で剣を抜いた。"]);
    }

    #[test]
    fn faculties_are_lost_whole() {
        hurt("双目失明").assert_flags(&RULE, &["沈砚看清了信封上的字。"]);
        hurt("双目失明").assert_quiet(&RULE, &["沈砚什么也看不见。", "沈砚放出神识，看清了来人。"]);
        hurt("左眼失明").assert_quiet(&RULE, &["沈砚看清了来人。"]);
        hurt("deaf").assert_flags(&RULE, &["Ash heard the latch lift."]);
        hurt("哑了，不能说话").assert_flags(&RULE, &["沈砚喊道：“快走！”"]);
        hurt("哑了，不能说话").assert_quiet(&RULE, &["沈砚打着手语：“快走。”"]);
        hurt("双腿瘫痪").assert_flags(&RULE, &["沈砚快步走下台阶。"]);
        hurt("左腿骨折").assert_flags(&RULE, &["沈砚转身就跑。"]);
        hurt("左腿骨折").assert_quiet(&RULE, &["沈砚慢慢走进屋。"]);
        hurt("右臂已断，装了义肢").assert_quiet(&RULE, &["沈砚右手握紧了剑。"]);
    }

    #[test]
    fn someone_healed_may_fight_from_there_on() {
        let healed =
            hurt("右手被废").declare(attribute(FIRST, Attribute::Condition, ""), "经脉接续");
        healed.assert_quiet(&RULE, &["经脉接续。沈砚右手握紧了剑。"]);
        healed.assert_flags(&RULE, &["沈砚右手握紧了剑。经脉接续。"]);
    }
}
