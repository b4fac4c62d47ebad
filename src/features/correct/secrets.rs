//! Correcting a secret and who knows it, or recording one.

use super::{Correction, apply, fact_gone, in_story_order};
use crate::book::{Result, Writer};
use crate::features::declare::identify;
use crate::story::{ChapterName, Claim, EntityId, EntityKind, Mode, PlacedFact, Position};

/// Only what the author changed.
#[derive(Default)]
pub struct SecretEdit {
    pub fact: String,
    pub is_new: bool,
    /// Where new people learn it, and where a new secret is recorded. By default, the last chapter.
    pub from: Option<ChapterName>,
    pub hidden: Option<bool>,
    pub reveal_at: Option<Option<u32>>,
    pub tells: Option<Vec<String>>,
    pub added: Vec<String>,
    /// Those who were wrongly said to know it.
    pub removed: Vec<String>,
}

pub fn correct_secret(book: &mut Writer, edit: &SecretEdit) -> Result<()> {
    apply(book, None, |correction| {
        let book = correction.book;
        let secret = correction.identity(EntityKind::Secret, &edit.fact)?;
        if book.redactor()?.hides(secret) {
            return Err(fact_gone());
        }
        let facts = in_story_order(book.db.secret_facts(Some(secret), Position::END)?);
        correction.check_newness(secret, edit.is_new, !facts.is_empty())?;
        let at = correction.position(edit.from.as_ref())?.unwrap_or(correction.present()?);
        let first = facts.first().map_or(at, |first| first.position);
        set_terms(correction, secret, &facts, first, edit)?;
        for name in &edit.removed {
            let people = identify(book.db, EntityKind::Character, name, Position::END)?;
            correction.retract(facts.iter().filter(|old| {
                matches!(old.fact.claim, Claim::Knowledge { who, mode, .. }
                    if people.contains(&who) && mode.leaves_knowing() == Some(true))
            }))?;
        }
        for name in &edit.added {
            let Some(who) = correction.names.mentioned_person(name, "name")? else { continue };
            correction.introduce(who, at)?;
            let (mode, told_by, witnessed_by) = (Mode::Knows, None, None);
            correction.add(at, Claim::Knowledge { who, secret, mode, told_by, witnessed_by })?;
        }
        // The log outlives a secret's being hidden, so it does not quote one.
        Ok(String::new())
    })
}

/// A change goes into every declaration, so that it holds as of any chapter.
fn set_terms(
    correction: &mut Correction<'_>,
    secret: EntityId,
    facts: &[PlacedFact],
    first: Position,
    edit: &SecretEdit,
) -> Result<()> {
    let changed = |mut claim: Claim| {
        if let Claim::Secret { tells, reveal_at, hidden, .. } = &mut claim {
            *hidden = edit.hidden.or(*hidden);
            *reveal_at = edit.reveal_at.unwrap_or(*reveal_at);
            *tells = edit.tells.clone().unwrap_or(std::mem::take(tells));
        }
        claim
    };
    let is_declaration = |old: &&PlacedFact| matches!(old.fact.claim, Claim::Secret { .. });
    let declarations = Vec::from_iter(facts.iter().filter(is_declaration));
    if declarations.is_empty() {
        let blank = Claim::Secret { secret, tells: Vec::new(), reveal_at: None, hidden: None };
        return correction.add(first, changed(blank));
    }
    declarations
        .into_iter()
        .try_for_each(|old| correction.amend(old, changed(old.fact.claim.clone())))
}
