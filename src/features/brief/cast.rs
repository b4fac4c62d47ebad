//! Who is in the chapter.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::BriefBuilder;
use crate::book::Result;
use crate::features::query::CharacterView;
use crate::prose::{Contract, Meaning};
use crate::story::{EntityId, Status};

const MAX_ON_STAGE: usize = 16;
/// If the outline names nobody, this many recently seen characters are the cast.
const RECENTLY_SEEN: u32 = 6;
const MAX_NAMED: usize = 20;
const MAX_ABSENT: u32 = 10;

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
    /// Whether the outline names any of them.
    pub is_planned: bool,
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
        let mentions = self.scan.mentions().iter().filter(|_| self.has_outline);
        let mentions =
            mentions.filter(|(span, _)| !has_cast || self.about[span.clone()].chars().count() > 1);
        named.extend(mentions.filter_map(|(_, meaning)| meaning.person()));
        let strangers =
            contract.cast.iter().take(MAX_NAMED).filter(|entry| people(entry).is_empty());
        let strangers = strangers.map(|entry| (*entry).to_owned()).collect();
        let lead = db.protagonist(at)?.filter(|lead| !has_cast || named.contains(lead));
        let is_planned = !named.is_empty();
        let recent = if is_planned { Vec::new() } else { self.recently_seen()? };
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
        Ok(Cast { cards, ids, others, strangers, absent, is_planned })
    }

    /// Those on file whom the previous chapter names most, or else those who were declared last.
    fn recently_seen(&self) -> Result<Vec<EntityId>> {
        let mut counts = BTreeMap::<EntityId, usize>::new();
        for person in self.names.scan(self.previous_text).meanings().filter_map(Meaning::person) {
            *counts.entry(person).or_default() += 1;
        }
        if counts.is_empty() {
            return Ok(self.db().cast(self.snapshot.at, RECENTLY_SEEN)?);
        }
        let mut people = Vec::from_iter(counts.keys().copied());
        people.sort_by_key(|person| Reverse(counts[person]));
        people.truncate(RECENTLY_SEEN as usize);
        Ok(people)
    }
}
