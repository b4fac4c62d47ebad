use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use fs4::TryLockError;

/// Sole use of a book, across processes. It ends when dropped, or with its process.
pub struct Lock {
    _file: File,
}

impl Lock {
    /// `None` if another holder kept it for all of `timeout`.
    pub fn take(path: &Path, timeout: Duration) -> io::Result<Option<Self>> {
        let file = OpenOptions::new().create(true).truncate(false).write(true).open(path)?;
        let deadline = Instant::now() + timeout;
        loop {
            // Named in full: the method of `File` itself is unsupported on Android.
            match fs4::FileExt::try_lock(&file) {
                Ok(()) => return Ok(Some(Self { _file: file })),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if Instant::now() >= deadline => return Ok(None),
                Err(TryLockError::WouldBlock) => sleep(Duration::from_millis(2)),
            }
        }
    }
}
