use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Tool;
use crate::library::{Proposal, Refusal, Result};
use crate::mcp::call::{Call, ranges};
use crate::mcp::lines;
use crate::mcp::reply::Reply;
use crate::msg;
use crate::story::ChapterName;
use crate::story::deltas::{Deltas, KnowledgeDelta};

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
    /// Or committed chapters: 1-14,247
    #[schemars(extend("x-join" = ","))]
    chapters: Option<String>,
    #[serde(default)]
    #[schemars(extend("x-unlisted" = true))]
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
            || !self.knowledge.is_empty();
        let mut deltas = self.deltas.unwrap_or_default();
        deltas.knowledge.extend(self.knowledge);
        let proposal = Proposal { text: self.text, pov: self.pov, deltas, ..Proposal::default() };
        let reviewed = match &self.chapters {
            None => call.book(|book| book.review(self.chapter.as_ref(), &proposal))?,
            Some(_) if proposes => return Err(Refusal::arguments(vec![msg!("chapter-or-range")])),
            Some(text) => {
                let ranges = ranges(text, "chapters")?;
                call.book(|book| book.review_range(&ranges))?
            }
        };
        call.report.notices.extend(self.plagiarism.then(|| msg!("plagiarism-not-run")));
        call.report.notices.extend(reviewed.is_draft.then(|| msg!("reviewed-draft")));
        call.report
            .notices
            .extend(reviewed.resume_at.map(|number| msg!("review-stopped", number = number)));

        let voice = call.voice();
        let errors = reviewed.findings.iter().filter(|finding| finding.blocks()).count();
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
        });
        let rows = reviewed
            .findings
            .iter()
            .map(|finding| lines::finding(voice, finding, self.chapters.is_some()));
        Ok(Reply::new(fields).line(voice.explain(&headline)).rows("findings", rows))
    }
}
