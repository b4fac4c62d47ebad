//! Search by meaning. Whatever fails here, a search still answers by words.

use std::time::Duration;

use foldhash::HashSet;

use crate::book::{CallContext, Embedding, Engine, Reader, is_embedded, vectors_file};
use crate::msg;
use crate::store::accounts::Caller;
use crate::store::search::{self, Corpus, Near, PassageId, TextId, Vector, Vectors, View};
use crate::text::Message;

const QUERY_TIMEOUT: Duration = Duration::from_secs(3);

/// What a query means, if the endpoint was asked and answered.
#[derive(Default)]
pub struct Meaning(Option<Vector>);

/// Separate from the search, so that no book is held while waiting for the endpoint.
pub fn meaning_of(
    engine: &Engine,
    caller: &Caller,
    query: &str,
    context: &mut CallContext,
) -> Meaning {
    let Some(embedding) = engine.embedding_for(caller) else { return Meaning::default() };
    match embed(embedding, &[query]) {
        Ok(meanings) => Meaning(meanings.into_iter().next()),
        Err(notice) => {
            context.notices.push(notice);
            Meaning::default()
        }
    }
}

fn embed(embedding: &Embedding, texts: &[&str]) -> Result<Vec<Vector>, Message> {
    let vectors = embedding.embedder.embed_all(texts, QUERY_TIMEOUT).map_err(failed)?;
    embedding.outage.end_unless_rate_limited();
    Ok(vectors.iter().map(|numbers| Vector::new(numbers)).collect())
}

pub fn near_query<'i>(book: &Reader, view: &View<'i>, Meaning(meaning): &Meaning) -> Vec<Near<'i>> {
    let Some(meaning) = meaning else { return Vec::new() };
    let read = read_vectors(book, |vectors| {
        Ok((vectors.nearest(view, meaning)?, vectors.texts()?, vectors.pending()?))
    });
    let Some((near, begun, mut pending)) = read else { return Vec::new() };
    let seen: HashSet<_> =
        view.ids().filter(|(key, _)| is_embedded(key)).map(|(_, id)| id).collect();
    pending.retain(|passage| seen.contains(&passage.text));
    let (refused, unsent): (Vec<_>, Vec<_>) =
        pending.into_iter().partition(|passage| passage.cause.is_some());
    let unsent = unsent.iter().map(|passage| &passage.text);
    let waiting = seen.difference(&begun).chain(unsent).collect::<HashSet<_>>().len();
    if waiting > 0 {
        book.notify(msg!("embedding-behind", count = waiting));
        book.notify_all(embedding_failure(book));
    }
    if let Some(cause) = refused.first().and_then(|passage| passage.cause.as_ref()) {
        book.notify(msg!("embedding-refused", count = refused.len(), cause = cause));
    }
    near
}

/// It does not call the endpoint, so a text that is not embedded yet has no neighbours.
pub fn near_text<'i>(book: &Reader, view: &View<'i>, id: TextId) -> Vec<Near<'i>> {
    let near = read_vectors(book, |vectors| {
        vectors.opening(id)?.map(|meaning| vectors.nearest(view, &meaning)).transpose()
    });
    near.flatten().unwrap_or_else(|| {
        book.notify_all(embedding_failure(book));
        Vec::new()
    })
}

/// The passages that are nearest to each of `texts`. Empty if there are no embeddings, or they fail.
pub fn near_each(
    book: &Reader,
    corpus: &Corpus<'_, '_>,
    texts: &[&str],
) -> Vec<Vec<(PassageId, f32)>> {
    let Some(embedding) = book.engine.embedding_for(book.caller) else { return Vec::new() };
    match embed(embedding, texts) {
        Ok(meanings) => read_vectors(book, |vectors| vectors.nearest_passages(corpus, &meanings))
            .unwrap_or_default(),
        Err(notice) => {
            book.notify(notice);
            Vec::new()
        }
    }
}

/// An outage concerns every book, so it is reported only when a vector is missing.
fn embedding_failure(book: &Reader) -> Option<Message> {
    book.engine.embedding_for(book.caller)?.outage.cause().map(failed)
}

fn read_vectors<T>(
    book: &Reader,
    read: impl FnOnce(&Vectors<'_>) -> search::Result<T>,
) -> Option<T> {
    let model = book.engine.embedding_for(book.caller)?.embedder.model();
    let outcome = Vectors::with(&vectors_file(book.folder), model, read);
    outcome.map_err(|error| book.notify(failed(error))).ok()
}

fn failed(cause: impl ToString) -> Message {
    msg!("embedding-failed", cause = cause.to_string())
}
