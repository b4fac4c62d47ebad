use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Tool;
use crate::features::check::{self, Proposal};
use crate::features::commit::{self, WaiverRequest};
use crate::features::contradictions::Claimed;
use crate::features::documents::Edit;
use crate::features::query::lines;
use crate::library::Result;
use crate::mcp::call::Call;
use crate::mcp::reply::Reply;
use crate::msg;
use crate::story::deltas::Deltas;
use crate::story::{ChapterName, Ending, FactId, Hook, Strand};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Commit {
    /// 0 holds what is true before the story, and has no text. Or a label: 楔子, Prologue
    chapter: ChapterName,
    /// Default: the draft
    #[schemars(extend("x-long" = true))]
    text: Option<String>,
    /// Each find must occur once
    #[serde(default)]
    #[schemars(length(max = 200), extend("x-brief" = true))]
    edits: Vec<Edit>,
    #[serde(default)]
    #[schemars(length(max = 100), extend("x-brief" = true))]
    contradictions: Vec<Claimed>,
    #[schemars(length(max = 200))]
    title: Option<String>,
    summary: Option<String>,
    /// quest (main plot), fire (relationships) or constellation (world); join several with +
    #[serde(default)]
    #[schemars(extend("x-joined" = true))]
    strand: Vec<Strand>,
    pov: Option<String>,
    #[schemars(extend("x-brief" = true))]
    hook: Option<Hook>,
    ending: Option<Ending>,
    #[serde(default)]
    deltas: Deltas,
    /// Findings to accept
    #[serde(default)]
    waive: Vec<WaiverRequest>,
    #[serde(default)]
    unwaive: Vec<String>,
    /// Fact ids, from webnovel_query kind=chapter
    #[serde(default)]
    retract: Vec<FactId>,
    #[serde(default)]
    replace_facts: bool,
    use_draft: Option<bool>,
    base_revision: Option<u32>,
    receipt: Option<String>,
    /// Owner only: waive everything
    #[serde(default)]
    force: bool,
}

impl Tool for Commit {
    const NAME: &str = "commit";
    const DESCRIPTION: &str = "Check a chapter and save it with the facts that changed in it (deltas). \
        Committing a chapter again revises it and keeps what you leave out. If it is refused, do as the reply says.";

    fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let request = commit::Commit {
            chapter: self.chapter,
            proposal: Proposal {
                text: self.text,
                pov: self.pov,
                strands: self.strand,
                hook: self.hook,
                deltas: self.deltas,
                retract: self.retract,
                keep: Vec::new(),
                replace_facts: self.replace_facts,
                contradictions: self.contradictions,
                unedited: None,
            },
            edits: self.edits,
            use_draft: self.use_draft,
            base_revision: self.base_revision,
            receipt: self.receipt,
            title: self.title,
            summary: self.summary,
            ending: self.ending,
            waive: self.waive,
            unwaive: self.unwaive,
            force: self.force,
            is_catching_up: false,
            is_by_author: false,
        };
        let committed = call.write(|book| commit::commit(book, &request))?;
        let (localizer, book) = (call.localizer(), call.book_name());
        let (chapter, revision) = (&committed.chapter, committed.revision);
        let headline = if committed.changed {
            msg!("committed", book = book, chapter = chapter, revision = revision)
        } else {
            msg!("committed-already", book = book, chapter = chapter, revision = revision)
        };
        let headline = lines::joined([
            Some(localizer.say(&headline)),
            committed.title.as_ref().map(|title| localizer.spell(title)),
            (*chapter != ChapterName::CANON).then(|| localizer.say(&call.length(committed.words))),
            Some(localizer.say(&msg!("fact-count", count = committed.facts))),
        ]);
        let fields = json!({
            "committed": true,
            "changed": committed.changed,
            "chapter": chapter,
            "revision": committed.revision,
            "words": committed.words,
            "facts": committed.facts,
        });
        let rows = committed.findings.iter().map(|finding| check::row(localizer, finding, &[]));
        Ok(Reply::new(fields)
            .line(headline)
            .impact(localizer, &committed.impact, !committed.findings.is_empty())
            .rows("findings", rows))
    }
}
