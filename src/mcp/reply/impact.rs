//! The part of a reply that lists what a change breaks: in other chapters, and in plans and settings.

use super::Reply;
use crate::features::check::{chapter_list, row};
use crate::features::impact::Impact;
use crate::i18n::Localizer;
use crate::msg;

const MAX_IMPACT_IN_JSON: usize = 500;
const MAX_IMPACT_IN_MARKDOWN: usize = 8;

impl Reply {
    /// Adds what a change causes elsewhere, which is not paged. If findings about the chapter itself
    /// follow, it adds a heading for those too.
    pub fn impact(self, localizer: Localizer<'_>, impact: &Impact, findings_follow: bool) -> Self {
        let Impact { findings, outdated, .. } = impact;
        let rows: Vec<_> = (findings.iter().take(MAX_IMPACT_IN_JSON))
            .map(|finding| row(localizer, finding, std::slice::from_ref(&finding.chapter)))
            .collect();
        let outdated = Vec::from_iter(outdated.iter().map(|view| view.row(localizer)));
        let total = findings.len() + outdated.len();
        let unshown = findings.iter().skip(MAX_IMPACT_IN_MARKDOWN);
        let mut unshown = Vec::from_iter(unshown.map(|finding| finding.chapter.clone()));
        unshown.dedup();
        let more =
            || localizer.say(&msg!("impact-more", chapters = chapter_list(localizer, &unshown)));
        let heading =
            |is_wanted: bool, message| is_wanted.then(|| format!("\n{}", localizer.say(&message)));
        self.field("impact", Vec::from_iter(rows.iter().chain(&outdated).map(|row| &row.json)))
            .field("impactTotal", total)
            .lines(heading(!rows.is_empty(), msg!("impact", count = findings.len())))
            .bullets(rows.iter().take(MAX_IMPACT_IN_MARKDOWN).map(|row| &row.line))
            .lines((!unshown.is_empty()).then(more))
            .lines(heading(!outdated.is_empty(), msg!("impact-outdated", count = outdated.len())))
            .bullets(outdated.iter().take(MAX_IMPACT_IN_MARKDOWN).map(|row| &row.line))
            .lines((!outdated.is_empty()).then(|| localizer.say(&msg!("outdated-way-out"))))
            .lines(heading(total > 0 && findings_follow, msg!("impact-own")))
    }
}
