//! How likely each earlier sentence is to be the one that the chapter contradicts.
//!
//! Each claim shares out its own chance of being a slip among the sentences, by a weighted sum of
//! what they have in common. A sentence's worth is what it gets from all the claims.

use enumset::enum_set;

use super::claims::{CONTEXT, Claim};
use super::cues::{Cue, Cues};
use super::leads::Lead;
use super::pool::Pool;
use super::terms::{Kind, TermId, Terms};

/// These weigh the square roots of the rarity that a claim and a sentence share. In order: the terms
/// of both, their single characters, the claim's terms in the sentence's context and the reverse, the
/// people in either or its context, and the terms that no later sentence has.
const SENTENCE_WEIGHTS: [f32; 6] = [2.1, 1.5, 0.7, 0.5, 1.65, 0.4];
/// The same for the words of the sentence's whole passage, and for those that it is the first to have.
const PASSAGE_WEIGHTS: [f32; 2] = [1.3, 0.55];
/// Softens the square root near 0.
const FLOOR: f32 = 0.1;
/// How much a character or a phrase counts beside a word.
const WEAK_SHARE: f32 = 0.4;

/// Each counts once if both sentences have one same cue of the set.
const SAME_CUE_WEIGHTS: [(Cues, f32); 3] = [
    (enum_set!(Cue::Duration | Cue::Time), 1.2),
    (enum_set!(Cue::Number), 0.7),
    (
        enum_set!(
            Cue::Kin
                | Cue::Body
                | Cue::Rank
                | Cue::Money
                | Cue::Place
                | Cue::Death
                | Cue::Colour
                | Cue::First
                | Cue::Panel
        ),
        0.8,
    ),
];
const NOT_FACTS: Cues =
    enum_set!(Cue::Duration | Cue::First | Cue::Kin | Cue::Colour | Cue::Speech | Cue::Unreal);
/// For each of up to three other cues.
const FACT_WEIGHT: f32 = 0.35;
const UNREAL_WEIGHT: f32 = -0.35;
/// For the first sentence that names somebody.
const INTRODUCTION_WEIGHT: f32 = 1.4;
/// These multiply the logarithm of a chapter's distance, or of its place in the book.
const DISTANCE_WEIGHT: f32 = -0.5;
const RECALLED_DISTANCE_WEIGHT: f32 = 0.4;
const PLACE_WEIGHT: f32 = -0.3;

/// A sentence that scores this much under a claim's best has no chance worth counting.
const MAX_SHORTFALL: f32 = 10.0;
/// A claim's one clear match gains up to this much of a usual claim's share. So a rare thing that
/// comes back in a plain sentence is not crowded out by the faint matches of likelier claims.
const CLEAR_MATCH_SHARE: f32 = 0.5;

#[derive(Clone, Copy, Default)]
pub struct Worth {
    pub total: f32,
    /// The claim that gives it most, and how much.
    pub claim: usize,
    from_claim: f32,
}

/// Where a term is in the pool.
#[derive(Clone, Default)]
struct Places {
    sentences: Vec<usize>,
    /// The sentences that have it only in their context.
    near: Vec<usize>,
    /// Indexes into [`Scorer::passages`].
    passages: Vec<usize>,
}

struct Scorer<'s> {
    pool: &'s Pool,
    terms: &'s Terms,
    places: Vec<Places>,
    /// The sentences of each passage.
    passages: Vec<std::ops::Range<usize>>,
    /// For each sentence, its score against any claim, and against one that recalls the past.
    own: [Vec<f32>; 2],
}

/// What one claim shares with each sentence and passage, in the order of the weights. Each sum has a
/// list of its own, so that the processor takes several square roots at once.
struct Shared {
    by_sentence: [Vec<f32>; SENTENCE_WEIGHTS.len()],
    by_passage: [Vec<f32>; PASSAGE_WEIGHTS.len()],
}

/// The worth of each sentence of the pool. It is 0 if the sentence has nothing to do with any claim.
/// A claim gives nothing to a sentence with less than `min_chance` of being the one that it contradicts.
pub fn worth(
    pool: &Pool,
    claims: &[Claim<'_>],
    terms: &Terms,
    leads: &[Vec<Lead>],
    min_chance: f32,
) -> Vec<Worth> {
    let scorer = Scorer::new(pool, terms);
    let mut worth = vec![Worth::default(); pool.sentences.len()];
    let mean_share = claims.iter().map(|claim| claim.share).sum::<f32>() / claims.len() as f32;
    for (index, claim) in claims.iter().enumerate() {
        let (scores, is_related) = scorer.scores(claim, &terms.of_claims[index], &leads[index]);
        let related = || scores.iter().copied().enumerate().filter(|(at, _)| is_related[*at]);
        let best = related().map(|(_, score)| score).fold(f32::MIN, f32::max);
        let near_best = related().filter(|(_, score)| best - score < MAX_SHORTFALL);
        let odds: Vec<_> = near_best.map(|(at, score)| (at, (score - best).exp())).collect();
        let total: f32 = odds.iter().map(|(_, odds)| odds).sum();
        let (first, lead) = lead_of_best(pool, &odds);
        for (at, odds) in odds {
            let (worth, chance) = (&mut worth[at], odds / total);
            if chance < min_chance {
                continue;
            }
            let bonus =
                if at == first { CLEAR_MATCH_SHARE * mean_share * lead.powi(4) } else { 0.0 };
            let gain = claim.share * chance + bonus;
            worth.total += gain;
            if gain > worth.from_claim {
                (worth.claim, worth.from_claim) = (index, gain);
            }
        }
    }
    worth
}

/// The sentence with the best odds, which are 1, and by how much it beats those of other passages.
fn lead_of_best(pool: &Pool, odds: &[(usize, f32)]) -> (usize, f32) {
    let Some(&(best, _)) = odds.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else { return (0, 0.0) };
    let rivals =
        odds.iter().filter(|(at, _)| pool.sentences[*at].passage != pool.sentences[best].passage);
    (best, 1.0 - rivals.map(|(_, odds)| *odds).fold(0.0, f32::max))
}

impl<'s> Scorer<'s> {
    fn new(pool: &'s Pool, terms: &'s Terms) -> Self {
        let mut scorer = Self {
            pool,
            terms,
            places: vec![Places::default(); terms.all.len()],
            passages: Vec::new(),
            own: Default::default(),
        };
        for in_passage in pool.sentences.chunk_by(|a, b| a.passage == b.passage) {
            let first = scorer.own[0].len();
            scorer.passages.push(first..first + in_passage.len());
            (first..first + in_passage.len()).for_each(|index| scorer.add_sentence(index));
        }
        scorer
    }

    fn add_sentence(&mut self, index: usize) {
        let sentence = &self.pool.sentences[index];
        let passage = self.passages.len() - 1;
        let mut introduced = 0.0;
        for &id in &sentence.terms {
            let (term, places) = (&self.terms.all[id], &mut self.places[id]);
            if places.sentences.is_empty()
                && term.spread.passages.first() == Some(&sentence.passage)
            {
                introduced += term.name_share;
            }
            places.sentences.push(index);
            if places.passages.last() != Some(&passage) {
                places.passages.push(passage);
            }
        }
        for near in &self.pool.sentences[self.pool.around(index, CONTEXT, CONTEXT)] {
            for &id in &near.terms {
                let Places { sentences, near, .. } = &mut self.places[id];
                if sentences.last() != Some(&index) && near.last() != Some(&index) {
                    near.push(index);
                }
            }
        }
        let source = &self.pool.sources[sentence.source];
        let distance = (source.distance as f32).ln();
        let score = FACT_WEIGHT * (sentence.cues - NOT_FACTS).len().min(3) as f32
            + UNREAL_WEIGHT * f32::from(sentence.cues.contains(Cue::Unreal))
            + INTRODUCTION_WEIGHT * (introduced + FLOOR).sqrt()
            + DISTANCE_WEIGHT * distance
            + PLACE_WEIGHT * (source.place as f32).ln();
        self.own[0].push(score);
        self.own[1].push(score + RECALLED_DISTANCE_WEIGHT * distance);
    }

    /// Each sentence's score against `claim`, and whether anything ties the two.
    fn scores(
        &self,
        claim: &Claim<'_>,
        (own, around): &(Vec<TermId>, Vec<TermId>),
        leads: &[Lead],
    ) -> (Vec<f32>, Vec<bool>) {
        let Shared { by_sentence, by_passage } = self.shared(own, around);
        let recalls = !claim.cues.is_disjoint(Cue::Recall | Cue::Duration);
        let mut scores = self.own[usize::from(recalls)].clone();
        add_roots(&mut scores, &by_sentence, SENTENCE_WEIGHTS);
        let mut is_related: Vec<_> = by_sentence[0].iter().map(|terms| *terms > 0.0).collect();

        let mut of_passages = vec![0.0; self.passages.len()];
        add_roots(&mut of_passages, &by_passage, PASSAGE_WEIGHTS);
        for ((sentences, added), words) in self.passages.iter().zip(of_passages).zip(&by_passage[0])
        {
            scores[sentences.clone()].iter_mut().for_each(|score| *score += added);
            if *words > 0.0 {
                is_related[sentences.clone()].fill(true);
            }
        }
        for (cues, weight) in SAME_CUE_WEIGHTS.map(|(cues, weight)| (cues & claim.cues, weight)) {
            let sentences = self.pool.sentences.iter().take_while(|_| !cues.is_empty());
            for (score, sentence) in scores.iter_mut().zip(sentences) {
                *score += weight * f32::from(!sentence.cues.is_disjoint(cues));
            }
        }
        for Lead { passage, offset, weight } in leads {
            let first = self.pool.sentences.partition_point(|sentence| sentence.passage < *passage);
            let sentences = (first..).zip(&self.pool.sentences[first..]);
            for (at, sentence) in sentences.take_while(|(_, it)| it.passage == *passage) {
                if offset.is_none_or(|offset| sentence.span.contains(&offset)) {
                    (scores[at], is_related[at]) = (scores[at] + weight, true);
                }
            }
        }
        (scores, is_related)
    }

    fn shared(&self, own: &[TermId], around: &[TermId]) -> Shared {
        let sentences = &self.pool.sentences;
        let mut shared = Shared {
            by_sentence: std::array::from_fn(|_| vec![0.0; sentences.len()]),
            by_passage: std::array::from_fn(|_| vec![0.0; self.passages.len()]),
        };
        let [terms, characters, near_sentence, near_claim, people, last_uses] =
            &mut shared.by_sentence;
        let [words, first_uses] = &mut shared.by_passage;
        let add = |sums: &mut [f32], places: &[usize], amount: f32| {
            if amount > 0.0 {
                places.iter().for_each(|at| sums[*at] += amount);
            }
        };
        let own = own.iter().map(|id| (*id, true));
        for (id, is_own) in own.chain(around.iter().map(|id| (*id, false))) {
            let (term, places) = (&self.terms.all[id], &self.places[id]);
            let (Some(&first), Some(&last)) = (places.sentences.first(), places.sentences.last())
            else {
                continue;
            };
            let rarity = term.spread.rarity;
            let weight = if term.kind == Kind::Word { rarity } else { WEAK_SHARE * rarity };
            let in_context = if term.kind == Kind::Phrase { 0.0 } else { weight };
            add(people, &places.sentences, rarity * term.name_share);
            add(people, &places.near, rarity * term.name_share);
            if is_own {
                add(terms, &places.sentences, weight);
                add(near_sentence, &places.near, in_context);
                add(
                    characters,
                    &places.sentences,
                    rarity * f32::from(term.kind == Kind::Character),
                );
                if term.spread.passages.last() == Some(&sentences[last].passage) {
                    last_uses[last] += term.establishment();
                }
            } else {
                add(near_claim, &places.sentences, in_context);
            }
            if term.kind == Kind::Word {
                add(words, &places.passages, rarity);
                if term.spread.passages.first() == Some(&sentences[first].passage) {
                    first_uses[places.passages[0]] += term.establishment();
                }
            }
        }
        shared
    }
}

fn add_roots<const N: usize>(scores: &mut [f32], sums: &[Vec<f32>; N], weights: [f32; N]) {
    for (sums, weight) in sums.iter().zip(weights) {
        scores
            .iter_mut()
            .zip(sums)
            .for_each(|(score, sum)| *score += weight * (sum + FLOOR).sqrt());
    }
}
