//! Bringing a book in, catching up on it, and taking it out.

mod batches;
mod catching_up;
mod exports;
mod files;
mod gated;
mod projects;
mod properties;
mod publishing;
mod remote;
mod splitting;
mod taking_over;

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use webnoveld::features::transfer::Import;
use webnoveld::library::CallContext;
use webnoveld::manuscript::{Format, Source};
use webnoveld::story::{BookId, ChapterRange};
use zip::write::SimpleFileOptions;

use crate::fixture::Fixture;

fn import_file(fixture: &Fixture, book: &str, name: &str, bytes: impl Into<Vec<u8>>) -> Value {
    fixture.import(book, Source::File { name, bytes: bytes.into() }, Import::default())
}

#[track_caller]
fn paste(fixture: &Fixture, text: &str) -> Value {
    fixture.ok("transfer", json!({ "action": "import", "bookId": "b", "text": text }))
}

fn export(fixture: &Fixture, book: &str, format: Format) -> Vec<u8> {
    let id = BookId::parse(book).unwrap();
    webnoveld::features::transfer::export(
        &fixture.library().engine,
        &fixture.caller,
        &id,
        format,
        &[ChapterRange::ALL],
        &mut CallContext::default(),
    )
    .unwrap()
    .bytes
}

fn exported(fixture: &Fixture, book: &str) -> Value {
    fixture.exported(book).unwrap()
}

/// Each chapter's name, title and text, in story order.
fn contents(fixture: &Fixture, book: &str) -> Value {
    let file = exported(fixture, book);
    let chapters = file["chapters"].as_array().unwrap().iter();
    chapters.map(|chapter| json!([chapter["chapter"], chapter["title"], chapter["text"]])).collect()
}

fn note(fixture: &Fixture, name: &str) -> Value {
    fixture.ok("outline", json!({ "action": "read", "scope": "note", "name": name }))["text"].take()
}

fn zipped(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
