//! One file for each page, with the forms that it has.

mod attention;
pub mod cast;
pub mod connect;
pub mod contents;
pub mod debts;
pub mod decisions;
pub mod doctor;
pub mod documents;
pub mod history;
pub mod knowledge;
pub mod overview;
pub mod pacing;
mod prose;
pub mod reader;
pub mod relationships;
pub mod search;
pub mod session;
pub mod shelf;
pub mod timeline;
pub mod transfer;
