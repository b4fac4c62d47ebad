//! Detects a source's format by its content, and passes it to the right reader.

use encoding_rs::Encoding;

use super::archive::{self, Zip};
use super::files::{Files, Subfolder, extension, is_junk, stem, unread_notice};
use super::guessing::{language, title_in};
use super::lines::{self, Line, char_count, total_chars};
use super::split::{self, Headings};
use super::{
    Fault, Kind, MAX_SOURCE_BYTES, Manuscript, Matter, Result, aozora, docx, encoding, epub,
    folder, front_matter, has_word, html, json, markdown, projects, wrapping,
};
use crate::msg;
use crate::text::{name_key, one_line, without_invisible};

const UNSUPPORTED: [(&[u8], &str); 8] = [
    (b"%PDF-", "PDF"),
    (b"\xd0\xcf\x11\xe0", "DOC"),
    (b"{\\rtf", "RTF"),
    (b"Rar!\x1a", "RAR"),
    (b"7z\xbc\xaf", "7z"),
    (b"\x1f\x8b", "gzip"),
    (b"\x89PNG", "PNG"),
    (b"\xff\xd8\xff", "JPEG"),
];
const MAX_NOTICES: usize = 20;
const MAX_PATH_LEN: usize = 1000;

pub enum Source<'s> {
    /// The name may be empty.
    File {
        name: &'s str,
        bytes: Vec<u8>,
    },
    Folder {
        name: &'s str,
        files: &'s dyn Files,
    },
}

/// The author's overrides of what would be detected.
#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    pub encoding: Option<String>,
    /// A regular expression, or `none`.
    pub headings: Option<String>,
    /// Leaves wrapped lines, indents and Aozora's notation as they are.
    pub verbatim: bool,
}

pub struct Reader {
    verbatim: bool,
    encoding: Option<&'static Encoding>,
    headings: Headings,
    /// The unpacked size of a folder's Word files so far.
    expanded: usize,
}

pub fn read(source: Source<'_>, options: &ImportOptions) -> Result<Manuscript> {
    let headings = match options.headings.as_deref() {
        None => Headings::Detected,
        Some(none) if none.trim().eq_ignore_ascii_case("none") => Headings::None,
        Some(pattern) => Headings::Matching(split::pattern(pattern)?),
    };
    let encoding = options.encoding.as_deref().map(encoding::by_name).transpose()?;
    let mut reader = Reader { verbatim: options.verbatim, encoding, headings, expanded: 0 };
    let (name, mut book) = match source {
        Source::File { name, bytes } => (stem(name), reader.file(name, bytes, true)?),
        Source::Folder { name, files } => (name, reader.files(files)?),
    };
    book.title = book.title.take().or_else(|| Some(one_line(name)).filter(|name| !name.is_empty()));
    if book.kind != Kind::Json {
        book.title = book.title.map(|title| without_invisible(&title).into_owned());
    }
    book.title = book.title.map(|title| title.chars().take(200).collect());
    if book.invisible > 0 {
        book.notices.push(msg!("invisible-dropped", count = book.invisible));
    }
    book.notices.extend(book.omissions.notices());
    for piece in &book.pieces {
        match piece.name.number() {
            Some(_) => book.account.chapters += char_count(&piece.text),
            None => book.account.extras += char_count(&piece.text),
        }
    }
    Ok(book)
}

impl Reader {
    pub fn has_pattern(&self) -> bool {
        matches!(self.headings, Headings::Matching(_))
    }

    /// An archive inside an archive is opened only if it is a document.
    fn file(&mut self, name: &str, bytes: Vec<u8>, is_outermost: bool) -> Result<Manuscript> {
        if bytes.len() > MAX_SOURCE_BYTES {
            return Err(Fault::limit(msg!("source-too-large", limit = MAX_SOURCE_BYTES >> 20)));
        }
        if bytes.starts_with(b"PK\x03\x04")
            || bytes.starts_with(b"PK\x05\x06")
            || ["zip", "docx", "epub"].contains(&extension(name).as_str())
                && unsupported_format(&bytes).is_none()
        {
            let zip = Zip::open(&bytes)?;
            return if is_outermost {
                self.files(&zip)
            } else {
                self.document(&zip)?.ok_or_else(no_chapter_files)
            };
        }
        let mut book = Manuscript::new(Kind::Txt);
        let text = self.decode_exactly(name, &bytes, &mut book)?;
        drop(bytes);
        if json::is_export(&text) || extension(name) == "json" {
            return json::read(&text);
        }
        let text = book.visible(text);
        let mut lines = self.text_lines(name, &text, &mut book)?;
        if matches!(self.headings, Headings::Detected) {
            front_matter::take_all(&mut lines, &mut book);
        }
        self.finish(lines, book)
    }

    fn document(&self, files: &dyn Files) -> Result<Option<Manuscript>> {
        let names = files.names();
        let (kind, read): (_, fn(&dyn Files, &mut Manuscript) -> _) = match () {
            () if docx::is_document(files) => (Kind::Docx, docx::read),
            () if names.contains(&epub::CONTAINER) => (Kind::Epub, epub::read),
            () if names.contains(&"content.xml") => return Err(unsupported("ODT")),
            () => return Ok(None),
        };
        let mut book = Manuscript::new(kind);
        let lines = read(files, &mut book)?;
        book.account.total += total_chars(&lines);
        self.finish(lines, book).map(Some)
    }

    fn files(&mut self, files: &dyn Files) -> Result<Manuscript> {
        let mut root = Subfolder { files, path: String::new() };
        loop {
            if let Some(book) = self.document(&root)? {
                return Ok(book);
            }
            if let Some(mut book) = projects::read(&root, self)? {
                // oh-story's title is the name of the book's folder.
                let folder = root.path.rsplit('/').nth(1).filter(|_| book.kind == Kind::OhStory);
                book.title = book.title.or(folder.map(one_line));
                return Ok(book);
            }
            let folder = match common_folder(&root.names()) {
                None => projects::book_folder(&root)?,
                common => common,
            };
            match folder.filter(|_| root.path.len() < MAX_PATH_LEN) {
                Some(folder) => root.path += &folder,
                None => break,
            }
        }
        let names: Vec<_> = root.names().into_iter().filter(|name| !is_junk(name)).collect();
        let is_book =
            |name: &&&str| folder::is_readable(name) || has_word("epub json", &extension(name));
        if let [only] = names.iter().filter(is_book).collect::<Vec<_>>()[..]
            && folder::parse_name(stem(only))
                .is_none_or(|heading| heading.label.is_empty() || extension(only) == "epub")
        {
            let mut book = self.file(only, root.read(only)?, false)?;
            book.title = book.title.or(Some(one_line(stem(only))));
            let others: Vec<_> = names.iter().copied().filter(|name| name != only).collect();
            book.notices.extend(unread_notice(&others));
            return Ok(book);
        }
        let mut book = Manuscript::new(Kind::Folder);
        let lines = folder::read(&root, &names, self, &mut book)?;
        if lines.is_empty() {
            return Err(no_chapter_files());
        }
        book.kind = Kind::Folder;
        book.title = None;
        self.finish(lines, book)
    }

    /// The text of a file, without its invisible characters.
    pub fn decode(&self, name: &str, bytes: &[u8], book: &mut Manuscript) -> Result<String> {
        let text = self.decode_exactly(name, bytes, book)?;
        Ok(book.visible(text))
    }

    fn decode_exactly(&self, name: &str, bytes: &[u8], book: &mut Manuscript) -> Result<String> {
        if let Some(format) = unsupported_format(bytes) {
            return Err(unsupported(format));
        }
        let decoded = encoding::decode(name, bytes, self.encoding)?;
        // A file in plain ASCII says nothing about the encoding of the others.
        if !bytes.is_ascii() || decoded.encoding != encoding_rs::UTF_8 {
            book.encoding = decoded.encoding.name();
        }
        book.notices.extend(decoded.notice.filter(|_| book.notices.len() < MAX_NOTICES));
        Ok(decoded.text)
    }

    /// The lines of one of many files.
    pub fn file_lines(
        &mut self,
        files: &dyn Files,
        path: &str,
        book: &mut Manuscript,
    ) -> Result<Vec<Line<'static>>> {
        let bytes = files.read(path)?;
        if extension(path) != "docx" {
            let text = self.decode(path, &bytes, book)?;
            let lines = self.text_lines(path, &text, book)?;
            return Ok(lines.into_iter().map(Line::into_owned).collect());
        }
        let zip = Zip::open(&bytes)?;
        self.expanded += zip.size();
        if self.expanded > MAX_SOURCE_BYTES * 4 {
            return Err(archive::too_large());
        }
        let lines = docx::read(&zip, book)?;
        book.account.total += total_chars(&lines);
        if book.account.total > MAX_SOURCE_BYTES / 2 {
            return Err(archive::too_large());
        }
        Ok(lines)
    }

    fn text_lines<'t>(
        &self,
        name: &str,
        text: &'t str,
        book: &mut Manuscript,
    ) -> Result<Vec<Line<'t>>> {
        let opening = text.trim_start().chars().take(300).collect::<String>().to_lowercase();
        if opening.starts_with('<')
            && (opening.contains("<html") || extension(name).contains("htm"))
        {
            let lines = html::read_page(name, text, book)?;
            book.kind = Kind::Html;
            book.account.total += total_chars(&lines);
            return Ok(lines);
        }
        let mut lines = lines::of_text(text)?;
        let is_marked = || lines.iter().any(|line| matches!(line.mark, lines::Mark::Level(_)));
        let is_markdown = match extension(name).as_str() {
            "md" | "markdown" => true,
            "txt" | "text" => false,
            _ => is_marked(),
        };
        if is_markdown {
            book.kind = Kind::Markdown;
            markdown::read(&mut lines);
        } else if !self.verbatim && aozora::is_used(&lines) {
            aozora::strip(&mut lines);
            if !book.notices.contains(&msg!("aozora-stripped")) {
                book.notices.push(msg!("aozora-stripped"));
            }
        }
        let total = char_count(text);
        book.account.total += total;
        book.account.markup += total - total_chars(&lines);
        Ok(lines)
    }

    fn finish(&self, mut lines: Vec<Line<'_>>, mut book: Manuscript) -> Result<Manuscript> {
        let sample = lines.iter().filter(|line| !line.is_blank()).step_by(lines.len() / 2000 + 1);
        book.language = language(sample.map(|line| &*line.text));
        if self.verbatim || matches!(book.kind, Kind::Docx | Kind::Epub | Kind::Html) {
            wrapping::mark_continued(&mut lines);
        } else {
            let joined = wrapping::unwrap(&mut lines);
            book.notices.extend((joined > 0).then(|| msg!("lines-joined", count = joined)));
        }
        if !self.verbatim {
            lines::dedent(&mut lines);
        }
        split::split(&lines, &self.headings, &mut book)?;
        let front = book.notes.iter().position(|(matter, _)| *matter == Matter::Front);
        if let Some(at) = front {
            let text = &book.notes[at].1;
            book.title = book.title.or_else(|| title_in(text));
            // An export starts with its title and nothing else.
            if book.title.as_ref().is_some_and(|title| name_key(title) == name_key(text)) {
                let title = char_count(&book.notes.remove(at).1);
                book.account.notes -= title;
                book.account.headings += title;
            }
        }
        Ok(book)
    }
}

/// The folder that all of `names` are in, unless it is a volume.
fn common_folder(names: &[&str]) -> Option<String> {
    let mut names =
        names.iter().filter(|name| !name.starts_with("__MACOSX/") && !name.ends_with(".DS_Store"));
    let (top, _) = names.next()?.split_once('/')?;
    let is_volume =
        folder::parse_name(top).is_some_and(|heading| heading.label.contains(char::is_alphabetic));
    let top = format!("{top}/");
    (!is_volume && names.all(|name| name.starts_with(&top))).then_some(top)
}

fn unsupported_format(bytes: &[u8]) -> Option<&'static str> {
    let found = UNSUPPORTED.iter().find(|(signature, _)| bytes.starts_with(signature));
    let is_mobi = bytes.get(60..68) == Some(b"BOOKMOBI");
    found.map(|(_, format)| *format).or(is_mobi.then_some("MOBI"))
}

fn unsupported(format: &str) -> Fault {
    Fault::invalid(msg!("format-unsupported", format = format))
}

fn no_chapter_files() -> Fault {
    Fault::invalid(msg!("no-chapter-files"))
}
