//! BM25 over a text as a whole, added to that of its best passages.

use std::cmp::Ordering;
use std::ops::Range;

use foldhash::HashMap;

use super::query::{Clause, FOUND, Need};
use super::view::{Posting, View};
use super::{Near, Query, Result};
use crate::prose::Span;
use crate::story::{Position, SourceKey};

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
    points: u8,
}

#[derive(Clone, Copy, Default)]
struct TextTally {
    score: f32,
    /// 0 until a clause matches the text.
    damping: f32,
    required: u16,
    expected: u16,
}

impl<'i> View<'i> {
    /// Every text that the query finds, in no order.
    pub fn rank(&self, query: &Query) -> Result<Vec<Ranked<'i>>> {
        let (passages, texts) = self.tally(query)?;
        let count = |need| query.clauses.iter().filter(|clause| clause.need == need).count();
        let (required, expected) = (count(Need::Required), count(Need::Expected).div_ceil(2));
        let mut ranked = Vec::new();
        for (owner, tally) in (0..).zip(texts).filter(|(_, tally)| tally.score > 0.0) {
            if usize::from(tally.required) < required || usize::from(tally.expected) < expected {
                continue;
            }
            let (text, best) = (self.text(owner), best_of(&passages, self.passages_of(owner)));
            let bonus = best.iter().zip(BEST_PASSAGES).map(|((score, _), share)| score * share);
            ranked.extend(best[0].1.map(|_| Ranked {
                key: &text.key,
                score: tally.score + bonus.sum::<f32>(),
                nearest: None,
                best: best.map(|(_, number)| number),
                position: text.position,
            }));
        }
        Ok(ranked)
    }

    /// The passages that have a word of the query, the best first.
    pub fn best_passages(&self, ranked: &Ranked<'_>) -> Vec<Span> {
        ranked.best.iter().flatten().map(|&number| self.passage(number).span()).collect()
    }

    /// What each passage and each text gains from the clauses.
    fn tally(&self, query: &Query) -> Result<(Vec<PassageTally>, Vec<TextTally>)> {
        let mean = |length: u64, count: u32| (length as f32 / count.max(1) as f32).max(1.0);
        // A text is measured against others of its kind.
        let usual = self.kinds.map(|(length, count)| mean(length, count));
        let usual_passage = mean(self.kinds.iter().map(|(length, _)| length).sum(), self.count);
        let mut passages = Vec::with_capacity(self.numbered());
        for stretch in self.passages() {
            let dampings = stretch.iter().map(|own| PASSAGE.damping(own.length, usual_passage));
            passages.extend(dampings.map(|damping| PassageTally {
                score: 0.0,
                damping,
                points: 0,
            }));
        }
        let mut texts = vec![TextTally::default(); self.index.texts.len()];
        let (mut postings, mut uses) = (Vec::new(), vec![0; texts.len()]);
        for clause in &query.clauses {
            self.matches(clause, &mut postings)?;
            let (all, some) = (self.count as f32, postings.len() as f32);
            let weight = clause.weight * (1.0 + (all - some + 0.5) / (some + 0.5)).ln();
            // Without a branch, which would be guessed wrong for most postings.
            let (mut owners, mut matched) = (vec![0; texts.len().min(postings.len()) + 1], 0);
            for &Posting { passage, owner, count } in &postings {
                let tally = &mut passages[passage as usize];
                tally.score += weight * PASSAGE.gain(count, tally.damping);
                tally.points = tally.points.saturating_add(clause.points);
                owners[matched] = owner;
                matched += usize::from(uses[owner as usize] == 0);
                uses[owner as usize] += count;
            }
            for &owner in &owners[..matched] {
                let (tally, uses) = (&mut texts[owner as usize], &mut uses[owner as usize]);
                if tally.damping == 0.0 {
                    let text = self.text(owner);
                    tally.damping = WHOLE.damping(text.length(), usual[usize::from(text.kind)]);
                }
                tally.score += weight * WHOLE.gain(std::mem::take(uses), tally.damping);
                tally.required += u16::from(clause.need == Need::Required);
                tally.expected += u16::from(clause.need == Need::Expected);
            }
        }
        Ok((passages, texts))
    }

    fn matches(&self, clause: &Clause, found: &mut Vec<Posting>) -> Result<()> {
        if let [spelling] = &clause.spellings[..]
            && let [term] = &spelling[..]
        {
            return self.postings(term, usize::MAX, found);
        }
        let (mut counts, mut matched) = (vec![0; self.numbered()], Vec::new());
        for (first, rest) in clause.spellings.iter().filter_map(|terms| terms.split_first()) {
            let mut shared = Vec::new();
            self.postings(first, usize::MAX, &mut shared)?;
            for term in rest {
                self.postings(term, usize::MAX, found)?;
                found.iter().for_each(|own| counts[own.passage as usize] = own.count);
                shared
                    .iter_mut()
                    .for_each(|own| own.count = own.count.min(counts[own.passage as usize]));
                found.iter().for_each(|own| counts[own.passage as usize] = 0);
            }
            matched.extend(shared.into_iter().filter(|own| own.count > 0));
        }
        // A passage counts once, by the spelling that it has most often.
        for own in &matched {
            counts[own.passage as usize] = own.count.max(counts[own.passage as usize]);
        }
        for own in &mut matched {
            own.count = std::mem::take(&mut counts[own.passage as usize]);
        }
        matched.retain(|own| own.count > 0);
        *found = matched;
        Ok(())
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
    let best = ranked.iter().map(|own| own.score).reduce(f32::max).unwrap_or(1.0);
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
}

/// Sorts only as far as it is read: a common word finds every chapter, and ten are shown.
pub fn best_first(mut ranked: Vec<Ranked<'_>>) -> impl Iterator<Item = Ranked<'_>> {
    let mut wanted = 16;
    let batches = std::iter::from_fn(move || {
        let rest = ranked.len().checked_sub(1)?.saturating_sub(wanted);
        ranked.select_nth_unstable_by(rest, |a, b| by_rank(b, a));
        let mut best = ranked.split_off(rest);
        best.sort_unstable_by(by_rank);
        wanted *= 4;
        Some(best)
    });
    batches.flatten()
}

/// Equals go in story order, so that the result does not depend on how the index is laid out.
fn by_rank(a: &Ranked<'_>, b: &Ranked<'_>) -> Ordering {
    b.score.total_cmp(&a.score).then_with(|| (a.position, a.key).cmp(&(b.position, b.key)))
}
