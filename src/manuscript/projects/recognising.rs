//! Telling which tool a folder is from, and where in a project its book is.

use std::collections::BTreeSet;

use super::{Project, ainovel, inkos, novelforge, oh_story, webnovel_mcp, webnovel_writer};
use crate::manuscript::files::first_few;
use crate::manuscript::{Fault, Files, Kind, Result};
use crate::msg;

type Read = fn(&mut Project<'_>) -> Result<()>;

/// A folder is a tool's if it has a file that starts with each of the marks. The first that fits wins.
const TOOLS: [(Kind, &[&str], Read); 7] = [
    (Kind::WebnovelMcp, &[".webnovel/project.json"], webnovel_mcp::read),
    (Kind::WebnovelWriter, &[".webnovel/state.json"], webnovel_writer::read),
    (Kind::WebnovelWriter, &[".story-system/"], webnovel_writer::read),
    (Kind::Novelforge, &["agent-state.json"], novelforge::read),
    (Kind::Inkos, &["book.json", "story/"], inkos::read),
    (Kind::Ainovel, &["meta/progress.json", "premise.md"], ainovel::read),
    (Kind::OhStory, &["追踪/", "设定/"], oh_story::read),
];
/// In oh-story's root, with the name of the book's folder.
const ACTIVE_BOOK: &str = ".active-book";

pub fn tool_of(names: &[&str]) -> Option<(Kind, Read)> {
    let has = |mark: &&str| names.iter().any(|name| name.starts_with(mark));
    TOOLS
        .into_iter()
        .find(|(_, marks, _)| marks.iter().all(has))
        .map(|(kind, _, read)| (kind, read))
}

/// The folder of the book, with its `/`, where a tool keeps its books in folders of a project.
pub fn book_folder(files: &dyn Files) -> Result<Option<String>> {
    let names = files.names();
    let marked = names.iter().filter_map(|name| {
        let folder =
            name.strip_suffix("/book.json").or_else(|| Some(name.split_once("/追踪/")?.0))?;
        Some(folder).filter(|folder| !folder.starts_with("__MACOSX"))
    });
    let mut books = BTreeSet::from_iter(marked);
    books.retain(|folder| {
        let inside = names.iter().filter_map(|name| name.strip_prefix(folder)?.strip_prefix('/'));
        tool_of(&Vec::from_iter(inside)).is_some()
    });
    if books.len() > 1 && names.contains(&ACTIVE_BOOK) {
        let active = files.read(ACTIVE_BOOK)?;
        let active = String::from_utf8_lossy(&active);
        let active = active.trim_start_matches('\u{feff}').trim().trim_end_matches('/');
        if let Some(folder) =
            books.iter().find(|folder| folder.rsplit('/').next() == active.rsplit('/').next())
        {
            return Ok(Some(format!("{folder}/")));
        }
    }
    match books.len() {
        0 | 1 => Ok(books.first().map(|folder| format!("{folder}/"))),
        _ => Err(Fault::invalid(msg!("project-has-several", folders = first_few(books)))),
    }
}
