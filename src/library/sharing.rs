//! A tenant's choice of which outside services are sent its text.

use super::Library;
use crate::book::{Code, Result, require};
use crate::msg;
use crate::store::accounts::{Caller, ExternalService, Role};

impl Library {
    /// `None` leaves a setting as it is. A writer may turn a service off, but only an owner may
    /// turn it on.
    pub fn set_sharing(
        &self,
        caller: &Caller,
        embeddings: Option<bool>,
        plagiarism: Option<bool>,
    ) -> Result<()> {
        let choices =
            [(ExternalService::Embeddings, embeddings), (ExternalService::Plagiarism, plagiarism)];
        let choices = choices.into_iter().filter_map(|(service, is_on)| Some((service, is_on?)));
        for (_, is_on) in choices.clone() {
            require(caller, if is_on { Role::Owner } else { Role::Writer })?;
            if caller.only_book().is_some() {
                return Err(Code::Forbidden.with_message(msg!("privacy-is-for-all-books")));
            }
        }
        for (service, is_on) in choices {
            self.engine.accounts.set_sharing(caller.tenant(), service, is_on)?;
        }
        Ok(())
    }
}
