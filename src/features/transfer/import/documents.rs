//! What an import brings besides chapters: volumes, plans, settings, lessons and notes.

use std::collections::BTreeMap;

use super::plan::Plan;
use crate::book::{MAX_TEXT_LEN, Result, place_after};
use crate::manuscript::{Lesson, Lore, Matter};
use crate::msg;
use crate::store::workspace::{document_path, file_stem};
use crate::story::{
    BookMeta, Change, ChapterName, ChapterRange, Division, DocumentKey, LAST_CHAPTER, Memory,
    Origin, Tier,
};
use crate::text::{Digest, Language, name_key, normalize, shorten, to_traditional};

const MAX_DIVISIONS: u32 = 10_000;

impl Plan<'_> {
    /// `numbers` has the book's number for each of the source's. Returns those that it made or extended.
    pub fn divisions(&mut self, numbers: &BTreeMap<u32, u32>) -> Result<Vec<Division>> {
        let (mut wanted, mut made) = (std::mem::take(&mut self.source.divisions), Vec::new());
        wanted.retain(|own| (1..=MAX_DIVISIONS).contains(&own.number));
        wanted.truncate(MAX_DIVISIONS as usize);
        let is_fixed = self.source.has_fixed_numbers();
        let moved = |own: u32| if is_fixed { Some(own) } else { numbers.get(&own).copied() };
        for own in &mut wanted {
            let range = own.range.and_then(|range| {
                Some(ChapterRange { first: moved(range.first)?, last: moved(range.last)? })
            });
            own.range = range.filter(|range| {
                0 < range.first && range.first <= range.last && range.last <= LAST_CHAPTER
            });
        }
        for tier in [Tier::Part, Tier::Volume] {
            let mut known = self.db.divisions(tier)?;
            let own = || wanted.iter().filter(|own| own.tier == tier);
            // Chapters before any heading go on with the volume that the last batch left open.
            let headed = own()
                .filter_map(|own| own.range)
                .map(|range| range.first)
                .min()
                .unwrap_or(u32::MAX);
            let mut loose =
                numbers.values().copied().filter(|number| *number < headed && !is_fixed);
            let loose = loose
                .next()
                .map(|first| ChapterRange { first, last: loose.next_back().unwrap_or(first) });
            let loose =
                loose.map(|range| Division { range: Some(range), ..Division::blank(tier, 0) });
            for division in loose.iter().chain(own()) {
                let Some(changed) = self.fitted(division, &known)? else { continue };
                known.retain(|other| other.number != changed.number);
                known.push(changed.clone());
                made.push(changed);
            }
        }
        self.add(made.iter().cloned().map(Change::Division))?;
        Ok(made)
    }

    /// What `wanted` comes to beside the `known` ones. Number 0 can only extend one.
    fn fitted(&self, wanted: &Division, known: &[Division]) -> Result<Option<Division>> {
        let namesake = known.iter().find(|own| own.number == wanted.number);
        let Some(range) = wanted.range.filter(|_| !self.source.has_fixed_numbers()) else {
            return Ok(namesake.is_none().then(|| wanted.clone()));
        };
        let is_same = |own: &&Division| {
            wanted.number == 0 || (own.number, &own.title) == (wanted.number, &wanted.title)
        };
        let before = known.iter().filter(is_same).find(|own| own.covers(range.first - 1));
        let open = known.iter().find(|own| own.covers(range.first)).or(before);
        let is_free = |but: Option<u32>| {
            known.iter().all(|own| {
                Some(own.number) == but || own.range.is_none_or(|own| !own.overlaps(range))
            })
        };
        Ok(match (open, namesake) {
            (Some(open), _) => {
                let is_planned = open.archived
                    || open.board.is_some()
                    || self.db.document_info(&open.outline_key())?.is_some();
                let longer = open.range.filter(|own| {
                    own.last < range.last && !is_planned && is_free(Some(open.number))
                });
                longer.map(|own| Division {
                    range: Some(ChapterRange { last: range.last, ..own }),
                    ..open.clone()
                })
            }
            _ if wanted.number == 0 || !is_free(None) => None,
            (None, Some(own)) if own.range.is_none() => Some(Division {
                range: Some(range),
                title: own.title.clone().or(wanted.title.clone()),
                ..own.clone()
            }),
            (None, Some(_)) => Some(Division {
                number: known.iter().map(|own| own.number).max().unwrap_or(0) + 1,
                ..wanted.clone()
            }),
            (None, None) => Some(wanted.clone()),
        })
    }

    pub fn lore(&mut self) -> Result<()> {
        let Lore {
            genre,
            genre_tags,
            logline,
            target_words,
            target_chapters,
            documents,
            outlines,
            lessons,
            ..
        } = std::mem::take(&mut self.source.lore);
        let old = self.meta.clone();
        let meta = BookMeta {
            genre: old.genre.or(genre),
            genre_tags: if old.genre_tags.is_empty() { genre_tags } else { old.genre_tags },
            logline: old.logline.or(logline),
            target_words: old.target_words.or(target_words.filter(|own| *own > 0)),
            target_chapters: old.target_chapters.or(target_chapters.filter(|own| *own > 0)),
            ..old
        };
        self.add((meta != *self.meta).then_some(Change::Book(meta)))?;
        for (key, text) in documents {
            self.document(key, &text)?;
        }
        for (number, text) in
            outlines.into_iter().filter(|(number, _)| (1..=LAST_CHAPTER).contains(number))
        {
            let place = place_after(self.db, &ChapterName::Number(number), None)?;
            self.add(place.opening())?;
            self.document(DocumentKey::Outline(place.chapter.slot.id), &text)?;
        }
        let known = self.db.memories()?;
        for Lesson { title, content, kind, tags } in
            lessons.into_iter().filter(|own| known.iter().all(|known| known.content != own.content))
        {
            let (id, title) =
                (self.db.next_ids()?.memory, title.unwrap_or_else(|| shorten(&content, 20)));
            self.add([Change::Memory(Memory {
                id,
                title,
                content,
                kind: kind.unwrap_or("lesson".to_owned()),
                tags,
            })])?;
        }
        Ok(())
    }

    /// Takes the place of nothing but a template. Otherwise it goes to the note.
    fn document(&mut self, key: DocumentKey, text: &str) -> Result<()> {
        let key = match key {
            DocumentKey::Setting(name) => {
                let is_it = |key: &DocumentKey| matches!(key, DocumentKey::Setting(own) if name_key(own) == name_key(&file_stem(&name)));
                self.db
                    .settings()?
                    .into_iter()
                    .map(|info| info.key)
                    .find(is_it)
                    .unwrap_or(DocumentKey::Setting(file_stem(&name)))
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
            let chapter = key
                .chapter()
                .map(|id| self.db.chapter_by_id(id))
                .transpose()?
                .map(|own| own.slot.name);
            let file = document_path(self.meta.folders, &key, chapter.as_ref(), None);
            self.source.note(Matter::Unmapped, &format!("## {file}\n\n{text}"));
            self.source.notices.extend(
                (self.source.notices.len() < 50).then(|| msg!("import-document-kept", file = file)),
            );
            return Ok(());
        }
        if let Some((tier, number)) = key.division() {
            let is_known = self.db.divisions(tier)?.iter().any(|own| own.number == number);
            self.add((!is_known).then(|| Change::Division(Division::blank(tier, number))))?;
        }
        let revision = self.db.last_revision(&key)? + 1;
        self.add([Change::Document { key, revision, origin: Origin::Imported, title: None, text }])
    }

    /// Returns their names. A note that is there already is not made again.
    pub fn notes(&mut self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for (matter, text) in std::mem::take(&mut self.source.notes) {
            let (stem, mut count, mut rest) =
                (note_name(matter, self.meta.language), 0, text.as_str());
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
                        None => self.document(key, &part)?,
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
