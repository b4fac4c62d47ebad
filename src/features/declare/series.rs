//! Telling apart a chapter's several changes of one thing, so that declaring one spares the others.

use std::collections::{BTreeMap, BTreeSet};

use super::Declared;
use crate::msg;
use crate::story::{Attribute, Claim, Evidence, Fact, FactId, FactKey};
use crate::text::Message;

type Likeness<'a> = &'a dyn Fn(&Fact, &Declared) -> bool;

/// The facts on file that stand although their key is declared again.
#[derive(Default)]
pub struct Spared {
    pub facts: BTreeSet<FactId>,
    /// Those of them that a new change is added to.
    pub joined: BTreeSet<FactId>,
}

impl Spared {
    pub fn among(kept: &[Fact], declared: &[Declared], notices: &mut Vec<Message>) -> Self {
        let mut series: BTreeMap<FactKey, (Vec<&Fact>, Vec<&Declared>)> = BTreeMap::new();
        for new in declared {
            series.entry(new.claim.key()).or_default().1.push(new);
        }
        for old in kept {
            series.entry(old.claim.key()).and_modify(|(olds, _)| olds.push(old));
        }
        let mut spared = Self::default();
        // Items are declared as a whole list, which already has what is kept of them.
        series.retain(|key, (olds, _)| !olds.is_empty() && !matches!(key, FactKey::Items(_)));
        for (key, (olds, news)) in series {
            spared.add(&key, olds, news, notices);
        }
        spared
    }

    fn add(
        &mut self,
        key: &FactKey,
        mut olds: Vec<&Fact>,
        mut news: Vec<&Declared>,
        notices: &mut Vec<Message>,
    ) {
        let adds_up = matches!(key, FactKey::Quantity(..) | FactKey::Event(_));
        let is_placed = |new: &&Declared| new.support.offset().is_some();
        // A value with no evidence says how things stand after the chapter.
        if !adds_up && !news.iter().any(is_placed) {
            return;
        }
        let is_alone = olds.len() == 1;
        let likenesses: [Likeness<'_>; 4] = [
            &|old, new| overlap(old, new) && old.claim == new.claim,
            &|old, new| overlap(old, new) && is_gain(&old.claim) == is_gain(&new.claim),
            &overlap,
            &|old, new| old.claim == new.claim && (adds_up || is_alone || old.offset().is_none()),
        ];
        // Each declaration takes the place of the fact that is most like it.
        for is_like in likenesses {
            news.retain(|new| {
                let place = olds.iter().position(|old| is_like(old, new));
                notices.extend(place.and_then(|place| requoted(olds.remove(place), new)));
                place.is_none()
            });
        }
        if news.iter().all(|new| is_bare_balance(&new.claim)) && !news.is_empty() {
            // It states what the changes come to.
            olds.retain(|old| matches!(old.claim, Claim::Quantity { balance: None, .. }));
        } else if !news.is_empty() {
            let is_added = changes_often(key) && news.iter().all(is_placed);
            olds.retain(|old| is_added && old.offset().is_some());
            self.joined.extend(olds.iter().map(|old| old.id));
        }
        self.facts.extend(olds.iter().map(|old| old.id));
    }
}

/// Whether a chapter may well change it more than once. Of anything else, a new value is a correction.
fn changes_often(key: &FactKey) -> bool {
    matches!(
        key,
        FactKey::Status(_)
            | FactKey::Attribute(_, Attribute::Realm | Attribute::Location | Attribute::Condition)
            | FactKey::Entry(..)
            | FactKey::Relationship(..)
            | FactKey::Hinted(_)
            | FactKey::Quantity(..)
    )
}

/// Whether two passages have nothing in common. `None` unless both are in the text.
pub fn are_apart(one: Option<&Evidence>, other: Option<&Evidence>) -> Option<bool> {
    let span =
        |evidence: Option<&Evidence>| Some((evidence?.at?, evidence?.at? + evidence?.quote.len()));
    let ((start, end), (other_start, other_end)) = span(one).zip(span(other))?;
    Some(end <= other_start || other_end <= start)
}

fn overlap(old: &Fact, new: &Declared) -> bool {
    are_apart(old.evidence.as_ref(), new.support.evidence.as_ref()) == Some(false)
}

fn is_gain(claim: &Claim) -> bool {
    matches!(claim, Claim::Quantity { change: Some(change), .. } if *change > 0.0)
}

fn is_bare_balance(claim: &Claim) -> bool {
    matches!(claim, Claim::Quantity { change: None, .. })
}

/// The same sum at another place is more often the same change quoted anew than a second one.
fn requoted(old: &Fact, new: &Declared) -> Option<Message> {
    let Claim::Quantity { name, change: Some(change), .. } = &new.claim else { return None };
    are_apart(old.evidence.as_ref(), new.support.evidence.as_ref())?
        .then(|| msg!("quantity-requoted", name = name, change = format!("{change:+}")))
}
