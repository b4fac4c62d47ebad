//! The tools: from a request to a use case, and from its result to words.

mod call;
mod findings;
mod importing;
mod mentions;
mod plagiarism;
mod prompts;
mod reply;
mod resources;
mod scope;
mod search;
mod service;
mod tally;
mod tools;

pub use call::ranges;
pub use mentions::{Mention, calls_in};
pub use reply::{Answer, in_english};
pub use service::Service;
pub use tally::{DURATION_BOUNDS, Tally};

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Map, Value};

use crate::features::transfer::Import;
use crate::i18n::TOOL_PREFIX;
use crate::library::{Caller, Code, Library, LoggedCall, ProgressCallback};
use crate::manuscript::Source;
use crate::msg;
use crate::settings::{Presentation, SearchServer};
use crate::text::shorten;
use call::Call;
use tools::{Definition, TOOLS};

/// What the transport knows of the client.
#[derive(Clone, Default)]
pub struct Client {
    /// The most that it shows of a reply; longer ones are paged.
    pub reply_bytes: Option<usize>,
    /// The address by which it reached the server, as in `http://nas.local:8400`.
    pub origin: Option<String>,
}

pub struct Upload<'u> {
    pub book: &'u str,
    pub source: Source<'u>,
    pub import: Import,
    pub json: bool,
    pub on_progress: Option<ProgressCallback>,
}

/// Every tool, for any transport.
pub struct Toolbox {
    library: Arc<Library>,
    presentation: Presentation,
    search: Option<SearchServer>,
    tallies: Mutex<BTreeMap<&'static str, Tally>>,
}

impl Toolbox {
    pub fn new(library: Arc<Library>, presentation: Presentation) -> Self {
        Self { library, presentation, search: None, tallies: Mutex::default() }
    }

    pub fn searching(self, search: Option<SearchServer>) -> Self {
        Self { search, ..self }
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    pub fn tallies(&self) -> BTreeMap<&'static str, Tally> {
        self.tallies.lock().clone()
    }

    /// Blocks. The prefix of a tool's name may be left out.
    pub fn call(
        &self,
        caller: &Caller,
        tool: &str,
        arguments: Map<String, Value>,
        client: Option<Client>,
    ) -> Answer {
        let (started, name) = (Instant::now(), tool.strip_prefix(TOOL_PREFIX).unwrap_or(tool));
        let known = TOOLS.iter().find(|known| known.name == name);
        let mut call = Call::new(self, caller, &arguments);
        call.client = client.unwrap_or_default();
        let answer = match (self.library.engine.admit(caller), known) {
            (Err(error), _) => call.finish(Err(error)),
            (Ok(()), Some(known)) => self.run(call, known, arguments),
            (Ok(()), None) => {
                let tools: Vec<_> =
                    TOOLS.iter().map(|known| format!("{TOOL_PREFIX}{}", known.name)).collect();
                let message =
                    msg!("unknown-tool", tool = shorten(tool, 80), tools = tools.join(", "));
                call.finish(Err(Code::UnknownTool.with_message(message)))
            }
        };
        self.account_for(
            caller,
            known.map_or("unknown", |known| known.name),
            &answer,
            started.elapsed(),
        );
        answer
    }

    /// Blocks. Imports a file or a folder, which no tool call can carry, and reports as the tool does.
    pub fn import(&self, caller: &Caller, upload: Upload<'_>) -> Answer {
        let (started, mut call) = (Instant::now(), Call::new(self, caller, &Map::new()));
        (call.common.book_id, call.common.json) = (Some(upload.book.to_owned()), upload.json);
        (call.common.max_chars, call.context.on_progress) = (Some(u32::MAX), upload.on_progress);
        let outcome = self
            .library
            .engine
            .admit(caller)
            .and_then(|()| importing::run(&mut call, upload.source, &upload.import));
        let answer = call.finish(outcome);
        self.account_for(caller, "transfer", &answer, started.elapsed());
        answer
    }

    fn run(&self, mut call: Call<'_>, tool: &Definition, arguments: Map<String, Value>) -> Answer {
        let apology = Call::new(self, call.caller, &arguments);
        // A write is one append inside a transaction, so unwinding leaves nothing half done.
        let answer = catch_unwind(AssertUnwindSafe(|| {
            let outcome = tool.run(&mut call, arguments);
            call.finish(outcome)
        }));
        answer.unwrap_or_else(|_| {
            apology.finish(Err(Code::Internal.with_message(msg!("internal-error"))))
        })
    }

    fn account_for(
        &self,
        caller: &Caller,
        tool: &'static str,
        answer: &Answer,
        duration: Duration,
    ) {
        let outcome = answer.error.map_or("ok", Code::as_str);
        let micros = u32::try_from(duration.as_micros()).unwrap_or(u32::MAX);
        tracing::info!(tool, tenant = %caller.tenant(), token = caller.token(), outcome, micros, "call");
        self.tallies.lock().entry(tool).or_default().add(outcome, duration);
        let call = LoggedCall {
            at: jiff::Timestamp::now(),
            token: caller.token().to_owned(),
            tool: tool.to_owned(),
            book: answer.book.as_ref().map(ToString::to_string),
            outcome: outcome.to_owned(),
            micros,
        };
        if let Err(error) = self.library.calls().add(caller.tenant(), &call) {
            tracing::warn!(%error, "cannot log the call");
        }
    }
}

#[cfg(test)]
mod tests;
