//! What an editor needs: a text to start from, saving it safely, and what to mark in it.

mod marks;
mod merge;
mod person;
mod saving;

pub use marks::{Checked, check};
pub use merge::{Part, Side};
pub use person::{Person, person};
pub use saving::{
    Conflict, Editable, Saved, Version, commit, discard, follow, is_stored, open, present_version,
    restore, save, secret_error, unsupported_facts, verify,
};
