//! Ranking. A text scores its BM25 as a whole, plus that of its best passages.
//!
//! How often each text has each term is cheap to read, and gives an upper bound on its score.
//! Passages cost more, so texts are scored in the order of their bounds, and only until the best
//! score beats every bound that is left.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use strum::VariantArray;

use super::index::Size;
use super::query::{Clause, Need, POINTS_TO_MATCH};
use super::view::{Posting, Postings, TextPosting, View};
use super::{Near, Query, Result};
use crate::prose::Span;
use crate::story::{Position, SourceKey, SourceKind};

const PASSAGE: Bm25 = Bm25 { saturation: 1.2, length_effect: 0.75 };
/// A chapter that keeps returning to a word is about it, so repeats count for longer.
const WHOLE: Bm25 = Bm25 { saturation: 5.0, length_effect: 0.6 };
/// How much of their scores a text's best passages add to it.
const PASSAGE_SHARES: [f32; 3] = [1.0, 0.5, 0.25];
/// The sum of the shares of no, one, two and three passages.
const SHARE_SUMS: [f32; 4] = {
    let [first, second, third] = PASSAGE_SHARES;
    [0.0, first, first + second, first + second + third]
};
/// What the nearest text in meaning gains, as a share of the best score by words.
const MEANING_WEIGHT: f32 = 0.25;
/// Keeps a bound above its score in spite of rounding.
const BOUND_MARGIN: f32 = 1.001;
/// How many texts are scored first.
const FIRST_BATCH: usize = 32;
/// Bounds cannot separate thousands of texts that are much alike. Once this many matches have been
/// scored for each hit that is wanted, they go ahead of the rest. This is the only inexact step.
const MAX_SCORED_PER_HIT: usize = 25;
/// A search for fewer hits works as hard as one for this many, and so finds the same first ones.
const MIN_HITS: usize = 10;

struct Bm25 {
    saturation: f32,
    length_effect: f32,
}

impl Bm25 {
    fn damping(&self, length: u32, mean: f32) -> f32 {
        self.saturation * (1.0 - self.length_effect + self.length_effect * length as f32 / mean)
    }

    fn gain(&self, count: u32, damping: f32) -> f32 {
        count as f32 * (self.saturation + 1.0) / (count as f32 + damping)
    }
}

pub struct Ranked<'i> {
    pub key: &'i SourceKey,
    pub score: f32,
    /// The best passages that match the query, the best first.
    pub passages: Vec<Span>,
    /// The passage that is nearest in meaning.
    pub nearest: Option<Span>,
    position: Position,
}

/// Greater is better. Ties go in story order, so the layout of the index does not matter.
pub(super) type Rank<'i> = (u32, Reverse<(Position, &'i SourceKey)>);

/// Scores are positive, so their bits sort as they do.
pub(super) fn rank(score: f32, position: Position, key: &SourceKey) -> Rank<'_> {
    (score.to_bits(), Reverse((position, key)))
}

/// The texts that match a query, the best first. It scores only as far as it is read.
pub struct Ranking<'v, 'i> {
    view: &'v View<'i>,
    clauses: Vec<WeightedClause<'v>>,
    /// By kind, since a text is measured against others of its kind.
    mean_lengths: [f32; SourceKind::VARIANTS.len()],
    mean_passage_length: f32,
    /// The bits of each text's bound, and its number.
    unscored: BinaryHeap<(u32, u32)>,
    /// The matches that were scored and not returned yet, the best last.
    scored: Vec<Ranked<'i>>,
    pub(super) scored_count: usize,
    hits: usize,
}

struct WeightedClause<'v> {
    weight: f32,
    points: u8,
    source: Source<'v>,
}

enum Source<'v> {
    Term(Postings<'v>),
    /// A clause of several terms, whose passages had to be read to count it.
    Passages(Vec<Posting>),
}

/// What is known of a text before its passages are read.
#[derive(Clone, Copy, Default)]
pub(super) struct Estimate {
    bound: f32,
    /// Both are 0 until a clause matches the text. They are kept here because reading the text's
    /// size again for every clause would miss the cache.
    whole_damping: f32,
    passage_damping: f32,
    points: u8,
    required: u16,
    expected: u16,
}

impl Estimate {
    /// At best, all the repeats of a term are in a passage as short as the text's shortest.
    fn max_gain(&self, TextPosting { count, passages, .. }: TextPosting) -> f32 {
        let shares = SHARE_SUMS[(passages as usize).min(PASSAGE_SHARES.len())];
        WHOLE.gain(count, self.whole_damping)
            + shares * PASSAGE.gain(count - passages + 1, self.passage_damping)
    }
}

impl<'i> View<'i> {
    /// Texts that are `near` in meaning gain score, and need no word unless the query has a phrase.
    /// `hits` is how many results the caller expects to read. It can read all of them.
    pub fn rank<'v>(
        &'v self,
        query: &Query,
        near: Vec<Near<'i>>,
        hits: usize,
    ) -> Result<Ranking<'v, 'i>> {
        // Any number of the best texts may turn out to lack a phrase.
        let hits = if query.has_phrases() { usize::MAX } else { hits.max(MIN_HITS) };
        let mut ranking = Ranking {
            view: self,
            clauses: Vec::new(),
            mean_lengths: self.totals.mean_lengths(),
            mean_passage_length: self.totals.mean_passage_length(),
            unscored: BinaryHeap::new(),
            scored: Vec::new(),
            scored_count: 0,
            hits,
        };
        ranking.estimate(query)?;
        if !near.is_empty() {
            ranking.add_meaning(near, !query.has_phrases())?;
        }
        Ok(ranking)
    }

    /// Replaces `texts` with those that match the clause.
    fn read_clause(&self, clause: &Clause, texts: &mut Vec<TextPosting>) -> Result<Source<'_>> {
        if let [spelling] = &clause.spellings[..]
            && let [term] = &spelling[..]
        {
            let postings = self.look_up(term)?;
            postings.in_texts(usize::MAX, texts)?;
            return Ok(Source::Term(postings));
        }
        let mut passages = Vec::new();
        for spelling in &clause.spellings {
            passages.extend(self.passages_with_all(spelling)?);
        }
        // A passage counts once, by the spelling that it has most often.
        passages.sort_by_key(|posting| (posting.place(), Reverse(posting.count)));
        passages.dedup_by_key(|posting| posting.place());
        texts.clear();
        texts.extend(passages.chunk_by(|a, b| a.text == b.text).map(|postings| TextPosting {
            text: postings[0].text,
            count: postings.iter().map(|posting| posting.count).sum(),
            passages: postings.len() as u32,
        }));
        Ok(Source::Passages(passages))
    }

    /// Each passage has the count of the term that it has least often.
    pub(super) fn passages_with_all(&self, terms: &[String]) -> Result<Vec<Posting>> {
        let mut terms = terms.iter().map(|term| self.look_up(term)).collect::<Result<Vec<_>>>()?;
        terms.sort_by_key(Postings::stored_count);
        let Some((rarest, others)) = terms.split_first() else { return Ok(Vec::new()) };
        let mut found = Vec::new();
        rarest.in_texts(usize::MAX, &mut found)?;
        let mut texts: Vec<u32> = found.iter().map(|posting| posting.text).collect();
        let mut shared = rarest.in_passages(&texts)?;
        for term in others {
            let mut postings = term.in_passages(&texts)?.into_iter().peekable();
            shared.retain_mut(|kept| {
                while postings.next_if(|posting| posting.place() < kept.place()).is_some() {}
                let same = postings.next_if(|posting| posting.place() == kept.place());
                kept.count = same.map_or(0, |posting| posting.count.min(kept.count));
                kept.count > 0
            });
            texts = shared.iter().map(|posting| posting.text).collect();
            texts.dedup();
        }
        Ok(shared)
    }
}

impl<'i> Ranking<'_, 'i> {
    /// Weighs the clauses, and bounds the score of every text that may match.
    fn estimate(&mut self, query: &Query) -> Result<()> {
        let view = self.view;
        let mut estimates = view.index.estimates.take();
        estimates.clear();
        estimates.resize(view.number_limit(), Estimate::default());
        let mut texts = Vec::new();
        for clause in &query.clauses {
            let source = view.read_clause(clause, &mut texts)?;
            let matching = texts.iter().map(|posting| posting.passages).sum::<u32>() as f32;
            let rarity = 1.0 + (view.totals.passages as f32 - matching + 0.5) / (matching + 0.5);
            let weight = clause.weight * rarity.ln();
            for &posting in &texts {
                let estimate = &mut estimates[posting.text as usize];
                if estimate.whole_damping == 0.0 {
                    let size = view.size(posting.text);
                    estimate.whole_damping = self.whole_damping(size);
                    estimate.passage_damping =
                        PASSAGE.damping(size.shortest_passage, self.mean_passage_length);
                }
                estimate.bound += weight * estimate.max_gain(posting);
                estimate.points = estimate.points.saturating_add(clause.points);
                estimate.required += u16::from(clause.need == Need::Required);
                estimate.expected += u16::from(clause.need == Need::Expected);
            }
            self.clauses.push(WeightedClause { weight, points: clause.points, source });
        }
        let count = |need| query.clauses.iter().filter(|clause| clause.need == need).count();
        let required = count(Need::Required);
        let expected = count(Need::Expected).div_ceil(2);
        let candidates = (0..).zip(&estimates).filter(|(_, estimate)| {
            estimate.points >= POINTS_TO_MATCH
                && usize::from(estimate.required) >= required
                && usize::from(estimate.expected) >= expected
        });
        let bounds = candidates
            .map(|(number, estimate)| ((estimate.bound * BOUND_MARGIN).to_bits(), number));
        self.unscored = bounds.collect();
        view.index.estimates.set(estimates);
        Ok(())
    }

    fn whole_damping(&self, size: Size) -> f32 {
        WHOLE.damping(size.length, self.mean_lengths[usize::from(size.kind)])
    }

    /// Scores batches until the best text that is left is the last of `scored`.
    fn settle(&mut self) -> Result<()> {
        while let Some(&(bound, _)) = self.unscored.peek() {
            let max_scored = self.hits.saturating_mul(MAX_SCORED_PER_HIT);
            let is_capped = self.scored_count >= max_scored;
            if self.scored.last().is_some_and(|best| is_capped || best.score.to_bits() > bound) {
                break;
            }
            // Each batch goes through every term's postings. So once there are enough hits, one batch
            // takes all the texts that may still beat them.
            let batch = match self.scored.iter().nth_back(self.hits) {
                Some(last) => self.take_best(max_scored - self.scored_count, last.score.to_bits()),
                None => self.take_best(self.scored_count.max(FIRST_BATCH), 0),
            };
            self.score_batch(batch)?;
        }
        Ok(())
    }

    /// Up to `count` unscored texts with the highest bounds, none below `min_bound`. Ties go in story
    /// order, as in [`Rank`].
    fn take_best(&mut self, count: usize, min_bound: u32) -> Vec<u32> {
        let mut best: Vec<(u32, u32)> = Vec::with_capacity(count);
        while let Some(&(bound, _)) = self.unscored.peek()
            && bound >= min_bound
            && (best.len() < count || best.last().is_some_and(|last| last.0 == bound))
        {
            best.extend(self.unscored.pop());
        }
        if best.len() > count {
            best.select_nth_unstable_by_key(count, |&(bound, number)| {
                let text = self.view.text(number);
                Reverse(rank(f32::from_bits(bound), text.position, &text.key))
            });
            self.unscored.extend(best.drain(count..));
        }
        best.into_iter().map(|(_, number)| number).collect()
    }

    fn score_batch(&mut self, mut texts: Vec<u32>) -> Result<()> {
        texts.sort_unstable();
        let read = self.clauses.iter().map(|clause| match &clause.source {
            Source::Term(postings) => postings.in_passages(&texts),
            Source::Passages(all) => {
                Ok(texts.iter().flat_map(|&text| postings_in(all, text)).copied().collect())
            }
        });
        let postings = read.collect::<Result<Vec<_>>>()?;
        let mut unread: Vec<&[Posting]> = postings.iter().map(Vec::as_slice).collect();
        for number in texts {
            if let Some(ranked) = self.score(number, &mut unread) {
                self.scored.push(ranked);
                self.scored_count += 1;
            }
        }
        self.sort();
        Ok(())
    }

    /// Takes the text's postings off the front of each clause's list. `None` if no passage matches.
    fn score(&self, number: u32, postings: &mut [&[Posting]]) -> Option<Ranked<'i>> {
        let text = self.view.text(number);
        let passages = self.view.passages(number);
        let mut tallies: Vec<(f32, u8, _)> = passages.iter().map(|p| (0.0, 0, p)).collect();
        let mut whole = 0.0;
        for (clause, postings) in self.clauses.iter().zip(postings) {
            let mut count = 0;
            while postings.first().is_some_and(|posting| posting.text == number) {
                let posting = postings.split_off_first()?;
                let (score, points, passage) = tallies.get_mut(posting.passage as usize)?;
                let damping = PASSAGE.damping(passage.length, self.mean_passage_length);
                *score += clause.weight * PASSAGE.gain(posting.count, damping);
                *points = points.saturating_add(clause.points);
                count += posting.count;
            }
            whole += clause.weight * WHOLE.gain(count, self.whole_damping(text.size));
        }
        tallies.retain(|(_, points, _)| *points >= POINTS_TO_MATCH);
        tallies.sort_by(|a, b| b.0.total_cmp(&a.0));
        tallies.truncate(PASSAGE_SHARES.len());
        let bonus = tallies.iter().zip(PASSAGE_SHARES).map(|((score, ..), share)| score * share);
        (!tallies.is_empty()).then(|| Ranked {
            key: &text.key,
            score: whole + bonus.sum::<f32>(),
            passages: tallies.iter().map(|(.., passage)| passage.span()).collect(),
            nearest: None,
            position: text.position,
        })
    }

    /// Adds nearness in meaning to the scores by words.
    fn add_meaning(&mut self, near: Vec<Near<'i>>, adds_texts: bool) -> Result<()> {
        let is_near = |(_, number): &(_, u32)| near.iter().any(|near| near.text == *number);
        let (batch, rest): (Vec<_>, _) = self.unscored.drain().partition(is_near);
        self.unscored = rest.into();
        self.score_batch(batch.into_iter().map(|(_, number)| number).collect())?;
        self.settle()?;
        let best = self.scored.last().map_or(1.0, |best| best.score);
        for Near { key, text, span, closeness } in near {
            let score = best * MEANING_WEIGHT * closeness;
            let nearest = Some(span);
            if let Some(ranked) = self.scored.iter_mut().find(|ranked| ranked.key == key) {
                ranked.score += score;
                ranked.nearest = nearest;
            } else if adds_texts {
                let position = self.view.text(text).position;
                self.scored.push(Ranked { key, score, passages: Vec::new(), nearest, position });
            }
        }
        self.sort();
        Ok(())
    }

    fn sort(&mut self) {
        self.scored.sort_by_key(|ranked| rank(ranked.score, ranked.position, ranked.key));
    }
}

impl<'i> Iterator for Ranking<'_, 'i> {
    type Item = Result<Ranked<'i>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.settle().map(|()| self.scored.pop()).transpose()
    }
}

fn postings_in(sorted: &[Posting], text: u32) -> impl Iterator<Item = &Posting> {
    let start = sorted.partition_point(|posting| posting.text < text);
    sorted[start..].iter().take_while(move |posting| posting.text == text)
}
