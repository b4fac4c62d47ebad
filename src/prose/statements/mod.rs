//! What a sentence says of somebody: who does this, whose is this, and what is said of their
//! body, looks, rank and things. The rules compare these readings with the story's state.

mod bodies;
mod deaths;
mod grammar;
mod impairments;
mod looks;
mod presence;
mod ranks;
mod things;

pub use impairments::Impairment;
