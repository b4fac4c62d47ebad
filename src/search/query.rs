//! Reading a query: its words, its quoted phrases, and the names in it.

use super::Analyzer;
use crate::prose::{Span, grammar_words, mentions};
use crate::text::{Language, is_cjk};

/// A pair's two members count as well.
const PAIR_WEIGHT: f32 = 0.6;
const NAME_WEIGHT: f32 = 1.2;
/// Keeps the spelling that was asked for ahead of the others.
const LITERAL_WEIGHT: f32 = 0.3;
/// Up to this many CJK characters are a word or a name, which one of them alone does not find.
const LONGEST_WORD: usize = 4;
const QUOTES: [char; 7] = ['"', '＂', '“', '”', '「', '」', '\u{201e}'];

/// Where a query names somebody or something that has several names, and all of those.
pub struct Name {
    pub span: Span,
    pub spellings: Vec<String>,
}

pub struct Query {
    pub(super) analyzer: Analyzer,
    pub(super) clauses: Vec<Clause>,
    /// The characters and words of each quoted phrase.
    phrases: Vec<Vec<String>>,
}

pub(super) struct Clause {
    /// A passage matches if it has every term of one of these.
    pub spellings: Vec<Vec<String>>,
    pub weight: f32,
    pub force: Force,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Force {
    /// It helps to rank a text that something else found.
    Ranks,
    Finds,
    Required,
}

impl Query {
    pub fn read(
        text: &str,
        analyzer: Analyzer,
        language: Language,
        names: &[Name],
        stop_words: &[String],
    ) -> Self {
        let mut query = Self { analyzer, clauses: Vec::new(), phrases: Vec::new() };
        let quoted = quoted(text);
        let stop_words: Vec<_> = stop_words.iter().map(|word| (word.to_lowercase(), ())).collect();
        let stops: Vec<Span> = mentions(text, &stop_words).into_iter().map(|m| m.span).collect();
        let grammar = grammar_words(text, language);
        let named: Vec<Span> = names.iter().map(|name| name.span.clone()).collect();
        let touches = |spans: &[Span], term: &Span| {
            spans.iter().any(|span| span.start < term.end && term.start < span.end)
        };
        // A query of nothing but stop words means them.
        for stops in [&stops[..], &[]] {
            analyzer.terms(text, |term| {
                let is_quoted = touches(&quoted, &term.span);
                if !is_quoted && touches(stops, &term.span) {
                    return;
                }
                let is_named = touches(&named, &term.span);
                let run = cjk_run(text, &term.span);
                let finds = match term.is_pair {
                    true => run > 0,
                    false => !(2..=LONGEST_WORD).contains(&run) && !touches(&grammar, &term.span),
                };
                let weight = if term.is_pair { PAIR_WEIGHT } else { 1.0 };
                let weight = if is_named { weight * LITERAL_WEIGHT } else { weight };
                let force = if finds { Force::Finds } else { Force::Ranks };
                query.add(vec![vec![term.text.to_owned()]], weight, force);
            });
            if !query.clauses.is_empty() {
                break;
            }
        }
        if query.clauses.iter().all(|clause| clause.force == Force::Ranks) {
            query.clauses.iter_mut().for_each(|clause| clause.force = Force::Finds);
        }
        for name in names.iter().filter(|name| !touches(&quoted, &name.span)) {
            let spellings = name.spellings.iter().map(|name| analyzer.spelling(name));
            query.add(
                spellings.filter(|terms| !terms.is_empty()).collect(),
                NAME_WEIGHT,
                Force::Finds,
            );
        }
        for phrase in quoted.into_iter().map(|span| &text[span]) {
            for term in analyzer.spelling(phrase) {
                query.add(vec![vec![term]], PAIR_WEIGHT, Force::Required);
            }
            query.phrases.push(analyzer.units(phrase).into_iter().map(|(unit, _)| unit).collect());
        }
        query.phrases.retain(|phrase| !phrase.is_empty());
        query
    }

    /// No single CJK character finds anything.
    pub fn strict(mut self) -> Self {
        let is_single = |term: &String| term.chars().count() == 1;
        for clause in &mut self.clauses {
            if clause.spellings.iter().flatten().all(is_single) {
                clause.force = Force::Ranks;
            }
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.clauses.is_empty()
    }

    pub fn has_phrases(&self) -> bool {
        !self.phrases.is_empty()
    }

    /// Where `text` has the first quoted phrase, if it has them all.
    pub fn phrase_in(&self, text: &str) -> Option<Span> {
        let units = self.analyzer.units(text);
        let place = |phrase: &Vec<String>| {
            let mut runs = units.windows(phrase.len());
            let run = runs.find(|run| run.iter().map(|(unit, _)| unit).eq(phrase))?;
            Some(run.first()?.1.start..run.last()?.1.end)
        };
        self.phrases.iter().map(place).collect::<Option<Vec<_>>>()?.into_iter().next()
    }

    pub(super) fn add(&mut self, spellings: Vec<Vec<String>>, weight: f32, force: Force) {
        match self.clauses.iter_mut().find(|clause| clause.spellings == spellings) {
            Some(clause) if force > clause.force => clause.force = force,
            Some(_) => {}
            None => self.clauses.push(Clause { spellings, weight, force }),
        }
    }

    /// For a passage that was found without one.
    pub(super) fn blank(analyzer: Analyzer) -> Self {
        Self { analyzer, clauses: Vec::new(), phrases: Vec::new() }
    }
}

/// A mark that is never closed is only punctuation.
fn quoted(text: &str) -> Vec<Span> {
    let marks: Vec<(usize, &str)> = text.match_indices(QUOTES).collect();
    marks.chunks_exact(2).map(|two| two[0].0 + two[0].1.len()..two[1].0).collect()
}

/// How many CJK characters stand together around `span`.
fn cjk_run(text: &str, span: &Span) -> usize {
    if !text[span.clone()].contains(is_unspaced) {
        return 0;
    }
    let count = |letters: &mut dyn Iterator<Item = char>| {
        letters.take_while(|&c| is_unspaced(c)).take(LONGEST_WORD + 1).count()
    };
    let own = text[span.clone()].chars().count();
    count(&mut text[..span.start].chars().rev()) + own + count(&mut text[span.end..].chars())
}

fn is_unspaced(c: char) -> bool {
    is_cjk(c) || matches!(c, 'ﾞ' | 'ﾟ')
}
