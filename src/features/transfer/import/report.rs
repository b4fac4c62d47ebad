//! The two sentences about an import that both the tool and the dashboard show.

use super::Imported;
use crate::msg;
use crate::text::Message;

/// The kind of source, its encoding and its size. Each front end words `length` in its own way.
pub fn import_summary(imported: &Imported, length: Message) -> Message {
    let numbered = imported.chapters.iter().filter_map(|entry| entry.chapter.number()).count();
    msg!(
        "import-found",
        source = imported.kind,
        encoding = imported.encoding,
        chapters = msg!("chapter-count", count = numbered),
        length = length
    )
}

/// How many of the source's characters went into chapters, headings, notes and so on.
pub fn import_breakdown(Imported { account, .. }: &Imported) -> Message {
    msg!(
        "import-account",
        total = account.total,
        chapters = account.chapters,
        extras = account.extras,
        headings = account.headings,
        notes = account.notes,
        repeated = account.repeated,
        markup = account.markup
    )
}
