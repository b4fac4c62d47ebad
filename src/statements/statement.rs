//! What a chapter plainly states: who, about what, which value, and where.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Amount;
use crate::prose::{Class, Document};
use crate::text::{Digest, Language, fold_in_place, name_key};

/// The subject of what a system says to "you", and of a panel with no name. It stands for the book's lead,
/// whom one chapter cannot tell.
pub const LEAD: &str = "*";

/// What a statement is about. Each says what its `key`, `meaning` and `amount` hold.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Topic {
    /// The meaning is `male` or `female`.
    Gender,
    /// The key is the relation, and the meaning is the relative's name.
    Kin,
    /// In years.
    Age,
    /// The key is the ladder, the meaning is the realm, and the amount is the stage within it.
    Rank,
    /// The key is a lasting quality, such as build or class, and the meaning is which one.
    Trait,
    /// The key is a mark on a part of the body, and the meaning is `left` or `right`, if that is said.
    Body,
    /// It `Falls` at a death. Otherwise it is a line of speech, which `Becomes` if the chapter tells of a return.
    Life,
    /// The key is `left` or `right`, for that arm. It `Falls` where the arm is lost, and is otherwise used as `Life` is.
    Arm,
    /// The key is a named thing that the subject carries.
    Item,
    /// The key is a place, and the meaning is the part of town that it lies in.
    Place,
    /// The key is something that can happen only once, such as a first meeting.
    First,
    /// The key is the label of a line in a status panel.
    #[default]
    Panel,
    /// The key is a currency, or anything else that is earned and spent. The meaning tells apart sums that
    /// are counted separately: those in the bank, or points under another limit.
    Balance,
    /// The key is what is bought, and the meaning is the currency.
    Price,
    /// The key is what is counted.
    Count,
    /// The key is an event or an occupation, and the amount is the days since it began.
    Since,
    /// The days by which the story moves on.
    Elapsed,
    /// The meaning is what is awaited, if it is said, and the amount is the days left.
    Deadline,
    /// The key is an occasion or a pact. It `Becomes` where it begins, and `Falls` where it is over.
    Event,
    /// The time of day, in hours.
    Hour,
    /// The day of the year, which is a wide range for a season.
    Date,
    /// The number of a day that the story counts: 第十九天.
    Day,
    /// Monday is 1.
    Weekday,
}

impl Topic {
    pub const OF_PEOPLE: [Self; 12] = [
        Self::Gender,
        Self::Kin,
        Self::Age,
        Self::Rank,
        Self::Trait,
        Self::Body,
        Self::Life,
        Self::Item,
        Self::First,
        Self::Panel,
        Self::Balance,
        Self::Since,
    ];
    /// What can be asked for by its own name.
    pub const OF_FIGURES: [Self; 12] = [
        Self::Rank,
        Self::Age,
        Self::Item,
        Self::First,
        Self::Place,
        Self::Panel,
        Self::Balance,
        Self::Price,
        Self::Count,
        Self::Since,
        Self::Deadline,
        Self::Date,
    ];

    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// How the value applies. Where a sentence has several such words, the last variant wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    #[default]
    Is,
    /// It reaches the value here.
    Becomes,
    /// It drops to the value here.
    Falls,
    /// It changes here, by the amount if there is one.
    Changes,
    /// It had the value at some earlier time.
    Was,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// A person's name. It is empty for the story's clock, and for a figure that is nobody's.
    pub subject: String,
    pub topic: Topic,
    /// Folded. Tells apart the things of one topic.
    pub key: String,
    /// As the chapter writes it.
    pub value: String,
    /// Folded. The part of the value that is no number, the same for all its wordings.
    pub meaning: String,
    pub amount: Option<Amount>,
    pub verb: Verb,
    /// False if the subject is a guess. Such a statement never leads to a warning.
    pub is_sure: bool,
    /// Whether a game or a system says it, and not the narration or a person.
    pub is_notice: bool,
    /// The byte offset of the value in the chapter.
    pub offset: usize,
    /// Its sentence, or its line of a panel.
    pub quote: String,
}

impl Statement {
    /// Stays the same while the sentence does, wherever it moves.
    pub fn id(&self) -> String {
        let parts =
            [self.topic.as_str(), &self.key, &name_key(&self.value), &name_key(&self.quote)];
        Digest::of(parts.join("\n")).short().to_owned()
    }

    /// The key, or what a deadline is for, in the script and case of the book.
    pub fn written_key(&self) -> &str {
        let key = if self.topic == Topic::Deadline { &self.meaning } else { &self.key };
        let at = fold_in_place(&self.quote)
            .find(key.as_str())
            .filter(|_| !matches!(self.topic, Topic::Kin | Topic::Trait | Topic::Rank));
        at.and_then(|at| self.quote.get(at..at + key.len())).unwrap_or(key)
    }

    /// False for what only serves the rules: a line of speech, or money that changes hands with no figure.
    pub fn has_value(&self) -> bool {
        match self.topic {
            Topic::Balance | Topic::Panel => self.amount.is_some(),
            _ => !self.value.is_empty(),
        }
    }

    /// Whether it says how high something stands at this point, so that it can be charted.
    pub fn is_figure(&self) -> bool {
        use Topic::{Age, Balance, Count, Panel, Price, Rank};
        let is_number = matches!(self.topic, Age | Panel | Balance | Price | Count);
        self.verb <= Verb::Falls && (self.topic == Rank || (is_number && self.amount.is_some()))
    }

    /// The year of a date that starts with one.
    pub fn year(&self) -> Option<f64> {
        self.value.split_once('年')?.0.trim().parse().ok()
    }

    /// Whether their sentences have a word in common, besides grammar and their values.
    pub fn shares_a_word_with(&self, other: &Self) -> bool {
        let words = |statement: &Self| {
            let rest = statement.quote.replace(&statement.value, ", ");
            let document = Document::<()>::plain(&rest, Language::guess(&rest));
            let grammar = Class::Function | Class::Pause | Class::Leader | Class::Adverb;
            let words =
                document.words().map(|word| if word.is(grammar) { " " } else { word.folded() });
            match document.language {
                Language::English => {
                    words.filter(|word| word.len() > 3).map(str::to_owned).collect()
                }
                // Chinese has no spaces, so any two characters in a row count.
                _ => {
                    let letters = Vec::from_iter(words.flat_map(str::chars));
                    let pairs = letters.windows(2).filter(|pair| !pair.contains(&' '));
                    BTreeSet::from_iter(pairs.map(String::from_iter))
                }
            }
        };
        !words(self).is_disjoint(&words(other))
    }

    /// Whether both are about the same thing of the same person.
    pub fn is_about(&self, other: &Self) -> bool {
        self.topic == other.topic && self.key == other.key && self.has_subject_of(other)
    }

    pub fn has_subject_of(&self, other: &Self) -> bool {
        self.subject == other.subject || name_key(&self.subject) == name_key(&other.subject)
    }
}
