//! Finds the speaker of each quote: from its tag, the action beside it, or whose turn it is.

use std::ops::Range;

use super::lexicon::Class::*;
use super::lexicon::Classes;
use super::{Certainty, Clause, Document, Frame, Mood, Role, Sentence, Span, Tokens, Who, Word};
use crate::text::Language;

/// A line of dialogue.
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
        let Some(first) = group.first().filter(|first| first.line.is_some()) else { continue };
        let last = group.last().unwrap_or(first);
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
        let text = self.document.slice(&before.span);
        let announces = self.document.announces(before);
        let runs_on = self.is_beside(before)
            && !text.ends_with(['。', '！', '？', '．', '.', '!', '?', '…', '—']);
        // In 蓮司は「…」と言った, the verb comes after.
        let is_wrapped = self.quotative().is_some();
        if !(runs_on || announces) || (is_wrapped && self.tagged().is_some()) {
            return None;
        }
        let clauses = self.document.clauses_of(before);
        // In “…，”他说，又看了赵烈一眼，“…” the tag is the first clause, and not the last.
        let speaks = clauses.iter().rfind(|clause| clause.has(Say | Think));
        let clause = speaks.filter(|_| !announces).or(clauses.last())?;
        let is_written = clause.has(Report);
        let fallback =
            clause.topic.filter(|_| !is_written).map(|topic| topic.at_most(Certainty::Guessed));
        // "Ash was right:" quotes him from elsewhere.
        let is_english = self.document.language == Language::English;
        let is_tag = speaks.is_some() || announces || !is_english;
        let limit = if is_tag && before.has(Act | Think) {
            Certainty::Named
        } else if is_english {
            Certainty::Guessed
        } else {
            Certainty::Inferred
        };
        // A script's label, such as 赵烈：, needs no verb.
        let is_label = announces && before.tokens.len() == 2;
        let label =
            self.document.first_word(before).filter(|name| is_label && name.is_named_person());
        // In 他刚要走，身后传来赵烈的声音, the subject only listens.
        let heard = self.voice_in(clause).filter(|_| speaks.is_none());
        let subject = clause.subject.map(|who| who.at_most(limit));
        let subject = match heard {
            Some(owner) if owner.person() != subject.and_then(Who::person) => heard,
            _ => subject.or_else(|| self.voice_in(clauses.first()?)),
        };
        let subject = label.and_then(|name| name.who).or(subject);
        Some((subject.or(fallback).unwrap_or(Who::Stranger), Some(before)))
    }

    /// "…," said Ash.
    fn tagged(&self) -> Option<Attribution<'d, P>> {
        let after = self.after.filter(|after| !self.document.announces(after))?;
        let mut words = self.document.words_of(after);
        let points_back =
            words.clone().take(8).has(Quotative) && self.document.language == Language::Japanese;
        let verb =
            words.find(|word| word.is(Say | Think) && (points_back || word.mood != Mood::Negated));
        let verb = verb.filter(|_| points_back || self.is_beside(after))?;
        let words = self.document.words_of(after);
        let reacts = words.take_while(|word| word.span.start < verb.span.start).has(Hear);
        // A tag that runs on into the next quote may be that one's alone.
        let is_main = verb.clause().tokens.start == after.tokens.start
            || self.document.language != Language::English;
        let limit = if is_main && !reacts { Certainty::Named } else { Certainty::Guessed };
        Some((verb.clause().subject.map_or(Who::Stranger, |who| who.at_most(limit)), Some(after)))
    }

    /// A second quote in a paragraph, with nobody else acting in between.
    fn continued(&self) -> Option<Attribution<'d, P>> {
        let last =
            self.earlier.last().filter(|last| self.paragraph_of(last) == self.first.paragraph)?;
        let speaker = last.speaker?;
        let between = &self.document.sentences[last.sentences.end..self.sentences.start];
        let clauses = between.iter().flat_map(|sentence| self.document.clauses_of(sentence));
        let mut subjects = clauses.filter_map(|clause| clause.subject);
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
            let may_listen =
                sentence.has(Hear) || (!last && sentence.has(React) && before.is_some());
            let limit = if may_listen { Certainty::Guessed } else { Certainty::Inferred };
            Some((subject.at_most(limit), Some(sentence)))
                .filter(|_| !self.is_named_inside(subject))
        };
        let actor_before = before.and_then(|before| actor(before, true));
        let actor_after = after.and_then(|after| actor(after, false));
        let is_english = self.document.language == Language::English;
        match (actor_before, actor_after) {
            (Some((one, tag)), Some((other, _)))
                if one.person() != other.person() && !is_english =>
            {
                Some((one.at_most(Certainty::Guessed), tag))
            }
            (one, other) => one.or(other),
        }
    }

    /// The next paragraph says whose voice it was.
    fn by_voice(&self) -> Option<Attribution<'d, P>> {
        let after = self.after.filter(|after| !self.document.announces(after))?;
        let mut clauses = self.document.clauses_of(after).iter().take(2);
        Some((clauses.find_map(|clause| self.voice_in(clause))?, Some(after)))
    }

    /// The owner of a voice: 门外传来赵烈的声音.
    fn voice_in(&self, clause: &Clause<P>) -> Option<Who<P>> {
        let voice = self.document.words_at(clause.tokens.clone()).first_of(Voice)?;
        Some(voice.before().take(4).find_map(|word| word.who)?.at_most(Certainty::Inferred))
    }

    /// The other of exactly two people in the narration nearby, where `line` asked them something.
    fn interlocutor(&self, line: &Line<P>) -> Option<Who<P>> {
        let asker = line.speaker?.person().filter(|_| self.is_question(line))?;
        let near = self.document.sentences.iter().take(self.sentences.end + 2);
        let words = near
            .skip(self.sentences.start.saturating_sub(8))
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
        let follows = |line: &&Line<P>, paragraph: usize| self.paragraph_of(line) + 1 == paragraph;
        let Some(last) = self.earlier.last().filter(|last| follows(last, self.first.paragraph))
        else {
            let clause = self.document.clauses_of(self.before?).last()?;
            let topic = clause.topic.filter(|topic| !self.is_named_inside(*topic))?;
            let limit = if clause.has(Say) { Certainty::Inferred } else { Certainty::Guessed };
            return Some((topic.at_most(limit), None));
        };
        let paragraph = self.paragraph_of(last);
        let latest = self.earlier.iter().rev();
        let turn = latest.clone().take(6).take_while(|line| self.paragraph_of(line) == paragraph);
        let addressed =
            turn.clone().find_map(|line| self.addressee(line)).or_else(|| self.spoken_to(last));
        let alternate = || {
            let earlier =
                latest.clone().nth(turn.count()).filter(|line| follows(line, paragraph))?;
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
                self.document.words_at(clause.tokens.clone()).filter(|word| !word.is(Pause));
            words.next().filter(|word| word.is_named_person() && words.next().is_none())?.who
        })
    }

    /// The one other person in the tag of a question: 她转头问赵烈：“…”
    fn spoken_to(&self, line: &Line<P>) -> Option<Who<P>> {
        let beside = [line.sentences.start.checked_sub(1)?, line.sentences.end].into_iter();
        let tag = beside
            .filter_map(|at| self.document.sentences.get(at))
            .filter(|sentence| sentence.line.is_none() && line.span.contains(&sentence.span.start));
        let mut others = tag
            .flat_map(|tag| self.document.words_of(tag))
            .filter(|word| word.role == Role::Object)
            .filter_map(|word| word.who);
        let asks = self.is_question(line);
        others.find(|other| {
            asks && other.person().is_some() && other.person() != line.speaker.and_then(Who::person)
        })
    }

    fn is_question(&self, line: &Line<P>) -> bool {
        self.document.slice(&line.span).contains(['?', '？'])
    }

    fn paragraph_of(&self, line: &Line<P>) -> usize {
        self.document.sentences[line.sentences.start].paragraph
    }

    /// The と that ties the quote to a verb after it.
    fn quotative(&self) -> Option<Word<'d, P>> {
        self.document.first_word(self.after?).filter(|next| next.is(Quotative))
    }

    fn is_beside(&self, sentence: &Sentence) -> bool {
        sentence.paragraph == self.first.paragraph
    }

    /// People seldom say their own name.
    fn is_named_inside(&self, who: Who<P>) -> bool {
        let mut words = self.document.sentences[self.sentences.clone()]
            .iter()
            .flat_map(|sentence| self.document.words_of(sentence));
        who.person().is_some() && words.any(|word| word.person() == who.person())
    }

    fn frame_of(&self, tag: &Sentence) -> Frame {
        let verb = self.document.words_of(tag).rfind(|word| word.is(Say | Think));
        let mood = verb.or(self.document.first_word(tag)).map_or(Mood::Real, |word| word.mood);
        let is_withheld = self.quotative().is_some_and(|next| next.mood != Mood::Real);
        let lead_in = self.before.filter(|_| self.quotative().is_some());
        let is_recalled =
            lead_in.is_some_and(|before| self.is_beside(before) && before.has(Past | Ago));
        let is_real = mood == Mood::Real && !is_recalled && !is_withheld && !tag.has(Report);
        if is_real { tag.frame.max(self.first.frame) } else { Frame::Suspended }
    }
}
