//! Memory and continuity gate for long serial fiction. `docs/architecture.md` is the code map.
//!
//! This library serves the two programs and their tests, and is not a stable API.

#![deny(unsafe_code)]
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::todo)]

pub mod accounts;
mod admission;
mod arguments;
pub mod brief;
pub mod chain;
mod clients;
pub mod craft;
pub mod ctl;
pub mod durable;
mod instance;
pub mod library;
pub mod manuscript;
pub mod mcp;
pub mod projection;
pub mod prose;
mod remote;
pub mod review;
pub mod search;
pub mod server;
pub mod settings;
pub mod story;
pub mod text;
mod voice;
mod web;
pub mod wording;
pub mod workspace;
