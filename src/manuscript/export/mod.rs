//! A book as a file to publish or to keep. Each format reads back as the same chapters.

mod docx;
mod epub;
mod text;

use std::borrow::Cow;
use std::io::{self, Cursor, Write};

use jiff::Timestamp;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::heading::Heading;
use super::lines::{hashes, weight};
use super::split::{LEAST_UNDER_TITLE, starts_back_matter};
use super::typography::{is_rule, is_title_like};
use super::{Ledgers, ledgers};
use crate::story::{BookMeta, ChapterHead, ChapterName, Division, Fact, Tier, vocabulary};
use crate::text::{Language, one_line};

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

pub fn export(edition: Edition, format: Format) -> io::Result<Vec<u8>> {
    match format {
        Format::Txt => Ok(text::plain(&edition).into_bytes()),
        Format::Md => Ok(text::markdown(&edition).into_bytes()),
        Format::Json => Ok(ledgers::write(edition)?),
        Format::Epub => epub::write(&edition),
        Format::Docx => docx::write(&edition),
    }
}

/// A part, a volume or a chapter, in reading order.
struct Section<'e> {
    /// From 1. Every chapter is at the deepest.
    level: usize,
    heading: String,
    chapter: Option<&'e EditionChapter>,
}

struct Paragraph<'e> {
    text: &'e str,
    /// The blank lines before it.
    gap: usize,
    /// It would be read back as something other than prose.
    needs_guard: bool,
}

impl Edition {
    fn sections(&self) -> Vec<Section<'_>> {
        let language = self.meta.language;
        let covering =
            |tier, number| self.divisions.iter().find(|own| own.tier == tier && own.covers(number));
        let numbers = || self.chapters.iter().filter_map(|chapter| chapter.name.number());
        let mut tiers = vec![Tier::Part, Tier::Volume];
        tiers.retain(|tier| numbers().any(|number| covering(*tier, number).is_some()));
        let (mut sections, mut open) = (Vec::new(), vec![None; tiers.len()]);
        for chapter in &self.chapters {
            for (index, tier) in tiers.iter().enumerate() {
                let own = chapter.name.number().and_then(|number| covering(*tier, number));
                if let Some(own) =
                    own.filter(|own| open[index].replace(own.number) != Some(own.number))
                {
                    let heading =
                        heading(&division_label(own, language), own.title.as_deref(), language);
                    sections.push(Section { level: index + 1, heading, chapter: None });
                }
            }
            let heading =
                heading(&label(&chapter.name, language), chapter.head.title.as_deref(), language);
            sections.push(Section { level: tiers.len() + 1, heading, chapter: Some(chapter) });
        }
        sections
    }
}

impl<'e> Section<'e> {
    fn paragraphs(&self) -> Vec<Paragraph<'e>> {
        let Some(chapter) = self.chapter else { return Vec::new() };
        let (mut paragraphs, mut gap) = (Vec::new(), 1);
        for text in chapter.text.lines() {
            if text.is_empty() {
                gap += 1;
                continue;
            }
            paragraphs.push(Paragraph {
                text,
                gap: std::mem::take(&mut gap),
                needs_guard: reads_as_structure(text),
            });
        }
        let may_lose_line =
            chapter.head.title.is_none() && weight(&chapter.text) > LEAST_UNDER_TITLE;
        if let Some(first) = paragraphs.first_mut() {
            first.needs_guard |=
                is_rule(first.text) || (may_lose_line && is_title_like(first.text));
        }
        if let Some(last) = paragraphs.last_mut() {
            last.needs_guard |= is_rule(last.text);
        }
        paragraphs
    }
}

fn reads_as_structure(line: &str) -> bool {
    Heading::read(line, hashes(line)).is_some() || starts_back_matter(line) || line.contains("［＃")
}

fn label(name: &ChapterName, language: Language) -> String {
    match name {
        ChapterName::Number(number) if language == Language::English => format!("Chapter {number}"),
        ChapterName::Number(number) => format!("第{number}章"),
        ChapterName::Label(label) => label.clone(),
    }
}

fn division_label(Division { tier, number, .. }: &Division, language: Language) -> String {
    match (tier, language) {
        (Tier::Part, Language::English) => format!("Part {number}"),
        (Tier::Volume, Language::English) => format!("Volume {number}"),
        (Tier::Part, _) => format!("第{number}部"),
        (Tier::Volume, Language::Japanese) => format!("第{number}巻"),
        (Tier::Volume, _) => format!("第{number}卷"),
    }
}

fn heading(label: &str, title: Option<&str>, language: Language) -> String {
    match title.map(one_line).filter(|title| !title.is_empty()) {
        Some(title) if language == Language::English || label.is_ascii() => {
            format!("{label}: {title}")
        }
        // 番外 12 is the twelfth.
        Some(title)
            if Heading::read(&format!("{label} {title}"), None)
                .is_some_and(|own| own.title != title) =>
        {
            format!("{label}：{title}")
        }
        Some(title) => format!("{label} {title}"),
        None => label.to_owned(),
    }
}

/// XML has no way to write a control character.
fn xml(text: &str) -> Cow<'_, str> {
    let is_forbidden = |c: char| (c < ' ' && c != '\t') || c == '\u{fffe}' || c == '\u{ffff}';
    match text.contains(is_forbidden) {
        true => quick_xml::escape::escape(text.replace(is_forbidden, "\u{fffd}")),
        false => quick_xml::escape::escape(text),
    }
}

struct Package(ZipWriter<Cursor<Vec<u8>>>);

impl Package {
    fn new() -> Self {
        Self(ZipWriter::new(Cursor::new(Vec::new())))
    }

    fn add(&mut self, name: &str, content: &str) -> io::Result<()> {
        // An EPUB is recognised by the bytes of this file.
        let method = if name == "mimetype" {
            CompressionMethod::Stored
        } else {
            CompressionMethod::Deflated
        };
        self.0.start_file(name, SimpleFileOptions::default().compression_method(method))?;
        self.0.write_all(content.as_bytes())
    }

    fn add_xml(&mut self, name: &str, root: &str) -> io::Result<()> {
        self.add(name, &format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{root}\n"))
    }

    fn finish(self) -> io::Result<Vec<u8>> {
        Ok(self.0.finish()?.into_inner())
    }
}
