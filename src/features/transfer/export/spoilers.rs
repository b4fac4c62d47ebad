//! What an export leaves out: plans for later chapters, and hidden secrets.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::i18n::Redactor;
use crate::manuscript::Edition;
use crate::story::{Claim, EntityId, Fact};

fn fact_lists(edition: &mut Edition) -> impl Iterator<Item = &mut Vec<Fact>> {
    let of_chapters = edition.chapters.iter_mut().map(|chapter| &mut chapter.facts);
    of_chapters.chain([&mut edition.ledgers.canon])
}

/// Drops how an unfinished volume is to go on, and the answers to debts that are still open.
pub fn remove_later_plot(edition: &mut Edition) {
    let last = edition.chapters.iter().rev().find_map(|chapter| chapter.name.number()).unwrap_or(0);
    let closed =
        fact_lists(edition).flatten().filter(|fact| matches!(fact.claim, Claim::Closed { .. }));
    let closed: BTreeSet<_> = closed.filter_map(|fact| fact.claim.debt()).collect();
    for division in edition.divisions.iter_mut().filter(|division| !division.is_over_by(last)) {
        (division.board, division.hook, division.archived) = (None, None, false);
    }
    for fact in fact_lists(edition).flatten() {
        if let Claim::Planted { debt, terms } = &mut fact.claim {
            terms.real_explanation.take_if(|_| !closed.contains(debt));
        }
    }
    let debts = edition.ledgers.views.get_mut("foreshadowing").and_then(Value::as_array_mut);
    for debt in debts.into_iter().flatten() {
        if debt["paidChapter"].is_null() && debt["droppedChapter"].is_null() {
            debt["realExplanation"] = Value::Null;
        }
    }
}

/// Drops the facts that give a secret away, and redacts it in every other text but the chapters'.
pub fn remove_secrets(edition: &mut Edition, redactor: &Redactor, names: &HashMap<EntityId, &str>) {
    for facts in fact_lists(edition) {
        facts.retain_mut(|fact| !gives_away(fact, redactor, names));
    }
    let summaries = edition.chapters.iter_mut().flat_map(|chapter| {
        let titles = usize::from(chapter.head.title.is_some());
        chapter.head.texts_mut().skip(titles)
    });
    let plans = edition.divisions.iter_mut().flat_map(|division| {
        let board = division.board.iter_mut().flat_map(|board| board.texts_mut());
        division.hook.iter_mut().chain(board)
    });
    let others = strings(&mut edition.ledgers.views).into_iter().chain(&mut edition.meta.logline);
    summaries.chain(plans).chain(others).for_each(|text| redactor.redact_field("", text));
}

/// A value is read together with whose it is, which is how "role: traitor" gives a secret away.
fn gives_away(fact: &mut Fact, redactor: &Redactor, names: &HashMap<EntityId, &str>) -> bool {
    if fact.claim.secret().is_some_and(|secret| redactor.hides(secret)) {
        return true;
    }
    let mut subjects: Vec<_> =
        fact.claim.entities().filter_map(|id| names.get(&id).copied()).collect();
    let is_named = subjects.iter().any(|name| redactor.redact(name) != *name);
    if let Claim::Detail { field, part, .. } = &fact.claim {
        subjects.extend(part.iter().chain([field]).map(String::as_str));
    }
    let subject = subjects.join(" ");
    let mut texts = fact.claim.texts_mut().into_iter().chain(&mut fact.reason);
    is_named || texts.any(|text| redactor.redact_about(&subject, text) != *text)
}

fn strings(value: &mut Value) -> Vec<&mut String> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter_mut().flat_map(strings).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
