//! A backup: a gzipped tar of plain files that ends in their checksums, as `sha256sum` writes them.

mod holdings;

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

pub use holdings::{Holding, Holdings, Unread};

use super::BookFolder;
use crate::platform::sync_folder;

const CHECKSUMS: &str = ".server/SHA256SUMS";

pub struct Archive {
    tar: Builder<GzEncoder<NamedTempFile>>,
    checksums: String,
    path: PathBuf,
    /// The file being written, which may lie inside the library.
    unfinished: PathBuf,
    omitted: Omitted,
}

/// What was asked for and is not in the archive.
#[derive(Default)]
pub struct Omitted {
    /// Links, and other archives.
    pub left_out: Vec<PathBuf>,
    pub unread: Vec<Unread>,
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
            unfinished: file.path().to_owned(),
            omitted: Omitted::default(),
            tar: Builder::new(GzEncoder::new(file, Compression::fast())),
            checksums: String::new(),
            path,
        })
    }

    pub fn add_file(&mut self, source: &Path, name: &Path) -> io::Result<()> {
        self.append(File::open(source)?, name)
    }

    fn append(&mut self, file: File, name: &Path) -> io::Result<()> {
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

    /// Adds all of it but a book's cache and lock.
    pub fn add_holding(&mut self, holding: &Holding) -> io::Result<()> {
        for entry in BookFolder(holding.path.clone()).contents() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => self.add_from(holding, entry.path())?,
                Err(error) => {
                    let name = holding.name_of(error.path().unwrap_or(&holding.path));
                    self.note_unread(name, &error.into());
                }
            }
        }
        Ok(())
    }

    /// Adds one file of a holding, or notes why it does not.
    pub fn add_from(&mut self, holding: &Holding, path: &Path) -> io::Result<()> {
        let name = holding.name_of(path);
        if path.file_name() == self.unfinished.file_name() {
            return Ok(());
        }
        // Backups that are kept inside the library would each hold all the earlier ones.
        let is_archive = name.to_string_lossy().ends_with(".tar.gz") && holding.book().is_none();
        let opened = fs::symlink_metadata(path)
            .and_then(|kind| (kind.is_file() && !is_archive).then(|| File::open(path)).transpose());
        match opened {
            Ok(Some(file)) => self.append(file, &name)?,
            Ok(None) => self.omitted.left_out.push(name),
            Err(error) => self.note_unread(name, &error),
        }
        Ok(())
    }

    /// What an editor or a sync tool has removed since it was listed is not missed.
    fn note_unread(&mut self, name: PathBuf, error: &io::Error) {
        if error.kind() != io::ErrorKind::NotFound {
            self.omitted.unread.push(Unread { name, cause: error.to_string() });
        }
    }

    pub fn finish(mut self) -> io::Result<Omitted> {
        let mut header = Header::new_gnu();
        header.set_size(self.checksums.len() as u64);
        header.set_mode(0o600);
        self.tar.append_data(&mut header, CHECKSUMS, self.checksums.as_bytes())?;
        let file = self.tar.into_inner()?.finish()?;
        file.as_file().sync_all()?;
        file.persist(&self.path)?;
        // Shared storage on a phone cannot sync a folder.
        let _ = self.path.parent().map(sync_folder);
        Ok(self.omitted)
    }
}

/// Unpacks every folder and the `wanted` files into an empty folder.
///
/// Fails unless every file of the archive is there and unchanged.
pub fn unpack(path: &Path, into: &Path, wanted: impl Fn(&Path) -> bool) -> io::Result<()> {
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
        let mut content = Hashing(entry, Sha256::new());
        if wanted(&name) {
            let mut file = File::create_new(&target)?;
            io::copy(&mut content, &mut file)?;
            file.sync_all()?;
        } else {
            io::copy(&mut content, &mut io::sink())?;
        }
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
