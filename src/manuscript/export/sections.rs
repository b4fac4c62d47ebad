//! An edition as the headings and paragraphs that every format but JSON is made of.

use super::{Edition, EditionChapter};
use crate::manuscript::heading::Heading;
use crate::manuscript::published_name;
use crate::manuscript::typography::single_line;
use crate::story::{ChapterName, Division, Tier};
use crate::text::markup::{self, Line, Run};
use crate::text::{Language, without_invisible};

/// A part, a volume or a chapter, in reading order.
pub struct Section<'e> {
    /// The heading's level, from 1. Chapters are at the deepest level.
    pub level: usize,
    pub heading: Vec<Run>,
    pub chapter: Option<&'e EditionChapter>,
}

impl Edition {
    pub(super) fn title(&self) -> Vec<Run> {
        markup::read_inline(&single_line(&self.meta.title), self.meta.language)
    }

    pub(super) fn sections(&self) -> Vec<Section<'_>> {
        let language = self.meta.language;
        let numbers = || self.chapters.iter().filter_map(|chapter| chapter.name.number());
        let mut tiers = vec![Tier::Part, Tier::Volume];
        tiers.retain(|tier| {
            numbers().any(|number| covering(&self.divisions, *tier, number).is_some())
        });
        let mut sections = Vec::new();
        // For each tier, the number of the division that is open.
        let mut open = vec![None; tiers.len()];
        for chapter in &self.chapters {
            for (index, tier) in tiers.iter().enumerate() {
                let Some(number) = chapter.name.number() else { break };
                let division = covering(&self.divisions, *tier, number);
                if let Some(new) = division.filter(|new| open[index] != Some(new.number)) {
                    let label = division_label(new, language);
                    sections.push(Section::new(index + 1, label, new.title.as_deref(), language));
                }
                open[index] = division.map(|division| division.number);
            }
            let label = label(&published_name(&chapter.name, &self.restarts), language);
            let title = chapter.head.title.as_deref();
            let section = Section::new(tiers.len() + 1, label, title, language);
            sections.push(Section { chapter: Some(chapter), ..section });
        }
        sections
    }
}

fn covering(divisions: &[Division], tier: Tier, chapter: u32) -> Option<&Division> {
    divisions.iter().find(|division| division.tier == tier && division.covers(chapter))
}

impl Section<'_> {
    pub(super) fn new(
        level: usize,
        label: String,
        title: Option<&str>,
        language: Language,
    ) -> Self {
        let title = single_line(&without_invisible(title.unwrap_or_default()));
        let separators: &[&str] = match () {
            () if title.is_empty() => &[""],
            () if language == Language::English || label.is_ascii() => &[": "],
            // 番外 12 is the twelfth, and 番外：12 has a title.
            () => &[" ", "："],
        };
        let standard = separators.iter().find(|separator| {
            Heading::standard(&format!("{label}{separator}{title}"))
                .is_some_and(|read| read.label == label && read.title == title)
        });
        let heading = format!("{label}{}{title}", standard.unwrap_or(&separators[0]));
        Self { level, heading: markup::read_inline(&heading, language), chapter: None }
    }

    /// The chapter's lines. The first has one blank line above it.
    pub fn lines(&self) -> Vec<Line> {
        let mut lines = self.chapter.map_or(Vec::new(), |chapter| markup::read(&chapter.text));
        if let Some(first) = lines.first_mut() {
            first.gap = 1;
        }
        lines
    }
}

pub(super) fn label(name: &ChapterName, language: Language) -> String {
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
