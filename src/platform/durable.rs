//! Changing files and folders so that the change survives a power cut.

use std::io::Write;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;
use std::{fs, io};

/// Makes a new name in `folder` survive a power cut. Only Unix can open a folder to sync it.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { fs::File::open(folder)?.sync_all() } else { Ok(()) }
}

/// Makes `folder`, and any above it that is missing, so that it survives a power cut.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    let missing = folder.ancestors().take_while(|ancestor| !ancestor.is_dir()).count();
    fs::create_dir_all(folder)?;
    // The parent of a folder that is there is synced too: its maker may have been killed.
    folder.ancestors().skip(1).take(missing.max(1)).try_for_each(sync_folder)
}

/// Replaces a book's file whole or not at all. `may_replace` is asked last, since a sync takes long.
pub fn replace_file(path: &Path, bytes: &[u8], may_replace: impl Fn() -> bool) -> io::Result<()> {
    // The book's lock is held, so one name serves, and a crash leaves one stray file at most.
    let temporary = path.with_file_name(".webnovel-writing");
    let _ = fs::remove_file(&temporary);
    let mut file = fs::File::create_new(&temporary)?;
    file.write_all(bytes)?;
    file.sync_data()?;
    drop(file);
    if !may_replace() {
        return Err(io::Error::other("it was changed meanwhile"));
    }
    // An editor or a virus scanner on Windows holds a file open for a moment.
    let mut pauses = [20, 50, 100, 300].map(Duration::from_millis).into_iter();
    while let Err(error) = fs::rename(&temporary, path) {
        let is_held = error.kind() == io::ErrorKind::PermissionDenied;
        sleep(pauses.next().filter(|_| is_held).ok_or(error)?);
    }
    path.parent().map_or(Ok(()), sync_folder)
}

/// Renames a file or a folder so that no power cut leaves it under neither name.
pub fn move_to(from: &Path, to: &Path) -> io::Result<()> {
    let parent = to.parent().unwrap_or(to);
    create_folder(parent)?;
    fs::rename(from, to)?;
    sync_folder(parent)?;
    from.parent().filter(|old_parent| *old_parent != parent).map_or(Ok(()), sync_folder)
}

/// Removes a SQLite file, if it is there, with its log.
pub fn remove_database(path: &Path) -> io::Result<()> {
    // The log goes first: left behind, it would be applied to the next database.
    for suffix in ["-wal", "-shm", ""] {
        let mut file = path.as_os_str().to_owned();
        file.push(suffix);
        match fs::remove_file(file) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Ok(())
}
