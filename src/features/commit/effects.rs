//! Notices about a commit's side effects.

use std::collections::BTreeSet;

use super::Attempt;
use crate::book::{Reader, Result, some_of};
use crate::features::brief;
use crate::features::check::Examined;
use crate::msg;
use crate::story::{Claim, EntityKind, Fact};

/// Tells the writer what the commit does that they did not spell out.
pub fn report_effects(book: &Reader, attempt: &Attempt<'_>, examined: &Examined) -> Result<()> {
    let Attempt { request, place, .. } = *attempt;
    let slot = &place.chapter.slot;
    let standing: BTreeSet<_> = examined.facts.iter().map(|fact| fact.id).collect();
    let describe = |wanted: &dyn Fn(&Fact) -> bool| -> Result<Vec<_>> {
        let listed = examined
            .stored
            .iter()
            .filter(|fact| wanted(fact) && !matches!(fact.claim, Claim::Appears { .. }));
        Ok(some_of(listed.map(|fact| book.describe_with_id(fact)).collect::<Result<_>>()?))
    };
    let orphaned: BTreeSet<_> = examined.orphaned.iter().map(|fact| fact.id).collect();
    let lost = describe(&|fact| orphaned.contains(&fact.id))?;
    let replaced = describe(&|fact| !standing.contains(&fact.id) && !orphaned.contains(&fact.id))?;
    let unchecked = describe(&|fact| {
        !request.is_by_author
            && attempt.text_is_new()
            && fact.evidence.is_none()
            && examined.carried.contains(&fact.id)
    })?;
    let newcomers = examined.newcomers.values().filter(|(kind, _)| *kind == EntityKind::Character);
    let newcomers = some_of(newcomers.map(|(_, name)| name).collect());
    let stale = match &request.receipt {
        Some(receipt) => *receipt != brief::receipt(book, slot)?,
        None => false,
    };
    let replaces_draft = attempt.text_is_new()
        && !attempt.leaves_draft
        && attempt.written_draft().is_some_and(|draft| draft.text != attempt.text);
    let unhides = examined.stored.iter().filter_map(|fact| fact.claim.hidden_secret()).any(|id| {
        !examined
            .facts
            .iter()
            .any(|fact| matches!(fact.claim, Claim::Secret { secret, .. } if secret == id))
    });
    let beside = describe(&|fact| examined.joined.contains(&fact.id))?;
    let notices = [
        unhides.then(|| msg!("secret-unhidden")),
        (!beside.is_empty()).then(|| msg!("facts-kept-beside", facts = beside)),
        (!lost.is_empty()).then(|| msg!("facts-retracted", facts = lost)),
        (!replaced.is_empty()).then(|| msg!("facts-replaced", facts = replaced)),
        (!unchecked.is_empty()).then(|| msg!("facts-without-evidence", facts = unchecked)),
        (!newcomers.is_empty()).then(|| msg!("new-people", names = newcomers)),
        (examined.facts.is_empty() && place.chapter.revision == 0).then(|| msg!("no-facts")),
        stale.then(|| msg!("receipt-stale")),
        replaces_draft.then(|| msg!("draft-superseded")),
    ];
    book.notify_all(notices.into_iter().flatten());
    Ok(())
}
