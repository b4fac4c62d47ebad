//! A chapter's own turns of phrase: those that the book overuses, and those that nobody else would.

use std::cmp::Reverse;

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};

use super::lexicon::Class;
use super::{Document, Span, Word};
use crate::text::{Language, is_cjk, is_letter};

/// Bounds the phrases that are looked for in earlier chapters.
const CANDIDATES: usize = 48;

pub struct PetPhrase<'a> {
    pub phrase: &'a str,
    /// Where the chapter first has it.
    pub span: Span,
    pub uses: usize,
    pub chapters: usize,
}

/// The phrases of a chapter's narration that recur in it or in the chapter before, each counted
/// over it and the `earlier` chapters, the latest first. The most used come first.
pub fn pet_phrases<'a, P: Copy>(
    document: &Document<'a, P>,
    earlier: &[&str],
) -> Vec<PetPhrase<'a>> {
    let mut counts: HashMap<&str, (usize, Span)> = HashMap::default();
    for span in document
        .sentences
        .iter()
        .filter(|sentence| sentence.line.is_none())
        .flat_map(|sentence| document.words_of(sentence))
        .filter_map(phrase_from)
    {
        counts.entry(document.slice(&span)).or_insert((0, span)).0 += 1;
    }
    let previous = earlier.first().copied().unwrap_or_default();
    let lengths: HashSet<usize> = counts.keys().map(|phrase| phrase.len()).collect();
    let starts =
        previous.char_indices().filter(|&(at, c)| is_cjk(c) || previous[..at].ends_with(' '));
    let firsts: HashSet<&str> = counts.keys().filter_map(|phrase| phrase.get(..6)).collect();
    for (at, _) in starts
        .filter(|(at, _)| previous.get(*at..at + 6).is_some_and(|first| firsts.contains(first)))
    {
        for phrase in lengths.iter().filter_map(|length| previous.get(at..at + length)) {
            if let Some((count, _)) = counts.get_mut(phrase) {
                *count += 1;
            }
        }
    }
    let mut candidates: Vec<_> = counts.into_values().filter(|(count, _)| *count > 1).collect();
    candidates.sort_by_key(|(count, span)| (Reverse(*count), span.start));
    let pet = |(_, span): (usize, Span)| PetPhrase {
        phrase: document.slice(&span),
        span,
        uses: 0,
        chapters: 0,
    };
    let mut pets: Vec<_> = candidates.into_iter().take(CANDIDATES).map(pet).collect();
    let Ok(automaton) = AhoCorasick::new(pets.iter().map(|pet| pet.phrase)) else {
        return Vec::new();
    };
    for text in earlier.iter().chain([&document.text]) {
        let mut seen = [false; CANDIDATES];
        for hit in automaton.find_overlapping_iter(text) {
            pets[hit.pattern()].uses += 1;
            pets[hit.pattern()].chapters +=
                usize::from(!std::mem::replace(&mut seen[hit.pattern()], true));
        }
    }
    pets.sort_by_key(|pet| (Reverse(pet.uses), pet.span.start));
    // One long phrase shows up as several that overlap.
    let mut distinct: Vec<PetPhrase<'a>> = Vec::new();
    for pet in pets {
        match distinct
            .iter_mut()
            .find(|kept| kept.span.start < pet.span.end && pet.span.start < kept.span.end)
        {
            Some(kept) if kept.uses == pet.uses => {
                kept.span = kept.span.start.min(pet.span.start)..kept.span.end.max(pet.span.end);
                kept.phrase = document.slice(&kept.span);
            }
            Some(_) => {}
            None => distinct.push(pet),
        }
    }
    distinct
}

/// The shortest phrase from `first` on that says enough to be noticed, and has no name in it.
fn phrase_from<P: Copy>(first: Word<'_, P>) -> Option<Span> {
    let (least, content) = match first.language() {
        Language::English => (3, 2),
        Language::Japanese => (7, 5),
        _ => (4, 4),
    };
    let (mut units, mut meaningful) = (0, 0);
    for word in std::iter::once(first).chain(first.after()) {
        let is_grammar = word.is(Class::Function | Class::Leader | Class::Negation);
        if word.name.is_some()
            || word.is(Class::Proper | Class::Pause | Class::Person)
            || (units == 0 && is_grammar)
        {
            return None;
        }
        let size = if first.language() == Language::English {
            word.text().split(' ').count()
        } else {
            word.text().chars().count()
        };
        units += size;
        meaningful += if is_grammar { 0 } else { size };
        if units >= least && meaningful >= content {
            return Some(first.span.start..word.span.end);
        }
    }
    None
}

/// Up to `most` passages to search the web for, from all parts of the chapter: 10 to 16 characters,
/// or in English 6 to 10 words. They hold no name, since a copy would have changed those.
pub fn distinctive_phrases<'a, P: Copy>(document: &Document<'a, P>, most: usize) -> Vec<&'a str> {
    let sizes = if document.language == Language::English { 6..=10 } else { 10..=16 };
    let candidate = |first: Word<'_, P>| {
        let starts = first
            .before()
            .next()
            .is_none_or(|before| before.name.is_some() || before.is(Class::Proper));
        let words = std::iter::once(first).chain(first.after()).take_while(|word| {
            starts && word.name.is_none() && !word.is(Class::Proper | Class::Pause)
        });
        let (mut size, mut rarity, mut end) = (0, 0, None);
        for word in words {
            size += if document.language == Language::English {
                word.text().split(' ').count()
            } else {
                word.text().chars().count()
            };
            if size > *sizes.end()
                || !document.text[first.span.start..word.span.end]
                    .chars()
                    .all(|c| is_letter(c) || " '’-".contains(c))
            {
                break;
            }
            rarity += usize::from(word.is_unknown());
            end = Some(word.span.end).filter(|_| sizes.contains(&size));
        }
        Some((first.span.start..end?, rarity))
    };
    let candidates: Vec<(Span, usize)> = document.words().filter_map(candidate).collect();
    let parts = candidates.chunks(candidates.len().div_ceil(most.max(1)).max(1));
    let rarest = parts.filter_map(|part| part.iter().max_by_key(|(_, rarity)| *rarity));
    let mut seen = HashSet::default();
    rarest.map(|(span, _)| document.slice(span)).filter(|phrase| seen.insert(*phrase)).collect()
}
