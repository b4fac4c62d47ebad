//! The measurements of the book's own style, which later chapters are compared with.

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

/// Measures `sample`, or else the chapters in `ranges`, and stores the result.
pub fn set_baseline(
    book: &mut Writer,
    sample: Option<&str>,
    ranges: &[ChapterRange],
) -> Result<StyleMetrics> {
    book.require(Role::Writer)?;
    let texts = match sample {
        Some(sample) => vec![accept_text(sample)?],
        None => chapter_texts(book, ranges)?,
    };
    let metrics = measure(book, &texts);
    if book.db.baseline()? != Some(metrics) {
        book.record(Operation::Memory, None, vec![Change::Baseline(Some(metrics))])?;
    }
    Ok(metrics)
}

fn chapter_texts(book: &Reader, ranges: &[ChapterRange]) -> Result<Vec<String>> {
    let numbers: Vec<_> = numbers_within(ranges, book.db.last_number(Position::END)?).collect();
    if numbers.len() > MAX_SAMPLES {
        return Err(Code::Limit.with_message(msg!("too-many-samples", limit = MAX_SAMPLES)));
    }
    let mut texts = Vec::new();
    for number in numbers {
        if let Some(chapter) = book.db.chapter(&ChapterName::Number(number))? {
            texts.extend(
                book.document(&DocumentKey::Text(chapter.slot.id))?.map(|found| found.text),
            );
        }
    }
    if texts.is_empty() { Err(book.nothing_in_range()?) } else { Ok(texts) }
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
