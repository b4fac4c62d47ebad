//! Finds a name that has changed by one character: 圣耀城 that has become 天耀城.

use super::vocabulary::Vocabulary;
use super::{NameUse, Shape};
use crate::prose::sentence_spans;
use crate::text::{Language, fold_in_place, name_key};

/// A name must have been used this often, to be the one that was meant.
const MIN_MENTIONS: u32 = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: String,
    pub quote: String,
    /// The name that the book has used.
    pub known: String,
}

/// The sentence of `text` that has the byte `offset`.
pub fn sentence_at(text: &str, offset: usize) -> &str {
    let sentence = sentence_spans(text).find(|span| span.end > offset);
    sentence.map_or("", |span| text[span].trim())
}

/// The names of a chapter that are one character off one of `known`, which the chapter lacks, and that it uses
/// with no introduction. The caller keeps those that no earlier chapter has.
pub fn variants<'k>(
    text: &str,
    names: &[NameUse],
    known: impl Iterator<Item = &'k NameUse>,
) -> Vec<Variant> {
    let words = &Vocabulary::of(Language::Simplified).names;
    let keys: Vec<String> = names.iter().map(|name| name_key(&name.name)).collect();
    let absent = known.filter(|old| old.mentions >= MIN_MENTIONS && old.name.chars().count() > 2);
    let absent: Vec<_> = absent
        .map(|old| (old, name_key(&old.name)))
        .filter(|(_, key)| !keys.contains(key))
        .collect();
    let variant = |(new, key): (&NameUse, &String)| {
        let (old, old_key) =
            absent.iter().find(|(_, old_key)| strsim::hamming(key, old_key) == Ok(1))?;
        let before = fold_in_place(
            &text[text.floor_char_boundary(new.offset.saturating_sub(24))..new.offset],
        );
        let is_meant = match (new.is_person(), old.is_person()) {
            // Brothers and sisters share all but their last character.
            (true, true) => {
                new.shape() == Shape::Full
                    && new.acts > 0
                    && key.chars().last() == old_key.chars().last()
                    && !words.introduces.ends(&before)
            }
            (false, false) => {
                words.returns.ends(&before) && key.chars().last() == old_key.chars().last()
            }
            _ => false,
        };
        is_meant.then(|| Variant {
            name: new.name.clone(),
            quote: sentence_at(text, new.offset).to_owned(),
            known: old.name.clone(),
        })
    };
    names.iter().zip(&keys).filter_map(variant).collect()
}
