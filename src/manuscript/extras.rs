//! Unique names for chapters that have no number.

use std::collections::hash_map::{Entry, HashMap};

use crate::story::ChapterName;
use crate::text::name_key;

/// How often each label has been asked for.
#[derive(Default)]
pub struct ExtraNames(HashMap<String, u32>);

impl ExtraNames {
    /// A second 番外 is 番外2.
    pub fn take(&mut self, label: &str) -> ChapterName {
        loop {
            let count = self.0.entry(name_key(label)).or_default();
            *count += 1;
            let name = ChapterName::Label(label.to_owned()).nth(*count);
            let key = name_key(&name.to_string());
            if *count == 1 {
                return name;
            }
            if let Entry::Vacant(free) = self.0.entry(key) {
                free.insert(1);
                return name;
            }
        }
    }
}
