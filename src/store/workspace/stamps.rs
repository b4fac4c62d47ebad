//! Telling, without reading them, whether a file or a folder has changed.

use std::fs;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::BookFolder;

/// More than the coarsest clock of a file system.
const BACKDATING: Duration = Duration::from_secs(3);

impl BookFolder {
    /// The stamp of a file that was just written with `text`. `None` if the author has saved it since.
    pub fn stamp_if_holding(&self, relative: &str, text: &str) -> Option<String> {
        let stamp = self.stamp(relative)?;
        let bytes = self.read_bytes(relative).ok()??;
        (bytes.trim_ascii_end() == text.as_bytes()).then_some(stamp)
    }

    /// The size and time of a file or a folder. `None` if it is not there.
    pub fn stamp(&self, relative: &str) -> Option<String> {
        let file = fs::symlink_metadata(self.0.join(relative)).ok()?;
        let modified = file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some(format!("{} {}", file.len(), modified.as_nanos()))
    }

    /// Stamps a folder so that even a file added within the same tick of the clock shows.
    pub fn backdate_and_stamp(&self, folder: &str) -> Option<String> {
        // Where its time cannot be set, the plain stamp misses only such a file.
        let _ = self
            .inside(&format!("{folder}/."))
            .and_then(fs::File::open)
            .and_then(|folder| folder.set_modified(SystemTime::now() - BACKDATING));
        self.stamp(folder)
    }
}
