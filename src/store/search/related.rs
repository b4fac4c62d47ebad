//! Finding what an outline is about: the passages that share its rare words.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use super::query::{Clause, Need, POINTS_TO_MATCH};
use super::ranking::rank;
use super::view::{Posting, Postings, TextPosting, View};
use super::{Analyzer, Error, Query, Result};
use crate::prose::{Span, everyday_words, grammar_words};
use crate::story::SourceKey;
use crate::text::{Language, is_cjk};

/// Bounds the cost of a long outline.
const MAX_CUES: usize = 200;
/// A shorter book counts as this long, or none of its words would be rare.
const MIN_PASSAGES: u32 = 60;
/// A more common term is not a cue.
const MIN_RARITY: f32 = 0.3;
/// A term in more passages than this is not a cue, however long the book is.
const MAX_PASSAGES: usize = 1000;
/// The most that repeats multiply a weight by. Texts repeat real words, but seldom a pair of
/// characters that spans two words.
const MAX_BOOST: f32 = 2.5;

/// The rare terms of an outline (its cues), and the texts that have them.
pub struct Cues<'v, 'i> {
    view: &'v View<'i>,
    analyzer: Analyzer,
    cues: Vec<Cue<'v>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Person,
    Thing,
    Plain,
    /// A pair with a character that is mostly a preposition or the like.
    HalfGrammar,
}

struct Cue<'v> {
    postings: Postings<'v>,
    is_person: bool,
    /// 1 if one passage of prose has it, and 0 if all do.
    rarity: f32,
    weight: f32,
    /// The numbers of the chapters that have it, and of the other texts.
    in_prose: Vec<u32>,
    elsewhere: Vec<u32>,
}

pub struct Related<'i> {
    pub key: &'i SourceKey,
    pub span: Span,
    /// About 1 for one very rare word that is used once, which may well be chance.
    pub score: f32,
    /// The cues that led to it, for an excerpt.
    pub query: Query,
}

/// What a passage must share with the outline.
pub struct Standard {
    /// Cues that are less rare than this do not count.
    pub rarity: f32,
    /// The minimum sum of weights. A cue's weight is its rarity, raised for names and repeats.
    pub total: f32,
    pub counts_people: bool,
    /// Each passage must bring cues that no better one had.
    pub is_varied: bool,
}

impl<'i> View<'i> {
    /// `people` and `things` are the spans of names in the outline. No cue crosses the edge of one.
    pub fn cues(
        &self,
        outline: &str,
        analyzer: Analyzer,
        language: Language,
        (people, things): (&[Span], &[Span]),
    ) -> Result<Cues<'_, 'i>> {
        let total = self.totals.passages.max(MIN_PASSAGES) as f32;
        let max_passages = MAX_PASSAGES.min(total.powf(1.0 - MIN_RARITY) as usize);
        let passages = |texts: &[TextPosting]| texts.iter().map(|text| text.passages).sum::<u32>();
        let mut cues = Vec::new();
        let mut texts = Vec::new();
        for (term, kind) in terms_of(outline, analyzer, language, (people, things)) {
            let postings = self.look_up(&term)?;
            postings.in_texts(max_passages, &mut texts)?;
            if texts.is_empty() || passages(&texts) as usize > max_passages {
                continue;
            }
            let count: u32 = texts.iter().map(|text| text.count).sum();
            let repeats = (count as f32 / texts.len() as f32).min(MAX_BOOST);
            let boost = match kind {
                Kind::Person | Kind::Thing => MAX_BOOST,
                Kind::Plain => repeats,
                Kind::HalfGrammar => repeats / 2.0,
            };
            let (in_prose, elsewhere): (Vec<_>, _) =
                texts.iter().partition(|posting| self.text(posting.text).key.chapter().is_some());
            let rarity = (total / passages(&in_prose).max(1) as f32).ln() / total.ln();
            let [in_prose, elsewhere] = [in_prose, elsewhere]
                .map(|texts| texts.iter().map(|posting| posting.text).collect());
            let is_person = kind == Kind::Person;
            let weight = rarity * boost;
            cues.push(Cue { postings, is_person, rarity, weight, in_prose, elsewhere });
        }
        Ok(Cues { view: self, analyzer, cues })
    }
}

/// The outline's words and pairs, up to a bound: names first, and the rest from all over it.
fn terms_of(
    outline: &str,
    analyzer: Analyzer,
    language: Language,
    (people, things): (&[Span], &[Span]),
) -> Vec<(String, Kind)> {
    // For each byte, its kind and the start of its name. Everyday words have none.
    let mut kinds = vec![Some((Kind::Plain, 0)); outline.len()];
    for span in grammar_words(outline, language) {
        kinds[span].fill(Some((Kind::HalfGrammar, 0)));
    }
    for span in everyday_words(outline, language) {
        kinds[span].fill(None);
    }
    for (spans, kind) in [(things, Kind::Thing), (people, Kind::Person)] {
        spans.iter().for_each(|span| kinds[span.clone()].fill(Some((kind, span.start + 1))));
    }
    let mut terms = Vec::new();
    let mut seen = HashSet::default();
    analyzer.terms(outline, |term| {
        let words = &outline[term.span.clone()];
        let is_word_or_pair =
            words.contains(char::is_alphabetic) && (term.is_pair || !words.starts_with(is_cjk));
        if let (Some(first), Some(last)) = (kinds[term.span.start], kinds[term.span.end - 1])
            && first.1 == last.1
            && is_word_or_pair
            && seen.insert(term.text.to_owned())
        {
            terms.push((term.text.to_owned(), first.0.max(last.0)));
        }
    });
    let (named, plain): (Vec<_>, Vec<_>) =
        terms.into_iter().partition(|(_, kind)| *kind < Kind::Plain);
    let step = plain.len().div_ceil(MAX_CUES).max(1);
    named.into_iter().take(MAX_CUES / 2).chain(plain.into_iter().step_by(step)).collect()
}

impl<'i> Cues<'_, 'i> {
    /// Up to `limit` passages of the chapters, the best first.
    pub fn in_prose(&self, standard: &Standard, limit: usize) -> Result<Vec<Related<'i>>> {
        self.related(standard, limit, |cue| cue.in_prose.clone())
    }

    /// The same for the other texts that are `wanted`.
    pub fn elsewhere(
        &self,
        standard: &Standard,
        limit: usize,
        wanted: impl Fn(&SourceKey) -> bool,
    ) -> Result<Vec<Related<'i>>> {
        let is_wanted = |text: &u32| wanted(&self.view.text(*text).key);
        self.related(standard, limit, |cue| {
            cue.elsewhere.iter().copied().filter(is_wanted).collect()
        })
    }

    fn related(
        &self,
        standard: &Standard,
        limit: usize,
        texts_of: impl Fn(&Cue<'_>) -> Vec<u32>,
    ) -> Result<Vec<Related<'i>>> {
        let mut matches = Vec::new();
        for (number, cue) in self.cues.iter().enumerate() {
            if cue.rarity >= standard.rarity && (standard.counts_people || !cue.is_person) {
                let postings = cue.postings.in_passages(&texts_of(cue))?;
                let cue = number as u32;
                matches.extend(postings.into_iter().map(|posting| Match { cue, posting }));
            }
        }
        // A stable sort keeps the order of the cues, and is quick on runs that are sorted already.
        matches.sort_by_key(|found| found.posting.place());
        let by_passage: Vec<&[Match]> =
            matches.chunk_by(|a, b| a.posting.place() == b.posting.place()).collect();
        // A tie goes to the earliest passage, which is where a thing was introduced.
        let candidate = |index: usize, used: &[bool]| {
            let score = self.score(by_passage[index], used, standard)?;
            let text = self.view.text(by_passage[index][0].posting.text);
            Some((rank(score, text.position, &text.key), Reverse(index)))
        };
        let mut used = vec![false; self.cues.len()];
        let mut candidates: BinaryHeap<_> =
            (0..by_passage.len()).filter_map(|index| candidate(index, &used)).collect();
        let mut related = Vec::new();
        while related.len() < limit
            && let Some(best @ ((score, Reverse((_, key))), Reverse(index))) = candidates.pop()
        {
            // Using up a cue only lowers scores, so only the best needs to be scored again.
            let rescored = candidate(index, &used);
            if rescored != Some(best) {
                candidates.extend(rescored);
                continue;
            }
            let mut query = Query::blank(self.analyzer);
            for found in by_passage[index] {
                let cue = &self.cues[found.cue as usize];
                if !std::mem::replace(&mut used[found.cue as usize], standard.is_varied) {
                    query.add(Clause {
                        spellings: vec![vec![cue.postings.term().to_owned()]],
                        weight: cue.weight,
                        points: POINTS_TO_MATCH,
                        need: Need::None,
                    });
                }
            }
            let Posting { text, passage, .. } = by_passage[index][0].posting;
            let span = self.view.passages(text).get(passage as usize).ok_or(Error::Damaged)?.span();
            related.push(Related { key, span, score: f32::from_bits(score), query });
        }
        Ok(related)
    }

    /// The score of a passage, if its cues that are not used up meet the standard.
    fn score(&self, matches: &[Match], used: &[bool], standard: &Standard) -> Option<f32> {
        let (mut total, mut score) = (0.0, 0.0);
        for found in matches.iter().filter(|found| !used[found.cue as usize]) {
            let weight = self.cues[found.cue as usize].weight;
            total += weight;
            score += weight * (1.5 - 0.5 / found.posting.count as f32);
        }
        (total >= standard.total).then_some(score)
    }
}

/// One cue in one passage.
struct Match {
    cue: u32,
    posting: Posting,
}
