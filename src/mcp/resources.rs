//! Chapters, outlines and settings as MCP resources.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::model::{Resource, ResourceContents, ResourceTemplate};

use super::call::Call;
use super::reply::Reply;
use crate::features::documents::{self, Target};
use crate::features::query::lines;
use crate::library::{CallContext, Code, Result};
use crate::msg;
use crate::story::{ChapterName, LAST_CHAPTER};
use crate::text::shorten;

const SCHEME: &str = "webnovel://books/";
const MARKDOWN: &str = "text/markdown";
const RESOURCES_PER_PAGE: usize = 200;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

pub fn templates() -> Vec<ResourceTemplate> {
    let paths = [
        ("chapter", "chapters/{chapter}"),
        ("chapter outline", "outlines/chapters/{chapter}"),
        ("volume outline", "outlines/volumes/{volume}"),
        ("part outline", "outlines/parts/{part}"),
        ("master outline", "outlines/master"),
        ("setting", "settings/{name}"),
    ];
    let template = |(name, path)| ResourceTemplate::new(format!("{SCHEME}{{bookId}}/{path}"), name);
    paths.map(template).map(|template| template.with_mime_type(MARKDOWN)).into()
}

fn escaped(text: &impl ToString) -> String {
    utf8_percent_encode(&text.to_string(), ESCAPED).to_string()
}

/// Drafts and the journal are not resources, and have no path.
fn path_of(target: &Target) -> Option<String> {
    Some(match target {
        Target::Committed(chapter) => format!("chapters/{}", escaped(chapter)),
        Target::Outline(chapter) => format!("outlines/chapters/{}", escaped(chapter)),
        Target::Volume(number) => format!("outlines/volumes/{number}"),
        Target::VolumeSummary(number) => format!("outlines/volumes/{number}/summary"),
        Target::Part(number) => format!("outlines/parts/{number}"),
        Target::PartSummary(number) => format!("outlines/parts/{number}/summary"),
        Target::Master => "outlines/master".to_owned(),
        Target::Setting(name) => format!("settings/{}", escaped(name)),
        Target::Text(_) | Target::Note(_) | Target::Memo(_) => return None,
    })
}

fn parse(uri: &str) -> Option<(String, Target)> {
    let parts = uri.strip_prefix(SCHEME).filter(|rest| rest.len() < 2000)?.split('/');
    let parts: Vec<_> =
        parts.map(|part| percent_decode_str(part).decode_utf8().ok()).collect::<Option<_>>()?;
    let parts: Vec<&str> = parts.iter().map(AsRef::as_ref).collect();
    let chapter = |name: &str| match name.parse() {
        Ok(number) => (number <= LAST_CHAPTER).then_some(ChapterName::Number(number)),
        Err(_) => Some(ChapterName::Label(name.to_owned())),
    };
    let (book, path) = parts.split_first()?;
    let target = match *path {
        ["chapters", name] => Target::Committed(chapter(name)?),
        ["outlines", "chapters", name] => Target::Outline(chapter(name)?),
        ["outlines", "volumes", number] => Target::Volume(number.parse().ok()?),
        ["outlines", "volumes", number, "summary"] => Target::VolumeSummary(number.parse().ok()?),
        ["outlines", "parts", number] => Target::Part(number.parse().ok()?),
        ["outlines", "parts", number, "summary"] => Target::PartSummary(number.parse().ok()?),
        ["outlines", "master"] => Target::Master,
        ["settings", name] => Target::Setting(name.to_owned()),
        _ => return None,
    };
    Some(((*book).to_owned(), target))
}

/// Returns one page and the next cursor. A cursor is a book and a count of its documents.
pub fn list(call: &mut Call<'_>, cursor: Option<&str>) -> Result<(Vec<Resource>, Option<String>)> {
    let (first, mut skipped) = match cursor.map(|cursor| cursor.split_once('/')) {
        None => ("", 0),
        Some(parts) => parts
            .and_then(|(book, count)| Some((book, count.parse::<usize>().ok()?)))
            .ok_or_else(|| Code::InvalidArguments.with_message(msg!("bad-cursor")))?,
    };
    let mut page = Vec::new();
    let mut books = call.engine.book_ids(call.caller)?;
    books.sort();
    for book in books.into_iter().filter(|book| book.as_str() >= first) {
        skipped = if book.as_str() == first { skipped } else { 0 };
        call.common.book_id = Some(book.to_string());
        call.context = CallContext::default();
        // Skip a book that cannot be opened, so that the others are still listed.
        let documents = call.read(|book| documents::list(book, None)).unwrap_or_default();
        for (count, document) in documents.iter().enumerate().skip(skipped) {
            let Some(path) = path_of(&document.target) else { continue };
            // A URI cannot be redacted, so leave the document out.
            if call.context.redactor.gives_away("", &document.file) {
                continue;
            }
            if page.len() == RESOURCES_PER_PAGE {
                return Ok((page, Some(format!("{book}/{count}"))));
            }
            let uri = format!("{SCHEME}{}/{path}", escaped(&book));
            let name = format!("{book}/{}", call.localizer().spell(&document.file));
            let title = call.localizer().say(&document.label);
            page.push(Resource::new(uri, name).with_title(title).with_mime_type(MARKDOWN));
        }
    }
    Ok((page, None))
}

pub fn read(call: &mut Call<'_>, uri: &str) -> Result<ResourceContents> {
    let unknown =
        || Code::NotFound.with_message(msg!("resource-not-found", uri = shorten(uri, 200)));
    let (book, target) = parse(uri).ok_or_else(unknown)?;
    call.common.book_id = Some(book);
    let document = call.read(|book| documents::read(book, &target))?;
    let board = document.division.iter().flat_map(|division| &division.board);
    let board = board.flat_map(|board| lines::board(call.localizer(), board));
    let reply = Reply::default().lines(board).document(&target, document.text);
    Ok(ResourceContents::text(call.plain(reply), uri).with_mime_type(MARKDOWN))
}
