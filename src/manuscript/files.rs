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

/// A folder inside a source, seen as the whole source.
pub struct Subfolder<'f> {
    pub files: &'f dyn Files,
    /// Empty, or with `/` at its end.
    pub path: String,
}

impl Files for Subfolder<'_> {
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
        |end: &str| end.len() <= 8 && end.bytes().all(|byte| byte.is_ascii_alphabetic());
    name.rsplit_once('.').filter(|(_, end)| is_extension(end)).map_or(name, |(stem, _)| stem)
}

/// How a message names a file. An upload may have no name.
pub fn display_name(name: &str) -> Argument {
    if name.is_empty() { msg!("source-unnamed").into() } else { shorten(name, 200).into() }
}

/// The first few of `names`, for a notice.
pub fn first_few(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    names.into_iter().take(MAX_NAMED).map(|name| shorten(name.as_ref(), 80)).collect()
}

/// The notice that lists files which were not read.
pub fn unread_notice(names: &[impl AsRef<str>]) -> Option<Message> {
    (!names.is_empty()).then(|| msg!("files-left", count = names.len(), files = first_few(names)))
}

/// Whether it is a file that Finder, Word or git leaves in a folder.
pub fn is_junk(path: &str) -> bool {
    let is_hidden = |part: &str| {
        part.starts_with(['.', '~']) || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&part)
    };
    path.split('/').any(is_hidden)
}
