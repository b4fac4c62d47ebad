//! Inserting, deleting and moving chapters.

use std::collections::BTreeMap;

use super::Plan;
use super::renumber::{
    renumber_divisions, renumber_due_dates, renumber_outlines, renumber_queue, renumber_waivers,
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
    fn of(book: &Reader) -> Result<Self> {
        let new = book.db.slots()?;
        let old = new.iter().map(|slot| (slot.id, slot.clone())).collect();
        Ok(Self { old, new, renumbering: None })
    }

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
    fn insert(&mut self, id: ChapterId, name: ChapterName, number: u32) {
        let above = self.new.iter().position(|slot| slot.name.number() > Some(number));
        let index = above.unwrap_or(self.new.len());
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
    let mut order = Order::of(book)?;
    let has_room = order.highest() < LAST_CHAPTER;
    let highest = (order.highest() + 1).min(LAST_CHAPTER);
    let number = name.number().filter(|number| has_room && (1..=highest).contains(number));
    let number = number.ok_or_else(|| out_of_range("chapter", 1, highest))?;
    order.shift(None, Some(Renumbering::Insert(number)));
    order.insert(book.db.next_ids()?.chapter, name.clone(), number);
    let effects = vec![msg!("effect-insert", chapter = name)];
    reorder(book, &order, Plan::new(Operation::Insert, &name.to_string(), Vec::new(), effects))
}

pub fn plan_delete(book: &Reader, name: &ChapterName) -> Result<Plan> {
    let db = book.db;
    let Chapter { slot, revision, head, .. } = movable(book, name)?;
    let chapter = slot.id;
    let facts = db.facts_of(chapter)?;
    let mut changes: Vec<_> = facts.iter().map(|fact| Change::Retract { fact: fact.id }).collect();
    let renumbering = name.number().map(Renumbering::Delete);
    let secrets = keep_hidden_secrets(book, &facts, renumbering)?;
    let kept = secrets.len();
    changes.extend(secrets);
    let mut documents = Vec::new();
    for key in [DocumentKey::Text, DocumentKey::Draft, DocumentKey::Outline].map(|key| key(chapter))
    {
        if db.document_info(&key)?.is_some() {
            documents.push(book.label(&key)?);
            changes.push(Change::Discard { key });
        }
    }
    let waivers = db.all_waivers()?.into_iter().filter(|waiver| waiver.chapter == chapter);
    changes.extend(waivers.map(|waiver| Change::Unwaive { chapter, finding: waiver.finding }));
    let events = db.workflow_events()?.into_iter().map(|event| event.key());
    changes.extend(events.filter(|key| key.chapter() == Some(chapter)).map(Change::RemoveEvent));
    changes.extend(impact::settled_by(book, &slot, &[])?);
    if revision > 0 {
        changes.push(Change::Revision { chapter, revision: 0, head: ChapterHead::default() });
    }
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
    let mut order = Order::of(book)?;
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
    let chapter = movable(book, name)?;
    let mut order = Order::of(book)?;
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
    let new_name = renumbering.map_or(chapter.slot.name, |_| ChapterName::Number(to));
    order.insert(chapter.slot.id, new_name, to);
    plan.effects.push(match renumbering {
        Some(_) => msg!("effect-move", chapter = name, to = to),
        None => msg!("effect-move-extra", chapter = name, to = to),
    });
    reorder(book, &order, plan)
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
    renumber_queue(book, renumbering, &mut plan)?;
    renumber_divisions(book, renumbering, &mut plan)?;
    renumber_outlines(book, renumbering, &mut plan)?;
    Ok(plan)
}

/// Says which other chapters get new numbers.
fn shift_effect(order: &Order, renumbering: Renumbering) -> Option<Message> {
    let moved = if let Renumbering::Move { from, .. } = renumbering { Some(from) } else { None };
    let numbers = order.new.iter().filter_map(|slot| order.old.get(&slot.id)?.name.number());
    let shifted =
        numbers.filter(|&number| Some(number) != moved && renumbering.number(number) != number);
    let (first, last) = (shifted.clone().min()?, shifted.max()?);
    let span = |first: u32, last: u32| ChapterRange { first, last }.label();
    Some(msg!(
        "effect-shift",
        old = span(first, last),
        new = span(renumbering.number(first), renumbering.number(last))
    ))
}

fn out_of_range(path: &str, min: u32, max: u32) -> Error {
    let message = msg!("number-out-of-range", path = path, min = min, max = max);
    Code::InvalidArguments.with_message(message)
}
