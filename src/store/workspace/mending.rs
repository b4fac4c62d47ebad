//! Putting a mended chain in the place of a damaged one, which is kept.

use std::path::PathBuf;
use std::{fs, io};

use super::{BookFolder, PRIVATE};
use crate::platform;

/// Holds a whole chain, between its being finished and its taking the old one's place.
const MENDED: &str = ".webnovel/mended";

impl BookFolder {
    /// An empty folder in the cache, for work that a crash may leave unfinished.
    pub fn scratch(&self) -> io::Result<Scratch> {
        let folder = self.cache().join("scratch");
        // What an interrupted call left behind, if anything.
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder)?;
        Ok(Scratch(folder))
    }

    /// Returns where the old chain went, if there was one.
    pub fn replace_chain(&self, with: &std::path::Path) -> io::Result<Option<String>> {
        let mended = self.0.join(MENDED);
        let _ = fs::remove_dir_all(&mended);
        platform::move_to(with, &mended)?;
        let old = format!("{PRIVATE}/chain");
        let kept = self.chain().exists().then(|| self.set_aside(&old)).transpose()?;
        self.finish_replacing_chain().map(|()| kept)
    }

    /// Takes the last step of [`Self::replace_chain`], if a crash came just before it.
    pub fn finish_replacing_chain(&self) -> io::Result<()> {
        let mended = self.0.join(MENDED);
        let is_due = mended.is_dir() && !mended.is_symlink() && !self.chain().exists();
        if is_due { platform::move_to(&mended, &self.chain()) } else { Ok(()) }
    }
}

/// Removed when dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}
