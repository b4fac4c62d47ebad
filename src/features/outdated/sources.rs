//! Finding the sentences that disagree with a correction.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use super::corrections::{Correction, Reach};
use super::pending::Pending;
use crate::book::Result;
use crate::prose::{Class, Classes, Contract, Document, Headings, looks_ahead, sentences};
use crate::story::{Cause, ChapterId, DocumentKey, EntityKind, Outdated, Position, SourceKey};
use crate::text::{Digest, Language, fold_in_place, is_whole_at};

/// How many chapters ahead outlines are read.
const MAX_OUTLINES: u32 = 200;
/// For one correction in one source.
const MAX_QUOTES: usize = 3;
/// In bytes.
const MAX_QUOTE_LEN: usize = 1500;

/// Reads each text once, however many corrections there are.
pub struct Sources<'a> {
    pending: &'a Pending<'a>,
    texts: BTreeMap<SourceKey, String>,
    in_reach: BTreeMap<(ChapterId, Reach), Rc<[SourceKey]>>,
}

impl<'a> Sources<'a> {
    pub fn new(pending: &'a Pending<'a>) -> Self {
        Self { pending, texts: BTreeMap::new(), in_reach: BTreeMap::new() }
    }

    pub fn text(&mut self, source: &SourceKey) -> Result<&str> {
        Ok(match self.texts.entry(source.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unread) => unread.insert(self.pending.text(source)?),
        })
    }

    pub fn outdated_by(&mut self, correction: &Correction) -> Result<Vec<Outdated>> {
        let book = self.pending.book;
        let search = Search {
            correction,
            number: book.number_of(&correction.slot)?,
            language: book.meta.language,
        };
        let mut found = Vec::new();
        let key = (correction.slot.id, correction.reach);
        if !self.in_reach.contains_key(&key) {
            self.in_reach.insert(key, self.within_reach(correction, search.number)?.into());
        }
        for source in Rc::clone(&self.in_reach[&key]).iter() {
            for quote in search.quotes(source, self.text(source)?) {
                found.push(Outdated {
                    id: Digest::of([&quote, correction.cause.words()].join("\n"))
                        .short()
                        .to_owned(),
                    source: source.clone(),
                    quote,
                    chapter: correction.slot.id,
                    cause: correction.cause.clone(),
                });
            }
        }
        // Words that the story still has are no old version of anything. That takes a pass over the book, so it comes last.
        for phrase in &correction.phrases {
            if !found.is_empty() && self.pending.prose_has(phrase, Position::CANON)? {
                found.clear();
            }
        }
        Ok(found)
    }

    fn within_reach(&self, correction: &Correction, number: u32) -> Result<Vec<SourceKey>> {
        let (db, slot, reach) = (self.pending.book.db, &correction.slot, correction.reach);
        if reach == Reach::Summary {
            return Ok(vec![SourceKey::Summary(slot.id)]);
        }
        let later = db.unwritten_after(slot.position, MAX_OUTLINES)?.into_iter();
        let mut documents = Vec::from_iter(later.map(|it| DocumentKey::Outline(it.slot.id)));
        for key in db.plans()? {
            let is_over =
                db.division(&key)?.is_some_and(|it| it.is_over_by(number.saturating_sub(1)));
            let is_wanted = match key {
                DocumentKey::Master | DocumentKey::Part(_) | DocumentKey::Volume(_) => !is_over,
                DocumentKey::Setting(_) => reach == Reach::Everything,
                _ => key.is_summary() && reach != Reach::Outlines && !is_over,
            };
            documents.extend(is_wanted.then_some(key));
        }
        let mut sources = Vec::from_iter(documents.into_iter().map(SourceKey::Document));
        if reach == Reach::Everything {
            sources.extend(db.cast(Position::END, u32::MAX)?.into_iter().map(SourceKey::Character));
            let terms = db.names(EntityKind::Term)?.into_iter();
            sources.extend(terms.map(|(_, id)| SourceKey::Term(id)));
        }
        if reach != Reach::Outlines {
            let chapters = db
                .chapters()?
                .into_iter()
                .filter(|it| it.slot.position >= slot.position && !it.locked);
            sources.extend(chapters.map(|it| SourceKey::Summary(it.slot.id)));
        }
        Ok(sources)
    }
}

struct Search<'c> {
    correction: &'c Correction,
    /// Of the chapter that changed.
    number: u32,
    language: Language,
}

impl Search<'_> {
    fn quotes(&self, source: &SourceKey, text: &str) -> Vec<String> {
        let wanted = match &self.correction.cause {
            Cause::Dead { .. } | Cause::Alive { .. } => self.is_named_in(text),
            cause if !self.correction.phrases.is_empty() => text.contains(cause.words()),
            cause => has_words(text, cause.words()),
        };
        if !wanted {
            return Vec::new();
        }
        let is_outline = matches!(source, SourceKey::Document(DocumentKey::Outline(_)));
        let substance = is_outline.then(|| Contract::substance(text, self.language));
        let title = source.subject(text);
        let (mut headings, mut quotes) = (Headings::default(), Vec::new());
        for line in substance.as_deref().unwrap_or(text).lines() {
            headings.read(line);
            // A summary is short, and often says "he" for the one whom it has named.
            let is_theirs = headings.under(title).iter().any(|heading| self.is_named_in(heading))
                || (matches!(source, SourceKey::Summary(_)) && self.is_named_in(line));
            let found = sentences(line).map(str::trim).filter(|sentence| {
                sentence.len() <= MAX_QUOTE_LEN && self.disagrees(sentence, is_theirs, is_outline)
            });
            quotes.extend(found.map(|it| it.trim_start_matches(['-', '*', '#', ' ']).to_owned()));
        }
        quotes.truncate(MAX_QUOTES);
        quotes
    }

    /// `is_theirs` if the sentence is about the correction's person without naming them.
    fn disagrees(&self, sentence: &str, is_theirs: bool, is_outline: bool) -> bool {
        let Correction { cause, names, phrases, reach, .. } = self.correction;
        let is_later = is_outline || looks_ahead(sentence, self.number);
        match cause {
            Cause::Value { was, now, .. } => {
                has_words(sentence, was)
                    && (phrases.is_empty() || phrases.iter().any(|it| has_words(sentence, it)))
                    && !now.as_ref().is_some_and(|now| has_words(sentence, now))
                    && (names.is_empty() || is_theirs || self.is_named_in(sentence))
            }
            Cause::Name { was, .. } => has_words(sentence, was),
            Cause::Unwritten { planned } => is_outline && has_words(sentence, planned),
            Cause::Dead { .. } => is_later && names.iter().any(|name| self.needs(sentence, name)),
            Cause::Alive { .. } => {
                (is_later || *reach != Reach::Outlines)
                    && names.iter().any(|name| tells_of_death(sentence, name, self.language))
            }
        }
    }

    fn is_named_in(&self, text: &str) -> bool {
        self.correction.names.iter().any(|name| has_words(text, name))
    }

    /// Whether `sentence` needs somebody alive: they are in its cast, or in it outside any memory.
    fn needs(&self, sentence: &str, name: &str) -> bool {
        let looks_back = Class::Past | Class::Recalls | Class::Opens | Class::Mourning | Class::Die;
        let is_listed =
            sentence.split(['，', ',', '、', '：', ':']).any(|entry| entry.trim() == name);
        let is_in_person = sentence.match_indices(name).any(|(at, _)| {
            let (before, after) = (&sentence[..at], sentence[at + name.len()..].trim_start());
            // 为赵烈报仇 and 赵烈的船 can do without him, and so can 赵烈（回忆）.
            !before.ends_with(['为', '為', '替'])
                && !after.starts_with(['的', '之', '（', '(', '\'', '’'])
        });
        is_listed
            || (is_in_person
                && has_words(sentence, name)
                && !has_class(sentence, looks_back, self.language))
    }
}

/// Whether `text` has `words`, and not only as a part of a longer word or number.
pub fn has_words(text: &str, words: &str) -> bool {
    let (text, words) = (fold_in_place(text), fold_in_place(words));
    text.match_indices(&*words).any(|(at, _)| is_whole_at(&text, at, &words))
}

/// Whether a paragraph of `text` has both `name` and a word for dying, killing or mourning.
pub fn tells_of_death(text: &str, name: &str, language: Language) -> bool {
    let death = Class::Die | Class::Kill | Class::Mourning;
    text.lines().any(|line| has_words(line, name) && has_class(line, death, language))
}

pub fn has_class(text: &str, classes: Classes, language: Language) -> bool {
    Document::<()>::plain(text, language).words().any(|word| word.is(classes))
}
