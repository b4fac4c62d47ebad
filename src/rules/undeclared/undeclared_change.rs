//! The prose shows a death, a breakthrough or a hand-over, and no delta records it.

use std::collections::BTreeMap;

use crate::prose::Class::*;
use crate::prose::{Frame, Meaning, Role, Tokens, Who};
use crate::rules::prelude::*;
use crate::rules::suggested_fix::Patch;
use crate::rules::track::Track;
use crate::story::Status;
use crate::text::Message;

pub const RULE: Rule = Rule {
    name: "undeclared-change",
    severity: Severity::Warning,
    reports: "Someone on file seems to die, rise in rank or be given a named item, and the chapter declares no such change",
    misses: "Changes that are told in speech, or only implied",
    thresholds: &[],
    english: "
death-undeclared = { $name } seems to die here, and is still on file as alive.
    .hint = Declare the death, or later chapters will treat them as alive. If { $name } survives, waive this.
advance-undeclared = { $name } seems to reach { $rank } here, and that is not declared.
    .hint = Declare it, or waive this.
gift-undeclared = { $item } seems to pass to { $name } here, and that is not declared.
    .hint = Declare it. If it is only lent for the scene, waive this.
",
    chinese: "
death-undeclared = { $name }似乎在这里死了，但人物卡上还活着。
    .hint = 请补登记，否则后面的章节还会把此人当作活人。若{ $name }没有死，请豁免（waive）。
advance-undeclared = { $name }似乎在这里晋入{ $rank }，但没有登记。
    .hint = 请补登记。若并没有突破，请豁免（waive）。
gift-undeclared = { $item }似乎在这里到了{ $name }手上，但没有登记。
    .hint = 请补登记。若只是当场借用，请豁免（waive）。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let narration = submission.document.narration().filter(|word| word.frame() != Frame::Suspended);
    let mut holders = BTreeMap::new();
    let findings = narration.filter_map(|word| {
        let (person, message, patch) = match word.name {
            Some(Meaning::Rank(tier)) => advance(submission, word, tier)?,
            Some(Meaning::Item(index)) => {
                let (item, _) = submission.roster.items.get(index)?;
                let track = holders.entry(index).or_insert_with(|| submission.holder(item));
                gift(submission, word, item, track)?
            }
            _ => death(submission, word)?,
        };
        let sentence = submission.sentence_of(word);
        let identity = if let Patch::Gain([item]) = &patch { item.clone() } else { String::new() };
        let fix = SuggestedFix::character(submission.name(person), Some(patch), sentence);
        let finding = RawFinding::new(message).about(person).quoting(sentence);
        Some(finding.identified_by(&identity).with_fix(fix))
    });
    findings.collect()
}

type Change = (EntityId, Message, Patch);

fn death(submission: &Submission<'_>, verb: Word<'_>) -> Option<Change> {
    let victim = if verb.is(Die) && !verb.describes_noun() {
        verb.clause().subject.or(verb.clause().topic.filter(|_| verb.clause().has(Body)))
    } else if verb.is(Kill)
        && verb.language().is_chinese()
        && verb.since_subject().has(Passive)
        && verb.after().all(|word| word.who.is_none())
    {
        verb.clause().subject
    } else if verb.is(Kill) {
        let object = if verb.is_japanese() {
            verb.before().nth(1)
        } else {
            verb.after().find(|word| !word.is(Aspect))
        };
        object.filter(|object| object.role == Role::Object)?.who
    } else {
        None
    };
    let (person, _) = victim?.likely()?;
    let is_declared = submission
        .claims()
        .any(|claim| matches!(claim, Claim::Status { character, .. } if *character == person));
    let is_alive =
        submission.before.cards.get(&person).is_some_and(|card| card.status != Status::Dead);
    let message = msg!("death-undeclared", name = submission.name(person));
    (is_alive && !is_declared).then_some((person, message, Patch::Status(Status::Dead)))
}

fn advance(submission: &Submission<'_>, rank: Word<'_>, tier: usize) -> Option<Change> {
    let (person, _) = rank.promoted()?.likely()?;
    let world = &submission.roster.world;
    let recorded = submission.before.cards.get(&person)?.attribute(Attribute::Realm);
    let is_higher =
        recorded.is_none_or(|realm| world.tier(realm).is_some_and(|recorded| tier > recorded));
    let is_declared = submission.claims().any(|claim| {
        matches!(claim, Claim::Attribute { attribute: Attribute::Realm, .. })
            && claim.character() == Some(person)
    });
    let rank = world.power_system.get(tier).filter(|_| is_higher && !is_declared)?;
    let message = msg!("advance-undeclared", name = submission.name(person), rank = rank);
    Some((person, message, Patch::Realm(rank.clone())))
}

fn gift(
    submission: &Submission<'_>,
    word: Word<'_>,
    item: &str,
    track: &Track<Option<EntityId>>,
) -> Option<Change> {
    // The verb may be in the next clause: 取下玉佩，递给了他.
    let next_verb = word
        .later_in_sentence()
        .skip_while(|next| !next.is(Pause))
        .skip(1)
        .find(|next| !next.is(Adverb | Adverbial));
    let mut sentence = word.before().chain(word.after()).chain(next_verb);
    let verb = sentence.find(|verb| {
        verb.is(Give | Take) && verb.frame() != Frame::Suspended && !verb.describes_noun()
    })?;
    let holder = *track.values().next().filter(|_| !track.has_changes())?;
    let others = verb
        .after()
        .chain(verb.before())
        .filter(|other| other.role != Role::Subject)
        .filter_map(|other| other.who);
    let taker = verb.clause().subject.filter(|_| verb.is(Take));
    let mut candidates = taker.into_iter().chain(others.filter(|_| verb.is(Give)));
    let (person, _) = candidates.find(|who| who.person() != holder).and_then(Who::likely)?;
    let message = msg!("gift-undeclared", name = submission.name(person), item = item);
    Some((person, message, Patch::Gain([item.to_owned()])))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    fn scene() -> Scene {
        Scene::new(&RULE, &["赵烈", "沈砚"])
            .earlier(power_system("筑基 金丹"))
            .earlier(attribute(SECOND, Attribute::Realm, "筑基"))
            .earlier(gains(FIRST, "青霜剑"))
    }

    #[test]
    fn each_change_comes_with_its_delta() {
        for (text, name, patch) in [
            ("赵烈咳出一口血，咽了气。", "赵烈", Patch::Status(Status::Dead)),
            ("沈砚一剑杀了赵烈。", "赵烈", Patch::Status(Status::Dead)),
            ("赵烈被沈砚一剑斩首。", "赵烈", Patch::Status(Status::Dead)),
            ("沈砚终于突破到了金丹。", "沈砚", Patch::Realm("金丹".to_owned())),
            ("赵烈把青霜剑交给沈砚。", "沈砚", Patch::Gain(["青霜剑".to_owned()])),
            ("沈砚接过青霜剑。", "沈砚", Patch::Gain(["青霜剑".to_owned()])),
        ] {
            let fixes: Vec<_> =
                scene().findings(text).into_iter().map(|finding| finding.fix).collect();
            assert_eq!(fixes, [Some(SuggestedFix::character(name, Some(patch), text))]);
        }
    }

    #[test]
    fn what_is_declared_feared_or_figurative_is_left_alone() {
        scene().assert_quiet(&[
            "赵烈差点死了。",
            "赵烈累死了。",
            "沈砚想突破到金丹。",
            "沈砚杀了赵烈的马。",
            "赵烈不肯把青霜剑交给沈砚。",
        ]);
        scene().declare(status(Status::Dead), "").assert_quiet(&["赵烈咽了气。"]);
    }
}
