//! Replacing words in many texts at once, with each fact's evidence kept in step.

use super::Plan;
use crate::book::{Code, Error, Reader, Result, some_of};
use crate::features::documents::accept_text;
use crate::msg;
use crate::prose::{Edited, Locator, Replacer};
use crate::store::projection::{Chapter, Document, DocumentInfo};
use crate::story::{Change, ChapterRange, DocumentKey, Fact, Operation};
use crate::text::Message;

/// The most that one replacement may add to a book, which is all held in memory.
const MAX_GROWTH_MIB: usize = 16;
const MAX_SAMPLES: usize = 5;
/// Characters on each side of a sample's replacement.
const SAMPLE_CONTEXT: usize = 15;

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Texts,
    /// Titles, summaries and facts too.
    TextsAndLedgers,
}

pub struct Rewriter<'b, 'a> {
    book: &'b Reader<'a>,
    replacer: &'b Replacer,
    extent: Extent,
    pub changes: Vec<Change>,
    places: usize,
    /// In bytes.
    growth: usize,
    documents: Vec<Message>,
    samples: Vec<Message>,
    retracted: Vec<Message>,
}

impl<'b, 'a> Rewriter<'b, 'a> {
    pub fn new(book: &'b Reader<'a>, replacer: &'b Replacer, extent: Extent) -> Self {
        Self {
            book,
            replacer,
            extent,
            changes: Vec::new(),
            places: 0,
            growth: 0,
            documents: Vec::new(),
            samples: Vec::new(),
            retracted: Vec::new(),
        }
    }

    /// Rewrites its text, its draft and its facts.
    fn chapter(&mut self, chapter: Chapter) -> Result<()> {
        let (id, mut head) = (chapter.slot.id, chapter.head.clone());
        let revision = self.book.unused_revision(id)?;
        let rewritten = self.rewrite(&DocumentKey::Text(id), revision)?;
        if self.extent == Extent::TextsAndLedgers {
            self.reword_all(head.texts_mut());
        }
        if rewritten.is_some() || head != chapter.head {
            self.changes.push(Change::Revision { chapter: id, revision, head });
        }
        let new = rewritten.as_ref().map(|(edited, text)| (edited, Locator::new(text)));
        let facts = self.book.db.facts_of(id)?;
        for old in &facts {
            let mut fact = old.clone();
            if self.extent == Extent::TextsAndLedgers {
                self.reword_all(fact.claim.texts_mut().into_iter().chain(&mut fact.reason));
            }
            let is_gone = new
                .as_ref()
                .is_some_and(|(edited, locator)| !move_evidence(&mut fact, edited, locator));
            match if is_gone { self.book.without_evidence(&fact, &facts)? } else { Some(fact) } {
                Some(fact) if fact == *old => {}
                Some(fact) => self.changes.push(Change::Fact { chapter: id, fact }),
                None => {
                    self.retracted.push(self.book.describe_with_id(old)?);
                    self.changes.push(Change::Retract { fact: old.id });
                }
            }
        }
        self.rewrite(&DocumentKey::Draft(id), revision + 1).map(drop)
    }

    /// Every chapter, plan and setting. The journal stays as it was written.
    pub fn whole_book(&mut self) -> Result<()> {
        let db = self.book.db;
        db.chapters()?.into_iter().try_for_each(|chapter| self.chapter(chapter))?;
        for DocumentInfo { key, .. } in db.documents()? {
            let is_journal = matches!(key, DocumentKey::Note(_) | DocumentKey::Memo(_));
            if !is_prose(&key) && !is_journal {
                self.rewrite(&key, db.last_revision(&key)? + 1)?;
            }
        }
        for mut division in self.book.db.all_divisions()? {
            let board = division.board.iter_mut().flat_map(|board| board.texts_mut());
            if self.reword_all(division.title.iter_mut().chain(&mut division.hook).chain(board)) {
                self.changes.push(Change::Division(division));
            }
        }
        Ok(())
    }

    /// Returns whether any of them had the words.
    fn reword_all<'t>(&self, texts: impl Iterator<Item = &'t mut String>) -> bool {
        let mut had_words = false;
        for text in texts {
            had_words |= self.replacer.reword(text);
        }
        had_words
    }

    /// Returns the replacements, and the new text as it is stored.
    fn rewrite(&mut self, key: &DocumentKey, revision: u32) -> Result<Option<(Edited, String)>> {
        let Some(Document { info, text: old }) = self.book.db.document(key)? else {
            return Ok(None);
        };
        // Measured first, since a long replacement for a short word could fill the memory.
        for (span, replacement) in self.replacer.find(&old) {
            self.growth += replacement.len().saturating_sub(span.len());
        }
        if self.growth > MAX_GROWTH_MIB << 20 {
            return Err(
                Code::Limit.with_message(msg!("replacement-too-large", limit = MAX_GROWTH_MIB))
            );
        }
        let Some(edited) = self.replacer.apply(&old) else { return Ok(None) };
        let text = accept_text(&edited.text)?;
        let label = self.book.label(key)?;
        if !text.contains(char::is_alphanumeric) {
            return Err(
                Code::InvalidArguments.with_message(msg!("replacement-empties", document = label))
            );
        }
        if text == old {
            return Ok(None);
        }
        self.places += edited.spans.len();
        // Only prose is sampled: a few words from a plan could be half of a hidden secret.
        if is_prose(key) && self.samples.len() < MAX_SAMPLES {
            self.samples.extend(sample(&label, &old, &edited));
        }
        self.documents.push(label);
        let DocumentInfo { key, origin, title, .. } = info;
        self.changes.push(Change::Document { key, revision, origin, title, text: text.clone() });
        Ok(Some((edited, text)))
    }

    pub fn finish(self) -> (Vec<Change>, Vec<Message>) {
        let count = match self.places {
            0 => msg!("effect-no-places"),
            places => {
                msg!("effect-places", count = places, documents = some_of(self.documents))
            }
        };
        let retracted = (!self.retracted.is_empty())
            .then(|| msg!("facts-retracted", facts = some_of(self.retracted)));
        (self.changes, std::iter::once(count).chain(self.samples).chain(retracted).collect())
    }
}

fn is_prose(key: &DocumentKey) -> bool {
    matches!(key, DocumentKey::Text(_) | DocumentKey::Draft(_))
}

/// The first replacement in a document, with the words around it.
fn sample(document: &Message, old: &str, edited: &Edited) -> Option<Message> {
    let (span, _) = edited.spans.first()?;
    let (before, after) = (old.get(..span.start)?, old.get(span.end..)?);
    let start = before.char_indices().nth_back(SAMPLE_CONTEXT).map_or(0, |(at, _)| at);
    let end = after.char_indices().nth(SAMPLE_CONTEXT).map_or(old.len(), |(at, _)| span.end + at);
    let (old, new) = (old.get(start..end)?, edited.passage(&(start..end)));
    Some(msg!("effect-sample", document = document.clone(), old = old, new = new))
}

/// Moves the fact's evidence to the new text. False if nothing is left of it.
fn move_evidence(fact: &mut Fact, edited: &Edited, locator: &Locator<'_>) -> bool {
    let Some((at, evidence)) = fact.offset().zip(fact.evidence.as_mut()) else { return true };
    let passage = edited.passage(&(at..at + evidence.quote.len()));
    let Some(span) = locator.find(passage).filter(|_| passage.contains(char::is_alphanumeric))
    else {
        return false;
    };
    evidence.at = Some(span.start);
    locator.slice(span).clone_into(&mut evidence.quote);
    true
}

pub fn plan_replacement(
    book: &Reader,
    find: &str,
    replace: &str,
    ranges: &[ChapterRange],
) -> Result<Plan> {
    if find.is_empty() {
        return Err(Error::arguments(vec![msg!("arg-missing", path = "find")]));
    }
    let replacer = Replacer::exact(find, replace);
    let mut rewriter = Rewriter::new(book, &replacer, Extent::Texts);
    let mut is_empty = true;
    for chapter in book.db.chapters()? {
        if book.is_within(&chapter.slot, ranges)? {
            is_empty = false;
            rewriter.chapter(chapter)?;
        }
    }
    if is_empty {
        return Err(book.nothing_in_range()?);
    }
    let (changes, effects) = rewriter.finish();
    Ok(Plan::new(Operation::ReplaceAll, &format!("{find} → {replace}"), changes, effects))
}
