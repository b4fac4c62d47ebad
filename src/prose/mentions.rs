//! Finding the names on file in a text.

use std::cmp::Reverse;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::Span;
use super::lexicon::is_spaced;
use crate::text::{Alphabet, fold_in_place};

#[derive(Clone, Debug, PartialEq)]
pub struct Mention<P> {
    /// `None` for a name that several people share.
    pub person: Option<P>,
    pub span: Span,
}

/// Where `names` occur in `text`, in order. Of overlapping names the longest wins.
pub fn mentions<P: Copy + PartialEq>(text: &str, names: &[(String, P)]) -> Vec<Mention<P>> {
    let mention = |(span, meanings): (Span, Vec<P>)| {
        let person = meanings.first().filter(|first| meanings.iter().all(|other| other == *first));
        Mention { person: person.copied(), span }
    };
    find(text, &fold_in_place(text), names).into_iter().map(mention).collect()
}

/// Each place where a name stands, with the meanings of all the names that are spelled so.
pub(super) fn find<M: Copy>(
    text: &str,
    folded: &str,
    names: &[(String, M)],
) -> Vec<(Span, Vec<M>)> {
    // Most of a large cast is off stage, and leaving them out keeps the automaton small.
    let alphabet = Alphabet::of(&[folded]);
    let possible = |name: &str| !name.is_empty() && alphabet.lacking(name) == 0;
    let names: Vec<_> = names.iter().filter(|(name, _)| possible(name)).collect();
    let patterns = names.iter().map(|(name, _)| fold_in_place(name));
    let Ok(automaton) =
        AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(patterns)
    else {
        return Vec::new();
    };
    let mut found: Vec<(Span, Vec<M>)> = automaton
        .find_overlapping_iter(folded)
        .filter(|hit| stands_alone(text, hit.range(), &names[hit.pattern()].0))
        .map(|hit| (hit.range(), vec![names[hit.pattern()].1]))
        .collect();
    found.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
    found.dedup_by(|next, kept| {
        if next.0 == kept.0 {
            kept.1.append(&mut next.1);
        }
        next.0.start < kept.0.end
    });
    found
}

/// A name in a spaced script or in katakana is a whole word, and Will is not "will".
fn stands_alone(text: &str, span: Span, name: &str) -> bool {
    let joined = |script: fn(char) -> bool| {
        (name.starts_with(script) && text[..span.start].ends_with(script))
            || (name.ends_with(script) && text[span.end..].starts_with(script))
    };
    let lowered =
        name.starts_with(char::is_uppercase) && !text[span.clone()].contains(char::is_uppercase);
    !(joined(is_spaced) || joined(is_katakana) || lowered)
}

pub(super) fn is_katakana(c: char) -> bool {
    matches!(c, 'ァ'..='ヺ' | 'ー')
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
