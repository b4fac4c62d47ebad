//! Searching the prose of the books that a sequel follows.

use super::{Hit, Hits, Meaning, Search, search};
use crate::book::{CallContext, Engine, Reader, Result};
use crate::msg;
use crate::store::accounts::Caller;
use crate::story::{ChapterName, Predecessor, Slot, SourceKind};

/// How many books back a search goes.
const MAX_PREDECESSORS: usize = 4;

/// Gives up to half of `own`'s places to the books before, the nearest first.
///
/// A book that the caller cannot open is left out, with a notice.
pub fn add_predecessors(
    (engine, caller): (&Engine, &Caller),
    mut follows: Option<Predecessor>,
    (request, meaning): (&Search, &Meaning),
    own: &mut Hits,
    context: &mut CallContext,
) {
    // A range and a viewpoint name chapters and people of the sequel itself.
    let wants_prose = request.sources.is_empty() || request.sources.contains(&SourceKind::Prose);
    if !wants_prose || request.ranges.is_some() || request.pov.is_some() {
        return;
    }
    let (mut earlier, mut seen) =
        (Vec::new(), Vec::from_iter(context.status.iter().map(|it| it.id.clone())));
    while let Some(predecessor) = follows.take()
        && seen.len() <= MAX_PREDECESSORS
        && !seen.contains(&predecessor.book)
    {
        let mut its_context = CallContext::default();
        its_context.spoilers = context.spoilers;
        let access = engine.book(caller, &predecessor.book, &mut its_context);
        match access.read(|book| {
            Ok((hits_in(book, &predecessor, request, meaning)?, book.meta.follows.clone()))
        }) {
            Ok((found, before)) => {
                own.has_more |= found.has_more;
                earlier.extend(found.hits);
                follows = before;
            }
            Err(_) => {
                context.notices.push(msg!("predecessor-unread", from = predecessor.book.as_str()))
            }
        }
        context.redactor.absorb(its_context.redactor);
        seen.push(predecessor.book);
    }
    own.has_more |= own.hits.len() + earlier.len() > request.limit;
    own.hits.truncate(request.limit - earlier.len().min(request.limit / 2));
    own.hits.extend(earlier.into_iter().take(request.limit - own.hits.len()));
}

fn hits_in(
    book: &Reader,
    predecessor: &Predecessor,
    request: &Search,
    meaning: &Meaning,
) -> Result<Hits> {
    let request = Search {
        query: request.query.clone(),
        sources: vec![SourceKind::Prose],
        ranges: None,
        as_of: Some(last_chapter(book, predecessor)?),
        pov: None,
        limit: request.limit,
    };
    let Hits { hits, has_more } = search(book, &request, meaning)?;
    let hits = hits.into_iter().map(|hit| Hit {
        label: msg!("in-predecessor", from = book.id.as_str(), label = hit.label).into(),
        book: Some(book.id.clone()),
        ..hit
    });
    Ok(Hits { hits: hits.collect(), has_more })
}

/// If that chapter was deleted, the last of those that both id and number show to have come before it.
fn last_chapter(book: &Reader, predecessor: &Predecessor) -> Result<ChapterName> {
    if let Some(slot) = book.db.slot(predecessor.chapter)? {
        return Ok(slot.name);
    }
    let is_earlier = |slot: &Slot| {
        slot.id < predecessor.chapter && slot.name.number() < Some(predecessor.number)
    };
    let earlier = book.db.slots()?.into_iter().take_while(is_earlier);
    Ok(earlier.last().map_or(ChapterName::CANON, |slot| slot.name))
}
