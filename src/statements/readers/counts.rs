//! How many there are of something that the story keeps count of: 墙上的四道刻痕, "the seven gates".

use crate::prose::Class::*;
use crate::prose::is_spaced;
use crate::statements::chapter::Chapter;
use crate::statements::figures::Figure;
use crate::statements::{Statement, Topic, Verb};
use crate::text::is_cjk;

/// One or two of a thing is seldom a count of them all.
const MIN_COUNT: f64 = 3.0;
const MIN_LARGE: f64 = 12.0;

pub fn read(chapter: &Chapter<'_>) -> Vec<Statement> {
    chapter.figures.iter().filter_map(|figure| count(chapter, figure)).collect()
}

fn count(chapter: &Chapter<'_>, figure: &Figure) -> Option<Statement> {
    let words = &chapter.words.numbers;
    let count =
        figure.amount.exact().filter(|count| *count > 1.0 && chapter.duration(figure).is_none())?;
    let rest = chapter.rest(&figure.span);
    let (counter, noun) = match words.counters.strip_first(rest) {
        Some((noun, _)) => {
            let (last, c) = noun.char_indices().take_while(|&(_, c)| is_cjk(c)).nth(1)?;
            (&rest[..rest.len() - noun.len()], &noun[..last + c.len_utf8()])
        }
        None => (
            "",
            Some(&rest[..rest.find(|c| !is_spaced(c))?])
                .filter(|noun| noun.len() > 3 && noun.ends_with('s'))?,
        ),
    };
    let spot = chapter.spot(figure.span.start..chapter.end_of(noun))?;
    let mut parts = spot
        .word
        .after()
        .filter(|word| (chapter.start_of(noun)..spot.span.end).contains(&word.span.start));
    let is_grammar = parts.any(|word| {
        word.is(Function | Adverb | Negation | Locative | Pronoun) || word.is_named_person()
    });
    let is_common = words.uncounted.is_in(noun) || super::money::money(chapter, figure).is_some();
    let total = words.totals.strip_last(spot.before).map(|(_, verb)| *verb);
    let verb =
        total.unwrap_or_default().max(chapter.tense(&spot).filter(|_| !is_grammar && !is_common)?);
    let mut statement = chapter.statement(&spot, Topic::Count, Some(figure.amount));
    // Two characters tell one noun from another, and may be only a part of it.
    statement
        .value
        .truncate(statement.value.len() - if counter.is_empty() { 0 } else { noun.len() });
    // A large, exact number is a count of them all, without a word to say so.
    let is_total = total.is_some() || (count > MIN_LARGE && count % 10.0 != 0.0);
    (verb != Verb::Was && is_total && (count >= MIN_COUNT || verb == Verb::Falls))
        .then(|| Statement { key: format!("{counter}{noun}"), verb, ..statement })
}
