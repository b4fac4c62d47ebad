use std::path::Path;
use std::{fs, io};

/// Makes a new name in `folder` survive a power cut. Only Unix can open a folder to sync it.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { fs::File::open(folder)?.sync_all() } else { Ok(()) }
}
