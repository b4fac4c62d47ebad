//! Which outside services may be sent a tenant's text.

use rusqlite::params;

use super::{Accounts, Result};
use crate::story::{TenantId, vocabulary};

vocabulary!(ExternalService { Embeddings, Plagiarism });

impl ExternalService {
    fn is_on_by_default(self, tenant: &TenantId) -> bool {
        match self {
            // Whoever sets the endpoint owns the default tenant, and cannot choose for the others.
            Self::Embeddings => *tenant == TenantId::default(),
            // Nothing is sent unless one of the tenant's own calls asks for it.
            Self::Plagiarism => true,
        }
    }
}

impl Accounts {
    /// Read each time, so that turning it off takes effect at once and in every process.
    pub fn shares(&self, tenant: &TenantId, service: ExternalService) -> Result<bool> {
        let sql = "SELECT is_on FROM sharing WHERE tenant = ? AND service = ?";
        let chosen = self.find(sql, [tenant.as_str(), service.as_str()], |row| row.get(0))?;
        Ok(chosen.unwrap_or_else(|| service.is_on_by_default(tenant)))
    }

    pub fn set_sharing(
        &self,
        tenant: &TenantId,
        service: ExternalService,
        is_on: bool,
    ) -> Result<()> {
        self.db.lock().execute(
            "INSERT OR REPLACE INTO sharing VALUES (?, ?, ?)",
            params![tenant.as_str(), service.as_str(), is_on],
        )?;
        Ok(())
    }
}
