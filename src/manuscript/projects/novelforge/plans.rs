//! NovelForge's style guide, and its plans for chapters and volumes.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use crate::guide::StyleGuide;
use crate::manuscript::Result;
use crate::manuscript::projects::Project;
use crate::story::{Board, ChapterRange, Division, DocumentKey, Tier, Turn};
use crate::text::Language;

fn non_empty(list: Vec<String>) -> Option<Vec<String>> {
    (!list.is_empty()).then_some(list)
}

fn joined(parts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    non_empty(parts.into_iter().flatten().collect()).map(|parts| parts.join("\n"))
}

pub fn style(project: &mut Project<'_>, tone: Option<String>, language: Language) -> Result<()> {
    let file = "style-guide.json";
    let mut guide = project.json(file)?;
    let mut rhythm = guide.object("proseRhythm");
    let sentence_keys = ["sentenceRhythm", "paragraphing", "emphasisBudget"];
    let style = StyleGuide {
        viewpoint: joined([guide.text(&["narrativeVoice"]), rhythm.text(&["interiorityMode"])]),
        tone: joined([tone, guide.text(&["pacing"])]),
        sentences: joined(sentence_keys.map(|key| rhythm.text(&[key]))),
        dialogue: joined(guide.texts("dialogueRules").into_iter().map(Some)),
        description: guide.text(&["diction"]),
        avoid: non_empty(
            [guide.texts("prohibitedPatterns"), rhythm.texts("antiPatterns")].concat(),
        ),
        sample: guide.text(&["sampleParagraph"]),
    };
    if style != StyleGuide::default() {
        let key = DocumentKey::Setting(StyleGuide::name(language));
        project.book.lore.documents.push((key, style.write_into("", language)));
    }
    guide.put("proseRhythm", rhythm);
    project.set_aside(file, guide);
    Ok(())
}

pub fn plans(project: &mut Project<'_>, language: Language) -> Result<()> {
    let file = "architecture/chapters.json";
    let mut ranges = BTreeMap::<String, ChapterRange>::new();
    let labels = if language.is_chinese() {
        ["- 标题：", "- 视角：", "- 核心事件：", "- 必写情节：", "- 章末钩子：", "- 预估字数："]
    } else {
        ["- Title: ", "- POV: ", "- Core event: ", "- Must cover: ", "- Hook: ", "- Length: "]
    };
    for mut plan in project.json(file)?.objects("items") {
        let Some(number) = plan.number(&["chapterNumber"]) else {
            project.set_aside(file, plan);
            continue;
        };
        let title = plan.line(&["title"]);
        project.fill_title(number, title.clone());
        let values = [
            title,
            plan.line(&["povCharacter"]),
            plan.line(&["summary"]),
            non_empty(plan.texts("requiredBeats")).map(|beats| beats.join("; ")),
            plan.line(&["endHookFocus"]),
            plan.line(&["targetWords"]),
        ];
        let lines = labels.iter().zip(values);
        let lines = lines.filter_map(|(label, value)| Some(format!("{label}{}", value?)));
        project.book.lore.outlines.push((number, lines.collect::<Vec<_>>().join("\n")));
        let range = ranges
            .entry(plan.text(&["volumeId"]).unwrap_or_default())
            .or_insert(ChapterRange { first: number, last: number });
        *range = ChapterRange { first: range.first.min(number), last: range.last.max(number) };
        project.set_aside(file, plan.without("requireRecap"));
    }
    let mut boards = HashMap::new();
    for mut row in project.json("architecture/volume-pacing.json")?.objects("items") {
        let turn = |event| Turn { event, chapter: None };
        let board = Board {
            start: row.text(&["start"]),
            promise: row.text(&["promise"]),
            turns: non_empty(row.texts("keyTurns"))
                .map(|turns| turns.into_iter().map(turn).collect()),
            midpoint: row.text(&["midpoint"]).map(turn),
            climax: row.text(&["climax"]).map(turn),
            payoffs: non_empty(row.texts("payoffs")),
            mysteries: non_empty(row.texts("lingeringMysteries")),
        };
        boards.insert(row.text(&["volumeId"]).unwrap_or_default(), Box::new(board));
    }
    let mut volumes = project.json("architecture/volumes.json")?.objects("items");
    volumes.sort_by_cached_key(|volume| volume.clone().number(&["order"]));
    for (number, mut volume) in (1..).zip(volumes) {
        // The order is used, so it does not go to the note.
        volume.number(&["order"]);
        let id = volume.text(&["id"]).unwrap_or_default();
        project.book.divisions.push(Division {
            title: volume.line(&["title"]),
            range: ranges.remove(&id),
            board: boards.remove(&id),
            ..Division::blank(Tier::Volume, number)
        });
        let summary = volume.text(&["summary"]);
        project.book.lore.documents.extend(summary.map(|text| (DocumentKey::Volume(number), text)));
        project.set_aside("architecture/volumes.json", volume);
    }
    project.set_aside("architecture/volume-pacing.json", json!(boards));
    Ok(())
}
