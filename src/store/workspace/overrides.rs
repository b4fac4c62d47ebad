//! The files with which a library or a book overrides slices of the guide.

use std::io;
use std::path::Path;

use super::{BookFolder, Content};

/// No tenant can be called this.
pub const LIBRARY_OVERRIDES: &str = ".craft";
const BOOK_OVERRIDES: &str = "craft";
/// More than the guide has slices, in both languages.
const MAX_FILES: usize = 500;

/// Each file's relative path, and its text if it has any.
type Overrides = Vec<(String, Option<String>)>;

pub fn library_overrides(root: &Path) -> Overrides {
    BookFolder(root.to_owned()).texts_in(LIBRARY_OVERRIDES)
}

impl BookFolder {
    pub fn overrides(&self) -> Overrides {
        self.texts_in(BOOK_OVERRIDES)
    }

    pub fn copy_overrides_to(&self, other: &Self) -> io::Result<()> {
        let mut readable =
            self.overrides().into_iter().filter_map(|(path, text)| Some((path, text?)));
        readable
            .try_for_each(|(path, text)| other.write(&path, &text, other.stamp(&path).as_deref()))
    }

    fn texts_in(&self, folder: &str) -> Overrides {
        let Ok(files) = self.files_in(folder) else { return vec![(folder.to_owned(), None)] };
        let read = |path: String| match self.read(&path) {
            Ok(Content::Text(text)) => (path, Some(text)),
            _ => (path, None),
        };
        files.into_iter().filter(|path| !path.ends_with('~')).take(MAX_FILES).map(read).collect()
    }
}
