//! What the names in a chapter stand for.

use super::Span;
use super::lexicon::{Class, Lexicon, is_spaced};
use super::mentions::Index;
use crate::text::{Language, fold_in_place, is_cjk, name_key};

/// What a name on file means. `P` identifies a person.
///
/// Where one spelling has several meanings, the earliest variant wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning<P> {
    /// A phrase that only looks like a mention, such as the town that is named after somebody.
    Excluded,
    Person(P),
    /// The caller's index of a thing that only one person can hold.
    Item(usize),
    /// A place on the ladder of ranks.
    Rank(usize),
    Place,
    Term,
    /// A part of somebody's name, or a description that they go by. It may be another's.
    Short(P),
    /// A name that several people go by.
    Shared,
}

/// A text with its names found, so the caller knows whose cards to load before parsing it.
pub struct Scan<'a, P> {
    pub(super) text: &'a str,
    pub(super) folded: String,
    pub(super) language: Language,
    pub(super) names: Vec<(Span, Meaning<P>)>,
}

/// The names of a book, ready to be looked for.
pub struct Names<P> {
    index: Index<Meaning<P>>,
    language: Language,
}

impl<P: Copy + Ord> Names<P> {
    pub fn new<'n>(
        language: Language,
        names: impl IntoIterator<Item = (&'n str, Meaning<P>)>,
    ) -> Self {
        let with_parts = |(name, meaning): (&'n str, Meaning<P>)| {
            let parts = meaning.person().into_iter().flat_map(move |person| {
                let parts = short_names(name, language).into_iter();
                parts.map(move |part| (part, Meaning::Short(person)))
            });
            let meaning = match meaning {
                Meaning::Person(person) if is_description(name, Lexicon::of(language)) => {
                    Meaning::Short(person)
                }
                _ => meaning,
            };
            parts.chain([(name, meaning)])
        };
        Self { index: names.into_iter().flat_map(with_parts).collect(), language }
    }

    pub fn scan<'a>(&self, text: &'a str) -> Scan<'a, P> {
        let folded = fold_in_place(text);
        let found = self.index.find(text, &folded).into_iter();
        let names =
            found.filter_map(|(span, meanings)| Some((span, choose_meaning(meanings)?))).collect();
        Scan { text, folded, language: self.language, names }
    }
}

impl<P: Copy> Scan<'_, P> {
    /// In the order of the text, once for each mention.
    pub fn meanings(&self) -> impl Iterator<Item = Meaning<P>> {
        self.names.iter().map(|(_, meaning)| *meaning)
    }

    /// Each mention, in the order of the text.
    pub fn mentions(&self) -> &[(Span, Meaning<P>)] {
        &self.names
    }

    /// The folded spellings under which `person` is named.
    pub fn spellings_of(&self, person: P) -> impl Iterator<Item = &str>
    where
        P: PartialEq,
    {
        let mentions =
            self.names.iter().filter(move |(_, meaning)| meaning.person() == Some(person));
        mentions.map(|(span, _)| &self.folded[span.clone()])
    }

    pub fn folded(&self) -> &str {
        &self.folded
    }
}

impl<P> Meaning<P> {
    pub fn person(self) -> Option<P> {
        match self {
            Self::Person(person) | Self::Short(person) => Some(person),
            _ => None,
        }
    }
}

fn choose_meaning<P: Copy + Ord>(mut meanings: Vec<Meaning<P>>) -> Option<Meaning<P>> {
    meanings.sort_unstable();
    meanings.dedup();
    match meanings[..] {
        [Meaning::Person(_), Meaning::Person(_), ..]
        | [Meaning::Short(_), Meaning::Short(_), ..] => Some(Meaning::Shared),
        _ => meanings.first().copied(),
    }
}

/// "The old knight" may be anybody, even where somebody has it as an alias.
fn is_description(name: &str, lexicon: &Lexicon) -> bool {
    name.split_once(' ').is_some_and(|(first, rest)| {
        lexicon.classes(&fold_in_place(first)).contains(Class::Determiner)
            && !rest.contains(char::is_uppercase)
    })
}

/// Whether prose would call `name` by `part` alone.
pub fn is_short_for(part: &str, name: &str, language: Language) -> bool {
    short_names(name, language).into_iter().any(|form| name_key(form) == name_key(part))
}

/// The parts of a name that prose uses alone: Mara and Voss, or the 照野 of 陆照野.
pub fn short_names(name: &str, language: Language) -> Vec<&str> {
    let classes = |part: &str| Lexicon::of(language).classes(&fold_in_place(part));
    let mut parts: Vec<&str> = name.split([' ', '·', '・', '•', '＝']).collect();
    if parts.len() == 1 {
        let given = name.char_indices().nth_back(1).map(|(at, _)| name.split_at(at));
        let given = given.filter(|(family, _)| classes(family).contains(Class::Surname));
        parts = given.map(|(_, given)| given).into_iter().collect();
    } else if name.starts_with(is_spaced) && classes(parts[0]).contains(Class::Determiner) {
        // "The Grey Man" has no first name.
        parts.clear();
    }
    parts.retain(|part| {
        let shortest = if part.starts_with(is_cjk) { 2 } else { 3 };
        part.chars().count() >= shortest
            && !part.starts_with(char::is_lowercase)
            && classes(part.trim_end_matches('.')).is_empty()
    });
    parts
}

#[cfg(test)]
mod tests {
    use super::Meaning::*;
    use super::*;

    fn meanings(text: &str, names: &[(&str, Meaning<u8>)]) -> Vec<Meaning<u8>> {
        Names::new(Language::guess(text), names.iter().copied()).scan(text).meanings().collect()
    }

    #[test]
    fn a_part_of_a_name_stands_for_it_unless_it_is_shared_or_a_common_word() {
        let family = [("Captain Mara Voss", Person(1)), ("Edric Voss", Person(2))];
        assert_eq!(meanings("Mara, Voss and the Captain", &family), [Short(1), Shared]);
        let names = [("陆照野", Person(1)), ("周掌柜", Person(2))];
        assert_eq!(meanings("照野问掌柜", &names), [Short(1)]);
    }

    #[test]
    fn an_excluded_phrase_is_no_mention() {
        let names = [("王林", Person(1)), ("王林镇", Excluded)];
        assert_eq!(meanings("王林到了王林镇", &names), [Person(1), Excluded]);
    }
}
