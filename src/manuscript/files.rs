//! The files of a source, and their names.

use std::time::SystemTime;

use super::Result;
use crate::msg;
use crate::text::{Argument, Message, shorten};

const MAX_NAMED: usize = 12;

/// The files of a folder or an archive, by relative paths with `/`.
pub trait Files {
    fn names(&self) -> Vec<&str>;
    fn read(&self, name: &str) -> Result<Vec<u8>>;

    /// `None` where it is not known.
    fn modified(&self, _name: &str) -> Option<SystemTime> {
        None
    }
}

/// The folder inside a source that has everything in it.
pub struct Inside<'f> {
    pub files: &'f dyn Files,
    /// Empty, or with `/` at its end.
    pub path: String,
}

impl Files for Inside<'_> {
    fn names(&self) -> Vec<&str> {
        self.files.names().into_iter().filter_map(|name| name.strip_prefix(&self.path)).collect()
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        self.files.read(&format!("{}{name}", self.path))
    }

    fn modified(&self, name: &str) -> Option<SystemTime> {
        self.files.modified(&format!("{}{name}", self.path))
    }
}

pub fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}

pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_extension =
        |own: &str| own.len() <= 8 && own.bytes().all(|own| own.is_ascii_alphabetic());
    name.rsplit_once('.').filter(|(_, own)| is_extension(own)).map_or(name, |(stem, _)| stem)
}

/// How a message names a file. An upload may have no name.
pub fn mention(name: &str) -> Argument {
    if name.is_empty() { msg!("source-unnamed").into() } else { shorten(name, 200).into() }
}

/// Enough of `names` for a notice to show what kind they are.
pub fn some_of(names: &[&str]) -> Vec<String> {
    names.iter().take(MAX_NAMED).map(|name| shorten(name, 80)).collect()
}

/// The notice of files that nothing has read.
pub fn left_out(names: &[&str]) -> Option<Message> {
    (!names.is_empty()).then(|| msg!("files-left", count = names.len(), files = some_of(names)))
}

/// What Finder, Word and git leave in a folder.
pub fn is_litter(path: &str) -> bool {
    let is_hidden = |part: &str| {
        part.starts_with(['.', '~']) || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&part)
    };
    path.split('/').any(is_hidden)
}
