//! Reading the book's structure: its settings, chapters, parts and pacing.

use rusqlite::{Row, params};
use strum::VariantArray;

use super::sql::{Json, chapter_name, json, label_key};
use super::{Projection, Result};
use crate::prose::{Fingerprints, Length};
use crate::story::pacing::Rhythm;
use crate::story::{
    BookMeta, ChapterHead, ChapterId, ChapterName, Division, DocumentKey, Memory, Position, Slot,
    Strand, StyleMetrics, Tier, Waiver,
};
use crate::text::Language;

#[derive(Clone, Debug, PartialEq)]
pub struct Chapter {
    pub slot: Slot,
    /// 0 until it is committed.
    pub revision: u32,
    pub head: ChapterHead,
    /// Published, and so not to be changed.
    pub locked: bool,
    length: Length,
}

impl Chapter {
    pub fn unwritten(slot: Slot) -> Self {
        Self {
            slot,
            revision: 0,
            head: ChapterHead::default(),
            locked: false,
            length: Length::default(),
        }
    }

    pub fn words(&self, language: Language) -> u32 {
        if language == Language::English { self.length.bare } else { self.length.words }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Totals {
    /// Committed and numbered.
    pub chapters: u32,
    pub words: u64,
    pub bare_words: u64,
    /// The highest committed number, or 0.
    pub last: u32,
}

macro_rules! select_chapters {
    ($rest:literal) => {
        concat!("SELECT id, number, label, position, revision, head, length, bare_length, locked FROM chapters ", $rest)
    };
}
pub(super) use select_chapters;

fn slot(row: &Row<'_>) -> rusqlite::Result<Slot> {
    Ok(Slot { id: row.get(0)?, name: chapter_name(row, 1)?, position: row.get(3)? })
}

pub(super) fn chapter(row: &Row<'_>) -> rusqlite::Result<Chapter> {
    Ok(Chapter {
        slot: slot(row)?,
        revision: row.get(4)?,
        head: json(row, 5)?,
        locked: row.get(8)?,
        length: Length { words: row.get(6)?, bare: row.get(7)? },
    })
}

impl Projection {
    /// `None` if no record was applied.
    pub fn meta(&self) -> Result<Option<BookMeta>> {
        Ok(self.value::<Option<Json<BookMeta>>>("SELECT meta FROM book", [])?.map(|meta| meta.0))
    }

    pub fn baseline(&self) -> Result<Option<StyleMetrics>> {
        Ok(self.bodies("SELECT baseline FROM book WHERE baseline IS NOT NULL", [])?.pop())
    }

    pub fn memories(&self) -> Result<Vec<Memory>> {
        self.bodies("SELECT body FROM memories ORDER BY id DESC", [])
    }

    pub fn divisions(&self, tier: Tier) -> Result<Vec<Division>> {
        self.bodies("SELECT body FROM divisions WHERE tier = ? ORDER BY number", [tier.as_str()])
    }

    /// The parts, then the volumes.
    pub fn all_divisions(&self) -> Result<Vec<Division>> {
        Ok([self.divisions(Tier::Part)?, self.divisions(Tier::Volume)?].concat())
    }

    /// The part or volume that has chapter `number`.
    pub fn division_at(&self, tier: Tier, number: u32) -> Result<Option<Division>> {
        Ok(self.divisions(tier)?.into_iter().find(|division| division.covers(number)))
    }

    /// The part or volume that `key` is the outline or the summary of.
    pub fn division(&self, key: &DocumentKey) -> Result<Option<Division>> {
        let Some((tier, number)) = key.division() else { return Ok(None) };
        Ok(self.divisions(tier)?.into_iter().find(|division| division.number == number))
    }

    pub fn rhythm(&self, at: Position) -> Result<Rhythm> {
        let number = self.last_number(at)?;
        let served = self.last_served(at)?.into_iter();
        let gaps =
            served.map(|(strand, at)| Ok((strand, number.saturating_sub(self.last_number(at)?))));
        let (quest_run, since_unlabelled) = self.strand_runs(at)?;
        Ok(Rhythm { gaps: gaps.collect::<Result<_>>()?, quest_run, since_unlabelled })
    }

    pub fn chapter(&self, name: &ChapterName) -> Result<Option<Chapter>> {
        match name {
            ChapterName::Number(number) => {
                self.optional(select_chapters!("WHERE number = ?"), [number], chapter)
            }
            ChapterName::Label(label) => {
                self.optional(select_chapters!("WHERE label_key = ?"), [label_key(label)], chapter)
            }
        }
    }

    pub fn chapter_by_id(&self, id: ChapterId) -> Result<Chapter> {
        Ok(self.find_chapter(id)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }

    /// `None` if it was deleted.
    pub fn find_chapter(&self, id: ChapterId) -> Result<Option<Chapter>> {
        self.optional(select_chapters!("WHERE id = ?"), [id], chapter)
    }

    pub fn slot(&self, id: ChapterId) -> Result<Option<Slot>> {
        self.optional("SELECT id, number, label, position FROM chapters WHERE id = ?", [id], slot)
    }

    /// In story order, from chapter 0.
    pub fn slots(&self) -> Result<Vec<Slot>> {
        self.rows("SELECT id, number, label, position FROM chapters ORDER BY position", [], slot)
    }

    pub fn chapter_at(&self, position: Position) -> Result<Option<Chapter>> {
        self.optional(select_chapters!("WHERE position = ?"), [position], chapter)
    }

    /// Written or planned, in story order, from chapter 0.
    pub fn chapters(&self) -> Result<Vec<Chapter>> {
        self.rows(select_chapters!("ORDER BY position"), [], chapter)
    }

    /// Whether a chapter was imported under another label than it has here.
    pub fn has_printed_labels(&self) -> Result<bool> {
        self.value("SELECT EXISTS (SELECT 1 FROM chapters WHERE head LIKE '%\"printed\":%')", [])
    }

    /// How many committed chapters are not locked, and their length.
    pub fn unlocked_totals(&self, language: Language) -> Result<(u32, u64)> {
        let (count, length): (u32, i64) = self.db.prepare_cached(
            "SELECT count(*), ifnull(sum(iif(?, bare_length, length)), 0) FROM chapters WHERE revision > 0 AND position > 0 AND NOT locked",
        )?
        .query_row([language == Language::English], |row| row.try_into())?;
        Ok((count, length.cast_unsigned()))
    }

    /// The first `limit` of those chapters.
    pub fn unlocked(&self, limit: u32) -> Result<Vec<Chapter>> {
        let ids: Vec<ChapterId> = self.column(
            "SELECT id FROM chapters WHERE revision > 0 AND position > 0 AND NOT locked ORDER BY position LIMIT ?",
            [limit],
        )?;
        ids.into_iter().map(|id| self.chapter_by_id(id)).collect()
    }

    pub fn has_locks(&self) -> Result<bool> {
        self.value("SELECT EXISTS (SELECT 1 FROM chapters WHERE locked)", [])
    }

    /// Up to `limit` numbered chapters that have no text, though a later one has.
    pub fn holes(&self, limit: u32) -> Result<Vec<Chapter>> {
        self.rows(
            select_chapters!(
                "INDEXED BY chapters_unwritten WHERE revision = 0 AND number > 0
                 AND position < (SELECT max(position) FROM chapters WHERE revision > 0 AND number > 0) ORDER BY position LIMIT ?"
            ),
            [limit],
            chapter,
        )
    }

    pub fn all_waivers(&self) -> Result<Vec<Waiver>> {
        self.bodies("SELECT body FROM waivers", [])
    }

    /// Up to `limit` committed chapters at or before `at`, the latest first. Chapter 0 is not one.
    pub fn written_back_from(&self, at: Position, limit: u32) -> Result<Vec<Chapter>> {
        self.rows(
            select_chapters!(
                "WHERE revision > 0 AND position > 0 AND position <= ? ORDER BY position DESC LIMIT ?"
            ),
            params![at, limit],
            chapter,
        )
    }

    pub fn unnumbered(&self) -> Result<Vec<Chapter>> {
        self.rows(
            select_chapters!(
                "INDEXED BY chapters_by_label WHERE label_key IS NOT NULL ORDER BY position"
            ),
            [],
            chapter,
        )
    }

    /// The position of the first chapter, written or planned, numbered above `number`.
    pub fn position_above(&self, number: u32) -> Result<Option<Position>> {
        self.optional_value(
            "SELECT position FROM chapters WHERE number > ? ORDER BY number LIMIT 1",
            [number],
        )
    }

    /// The position of the last chapter, written or planned, before `at`.
    pub fn position_before(&self, at: Position) -> Result<Position> {
        self.value("SELECT ifnull(max(position), 0) FROM chapters WHERE position < ?", [at])
    }

    /// The highest committed number at or before `at`, or 0.
    pub fn last_number(&self, at: Position) -> Result<u32> {
        self.value(
            "SELECT ifnull((SELECT number FROM chapters INDEXED BY chapters_written
                 WHERE revision > 0 AND position <= ? AND number IS NOT NULL
                 ORDER BY position DESC LIMIT 1), 0)",
            [at],
        )
    }

    pub fn totals(&self, at: Position, language: Language) -> Result<Totals> {
        // Subtracts the chapters after `at` from the totals. Usually there are none.
        let (chapters, length, bare) = self.db.prepare_cached(
            "SELECT book.chapters - later.chapters, book.length - later.length, book.bare_length - later.bare
             FROM book, (SELECT count(number) AS chapters, ifnull(sum(length), 0) AS length,
                 ifnull(sum(bare_length), 0) AS bare FROM chapters WHERE revision > 0 AND position > ?) AS later",
        )?
        .query_row([at], |row| Ok((row.get(0)?, row.get::<_, i64>(1)?, row.get::<_, i64>(2)?)))?;
        let words = if language == Language::English { bare } else { length };
        Ok(Totals {
            chapters,
            words: words.cast_unsigned(),
            bare_words: bare.cast_unsigned(),
            last: self.last_number(at)?,
        })
    }

    /// Changes whenever a chapter at or before `at`, a setting or a name is revised.
    pub fn canon_version(&self, at: Position) -> Result<i64> {
        self.value(
            "SELECT max(
                 (SELECT renamed FROM book),
                 ifnull((SELECT seq FROM chapters INDEXED BY chapters_by_seq
                         WHERE position <= ? ORDER BY seq DESC LIMIT 1), 0),
                 ifnull((SELECT max(seq) FROM documents WHERE kind = 'setting'), 0))",
            [at],
        )
    }

    /// Where each strand that the book has used was last served.
    fn last_served(&self, at: Position) -> Result<Vec<(Strand, Position)>> {
        let mut served = Vec::new();
        for &strand in Strand::VARIANTS {
            let last: Option<Position> = self.value(
                "SELECT max(position) FROM pacing WHERE strand = ? AND position <= ?",
                params![strand.as_str(), at],
            )?;
            served.extend(last.map(|position| (strand, position)));
        }
        Ok(served)
    }

    /// How many chapters up to `at`, in a row, served the main plot and nothing else. Also how many follow
    /// the last one that has no strand, if that is among the last hundred.
    fn strand_runs(&self, at: Position) -> Result<(u32, Option<u32>)> {
        let strands: Vec<Option<bool>> = self.column(
            "SELECT (SELECT min(strand = 'quest') FROM pacing WHERE chapter = id) FROM chapters
             WHERE revision > 0 AND position > 0 AND position <= ? ORDER BY position DESC LIMIT 99",
            [at],
        )?;
        let quest_run = strands.iter().take_while(|is_quest_only| **is_quest_only == Some(true));
        let unlabelled = strands.iter().position(Option::is_none);
        Ok((quest_run.count() as u32, unlabelled.map(|count| count as u32)))
    }

    /// The chapter's own waivers, and earlier ones whose range reaches `number`.
    pub fn waivers(&self, slot: &Slot, number: u32) -> Result<Vec<Waiver>> {
        self.bodies(
            "SELECT body FROM waivers WHERE chapter = ?1 UNION ALL
             SELECT body FROM waivers CROSS JOIN chapters ON id = chapter WHERE until_number >= ?3 AND position < ?2",
            params![slot.id, slot.position, number],
        )
    }

    pub fn is_written_after(&self, at: Position) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT 1 FROM chapters WHERE revision > 0 AND position > ?)",
            [at],
        )
    }

    /// The first `limit` chapters after `at` that have no text yet.
    pub fn unwritten_after(&self, at: Position, limit: u32) -> Result<Vec<Chapter>> {
        self.rows(
            select_chapters!("WHERE position > ? AND revision = 0 ORDER BY position LIMIT ?"),
            params![at, limit],
            chapter,
        )
    }

    /// Up to `limit` chapters after `at` whose text has exactly these `words`.
    pub fn chapters_with(&self, words: &str, at: Position, limit: u32) -> Result<Vec<ChapterId>> {
        self.column(
            "SELECT id FROM chapters CROSS JOIN documents ON chapter = id CROSS JOIN texts USING (digest)
             WHERE position > ? AND kind = 'text' AND instr(text, ?) LIMIT ?",
            params![at, words, limit],
        )
    }

    /// The chapters after `at`, up to `until`, whose text `wanted` accepts.
    pub fn chapters_saying(
        &self,
        at: Position,
        until: Position,
        wanted: impl Fn(Position, &[u8]) -> bool,
    ) -> Result<Vec<Position>> {
        let found = self.rows(
            "SELECT position, text FROM documents CROSS JOIN chapters ON id = chapter CROSS JOIN texts USING (digest)
             WHERE kind = 'text' AND NOT pending AND position > ? AND position <= ?",
            [at, until],
            |row| {
                let position = row.get(0)?;
                Ok(wanted(position, row.get_ref(1)?.as_bytes()?).then_some(position))
            },
        );
        Ok(found?.into_iter().flatten().collect())
    }

    /// One chapter up to `at` for each clause of a text that is among that chapter's landmarks.
    pub fn chapters_sharing(
        &self,
        fingerprints: &Fingerprints,
        at: Position,
    ) -> Result<Vec<ChapterId>> {
        let mut statement = self.db.prepare_cached(
            "SELECT chapter FROM landmarks CROSS JOIN chapters ON id = chapter WHERE hash = ? AND position <= ? LIMIT 1",
        )?;
        let mut found = Vec::new();
        for hash in fingerprints.pair_hashes() {
            let mut rows = statement.query(params![hash, at])?;
            found.extend(rows.next()?.map(|row| row.get::<_, ChapterId>(0)).transpose()?);
        }
        Ok(found)
    }

    /// The place, number and length of each numbered chapter that is committed.
    pub fn lengths(&self, language: Language) -> Result<Vec<(Position, u32, u32)>> {
        self.tuples(
            "SELECT position, number, iif(?, bare_length, length) FROM chapters WHERE revision > 0 AND number > 0 ORDER BY position",
            [language == Language::English])
    }

    /// The nearest chapters before and after `at`, up to `limit`, that have a text or a draft.
    pub fn readable_around(&self, at: Position, limit: Position) -> Result<[Option<ChapterId>; 2]> {
        let nearest = |side: &str| {
            let sql = format!(
                "SELECT id FROM chapters WHERE ifnull(number, 1) > 0 AND position <= ?2
                 AND (revision > 0 OR id IN (SELECT chapter FROM documents WHERE kind = 'draft'))
                 AND position {side} LIMIT 1"
            );
            self.optional_value(&sql, [at, limit])
        };
        Ok([nearest("< ?1 ORDER BY position DESC")?, nearest("> ?1 ORDER BY position")?])
    }
}
