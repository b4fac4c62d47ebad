//! The prose shows a death, a breakthrough or a hand-over, and no delta records it.

use std::collections::BTreeMap;

use crate::prose::Class::*;
use crate::prose::{Certainty, Frame, Meaning, Role, Who, outside_panels};
use crate::rules::prelude::*;
use crate::rules::suggested_fix::Patch;
use crate::rules::track::Track;
use crate::story::Status;
use crate::text::Message;

pub const RULE: Rule = Rule {
    name: "undeclared-change",
    severity: Severity::Warning,
    reports: "Someone on file seems to die, rise in rank or be given a named item, and the chapter declares no such change. The finding has `deltas` to send back only if the sentence itself says who, and the item is not just lent or picked up",
    misses: "Changes that are told in speech, or only implied. A death after which the person still speaks or acts in the chapter",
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

/// Bounds the work of reading on to the end of the chapter after each change.
const MAX_CHANGES: usize = 50;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let narration = submission.document.narration().filter(|word| word.frame() != Frame::Suspended);
    let mut holders = BTreeMap::new();
    let changes = narration.filter_map(|word| {
        let change = match word.name {
            Some(Meaning::Rank(tier)) => advance(submission, word, tier)?,
            Some(Meaning::Item(index)) => {
                let (item, _) = submission.roster.items.get(index)?;
                let track = holders.entry(index).or_insert_with(|| submission.holder(item));
                gift(submission, word, item, track)?
            }
            _ => death(submission, word)?,
        };
        Some((word, change))
    });
    let lasting = changes.take(MAX_CHANGES).filter(|(word, change)| match change.patch {
        Patch::Status(_) => !lives_on(submission, *word, change.person),
        Patch::Gain(_) => !passes_on(submission, *word, change.person),
        _ => true,
    });
    let findings = lasting.map(|(word, Change { person, message, patch, is_sure })| {
        let sentence = submission.sentence_of(word);
        let identity = if let Patch::Gain([item]) = &patch { item.clone() } else { String::new() };
        let fix = SuggestedFix::character(submission.name(person), Some(patch), sentence);
        let finding = RawFinding::new(message).about(person).quoting(sentence);
        let finding = finding.identified_by(&identity);
        if is_sure { finding.with_fix(fix) } else { finding }
    });
    // Of the sentences that tell of one change, the first is kept, so the surest must lead.
    let mut findings: Vec<_> = findings.collect();
    findings.sort_by_key(|finding| finding.fix.is_none());
    findings
}

struct Change {
    person: EntityId,
    message: Message,
    patch: Patch,
    /// Whether the patch is safe to send back unread.
    is_sure: bool,
}

fn death(submission: &Submission<'_>, verb: Word<'_>) -> Option<Change> {
    let (person, _) = verb.victim()?.likely()?;
    let is_declared = submission
        .claims()
        .any(|claim| matches!(claim, Claim::Status { character, .. } if *character == person));
    let is_alive =
        submission.before.cards.get(&person).is_some_and(|card| card.status != Status::Dead);
    let message = msg!("death-undeclared", name = submission.name(person));
    if !is_alive || is_declared {
        return None;
    }
    // A wrong death would block every later chapter that has them, so a pronoun is not enough.
    // Nor is a game's notice, since players come back.
    let is_sure = verb.neighbours(0, 0).any(|word| word.named_person() == Some(person))
        && outside_panels(submission.document.text, &verb.span).next().is_some();
    Some(Change { person, message, patch: Patch::Status(Status::Dead), is_sure })
}

/// Whether `person` speaks or acts under their own name later in the chapter.
fn lives_on(submission: &Submission<'_>, death: Word<'_>, person: EntityId) -> bool {
    let (document, end) = (submission.document, death.sentence().span.end);
    let named = Who::Known(person, Certainty::Named);
    let mut lines = document.lines.iter().filter(|line| line.frame != Frame::Suspended);
    let mut verbs = document
        .narration()
        .filter(|word| word.span.start >= end && word.frame() != Frame::Suspended);
    lines.any(|line| line.span.start >= end && line.speaker == Some(named))
        || verbs.any(|verb| !verb.is(Posture) && verb.actors().any(|who| who == named))
}

/// Whether somebody other than `person` is the last to use `item` in the chapter.
fn passes_on(submission: &Submission<'_>, item: Word<'_>, person: EntityId) -> bool {
    let is_later =
        |word: &Word<'_>| word.name == item.name && word.span.start >= item.sentence().span.end;
    let users = submission
        .document
        .narration()
        .filter(is_later)
        .filter_map(|word| word.item_user()?.likely());
    users.last().is_some_and(|(user, _)| user != person)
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
    let name = world.power_system.get(tier).filter(|_| is_higher && !is_declared)?;
    let message = msg!("advance-undeclared", name = submission.name(person), rank = name);
    let staged = rank.with_stage().map(|span| submission.document.slice(&span));
    let realm = staged.filter(|staged| world.tier(staged) == Some(tier)).unwrap_or(name);
    let is_sure = rank.neighbours(0, 0).any(|word| word.person() == Some(person));
    Some(Change { person, message, patch: Patch::Realm(realm.to_owned()), is_sure })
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
    let (person, certainty) =
        candidates.find(|who| who.person() != holder).and_then(Who::likely)?;
    // "He picked it up", with the holder about, is more likely the holder.
    let is_holder = |other: Word<'_>| holder.is_some() && other.person() == holder;
    let is_named = certainty == Certainty::Named;
    if verb.is(Borrow) && verb.is(Take) && !is_named && word.neighbours(8, 8).any(is_holder) {
        return None;
    }
    let message = msg!("gift-undeclared", name = submission.name(person), item = item);
    let is_sure = is_named && !verb.is(Borrow);
    Some(Change { person, message, patch: Patch::Gain([item.to_owned()]), is_sure })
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

    #[test]
    fn the_one_who_dies_is_not_the_killer() {
        let scene = Scene::new(&RULE, &["赵烈", "沈砚", "Ash", "Mara", "蓮司", "千鶴"]);
        let alive = |id| Claim::Status { character: EntityId(id), status: Status::Active };
        let scene = (1..=6).map(alive).fold(scene, Scene::earlier);
        for (text, victim) in [
            ("沈砚一掌将赵烈击毙。", "赵烈"),
            ("沈硯把趙烈殺了。", "赵烈"),
            ("沈砚将赵烈一剑毙命。", "赵烈"),
            ("赵烈中了一箭，当场毙命。", "赵烈"),
            ("赵烈死在了雪地里。", "赵烈"),
            ("赵烈被毒死了。", "赵烈"),
            ("Mara killed Ash.", "Ash"),
            ("Ash drowned in the weir.", "Ash"),
            ("Ash died at dawn.", "Ash"),
            ("千鶴は蓮司を殺した。", "蓮司"),
        ] {
            let fixes: Vec<_> =
                scene.findings(text).into_iter().map(|finding| finding.fix).collect();
            let fix = SuggestedFix::character(victim, Some(Patch::Status(Status::Dead)), text);
            assert_eq!(fixes, [Some(fix)], "{text}");
        }
        scene.assert_quiet(&[
            "沈砚一剑毙命。",
            "沈砚一刀劈下，当场毙命。",
            "沈砚将那刺客一剑毙命。",
            "沈砚派人杀了马匪。",
            "沈砚让人毒死了老鼠。",
            "沈砚派去的探子死了。",
            "野猪被斩杀之后沈砚才下树。",
            "沈砚把门闩卡死了。",
            "沈砚牺牲了午觉。",
            "沈砚咽了气。沈砚说：“骗你的。”",
            "Mara drowned the fire.",
            "千鶴は賊を殺した。",
        ]);
    }

    #[test]
    fn a_delta_is_offered_only_where_it_is_sure() {
        let fixes = |text| {
            scene().findings(text).into_iter().map(|finding| finding.fix).collect::<Vec<_>>()
        };
        for text in ["赵烈倒下。他咽了气。", "【击杀赵烈，获得经验】", "赵烈把青霜剑借给沈砚。"]
        {
            assert_eq!(fixes(text), [None], "{text}");
        }
        let text = "沈砚突破到了金丹初期。";
        let patch = Patch::Realm("金丹初期".to_owned());
        assert_eq!(fixes(text), [Some(SuggestedFix::character("沈砚", Some(patch), text))]);
        scene().assert_quiet(&[
            "沈砚助师妹突破到了金丹。",
            "沈砚成了金丹修士的弟子。",
            "沈砚翻看突破金丹的心得。",
            "沈砚接过青霜剑。赵烈收起青霜剑。",
        ]);
    }
}
