//! What a library's folder holds, whether or not the server can serve it as a book.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::store::workspace::{BookFolder, PRIVATE};
use crate::story::{BookId, TenantId};

/// One thing that is backed up and restored whole: usually a book, but anything beside one too.
pub struct Holding {
    /// Relative to the library.
    pub name: PathBuf,
    pub(super) path: PathBuf,
}

/// A path in the library that could not be read.
pub struct Unread {
    pub name: PathBuf,
    pub cause: String,
}

#[derive(Default)]
pub struct Holdings {
    pub held: Vec<Holding>,
    /// Links, and files beside the tenants, such as the settings with their token.
    pub left_out: Vec<PathBuf>,
    pub unread: Vec<Unread>,
}

impl Holdings {
    /// All that is in the visible folders of `root`. Of links, only a tenant's own is followed.
    pub fn of(root: &Path) -> io::Result<Self> {
        let mut found = Self::default();
        for name in names_in(root)? {
            let path = root.join(&name);
            if is_hidden(&name) || name == Path::new("lost+found") {
                continue;
            }
            let is_tenant = name.to_str().and_then(TenantId::parse).is_some();
            if !path.is_dir() || (path.is_symlink() && !is_tenant) {
                found.left_out.push(name);
            } else if path.join(PRIVATE).is_dir() {
                found.held.push(Holding { name, path });
            } else if let Err(error) = found.add_tenant(&path, &name) {
                found.unread.push(Unread { name, cause: error.to_string() });
            }
        }
        Ok(found)
    }

    fn add_tenant(&mut self, folder: &Path, tenant: &Path) -> io::Result<()> {
        for entry in names_in(folder)? {
            let (name, path) = (tenant.join(&entry), folder.join(&entry));
            if path.is_symlink() {
                self.left_out.push(name);
            } else {
                self.held.push(Holding { name, path });
            }
        }
        Ok(())
    }
}

impl Holding {
    /// `None` unless it is one of this server's books, under whatever name.
    pub fn book(&self) -> Option<BookFolder> {
        let (folder, private) = (BookFolder(self.path.clone()), self.path.join(PRIVATE));
        let is_foreign = private.join("project.json").is_file() && !folder.chain().exists();
        let has_link = [&private, &folder.chain(), &folder.cache(), &folder.lock()]
            .iter()
            .any(|path| path.is_symlink());
        (private.is_dir() && !is_foreign && !has_link).then_some(folder)
    }

    /// The tenant and the id under which it is served, if it is a book with a valid name.
    pub fn served_as(&self) -> Option<(TenantId, BookId)> {
        self.book()?;
        let tenant = TenantId::parse(self.name.parent()?.to_str()?)?;
        Some((tenant, BookId::parse(self.name.file_name()?.to_str()?)?))
    }

    /// The name in the library of a path inside it.
    pub(super) fn name_of(&self, path: &Path) -> PathBuf {
        let inside = path.strip_prefix(&self.path).unwrap_or(Path::new(""));
        self.name.components().chain(inside.components()).collect()
    }

    pub fn is_visible_folder(&self) -> bool {
        self.path.is_dir() && !is_hidden(&self.name)
    }

    pub fn move_to(&self, target: &Path) -> io::Result<()> {
        crate::platform::move_to(&self.path, target)
    }
}

fn is_hidden(name: &Path) -> bool {
    name.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn names_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().into()));
    let mut names = names.collect::<io::Result<Vec<PathBuf>>>()?;
    names.sort();
    Ok(names)
}
