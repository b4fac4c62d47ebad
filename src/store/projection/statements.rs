//! Storing each chapter's reading, and selecting the statements that bear on a question.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::Arc;

use foldhash::HashMap;
use rusqlite::{Row, params};

use super::sql::{Json, chapter_name, json};
use super::{Projection, Result};
use crate::statements::{LEAD, NameTotal, NameUse, Reading, Statement, Topic};
use crate::story::{Change, ChapterId, DocumentKey, Position, Slot, Verdicts};
use crate::text::{Digest, name_key};

/// How many chapters are read side by side before they are stored.
const BATCH: usize = 64;

/// A statement and its chapter.
#[derive(Clone, Debug)]
pub struct Stored {
    pub slot: Slot,
    /// Its order within the chapter.
    pub seq: u32,
    pub statement: Statement,
}

/// Which statements to select. `None` takes any.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selection {
    pub subject: Option<String>,
    pub topic: Topic,
    pub key: Option<String>,
}

macro_rules! select {
    ($rest:literal) => {
        select!($rest, "DESC")
    };
    ($rest:literal, $order:literal) => {
        concat!(
            "SELECT id, number, label, chapters.position, statements.seq, body FROM statements CROSS JOIN chapters ON id = chapter WHERE ",
            $rest,
            " AND statements.position <= ?4 ORDER BY statements.position ",
            $order,
            ", statements.seq ",
            $order,
            " LIMIT ?5"
        )
    };
}

fn stored(row: &Row<'_>) -> rusqlite::Result<Stored> {
    let slot = Slot { id: row.get(0)?, name: chapter_name(row, 1)?, position: row.get(3)? };
    Ok(Stored { slot, seq: row.get(4)?, statement: json(row, 5)? })
}

/// Reads the columns from `name` to `female`, which follow the key.
fn name_use(row: &Row<'_>) -> rusqlite::Result<NameUse> {
    Ok(NameUse {
        name: row.get(1)?,
        short_for: row.get(2)?,
        mentions: row.get(3)?,
        acts: row.get(4)?,
        as_thing: row.get(5)?,
        male: row.get(6)?,
        female: row.get(7)?,
        offset: 0,
    })
}

fn subject_key(subject: &str) -> String {
    if subject == LEAD { LEAD.to_owned() } else { name_key(subject) }
}

impl Projection {
    /// A commit checks a text and then stores it, so the last reading is kept.
    pub fn reading(&self, text: &str) -> Arc<Reading> {
        let (digest, mut last) = (Digest::of(text), self.last_reading.borrow_mut());
        let kept = last.take().filter(|(read, _)| *read == digest);
        Arc::clone(&last.insert(kept.unwrap_or_else(|| (digest, Arc::new(Reading::of(text))))).1)
    }

    /// Reads each chapter whose text `changes` have replaced. They must have been applied.
    pub(super) fn store_readings(&self, changes: &[Change]) -> Result<()> {
        let texts = changes.iter().filter_map(|change| match change {
            Change::Document { key: DocumentKey::Text(chapter), text, .. } => {
                Some((*chapter, text.as_str()))
            }
            Change::Discard { key: DocumentKey::Text(chapter) } => Some((*chapter, "")),
            _ => None,
        });
        if let Some(unread) = self.unread.borrow_mut().as_mut() {
            unread.extend(texts.map(|(chapter, _)| chapter));
            return Ok(());
        }
        Vec::from_iter(texts).chunks(BATCH).try_for_each(|batch| self.store_batch(batch))
    }

    pub(super) fn store_readings_of(&self, chapters: &[ChapterId]) -> Result<()> {
        for chapters in chapters.chunks(BATCH) {
            let texts = chapters.iter().map(|&chapter| self.text(&DocumentKey::Text(chapter)));
            let texts = texts.collect::<Result<Vec<_>>>()?;
            let texts = texts.iter().map(|text| text.as_deref().unwrap_or_default());
            self.store_batch(&Vec::from_iter(chapters.iter().copied().zip(texts)))?;
        }
        Ok(())
    }

    fn store_batch(&self, batch: &[(ChapterId, &str)]) -> Result<()> {
        let readings = match batch {
            [(_, text)] => vec![self.reading(text)],
            _ => read_side_by_side(batch),
        };
        batch
            .iter()
            .zip(readings)
            .try_for_each(|((chapter, _), reading)| self.store_reading(*chapter, &reading))
    }

    fn store_reading(&self, chapter: ChapterId, reading: &Reading) -> Result<()> {
        self.run("DELETE FROM statements WHERE chapter = ?", [chapter])?;
        self.run("DELETE FROM names_used WHERE chapter = ?", [chapter])?;
        for (statement, seq) in reading.statements.iter().zip(0_u32..) {
            self.run(
                "INSERT INTO statements SELECT id, ?, position, ?, ?, ?, ?, ? FROM chapters WHERE id = ?",
                params![seq, subject_key(&statement.subject), statement.topic.as_str(), statement.key, Json(statement), statement.is_figure(), chapter],
            )?;
        }
        reading.names.iter().try_for_each(|name| {
            self.run(
                "INSERT OR IGNORE INTO names_used VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    chapter,
                    name_key(&name.name),
                    name.name,
                    name.mentions,
                    name.acts,
                    name.as_thing,
                    name.male,
                    name.female,
                    name.short_for,
                    name.offset as i64
                ],
            )
        })
    }

    /// The last `limit` statements of `selection` up to `at`, the latest first.
    pub fn statements(
        &self,
        selection: &Selection,
        at: Position,
        limit: u32,
    ) -> Result<Vec<Stored>> {
        let Selection { subject, topic, key } = selection;
        let sql = match (subject, key) {
            (Some(_), Some(_)) => select!("subject = ?1 AND topic = ?2 AND key = ?3"),
            (Some(_), None) => select!("subject = ?1 AND topic = ?2 AND ?3 IS NULL"),
            (None, Some(_)) => select!("?1 IS NULL AND topic = ?2 AND key = ?3"),
            (None, None) => select!("?1 IS NULL AND topic = ?2 AND ?3 IS NULL"),
        };
        self.rows(
            sql,
            params![subject.as_deref().map(subject_key), topic.as_str(), key, at, limit],
            stored,
        )
    }

    /// The first statement up to `at` with the selection's key, which it must have.
    pub fn first_statement(&self, selection: &Selection, at: Position) -> Result<Option<Stored>> {
        let Selection { subject, topic, key } = selection;
        let sql = match subject {
            Some(_) => select!("subject = ?1 AND topic = ?2 AND key = ?3", "ASC"),
            None => select!("?1 IS NULL AND topic = ?2 AND key = ?3", "ASC"),
        };
        let subject = subject.as_deref().map(subject_key);
        self.optional(sql, params![subject, topic.as_str(), key, at, 1], stored)
    }

    /// Whether a rank of `subject`, or of a system's "you", has had a stage by `at`: the 三层 of 练气三层.
    pub fn has_staged_rank(&self, subject: &str, at: Position) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT 1 FROM statements INDEXED BY statements_with_stage WHERE topic = 'rank'
                 AND body ->> 'amount' IS NOT NULL AND subject IN (?, ?) AND position <= ?)",
            params![subject_key(subject), LEAD, at],
        )
    }

    pub fn statements_of(&self, chapter: ChapterId) -> Result<Vec<Statement>> {
        self.bodies("SELECT body FROM statements WHERE chapter = ? ORDER BY seq", [chapter])
    }

    /// How the chapters after `after` and up to `at` use each name.
    pub fn name_totals(&self, after: Position, at: Position) -> Result<Vec<NameTotal<Position>>> {
        // GROUP BY would sort every row first.
        let mut spellings: HashMap<String, Vec<NameTotal<Position>>> = HashMap::default();
        let mut statement = self.db.prepare_cached(
            "SELECT key, name, short_for, mentions, acts, as_thing, male, female, position
             FROM chapters CROSS JOIN names_used ON chapter = id WHERE position > ? AND position <= ? ORDER BY position",
        )?;
        let mut rows = statement.query([after, at])?;
        while let Some(row) = rows.next()? {
            let (uses, position) = (name_use(row)?, row.get(8)?);
            let totals = spellings.entry(row.get(0)?).or_default();
            let is_same = |total: &&mut NameTotal<Position>| {
                total.uses.name == uses.name && total.uses.short_for == uses.short_for
            };
            match totals.iter_mut().find(is_same) {
                Some(total) => {
                    (total.uses, total.last) = (uses.with(&total.uses), position);
                }
                None => totals.push(NameTotal { uses, first: position, last: position }),
            }
        }
        // The order decides between spellings that are used equally often.
        for totals in spellings.values_mut() {
            totals.sort_by_cached_key(|it| (it.uses.name.clone(), it.uses.short_for.clone()));
        }
        Ok(BTreeMap::from_iter(spellings).into_values().filter_map(NameTotal::merge).collect())
    }

    pub fn is_name_used(&self, name: &str, at: Position) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT 1 FROM names_used CROSS JOIN chapters ON id = chapter WHERE key = ? AND position <= ?)",
            params![name_key(name), at],
        )
    }

    /// The position of the last chapter up to `at` that has `name`.
    pub fn last_use(&self, name: &str, at: Position) -> Result<Option<Position>> {
        self.value(
            "SELECT max(position) FROM names_used CROSS JOIN chapters ON id = chapter WHERE key = ? AND position <= ?",
            params![name_key(name), at],
        )
    }

    /// The positions of the chapters up to `at` that have `name`, in story order.
    pub fn positions_naming(&self, name: &str, at: Position) -> Result<Vec<Position>> {
        self.column(
            "SELECT position FROM names_used CROSS JOIN chapters ON id = chapter WHERE key = ? AND position <= ? ORDER BY position",
            params![name_key(name), at],
        )
    }

    /// Each figure that is given more than once up to `at`. The commonest come first.
    pub fn figures(&self, at: Position) -> Result<Vec<Selection>> {
        self.rows(
            "SELECT subject, json_quote(topic), key, count(*) AS count FROM statements INDEXED BY statements_with_figure
             WHERE is_figure AND position <= ? GROUP BY subject, topic, key HAVING count > 1 ORDER BY count DESC",
            [at],
            |row| {
                let (subject, key) = (Some(row.get(0)?), Some(row.get(2)?));
                Ok(Selection { subject, topic: json(row, 1)?, key })
            },
        )
    }

    /// The byte offset at which a chapter first has `name`.
    pub fn name_offset(&self, chapter: ChapterId, name: &str) -> Result<Option<usize>> {
        let offset: Option<u32> = self.optional_value(
            "SELECT offset FROM names_used WHERE chapter = ? AND key = ?",
            params![chapter, name_key(name)],
        )?;
        Ok(offset.map(|offset| offset as usize))
    }

    /// What the author has confirmed or dismissed.
    pub fn verdicts(&self) -> Result<Verdicts> {
        let verdicts = self
            .bodies("SELECT body -> 'reading' FROM workflow_events WHERE kind = 'reading'", [])?;
        Ok(verdicts.into_iter().collect())
    }
}

fn read_side_by_side(texts: &[(ChapterId, &str)]) -> Vec<Arc<Reading>> {
    let read = |texts: &[(ChapterId, &str)]| {
        Vec::from_iter(texts.iter().map(|(_, text)| Arc::new(Reading::of(text))))
    };
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    std::thread::scope(|scope| {
        let shares = texts.chunks(texts.len().div_ceil(cores).max(1));
        let threads: Vec<_> = shares
            .map(|share| {
                (share, std::thread::Builder::new().spawn_scoped(scope, move || read(share)))
            })
            .collect();
        // A share whose thread could not start is read here.
        let finish =
            |(share, thread): (_, std::io::Result<std::thread::ScopedJoinHandle<'_, _>>)| {
                thread.ok().and_then(|thread| thread.join().ok()).unwrap_or_else(|| read(share))
            };
        threads.into_iter().flat_map(finish).collect()
    })
}
