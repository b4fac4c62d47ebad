use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Tool;
use crate::features::check::{self, Proposal};
use crate::features::contradictions::Claimed;
use crate::features::evidence::{self, Evidence};
use crate::features::query::lines;
use crate::features::review::{self, Recurring};
use crate::features::workflow;
use crate::library::{Result, Role};
use crate::mcp::call::{Call, bad_argument, ranges};
use crate::mcp::plagiarism;
use crate::mcp::reply::Reply;
use crate::msg;
use crate::rules::{CONTRADICTION, contradicts};
use crate::story::deltas::{Deltas, KnowledgeDelta};
use crate::story::{ChapterName, FactId, Hook, Ruling, Strand};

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
    /// Add the earlier passages that it could contradict
    #[serde(default)]
    evidence: bool,
    #[schemars(range(min = 1, max = 100_000))]
    evidence_chars: Option<u32>,
    /// Sentences to get deeper evidence for
    #[serde(default)]
    #[schemars(length(max = 50))]
    doubts: Vec<String>,
    /// What you found; it is recorded
    #[serde(default)]
    #[schemars(length(max = 100), extend("x-brief" = true))]
    contradictions: Vec<Claimed>,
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
    const DESCRIPTION: &str =
        "Run the checks of webnovel_commit, and save nothing but a verdict or contradictions.";
    const COMMON: &[&str] = &["cursor"];

    fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let wants_evidence =
            self.evidence || self.evidence_chars.is_some() || !self.doubts.is_empty();
        let has_contradictions = !self.contradictions.is_empty();
        let may_record = has_contradictions && call.caller.role() >= Role::Reviewer;
        let has_proposal = self.verdict.is_some()
            || wants_evidence
            || has_contradictions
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
            keep: Vec::new(),
            replace_facts: self.replace_facts,
            contradictions: self.contradictions,
            unedited: None,
        };
        let request = review::Review {
            chapter: self.chapter,
            proposal,
            use_draft: self.use_draft,
            wants_phrases: self.plagiarism,
            evidence: wants_evidence.then(|| evidence::Request {
                budget: self.evidence_chars.map(|chars| chars as usize),
                doubts: self.doubts,
            }),
        };
        let chapter = request.chapter.as_ref();
        let is_range = self.chapters.is_some();
        if self.plan && (has_proposal || is_range) {
            return Err(bad_argument(msg!("plan-alone")));
        }
        if is_range && (has_proposal || chapter.is_some()) {
            return Err(bad_argument(msg!("chapter-or-range")));
        }
        let (mut reviewed, verdict) = if self.plan {
            (call.read(|book| review::review_outline(book, chapter))?, None)
        } else if let Some(text) = &self.chapters {
            let ranges = ranges(text, "chapters")?;
            (call.read(|book| review::review_range(book, &ranges))?, None)
        } else if self.verdict.is_some() || may_record {
            // The evidence may wait for the embeddings service, so it is not gathered under the lock.
            let checks = review::Review { evidence: None, ..request.clone() };
            let (mut reviewed, verdict) = call.write(|book| {
                let reviewed = review::review(book, &checks)?;
                let (name, base) = (&reviewed.chapters[0], self.base_revision);
                let verdict = (self.verdict.as_ref())
                    .map(|rulings| {
                        workflow::give_verdict(book, name, &reviewed.text, rulings, base)
                    })
                    .transpose()?;
                review::record_contradictions(book, &reviewed)?;
                Ok((reviewed, verdict))
            })?;
            if let Some(wanted) = &request.evidence {
                let (name, text) = (&reviewed.chapters[0], &reviewed.text);
                reviewed.evidence =
                    Some(call.read(|book| review::evidence_for(book, name, text, wanted))?);
            }
            (reviewed, verdict)
        } else {
            (call.read(|book| review::review(book, &request))?, None)
        };
        if has_contradictions && !may_record {
            call.notify(msg!("contradictions-not-stored"));
        }
        let mut web_check = reviewed.chapters.first().filter(|_| self.plagiarism).map(|chapter| {
            plagiarism::Check::run(call, chapter, std::mem::take(&mut reviewed.phrases))
        });
        let copied = web_check.iter_mut().flat_map(|check| check.findings.drain(..));
        reviewed.findings.extend(copied.map(|finding| Recurring { finding, chapters: Vec::new() }));
        reviewed.findings.sort_by_key(|group| group.finding.severity);
        if reviewed.is_draft {
            call.notify(msg!("reviewed-draft"));
        }
        if let Some(number) = reviewed.resume_at {
            call.notify(msg!("review-stopped", number = number));
        }

        let localizer = call.localizer();
        let errors = reviewed.findings.iter().filter(|group| group.finding.blocks()).count();
        let subject = match &reviewed.chapters[..] {
            [chapter] if self.plan => localizer.say(&msg!("doc-outline", chapter = chapter)),
            [chapter] => localizer.spell(chapter),
            chapters => localizer.say(&msg!("chapter-count", count = chapters.len())),
        };
        let verdict = verdict.as_ref();
        let has_failed_verdict = verdict.is_some_and(|verdict| !verdict.failed.is_empty());
        let length = call.length(reviewed.words);
        let others = reviewed.findings.len() - errors;
        let headline = match errors {
            0 if has_failed_verdict => {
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
        };
        let by_rule = count_by_rule(&reviewed.findings);
        let fields = json!({
            "passed": errors == 0 && !has_failed_verdict,
            "verdict": verdict.map(|verdict| {
                json!({ "passed": !has_failed_verdict, "failed": verdict.failed, "failures": verdict.failures })
            }),
            "words": reviewed.words,
            "wordsWithoutPunctuation": reviewed.bare_words,
            "chapters": reviewed.chapters,
            "resumeAt": reviewed.resume_at,
            "rules": by_rule,
            "plagiarism": web_check,
        });
        let counts: Vec<_> =
            by_rule.iter().map(|(rule, count)| format!("{rule} {count}")).collect();
        let overview =
            lines::labelled(localizer, msg!("label-by-rule"), counts).filter(|_| is_range);
        let is_deeper = request.evidence.is_some_and(|request| !request.doubts.is_empty());
        // Doubts follow a review, whose findings the model has read.
        let shown = reviewed.findings.iter().filter(|group| {
            !is_deeper
                || call.common.json
                || group.finding.blocks()
                || group.finding.source.is_some()
        });
        let reported = reviewed.findings.iter().map(|group| &group.finding);
        let count = reported.filter(|it| it.rule == CONTRADICTION && contradicts(it)).count();
        let rows = shown.map(|group| {
            check::row(localizer, &group.finding, if is_range { &group.chapters } else { &[] })
        });
        let reply = Reply::new(fields)
            .line(call.explain(headline))
            .lines((count > 0).then(|| call.say(msg!("review-contradicted", count = count))))
            .lines(overview)
            .lines(verdict.map(|verdict| localizer.explain(&verdict.outcome)))
            .lines(web_check.map(|check| call.explain(check.verdict)))
            .impact(localizer, &reviewed.impact, !reviewed.findings.is_empty())
            .rows("findings", rows);
        match &reviewed.evidence {
            Some(evidence) => with_evidence(call, reply, evidence, is_deeper),
            None => Ok(reply),
        }
    }
}

/// JSON has all of it. Markdown has as much as the client can show, on its first page.
fn with_evidence(
    call: &mut Call<'_>,
    reply: Reply,
    evidence: &Evidence,
    is_deeper: bool,
) -> Result<Reply> {
    let guide = call.guide(None)?;
    if !evidence.unmentioned.is_empty() {
        call.notify(msg!("evidence-unmentioned", words = evidence.unmentioned.clone()));
    }
    let localizer = call.localizer();
    let instruction = match is_deeper {
        true => localizer.say(&msg!("evidence-deeper")),
        false => localizer.address_calls(workflow::reading_instruction(&guide)),
    };
    if call.common.json {
        return Ok(reply.field("instruction", instruction).field("evidence", evidence.excerpts()));
    }
    if call.common.cursor.is_some_and(|cursor| cursor > 0) {
        return Ok(reply);
    }
    let lead = format!("## {}\n{instruction}\n\n", localizer.say(&msg!("reading-heading")));
    let whole = call.budget(usize::MAX);
    let room = (whole - reply.length().min(whole / 4)).saturating_sub(lead.chars().count());
    let (section, is_whole) = evidence.markdown(localizer, room);
    call.context.notices.extend((!is_whole).then(|| msg!("evidence-cut")));
    Ok(reply.appendix(lead + &section))
}

/// How often each rule found something, counting each chapter.
fn count_by_rule(findings: &[Recurring]) -> BTreeMap<&'static str, usize> {
    let mut counts = BTreeMap::new();
    for group in findings {
        *counts.entry(group.finding.rule).or_default() += group.chapters.len().max(1);
    }
    counts
}
