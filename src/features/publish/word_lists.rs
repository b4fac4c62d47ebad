//! Adding and removing sensitive-word lists. Each is a note, and so a file in the journal.

use crate::book::{Code, Result, Writer};
use crate::features::documents::{self, Target};
use crate::manuscript;
use crate::msg;
use crate::rules::WordLists;
use crate::store::accounts::Role;
use crate::story::{Change, DocumentKey, Operation};

/// The list is named after the file, and replaces one of that name. Only its words are kept.
pub fn add_word_list(book: &mut Writer, file: &str, bytes: &[u8]) -> Result<()> {
    book.require(Role::Writer)?;
    let decoded = manuscript::decode(file, bytes, None)?;
    book.notify_all(decoded.notice);
    let words = Vec::from_iter(WordLists::words(&decoded.text));
    if words.is_empty() {
        return Err(Code::InvalidArguments.with_message(msg!("word-list-empty", file = file)));
    }
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let name = WordLists::note_for(stem, book.meta.language);
    let (target, text) = (Target::Memo(name.clone()), words.join("\n"));
    let found = documents::find(book, &target)?;
    if found.current.as_ref().is_none_or(|old| old.text != text) {
        documents::save_typed(book, &target, &found, &text, None)?;
    }
    book.notify(msg!("word-list-added", list = name, count = words.len()));
    Ok(())
}

pub fn remove_word_list(book: &mut Writer, name: &str) -> Result<()> {
    book.require(Role::Writer)?;
    let key = DocumentKey::Memo(name.to_owned());
    let exists = WordLists::is_list(name) && book.document(&key)?.is_some();
    book.record(Operation::Write, None, Vec::from_iter(exists.then_some(Change::Discard { key })))
}
