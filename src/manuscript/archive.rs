//! Reads a zip in memory. Nothing is written to disk, so no name in it can reach a real file.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::{Fault, Files, MAX_FILES, MAX_SOURCE_BYTES, Result};
use crate::msg;
use crate::text::{guess_encoding, shorten};

pub struct Zip<'a> {
    archive: RefCell<ZipArchive<Cursor<&'a [u8]>>>,
    /// Each file's index in the archive, and the size that it claims.
    entries: BTreeMap<String, (usize, u64)>,
}

fn broken(cause: impl ToString) -> Fault {
    Fault::invalid(msg!("archive-broken", cause = shorten(&cause.to_string(), 200)))
}

pub fn too_large() -> Fault {
    Fault::limit(msg!("archive-too-large", limit = MAX_SOURCE_BYTES >> 20))
}

/// Whether the name points outside the archive.
fn escapes(name: &str) -> bool {
    let has_drive = name.get(1..3) == Some(":/");
    name.starts_with('/') || has_drive || name.split('/').any(|part| part == "..")
}

impl<'a> Zip<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
        if archive.len() > MAX_FILES {
            return Err(Fault::limit(msg!("too-many-files", limit = MAX_FILES)));
        }
        // Windows writes names in its own code page, and does not say which.
        let names = archive.file_names_raw().filter(|name| str::from_utf8(name).is_err());
        let names = names.collect::<Vec<_>>().join(&b'\n');
        let legacy = guess_encoding(&names);
        let (mut entries, mut total) = (BTreeMap::new(), 0_u64);
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(broken)?;
            let raw = entry.name_raw();
            let name = str::from_utf8(raw)
                .map_or_else(|_| legacy.decode(raw).0, Into::into)
                .replace('\\', "/");
            if escapes(&name) {
                return Err(Fault::invalid(msg!("archive-escapes", file = shorten(&name, 200))));
            }
            if entry.encrypted() {
                return Err(Fault::invalid(msg!("archive-encrypted")));
            }
            total = total.saturating_add(entry.size());
            if total > MAX_SOURCE_BYTES as u64 {
                return Err(too_large());
            }
            let name = name.trim_start_matches("./");
            let is_file = !name.ends_with('/') && !name.is_empty() && !entry.is_symlink();
            if is_file && entries.insert(name.to_owned(), (index, entry.size())).is_some() {
                return Err(broken(name));
            }
        }
        Ok(Self { archive: RefCell::new(archive), entries })
    }

    /// In bytes, once expanded.
    pub fn size(&self) -> usize {
        self.entries.values().map(|(_, size)| *size as usize).sum()
    }
}

impl Files for Zip<'_> {
    fn names(&self) -> Vec<&str> {
        self.entries.keys().map(String::as_str).collect()
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        let missing = || Fault::invalid(msg!("archive-lacks", file = shorten(name, 200)));
        let &(index, size) = self.entries.get(name).ok_or_else(missing)?;
        let mut archive = self.archive.borrow_mut();
        let mut bytes = Vec::new();
        let entry = archive.by_index(index).map_err(broken)?;
        // The claimed sizes are within the limit, so holding each entry to its claim bounds them all.
        entry.take(size + 1).read_to_end(&mut bytes).map_err(broken)?;
        if bytes.len() as u64 > size {
            return Err(too_large());
        }
        Ok(bytes)
    }
}
