//! NovelForge's style guide, and its plans for chapters and volumes.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use crate::guide::StyleGuide;
use crate::manuscript::Result;
use crate::manuscript::projects::Project;
use crate::story::{Board, ChapterRange, DocumentKey, Tier, Turn};
use crate::text::Language;

pub fn style(
    project: &mut Project<'_, '_>,
    tone: Option<String>,
    language: Language,
) -> Result<()> {
    let file = "style-guide.json";
    let mut guide = project.json(file)?;
    let mut rhythm = guide.object("proseRhythm");
    let joined = |parts: Vec<Option<String>>| {
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join("\n"))
            .filter(|text| !text.is_empty())
    };
    let style = StyleGuide {
        viewpoint: joined(vec![guide.text(&["narrativeVoice"]), rhythm.text(&["interiorityMode"])]),
        tone: joined(vec![tone, guide.text(&["pacing"])]),
        sentences: joined(
            ["sentenceRhythm", "paragraphing", "emphasisBudget"]
                .map(|key| rhythm.text(&[key]))
                .into(),
        ),
        dialogue: joined(guide.texts("dialogueRules").into_iter().map(Some).collect()),
        description: guide.text(&["diction"]),
        avoid: Some([guide.texts("prohibitedPatterns"), rhythm.texts("antiPatterns")].concat())
            .filter(|list| !list.is_empty()),
        sample: guide.text(&["sampleParagraph"]),
    };
    if style != StyleGuide::default() {
        project.book.lore.documents.push((
            DocumentKey::Setting(StyleGuide::name(language)),
            style.write_into("", language),
        ));
    }
    guide.put("proseRhythm", rhythm);
    project.leave(file, guide);
    Ok(())
}

pub fn plans(project: &mut Project<'_, '_>, language: Language) -> Result<()> {
    let (file, mut ranges) =
        ("architecture/chapters.json", BTreeMap::<String, ChapterRange>::new());
    let labels = if language.is_chinese() {
        ["- 标题：", "- 视角：", "- 核心事件：", "- 必写情节：", "- 章末钩子：", "- 预估字数："]
    } else {
        ["- Title: ", "- POV: ", "- Core event: ", "- Must cover: ", "- Hook: ", "- Length: "]
    };
    for mut plan in project.json(file)?.objects("items") {
        let Some(number) = plan.number(&["chapterNumber"]) else {
            project.leave(file, plan);
            continue;
        };
        let (title, beats) = (
            plan.line(&["title"]),
            Some(plan.texts("requiredBeats").join("; ")).filter(|own| !own.is_empty()),
        );
        project.entitle(number, title.clone());
        let values = [
            title,
            plan.line(&["povCharacter"]),
            plan.line(&["summary"]),
            beats,
            plan.line(&["endHookFocus"]),
            plan.line(&["targetWords"]),
        ];
        let lines: Vec<_> = labels
            .iter()
            .zip(values)
            .filter_map(|(label, value)| Some(format!("{label}{}", value?)))
            .collect();
        project.book.lore.outlines.push((number, lines.join("\n")));
        let range = ranges
            .entry(plan.text(&["volumeId"]).unwrap_or_default())
            .or_insert(ChapterRange { first: number, last: number });
        *range = ChapterRange { first: range.first.min(number), last: range.last.max(number) };
        project.leave(file, plan.skip("requireRecap").clone());
    }
    let mut boards = HashMap::new();
    for mut own in project.json("architecture/volume-pacing.json")?.objects("items") {
        let turn = |event| Turn { event, chapter: None };
        let listed = |list: Vec<String>| Some(list).filter(|list| !list.is_empty());
        let board = Board {
            start: own.text(&["start"]),
            promise: own.text(&["promise"]),
            turns: listed(own.texts("keyTurns")).map(|turns| turns.into_iter().map(turn).collect()),
            midpoint: own.text(&["midpoint"]).map(turn),
            climax: own.text(&["climax"]).map(turn),
            payoffs: listed(own.texts("payoffs")),
            mysteries: listed(own.texts("lingeringMysteries")),
        };
        boards.insert(own.text(&["volumeId"]).unwrap_or_default(), Box::new(board));
    }
    let mut volumes: Vec<_> = project
        .json("architecture/volumes.json")?
        .objects("items")
        .into_iter()
        .map(|mut own| (own.number(&["order"]), own))
        .collect();
    volumes.sort_by_key(|(order, _)| *order);
    for (number, (_, mut volume)) in (1..).zip(volumes) {
        let id = volume.text(&["id"]).unwrap_or_default();
        project.division(Tier::Volume, number, volume.line(&["title"]), ranges.remove(&id)).board =
            boards.remove(&id);
        project
            .book
            .lore
            .documents
            .extend(volume.text(&["summary"]).map(|text| (DocumentKey::Volume(number), text)));
        project.leave("architecture/volumes.json", volume);
    }
    project.leave("architecture/volume-pacing.json", json!(boards));
    Ok(())
}
