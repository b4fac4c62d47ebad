//! What the prose states, as of any chapter, with the author's verdicts applied.

mod deadlines;
mod declared;
mod history;
mod latest;
mod people;
mod timeline;

pub use deadlines::Running;
pub use declared::Declared;
pub use latest::Sighting;
pub use people::{Known, MAX_RANK_AGE, in_ladder_order};
pub use timeline::for_rules;

use crate::book::{Reader, Result};
use crate::i18n::Redactor;
use crate::statements::{Dated, LEAD, NameTotal, NameUse, Statement, Topic};
use crate::store::projection::{self, Selection, Stored};
use crate::story::{Position, Slot, Verdicts};
use crate::text::name_key;

/// The lead, and the names that a new one may be a slip for, are found in this many chapters.
const RECENT_CHAPTERS: u32 = 20;
/// How many statements are loaded where only the last one that is sure counts.
const MAX_LATEST: u32 = 3;

pub struct Prose<'a> {
    book: &'a Reader<'a>,
    at: Position,
    verdicts: Verdicts,
    redactor: Redactor,
    /// How the last chapters use each name.
    pub recent: Vec<NameTotal<Position>>,
    /// Who is meant where a system says "you".
    lead: String,
}

/// A statement with its place in the story.
#[derive(Clone)]
pub struct Placed {
    pub slot: Slot,
    seq: u32,
    pub dated: Dated,
}

impl Placed {
    pub fn order(&self) -> (Position, u32) {
        (self.slot.position, self.seq)
    }
}

impl<'a> Prose<'a> {
    /// `names` are those of a chapter after `at` that is being checked.
    pub fn as_of(book: &'a Reader<'a>, at: Position, names: &[NameUse]) -> Result<Self> {
        let db = book.db;
        let from = db.position_above(db.last_number(at)?.saturating_sub(RECENT_CHAPTERS))?;
        let recent = db.name_totals(from.map_or(Position::CANON, Position::before), at)?;
        let declared = db.protagonist(at)?.map(|id| db.name(id)).transpose()?;
        let people =
            recent.iter().map(|total| &total.uses).chain(names).filter(|name| name.acts > 0);
        let lead = declared.or_else(|| Some(people.max_by_key(|name| name.mentions)?.name.clone()));
        Ok(Self {
            book,
            at,
            verdicts: db.verdicts()?,
            redactor: book.redactor()?,
            recent,
            lead: lead.unwrap_or_default(),
        })
    }

    /// The last `limit` statements of a selection, the latest first.
    pub fn select(&self, selection: &Selection, limit: u32) -> Result<Vec<Placed>> {
        // Some of those that are loaded may have been dismissed.
        let loaded = limit.saturating_add(self.verdicts.dismissed());
        let mut placed =
            self.load(selection, |selection| self.book.db.statements(selection, self.at, loaded))?;
        placed.truncate(limit as usize);
        Ok(placed)
    }

    /// The statement that established what a selection with a key is about, unless it is not to be shown.
    pub fn first(&self, selection: &Selection) -> Result<Option<Placed>> {
        let first = |selection: &Selection| {
            self.book.db.first_statement(selection, self.at).map(Vec::from_iter)
        };
        Ok(self.load(selection, first)?.pop())
    }

    /// The name of whom a chapter's own statement is about.
    pub fn subject_of<'s>(&'s self, statement: &'s Statement) -> &'s str {
        if statement.subject == LEAD { &self.lead } else { &statement.subject }
    }

    /// What `read` gives for the selection, and for a system's "you" if it is about the lead. The latest first.
    fn load(
        &self,
        selection: &Selection,
        read: impl Fn(&Selection) -> projection::Result<Vec<Stored>>,
    ) -> Result<Vec<Placed>> {
        let mut found = read(selection)?;
        if selection
            .subject
            .as_ref()
            .is_some_and(|subject| name_key(subject) == name_key(&self.lead))
        {
            found.extend(read(&Selection { subject: Some(LEAD.to_owned()), ..selection.clone() })?);
        }
        let mut placed = Vec::new();
        for Stored { slot, seq, statement } in found {
            placed.extend(
                self.place(slot, seq, statement)?.filter(|placed| !self.is_secret(&placed.dated)),
            );
        }
        placed.sort_by_key(|placed| std::cmp::Reverse(placed.order()));
        Ok(placed)
    }

    /// Everything stated of `topic` about any of a person's `names`, in story order.
    pub fn about(&self, names: &[String], topic: Topic) -> Result<Vec<Placed>> {
        let mut found = Vec::new();
        for name in names {
            found.extend(
                self.select(
                    &Selection { subject: Some(name.clone()), topic, key: None },
                    u32::MAX,
                )?,
            );
        }
        found.sort_by_key(Placed::order);
        found.dedup_by_key(|placed| placed.order());
        Ok(found)
    }

    /// Such a statement is left out whole. Its sentence may say "she", which redacting the reply would not catch.
    fn is_secret(&self, statement: &Statement) -> bool {
        !self.redactor.is_empty()
            && !matches!(statement.topic, Topic::Elapsed | Topic::Hour)
            && (self.redactor.gives_away(&statement.subject, &statement.value)
                || self.redactor.gives_away(&statement.subject, &statement.quote))
    }

    /// A fact comes last in its chapter, since it outranks what that states.
    fn place_fact(&self, slot: Slot, statement: Statement) -> Result<Placed> {
        let dated = Dated::new(slot.name.clone(), self.book.number_of(&slot)?, statement);
        Ok(Placed { slot, seq: u32::MAX, dated })
    }

    /// `None` if the author has dismissed it.
    fn place(&self, slot: Slot, seq: u32, mut statement: Statement) -> Result<Option<Placed>> {
        let verdict = self.verdicts.on_statement(slot.id, || statement.id());
        if verdict == Some(false) || self.verdicts.on_person(&statement.subject) == Some(false) {
            return Ok(None);
        }
        if statement.subject == LEAD {
            statement.subject.clone_from(&self.lead);
        }
        let is_settled = verdict == Some(true);
        statement.is_sure |= is_settled;
        let dated = Dated {
            read_in: Some(slot.id),
            is_settled,
            ..Dated::new(slot.name.clone(), self.book.number_of(&slot)?, statement)
        };
        Ok(Some(Placed { slot, seq, dated }))
    }
}
