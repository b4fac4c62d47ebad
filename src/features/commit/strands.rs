//! Correcting a committed chapter's strands.

use crate::book::{Result, Writer, canon_has_no_text};
use crate::store::accounts::Role;
use crate::story::{Change, ChapterName, DocumentKey, Operation, Strand};

/// Returns the chapter's revision.
pub fn set_strands(book: &mut Writer, name: &ChapterName, strands: &[Strand]) -> Result<u32> {
    book.require(Role::Writer)?;
    book.sync_file(&DocumentKey::Text(book.committed(name)?.slot.id))?;
    let chapter = book.committed(name)?;
    if chapter.slot.is_canon() {
        return Err(canon_has_no_text());
    }
    let (mut head, strands) = (chapter.head, Strand::distinct(strands));
    if head.strands == strands {
        return Ok(chapter.revision);
    }
    head.strands = strands;
    let revision = book.unused_revision(chapter.slot.id)?;
    book.record(
        Operation::Pacing,
        None,
        vec![Change::Revision { chapter: chapter.slot.id, revision, head }],
    )?;
    Ok(revision)
}
