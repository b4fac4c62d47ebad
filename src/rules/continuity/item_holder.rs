//! Someone has or uses a thing that somebody else holds.

use std::collections::{BTreeMap, BTreeSet};

use crate::prose::Class::*;
use crate::prose::{Certainty, Meaning, Role};
use crate::rules::prelude::*;
use crate::rules::suggested_fix::Patch;
use crate::rules::track::Track;

pub const RULE: Rule = Rule {
    name: "item-holder",
    // The item may have changed hands off the page, so this only warns.
    severity: Severity::Warning,
    reports: "Someone has or uses a named item that somebody else holds, and no hand-over is shown or declared. Each person and item is reported once in a chapter",
    misses: "An item that is called by neither its name nor a declared alias, things that are not unique, and sentences that also name the holder",
    thresholds: &[],
    english: "
item-elsewhere = { $name } has { $item } here, but { $holder } holds it.
    .hint = Show the hand-over and declare it, give { $name } something else, or waive this.
",
    chinese: "
item-elsewhere = { $name }在这里拿着{ $item }，但它在{ $holder }手上。
    .hint = 请写出转手的经过并登记，或给{ $name }换一件东西。若是有意这样写，请豁免（waive）。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let mut findings = Vec::new();
    let mut holders = BTreeMap::new();
    let mut moved = BTreeSet::new();
    for word in submission.document.words() {
        let Some(Meaning::Item(index)) = word.name else { continue };
        let Some((item, _)) = submission.roster.items.get(index) else { continue };
        let track = holders.entry(index).or_insert_with(|| submission.holder(item));
        // A declared hand-over says exactly where it happens; any other may be anywhere nearby.
        if !track.has_changes() && word.follows_hand_over() {
            moved.insert(index);
        }
        if !moved.contains(&index) && word.is_narrated() && !word.is_near(Replica, 1, 2) {
            findings.extend(misplaced(submission, word, item, track));
        }
    }
    // One hand-over would mend every later sentence too.
    let mut reported = Vec::new();
    findings.retain(|finding: &RawFinding| {
        let is_new = !reported.contains(&finding.message);
        reported.extend(is_new.then(|| finding.message.clone()));
        is_new
    });
    findings
}

fn misplaced(
    submission: &Submission<'_>,
    word: Word<'_>,
    item: &str,
    track: &Track<Option<EntityId>>,
) -> Option<RawFinding> {
    let (user, certainty) = word.item_user()?.likely()?;
    let state = track
        .conflict(&word.sentence().span, |holder| holder.is_some_and(|holder| holder != user))?;
    let is_holder = |other: &Word<'_>| other.person() == state.value;
    // With the holder acting close by, a pronoun may well mean them.
    let acts =
        |other: Word<'_>| other.role == Role::Subject && !other.clause().has(Copula | Negation);
    let is_close =
        certainty < Certainty::Named && word.neighbours(3, 0).filter(is_holder).any(acts);
    if is_close || word.neighbours(0, 0).any(|other| is_holder(&other)) {
        return None;
    }
    let (name, holder) = (submission.name(user), submission.name(state.value?));
    let message = msg!("item-elsewhere", name = name, item = item, holder = holder);
    let finding = submission.finding_at(word, (user, certainty), message)?;
    let patch = Patch::Gain([item.to_owned()]);
    let fix = SuggestedFix::character(name, Some(patch), submission.sentence_of(word));
    let fact = msg!("fact-gains", name = holder, entry = item);
    Some(finding.citing_fact(&state.since, fact).with_fix(fix))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn only_its_holder_uses_a_thing() {
        let scene = Scene::new(&RULE, &["赵烈", "沈砚"]).earlier(gains(FIRST, "青霜剑"));
        scene.assert_reports(&[
            "沈砚拔出青霜剑。",
            "沈砚翻身下马。青霜剑就挂在他腰间。",
            "沈砚把青霜剑横在身前。",
        ]);
        scene.assert_quiet(&[
            "赵烈拔出青霜剑。",
            "沈砚盯着青霜剑。",
            "沈砚想拿青霜剑。",
            "“借你。”赵烈说。沈砚拔出青霜剑。",
            "沈砚说：“青霜剑在我手里就好了。”",
        ]);
        let scene = Scene::new(&RULE, &["Ash", "Mara"]).earlier(gains(FIRST, "the Ember Key"));
        scene.assert_reports(&["Mara drew the Ember Key from her pocket."]);
        scene.assert_quiet(&[
            "Mara looked at the Ember Key.",
            "Ash handed it over. Mara pocketed the Ember Key.",
        ]);
    }

    #[test]
    fn a_declared_hand_over_counts_from_its_evidence() {
        let scene = Scene::new(&RULE, &["赵烈", "沈砚"])
            .earlier(gains(FIRST, "青霜剑"))
            .declare(gains(SECOND, "青霜剑"), "剑换了主人");
        scene.assert_quiet(&["赵烈拔出青霜剑。剑换了主人。沈砚拔出青霜剑。"]);
        scene.assert_reports(&["沈砚拔出青霜剑。剑换了主人。", "剑换了主人。赵烈拔出青霜剑。"]);
    }

    #[test]
    fn a_thing_that_is_parried_or_spoken_of_is_not_held() {
        let scene = Scene::new(&RULE, &["赵烈", "沈砚"]).earlier(gains(FIRST, "青霜剑"));
        scene.assert_quiet(&[
            "沈砚举刀挡住青霜剑。",
            "沈砚提起青霜剑的来历。",
            "沈砚摸着被青霜剑划破的袖子。",
        ]);
        scene.assert_reports(&[
            "小二递上一壶酒。沈砚拔出青霜剑。",
            "沈砚拔出青霜剑。沈砚举起青霜剑。",
        ]);
        let scene = Scene::new(&RULE, &["Ash", "Mara"]).earlier(gains(FIRST, "Frostbite"));
        scene.assert_quiet(&["Mara raised a stool against Frostbite."]);
    }
}
