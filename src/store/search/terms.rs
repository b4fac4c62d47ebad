//! Cutting text into terms: each CJK character or spaced word, and each pair of neighbours.

use std::sync::LazyLock;

use foldhash::HashMap;
use frostem::{Algorithm, Stemmer};
use unicode_normalization::char::decompose_compatible;

use crate::prose::Span;
use crate::text::{is_cjk, is_letter, simplify};

/// Letters beyond this many bytes of a word are ignored.
const MAX_WORD_LEN: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Analyzer {
    /// Simplified and Traditional characters are told apart.
    pub exact_script: bool,
}

pub struct Term<'t> {
    /// Folded, and without whitespace.
    pub text: &'t str,
    pub span: Span,
    pub is_pair: bool,
}

/// What separates a unit from the one before.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Gap {
    #[default]
    None,
    Space,
    Punctuation,
}

/// One CJK character, or one word of a language that uses spaces.
#[derive(Default)]
struct Unit {
    text: String,
    span: Span,
    is_word: bool,
    gap: Gap,
}

impl Analyzer {
    /// A pair comes just after its second member.
    pub fn terms(self, text: &str, each: impl FnMut(Term<'_>)) {
        let mut cutter =
            Cutter { each, unit: Unit::default(), last: Unit::default(), pair: String::new() };
        for (at, c) in text.char_indices() {
            let span = at..at + c.len_utf8();
            let mut take = |c| {
                cutter.take(if self.exact_script { c } else { simplify(c) }, span.clone());
            };
            if c.is_ascii() || matches!(c, '一'..='鿿' | '。' | '，') {
                take(c);
            } else {
                decompose_compatible(c, take);
            }
        }
        cutter.finish();
    }

    /// The characters and words of `text` between single spaces, and where each stands.
    pub fn units(self, text: &str) -> (String, Vec<Span>) {
        let (mut units, mut spans) = (String::from(" "), Vec::new());
        self.terms(text, |term| {
            if !term.is_pair {
                units.extend([term.text, " "]);
                spans.push(term.span);
            }
        });
        (units, spans)
    }

    /// The shortest list of terms that covers `words`.
    pub fn spelling(self, words: &str) -> Vec<String> {
        let mut terms: Vec<(String, bool)> = Vec::new();
        self.terms(words, |term| {
            // A pair stands for both its members.
            for _ in 0..2 * usize::from(term.is_pair) {
                terms.pop_if(|(_, is_pair)| !*is_pair);
            }
            terms.push((term.text.to_owned(), term.is_pair));
        });
        terms.into_iter().map(|(term, _)| term).collect()
    }
}

struct Cutter<F> {
    each: F,
    unit: Unit,
    last: Unit,
    pair: String,
}

impl<F: FnMut(Term<'_>)> Cutter<F> {
    fn take(&mut self, c: char, span: Span) {
        let in_word = self.unit.is_word && !self.unit.text.is_empty();
        match c {
            // Accents are dropped, but the voicing of kana makes another syllable.
            '\u{300}'..='\u{36f}' => {}
            '\u{3099}' | '\u{309a}' if !self.unit.text.is_empty() => self.extend(c, span),
            '\'' | '’' if in_word => self.unit.text.push('\''),
            _ if is_cjk(c) => self.start(c, span, false),
            _ if is_letter(c) && in_word => self.extend(c, span),
            _ if is_letter(c) => self.start(c, span, true),
            _ => {
                self.finish();
                let gap = if c.is_whitespace() || c == '-' { Gap::Space } else { Gap::Punctuation };
                if gap > self.unit.gap {
                    self.unit.gap = gap;
                }
            }
        }
    }

    fn start(&mut self, c: char, span: Span, is_word: bool) {
        self.finish();
        self.unit.span.start = span.start;
        self.unit.is_word = is_word;
        self.extend(c, span);
    }

    fn extend(&mut self, c: char, span: Span) {
        self.unit.span.end = span.end;
        if !self.unit.is_word {
            self.unit.text.push(c);
        } else if self.unit.text.len() < MAX_WORD_LEN {
            self.unit.text.extend(c.to_lowercase());
        }
    }

    fn finish(&mut self) {
        let Self { each, unit, last, pair } = self;
        if unit.text.is_empty() {
            return;
        }
        if unit.is_word {
            unit.text = stem(&unit.text);
        }
        each(Term { text: &unit.text, span: unit.span.clone(), is_pair: false });
        let joins =
            unit.gap == Gap::None || (unit.gap == Gap::Space && unit.is_word && last.is_word);
        if joins && !last.text.is_empty() {
            pair.clear();
            pair.extend([last.text.as_str(), "_", unit.text.as_str()]);
            each(Term { text: pair, span: last.span.start..unit.span.end, is_pair: true });
        }
        std::mem::swap(unit, last);
        unit.text.clear();
        unit.gap = Gap::None;
    }
}

fn stem(word: &str) -> String {
    static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::new(Algorithm::English));
    static IRREGULAR: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let families = include_str!("irregular.txt").lines().filter(|line| !line.starts_with('#'));
        let families = families.flat_map(|line| line.split(", ").filter_map(|f| f.split_once(' ')));
        families.flat_map(|(base, forms)| forms.split(' ').map(move |form| (form, base))).collect()
    });
    let word = word.trim_end_matches('\'');
    let word = word.strip_suffix("'s").unwrap_or(word);
    STEMMER.stem(IRREGULAR.get(word).unwrap_or(&word)).into_owned()
}

/// An irregular form that is also another word: "see" finds "saw", but "saw" does not find "see".
pub(super) fn ambiguous_form(stem: &str) -> Option<&'static str> {
    const FORMS: [(&str, &str); 6] = [
        ("see", "saw"),
        ("leav", "left"),
        ("rise", "rose"),
        ("bear", "bore"),
        ("lie", "lay"),
        ("bite", "bit"),
    ];
    FORMS.iter().find(|(base, _)| *base == stem).map(|(_, form)| *form)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FOLDING: Analyzer = Analyzer { exact_script: false };

    #[test]
    fn spellings_of_the_same_words_have_the_same_terms() {
        for (one, other) in [
            ("沈硯", "沈砚"),
            ("ＭＡＲＡ’s cafés", "mara cafe"),
            ("ｶﾞﾗｽ", "ガラス"),
            ("knives stolen", "knife-stealing"),
            ("children's\ndreams", "child dreaming"),
        ] {
            assert_eq!(FOLDING.spelling(one), FOLDING.spelling(other));
        }
        assert_ne!(FOLDING.spelling("ガラス"), FOLDING.spelling("カラス"));
        let exact = Analyzer { exact_script: true };
        assert_ne!(exact.spelling("沈硯"), exact.spelling("沈砚"));
    }

    #[test]
    fn pairs_stop_at_punctuation() {
        assert_eq!(FOLDING.spelling("王林生，九 第3天"), ["王_林", "林_生", "九", "第_3", "3_天"]);
    }
}
