//! Bringing a book in, catching up on its facts, and taking it out.

mod documents;
mod exporting;
mod facts;
mod holding;
mod importing;
mod numbering;
mod pending;
mod planning;
mod restarts;

pub use exporting::{Export, LINK_MINUTES};
pub use importing::{Arrival, Fate, Import, Imported};
pub use pending::Pending;

use super::{Code, Refusal};
use crate::manuscript::Fault;

impl From<Fault> for Refusal {
    fn from(Fault { is_limit, message }: Fault) -> Self {
        if is_limit { Code::Limit } else { Code::InvalidArguments }.because(message)
    }
}
