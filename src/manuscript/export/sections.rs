//! An edition as the headings and paragraphs that every format but JSON is made of.

use super::{Edition, EditionChapter};
use crate::manuscript::heading::Heading;
use crate::manuscript::lines::hashes;
use crate::manuscript::split::starts_back_matter;
use crate::manuscript::stated::Sign;
use crate::manuscript::typography::unbroken;
use crate::story::{ChapterName, Division, Tier};
use crate::text::Language;

/// A part, a volume or a chapter, in reading order.
pub struct Section<'e> {
    /// From 1. Every chapter is at the deepest.
    pub level: usize,
    pub label: String,
    /// The title, with what joins it to the label.
    pub rest: String,
    /// What stands between the two in a heading that is stated.
    pub signs: Vec<Sign>,
    /// Its heading says all that with no signs.
    pub is_standard: bool,
    pub chapter: Option<&'e EditionChapter>,
}

pub struct Paragraph<'e> {
    pub text: &'e str,
    /// The blank lines before it.
    pub gap: usize,
    /// It would be read back as something other than prose.
    pub needs_guard: bool,
}

impl Edition {
    pub(super) fn sections(&self) -> Vec<Section<'_>> {
        let language = self.meta.language;
        let numbers = || self.chapters.iter().filter_map(|chapter| chapter.name.number());
        let mut tiers = vec![Tier::Part, Tier::Volume];
        tiers.retain(|tier| {
            numbers().any(|number| covering(&self.divisions, *tier, number).is_some())
        });
        let (mut sections, mut open) = (Vec::new(), vec![None; tiers.len()]);
        for chapter in &self.chapters {
            let (label, title) = (label(&chapter.name, language), chapter.head.title.as_deref());
            let mut section = Section::new(tiers.len() + 1, label, title, language);
            for (index, tier) in tiers.iter().enumerate() {
                let Some(number) = chapter.name.number() else { break };
                let own = covering(&self.divisions, *tier, number);
                match (std::mem::replace(&mut open[index], own.map(|own| own.number)), own) {
                    (Some(_), None) => section.leave(*tier),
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

pub fn covering(divisions: &[Division], tier: Tier, chapter: u32) -> Option<&Division> {
    divisions.iter().find(|own| own.tier == tier && own.covers(chapter))
}

impl<'e> Section<'e> {
    fn new(level: usize, label: String, title: Option<&str>, language: Language) -> Self {
        let title = unbroken(title.unwrap_or_default());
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
        let rest = format!("{}{title}", standard.unwrap_or(&joints[0]));
        let (signs, is_standard) = (vec![Sign::LabelEnd], standard.is_some());
        Self { level, label, rest, signs, is_standard, chapter: None }
    }

    fn leave(&mut self, tier: Tier) {
        self.signs.push(Sign::Leaves(tier));
        self.is_standard = false;
    }

    pub fn heading(&self) -> String {
        format!("{}{}", self.label, self.rest)
    }

    pub fn paragraphs(&self) -> Vec<Paragraph<'e>> {
        let (mut paragraphs, mut gap) = (Vec::new(), 1);
        for text in self.chapter.into_iter().flat_map(|chapter| chapter.text.lines()) {
            if text.is_empty() {
                gap += 1;
                continue;
            }
            let (gap, needs_guard) = (std::mem::take(&mut gap), reads_as_structure(text));
            paragraphs.push(Paragraph { text, gap, needs_guard });
        }
        paragraphs
    }
}

pub fn reads_as_structure(line: &str) -> bool {
    Heading::read(line, hashes(line)).is_some() || starts_back_matter(line)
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
