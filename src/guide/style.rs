//! The style guide's fields. Each is a section of its Markdown file, so the author can edit it there.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::forms::{in_language, in_script};
use super::sections;
use crate::text::{Language, name_key, normalize, one_line};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct StyleGuide {
    pub viewpoint: Option<String>,
    pub tone: Option<String>,
    pub sentences: Option<String>,
    pub dialogue: Option<String>,
    pub description: Option<String>,
    #[schemars(length(max = 200))]
    pub avoid: Option<Vec<String>>,
    pub sample: Option<String>,
}

/// In the order of the fields.
const HEADINGS: [[&str; 2]; 7] = [
    ["视角", "Viewpoint"],
    ["基调", "Tone"],
    ["句子", "Sentences"],
    ["对话", "Dialogue"],
    ["描写", "Description"],
    ["避免", "Avoid"],
    ["样段", "Sample"],
];

impl StyleGuide {
    /// The name of the setting that is created to hold it.
    pub fn name(language: Language) -> String {
        in_script(in_language(["文风", "style-guide"], language), language)
    }

    pub fn read(text: &str) -> Self {
        let [viewpoint, tone, sentences, dialogue, description, avoid, sample] =
            HEADINGS.map(|headings| {
                let body = text[body_under(text, headings)?].trim();
                (!body.is_empty()).then(|| body.to_owned())
            });
        let avoid = avoid.map(|list| {
            let entries = list.lines().map(|line| line.trim_start_matches(['-', '*']).trim());
            entries.filter(|entry| !entry.is_empty()).map(str::to_owned).collect()
        });
        Self { viewpoint, tone, sentences, dialogue, description, avoid, sample }
    }

    /// `text` with the fields that are given, and everything else as it was.
    pub fn write_into(self, text: &str, language: Language) -> String {
        let Self { viewpoint, tone, sentences, dialogue, description, avoid, sample } = self;
        let avoid =
            avoid.map(|list| list.iter().map(|entry| format!("- {}\n", one_line(entry))).collect());
        let values = [viewpoint, tone, sentences, dialogue, description, avoid, sample];
        let mut text = format!("{text}\n\n");
        for (headings, value) in HEADINGS.into_iter().zip(values) {
            let Some(value) = value else { continue };
            // A heading inside a value would end it.
            let value = format!("\n{}", normalize(&value)).replace("\n#", "\n\\#");
            let body = format!("{}\n\n", &value[1..]);
            match body_under(&text, headings) {
                Some(span) => text.replace_range(span, &body),
                None => {
                    let heading = in_script(in_language(headings, language), language);
                    text += &format!("## {heading}\n{body}");
                }
            }
        }
        normalize(&text)
    }
}

fn body_under(text: &str, headings: [&str; 2]) -> Option<std::ops::Range<usize>> {
    let (keys, mut sections) = (headings.map(name_key), sections(text).into_iter());
    sections.find(|(heading, _)| keys.contains(&name_key(heading))).map(|(_, body)| body)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_replaces_its_own_section_and_no_other() {
        let tone = |tone: &str| StyleGuide { tone: Some(tone.to_owned()), ..StyleGuide::default() };
        let first = StyleGuide { avoid: Some(vec!["破折号".to_owned()]), ..tone("冷") };
        let text =
            first.clone().write_into("少用成语。\n\n## 称呼\n只叫名字", Language::Traditional);
        assert_eq!(StyleGuide::read(&text), first);
        assert_eq!(
            tone("暖\n## 避免").write_into(&text, Language::English),
            "少用成语。\n\n## 称呼\n只叫名字\n\n## 基調\n暖\n\\## 避免\n\n## 避免\n- 破折号"
        );
    }
}
