//! Where the book stands, and what to do next.

use crate::book::{Reader, Result, some_of};
use crate::features::query::{self, Progress, Snapshot};
use crate::features::{contradictions, documents, outdated};
use crate::msg;
use crate::store::projection::Totals;
use crate::story::{
    BookMeta, ChapterName, DocumentKey, Origin, Position, Threshold, Tier, WorkItem,
};
use crate::text::Message;

/// How many things of one kind the to-do list names.
const MAX_NAMED: u32 = 5;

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
    let (db, at) = (book.db, snapshot.at);
    let Totals { chapters, words, bare_words, last } = db.totals(at, book.meta.language)?;
    let parts = snapshot.progress(Tier::Part)?;
    let mut todo = Vec::new();
    if at == Position::END {
        todo.extend(open_findings(book)?);
        todo.extend(open_contradictions(book)?);
        let count = outdated::open(book)?.len();
        todo.extend((count > 0).then(|| msg!("todo-outdated", count = count)));
        todo.extend(unfinished_texts(book)?);
    }
    todo.extend(pressing_debts(&snapshot)?);
    todo.extend(part_endings(&snapshot, &parts));
    todo.extend(snapshot.red_lines()?.into_iter().map(|line| msg!("todo-pacing", line = line)));
    todo.extend(next_steps(&snapshot)?);
    let mut extras = db.unnumbered()?;
    extras.retain(|extra| extra.revision > 0 && extra.slot.position <= at);
    Ok(StatusReport {
        meta: book.meta.clone(),
        chapters,
        words,
        bare_words,
        next_chapter: last + 1,
        extras: extras.into_iter().map(|extra| extra.slot.name).collect(),
        parts,
        volumes: snapshot.progress(Tier::Volume)?,
        todo,
    })
}

/// The contradictions that changes to earlier chapters caused, one line for each chapter.
fn open_findings(book: &Reader) -> Result<Vec<Message>> {
    let mut findings = book.db.open_findings()?;
    findings.retain(|open| !book.meta.options.is_off(&open.rule));
    let (mut todo, mut rest) = (Vec::new(), Vec::new());
    for in_chapter in findings.chunk_by(|a, b| a.chapter == b.chapter) {
        let name = book.db.chapter_by_id(in_chapter[0].chapter)?.slot.name;
        if todo.len() < MAX_NAMED as usize {
            let first = in_chapter.iter().take(MAX_NAMED as usize);
            let ids: Vec<_> = first.map(|open| &open.finding).collect();
            let argument = name.to_string();
            todo.push(msg!("todo-impact", chapter = &name, findings = ids, argument = argument));
        } else {
            rest.push(name);
        }
    }
    if !rest.is_empty() {
        todo.push(msg!("todo-more-impact", chapters = some_of(rest.iter().collect())));
    }
    Ok(todo)
}

fn open_contradictions(book: &Reader) -> Result<Option<Message>> {
    let open = contradictions::to_fix(book)?;
    let count = open.len();
    Ok(open.last().map(|slot| msg!("todo-contradictions", count = count, chapter = &slot.name)))
}

fn unfinished_texts(book: &Reader) -> Result<Vec<Message>> {
    let db = book.db;
    let mut todo = Vec::new();
    for info in db.drafts(MAX_NAMED)?.into_iter().chain(db.unreviewed(MAX_NAMED)?) {
        let Some(id) = info.key.chapter() else { continue };
        let name = db.chapter_by_id(id)?.slot.name;
        todo.push(match info.key {
            DocumentKey::Text(_) => {
                msg!("todo-unreviewed", chapter = &name, argument = name.to_string())
            }
            _ if documents::is_from_other_copy(book, &info.key)? => {
                msg!("todo-other-copy", chapter = &name, argument = name.to_string())
            }
            _ => documents::waiting_draft(&name, info.origin),
        });
    }
    let pending = db.pending_count(Position::END)?;
    todo.extend((pending > 0).then(|| msg!("todo-pending", count = pending)));
    todo.extend(db.holes(MAX_NAMED)?.iter().map(|hole| {
        msg!("todo-empty", chapter = &hole.slot.name, argument = hole.slot.name.to_string())
    }));
    Ok(todo)
}

fn pressing_debts(snapshot: &Snapshot) -> Result<Vec<Message>> {
    let db = snapshot.book.db;
    let horizon = snapshot.number + snapshot.book.meta.options.threshold(Threshold::DueSoon);
    let dated =
        db.surely_open_debts(snapshot.at)?.into_iter().filter_map(|(id, due)| Some((id, due?)));
    let (overdue, soon): (Vec<_>, Vec<_>) =
        dated.filter(|&(_, due)| due <= horizon).partition(|&(_, due)| due <= snapshot.number);
    let named = |debts: &[_]| -> Result<Vec<Message>> {
        let first = debts.iter().take(MAX_NAMED as usize);
        first.map(|&(id, due)| Ok(msg!("debt-due", name = db.name(id)?, due = due))).collect()
    };
    let mut todo = Vec::new();
    if !overdue.is_empty() {
        todo.push(msg!("todo-overdue", count = overdue.len(), debts = named(&overdue)?));
    }
    if !soon.is_empty() {
        todo.push(msg!("todo-due-soon", count = soon.len(), debts = named(&soon)?));
    }
    Ok(todo)
}

fn part_endings(snapshot: &Snapshot, parts: &[Progress]) -> Vec<Message> {
    let countdown = snapshot.book.meta.options.threshold(Threshold::PartCountdown);
    let open = parts.iter().filter(|part| !part.division.archived && part.written > 0);
    let endings =
        open.filter_map(|part| match part.division.range?.last.saturating_sub(snapshot.number) {
            0 => Some(msg!("todo-archive", number = part.division.number)),
            left if left <= countdown => {
                Some(msg!("todo-countdown", number = part.division.number, left = left))
            }
            _ => None,
        });
    endings.collect()
}

fn next_steps(snapshot: &Snapshot) -> Result<Vec<Message>> {
    let db = snapshot.book.db;
    let next = snapshot.number + 1;
    let mut templates = Vec::new();
    for info in db.settings()?.into_iter().filter(|info| info.origin == Origin::Template) {
        if let DocumentKey::Setting(name) = &info.key
            && !db.is_skipped(WorkItem::Document(info.key.clone()))?
        {
            templates.push(name.clone());
        }
    }
    let templates = some_of(templates);
    let has_outline = documents::has_outline(snapshot.book, &ChapterName::Number(next))?;
    let is_planned = !snapshot.book.is_planning_declined()?;
    let mut setup = vec![
        (!templates.is_empty()).then(|| msg!("todo-settings", names = templates)),
        db.document_info(&DocumentKey::Master)?.is_none().then(|| msg!("todo-master")),
        db.cast(snapshot.at, 1)?.is_empty().then(|| msg!("todo-canon")),
    ];
    let mut writing = vec![
        (is_planned && !has_outline).then(|| msg!("todo-outline", number = next)),
        Some(msg!("todo-write", number = next)),
    ];
    setup.retain(|_| is_planned);
    // Once the story is under way, writing on matters more than tidying up.
    if snapshot.number > 0 {
        std::mem::swap(&mut setup, &mut writing);
    }
    Ok(setup.into_iter().chain(writing).flatten().collect())
}
