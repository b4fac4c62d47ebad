//! Asking an OpenAI-compatible endpoint for embeddings.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use ureq::Agent;
use ureq::http::{HeaderMap, StatusCode, header};

use super::{Error, agent, bounded_body, request_error, unreachable, with_token};
use crate::settings::EmbedServer;

/// The most texts that every common provider accepts in one request.
pub const MAX_TEXTS: usize = 10;

pub struct Embedder {
    agent: Agent,
    server: EmbedServer,
}

#[derive(Deserialize)]
struct Reply {
    data: Vec<Embedding>,
}

#[derive(Deserialize)]
struct Embedding {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl Embedder {
    pub fn new(server: EmbedServer) -> Self {
        // Each request sets its own timeout.
        Self { agent: agent(&server.url, Duration::ZERO), server }
    }

    pub fn model(&self) -> &str {
        self.server.model.as_deref().unwrap_or_default()
    }

    /// As [`Self::embed`], for any number of texts. Each request has the whole `timeout`.
    pub fn embed_all(&self, texts: &[&str], timeout: Duration) -> Result<Vec<Vec<f32>>, Error> {
        let batches = texts.chunks(MAX_TEXTS).map(|batch| self.embed(batch, timeout));
        Ok(batches.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// A vector for each of up to [`MAX_TEXTS`], in their order.
    pub fn embed(&self, texts: &[&str], timeout: Duration) -> Result<Vec<Vec<f32>>, Error> {
        let mut body = json!({ "input": texts });
        if let Some(model) = &self.server.model {
            body["model"] = model.as_str().into();
        }
        let request = self.agent.post(&self.server.url).config().timeout_global(Some(timeout));
        let request = with_token(request.build(), self.server.token.as_deref());
        let response = request
            .content_type("application/json")
            .send(body.to_string())
            .map_err(request_error)?;
        // The endpoint's own words may quote the text or the token, so they are not passed on.
        let status = response.status();
        if status == StatusCode::TOO_MANY_REQUESTS {
            return Err(Error::RateLimited { retry_after: retry_after(response.headers()) });
        }
        let refused =
            |why: &str| Error::Refused { status: status.as_u16(), message: why.to_owned() };
        if !status.is_success() {
            return Err(refused(status.canonical_reason().unwrap_or("refused")));
        }
        let body = bounded_body(response);
        let Reply { mut data } = serde_json::from_reader(body).map_err(|error| {
            if error.is_io() { unreachable(error) } else { refused("not a list of embeddings") }
        })?;
        if data.len() != texts.len() || data.iter().any(|item| item.embedding.is_empty()) {
            return Err(refused("not one embedding for each text"));
        }
        data.sort_by_key(|item| item.index);
        Ok(data.into_iter().map(|item| item.embedding).collect())
    }
}

/// The header holds a number of seconds, or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(header::RETRY_AFTER)?.to_str().ok()?.trim();
    value.parse().ok().map(Duration::from_secs).or_else(|| {
        let date = jiff::fmt::rfc2822::parse(value).ok()?.timestamp();
        date.duration_since(jiff::Timestamp::now()).try_into().ok()
    })
}
