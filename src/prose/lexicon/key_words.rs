//! Separates the words that carry a text's meaning from its grammar, without parsing it.

use super::Class::*;
use super::{Classes, Lexicon, unit_length};
use crate::prose::Span;
use crate::text::{Language, fold, fold_in_place, is_cjk};

/// Whether `name` is only a pronoun: 他 names nobody.
pub fn is_pronoun(name: &str, language: Language) -> bool {
    Lexicon::of(language).classes(fold(name).trim()).contains(Pronoun)
}

/// The folded content words of a statement.
pub fn key_words(statement: &str, language: Language) -> Vec<String> {
    let folded = fold(statement);
    let mut words = vec![String::new()];
    for (span, classes) in segments(&folded, language) {
        let word = &folded[span];
        let is_content = !classes.contains(Function) && word.starts_with(char::is_alphanumeric);
        match words.last_mut() {
            Some(last) if is_content => last.push_str(word),
            _ => words.push(String::new()),
        }
    }
    words.iter().flat_map(|word| word.split_whitespace()).map(str::to_owned).collect()
}

/// The spans of the function words in `text`.
pub fn grammar_words(text: &str, language: Language) -> Vec<Span> {
    words_where(text, language, |_, classes| classes.contains(Function))
}

/// The spans of the words that say nothing about the topic: every known word except the nouns.
pub fn everyday_words(text: &str, language: Language) -> Vec<Span> {
    let nouns = Plain | Person | Creature | Body | Surname;
    // Any other word of one character may be part of a noun, as 令 is of 军令状.
    let particles = Of | Aspect | Particle | Topic | Pronoun;
    words_where(text, language, |word, classes| match word.chars().count() {
        1 if word.starts_with(is_cjk) => !classes.is_disjoint(particles),
        _ => classes.contains(Function) || (!classes.is_empty() && classes.is_disjoint(nouns)),
    })
}

fn words_where(
    text: &str,
    language: Language,
    wanted: impl Fn(&str, Classes) -> bool,
) -> Vec<Span> {
    let folded = fold_in_place(text);
    segments(&folded, language)
        .filter(|(span, classes)| wanted(&folded[span.clone()], *classes))
        .map(|(span, _)| span)
        .collect()
}

/// All of `folded`, cut into the longest known words and the units between them.
fn segments(folded: &str, language: Language) -> impl Iterator<Item = (Span, Classes)> {
    let (lexicon, mut at) = (Lexicon::of(language), 0);
    std::iter::from_fn(move || {
        let (start, rest) = (at, &folded[at..]);
        let unit = unit_length(rest)?;
        let (length, classes) = lexicon.longest(rest).unwrap_or((unit, Classes::empty()));
        at += length;
        Some((start..at, classes))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn key_words_leave_out_the_grammar() {
        assert_eq!(key_words("城主其实是内奸", Language::Simplified), ["城主", "内奸"]);
        assert_eq!(key_words("The warden is a spy.", Language::English), ["warden", "spy"]);
    }
}
