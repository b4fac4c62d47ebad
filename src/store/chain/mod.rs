//! The append-only, hash-linked log that is the truth about a book.
//!
//! Nothing here locks: a caller that writes must hold the book's lock.

mod copies;
mod line;
mod reader;
mod salvage;

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

pub use line::FORMAT;
pub use reader::{Damage, Fault, Reader, Step};
pub use salvage::{Piece, Salvaged};

use crate::platform::sync_folder;
use crate::story::Entry;
use crate::text::Digest;

/// A segment takes no new entry once it is this large, so that git and backups copy little.
const SEGMENT_BYTES: u64 = 8 << 20;

/// The last record of a chain, or of the part that was read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Head {
    /// 0 before the first record.
    pub seq: u64,
    pub hash: Option<Digest>,
}

/// The end of the last whole entry: whatever follows it was never acknowledged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tail {
    segment: u32,
    offset: u64,
}

/// An entry as the lines that will be appended.
pub struct EncodedEntry {
    /// Those of its last record.
    pub seq: u64,
    pub hash: Digest,
    lines: Vec<u8>,
}

impl EncodedEntry {
    pub fn new(entry: &Entry, parent: &Head) -> io::Result<Self> {
        line::encode(entry, parent)
    }

    pub fn head(&self) -> Head {
        Head { seq: self.seq, hash: Some(self.hash.clone()) }
    }

    pub fn size(&self) -> usize {
        self.lines.len()
    }
}

pub struct Chain {
    folder: PathBuf,
    segment_bytes: u64,
}

impl Chain {
    pub fn at(folder: PathBuf) -> Self {
        Self { folder, segment_bytes: SEGMENT_BYTES }
    }

    /// Changes whenever a segment does, and costs no read of one.
    pub fn stamp(&self) -> io::Result<Digest> {
        let mut description = String::new();
        for segment in self.segments()? {
            let file = fs::symlink_metadata(self.path(segment))?;
            let modified = file.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
            description += &format!("{segment} {} {modified:?}\n", file.len());
        }
        Ok(Digest::of(description))
    }

    pub fn read(&self) -> io::Result<Reader<'_>> {
        Ok(Reader::new(self, self.segments()?))
    }

    /// Verifies every entry, and says what comes after the last that is sound.
    pub fn end(&self) -> io::Result<Step> {
        let mut reader = self.read()?;
        loop {
            match reader.step()? {
                Step::Entry(..) => {}
                end => return Ok(end),
            }
        }
    }

    /// Returns once the entry is on disk. After an error the chain is as it was, or has a torn tail.
    pub fn append(&self, encoded: &EncodedEntry) -> io::Result<()> {
        let segment = match self.segments()?.last() {
            Some(&last) if fs::metadata(self.path(last))?.len() < self.segment_bytes => last,
            Some(&last) => last + 1,
            None => 1,
        };
        let mut file = OpenOptions::new().append(true).create(true).open(self.path(segment))?;
        let length = file.metadata()?.len();
        // Record by record, so that a power cut can leave holes in the last line alone.
        let mut lines = encoded.lines.split_inclusive(|byte| *byte == b'\n');
        let written =
            lines.try_for_each(|line| file.write_all(line).and_then(|()| file.sync_data()));
        let written =
            written.and_then(|()| if length == 0 { sync_folder(&self.folder) } else { Ok(()) });
        if written.is_err() {
            // If this fails too, the next reader finds a torn tail or a whole, unacknowledged entry.
            let _ = file.set_len(length).and_then(|()| file.sync_data());
        }
        written
    }

    /// Makes durable what a writer that was killed had appended and not yet synced.
    pub fn sync(&self) -> io::Result<()> {
        if let Some(&last) = self.segments()?.last() {
            fs::File::open(self.path(last))?.sync_data()?;
        }
        sync_folder(&self.folder)
    }

    /// The bytes after `tail`.
    pub fn torn_bytes(&self, tail: Tail) -> io::Result<Vec<u8>> {
        let bytes = fs::read(self.path(tail.segment))?;
        Ok(bytes.get(tail.offset as usize..).unwrap_or_default().to_vec())
    }

    /// Removes the bytes after `tail`. The caller has put them somewhere safe.
    pub fn cut(&self, tail: Tail) -> io::Result<()> {
        let file = OpenOptions::new().write(true).open(self.path(tail.segment))?;
        file.set_len(tail.offset)?;
        file.sync_data()
    }

    /// Ends a last record that is whole but for its line end.
    pub fn terminate(&self, tail: Tail) -> io::Result<()> {
        let mut file = OpenOptions::new().append(true).open(self.path(tail.segment))?;
        file.write_all(b"\n")?;
        file.sync_data()
    }

    fn files(&self) -> io::Result<Vec<fs::DirEntry>> {
        match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries?.collect(),
        }
    }

    fn segments(&self) -> io::Result<Vec<u32>> {
        let mut numbers = Vec::new();
        for entry in self.files()? {
            let name = entry.file_name();
            let Some(number) = name.to_str().and_then(segment_number) else { continue };
            if !entry.file_type()?.is_file() {
                return Err(io::Error::other(format!("{} is not a plain file", name.display())));
            }
            numbers.push(number);
        }
        numbers.sort_unstable();
        Ok(numbers)
    }

    fn path(&self, segment: u32) -> PathBuf {
        self.folder.join(segment_name(segment))
    }
}

fn segment_name(segment: u32) -> String {
    format!("{segment:06}.jsonl")
}

fn segment_number(name: &str) -> Option<u32> {
    name.strip_suffix(".jsonl")?.parse().ok().filter(|&number| name == segment_name(number))
}

#[cfg(test)]
mod tests;
