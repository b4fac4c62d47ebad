//! Finding what an outline is about: the passages that share its rare words.

use foldhash::{HashMap, HashSet};

use super::query::{Clause, FOUND, Need};
use super::store::Posting;
use super::view::View;
use super::{Analyzer, Query, Result};
use crate::prose::{Span, everyday_words, grammar_words};
use crate::story::SourceKey;
use crate::text::{Language, is_cjk};

/// Bounds the cost of a long outline.
const MOST_CUES: usize = 200;
/// In a book shorter than this, every word is rarer than it would seem.
const FEWEST_PASSAGES: u32 = 60;
/// A commoner term is no cue at all, and is not read to its end.
const LEAST_RARITY: f32 = 0.3;
/// A word that a text repeats is a thing in the story, where a pair that spans two words is not.
const MOST_FOR_REPEATS: f32 = 2.5;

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
    postings: Vec<Posting>,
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
        let (all, mut cues) = (self.count.max(FEWEST_PASSAGES) as f32, Vec::new());
        let most = all.powf(1.0 - LEAST_RARITY) as usize;
        for (term, kind) in terms_of(outline, analyzer, language, (people, things)) {
            let postings = self.postings(&term, most)?;
            if postings.is_empty() || postings.len() > most {
                continue;
            }
            let is_prose =
                |(passage, _): &&Posting| self.owner(*passage).text.key.chapter().is_some();
            let in_prose = postings.iter().filter(is_prose).count();
            let rarity = (all / in_prose.max(1) as f32).ln() / all.ln();
            let weight = rarity
                * match kind {
                    Kind::Person | Kind::Thing => MOST_FOR_REPEATS,
                    Kind::Plain => self.repeats(&postings),
                    Kind::HalfGrammar => self.repeats(&postings) / 2.0,
                };
            cues.push(Cue { term, is_person: kind == Kind::Person, rarity, weight, postings });
        }
        Ok(Cues { view: self, analyzer, cues })
    }

    /// How often a text that has the term has it.
    fn repeats(&self, postings: &[Posting]) -> f32 {
        let mut owners: Vec<u32> =
            postings.iter().map(|(at, _)| self.owners[*at as usize]).collect();
        owners.dedup();
        owners.sort_unstable();
        owners.dedup();
        let uses: u32 = postings.iter().map(|(_, count)| count).sum();
        (uses as f32 / owners.len() as f32).min(MOST_FOR_REPEATS)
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
    let step = plain.len().div_ceil(MOST_CUES).max(1);
    named.into_iter().take(MOST_CUES / 2).chain(plain.into_iter().step_by(step)).collect()
}

impl<'i> Cues<'_, 'i> {
    /// Up to `most` passages of the texts that are `wanted`, the best first.
    pub fn related(
        &self,
        standard: &Standard,
        most: usize,
        wanted: impl Fn(&SourceKey) -> bool,
    ) -> Vec<Related<'i>> {
        let view = self.view;
        let is_wanted: Vec<bool> = view.texts.iter().map(|seen| wanted(&seen.text.key)).collect();
        let counts =
            |cue: &Cue| cue.rarity >= standard.rarity && (standard.counts_people || !cue.is_person);
        let mut shared: HashMap<u32, Vec<(usize, u32)>> = HashMap::default();
        for (number, cue) in self.cues.iter().enumerate().filter(|(_, cue)| counts(cue)) {
            for &(passage, count) in &cue.postings {
                if is_wanted[view.owners[passage as usize] as usize] {
                    shared.entry(passage).or_default().push((number, count));
                }
            }
        }
        let (mut spent, mut found) = (vec![false; self.cues.len()], Vec::new());
        while found.len() < most {
            let worth = |uses: &[(usize, u32)]| {
                let live = uses.iter().filter(|(cue, _)| !spent[*cue]);
                let (total, score) = live.fold((0.0, 0.0), |(total, score), &(cue, count)| {
                    let cue = &self.cues[cue];
                    (total + cue.weight, score + cue.weight * (1.5 - 0.5 / count as f32))
                });
                (total >= standard.total).then_some::<f32>(score)
            };
            // Of equals the earliest, which is where a thing was introduced.
            let order = |passage: u32| {
                let text = view.owner(passage).text;
                (text.position, &text.key, view.passage(passage).span().start)
            };
            let scored = shared.iter().filter_map(|(passage, uses)| Some((worth(uses)?, *passage)));
            let best =
                scored.max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| order(b.1).cmp(&order(a.1))));
            let Some((score, passage)) = best else { break };
            let uses = shared.remove(&passage).unwrap_or_default();
            let mut query = Query::blank(self.analyzer);
            for (number, _) in uses {
                let cue = &self.cues[number];
                if !std::mem::replace(&mut spent[number], standard.is_varied) {
                    let spellings = vec![vec![cue.term.clone()]];
                    query.add(Clause {
                        spellings,
                        weight: cue.weight,
                        points: FOUND,
                        need: Need::None,
                    });
                }
            }
            let (key, span) = (&view.owner(passage).text.key, view.passage(passage).span());
            found.push(Related { key, span, score, query });
        }
        found
    }
}
