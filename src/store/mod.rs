//! The five stores. None imports another: `book` keeps them in step.

pub mod accounts;
pub mod chain;
pub mod projection;
pub mod search;
pub mod workspace;
