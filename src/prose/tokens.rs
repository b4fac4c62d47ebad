//! Cutting a sentence into names, known words and the rest.
//!
//! The longest word of the lexicon wins, which segments Chinese and Japanese well enough for the
//! words that matter, with no dictionary to keep in memory.

use super::lexicon::{Class, Classes, Lexicon, is_spaced, unit_length};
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

    pub fn is_unknown(&self) -> bool {
        self.name.is_none()
            && (self.classes
                - Class::Office
                - Class::Surname
                - Class::PlaceSuffix
                - Class::NamePrefix)
                .is_empty()
    }

    pub fn is_named_person(&self) -> bool {
        matches!(self.name, Some(Meaning::Person(_) | Meaning::Short(_) | Meaning::Shared))
    }

    pub fn is_somebody(&self) -> bool {
        self.is_named_person()
            || self.is(Class::Pronoun | Class::Person | Class::Creature | Class::Proper)
    }
}

/// Appends the tokens of `span`, which is one sentence.
pub fn cut<P: Copy + Ord>(scan: &Scan<'_, P>, span: &Span, tokens: &mut Vec<Token<P>>) {
    let (lexicon, first) = (Lexicon::of(scan.language), tokens.len());
    let mut names = &scan.names[scan.names.partition_point(|(name, _)| name.start < span.start)..];
    let mut at = span.start;
    while at < span.end {
        let next_name = names.first().map_or(span.end, |(name, _)| name.start.min(span.end));
        let token = match names.split_first() {
            Some(((name, meaning), rest)) if at >= next_name => {
                names = rest;
                // Silver may be a rank, and is still a colour.
                let word = matches!(meaning, Meaning::Rank(_))
                    .then(|| lexicon.classes(&scan.folded[name.clone()]));
                Token::new(
                    name.start..name.end.min(span.end),
                    word.unwrap_or_default() - Class::Determiner,
                    Some(*meaning),
                )
            }
            _ => {
                let (length, classes) =
                    unknown_names::name(scan, at..next_name, tokens[first..].last()).map_or_else(
                        || word(&scan.folded[at..next_name], scan.language),
                        |length| (length, Class::Proper.into()),
                    );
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
        _ if numerals >= unit => return (numerals, Class::Number.into()),
        _ if text.starts_with(is_pause) => return (unit, Class::Pause.into()),
        _ => (unit, Classes::empty()),
    };
    match language {
        Language::English => (length, by_ending(text, classes)),
        // A doubled syllable says how something is done: 悻悻, 踉踉跄跄.
        _ if classes.is_empty()
            && rest[unit..].starts_with(text)
            && text.starts_with(is_letter) =>
        {
            (2 * unit, Class::Adverb.into())
        }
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

fn by_ending(word: &str, classes: Classes) -> Classes {
    let open = classes.is_empty() && word.len() > 4;
    if word.ends_with("ing") && word.len() > 5 && (open || classes.contains(Class::Verb)) {
        classes | Class::Verb | Class::Participle
    } else if open && word.ends_with("ed") {
        Class::Verb.into()
    } else if open && word.ends_with("ly") {
        Class::Adverb.into()
    } else {
        classes
    }
}

/// Whether a rank is one that people are addressed by: 中校, 警視.
fn is_office<P: Copy>(scan: &Scan<'_, P>, rank: &Token<P>) -> bool {
    let last = scan.folded[rank.span.clone()].chars().next_back().unwrap_or_default();
    rank.is(Class::Title)
        || Lexicon::of(scan.language).classes(last.encode_utf8(&mut [0; 4])).contains(Class::Office)
}

/// Makes one token of the words that name one person. Returns whether `last` took `next` in.
fn join<P: Copy + Ord>(last: &mut Token<P>, next: &Token<P>, scan: &Scan<'_, P>) -> bool {
    let between = &scan.folded[last.span.end..next.span.start];
    let may_name =
        |token: &Token<P>| token.name.is_some() || token.is(Class::Proper | Class::Title);
    if !(may_name(last) || may_name(next)) || !between.chars().all(|c| " *_·・".contains(c)) {
        return false;
    }
    let spaced = scan.folded[next.span.clone()].starts_with(is_spaced);
    let is_name = |token: &Token<P>| token.is_named_person() || token.is(Class::Proper);
    let is_short = |token: &Token<P>| matches!(token.name, Some(Meaning::Short(_)));
    let rank_of = |token: &Token<P>| {
        if let Some(Meaning::Rank(tier)) = token.name { Some(tier) } else { None }
    };
    let titled = [(&*last, next), (next, &*last)].into_iter().find_map(|(name, title)| {
        Some((name.name.filter(|_| name.is_named_person())?, rank_of(title)?))
    });
    // In 赵烈金丹已碎, the rank is no title.
    if let Some((name, tier)) =
        titled.filter(|_| rank_of(last).is_some() || (!spaced && is_office(scan, next)))
    {
        *last = Token {
            rank: Some(tier),
            ..Token::new(last.span.start..next.span.end, Classes::empty(), Some(name))
        };
        return true;
    }
    let gender = (last.classes | next.classes) & (Class::Male | Class::Female);
    let (classes, name) = if last.is(Class::Surname) && next.is(Class::Title) && !spaced {
        (gender | Class::Proper, None)
    } else if last.is(if spaced { Class::Title } else { Class::Person }) && is_name(next) {
        // Mrs Voss is as likely to be his widow.
        if spaced && is_short(next) {
            (gender | Class::Person, None)
        } else {
            (next.classes | gender, next.name)
        }
    } else if is_name(last) && next.is(Class::Title) && !spaced {
        (last.classes, last.name)
    } else if last.is_named_person()
        && next.is_named_person()
        && last.name.and_then(Meaning::person) == next.name.and_then(Meaning::person)
    {
        (last.classes, last.name.min(next.name))
    } else if is_name(last)
        && (next.is(Class::Namesake)
            || (spaced && is_name(next) && (last.is(Class::Proper) || next.is(Class::Proper))))
    {
        (Class::Proper.into(), None)
    } else {
        return false;
    };
    *last = Token::new(last.span.start..next.span.end, classes, name);
    true
}
