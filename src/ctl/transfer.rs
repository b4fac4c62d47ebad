//! The `import` and `export` verbs.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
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
use crate::mcp::{Upload, ranges};
use crate::msg;
use crate::platform::permissions::default_file_permissions;
use crate::story::LAST_CHAPTER;
use crate::text::{Language, decode};

#[derive(clap::Args)]
pub struct Import {
    /// A TXT, Markdown, DOCX, EPUB, JSON or zip file, a folder of chapters, or another tool's project; - for standard input
    path: PathBuf,
    /// The book to add to, or to create
    #[arg(long)]
    book: String,
    /// Show how it would be split into chapters, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// The text's encoding, such as gb18030, big5 or shift_jis [default: detected]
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
    /// The number to give the first chapter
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
    /// The chapters to export, such as 1-100,105 [default: the whole book]
    #[arg(long, alias = "chapters")]
    range: Option<String>,
    /// Do not redact hidden secrets in volume titles, or in the JSON of a range
    #[arg(long)]
    spoilers: bool,
}

fn format(name: &str) -> std::result::Result<Format, &'static str> {
    Format::named(name).ok_or("the formats are txt, md, json, epub and docx")
}

fn unreadable(path: &Path, error: impl ToString) -> Fault {
    let file = path.display().to_string();
    Fault::invalid(msg!("source-unreadable", file = file, cause = error.to_string()))
}

/// Fails if there are more than `limit` bytes. The path `-` means standard input.
fn read_at_most(path: &Path, limit: usize) -> manuscript::Result<Vec<u8>> {
    let too_large = || Fault::limit(msg!("source-too-large", limit = MAX_SOURCE_BYTES >> 20));
    let failed = |error| unreadable(path, error);
    let mut bytes = Vec::new();
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        let file = fs::File::open(path).map_err(failed)?;
        let length = usize::try_from(file.metadata().map_err(failed)?.len()).ok();
        let length = length.filter(|length| *length <= limit);
        bytes.reserve_exact(length.ok_or_else(too_large)? + 1);
        Box::new(file)
    };
    source.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() > limit { Err(too_large()) } else { Ok(bytes) }
}

struct Folder {
    root: PathBuf,
    /// Relative paths by name. A name that is not UTF-8 is decoded as well as it can be.
    files: BTreeMap<String, PathBuf>,
    bytes_left: Cell<usize>,
}

impl Folder {
    /// Links to files are read, and links to folders are not entered.
    fn open(root: &Path) -> manuscript::Result<Self> {
        let mut files = BTreeMap::new();
        for entry in
            WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != ".git")
        {
            let path = entry.map_err(|error| unreadable(root, error))?.into_path();
            if let Some(relative) = path.strip_prefix(root).ok().filter(|_| path.is_file()) {
                let name = relative.as_os_str().as_encoded_bytes();
                let text = decode(name).unwrap_or_else(|| name.escape_ascii().to_string());
                files.insert(text, relative.to_owned());
            }
            if files.len() > MAX_FILES {
                return Err(Fault::limit(msg!("too-many-files", limit = MAX_FILES)));
            }
        }
        Ok(Self { root: root.to_owned(), files, bytes_left: Cell::new(MAX_SOURCE_BYTES) })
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
        let bytes = read_at_most(&path, self.bytes_left.get())?;
        self.bytes_left.set(self.bytes_left.get() - bytes.len());
        Ok(bytes)
    }

    fn modified(&self, name: &str) -> Option<SystemTime> {
        fs::metadata(self.path(name)?).and_then(|file| file.modified()).ok()
    }
}

/// On standard error: one line that is rewritten on a terminal, and otherwise a line now and then.
fn progress() -> ProgressCallback {
    let shown = Cell::new(Instant::now());
    let is_terminal = io::stderr().is_terminal();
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
        let Self { path, book, dry_run, encoding, headings, first, title, verbatim } = self;
        let real_path = path.canonicalize().unwrap_or_default();
        let name = &real_path.file_name().unwrap_or_default().to_string_lossy();
        let folder = path.is_dir().then(|| Folder::open(&path)).transpose().map_err(Error::from)?;
        let source = match &folder {
            Some(files) => Source::Folder { name, files },
            None => Source::File {
                name,
                bytes: read_at_most(&path, MAX_SOURCE_BYTES).map_err(Error::from)?,
            },
        };
        let options = ImportOptions { encoding, headings, verbatim };
        let import = transfer::Import { reading: options, first, title, dry_run };
        let on_progress = Some(progress());
        let upload = Upload { book: &book, source, import, json: context.json, on_progress };
        let (toolbox, caller) = context.tools()?;
        let answer = toolbox.import(&caller, upload);
        if io::stderr().is_terminal() {
            eprint!("{:20}\r", "");
        }
        Ok(answer.into())
    }
}

impl Export {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        let by_name = self.out.extension().and_then(|extension| Format::named(extension.to_str()?));
        let format = self.format.or(by_name).ok_or_else(|| {
            let message = "the file name in --out has no known extension";
            Failure::usage(message, "Pass --format txt, md, json, epub or docx.")
        })?;
        let ranges = ranges(self.range.as_deref().unwrap_or("all"), "--range")?;
        let (library, caller) = context.open_as_owner()?;
        let id = parse_book_id(&self.book)?;
        let mut call = CallContext::default();
        call.spoilers = self.spoilers;
        let export = transfer::export(&library.engine, &caller, &id, format, &ranges, &mut call)?;
        let path = if self.out.is_dir() { self.out.join(&export.file_name) } else { self.out };
        save(&path, &export.bytes).map_err(|error| {
            let hint = "Check the folder, its permissions and the free space.";
            Failure::new(Code::Storage, format!("cannot write {}: {error}", path.display()), hint)
        })?;
        let catalogue = Catalogue::of(Language::English);
        let notices: Vec<_> =
            call.notices.iter().map(|notice| catalogue.say(notice, &str::to_owned)).collect();
        let (chapters, extras, bytes) = (export.chapters, export.extras, export.bytes.len());
        let path = path.to_string_lossy();
        let text = format!("Wrote {path}: chapters {chapters}, extras {extras}, bytes {bytes}.");
        let json = json!({
            "bookId": id,
            "path": path,
            "format": format,
            "chapters": chapters,
            "extras": extras,
            "bytes": bytes,
            "notices": notices,
        });
        Ok(Outcome::new(format!("{text}\n{}", notices.join("\n")), json))
    }
}

/// An earlier export is replaced whole or not at all.
fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    let folder =
        path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file =
        tempfile::Builder::new().permissions(default_file_permissions()).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}
