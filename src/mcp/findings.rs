//! Findings in a reply: a chapter's own, and those that a change causes in others.

use super::reply::{Reply, SHOWN_ASIDE};
use crate::features::check::{chapter_list, row};
use crate::features::query::Row;
use crate::i18n::Localizer;
use crate::msg;
use crate::rules::Finding;
use crate::story::ChapterName;

/// Adds what a change causes in other chapters, and a heading for the `own` findings that follow.
pub fn with_impact(
    reply: Reply,
    localizer: Localizer<'_>,
    impact: &[Finding],
    own: usize,
) -> Reply {
    let rows: Vec<Row> =
        impact.iter().map(|one| row(localizer, one, std::slice::from_ref(&one.chapter))).collect();
    let mut unshown: Vec<ChapterName> =
        impact.iter().skip(SHOWN_ASIDE).map(|one| one.chapter.clone()).collect();
    unshown.dedup();
    let heading = format!("\n{}", localizer.say(&msg!("impact", count = impact.len())));
    let more = (!unshown.is_empty())
        .then(|| localizer.say(&msg!("impact-more", chapters = chapter_list(localizer, &unshown))));
    let own = (own > 0 && !impact.is_empty())
        .then(|| format!("\n{}", localizer.say(&msg!("impact-own"))));
    reply.aside("impact", heading, &rows).lines(more).lines(own)
}
