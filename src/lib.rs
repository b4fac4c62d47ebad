//! Memory and continuity gate for long serial fiction. `docs/architecture.md` is the code map.
//!
//! This library serves the two programs and their tests, and is not a stable API.

pub mod accounts;
pub mod brief;
pub mod chain;
pub mod ctl;
mod durable;
pub mod library;
pub mod mcp;
pub mod projection;
pub mod prose;
pub mod review;
pub mod server;
pub mod settings;
pub mod story;
pub mod text;
pub mod wording;
pub mod workspace;
