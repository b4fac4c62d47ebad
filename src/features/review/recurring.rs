//! Says once what many chapters have in common, and puts the surest findings first.

use std::collections::HashMap;

use crate::prose::Fingerprints;
use crate::rules::{Finding, rules};
use crate::story::{ChapterName, EntityId, Severity};
use crate::text::{Argument, numerals};

/// A finding in its latest form, with every reviewed chapter that has it.
pub struct Recurring {
    pub finding: Finding,
    pub chapters: Vec<ChapterName>,
}

/// Findings that share one of these have one cause.
#[derive(PartialEq, Eq, Hash)]
enum Cause {
    /// An overdue debt, however many chapters leave it open.
    Finding(String, Severity),
    /// A fact that the same person contradicts in the same way.
    Fact(EntityId, Severity, String),
    /// A label such as a word count, whatever its number.
    Label(String),
    /// Two clauses of a repeated passage, whose ends differ from chapter to chapter.
    Wording(i64),
}

fn causes(finding: &Finding) -> Vec<Cause> {
    let mut causes = vec![Cause::Finding(finding.id.clone(), finding.severity)];
    match (finding.rule, finding.subject, &finding.source) {
        ("reused-passage", ..) => {
            let passage = Fingerprints::of(&finding.quote.whole);
            causes.extend(passage.pair_hashes().map(Cause::Wording));
        }
        ("planning-words", ..) => {
            let is_kept = |c: &char| {
                c.is_alphabetic() && numerals::number(c.encode_utf8(&mut [0; 4])).is_none()
            };
            causes.extend(finding.message.arguments.iter().filter_map(|(_, words)| match words {
                Argument::Text(words) => {
                    Some(Cause::Label(words.chars().filter(is_kept).collect()))
                }
                _ => None,
            }));
        }
        // Each error needs a waiver of its own, so each is listed.
        (_, Some(subject), Some(source)) if !finding.blocks() => {
            let said = format!("{:?} {source:?}", finding.message);
            causes.push(Cause::Fact(subject, finding.severity, said));
        }
        _ => {}
    }
    causes
}

/// Joins the findings that have one cause. They are given in story order.
pub fn group(findings: Vec<Recurring>) -> Vec<Recurring> {
    let mut index_of = HashMap::new();
    let mut groups: Vec<Recurring> = Vec::new();
    for next in findings {
        let causes = causes(&next.finding);
        let known = causes.iter().find_map(|cause| index_of.get(cause).copied());
        let at = known.unwrap_or(groups.len());
        for cause in causes {
            index_of.entry(cause).or_insert(at);
        }
        match groups.get_mut(at) {
            Some(group) => {
                group.chapters.extend(next.chapters);
                group.chapters.dedup();
                if next.finding.severity <= group.finding.severity {
                    group.finding = next.finding;
                }
            }
            None => groups.push(next),
        }
    }
    // The rules are listed from contradictions down to matters of taste.
    groups.sort_by_cached_key(|Recurring { finding, .. }| {
        (finding.severity, rules().position(|rule| rule.name == finding.rule))
    });
    groups
}
