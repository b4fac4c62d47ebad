//! Reads what a chapter plainly states, with nothing declared: its people, ranks, figures and time.
//!
//! A [`Reading`] depends on the chapter's text alone. So the cache can hold it, and a change to one
//! chapter leaves the readings of the others as they are.

mod amount;
mod cast;
mod chapter;
mod declared;
mod figures;
mod holder;
mod names;
mod question;
mod readers;
mod statement;
#[cfg(test)]
mod tests;
mod timeline;
mod variants;
mod vocabulary;

use std::collections::{HashMap, HashSet};

pub use amount::Amount;
pub use cast::{NameTotal, Person, cast};
pub use names::{NameUse, Shape, is_spelled_as_name, kind_of_thing};
pub use question::Question;
pub use readers::{MAX_UNNAMED_DAYS, Rank, WrongSum, currency, present_rank, tells_of_a_gain};
pub use statement::{LEAD, Statement, Topic, Verb};
pub use timeline::{DAYS_IN_YEAR, Dated, Timeline};
pub use variants::{Variant, sentence_at, variants};

use crate::prose::{Context, Document, LEXICON_SOURCES, Meaning, Names};
use crate::text::{Digest, Language, fold_in_place};
use chapter::Chapter;

/// Raise this when the same words would be read differently, here or in `prose`.
const VERSION: u32 = 2;
/// Bounds the cache for a chapter that is one long table.
const MAX_STATEMENTS: usize = 400;

#[derive(Debug, Default)]
pub struct Reading {
    /// The most used first.
    pub names: Vec<NameUse>,
    /// In the order of the text.
    pub statements: Vec<Statement>,
    pub wrong_sums: Vec<WrongSum>,
}

impl Reading {
    pub fn of(text: &str) -> Self {
        let language = Language::of_most(text);
        let found = names::find(text, &fold_in_place(text), language);
        let (people, forms) = names::people(&found.names);
        let meanings = forms.iter().map(|&(form, person)| (form, Meaning::Person(person)));
        let viewpoint = (!people.is_empty()).then_some(0);
        let context =
            Context { gender: &|person: usize| people[person].gender(), viewpoint, changes: &[] };
        let document = Document::read(Names::new(language, meanings).scan(text), &context);
        let chapter = Chapter::new(&document, &people);

        let mut statements = readers::read(&chapter, &found);
        // A guess is kept only where it may explain a later value, or show a rank that is told no other way.
        statements.retain(|statement| {
            statement.is_sure
                || !matches!(statement.topic, Topic::Age | Topic::Kin | Topic::Trait | Topic::First)
        });
        statements.sort_by_key(|statement| statement.offset);
        // The same sentence again adds nothing, unless it is a change or another value came between.
        let mut last = HashMap::new();
        statements.retain(|statement| {
            let about = (statement.subject.clone(), statement.topic, statement.key.clone());
            let id = statement.id();
            last.insert(about, id.clone()) != Some(id)
                || statement.topic == Topic::Elapsed
                || statement.verb == Verb::Changes
        });
        // One unknown change of a balance explains as much as several.
        let mut unknown = HashSet::new();
        statements.retain(|statement| match statement.amount {
            _ if statement.topic != Topic::Balance => true,
            None => unknown.insert(statement.key.clone()),
            Some(_) => {
                unknown.remove(&statement.key);
                true
            }
        });
        statements.truncate(MAX_STATEMENTS);
        Self { wrong_sums: readers::wrong_sums(&chapter), statements, names: found.names }
    }
}

/// Changes when the reader or its words do, so that every chapter is then read again.
pub fn version() -> Digest {
    Digest::of(format!("{VERSION}{}{}", vocabulary::SOURCES.concat(), LEXICON_SOURCES.concat()))
}
