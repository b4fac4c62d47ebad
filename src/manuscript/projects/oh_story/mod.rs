//! oh-story. All its data is Markdown that a model wrote, and it has no summaries.

mod outlines;
mod people;

use serde_json::{Value, json};

use super::Project;
use super::markdown::{chapters_in, labelled, rows};
use crate::manuscript::Result;
use crate::manuscript::files::stem;
use crate::story::{DocumentKey, Outcome};

pub fn read(project: &mut Project<'_>) -> Result<()> {
    project.prose("正文/", str::to_owned)?;
    project.end_summaries();
    outlines::read(project)?;
    people::read(project)?;
    for (folder, kind) in [("设定/势力/", "org"), ("设定/地点/", "place"), ("设定/物品/", "item")]
    {
        for path in project.unread_files(folder, "md") {
            let first = project.chapters.iter().find(|(_, piece)| piece.text.contains(stem(path)));
            let chapter = first.map_or(0, |(number, _)| *number);
            project.term(chapter, path, stem(path), Some(kind.to_owned()), json!({}));
        }
    }
    if let Some(text) = project.text("设定/题材定位.md")? {
        let genres = labelled(&text).line(&["题材类型", "题材"]).unwrap_or_default();
        let mut genres =
            genres.split('/').map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned);
        (project.book.lore.genre, project.book.lore.genre_tags) = (genres.next(), genres.collect());
        project.add_text(DocumentKey::Setting("题材定位".to_owned()), &text);
    }
    project.settings("设定/")?;
    timeline(project)?;
    threads(project)?;
    project.document("追踪/上下文.md", DocumentKey::Memo("写作进度".to_owned()))
}

fn timeline(project: &mut Project<'_>) -> Result<()> {
    let file = "追踪/时间线.md";
    let text = project.tables(file)?;
    for (_, mut row) in rows(&text) {
        let whole = row.clone();
        // What a row tells has happened only by its last chapter.
        let chapter = row.text(&["章节"]).and_then(|cell| chapters_in(&cell).pop());
        match (chapter.filter(|range| project.has_reached(range.last)), row.line(&["事件"])) {
            (Some(range), Some(event)) => {
                let event = json!([{ "time": row.line(&["时间"]), "event": event }]);
                project.delta(project.at_or_before(range.last), file, "timeline", event);
                project.set_aside(file, json!({ range.label(): Value::from(row) }));
            }
            _ => project.set_aside(file, whole),
        }
    }
    Ok(())
}

/// A second table may say in which chapters a thread was paid, in part or whole.
fn threads(project: &mut Project<'_>) -> Result<()> {
    let file = "追踪/伏笔.md";
    let text = project.tables(file)?;
    let (mut threads, mut payoffs) = (Vec::new(), Vec::new());
    for (_, mut row) in rows(&text) {
        let whole = row.clone();
        match (row.line(&["伏笔内容", "内容", "伏笔"]), row.text(&["回收的伏笔ID"])) {
            (Some(name), _) => threads.push((name, row)),
            (None, id) => {
                payoffs
                    .extend(id.zip(row.text(&["章节"]).and_then(|cell| chapters_in(&cell).pop())));
                project.set_aside(file, whole);
            }
        }
    }
    for (name, mut row) in threads {
        let id = row.text(&["ID", "编号"]).unwrap_or_default();
        let status = row.text(&["状态"]).unwrap_or_default();
        let planted = chapters_in(&row.text(&["埋设章节"]).unwrap_or_default());
        let mut due_text = row.text(&["预计回收章节", "回收章节"]);
        let due = due_text.as_deref().and_then(|cell| chapters_in(cell).pop());
        let note = due_text.take_if(|_| due.is_none()).map(|text| format!("预计回收：{text}"));
        let is_id = |cell: &str| {
            !id.is_empty()
                && cell.split(|c: char| !c.is_ascii_alphanumeric()).any(|part| part == id)
        };
        let paid = payoffs.iter().filter(|(paid, _)| is_id(paid));
        let paid = Vec::from_iter(paid.map(|(_, range)| range.last));
        let outcome = [("已回收", Outcome::Paid), ("弃", Outcome::Dropped)].into_iter().find_map(
            |(word, outcome)| {
                (status.contains(word) && !status.contains("部分")).then_some(outcome)
            },
        );
        let end = paid.iter().copied().max().or(due.map(|due| due.last));
        let closed = outcome.map(|outcome| (end.unwrap_or(project.last_chapter()), outcome));
        let start = planted.first().filter(|_| !status.contains("待埋")).map_or(0, |it| it.first);
        let hints = planted.iter().skip(1).map(|range| range.first).chain(paid);
        let thread = project.thread(&name, start, note, hints, closed);
        thread.set("plannedPayoff", due.map(|due| due.last));
        thread.set("importance", row.text(&["重要度"]).filter(|word| word != "中"));
        project.set_aside(file, json!({ name: Value::from(row) }));
    }
    Ok(())
}
