//! The embeddings of a book's passages. They are read for each search, and so take no memory.

use std::path::Path;
use std::time::Duration;

use foldhash::{HashMap, HashSet};
use rusqlite::{Connection, ErrorCode, params};

use super::{Corpus, PassageId, Result, TextId, View};
use crate::platform::open_checksummed;
use crate::prose::Span;
use crate::story::SourceKey;

/// How many texts a search by meaning finds.
const MAX_NEAREST: usize = 30;
/// How many passages are found for each of several meanings.
const MAX_NEAREST_PASSAGES: usize = 10;

/// An embedding, scaled to one signed byte for each dimension.
#[derive(Clone)]
pub struct Vector(Vec<u8>);

impl Vector {
    pub fn new(numbers: &[f32]) -> Self {
        let largest = numbers.iter().fold(f32::MIN_POSITIVE, |max, number| max.max(number.abs()));
        let byte = |number: &f32| ((number / largest * 127.0).round() as i8).cast_unsigned();
        Self(numbers.iter().map(byte).collect())
    }
}

fn dot(a: &[u8], b: &[u8]) -> f32 {
    let product = |(a, b): (&u8, &u8)| i32::from(a.cast_signed()) * i32::from(b.cast_signed());
    a.iter().zip(b).map(product).fold(0, i32::wrapping_add) as f32
}

pub struct Near<'i> {
    pub key: &'i SourceKey,
    /// Its number in the view.
    pub(super) text: u32,
    pub span: Span,
    /// 1 for the nearest text, falling to 0 for the first that is left out.
    pub(super) closeness: f32,
}

/// A passage that is queued for embedding.
pub struct Pending {
    pub text: TextId,
    pub span: Span,
    pub refusals: u32,
    /// When to ask for it, in Unix seconds.
    pub due: i64,
    /// Why the endpoint last refused it, if it has.
    pub cause: Option<String>,
}

pub struct Vectors<'m> {
    db: Connection,
    model: &'m str,
}

impl<'m> Vectors<'m> {
    /// A file that is damaged is removed, and so starts empty the next time.
    pub fn with<T>(
        path: &Path,
        model: &'m str,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        if path.is_symlink() {
            std::fs::remove_file(path)?;
        }
        let outcome = Self::open(path, model).and_then(|vectors| work(&vectors));
        if let Err(super::Error::Vectors(error)) = &outcome
            && let Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) =
                error.sqlite_error_code()
        {
            std::fs::remove_file(path)?;
        }
        outcome
    }

    fn open(path: &Path, model: &'m str) -> Result<Self> {
        let db = open_checksummed(path)?;
        db.busy_timeout(Duration::from_secs(1))?;
        db.execute_batch(
            "PRAGMA synchronous = OFF; PRAGMA cache_size = -256;
             CREATE TABLE IF NOT EXISTS vectors (model TEXT NOT NULL, text INTEGER NOT NULL,
                 start INTEGER NOT NULL, end INTEGER NOT NULL, vector BLOB NOT NULL,
                 UNIQUE (model, text, start)) STRICT;
             CREATE TABLE IF NOT EXISTS pending (model TEXT NOT NULL, text INTEGER NOT NULL,
                 start INTEGER NOT NULL, end INTEGER NOT NULL, refusals INTEGER NOT NULL,
                 due INTEGER NOT NULL, cause TEXT, UNIQUE (model, text, start)) STRICT",
        )?;
        Ok(Self { db, model })
    }

    /// The texts whose passages are all embedded or queued.
    pub fn texts(&self) -> Result<HashSet<TextId>> {
        let mut statement = self.db.prepare(
            "SELECT text FROM vectors WHERE model = ?1 UNION SELECT text FROM pending WHERE model = ?1",
        )?;
        let ids = statement.query_map([self.model], |row| row.get::<_, i64>(0))?;
        ids.map(|id| Ok(TextId(id?.cast_unsigned()))).collect()
    }

    pub fn pending(&self) -> Result<Vec<Pending>> {
        let mut statement = self.db.prepare(
            "SELECT text, start, end, refusals, due, cause FROM pending WHERE model = ? ORDER BY text, start",
        )?;
        let rows = statement.query_map([self.model], |row| {
            Ok(Pending {
                text: TextId(row.get::<_, i64>(0)?.cast_unsigned()),
                span: row.get::<_, u32>(1)? as usize..row.get::<_, u32>(2)? as usize,
                refusals: row.get(3)?,
                due: row.get(4)?,
                cause: row.get(5)?,
            })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    pub fn put_pending(&self, passages: &[Pending]) -> Result<()> {
        let transaction = self.db.unchecked_transaction()?;
        for Pending { text, span, refusals, due, cause } in passages {
            let (text, start, end) = (text.0.cast_signed(), span.start as u32, span.end as u32);
            self.db.execute(
                "INSERT OR REPLACE INTO pending VALUES (?, ?, ?, ?, ?, ?, ?)",
                params![self.model, text, start, end, refusals, due, cause],
            )?;
        }
        Ok(transaction.commit()?)
    }

    pub fn put(&self, id: TextId, passages: &[(Span, Vector)]) -> Result<()> {
        let transaction = self.db.unchecked_transaction()?;
        for (span, vector) in passages {
            self.db.execute(
                "INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?, ?)",
                params![
                    self.model,
                    id.0.cast_signed(),
                    span.start as u32,
                    span.end as u32,
                    vector.0
                ],
            )?;
            self.db.execute(
                "DELETE FROM pending WHERE model = ? AND text = ? AND start = ?",
                params![self.model, id.0.cast_signed(), span.start as u32],
            )?;
        }
        Ok(transaction.commit()?)
    }

    /// Removes these texts, and whatever another model made.
    pub fn prune(&self, ids: &HashSet<TextId>) -> Result<()> {
        let transaction = self.db.unchecked_transaction()?;
        for table in ["vectors", "pending"] {
            let others = format!("DELETE FROM {table} WHERE model < ?1 OR model > ?1");
            self.db.execute(&others, [self.model])?;
            let removed = format!("DELETE FROM {table} WHERE model = ? AND text = ?");
            for id in ids {
                self.db.execute(&removed, params![self.model, id.0.cast_signed()])?;
            }
        }
        Ok(transaction.commit()?)
    }

    /// The vector of a text's first passage.
    pub fn opening(&self, id: TextId) -> Result<Option<Vector>> {
        let sql = "SELECT vector FROM vectors WHERE model = ? AND text = ? ORDER BY start LIMIT 1";
        let mut statement = self.db.prepare(sql)?;
        let mut rows =
            statement.query_map(params![self.model, id.0.cast_signed()], |row| row.get(0))?;
        Ok(rows.next().transpose()?.map(Vector))
    }

    /// For each meaning, the nearest passages of `corpus`, with their closeness as in [`Near`].
    pub fn nearest_passages(
        &self,
        corpus: &Corpus<'_, '_>,
        meanings: &[Vector],
    ) -> Result<Vec<Vec<(PassageId, f32)>>> {
        let chapters = corpus.chapters_by_text();
        // The nearest first, and one more than is returned.
        let mut nearest: Vec<Vec<(PassageId, f32)>> = vec![Vec::new(); meanings.len()];
        self.scan(|id, span, vector| {
            let passage = chapters.get(&id).and_then(|id| corpus.passage_at(*id, span.start));
            let Some(passage) = passage else { return };
            let length = dot(vector, vector).sqrt().max(1.0);
            let comparable =
                meanings.iter().zip(&mut nearest).filter(|(it, _)| it.0.len() == vector.len());
            for (meaning, nearest) in comparable {
                let similarity = dot(vector, &meaning.0) / length;
                let place = nearest.partition_point(|(_, known)| *known >= similarity);
                if place <= MAX_NEAREST_PASSAGES {
                    nearest.insert(place, (passage, similarity));
                    nearest.truncate(MAX_NEAREST_PASSAGES + 1);
                }
            }
        })?;
        for near in &mut nearest {
            let top = near.first().map_or(0.0, |(_, similarity)| *similarity);
            let floor = near.get(MAX_NEAREST_PASSAGES).map_or(0.0, |(_, it)| it.max(0.0));
            near.retain(|(_, similarity)| *similarity > floor);
            near.iter_mut().for_each(|(_, it)| *it = (*it - floor) / (top - floor));
        }
        Ok(nearest)
    }

    /// Calls `each` with every passage that is embedded.
    fn scan(&self, mut each: impl FnMut(TextId, Span, &[u8])) -> Result<()> {
        let mut statement =
            self.db.prepare("SELECT text, start, end, vector FROM vectors WHERE +model = ?")?;
        let mut rows = statement.query([self.model])?;
        while let Some(row) = rows.next()? {
            let id = TextId(row.get::<_, i64>(0)?.cast_unsigned());
            let span = row.get::<_, u32>(1)? as usize..row.get::<_, u32>(2)? as usize;
            each(id, span, row.get_ref(3)?.as_blob().map_err(rusqlite::Error::from)?);
        }
        Ok(())
    }

    /// The texts of `view` whose passages come nearest to `meaning`, the nearest first.
    pub fn nearest<'i>(&self, view: &View<'i>, meaning: &Vector) -> Result<Vec<Near<'i>>> {
        let mut best: HashMap<TextId, Option<(f32, Span)>> =
            view.texts().map(|(_, text)| (text.id, None)).collect();
        self.scan(|id, span, vector| {
            let Some(best) = best.get_mut(&id).filter(|_| vector.len() == meaning.0.len()) else {
                return;
            };
            let similarity = dot(vector, &meaning.0) / dot(vector, vector).sqrt().max(1.0);
            if best.as_ref().is_none_or(|(known, _)| similarity > *known) {
                *best = Some((similarity, span));
            }
        })?;
        let near = view.texts().filter_map(|(number, text)| {
            let (closeness, span) = best.remove(&text.id)??;
            Some(Near { key: &text.key, text: number, span, closeness })
        });
        let mut near: Vec<_> = near.filter(|near| near.closeness > 0.0).collect();
        near.sort_by(|a, b| b.closeness.total_cmp(&a.closeness).then_with(|| a.key.cmp(b.key)));
        // Models differ in their scale, so closeness is measured against the other texts.
        let top = near.first().map_or(0.0, |first| first.closeness);
        let floor = near.get(MAX_NEAREST).map_or(0.0, |left_out| left_out.closeness);
        near.truncate(MAX_NEAREST);
        near.retain(|near| near.closeness > floor);
        near.iter_mut().for_each(|near| near.closeness = (near.closeness - floor) / (top - floor));
        Ok(near)
    }
}
