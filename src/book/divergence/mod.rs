//! Keeping both sides when two copies of a book were written to, as on two machines that sync.
//!
//! However the other side's records were found, they end up as a conflict copy in the chain's
//! folder. That file is moved away last, so after a crash the work here is simply done again.

mod facts;
mod other_copy;

use std::collections::HashSet;

use super::describe::some_of;
use super::places::place_after;
use super::writer::signed;
use crate::book::{Code, Result, Writer};
use crate::msg;
use crate::store::chain::{Chain, Piece};
use crate::store::projection::{Chapter, Filed, Projection};
use crate::story::{Change, ChapterId, DocumentKey, Entry, Operation, Origin};
use crate::text::{Digest, Message};
use other_copy::{Branch, OtherCopy, branches};

/// Starts the name of the folder that keeps another copy's texts, and the log's detail of its drafts.
pub const OTHER_COPY: &str = "other-copy-";

impl Writer<'_> {
    /// Deals with the conflict copies in the chain's folder, before any file is taken for an edit.
    pub fn merge_other_copies(&mut self) -> Result<()> {
        if !self.trusts_files() {
            return Ok(());
        }
        let chain = Chain::at(self.folder.chain());
        let (copies, mut entries, mut seen) = (chain.copies()?, Vec::new(), HashSet::new());
        for name in &copies {
            for piece in chain.read_copy(name)? {
                if let Piece::Whole(entry) = piece
                    && !self.db.has_record(entry.seq, &entry.hash)?
                    && seen.insert(entry.hash.clone())
                {
                    entries.push(*entry);
                }
            }
        }
        for branch in branches(&entries) {
            self.merge_branch(&chain, &branch)?;
        }
        for name in copies {
            let kept = self.folder.set_aside_chain_copy(&name)?;
            self.notify(msg!("chain-copy-kept", file = kept));
        }
        Ok(())
    }

    fn merge_branch(&mut self, chain: &Chain, branch: &Branch<'_>) -> Result<()> {
        let (Some(last), fork) = (branch.entries.last(), &branch.fork) else { return Ok(()) };
        // A branch with no parent is another book altogether, whose texts are kept all the same.
        let is_related = fork.hash.is_some();
        let follows_chain =
            fork.hash.as_ref().map_or(Ok(true), |hash| self.db.has_record(fork.seq, hash))?;
        let scratch = self.folder.scratch()?;
        // A failure here is the disk's, and says nothing about the records.
        let db = Projection::open(&scratch.path("other")).map_err(std::io::Error::other)?;
        let other = follows_chain.then(|| OtherCopy::replay(chain, branch, db));
        let other = match other {
            Some(Ok(other)) => other,
            Some(Err(error)) if error.code == Code::Storage => return Err(error),
            _ => {
                self.notify(msg!("other-copy-unreadable", count = branch.entries.len()));
                return Ok(());
            }
        };
        let name = format!("{OTHER_COPY}{}", last.hash.short());
        let folder = self.keep_texts(&other, &name)?;
        self.remove_leftovers(&self.superseded_files(&other)?)?;
        self.sync_all_files()?;
        let mut outcome = Outcome::default();
        for document in other.changed() {
            if is_related {
                self.merge_document(&other, document, &name, &mut outcome)?;
            } else {
                outcome.only_kept.push(self.proper_path(document));
            }
        }
        let chapters = other.changed().filter(|document| document.chapter.is_some());
        self.remove_leftovers(&chapters.map(|filed| self.file_of(filed)).collect::<Vec<_>>())?;
        self.notify(msg!("other-copy-found", count = branch.entries.len(), record = fork.seq));
        outcome.notices(&folder).for_each(|notice| self.notify(notice));
        Ok(())
    }

    /// Saves every text that the other copy wrote as a Markdown file, and returns their folder.
    fn keep_texts(&self, other: &OtherCopy, name: &str) -> Result<String> {
        for document in other.changed() {
            let text = other.db.text(&document.key)?.unwrap_or_default();
            self.folder.keep_text(&format!("{name}/{}", self.proper_path(document)), &text)?;
        }
        Ok(self.folder.set_aside_path(name))
    }

    /// The other copy's files that must not be adopted as hand edits, should they be in the folder.
    ///
    /// A file that only the other copy changed stands, as any edit does.
    fn superseded_files(&self, other: &OtherCopy) -> Result<Vec<(String, Digest)>> {
        let mut is_renumbered = false;
        for (id, name) in &other.fork.chapters {
            for db in [self.db, &other.db] {
                is_renumbered |= db.find_chapter(*id)?.is_none_or(|now| now.slot.name != *name);
            }
        }
        let (mut files, mut stories_differ) = (Vec::new(), false);
        for document in &other.documents {
            let ours = match self.our_key(other, document)? {
                Some(key) => self.db.document_info(&key)?.map(|info| info.digest),
                None => None,
            };
            let both_changed = ours.as_ref() != other.fork.documents.get(&document.key)
                && ours.as_ref() != Some(&document.digest);
            let is_prose = matches!(document.key, DocumentKey::Text(_));
            // A new chapter goes on from the other copy's version of the one before.
            let follows_theirs = is_prose && stories_differ && ours.is_none();
            stories_differ |= is_prose && both_changed && other.has_changed(document);
            let clashes = is_renumbered || both_changed || follows_theirs;
            if !other.has_changed(document) || (document.chapter.is_some() && clashes) {
                files.push(self.file_of(document));
            }
        }
        Ok(files)
    }

    fn merge_document(
        &mut self,
        other: &OtherCopy,
        document: &Filed,
        name: &str,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let key = self.our_key(other, document)?;
        let ours = key.map(|key| self.db.document_info(&key)).transpose()?.flatten();
        if let Some(ours) = ours.filter(|ours| ours.digest == document.digest) {
            if let (DocumentKey::Text(theirs), DocumentKey::Text(id)) = (&document.key, ours.key)
                && ours.origin == Origin::HandEdit
                && other.revised.contains(theirs)
            {
                let chapter = self.db.chapter_by_id(id)?;
                let changes = self.copy_facts(other, *theirs, &chapter)?;
                self.record_from(name, changes)?;
                outcome.taken.push(chapter);
            }
            return Ok(());
        }
        let is_known = match document.key {
            DocumentKey::Text(_) => self.db.was_committed(&document.digest)?,
            _ => self.db.recorded_text(&document.digest)?.is_some(),
        };
        if !is_known {
            match self.offer_as_draft(other, document, name)? {
                Some(chapter) => outcome.drafts.push(chapter),
                None => outcome.only_kept.push(self.proper_path(document)),
            }
        }
        Ok(())
    }

    /// `None` for a document that is not prose, or whose chapter has another draft.
    fn offer_as_draft(
        &mut self,
        other: &OtherCopy,
        document: &Filed,
        name: &str,
    ) -> Result<Option<Chapter>> {
        let (DocumentKey::Text(id) | DocumentKey::Draft(id)) = document.key else {
            return Ok(None);
        };
        let (chapter, mut changes) = match self.our_chapter(other, id)? {
            Some(chapter) => (chapter, Vec::new()),
            None => {
                let slot = other.db.chapter_by_id(id)?.slot;
                let follows = other.db.last_number(slot.position)?;
                match place_after(self.db, &slot.name, Some(follows)) {
                    Err(error) if error.code == Code::Limit => return Ok(None),
                    place => place.map(|place| (place.chapter.clone(), place.opening()))?,
                }
            }
        };
        let key = DocumentKey::Draft(chapter.slot.id);
        let Some(theirs) = other.db.document(&document.key)? else { return Ok(None) };
        if let Some(draft) = self.db.document_info(&key)? {
            // A draft from before the fork, which the other copy has since committed or replaced.
            let is_theirs = other.db.had_text(&DocumentKey::Draft(id), &draft.digest)?
                && other.db.document_info(&DocumentKey::Draft(id))?.is_none_or(|theirs| {
                    theirs.digest != draft.digest && theirs.key == document.key
                });
            if draft.digest == document.digest || !is_theirs {
                return Ok((draft.digest == document.digest).then_some(chapter));
            }
        }
        changes.push(Change::Document {
            key,
            revision: self.unused_revision(chapter.slot.id)?,
            origin: Origin::Imported,
            title: theirs.info.title.or(document.title.clone()),
            text: theirs.text,
        });
        self.record_from(name, changes)?;
        Ok(Some(chapter))
    }

    /// Like a hand edit, it was written outside this server, and no quota or lock refuses it.
    fn record_from(&mut self, name: &str, changes: Vec<Change>) -> Result<()> {
        let entry = signed(self.caller, Operation::HandEdit, changes);
        self.append(&Entry { detail: Some(name.to_owned()), ..entry })
    }

    /// A chapter from before the fork goes by its id, and a later one by its name.
    fn our_chapter(&self, other: &OtherCopy, theirs: ChapterId) -> Result<Option<Chapter>> {
        if other.fork.chapters.contains_key(&theirs)
            && let Some(chapter) = self.db.find_chapter(theirs)?
        {
            return Ok(Some(chapter));
        }
        Ok(self.db.chapter(&other.db.chapter_by_id(theirs)?.slot.name)?)
    }

    fn our_key(&self, other: &OtherCopy, document: &Filed) -> Result<Option<DocumentKey>> {
        let (id, key): (_, fn(ChapterId) -> DocumentKey) = match document.key {
            DocumentKey::Text(id) => (id, DocumentKey::Text),
            DocumentKey::Draft(id) => (id, DocumentKey::Draft),
            DocumentKey::Outline(id) => (id, DocumentKey::Outline),
            _ => return Ok(Some(document.key.clone())),
        };
        Ok(self.our_chapter(other, id)?.map(|chapter| key(chapter.slot.id)))
    }

    fn file_of(&self, document: &Filed) -> (String, Digest) {
        (self.proper_path(document), document.digest.clone())
    }
}

/// What became of the other copy's texts.
#[derive(Default)]
struct Outcome {
    /// Chapters that now have its text, summary and facts.
    taken: Vec<Chapter>,
    drafts: Vec<Chapter>,
    /// Paths of the texts that are only in the set-aside folder.
    only_kept: Vec<String>,
}

impl Outcome {
    fn notices(self, folder: &str) -> impl Iterator<Item = Message> {
        let names = |chapters: &[Chapter]| {
            some_of(chapters.iter().map(|chapter| &chapter.slot.name).collect())
        };
        let Self { taken, drafts, only_kept } = self;
        let notices = [
            (!taken.is_empty()).then(|| msg!("other-copy-taken", chapters = names(&taken))),
            (!drafts.is_empty()).then(|| msg!("other-copy-drafts", chapters = names(&drafts))),
            (!only_kept.is_empty())
                .then(|| msg!("other-copy-texts", files = some_of(only_kept), folder = folder)),
        ];
        notices.into_iter().flatten()
    }
}
