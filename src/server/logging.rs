//! The server's log.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::writer::BoxMakeWriter;
use tracing_subscriber::prelude::*;

const MAX_LOG_BYTES: u64 = 4 << 20;

/// Only this crate logs: libraries print whole requests, and a panic's message may quote prose.
pub fn start(level: LevelFilter, file: Option<PathBuf>) {
    let writer = match file {
        Some(path) => BoxMakeWriter::new(std::sync::Mutex::new(Rotating(path))),
        None => BoxMakeWriter::new(io::stderr),
    };
    let output = tracing_subscriber::fmt::layer().with_writer(writer).with_target(false);
    tracing_subscriber::registry()
        .with(output)
        .with(Targets::new().with_target("webnoveld", level))
        .init();
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(ToString::to_string), "panicked");
    }));
}

/// A log file that is rotated when full, keeping one older file.
struct Rotating(PathBuf);

impl Write for Rotating {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if fs::metadata(&self.0).is_ok_and(|file| file.len() >= MAX_LOG_BYTES) {
            fs::rename(&self.0, self.0.with_extension("log.1"))?;
        }
        OpenOptions::new().append(true).create(true).open(&self.0)?.write(line)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_log_makes_way() {
        let folder = tempfile::tempdir().unwrap();
        let mut log = Rotating(folder.path().join("a.log"));
        log.write_all(&vec![b'x'; MAX_LOG_BYTES as usize]).unwrap();
        log.write_all(b"next").unwrap();
        assert_eq!(fs::read(&log.0).unwrap(), b"next");
        assert_eq!(folder.path().join("a.log.1").metadata().unwrap().len(), MAX_LOG_BYTES);
    }
}
