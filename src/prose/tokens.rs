//! Splits a sentence into names, known words and the rest.
//!
//! The longest word of the lexicon wins, which segments Chinese and Japanese well enough for the
//! words that matter, with no dictionary to keep in memory.

use std::ops::Deref;

use super::lexicon::Class::*;
use super::lexicon::{Classes, Lexicon, is_spaced, unit_length};
use super::{Meaning, Mood, Scan, Span, Who, unknown_names};
use crate::text::{Language, is_letter};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Subject,
    /// Brought on stage without acting: "it was Ash".
    Presented,
    Object,
    Possessor,
}

#[derive(Clone, Debug)]
pub struct Token<P> {
    pub span: Span,
    /// Empty for a name, and for a word that the lexicon lacks.
    pub classes: Classes,
    pub name: Option<Meaning<P>>,
    /// Whom it stands for, if it stands for somebody.
    pub who: Option<Who<P>>,
    pub role: Role,
    pub mood: Mood,
    /// The rank that stands with a name as its title: Captain Ash.
    pub rank: Option<usize>,
    pub(super) clause: usize,
}

impl<P: Copy> Token<P> {
    pub(super) fn new(span: Span, classes: Classes, name: Option<Meaning<P>>) -> Self {
        Self {
            span,
            classes,
            name,
            who: None,
            role: Role::Object,
            mood: Mood::Real,
            rank: None,
            clause: 0,
        }
    }

    /// Whether it is of any of `classes`.
    pub fn is(&self, classes: impl Into<Classes>) -> bool {
        !self.classes.is_disjoint(classes.into())
    }

    /// Whether it is neither a name nor a known word. A mere part of names counts as unknown.
    pub fn is_unknown(&self) -> bool {
        self.name.is_none() && self.classes.is_subset(Office | Surname | PlaceSuffix | NamePrefix)
    }

    /// The person on file whom it names, in full or in part.
    pub fn named_person(&self) -> Option<P> {
        self.name?.person()
    }

    /// The person on file whom it means, by name or through a pronoun.
    pub fn person(&self) -> Option<P> {
        self.who?.person()
    }

    pub fn is_named_person(&self) -> bool {
        matches!(self.name, Some(Meaning::Person(_) | Meaning::Short(_) | Meaning::Shared))
    }

    pub fn is_somebody(&self) -> bool {
        self.is_named_person() || self.is(Pronoun | Person | Creature | Proper)
    }
}

/// Searches a run of tokens or words by class.
pub trait Tokens<P: Copy>: Iterator<Item: Deref<Target = Token<P>>> + Sized {
    /// Whether one of them is of any of `classes`.
    fn has(&mut self, classes: impl Into<Classes>) -> bool {
        self.first_of(classes).is_some()
    }

    fn first_of(&mut self, classes: impl Into<Classes>) -> Option<Self::Item> {
        let classes = classes.into();
        self.find(|token| token.is(classes))
    }

    /// Stops before the first one that is of any of `classes`.
    fn until(self, classes: impl Into<Classes>) -> impl Iterator<Item = Self::Item> {
        let classes = classes.into();
        self.take_while(move |token| !token.is(classes))
    }
}

impl<P: Copy, I: Iterator<Item: Deref<Target = Token<P>>>> Tokens<P> for I {}

/// Appends the tokens of `span`, which is one sentence.
pub fn tokenize<P: Copy + Ord>(scan: &Scan<'_, P>, span: &Span, tokens: &mut Vec<Token<P>>) {
    let (lexicon, first) = (Lexicon::of(scan.language), tokens.len());
    let mut names = &scan.names[scan.names.partition_point(|(name, _)| name.start < span.start)..];
    let mut at = span.start;
    while at < span.end {
        let next_name = names.first().map_or(span.end, |(name, _)| name.start.min(span.end));
        let token = match names.split_first() {
            Some(((name, meaning), rest)) if at >= next_name => {
                names = rest;
                // Silver may be a rank, and is still a colour.
                let classes = match meaning {
                    Meaning::Rank(_) => lexicon.classes(&scan.folded[name.clone()]) - Determiner,
                    _ => Classes::empty(),
                };
                Token::new(name.start..name.end.min(span.end), classes, Some(*meaning))
            }
            _ => {
                let proper =
                    unknown_names::name_length(scan, at..next_name, tokens[first..].last());
                let (length, classes) = match proper {
                    Some(length) => (length, Proper.into()),
                    None => word(&scan.folded[at..next_name], scan.language),
                };
                Token::new(at..at + length, classes, None)
            }
        };
        at = token.span.end;
        let is_word = !token.is_unknown() || scan.folded[token.span.clone()].starts_with(is_letter);
        if is_word && !tokens[first..].last_mut().is_some_and(|last| join(last, &token, scan)) {
            tokens.push(token);
        }
    }
}

/// The length and classes of what starts `rest`.
fn word(rest: &str, language: Language) -> (usize, Classes) {
    let unit = unit_length(rest).unwrap_or(rest.len());
    let known = Lexicon::of(language).longest(rest);
    let numerals = rest.len() - rest.trim_start_matches(is_numeral).len();
    let text = &rest[..unit];
    let (length, classes) = match known {
        Some((length, classes)) if length > numerals => (length, classes),
        _ if numerals >= unit => return (numerals, Number.into()),
        _ if text.starts_with(is_pause) => return (unit, Pause.into()),
        _ => (unit, Classes::empty()),
    };
    let is_doubled = || rest[unit..].starts_with(text) && text.starts_with(is_letter);
    match language {
        Language::English => (length, by_ending(text, classes)),
        // A doubled syllable says how something is done: 悻悻, 踉踉跄跄.
        _ if classes.is_empty() && is_doubled() => (2 * unit, Adverb.into()),
        _ => (length, classes),
    }
}

fn is_pause(c: char) -> bool {
    matches!(c, '，' | ',' | '；' | ';' | '：' | ':' | '。' | '．' | '.' | '！' | '!' | '？' | '?')
        || matches!(c, '—' | '–' | '…' | '（' | '）' | '(' | ')' | '【' | '】' | '[' | ']')
}

fn is_numeral(c: char) -> bool {
    matches!(c, '0'..='9' | '０'..='９' | '〇' | '零' | '一' | '二' | '两' | '三' | '四' | '五' | '六')
        || matches!(c, '七' | '八' | '九' | '十' | '百' | '千' | '万' | '廿')
}

/// Guesses the class of an English word from its ending.
fn by_ending(word: &str, classes: Classes) -> Classes {
    let may_guess = classes.is_empty() && word.len() > 4;
    if word.ends_with("ing") && word.len() > 5 && (may_guess || classes.contains(Verb)) {
        classes | Verb | Participle
    } else if may_guess && word.ends_with("ed") {
        Verb.into()
    } else if may_guess && word.ends_with("ly") {
        Adverb.into()
    } else {
        classes
    }
}

/// Whether a rank is one that people are addressed by: 中校, 警視.
fn is_office<P: Copy>(scan: &Scan<'_, P>, rank: &Token<P>) -> bool {
    let last = scan.folded[rank.span.clone()].chars().next_back().unwrap_or_default();
    rank.is(Title)
        || Lexicon::of(scan.language).classes(last.encode_utf8(&mut [0; 4])).contains(Office)
}

/// Merges the words that name one person. Returns whether `next` was merged into `last`.
fn join<P: Copy + Ord>(last: &mut Token<P>, next: &Token<P>, scan: &Scan<'_, P>) -> bool {
    let between = &scan.folded[last.span.end..next.span.start];
    let may_name = |token: &Token<P>| token.name.is_some() || token.is(Proper | Title);
    if !(may_name(last) || may_name(next)) || !between.chars().all(|c| " *_·・".contains(c)) {
        return false;
    }
    let spaced = scan.folded[next.span.clone()].starts_with(is_spaced);
    let is_name = |token: &Token<P>| token.is_named_person() || token.is(Proper);
    let is_short = |token: &Token<P>| matches!(token.name, Some(Meaning::Short(_)));
    let rank_of = |token: &Token<P>| {
        if let Some(Meaning::Rank(tier)) = token.name { Some(tier) } else { None }
    };
    let titled = [(&*last, next), (next, &*last)].into_iter().find_map(|(name, title)| {
        Some((name.name.filter(|_| name.is_named_person())?, rank_of(title)?))
    });
    // In 赵烈金丹已碎, the rank is no title.
    let titled = titled.filter(|_| rank_of(last).is_some() || (!spaced && is_office(scan, next)));
    if let Some((name, tier)) = titled {
        *last = Token::new(last.span.start..next.span.end, Classes::empty(), Some(name));
        last.rank = Some(tier);
        return true;
    }
    let gender = (last.classes | next.classes) & (Male | Female);
    let (classes, name) = if last.is(Surname) && next.is(Title) && !spaced {
        (gender | Proper, None)
    } else if last.is(if spaced { Title } else { Person }) && is_name(next) {
        // Mrs Voss is as likely to be his widow.
        if spaced && is_short(next) {
            (gender | Person, None)
        } else {
            (next.classes | gender, next.name)
        }
    } else if is_name(last) && next.is(Title) && !spaced {
        (last.classes, last.name)
    } else if last.is_named_person()
        && next.is_named_person()
        && last.named_person() == next.named_person()
    {
        (last.classes, last.name.min(next.name))
    } else if is_name(last)
        && (next.is(Namesake) || (spaced && is_name(next) && (last.is(Proper) || next.is(Proper))))
    {
        (Proper.into(), None)
    } else {
        return false;
    };
    *last = Token::new(last.span.start..next.span.end, classes, name);
    true
}
