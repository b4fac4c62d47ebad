//! The tool list. Each tool is one file: its arguments, its description and its reply.
//!
//! Doc comments on argument fields are the descriptions that models read.

mod books;
mod commit;
mod context;
mod craft;
mod doctor;
mod history;
mod init;
mod memory;
mod next;
mod outline;
mod pacing;
mod privacy;
mod query;
mod review;
mod revise;
mod status;
mod transfer;

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::call::{Call, CommonArguments, bad_argument};
use super::reply::Reply;
use crate::arguments::{self, Shape};
use crate::i18n::TOOL_PREFIX;
use crate::library::{Code, Error, Result};
use crate::msg;

pub static TOOLS: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    vec![
        Definition::of::<init::Init>(),
        Definition::of::<next::Next>(),
        Definition::of::<books::Books>(),
        Definition::of::<status::Status>(),
        Definition::of::<outline::Outline>(),
        Definition::of::<context::Context>(),
        Definition::of::<review::Review>(),
        Definition::of::<commit::Commit>(),
        Definition::of::<query::Query>(),
        Definition::of::<pacing::Pacing>(),
        Definition::of::<craft::Craft>(),
        Definition::of::<memory::Memory>(),
        Definition::of::<doctor::Doctor>(),
        Definition::of::<revise::Revise>(),
        Definition::of::<history::History>(),
        Definition::of::<transfer::Transfer>(),
    ]
});

/// Implemented by a tool's arguments.
pub trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const DESCRIPTION: &str;
    const READ_ONLY: bool = false;
    /// The common arguments that this tool's schema lists, besides `bookId` and `json`.
    const COMMON: &[&str] = &[];

    fn run(self, call: &mut Call<'_>) -> Result<Reply>;
}

pub struct Definition {
    pub name: &'static str,
    pub description: &'static str,
    pub read_only: bool,
    pub shape: Shape,
    run: fn(&mut Call<'_>, Value) -> Result<Reply>,
}

impl Definition {
    pub fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            description: T::DESCRIPTION,
            read_only: T::READ_ONLY,
            shape: Shape::of::<T>().including(
                Shape::of::<CommonArguments>(),
                &[&["bookId", "json"], T::COMMON].concat(),
            ),
            run: |call, arguments| deserialize::<T>(&arguments)?.run(call),
        }
    }

    pub fn full_name(&self) -> String {
        format!("{TOOL_PREFIX}{}", self.name)
    }

    pub fn run(&self, call: &mut Call<'_>, arguments: Map<String, Value>) -> Result<Reply> {
        let read = arguments::read(&self.shape, arguments);
        let arguments = Value::Object(read.arguments);
        // Argument reading may have stopped before `json`, and the error must still be in that form.
        call.common = CommonArguments {
            json: call.common.json || arguments["json"] == true,
            ..deserialize(&arguments)?
        };
        call.context.notices = read.notices;
        let outcome = match read.problems {
            problems if problems.is_empty() => (self.run)(call, arguments),
            problems => Err(Error::arguments(problems)),
        };
        // Word the error in the book's language, even though the tool never opened the book.
        if call.context.status.is_none()
            && outcome.as_ref().is_err_and(|error| error.code == Code::InvalidArguments)
        {
            call.use_book_language();
        }
        outcome
    }
}

fn deserialize<T: DeserializeOwned>(arguments: &Value) -> Result<T> {
    serde_path_to_error::deserialize(arguments).map_err(|error| {
        let cause = error.inner().to_string();
        bad_argument(msg!("arg-unreadable", path = error.path().to_string(), cause = cause))
    })
}
