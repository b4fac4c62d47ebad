//! The narration gives someone another rank than the recorded one.

use std::collections::BTreeSet;

use crate::msg;
use crate::prose::Class::*;
use crate::prose::{Certainty, Meaning, Role, Who};
use crate::review::{Flag, Rule, Submission, Word};
use crate::story::{Attribute, EntityId, Severity};
use crate::text::{Language, is_cjk};

pub const RULE: Rule = Rule {
    name: "rank",
    // People hide their rank and boast of it, so this is never more than an inference.
    severity: Severity::Warning,
    reports: "The narration gives someone a present rank of `world.powerSystem` other than their `realm`",
    misses: "Stages within one rank, ranks in speech, and a rank that is only implied by what someone can do",
    figures: &[],
    english: "
rank-misstated = { $name } is called { $stated } here, but is { $recorded }.
    .hint = Correct the rank, or declare the new realm with evidence that comes before this. If it is a pretence, waive this.
",
    chinese: "
rank-misstated = 这里把{ $name }写成了{ $stated }，但记录是{ $recorded }。
    .hint = 请改正境界，或声明新的 realm，evidence 取自这之前。若是有意伪装，请用 waive 放行。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<Flag> {
    let world = &submission.roster.world;
    let ranks =
        submission.attributes(Attribute::Realm, |realm| (realm.to_owned(), world.tier(realm)));
    let (mut flags, mut advanced) = (Vec::new(), BTreeSet::new());
    for word in submission.document.words().filter(|word| word.sentence().line.is_none()) {
        let (tier, who) = match (word.name, word.rank) {
            (Some(Meaning::Rank(tier)), _) => (tier, bearer(word)),
            (_, Some(tier)) => (tier, word.who),
            _ => continue,
        };
        // A breakthrough that was not declared is one finding, and that is not this rule's.
        advanced.extend(word.advancer().and_then(Who::person).map(|person| (person, tier)));
        let Some(who) =
            who.and_then(Who::clear).filter(|(person, _)| !advanced.contains(&(*person, tier)))
        else {
            continue;
        };
        let differs = |(_, recorded): &(String, Option<usize>)| {
            recorded.is_some_and(|recorded| recorded != tier)
        };
        let Some(state) =
            ranks.get(&who.0).and_then(|track| track.conflict(&word.sentence().span, differs))
        else {
            continue;
        };
        if submission.fits_another(word, who, |other| {
            ranks.get(&other).is_some_and(|track| track.values().any(|(_, own)| *own == Some(tier)))
        }) {
            continue;
        }
        let (name, recorded, stated) = (
            submission.name(who.0),
            &state.value.0,
            world.power_system.get(tier).map_or("", String::as_str),
        );
        let flag = submission.slip(
            word,
            who,
            msg!("rank-misstated", name = name, stated = stated, recorded = recorded),
        );
        flags.extend(flag.map(|flag| {
            flag.because(
                &state.since,
                msg!("fact-field", name = name, field = Attribute::Realm, value = recorded),
            )
        }));
    }
    flags
}

/// Whose rank this is said to be.
fn bearer(rank: Word<'_>) -> Option<Who<EntityId>> {
    if !is_meant_as_rank(rank) {
        return None;
    }
    let described = rank.described();
    // 金丹长老的弟子赵烈 has no rank of his own here.
    let has_link = |person: Word<'_>| {
        rank.after()
            .take_while(|word| word.span.start < person.span.start)
            .any(|word| word.is(Title))
    };
    if let Some(person) = described.filter(|person| person.is_named_person()) {
        return person.who.filter(|_| !has_link(person));
    }
    if let Some(who) = referred_to(rank) {
        return Some(who);
    }
    // 是金丹修士 gives a rank, and 是金丹修士的对手 does not.
    let mut suffix = rank.after().take_while(|word| {
        word.is(Grade | Of | Determiner | Number | Power)
            || (word.is(Person)
                && rank.clause().classes.contains(Copula)
                && rank.language() != Language::English)
    });
    let is_anothers =
        suffix.clone().skip_while(|word| !word.is(Person | Ranked)).any(|word| word.is(Of));
    let next = rank.after().nth(suffix.clone().count());
    let ends = !is_anothers
        && match rank.language() {
            Language::English => {
                next.is_none_or(|next| next.is(Function | Adverb | Leader | Closes | Verb))
                    && !rank.precedes(Of)
            }
            Language::Japanese => {
                next.is_none_or(|next| next.is(Copula | Turn) || next.folded() == "な")
            }
            _ => next.is_none_or(|next| next.is(Aspect | Adverb | Locative)),
        };
    if ends && is_predicate(rank) {
        return rank.clause().subject;
    }
    // 他金丹期的修为.
    let is_measure =
        rank.language().is_chinese() && suffix.any(|word| word.is(Power)) && !is_anothers;
    let owner = rank.before().take(2).find(|word| word.who.is_some()).and_then(|word| word.who);
    owner
        .or(rank.clause().subject.filter(|_| {
            rank.since_subject().all(|word| word.is(Preposition | Adverb | Determiner))
        }))
        .filter(|_| is_measure)
}

/// 这位少尉 is the one person whom the last sentences were about.
fn referred_to(rank: Word<'_>) -> Option<Who<EntityId>> {
    if rank.language() == Language::Japanese {
        // 特級の祓い師である九条.
        let name = rank
            .after()
            .take(7)
            .take_while(|word| !word.is(Particle | Topic | Agent))
            .find(|word| word.is_named_person())?;
        return name.who.filter(|_| name.follows(Copula));
    }
    let opener = rank.before().find(|word| ["这位", "这名"].contains(&word.folded()))?;
    if let Some(before) = opener.before().next() {
        return before.who.filter(|_| before.is_named_person() && before.role == Role::Subject);
    }
    let earlier = rank.neighbours(4, 0).filter(|word| word.span.start < opener.span.start);
    let mut people = earlier
        .filter(|word| word.role == Role::Subject && !word.is(Crowd))
        .filter_map(|word| word.who);
    let person = people
        .next()?
        .person()
        .filter(|first| people.all(|other| other.person() == Some(*first)))?;
    Some(Who::Known(person, Certainty::Inferred))
}

/// Whether only a verb of being, and no other, leads from the subject to `rank`.
fn is_predicate(rank: Word<'_>) -> bool {
    // What describes the rank may have verbs of its own: 是个刚入行的捕快.
    let mut between = rank
        .since_subject()
        .skip_while(|word| rank.follows(Of) && !word.is(Copula | Power) && word.who.is_none());
    let is_other = |word: Word<'_>| {
        (word.is(Verb | Preposition | Particle) && !word.is(Copula)) || word.who.is_some()
    };
    !between.clone().any(is_other)
        && (rank.language() == Language::Japanese
            || between.any(|word| word.is(Copula | Power | Adverb | Determiner)))
}

/// "A" and "gold" are ranks only where a capital or the next word says so.
fn is_meant_as_rank(rank: Word<'_>) -> bool {
    let text = rank.text();
    let is_graded = rank.precedes(Grade) || rank.before().take(2).any(|word| word.is(Power));
    text.chars().any(is_cjk)
        || is_graded
        || (text.len() > 1
            && (text.starts_with(char::is_uppercase) || rank.follows(Determiner | Copula)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::review::scene::{FIRST, Scene, attribute};
    use crate::story::Claim;

    fn ranked(name: &str, ladder: &str, realm: &str) -> Scene {
        Scene::with(&[name, "赵烈"])
            .earlier(Claim::PowerSystem { tiers: ladder.split(' ').map(str::to_owned).collect() })
            .earlier(attribute(FIRST, Attribute::Realm, realm))
    }

    #[test]
    fn a_stated_rank_is_the_recorded_one() {
        let scene = ranked("沈砚", "炼气期 筑基期 金丹期", "筑基后期");

        scene.assert_flags(
            &RULE,
            &["沈砚已是金丹修士。", "金丹期的沈砚走了进来。", "沈砚收了剑。他的修为不过炼气三层。"],
        );
        scene.assert_quiet(
            &RULE,
            &[
                "沈砚是筑基初期。",
                "沈砚离金丹只差一步。",
                "沈砚是金丹长老的弟子。",
                "沈砚对上了金丹期的赵烈。",
                "沈砚突破到了金丹。沈砚已是金丹修士。",
            ],
        );
        let scene = ranked("Ash", "Iron Silver Gold", "Iron");
        ranked("Ash", "Corporal Captain", "Corporal")
            .assert_flags(&RULE, &["Captain Ash shared out the bread."]);
        scene.assert_flags(&RULE, &["Ash was a Gold-rank hunter.", "As a Silver, Ash could pass."]);
        scene.assert_quiet(
            &RULE,
            &["Ash paid in gold.", "Ash fought a Gold.", "Ash wanted to be a Gold."],
        );
    }

    #[test]
    fn a_breakthrough_counts_from_its_evidence() {
        let scene = ranked("沈砚", "筑基 金丹", "筑基")
            .declare(attribute(FIRST, Attribute::Realm, "金丹"), "丹成");
        scene.assert_quiet(&RULE, &["丹成。沈砚已是金丹修士。"]);
        scene.assert_flags(&RULE, &["沈砚已是金丹修士。丹成。"]);
    }
}
