//! File modes and owners. All of these need Unix.

use std::fs::{DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

/// Creates a folder, and its parents, that only this user can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(0o700).recursive(true).create(path)
}

/// Creates or empties a file. Only this user can read a new one.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    OpenOptions::new().mode(0o600).write(true).create(true).truncate(true).open(path)
}

/// The permissions of an ordinary new file, before the umask.
pub fn default_file_permissions() -> Permissions {
    Permissions::from_mode(0o666)
}

/// The id of the file's owner, if this process runs as root and the owner is another user.
pub fn other_owner_if_root(file: &Metadata) -> Option<u32> {
    (file.uid() != 0 && rustix::process::geteuid().is_root()).then(|| file.uid())
}
