use super::{Reader, Side, Span, Tag};
use crate::prose::lexicon::Lexicon;

pub fn speaker<P: Copy>(reader: &Reader<'_, P>, tag: &Tag) -> Option<P> {
    let sentence = reader.slice(&tag.span);
    let clauses = reader.clauses(&tag.span, &[',', ';', ':']);
    let (first, last) = (clauses.first()?, clauses.last()?);
    match tag.side {
        Side::After => name_then_verb(reader, first).or_else(|| verb_then_name(reader, first)),
        Side::Before if !sentence.ends_with([',', ':']) => None,
        Side::Before => name_then_verb(reader, last)
            .or_else(|| verb_then_name(reader, last))
            .or_else(|| acts_and_speaks(reader, &tag.span)),
    }
}

/// "Ash said", "Ash quietly asked".
fn name_then_verb<P: Copy>(reader: &Reader<'_, P>, clause: &Span) -> Option<P> {
    let (person, predicate) = reader.subject(clause)?;
    let rest = after_speech_verb(predicate.strip_prefix(' ')?, reader.lexicon)?;
    (!rest.starts_with(" nothing")).then_some(person)
}

/// "said Ash", but not "said Ash's son" or "said Ash Junior".
fn verb_then_name<P: Copy>(reader: &Reader<'_, P>, clause: &Span) -> Option<P> {
    let rest = reader.lexicon.speech_verbs.strip_prefix(reader.slice(clause))?;
    let (person, rest) = reader.subject(&(clause.end - rest.len()..clause.end))?;
    let rest = &reader.text[clause.end - rest.len()..clause.end];
    let longer_name = rest.starts_with(['\'', '’', '-'])
        || rest.trim_start().trim_start_matches("the ").starts_with(char::is_uppercase);
    (!longer_name).then_some(person)
}

/// "Ash set down the cup and said," and the "Ash:" of a script.
fn acts_and_speaks<P: Copy>(reader: &Reader<'_, P>, sentence: &Span) -> Option<P> {
    let (person, predicate) = reader.subject(sentence)?;
    if predicate == ":" {
        return Some(person);
    }
    let original = &reader.text[sentence.end - predicate.len()..sentence.end];
    let acts = original.strip_prefix(' ')?.starts_with(char::is_lowercase)
        && reader.lexicon.not_acting.strip_prefix(predicate.trim_start()).is_none();
    let (_, last_verb) = predicate.rsplit_once(" and ")?;
    (acts && after_speech_verb(last_verb, reader.lexicon).is_some()).then_some(person)
}

fn after_speech_verb<'a>(predicate: &'a str, lexicon: &Lexicon) -> Option<&'a str> {
    let predicate = match predicate.split_once(' ') {
        Some((adverb, rest)) if adverb.ends_with("ly") || lexicon.manner.contains(adverb) => rest,
        _ => predicate,
    };
    lexicon.speech_verbs.strip_prefix(predicate)
}
