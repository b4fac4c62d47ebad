//! A backup: a gzipped tar of plain files that ends in their checksums, as `sha256sum` writes them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use tar::{Builder, Header};
use tempfile::NamedTempFile;

use super::BookFolder;
use crate::durable::sync_folder;

const CHECKSUMS: &str = ".server/SHA256SUMS";

pub struct Archive {
    tar: Builder<GzEncoder<NamedTempFile>>,
    checksums: String,
    path: PathBuf,
}

/// Hashes what is read through it.
struct Hashing<R>(R, Sha256);

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.update(&buffer[..count]);
        Ok(count)
    }
}

impl<R> Hashing<R> {
    fn line(self, name: &Path) -> String {
        format!(
            "{}  {}",
            hex::encode(self.1.finalize()),
            name.to_string_lossy().replace(['\n', '\r'], " ")
        )
    }
}

impl Archive {
    /// Nothing appears at `path` until the archive is finished, and only its user can read it.
    pub fn create(path: &Path) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        let file = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        Ok(Self {
            tar: Builder::new(GzEncoder::new(file, Compression::fast())),
            checksums: String::new(),
            path,
        })
    }

    pub fn add_file(&mut self, source: &Path, name: &Path) -> io::Result<()> {
        let file = File::open(source)?;
        let (metadata, mut header) = (file.metadata()?, Header::new_gnu());
        header.set_metadata(&metadata);
        let mut content = Hashing(file.take(metadata.len()), Sha256::new());
        self.tar.append_data(&mut header, name, &mut content)?;
        if content.0.limit() > 0 {
            return Err(io::Error::other(format!("{} shrank while it was read", name.display())));
        }
        self.checksums += &(content.line(name) + "\n");
        Ok(())
    }

    /// Returns the names of the links that it left out.
    pub fn add_book(&mut self, book: &BookFolder, name: &Path) -> io::Result<Vec<String>> {
        let mut links = Vec::new();
        for entry in book.contents() {
            let entry = entry?;
            let name = name.join(entry.path().strip_prefix(&book.0).map_err(io::Error::other)?);
            if entry.file_type().is_file() {
                self.add_file(entry.path(), &name)?;
            } else if !entry.file_type().is_dir() {
                links.push(name.display().to_string());
            }
        }
        Ok(links)
    }

    pub fn finish(mut self) -> io::Result<()> {
        let mut header = Header::new_gnu();
        header.set_size(self.checksums.len() as u64);
        header.set_mode(0o600);
        self.tar.append_data(&mut header, CHECKSUMS, self.checksums.as_bytes())?;
        let file = self.tar.into_inner()?.finish()?;
        file.as_file().sync_all()?;
        file.persist(&self.path)?;
        // Shared storage on a phone cannot sync a folder.
        let _ = self.path.parent().map(sync_folder);
        Ok(())
    }
}

/// Unpacks into an empty folder, and fails unless every file is there and unchanged.
pub fn unpack(path: &Path, into: &Path) -> io::Result<()> {
    let mut archive = tar::Archive::new(GzDecoder::new(File::open(path)?));
    let (mut found, mut listed) = (BTreeSet::new(), String::new());
    for entry in archive.entries()? {
        let mut entry = entry?;
        let name = entry.path()?.into_owned();
        if !entry.header().entry_type().is_file()
            || !name.components().all(|part| matches!(part, Component::Normal(_)))
        {
            return Err(io::Error::other(format!(
                "{} is not a plain file inside the archive",
                name.display()
            )));
        }
        if name == Path::new(CHECKSUMS) {
            entry.read_to_string(&mut listed)?;
            continue;
        }
        let target = into.join(&name);
        fs::create_dir_all(target.parent().unwrap_or(into))?;
        let (mut file, mut content) = (File::create_new(&target)?, Hashing(entry, Sha256::new()));
        io::copy(&mut content, &mut file)?;
        file.sync_all()?;
        found.insert(content.line(&name));
    }
    // Reading to the end checks gzip's own checksum.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    let listed: BTreeSet<String> = listed.lines().map(str::to_owned).collect();
    match listed.symmetric_difference(&found).next() {
        _ if listed.is_empty() => Err(io::Error::other("it has no checksums")),
        Some(line) => Err(io::Error::other(format!(
            "{} is missing or changed",
            line.get(66..).unwrap_or(line)
        ))),
        None => Ok(()),
    }
}
