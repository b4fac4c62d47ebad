//! Reading a query: its words, its quoted phrases, and the names in it.

use super::Analyzer;
use super::terms::doubtful_form;
use crate::prose::{Span, grammar_words, mentions};
use crate::text::{Language, is_cjk, is_kana};

/// A pair's two members count as well.
const PAIR_WEIGHT: f32 = 0.6;
const NAME_WEIGHT: f32 = 1.2;
/// Keeps the spelling that was asked for ahead of the others.
const LITERAL_WEIGHT: f32 = 0.3;
/// The points that a passage needs to be found. One word or pair has them all.
pub(super) const FOUND: u8 = 6;
/// Fewer CJK characters are a word or a name, which its characters apart do not find.
const MIN_IDIOM_LEN: usize = 4;
const MIN_SENTENCE_LEN: usize = 6;
const QUOTES: [char; 7] = ['"', '＂', '“', '”', '「', '」', '„'];

/// Where a query names somebody or something that has several names, and all of those.
pub struct Name {
    pub span: Span,
    pub spellings: Vec<String>,
}

pub struct Query {
    pub(super) analyzer: Analyzer,
    pub(super) clauses: Vec<Clause>,
    /// Each as [`Analyzer::units`] gives it.
    phrases: Vec<String>,
}

pub(super) struct Clause {
    /// A passage matches if it has every term of one of these.
    pub spellings: Vec<Vec<String>>,
    pub weight: f32,
    /// Towards [`FOUND`]. With none, it only helps to rank.
    pub points: u8,
    pub need: Need,
}

/// What a quoted phrase asks of a text, before it is looked for there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    None,
    /// Half of these: punctuation may part the other pairs.
    Expected,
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
        let stop_words: Vec<_> = stop_words.iter().map(|word| (word.to_lowercase(), ())).collect();
        let stops: Vec<Span> = mentions(text, &stop_words).into_iter().map(|m| m.span).collect();
        let mut query = Self::of_words(text, analyzer, language, names, &stops);
        // A query of nothing but stop words, or of nothing but grammar, means them.
        if query.is_empty() {
            query = Self::of_words(text, analyzer, language, names, &[]);
        }
        if query.clauses.iter().all(|clause| clause.points == 0) {
            query.clauses.iter_mut().for_each(|clause| clause.points = FOUND);
        }
        let quoted = quoted(text);
        for name in names.iter().filter(|name| !touches(&quoted, &name.span)) {
            let spellings = name.spellings.iter().map(|name| analyzer.spelling(name));
            let spellings = spellings.filter(|terms| !terms.is_empty()).collect();
            query.add(Clause { spellings, weight: NAME_WEIGHT, points: FOUND, need: Need::None });
        }
        let phrases = quoted.into_iter().map(|span| analyzer.units(&text[span]));
        query.phrases =
            phrases.filter(|(_, spans)| !spans.is_empty()).map(|(own, _)| own).collect();
        query
    }

    fn of_words(
        text: &str,
        analyzer: Analyzer,
        language: Language,
        names: &[Name],
        stops: &[Span],
    ) -> Self {
        let mut query = Self::blank(analyzer);
        let (quoted, grammar) = (quoted(text), grammar_words(text, language));
        let named: Vec<Span> = names.iter().map(|name| name.span.clone()).collect();
        let is_idiom = text.chars().filter(|&c| is_unspaced(c)).count() >= MIN_IDIOM_LEN;
        analyzer.terms(text, |term| {
            let is_quoted = touches(&quoted, &term.span);
            if !is_quoted && touches(stops, &term.span) {
                return;
            }
            let run = cjk_run(text, &term.span);
            let points = match run {
                0 if term.is_pair => 0,
                _ if term.is_pair || is_quoted => FOUND,
                _ if touches(&grammar, &term.span) => 0,
                0 | 1 => FOUND,
                MIN_SENTENCE_LEN.. => FOUND / 2,
                _ => u8::from(is_idiom) * FOUND / 3,
            };
            let need = match (is_quoted, term.is_pair) {
                (true, false) => Need::Required,
                (true, true) if run > 0 => Need::Expected,
                _ => Need::None,
            };
            let weight = if term.is_pair { PAIR_WEIGHT } else { 1.0 };
            let weight = if touches(&named, &term.span) { weight * LITERAL_WEIGHT } else { weight };
            let forms =
                [term.text].into_iter().chain(doubtful_form(term.text).filter(|_| !is_quoted));
            let spellings = forms.map(|form| vec![form.to_owned()]).collect();
            query.add(Clause { spellings, weight, points, need });
        });
        query
    }

    /// Only whole words and pairs find anything.
    pub fn strict(mut self) -> Self {
        self.clauses.iter_mut().filter(|own| own.points < FOUND).for_each(|own| own.points = 0);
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
        let (units, spans) = self.analyzer.units(text);
        let count = |units: &str| units.matches(' ').count();
        let places = self.phrases.iter().map(|phrase| Some((units.find(phrase)?, phrase)));
        let (at, phrase) = *places.collect::<Option<Vec<_>>>()?.first()?;
        let first = count(&units[..at]);
        Some(spans.get(first)?.start..spans.get(first + count(phrase) - 2)?.end)
    }

    pub(super) fn add(&mut self, clause: Clause) {
        match self.clauses.iter_mut().find(|known| known.spellings == clause.spellings) {
            Some(known) => {
                (known.points, known.need) =
                    (known.points.max(clause.points), known.need.max(clause.need));
            }
            None => self.clauses.push(clause),
        }
    }

    pub(super) fn blank(analyzer: Analyzer) -> Self {
        Self { analyzer, clauses: Vec::new(), phrases: Vec::new() }
    }
}

fn touches(spans: &[Span], term: &Span) -> bool {
    spans.iter().any(|span| span.start < term.end && term.start < span.end)
}

/// A mark that is never closed is only punctuation.
fn quoted(text: &str) -> Vec<Span> {
    let marks: Vec<(usize, &str)> = text.match_indices(QUOTES).collect();
    marks.chunks_exact(2).map(|two| two[0].0 + two[0].1.len()..two[1].0).collect()
}

/// How many CJK characters stand together around `span`. Kana do not count for a kanji, since
/// they are its inflection.
fn cjk_run(text: &str, span: &Span) -> usize {
    let own = &text[span.clone()];
    let has_kana = own.contains(is_kana);
    let count = |letters: &mut dyn Iterator<Item = char>| {
        let alike = letters.take_while(|&c| is_unspaced(c) && (has_kana || !is_kana(c)));
        alike.take(MIN_SENTENCE_LEN).count()
    };
    match own.chars().filter(|&c| is_cjk(c)).count() {
        0 => 0,
        own => {
            count(&mut text[..span.start].chars().rev())
                + own
                + count(&mut text[span.end..].chars())
        }
    }
}

fn is_unspaced(c: char) -> bool {
    is_cjk(c) || matches!(c, 'ﾞ' | 'ﾟ')
}
