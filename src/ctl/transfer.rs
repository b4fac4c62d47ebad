//! The verbs that bring a book in and take it out.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use serde_json::json;
use walkdir::WalkDir;

use super::{Context, Failure, Outcome, Result};
use crate::features::transfer;
use crate::i18n::Catalogue;
use crate::library::{CallContext, Code, Error, ProgressCallback, parse_book_id};
use crate::manuscript::{
    self, Fault, Files, Format, ImportOptions, MAX_FILES, MAX_SOURCE_BYTES, Source,
};
use crate::mcp::{Toolbox, Upload};
use crate::msg;
use crate::platform::permissions::default_file_permissions;
use crate::story::LAST_CHAPTER;
use crate::text::Language;

#[derive(clap::Args)]
pub struct Import {
    /// A TXT, Markdown, DOCX, EPUB, JSON or zip file, a folder of chapters, or another tool's project; - for standard input
    path: PathBuf,
    /// The book to add to, or to make
    #[arg(long)]
    book: String,
    /// Show the split, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Such as gb18030, big5 or shift_jis [default: detected]
    #[arg(long)]
    encoding: Option<String>,
    /// A regular expression that chapter headings match, or none for a single chapter [default: detected]
    #[arg(
        long,
        alias = "pattern",
        alias = "heading-pattern",
        alias = "heading",
        value_name = "REGEX",
        allow_hyphen_values = true
    )]
    headings: Option<String>,
    /// The number that the first chapter is to have
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=i64::from(LAST_CHAPTER)))]
    first: Option<u32>,
    /// The title of a new book [default: from the manuscript]
    #[arg(long)]
    title: Option<String>,
    /// Leave wrapped lines, indents and Aozora's notation as they are
    #[arg(long)]
    verbatim: bool,
}

#[derive(clap::Args)]
pub struct Export {
    book: String,
    /// txt, md, json, epub or docx [default: by the extension of --out]
    #[arg(long, value_parser = format)]
    format: Option<Format>,
    /// The file to write, or a folder to write it in
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Such as 1-100,105 [default: the whole book]
    #[arg(long, alias = "chapters")]
    range: Option<String>,
    /// Keep hidden secrets in a volume's title, and in the JSON of a range
    #[arg(long)]
    spoilers: bool,
}

fn format(name: &str) -> std::result::Result<Format, &'static str> {
    Format::named(name).ok_or("the formats are txt, md, json, epub and docx")
}

fn unreadable(path: &Path, error: impl ToString) -> Fault {
    Fault::invalid(msg!(
        "source-unreadable",
        file = path.display().to_string(),
        cause = error.to_string()
    ))
}

/// One byte more than `limit` tells that there is too much.
fn read_at_most(path: &Path, limit: usize) -> manuscript::Result<Vec<u8>> {
    let too_large = || Fault::limit(msg!("source-too-large", limit = MAX_SOURCE_BYTES >> 20));
    let (mut bytes, failed) = (Vec::new(), |error| unreadable(path, error));
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        let file = fs::File::open(path).map_err(failed)?;
        let length = usize::try_from(file.metadata().map_err(failed)?.len())
            .ok()
            .filter(|own| *own <= limit);
        bytes.reserve_exact(length.ok_or_else(too_large)? + 1);
        Box::new(file)
    };
    source.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() > limit { Err(too_large()) } else { Ok(bytes) }
}

struct Folder {
    root: PathBuf,
    /// A name that is not UTF-8 is known by its nearest spelling.
    files: BTreeMap<String, PathBuf>,
    left: Cell<usize>,
}

impl Folder {
    /// Links to files are read, and links to folders are not entered.
    fn open(root: &Path) -> manuscript::Result<Self> {
        let mut files = BTreeMap::new();
        for entry in WalkDir::new(root).into_iter().filter_entry(|own| own.file_name() != ".git") {
            let path = entry.map_err(|error| unreadable(root, error))?.into_path();
            if let Some(relative) = path.strip_prefix(root).ok().filter(|_| path.is_file()) {
                let name = relative.as_os_str().as_encoded_bytes();
                files.insert(
                    crate::text::decode(name).unwrap_or_else(|| format!("{}", name.escape_ascii())),
                    relative.to_owned(),
                );
            }
            if files.len() > MAX_FILES {
                return Err(Fault::limit(msg!("too-many-files", limit = MAX_FILES)));
            }
        }
        Ok(Self { root: root.to_owned(), files, left: Cell::new(MAX_SOURCE_BYTES) })
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        self.files.get(name).map(|relative| self.root.join(relative))
    }
}

impl Files for Folder {
    fn names(&self) -> Vec<&str> {
        self.files.keys().map(String::as_str).collect()
    }

    fn read(&self, name: &str) -> manuscript::Result<Vec<u8>> {
        let path =
            self.path(name).ok_or_else(|| Fault::invalid(msg!("archive-lacks", file = name)))?;
        let bytes = read_at_most(&path, self.left.get())?;
        self.left.set(self.left.get() - bytes.len());
        Ok(bytes)
    }

    fn modified(&self, name: &str) -> Option<SystemTime> {
        fs::metadata(self.path(name)?).and_then(|file| file.modified()).ok()
    }
}

/// On standard error: one line that is rewritten on a terminal, and otherwise a line now and then.
fn progress() -> ProgressCallback {
    let (shown, is_terminal) = (Cell::new(Instant::now()), io::stderr().is_terminal());
    Box::new(move |stage, done, total| {
        if shown.get().elapsed() > Duration::from_millis(if is_terminal { 100 } else { 1000 }) {
            let line = format!("{stage} {}%", done * 100 / total.max(1));
            let _ = if is_terminal {
                write!(io::stderr(), "{line:<20}\r")
            } else {
                writeln!(io::stderr(), "{line}")
            };
            shown.set(Instant::now());
        }
    })
}

impl Import {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        let name = self
            .path
            .canonicalize()
            .ok()
            .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        let name = &name.unwrap_or_default();
        let folder = self
            .path
            .is_dir()
            .then(|| Folder::open(&self.path))
            .transpose()
            .map_err(Error::from)?;
        let source = match &folder {
            Some(files) => Source::Folder { name, files },
            None => Source::File {
                name,
                bytes: read_at_most(&self.path, MAX_SOURCE_BYTES).map_err(Error::from)?,
            },
        };
        let reading = ImportOptions {
            encoding: self.encoding,
            headings: self.headings,
            verbatim: self.verbatim,
        };
        let import = crate::features::transfer::Import {
            reading,
            first: self.first,
            title: self.title,
            dry_run: self.dry_run,
        };

        let upload = Upload {
            book: &self.book,
            source,
            import,
            json: context.json,
            on_progress: Some(progress()),
        };
        let (library, caller) = context.session()?;
        let answer = Toolbox::new(Arc::new(library), context.settings.presentation.clone())
            .import(&caller, upload);
        if io::stderr().is_terminal() {
            eprint!("{:20}\r", "");
        }
        Ok(answer.into())
    }
}

impl Export {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        let by_name = self.out.extension().and_then(|own| Format::named(own.to_str()?));
        let format = self.format.or(by_name).ok_or_else(|| {
            Failure::new(
                Code::InvalidArguments,
                "the name in --out does not tell the format",
                "Pass --format txt, md, json, epub or docx.",
            )
        })?;
        let ranges = crate::mcp::ranges(self.range.as_deref().unwrap_or("all"), "--range")?;
        let ((library, caller), id, mut report) =
            (context.session()?, parse_book_id(&self.book)?, CallContext::default());
        report.spoilers = self.spoilers;
        let export = transfer::export(&library.engine, &caller, &id, format, &ranges, &mut report)?;
        let path = if self.out.is_dir() { self.out.join(&export.file_name) } else { self.out };
        save(&path, &export.bytes).map_err(|error| {
            Failure::new(
                Code::Storage,
                format!("cannot write {}: {error}", path.display()),
                "Check the folder, its permissions and the free space.",
            )
        })?;
        let catalogue = Catalogue::of(Language::English);
        let notices: Vec<_> =
            report.notices.iter().map(|own| catalogue.say(own, &str::to_owned)).collect();
        let (chapters, extras, bytes) = (export.chapters, export.extras, export.bytes.len());
        Ok(Outcome::done(
            format!(
                "Wrote {}: chapters {chapters}, extras {extras}, bytes {bytes}.\n{}",
                path.display(),
                notices.join("\n")
            ),
            json!({ "bookId": id, "path": path.to_string_lossy(), "format": format, "chapters": chapters, "extras": extras, "bytes": bytes, "notices": notices }),
        ))
    }
}

/// An earlier export is replaced whole or not at all.
fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    let folder = path.parent().filter(|own| !own.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file =
        tempfile::Builder::new().permissions(default_file_permissions()).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}
