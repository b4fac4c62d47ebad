//! Finds the names on file in a text.

use foldhash::HashMap;

use super::Span;
use super::lexicon::is_spaced;
use crate::text::{fold_in_place, is_katakana};

#[derive(Clone, Debug, PartialEq)]
pub struct Mention<P> {
    /// `None` for a name that several people share.
    pub person: Option<P>,
    pub span: Span,
}

/// Where `names` occur in `text`, in order. Of overlapping names the longest wins.
pub fn mentions<P: Copy + PartialEq>(text: &str, names: &[(String, P)]) -> Vec<Mention<P>> {
    mention_finder(names)(text)
}

/// As [`mentions`], for many texts: the names are indexed once.
pub fn mention_finder<P: Copy + PartialEq>(
    names: &[(String, P)],
) -> impl Fn(&str) -> Vec<Mention<P>> {
    let mention = |(span, meanings): (Span, Vec<P>)| {
        let person = meanings.first().filter(|first| meanings.iter().all(|other| other == *first));
        Mention { person: person.copied(), span }
    };
    let index: Index<P> = names.iter().map(|(name, person)| (name.as_str(), *person)).collect();
    move |text| index.find(text, &fold_in_place(text)).into_iter().map(mention).collect()
}

/// Names to look for. It is built for one chapter, so it must be cheaper to build than an automaton.
pub struct Index<M> {
    /// By folded name: each meaning, and whether the name has a capital.
    meanings: HashMap<String, Vec<(M, bool)>>,
    /// By first character, the longest first.
    lengths: HashMap<char, Vec<usize>>,
}

impl<'n, M> FromIterator<(&'n str, M)> for Index<M> {
    fn from_iter<I: IntoIterator<Item = (&'n str, M)>>(names: I) -> Self {
        let mut index = Self { meanings: HashMap::default(), lengths: HashMap::default() };
        for (name, meaning) in names {
            let folded = fold_in_place(name);
            let Some(first) = folded.chars().next() else { continue };
            let lengths = index.lengths.entry(first).or_default();
            if let Err(at) = lengths.binary_search_by(|length| folded.len().cmp(length)) {
                lengths.insert(at, folded.len());
            }
            let has_capital = name.starts_with(char::is_uppercase);
            index.meanings.entry(folded).or_default().push((meaning, has_capital));
        }
        index
    }
}

impl<M: Copy> Index<M> {
    /// Each place where a name stands, with the meanings of all the names that are spelled so.
    pub(super) fn find(&self, text: &str, folded: &str) -> Vec<(Span, Vec<M>)> {
        let name_at = |span: Span| {
            let known = self.meanings.get(folded.get(span.clone())?);
            let known = known.filter(|_| stands_alone(text, &span))?;
            // Will is not "will".
            let fitting = known.iter().filter(|(_, has_capital)| {
                !has_capital || text[span.clone()].contains(char::is_uppercase)
            });
            let meanings: Vec<M> = fitting.map(|(meaning, _)| *meaning).collect();
            (!meanings.is_empty()).then_some((span, meanings))
        };
        let mut found: Vec<(Span, Vec<M>)> = Vec::new();
        for (at, c) in folded.char_indices() {
            let Some(lengths) = self.lengths.get(&c) else { continue };
            if found.last().is_none_or(|(last, _)| last.end <= at) {
                found.extend(lengths.iter().find_map(|length| name_at(at..at + length)));
            }
        }
        found
    }
}

/// A name in a spaced script or in katakana is a whole word.
fn stands_alone(text: &str, span: &Span) -> bool {
    let (before, name, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let joined = |script: fn(char) -> bool| {
        (name.starts_with(script) && before.ends_with(script))
            || (name.ends_with(script) && after.starts_with(script))
    };
    !(joined(is_spaced) || joined(is_katakana))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn people(text: &str, names: &[(&str, u8)]) -> Vec<Option<u8>> {
        let names: Vec<_> = names.iter().map(|&(name, id)| (name.to_owned(), id)).collect();
        mentions(text, &names).into_iter().map(|mention| mention.person).collect()
    }

    #[test]
    fn the_longest_name_wins_and_counts_once() {
        let names = [("王林", 1), ("王林生", 2), ("林生", 2)];
        assert_eq!(people("王林生看着王林。", &names), [Some(2), Some(1)]);
    }

    #[test]
    fn a_latin_or_katakana_name_is_a_whole_word() {
        assert_eq!(people("Willow will see WILL.", &[("Will", 1)]), [Some(1)]);
        assert_eq!(people("リンゴをリンが食べた。", &[("リン", 1)]), [Some(1)]);
    }

    #[test]
    fn a_shared_alias_names_nobody() {
        assert_eq!(people("師父来了", &[("师父", 1), ("师父", 2)]), [None]);
    }
}
