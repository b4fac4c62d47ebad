//! Reads tool arguments in the loose forms that models really send.
//!
//! A tool's argument type yields a [`Shape`]. The shape is published as a flat schema, and guides
//! the repair of whatever arrives, so no tool has parsing code of its own.

mod keys;
mod limits;
mod paths;
mod reader;
mod scalars;
mod shape;
mod synonyms;
mod values;

pub use reader::read;
pub use scalars::choice;
pub use shape::Shape;
