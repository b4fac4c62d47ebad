//! Checking that both quotes of each contradiction are where the model says they are.

use super::Claimed;
use super::quotes::{is_ambiguous, locate, nearest};
use crate::book::{Code, Error, Reader, Result, abridged};
use crate::i18n::Redactor;
use crate::msg;
use crate::prose::Locator;
use crate::rules::{Quote, contradiction_id};
use crate::story::{Contradiction, DocumentKey, Passage, Slot};
use crate::text::{Argument, Message, shorten, words};

/// A chapter that the model has read.
pub struct Wording<'t> {
    pub slot: &'t Slot,
    pub locator: &'t Locator<'t>,
}

struct Verifier<'v> {
    book: &'v Reader<'v>,
    chapters: &'v [Wording<'v>],
    unedited: Option<Locator<'v>>,
    redactor: Redactor,
}

enum Failure {
    Fixed,
    Invalid(Message),
}

fn refusal() -> Message {
    msg!("contradictions-refused")
}

/// Whether a call failed only because its contradictions could not be verified.
pub fn is_refusal(error: &Error) -> bool {
    error.message == refusal()
}

/// Refuses them all if any cannot be verified, and names each such one.
///
/// `chapters` are in story order. `unedited` is the text before the call's edits, and a passage that
/// only it has was fixed by them.
pub fn verify(
    book: &Reader,
    chapters: &[Wording<'_>],
    unedited: Option<&str>,
    claimed: &[Claimed],
) -> Result<Vec<Contradiction>> {
    if claimed.is_empty() {
        return Ok(Vec::new());
    }
    let (unedited, redactor) = (unedited.map(Locator::new), book.redactor()?);
    Verifier { book, chapters, unedited, redactor }.verify_all(claimed)
}

impl Verifier<'_> {
    fn verify_all(&self, claimed: &[Claimed]) -> Result<Vec<Contradiction>> {
        let (mut verified, mut problems) = (Vec::<Contradiction>::new(), Vec::new());
        for (index, claimed) in claimed.iter().enumerate() {
            let path = format!("contradictions[{index}]");
            match self.verify_one(claimed, &path)? {
                Ok(found) if verified.iter().any(|other| other.has_passages_of(&found)) => {
                    self.book.notify(msg!("contradiction-repeated", path = path));
                }
                Ok(found) => verified.push(self.as_on_file(found, claimed)?),
                Err(Failure::Fixed) => self.book.notify(msg!("contradiction-fixed", path = path)),
                Err(Failure::Invalid(problem)) => problems.push(problem),
            }
        }
        if problems.is_empty() {
            return Ok(verified);
        }
        let error = Code::InvalidArguments.with_message(refusal());
        Err(Error { details: abridged(problems), ..error })
    }

    fn verify_one(&self, claimed: &Claimed, path: &str) -> Result<Result<Contradiction, Failure>> {
        let Claimed { chapter, quote, because, note, certainty } = claimed;
        let invalid = |problem| Ok(Err(Failure::Invalid(problem)));
        let is_meant =
            |read: &&Wording| chapter.as_ref().is_none_or(|name| *name == read.slot.name);
        let meant: Vec<_> = self.chapters.iter().filter(is_meant).collect();
        // A line that is in several chapters contradicts the earlier passage in the last of them.
        let exact = meant.iter().rfind(|read| read.locator.text().contains(quote.trim()));
        let similar = || meant.iter().rfind(|read| locate(read.locator, quote).is_some());
        let Some(read) = exact.or_else(similar).or(meant.last()) else {
            return invalid(msg!("contradiction-elsewhere", path = path));
        };
        let names: Vec<_> = meant.iter().map(|read| &read.slot.name).collect();
        let later = self.passage(read, quote, &format!("{path}.quote"), names.into());

        let name = &because.chapter;
        let cited = self.book.place(name)?.chapter.slot;
        let committed = self.book.document(&DocumentKey::Text(cited.id))?;
        let committed = committed.as_ref().map(|document| Locator::new(&document.text));
        let earlier = match &committed {
            _ if *name == read.slot.name => Wording { slot: read.slot, locator: read.locator },
            _ if cited.position >= read.slot.position => {
                return invalid(msg!("contradiction-not-earlier", path = path, chapter = name));
            }
            Some(locator) => Wording { slot: &cited, locator },
            None => return invalid(msg!("contradiction-no-text", path = path, chapter = name)),
        };
        let earlier_path = format!("{path}.because.quote");
        let (later, earlier) =
            match (later, self.passage(&earlier, &because.quote, &earlier_path, name.into())) {
                (Ok(later), Ok(earlier)) => (later, earlier),
                (Err(failure), _) | (_, Err(failure)) => return Ok(Err(failure)),
            };
        if later.overlaps(&earlier) {
            return invalid(msg!("contradiction-one-passage", path = path));
        }
        Ok(Ok(Contradiction {
            finding: contradiction_id(&later.quote, &earlier.quote),
            later,
            earlier,
            note: note.clone().unwrap_or_default(),
            certainty: certainty.unwrap_or_default(),
        }))
    }

    /// `place` says where the quote should have been.
    fn passage(
        &self,
        Wording { slot, locator }: &Wording<'_>,
        quote: &str,
        path: &str,
        place: Argument,
    ) -> Result<Passage, Failure> {
        let text = locator.text();
        let is_edited = self.chapters.iter().any(|read| read.slot.id == slot.id);
        if let Some(old) =
            self.unedited.as_ref().filter(|_| is_edited && locator.find(quote).is_none())
            && locate(old, quote).is_some_and(|before| !text.contains(old.slice(before)))
        {
            return Err(Failure::Fixed);
        }
        let given = shorten(quote, Quote::MAX_LEN);
        let revealing = |span: &_| self.redactor.revealing_sentences(text, span);
        let Some(span) = locate(locator, quote) else {
            let near = nearest(locator, quote).filter(|near| revealing(near).is_none());
            return Err(Failure::Invalid(
                match near.map(|near| shorten(&text[near], Quote::MAX_LEN)) {
                    Some(near) => msg!(
                        "quote-differs",
                        path = path,
                        quote = given,
                        place = place,
                        near = near
                    ),
                    None => msg!("quote-invented", path = path, quote = given, place = place),
                },
            ));
        };
        let found = text[revealing(&span).unwrap_or(span)].trim();
        if is_ambiguous(text, found) {
            return Err(Failure::Invalid(msg!("quote-ambiguous", path = path, quote = given)));
        }
        if words(found) != words(quote) {
            let value = shorten(&self.redactor.redact(found), Quote::MAX_LEN);
            self.book.notify(msg!("arg-read-as", path = path, given = given, value = value));
        }
        Ok(Passage { chapter: slot.id, quote: found.to_owned() })
    }

    /// A contradiction that is reported again, with more or less of its passages, keeps its id. So
    /// it is listed once, and its waiver holds.
    fn as_on_file(&self, found: Contradiction, claimed: &Claimed) -> Result<Contradiction> {
        let text_of = |passage: &Passage| {
            self.chapters
                .iter()
                .find(|read| read.slot.id == passage.chapter)
                .map(|read| read.locator.text())
        };
        let stands = |passage: &Passage| match text_of(passage) {
            Some(text) => Ok(text.contains(&passage.quote)),
            None => self.book.db.has_passage(passage),
        };
        for old in self.book.db.contradictions_in(found.later.chapter)? {
            if old.has_passages_of(&found) && stands(&old.later)? && stands(&old.earlier)? {
                let (note, certainty) = (claimed.note.clone(), claimed.certainty);
                return Ok(Contradiction {
                    note: note.unwrap_or(old.note),
                    certainty: certainty.unwrap_or(old.certainty),
                    ..old
                });
            }
        }
        Ok(found)
    }
}
