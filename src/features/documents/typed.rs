//! Saving a text that the author typed.

use super::cleanup::accept_text;
use super::divisions::division_change;
use super::lookup::Found;
use super::settings::approval_problems;
use super::{Target, Write};
use crate::book::{Code, Result, Writer, locked};
use crate::i18n::Redactor;
use crate::msg;
use crate::store::accounts::Role;
use crate::story::{Change, DocumentKey, Operation, Origin};

/// Like an edit of the file, the text is not cleaned, and a model must read it before replacing it.
/// A chapter's text becomes its draft, with `title` if that is given.
pub fn save_typed(
    book: &mut Writer,
    target: &Target,
    found: &Found,
    text: &str,
    title: Option<&str>,
) -> Result<()> {
    book.require(Role::Writer)?;
    let (key, text) = (found.key.clone(), accept_text(text)?);
    if text.is_empty() {
        return Err(Code::InvalidArguments.with_message(msg!("typed-text-empty")));
    }
    // The mark stands for a secret that was hidden from the author's view.
    if title.is_some_and(|title| title.contains(Redactor::MARK)) {
        let message = msg!("text-is-veiled", mark = Redactor::MARK);
        return Err(Code::InvalidArguments.with_message(message));
    }
    let mut changes = found.opening.clone();
    changes.extend(division_change(book, &key, &Write::default(), Some(&text))?);
    let origin = Origin::HandEdit;
    let (Target::Text(name) | Target::Committed(name)) = target else {
        let revision = book.db.last_revision(&key)? + 1;
        changes.push(Change::Document { key, revision, origin, title: None, text });
        book.record(Operation::Write, None, changes)?;
        if let DocumentKey::Setting(name) = &found.key {
            book.notify_all(approval_problems(book, name)?);
        }
        return Ok(());
    };
    let chapter = book.place(name)?.chapter;
    if chapter.locked {
        return Err(locked(vec![name]));
    }
    let draft = found.current.as_ref().map(|draft| &draft.info);
    let title = title.map(str::to_owned).or_else(|| draft?.title.clone());
    let has_new_title = title
        .as_ref()
        .is_some_and(|title| title != chapter.head.title.as_deref().unwrap_or_default());
    if has_new_title || found.committed.as_ref().is_none_or(|(old, _)| old.text != text) {
        let revision = book.unused_revision(chapter.slot.id)?.max(chapter.revision + 1);
        changes.push(Change::Document { key, revision, origin, title, text });
    } else if draft.is_some() {
        changes.push(Change::Discard { key });
    }
    book.record(Operation::Draft, None, changes)
}
