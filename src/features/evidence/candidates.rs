//! Choosing, from the index alone, the passages whose sentences are worth reading.

use std::collections::BTreeSet;

use super::claims::Claim;
use super::leads::Lead;
use super::terms::{Kind, Terms};
use crate::store::search::{Corpus, PassageId};

const MAX_BY_WORDS: usize = 160;
/// The last chapters and the first are read whole, up to this many passages of each.
const RECENT_CHAPTERS: usize = 2;
const MAX_OF_ONE_CHAPTER: usize = 50;
/// How much a phrase, or a word of the context, counts beside a word of the claim.
const WEAK_SHARE: f32 = 0.3;
const FIRST_USE_BONUS: f32 = 0.5;
/// How strongly a claim's share goes to its best passages.
const SHARPNESS: f32 = 3.5;

pub fn candidates(
    corpus: &Corpus<'_, '_>,
    claims: &[Claim<'_>],
    terms: &Terms,
    leads: &[Vec<Lead>],
) -> BTreeSet<PassageId> {
    let mut worth = vec![0.0_f32; corpus.passage_count()];
    let mut shared = vec![0.0_f32; corpus.passage_count()];
    let (mut touched, mut odds) = (Vec::new(), Vec::new());
    for (claim, (own, around)) in claims.iter().zip(&terms.of_claims) {
        let own = own.iter().map(|id| (&terms.all[*id], true));
        for (term, is_own) in own.chain(around.iter().map(|id| (&terms.all[*id], false))) {
            let (share, bonus) = match (term.kind == Kind::Word, is_own) {
                (true, true) => (1.0, FIRST_USE_BONUS * term.establishment()),
                (false, false) => continue,
                _ => (WEAK_SHARE, 0.0),
            };
            for (index, &passage) in term.spread.passages.iter().enumerate() {
                let sum = &mut shared[passage as usize];
                touched.extend((*sum == 0.0).then_some(passage as usize));
                *sum += share * term.spread.rarity + if index == 0 { bonus } else { 0.0 };
            }
        }
        let best = touched.iter().map(|at| shared[*at]).fold(0.0, f32::max).sqrt();
        odds.extend(touched.iter().map(|at| (SHARPNESS * (shared[*at].sqrt() - best)).exp()));
        let total: f32 = odds.iter().sum();
        for (at, odds) in touched.drain(..).zip(odds.drain(..)) {
            worth[at] += claim.share * odds / total;
            shared[at] = 0.0;
        }
    }
    let mut ranked: Vec<_> = (0..).zip(worth).filter(|(_, worth)| *worth > 0.0).collect();
    if ranked.len() > MAX_BY_WORDS {
        ranked.select_nth_unstable_by(MAX_BY_WORDS, |a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
    }
    let mut chosen: BTreeSet<PassageId> =
        ranked.iter().take(MAX_BY_WORDS).map(|(passage, _)| *passage).collect();
    chosen.extend(leads.iter().flatten().map(|lead| lead.passage));
    chosen.extend(corpus.passages_of(0).take(MAX_OF_ONE_CHAPTER));
    for index in (0..corpus.chapter_count()).rev().take(RECENT_CHAPTERS) {
        chosen.extend(corpus.passages_of(index).rev().take(MAX_OF_ONE_CHAPTER));
    }
    chosen
}
