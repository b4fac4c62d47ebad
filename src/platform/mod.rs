//! Calls to the operating system: durable files, locks, and which process serves a library.

#[expect(unsafe_code, reason = "SQLite takes a file layer only as C functions")]
mod checksums;
mod durable;
pub mod instance;
mod lock;
pub mod permissions;
pub mod process;

pub use checksums::open_checksummed;
pub use durable::{create_folder, move_to, remove_database, replace_file, sync_folder};
pub use lock::Lock;
