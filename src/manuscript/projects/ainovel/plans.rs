//! ainovel-cli's premise, outlines and notes on style.

use std::collections::BTreeMap;

use crate::manuscript::heading::Style;
use crate::manuscript::projects::Project;
use crate::manuscript::projects::markdown::{Section, sections, sections_of};
use crate::manuscript::{Lesson, Result};
use crate::story::{ChapterRange, DocumentKey};

/// The last chapter of each arc, by its volume and its number.
pub type Arcs = BTreeMap<(u32, u32), u32>;

/// Each field of a chapter's plan, with its label in an outline.
const PLAN: [(&str, &str); 5] = [
    ("goal", "目标"),
    ("conflict", "冲突"),
    ("hook", "章末钩子"),
    ("emotion_arc", "情绪"),
    ("notes", "备注"),
];

pub fn read(project: &mut Project<'_>) -> Result<Arcs> {
    let premise = project.text("premise.md")?.unwrap_or_default();
    project.add_text(DocumentKey::Master, &premise);
    let file = "meta/compass.json";
    let mut compass = project.json(file)?;
    for (key, heading) in [
        ("ending_direction", "结局方向"),
        ("open_threads", "长线悬念"),
        ("estimated_scale", "规模"),
    ] {
        project.add_text(
            DocumentKey::Master,
            &format!("## {heading}\n\n{}", compass.texts(key).join("\n")),
        );
    }
    project.set_aside(file, compass);

    let mut outlines = BTreeMap::new();
    let arcs = volumes(project, &mut outlines)?;
    let flat = project.text("outline.md")?.unwrap_or_default();
    project.set_aside_unless_blank("outline.md", &chapters(&flat, &mut outlines));
    for (chapter, file) in project.numbered("drafts/", "json") {
        let mut plan = project.json(file)?;
        let lines = PLAN
            .iter()
            .filter_map(|(key, label)| Some(format!("\n- {label}：{}", plan.text(&[key])?)));
        outlines.entry(chapter).or_default().extend(Vec::from_iter(lines));
        project.set_aside(file, plan.without("chapter title"));
    }
    project.book.lore.outlines.extend(outlines);
    Ok(arcs)
}

/// Puts the chapters' outlines of `text` in `outlines`, and returns the rest of it.
fn chapters(text: &str, outlines: &mut BTreeMap<u32, String>) -> String {
    let (chapters, rest) = sections_of(text, Style::Chapter);
    let numbered =
        chapters.iter().filter_map(|it| Some((it.number(Style::Chapter)?, it.text.to_owned())));
    outlines.extend(numbered);
    rest
}

fn volumes(project: &mut Project<'_>, outlines: &mut BTreeMap<u32, String>) -> Result<Arcs> {
    let file = "layered_outline.md";
    let text = project.text(file)?.unwrap_or_default();
    let (volumes, rest) = sections_of(&text, Style::Volume);
    project.set_aside_unless_blank(file, &rest);
    let numbers = |text| {
        Vec::from_iter(
            sections_of(text, Style::Chapter).0.iter().filter_map(|it| it.number(Style::Chapter)),
        )
    };
    let mut arcs = Arcs::new();
    for volume in &volumes {
        let number = volume.number(Style::Volume).unwrap_or(1);
        let its_arcs = sections(volume.text, |level, _| level == 3).0;
        for (arc, section) in (1..).zip(&its_arcs) {
            arcs.extend(numbers(section.text).pop().map(|last| ((number, arc), last)));
        }
        project.volume(number, &Section { text: &chapters(volume.text, outlines), ..*volume });
        // While an arc has no chapters yet, nobody knows where its volume ends.
        let is_laid_out = its_arcs.iter().all(|arc| !numbers(arc.text).is_empty());
        let all = numbers(volume.text);
        if let Some(division) = project.book.divisions.last_mut().filter(|_| is_laid_out) {
            division.range =
                all.first().zip(all.last()).map(|(&first, &last)| ChapterRange { first, last });
        }
    }
    Ok(arcs)
}

/// Returns how each person speaks.
pub fn style(project: &mut Project<'_>) -> Result<Vec<(String, String)>> {
    let file = "meta/style_rules.json";
    let mut rules = project.json(file)?;
    for content in [rules.texts("prose"), rules.texts("taboos")].concat() {
        project.book.lore.lessons.push(Lesson {
            title: None,
            content,
            kind: None,
            tags: Vec::new(),
        });
    }
    let voices = rules.objects("dialogue").into_iter();
    let voices =
        voices.filter_map(|mut it| Some((it.line(&["name"])?, it.texts("rules").join("；"))));
    let voices = voices.collect();
    project.set_aside(file, rules.without("volume arc updated_at"));
    Ok(voices)
}
