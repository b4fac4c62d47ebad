use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Tool;
use crate::library::{Proposal, Recurring, Refusal, Result};
use crate::mcp::call::{Call, ranges};
use crate::mcp::plagiarism;
use crate::mcp::reply::Reply;
use crate::mcp::{findings, lines};
use crate::msg;
use crate::story::deltas::{Deltas, KnowledgeDelta};
use crate::story::{ChapterName, FactId, Hook, Strand};

#[derive(Deserialize, JsonSchema)]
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
    #[serde(default, rename = "replaceFacts")]
    #[schemars(extend("x-unlisted" = true))]
    replace_facts: bool,
    /// Or committed chapters: 1-14,247 or all
    #[schemars(extend("x-join" = ","))]
    chapters: Option<String>,
    /// Also search the web for five phrases
    #[serde(default)]
    plagiarism: bool,
}

impl Tool for Review {
    const NAME: &str = "review";
    const DESCRIPTION: &str = "Run the checks of webnovel_commit and save nothing.";
    const READ_ONLY: bool = true;
    const COMMON: &[&str] = &["cursor"];

    fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let proposes = self.chapter.is_some()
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
        let mut reviewed = match &self.chapters {
            None => {
                call.book(|book| book.review(self.chapter.as_ref(), &proposal, self.plagiarism))?
            }
            Some(_) if proposes => return Err(Refusal::arguments(vec![msg!("chapter-or-range")])),
            Some(text) => {
                let ranges = ranges(text, "chapters")?;
                call.book(|book| book.review_range(&ranges))?
            }
        };
        let mut searched = reviewed.chapters.first().filter(|_| self.plagiarism).map(|chapter| {
            plagiarism::Check::run(call.search, chapter, std::mem::take(&mut reviewed.phrases))
        });
        let copied = searched.iter_mut().flat_map(|check| check.findings.drain(..));
        reviewed.findings.extend(copied.map(|finding| Recurring { finding, chapters: Vec::new() }));
        reviewed.findings.sort_by_key(|group| group.finding.severity);
        call.report.notices.extend(reviewed.is_draft.then(|| msg!("reviewed-draft")));
        call.report
            .notices
            .extend(reviewed.resume_at.map(|number| msg!("review-stopped", number = number)));

        let voice = call.voice();
        let errors = reviewed.findings.iter().filter(|group| group.finding.blocks()).count();
        let subject = match &reviewed.chapters[..] {
            [chapter] => voice.spell(chapter),
            chapters => voice.say(&msg!("chapter-count", count = chapters.len())),
        };
        let (length, others) =
            (lines::length(reviewed.words, call.language()), reviewed.findings.len() - errors);
        let headline = match errors {
            0 => msg!("review-passed", subject = subject, length = length, others = others),
            _ => msg!(
                "review-failed",
                subject = subject,
                length = length,
                errors = errors,
                others = others
            ),
        };
        let fields = json!({
            "passed": errors == 0,
            "words": reviewed.words,
            "wordsWithoutPunctuation": reviewed.bare_words,
            "chapters": reviewed.chapters,
            "resumeAt": reviewed.resume_at,
            "rules": tally(&reviewed.findings),
            "plagiarism": searched,
        });
        let is_range = self.chapters.is_some();
        let counts =
            tally(&reviewed.findings).into_iter().map(|(rule, count)| format!("{rule} {count}"));
        let overview = lines::labelled(
            voice,
            msg!("label-by-rule"),
            counts.filter(|_| is_range).collect::<Vec<_>>(),
        );
        let rows = reviewed.findings.iter().map(|group| {
            findings::row(voice, &group.finding, if is_range { &group.chapters } else { &[] })
        });
        let reply = Reply::new(fields).line(voice.explain(&headline)).lines(overview);
        let reply = reply.lines(searched.map(|check| voice.explain(&check.verdict)));
        Ok(findings::with_impact(reply, voice, &reviewed.impact, reviewed.findings.len())
            .rows("findings", rows))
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
