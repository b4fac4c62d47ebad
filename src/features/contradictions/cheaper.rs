//! Which side of a contradiction takes fewer changes to put right.

use std::collections::BTreeSet;

use serde::Serialize;

use super::quotes::is_numeral;
use crate::book::{Reader, Result};
use crate::msg;
use crate::store::search::{Analyzer, View};
use crate::story::{ChapterId, Contradiction, Passage};
use crate::text::Message;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Earlier,
    Later,
}

/// `open` has every open contradiction, and `prose` the chapters that may be counted.
pub fn cheaper_side(
    book: &Reader,
    found: &Contradiction,
    open: &[&Contradiction],
    prose: &View<'_>,
) -> Result<(Side, Message)> {
    let Contradiction { later, earlier, .. } = found;
    let is_locked = |id| book.db.chapter_by_id(id).map(|chapter| chapter.locked);
    match (is_locked(earlier.chapter)?, is_locked(later.chapter)?) {
        (true, false) => return Ok((Side::Later, msg!("cheaper-other-locked"))),
        (false, true) => return Ok((Side::Earlier, msg!("cheaper-other-locked"))),
        _ => {}
    }
    // Chapters that contradict the same passage are taken to agree with each other.
    let mut with_later = chapters_repeating(prose, later, earlier)?;
    let against_earlier = open.iter().filter(|other| other.earlier.overlaps(earlier));
    with_later.extend(against_earlier.map(|other| other.later.chapter));
    let mut with_earlier = chapters_repeating(prose, earlier, later)?;
    let against_later = open.iter().filter(|other| other.later.overlaps(later));
    with_earlier.extend(against_later.map(|other| other.earlier.chapter));

    let (later_count, earlier_count) = (with_later.len(), with_earlier.len());
    Ok(match later_count.cmp(&earlier_count) {
        std::cmp::Ordering::Equal if later.chapter == earlier.chapter => {
            (Side::Later, msg!("cheaper-same-chapter"))
        }
        std::cmp::Ordering::Equal => (Side::Later, msg!("cheaper-less-follows")),
        order => (
            if order.is_lt() { Side::Later } else { Side::Earlier },
            msg!(
                "cheaper-fewer-chapters",
                these = later_count.min(earlier_count),
                those = later_count.max(earlier_count)
            ),
        ),
    })
}

/// The chapters that have the figure in which `side` differs from `other`, in one passage with the
/// rarest word that the two share.
fn chapters_repeating(
    prose: &View<'_>,
    side: &Passage,
    other: &Passage,
) -> Result<BTreeSet<ChapterId>> {
    let [own, others] = [side, other].map(|passage| terms(prose.analyzer(), &passage.quote));
    let unit = |term: &str| {
        let (number, unit) = term.split_once('_')?;
        (is_numeral(number) && !is_numeral(unit)).then(|| unit.to_owned())
    };
    let other_units: BTreeSet<_> = others.difference(&own).filter_map(|term| unit(term)).collect();
    let is_figure = |term: &&String| unit(term).is_some_and(|unit| other_units.contains(&unit));
    let mut chapters = BTreeSet::from([side.chapter]);
    let shared = own.intersection(&others).filter(|term| !term.split('_').any(is_numeral));
    if let Some(subject) = prose.rarest(shared)? {
        for figure in own.difference(&others).filter(is_figure) {
            let texts = prose.texts_with_all(&[subject.clone(), figure.clone()])?;
            chapters.extend(texts.iter().filter_map(|key| key.chapter()));
        }
    }
    Ok(chapters)
}

/// Words and pairs, without single CJK characters.
fn terms(analyzer: Analyzer, text: &str) -> BTreeSet<String> {
    let mut terms = BTreeSet::new();
    analyzer.terms(text, |term| {
        if term.is_pair || term.text.is_ascii() {
            terms.insert(term.text.to_owned());
        }
    });
    terms
}
