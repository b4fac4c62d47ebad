//! The verbs that say who may use the library.

mod tenants;
mod tokens;

pub use tenants::TenantVerb;
pub use tokens::TokenVerb;
