//! One record as one line: `{"hash":"…","record":{…}}`, hashed over the record's exact bytes.

use std::io;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::{EncodedEntry, Fault, Head};
use crate::story::{Change, Entry, Operation};
use crate::text::Digest;

/// The record format that this build writes, and the newest that it reads.
pub const FORMAT: u32 = 2;

/// An entry goes on in another record once its changes pass this size.
const RECORD_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Line<'a> {
    hash: Digest,
    #[serde(borrow)]
    record: &'a RawValue,
}

#[derive(Serialize, Deserialize)]
pub struct Record<C> {
    v: u32,
    pub seq: u64,
    pub parent: Option<Digest>,
    pub at: Timestamp,
    pub by: String,
    pub op: Operation,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<Digest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restores: Option<u64>,
    /// The entry goes on in the next record, and counts only once one closes it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub more: bool,
    pub changes: Vec<C>,
}

impl Record<Change> {
    /// The entry so far, given the records of it that came before.
    pub fn continuing(self, earlier: Option<Entry>) -> Entry {
        let mut changes = earlier.map(|entry| entry.changes).unwrap_or_default();
        changes.extend(self.changes);
        let Self { at, by, op: operation, request, detail, restores, .. } = self;
        Entry { at, by, operation, request, detail, restores, changes }
    }
}

pub fn encode(entry: &Entry, parent: &Head) -> io::Result<EncodedEntry> {
    let mut changes = entry.changes.iter().map(to_raw_value).peekable();
    let (mut lines, mut head) = (Vec::new(), parent.clone());
    loop {
        let (mut batch, mut size) = (Vec::new(), 0);
        while let Some(change) = changes.next_if(|_| size < RECORD_BYTES).transpose()? {
            size += change.get().len();
            batch.push(change);
        }
        let more = changes.peek().is_some();
        let record = to_raw_value(&Record {
            v: FORMAT,
            seq: head.seq + 1,
            parent: head.hash,
            at: entry.at,
            by: entry.by.clone(),
            op: entry.operation,
            request: entry.request.clone(),
            detail: entry.detail.clone(),
            restores: entry.restores,
            more,
            changes: batch,
        })?;
        let line = Line { hash: Digest::of(record.get()), record: &record };
        serde_json::to_writer(&mut lines, &line)?;
        lines.push(b'\n');
        if !more {
            return Ok(EncodedEntry { seq: head.seq + 1, hash: line.hash, lines });
        }
        head = Head { seq: head.seq + 1, hash: Some(line.hash) };
    }
}

pub fn decode(bytes: &[u8]) -> Result<(Digest, Record<Change>), Fault> {
    #[derive(Deserialize)]
    struct Version {
        v: u32,
    }
    let line: Line<'_> = serde_json::from_slice(bytes).map_err(|_| Fault::Unreadable)?;
    let record = line.record.get();
    if Digest::of(record) != line.hash {
        return Err(Fault::WrongHash);
    }
    match serde_json::from_str(record).map_err(|_| Fault::Unreadable)? {
        Version { v } if v > FORMAT => Err(Fault::NewerFormat(v)),
        _ => Ok((line.hash, serde_json::from_str(record).map_err(|_| Fault::Unreadable)?)),
    }
}
