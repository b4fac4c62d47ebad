//! Waiving one finding from the dashboard, and withdrawing a waiver.

use super::chapters::{chapter_with_texts, findings_on};
use crate::book::{Code, Reader, Result, Writer};
use crate::msg;
use crate::rules::Finding;
use crate::store::accounts::Role;
use crate::store::projection::Chapter;
use crate::story::{Change, ChapterName, Operation, Waiver};

/// Lets one finding stand. Unlike a commit, it is not blocked by other findings, and saves no text.
pub fn waive(book: &mut Writer, name: &ChapterName, id: &str, reason: &str) -> Result<()> {
    book.require(Role::Writer)?;
    let (chapter, texts) = chapter_with_texts(book, name)?;
    let chapter_id = chapter.slot.id;
    let waivers = book.db.waivers(&chapter.slot, u32::MAX)?;
    if waivers.iter().any(|waiver| waiver.chapter == chapter_id && waiver.finding == id) {
        return Ok(());
    }
    let found = finding_by_id(book, &chapter, texts, id)?;
    let mut changes = vec![Change::Waiver(Waiver {
        chapter: chapter_id,
        finding: found.id,
        rule: found.rule.to_owned(),
        subject: found.subject,
        reason: Some(reason.to_owned()),
        until: None,
        forced: false,
    })];
    if book.db.open_findings()?.iter().any(|open| open.chapter == chapter_id && open.finding == id)
    {
        changes.push(Change::Settle { chapter: chapter_id, finding: id.to_owned() });
    }
    book.decide(Operation::Waive, &format!("{name} {id}"), changes)
}

/// Its finding shows again, if the chapter still has it.
pub fn withdraw_waiver(book: &mut Writer, name: &ChapterName, id: &str) -> Result<()> {
    book.require(Role::Writer)?;
    let slot = book.place(name)?.chapter.slot;
    let waivers = book.db.waivers(&slot, u32::MAX)?.into_iter();
    let own = waivers.filter(|waiver| waiver.chapter == slot.id && waiver.finding == id);
    let changes = own.map(|Waiver { chapter, finding, .. }| Change::Unwaive { chapter, finding });
    book.decide(Operation::Unwaive, &format!("{name} {id}"), changes.collect())
}

/// In the committed text, or else in the draft.
fn finding_by_id(
    book: &Reader,
    chapter: &Chapter,
    [text, draft]: [Option<String>; 2],
    id: &str,
) -> Result<Finding> {
    for (text, is_draft) in [(text, false), (draft, true)] {
        let findings = findings_on(book, chapter, &text.unwrap_or_default(), is_draft)?;
        if let Some(found) = findings.into_iter().find(|finding| finding.id == id) {
            return Ok(found);
        }
    }
    Err(Code::NotFound.with_message(msg!("finding-gone")))
}
