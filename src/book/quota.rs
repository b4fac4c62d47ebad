//! Enforcing each tenant's limits.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Code, Engine, Result};
use crate::msg;
use crate::store::accounts::{Caller, Limits};
use crate::story::TenantId;

/// Measuring walks a tenant's folder. In between, writes are added to the last measure.
const MEASURE_EVERY: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Usage {
    /// The calls that each tenant has left, and when that was.
    allowances: Mutex<HashMap<TenantId, (f64, Instant)>>,
    bytes: Mutex<HashMap<TenantId, (u64, Instant)>>,
    creating: Mutex<HashMap<TenantId, Arc<Mutex<()>>>>,
}

impl Usage {
    /// To be held from counting a tenant's books to making one.
    pub fn creating(&self, tenant: &TenantId) -> Arc<Mutex<()>> {
        Arc::clone(self.creating.lock().entry(tenant.clone()).or_default())
    }
}

impl Engine {
    /// Begins one call, and counts it against the tenant's rate, which refills evenly over a minute.
    pub fn admit(&self, caller: &Caller) -> Result<()> {
        if !self.accounts.still_admits(caller)? {
            return Err(Code::Forbidden.with_message(msg!("token-ended")));
        }
        let Some(limit) = self.limits(caller)?.max_rate else { return Ok(()) };
        let (now, rate, mut allowances) =
            (Instant::now(), f64::from(limit), self.usage.allowances.lock());
        let (left, then) = allowances.entry(caller.tenant().clone()).or_insert((rate, now));
        *left = (*left + now.duration_since(*then).as_secs_f64() * rate / 60.0).min(rate);
        *then = now;
        if *left < 1.0 {
            let seconds = ((1.0 - *left) * 60.0 / rate).ceil() as u32;
            return Err(Code::Limit.with_message(msg!(
                "too-many-calls",
                limit = limit,
                seconds = seconds
            )));
        }
        *left -= 1.0;
        Ok(())
    }

    pub fn admit_book(&self, caller: &Caller) -> Result<()> {
        let limit = self.limits(caller)?.books();
        if self.tenant_dir(caller).books(limit)?.len() >= limit {
            return Err(Code::Limit.with_message(msg!("too-many-books", limit = limit)));
        }
        Ok(())
    }

    /// Counts a record of `size` bytes, twice since its text is also a file.
    pub fn admit_bytes(&self, caller: &Caller, size: usize) -> Result<()> {
        let Some(limit) = self.limits(caller)?.max_disk.map(i64::cast_unsigned) else {
            return Ok(());
        };
        let added = size as u64 * 2;
        let known = self.usage.bytes.lock().get(caller.tenant()).copied();
        // Usage is measured again before a write is refused, so that freed space counts at once.
        let known =
            known.filter(|(used, at)| at.elapsed() < MEASURE_EVERY && used + added <= limit);
        let (used, at) = known.unwrap_or_else(|| (self.tenant_dir(caller).bytes(), Instant::now()));
        if used + added > limit {
            return Err(Code::Limit.with_message(msg!(
                "disk-limit",
                used = used >> 10,
                limit = limit >> 10
            )));
        }
        self.usage.bytes.lock().insert(caller.tenant().clone(), (used + added, at));
        Ok(())
    }

    fn limits(&self, caller: &Caller) -> Result<Limits> {
        Ok(self.accounts.tenant(caller.tenant())?.map(|tenant| tenant.limits).unwrap_or_default())
    }
}
