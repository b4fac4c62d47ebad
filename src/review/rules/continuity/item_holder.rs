//! Someone has or uses a thing that somebody else holds.

use std::collections::BTreeMap;

use crate::msg;
use crate::prose::Class::*;
use crate::prose::{Certainty, Meaning, Mood, Role, Who};
use crate::review::offer::Patch;
use crate::review::{Flag, Offer, Rule, Submission, Word};
use crate::story::{EntityId, Severity};
use crate::text::Language;

pub const RULE: Rule = Rule {
    name: "item-holder",
    // It may have changed hands off the page, so this is never more than an inference.
    severity: Severity::Warning,
    reports: "Someone has or uses a named item that somebody else holds, and no hand-over is shown or declared",
    misses: "An item under another name than its own or a term's alias, common things, and a sentence that names the holder too",
    figures: &[],
    english: "
item-elsewhere = { $name } has { $item } here, but { $holder } holds it.
    .hint = Show the hand-over and declare it, give { $name } something else, or waive this.
",
    chinese: "
item-elsewhere = { $name }在这里拿着{ $item }，但它在{ $holder }手上。
    .hint = 请写出并声明转手的经过，或给{ $name }换一件东西，或用 waive 放行。
",
    check,
};

/// How many sentences back a hand-over may lie that does not name the item.
const HAND_OVER_REACH: usize = 5;

fn check(submission: &Submission<'_>) -> Vec<Flag> {
    let (mut flags, mut holders, mut moved) = (Vec::new(), BTreeMap::new(), Vec::new());
    for word in submission.document.words() {
        let Some(Meaning::Item(index)) = word.name else { continue };
        let Some((item, _)) = submission.roster.items.get(index) else { continue };
        let track = holders.entry(index).or_insert_with(|| submission.holder(item));
        // A declared hand-over says exactly where it happens; any other may be anywhere nearby.
        let is_declared = track.moves();
        if !is_declared && changes_hands(word) {
            moved.push(index);
        }
        if moved.contains(&index) || word.sentence().line.is_some() || word.is_near(Replica, 1, 2) {
            continue;
        }
        let Some((user, certainty)) = user(word).and_then(Who::clear) else { continue };
        let held = track
            .conflict(&word.sentence().span, |holder| holder.is_some_and(|holder| holder != user));
        let Some((holder, since)) = held.and_then(|state| Some((state.value?, &state.since)))
        else {
            continue;
        };
        // With the holder close by, a pronoun may well mean them.
        let is_holder = |other: &Word<'_>| other.who.and_then(Who::person) == Some(holder);
        let acts = |other: Word<'_>| {
            other.role == Role::Subject && other.clause().classes.is_disjoint(Copula | Negation)
        };
        let is_close =
            certainty < Certainty::Named && word.neighbours(3, 0).filter(is_holder).any(acts);
        if is_close || word.neighbours(0, 0).any(|other| is_holder(&other)) {
            continue;
        }
        let (name, holder) = (submission.name(user), submission.name(holder));
        let flag = submission.slip(
            word,
            (user, certainty),
            msg!("item-elsewhere", name = name, item = item, holder = holder),
        );
        let offer =
            Offer::character(name, Some(Patch::Gain([item.clone()])), submission.sentence_of(word));
        flags.extend(flag.map(|flag| {
            flag.because(since, msg!("fact-gains", name = holder, entry = item)).offering(offer)
        }));
    }
    flags
}

fn changes_hands(item: Word<'_>) -> bool {
    let mut earlier = item.neighbours(HAND_OVER_REACH, 0);
    // That somebody passes a thing on does not say how they came by it.
    let own = user(item).and_then(Who::person);
    let is_own = |verb: Word<'_>| {
        verb.is(Give) && own.is_some() && verb.clause().subject.and_then(Who::person) == own
    };
    earlier.any(|word| word.is(Give | Take) && word.mood != Mood::Negated && !is_own(word))
}

/// Who has the item in hand, or about them.
fn user(item: Word<'_>) -> Option<Who<EntityId>> {
    let mut clause = item.before().chain(item.after());
    if clause.clone().any(|word| {
        (word.is(See | Witness) && !word.is(Handle))
            || (word.is(Threat) && item.before().next().is_none_or(|first| first.is(Determiner)))
    }) {
        return None;
    }
    let owner = item
        .before()
        .take(3)
        .take_while(|word| !word.is(Verb | Preposition | Particle))
        .find(|word| word.role == Role::Possessor);
    if let Some(owner) = owner {
        return owner.who;
    }
    let verbs_follow =
        item.language() == Language::Japanese || item.before().any(|word| word.is(Preposition));
    let mut verbs = item.before().chain(item.after().filter(|_| verbs_follow));
    let handled =
        verbs.find(|word| word.is(Handle | Raise) && word.mood == Mood::Real).and_then(Word::doer);
    let kept = || {
        let place = clause.find(|word| word.is(Pocket))?;
        place.owner().or_else(|| item.after().find(|word| word.role == Role::Possessor)?.who)
    };
    // 他一拍储物袋，飞剑激射而出.
    let summoned = || {
        item.earlier_in_sentence()
            .find(|word| word.is(Pocket | Handle))
            .filter(|_| item.before().next().is_none())?
            .clause()
            .subject
    };
    handled.or_else(kept).or_else(summoned)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::review::scene::{FIRST, SECOND, Scene};
    use crate::story::{Claim, List};

    fn gains(character: EntityId, item: &str) -> Claim {
        Claim::Gains { character, list: List::Items, entry: item.to_owned(), unique: true }
    }

    #[test]
    fn only_its_holder_uses_a_thing() {
        let scene = Scene::with(&["赵烈", "沈砚"]).earlier(gains(FIRST, "青霜剑"));
        scene.assert_flags(
            &RULE,
            &["沈砚拔出青霜剑。", "沈砚翻身下马。青霜剑就挂在他腰间。", "沈砚把青霜剑横在身前。"],
        );
        scene.assert_quiet(
            &RULE,
            &[
                "赵烈拔出青霜剑。",
                "沈砚盯着青霜剑。",
                "沈砚想拿青霜剑。",
                "“借你。”赵烈说。沈砚拔出青霜剑。",
                "沈砚说：“青霜剑在我手里就好了。”",
            ],
        );
        let scene = Scene::with(&["Ash", "Mara"]).earlier(gains(FIRST, "the Ember Key"));
        scene.assert_flags(&RULE, &["Mara drew the Ember Key from her pocket."]);
        scene.assert_quiet(
            &RULE,
            &["Mara looked at the Ember Key.", "Ash handed it over. Mara pocketed the Ember Key."],
        );
    }

    #[test]
    fn a_declared_hand_over_counts_from_its_evidence() {
        let scene = Scene::with(&["赵烈", "沈砚"])
            .earlier(gains(FIRST, "青霜剑"))
            .declare(gains(SECOND, "青霜剑"), "剑换了主人");
        scene.assert_quiet(&RULE, &["赵烈拔出青霜剑。剑换了主人。沈砚拔出青霜剑。"]);
        scene
            .assert_flags(&RULE, &["沈砚拔出青霜剑。剑换了主人。", "剑换了主人。赵烈拔出青霜剑。"]);
    }
}
