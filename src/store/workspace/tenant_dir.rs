//! A tenant's folder, and the sandbox that keeps every book inside it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::{BookFolder, PRIVATE};
use crate::platform::sync_folder;
use crate::story::{BookId, TenantId};

/// Git must not convert the chain, keeps the records of both sides in a merge, and has no use for the cache.
const GIT_FILES: [(&str, &str); 2] = [
    (".gitattributes", ".webnovel/chain/** -text merge=union\n"),
    (".gitignore", ".webnovel/cache/\n.webnovel/lock\n.webnovel-*\n"),
];

const STAGING: &str = ".webnovel-new-";

pub enum Located {
    Book(BookFolder),
    Missing,
    /// The name, or the book's private folder, is a link to somewhere it may not lead.
    Escapes,
}

pub struct TenantDir(PathBuf);

impl TenantDir {
    pub fn new(root: &Path, tenant: &TenantId) -> Self {
        Self(root.join(tenant.as_str()))
    }

    pub fn locate(&self, id: &BookId) -> io::Result<Located> {
        let path = self.0.join(id.as_str());
        let real = match path.canonicalize() {
            Ok(real) => real,
            Err(_) if path.is_symlink() => return Ok(Located::Escapes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Located::Missing),
            Err(error) => return Err(error),
        };
        let folder = BookFolder(real);
        let private = [folder.0.join(PRIVATE), folder.chain(), folder.cache(), folder.lock()];
        Ok(
            if folder.0.parent() != Some(&self.0.canonicalize()?)
                || private.iter().any(|path| path.is_symlink())
            {
                Located::Escapes
            } else if private[0].is_dir() {
                Located::Book(folder)
            } else {
                Located::Missing
            },
        )
    }

    pub fn holds(&self, book: &BookFolder) -> bool {
        self.0.canonicalize().is_ok_and(|real| book.0.parent() == Some(&real))
    }

    /// At most `limit` books, sorted.
    pub fn books(&self, limit: usize) -> io::Result<Vec<BookId>> {
        let entries = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut books = Vec::new();
        for entry in entries {
            let entry = entry?;
            let is_book = entry.file_type()?.is_dir() && entry.path().join(PRIVATE).is_dir();
            books.extend(entry.file_name().to_str().and_then(BookId::parse).filter(|_| is_book));
            if books.len() >= limit {
                break;
            }
        }
        books.sort();
        Ok(books)
    }

    /// The size of the tenant's books, without their caches.
    pub fn bytes(&self) -> u64 {
        let books = self.books(usize::MAX).unwrap_or_default().into_iter();
        let files = books.flat_map(|id| BookFolder(self.0.join(id.as_str())).contents());
        files
            .filter_map(|entry| entry.ok()?.metadata().ok())
            .filter(|file| file.file_type().is_file())
            .map(|file| file.len())
            .sum()
    }

    /// Moves the whole folder, if there is one, into `folder` under a dated name.
    pub fn move_into(&self, folder: &Path) -> io::Result<Option<PathBuf>> {
        self.0.exists().then(|| super::move_dated(&self.0, folder)).transpose()
    }

    /// Makes a book appear whole: `start_chain` fills a chain folder that is then moved into place.
    /// Returns false if another writer made the book first.
    pub fn create(
        &self,
        id: &BookId,
        start_chain: impl FnOnce(PathBuf) -> io::Result<()>,
    ) -> io::Result<bool> {
        let book = self.0.join(id.as_str());
        fs::create_dir_all(&book)?;
        for (name, rules) in GIT_FILES {
            add_lines(&book.join(name), rules)?;
        }
        let staging = tempfile::Builder::new().prefix(STAGING).tempdir_in(&book)?;
        let private = staging.path().join(PRIVATE);
        let made = (fs::create_dir_all(private.join("chain")))
            .and_then(|()| start_chain(private.join("chain")))
            .and_then(|()| sync_folder(&private))
            .and_then(|()| fs::rename(&private, book.join(PRIVATE)));
        match made {
            Err(_) if book.join(PRIVATE).is_dir() => return Ok(false),
            made => made?,
        }
        BookFolder(book.clone()).sync_path()?;
        // What earlier attempts left when they were killed.
        for entry in fs::read_dir(&book)?.flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(STAGING.as_bytes()) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        Ok(true)
    }
}

/// The tenants that have a folder under `root`.
pub fn tenant_folders(root: &Path) -> io::Result<Vec<TenantId>> {
    let mut tenants = Vec::new();
    for entry in fs::read_dir(root)? {
        let entry = entry?;
        tenants.extend(
            entry.file_name().to_str().and_then(TenantId::parse).filter(|_| entry.path().is_dir()),
        );
    }
    Ok(tenants)
}

/// The folders of webnovel-mcp's books, which stand directly in its library, or in a tenant's if they were copied there.
pub fn foreign_books(root: &Path) -> Vec<PathBuf> {
    let folders =
        walkdir::WalkDir::new(root).min_depth(1).max_depth(2).sort_by_file_name().into_iter();
    let folders = folders.filter_entry(|entry| {
        entry.file_type().is_dir() && !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    folders
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .filter(|folder| folder.join(PRIVATE).join("project.json").is_file())
        .collect()
}

/// Appends, because the author may keep the folder in git already.
fn add_lines(path: &Path, lines: &str) -> io::Result<()> {
    use io::Write;
    let present = fs::read(path).unwrap_or_default();
    if path.is_symlink() || String::from_utf8_lossy(&present).contains(lines) {
        return Ok(());
    }
    let separator = if present.is_empty() { "" } else { "\n" };
    let mut file = fs::OpenOptions::new().append(true).create(true).open(path)?;
    file.write_all(format!("{separator}{lines}").as_bytes())?;
    file.sync_data()
}
