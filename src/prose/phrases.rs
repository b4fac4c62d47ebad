//! Finds the phrases that a book overuses, and those distinctive enough to search the web for.

use std::cmp::Reverse;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::lexicon::Class::*;
use super::{Document, Span, Tokens, Word};
use crate::text::{Language, is_letter};

/// Bounds the work of joining phrases that overlap.
const MAX_COMPARED: usize = 64;

pub struct PetPhrase<'a> {
    pub phrase: &'a str,
    /// Where the chapter first has it.
    pub span: Span,
    pub uses: usize,
    pub chapters: usize,
}

/// The phrases of the narration that occur in at least `chapters` chapters, counting this one and
/// the `earlier` ones. The most used come first.
pub fn pet_phrases<'a, P: Copy>(
    document: &Document<'a, P>,
    earlier: &[&str],
    chapters: usize,
) -> Vec<PetPhrase<'a>> {
    // A phrase is looked up by its first eight bytes, behind a filter that rules most places out.
    let head = |bytes: &[u8]| bytes.first_chunk().map(|head| u64::from_le_bytes(*head));
    let slot = |head: u64| (head.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize;
    let mut filter = [0_u64; 1 << 10];
    let mut by_head: HashMap<u64, (PetPhrase<'a>, usize)> =
        HashMap::with_capacity(document.text.len() / 8);
    for span in document.narration().filter_map(phrase_from) {
        let phrase = document.slice(&span);
        let Some(head) = head(phrase.as_bytes()) else { continue };
        filter[slot(head) / 64] |= 1 << (slot(head) % 64);
        let pet = PetPhrase { phrase, span, uses: 0, chapters: 0 };
        // The number is that of the last chapter in which the phrase was counted.
        by_head.entry(head).or_insert((pet, usize::MAX));
    }
    for (number, text) in earlier.iter().chain([&document.text]).enumerate() {
        let heads =
            text.char_indices().filter_map(|(at, _)| Some((at, head(&text.as_bytes()[at..])?)));
        for (at, head) in
            heads.filter(|&(_, head)| filter[slot(head) / 64] >> (slot(head) % 64) & 1 == 1)
        {
            if let Some((pet, last)) = by_head.get_mut(&head)
                && text.as_bytes()[at..].starts_with(pet.phrase.as_bytes())
            {
                pet.uses += 1;
                pet.chapters += usize::from(std::mem::replace(last, number) != number);
            }
        }
    }
    let mut pets: Vec<_> =
        by_head.into_values().map(|(pet, _)| pet).filter(|pet| pet.chapters >= chapters).collect();
    pets.sort_by_key(|pet| (Reverse(pet.uses), pet.span.start));
    // One long phrase shows up as several that overlap.
    let mut distinct: Vec<PetPhrase<'a>> = Vec::new();
    for pet in pets.into_iter().take(MAX_COMPARED) {
        let overlaps = |span: &Span| span.start < pet.span.end && pet.span.start < span.end;
        match distinct.iter_mut().find(|kept| overlaps(&kept.span)) {
            Some(kept) if kept.uses == pet.uses => {
                kept.span = kept.span.start.min(pet.span.start)..kept.span.end.max(pet.span.end);
                kept.phrase = document.slice(&kept.span);
            }
            Some(_) => {}
            None => distinct.push(pet),
        }
    }
    distinct.retain(|pet| !is_term(document, &pet.span));
    distinct
}

/// A Chinese habit of style has a gesture, a manner or some grammar in it. A run of nouns is the
/// name of something, which the story cannot help repeating.
fn is_term<P: Copy>(document: &Document<'_, P>, span: &Span) -> bool {
    let marks = Adverb | Adverbial | Aspect | Of | Body | Say | See | React | Simile | Tint;
    let words = document.sentence_at(span.start).into_iter().flat_map(|at| document.words_of(at));
    let mut within = words.filter(|word| span.contains(&word.span.start));
    // One character may as well be part of a name: the 之 of 魔法之源, or the 说 of 情况说明.
    let is_mark = |word: Word<'_, P>| {
        word.is(marks)
            && (word.text().chars().count() > 1
                || word.is(Aspect | Adverbial | Body)
                || (word.is(Say) && word.span.end == span.end))
    };
    document.language.is_chinese() && !within.any(is_mark)
}

/// The shortest phrase from `first` on that says enough to be noticed, and has no name in it.
fn phrase_from<P: Copy>(first: Word<'_, P>) -> Option<Span> {
    let (min_units, min_meaningful) = match first.language() {
        Language::English => (3, 2),
        Language::Japanese => (7, 5),
        _ => (4, 4),
    };
    let (mut units, mut meaningful) = (0, 0);
    for word in std::iter::once(first).chain(first.after()) {
        let is_grammar = word.is(Function | Leader | Negation);
        if word.name.is_some() || word.is(Proper | Pause | Person) || (units == 0 && is_grammar) {
            return None;
        }
        let size = units_in(word);
        units += size;
        meaningful += if is_grammar { 0 } else { size };
        if units >= min_units && meaningful >= min_meaningful {
            return Some(first.span.start..word.span.end);
        }
    }
    None
}

/// Up to `limit` passages to search the web for, from all parts of the chapter. Each has 10 to 16
/// characters, or 6 to 10 English words, and no name, since a copy would have changed the names.
pub fn distinctive_phrases<'a, P: Copy>(document: &Document<'a, P>, limit: usize) -> Vec<&'a str> {
    let sizes = if document.language == Language::English { 6..=10 } else { 10..=16 };
    let candidate = |first: Word<'_, P>| {
        let is_name = |word: &Word<'_, P>| word.name.is_some() || word.is(Proper);
        // A passage starts its clause, or follows a name.
        if first.before().next().is_some_and(|before| !is_name(&before)) {
            return None;
        }
        let words = std::iter::once(first).chain(first.after()).until(Pause);
        let (mut size, mut rarity, mut end) = (0, 0, None);
        for word in words.take_while(|word| !is_name(word)) {
            size += units_in(word);
            let text = &document.text[first.span.start..word.span.end];
            if size > *sizes.end() || !text.chars().all(|c| is_letter(c) || " '’-".contains(c)) {
                break;
            }
            rarity += usize::from(word.is_unknown());
            end = Some(word.span.end).filter(|_| sizes.contains(&size));
        }
        Some((first.span.start..end?, rarity))
    };
    let candidates: Vec<(Span, usize)> = document.words().filter_map(candidate).collect();
    let parts = candidates.chunks(candidates.len().div_ceil(limit.max(1)).max(1));
    let rarest = parts.filter_map(|part| part.iter().max_by_key(|(_, rarity)| *rarity));
    let mut seen = HashSet::default();
    rarest.map(|(span, _)| document.slice(span)).filter(|phrase| seen.insert(*phrase)).collect()
}

/// The length of a token: in words for English, where one entry may have several, and otherwise in
/// characters.
fn units_in<P: Copy>(word: Word<'_, P>) -> usize {
    match word.language() {
        Language::English => word.text().split(' ').count(),
        _ => word.text().chars().count(),
    }
}
