//! Search by meaning. Whatever fails here, a search still answers by words.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashSet;
use parking_lot::Mutex;

use super::upkeep::Job;
use crate::library::{Book, Library, Report, Result};
use crate::msg;
use crate::prose::Span;
use crate::remote;
use crate::remote::embeddings::{Embedder, MOST_TEXTS};
use crate::search::{self, Near, TextId, Vector, Vectors, View, passages};
use crate::settings::EmbedServer;
use crate::story::{SourceKey, SourceKind};
use crate::text::Message;
use crate::workspace::BookFolder;

const QUERY_PATIENCE: Duration = Duration::from_secs(3);
const PASSAGE_PATIENCE: Duration = Duration::from_secs(60);
/// Before another book has its turn.
const TEXTS_A_TURN: usize = 8;

pub struct Embedding {
    embedder: Embedder,
    /// Why the last request in the background failed, if it did.
    failure: Mutex<Option<String>>,
    /// Texts that the endpoint will not take, which must not hold up the rest.
    refused: Mutex<HashSet<TextId>>,
}

/// What a query means, if the endpoint was asked and answered.
#[derive(Default)]
pub struct Meaning(Option<Vector>);

impl Library {
    /// With no server, nothing leaves the machine.
    pub fn embedding(self, server: Option<EmbedServer>) -> Self {
        let embedding = server.map(|server| Embedding {
            embedder: Embedder::new(server),
            failure: Mutex::default(),
            refused: Mutex::default(),
        });
        Self { embedding: embedding.map(Arc::new), ..self }
    }

    /// Apart from the search, since no book may be held while the endpoint is waited for.
    pub fn meaning_of(&self, query: &str, report: &mut Report) -> Meaning {
        let Some(embedding) = &self.embedding else { return Meaning::default() };
        match embedding.embedder.embed(&[query], QUERY_PATIENCE) {
            Ok(vectors) => Meaning(vectors.first().map(|numbers| Vector::new(numbers))),
            Err(error) => {
                report.notices.push(failed(error));
                Meaning::default()
            }
        }
    }
}

impl Embedding {
    /// Returns whether there may be more to do. After a failure, the book's next call tries again.
    pub(super) fn embed_some(&self, job: &Job) -> Result<bool> {
        let (path, model) = (vectors_file(&job.folder), self.embedder.model());
        let mut done = Vectors::with(&path, model, |vectors| vectors.texts())?;
        let texts = job.with_index(|searchable, db| {
            let refused = self.refused.lock();
            let mut wanted: Vec<_> = (searchable.index.texts())
                .filter(|(key, id)| is_embedded(key) && !done.remove(id) && !refused.contains(id))
                .collect();
            // A brief needs its outline's vector, and the latest chapters soonest.
            wanted.sort_by_key(|(key, _)| (key.kind() == Some(SourceKind::Prose), Reverse(*key)));
            let first = wanted.into_iter().take(TEXTS_A_TURN);
            first.map(|(key, id)| Ok((id, searchable.text(db, key)?))).collect::<Result<Vec<_>>>()
        })?;
        let Some(texts) = texts else { return Ok(false) };
        Vectors::with(&path, model, |vectors| vectors.prune(done))?;
        for (id, text) in &texts {
            match self.embed(text) {
                Ok(passages) => Vectors::with(&path, model, |all| all.put(*id, &passages))?,
                // That is the text's fault, and no news for any other book.
                Err(remote::Error::Refused { status: 400 | 413 | 422, .. }) => {
                    self.refused.lock().insert(*id);
                }
                Err(error) => {
                    tracing::warn!(%error, "cannot embed");
                    *self.failure.lock() = Some(error.to_string());
                    return Ok(false);
                }
            }
            *self.failure.lock() = None;
        }
        Ok(texts.len() == TEXTS_A_TURN)
    }

    fn embed(&self, text: &str) -> std::result::Result<Vec<(Span, Vector)>, remote::Error> {
        let mut embedded = Vec::new();
        for spans in passages(text).chunks(MOST_TEXTS) {
            let texts: Vec<&str> = spans.iter().map(|span| &text[span.clone()]).collect();
            let vectors = self.embedder.embed(&texts, PASSAGE_PATIENCE)?;
            embedded.extend(spans.iter().cloned().zip(vectors.iter().map(|one| Vector::new(one))));
        }
        Ok(embedded)
    }
}

impl Book<'_> {
    pub(super) fn near_query<'i>(
        &self,
        view: &View<'i>,
        Meaning(meaning): &Meaning,
        notices: &mut Vec<Message>,
    ) -> Vec<Near<'i>> {
        let Some(meaning) = meaning else { return Vec::new() };
        let read = self.read_vectors(notices, |vectors| {
            let done = vectors.texts()?;
            let waiting = view.ids().filter(|(key, id)| is_embedded(key) && !done.contains(id));
            Ok((vectors.nearest(view, meaning)?, waiting.count()))
        });
        let (near, waiting) = read.unwrap_or_default();
        if waiting > 0 {
            notices.push(msg!("embedding-behind", count = waiting));
            notices.extend(self.embedding_failure());
        }
        near
    }

    /// It asks nobody: a text that was not embedded yet has no neighbours.
    pub(in crate::library) fn near_text<'i>(
        &self,
        view: &View<'i>,
        id: TextId,
        notices: &mut Vec<Message>,
    ) -> Vec<Near<'i>> {
        let near = self.read_vectors(notices, |vectors| {
            vectors.opening(id)?.map(|meaning| vectors.nearest(view, &meaning)).transpose()
        });
        near.flatten().unwrap_or_else(|| {
            notices.extend(self.embedding_failure());
            Vec::new()
        })
    }

    /// It may have been another book's, so it is told only where a vector is missed.
    fn embedding_failure(&self) -> Option<Message> {
        self.library.embedding.as_ref()?.failure.lock().as_ref().map(failed)
    }

    fn read_vectors<T>(
        &self,
        notices: &mut Vec<Message>,
        read: impl FnOnce(&Vectors<'_>) -> search::Result<T>,
    ) -> Option<T> {
        let model = self.library.embedding.as_ref()?.embedder.model();
        let outcome = Vectors::with(&vectors_file(self.folder), model, read);
        outcome.map_err(|error| notices.push(failed(error))).ok()
    }
}

/// Cards change with every chapter, and are found by their names.
fn is_embedded(key: &SourceKey) -> bool {
    key.kind() != Some(SourceKind::Card)
}

/// It outlasts a rebuild of the cache, since vectors take long to make and may cost money.
fn vectors_file(folder: &BookFolder) -> PathBuf {
    folder.cache().join("vectors.sqlite")
}

fn failed(cause: impl ToString) -> Message {
    msg!("embedding-failed", cause = cause.to_string())
}
