use std::collections::BTreeMap;

use super::{Background, Quote, RawFinding, Roster, Stated, Word};
use crate::prose::{
    Certainty, Contract, Document, Fingerprints, Frame, Length, Locator, Names, Span,
};
use crate::story::{
    Canon, ChapterHead, ChapterName, Claim, EntityId, Established, Fact, Options, Severity,
    Threshold,
};
use crate::text::{Language, Message, shorten};

/// How many places `finding_with_examples` quotes.
const MAX_EXAMPLES: usize = 3;
const MAX_EXAMPLE_LEN: usize = 60;
/// Style caps are given for this many characters, or half as many English words.
pub(super) const USUAL_LENGTH: u32 = 3000;
/// A lasting problem is reported again once in this many chapters.
const REMINDER_INTERVAL: u32 = 10;

/// A chapter with everything that a rule may look at.
pub struct Submission<'a> {
    pub chapter: &'a ChapterName,
    /// Its number, or that of the numbered chapter before it.
    pub number: u32,
    pub head: &'a ChapterHead,
    pub length: Length,
    pub document: &'a Document<'a, EntityId>,
    pub locator: &'a Locator<'a>,
    pub fingerprints: &'a Fingerprints,
    /// The chapter's facts, in the order they happen.
    pub facts: &'a [Fact],
    /// The state before the chapter, of everyone and everything that its prose and facts name.
    pub before: &'a Canon,
    pub names: &'a BTreeMap<EntityId, String>,
    pub roster: &'a Roster,
    /// The roster's names, indexed for scanning.
    pub index: &'a Names<EntityId>,
    pub background: &'a Background,
    pub stated: &'a Stated,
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

    pub(super) fn threshold(&self, threshold: Threshold) -> u32 {
        self.options.threshold(threshold)
    }

    /// What the chapter's outline asks for, which is nothing if it has none.
    pub(super) fn contract(&self) -> Contract<'_> {
        let outline = self.background.outline.as_deref().unwrap_or_default();
        Contract::read(outline, self.document.language)
    }

    pub(super) fn is_due_a_reminder(&self) -> bool {
        self.number.is_multiple_of(REMINDER_INTERVAL)
    }

    /// The first word of the sentence in which `span` starts.
    pub(super) fn first_word_at(&self, span: &Span) -> Option<Word<'_>> {
        self.document.first_word(self.document.sentence_at(span.start)?)
    }

    /// A style threshold, scaled up for a chapter that is longer than usual.
    pub(super) fn cap(&self, threshold: Threshold) -> usize {
        let characters =
            self.length.words * if self.document.language == Language::English { 2 } else { 1 };
        let length =
            if self.options.strict_style { USUAL_LENGTH } else { characters.max(USUAL_LENGTH) };
        (u64::from(self.threshold(threshold)) * u64::from(length) / u64::from(USUAL_LENGTH))
            as usize
    }

    /// How many chapters ago `chapter` was, if it has a number.
    pub(super) fn chapters_since(&self, chapter: &ChapterName) -> Option<u32> {
        Some(self.number.saturating_sub(chapter.number()?))
    }

    /// As [`Self::chapters_since`], but only as far back as every chapter has its facts.
    pub(super) fn recorded_since(&self, chapter: &ChapterName) -> Option<u32> {
        let unrecorded = self.background.unrecorded.first().copied().unwrap_or(0);
        Some(self.number.saturating_sub(chapter.number()?.max(unrecorded)))
    }

    /// Where the chapter declares that a flashback starts.
    fn flashback_start(&self) -> Option<usize> {
        let flashbacks = self
            .facts
            .iter()
            .filter(|fact| matches!(fact.claim, Claim::Event { flashback: true, .. }));
        flashbacks.map(|fact| fact.offset().unwrap_or(0)).min()
    }

    /// The highest severity for a contradiction at `span`, or `None` if it should not be reported.
    /// It is an error only if the person is named and the scene is clearly the present.
    pub(super) fn max_severity(
        &self,
        span: &Span,
        frame: Frame,
        certainty: Certainty,
    ) -> Option<Severity> {
        match (frame, certainty) {
            (Frame::Suspended, _) | (_, Certainty::Guessed) => None,
            (Frame::Present, Certainty::Named)
                if self.flashback_start().is_none_or(|start| span.end <= start) =>
            {
                Some(Severity::Error)
            }
            _ => Some(Severity::Warning),
        }
    }

    /// A finding that quotes the sentence of `word`. `None` if that is not the present scene.
    pub(super) fn finding_at(
        &self,
        word: Word<'_>,
        (person, certainty): (EntityId, Certainty),
        message: Message,
    ) -> Option<RawFinding> {
        let severity = self.max_severity(&word.span, word.frame(), certainty)?;
        let finding = RawFinding::new(message).about(person).quoting(self.sentence_of(word));
        Some(finding.at_most(severity))
    }

    /// Whether `word` was attributed through a pronoun, and would fit somebody else nearby.
    pub(super) fn fits_another(
        &self,
        word: Word<'_>,
        (person, certainty): (EntityId, Certainty),
        fits: impl Fn(EntityId) -> bool,
    ) -> bool {
        let near = word.neighbours(4, 1).filter_map(|other| other.person());
        certainty < Certainty::Named
            && near.chain(self.head.pov).any(|other| other != person && fits(other))
    }

    pub(super) fn sentence_of(&self, word: Word<'_>) -> &str {
        self.document.slice(&word.sentence().span)
    }

    /// A finding that quotes the first few of `places`.
    pub(super) fn finding_with_examples(
        &self,
        message: Message,
        places: &[Span],
        identity: &str,
    ) -> RawFinding {
        let example = |place: &Span| {
            let sentences = self.document.sentences_at(place);
            let lead = self.document.text[..place.start]
                .char_indices()
                .nth_back(MAX_EXAMPLE_LEN / 3)
                .map_or(0, |(at, _)| at);
            let span = sentences.start.max(lead).min(place.start)..sentences.end;
            shorten(self.document.slice(&span), MAX_EXAMPLE_LEN)
        };
        let places = places.iter().take(MAX_EXAMPLES);
        let mut shown: Vec<String> = places.clone().map(example).collect();
        shown.dedup();
        let whole: Vec<&str> =
            places.map(|place| self.document.slice(&self.document.sentences_at(place))).collect();
        let quote = Quote { shown: shown.join(" / "), whole: whole.join("\n") };
        RawFinding { quote, ..RawFinding::new(message) }.identified_by(identity)
    }
}
