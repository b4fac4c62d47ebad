//! The figures of the book's own style, which later chapters are measured against.

use crate::book::{Code, Reader, Result, Writer, numbers_within};
use crate::features::documents::accept_text;
use crate::msg;
use crate::prose::Style;
use crate::store::accounts::Role;
use crate::story::{
    Change, ChapterName, ChapterRange, DocumentKey, Operation, Position, StyleMetrics,
};

/// How many chapters a baseline may be measured on.
const MAX_SAMPLES: usize = 50;

pub fn baseline(book: &Reader) -> Result<Option<StyleMetrics>> {
    Ok(book.db.baseline()?)
}

/// Measures `sample`, or else the chapters in `ranges`, and keeps the figures.
pub fn set_baseline(
    book: &mut Writer,
    sample: Option<&str>,
    ranges: &[ChapterRange],
) -> Result<StyleMetrics> {
    book.require(Role::Writer)?;
    let last = book.db.last_number(Position::END)?;
    let mut texts: Vec<String> = sample.map(accept_text).transpose()?.into_iter().collect();
    let ranges = if sample.is_some() { &[] } else { ranges };
    let numbers: Vec<u32> = numbers_within(ranges, last).collect();
    if numbers.len() > MAX_SAMPLES {
        return Err(Code::Limit.with_message(msg!("too-many-samples", limit = MAX_SAMPLES)));
    }
    for number in numbers {
        if let Some(chapter) = book.db.chapter(&ChapterName::Number(number))? {
            texts.extend(
                book.document(&DocumentKey::Text(chapter.slot.id))?.map(|document| document.text),
            );
        }
    }
    if texts.is_empty() {
        return Err(book.nothing_in_range()?);
    }
    let metrics = measure(book, &texts);
    if book.db.baseline()? != Some(metrics) {
        book.record(Operation::Memory, None, vec![Change::Baseline(Some(metrics))])?;
    }
    Ok(metrics)
}

pub fn measure(book: &Reader, texts: &[String]) -> StyleMetrics {
    let style =
        Style::of(&texts.iter().map(String::as_str).collect::<Vec<_>>(), book.meta.language);
    StyleMetrics {
        sentence_length: style.sentence_length,
        sentence_spread: style.sentence_spread,
        paragraph_length: style.paragraph_length,
        punctuation_density: style.punctuation_density,
        dialogue_share: style.dialogue_share,
    }
}
