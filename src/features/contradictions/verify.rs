//! Checking that both quotes of each contradiction are where the model says they are.

use super::Claimed;
use super::quotes::{locate, nearest};
use crate::book::{Code, Error, Reader, Result};
use crate::msg;
use crate::rules::{Quote, contradiction_id};
use crate::story::{Contradiction, DocumentKey, Passage, Slot};
use crate::text::{Argument, Message, shorten, words};

/// A chapter that the model has read.
pub struct Wording<'t> {
    pub slot: &'t Slot,
    pub text: &'t str,
}

pub struct Verifier<'v> {
    pub book: &'v Reader<'v>,
    /// In story order.
    pub chapters: &'v [Wording<'v>],
    /// The text before the call's edits. A passage that only this has was fixed by them.
    pub unedited: Option<&'v str>,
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

impl Verifier<'_> {
    /// Refuses them all if any cannot be verified, and names each such one.
    pub fn verify(&self, claimed: &[Claimed]) -> Result<Vec<Contradiction>> {
        let (mut verified, mut problems) = (Vec::<Contradiction>::new(), Vec::new());
        for (index, claimed) in claimed.iter().enumerate() {
            let path = format!("contradictions[{index}]");
            match self.verify_one(claimed, &path)? {
                Ok(found) if verified.iter().any(|other| other.has_passages_of(&found)) => {
                    self.book.notify(msg!("contradiction-repeated", path = path));
                }
                Ok(found) => verified.push(self.as_on_file(found)?),
                Err(Failure::Fixed) => self.book.notify(msg!("contradiction-fixed", path = path)),
                Err(Failure::Invalid(problem)) => problems.push(problem),
            }
        }
        if problems.is_empty() {
            return Ok(verified);
        }
        let error = Code::InvalidArguments.with_message(refusal());
        Err(Error { details: problems, ..error })
    }

    fn verify_one(&self, claimed: &Claimed, path: &str) -> Result<Result<Contradiction, Failure>> {
        let Claimed { chapter, quote, because, note, certainty } = claimed;
        let invalid = |problem| Ok(Err(Failure::Invalid(problem)));
        let is_meant =
            |read: &&Wording| chapter.as_ref().is_none_or(|name| *name == read.slot.name);
        let meant: Vec<_> = self.chapters.iter().filter(is_meant).collect();
        // A line that is in several chapters contradicts the earlier passage in the last of them.
        let exact = meant.iter().rfind(|read| read.text.contains(quote.trim()));
        let similar = || meant.iter().rfind(|read| locate(read.text, quote).is_some());
        let Some(read) = exact.or_else(similar).or(meant.last()) else {
            let chapter = chapter.iter().collect::<Vec<_>>();
            return invalid(msg!("contradiction-elsewhere", path = path, chapter = chapter));
        };
        let names: Vec<_> = meant.iter().map(|read| &read.slot.name).collect();
        let later = self.passage(read, quote, &format!("{path}.quote"), names.into());

        let name = &because.chapter;
        let cited = self.book.place(name)?.chapter.slot;
        let committed = self.book.document(&DocumentKey::Text(cited.id))?;
        let earlier = match &committed {
            _ if *name == read.slot.name => Wording { slot: read.slot, text: read.text },
            _ if cited.position >= read.slot.position => {
                return invalid(msg!("contradiction-not-earlier", path = path, chapter = name));
            }
            Some(committed) => Wording { slot: &cited, text: &committed.text },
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
            certainty: *certainty,
        }))
    }

    /// `place` says where the quote should have been.
    fn passage(
        &self,
        Wording { slot, text }: &Wording<'_>,
        quote: &str,
        path: &str,
        place: Argument,
    ) -> Result<Passage, Failure> {
        let is_edited = self.chapters.iter().any(|read| read.slot.id == slot.id);
        let before = self.unedited.filter(|_| is_edited).and_then(|old| locate(old, quote));
        if before.is_some_and(|before| !text.contains(before)) {
            return Err(Failure::Fixed);
        }
        let given = shorten(quote, Quote::MAX_LEN);
        let Some(found) = locate(text, quote) else {
            return Err(Failure::Invalid(match nearest(text, quote) {
                Some(near) => {
                    msg!("quote-differs", path = path, quote = given, place = place, near = near)
                }
                None => msg!("quote-invented", path = path, quote = given, place = place),
            }));
        };
        if words(found) != words(quote) {
            let value = shorten(found, Quote::MAX_LEN);
            self.book.notify(msg!("arg-read-as", path = path, given = given, value = value));
        }
        Ok(Passage { chapter: slot.id, quote: found.to_owned() })
    }

    /// A contradiction that is reported again, with more or less of its passages, keeps its id. So
    /// it is listed once, and its waiver holds.
    fn as_on_file(&self, found: Contradiction) -> Result<Contradiction> {
        let text_of = |passage: &Passage| {
            self.chapters.iter().find(|read| read.slot.id == passage.chapter).map(|read| read.text)
        };
        let stands = |passage: &Passage| match text_of(passage) {
            Some(text) => Ok(text.contains(&passage.quote)),
            None => self.book.db.has_passage(passage),
        };
        for old in self.book.db.contradictions_in(found.later.chapter)? {
            if old.has_passages_of(&found) && stands(&old.later)? && stands(&old.earlier)? {
                return Ok(Contradiction { note: found.note, certainty: found.certainty, ..old });
            }
        }
        Ok(found)
    }
}
