//! Searching a book.

mod meaning;
mod predecessors;
mod scope;

pub use meaning::{Meaning, meaning_of, near_each, near_text};
pub use predecessors::add_predecessors;

use std::collections::BTreeMap;

use crate::book::{Error, Reader, Result};
use crate::features::documents::Target;
use crate::features::query::{self, Snapshot};
use crate::i18n::Redactor;
use crate::msg;
use crate::prose::{Span, mentions};
use crate::store::search::{Name, Query, Ranked, around, excerpt};
use crate::story::{BookId, ChapterName, ChapterRange, Position, SourceKey, SourceKind};
use crate::text::{Argument, Sketch, is_letter, name_key};
use meaning::near_query;
use scope::Scope;

pub struct Search {
    pub query: String,
    /// Empty for all.
    pub sources: Vec<SourceKind>,
    pub ranges: Option<Vec<ChapterRange>>,
    pub as_of: Option<ChapterName>,
    /// Only the chapters that this character was in.
    pub pov: Option<String>,
    pub limit: usize,
}

/// One text, by its best passage.
pub struct Hit {
    /// If it is from a book that this one follows.
    pub book: Option<BookId>,
    pub chapter: Option<ChapterName>,
    pub source: Option<SourceKind>,
    /// If it is in a document, and not in a ledger.
    pub document: Option<Target>,
    pub label: Argument,
    pub text: String,
    pub score: f32,
}

pub struct Hits {
    pub hits: Vec<Hit>,
    pub has_more: bool,
}

pub fn search(book: &Reader, search: &Search, meaning: &Meaning) -> Result<Hits> {
    let snapshot = &query::snapshot(book, search.as_of.as_ref())?;
    let db = book.db;
    let scope = Scope::of(search, snapshot)?;
    let is_past = db.is_written_after(snapshot.at)?;
    let has_cards = search.sources.is_empty() || search.sources.contains(&SourceKind::Card);
    let search_index =
        book.search_index(has_cards.then_some(if is_past { snapshot.at } else { Position::END }))?;
    let query = Query::read(
        &search.query,
        search_index.index.analyzer(),
        book.meta.language,
        &names_in(snapshot, &search.query)?,
        &book.meta.options.stop_words,
    );
    if query.is_empty() {
        return Err(Error::arguments(vec![msg!("query-has-no-words")]));
    }
    let view = scope.view(&search_index.index);
    let near = near_query(book, &view, meaning);
    let mut hits = Vec::new();
    for ranked in view.rank(&query, near, search.limit)? {
        let ranked = ranked?;
        let whole = search_index.text(db, ranked.key)?;
        let Some(text) = shown(snapshot, &whole, &ranked, &query) else { continue };
        if hits.len() == search.limit {
            return Ok(Hits { hits, has_more: true });
        }
        let chapter = ranked.key.chapter().map(|id| db.chapter_by_id(id)).transpose()?;
        let chapter = chapter.map(|chapter| chapter.slot.name);
        let document = match ranked.key {
            SourceKey::Document(key) => {
                Some(Target::of(key.clone(), chapter.clone().unwrap_or(ChapterName::CANON)))
            }
            _ => None,
        };
        hits.push(Hit {
            book: None,
            chapter,
            document,
            source: ranked.key.kind(),
            label: source_label(book, ranked.key)?,
            text,
            score: ranked.score,
        });
    }
    Ok(Hits { hits, has_more: false })
}

pub fn source_label(book: &Reader, key: &SourceKey) -> Result<Argument> {
    let name = |id| book.db.name(id);
    let label = match key {
        SourceKey::Document(key) => book.label(key)?,
        SourceKey::Summary(id) => msg!("source-summary", chapter = book.chapter_label(*id)?),
        SourceKey::Character(id) | SourceKey::Term(id) => {
            msg!("source-card", name = name(*id)?)
        }
        SourceKey::Record(id) => msg!("source-record", chapter = book.chapter_label(*id)?),
        SourceKey::Debt(_) => msg!("source-debt"),
        SourceKey::Secret(_) => msg!("source-secret"),
        SourceKey::Memory(id) => msg!("source-memory", id = id.0),
    };
    Ok(label.into())
}

/// `None` if the text matches only where it gives a secret away, or lacks a quoted phrase.
fn shown(snapshot: &Snapshot, text: &str, ranked: &Ranked<'_>, query: &Query) -> Option<String> {
    let subject = ranked.key.subject(text);
    let redacted = |span: &Span| snapshot.redactor.redact_part(subject, text, span.clone());
    let shown = if query.has_phrases() {
        let text = redacted(&(0..text.len()));
        around(&text, query.phrase_in(&text)?)
    } else {
        ranked.passages.iter().find_map(|span| excerpt(&redacted(span), query)).or_else(|| {
            let passage = redacted(ranked.nearest.as_ref()?);
            (!passage.contains(Redactor::MARK)).then(|| passage.trim().to_owned())
        })?
    };
    let is_document = matches!(ranked.key, SourceKey::Document(_));
    Some(if is_document { shown } else { shown.replace('\n', " · ") })
}

/// The characters and terms in `query` that go by other names too.
fn names_in(snapshot: &Snapshot, query: &str) -> Result<Vec<Name>> {
    let sketch = Sketch::of(&[query]);
    let known = snapshot.book.db.spellings_in_use(snapshot.at, &|name| sketch.may_have(name))?;
    let known = snapshot.on_file(known)?;
    // Queries are typed in lower case, which in prose would not be a name.
    let known: Vec<_> = known.into_iter().map(|(name, id)| (name.to_lowercase(), id)).collect();
    let mut names = BTreeMap::new();
    for found in mentions(query, &known) {
        let (before, after) = (&query[..found.span.start], &query[found.span.end..]);
        let is_part_of_word = name_key(&query[found.span.clone()]).chars().count() == 1
            && (before.ends_with(is_letter) || after.starts_with(is_letter));
        let Some(id) = found.person.filter(|_| !is_part_of_word) else { continue };
        let spellings = snapshot.book.db.names_at(id, snapshot.at)?;
        if spellings.len() > 1 {
            names.entry(id).or_insert(Name { span: found.span, spellings });
        }
    }
    Ok(names.into_values().collect())
}
