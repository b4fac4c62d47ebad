//! Debts, events, terms, the world and quantities.

use super::Snapshot;
use super::views::{DebtView, EventView, QuantityView, TermView, WorldView};
use crate::book::Result;
use crate::features::declare::identify;
use crate::story::{
    Canon, Debt, DebtKind, EntityId, EntityKind, Importance, Outcome, Quantity, WorldList,
};
use crate::text::name_key;

impl Snapshot<'_> {
    pub fn debts(&self, name: Option<&str>) -> Result<Vec<DebtView>> {
        self.debt_views(name.map(|name| self.identify(EntityKind::Debt, name)).transpose()?)
    }

    pub fn debt_views(&self, only: Option<EntityId>) -> Result<Vec<DebtView>> {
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
        Ok(view.covered(&self.redactor))
    }

    pub fn timeline(&self) -> Result<Vec<EventView>> {
        Ok(EventView::all(self.book.db.timeline_facts(self.at)?))
    }

    pub fn terms(&self, name: Option<&str>) -> Result<Vec<TermView>> {
        self.term_views(name.map(|name| self.identify(EntityKind::Term, name)).transpose()?)
    }

    pub fn term_views(&self, only: Option<EntityId>) -> Result<Vec<TermView>> {
        let terms = Canon::fold(self.book.db.term_facts(only, self.at)?).terms;
        let views = terms.into_iter().map(|(id, term)| {
            let name = self.book.db.name(id)?;
            Ok(TermView {
                note: term.note.map(|note| self.redactor.redact_about(&name, &note).into_owned()),
                name,
                kind: term.kind,
                aliases: term.aliases.as_slice().to_vec(),
                first_chapter: term.first_chapter,
            })
        });
        views.collect()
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
            let owners = owners.map(|id| Ok(Some(self.book.db.name(id)?)));
            let owners = owners.collect::<Result<Vec<_>>>()?;
            let key = name_key(name);
            views.retain(|view| name_key(&view.name) == key || owners.contains(&view.owner));
        }
        Ok(views)
    }

    pub fn quantity_view(
        &self,
        owner: Option<EntityId>,
        quantity: Quantity,
    ) -> Result<QuantityView> {
        Ok(QuantityView {
            owner: owner.map(|owner| self.book.db.name(owner)).transpose()?,
            name: quantity.name,
            balance: quantity.balance,
            last_chapter: quantity.last_chapter,
        })
    }
}
