//! Measures how much a chapter's opening retells the previous ending.

use super::lexicon::Class::*;
use super::{Document, Sentence, Span, Word};
use crate::text::{Language, is_cjk, is_hiragana};

/// In percent: how much of a short opening must still recur, with any one of its sentences left out.
const MIN_REST_SHARE: usize = 33;

/// A set of places in the ending, one bit for each.
type Places = u128;

/// The parts of the opening and the ending that match best.
pub struct Retelling {
    /// The percentage of content words that recur in the same order.
    pub share: usize,
    pub opening: Span,
    pub ending: Span,
}

impl Retelling {
    /// Names and grammar are left out: a scene that goes on has the same people, and new events.
    pub fn of<P: Copy>(chapter: &Document<'_, P>, previous: &Document<'_, P>) -> Option<Self> {
        // An English word carries about as much as two characters, and fewer survive rewording.
        let (windows, min_common, min_rest, weight) = match chapter.language {
            Language::English => ([30, 45, 80], 7, 4, 120),
            _ => ([45, 65, 120], 10, 8, 100),
        };
        // A title often repeats the last hook.
        let is_prose = |word: &Word<'_, P>| !chapter.slice(&word.sentence().span).starts_with('#');
        let opening: Vec<_> =
            chapter.words().filter(is_prose).flat_map(content).take(windows[2]).collect();
        debug_assert!(windows[2] <= Places::BITS as usize);
        let ending: Vec<_> = previous.words().flat_map(content).collect();
        let compare = |window: usize| {
            let opening = &opening[..window.min(opening.len())];
            let ending = &ending[ending.len().saturating_sub(window)..];
            let matches = Vec::from_iter(opening.iter().map(|(unit, _)| places_in(ending, *unit)));
            let common = common_in_order(matches.iter().copied());
            let extent = |units: &[(u64, Span)]| Some(units.first()?.1.start..units.last()?.1.end);
            let share = common * weight / opening.len().min(ending.len()).max(1);
            let retelling = Self { share, opening: extent(opening)?, ending: extent(ending)? };
            // One sentence that picks the story up is no retelling, however closely it follows.
            let holds_without = |sentence: &Sentence| {
                let rest = opening.iter().zip(&matches);
                let rest = rest.filter(|((_, span), _)| !sentence.span.contains(&span.start));
                let common = common_in_order(rest.clone().map(|(_, places)| *places));
                common >= min_rest || common * weight > rest.count() * MIN_REST_SHARE
            };
            let mut sentences = chapter
                .sentences
                .iter()
                .take_while(|sentence| sentence.span.start < retelling.opening.end);
            (common >= min_common && sentences.all(holds_without)).then_some(retelling)
        };
        windows.into_iter().filter_map(compare).max_by_key(|retelling| retelling.share)
    }
}

/// The characters, or the stem, by which a word is compared, each packed into a number.
fn content<P: Copy>(word: Word<'_, P>) -> impl Iterator<Item = (u64, Span)> {
    let grammar = Function | Pause | Negation | Leader | Locative;
    let text = if word.is_named_person() || word.is(grammar) { "" } else { word.folded() };
    let stem = text
        .starts_with(|c| !is_cjk(c))
        .then(|| text.trim_end_matches('s').trim_end_matches("ed").trim_end_matches("ing"));
    let stem = stem.map(|stem| &stem[..stem.floor_char_boundary(5)]);
    let characters = text.matches(|c| is_cjk(c) && !is_hiragana(c));
    stem.into_iter().chain(characters).map(move |unit| {
        (unit.bytes().fold(0, |key, byte| key << 8 | u64::from(byte)), word.span.clone())
    })
}

fn places_in(ending: &[(u64, Span)], unit: u64) -> Places {
    ending.iter().rev().fold(0, |places, (other, _)| places << 1 | Places::from(*other == unit))
}

/// The length of the longest common subsequence, given where the ending has each unit of the opening.
///
/// This is the bit-parallel form of the usual table: a row has a 0 wherever the length grows.
fn common_in_order(matches: impl Iterator<Item = Places>) -> usize {
    let step = |row: Places, places: Places| row.wrapping_add(row & places) | (row & !places);
    matches.fold(Places::MAX, step).count_zeros() as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_table(first: &[u64], second: &[u64]) -> usize {
        let mut table = vec![vec![0; second.len() + 1]; first.len() + 1];
        for (row, one) in first.iter().enumerate() {
            for (column, other) in second.iter().enumerate() {
                table[row + 1][column + 1] = match one == other {
                    true => table[row][column] + 1,
                    false => table[row][column + 1].max(table[row + 1][column]),
                };
            }
        }
        table[first.len()][second.len()]
    }

    #[test]
    fn the_common_subsequence_is_that_of_the_plain_table() {
        let mut random = fastrand::Rng::with_seed(7);
        for length in 0..=128 {
            let kinds = random.u64(1..20);
            let [opening, ending] = [random.usize(..130), length]
                .map(|length| Vec::from_iter((0..length).map(|_| random.u64(..kinds))));
            let spanned = Vec::from_iter(ending.iter().map(|unit| (*unit, 0..0)));
            let common = common_in_order(opening.iter().map(|unit| places_in(&spanned, *unit)));
            assert_eq!(common, by_table(&opening, &ending), "{opening:?} {ending:?}");
        }
    }
}
