//! Committing a chapter: the checks, then one append.

mod conflicts;
mod design;
mod effects;
mod strands;
mod waivers;

pub use design::{Designed, design};
pub use strands::set_strands;
pub use waivers::WaiverRequest;

use std::borrow::Cow;

use crate::book::{Code, Error, Place, Reader, Result, Writer};
use crate::features::check::{self, Examined, Proposal};
use crate::features::documents::{self, Edit, Submitted, supersedes};
use crate::features::impact::{self, Impact};
use crate::features::{contradictions, workflow};
use crate::msg;
use crate::rules::{Finding, relax_for_import};
use crate::store::accounts::Role;
use crate::store::projection::Document;
use crate::story::{
    Change, ChangeKey, ChapterHead, ChapterName, DocumentKey, Ending, EntityId, Fact, Operation,
    Origin, Waiver,
};
use crate::text::Digest;
use conflicts::{check_sequence, keep_as_draft};
use effects::report_effects;
use waivers::apply_waivers;

#[derive(Clone, Debug)]
pub struct Commit {
    pub chapter: ChapterName,
    pub proposal: Proposal,
    /// They are made to the text that the commit would otherwise take.
    pub edits: Vec<Edit>,
    pub use_draft: Option<bool>,
    pub base_revision: Option<u32>,
    pub receipt: Option<String>,
    pub title: Option<String>,
    pub summary: Option<String>,
    pub ending: Option<Ending>,
    pub waive: Vec<WaiverRequest>,
    pub unwaive: Vec<String>,
    pub force: bool,
    /// It takes no draft, and only a summary marks an imported chapter as recorded.
    pub is_catching_up: bool,
    /// The author commits a draft that they have before them, so nothing is cleaned out of it.
    pub is_by_author: bool,
}

impl Commit {
    pub fn of(chapter: ChapterName, proposal: Proposal) -> Self {
        Self {
            chapter,
            proposal,
            edits: Vec::new(),
            use_draft: None,
            base_revision: None,
            receipt: None,
            title: None,
            summary: None,
            ending: None,
            waive: Vec::new(),
            unwaive: Vec::new(),
            force: false,
            is_catching_up: false,
            is_by_author: false,
        }
    }
}

pub struct Committed {
    pub chapter: ChapterName,
    pub title: Option<String>,
    pub revision: u32,
    /// False if the same commit had landed before.
    pub changed: bool,
    pub words: u32,
    pub facts: usize,
    pub findings: Vec<Finding>,
    pub impact: Impact,
}

pub fn commit(book: &mut Writer, request: &Commit) -> Result<Committed> {
    book.require(Role::Writer)?;
    if request.force {
        let details = vec![msg!("force-needs-owner")];
        book.require(Role::Owner).map_err(|error| Error { details, ..error })?;
    }
    if request.proposal.text.is_some() && !request.edits.is_empty() {
        return Err(Error::arguments(vec![msg!("text-or-edits")]));
    }
    let (name, title) = (&request.chapter, request.title.as_deref());
    let Submitted { text: given, title } =
        documents::accept_chapter(book, name, request.proposal.text.as_deref(), title)?;
    let mut place = place_for_impact(book, &request.chapter)?;
    let (current, mut draft) = documents::text_and_draft(book, &place)?;
    // Adopting a hand edit makes a new revision.
    if !place.is_new {
        place.chapter = book.db.chapter_by_id(place.chapter.slot.id)?;
    }
    let takes_draft =
        draft_to_take(book, request, given.is_some(), current.as_ref(), draft.as_ref())?.is_some();
    let (mut text, mut title, mut judged) = (given.clone(), title, None);
    if let Some(draft) = draft.as_mut().filter(|_| takes_draft) {
        // A draft that was edited by hand has not been cleaned yet.
        let named = title.as_deref().or(draft.info.title.as_deref());
        let to_clean = Some(draft.text.as_str()).filter(|_| !request.is_by_author);
        let cleaned = documents::accept_chapter(book, name, to_clean, named)?;
        (text, title) = (cleaned.text.or_else(|| Some(draft.text.clone())), cleaned.title);
        judged = text.clone().map(|text| std::mem::replace(&mut draft.text, text));
    }
    let text = text.or_else(|| current.as_ref().map(|document| document.text.clone()));
    let mut text = check::text_for(&place.chapter.slot, text)?;
    check::look_at(book, &place.chapter.slot)?;
    let (mut request, mut digest) = (Cow::Borrowed(request), None);
    if !request.edits.is_empty() {
        let edited = documents::edit_chapter(book, place.chapter.slot.id, &text, &request.edits)?;
        let request = request.to_mut();
        (text, judged, digest) = (edited.text, None, Some(edited.request));
        request.proposal.unedited = Some(edited.before);
        // Edits keep the rest of the text, so they cannot undo a change that the writer has not seen.
        match draft.as_mut().filter(|_| takes_draft) {
            Some(draft) => draft.text.clone_from(&text),
            None => _ = request.base_revision.get_or_insert(place.chapter.revision),
        }
    }

    let attempt = Attempt {
        request: &request,
        place: &place,
        text: &text,
        judged: judged.as_deref().unwrap_or(&text),
        title,
        current: current.as_ref(),
        draft: draft.as_ref(),
        leaves_draft: digest.is_some() && !takes_draft,
        digest,
    };
    let outcome = try_commit(book, &attempt);
    if let Err(error) = &outcome {
        let is_refusal = matches!(
            error.code,
            Code::Gate | Code::Workflow | Code::Gap | Code::Conflict | Code::Locked
        );
        if given.is_some() && (is_refusal || contradictions::is_refusal(error)) {
            keep_as_draft(book, &attempt, error)?;
        }
        book.notify_all((!request.edits.is_empty()).then(|| msg!("edits-not-saved")));
    }
    outcome
}

fn draft_to_take<'d>(
    book: &Reader,
    request: &Commit,
    has_text: bool,
    current: Option<&Document>,
    draft: Option<&'d Document>,
) -> Result<Option<&'d Document>> {
    let (wants_draft, has_edits) = (request.use_draft == Some(true), !request.edits.is_empty());
    match draft {
        _ if has_text && wants_draft => Err(Error::arguments(vec![msg!("text-or-draft")])),
        _ if has_text || request.is_catching_up => Ok(None),
        Some(_) if has_edits && request.use_draft == Some(false) && current.is_some() => Ok(None),
        Some(draft) if !supersedes(draft, current) && !wants_draft => {
            if has_edits {
                return Err(Error::arguments(vec![msg!("edits-need-choice")]));
            }
            book.notify(msg!("draft-left"));
            Ok(None)
        }
        Some(draft) if has_edits && !wants_draft && current.is_some() => {
            book.notify(msg!("edits-took-draft"));
            Ok(Some(draft))
        }
        draft => Ok(draft),
    }
}

fn try_commit(book: &mut Writer, attempt: &Attempt<'_>) -> Result<Committed> {
    let Attempt { request, place, text, .. } = *attempt;
    let (chapter, slot) = (&place.chapter, &place.chapter.slot);
    check_sequence(book, attempt)?;
    let mut examined =
        check::examine(book, chapter, text, attempt.text_is_new(), &request.proposal)?;
    if chapter.head.pending && !attempt.text_is_new() {
        relax_for_import(&mut examined.findings);
    }
    let (findings, mut waivers) =
        apply_waivers(book, request, slot, std::mem::take(&mut examined.findings))?;
    let blocking = findings.iter().filter(|finding| finding.blocks()).count();
    if blocking > 0 {
        let error =
            Code::Gate.with_message(msg!("gate-refused", chapter = &slot.name, errors = blocking));
        return Err(Error { findings, ..error });
    }
    if attempt.text_is_new() {
        workflow::check_workflow(
            book,
            slot,
            attempt.judged,
            request.receipt.as_deref(),
            request.force,
        )?;
    }
    drop_unplanted(book, &mut examined);

    let head = attempt.head(examined.head.clone());
    // An undone commit keeps its number in the history.
    let revision =
        attempt.next_revision().max(book.db.last_revision(&DocumentKey::Text(slot.id))? + 1);
    let fact_changes = examined.fact_changes(slot);
    let facts_changed = !fact_changes.is_empty();
    // Committing a hand-edited chapter is what marks it as reviewed.
    let new_text = attempt.text_is_new()
        || attempt.current.is_some_and(|current| current.info.origin == Origin::HandEdit);
    let revised = new_text || facts_changed || head != chapter.head;
    let mut changes = place.opening();
    changes.extend(examined.entity_changes());
    changes.extend(revised.then(|| Change::Revision {
        chapter: slot.id,
        revision,
        head: head.clone(),
    }));
    changes.extend(new_text.then(|| Change::Document {
        key: DocumentKey::Text(slot.id),
        revision,
        origin: if request.is_by_author { Origin::Typed } else { Origin::Written },
        title: None,
        text: text.to_owned(),
    }));
    let is_superseded =
        attempt.text_is_new() && !attempt.leaves_draft && attempt.unseen_draft().is_none();
    if let Some(draft) = attempt.draft.filter(|draft| is_superseded || draft.text == text) {
        changes.push(Change::Discard { key: draft.info.key.clone() });
    }
    changes.extend(fact_changes);
    changes.extend(contradictions::changes_for(book, &examined.contradictions)?);
    let is_unrecorded = |id: &EntityId| {
        examined.newcomers.contains_key(id)
            && !changes.iter().any(|change| change.key() == ChangeKey::Entity(*id))
    };
    waivers.retain(|change| !matches!(change, Change::Waiver(Waiver { subject: Some(id), .. }) if is_unrecorded(id)));
    changes.extend(waivers);
    book.refuse_locked(&changes)?;
    changes.extend(impact::settled_by(book, slot, &findings)?);
    let mut impact = impact::analyze(book, &changes, Some(slot))?.with_outdated(book, &changes)?;
    changes.append(&mut impact.changes);

    let changed = !changes.is_empty();
    if revised {
        report_effects(book, attempt, &examined)?;
        let old = attempt.current.map_or("", |current| &current.text);
        book.notify_all(book.shrinking(&slot.name, old, text));
    }
    book.record(
        if request.force { Operation::ForcedCommit } else { Operation::Commit },
        attempt.digest.clone(),
        changes,
    )?;
    Ok(Committed {
        chapter: slot.name.clone(),
        title: head.title,
        revision: if revised { revision } else { chapter.revision },
        changed,
        words: examined.length.words,
        facts: examined.facts.len(),
        findings,
        impact,
    })
}

/// Even when waived, a debt is never invented.
fn drop_unplanted(book: &Reader, examined: &mut Examined) {
    let Examined { facts, stored, unplanted, newcomers, .. } = examined;
    let invented = |fact: &mut Fact| {
        fact.claim.debt().is_some_and(|debt| unplanted.contains(&debt)) && !stored.contains(fact)
    };
    for fact in facts.extract_if(.., invented) {
        let debt = fact.claim.debt();
        let name = debt.and_then(|id| {
            newcomers.get(&id).map(|(_, name)| name.clone()).or(book.db.name(id).ok())
        });
        book.notify(msg!("debt-not-recorded", name = name.unwrap_or_default()));
    }
}

/// A commit request, with the text that it turned out to mean.
struct Attempt<'a> {
    request: &'a Commit,
    place: &'a Place,
    text: &'a str,
    /// The text as a reviewer was shown it.
    judged: &'a str,
    title: Option<String>,
    current: Option<&'a Document>,
    draft: Option<&'a Document>,
    /// It edits the committed text, so a draft is neither replaced nor in the way.
    leaves_draft: bool,
    /// Identifies its edits.
    digest: Option<Digest>,
}

impl Attempt<'_> {
    fn text_is_new(&self) -> bool {
        self.current.map_or("", |current| &current.text) != self.text
    }

    fn written_draft(&self) -> Option<&Document> {
        self.draft.filter(|draft| draft.info.origin != Origin::Refused)
    }

    /// A draft with edits by the author that the writer does not show to have read.
    fn unseen_draft(&self) -> Option<&Document> {
        self.draft.filter(|draft| {
            !self.leaves_draft
                && draft.info.origin == Origin::HandEdit
                && draft.text != self.text
                && self.request.base_revision != Some(draft.info.revision)
        })
    }

    /// A rewrite goes past its drafts' revisions, so that no number means two texts.
    fn next_revision(&self) -> u32 {
        let draft = self.written_draft().filter(|_| self.current.is_some() && self.text_is_new());
        let past_draft =
            draft.map_or(0, |draft| draft.info.revision + u32::from(draft.text != self.text));
        past_draft.max(self.place.chapter.revision + 1)
    }

    /// What the request leaves out is kept.
    fn head(&self, old: ChapterHead) -> ChapterHead {
        let old_ending = old.ending.clone().unwrap_or_default();
        let ending = self.request.ending.clone().map(|ending| Ending {
            time: ending.time.or(old_ending.time),
            location: ending.location.or(old_ending.location),
        });
        ChapterHead {
            title: self.title.clone().or(old.title),
            summary: self.request.summary.clone().or(old.summary),
            ending: ending.or(old.ending),
            pending: old.pending
                && self.request.summary.is_none()
                && (self.request.is_catching_up || self.request.proposal.deltas.is_empty()),
            ..old
        }
    }
}

/// Impact is read from the later chapters, so edits to their files are adopted first. That may
/// open chapters, and so use up the id and the position that a new one would have had.
pub fn place_for_impact(book: &mut Writer, name: &ChapterName) -> Result<Place> {
    if book.db.is_written_after(book.place(name)?.chapter.slot.position)? {
        book.sync_all_files()?;
    }
    book.place(name)
}
