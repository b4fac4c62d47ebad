//! Who speaks each quote: by its tag, by the action beside it, or by whose turn it is.

use std::ops::Range;

use super::lexicon::{Class, Classes};
use super::{Certainty, Document, Frame, Mood, Role, Sentence, Span, Who};
use crate::text::Language;

/// A quote.
#[derive(Clone, Debug)]
pub struct Line<P> {
    pub speaker: Option<Who<P>>,
    /// The quote together with the sentence that shows its speaker.
    pub span: Span,
    pub frame: Frame,
    /// The classes of that sentence's words, which say whether it is spoken, thought or written.
    pub tag: Classes,
    pub sentences: Range<usize>,
}

/// A speaker, and the sentence of narration that says so.
type Attribution<'d, P> = (Who<P>, Option<&'d Sentence>);

pub fn attribute<P: Copy + PartialEq>(document: &Document<'_, P>) -> Vec<Line<P>> {
    let (mut lines, mut end) = (Vec::<Line<P>>::new(), 0);
    for group in document.sentences.chunk_by(|a, b| a.line == b.line) {
        let sentences = end..end + group.len();
        end = sentences.end;
        let (Some(first), Some(last)) =
            (group.first().filter(|first| first.line.is_some()), group.last())
        else {
            continue;
        };
        let neighbour = |at: Option<usize>| {
            document.sentences.get(at?).filter(|sentence| sentence.line.is_none())
        };
        let quote = Quote {
            document,
            first,
            sentences: sentences.clone(),
            before: neighbour(sentences.start.checked_sub(1)),
            after: neighbour(Some(end)),
            earlier: &lines,
        };
        let found = quote
            .introduced()
            .or_else(|| quote.tagged())
            .or_else(|| quote.continued())
            .or_else(|| quote.beside_action())
            .or_else(|| quote.by_voice())
            .or_else(|| quote.by_turn());
        let tag = found.and_then(|(_, tag)| tag);
        let tag_span = tag.map_or(&first.span, |tag| &tag.span);
        lines.push(Line {
            speaker: found.map(|(speaker, _)| speaker),
            span: first.span.start.min(tag_span.start)..last.span.end.max(tag_span.end),
            frame: tag.map_or(first.frame, |tag| quote.frame_of(tag)),
            tag: tag.map_or(Classes::empty(), |tag| tag.classes),
            sentences,
        });
    }
    lines
}

struct Quote<'d, P> {
    document: &'d Document<'d, P>,
    first: &'d Sentence,
    sentences: Range<usize>,
    before: Option<&'d Sentence>,
    after: Option<&'d Sentence>,
    earlier: &'d [Line<P>],
}

impl<'d, P: Copy + PartialEq> Quote<'d, P> {
    /// 赵烈冷冷道：“…”
    fn introduced(&self) -> Option<Attribution<'d, P>> {
        let before = self.before?;
        let (text, announces) =
            (self.document.slice(&before.span), self.document.announces(before));
        let runs_on = self.is_beside(before)
            && !text.ends_with(['。', '！', '？', '．', '.', '!', '?', '…', '—']);
        // In 蓮司は「…」と言った, the verb comes after.
        let is_wrapped = self
            .after
            .and_then(|after| self.document.first_word(after))
            .is_some_and(|next| next.is(Class::Quotative));
        if !(runs_on || announces) || (is_wrapped && self.tagged().is_some()) {
            return None;
        }
        let clauses = self.document.clauses_of(before);
        // In “…，”他说，又看了赵烈一眼，“…” the tag is the first clause, and not the last.
        let speaks = clauses.iter().rfind(|clause| clause.has(Class::Say | Class::Think));
        let clause = speaks.filter(|_| !announces).or(clauses.last())?;
        let is_written = clause.has(Class::Report);
        let fallback =
            clause.topic.filter(|_| !is_written).map(|topic| topic.at_most(Certainty::Guessed));
        // "Ash was right:" quotes him from elsewhere.
        let is_english = self.document.language == Language::English;
        let is_tag = speaks.is_some() || announces || !is_english;
        let limit = if is_tag && before.has(Class::Act | Class::Think) {
            Certainty::Named
        } else if is_english {
            Certainty::Guessed
        } else {
            Certainty::Inferred
        };
        // The 赵烈： of a script needs no verb.
        let label = self
            .document
            .first_word(before)
            .filter(|name| announces && before.tokens.len() == 2 && name.is_named_person());
        let subject =
            clause.subject.map(|who| who.at_most(limit)).or_else(|| self.voice_in(before));
        let subject = label.and_then(|name| name.who).or(subject);
        Some((subject.or(fallback).unwrap_or(Who::Stranger), Some(before)))
    }

    /// "…," said Ash.
    fn tagged(&self) -> Option<Attribution<'d, P>> {
        let after = self.after.filter(|after| !self.document.announces(after))?;
        let mut words = self.document.words_of(after);
        let points_back = words.clone().take(8).any(|word| word.is(Class::Quotative))
            && self.document.language == Language::Japanese;
        let verb = words.find(|word| {
            word.is(Class::Say | Class::Think) && (points_back || word.mood != Mood::Negated)
        });
        let verb = verb.filter(|_| points_back || self.is_beside(after))?;
        let reacts = self
            .document
            .words_of(after)
            .take_while(|word| word.span.start < verb.span.start)
            .any(|word| word.is(Class::Hear));
        // A tag that runs on into the next quote may be that one's alone.
        let is_main = verb.clause().tokens.start == after.tokens.start
            || self.document.language != Language::English;
        let limit = if is_main && !reacts { Certainty::Named } else { Certainty::Guessed };
        Some((verb.clause().subject.map_or(Who::Stranger, |who| who.at_most(limit)), Some(after)))
    }

    /// A second quote in a paragraph, with nobody else acting in between.
    fn continued(&self) -> Option<Attribution<'d, P>> {
        let last = self
            .earlier
            .last()
            .filter(|last| self.is_beside(&self.document.sentences[last.sentences.start]))?;
        let speaker = last.speaker?;
        let between = &self.document.sentences[last.sentences.end..self.sentences.start];
        let mut subjects = between
            .iter()
            .flat_map(|sentence| self.document.clauses_of(sentence))
            .filter_map(|clause| clause.subject);
        (!between.is_empty() && subjects.all(|subject| subject.person() == speaker.person()))
            .then_some((speaker.at_most(Certainty::Inferred), None))
    }

    /// “吃吧。”老郝递过来一个红薯。
    fn beside_action(&self) -> Option<Attribution<'d, P>> {
        let before = self.before.filter(|before| self.is_beside(before));
        let after =
            self.after.filter(|after| self.is_beside(after) && !self.document.announces(after));
        let actor = |sentence: &'d Sentence, last: bool| {
            let mut subjects =
                self.document.clauses_of(sentence).iter().filter_map(|clause| clause.subject);
            let subject = if last { subjects.next_back() } else { subjects.next() }?;
            let limit = if sentence.has(Class::Hear)
                || (!last && sentence.has(Class::React) && before.is_some())
            {
                Certainty::Guessed
            } else {
                Certainty::Inferred
            };
            Some((subject.at_most(limit), Some(sentence)))
                .filter(|_| !self.is_named_inside(subject))
        };
        match (
            before.and_then(|before| actor(before, true)),
            after.and_then(|after| actor(after, false)),
        ) {
            (Some((one, tag)), Some((other, _)))
                if one.person() != other.person()
                    && self.document.language != Language::English =>
            {
                Some((one.at_most(Certainty::Guessed), tag))
            }
            (one, other) => one.or(other),
        }
    }

    /// The next paragraph says whose voice it was.
    fn by_voice(&self) -> Option<Attribution<'d, P>> {
        let after = self.after.filter(|after| !self.document.announces(after))?;
        Some((self.voice_in(after)?, Some(after)))
    }

    /// 门外传来赵烈的声音.
    fn voice_in(&self, sentence: &Sentence) -> Option<Who<P>> {
        let voice = self.document.words_of(sentence).take(8).find(|word| word.is(Class::Voice))?;
        Some(voice.before().take(4).find_map(|word| word.who)?.at_most(Certainty::Inferred))
    }

    /// The other of exactly two people in the narration nearby, where `line` asked them something.
    fn interlocutor(&self, line: &Line<P>) -> Option<Who<P>> {
        let asker = line
            .speaker?
            .person()
            .filter(|_| self.document.slice(&line.span).contains(['?', '？']))?;
        let near = self
            .document
            .sentences
            .iter()
            .take(self.sentences.end + 2)
            .skip(self.sentences.start.saturating_sub(8));
        let words = near
            .filter(|sentence| sentence.line.is_none())
            .flat_map(|sentence| self.document.words_of(sentence));
        let mut others = words
            .filter(|word| word.is_named_person() && word.mood == Mood::Real)
            .filter_map(|word| word.who)
            .filter(|who| who.person() != Some(asker));
        others.next().filter(|first| others.all(|other| other.person() == first.person()))
    }

    /// A quote in a paragraph of its own: whoever was just addressed, or spoke before the last.
    fn by_turn(&self) -> Option<Attribution<'d, P>> {
        let follows = |line: &&Line<P>, paragraph: usize| {
            self.document.sentences[line.sentences.start].paragraph + 1 == paragraph
        };
        let Some(last) = self.earlier.last().filter(|last| follows(last, self.first.paragraph))
        else {
            let clause = self.document.clauses_of(self.before?).last()?;
            let limit =
                if clause.has(Class::Say) { Certainty::Inferred } else { Certainty::Guessed };
            return Some((
                clause.topic.filter(|topic| !self.is_named_inside(*topic))?.at_most(limit),
                None,
            ));
        };
        let paragraph = self.document.sentences[last.sentences.start].paragraph;
        let turn = self.earlier.iter().rev().take(6).take_while(|line| {
            self.document.sentences[line.sentences.start].paragraph == paragraph
        });
        let addressed =
            turn.clone().find_map(|line| self.addressee(line)).or_else(|| self.spoken_to(last));
        let alternate = || {
            let earlier = self
                .earlier
                .iter()
                .rev()
                .nth(turn.count())
                .filter(|line| follows(line, paragraph))?;
            earlier
                .speaker
                .filter(|speaker| last.speaker.is_none_or(|last| last.person() != speaker.person()))
        };
        let speaker = addressed
            .or_else(alternate)
            .or_else(|| self.interlocutor(last))
            .filter(|speaker| !self.is_named_inside(*speaker))?;
        Some((speaker.at_most(Certainty::Inferred), None))
    }

    /// The one whose name is a clause of `line` by itself: "Who paid you, Pell?"
    fn addressee(&self, line: &Line<P>) -> Option<Who<P>> {
        let mut clauses = self.document.sentences[line.sentences.clone()]
            .iter()
            .flat_map(|sentence| self.document.clauses_of(sentence));
        clauses.find_map(|clause| {
            let mut words =
                self.document.words_at(clause.tokens.clone()).filter(|word| !word.is(Class::Pause));
            words.next().filter(|word| word.is_named_person() && words.next().is_none())?.who
        })
    }

    /// The one other person in the tag of a question: 她转头问赵烈：“…”
    fn spoken_to(&self, line: &Line<P>) -> Option<Who<P>> {
        let beside = [line.sentences.start.checked_sub(1)?, line.sentences.end]
            .into_iter()
            .filter_map(|at| self.document.sentences.get(at));
        let tag = beside
            .filter(|sentence| sentence.line.is_none() && line.span.contains(&sentence.span.start));
        let mut others = tag
            .flat_map(|tag| self.document.words_of(tag))
            .filter(|word| word.role == Role::Object)
            .filter_map(|word| word.who);
        let asks = self.document.slice(&line.span).contains(['?', '？']);
        others.find(|other| {
            asks && other.person().is_some() && other.person() != line.speaker.and_then(Who::person)
        })
    }

    fn is_beside(&self, sentence: &Sentence) -> bool {
        sentence.paragraph == self.first.paragraph
    }

    /// People seldom say their own name.
    fn is_named_inside(&self, who: Who<P>) -> bool {
        let mut words = self.document.sentences[self.sentences.clone()]
            .iter()
            .flat_map(|sentence| self.document.words_of(sentence));
        who.person().is_some() && words.any(|word| word.who.and_then(Who::person) == who.person())
    }

    fn frame_of(&self, tag: &Sentence) -> Frame {
        let verb = self.document.words_of(tag).rfind(|word| word.is(Class::Say | Class::Think));
        let mood = verb.map_or_else(
            || self.document.first_word(tag).map_or(Mood::Real, |word| word.mood),
            |verb| verb.mood,
        );
        let next = self.after.and_then(|after| self.document.first_word(after));
        let is_withheld =
            next.is_some_and(|next| next.is(Class::Quotative) && next.mood != Mood::Real);
        let lead_in = self.before.filter(|_| next.is_some_and(|next| next.is(Class::Quotative)));
        let is_recalled = lead_in
            .is_some_and(|before| self.is_beside(before) && before.has(Class::Past | Class::Ago));
        let is_real = mood == Mood::Real && !is_recalled && !is_withheld && !tag.has(Class::Report);
        if is_real { tag.frame.max(self.first.frame) } else { Frame::Suspended }
    }
}
