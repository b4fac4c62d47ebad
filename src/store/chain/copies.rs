//! Records that another copy of the book wrote, and that a sync tool or git left in the chain's folder.

use std::collections::HashSet;
use std::{fs, io};

use super::salvage::pieces;
use super::{Chain, EncodedEntry, Piece, line, segment_number};
use crate::platform::replace_file;
use crate::text::Digest;

const CONFLICT_MARKERS: [&[u8]; 4] = [b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>"];

impl Chain {
    /// The names of the conflict copies: every file of records that is not a segment.
    pub fn copies(&self) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in self.files()? {
            let name = entry.file_name().into_string().unwrap_or_default();
            // A file that a sync tool is still downloading is hidden or temporary.
            let is_copy = name.contains(".jsonl")
                && !name.starts_with(['.', '~'])
                && ![".tmp", ".part", ".partial", ".!sync"].iter().any(|end| name.ends_with(end))
                && segment_number(&name).is_none();
            if is_copy && entry.file_type()?.is_file() {
                names.push(name);
            }
        }
        names.sort();
        Ok(names)
    }

    pub fn read_copy(&self, name: &str) -> io::Result<Vec<Piece>> {
        Ok(pieces(&fs::read(self.folder.join(name))?))
    }

    /// Durably saves entries that the chain does not have, as one more conflict copy.
    pub fn add_copy(&self, entries: &[EncodedEntry]) -> io::Result<()> {
        self.write_copy(&entries.iter().flat_map(|entry| &entry.lines).copied().collect::<Vec<_>>())
    }

    /// Gives this chain the conflict copies of `other`.
    pub fn take_copies_of(&self, other: &Self) -> io::Result<()> {
        let copies = other.copies()?;
        copies.iter().try_for_each(|name| self.replace(name, &fs::read(other.folder.join(name))?))
    }

    /// Undoes a merge of two histories: the first stays, and the second becomes a conflict copy.
    ///
    /// Returns false, and changes nothing, if a merge does not explain all that is wrong.
    pub fn separate_histories(&self) -> io::Result<bool> {
        let (mut head, mut seen) = (None, HashSet::new());
        let (mut others, mut cleaned, mut has_markers) = (Vec::new(), Vec::new(), false);
        for segment in self.segments()? {
            let (bytes, mut kept) = (fs::read(self.path(segment))?, Vec::new());
            for text in bytes.split_inclusive(|byte| *byte == b'\n') {
                if CONFLICT_MARKERS.iter().any(|marker| text.starts_with(marker)) {
                    has_markers = true;
                    continue;
                }
                let Some((hash, record)) =
                    line::decode(text).ok().filter(|_| text.ends_with(b"\n"))
                else {
                    return Ok(false);
                };
                if record.parent == head {
                    head = Some(hash.clone());
                    kept.extend_from_slice(text);
                } else if !record.parent.is_some_and(|parent| seen.contains(&parent)) {
                    return Ok(false);
                } else if !seen.contains(&hash) {
                    others.extend_from_slice(text);
                }
                seen.insert(hash);
            }
            if kept != bytes {
                cleaned.push((segment, kept));
            }
        }
        if others.is_empty() && !has_markers {
            return Ok(false);
        }
        self.write_copy(&others)?;
        // The last goes first, so that after a crash every record still follows its parent.
        for (segment, kept) in cleaned.into_iter().rev() {
            self.replace(&super::segment_name(segment), &kept)?;
        }
        Ok(true)
    }

    /// Its name comes from its content, so saving the same records twice makes one file.
    fn write_copy(&self, lines: &[u8]) -> io::Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        self.replace(&format!("records-{}.jsonl", Digest::of(lines).short()), lines)
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        replace_file(&self.folder.join(name), bytes, || true)
    }
}
