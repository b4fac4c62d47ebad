//! Parses a chapter with the help of what the book has on file.

use std::collections::{BTreeMap, BTreeSet};

use crate::prose::{Class, Context, Document, Frame, Mood, Role, Scan};
use crate::story::{Attribute, Canon, Claim, EntityId, Fact, Status};

/// Parses a chapter, using the characters' genders to resolve pronouns.
pub fn read<'a>(
    scan: Scan<'a, EntityId>,
    before: &Canon,
    facts: &[Fact],
    viewpoint: Option<EntityId>,
) -> Document<'a, EntityId> {
    let known = before
        .cards
        .iter()
        .filter_map(|(id, card)| Some((*id, card.attribute(Attribute::Gender)?)));
    let declared = facts.iter().filter_map(|fact| match &fact.claim {
        Claim::Attribute { character, attribute: Attribute::Gender, value } => {
            Some((*character, value.as_str()))
        }
        _ => None,
    });
    let genders: BTreeMap<EntityId, &str> = known.chain(declared).collect();
    let gender = |id| match *genders.get(&id)? {
        "male" => Some(Class::Male),
        "female" => Some(Class::Female),
        _ => None,
    };
    let changes = facts.iter().filter(|fact| {
        matches!(
            fact.claim,
            Claim::Status { .. }
                | Claim::Attribute { attribute: Attribute::Condition | Attribute::Realm, .. }
                | Claim::Detail { .. }
        )
    });
    let changes: Vec<_> = changes
        .filter_map(|fact| Some(fact.offset()?..fact.offset()? + fact.quote()?.len()))
        .collect();
    Document::read(scan, &Context { gender: &gender, viewpoint, changes: &changes })
}

/// The characters on file who take part in the present scene, and are not just mentioned.
pub fn on_stage(document: &Document<'_, EntityId>, before: &Canon) -> BTreeSet<EntityId> {
    let narration =
        document.narrated_sentences().filter(|sentence| sentence.frame != Frame::Suspended);
    let named = narration
        .flat_map(|sentence| document.words_of(sentence))
        .filter(|word| word.is_named_person() && word.mood == Mood::Real);
    let present = named.filter(|word| {
        matches!(word.role, Role::Subject | Role::Presented) || word.clause().subject == word.who
    });
    let speakers = document
        .lines
        .iter()
        .filter(|line| line.frame != Frame::Suspended)
        .filter_map(|line| line.speaker);
    let people =
        present.filter_map(|word| word.who).chain(speakers).filter_map(|who| Some(who.likely()?.0));
    people
        .filter(|id| before.cards.get(id).is_some_and(|card| card.status == Status::Active))
        .collect()
}
