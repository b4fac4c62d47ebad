//! Search by meaning. Whatever fails here, a search still answers by words.

mod outage;
mod sending;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashSet;

pub use sending::Sender;

use crate::library::{Book, CallContext, Caller, Library, Outside};
use crate::msg;
use crate::remote::embeddings::Embedder;
use crate::settings::EmbedServer;
use crate::store::search::{self, Near, TextId, Vector, Vectors, View};
use crate::store::workspace::BookFolder;
use crate::story::{SourceKey, SourceKind};
use crate::text::Message;
use outage::Outage;

const QUERY_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Embedding {
    embedder: Embedder,
    outage: Outage,
}

/// What a query means, if the endpoint was asked and answered.
#[derive(Default)]
pub struct Meaning(Option<Vector>);

impl Library {
    /// With no server, nothing leaves the machine.
    pub fn embedding(self, server: Option<EmbedServer>) -> Self {
        let embedding = server
            .map(|server| Embedding { embedder: Embedder::new(server), outage: Outage::default() });
        Self { embedding: embedding.map(Arc::new), ..self }
    }

    pub fn has_embeddings_endpoint(&self) -> bool {
        self.embedding.is_some()
    }

    /// Apart from the search, since no book may be held while the endpoint is waited for.
    pub fn meaning_of(&self, caller: &Caller, query: &str, report: &mut CallContext) -> Meaning {
        let Some(embedding) = self.embedding_for(caller) else { return Meaning::default() };
        match embedding.embedder.embed(&[query], QUERY_TIMEOUT) {
            Ok(vectors) => {
                embedding.outage.end_unless_rate_limited();
                Meaning(vectors.first().map(|numbers| Vector::new(numbers)))
            }
            Err(error) => {
                report.notices.push(failed(error));
                Meaning::default()
            }
        }
    }

    fn embedding_for(&self, caller: &Caller) -> Option<&Embedding> {
        self.embedding.as_deref().filter(|_| self.shares(caller.tenant(), Outside::Embeddings))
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
            notices.push(msg!("embedding-behind", count = waiting));
            notices.extend(self.embedding_failure());
        }
        if let Some(cause) = refused.first().and_then(|passage| passage.cause.as_ref()) {
            notices.push(msg!("embedding-refused", count = refused.len(), cause = cause));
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

    /// It is the whole endpoint's, so it is told only where a vector is missed.
    fn embedding_failure(&self) -> Option<Message> {
        self.library.embedding_for(self.caller)?.outage.cause().map(failed)
    }

    fn read_vectors<T>(
        &self,
        notices: &mut Vec<Message>,
        read: impl FnOnce(&Vectors<'_>) -> search::Result<T>,
    ) -> Option<T> {
        let model = self.library.embedding_for(self.caller)?.embedder.model();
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
