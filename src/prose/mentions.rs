use std::collections::HashSet;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::Span;
use crate::text::{fold_in_place, is_cjk};

#[derive(Clone, Debug, PartialEq)]
pub struct Mention<P> {
    /// `None` for a name that several people share.
    pub person: Option<P>,
    pub span: Span,
}

/// Where `names` occur in `text`, in order. Of overlapping names the longest wins.
pub fn mentions<P: Copy + PartialEq>(text: &str, names: &[(String, P)]) -> Vec<Mention<P>> {
    find(text, &fold_in_place(text), names)
}

pub(super) fn find<P: Copy + PartialEq>(
    text: &str,
    folded: &str,
    names: &[(String, P)],
) -> Vec<Mention<P>> {
    // Most of a large cast is off stage, and leaving them out keeps the automaton small.
    let present: HashSet<char> = folded.chars().collect();
    let (patterns, names): (Vec<String>, Vec<_>) = names
        .iter()
        .map(|name| (fold_in_place(&name.0), name))
        .filter(|(pattern, _)| !pattern.is_empty() && pattern.chars().all(|c| present.contains(&c)))
        .unzip();
    let automaton =
        AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(patterns);
    let Ok(automaton) = automaton else {
        return Vec::new();
    };
    let mut found: Vec<Mention<P>> = automaton
        .find_overlapping_iter(folded)
        .filter(|hit| stands_alone(text, hit.range(), &names[hit.pattern()].0))
        .map(|hit| Mention { person: Some(names[hit.pattern()].1), span: hit.range() })
        .collect();
    found.sort_by_key(|mention| (mention.span.start, std::cmp::Reverse(mention.span.end)));
    found.dedup_by(|next, kept| {
        if next.span == kept.span && next.person != kept.person {
            kept.person = None;
        }
        next.span.start < kept.span.end
    });
    found
}

/// A name in a spaced script is a whole word, and Will is not "will".
fn stands_alone(text: &str, span: Span, name: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() && !is_cjk(c);
    let joined_before = name.starts_with(in_word) && text[..span.start].ends_with(in_word);
    let joined_after = name.ends_with(in_word) && text[span.end..].starts_with(in_word);
    let lowered = name.starts_with(char::is_uppercase) && !text[span].contains(char::is_uppercase);
    !(joined_before || joined_after || lowered)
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
    fn a_latin_name_is_a_whole_capitalised_word() {
        assert_eq!(people("Willow will see WILL.", &[("Will", 1)]), [Some(1)]);
    }

    #[test]
    fn a_shared_alias_names_nobody() {
        assert_eq!(people("師父来了", &[("师父", 1), ("师父", 2)]), [None]);
    }
}
