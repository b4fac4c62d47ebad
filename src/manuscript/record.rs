//! What a source says of a chapter besides its text.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::arguments::{self, Shape};
use crate::story::deltas::Deltas;
use crate::story::{ChapterHead, Ending, Fact, Hook, Strand};

#[derive(Debug, Default)]
pub struct Record {
    pub head: ChapterHead,
    /// From another tool, by name.
    pub entries: Vec<Entry>,
    /// From an export, by the ids of that book.
    pub facts: Vec<Fact>,
}

/// The smallest unit of facts. Each entry is recorded, or fails, separately.
#[derive(Debug)]
pub struct Entry {
    pub declaration: Declaration,
    /// As JSON, for the note that keeps it if it cannot be recorded.
    pub source: String,
}

/// The arguments of a commit that a project may have.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Declaration {
    #[schemars(length(max = 20_000))]
    pub summary: Option<String>,
    pub strand: Vec<Strand>,
    pub pov: Option<String>,
    pub hook: Option<Hook>,
    pub ending: Option<Ending>,
    pub deltas: Deltas,
}

static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<Declaration>);

impl Entry {
    /// Other tools store what a model sent, so it is read as loosely as a call is.
    ///
    /// The flag is false if part of the value was ignored.
    pub fn read(value: &Value) -> Option<(Self, bool)> {
        let read = arguments::read(&SHAPE, value.as_object()?.clone());
        let is_whole = !read.notices.iter().any(|notice| notice.key == "arg-ignored");
        let arguments = read.problems.is_empty().then_some(Value::Object(read.arguments))?;
        let declaration = serde_json::from_value(arguments).ok()?;
        Some((Self { declaration, source: value.to_string() }, is_whole))
    }

    /// Whether `value` can be read with nothing ignored.
    pub fn is_readable(value: &Value) -> bool {
        Self::read(value).is_some_and(|(_, is_whole)| is_whole)
    }
}

impl Record {
    /// Whether it has no facts. A summary does not count.
    pub fn is_empty(&self) -> bool {
        self.facts.is_empty()
            && self.entries.iter().all(|entry| entry.declaration.deltas.is_empty())
    }
}
