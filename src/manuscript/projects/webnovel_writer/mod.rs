//! webnovel-writer. Its commits are trusted over every file that it derives from them.

mod commits;
mod entities;
mod index;

use std::collections::BTreeSet;

use serde_json::json;

use super::Project;
use super::fields::Fields;
use crate::manuscript::files::stem;
use crate::manuscript::heading::{Heading, Style};
use crate::manuscript::lines::hashes;
use crate::manuscript::{Lesson, Manuscript, Result};
use crate::story::{ChapterRange, Division, DocumentKey, Outcome, Tier};
use crate::text::{name_key, normalize};
use commits::Commits;
use entities::Entities;

const STATE: &str = ".webnovel/state.json";
const CLOSED: [&str; 7] = ["已回收", "已完成", "已解决", "完成", "resolved", "done", "complete"];
/// The names that versions of the tool have had for a thread's first chapter and its due chapter.
const PLANTED_KEYS: [&str; 5] =
    ["planted_chapter", "added_chapter", "source_chapter", "start_chapter", "chapter"];
const DUE_KEYS: [&str; 5] =
    ["target_chapter", "due_chapter", "deadline_chapter", "resolve_by_chapter", "target"];

pub fn read(project: &mut Project<'_>) -> Result<()> {
    project.prose("正文/", |path| {
        (!stem(path).ends_with('章'), path.matches('/').count() < 2, path.to_owned())
    })?;
    let mut state = project.json(STATE)?;
    book_info(project, &mut state);
    project.settings("设定集/")?;
    outlines(project, state.object("progress"))?;

    let Commits { accepted: commits, rejected } = commits::read(project)?;
    let committed: BTreeSet<u32> = commits.iter().map(|(chapter, ..)| *chapter).collect();
    let mut rows = index::read(project)?;
    let mut entities = Entities::default();
    entities.learn_from_index(&mut rows);
    for (chapter, _, facts) in &commits {
        entities.learn_from_commit(*chapter, facts.clone());
    }
    entities.settle_names();
    project.set_aside(".story-system/commits", json!({ "namesakes": entities.rename_namesakes() }));
    // The index keeps the facts of overwritten commits, so it is used only for chapters with no commit.
    index::declare(project, &mut entities, rows, &committed);
    for (chapter, file, facts) in commits {
        commits::declare(project, &mut entities, chapter, file, facts);
    }
    for (chapter, file) in project.numbered(".webnovel/summaries/", "md") {
        let summary = project.text(file)?.filter(|_| !committed.contains(&chapter));
        if rejected.contains(&chapter) {
            project.set_aside_text(file, summary.unwrap_or_default());
            continue;
        }
        project.declare(chapter, file, json!({ "summary": summary.as_deref().map(summary_in) }));
    }
    project.end_history();
    apply_state(project, &mut entities, state, committed.is_empty());
    entities.declare_aliases(project, STATE);
    for mut pattern in project.json(".webnovel/project_memory.json")?.objects("patterns") {
        if let Some(content) = pattern.text(&["description"]) {
            let (kind, tags) = (pattern.line(&["pattern_type"]), pattern.texts("category"));
            project.book.lore.lessons.push(Lesson { title: None, content, kind, tags });
        }
    }
    for file in project.unread_files(".webnovel/archive/", "json") {
        let archived = project.json(file)?;
        project.set_aside(file, archived);
    }
    project.skip(".story-system/ .webnovel/memory_scratchpad .webnovel/vectors.db .webnovel/projection_log .webnovel/tmp/ 审查报告/");
    Ok(())
}

fn book_info(project: &mut Project<'_>, state: &mut Fields) {
    let mut info = state.object("project_info");
    project.book.title = info.line(&["title"]).or(state.line(&["title"]));
    let lore = &mut project.book.lore;
    lore.genre = info.line(&["genre_label", "genre"]);
    lore.target_words = info.number(&["target_words"]);
    lore.target_chapters = info.number(&["target_chapters"]);
    let tags = info.clone().take("genre_tags").filter(|tags| !tags.is_object());
    lore.genre_tags = if tags.is_some() { info.texts("genre_tags") } else { Vec::new() };
    if let Some(chain) = info.text(&["cultivation_chain"]) {
        // Blank ranks are dropped when the delta is declared.
        let separators = ['-', '>', '<', '→', '、', '，', ',', '/'];
        let ranks: Vec<_> = chain.split(separators).map(str::trim).collect();
        project.delta(0, STATE, "world", json!({ "powerSystem": ranks }));
    }
    state.put("project_info", info.without("genre genre_tags created_at"));
}

/// The text under a summary file's first heading.
fn summary_in(text: &str) -> String {
    let section = text
        .split("\n## ")
        .find(|section| section.trim_start_matches("## ").starts_with("剧情摘要"));
    section
        .and_then(|section| section.split_once('\n'))
        .map_or(text, |(_, body)| body)
        .trim()
        .to_owned()
}

fn outlines(project: &mut Project<'_>, mut progress: Fields) -> Result<()> {
    project.document("大纲/总纲.md", DocumentKey::Master)?;
    for mut row in progress.objects("volumes_planned") {
        let range = row.text(&["chapters_range"]).and_then(|range| ChapterRange::parse(&range));
        if let Some(number) = row.number(&["volume"]) {
            project
                .book
                .divisions
                .push(Division { range, ..Division::blank(Tier::Volume, number) });
        }
    }
    for path in project.unread_files("大纲/", "md") {
        let heading = Heading::read(&stem(path).replace('-', " "), None);
        let Some(Heading { style, number: Some(number), .. }) = heading else { continue };
        if style == Style::Chapter {
            let text = project.text(path)?;
            project.book.lore.outlines.extend(text.map(|text| (number, text)));
        } else if style == Style::Volume
            && stem(path).contains("大纲")
            && let Some(text) = project.text(path)?
        {
            volume_outline(&mut project.book, number, &text);
        }
    }
    Ok(())
}

/// Splits a volume's outline into its own text and the outlines of its chapters.
fn volume_outline(book: &mut Manuscript, volume: u32, text: &str) {
    let mut overview = String::new();
    let mut chapters = Vec::<(u32, String)>::new();
    for line in text.lines() {
        let heading = hashes(line).and_then(|level| Heading::read(line, Some(level)));
        if let Some(Heading { style: Style::Chapter, number: Some(number), .. }) = heading {
            chapters.push((number, String::new()));
        }
        chapters.last_mut().map_or(&mut overview, |(_, text)| text).extend([line, "\n"]);
    }
    let numbers = || chapters.iter().map(|(number, _)| *number);
    let range =
        numbers().min().zip(numbers().max()).map(|(first, last)| ChapterRange { first, last });
    if book.divisions.iter().all(|known| known.number != volume) {
        book.divisions.push(Division { range, ..Division::blank(Tier::Volume, volume) });
    }
    book.lore.outlines.extend(chapters.iter().map(|(number, text)| (*number, normalize(text))));
    if !overview.trim().is_empty() {
        book.lore.documents.push((DocumentKey::Volume(volume), overview));
    }
}

/// Applies the state file's threads, and also its people if the project has no commits.
fn apply_state(
    project: &mut Project<'_>,
    entities: &mut Entities,
    mut state: Fields,
    has_no_commits: bool,
) {
    let mut threads = state.object("plot_threads");
    for mut row in threads.objects("foreshadowing") {
        let Some(name) = row.line(&["content", "name"]) else {
            project.set_aside(STATE, row);
            continue;
        };
        let planted = row.number(&PLANTED_KEYS).unwrap_or(0);
        let is_new = project.threads.find(Some(&name), None).is_none();
        let thread = project.threads.plant(&name, None, planted);
        thread.set("plannedPayoff", row.number(&DUE_KEYS).filter(|_| is_new));
        let importance = match row.text(&["tier"]).as_deref() {
            Some("核心") => Some("high"),
            Some("装饰") => Some("low"),
            _ => None,
        };
        thread.set("importance", importance);
        let status = row.text(&["status"]).unwrap_or_default();
        let is_closed = CLOSED.contains(&name_key(&status).as_str());
        let closed = row.number(&["resolved_chapter"]).unwrap_or(u32::MAX);
        thread.closed = thread.closed.or(is_closed.then_some((closed, Outcome::Paid)));
    }
    state.put("plot_threads", threads);
    let last = project.at_or_before(u32::MAX);
    let mut lead = state.object("protagonist_state");
    let name = lead.line(&["name"]);
    if let Some(name) = name.as_ref().filter(|_| !entities.has_lead()) {
        project.delta(0, STATE, "protagonist", json!({ "name": name }));
    }
    if has_no_commits {
        for (id, fields) in state.object("entity_state").entries() {
            for (field, value) in Fields::from(fields).entries() {
                entities.change(project, last, STATE, &id, &field, value);
            }
        }
        if let Some(name) = name {
            project.set(last, STATE, &name, "realm", lead.object("power").take("realm").into());
            let location = lead.object("location").value(&["current", "name"]);
            project.set(last, STATE, &name, "location", location.into());
        }
    }
    // If there are commits, these fields may be stale, so they go to the note.
    state.put("protagonist_state", lead);
    let derived =
        "strand_tracker review_checkpoints disambiguation_warnings disambiguation_pending";
    project.set_aside(STATE, state.without(derived));
}
