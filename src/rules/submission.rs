use std::collections::BTreeMap;

use super::{Background, Quote, RawFinding, Roster, Word};
use crate::prose::{
    Certainty, Contract, Document, Fingerprints, Frame, Length, Locator, Names, Span,
};
use crate::story::{
    Canon, ChapterHead, ChapterName, Claim, EntityId, Established, Fact, Options, Severity,
    Threshold,
};
use crate::text::{Language, Message, shorten};

/// How many places a finding about a habit quotes, and how much of each.
const EXAMPLES: usize = 3;
const EXAMPLE_LENGTH: usize = 60;
/// Caps are stated for this many characters, or half as many English words, and grow with more.
const USUAL_LENGTH: u32 = 3000;
/// A gap that lasts is pointed out again once in this many chapters.
const REMINDER: u32 = 10;

/// A chapter with everything that a rule may look at.
pub struct Submission<'a> {
    pub chapter: &'a ChapterName,
    /// Its number, or that of the numbered chapter before it.
    pub number: u32,
    pub head: &'a ChapterHead,
    pub length: Length,
    pub document: &'a Document<'a, EntityId>,
    pub locator: &'a Locator<'a>,
    pub prints: &'a Fingerprints,
    /// The chapter's facts, in the order they happen.
    pub facts: &'a [Fact],
    /// The state before the chapter, of everyone and everything that its prose and facts name.
    pub before: &'a Canon,
    pub names: &'a BTreeMap<EntityId, String>,
    pub roster: &'a Roster,
    /// The roster, ready to be looked for.
    pub index: &'a Names<EntityId>,
    pub background: &'a Background,
    pub options: &'a Options,
}

impl Submission<'_> {
    pub(super) fn name(&self, id: EntityId) -> &str {
        let listed =
            || self.roster.people.iter().find(|(_, person)| *person == id).map(|(name, _)| name);
        self.names.get(&id).or_else(listed).map_or("", String::as_str)
    }

    pub(super) fn established_by(&self, fact: &Fact) -> Established {
        Established { chapter: self.chapter.clone(), quote: fact.quote().map(str::to_owned) }
    }

    pub(super) fn claims(&self) -> impl Iterator<Item = &Claim> + Clone {
        self.facts.iter().map(|fact| &fact.claim)
    }

    pub(super) fn figure(&self, figure: Threshold) -> u32 {
        self.options.figure(figure)
    }

    /// What the chapter's outline asks for, which is nothing if it has none.
    pub(super) fn contract(&self) -> Contract<'_> {
        let outline = self.background.outline.as_deref().unwrap_or_default();
        Contract::read(outline, self.document.language)
    }

    pub(super) fn is_due_a_reminder(&self) -> bool {
        self.number.is_multiple_of(REMINDER)
    }

    /// The first word of the sentence in which `span` starts.
    pub(super) fn first_word_at(&self, span: &Span) -> Option<Word<'_>> {
        self.document.first_word(self.document.sentence_at(span.start)?)
    }

    /// How many times a chapter of this length may do what `figure` caps.
    pub(super) fn cap(&self, figure: Threshold) -> usize {
        let characters =
            self.length.words * if self.document.language == Language::English { 2 } else { 1 };
        let length =
            if self.options.strict_style { USUAL_LENGTH } else { characters.max(USUAL_LENGTH) };
        (u64::from(self.figure(figure)) * u64::from(length) / u64::from(USUAL_LENGTH)) as usize
    }

    /// How many chapters ago `chapter` was, if it has a number.
    pub(super) fn since(&self, chapter: &ChapterName) -> Option<u32> {
        Some(self.number.saturating_sub(chapter.number()?))
    }

    /// Where the chapter declares that a flashback starts.
    fn flashback(&self) -> Option<usize> {
        let flashbacks = self
            .facts
            .iter()
            .filter(|fact| matches!(fact.claim, Claim::Event { flashback: true, .. }));
        flashbacks.map(|fact| fact.offset().unwrap_or(0)).min()
    }

    /// The most that a slip at `span` justifies: only a named person in a plain present blocks.
    pub(super) fn gravity(
        &self,
        span: &Span,
        frame: Frame,
        certainty: Certainty,
    ) -> Option<Severity> {
        match (frame, certainty) {
            (Frame::Suspended, _) | (_, Certainty::Guessed) => None,
            (Frame::Present, Certainty::Named)
                if self.flashback().is_none_or(|start| span.end <= start) =>
            {
                Some(Severity::Error)
            }
            _ => Some(Severity::Warning),
        }
    }

    /// A flag that quotes the sentence of `word`, unless that lies outside the present.
    pub(super) fn slip(
        &self,
        word: Word<'_>,
        (person, certainty): (EntityId, Certainty),
        message: Message,
    ) -> Option<RawFinding> {
        let gravity = self.gravity(&word.span, word.frame(), certainty)?;
        Some(RawFinding::new(Some(person), message, Some(self.sentence_of(word))).at_most(gravity))
    }

    /// Whether the reading of `word` rests on a pronoun, and would `fit` somebody else nearby.
    pub(super) fn fits_another(
        &self,
        word: Word<'_>,
        (person, certainty): (EntityId, Certainty),
        fits: impl Fn(EntityId) -> bool,
    ) -> bool {
        let near = word.neighbours(4, 1).filter_map(|other| other.who?.person());
        certainty < Certainty::Named
            && near.chain(self.head.pov).any(|other| other != person && fits(other))
    }

    pub(super) fn sentence_of(&self, word: Word<'_>) -> &str {
        self.document.slice(&word.sentence().span)
    }

    /// A flag for something that the chapter does too often, quoting the first few places.
    pub(super) fn habit(&self, message: Message, places: &[Span], identity: &str) -> RawFinding {
        let example = |place: &Span| {
            let sentences = self.sentences_at(place);
            let lead = self.document.text[..place.start]
                .char_indices()
                .nth_back(EXAMPLE_LENGTH / 3)
                .map_or(0, |(at, _)| at);
            let span = sentences.start.max(lead).min(place.start)..sentences.end;
            shorten(self.document.slice(&span), EXAMPLE_LENGTH)
        };
        let mut examples: Vec<String> = places.iter().take(EXAMPLES).map(example).collect();
        examples.dedup();
        let whole = places
            .iter()
            .take(EXAMPLES)
            .map(|place| self.document.slice(&self.sentences_at(place)));
        let quote =
            Quote { shown: examples.join(" / "), whole: whole.collect::<Vec<_>>().join("\n") };
        RawFinding { quote, ..RawFinding::new(None, message, None) }.identified_by(identity)
    }

    fn sentences_at(&self, place: &Span) -> Span {
        let sentence = |at| self.document.sentence_at(at).map_or(place, |sentence| &sentence.span);
        sentence(place.start).start.min(place.start)
            ..sentence(place.end.saturating_sub(1)).end.max(place.end)
    }
}
