//! Parses a chapter once for all the rules: its sentences, who is in them, and what they say.
//!
//! [`Scan`] finds the names. [`Document::read`] then cuts tokens and clauses, and marks moods,
//! subjects, frames and speakers, in that order.

mod abridging;
mod address;
mod contract;
mod cues;
mod document;
mod excerpts;
mod fingerprints;
mod footers;
mod frames;
mod habits;
mod headings;
mod lexicon;
mod locate;
mod matching;
mod mentions;
mod metrics;
mod misspellings;
mod moods;
mod names;
mod panels;
mod phrases;
mod places;
mod plans;
mod quotes;
mod reasoning;
mod replacing;
mod retelling;
mod sentences;
mod speakers;
mod statements;
mod subjects;
mod tells;
#[cfg(test)]
mod tests;
mod tokens;
mod truncation;
mod unknown_names;
mod who;
mod word;

use std::ops::Range;

pub use abridging::abridge;
pub use address::OldName;
pub use contract::{Contract, SceneContract, is_style_guide};
pub use document::{Clause, Context, Document, Sentence};
pub use excerpts::{Excerpts, QUOTE_MARKS};
pub use fingerprints::Fingerprints;
pub use footers::{is_footer, is_remark_of, story_of};
pub use frames::Frame;
pub use habits::{Habit, HabitCounter};
pub use headings::Headings;
pub use lexicon::{
    Class, Classes, Lexicon, Pattern, SOURCES as LEXICON_SOURCES, compile_pattern, everyday_words,
    expand, grammar_words, is_pronoun, is_spaced, key_words,
};
pub use locate::Locator;
pub use mentions::{Mention, mention_finder, mentions};
pub use metrics::{Length, Style};
pub use misspellings::{misspellings, sound_alike};
pub use moods::Mood;
pub use names::{Meaning, Names, Scan, is_short_for, short_names};
pub use panels::{is_panel_line, outside_panels};
pub use phrases::{distinctive_phrases, pet_phrases};
pub use plans::{looks_ahead, plans_for, renumber_plan};
pub use reasoning::{Tag, reasoning_tags};
pub use replacing::{Edited, Replacer};
pub use retelling::Retelling;
pub use sentences::split as sentence_spans;
pub use speakers::Line;
pub use statements::Impairment;
pub use tells::Tell;
pub use tokens::{Role, Token, Tokens};
pub use truncation::{
    is_nearly_same, kept_share, loses_much, lost_ending, omission_note, omitted_passage,
    unfinished_ending,
};
pub use who::{Certainty, Who};
pub use word::Word;

/// Byte offsets into a chapter's text.
pub type Span = Range<usize>;

/// The sentences of `text`, with everything between them, so that joining them gives it back.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    sentences::split(text).map(|span| &text[span])
}

/// The last paragraphs of `text` that fit in `limit` characters, or the end of the last one.
pub fn ending(text: &str, limit: usize) -> &str {
    let Some((start, _)) = text.char_indices().nth_back(limit) else {
        return text;
    };
    let tail = &text[start..];
    let first_sentence = sentences::split(tail).next().map(|span| span.end);
    let mut boundaries = [tail.find('\n'), first_sentence].into_iter().flatten();
    let cut = boundaries.find(|&at| at <= tail.len() / 2).unwrap_or(0);
    tail[cut..].trim_start()
}
