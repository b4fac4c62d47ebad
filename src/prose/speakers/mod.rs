//! Who speaks a quote, where the sentence beside it says so by name.

mod chinese;
mod english;
mod japanese;

use super::lexicon::Lexicon;
use super::{Mention, Span, sentences};
use crate::text::{Language, is_letter};

/// A longer sentence is not read as a speech tag, which keeps the work per quote bounded.
const LONGEST_TAG: usize = 600;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Before,
    After,
}

/// A sentence of narration beside a quote.
struct Tag {
    span: Span,
    side: Side,
}

pub struct Reader<'a, P> {
    pub text: &'a str,
    pub folded: &'a str,
    pub mentions: &'a [Mention<P>],
    pub lexicon: &'static Lexicon,
    pub language: Language,
}

impl<P: Copy> Reader<'_, P> {
    /// Each named speaker, with the span of the quote and its tag.
    pub fn attribute(&self, quotes: &[Span]) -> Vec<(P, Span)> {
        let attribute = |(index, quote): (usize, &Span)| {
            let from = index.checked_sub(1).map_or(0, |previous| quotes[previous].end);
            let to = quotes.get(index + 1).map_or(self.text.len(), |next| next.start);
            let tags =
                [self.tag(from..quote.start, Side::Before), self.tag(quote.end..to, Side::After)];
            tags.into_iter().flatten().find_map(|tag| {
                let speaker = match self.language {
                    Language::Simplified | Language::Traditional => {
                        chinese::speaker(self, &tag, quote)
                    }
                    Language::English => english::speaker(self, &tag),
                    Language::Japanese => japanese::speaker(self, &tag, quote),
                }?;
                Some((speaker, tag.span.start.min(quote.start)..tag.span.end.max(quote.end)))
            })
        };
        quotes.iter().enumerate().filter_map(attribute).collect()
    }

    fn tag(&self, narration: Span, side: Side) -> Option<Tag> {
        let text = &self.folded[narration.clone()];
        let mut worded =
            sentences::split(text).filter(|span| !text[span.clone()].trim().is_empty());
        let span = if side == Side::Before { worded.last() } else { worded.next() }?;
        let span = self.trimmed(narration.start + span.start..narration.start + span.end);
        // A sentence that announces the next quote says nothing about this one.
        let announces = side == Side::After && self.slice(&span).ends_with(['：', ':']);
        (span.len() <= LONGEST_TAG && !announces).then_some(Tag { span, side })
    }

    fn slice(&self, span: &Span) -> &str {
        &self.folded[span.clone()]
    }

    fn trimmed(&self, span: Span) -> Span {
        let text = self.slice(&span).trim_start();
        let start = span.end - text.len();
        start..start + text.trim_end().len()
    }

    /// The parts of `span` between `separators`, without closing punctuation.
    fn clauses(&self, span: &Span, separators: &[char]) -> Vec<Span> {
        let mut start = span.start;
        let parts = self.slice(span).split_inclusive(separators).map(|part| {
            let words = part.trim_end_matches(|c: char| !is_letter(c));
            start += part.len();
            self.trimmed(start - part.len()..start - part.len() + words.len())
        });
        parts.filter(|clause| !clause.is_empty()).collect()
    }

    /// The person whose name opens `clause`, and what follows the name.
    fn subject(&self, clause: &Span) -> Option<(P, &str)> {
        let mut rest = self.slice(clause).trim_start_matches([' ', '*', '_']);
        loop {
            let at = clause.end - rest.len();
            let mention = self.mentions.binary_search_by_key(&at, |mention| mention.span.start);
            let mention = mention.ok().map(|index| &self.mentions[index]);
            // In 师父赵烈, the first word may be a name too, but the second says who is meant.
            let after_leader = self.lexicon.leaders.strip_prefix(rest);
            if let Some(mention) = mention.filter(|mention| !self.is_mentioned_at(mention.span.end))
            {
                let predicate =
                    self.folded.get(mention.span.end..clause.end)?.trim_start_matches(['*', '_']);
                let predicate =
                    self.lexicon.honorifics.strip_prefix(predicate).unwrap_or(predicate);
                return Some((mention.person?, predicate));
            }
            rest = after_leader?.trim_start_matches([' ', '、']);
        }
    }

    fn is_mentioned_at(&self, at: usize) -> bool {
        self.mentions.binary_search_by_key(&at, |mention| mention.span.start).is_ok()
    }
}
