//! Where the book stands, and what to do next.

use crate::book::{OTHER_COPY, Reader, Result, some_of};
use crate::features::documents::waiting_draft;
use crate::features::query::{self, Progress, Snapshot};
use crate::msg;
use crate::store::projection::Totals;
use crate::story::{
    BookMeta, ChapterName, DocumentKey, Origin, Position, Threshold, Tier, WorkItem,
};
use crate::text::Message;

/// How many things of one kind the to-do list names.
const NAMED: u32 = 5;

pub struct StatusReport {
    pub meta: BookMeta,
    pub chapters: u32,
    pub words: u64,
    pub bare_words: u64,
    pub next_chapter: u32,
    pub extras: Vec<ChapterName>,
    pub parts: Vec<Progress>,
    pub volumes: Vec<Progress>,
    /// The most urgent first.
    pub todo: Vec<Message>,
}

pub fn status(book: &Reader, as_of: Option<&ChapterName>) -> Result<StatusReport> {
    let snapshot = query::snapshot(book, as_of)?;
    let (db, at) = (snapshot.book.db, snapshot.at);
    let Totals { chapters, words, bare_words, last } =
        db.totals(at, snapshot.book.meta.language)?;
    let parts = snapshot.progress(Tier::Part)?;
    let mut todo = if at == Position::END {
        [open_findings(&snapshot)?, unfinished_texts(&snapshot)?].concat()
    } else {
        Vec::new()
    };
    todo.extend(pressing_debts(&snapshot)?);
    todo.extend(part_endings(&snapshot, &parts));
    todo.extend(snapshot.red_lines()?.into_iter().map(|line| msg!("todo-pacing", line = line)));
    todo.extend(next_steps(&snapshot)?);
    let extras = db
        .unnumbered()?
        .into_iter()
        .filter(|extra| extra.revision > 0 && extra.slot.position <= at);
    Ok(StatusReport {
        meta: snapshot.book.meta.clone(),
        chapters,
        words,
        bare_words,
        next_chapter: last + 1,
        extras: extras.map(|extra| extra.slot.name).collect(),
        parts,
        volumes: snapshot.progress(Tier::Volume)?,
        todo,
    })
}

/// What changes to the past have caused, a line for each chapter.
fn open_findings(snapshot: &Snapshot) -> Result<Vec<Message>> {
    let (db, options) = (snapshot.book.db, &snapshot.book.meta.options);
    let mut open_findings = db.open_findings()?;
    open_findings.retain(|open_finding| !options.is_off(&open_finding.rule));
    let mut chapters = open_findings.chunk_by(|a, b| a.chapter == b.chapter);
    let mut todo = Vec::new();
    for own in chapters.by_ref().take(NAMED as usize) {
        let name = db.chapter_by_id(own[0].chapter)?.slot.name;
        let ids = own
            .iter()
            .take(NAMED as usize)
            .map(|open_finding| &open_finding.finding)
            .collect::<Vec<_>>();
        todo.push(msg!(
            "todo-impact",
            chapter = &name,
            findings = ids,
            argument = name.to_string()
        ));
    }
    let rest = chapters
        .map(|own| Ok(db.chapter_by_id(own[0].chapter)?.slot.name))
        .collect::<Result<Vec<_>>>()?;
    todo.extend(
        (!rest.is_empty())
            .then(|| msg!("todo-more-impact", chapters = some_of(rest.iter().collect()))),
    );
    Ok(todo)
}

fn unfinished_texts(snapshot: &Snapshot) -> Result<Vec<Message>> {
    let db = snapshot.book.db;
    let mut todo = Vec::new();
    for info in db.drafts(NAMED)?.into_iter().chain(db.unreviewed(NAMED)?) {
        let Some(id) = info.key.chapter() else { continue };
        let name = db.chapter_by_id(id)?.slot.name;
        todo.push(match info.key {
            DocumentKey::Text(_) => {
                msg!("todo-unreviewed", chapter = &name, argument = name.to_string())
            }
            _ if db.detail(&info.key)?.is_some_and(|from| from.starts_with(OTHER_COPY)) => {
                msg!("todo-other-copy", chapter = &name, argument = name.to_string())
            }
            _ => waiting_draft(&name, info.origin),
        });
    }
    let pending = db.pending_count(Position::END)?;
    todo.extend((pending > 0).then(|| msg!("todo-pending", count = pending)));
    todo.extend(db.holes(NAMED)?.iter().map(|hole| {
        msg!("todo-empty", chapter = &hole.slot.name, argument = hole.slot.name.to_string())
    }));
    Ok(todo)
}

fn pressing_debts(snapshot: &Snapshot) -> Result<Vec<Message>> {
    let horizon = snapshot.number + snapshot.book.meta.options.figure(Threshold::DueSoon);
    let dated = snapshot
        .book
        .db
        .open_debts(snapshot.at)?
        .into_iter()
        .filter_map(|(id, due)| Some((id, due?)));
    let (overdue, soon): (Vec<_>, Vec<_>) =
        dated.filter(|&(_, due)| due <= horizon).partition(|&(_, due)| due <= snapshot.number);
    let named = |debts: &[_]| -> Result<Vec<Message>> {
        let first = debts.iter().take(NAMED as usize);
        first
            .map(|&(id, due)| Ok(msg!("debt-due", name = snapshot.book.db.name(id)?, due = due)))
            .collect()
    };
    let todo = [
        (!overdue.is_empty()).then_some(msg!(
            "todo-overdue",
            count = overdue.len(),
            debts = named(&overdue)?
        )),
        (!soon.is_empty()).then_some(msg!(
            "todo-due-soon",
            count = soon.len(),
            debts = named(&soon)?
        )),
    ];
    Ok(todo.into_iter().flatten().collect())
}

fn part_endings(snapshot: &Snapshot, parts: &[Progress]) -> Vec<Message> {
    let countdown = snapshot.book.meta.options.figure(Threshold::PartCountdown);
    let open = parts.iter().filter(|part| !part.division.archived && part.written > 0);
    let endings = open.filter_map(|part| match part.planned - part.written {
        0 => Some(msg!("todo-archive", number = part.division.number)),
        left if left <= countdown => {
            Some(msg!("todo-countdown", number = part.division.number, left = left))
        }
        _ => None,
    });
    endings.collect()
}

fn next_steps(snapshot: &Snapshot) -> Result<Vec<Message>> {
    let (db, next) = (snapshot.book.db, snapshot.number + 1);
    let mut templates = Vec::new();
    for info in db.settings()?.into_iter().filter(|info| info.origin == Origin::Template) {
        if let DocumentKey::Setting(name) = &info.key
            && !db.is_skipped(WorkItem::Document(info.key.clone()))?
        {
            templates.push(name.clone());
        }
    }
    let templates = some_of(templates);
    let outline = db
        .chapter(&ChapterName::Number(next))?
        .map(|chapter| DocumentKey::Outline(chapter.slot.id));
    let has_outline = outline.map(|key| db.document_info(&key)).transpose()?.flatten().is_some();
    let mut groundwork = vec![
        (!templates.is_empty()).then(|| msg!("todo-settings", names = templates)),
        db.document_info(&DocumentKey::Master)?.is_none().then(|| msg!("todo-master")),
        db.cast(snapshot.at, 1)?.is_empty().then(|| msg!("todo-canon")),
    ];
    let mut writing = vec![
        (!has_outline).then(|| msg!("todo-outline", number = next)),
        Some(msg!("todo-write", number = next)),
    ];
    // Once the story is under way, writing on matters more than tidying up.
    if snapshot.number > 0 {
        std::mem::swap(&mut groundwork, &mut writing);
    }
    Ok(groundwork.into_iter().chain(writing).flatten().collect())
}
