//! A book as a file to publish or to keep. JSON is the exact copy; the rest are for reading.

mod docx;
mod epub;
mod package;
mod sections;
mod text;

use std::io;

use jiff::Timestamp;

use super::{Ledgers, ledgers};
use crate::story::{BookMeta, ChapterHead, ChapterName, Division, Fact, vocabulary};
use crate::text::without_invisible;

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

pub struct Edition {
    pub meta: BookMeta,
    /// The same for every export of one range of one book, so that a reader keeps its place.
    pub identifier: String,
    pub modified: Timestamp,
    pub divisions: Vec<Division>,
    pub chapters: Vec<EditionChapter>,
    /// Only JSON has them.
    pub ledgers: Ledgers,
}

pub struct EditionChapter {
    pub name: ChapterName,
    pub head: ChapterHead,
    pub text: String,
    pub facts: Vec<Fact>,
}

impl Edition {
    /// Every text that a reading format shows.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let chapters = self.chapters.iter_mut().flat_map(|chapter| {
            let label = match &mut chapter.name {
                ChapterName::Label(label) => Some(label),
                ChapterName::Number(_) => None,
            };
            [label, chapter.head.title.as_mut(), Some(&mut chapter.text)].into_iter().flatten()
        });
        let divisions = self.divisions.iter_mut().filter_map(|division| division.title.as_mut());
        chapters.chain(divisions).chain([&mut self.meta.title])
    }
}

pub fn export(mut edition: Edition, format: Format) -> io::Result<Vec<u8>> {
    if format != Format::Json {
        edition.texts_mut().for_each(|text| *text = without_invisible(text).into_owned());
    }
    match format {
        Format::Txt => Ok(text::plain(&edition)),
        Format::Md => Ok(text::markdown(&edition)),
        Format::Json => Ok(ledgers::write(edition)?),
        Format::Epub => epub::write(&edition),
        Format::Docx => docx::write(&edition),
    }
}
