//! The fields of a request's path, query and form.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::context::Theme;
use crate::library::{Code, Error, Result};
use crate::manuscript::Site;
use crate::msg;
use crate::story::vocabulary;
use crate::text::{Language, Message};

vocabulary!(
    /// What a form just did, for the page that follows it.
    Done { Waived, Withdrawn, Undone, Redone, Decided, SignedIn, Saved, Restored, Published, Unpublished }
);

impl Done {
    pub fn message(self) -> Message {
        match self {
            Self::Waived => msg!("web-done-waived"),
            Self::Withdrawn => msg!("web-done-withdrawn"),
            Self::Undone => msg!("web-done-undone"),
            Self::Redone => msg!("web-done-redone"),
            Self::Decided => msg!("web-done-decided"),
            Self::SignedIn => msg!("web-done-signed-in"),
            Self::Saved => msg!("web-done-saved"),
            Self::Restored => msg!("web-done-restored"),
            Self::Published => msg!("web-done-published"),
            Self::Unpublished => msg!("web-done-unpublished"),
        }
    }
}

/// As they were sent. Of two fields with one name, the later wins.
#[derive(Default)]
pub struct Fields(pub HashMap<String, String>);

impl Fields {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// Fields are trimmed, and empty ones count as missing.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let trimmed = self.0.iter().map(|(name, value)| (name, value.trim()));
        let given = Vec::from_iter(trimmed.filter(|(_, value)| !value.is_empty()));
        serde_urlencoded::from_str(&serde_urlencoded::to_string(given).map_err(unreadable)?)
            .map_err(unreadable)
    }
}

pub fn unreadable(cause: impl ToString) -> Error {
    Code::InvalidArguments.with_message(msg!("web-unreadable", cause = cause.to_string()))
}

/// The parameters that several pages have. A page reads those of its own with `Fields::parse`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Params {
    pub book: Option<String>,
    pub chapter: Option<String>,
    pub doc: Option<String>,
    pub name: Option<String>,
    pub as_of: Option<u32>,
    pub page: Option<usize>,
    pub q: Option<String>,
    pub show: Option<String>,
    pub draft: bool,
    pub record: Option<u64>,
    pub done: Option<Done>,
    /// A passage to show.
    pub find: Option<String>,
    pub site: Option<Site>,

    /// The CSRF token.
    pub key: Option<String>,
    pub action: Option<String>,
    pub finding: Option<String>,
    pub reason: Option<String>,
    /// Binds a decision to the state of the book that was shown.
    pub ticket: Option<String>,
    /// The latest record when the form was shown.
    pub head: Option<u64>,

    pub title: Option<String>,
    pub format: Option<String>,
    pub range: Option<String>,
    pub encoding: Option<String>,
    pub headings: Option<String>,
    pub first: Option<std::num::NonZeroU32>,
    pub verbatim: bool,

    pub token: Option<String>,
    pub code: Option<String>,
    pub claim: Option<String>,
    pub next: Option<String>,
    pub address: Option<String>,
    pub lang: Option<Language>,
    pub theme: Option<Theme>,
    pub spoilers: Option<bool>,
}
