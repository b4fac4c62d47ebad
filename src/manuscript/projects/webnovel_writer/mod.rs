//! webnovel-writer: its commits are trusted over every file that it derives from them.

mod commits;
mod entities;
mod index;

use std::collections::BTreeSet;

use serde_json::json;

use super::fields::Fields;
use super::{Project, number_in};
use crate::manuscript::Result;
use crate::manuscript::files::stem;
use crate::manuscript::heading::{Heading, Style};
use crate::manuscript::lines::hashes;
use crate::story::{ChapterRange, DocumentKey, Outcome, Tier};
use crate::text::{name_key, normalize};
use commits::Commits;
use entities::Entities;

const STATE: &str = ".webnovel/state.json";
const CLOSED: [&str; 7] = ["已回收", "已完成", "已解决", "完成", "resolved", "done", "complete"];

pub fn read(project: &mut Project<'_, '_>) -> Result<()> {
    project.prose("正文/", |path| {
        (!stem(path).ends_with('章'), path.matches('/').count() < 2, path.to_owned())
    })?;
    let mut state = project.json(STATE)?;
    book_info(project, &mut state);
    project.settings("设定集/")?;
    outlines(project, state.object("progress"))?;

    let Commits { accepted: commits, rejected } = commits::read(project)?;
    let committed: BTreeSet<u32> = commits.iter().map(|(chapter, ..)| *chapter).collect();
    let (mut rows, mut entities) = (index::read(project)?, Entities::default());
    entities.learn_from_index(&mut rows);
    commits
        .iter()
        .for_each(|(chapter, _, facts)| entities.learn_from_commit(*chapter, facts.clone()));
    entities.settle_names();
    project.leave(".story-system/commits", json!({ "namesakes": entities.part_namesakes() }));
    // The index keeps facts of overwritten commits, so it speaks only for chapters that have none.
    index::declare(project, &mut entities, rows, &committed);
    for (chapter, file, facts) in commits {
        commits::declare(project, &mut entities, chapter, file, facts);
    }
    for (file, chapter) in project
        .under(".webnovel/summaries/", "md")
        .into_iter()
        .filter_map(|file| Some((file, number_in(file)?)))
    {
        let summary = project.text(file)?.filter(|_| !committed.contains(&chapter));
        if rejected.contains(&chapter) {
            project.leave_text(file, summary.unwrap_or_default());
            continue;
        }
        project.declare(chapter, file, json!({ "summary": summary.as_deref().map(summary_in) }));
    }
    project.end_history();
    latest(project, &mut entities, state, committed.is_empty());
    entities.declare_aliases(project, STATE);
    for mut pattern in project.json(".webnovel/project_memory.json")?.objects("patterns") {
        project.lesson(
            None,
            pattern.text(&["description"]),
            pattern.line(&["pattern_type"]),
            pattern.texts("category"),
        );
    }
    for file in project.under(".webnovel/archive/", "json") {
        let archived = project.json(file)?;
        project.leave(file, archived);
    }
    project.skip(".story-system/ .webnovel/memory_scratchpad .webnovel/vectors.db .webnovel/projection_log .webnovel/tmp/ 审查报告/");
    Ok(())
}

fn book_info(project: &mut Project<'_, '_>, state: &mut Fields) {
    let mut info = state.object("project_info");
    project.book.title = info.line(&["title"]).or(state.line(&["title"]));
    let lore = &mut project.book.lore;
    lore.genre = info.line(&["genre_label", "genre"]);
    (lore.target_words, lore.target_chapters) =
        (info.number(&["target_words"]), info.number(&["target_chapters"]));
    let tags = info.clone().take("genre_tags").filter(|tags| !tags.is_object());
    lore.genre_tags = if tags.is_some() { info.texts("genre_tags") } else { Vec::new() };
    if let Some(chain) = info.text(&["cultivation_chain"]) {
        let ranks: Vec<_> = chain
            .split(['-', '>', '<', '→', '、', '，', ',', '/'])
            .map(str::trim)
            .filter(|rank| !rank.is_empty())
            .collect();
        project.delta(0, STATE, "world", json!({ "powerSystem": ranks }));
    }
    state.put("project_info", info.skip("genre genre_tags created_at").clone());
}

/// The text under a summary file's first heading.
fn summary_in(text: &str) -> String {
    let section =
        text.split("\n## ").find(|own| own.trim_start_matches("## ").starts_with("剧情摘要"));
    section.and_then(|own| own.split_once('\n')).map_or(text, |(_, body)| body).trim().to_owned()
}

fn outlines(project: &mut Project<'_, '_>, mut progress: Fields) -> Result<()> {
    project.document("大纲/总纲.md", DocumentKey::Master)?;
    for mut row in progress.objects("volumes_planned") {
        let range = row.text(&["chapters_range"]).and_then(|range| ChapterRange::parse(&range));
        row.number(&["volume"])
            .into_iter()
            .for_each(|number| _ = project.division(Tier::Volume, number, None, range));
    }
    for path in project.under("大纲/", "md") {
        let Some((style, number)) = Heading::read(&stem(path).replace('-', " "), None)
            .and_then(|own| Some((own.style, own.number?)))
        else {
            continue;
        };
        let is_volume = style == Style::Volume && stem(path).contains("大纲");
        let Some(text) = (is_volume || style == Style::Chapter)
            .then(|| project.text(path))
            .transpose()?
            .flatten()
        else {
            continue;
        };
        if !is_volume {
            project.book.lore.outlines.push((number, text));
            continue;
        }
        let (mut own, mut chapters) = (String::new(), Vec::<(u32, String)>::new());
        for line in text.lines() {
            let heading = hashes(line).and_then(|level| Heading::read(line, Some(level)));
            let starts =
                heading.filter(|own| own.style == Style::Chapter).and_then(|own| own.number);
            chapters.extend(starts.map(|number| (number, String::new())));
            chapters.last_mut().map_or(&mut own, |(_, text)| text).extend([line, "\n"]);
        }
        let numbers = || chapters.iter().map(|(number, _)| *number);
        let range =
            numbers().min().zip(numbers().max()).map(|(first, last)| ChapterRange { first, last });
        if project.book.divisions.iter().all(|known| known.number != number) {
            project.division(Tier::Volume, number, None, range);
        }
        project
            .book
            .lore
            .outlines
            .extend(chapters.into_iter().map(|(number, text)| (number, normalize(&text))));
        project
            .book
            .lore
            .documents
            .extend((!own.trim().is_empty()).then_some((DocumentKey::Volume(number), own)));
    }
    Ok(())
}

/// The state file's own list of threads, and its people where no commit has them.
fn latest(
    project: &mut Project<'_, '_>,
    entities: &mut Entities,
    mut state: Fields,
    stands_alone: bool,
) {
    let mut threads = state.object("plot_threads");
    for mut row in threads.objects("foreshadowing") {
        let Some(name) = row.line(&["content", "name"]) else {
            project.leave(STATE, row);
            continue;
        };
        let planted = row.number(&[
            "planted_chapter",
            "added_chapter",
            "source_chapter",
            "start_chapter",
            "chapter",
        ]);
        let is_new = project.threads.find(Some(&name), None).is_none();
        let thread = project.threads.plant(&name, None, planted.unwrap_or(0));
        let due = row.number(&[
            "target_chapter",
            "due_chapter",
            "deadline_chapter",
            "resolve_by_chapter",
            "target",
        ]);
        thread.set("plannedPayoff", due.filter(|_| is_new));
        thread.set(
            "importance",
            row.text(&["tier"])
                .and_then(|tier| {
                    [("核心", "high"), ("装饰", "low")].into_iter().find(|own| own.0 == tier)
                })
                .map(|own| own.1),
        );
        let is_closed = row
            .text(&["status"])
            .is_some_and(|status| CLOSED.contains(&name_key(&status).as_str()));
        let closed = row.number(&["resolved_chapter"]).unwrap_or(u32::MAX);
        thread.closed = thread.closed.or(is_closed.then_some((closed, Outcome::Paid)));
    }
    state.put("plot_threads", threads);
    let (mut lead, last) = (state.object("protagonist_state"), project.at_or_before(u32::MAX));
    let name = lead.line(&["name"]);
    if let Some(name) = name.as_ref().filter(|_| !entities.has_lead()) {
        project.delta(0, STATE, "protagonist", json!({ "name": name }));
    }
    if stands_alone {
        for (id, fields) in state.object("entity_state").entries() {
            Fields::from(fields).entries().for_each(|(field, value)| {
                entities.change(project, last, STATE, &id, &field, value)
            });
        }
        if let Some(name) = name {
            project.set(last, STATE, &name, "realm", lead.object("power").take("realm").into());
            project.set(
                last,
                STATE,
                &name,
                "location",
                lead.object("location").value(&["current", "name"]).into(),
            );
        }
    }
    // Beside commits these may be stale, so they go to the note.
    state.put("protagonist_state", lead);
    state.skip("strand_tracker review_checkpoints disambiguation_warnings disambiguation_pending");
    project.leave(STATE, state);
}
