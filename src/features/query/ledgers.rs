//! Debts, events, terms, the world and quantities: each as JSON, and as a line of Markdown.

use serde::Serialize;

use super::Snapshot;
use super::lines::{bold, joined, labelled, optional};
use crate::book::Result;
use crate::features::declare::identify;
use crate::i18n::{Localizer, Redactor};
use crate::msg;
use crate::story::{
    Canon, ChapterName, Claim, Debt, DebtKind, DebtStatus, EntityId, EntityKind, Importance, Layer,
    List, Outcome, PlacedFact, Quantity, TermKind, WorldList,
};
use crate::text::name_key;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DebtView {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: DebtKind,
    pub status: DebtStatus,
    pub planted_chapter: Option<ChapterName>,
    pub planned_payoff: Option<u32>,
    pub overdue: bool,
    pub hint_chapters: Vec<ChapterName>,
    pub paid_chapter: Option<ChapterName>,
    pub dropped_chapter: Option<ChapterName>,
    pub layer: Option<Layer>,
    pub importance: Importance,
    pub reader_aware: bool,
    pub real_explanation: Option<String>,
    pub false_assumption: Option<String>,
    pub note: Option<String>,
    pub evidence: Option<String>,
}

impl DebtView {
    fn redacted(mut self, redactor: &Redactor) -> Self {
        let texts = [&mut self.real_explanation, &mut self.false_assumption, &mut self.note];
        for text in texts.into_iter().flatten() {
            redactor.redact_field(&self.name, text);
        }
        self
    }

    pub fn line(&self, localizer: Localizer<'_>) -> String {
        let closed = self.paid_chapter.as_ref().or(self.dropped_chapter.as_ref());
        joined([
            bold(localizer, &self.name),
            (self.kind != DebtKind::Foreshadow).then(|| localizer.spell(self.kind)),
            self.layer.and_then(|layer| labelled(localizer, msg!("label-layer"), layer)),
            labelled(localizer, msg!("label-importance"), self.importance)
                .filter(|_| self.importance != Importance::Normal),
            self.planted_chapter
                .as_ref()
                .map(|chapter| localizer.say(&msg!("debt-planted-in", chapter = chapter))),
            self.hint_chapters
                .last()
                .map(|chapter| localizer.say(&msg!("debt-hinted-in", chapter = chapter))),
            match (closed, self.planned_payoff) {
                (Some(chapter), _) => Some(localizer.say(&msg!(
                    "status-since",
                    status = self.status,
                    chapter = chapter
                ))),
                (None, Some(due)) if self.overdue => {
                    Some(localizer.say(&msg!("debt-overdue-since", due = due)))
                }
                (None, due) => due.map(|due| localizer.say(&msg!("debt-due-in", due = due))),
            },
            (!self.reader_aware).then(|| localizer.say(&msg!("debt-unnoticed"))),
            optional(localizer, msg!("label-quote"), &self.evidence),
            optional(localizer, msg!("label-real-explanation"), &self.real_explanation),
            optional(localizer, msg!("label-false-assumption"), &self.false_assumption),
            self.note.as_ref().map(|note| localizer.spell(note)),
        ])
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct EventView {
    pub chapter: ChapterName,
    pub time: Option<String>,
    pub day: Option<i64>,
    pub location: Option<String>,
    pub event: Option<String>,
    pub flashback: bool,
}

impl EventView {
    /// In story order.
    pub fn all(mut facts: Vec<PlacedFact>) -> Vec<Self> {
        facts.sort_by_key(|placed| (placed.position, placed.fact.order()));
        let events = facts.into_iter().filter_map(|placed| match placed.fact.claim {
            Claim::Event { time, day, location, event, flashback } => {
                Some(Self { chapter: placed.chapter, time, day, location, event, flashback })
            }
            _ => None,
        });
        events.collect()
    }

    pub fn line(&self, localizer: Localizer<'_>) -> String {
        let spell = |text: &Option<String>| text.as_ref().map(|text| localizer.spell(text));
        joined([
            Some(localizer.spell(&self.chapter)),
            self.flashback.then(|| localizer.say(&msg!("label-flashback"))),
            self.day.map(|day| localizer.say(&msg!("story-day", day = day))),
            spell(&self.time),
            spell(&self.location),
            spell(&self.event),
        ])
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TermView {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: TermKind,
    pub aliases: Vec<String>,
    pub note: Option<String>,
    pub first_chapter: ChapterName,
}

impl TermView {
    pub fn line(&self, localizer: Localizer<'_>) -> String {
        joined([
            bold(localizer, &self.name),
            Some(localizer.spell(self.kind)),
            labelled(localizer, List::Aliases, self.aliases.clone()),
            Some(localizer.spell(&self.first_chapter)),
            self.note.as_ref().map(|note| localizer.spell(note)),
        ])
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct QuantityView {
    pub owner: Option<String>,
    pub name: String,
    #[serde(serialize_with = "whole_if_possible")]
    pub balance: f64,
    pub last_chapter: ChapterName,
}

impl QuantityView {
    pub fn line(&self, localizer: Localizer<'_>) -> String {
        joined([
            self.owner.as_ref().map(|owner| localizer.spell(owner)),
            labelled(localizer, &self.name, self.balance.to_string()),
            Some(localizer.spell(&self.last_chapter)),
        ])
    }
}

fn whole_if_possible<S: serde::Serializer>(
    number: &f64,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        serializer.serialize_i64(*number as i64)
    } else {
        serializer.serialize_f64(*number)
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WorldView {
    pub power_system: Vec<String>,
    pub factions: Vec<String>,
    pub locations: Vec<String>,
    pub rules: Vec<String>,
}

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
            let (outcome, chapter) = debt.closed.as_ref()?;
            (*outcome == wanted).then(|| chapter.clone())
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
        Ok(view.redacted(&self.redactor))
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
