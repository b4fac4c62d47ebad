//! The use cases, as functions over a book's `Reader` or `Writer`.
//!
//! A feature imports only those that come before it in the order of `docs/architecture.md`.

pub mod brief;
pub mod catch_up;
pub mod check;
pub mod commit;
pub mod contradictions;
pub mod correct;
pub mod create;
pub mod dashboard;
pub mod declare;
pub mod doctor;
pub mod documents;
pub mod editor;
pub mod evidence;
pub mod history;
pub mod impact;
pub mod memory;
pub mod outdated;
pub mod publish;
pub mod query;
pub mod recap;
pub mod review;
pub mod revise;
pub mod search;
pub mod stated;
pub mod status;
pub mod transfer;
pub mod workflow;
