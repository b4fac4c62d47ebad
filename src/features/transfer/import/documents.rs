//! What an import brings besides chapters: volumes, plans, settings, lessons and notes.

use std::collections::BTreeMap;

use super::ImportedChapter;
use super::plan::Plan;
use crate::book::{MAX_TEXT_LEN, Result, place_after};
use crate::manuscript::{Kind, Lesson, Matter};
use crate::msg;
use crate::store::workspace::{document_path, file_stem};
use crate::story::{
    BookMeta, Change, ChapterName, ChapterRange, Division, DocumentKey, LAST_CHAPTER, Memory,
    Origin, Position, Tier,
};
use crate::text::{Digest, Language, name_key, normalize, shorten, to_traditional};

const MAX_DIVISIONS: u32 = 10_000;
const MAX_NOTICES: usize = 50;
const LENGTH_SAMPLE: usize = 7;
/// Shorter chapters are notes or a trial.
const MIN_USUAL_LENGTH: u32 = 500;

impl Plan<'_> {
    /// `numbers` has the book's number for each of the source's. Returns those that it made or extended.
    pub fn add_divisions(&mut self, numbers: &BTreeMap<u32, u32>) -> Result<Vec<Division>> {
        let mut wanted = std::mem::take(&mut self.source.divisions);
        wanted.retain(|division| (1..=MAX_DIVISIONS).contains(&division.number));
        wanted.truncate(MAX_DIVISIONS as usize);
        let is_fixed = self.source.has_fixed_numbers();
        let moved = |number| if is_fixed { Some(number) } else { numbers.get(&number).copied() };
        for division in &mut wanted {
            let range = division.range.and_then(|range| {
                Some(ChapterRange { first: moved(range.first)?, last: moved(range.last)? })
            });
            division.range = range.filter(|range| {
                0 < range.first && range.first <= range.last && range.last <= LAST_CHAPTER
            });
        }
        let mut made = Vec::new();
        for tier in [Tier::Part, Tier::Volume] {
            let mut known = self.db.divisions(tier)?;
            let of_tier = || wanted.iter().filter(|division| division.tier == tier);
            // Chapters before any heading go on with the volume that the last batch left open.
            let headed = of_tier().filter_map(|division| Some(division.range?.first)).min();
            let is_loose = |number: &u32| !is_fixed && headed.is_none_or(|first| *number < first);
            let mut loose = numbers.values().copied().filter(is_loose);
            let loose = loose.next().map(|first| {
                let range = ChapterRange { first, last: loose.next_back().unwrap_or(first) };
                Division { range: Some(range), ..Division::blank(tier, 0) }
            });
            for division in loose.iter().chain(of_tier()) {
                let Some(changed) = self.fit_division(division, &known)? else { continue };
                known.retain(|other| other.number != changed.number);
                known.push(changed.clone());
                made.push(changed);
            }
        }
        self.add(made.iter().cloned().map(Change::Division))?;
        Ok(made)
    }

    /// The division to create or extend for `wanted`, if any. Number 0 can only extend one.
    fn fit_division(&self, wanted: &Division, known: &[Division]) -> Result<Option<Division>> {
        let namesake = known.iter().find(|old| old.number == wanted.number);
        let Some(range) = wanted.range.filter(|_| !self.source.has_fixed_numbers()) else {
            return Ok(namesake.is_none().then(|| wanted.clone()));
        };
        let is_same = |old: &&Division| {
            wanted.number == 0 || (old.number, &old.title) == (wanted.number, &wanted.title)
        };
        let before = known.iter().filter(is_same).find(|old| old.covers(range.first - 1));
        let open = known.iter().find(|old| old.covers(range.first)).or(before);
        let is_free = |except: Option<u32>| {
            let others = known.iter().filter(|other| Some(other.number) != except);
            others.filter_map(|other| other.range).all(|other| !other.overlaps(range))
        };
        Ok(match (open, namesake) {
            (Some(open), _) => {
                let is_planned = open.archived
                    || open.board.is_some()
                    || self.db.document_info(&open.outline_key())?.is_some();
                let longer = open.range.filter(|old| {
                    old.last < range.last && !is_planned && is_free(Some(open.number))
                });
                longer.map(|old| Division {
                    range: Some(ChapterRange { last: range.last, ..old }),
                    ..open.clone()
                })
            }
            _ if wanted.number == 0 || !is_free(None) => None,
            (None, Some(old)) if old.range.is_none() => Some(Division {
                range: Some(range),
                title: old.title.clone().or(wanted.title.clone()),
                ..old.clone()
            }),
            (None, Some(_)) => Some(Division {
                number: known.iter().map(|old| old.number).max().unwrap_or(0) + 1,
                ..wanted.clone()
            }),
            (None, None) => Some(wanted.clone()),
        })
    }

    /// How long the last chapters of a book that was written elsewhere are, to the nearest hundred.
    fn usual_length(&self, chapters: &[ImportedChapter]) -> Option<u32> {
        let latest = chapters.iter().rev().filter(|it| it.chapter.number().is_some());
        let mut lengths = Vec::from_iter(latest.take(LENGTH_SAMPLE).map(|it| it.words));
        lengths.sort_unstable();
        let is_sample = self.source.kind != Kind::Json && lengths.len() == LENGTH_SAMPLE;
        let median = lengths.get(lengths.len() / 2).map(|length| (length + 50) / 100 * 100);
        median.filter(|length| is_sample && *length >= MIN_USUAL_LENGTH)
    }

    pub fn add_lore(&mut self, chapters: &[ImportedChapter]) -> Result<()> {
        let lore = std::mem::take(&mut self.source.lore);
        let (old, last) = (self.meta.clone(), self.db.last_number(Position::END)?);
        let meta = BookMeta {
            genre: old.genre.or(lore.genre),
            genre_tags: if old.genre_tags.is_empty() { lore.genre_tags } else { old.genre_tags },
            logline: old.logline.or(lore.logline),
            target_words: old.target_words.or(lore.target_words.filter(|n| *n > 0)),
            // A target that the book has outgrown would lead to the final pass.
            target_chapters: old
                .target_chapters
                .or(lore.target_chapters.filter(|n| *n >= last.max(1))),
            chapter_words: old.chapter_words.or(lore.chapter_words).or(self.usual_length(chapters)),
            ..old
        };
        self.add((meta != *self.meta).then_some(Change::Book(meta)))?;
        for (key, text) in lore.documents {
            self.add_document(key, &text)?;
        }
        for (number, text) in lore.outlines {
            if (1..=LAST_CHAPTER).contains(&number) {
                let place = place_after(self.db, &ChapterName::Number(number), None)?;
                self.add(place.opening())?;
                self.add_document(DocumentKey::Outline(place.chapter.slot.id), &text)?;
            }
        }
        let known = self.db.memories()?;
        for Lesson { title, content, kind, tags } in lore.lessons {
            if known.iter().all(|memory| memory.content != content) {
                let id = self.db.next_ids()?.memory;
                let title = title.unwrap_or_else(|| shorten(&content, 20));
                let kind = kind.unwrap_or("lesson".to_owned());
                self.add([Change::Memory(Memory { id, title, content, kind, tags })])?;
            }
        }
        Ok(())
    }

    /// Replaces only a template. A text whose key is taken goes to the note.
    fn add_document(&mut self, key: DocumentKey, text: &str) -> Result<()> {
        let key = match key {
            DocumentKey::Setting(name) => {
                let stem = file_stem(&name);
                let mut names = self.db.setting_names()?.into_iter();
                DocumentKey::Setting(
                    names.find(|known| name_key(known) == name_key(&stem)).unwrap_or(stem),
                )
            }
            DocumentKey::Memo(name) => DocumentKey::Memo(file_stem(&name)),
            key => key,
        };
        let text = normalize(text);
        let is_taken =
            self.db.document_info(&key)?.is_some_and(|old| old.origin != Origin::Template);
        if text.is_empty() || (is_taken && self.db.had_text(&key, &Digest::of(&text))?) {
            return Ok(());
        }
        let is_nameless =
            matches!(&key, DocumentKey::Setting(name) | DocumentKey::Memo(name) if name.is_empty());
        if is_nameless || is_taken || text.chars().nth(MAX_TEXT_LEN).is_some() {
            let chapter = key.chapter().map(|id| self.db.chapter_by_id(id)).transpose()?;
            let name = chapter.map(|chapter| chapter.slot.name);
            let file = document_path(self.meta.folders, &key, name.as_ref(), None);
            self.set_aside(&file, &text);
            if self.source.notices.len() < MAX_NOTICES {
                self.source.notices.push(msg!("import-document-kept", file = file));
            }
            return Ok(());
        }
        if let Some((tier, number)) = key.division() {
            let is_known = self.db.divisions(tier)?.iter().any(|old| old.number == number);
            self.add((!is_known).then(|| Change::Division(Division::blank(tier, number))))?;
        }
        let revision = self.db.last_revision(&key)? + 1;
        self.add([Change::Document { key, revision, origin: Origin::Imported, title: None, text }])
    }

    /// Returns their names. A note that is there already is not made again.
    pub fn add_notes(&mut self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for (matter, text) in std::mem::take(&mut self.source.notes) {
            let stem = note_name(matter, self.meta.language);
            let mut count = 0;
            let mut rest = text.as_str();
            while !rest.is_empty() {
                let end = rest.char_indices().nth(MAX_TEXT_LEN).map(|(end, _)| {
                    rest[..end].rfind('\n').filter(|at| *at > end / 2).unwrap_or(end)
                });
                let (part, later) = rest.split_at(end.unwrap_or(rest.len()));
                let part = normalize(part);
                let name = loop {
                    count += 1;
                    let name = if count == 1 { stem.clone() } else { format!("{stem}-{count}") };
                    let key = DocumentKey::Memo(name.clone());
                    match self.db.text(&key)? {
                        None => self.add_document(key, &part)?,
                        Some(old)
                            if old.contains(&part)
                                || self.db.had_text(&key, &Digest::of(&part))? => {}
                        Some(_) => continue,
                    }
                    break name;
                };
                names.push(name);
                rest = later;
            }
        }
        Ok(names)
    }
}

fn note_name(matter: Matter, language: Language) -> String {
    let [chinese, english] = match matter {
        Matter::Front => ["导入-卷首", "import-front-matter"],
        Matter::Between => ["导入-章外文字", "import-other-text"],
        Matter::Back => ["导入-卷尾", "import-back-matter"],
        Matter::Unmapped => ["导入-未归类", "import-unmapped"],
    };
    match language {
        Language::Simplified => chinese.to_owned(),
        Language::Traditional => to_traditional(chinese),
        Language::English | Language::Japanese => english.to_owned(),
    }
}
