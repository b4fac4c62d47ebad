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

const OPENING_SHOWN: usize = 24;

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
    /// Leaves `db` as it was. `if_new` is what becomes of a chapter that the book lacks.
    pub fn make(
        db: &'p Projection,
        (id, meta): (&BookId, &'p BookMeta),
        mut source: Manuscript,
        (first, if_new): (Option<u32>, ImportOutcome),
        context: &mut CallContext,
    ) -> Result<(Vec<Change>, Imported)> {
        let (_dry_run, pieces) = (db.begin()?, std::mem::take(&mut source.pieces));
        if let Some(long) =
            pieces.iter().find(|piece| piece.text.chars().nth(MAX_TEXT_LEN).is_some())
        {
            return Err(Code::Limit.with_message(msg!(
                "piece-too-long",
                chapter = &long.name,
                limit = MAX_TEXT_LEN
            )));
        }
        if source.language != meta.language
            && !(source.language.is_chinese() && meta.language.is_chinese())
        {
            source.notices.push(msg!(
                "import-language",
                found = source.language.to_string(),
                own = meta.language.to_string()
            ));
        }
        let is_fixed = source.has_fixed_numbers();
        context
            .notices
            .extend((is_fixed && first.is_some()).then(|| msg!("arg-ignored", path = "first")));
        let mut numbering = Numbering::new(
            db,
            (&pieces, &source.divisions),
            first.filter(|_| !is_fixed),
            is_fixed,
        )?;
        let start = pieces.iter().find_map(|piece| piece.name.number());
        let start = start.and_then(|own| u32::try_from(i64::from(own) + numbering.offset()).ok());
        let mut plan = Self { db, meta, source, changes: Vec::new(), identities: BTreeMap::new() };
        plan.canon()?;
        let (mut arrivals, mut numbers, count) = (Vec::new(), BTreeMap::new(), pieces.len());
        let mut follows = start.map(|first| first.saturating_sub(1));
        // Looking for the last number anew would pass every extra that has been added since.
        let last = db.last_number(Position::END)?;
        for piece in pieces {
            context.report_progress(Stage::Recording, arrivals.len(), count);
            let (name, fate) = numbering.place(&piece)?;
            let fate = if fate == ImportOutcome::Added { if_new } else { fate };
            numbers.extend(piece.name.number().zip(name.number()));
            follows = name.number().or(follows);
            let after = follows.unwrap_or(if name.opens_the_book() { 0 } else { last });
            arrivals.push(plan.piece(piece, (name, fate), after)?);
        }
        let divisions = plan.divisions(&numbers)?;
        plan.lore()?;
        let notes = plan.notes()?;
        plan.milestones(&arrivals)?;
        context.notices.append(&mut plan.source.notices);
        context.notices.extend(plan.remarks(&arrivals)?.into_iter().flatten());
        let Manuscript { kind, encoding, account, .. } = plan.source;
        let (id, title, language, pending) =
            (id.clone(), meta.title.clone(), meta.language, db.pending_count(Position::END)?);
        Ok((
            plan.changes,
            Imported {
                id,
                title,
                language,
                is_new: false,
                kind,
                encoding,
                arrivals,
                divisions,
                account,
                notes,
                pending,
            },
        ))
    }

    /// What is planned next sees the book with `changes` made.
    pub fn add(&mut self, changes: impl IntoIterator<Item = Change>) -> Result<()> {
        let changes: Vec<_> = changes.into_iter().collect();
        self.db.dry_run(&changes)?.commit()?;
        self.changes.extend(changes);
        Ok(())
    }

    /// Nothing that is planned later looks at a chapter's text, so it is not rehearsed.
    pub fn add_prose(
        &mut self,
        key: DocumentKey,
        revision: u32,
        origin: Origin,
        title: Option<String>,
        text: String,
    ) {
        self.changes.push(Change::Document { key, revision, origin, title, text });
    }

    fn piece(
        &mut self,
        piece: Piece,
        (name, fate): (ChapterName, ImportOutcome),
        follows: u32,
    ) -> Result<ImportedChapter> {
        let is_renumbered = piece.printed_number.is_some() && piece.printed_number != name.number();
        let arrival = ImportedChapter {
            chapter: name.clone(),
            title: piece.title.clone(),
            printed: piece.printed.clone().filter(|_| is_renumbered),
            words: Length::of(&piece.text, self.meta.language).words,
            opening: shorten(&one_line(&shorten(&piece.text, 200)), OPENING_SHOWN),
            fate,
        };
        let Place { chapter, is_new } = place_after(self.db, &name, Some(follows))?;
        let key = DocumentKey::Text(chapter.slot.id);
        let is_recorded = !piece.record.head.pending && !piece.record.is_empty();
        match fate {
            ImportOutcome::Added => {
                self.add(is_new.then(|| Change::Slot(chapter.slot.clone())))?;
                let pending = piece.record.head.pending
                    || (piece.record.is_empty() && self.source.kind != Kind::Json);
                let printed = arrival.printed.clone().or(piece.record.head.printed.clone());
                let head = ChapterHead {
                    title: piece.title,
                    printed,
                    pending,
                    ..piece.record.head.clone()
                };
                let revision = self.record(&chapter.slot, head, piece.record, &piece.text)?;
                // A writer's import may have left the same text waiting.
                let draft = self.db.document_info(&DocumentKey::Draft(chapter.slot.id))?;
                let draft = draft.filter(|draft| draft.digest == Digest::of(&piece.text));
                self.add(draft.map(|draft| Change::Discard { key: draft.key }))?;
                self.add_prose(key, revision, Origin::Imported, None, piece.text);
            }
            ImportOutcome::Unchanged if chapter.head.pending && is_recorded => {
                let text = self.db.text(&key)?.unwrap_or_default();
                self.record(
                    &chapter.slot,
                    ChapterHead { pending: false, ..chapter.head },
                    piece.record,
                    &text,
                )?;
            }
            ImportOutcome::Unchanged => {}
            ImportOutcome::Held => self.hold(&Place { chapter, is_new }, piece)?,
            ImportOutcome::Differs => self.keep_beside(&chapter, piece)?,
        }
        Ok(arrival)
    }

    /// As a draft that a commit takes only when asked to, or else in a note.
    fn keep_beside(&mut self, chapter: &Chapter, piece: Piece) -> Result<()> {
        let key = DocumentKey::Draft(chapter.slot.id);
        if self.db.had_text(&key, &Digest::of(&piece.text))? {
            return Ok(());
        }
        match self.db.document_info(&key)? {
            None => self.add_prose(key, chapter.revision, Origin::Refused, piece.title, piece.text),
            Some(_) => self
                .source
                .note(Matter::Unmapped, &format!("## {}\n\n{}", chapter.slot.name, piece.text)),
        }
        Ok(())
    }

    /// No report is due on chapters that were written elsewhere, and catching up is offered again.
    fn milestones(&mut self, arrivals: &[ImportedChapter]) -> Result<()> {
        let added = arrivals.iter().filter(|own| own.fate == ImportOutcome::Added);
        let Some(chapter) = added.filter_map(|own| own.chapter.number()).max() else {
            return Ok(());
        };
        let (milestone, skipped) =
            (Milestone::Report, WorkflowEventKey::Skipped(WorkItem::CatchUp));
        self.add(
            (self.db.reached(milestone)? < chapter)
                .then_some(Change::Event(WorkflowEvent::Reached { milestone, chapter })),
        )?;
        self.add(self.db.workflow_event(&skipped)?.map(|_| Change::RemoveEvent(skipped)))
    }

    fn remarks(&self, arrivals: &[ImportedChapter]) -> Result<[Option<Message>; 4]> {
        let numbers = || arrivals.iter().filter_map(|own| own.chapter.number());
        let written = self
            .db
            .chapters()?
            .into_iter()
            .filter(|own| own.revision > 0)
            .filter_map(|own| own.slot.name.number());
        let written: Vec<u32> = [0].into_iter().chain(written).collect();
        let span = ChapterRange {
            first: numbers().min().unwrap_or(0).saturating_sub(1),
            last: numbers().max().unwrap_or(0) + 1,
        };
        let held: Vec<_> = arrivals
            .iter()
            .filter(|arrival| arrival.fate == ImportOutcome::Held)
            .map(|arrival| &arrival.chapter)
            .collect();
        let gaps = written
            .windows(2)
            .map(|pair| ChapterRange { first: pair[0] + 1, last: pair[1].saturating_sub(1) });
        let gaps: Vec<_> = gaps
            .filter(|gap| gap.first <= gap.last && gap.overlaps(span))
            .map(|gap| if gap.first == gap.last { gap.first.to_string() } else { gap.to_string() })
            .collect();
        let differing: Vec<_> = arrivals
            .iter()
            .filter(|own| own.fate == ImportOutcome::Differs)
            .map(|own| &own.chapter)
            .collect();
        let renumbered: Vec<_> = arrivals
            .iter()
            .filter(|own| own.fate == ImportOutcome::Added && own.chapter.number().is_some())
            .filter_map(|own| Some((own.printed.as_ref()?, &own.chapter)))
            .collect();
        Ok([
            (!held.is_empty())
                .then(|| msg!("import-held", count = held.len(), chapters = some_of(held))),
            renumbered.first().map(|&(printed, chapter)| {
                msg!(
                    "import-renumbered",
                    count = renumbered.len(),
                    printed = printed,
                    chapter = chapter
                )
            }),
            (!gaps.is_empty()).then(|| msg!("import-gaps", gaps = some_of(gaps))),
            (!differing.is_empty()).then(|| msg!("import-differs", chapters = some_of(differing))),
        ])
    }
}
