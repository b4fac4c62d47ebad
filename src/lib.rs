//! Memory and continuity gate for long serial fiction. `docs/architecture.md` is the code map.
//!
//! This library serves the two programs and their tests, and is not a stable API.

#![deny(unsafe_code)]
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::todo)]

mod admission;
mod arguments;
mod book;
mod clients;
pub mod ctl;
pub mod features;
pub mod guide;
mod http;
pub mod i18n;
pub mod library;
pub mod manuscript;
pub mod mcp;
pub mod platform;
pub mod prose;
mod remote;
pub mod rules;
pub mod server;
pub mod settings;
pub mod statements;
pub mod store;
pub mod story;
pub mod text;
mod web;
