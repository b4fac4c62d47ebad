//! ainovel-cli, which keeps a summary and the changes of state for each chapter.

mod people;
mod plans;

use serde_json::json;

use super::Project;
use super::markdown::{bare, chapters_in, plain, split_remark};
use crate::manuscript::Result;
use crate::story::{DocumentKey, Outcome};

const PROGRESS: &str = "meta/progress.json";

pub fn read(project: &mut Project<'_>) -> Result<()> {
    project.prose("chapters/", str::to_owned)?;
    // The tool sometimes saves a chapter with the escapes of its JSON.
    for piece in project.chapters.values_mut() {
        project.book.account.markup += piece.text.matches("\\\"").count();
        piece.text = piece.text.replace("\\\"", "\"");
    }
    progress(project)?;
    let arcs = plans::read(project)?;
    project.document("world_rules.md", DocumentKey::Setting("世界观".to_owned()))?;
    people::read(project, &arcs)?;
    for (chapter, file) in project.numbered("summaries/", "json") {
        let mut summary = project.json(file)?;
        if summary.clone().take("arc").is_some() || !project.has_reached(chapter) {
            project.set_aside(file, summary);
            continue;
        }
        project.declare(chapter, file, json!({ "summary": summary.text(&["summary"]) }));
        for name in summary.texts("characters") {
            project.appears(chapter, file, bare(&name));
        }
        project.set_aside(file, summary.without("chapter"));
    }
    project.end_summaries();
    timeline(project)?;
    threads(project)?;
    for (chapter, file) in project.numbered("drafts/", "md") {
        project.skip(if project.chapters.contains_key(&chapter) { file } else { "" });
    }
    project.skip("meta/run.json meta/checkpoints meta/runtime/ meta/sessions/");
    Ok(())
}

fn progress(project: &mut Project<'_>) -> Result<()> {
    let mut progress = project.json(PROGRESS)?;
    project.book.title = progress.line(&["novel_name"]);
    // A book in layers is planned an arc at a time, so its total is no target.
    if progress.take("layered").is_none_or(|layered| layered != true) {
        project.book.lore.target_chapters = progress.number(&["total_chapters"]);
    }
    for (chapter, strand) in (1..=project.last_chapter()).zip(progress.texts("strand_history")) {
        project.declare(chapter, PROGRESS, json!({ "strand": strand }));
    }
    for (chapter, hook) in (1..=project.last_chapter()).zip(progress.texts("hook_history")) {
        project.declare(chapter, PROGRESS, json!({ "hook": { "type": hook } }));
    }
    Ok(())
}

/// The label and the text of each `- **label** text` line. Any other line goes to the note.
fn entries(project: &mut Project<'_>, file: &str) -> Result<Vec<(String, String)>> {
    let mut entries = Vec::new();
    for line in project.text(file)?.unwrap_or_default().lines() {
        match line.strip_prefix("- **").and_then(|rest| rest.split_once("**")) {
            Some((label, text)) => {
                entries.push((label.to_owned(), plain(text.trim_start_matches([':', '：']))));
            }
            None => project.set_aside_unless_blank(file, line),
        }
    }
    Ok(entries)
}

fn timeline(project: &mut Project<'_>) -> Result<()> {
    let file = "timeline.md";
    for (label, text) in entries(project, file)? {
        let (chapter, time) = label.split_once('[').unwrap_or((&label, ""));
        match chapters_in(chapter).pop().filter(|range| project.has_reached(range.last)) {
            Some(range) => {
                // The people are in the last brackets, and may have brackets of their own.
                let event = text.strip_suffix("））").and_then(|rest| rest.rsplit_once('（'));
                let event = event.map_or(text.clone(), |(start, _)| format!("{start}）"));
                let event = json!([{ "time": time.trim_end_matches(']'), "event": split_remark(&event).0 }]);
                project.delta(project.at_or_before(range.last), file, "timeline", event);
            }
            None => project.set_aside_text(file, format!("{label}: {text}")),
        }
    }
    Ok(())
}

/// An id is used again for other threads, so each line is one.
fn threads(project: &mut Project<'_>) -> Result<()> {
    for (_, line) in entries(project, "foreshadow_ledger.md")? {
        let (name, rest) = line.rsplit_once(" — ").unwrap_or((&line, ""));
        let (planted, status) = rest.split_once("状态").unwrap_or((rest, ""));
        let chapter = |text| chapters_in(text).pop().map(|range| range.last);
        let is_paid = status.contains("已回收") || status.contains("resolved");
        let closed =
            is_paid.then(|| (chapter(status).unwrap_or(project.last_chapter()), Outcome::Paid));
        project.thread(name, chapter(planted).unwrap_or(0), None, None, closed);
    }
    Ok(())
}
