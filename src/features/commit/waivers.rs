//! Waiving findings: one by one with a reason, or all by force.

use super::Commit;
use crate::book::{Reader, Result, some_of};
use crate::msg;
use crate::rules::Finding;
use crate::story::{Change, Severity, Slot, Waiver};

#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-primary" = "id"))]
pub struct WaiverRequest {
    pub id: String,
    pub reason: String,
    /// Also waive this rule for this person up to that chapter
    pub until_chapter: Option<u32>,
}

/// The findings that still stand, and the changes that record the waiving.
pub fn apply_waivers(
    book: &Reader,
    request: &Commit,
    slot: &Slot,
    mut findings: Vec<Finding>,
) -> Result<(Vec<Finding>, Vec<Change>)> {
    let (mut waivers, mut changes) = (book.db.waivers(slot, book.number_of(slot)?)?, Vec::new());
    let mut withdrawn = Vec::new();
    for id in &request.unwaive {
        match waivers.iter().position(|waiver| waiver.chapter == slot.id && waiver.finding == *id) {
            Some(index) => {
                changes.push(Change::Unwaive { chapter: slot.id, finding: id.clone() });
                withdrawn.push(waivers.remove(index));
            }
            None => book.notify(msg!("waiver-unknown", id = id)),
        }
    }
    let waiver_for = |finding: &Finding, asked: Option<&WaiverRequest>| Waiver {
        chapter: slot.id,
        finding: finding.id.clone(),
        rule: finding.rule.to_owned(),
        subject: finding.subject,
        reason: asked.map(|asked| asked.reason.clone()),
        until: asked.and_then(|asked| asked.until_chapter),
        forced: asked.is_none(),
    };
    for asked in &request.waive {
        match findings
            .iter()
            .find(|finding| finding.id == asked.id)
            .map(|finding| waiver_for(finding, Some(asked)))
        {
            Some(waiver) if waivers.contains(&waiver) => {}
            Some(waiver) => {
                if let Some(number) = waiver.until {
                    book.notify(msg!("waived-until", id = &asked.id, number = number));
                }
                changes.push(Change::Waiver(waiver.clone()));
                waivers.push(waiver);
            }
            None => book.notify(msg!("finding-unknown", id = &asked.id)),
        }
    }
    // What a withdrawn waiver covered in committed text is reported, and does not undo the withdrawal.
    for finding in findings.iter_mut().filter(|finding| {
        withdrawn.iter().any(|waiver| finding.is_waived_by(waiver))
            && request.proposal.text.is_none()
            && request.edits.is_empty()
    }) {
        finding.severity = finding.severity.max(Severity::Warning);
    }
    findings.retain(|finding| !waivers.iter().any(|waiver| finding.is_waived_by(waiver)));
    let forced: Vec<Finding> =
        findings.extract_if(.., |finding| request.force && finding.blocks()).collect();
    if !forced.is_empty() {
        changes.extend(forced.iter().map(|finding| Change::Waiver(waiver_for(finding, None))));
        book.notify(msg!(
            "findings-forced",
            ids = some_of(forced.into_iter().map(|finding| finding.id).collect())
        ));
    }
    Ok((findings, changes))
}
