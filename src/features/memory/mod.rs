//! What the author wants remembered: lessons, and the style baseline.

mod baseline;

pub use baseline::{baseline, measure, set_baseline};

use crate::book::{Code, Reader, Result, Writer};
use crate::msg;
use crate::store::accounts::Role;
use crate::story::{Change, Memory, MemoryId, Operation};
use crate::text::{name_key, near_matches, shorten, words};

pub struct Lesson {
    pub title: Option<String>,
    pub content: String,
    pub kind: Option<String>,
    pub tags: Option<Vec<String>>,
}

/// A lesson with the title of an earlier one replaces it.
pub fn learn(book: &mut Writer, lesson: &Lesson) -> Result<Memory> {
    book.require(Role::Writer)?;
    let is_same = |memory: &Memory| match &lesson.title {
        Some(title) => name_key(&memory.title) == name_key(title),
        None => memory.content == lesson.content,
    };
    let old = book.db.memories()?.into_iter().find(is_same);
    let mut memory = match old.clone() {
        Some(old) => old,
        None => Memory {
            id: book.db.next_ids()?.memory,
            title: lesson.title.clone().unwrap_or_else(|| shorten(&lesson.content, 20)),
            content: String::new(),
            kind: "lesson".to_owned(),
            tags: Vec::new(),
        },
    };
    memory.content.clone_from(&lesson.content);
    memory.kind = lesson.kind.clone().unwrap_or(memory.kind);
    memory.tags = lesson.tags.clone().unwrap_or(memory.tags);
    if old.as_ref() != Some(&memory) {
        book.record(Operation::Memory, None, vec![Change::Memory(memory.clone())])?;
        if let Some(old) = old.filter(|old| old.content != memory.content) {
            let content = shorten(&old.content, 200);
            book.notify(msg!("memory-replaced", title = &old.title, content = content));
        }
    }
    Ok(memory)
}

/// The lessons that share most with `query`; without one, all of them, the newest first.
pub fn recall(book: &Reader, query: Option<&str>) -> Result<Vec<Memory>> {
    let mut memories = book.db.memories()?;
    let Some(query) = query else { return Ok(memories) };
    let terms = search_terms(query);
    let score = |memory: &Memory| {
        let heading =
            name_key(&format!("{} {} {}", memory.title, memory.kind, memory.tags.join(" ")));
        let body = name_key(&memory.content);
        let points =
            |term| 2 * usize::from(heading.contains(term)) + usize::from(body.contains(term));
        terms.iter().map(points).sum::<usize>()
    };
    memories.retain(|memory| score(memory) > 0);
    memories.sort_by_cached_key(|memory| std::cmp::Reverse(score(memory)));
    Ok(memories)
}

/// `None` if that lesson was forgotten before.
pub fn forget(
    book: &mut Writer,
    id: Option<MemoryId>,
    title: Option<&str>,
) -> Result<Option<Memory>> {
    book.require(Role::Writer)?;
    let memories = book.db.memories()?;
    let is_meant = |memory: &&Memory| match id {
        Some(id) => memory.id == id,
        None => title.is_some_and(|title| name_key(title) == name_key(&memory.title)),
    };
    if let Some(memory) = memories.iter().find(is_meant) {
        book.record(Operation::Memory, None, vec![Change::Forget { memory: memory.id }])?;
        return Ok(Some(memory.clone()));
    }
    let unused = book.db.next_ids()?.memory;
    if id.is_some_and(|id| id.0 > 0 && id < unused) {
        return Ok(None);
    }
    let near =
        title.map(|title| near_matches(title, memories.iter().map(|memory| memory.title.as_str())));
    Err(Code::NotFound.with_message(msg!("memory-not-found")).suggesting(near.unwrap_or_default()))
}

/// Words, and for text without spaces each pair of characters.
fn search_terms(query: &str) -> Vec<String> {
    let terms = query.split_whitespace().flat_map(|phrase| match words(phrase) {
        single if single.len() < 2 => single,
        several => several.windows(2).map(<[String]>::concat).collect(),
    });
    terms.collect()
}
