//! The author's folders: where books live, and the Markdown files inside one.

mod archive;
mod conflicts;
mod file_names;
mod layout;
mod outdated;
mod overrides;
mod rename;
mod repair;
mod stamps;
mod tenant_dir;
mod watcher;

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use archive::{Archive, Holding, Holdings, Unread, unpack};
pub use conflicts::{is_conflict_name, is_copy_suffix};
pub use file_names::{Named, named_by};
pub use layout::{document_folders, document_path, file_stem, folder_of};
pub use outdated::OutdatedFile;
pub use overrides::{LIBRARY_OVERRIDES, library_overrides};
pub use tenant_dir::{Located, TenantDir, foreign_books, tenant_folders};
pub use watcher::FileWatcher;

use crate::platform::{self, sync_folder};
use crate::text::{Digest, decode, normalize};

const PRIVATE: &str = ".webnovel";
const SET_ASIDE: &str = ".webnovel/set-aside";
/// Far above any document that the server accepts.
const MAX_FILE_BYTES: u64 = 8 << 20;

/// What a Markdown file holds.
#[derive(Debug, PartialEq)]
pub enum Content {
    Missing,
    Text(String),
    /// A link, a folder, a huge file, or bytes in no encoding that could be recognised.
    NotText,
}

/// One book's folder, by its real path. Every path given to it is relative and stays inside.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BookFolder(PathBuf);

impl BookFolder {
    pub fn chain(&self) -> PathBuf {
        self.0.join(PRIVATE).join("chain")
    }

    pub fn cache(&self) -> PathBuf {
        self.0.join(PRIVATE).join("cache")
    }

    pub fn lock(&self) -> PathBuf {
        self.0.join(PRIVATE).join("lock")
    }

    /// Makes durable the names that lead from the library to the chain.
    pub fn sync_path(&self) -> io::Result<()> {
        self.0.join(PRIVATE).ancestors().take(4).try_for_each(sync_folder)
    }

    /// Everything in the folder but the cache and the lock. Links are not followed.
    fn contents(&self) -> impl Iterator<Item = Result<walkdir::DirEntry, walkdir::Error>> + use<> {
        let local = [self.cache(), self.lock()];
        walkdir::WalkDir::new(&self.0)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(move |entry| !local.iter().any(|path| path == entry.path()))
    }

    pub fn move_to(&self, target: &Path) -> io::Result<()> {
        platform::move_to(&self.0, target)
    }

    /// Moves the book into `folder` under a dated name, and says where that is.
    pub fn move_into(&self, folder: &Path) -> io::Result<PathBuf> {
        move_dated(&self.0, folder)
    }

    /// `None` for anything but a plain file of a size that a document may have.
    pub fn read_bytes(&self, relative: &str) -> io::Result<Option<Vec<u8>>> {
        let path = self.inside(relative)?;
        let file = fs::symlink_metadata(&path)?;
        if !file.is_file() || file.len() > MAX_FILE_BYTES {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        fs::File::open(&path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    /// Whether the file has the text with this digest.
    pub fn holds(&self, relative: &str, digest: &Digest) -> bool {
        matches!(self.read(relative), Ok(Content::Text(text)) if Digest::of(&text) == *digest)
    }

    pub fn read(&self, relative: &str) -> io::Result<Content> {
        let text = match self.read_bytes(relative) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Content::Missing),
            bytes => bytes?.and_then(|bytes| decode(&bytes)),
        };
        Ok(text.map_or(Content::NotText, |text| Content::Text(normalize(&text))))
    }

    /// Fails if the file no longer has the stamp that was `seen`, as when an editor has just saved it.
    pub fn write(&self, relative: &str, text: &str, seen: Option<&str>) -> io::Result<()> {
        let is_unchanged = || self.stamp(relative).is_none_or(|now| Some(now.as_str()) == seen);
        self.replace_if(relative, format!("{text}\n").as_bytes(), is_unchanged)
    }

    /// Durably, or a power cut would bring the file back as if the author had added it.
    pub fn remove(&self, relative: &str) -> io::Result<()> {
        let path = self.inside(relative)?;
        fs::remove_file(&path)?;
        sync_folder(path.parent().unwrap_or(&self.0))
    }

    /// Moves a file that is in the way to where it is safe, and says where that is.
    pub fn set_aside(&self, relative: &str) -> io::Result<String> {
        let name = relative.rsplit('/').next().unwrap_or(relative);
        let target = format!("{SET_ASIDE}/{}-{name}", jiff::Timestamp::now().as_microsecond());
        platform::move_to(&self.inside(relative)?, &self.inside(&target)?)?;
        Ok(target)
    }

    /// Durably keeps the bytes of a write that was cut short, and says where.
    pub fn keep_torn(&self, bytes: &[u8]) -> io::Result<String> {
        let target = format!("{SET_ASIDE}/torn-{}.txt", Digest::of(bytes).short());
        platform::create_folder(&self.inside(SET_ASIDE)?)?;
        self.replace(&target, bytes)?;
        Ok(target)
    }

    /// Moves a conflict copy out of the chain's folder, and says where to. Two machines that both
    /// do so make the same file.
    pub fn set_aside_chain_copy(&self, name: &str) -> io::Result<String> {
        let (copy, target) = (format!("{PRIVATE}/chain/{name}"), self.set_aside_path(name));
        let (from, to) = (self.inside(&copy)?, self.inside(&target)?);
        if to.exists() && fs::read(&to).ok() != Some(fs::read(&from)?) {
            return self.set_aside(&copy);
        }
        platform::move_to(&from, &to).map(|()| target)
    }

    /// Durably keeps a text that has no place in the book under `name`, and says where that is.
    pub fn keep_text(&self, name: &str, text: &str) -> io::Result<String> {
        let target = self.set_aside_path(name);
        self.replace(&target, format!("{text}\n").as_bytes()).map(|()| target)
    }

    pub fn set_aside_path(&self, name: &str) -> String {
        format!("{SET_ASIDE}/{name}")
    }

    /// Damaged chains too, which are folders.
    pub fn set_aside_files(&self) -> io::Result<Vec<String>> {
        self.list(SET_ASIDE, |_| true)
    }

    /// The files directly in a folder, without hidden ones such as editors' swap files.
    pub fn files_in(&self, folder: &str) -> io::Result<Vec<String>> {
        self.list(folder, |kind| !kind.is_dir())
    }

    fn list(&self, folder: &str, wanted: fn(fs::FileType) -> bool) -> io::Result<Vec<String>> {
        let entries = match fs::read_dir(self.inside(&format!("{folder}/."))?) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut files = Vec::new();
        for entry in entries {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if wanted(entry.file_type()?) && !name.starts_with(['.', '~', '#']) {
                files.push(format!("{folder}/{name}"));
            }
        }
        files.sort();
        Ok(files)
    }

    fn replace(&self, relative: &str, bytes: &[u8]) -> io::Result<()> {
        self.replace_if(relative, bytes, || true)
    }

    fn replace_if(&self, relative: &str, bytes: &[u8], may: impl Fn() -> bool) -> io::Result<()> {
        let path = self.inside(relative)?;
        let folder = path.parent().unwrap_or(&self.0);
        if !folder.is_dir() {
            platform::create_folder(folder)?;
        }
        platform::replace_file(&path, bytes, may)
    }

    /// The full path, unless one of its folders is a link that leads out of the book.
    fn inside(&self, relative: &str) -> io::Result<PathBuf> {
        for (end, _) in relative.match_indices('/') {
            let folder = self.0.join(&relative[..end]);
            if folder.is_symlink()
                && !folder.canonicalize().is_ok_and(|real| real.starts_with(&self.0))
            {
                return Err(io::Error::other(format!(
                    "{} is a link that leaves the book",
                    &relative[..end]
                )));
            }
        }
        Ok(self.0.join(relative))
    }
}

fn move_dated(from: &Path, folder: &Path) -> io::Result<PathBuf> {
    let date = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%S%.3fZ").to_string();
    let target = folder.join(date).join(from.file_name().unwrap_or_default());
    platform::move_to(from, &target).map(|()| target)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_was_saved_since_it_was_seen_is_not_replaced() {
        let root = tempfile::tempdir().unwrap();
        let folder = BookFolder(root.path().to_owned());
        folder.write("a.md", "ours", None).unwrap();
        let seen = folder.stamp("a.md");
        fs::write(root.path().join("a.md"), "the author's").unwrap();
        assert!(folder.write("a.md", "ours again", seen.as_deref()).is_err());
        assert_eq!(folder.read("a.md").unwrap(), Content::Text("the author's".to_owned()));
    }
}
