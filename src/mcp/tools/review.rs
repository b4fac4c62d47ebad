use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Tool;
use crate::features::check;
use crate::features::check::Proposal;
use crate::features::query::lines;
use crate::features::review::{self, Recurring};
use crate::features::workflow;
use crate::i18n;
use crate::library::{Error, Result};
use crate::mcp::call::{Call, ranges};
use crate::mcp::reply::Reply;
use crate::mcp::{findings, plagiarism};
use crate::msg;
use crate::story::deltas::{Deltas, KnowledgeDelta};
use crate::story::{ChapterName, FactId, Hook, Ruling, Strand};
use crate::text::Message;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    chapter: Option<ChapterName>,
    /// Default: the saved text
    #[schemars(extend("x-long" = true))]
    text: Option<String>,
    pov: Option<String>,
    /// As in webnovel_commit
    #[schemars(extend("x-opaque" = true))]
    deltas: Option<Deltas>,
    #[serde(default)]
    #[schemars(extend("x-unlisted" = true))]
    knowledge: Vec<KnowledgeDelta>,
    #[serde(default)]
    #[schemars(extend("x-joined" = true, "x-unlisted" = true))]
    strand: Vec<Strand>,
    #[schemars(extend("x-unlisted" = true))]
    hook: Option<Hook>,
    #[serde(default)]
    #[schemars(extend("x-unlisted" = true))]
    retract: Vec<FactId>,
    #[serde(default)]
    #[schemars(extend("x-unlisted" = true))]
    replace_facts: bool,
    /// Or committed chapters: 1-14,247 or all
    #[schemars(extend("x-join" = ","))]
    chapters: Option<String>,
    /// Also search the web for five phrases
    #[serde(default)]
    plagiarism: bool,
    /// Your own, on all ten dimensions; it is recorded
    #[schemars(length(max = 50))]
    verdict: Option<Vec<Ruling>>,
    /// Check the chapter's outline instead
    #[serde(default)]
    plan: bool,
    use_draft: Option<bool>,
    base_revision: Option<u32>,
}

impl Tool for Review {
    const NAME: &str = "review";
    const DESCRIPTION: &str = "Run the checks of webnovel_commit and save nothing but a verdict.";
    const COMMON: &[&str] = &["cursor"];

    fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let proposes = self.verdict.is_some()
            || self.text.is_some()
            || self.deltas.is_some()
            || self.plagiarism
            || self.replace_facts
            || !self.retract.is_empty()
            || !self.knowledge.is_empty();
        let mut deltas = self.deltas.unwrap_or_default();
        deltas.knowledge.extend(self.knowledge);
        let proposal = Proposal {
            text: self.text,
            pov: self.pov,
            strands: self.strand,
            hook: self.hook,
            deltas,
            retract: self.retract,
            replace_facts: self.replace_facts,
        };
        let request = review::Review {
            chapter: self.chapter,
            proposal,
            use_draft: self.use_draft,
            wants_phrases: self.plagiarism,
        };
        let mut verdict = None;
        let mut reviewed = match &self.chapters {
            _ if self.plan && (proposes || self.chapters.is_some()) => {
                return Err(Error::arguments(vec![msg!("plan-alone")]));
            }
            None if self.plan => {
                call.read(|book| review::review_outline(book, request.chapter.as_ref()))?
            }
            None => match &self.verdict {
                None => call.read(|book| review::review(book, &request))?,
                Some(rulings) => {
                    let (reviewed, judged) = call.write(|book| {
                        let reviewed = review::review(book, &request)?;
                        let name =
                            request.chapter.clone().map_or_else(|| book.next_chapter(), Ok)?;
                        let judged = workflow::give_verdict(
                            book,
                            &name,
                            &reviewed.text,
                            rulings,
                            self.base_revision,
                        )?;
                        Ok((reviewed, judged))
                    })?;
                    verdict = Some(judged);
                    reviewed
                }
            },
            Some(_) if proposes || request.chapter.is_some() => {
                return Err(Error::arguments(vec![msg!("chapter-or-range")]));
            }
            Some(text) => {
                let ranges = ranges(text, "chapters")?;
                call.read(|book| review::review_range(book, &ranges))?
            }
        };
        let mut searched = reviewed.chapters.first().filter(|_| self.plagiarism).map(|chapter| {
            plagiarism::Check::run(call, chapter, std::mem::take(&mut reviewed.phrases))
        });
        let copied = searched.iter_mut().flat_map(|check| check.findings.drain(..));
        reviewed.findings.extend(copied.map(|finding| Recurring { finding, chapters: Vec::new() }));
        reviewed.findings.sort_by_key(|group| group.finding.severity);
        call.context.notices.extend(reviewed.is_draft.then(|| msg!("reviewed-draft")));
        call.context
            .notices
            .extend(reviewed.resume_at.map(|number| msg!("review-stopped", number = number)));

        let localizer = call.localizer();
        let errors = reviewed.findings.iter().filter(|group| group.finding.blocks()).count();
        let subject = match &reviewed.chapters[..] {
            [chapter] if self.plan => localizer.say(&msg!("doc-outline", chapter = chapter)),
            [chapter] => localizer.spell(chapter),
            chapters => localizer.say(&msg!("chapter-count", count = chapters.len())),
        };
        let verdict = verdict.as_ref();
        let is_faulted = verdict.is_some_and(|own| !own.failed.is_empty());
        let length = i18n::length(reviewed.words, call.language());
        let headline =
            headline(subject, length, errors, reviewed.findings.len() - errors, is_faulted);
        let by_rule = tally(&reviewed.findings);
        let fields = json!({
            "passed": errors == 0 && !is_faulted,
            "verdict": verdict.map(|own| {
                json!({ "passed": !is_faulted, "failed": own.failed, "failures": own.failures })
            }),
            "words": reviewed.words,
            "wordsWithoutPunctuation": reviewed.bare_words,
            "chapters": reviewed.chapters,
            "resumeAt": reviewed.resume_at,
            "rules": by_rule,
            "plagiarism": searched,
        });
        let is_range = self.chapters.is_some();
        let counts: Vec<_> =
            by_rule.iter().map(|(rule, count)| format!("{rule} {count}")).collect();
        let overview =
            lines::labelled(localizer, msg!("label-by-rule"), counts).filter(|_| is_range);
        let rows = reviewed.findings.iter().map(|group| {
            check::row(localizer, &group.finding, if is_range { &group.chapters } else { &[] })
        });
        let reply = Reply::new(fields).line(localizer.explain(&headline)).lines(overview);
        let reply = reply.lines(verdict.map(|own| localizer.explain(&own.outcome)));
        let reply = reply.lines(searched.map(|check| localizer.explain(&check.verdict)));
        Ok(findings::with_impact(reply, localizer, &reviewed.impact, reviewed.findings.len())
            .rows("findings", rows))
    }
}

fn headline(
    subject: String,
    length: Message,
    errors: usize,
    others: usize,
    is_faulted: bool,
) -> Message {
    match errors {
        0 if is_faulted => {
            msg!("review-faulted", subject = subject, length = length, others = others)
        }
        0 => msg!("review-passed", subject = subject, length = length, others = others),
        _ => msg!(
            "review-failed",
            subject = subject,
            length = length,
            errors = errors,
            others = others
        ),
    }
}

/// How often each rule found something, counting each chapter.
fn tally(findings: &[Recurring]) -> BTreeMap<&'static str, usize> {
    let mut counts = BTreeMap::new();
    for group in findings {
        *counts.entry(group.finding.rule).or_default() += group.chapters.len().max(1);
    }
    counts
}
