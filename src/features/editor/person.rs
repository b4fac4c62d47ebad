//! Who a name in a chapter is.

use crate::book::{Reader, Result};
use crate::features::check::look_at;
use crate::features::dashboard::{self, CastCache, CharacterProfile};
use crate::features::query;
use crate::story::ChapterName;

pub struct Person {
    /// As of the end of the chapter, as far as that is committed.
    pub profile: CharacterProfile,
    /// The last earlier chapter that has them, and its first sentence that names them.
    pub last_seen: Option<(ChapterName, Option<String>)>,
}

/// `None` if nobody goes by `name` at that point.
pub fn person(
    book: &Reader,
    cast: &CastCache,
    chapter: &ChapterName,
    name: &str,
) -> Result<Option<Person>> {
    let slot = book.story_place(chapter)?.chapter.slot;
    look_at(book, &slot)?;
    let snapshot = query::snapshot_at(book, slot.position)?;
    let Some(profile) = dashboard::find_profile(&snapshot, cast, name)? else { return Ok(None) };
    let mut last_seen = None;
    if let Some(&at) = profile.positions.iter().rfind(|at| **at < slot.position) {
        let prose = snapshot.prose()?;
        let mut sentence = None;
        for name in &profile.person.names {
            sentence = sentence.or(prose.mention(name, at)?.map(|(_, sentence)| sentence));
        }
        last_seen = book.db.chapter_at(at)?.map(|chapter| (chapter.slot.name, sentence));
    }
    Ok(Some(Person { profile, last_seen }))
}
