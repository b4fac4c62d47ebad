//! Every value that the prose has given for a person or a figure.

use super::{Placed, Prose};
use crate::book::Result;
use crate::statements::{Question, Topic};
use crate::store::projection::Selection;

impl Prose<'_> {
    /// In story order. `names` are one person's, or else the first is a figure's. `about` narrows a person's to one kind.
    pub fn history(&self, names: &[String], about: Option<&str>) -> Result<Vec<Placed>> {
        let mut found = Vec::new();
        for topic in Topic::OF_PEOPLE {
            found.extend(self.about(names, topic)?);
        }
        let question = if found.is_empty() {
            for topic in Topic::OF_FIGURES {
                found
                    .extend(self.select(&Selection { subject: None, topic, key: None }, u32::MAX)?);
            }
            names.first().map(|name| Question::new(name))
        } else {
            about.map(Question::new)
        };
        found.retain(|Placed { dated, .. }| {
            // Money that changes hands with no figure has no value to show.
            let has_value =
                dated.amount.is_some() || !matches!(dated.topic, Topic::Balance | Topic::Panel);
            has_value && question.as_ref().is_none_or(|question| question.is_answered_by(dated))
        });
        found.sort_by_key(Placed::order);
        // Each chapter shows a gender anew, and only a change is worth a line.
        let mut gender = None;
        found.retain(|Placed { dated, .. }| {
            dated.topic != Topic::Gender
                || (dated.is_sure
                    && gender.replace(dated.meaning.clone()).as_ref() != Some(&dated.meaning))
        });
        Ok(found)
    }
}
