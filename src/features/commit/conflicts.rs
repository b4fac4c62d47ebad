//! Refusing a commit that would leave a gap or overwrite a text, and keeping its text as a draft.

use std::collections::BTreeSet;

use super::Attempt;
use crate::book::{Code, Error, Reader, Result, Writer, locked, signed};
use crate::features::documents::{check_base, is_mostly_replaced};
use crate::msg;
use crate::store::projection::Document;
use crate::story::{Change, DocumentKey, Entry, Operation, Origin, Position};
use crate::text::Digest;

/// Refuses a chapter that leaves a gap, or a text that would replace one that is locked or unseen.
pub fn check_sequence(book: &Reader, attempt: &Attempt<'_>) -> Result<()> {
    let Attempt { request, place, text, current, .. } = *attempt;
    if place.chapter.locked && attempt.text_is_new() {
        return Err(locked(vec![&place.chapter.slot.name]));
    }
    let next = book.db.last_number(Position::END)? + 1;
    if request.chapter.number().is_some_and(|number| number > next) && !request.force {
        return Err(Code::Gap.with_message(msg!(
            "chapter-gap",
            chapter = &request.chapter,
            next = next
        )));
    }
    let (base, revision) = (request.base_revision, place.chapter.revision);
    // A draft that is older than the committed text is not in the way, and stays.
    if let Some(draft) = attempt.unseen_draft().filter(|draft| {
        attempt.text_is_new() && current.is_none_or(|text| text.info.revision < draft.info.revision)
    }) {
        let (chapter, revision) = (&request.chapter, draft.info.revision);
        let message = msg!(
            "draft-edited-by-hand",
            chapter = chapter,
            argument = chapter.to_string(),
            revision = revision
        );
        return Err(Code::Conflict.with_message(message));
    }
    let Some(current) = current else {
        let replaced = attempt.written_draft().filter(|draft| base.is_some() && draft.text != text);
        return replaced.map_or(Ok(()), |draft| check_base(draft, draft.info.revision, base));
    };
    if !attempt.text_is_new() {
        return Ok(());
    }
    // A writer who read the draft was given its revision, which counts if it is the newer.
    let saw_draft = |draft: &Document| {
        Some(draft.info.revision) == base && draft.info.revision > current.info.revision
    };
    if !attempt.written_draft().is_some_and(saw_draft) {
        check_base(current, revision, base)?;
    }
    if request.base_revision.is_none() && is_mostly_replaced(&current.text, text) {
        return Err(Code::Conflict.with_message(msg!(
            "text-mostly-different",
            chapter = &request.chapter,
            revision = revision
        )));
    }
    Ok(())
}

pub fn keep_as_draft(book: &mut Writer, attempt: &Attempt<'_>, error: &Error) -> Result<()> {
    if !attempt.text_is_new() {
        return Ok(());
    }
    if attempt.unseen_draft().is_some() {
        let name = format!("refused-{}.md", Digest::of(attempt.text).short());
        let file = book.folder.keep_text(&name, attempt.text)?;
        book.notify(msg!("refused-text-kept", file = file));
        return Ok(());
    }
    if attempt.draft.is_none_or(|draft| draft.text != attempt.text) {
        // A refused rewrite goes by the revision that it would have replaced.
        let revision = match attempt.place.chapter.revision {
            0 => attempt.draft.map_or(0, |draft| draft.info.revision) + 1,
            committed => committed,
        };
        let mut changes = attempt.place.opening();
        changes.push(Change::Document {
            key: DocumentKey::Draft(attempt.place.chapter.slot.id),
            revision,
            origin: Origin::Refused,
            title: attempt.title.clone(),
            text: attempt.text.to_owned(),
        });
        let errors = error.findings.iter().filter(|finding| finding.blocks());
        let rules = Vec::from_iter(errors.map(|finding| finding.rule).collect::<BTreeSet<_>>());
        let detail = Some(rules.join(", ")).filter(|rules| !rules.is_empty());
        let entry = signed(book.caller, Operation::RefusedCommit, changes);
        book.append(&Entry { detail, ..entry })?;
        if attempt.written_draft().is_some() {
            book.notify(msg!("draft-superseded"));
        }
    }
    book.notify(msg!("kept-as-draft"));
    Ok(())
}
