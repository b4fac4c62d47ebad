//! An edition as the headings and paragraphs that every format but JSON is made of.

use super::{Edition, EditionChapter};
use crate::manuscript::heading::Heading;
use crate::manuscript::published_name;
use crate::manuscript::typography::unbroken;
use crate::story::{ChapterName, Division, Tier};
use crate::text::markup::{self, Line, Run};
use crate::text::{Language, without_invisible};

/// A part, a volume or a chapter, in reading order.
pub struct Section<'e> {
    /// From 1. Every chapter is at the deepest.
    pub level: usize,
    pub heading: Vec<Run>,
    pub chapter: Option<&'e EditionChapter>,
}

impl Edition {
    pub(super) fn title(&self) -> Vec<Run> {
        markup::read_inline(&unbroken(&self.meta.title), self.meta.language)
    }

    pub(super) fn sections(&self) -> Vec<Section<'_>> {
        let language = self.meta.language;
        let numbers = || self.chapters.iter().filter_map(|chapter| chapter.name.number());
        let mut tiers = vec![Tier::Part, Tier::Volume];
        tiers.retain(|tier| {
            numbers().any(|number| covering(&self.divisions, *tier, number).is_some())
        });
        let (mut sections, mut open) = (Vec::new(), vec![None; tiers.len()]);
        for chapter in &self.chapters {
            let name = published_name(&chapter.name, &self.restarts);
            let (label, title) = (label(&name, language), chapter.head.title.as_deref());
            let section = Section::new(tiers.len() + 1, label, title, language);
            for (index, tier) in tiers.iter().enumerate() {
                let Some(number) = chapter.name.number() else { break };
                let own = covering(&self.divisions, *tier, number);
                match (std::mem::replace(&mut open[index], own.map(|own| own.number)), own) {
                    (last, Some(own)) if last != Some(own.number) => {
                        let label = division_label(own, language);
                        sections.push(Section::new(
                            index + 1,
                            label,
                            own.title.as_deref(),
                            language,
                        ));
                    }
                    _ => {}
                }
            }
            sections.push(Section { chapter: Some(chapter), ..section });
        }
        sections
    }
}

fn covering(divisions: &[Division], tier: Tier, chapter: u32) -> Option<&Division> {
    divisions.iter().find(|own| own.tier == tier && own.covers(chapter))
}

impl Section<'_> {
    fn new(level: usize, label: String, title: Option<&str>, language: Language) -> Self {
        let title = unbroken(&without_invisible(title.unwrap_or_default()));
        let joints: &[&str] = match () {
            () if title.is_empty() => &[""],
            () if language == Language::English || label.is_ascii() => &[": "],
            // 番外 12 is the twelfth, and 番外：12 has a title.
            () => &[" ", "："],
        };
        let standard = joints.iter().find(|joint| {
            Heading::standard(&format!("{label}{joint}{title}"))
                .is_some_and(|own| own.label == label && own.title == title)
        });
        let heading = format!("{label}{}{title}", standard.unwrap_or(&joints[0]));
        Self { level, heading: markup::read_inline(&heading, language), chapter: None }
    }

    /// The first stands apart from the heading.
    pub fn lines(&self) -> Vec<Line> {
        let mut lines = self.chapter.map_or(Vec::new(), |chapter| markup::read(&chapter.text));
        lines.iter_mut().take(1).for_each(|first| first.gap = 1);
        lines
    }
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
