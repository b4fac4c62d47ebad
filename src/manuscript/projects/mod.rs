//! Whole projects of other tools. The chapter files decide what exists, and what has no place here is kept in a note.

mod entrances;
mod fields;
mod metadata;
mod novelforge;
mod people;
mod prose;
mod threads;
mod webnovel_mcp;
mod webnovel_writer;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::files::{extension, left_out, some_of, stem};
use super::guessing::language;
use super::reading::Reader;
use super::{Entry, Fault, Files, Kind, Lesson, Manuscript, Matter, Piece, Record, Result};
use crate::msg;
use crate::story::{ChapterRange, Division, DocumentKey, Tier};
use crate::text::normalize;
use fields::{Fields, pruned};
use threads::Threads;

struct Project<'p, 'r> {
    files: &'p dyn Files,
    reader: &'p mut Reader<'r>,
    /// The files that nothing has read or passed over yet.
    unread: BTreeSet<&'p str>,
    book: Manuscript,
    chapters: BTreeMap<u32, Piece>,
    threads: Threads,
    /// By the file that it is from.
    unmapped: BTreeMap<String, Vec<String>>,
    /// Those whose death was read from free text.
    deaths: BTreeSet<String>,
    /// Of the role that made somebody the lead.
    lead_rank: Option<usize>,
}

/// `None` if `files` are no project.
pub fn read(files: &dyn Files, reader: &mut Reader<'_>) -> Result<Option<Manuscript>> {
    let names = files.names();
    let has = |start: &str| names.iter().any(|name| name.starts_with(start));
    let (kind, read): (_, fn(&mut Project<'_, '_>) -> Result<()>) = match () {
        () if has(".webnovel/project.json") => (Kind::WebnovelMcp, webnovel_mcp::read),
        () if has(".webnovel/state.json") || has(".story-system/") => {
            (Kind::WebnovelWriter, webnovel_writer::read)
        }
        () if has("agent-state.json") => (Kind::Novelforge, novelforge::read),
        () => return Ok(None),
    };
    let mut project = Project {
        files,
        reader,
        unread: names.into_iter().collect(),
        book: Manuscript::new(kind),
        chapters: BTreeMap::new(),
        threads: Threads::default(),
        unmapped: BTreeMap::new(),
        deaths: BTreeSet::new(),
        lead_rank: None,
    };
    read(&mut project)?;
    project.finish(kind).map(Some)
}

/// The first run of digits in a file's name.
fn number_in(path: &str) -> Option<u32> {
    stem(path).split(|c: char| !c.is_ascii_digit()).find(|run| !run.is_empty())?.parse().ok()
}

/// Whether nobody has written in it: it has only headings, labels and prompts.
fn is_unfilled(text: &str) -> bool {
    text.lines().map(str::trim).all(|line| {
        let line = line.trim_start_matches(['-', '*', ' ']).trim_end_matches('*');
        line.starts_with('#')
            || line.ends_with(['：', ':'])
            || !line.contains(char::is_alphanumeric)
    })
}

impl<'p> Project<'p, '_> {
    /// The unread files that start with `start` and have this extension, by their numbers.
    fn under(&self, start: &str, kind: &str) -> Vec<&'p str> {
        let mut paths: Vec<_> = self
            .unread
            .iter()
            .copied()
            .filter(|path| path.starts_with(start) && extension(path) == kind)
            .collect();
        paths.retain(|path| !stem(path).starts_with(['.', '~']));
        paths.sort_by_key(|path| number_in(path));
        paths
    }

    /// Passes over files that the tool made from the others. The starts are separated by spaces.
    fn skip(&mut self, starts: &str) {
        self.unread.retain(|path| !starts.split_whitespace().any(|start| path.starts_with(start)));
    }

    /// `None` if it is missing, empty or no text.
    fn text(&mut self, path: &str) -> Result<Option<String>> {
        if !self.unread.remove(path) {
            return Ok(None);
        }
        let (bytes, encoding) = (self.files.read(path)?, self.book.encoding);
        let text = self.reader.decode(path, &bytes, &mut self.book);
        self.book.encoding = encoding;
        match text {
            Ok(text) => Ok(Some(normalize(&text)).filter(|text| !text.is_empty())),
            Err(fault) => {
                self.book.notices.push(fault.message);
                Ok(None)
            }
        }
    }

    /// A file that is broken has no fields, and is kept as it is.
    fn json(&mut self, path: &str) -> Result<Fields> {
        Ok(self.json_with_blanks(path)?.map(Fields::from).unwrap_or_default())
    }

    /// `None` if it is missing or broken.
    fn json_with_blanks(&mut self, path: &str) -> Result<Option<Value>> {
        let was_there = self.unread.contains(path);
        let text = self.text(path)?.unwrap_or_default();
        let parsed = serde_json::from_str::<Value>(&text);
        if parsed.is_err() && was_there {
            self.book.notices.push(msg!("project-file-broken", file = path));
            self.leave_text(path, text);
        }
        Ok(parsed.ok())
    }

    fn leave(&mut self, file: &str, rest: impl Into<Value>) {
        self.leave_text(file, pruned(rest.into()).map(|rest| rest.to_string()).unwrap_or_default());
    }

    fn leave_text(&mut self, file: &str, text: String) {
        if !text.is_empty() {
            self.unmapped.entry(file.to_owned()).or_default().push(text);
        }
    }

    /// The last chapter that exists at or before `number`, or 0.
    fn at_or_before(&self, number: u32) -> u32 {
        self.chapters.range(..=number).next_back().map_or(0, |(number, _)| *number)
    }

    fn record(&mut self, chapter: u32) -> Option<&mut Record> {
        match chapter {
            0 => Some(&mut self.book.lore.canon),
            _ => self.chapters.get_mut(&chapter).map(|piece| &mut piece.record),
        }
    }

    /// `arguments` are those of a commit of `chapter`.
    fn declare(&mut self, chapter: u32, file: &str, arguments: Value) {
        let Some(arguments) = pruned(arguments) else { return };
        let is_recorded = self.record(chapter).zip(Entry::read(&arguments)).is_some_and(
            |(record, (entry, is_whole))| {
                record.entries.push(entry);
                is_whole
            },
        );
        if !is_recorded {
            self.leave(file, json!({ "chapter": chapter, "entry": arguments }));
        }
    }

    fn delta(&mut self, chapter: u32, file: &str, kind: &str, item: impl Into<Value>) {
        self.declare(chapter, file, json!({ "deltas": { kind: item.into() } }));
    }

    /// Marks the chapters of which the history has no facts as pending.
    ///
    /// The latest state may yet put a fact in one, but that is not all that happened there.
    fn end_history(&mut self) {
        let with_threads = self.threads.chapters();
        for (number, Piece { record, .. }) in &mut self.chapters {
            record.head.pending = record.is_empty() && !with_threads.contains(number);
        }
    }

    /// Gives a chapter its title, unless its file had one.
    fn entitle(&mut self, chapter: u32, title: Option<String>) {
        if let Some(piece) = self.chapters.get_mut(&chapter).filter(|piece| piece.title.is_none()) {
            piece.title = title.and_then(|title| prose::bare_title(&title));
        }
    }

    fn document(&mut self, path: &str, key: DocumentKey) -> Result<()> {
        match self.text(path)? {
            Some(text) if is_unfilled(&text) => self.leave_text(path, text),
            text => self.book.lore.documents.extend(text.map(|text| (key, text))),
        }
        Ok(())
    }

    fn settings(&mut self, folder: &str) -> Result<()> {
        self.under(folder, "md")
            .into_iter()
            .try_for_each(|path| self.document(path, DocumentKey::Setting(stem(path).to_owned())))
    }

    fn division(
        &mut self,
        tier: Tier,
        number: u32,
        title: Option<String>,
        range: Option<ChapterRange>,
    ) -> &mut Division {
        let divisions = &mut self.book.divisions;
        divisions.push(Division { title, range, ..Division::blank(tier, number) });
        let last = divisions.len() - 1;
        &mut divisions[last]
    }

    fn lesson(
        &mut self,
        title: Option<String>,
        content: Option<String>,
        kind: Option<String>,
        tags: Vec<String>,
    ) {
        let content = content.or(title.clone());
        self.book.lore.lessons.extend(content.map(|content| Lesson { title, content, kind, tags }));
    }

    fn finish(mut self, kind: Kind) -> Result<Manuscript> {
        self.declare_threads();
        self.date_entrances();
        // `.env` has the author's keys.
        let is_private = |path: &str| {
            path.rsplit('/').next().is_some_and(|name| name.starts_with('.'))
                || path.starts_with(".git/")
        };
        self.unread.retain(|path| {
            !is_private(path) && !["lock", "bak", "tmp"].contains(&extension(path).as_str())
        });
        for path in [self.under("", "md"), self.under("", "txt")]
            .concat()
            .into_iter()
            .filter(|path| !path.starts_with('.'))
        {
            let text = self.text(path)?.unwrap_or_default();
            self.leave_text(path, text);
        }
        let Self { mut book, chapters, unmapped, unread, deaths, .. } = self;
        let files = Vec::from_iter(unmapped.keys().map(String::as_str));
        let dead = Vec::from_iter(deaths.iter().map(String::as_str));
        let notices = [
            (!files.is_empty())
                .then(|| msg!("project-unmapped", count = files.len(), files = some_of(&files))),
            left_out(&Vec::from_iter(unread)),
            (!dead.is_empty())
                .then(|| msg!("project-deaths", count = dead.len(), names = some_of(&dead))),
        ];
        book.notices.extend(notices.into_iter().flatten());
        for (file, parts) in unmapped {
            book.note(Matter::Unmapped, &format!("## {file}\n\n{}", parts.join("\n\n")));
        }
        let opening = book.pieces.iter().take_while(|extra| extra.name.opens_the_book()).count();
        book.pieces.splice(opening..opening, chapters.into_values());
        if book.pieces.is_empty() && book.lore.documents.is_empty() {
            return Err(Fault::invalid(msg!("project-empty")));
        }
        let documents = book.lore.documents.iter().map(|(_, text)| text.as_str());
        book.language =
            language(book.pieces.iter().map(|piece| piece.text.as_str()).chain(documents));
        book.kind = kind;
        Ok(book)
    }
}
