//! A book as a file to publish or to keep. JSON is the exact copy; the rest are for reading.

mod docx;
mod epub;
mod package;
mod sections;
mod sites;
mod text;

pub use sites::{Post, Site};

use std::io;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Ledgers, json};
use crate::story::{BookMeta, ChapterHead, ChapterName, Division, Fact, vocabulary};
use crate::text::markup::{Run, shown};

vocabulary!(Format { Txt, Md, Json, Epub, Docx });

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        name.trim().trim_start_matches('.').to_lowercase().replace("markdown", "md").parse().ok()
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Txt => "text/plain; charset=utf-8",
            Self::Md => "text/markdown; charset=utf-8",
            Self::Json => "application/json",
            Self::Epub => "application/epub+zip",
            Self::Docx => "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        }
    }
}

/// Everything that an export is made from.
pub struct Edition {
    pub meta: BookMeta,
    /// The same for every export of one range of one book, so that a reader keeps its place.
    pub identifier: String,
    pub modified: Timestamp,
    pub divisions: Vec<Division>,
    pub chapters: Vec<EditionChapter>,
    /// The chapters at which the published count starts again from 1.
    pub restarts: Vec<u32>,
    /// Only JSON has them.
    pub ledgers: Ledgers,
}

#[derive(Serialize, Deserialize)]
pub struct EditionChapter {
    #[serde(rename = "chapter")]
    pub name: ChapterName,
    #[serde(flatten)]
    pub head: ChapterHead,
    pub text: String,
    #[serde(default)]
    pub facts: Vec<Fact>,
}

fn is_indented(line: &[Run]) -> bool {
    line.first().is_some_and(|run| run.text.starts_with(char::is_whitespace))
}

/// Whether a scene break is typed as Markdown's rule, and not as ornaments that are meant to show.
fn is_rule(scene_break: &[Run]) -> bool {
    let marks: String = shown(scene_break).split_whitespace().collect();
    marks.len() >= 3 && ['*', '-', '_'].iter().any(|mark| marks.chars().all(|c| c == *mark))
}

pub fn export(edition: Edition, format: Format) -> io::Result<Vec<u8>> {
    match format {
        Format::Txt => Ok(text::plain(&edition)),
        Format::Md => Ok(text::markdown(&edition)),
        Format::Json => Ok(json::write(edition)?),
        Format::Epub => epub::write(&edition),
        Format::Docx => docx::write(&edition),
    }
}
