//! What somebody asks for by a word: a topic, a relative, a currency or a panel's label.

use super::vocabulary::Vocabulary;
use super::{Statement, Topic, currency};
use crate::text::{Language, fold, name_key};

pub struct Question {
    word: String,
    topic: Option<Topic>,
    /// The key that statements have for the word, where that is not the word itself.
    key: Option<&'static str>,
}

impl Question {
    pub fn new(word: &str) -> Self {
        let (words, folded) = (Vocabulary::of(Language::guess(word)), fold(word.trim()));
        let key = words.people.kin.get(&folded).or(words.keys.get(&folded)).map(String::as_str);
        Self {
            word: name_key(word),
            topic: words.topics.get(&folded).copied(),
            key: key.or(currency(word)),
        }
    }

    pub fn is_answered_by(&self, statement: &Statement) -> bool {
        let name = name_key(if statement.topic == Topic::Deadline {
            &statement.meaning
        } else {
            &statement.key
        });
        // Only the end of the name of a thing for sale is kept.
        let is_goods = statement.topic == Topic::Price && self.word.ends_with(&name);
        name.contains(&self.word)
            || is_goods
            || self.word == statement.topic.as_str()
            || self.topic == Some(statement.topic)
            || self.key == Some(&statement.key)
    }
}
