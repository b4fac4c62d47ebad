//! Recording the facts of imported chapters, many in one call.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::book::{Code, Error, Result, Writer};
use crate::features::check::Proposal;
use crate::features::commit::{Commit, commit};
use crate::features::workflow::{self, Task};
use crate::manuscript::Declaration;
use crate::msg;
use crate::store::accounts::Role;
use crate::story::{
    Change, ChapterName, Operation, Position, WorkItem, WorkflowEvent, WorkflowEventKey,
};
use crate::text::Message;

// The arguments of a commit that has no text.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct ChapterRecord {
    /// Default while taking a book over: the last one
    chapter: Option<ChapterName>,
    #[serde(flatten)]
    declaration: Declaration,
}

/// Commits each record, and then goes past the current step, if it is the `expected` one.
///
/// A record that is refused does not cost the others, but leaves the step open.
pub fn record(
    book: &mut Writer,
    expected: Option<&str>,
    records: &[ChapterRecord],
) -> Result<Message> {
    book.require(Role::Writer)?;
    let (task, _) = workflow::current_task(book)?;
    let kind = task.kind(book);
    let id = task.id(kind);
    let is_expected = expected.is_none_or(|step| step == id || step == kind.as_str());
    let is_unplaced = records.is_empty() || records.iter().any(|record| record.chapter.is_none());
    if is_unplaced && !matches!(task, Task::TakeOver { .. }) {
        return Err(Error::arguments(vec![msg!("records-needed")]));
    }
    commit_each(book, records)?;

    let mut changes = Vec::new();
    if let (Task::TakeOver { stage, last }, true) = (&task, is_expected) {
        let milestone = stage.milestone();
        changes.push(Change::Event(WorkflowEvent::Reached { milestone, chapter: *last }));
    }
    for queued in book.db.queued_work()? {
        if let WorkItem::History(range) = queued.item
            && workflow::pending_in(book, range)?.is_empty()
        {
            changes.push(Change::RemoveEvent(WorkflowEventKey::Queued(queued.item)));
        }
    }
    book.decide(Operation::Advance, &id, changes)?;
    Ok(match task {
        Task::TakeOver { .. } if is_expected => msg!("take-over-recorded", step = task.headline()),
        _ => msg!(
            "records-saved",
            count = records.len(),
            left = book.db.pending_count(Position::END)?
        ),
    })
}

fn commit_each(book: &mut Writer, records: &[ChapterRecord]) -> Result<()> {
    let last = ChapterName::Number(book.db.last_number(Position::END)?);
    let mut requests = Vec::new();
    for record in records {
        let chapter = book.committed(record.chapter.as_ref().unwrap_or(&last))?.slot;
        requests.push((chapter.position, record.clone().into_commit(chapter.name)));
    }
    // A debt is planted before it is paid, in whatever order they were sent.
    requests.sort_by_key(|(position, _)| *position);
    let (mut refused, mut details, mut findings) = (Vec::new(), Vec::new(), Vec::new());
    for (_, request) in &requests {
        match commit(book, request) {
            Ok(_) => {}
            Err(error)
                if matches!(error.code, Code::InvalidArguments | Code::Gate | Code::Locked) =>
            {
                let reasons =
                    if error.details.is_empty() { vec![error.message] } else { error.details };
                let labelled = |reason| msg!("labelled", label = &request.chapter, value = reason);
                details.extend(reasons.into_iter().map(labelled));
                findings.extend(error.findings.into_iter().filter(|finding| finding.blocks()));
                refused.push(&request.chapter);
            }
            Err(error) => return Err(error),
        }
    }
    if refused.is_empty() {
        return Ok(());
    }
    let message =
        msg!("records-refused", saved = records.len() - refused.len(), chapters = refused);
    Err(Error { details, findings, ..Code::Gate.with_message(message) })
}

impl ChapterRecord {
    fn into_commit(self, chapter: ChapterName) -> Commit {
        let Declaration { summary, strand: strands, pov, hook, ending, deltas } = self.declaration;
        let proposal = Proposal { pov, strands, hook, deltas, ..Proposal::default() };
        Commit { summary, ending, is_catching_up: true, ..Commit::of(chapter, proposal) }
    }
}
