//! Reads the `- label: value` lines of a chapter's outline, which are its scene contract.

use std::collections::BTreeSet;

use serde::Serialize;

use super::lexicon::Lexicon;
use super::lexicon::Pattern::{self, *};
use crate::text::{Language, fold, numerals, split_outside_brackets};

const LABELS: [Pattern; 14] = [
    CastLabel,
    ForbiddenLabel,
    LengthLabel,
    ViewpointLabel,
    EventLabel,
    ScenesLabel,
    EmotionLabel,
    OpeningLabel,
    MiddleLabel,
    EndingLabel,
    BeatsLabel,
    DebtsLabel,
    HookLabel,
    OtherLabel,
];
/// In bytes.
const MAX_LABEL_LEN: usize = 40;

/// The fields of an outline that the rules check.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Contract<'a> {
    /// Each entry as written, with any remark in brackets.
    pub cast: Vec<&'a str>,
    pub forbidden: Vec<&'a str>,
    pub length: Option<u32>,
    /// The viewpoint character as written, perhaps followed by their goal.
    pub viewpoint: Option<&'a str>,
}

impl<'a> Contract<'a> {
    pub fn read(outline: &'a str, language: Language) -> Self {
        let field = |pattern, separators: &[char]| entries(outline, language, pattern, separators);
        Self {
            cast: field(CastLabel, &['、', '，', ',', '；', ';', '/']),
            forbidden: field(ForbiddenLabel, &['、', '；', ';', '。']),
            length: field(LengthLabel, &[]).into_iter().find_map(length_in),
            viewpoint: field(ViewpointLabel, &[]).first().copied(),
        }
    }

    /// What the chapter is to be about: the outline without its labels, its length, its mood, and
    /// what must not be revealed.
    pub fn substance(outline: &str, language: Language) -> String {
        let labels = [ForbiddenLabel, LengthLabel, ScenesLabel, EmotionLabel];
        let unwanted = labels.iter().flat_map(|label| values(outline, language, *label));
        let unwanted: BTreeSet<usize> =
            unwanted.filter(|(_, value)| !value.is_empty()).map(|(number, _)| number).collect();
        let lines = outline.lines().enumerate().filter(|(number, _)| !unwanted.contains(number));
        let unlabelled = lines.map(|(_, line)| match split_label(line) {
            (label, value) if is_label(label, language, &LABELS) => value,
            _ => line,
        });
        unlabelled.collect::<Vec<_>>().join("\n")
    }
}

/// Every field of an outline.
#[derive(Debug, PartialEq, Serialize)]
pub struct SceneContract<'a> {
    #[serde(flatten)]
    pub checked: Contract<'a>,
    pub event: Option<String>,
    pub scenes: Vec<&'a str>,
    pub emotion: Option<String>,
    pub opening: Option<String>,
    pub middle: Option<String>,
    pub ending: Option<String>,
    pub beats: Vec<&'a str>,
    pub foreshadowing: Vec<&'a str>,
    pub hook: Option<String>,
}

impl<'a> SceneContract<'a> {
    pub fn read(outline: &'a str, language: Language) -> Self {
        let list = |pattern, separators: &[char]| entries(outline, language, pattern, separators);
        let text = |pattern| Some(list(pattern, &[]).join("\n")).filter(|text| !text.is_empty());
        Self {
            checked: Contract::read(outline, language),
            event: text(EventLabel),
            scenes: list(ScenesLabel, &['、', '，', ',', '；', ';', '/', '+']),
            emotion: text(EmotionLabel),
            opening: text(OpeningLabel),
            middle: text(MiddleLabel),
            ending: text(EndingLabel),
            beats: list(BeatsLabel, &['；', ';']),
            foreshadowing: list(DebtsLabel, &['；', ';']),
            hook: text(HookLabel),
        }
    }

    /// Whether the outline asks for a kind of scene: by its scene types, or else anywhere.
    pub fn asks_for(&self, scene: Pattern, outline: &str, language: Language) -> bool {
        let text =
            fold(&if self.scenes.is_empty() { outline.to_owned() } else { self.scenes.join(" ") });
        Lexicon::of(language).pattern(scene).is_some_and(|words| words.is_match(&text))
    }
}

/// The length that a field asks for. For a range, this is the lower end.
fn length_in(value: &str) -> Option<u32> {
    let start = value.find(|c: char| c.is_numeric() || "一二两三四五六七八九".contains(c))?;
    let number = value[start..]
        .split(['-', '~', '～', '–', '—', '到', '至', '字', '文', '左', ' ', '（', '('])
        .next()?;
    // 三千五 is 3,500 here.
    let omits_hundreds = number.chars().rev().nth(1) == Some('千') && !number.ends_with('百');
    let number = if omits_hundreds { format!("{number}百") } else { number.to_owned() };
    numerals::number(&number)
        .filter(|length| (50.0..1e6).contains(length))
        .map(|length| length as u32)
}

fn entries<'a>(
    outline: &'a str,
    language: Language,
    label: Pattern,
    separators: &[char],
) -> Vec<&'a str> {
    let values = values(outline, language, label).into_iter();
    values
        .flat_map(|(_, value)| split_outside_brackets(value, separators))
        .map(|entry| entry.trim_matches(|c: char| c.is_whitespace() || "*。.".contains(c)))
        .filter(|entry| !entry.is_empty())
        .collect()
}

/// Whether a setting of this name is about how the book is written, and not about its world.
pub fn is_style_guide(name: &str, language: Language) -> bool {
    let pattern = Lexicon::of(language).pattern(StyleGuide);
    let name = fold(name);
    let found = pattern.and_then(|pattern| pattern.find(&name));
    // Not 建筑风格, or "fighting styles".
    found.is_some_and(|found| found.len() == name.trim().len())
}

fn is_markup(c: char) -> bool {
    c.is_whitespace() || "-*#+•【】[]".contains(c)
}

fn split_label(line: &str) -> (&str, &str) {
    line.split_once([':', '：', '】']).unwrap_or((line, ""))
}

fn is_label(text: &str, language: Language, labels: &[Pattern]) -> bool {
    let text = text.trim_matches(is_markup);
    if text.len() > MAX_LABEL_LEN {
        return false;
    }
    let text = fold(text);
    let patterns = labels.iter().filter_map(|label| Lexicon::of(language).pattern(*label));
    patterns.filter_map(|pattern| pattern.find(&text)).any(|found| found.len() == text.len())
}

/// The values of each matching label, with their line numbers. A value is the rest of the label's
/// line, or else the list or section under it.
fn values(outline: &str, language: Language, pattern: Pattern) -> Vec<(usize, &str)> {
    let mut lines =
        outline.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()).peekable();
    let mut found = Vec::new();
    while let Some((number, line)) = lines.next() {
        let (label, value) = split_label(line);
        if !is_label(label, language, &[pattern]) {
            continue;
        }
        found.push((number, value));
        if value.trim_matches(is_markup).is_empty() {
            let belongs = |(_, next): &(usize, &str)| is_under(next, line, language);
            while let Some((number, item)) = lines.next_if(belongs) {
                found.push((number, item.trim_start_matches(is_markup)));
            }
        }
    }
    found
}

/// Whether `line` belongs to the list or the section that the line of a label starts.
fn is_under(line: &str, label: &str, language: Language) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_item = |line: &str| {
        line.trim_start().starts_with(['-', '•']) || line.trim_start().starts_with("* ")
    };
    if is_item(line) {
        return !is_item(label) || indent(line) > indent(label);
    }
    label.starts_with('#')
        && !line.starts_with('#')
        && !is_label(split_label(line).0, language, &LABELS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_read_however_they_are_marked_up() {
        let expected = Contract {
            cast: vec!["沈砚", "赵烈（回忆，不出场）"],
            forbidden: vec!["城主是内奸", "玉佩的来历"],
            length: Some(2500),
            viewpoint: None,
        };
        for outline in [
            "- 出场人物: 沈砚、赵烈（回忆，不出场）\n- 禁止透露：城主是内奸；玉佩的来历。\n- 预估字数: 约2500-3000字",
            "**出場人物**：沈砚，赵烈（回忆，不出场）\n## 禁止透露\n- 城主是内奸\n- 玉佩的来历\n\n【字数】两千五百字",
            "- 人物:\n  - 沈砚\n  - 赵烈（回忆，不出场）\n- 不可透露: 城主是内奸、玉佩的来历\n- 字数：２５００",
            "## 人物\n沈砚、赵烈（回忆，不出场）\n## 禁止透露\n城主是内奸\n玉佩的来历\n## 字数\n两千五",
        ] {
            assert_eq!(Contract::read(outline, Language::Simplified), expected, "{outline}");
            let substance = Contract::substance(outline, Language::Simplified);
            assert_eq!(crate::text::name_key(&substance), "沈砚赵烈回忆不出场");
        }
        assert_eq!(
            Contract::read("- Length: about 2,500 words", Language::English).length,
            Some(2500)
        );
    }
}
