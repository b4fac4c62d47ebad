//! InkOS. It keeps a summary of each chapter, and otherwise only the latest state.

mod hooks;
mod people;

use serde_json::{Value, json};

use super::Project;
use super::fields::Fields;
use super::markdown::{self, items, labelled, rows, sections_of};
use crate::guide::Form;
use crate::manuscript::Result;
use crate::manuscript::heading::Style;
use crate::story::DocumentKey;
use crate::text::{Language, name_key};

/// Each file under `story/`, with its name in a Chinese book.
const SETTINGS: [(&str, &str); 4] = [
    ("book_rules", "本书规则"),
    ("author_intent", "作者意图"),
    ("current_focus", "当前聚焦"),
    ("style_guide", "文风"),
];
/// Nothing keeps these up after the import, so they become notes and stay out of briefs.
const TRACKERS: [(&str, &str); 3] = [
    ("subplot_board", "支线进度"),
    ("emotional_arcs", "情感弧线"),
    ("particle_ledger", "资源账本"),
];

pub fn read(project: &mut Project<'_>) -> Result<()> {
    project.prose("chapters/", str::to_owned)?;
    let mut info = project.json("book.json")?;
    let is_english = info.text(&["language"]).is_some_and(|code| code.starts_with("en"));
    project.book.title = info.line(&["title"]);
    let lore = &mut project.book.lore;
    (lore.genre, lore.logline) = (info.line(&["genre"]), info.line(&["brief"]));
    lore.chapter_words = info.number(&["chapterWords", "chapterWordCount"]);
    lore.target_chapters = info.number(&["targetChapters"]);
    project.set_aside(
        "book.json",
        info.without("id status createdAt updatedAt totalChapters totalWords platform"),
    );
    for mut row in project.json("chapters/index.json")?.objects("items") {
        project.fill_title(row.number(&["number"]).unwrap_or(0), row.line(&["title"]));
    }
    outlines(project)?;
    documents(project, is_english)?;

    let (chapter, state) = people::state(project)?;
    let cast = people::read(project, chapter, state)?;
    summaries(project, &cast)?;
    project.end_summaries();
    // With no state of its own, the last chapter is left for `next` to take over.
    if let Some(last) = project.chapters.values_mut().next_back().filter(|_| chapter.is_none()) {
        last.record.head.pending = true;
    }
    hooks::read(project)?;
    // A snapshot may describe a draft that was thrown away.
    project.skip("story/snapshots/ story/runtime/ story/memory.db story/state/manifest.json");
    Ok(())
}

fn outlines(project: &mut Project<'_>) -> Result<()> {
    let frame = project.text("story/outline/story_frame.md")?.unwrap_or_default();
    let front = frame.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---"));
    let (front, frame) = front.unwrap_or(("", &frame));
    let mut front = labelled(front);
    let target = front.number(&["target_chapters"]);
    project.set_aside("story/outline/story_frame.md", front.without("title genre platform"));
    project.book.lore.target_chapters = project.book.lore.target_chapters.or(target);
    project.add_text(DocumentKey::Master, frame);
    for path in ["story/outline/volume_map.md", "story/volume_outline.md"] {
        let map = project.text(path)?.unwrap_or_default();
        let (volumes, rest) = sections_of(&map, Style::Volume);
        for volume in &volumes {
            project.volume(volume.number(Style::Volume).unwrap_or(1), volume);
        }
        project.add_text(DocumentKey::Master, &rest);
    }
    Ok(())
}

fn documents(project: &mut Project<'_>, is_english: bool) -> Result<()> {
    let name = |stem: &str, chinese: &str| {
        if is_english { stem.replace('_', "-") } else { chinese.to_owned() }
    };
    let world = Form::World.name(if is_english { Language::English } else { Language::Simplified });
    project.document("story/story_bible.md", DocumentKey::Setting(world))?;
    for (stem, chinese) in SETTINGS {
        project.document(&format!("story/{stem}.md"), DocumentKey::Setting(name(stem, chinese)))?;
    }
    for (stem, chinese) in TRACKERS {
        project.document(&format!("story/{stem}.md"), DocumentKey::Memo(name(stem, chinese)))?;
    }
    Ok(())
}

fn summaries(project: &mut Project<'_>, cast: &[String]) -> Result<()> {
    let file = "story/state/chapter_summaries.json";
    let mut all = project.json(file)?.objects("rows");
    let table = project.tables("story/chapter_summaries.md")?;
    if all.is_empty() {
        all.extend(rows(&table).into_iter().map(|(_, row)| row));
    }
    for mut row in all {
        let whole = row.clone();
        let chapter = row.number(&["chapter", "章节", "Chapter"]).unwrap_or(0);
        if !project.has_reached(chapter) || !project.chapters.contains_key(&chapter) {
            project.set_aside(file, whole);
            continue;
        }
        let mut columns = vec![
            row.text(&["title", "标题", "Title"]),
            row.text(&["characters", "出场人物", "Characters"]),
            row.text(&["events", "关键事件", "KeyEvents"]),
            row.text(&["stateChanges", "状态变化", "StateChanges"]),
        ];
        if lacks_title(project, chapter, columns[0].as_deref(), &row, cast) {
            columns.insert(0, None);
        }
        let mut columns = columns.into_iter();
        project.fill_title(chapter, columns.next().flatten());
        for name in items(&columns.next().flatten().unwrap_or_default()) {
            // Somebody with a remark may only be heard of.
            if cast.iter().any(|known| known == name) {
                project.appears(chapter, file, name);
            }
        }
        let summary = Vec::from_iter(columns.by_ref().take(2).flatten()).join("\n");
        row.put("rest", Vec::from_iter(columns.flatten()));
        project.set_aside(file, json!({ chapter.to_string(): Value::from(row) }));
        project.declare(chapter, file, json!({ "summary": summary }));
    }
    Ok(())
}

/// Whether the model left the title out of a row, so that every cell stands one column early.
fn lacks_title(
    project: &Project<'_>,
    chapter: u32,
    first: Option<&str>,
    rest: &Fields,
    cast: &[String],
) -> bool {
    let title = project.chapters.get(&chapter).and_then(|piece| piece.title.as_deref());
    let is_person = |name| cast.iter().any(|known| known == markdown::bare(name));
    first.is_some_and(|first| {
        Some(name_key(first)) != title.map(name_key) && items(first).any(is_person)
    }) && rest.clone().text(&["chapterType", "章节类型", "ChapterType"]).is_none()
}
