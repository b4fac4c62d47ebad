//! From a manuscript to the changes that add it to a book. Nothing that the book has is replaced.

use std::collections::BTreeMap;

use super::numbering::Numbering;
use super::{ImportOutcome, Imported, ImportedChapter};
use crate::book::{CallContext, Code, MAX_TEXT_LEN, Place, Result, Stage, place_after, some_of};
use crate::manuscript::{Kind, Manuscript, Matter, Piece};
use crate::msg;
use crate::prose::Length;
use crate::store::projection::{Chapter, Projection};
use crate::story::{
    BookId, BookMeta, Change, ChapterHead, ChapterName, ChapterRange, DocumentKey, EntityId,
    Milestone, Origin, Position, WorkItem, WorkflowEvent, WorkflowEventKey,
};
use crate::text::{Digest, Message, one_line, shorten};

const OPENING_LEN: usize = 24;

pub struct Plan<'p> {
    pub db: &'p Projection,
    pub meta: &'p BookMeta,
    /// Without the pieces and the lore that have been dealt with.
    pub source: Manuscript,
    changes: Vec<Change>,
    /// The book's id for each id of an export.
    pub identities: BTreeMap<EntityId, EntityId>,
}

impl<'p> Plan<'p> {
    pub fn new(db: &'p Projection, meta: &'p BookMeta, source: Manuscript) -> Self {
        Self { db, meta, source, changes: Vec::new(), identities: BTreeMap::new() }
    }

    /// Leaves `db` as it was. `if_new` is what becomes of a chapter that the book lacks.
    pub fn make(
        mut self,
        id: &BookId,
        first: Option<u32>,
        if_new: ImportOutcome,
        context: &mut CallContext,
    ) -> Result<(Vec<Change>, Imported)> {
        let _rolled_back = self.db.begin()?;
        self.check_source()?;
        let pieces = std::mem::take(&mut self.source.pieces);
        let is_fixed = self.source.has_fixed_numbers();
        if is_fixed && first.is_some() {
            context.notices.push(msg!("arg-ignored", path = "first"));
        }
        let first = first.filter(|_| !is_fixed);
        let mut numbering =
            Numbering::new(self.db, &pieces, &self.source.divisions, first, is_fixed)?;
        let start = pieces.iter().find_map(|piece| piece.name.number());
        let start = start.and_then(|start| numbering.shifted(start));
        self.add_canon()?;

        let count = pieces.len();
        let mut chapters = Vec::new();
        let mut numbers = BTreeMap::new();
        let mut follows = start.map(|first| first.saturating_sub(1));
        // Read once, since each lookup would scan past every extra that has been added.
        let last = self.db.last_number(Position::END)?;
        for piece in pieces {
            context.report_progress(Stage::Recording, chapters.len(), count);
            let (name, outcome) = numbering.place(&piece)?;
            let outcome = if outcome == ImportOutcome::Added { if_new } else { outcome };
            numbers.extend(piece.name.number().zip(name.number()));
            follows = name.number().or(follows);
            let after = follows.unwrap_or(if name.opens_the_book() { 0 } else { last });
            chapters.push(self.add_chapter(piece, name, outcome, after)?);
        }
        let divisions = self.add_divisions(&numbers)?;
        self.add_lore(&chapters)?;
        let notes = self.add_notes()?;
        self.add_milestones(&chapters)?;
        context.notices.append(&mut self.source.notices);
        context.notices.extend(self.chapter_notices(&chapters)?);
        let imported = Imported {
            id: id.clone(),
            title: self.meta.title.clone(),
            language: self.meta.language,
            is_new: false,
            kind: self.source.kind,
            encoding: self.source.encoding,
            chapters,
            divisions,
            account: self.source.account,
            notes,
            pending: self.db.pending_count(Position::END)?,
        };
        Ok((self.changes, imported))
    }

    /// Refuses a chapter that is too long, and warns of a source in another language.
    fn check_source(&mut self) -> Result<()> {
        let is_too_long = |piece: &&Piece| piece.text.chars().nth(MAX_TEXT_LEN).is_some();
        if let Some(piece) = self.source.pieces.iter().find(is_too_long) {
            let message = msg!("piece-too-long", chapter = &piece.name, limit = MAX_TEXT_LEN);
            return Err(Code::Limit.with_message(message));
        }
        let (found, expected) = (self.source.language, self.meta.language);
        if found != expected && !(found.is_chinese() && expected.is_chinese()) {
            let (found, expected) = (found.to_string(), expected.to_string());
            self.notify(msg!("import-language", found = found, own = expected));
        }
        Ok(())
    }

    pub fn notify(&mut self, notice: Message) {
        if !self.source.notices.contains(&notice) {
            self.source.notices.push(notice);
        }
    }

    /// Keeps a text that has no place in the book, in the note of unmapped text.
    pub fn set_aside(&mut self, heading: impl std::fmt::Display, text: &str) {
        self.source.note(Matter::Unmapped, &format!("## {heading}\n\n{text}"));
    }

    /// What is planned next sees the book with `changes` made.
    pub fn add(&mut self, changes: impl IntoIterator<Item = Change>) -> Result<()> {
        let changes: Vec<_> = changes.into_iter().collect();
        self.db.dry_run(&changes)?.commit()?;
        self.changes.extend(changes);
        Ok(())
    }

    /// Unlike [`Self::add`], it skips the database: nothing planned later reads a chapter's text.
    pub fn add_prose(&mut self, document: Change) {
        self.changes.push(document);
    }

    fn add_chapter(
        &mut self,
        piece: Piece,
        name: ChapterName,
        outcome: ImportOutcome,
        follows: u32,
    ) -> Result<ImportedChapter> {
        let is_renumbered = piece.printed_number.is_some() && piece.printed_number != name.number();
        let imported = ImportedChapter {
            chapter: name.clone(),
            title: piece.title.clone(),
            printed: piece.printed.clone().filter(|_| is_renumbered),
            words: Length::of(&piece.text, self.meta.language).words,
            opening: shorten(&one_line(&shorten(&piece.text, 200)), OPENING_LEN),
            outcome,
        };
        let place = place_after(self.db, &name, Some(follows))?;
        let Chapter { slot, head, .. } = &place.chapter;
        let has_facts = !piece.record.head.pending && !piece.record.is_empty();
        match outcome {
            ImportOutcome::Added => self.add_text(&place, piece, imported.printed.clone())?,
            ImportOutcome::Unchanged if head.pending && has_facts => {
                let text = self.db.text(&DocumentKey::Text(slot.id))?.unwrap_or_default();
                let head = ChapterHead { pending: false, ..head.clone() };
                self.add_revision(slot, head, piece.record, &text)?;
            }
            ImportOutcome::Unchanged => {}
            ImportOutcome::Held => self.add_draft(&place, piece)?,
            ImportOutcome::Differs => self.keep_beside(&place.chapter, piece)?,
        }
        Ok(imported)
    }

    /// Commits the piece as the chapter's text, with its facts.
    fn add_text(&mut self, place: &Place, piece: Piece, printed: Option<String>) -> Result<()> {
        let Piece { title, text, record, .. } = piece;
        let slot = &place.chapter.slot;
        self.add(place.opening())?;
        let pending = record.head.pending || (record.is_empty() && self.source.kind != Kind::Json);
        let printed = printed.or(record.head.printed.clone());
        let head = ChapterHead { title, printed, pending, ..record.head.clone() };
        let revision = self.add_revision(slot, head, record, &text)?;
        // A writer's import may have left the same text waiting.
        let draft = self.db.document_info(&DocumentKey::Draft(slot.id))?;
        let draft = draft.filter(|draft| draft.digest == Digest::of(&text));
        self.add(draft.map(|draft| Change::Discard { key: draft.key }))?;
        let key = DocumentKey::Text(slot.id);
        let origin = Origin::Imported;
        self.add_prose(Change::Document { key, revision, origin, title: None, text });
        Ok(())
    }

    /// No report is due on chapters that were written elsewhere, and catching up is offered again.
    fn add_milestones(&mut self, chapters: &[ImportedChapter]) -> Result<()> {
        let added = chapters.iter().filter(|imported| imported.outcome == ImportOutcome::Added);
        let Some(chapter) = added.filter_map(|imported| imported.chapter.number()).max() else {
            return Ok(());
        };
        let milestone = Milestone::Report;
        if self.db.reached(milestone)? < chapter {
            self.add([Change::Event(WorkflowEvent::Reached { milestone, chapter })])?;
        }
        let skipped = WorkflowEventKey::Skipped(WorkItem::CatchUp);
        self.add(self.db.workflow_event(&skipped)?.map(|_| Change::RemoveEvent(skipped)))
    }

    fn chapter_notices(&self, chapters: &[ImportedChapter]) -> Result<Vec<Message>> {
        let with = |outcome| chapters.iter().filter(move |imported| imported.outcome == outcome);
        let names = |outcome| Vec::from_iter(with(outcome).map(|imported| &imported.chapter));
        let (held, differing) = (names(ImportOutcome::Held), names(ImportOutcome::Differs));
        let renumbered: Vec<_> = with(ImportOutcome::Added)
            .filter(|imported| imported.chapter.number().is_some())
            .filter_map(|imported| Some((imported.printed.as_ref()?, &imported.chapter)))
            .collect();
        let gaps = self.gaps_around(chapters)?;
        let notices = [
            (!held.is_empty())
                .then(|| msg!("import-held", count = held.len(), chapters = some_of(held))),
            renumbered.first().map(|&(printed, chapter)| {
                let count = renumbered.len();
                msg!("import-renumbered", count = count, printed = printed, chapter = chapter)
            }),
            (!gaps.is_empty()).then(|| msg!("import-gaps", gaps = some_of(gaps))),
            (!differing.is_empty()).then(|| msg!("import-differs", chapters = some_of(differing))),
        ];
        Ok(notices.into_iter().flatten().collect())
    }

    /// The runs of numbers that the book lacks, among the imported chapters or next to them.
    fn gaps_around(&self, chapters: &[ImportedChapter]) -> Result<Vec<String>> {
        let numbers = || chapters.iter().filter_map(|imported| imported.chapter.number());
        let first = numbers().min().unwrap_or(0).saturating_sub(1);
        let span = ChapterRange { first, last: numbers().max().unwrap_or(0) + 1 };
        let written = self.db.chapters()?.into_iter().filter(|chapter| chapter.revision > 0);
        let mut gaps = Vec::new();
        let mut first = 1;
        for number in written.filter_map(|chapter| chapter.slot.name.number()) {
            let gap = ChapterRange { first, last: number.saturating_sub(1) };
            if first <= gap.last && gap.overlaps(span) {
                gaps.push(gap.label());
            }
            first = number + 1;
        }
        Ok(gaps)
    }
}
