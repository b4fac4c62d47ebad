//! Whole projects of other tools. The chapter files decide which chapters exist. Data that cannot
//! be mapped to a fact or a document is kept in a note.

mod ainovel;
mod entrances;
mod fields;
mod inkos;
mod markdown;
mod metadata;
mod novelforge;
mod oh_story;
mod people;
mod prose;
mod recognising;
mod sheets;
mod things;
mod threads;
mod webnovel_mcp;
mod webnovel_writer;

pub use recognising::book_folder;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::files::{extension, first_few, stem, unread_notice};
use super::guessing::language;
use super::reader::Reader;
use super::{Entry, Fault, Files, Kind, Manuscript, Matter, Piece, Record, Result};
use crate::msg;
use crate::story::DocumentKey;
use crate::text::normalize;
use fields::{Fields, pruned};
use threads::Threads;

struct Project<'p> {
    files: &'p dyn Files,
    reader: &'p mut Reader,
    /// The files that have not been read or skipped yet.
    unread: BTreeSet<&'p str>,
    book: Manuscript,
    chapters: BTreeMap<u32, Piece>,
    threads: Threads,
    /// Data for the note, by the file that it came from.
    unmapped: BTreeMap<String, Vec<String>>,
    /// The people whose death was read from free text.
    deaths: BTreeSet<String>,
    /// The rank of the role that made the current lead the lead.
    lead_rank: Option<usize>,
    lead: Option<String>,
    /// The highest chapter that the project has records of and no file for, or 0.
    recorded_until: u32,
}

/// `None` if `files` are not a project.
pub fn read(files: &dyn Files, reader: &mut Reader) -> Result<Option<Manuscript>> {
    let names = files.names();
    let Some((kind, read)) = recognising::tool_of(&names) else { return Ok(None) };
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
        lead: None,
        recorded_until: 0,
    };
    read(&mut project)?;
    project.finish(kind).map(Some)
}

/// The first run of digits in a file's name.
fn number_in(path: &str) -> Option<u32> {
    stem(path).split(|c: char| !c.is_ascii_digit()).find(|run| !run.is_empty())?.parse().ok()
}

/// Whether the text is an untouched template, with only headings, labels and prompts.
fn is_unfilled(text: &str) -> bool {
    text.lines().map(str::trim).all(|line| {
        let line = line.trim_start_matches(['-', '*', ' ']).trim_end_matches('*');
        line.starts_with('#')
            || line.ends_with(['：', ':'])
            || (line.starts_with(['（', '('])
                && markdown::bare(line).is_empty()
                && line.ends_with(['）', ')']))
            || !line.contains(char::is_alphanumeric)
    })
}

impl<'p> Project<'p> {
    /// The unread files with this prefix and extension, in the order of their numbers.
    fn unread_files(&self, start: &str, kind: &str) -> Vec<&'p str> {
        let mut paths: Vec<_> = (self.unread.iter().copied())
            .filter(|path| path.starts_with(start) && extension(path) == kind)
            .filter(|path| !stem(path).starts_with(['.', '~']))
            .collect();
        paths.sort_by_key(|path| number_in(path));
        paths
    }

    /// As [`Self::unread_files`], with the number in each name. Files with none are left unread.
    fn numbered(&self, start: &str, kind: &str) -> Vec<(u32, &'p str)> {
        let paths = self.unread_files(start, kind).into_iter();
        paths.filter_map(|path| Some((number_in(path)?, path))).collect()
    }

    /// Skips files that the tool derived from the others. The prefixes are separated by spaces.
    fn skip(&mut self, starts: &str) {
        self.unread.retain(|path| !starts.split_whitespace().any(|start| path.starts_with(start)));
    }

    /// `None` if the file is missing, empty or not text.
    fn text(&mut self, path: &str) -> Result<Option<String>> {
        if !self.unread.remove(path) {
            return Ok(None);
        }
        let bytes = self.files.read(path)?;
        // The report gives the encoding of the chapters only.
        let encoding = self.book.encoding;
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

    /// A broken file has no fields, and goes to the note as it is.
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
            self.set_aside_text(path, text);
        }
        Ok(parsed.ok())
    }

    /// Keeps data that could not be mapped, for the note.
    fn set_aside(&mut self, file: &str, rest: impl Into<Value>) {
        self.set_aside_text(
            file,
            pruned(rest.into()).map(|rest| rest.to_string()).unwrap_or_default(),
        );
    }

    fn set_aside_text(&mut self, file: &str, text: String) {
        if !text.is_empty() {
            self.unmapped.entry(file.to_owned()).or_default().push(text);
        }
    }

    fn set_aside_unless_blank(&mut self, file: &str, text: &str) {
        if !is_unfilled(text) {
            self.set_aside_text(file, text.trim().to_owned());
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
        let mut is_recorded = false;
        if let Some((record, (entry, is_whole))) = self.record(chapter).zip(Entry::read(&arguments))
        {
            record.entries.push(entry);
            is_recorded = is_whole;
        }
        if !is_recorded {
            self.set_aside(file, json!({ "chapter": chapter, "entry": arguments }));
        }
    }

    fn delta(&mut self, chapter: u32, file: &str, kind: &str, item: impl Into<Value>) {
        self.declare(chapter, file, json!({ "deltas": { kind: item.into() } }));
    }

    /// Marks as pending the chapters for which the history has no facts.
    ///
    /// The latest state may still add a fact to one, but that is not all that happened there.
    fn end_history(&mut self) {
        let with_threads = self.threads.chapters();
        for (number, Piece { record, .. }) in &mut self.chapters {
            record.head.pending = record.is_empty() && !with_threads.contains(number);
        }
    }

    /// Gives a chapter its title, unless its file had one.
    fn fill_title(&mut self, chapter: u32, title: Option<String>) {
        if let Some(piece) = self.chapters.get_mut(&chapter).filter(|piece| piece.title.is_none()) {
            piece.title = title.and_then(|title| prose::bare_title(&title));
        }
    }

    fn document(&mut self, path: &str, key: DocumentKey) -> Result<()> {
        match self.text(path)? {
            Some(text) if is_unfilled(&text) => self.set_aside_text(path, text),
            text => self.book.lore.documents.extend(text.map(|text| (key, text))),
        }
        Ok(())
    }

    fn settings(&mut self, folder: &str) -> Result<()> {
        for path in self.unread_files(folder, "md") {
            self.document(path, DocumentKey::Setting(stem(path).to_owned()))?;
        }
        Ok(())
    }

    fn finish(mut self, kind: Kind) -> Result<Manuscript> {
        self.declare_threads();
        self.date_entrances();
        self.turn_things_into_terms();
        self.report_later_records();
        // `.env` has the author's keys.
        let is_private = |path: &str| {
            path.rsplit('/').next().is_some_and(|name| name.starts_with('.'))
                || path.starts_with(".git/")
        };
        self.unread.retain(|path| {
            !is_private(path) && !["lock", "bak", "tmp"].contains(&extension(path).as_str())
        });
        let texts = [self.unread_files("", "md"), self.unread_files("", "txt")].concat();
        for path in texts.into_iter().filter(|path| !path.starts_with('.')) {
            let text = self.text(path)?.unwrap_or_default();
            self.set_aside_text(path, text);
        }
        let Self { mut book, chapters, unmapped, unread, deaths, .. } = self;
        if !unmapped.is_empty() {
            let files = first_few(unmapped.keys());
            book.notices.push(msg!("project-unmapped", count = unmapped.len(), files = files));
        }
        book.notices.extend(unread_notice(&Vec::from_iter(unread)));
        if !deaths.is_empty() {
            book.notices.push(msg!(
                "project-deaths",
                count = deaths.len(),
                names = first_few(&deaths)
            ));
        }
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
