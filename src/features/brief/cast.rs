//! Who is in the chapter.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::BriefBuilder;
use crate::book::Result;
use crate::features::query::CharacterView;
use crate::prose::{Contract, Meaning};
use crate::story::{ChapterName, EntityId, Status};

const MAX_ON_STAGE: usize = 16;
/// If the outline names nobody, this many recently seen characters are the cast.
const RECENTLY_SEEN: u32 = 6;
const MAX_NAMED: usize = 20;
const MAX_ABSENT: u32 = 10;
const MAX_RANKED: usize = 4;

pub struct Cast {
    /// The viewpoint character first.
    pub cards: Vec<CharacterView>,
    /// Of `cards`, in its order.
    pub ids: Vec<EntityId>,
    /// The next few, for whom there was no room.
    pub others: Vec<String>,
    /// In the outline's cast, and not on file.
    pub strangers: Vec<String>,
    /// The last to die, vanish or leave, besides those in `cards`.
    pub absent: Vec<(String, Status)>,
    /// The main people of the last chapters whose rank the prose gives later than any card does, each with it and its chapter.
    pub ranked: Vec<(String, String, ChapterName)>,
}

impl BriefBuilder<'_> {
    /// The viewpoint, the outline's cast, whoever else it names, and the lead.
    pub fn cast(&self, pov: Option<EntityId>, contract: &Contract<'_>) -> Result<Cast> {
        let (db, at) = (self.db(), self.snapshot.at);
        let people = |text: &str| -> Vec<EntityId> {
            self.names.scan(text).meanings().filter_map(Meaning::person).collect()
        };
        let planned = contract.viewpoint.and_then(|text| people(text).first().copied());
        let mut named = people(&contract.cast.join("\n"));
        let has_cast = !named.is_empty();
        // A name of one character is more often part of a word, so a list of the cast decides.
        let mentions = self.scan.mentions().iter();
        let mentions =
            mentions.filter(|(span, _)| !has_cast || self.about[span.clone()].chars().count() > 1);
        named.extend(mentions.filter_map(|(_, meaning)| meaning.person()));
        let strangers =
            contract.cast.iter().take(MAX_NAMED).filter(|entry| people(entry).is_empty());
        let strangers = strangers.map(|entry| (*entry).to_owned()).collect();
        let lead = db.protagonist(at)?.filter(|lead| !has_cast || named.contains(lead));
        let recent = if named.is_empty() { db.cast(at, RECENTLY_SEEN)? } else { Vec::new() };
        let first = pov.or(planned).or(lead);
        let mut seen = HashSet::new();
        let mut candidates = (first.into_iter().chain(named).chain(lead).chain(recent))
            .filter(|id| seen.insert(*id));
        let (mut cards, mut ids) = (Vec::new(), Vec::new());
        while cards.len() < MAX_ON_STAGE
            && let Some(id) = candidates.next()
        {
            if let Some(card) = self.snapshot.character_view(id, false)? {
                cards.push(card);
                ids.push(id);
            }
        }
        let others =
            candidates.take(MAX_NAMED).map(|id| Ok(db.name(id)?)).collect::<Result<_>>()?;
        let on_stage: Vec<String> = cards.iter().map(|card| card.name.clone()).collect();
        for card in &mut cards {
            card.relationships.retain(|bond| on_stage.contains(&bond.name));
            card.excludes.clear();
        }
        let mut absent = Vec::new();
        for id in db.absentees(at, MAX_ABSENT)?.into_iter().filter(|id| !ids.contains(id)) {
            match db.status(id, at)? {
                Status::Active => {}
                status => absent.push((db.name(id)?, status)),
            }
        }
        Ok(Cast { cards, ids, others, strangers, absent, ranked: self.ranked_in_prose()? })
    }

    fn ranked_in_prose(&self) -> Result<Vec<(String, String, ChapterName)>> {
        let prose = self.snapshot.prose()?;
        let mut names = prose.recent.clone();
        names.sort_by_key(|total| Reverse(total.uses.mentions));
        names.truncate(MAX_RANKED);
        let mut ranked = Vec::new();
        for known in prose.people(names)? {
            let rank = prose.rank(&known.names())?;
            let rank = self.snapshot.if_fresher(rank, known.id)?;
            ranked.extend(
                rank.map(|rank| (known.person.name, rank.dated.statement.value, rank.slot.name)),
            );
        }
        Ok(ranked)
    }
}
