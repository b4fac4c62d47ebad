//! Who on stage knows what, and what the reader must not learn yet.

use std::collections::HashSet;

use super::BriefBuilder;
use super::cast::Cast;
use crate::book::Result;
use crate::story::{Canon, EntityId};

/// How many of the things that they last learned, and last were said not to know.
const OF_VIEWPOINT: u32 = 5;
const OF_OTHERS: u32 = 2;
const MAX_OTHERS: usize = 5;
const MAX_DATED: usize = 16;

#[derive(Default)]
pub struct Knowledge {
    /// What the viewpoint character knows, each with the others on stage who do too.
    pub known: Vec<(String, Vec<String>)>,
    /// What they do not know, each with those on stage who do.
    pub unknown: Vec<(String, Vec<String>)>,
    /// Secrets that are not hidden from the writer, with the chapter that is to reveal each.
    pub withheld: Vec<(String, u32)>,
    pub to_reveal: Vec<String>,
    /// Whether there are more secrets with a date.
    pub is_cut: bool,
}

impl BriefBuilder<'_> {
    /// `touched` are the secrets that the outline speaks of, however old.
    pub fn knowledge(&self, cast: &Cast, touched: &[EntityId]) -> Result<Knowledge> {
        let (db, at) = (self.db(), self.snapshot.at);
        let mut secrets = touched.to_vec();
        let mut dated = db.secrets_due_from(self.number, at)?;
        dated.retain(|id| !self.snapshot.redactor.hides(*id));
        let is_cut = dated.len() > MAX_DATED;
        secrets.extend(dated.into_iter().take(MAX_DATED));
        for (place, &who) in cast.ids.iter().enumerate().take(1 + MAX_OTHERS) {
            let limit = if place == 0 { OF_VIEWPOINT } else { OF_OTHERS };
            let latest = Canon::fold(db.knowledge_facts(who, at, limit)?);
            secrets.extend(latest.secrets_of(who, false).into_iter().rev());
            secrets.extend(latest.secrets_of(who, true).into_iter().rev());
        }
        let (mut knowledge, mut seen) =
            (Knowledge { is_cut, ..Knowledge::default() }, HashSet::new());
        for id in
            secrets.into_iter().filter(|id| seen.insert(*id) && !self.snapshot.redactor.hides(*id))
        {
            let (canon, fact) = (Canon::fold(db.secret_facts(Some(id), at)?), db.name(id)?);
            match canon.secrets.get(&id).and_then(|secret| secret.reveal_at) {
                Some(due) if due > self.number => knowledge.withheld.push((fact.clone(), due)),
                Some(due) if due == self.number => knowledge.to_reveal.push(fact.clone()),
                _ => {}
            }
            let Some(&viewpoint) = cast.ids.first() else { continue };
            let others = cast.ids.iter().zip(&cast.cards).skip(1);
            let others = others.filter(|(who, _)| canon.knows(**who, id));
            let entry = (fact, others.map(|(_, card)| card.name.clone()).collect());
            match canon.knows(viewpoint, id) {
                true => knowledge.known.push(entry),
                false => knowledge.unknown.push(entry),
            }
        }
        Ok(knowledge)
    }
}
