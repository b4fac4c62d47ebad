//! Reading the ledgers as of any chapter.

use super::declare::identify;
use super::places::not_reached;
use super::views::*;
use super::{Book, Code, Result, Veil};
use crate::msg;
use crate::projection::Chapter;
use crate::story::{
    Attribute, Canon, ChapterName, Claim, Debt, DebtKind, DocumentKey, EntityId, EntityKind, Fact,
    Importance, List, Outcome, Position, Quantity, Status, WorldList,
};
use crate::text::{name_key, near_matches};

/// A book as it stood at the end of one chapter.
pub struct Reading<'b, 'a> {
    pub(super) book: &'b Book<'a>,
    pub(super) at: Position,
    /// The number of that chapter.
    pub(super) number: u32,
    pub(super) veil: Veil,
}

impl<'a> Book<'a> {
    pub fn reading(&mut self, as_of: Option<&ChapterName>) -> Result<Reading<'_, 'a>> {
        let at = self.as_of(as_of)?;
        self.reading_at(at)
    }

    pub(super) fn reading_at(&self, at: Position) -> Result<Reading<'_, 'a>> {
        Ok(Reading { book: self, at, number: self.db.last_number(at)?, veil: self.veil()? })
    }

    pub(super) fn fact_view(&self, fact: Fact) -> Result<FactView> {
        let (statement, evidence) = (self.describe(&fact.claim)?, fact.quote().map(str::to_owned));
        let is_appearance = matches!(fact.claim, Claim::Appears { .. });
        Ok(FactView { id: fact.id, statement, evidence, reason: fact.reason, is_appearance })
    }

    /// A chapter with the facts and waivers of its current revision.
    pub fn chapter(
        &mut self,
        name: &ChapterName,
        as_of: Option<&ChapterName>,
    ) -> Result<(ChapterView, Vec<FactView>, Vec<WaiverView>)> {
        let id = self.committed(name)?.slot.id;
        self.notice_edits(&DocumentKey::Text(id))?;
        let chapter = self.db.chapter_by_id(id)?;
        let reading = self.reading(as_of)?;
        if let Some(limit) = as_of.filter(|_| chapter.slot.position > reading.at) {
            return Err(not_reached(name, limit));
        }
        let (book, mut facts) = (reading.book, reading.book.db.facts_of(id)?);
        facts.retain(|fact| !fact.claim.secret().is_some_and(|secret| reading.veil.hides(secret)));
        let facts = facts.into_iter().map(|fact| book.fact_view(fact));
        let waivers =
            book.db.waivers(&chapter.slot, u32::MAX)?.into_iter().map(|waiver| WaiverView {
                id: waiver.finding,
                rule: waiver.rule,
                reason: waiver.reason,
                until_chapter: waiver.until,
                forced: waiver.forced,
            });
        Ok((reading.chapter_view(chapter)?, facts.collect::<Result<_>>()?, waivers.collect()))
    }
}

impl Reading<'_, '_> {
    pub fn character(&self, name: &str) -> Result<CharacterView> {
        let id = self.identify(EntityKind::Character, name)?;
        let unknown =
            || Code::NotFound.because(msg!("nothing-known-yet", name = name, number = self.number));
        self.character_view(id, true)?.ok_or_else(unknown)
    }

    /// Everyone on file, in the order they were introduced, without what they know.
    pub fn characters(&self) -> Result<Vec<CharacterView>> {
        let mut cast = self.book.db.cast(self.at, u32::MAX)?;
        cast.sort_unstable();
        cast.into_iter().filter_map(|id| self.character_view(id, false).transpose()).collect()
    }

    pub(super) fn character_view(
        &self,
        id: EntityId,
        with_knowledge: bool,
    ) -> Result<Option<CharacterView>> {
        let db = self.book.db;
        let knowledge = match with_knowledge {
            true => Canon::fold(db.knowledge_facts(id, self.at, u32::MAX)?),
            false => Canon::default(),
        };
        let Some(card) = db
            .card(id, self.at)?
            .or_else(|| (!knowledge.knowledge.is_empty()).then(Default::default))
        else {
            return Ok(None);
        };
        let facts = |knows| -> Result<Vec<String>> {
            let shown = knowledge
                .secrets_of(id, knows)
                .into_iter()
                .filter(|secret| !self.veil.hides(*secret));
            shown.map(|secret| Ok(db.name(secret)?)).collect()
        };
        let bonds = card.relationships.iter().map(|(other, bond)| {
            Ok(BondView {
                name: db.name(*other)?,
                dynamic: bond.dynamic.clone(),
                level: bond.level,
            })
        });
        let quantities = db.balances(id, self.at)?.into_iter();
        let quantities = quantities.map(|quantity| self.quantity_view(Some(id), quantity));
        let text = |attribute| card.attribute(attribute).unwrap_or_default().to_owned();
        let view = CharacterView {
            name: db.name(id)?,
            aliases: card.list(List::Aliases).to_vec(),
            protagonist: db.protagonist(self.at)? == Some(id),
            status: card.status,
            status_chapter: card
                .status_since
                .as_ref()
                .filter(|_| card.status != Status::Active)
                .map(|since| since.chapter.clone()),
            gender: text(Attribute::Gender),
            role: text(Attribute::Role),
            realm: text(Attribute::Realm),
            location: text(Attribute::Location),
            condition: text(Attribute::Condition),
            return_condition: text(Attribute::ReturnCondition),
            items: card.list(List::Items).to_vec(),
            excludes: card.list(List::Excludes).to_vec(),
            abilities: card.list(List::Abilities).to_vec(),
            relationships: bonds.collect::<Result<_>>()?,
            quantities: quantities.collect::<Result<_>>()?,
            knows: facts(true)?,
            not_knows: facts(false)?,
            mistaken: card.list(List::Mistaken).to_vec(),
            last_chapter: card.last_seen,
            details: card.details,
        };
        Ok(Some(view.covered(&self.veil)))
    }

    pub fn debts(&self, name: Option<&str>) -> Result<Vec<DebtView>> {
        self.debt_views(name.map(|name| self.identify(EntityKind::Debt, name)).transpose()?)
    }

    pub(super) fn debt_views(&self, only: Option<EntityId>) -> Result<Vec<DebtView>> {
        let debts = Canon::fold(self.book.db.debt_facts(only, self.at)?).debts;
        debts.into_iter().map(|(id, debt)| self.debt_view(id, debt)).collect()
    }

    fn debt_view(&self, id: EntityId, debt: Debt) -> Result<DebtView> {
        let closed = |wanted| {
            debt.closed
                .clone()
                .filter(|(outcome, _)| *outcome == wanted)
                .map(|(_, chapter)| chapter)
        };
        let view = DebtView {
            name: self.book.db.name(id)?,
            kind: debt.terms.kind.unwrap_or(DebtKind::Foreshadow),
            status: debt.status(),
            planted_chapter: debt.planted.as_ref().map(|planted| planted.chapter.clone()),
            planned_payoff: debt.terms.planned_payoff,
            overdue: debt.closed.is_none()
                && debt.terms.planned_payoff.is_some_and(|due| due <= self.number),
            paid_chapter: closed(Outcome::Paid),
            dropped_chapter: closed(Outcome::Dropped),
            hint_chapters: debt.hints,
            layer: debt.terms.layer,
            importance: debt.terms.importance.unwrap_or(Importance::Normal),
            reader_aware: debt.terms.reader_aware.unwrap_or(true),
            real_explanation: debt.terms.real_explanation,
            false_assumption: debt.terms.false_assumption,
            note: debt.terms.note,
            evidence: debt.planted.and_then(|planted| planted.quote),
        };
        Ok(view.covered(&self.veil))
    }

    /// The secrets that `person` knows, whose text holds `words`, or all.
    pub fn secrets(&self, person: Option<&str>, words: Option<&str>) -> Result<Vec<SecretView>> {
        let person = person.map(|name| self.identify(EntityKind::Character, name)).transpose()?;
        let words: Vec<String> =
            words.unwrap_or_default().split_whitespace().map(name_key).collect();
        self.secret_views(None, person, &words)
    }

    pub(super) fn secret_views(
        &self,
        only: Option<EntityId>,
        person: Option<EntityId>,
        words: &[String],
    ) -> Result<Vec<SecretView>> {
        let db = self.book.db;
        let canon = Canon::fold(db.secret_facts(only, self.at)?);
        let mut people: Vec<_> = canon.knowledge.iter().collect();
        people.sort_by_key(|((_, secret), knowing)| (*secret, knowing.order));
        let mut views = Vec::new();
        for (&id, secret) in canon.secrets.iter().filter(|(id, _)| !self.veil.hides(**id)) {
            let fact = db.name(id)?;
            let key = name_key(&fact);
            if person.is_some_and(|who| !canon.knows(who, id))
                || !words.iter().all(|word| key.contains(word))
            {
                continue;
            }
            let (tells, reveal_at, hidden) =
                (secret.tells.clone(), secret.reveal_at, secret.is_hidden_in(self.number));
            let mut view = SecretView {
                fact,
                tells,
                reveal_at,
                hidden,
                known_by: Vec::new(),
                unknown_to: Vec::new(),
            };
            let first = people.partition_point(|((_, secret), _)| *secret < id);
            for ((who, _), knowing) in
                people[first..].iter().take_while(|((_, secret), _)| *secret == id)
            {
                if !knowing.knows {
                    view.unknown_to.push(db.name(*who)?);
                    continue;
                }
                view.known_by.push(KnowerView {
                    who: db.name(*who)?,
                    chapter: knowing.since.chapter.clone(),
                    told_by: knowing.told_by.map(|teller| db.name(teller)).transpose()?,
                    witnessed_by: knowing.witnessed_by.clone(),
                    evidence: knowing.since.quote.clone(),
                });
            }
            views.push(view);
        }
        Ok(views)
    }

    pub fn timeline(&self) -> Result<Vec<EventView>> {
        Ok(EventView::all(self.book.db.timeline_facts(self.at)?))
    }

    pub fn terms(&self, name: Option<&str>) -> Result<Vec<TermView>> {
        self.term_views(name.map(|name| self.identify(EntityKind::Term, name)).transpose()?)
    }

    pub(super) fn term_views(&self, only: Option<EntityId>) -> Result<Vec<TermView>> {
        let terms = Canon::fold(self.book.db.term_facts(only, self.at)?).terms.into_iter().map(
            |(id, term)| {
                let (name, aliases) = (self.book.db.name(id)?, term.aliases.as_slice().to_vec());
                Ok(TermView {
                    note: term.note.map(|note| self.veil.cover_about(&name, &note).into_owned()),
                    name,
                    kind: term.kind,
                    aliases,
                    first_chapter: term.first_chapter,
                })
            },
        );
        terms.collect()
    }

    pub fn world(&self) -> Result<WorldView> {
        let world = Canon::fold(self.book.db.world_facts(self.at)?).world;
        let list = |list| {
            world.lists.get(&list).map(|entries| entries.as_slice().to_vec()).unwrap_or_default()
        };
        Ok(WorldView {
            factions: list(WorldList::Factions),
            locations: list(WorldList::Locations),
            rules: list(WorldList::Rules),
            power_system: world.power_system,
        })
    }

    /// `name` is that of a quantity or of its owner.
    pub fn quantities(&self, name: Option<&str>) -> Result<Vec<QuantityView>> {
        let all = Canon::fold(self.book.db.quantity_facts(None, self.at)?).quantities.into_iter();
        let views = all.map(|((owner, _), quantity)| self.quantity_view(owner, quantity));
        let mut views = views.collect::<Result<Vec<_>>>()?;
        if let Some(name) = name {
            let owners = identify(self.book.db, EntityKind::Character, name, self.at)?.into_iter();
            let (key, owners) = (
                name_key(name),
                owners.map(|id| Ok(Some(self.book.db.name(id)?))).collect::<Result<Vec<_>>>()?,
            );
            views.retain(|view| name_key(&view.name) == key || owners.contains(&view.owner));
        }
        Ok(views)
    }

    fn quantity_view(&self, owner: Option<EntityId>, quantity: Quantity) -> Result<QuantityView> {
        Ok(QuantityView {
            owner: owner.map(|owner| self.book.db.name(owner)).transpose()?,
            name: quantity.name,
            balance: quantity.balance,
            last_chapter: quantity.last_chapter,
        })
    }

    /// The last `limit` committed chapters, in story order.
    pub fn chapters(&self, limit: u32) -> Result<Vec<ChapterView>> {
        let chapters = self.book.db.written_back_from(self.at, limit)?;
        chapters.into_iter().rev().map(|chapter| self.chapter_view(chapter)).collect()
    }

    pub(super) fn chapter_view(&self, chapter: Chapter) -> Result<ChapterView> {
        Ok(ChapterView {
            words: chapter.words(self.book.meta.language),
            chapter: chapter.slot.name,
            revision: chapter.revision,
            title: chapter.head.title,
            summary: chapter.head.summary,
            strands: chapter.head.strands,
            pov: chapter.head.pov.map(|id| self.book.db.name(id)).transpose()?,
            hook: chapter.head.hook,
            ending: chapter.head.ending,
            locked: chapter.locked,
            printed: chapter.head.printed,
            pending: chapter.head.pending,
        })
    }

    /// Without the names of those who enter the story later.
    pub(super) fn on_file(
        &self,
        names: Vec<(String, EntityId)>,
    ) -> Result<Vec<(String, EntityId)>> {
        if !self.book.db.is_written_after(self.at)? {
            return Ok(names);
        }
        let mut known = Vec::new();
        for (name, id) in names {
            known.extend(self.book.db.is_on_file(id, self.at)?.then_some((name, id)));
        }
        Ok(known)
    }

    pub(super) fn identify(&self, kind: EntityKind, name: &str) -> Result<EntityId> {
        let db = self.book.db;
        match identify(db, kind, name, self.at)?[..] {
            [id] => Ok(id),
            [] => {
                let names = db.names(kind)?;
                let refusal =
                    Code::NotFound.because(msg!("name-not-found", kind = kind, name = name));
                Err(refusal
                    .suggesting(near_matches(name, names.iter().map(|(name, _)| name.as_str()))))
            }
            ref several => Err(self.book.ambiguous("name", name, several)?),
        }
    }
}
