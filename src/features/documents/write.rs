//! Replacing a document, or adding to it.

use super::cleanup::{accept_chapter, accept_text};
use super::conflicts::check_base;
use super::divisions::division_change;
use super::edits::edit_chapter;
use super::lookup::{Found, find, key_of, not_found};
use super::read::read;
use super::settings::{approval_problems, style_name};
use super::{Target, Write, Written};
use crate::book::{Code, Reader, Result, Writer};
use crate::guide::StyleGuide;
use crate::i18n::Redactor;
use crate::msg;
use crate::prose::{Length, lost_ending, omitted_passage};
use crate::store::accounts::Role;
use crate::store::projection::Document;
use crate::story::{Board, Change, DocumentKey, Operation, Origin};
use crate::text::{Digest, is_cjk};

pub fn write(book: &mut Writer, target: &Target, write: &Write) -> Result<Written> {
    let (request, changes) = plan_write(book, target, write)?;
    let operation =
        if matches!(target, Target::Text(_)) { Operation::Draft } else { Operation::Write };
    book.record(operation, request, changes)?;
    if let DocumentKey::Setting(name) = key_of(book, target)? {
        book.notify_all(approval_problems(book, &name)?);
    }
    read(book, target)
}

/// Sets the fields that are given, in the style guide as it stands.
pub fn write_style(book: &mut Writer, style: &StyleGuide) -> Result<Written> {
    let target = Target::Setting(style_name(book)?);
    let old = find(book, &target)?.current;
    let text = old.as_ref().map_or("", |old| &old.text);
    let text = Some(style.clone().write_into(text, book.meta.language));
    let base_revision = old.map(|old| old.info.revision);
    write(book, &target, &Write { text, base_revision, ..Write::default() })
}

/// The changes that a write makes, and the request digest that keeps it from being applied twice.
pub fn plan_write(
    book: &Reader,
    target: &Target,
    write: &Write,
) -> Result<(Option<Digest>, Vec<Change>)> {
    let is_note = matches!(target, Target::Note(_) | Target::Memo(_));
    book.require(if is_note { Role::Reviewer } else { Role::Writer })?;
    let (given, title) = match target {
        Target::Text(name) => {
            let sent = accept_chapter(book, name, write.text.as_deref(), write.title.as_deref())?;
            (sent.text, sent.title)
        }
        _ => (write.text.as_deref().map(accept_text).transpose()?, write.title.clone()),
    };
    let write = &Write { title, ..write.clone() };
    // Writing back a text that was read redacted would erase the secret.
    let is_read_redacted = !is_note && !matches!(target, Target::Text(_));
    if is_read_redacted && has_redaction_mark(write, given.as_deref()) {
        return Err(
            Code::InvalidArguments.with_message(msg!("text-is-veiled", mark = Redactor::MARK))
        );
    }
    let found = find(book, target)?;
    let edits: String = write.edits.iter().map(|edit| format!("{edit:?}")).collect();
    let mut request = (write.request_id.as_ref())
        .map(|id| Digest::of(format!("{id}\n{:?}\n{given:?}{edits}", found.key)));
    if let Some(request) = &request
        && book.db.has_request(request)?
    {
        book.notify(msg!("already-applied"));
        return Ok((None, Vec::new()));
    }
    let mut changes = found.opening.clone();
    changes.extend(division_change(book, &found.key, write, given.as_deref())?);
    if let Some(given) = given {
        let text = match found.text_to_edit() {
            Some(earlier) if is_note => {
                accept_text(&format!("{}\n\n---\n\n{given}", earlier.text))?
            }
            Some(earlier) if write.append => accept_text(&join(&earlier.text, &given, write))?,
            _ => given,
        };
        let change = found.replacement(text, write, is_note || write.append)?;
        if let (Some(Change::Document { text, .. }), Some(old)) = (&change, &found.current) {
            check_loss(book, old, text, write.base_revision)?;
        }
        changes.extend(change);
    } else if !write.edits.is_empty() {
        let Some((old, chapter)) = found.text_to_edit().zip(found.key.chapter()) else {
            return Err(not_found(book, target, &found.key)?);
        };
        let edited = edit_chapter(book, chapter, &old.text, &write.edits)?;
        request = request.or(Some(edited.request));
        // Edits keep the rest of the text, so they cannot undo a change that the writer has not seen.
        if edited.text != old.text {
            changes.extend(found.replacement(edited.text, write, true)?);
        }
    }
    Ok((request, changes))
}

/// Refuses a text that looks like a part of `old` sent in its place, and points out a short one.
fn check_loss(book: &Reader, old: &Document, new: &str, base: Option<u32>) -> Result<()> {
    if matches!(old.info.origin, Origin::Template | Origin::Refused) {
        return Ok(());
    }
    let document = book.label(&old.info.key)?;
    if let Some(note) = omitted_passage(&old.text, new) {
        let message = msg!("replacement-omits", note = note, document = document);
        return Err(Code::InvalidArguments.with_message(message));
    }
    let Some(notice) = book.shrinking(document.clone(), &old.text, new) else { return Ok(()) };
    // A draft is often started again from its first piece.
    let is_draft = matches!(old.info.key, DocumentKey::Draft(_));
    let is_fragment = new.len() * 4 < old.text.len() || lost_ending(&old.text, new).is_some();
    if base.is_none() && !is_draft && is_fragment {
        let length = |text| Length::of(text, book.meta.language).words;
        return Err(Code::Conflict.with_message(msg!(
            "replacement-too-short",
            document = document,
            old = length(&old.text),
            new = length(new),
            revision = old.info.revision
        )));
    }
    book.notify(notice);
    Ok(())
}

impl Found {
    /// The text that a read gives: the draft, or else the committed one.
    fn text_to_edit(&self) -> Option<&Document> {
        self.current.as_ref().or(self.committed.as_ref().map(|(text, _)| text))
    }

    /// The change that gives the document `text`, unless it has it already.
    fn replacement(&self, text: String, write: &Write, extends: bool) -> Result<Option<Change>> {
        let current = self.current.as_ref();
        let old_title = current.and_then(|document| document.info.title.clone());
        let is_draft = matches!(self.key, DocumentKey::Draft(_));
        let title = write.title.clone().filter(|_| is_draft).or(old_title.clone());
        if current.is_some_and(|old| old.text == text && old.info.origin != Origin::Refused)
            && title == old_title
        {
            return Ok(None);
        }
        let revision = current.map_or(0, |document| document.info.revision);
        // A refused rewrite is checked against the committed revision that it would have replaced.
        let seen =
            current.filter(|old| old.info.origin != Origin::Refused || self.committed.is_none());
        match (seen, &self.committed, write.base_revision) {
            (_, _, None) if extends => {}
            (Some(seen), _, base) => check_base(seen, revision, base)?,
            (None, Some((text, revision)), base @ Some(_)) => check_base(text, *revision, base)?,
            _ => {}
        }
        let revision =
            revision.max(self.committed.as_ref().map_or(0, |(_, revision)| *revision)) + 1;
        let key = self.key.clone();
        Ok(Some(Change::Document { key, revision, origin: Origin::Written, title, text }))
    }
}

fn has_redaction_mark(write: &Write, text: Option<&str>) -> bool {
    let mut board = write.board.clone();
    let on_board = board.iter_mut().flat_map(Board::texts_mut).map(|text| text.as_str());
    on_board.chain(text).any(|text| text.contains(Redactor::MARK))
}

/// A piece starts a new paragraph, unless the one before stopped in the middle of a sentence.
fn join(earlier: &str, piece: &str, write: &Write) -> String {
    let starts_line = write.text.as_ref().is_some_and(|text| text.starts_with(['\n', '\r']));
    let last_line = earlier.rsplit('\n').next().unwrap_or_default();
    let runs_on =
        !starts_line && !last_line.starts_with(['#', '-']) && !piece.starts_with(['#', '-', '　']);
    let separator = match earlier.chars().next_back() {
        Some(last) if runs_on && (is_cjk(last) || "，、；".contains(last)) => "",
        Some(last) if runs_on && (last.is_alphanumeric() || ",;".contains(last)) => " ",
        _ if earlier.contains('\n') && !earlier.contains("\n\n") => "\n",
        _ => "\n\n",
    };
    format!("{earlier}{separator}{}", if separator == " " { piece.trim_start() } else { piece })
}
