//! Scratch folders, and replacing a damaged chain with a repaired one. The damaged one is kept.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use super::{BookFolder, PRIVATE};
use crate::platform::{self, Lock};

/// Holds a finished chain until it takes the old one's place.
const REPAIRED: &str = ".webnovel/mended";
/// More than the calls that a server runs at once.
const MAX_SCRATCH_FOLDERS: usize = 64;

impl BookFolder {
    /// An empty folder in the cache that no other call uses.
    pub fn scratch(&self) -> io::Result<Scratch> {
        fs::create_dir_all(self.cache())?;
        // Names are reused, so that what a crash leaves behind is removed by a later call.
        for number in 0..MAX_SCRATCH_FOLDERS {
            let folder = self.cache().join(format!("scratch-{number}"));
            if let Some(lock) = Lock::take(&folder.with_extension("lock"), Duration::ZERO)? {
                let _ = fs::remove_dir_all(&folder);
                fs::create_dir_all(&folder)?;
                return Ok(Scratch { folder, _lock: lock });
            }
        }
        Err(io::ErrorKind::ResourceBusy.into())
    }

    /// Returns where the old chain went, if there was one.
    pub fn replace_chain(&self, with: &std::path::Path) -> io::Result<Option<String>> {
        let repaired = self.0.join(REPAIRED);
        let _ = fs::remove_dir_all(&repaired);
        platform::move_to(with, &repaired)?;
        let old = format!("{PRIVATE}/chain");
        let kept = self.chain().exists().then(|| self.set_aside(&old)).transpose()?;
        self.finish_replacing_chain().map(|()| kept)
    }

    /// Takes the last step of [`Self::replace_chain`], if a crash came just before it.
    pub fn finish_replacing_chain(&self) -> io::Result<()> {
        let repaired = self.0.join(REPAIRED);
        let is_due = repaired.is_dir() && !repaired.is_symlink() && !self.chain().exists();
        if is_due { platform::move_to(&repaired, &self.chain()) } else { Ok(()) }
    }
}

/// Removed when dropped.
pub struct Scratch {
    folder: PathBuf,
    _lock: Lock,
}

impl Scratch {
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}
