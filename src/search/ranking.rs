//! BM25 over a text as a whole, added to that of its best passages.

use std::cmp::Ordering;
use std::ops::Range;

use foldhash::HashMap;

use super::query::{Clause, FOUND, Need};
use super::store::Posting;
use super::view::View;
use super::{Near, Query, Result};
use crate::prose::Span;
use crate::story::{Position, SourceKey, SourceKind};

const PASSAGE: Bm25 = Bm25 { saturation: 1.2, length_effect: 0.75 };
/// A chapter that keeps returning to a word is about it, so repeats count for longer.
const WHOLE: Bm25 = Bm25 { saturation: 5.0, length_effect: 0.6 };
const BEST_PASSAGES: [f32; 3] = [1.0, 0.5, 0.25];
/// What the nearest text in meaning gains, where the best by words has 1.
const MEANING_WEIGHT: f32 = 0.25;

struct Bm25 {
    saturation: f32,
    length_effect: f32,
}

impl Bm25 {
    fn damping(&self, length: u32, usual: f32) -> f32 {
        self.saturation * (1.0 - self.length_effect + self.length_effect * length as f32 / usual)
    }

    fn gain(&self, count: u32, damping: f32) -> f32 {
        count as f32 * (self.saturation + 1.0) / (count as f32 + damping)
    }
}

pub struct Ranked<'i> {
    pub key: &'i SourceKey,
    pub score: f32,
    /// The passage that is nearest in meaning.
    pub nearest: Option<Span>,
    /// The passages that have a word of the query, the best first.
    best: [Option<u32>; BEST_PASSAGES.len()],
    position: Position,
}

#[derive(Clone, Copy)]
struct PassageTally {
    score: f32,
    damping: f32,
    owner: u32,
    points: u8,
}

#[derive(Clone, Copy, Default)]
struct TextTally {
    score: f32,
    /// Of the clause in hand.
    uses: u32,
    required: u32,
    expected: u32,
}

impl<'i> View<'i> {
    /// Every text that the query finds, the best first.
    pub fn rank(&self, query: &Query) -> Result<Vec<Ranked<'i>>> {
        let (usual_passage, dampings) = self.measures();
        let mut passages: Vec<PassageTally> = Vec::with_capacity(self.owners.len());
        for stretch in self.passages() {
            let owned = stretch.iter().zip(&self.owners[passages.len()..]);
            passages.extend(owned.map(|(passage, &owner)| PassageTally {
                score: 0.0,
                damping: PASSAGE.damping(passage.length, usual_passage),
                owner,
                points: 0,
            }));
        }
        let mut texts = vec![TextTally::default(); self.texts.len()];
        for clause in &query.clauses {
            let postings = self.matches(clause)?;
            if postings.is_empty() {
                continue;
            }
            let (all, some) = (self.count as f32, postings.len() as f32);
            let weight = clause.weight * (1.0 + (all - some + 0.5) / (some + 0.5)).ln();
            for (passage, count) in postings {
                let tally = &mut passages[passage as usize];
                tally.score += weight * PASSAGE.gain(count, tally.damping);
                tally.points = tally.points.saturating_add(clause.points);
                texts[tally.owner as usize].uses += count;
            }
            for (tally, damping) in texts.iter_mut().zip(&dampings).filter(|(own, _)| own.uses > 0)
            {
                tally.score += weight * WHOLE.gain(std::mem::take(&mut tally.uses), *damping);
                tally.required += u32::from(clause.need == Need::Required);
                tally.expected += u32::from(clause.need == Need::Expected);
            }
        }
        let count = |need| query.clauses.iter().filter(|clause| clause.need == need).count() as u32;
        let (required, expected) = (count(Need::Required), count(Need::Expected).div_ceil(2));
        let mut ranked = Vec::new();
        for (seen, tally) in self.texts.iter().zip(texts) {
            if tally.score == 0.0 || tally.required < required || tally.expected < expected {
                continue;
            }
            let best = best_of(&passages, seen.passages.clone());
            let bonus = best.iter().zip(BEST_PASSAGES).map(|((score, _), share)| score * share);
            ranked.extend(best[0].1.map(|_| Ranked {
                key: &seen.text.key,
                score: tally.score + bonus.sum::<f32>(),
                nearest: None,
                best: best.map(|(_, number)| number),
                position: seen.text.position,
            }));
        }
        ranked.sort_unstable_by(by_rank);
        Ok(ranked)
    }

    /// The passages that have a word of the query, the best first.
    pub fn best_passages(&self, ranked: &Ranked<'_>) -> Vec<Span> {
        ranked.best.iter().flatten().map(|&number| self.passage(number).span()).collect()
    }

    /// The usual length of a passage, and each text's damping against others of its kind.
    fn measures(&self) -> (f32, Vec<f32>) {
        let kind = |key: &SourceKey| key.kind().map_or(0, |kind| kind as usize);
        let mut kinds = [(0_u64, 0_u32); <SourceKind as strum::VariantArray>::VARIANTS.len()];
        for seen in &self.texts {
            let (length, count) = &mut kinds[kind(&seen.text.key)];
            (*length, *count) = (*length + u64::from(seen.length), *count + 1);
        }
        let mean = |length: u64, count: u32| (length as f32 / count.max(1) as f32).max(1.0);
        let usual = kinds.map(|(length, count)| mean(length, count));
        let dampings =
            self.texts.iter().map(|seen| WHOLE.damping(seen.length, usual[kind(&seen.text.key)]));
        (mean(kinds.iter().map(|(length, _)| length).sum(), self.count), dampings.collect())
    }

    fn matches(&self, clause: &Clause) -> Result<Vec<Posting>> {
        if let [spelling] = &clause.spellings[..]
            && let [term] = &spelling[..]
        {
            return self.postings(term, usize::MAX);
        }
        let (mut most, mut counts) = (vec![0; self.owners.len()], vec![0; self.owners.len()]);
        for spelling in &clause.spellings {
            let Some((first, rest)) = spelling.split_first() else { continue };
            let mut shared = self.postings(first, usize::MAX)?;
            for term in rest {
                counts.fill(0);
                self.postings(term, usize::MAX)?
                    .into_iter()
                    .for_each(|(at, count)| counts[at as usize] = count);
                shared.iter_mut().for_each(|(at, count)| *count = counts[*at as usize].min(*count));
            }
            shared
                .into_iter()
                .for_each(|(at, count)| most[at as usize] = count.max(most[at as usize]));
        }
        Ok((0..).zip(most).filter(|(_, count)| *count > 0).collect())
    }
}

/// The scores and numbers of the best of one text's passages. Of equals the earliest.
fn best_of(all: &[PassageTally], own: Range<u32>) -> [(f32, Option<u32>); BEST_PASSAGES.len()] {
    let mut best = [(0.0, None); BEST_PASSAGES.len()];
    for number in own {
        let PassageTally { score, points, .. } = all[number as usize];
        if points >= FOUND && score > best[best.len() - 1].0 {
            let mut moving = (score, Some(number));
            for place in best.iter_mut().skip_while(|(better, _)| *better >= score) {
                std::mem::swap(place, &mut moving);
            }
        }
    }
    best
}

/// Adds nearness in meaning to the scores by words. `admits_others`: it may also find texts.
pub fn fuse<'i>(ranked: &mut Vec<Ranked<'i>>, near: Vec<Near<'i>>, admits_others: bool) {
    let best = ranked.first().map_or(1.0, |first| first.score);
    let places: HashMap<&SourceKey, usize> = ranked.iter().map(|own| own.key).zip(0..).collect();
    for Near { key, position, span, closeness } in near {
        let (score, nearest) = (best * MEANING_WEIGHT * closeness, Some(span));
        match places.get(key) {
            Some(&place) => {
                ranked[place].score += score;
                ranked[place].nearest = nearest;
            }
            None if admits_others => {
                ranked.push(Ranked { key, score, best: Default::default(), nearest, position });
            }
            None => {}
        }
    }
    ranked.sort_unstable_by(by_rank);
}

/// Equals go in story order, so that the result does not depend on how the index is laid out.
fn by_rank(a: &Ranked<'_>, b: &Ranked<'_>) -> Ordering {
    b.score.total_cmp(&a.score).then_with(|| (a.position, a.key).cmp(&(b.position, b.key)))
}
