use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::vocabulary;

macro_rules! serial_id {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash,
            Serialize, Deserialize, JsonSchema,
        )]
        #[serde(transparent)]
        pub struct $name(pub u32);

        impl $name {
            /// Hands out this id and moves on to the next.
            pub fn take(&mut self) -> Self {
                std::mem::replace(self, Self(self.0.saturating_add(1)))
            }
        }
    };
}

serial_id!(
    /// Stays with a chapter whatever its number or title becomes.
    ChapterId
);
serial_id!(
    /// Stays with a character, debt, secret or term whatever it is called.
    EntityId
);
serial_id!(FactId);
serial_id!(MemoryId);

impl ChapterId {
    pub const CANON: Self = Self(0);
}

vocabulary!(EntityKind { Character, Debt, Secret, Term });

macro_rules! folder_id {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub struct $name(String);

        impl $name {
            pub fn parse(text: &str) -> Option<Self> {
                folder_name(text).map(Self)
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}

folder_id!(
    /// A book's name within its tenant, safe to use as one path component.
    BookId
);
folder_id!(
    /// A tenant's name, safe to use as one path component.
    TenantId
);

impl<'de> serde::Deserialize<'de> for BookId {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text).ok_or_else(|| serde::de::Error::custom("not a bookId"))
    }
}

impl Default for TenantId {
    fn default() -> Self {
        Self("default".to_owned())
    }
}

fn folder_name(text: &str) -> Option<String> {
    const MAX_FILE_NAME_LEN: usize = 255;
    if text.len() > MAX_FILE_NAME_LEN {
        return None;
    }
    let name: String = text.nfc().collect();
    let allowed = |c: char| c.is_alphanumeric() || is_combining_mark(c) || c == '-' || c == '_';
    let valid = (1..=64).contains(&name.chars().count())
        && !name.starts_with('-')
        && name.chars().all(allowed);
    valid.then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_book_id_is_one_harmless_path_component() {
        for good in ["夜航", "night_passage-2", "кни́га", "_x", &"a".repeat(64)] {
            assert!(BookId::parse(good).is_some(), "{good}");
        }
        for bad in ["", "..", "../x", "/etc", "a/b", "a\\b", "-a", "a b", "a\0", &"a".repeat(65)] {
            assert!(BookId::parse(bad).is_none(), "{bad}");
        }
    }
}
