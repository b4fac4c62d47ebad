//! One file for each page, with the forms that it has. The private modules are parts of pages.

mod attention;
pub mod books;
pub mod characters;
pub mod connect;
pub mod contents;
pub mod decisions;
pub mod doctor;
pub mod documents;
pub mod export;
pub mod foreshadowing;
pub mod habits;
pub mod history;
pub mod import;
pub mod knowledge;
pub mod missing;
pub mod overview;
pub mod pacing;
pub mod plans;
mod prose;
pub mod reader;
pub mod relationships;
pub mod revisions;
pub mod search;
pub mod session;
pub mod timeline;
