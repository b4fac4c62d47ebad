//! The MCP tools. Each reads its arguments, runs a use case and words the result.

mod call;
mod habits;
mod importing;
mod mentions;
mod plagiarism;
mod prompts;
mod recap;
mod reply;
mod resources;
mod scope;
mod search;
mod service;
mod stats;
mod tools;

pub use call::ranges;
pub use mentions::{Mention, calls_in};
pub use reply::{Answer, in_english};
pub use service::Service;
pub use stats::{DURATION_BOUNDS, ToolStats};

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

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
    /// The longest reply that the client shows. Longer ones are paged.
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

/// Runs tool calls, whichever transport they came by.
pub struct Toolbox {
    library: Arc<Library>,
    presentation: Presentation,
    search: Option<SearchServer>,
    stats: Mutex<BTreeMap<&'static str, ToolStats>>,
}

impl Toolbox {
    pub fn new(library: Arc<Library>, presentation: Presentation) -> Self {
        Self { library, presentation, search: None, stats: Mutex::default() }
    }

    pub fn searching(self, search: Option<SearchServer>) -> Self {
        Self { search, ..self }
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    pub fn stats(&self) -> BTreeMap<&'static str, ToolStats> {
        self.stats.lock().clone()
    }

    /// Blocks. The prefix of a tool's name may be left out.
    pub fn call(
        &self,
        caller: &Caller,
        tool: &str,
        arguments: Map<String, Value>,
        client: Option<Client>,
    ) -> Answer {
        let started = Instant::now();
        let name = tool.strip_prefix(TOOL_PREFIX).unwrap_or(tool);
        let definition = TOOLS.iter().find(|tool| tool.name == name);
        let mut call = Call::new(self, caller, &arguments);
        call.client = client.unwrap_or_default();
        let answer = match (call.engine.admit(caller), definition) {
            (Err(error), _) => call.finish(Err(error)),
            (Ok(()), Some(definition)) => self.run(call, definition, arguments),
            (Ok(()), None) => {
                let tools = TOOLS.iter().map(Definition::full_name).collect::<Vec<_>>().join(", ");
                let message = msg!("unknown-tool", tool = shorten(tool, 80), tools = tools);
                call.finish(Err(Code::UnknownTool.with_message(message)))
            }
        };
        self.record_call(caller, definition.map_or("unknown", |tool| tool.name), &answer, started);
        answer
    }

    /// Blocks. Imports a file or a folder, which no tool call can carry, and reports as the tool does.
    pub fn import(&self, caller: &Caller, upload: Upload<'_>) -> Answer {
        let started = Instant::now();
        let mut call = Call::new(self, caller, &Map::new());
        call.common.book_id = Some(upload.book.to_owned());
        call.common.json = upload.json;
        call.common.max_chars = Some(u32::MAX);
        call.context.on_progress = upload.on_progress;
        let outcome = call
            .engine
            .admit(caller)
            .and_then(|()| importing::run(&mut call, upload.source, &upload.import));
        let answer = call.finish(outcome);
        self.record_call(caller, "transfer", &answer, started);
        answer
    }

    fn run(&self, mut call: Call<'_>, tool: &Definition, arguments: Map<String, Value>) -> Answer {
        let after_panic = Call::new(self, call.caller, &arguments);
        // A write is one append inside a transaction, so unwinding leaves nothing half done.
        let answer = catch_unwind(AssertUnwindSafe(|| {
            let outcome = tool.run(&mut call, arguments);
            call.finish(outcome)
        }));
        answer.unwrap_or_else(|_| {
            after_panic.finish(Err(Code::Internal.with_message(msg!("internal-error"))))
        })
    }

    fn record_call(&self, caller: &Caller, tool: &'static str, answer: &Answer, started: Instant) {
        let duration = started.elapsed();
        let outcome = answer.error.map_or("ok", Code::as_str);
        let micros = u32::try_from(duration.as_micros()).unwrap_or(u32::MAX);
        tracing::info!(tool, tenant = %caller.tenant(), token = caller.token(), outcome, micros, "call");
        self.stats.lock().entry(tool).or_default().add(outcome, duration);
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
