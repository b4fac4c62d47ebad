//! The tools: from a request to a use case, and from its result to words.

mod arguments;
mod call;
mod lines;
mod reply;
mod service;
mod tools;
mod voice;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Map, Value};

pub use reply::Answer;
pub use service::Service;

use crate::library::{Caller, Code, Library};
use crate::msg;
use crate::settings::Presentation;
use crate::text::shorten;
use call::Call;
use tools::{Definition, TOOLS};

const PREFIX: &str = "webnovel_";

/// Every tool, for any transport.
pub struct Toolbox {
    library: Arc<Library>,
    presentation: Presentation,
}

impl Toolbox {
    pub fn new(library: Arc<Library>, presentation: Presentation) -> Self {
        Self { library, presentation }
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    /// Blocks. The prefix of a tool's name may be left out.
    pub fn call(&self, caller: &Caller, tool: &str, arguments: Map<String, Value>) -> Answer {
        let name = tool.strip_prefix(PREFIX).unwrap_or(tool);
        match TOOLS.iter().find(|known| known.name == name) {
            Some(known) => self.run(caller, known, arguments),
            None => {
                let tools: Vec<_> =
                    TOOLS.iter().map(|known| format!("{PREFIX}{}", known.name)).collect();
                let message =
                    msg!("unknown-tool", tool = shorten(tool, 80), tools = tools.join(", "));
                Call::new(self, caller, &arguments).finish(Err(Code::UnknownTool.because(message)))
            }
        }
    }

    fn run(&self, caller: &Caller, tool: &Definition, arguments: Map<String, Value>) -> Answer {
        let started = Instant::now();
        let apology = Call::new(self, caller, &arguments);
        // A write is one append inside a transaction, so unwinding leaves nothing half done.
        let answer = catch_unwind(AssertUnwindSafe(|| {
            let mut call = Call::new(self, caller, &arguments);
            let outcome = tool.run(&mut call, arguments);
            call.finish(outcome)
        }));
        let answer = answer.unwrap_or_else(|_| {
            apology.finish(Err(Code::Internal.because(msg!("internal-error"))))
        });
        tracing::info!(
            tool = tool.name,
            tenant = %caller.tenant(),
            token = caller.token(),
            outcome = answer.refusal.map_or("ok", Code::as_str),
            micros = started.elapsed().as_micros() as u64,
            "call"
        );
        answer
    }
}

#[cfg(test)]
mod tests;
