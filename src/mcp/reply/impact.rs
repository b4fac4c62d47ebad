//! The part of a reply that lists what a change breaks in other chapters.

use super::Reply;
use crate::features::check::{chapter_list, row};
use crate::i18n::Localizer;
use crate::msg;
use crate::rules::Finding;

const MAX_IMPACT_IN_JSON: usize = 500;
const MAX_IMPACT_IN_MARKDOWN: usize = 8;

impl Reply {
    /// Adds the findings that a change causes in other chapters, which are not paged. If findings about
    /// the chapter itself follow, it adds a heading for those too.
    pub fn impact(
        self,
        localizer: Localizer<'_>,
        impact: &[Finding],
        findings_follow: bool,
    ) -> Self {
        let rows: Vec<_> = impact
            .iter()
            .take(MAX_IMPACT_IN_JSON)
            .map(|finding| row(localizer, finding, std::slice::from_ref(&finding.chapter)))
            .collect();
        let reply = self
            .field("impact", Vec::from_iter(rows.iter().map(|row| &row.json)))
            .field("impactTotal", impact.len());
        if impact.is_empty() {
            return reply;
        }
        let mut unshown: Vec<_> = impact
            .iter()
            .skip(MAX_IMPACT_IN_MARKDOWN)
            .map(|finding| finding.chapter.clone())
            .collect();
        unshown.dedup();
        let more =
            || localizer.say(&msg!("impact-more", chapters = chapter_list(localizer, &unshown)));
        reply
            .line(format!("\n{}", localizer.say(&msg!("impact", count = impact.len()))))
            .bullets(rows.iter().take(MAX_IMPACT_IN_MARKDOWN).map(|row| &row.line))
            .lines((!unshown.is_empty()).then(more))
            .lines(findings_follow.then(|| format!("\n{}", localizer.say(&msg!("impact-own")))))
    }
}
