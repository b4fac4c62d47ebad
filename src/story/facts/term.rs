//! The glossary: named places, groups, items and skills.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Canon, Claim, Kind, NameOf, OnEvidenceLoss, Parts, fill};
use crate::msg;
use crate::story::{ChapterName, EntityKind, Entries, PlacedFact, vocabulary};
use crate::text::Message;

vocabulary!(TermKind { Person, Place, Org, Item, Skill, Term });

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "name", "x-secondary" = "note"))]
pub struct TermDelta {
    pub name: String,
    #[serde(rename = "type")]
    #[schemars(extend("x-joined" = true))]
    pub kind: Option<TermKind>,
    #[serde(default)]
    pub aliases: Vec<String>,
    pub note: Option<String>,
    #[schemars(extend("x-unlisted" = true))]
    pub evidence: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub kind: TermKind,
    pub aliases: Entries,
    pub note: Option<String>,
    pub first_chapter: ChapterName,
}

pub(super) struct TermFacts;

impl Kind for TermFacts {
    fn parts<'c>(&self, claim: &'c mut Claim) -> Parts<'c> {
        let Claim::Term { term, aliases, note, .. } = claim else { return Parts::default() };
        Parts::naming(EntityKind::Term, [term]).texts(aliases).texts(note)
    }

    fn apply(&self, canon: &mut Canon, placed: &PlacedFact) {
        let Claim::Term { term, category, aliases, note } = &placed.fact.claim else { return };
        let known = canon.terms.entry(*term).or_insert_with(|| Term {
            kind: TermKind::Term,
            aliases: Entries::default(),
            note: None,
            first_chapter: placed.chapter.clone(),
        });
        known.kind = category.unwrap_or(known.kind);
        known.note = note.clone().or(known.note.take());
        for alias in aliases {
            known.aliases.add(alias);
        }
    }

    fn describe(&self, claim: &Claim, name_of: NameOf<'_>) -> Option<Message> {
        let Claim::Term { term, .. } = claim else { return None };
        Some(msg!("fact-term", name = name_of(*term)))
    }

    fn inherit(&self, claim: &mut Claim, earlier: &Claim) {
        if let Claim::Term { category, aliases, note, .. } = claim
            && let Claim::Term {
                category: old_category, aliases: old_aliases, note: old_note, ..
            } = earlier
        {
            fill(category, old_category);
            fill(note, old_note);
            let all: Entries = old_aliases.iter().chain(&*aliases).collect();
            *aliases = all.as_slice().to_vec();
        }
    }

    fn on_evidence_loss(&self, _: &Claim) -> OnEvidenceLoss {
        OnEvidenceLoss::Keep
    }

    fn can_contradict(&self, claim: &Claim) -> bool {
        matches!(claim, Claim::Term { aliases, .. } if !aliases.is_empty())
    }
}
