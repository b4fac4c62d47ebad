//! The earlier passages that a claim leads to other than by its words: by its statements, or its meaning.

use std::collections::BTreeMap;

use super::claims::Claim;
use crate::book::{Reader, Result};
use crate::features::search;
use crate::features::stated::Prose;
use crate::statements::NameUse;
use crate::store::projection::Selection;
use crate::store::search::{Corpus, PassageId};
use crate::story::Position;

/// Besides the first, how many of the latest statements about one thing are followed.
const MAX_LATEST: u32 = 5;
/// Bounds the cost of a chapter that is one long panel.
const MAX_SELECTIONS: usize = 80;
/// How many of the likeliest claims are sent to be embedded.
const MAX_EMBEDDED: usize = 40;

const SAME_TOPIC_WEIGHT: f32 = 1.0;
/// With that, for the same thing of the same person.
const SAME_SUBJECT_WEIGHT: f32 = 1.4;
/// For the nearest passage. The others get less.
const MEANING_WEIGHT: f32 = 1.5;

#[derive(Clone)]
pub struct Lead {
    pub passage: PassageId,
    /// A byte of the one sentence that it leads to. Without it, it leads to the whole passage.
    pub offset: Option<usize>,
    pub weight: f32,
}

/// For each claim, where the prose first and last stated the same thing, and what is nearest in meaning.
pub fn leads(
    book: &Reader,
    at: Position,
    corpus: &Corpus<'_, '_>,
    claims: &[Claim<'_>],
    names: &[NameUse],
) -> Result<Vec<Vec<Lead>>> {
    let mut likeliest: Vec<_> = claims.iter().enumerate().collect();
    likeliest.sort_by(|(_, a), (_, b)| b.share.total_cmp(&a.share));
    let prose = Prose::as_of(book, at, names)?;
    let mut selected = BTreeMap::new();
    let mut leads = vec![Vec::new(); claims.len()];
    for (index, claim) in &likeliest {
        let mut weights = BTreeMap::new();
        for statement in &claim.statements {
            let of_anybody = Selection {
                subject: None,
                topic: statement.topic,
                key: Some(statement.key.clone()),
            };
            let subject = Some(prose.subject_of(statement).to_owned());
            for (selection, weight) in [
                (of_anybody.clone(), SAME_TOPIC_WEIGHT),
                (Selection { subject, ..of_anybody }, SAME_TOPIC_WEIGHT + SAME_SUBJECT_WEIGHT),
            ] {
                if !selected.contains_key(&selection) && selected.len() < MAX_SELECTIONS {
                    selected.insert(selection.clone(), stated_at(&prose, corpus, &selection)?);
                }
                for place in selected.get(&selection).into_iter().flatten() {
                    let known = weights.entry(*place).or_insert(weight);
                    *known = weight.max(*known);
                }
            }
        }
        let lead = |((passage, offset), weight)| Lead { passage, offset: Some(offset), weight };
        leads[*index].extend(weights.into_iter().map(lead));
    }

    likeliest.truncate(MAX_EMBEDDED);
    let texts: Vec<_> = likeliest.iter().map(|(_, claim)| claim.text).collect();
    for ((index, _), near) in likeliest.iter().zip(search::near_each(book, corpus, &texts)) {
        let lead = |(passage, closeness)| Lead {
            passage,
            offset: None,
            weight: MEANING_WEIGHT * closeness,
        };
        leads[*index].extend(near.into_iter().map(lead));
    }
    Ok(leads)
}

fn stated_at(
    prose: &Prose<'_>,
    corpus: &Corpus<'_, '_>,
    selection: &Selection,
) -> Result<Vec<(PassageId, usize)>> {
    let stated = prose.select(selection, MAX_LATEST)?.into_iter().chain(prose.first(selection)?);
    let places = stated.filter_map(|placed| {
        let offset = placed.dated.offset;
        Some((corpus.passage_at(placed.slot.id, offset)?, offset))
    });
    Ok(places.collect())
}
