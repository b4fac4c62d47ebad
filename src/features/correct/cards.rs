//! Correcting a character's card, or making one.

use super::{Correction, apply, in_story_order};
use crate::book::{Code, Result, Writer};
use crate::msg;
use crate::story::{
    Attribute, ChapterName, Claim, EntityId, EntityKind, Free, List, PlacedFact, Position, Status,
    is_common_item,
};
use crate::text::name_key;

/// Only what the author changed. An empty value clears its field.
#[derive(Default)]
pub struct CardEdit {
    pub name: String,
    pub is_new: bool,
    /// The chapter in which the story makes these changes. Without one, what is on file was wrong,
    /// and is corrected where it was recorded.
    pub from: Option<ChapterName>,
    pub reason: Option<String>,
    pub becomes_lead: bool,
    pub status: Option<Status>,
    pub attributes: Vec<(Attribute, String)>,
    /// Each with its field, and its part of that field.
    pub details: Vec<(String, Option<String>, String)>,
    pub added: Vec<(List, String)>,
    pub removed: Vec<(List, String)>,
}

struct Card<'c, 'b> {
    correction: &'c mut Correction<'b>,
    character: EntityId,
    history: Vec<PlacedFact>,
    from: Option<Position>,
    introduction: Position,
    present: Position,
}

pub fn correct_card(book: &mut Writer, edit: &CardEdit) -> Result<()> {
    apply(book, edit.reason.as_deref(), |correction| {
        let db = correction.book.db;
        let character = correction.identity(EntityKind::Character, &edit.name)?;
        let from = correction.position(edit.from.as_ref())?;
        let first_named = db.positions_naming(&edit.name, Position::END)?.first().copied();
        let on_file = db.introduction(character)?;
        correction.check_newness(character, edit.is_new, on_file.is_some())?;
        let introduction =
            on_file.or(first_named).into_iter().chain(from).min().unwrap_or(Position::CANON);
        correction.introduce(character, introduction)?;
        let history = in_story_order(db.card_history(character, Position::END)?);
        let present = correction.present()?.max(introduction);
        Card { correction, character, history, from, introduction, present }.apply(edit)?;
        correction.names.name(character)
    })
}

impl Card<'_, '_> {
    fn apply(&mut self, edit: &CardEdit) -> Result<()> {
        let character = self.character;
        if edit.becomes_lead {
            self.make_lead()?;
        }
        if let Some(status) = edit.status {
            self.set(Claim::Status { character, status })?;
        }
        for (attribute, value) in edit.attributes.iter().cloned() {
            self.set(Claim::Attribute { character, attribute, value })?;
        }
        for (field, part, value) in edit.details.iter().cloned() {
            self.set(Claim::Detail { character, field, part, value: Free::Text(value) })?;
        }
        edit.removed.iter().try_for_each(|(list, entry)| self.remove(*list, entry))?;
        edit.added.iter().try_for_each(|(list, entry)| self.add(*list, entry))
    }

    /// Where a fact goes that replaces none. Who somebody is holds from the start, and their state from now.
    fn place_for(&self, claim: &Claim) -> Position {
        let is_lasting = matches!(
            claim,
            Claim::Protagonist { .. }
                | Claim::Detail { .. }
                | Claim::Attribute { attribute: Attribute::Gender | Attribute::Role, .. }
                | Claim::Gains { list: List::Aliases, .. }
        );
        self.from.unwrap_or(if is_lasting { self.introduction } else { self.present })
    }

    fn make_lead(&mut self) -> Result<()> {
        let claim = Claim::Protagonist { character: self.character };
        let at = self.place_for(&claim);
        let mut others = self.correction.book.db.facts_of_kind("protagonist", Position::END)?;
        others.retain(|other| self.from.is_none_or(|from| other.position >= from));
        self.correction.retract(&others)?;
        self.correction.add(at, claim)
    }

    fn set(&mut self, claim: Claim) -> Result<()> {
        let (key, at) = (claim.key(), self.place_for(&claim));
        let values = Vec::from_iter(self.history.iter().filter(|old| old.fact.claim.key() == key));
        if is_blank(&claim) && matches!(claim, Claim::Detail { .. }) {
            // A fact can replace such a field, but none can end it.
            return match self.from {
                Some(_) => Err(Code::InvalidArguments.with_message(msg!("correction-cannot-end"))),
                None => self.correction.retract(values),
            };
        }
        if self.from.is_some() {
            if let Some(later) = values.iter().find(|old| old.position > at) {
                let fact = self.correction.book.describe(&later.fact.claim)?;
                let notice = msg!("correction-superseded", chapter = &later.chapter, fact = fact);
                self.correction.book.notify(notice);
            }
            // One with evidence tells of an earlier moment of that chapter.
            let replaced = values.into_iter().filter(|old| old.position == at);
            self.correction.retract(replaced.filter(|old| old.fact.evidence.is_none()))?;
            return self.correction.add(at, claim);
        }
        // The wrong value may have been repeated. A blank one says nothing that could be wrong.
        let wrong = values.last().map(|last| &last.fact.claim).filter(|last| !is_blank(last));
        let repeats = values.iter().rev().take_while(|old| Some(&old.fact.claim) == wrong).count();
        let (earlier, wrong) = values.split_at(values.len() - repeats);
        self.correction.retract(wrong.iter().copied())?;
        let at = earlier.last().map_or(at, |old| old.position.max(at));
        match earlier.last().map_or(is_blank(&claim), |old| old.fact.claim == claim) {
            true => Ok(()),
            false => self.correction.add(wrong.first().map_or(at, |old| old.position), claim),
        }
    }

    fn remove(&mut self, list: List, entry: &str) -> Result<()> {
        let (character, key) = (self.character, name_key(entry));
        if let Some(at) = self.from {
            return self.correction.add(at, Claim::Loses { character, list, entry: entry.into() });
        }
        let changes = self.history.iter().rev().filter(|old| match &old.fact.claim {
            Claim::Gains { list: of, entry, .. } | Claim::Loses { list: of, entry, .. } => {
                *of == list && name_key(entry) == key
            }
            _ => false,
        });
        let gains = changes.take_while(|old| matches!(old.fact.claim, Claim::Gains { .. }));
        self.correction.retract(gains)
    }

    fn add(&mut self, list: List, entry: &str) -> Result<()> {
        let (character, names) = (self.character, &mut self.correction.names);
        if list == List::Aliases
            && !names.add_alias(EntityKind::Character, character, entry, "aliases")?
        {
            return Ok(());
        }
        let unique = list == List::Items && !is_common_item(entry);
        let claim = Claim::Gains { character, list, entry: entry.to_owned(), unique };
        // A later loss would take it away again.
        let is_loss = |old: &&PlacedFact| {
            matches!(&old.fact.claim, Claim::Loses { list: of, entry: lost, .. }
                if *of == list && name_key(lost) == name_key(entry))
        };
        let loss = self.history.iter().rfind(is_loss).filter(|_| self.from.is_none());
        let at = self.place_for(&claim);
        self.correction.add(loss.map_or(at, |loss| loss.position.max(at)), claim)
    }
}

/// Whether the claim says what a new card says anyway.
fn is_blank(claim: &Claim) -> bool {
    match claim {
        Claim::Status { status, .. } => *status == Status::Active,
        Claim::Attribute { value, .. } | Claim::Detail { value: Free::Text(value), .. } => {
            value.is_empty()
        }
        _ => false,
    }
}
