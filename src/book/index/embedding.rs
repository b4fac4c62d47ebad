//! Embedding a book's passages in the background.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use jiff::Timestamp;

use super::background::{Job, Next};
use super::outage::Outage;
use crate::book::{Engine, Result};
use crate::remote;
use crate::remote::embeddings::{Embedder, MAX_TEXTS};
use crate::settings::EmbedServer;
use crate::store::accounts::{self, Accounts, Caller, ExternalService};
use crate::store::search::{self, Pending, TextId, Vector, Vectors, passages};
use crate::store::workspace::{BookFolder, TenantDir};
use crate::story::{SourceKey, SourceKind, TenantId};

const TIMEOUT: Duration = Duration::from_secs(60);
/// How many texts are embedded before another book has its turn.
const TEXTS_PER_TURN: usize = 8;
/// Any working endpoint takes this, so it tells a bad passage from a failing endpoint.
const PROBE: &str = "test";
const MAX_REFUSAL_PAUSE_SECONDS: i64 = 86_400;

pub struct Sender {
    embedding: Arc<Embedding>,
    root: PathBuf,
    accounts: Accounts,
}

/// One book's turn at the endpoint.
struct Turn<'t> {
    sender: &'t Sender,
    tenant: TenantId,
    file: PathBuf,
}

impl Sender {
    pub fn new(
        embedding: Arc<Embedding>,
        root: &Path,
    ) -> std::result::Result<Self, accounts::Error> {
        let accounts = Accounts::open(&root.join(Engine::PRIVATE), None)?;
        Ok(Self { embedding, root: root.to_owned(), accounts })
    }

    pub fn take_turn(&self, job: &Job) -> Result<Next> {
        let Some(tenant) = self.consenting_tenant(job)? else { return Ok(Next::Done) };
        match self.embedding.outage.time_left() {
            Some(pause) => Ok(Next::After(pause)),
            None => Turn { sender: self, tenant, file: vectors_file(&job.folder) }.run(job),
        }
    }

    /// The book's tenant, if it has embeddings on.
    fn consenting_tenant(&self, job: &Job) -> Result<Option<TenantId>> {
        for tenant in self.accounts.tenants()? {
            if self.accounts.shares(&tenant.name, ExternalService::Embeddings)?
                && TenantDir::new(&self.root, &tenant.name).holds(&job.folder)
            {
                return Ok(Some(tenant.name));
            }
        }
        Ok(None)
    }
}

impl Turn<'_> {
    fn run(&self, job: &Job) -> Result<Next> {
        let (mut started, pending) = self.vectors(|all| Ok((all.texts()?, all.pending()?)))?;
        let (now, mut due) = (Timestamp::now().as_second(), HashMap::<TextId, Vec<_>>::default());
        for passage in pending.into_iter().filter(|passage| passage.due <= now) {
            due.entry(passage.text).or_default().push(passage);
        }
        let texts = job.with_index(|search_index, db| {
            let mut wanted: Vec<_> = (search_index.index.texts())
                .filter(|(key, id)| {
                    is_embedded(key) && (!started.remove(id) || due.contains_key(id))
                })
                .collect();
            // A brief needs its outline's vector, and the latest chapters soonest. Retries come last.
            wanted.sort_by_key(|(key, id)| {
                let is_retry =
                    due.get(id).is_some_and(|due| due.iter().all(|one| one.refusals > 0));
                (is_retry, key.kind() == Some(SourceKind::Prose), Reverse(*key))
            });
            let first = wanted.into_iter().take(TEXTS_PER_TURN);
            first.map(|(key, id)| Ok((id, search_index.text(db, key)?))).collect::<Result<Vec<_>>>()
        })?;
        let Some(texts) = texts else { return Ok(Next::Done) };
        // Those still in `started` are no longer in the book.
        self.vectors(|all| all.prune(&started))?;
        for (id, text) in &texts {
            let passages = due.remove(id).map_or_else(|| self.begin(*id, text), Ok)?;
            for batch in passages.chunks(MAX_TEXTS) {
                if let Some(next) = self.send(text, batch)? {
                    return Ok(next);
                }
            }
        }
        if texts.len() == TEXTS_PER_TURN {
            return Ok(Next::again_if(true));
        }
        let earliest = self.vectors(Vectors::pending)?.iter().map(|passage| passage.due).min();
        let seconds = |due: i64| due.saturating_sub(now).clamp(1, MAX_REFUSAL_PAUSE_SECONDS);
        Ok(earliest.map_or(Next::Done, |due| {
            Next::After(Duration::from_secs(seconds(due).unsigned_abs()))
        }))
    }

    /// Its passages are noted first, so that a text which is interrupted goes on where it stopped.
    fn begin(&self, id: TextId, text: &str) -> Result<Vec<Pending>> {
        let unsent = |span| Pending { text: id, span, refusals: 0, due: 0, cause: None };
        let pending: Vec<_> = passages(text).into_iter().map(unsent).collect();
        self.vectors(|all| all.put_pending(&pending))?;
        Ok(pending)
    }

    /// Halves a batch that fails, down to the passages at fault. `Some` if the turn must end.
    fn send(&self, text: &str, batch: &[Pending]) -> Result<Option<Next>> {
        let Embedding { embedder, outage } = &*self.sender.embedding;
        let Some(first) = batch.first() else { return Ok(None) };
        if !self.sender.accounts.shares(&self.tenant, ExternalService::Embeddings)? {
            return Ok(Some(Next::Done));
        }
        let spans = || batch.iter().map(|passage| passage.span.clone());
        let inputs: Vec<_> = spans().map(|span| text.get(span).unwrap_or_default()).collect();
        let error = match embedder.embed(&inputs, TIMEOUT) {
            Ok(numbers) => {
                outage.end();
                let vectors: Vec<_> =
                    spans().zip(numbers.iter().map(|one| Vector::new(one))).collect();
                return self.vectors(|all| all.put(first.text, &vectors)).map(|()| None);
            }
            Err(error) => error,
        };
        let probed = match error {
            remote::Error::RateLimited { .. } => {
                return Ok(Some(Next::After(outage.record(error))));
            }
            _ => embedder.embed(&[PROBE], TIMEOUT),
        };
        if let Err(error) = probed {
            return Ok(Some(Next::After(outage.record(error))));
        }
        outage.end();
        if batch.len() == 1 {
            return self.skip(first, &error).map(|()| None);
        }
        let (front, back) = batch.split_at(batch.len() / 2);
        self.send(text, front)?.map_or_else(|| self.send(text, back), |next| Ok(Some(next)))
    }

    /// It is tried again ever more rarely, since the failure may have been chance, or may be fixed.
    fn skip(&self, passage: &Pending, error: &remote::Error) -> Result<()> {
        tracing::warn!(%error, "the embeddings endpoint refuses a passage");
        let refusals = passage.refusals.saturating_add(1);
        let pause = 4_i64.saturating_pow(refusals).min(MAX_REFUSAL_PAUSE_SECONDS);
        let refused = Pending {
            text: passage.text,
            span: passage.span.clone(),
            refusals,
            due: Timestamp::now().as_second() + pause,
            cause: Some(error.to_string()),
        };
        self.vectors(|all| all.put_pending(&[refused]))
    }

    fn vectors<'s, T>(&'s self, work: impl FnOnce(&Vectors<'s>) -> search::Result<T>) -> Result<T> {
        Ok(Vectors::with(&self.file, self.sender.embedding.embedder.model(), work)?)
    }
}

impl Engine {
    /// If the choice cannot be read, nothing is sent.
    pub fn shares(&self, tenant: &TenantId, service: ExternalService) -> bool {
        self.accounts.shares(tenant, service).unwrap_or_else(|error| {
            tracing::error!(%error, "cannot read the accounts");
            false
        })
    }

    pub fn set_embeddings_endpoint(&mut self, server: Option<EmbedServer>) {
        self.embedding = server.map(|server| {
            Arc::new(Embedding { embedder: Embedder::new(server), outage: Outage::default() })
        });
    }

    pub fn has_embeddings_endpoint(&self) -> bool {
        self.embedding.is_some()
    }

    pub fn embedding_for(&self, caller: &Caller) -> Option<&Embedding> {
        self.embedding
            .as_deref()
            .filter(|_| self.shares(caller.tenant(), ExternalService::Embeddings))
    }
}

pub struct Embedding {
    pub embedder: Embedder,
    pub outage: Outage,
}

/// Cards change with every chapter, and are found by their names.
pub fn is_embedded(key: &SourceKey) -> bool {
    key.kind() != Some(SourceKind::Card)
}

/// It outlasts a rebuild of the cache, since vectors take long to make and may cost money.
pub fn vectors_file(folder: &BookFolder) -> PathBuf {
    folder.cache().join("vectors.sqlite")
}
