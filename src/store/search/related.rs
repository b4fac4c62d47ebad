//! Finding what an outline is about: the passages that share its rare words.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use super::query::{Clause, FOUND, Need};
use super::view::{Posting, View};
use super::{Analyzer, Query, Result};
use crate::prose::{Span, everyday_words, grammar_words};
use crate::story::SourceKey;
use crate::text::{Language, is_cjk};

/// Bounds the cost of a long outline.
const MAX_CUES: usize = 200;
/// In a book shorter than this, every word is rarer than it would seem.
const MIN_PASSAGES: u32 = 60;
/// A commoner term is no cue at all, and is not read to its end.
const MIN_RARITY: f32 = 0.3;
/// Nor is one that more passages have than this, however long the book.
const MAX_PASSAGES: usize = 1000;
/// A word that a text repeats is a thing in the story, where a pair that spans two words is not.
const MAX_FOR_REPEATS: f32 = 2.5;

/// The terms of an outline, each with where the book has it.
pub struct Cues<'v, 'i> {
    view: &'v View<'i>,
    analyzer: Analyzer,
    cues: Vec<Cue>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Person,
    Thing,
    Plain,
    /// A pair with a character that is mostly a preposition or the like.
    HalfGrammar,
}

struct Cue {
    term: String,
    is_person: bool,
    /// 1 if one passage of prose has it, and 0 if all do.
    rarity: f32,
    weight: f32,
    in_prose: Vec<Posting>,
    elsewhere: Vec<Posting>,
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
    /// Commoner cues do not count.
    pub rarity: f32,
    /// Of the weights of those that do: their rarity, raised for names and for words that recur.
    pub total: f32,
    pub counts_people: bool,
    /// Each passage must bring cues that no better one had.
    pub is_varied: bool,
}

impl<'i> View<'i> {
    /// `people` and `things` are where the outline has names, which no cue may reach out of.
    pub fn cues(
        &self,
        outline: &str,
        analyzer: Analyzer,
        language: Language,
        (people, things): (&[Span], &[Span]),
    ) -> Result<Cues<'_, 'i>> {
        let (all, mut cues) = (self.count.max(MIN_PASSAGES) as f32, Vec::new());
        let most = MAX_PASSAGES.min(all.powf(1.0 - MIN_RARITY) as usize);
        let mut postings = Vec::new();
        for (term, kind) in terms_of(outline, analyzer, language, (people, things)) {
            self.postings(&term, most, &mut postings)?;
            if postings.is_empty() || postings.len() > most {
                continue;
            }
            let (in_prose, elsewhere): (Vec<_>, _) =
                postings.iter().partition(|own| self.text(own.owner).key.chapter().is_some());
            let rarity = (all / in_prose.len().max(1) as f32).ln() / all.ln();
            let weight = rarity
                * match kind {
                    Kind::Person | Kind::Thing => MAX_FOR_REPEATS,
                    Kind::Plain => repeats(&postings),
                    Kind::HalfGrammar => repeats(&postings) / 2.0,
                };
            let is_person = kind == Kind::Person;
            cues.push(Cue { term, is_person, rarity, weight, in_prose, elsewhere });
        }
        Ok(Cues { view: self, analyzer, cues })
    }
}

/// How often a text that has the term has it.
fn repeats(postings: &[Posting]) -> f32 {
    let owners: HashSet<u32> = postings.iter().map(|own| own.owner).collect();
    let uses: u32 = postings.iter().map(|own| own.count).sum();
    (uses as f32 / owners.len() as f32).min(MAX_FOR_REPEATS)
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
    grammar_words(outline, language)
        .into_iter()
        .for_each(|span| kinds[span].fill(Some((Kind::HalfGrammar, 0))));
    everyday_words(outline, language).into_iter().for_each(|span| kinds[span].fill(None));
    for (spans, kind) in [(things, Kind::Thing), (people, Kind::Person)] {
        spans.iter().for_each(|span| kinds[span.clone()].fill(Some((kind, span.start + 1))));
    }
    let (mut terms, mut seen) = (Vec::new(), HashSet::default());
    analyzer.terms(outline, |term| {
        let words = &outline[term.span.clone()];
        let says_enough =
            words.contains(char::is_alphabetic) && (term.is_pair || !words.starts_with(is_cjk));
        if let (Some(first), Some(last)) = (kinds[term.span.start], kinds[term.span.end - 1])
            && first.1 == last.1
            && says_enough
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
    /// Up to `most` passages of the chapters, the best first.
    pub fn in_prose(&self, standard: &Standard, most: usize) -> Vec<Related<'i>> {
        self.related(standard, most, |cue| cue.in_prose.iter())
    }

    /// The same, of the other texts that are `wanted`.
    pub fn elsewhere(
        &self,
        standard: &Standard,
        most: usize,
        wanted: impl Fn(&SourceKey) -> bool,
    ) -> Vec<Related<'i>> {
        let is_wanted = |own: &&Posting| wanted(&self.view.text(own.owner).key);
        self.related(standard, most, |cue| cue.elsewhere.iter().filter(is_wanted))
    }

    fn related<'c, P: Iterator<Item = &'c Posting>>(
        &'c self,
        standard: &Standard,
        most: usize,
        postings: impl Fn(&'c Cue) -> P,
    ) -> Vec<Related<'i>> {
        let counts =
            |cue: &Cue| cue.rarity >= standard.rarity && (standard.counts_people || !cue.is_person);
        let mut uses: Vec<Use> = Vec::new();
        for (number, cue) in self.cues.iter().enumerate().filter(|(_, cue)| counts(cue)) {
            uses.extend(postings(cue).map(|&posting| Use { cue: number as u32, posting }));
        }
        // A stable sort keeps the order of the cues, and is quick on runs that are sorted already.
        uses.sort_by_key(|own| own.posting.passage);
        let (mut spent, mut found) = (vec![false; self.cues.len()], Vec::new());
        // Scores are positive, so their bits sort as they do. Of equals the earliest is taken,
        // which is where a thing was introduced.
        let candidate = |uses: &[Use], spent: &[bool]| {
            let score = self.worth(uses, spent, standard)?;
            let Posting { passage, owner, .. } = uses[0].posting;
            let text = self.view.text(owner);
            Some((score.to_bits(), Reverse((text.position, &text.key, passage))))
        };
        let by_passage: Vec<&[Use]> =
            uses.chunk_by(|a, b| a.posting.passage == b.posting.passage).collect();
        let candidates = by_passage.iter().enumerate();
        let mut candidates: BinaryHeap<_> =
            candidates.filter_map(|(at, uses)| Some((candidate(uses, &spent)?, at))).collect();
        while found.len() < most
            && let Some((before, at)) = candidates.pop()
        {
            // Spending a cue only lowers scores, so the best need be looked at again, and no other.
            let now = candidate(by_passage[at], &spent);
            if now != Some(before) {
                candidates.extend(now.map(|now| (now, at)));
                continue;
            }
            let mut query = Query::blank(self.analyzer);
            for own in by_passage[at] {
                let Cue { term, weight, .. } = &self.cues[own.cue as usize];
                if !std::mem::replace(&mut spent[own.cue as usize], standard.is_varied) {
                    let spellings = vec![vec![term.clone()]];
                    query.add(Clause {
                        spellings,
                        weight: *weight,
                        points: FOUND,
                        need: Need::None,
                    });
                }
            }
            let (score, Reverse((_, key, passage))) = before;
            let (score, span) = (f32::from_bits(score), self.view.passage(passage).span());
            found.push(Related { key, span, score, query });
        }
        found
    }

    /// The score of a passage, if the cues that are not spent meet the standard.
    fn worth(&self, uses: &[Use], spent: &[bool], standard: &Standard) -> Option<f32> {
        let live = uses.iter().filter(|own| !spent[own.cue as usize]);
        let (total, score) = live.fold((0.0, 0.0), |(total, score), own| {
            let weight = self.cues[own.cue as usize].weight;
            (total + weight, score + weight * (1.5 - 0.5 / own.posting.count as f32))
        });
        (total >= standard.total).then_some(score)
    }
}

/// One passage's use of one cue.
struct Use {
    cue: u32,
    posting: Posting,
}
