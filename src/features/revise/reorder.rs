//! Inserting, deleting and moving chapters.

use std::collections::BTreeMap;

use super::Plan;
use super::renumber::{
    renumber_divisions, renumber_due_dates, renumber_outlines, renumber_waivers,
};
use crate::book::{Code, Error, Reader, Result};
use crate::features::impact;
use crate::msg;
use crate::store::projection::Chapter;
use crate::story::{
    Change, ChapterHead, ChapterId, ChapterName, ChapterRange, DocumentKey, Fact, LAST_CHAPTER,
    Operation, Position, Renumbering, Slot,
};
use crate::text::{Argument, Message};

/// Every chapter in story order, as it is and as it will be.
struct Order {
    old: BTreeMap<ChapterId, Slot>,
    new: Vec<Slot>,
    renumbering: Option<Renumbering>,
}

impl Order {
    fn highest(&self) -> u32 {
        self.old.values().filter_map(|slot| slot.name.number()).max().unwrap_or(0)
    }

    /// Takes out the chapter that is `leaving`, and renumbers the others.
    fn shift(&mut self, leaving: Option<ChapterId>, renumbering: Option<Renumbering>) {
        self.renumbering = renumbering;
        self.new.retain(|slot| Some(slot.id) != leaving);
        for slot in &mut self.new {
            if let Some((number, renumbering)) = slot.name.number().zip(renumbering) {
                slot.name = ChapterName::Number(renumbering.number(number));
            }
        }
    }

    /// Puts a chapter just before the first one numbered above `number`.
    fn seat(&mut self, id: ChapterId, name: ChapterName, number: u32) {
        let index = self
            .new
            .iter()
            .position(|slot| slot.name.number() > Some(number))
            .unwrap_or(self.new.len());
        let lower = self.new[..index].last().map_or(Position::CANON, |slot| slot.position);
        let position = match self.new.get(index) {
            Some(upper) => {
                Some(Position(lower.0.midpoint(upper.position.0))).filter(|middle| *middle > lower)
            }
            None => Position::between(lower, None, &name),
        };
        self.new.insert(index, Slot { id, name, position: position.unwrap_or(lower) });
        // Its neighbours leave no room, so every chapter is spaced out afresh.
        if position.is_none() {
            for (index, slot) in self.new.iter_mut().enumerate() {
                slot.position = Position::spaced(index);
            }
        }
    }
}

pub fn plan_insert(book: &Reader, name: &ChapterName) -> Result<Plan> {
    let mut order = order(book)?;
    let has_room = order.highest() < LAST_CHAPTER;
    let highest = (order.highest() + 1).min(LAST_CHAPTER);
    let number = name.number().filter(|number| has_room && (1..=highest).contains(number));
    let number = number.ok_or_else(|| out_of_range("chapter", 1, highest))?;
    order.shift(None, Some(Renumbering::Insert(number)));
    order.seat(book.db.next_ids()?.chapter, name.clone(), number);
    let plan = Plan::new(
        Operation::Insert,
        &name.to_string(),
        Vec::new(),
        vec![msg!("effect-insert", chapter = name)],
    );
    reorder(book, &order, plan)
}

pub fn plan_delete(book: &Reader, name: &ChapterName) -> Result<Plan> {
    let db = book.db;
    let Chapter { slot, revision, head, .. } = movable(book, name)?;
    let (chapter, facts) = (slot.id, db.facts_of(slot.id)?);
    let mut changes: Vec<_> = facts.iter().map(|fact| Change::Retract { fact: fact.id }).collect();
    let renumbering = name.number().map(Renumbering::Delete);
    let secrets = keep_hidden_secrets(book, &facts, renumbering)?;
    let kept = secrets.len();
    changes.extend(secrets);
    let mut documents = Vec::new();
    for key in
        [DocumentKey::Text(chapter), DocumentKey::Draft(chapter), DocumentKey::Outline(chapter)]
    {
        if db.document_info(&key)?.is_some() {
            documents.push(book.label(&key)?);
            changes.push(Change::Discard { key });
        }
    }
    let waivers = db.all_waivers()?.into_iter().filter(|waiver| waiver.chapter == chapter);
    changes.extend(waivers.map(|waiver| Change::Unwaive { chapter, finding: waiver.finding }));
    let marks = db.workflow_events()?.into_iter().map(|mark| mark.key());
    changes.extend(marks.filter(|key| key.chapter() == Some(chapter)).map(Change::RemoveEvent));
    changes.extend(impact::settled_by(book, &slot, &[])?);
    changes.extend((revision > 0).then(|| Change::Revision {
        chapter,
        revision: 0,
        head: ChapterHead::default(),
    }));
    changes.push(Change::Unslot { chapter });

    let titled = head.title.map_or(name.into(), |title| {
        Argument::from(msg!("with-aside", name = name, aside = title))
    });
    let mut effects = vec![msg!("effect-delete", chapter = titled)];
    if !documents.is_empty() {
        effects.push(msg!(
            "effect-remove",
            documents = documents,
            facts = facts.len() - kept,
            argument = name.to_string()
        ));
    }
    effects.extend((kept > 0).then(|| msg!("effect-secrets-kept", count = kept)));
    let mut order = order(book)?;
    order.shift(Some(chapter), renumbering);
    reorder(book, &order, Plan::new(Operation::Delete, &name.to_string(), changes, effects))
}

/// Files the hidden secrets among `facts` under chapter 0, since plans still speak of them.
fn keep_hidden_secrets(
    book: &Reader,
    facts: &[Fact],
    moved: Option<Renumbering>,
) -> Result<Vec<Change>> {
    let chapter = book.committed(&ChapterName::CANON)?.slot.id;
    let mut next_id = book.db.next_ids()?.fact;
    let hidden = facts.iter().filter(|fact| fact.claim.hidden_secret().is_some());
    let refiled = hidden.map(|fact| {
        let mut fact = Fact { id: next_id.take(), evidence: None, ..fact.clone() };
        if let Some((due, moved)) = fact.claim.due_mut().zip(moved) {
            *due = moved.number(*due);
        }
        Change::Fact { chapter, fact }
    });
    Ok(refiled.collect())
}

/// An unnumbered chapter goes after chapter `to`.
pub fn plan_move(book: &Reader, name: &ChapterName, to: u32) -> Result<Plan> {
    let (chapter, mut order) = (movable(book, name)?, order(book)?);
    let lowest = u32::from(name.number().is_some());
    if !(lowest..=order.highest()).contains(&to) {
        return Err(out_of_range("to", lowest, order.highest()));
    }
    let mut plan = Plan::new(Operation::Move, &format!("{name} → {to}"), Vec::new(), Vec::new());
    if name.number() == Some(to) {
        return Ok(plan);
    }
    let renumbering = name.number().map(|from| Renumbering::Move { from, to });
    order.shift(Some(chapter.slot.id), renumbering);
    order.seat(
        chapter.slot.id,
        renumbering.map_or(chapter.slot.name, |_| ChapterName::Number(to)),
        to,
    );
    plan.effects.push(match renumbering {
        Some(_) => msg!("effect-move", chapter = name, to = to),
        None => msg!("effect-move-extra", chapter = name, to = to),
    });
    reorder(book, &order, plan)
}

fn order(book: &Reader) -> Result<Order> {
    let new: Vec<Slot> = book.db.chapters()?.into_iter().map(|chapter| chapter.slot).collect();
    Ok(Order {
        old: new.iter().map(|slot| (slot.id, slot.clone())).collect(),
        new,
        renumbering: None,
    })
}

fn movable(book: &Reader, name: &ChapterName) -> Result<Chapter> {
    match book.db.chapter(name)? {
        Some(chapter) if chapter.slot.is_canon() => {
            Err(Code::InvalidArguments.with_message(msg!("canon-is-fixed")))
        }
        Some(chapter) => Ok(chapter),
        None => Err(book.not_committed(name)?),
    }
}

/// Adds to `plan` the new order, and the due dates, waivers and ranges that follow it.
fn reorder(book: &Reader, order: &Order, mut plan: Plan) -> Result<Plan> {
    let changed = order.new.iter().filter(|slot| order.old.get(&slot.id) != Some(slot));
    plan.changes.extend(changed.cloned().map(Change::Slot));
    let Some(renumbering) = order.renumbering else { return Ok(plan) };
    plan.effects.extend(shift_effect(order, renumbering));
    let remaining = order.new.iter().map(|slot| slot.id).collect();
    renumber_due_dates(book, renumbering, &remaining, &mut plan)?;
    renumber_waivers(book, renumbering, &remaining, &mut plan)?;
    renumber_divisions(book, renumbering, &mut plan)?;
    renumber_outlines(book, renumbering, &mut plan)?;
    Ok(plan)
}

/// Says which chapters make way.
fn shift_effect(order: &Order, renumbering: Renumbering) -> Option<Message> {
    let moved = if let Renumbering::Move { from, .. } = renumbering { Some(from) } else { None };
    let numbers = order.new.iter().filter_map(|slot| order.old.get(&slot.id)?.name.number());
    let shifted =
        numbers.filter(|&number| Some(number) != moved && renumbering.number(number) != number);
    let (first, last) = (shifted.clone().min()?, shifted.max()?);
    let span = |first: u32, last: u32| {
        if first == last { first.to_string() } else { ChapterRange { first, last }.to_string() }
    };
    Some(msg!(
        "effect-shift",
        old = span(first, last),
        new = span(renumbering.number(first), renumbering.number(last))
    ))
}

fn out_of_range(path: &str, lowest: u32, highest: u32) -> Error {
    Code::InvalidArguments.with_message(msg!(
        "number-out-of-range",
        path = path,
        min = lowest,
        max = highest
    ))
}
