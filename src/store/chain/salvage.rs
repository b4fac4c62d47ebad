//! Finding every entry that still matches its hash in a chain that is damaged.

use std::{fs, io};

use memchr::memmem;

use super::{Chain, Fault, Head, line};
use crate::story::Entry;
use crate::text::Digest;

/// Follows a line's hash. No text can hold it, since quotes in a text are escaped.
const MARKER: &[u8] = br#"","record":{"v":"#;
const OPENING: &[u8] = br#"{"hash":""#;
const BEFORE_MARKER: usize = OPENING.len() + 64;

pub struct Salvaged {
    pub entry: Entry,
    /// The record that it was written after.
    pub parent: Head,
    pub seq: u64,
    pub hash: Digest,
}

pub enum Piece {
    Whole(Box<Salvaged>),
    /// A record that cannot be trusted, or a part of an entry that has one.
    Ruined,
    Newer(u32),
}

impl Chain {
    /// Goes through the segments in order, holding one in memory at a time.
    pub fn salvage<E: From<io::Error>>(
        &self,
        mut each: impl FnMut(Piece) -> Result<(), E>,
    ) -> Result<(), E> {
        for segment in self.segments()? {
            pieces(&fs::read(self.path(segment))?).into_iter().try_for_each(&mut each)?;
        }
        Ok(())
    }
}

/// Records are found by their beginnings, since it may be a line end that was damaged.
fn lines(segment: &[u8]) -> impl Iterator<Item = &[u8]> {
    let starts = memmem::find_iter(segment, MARKER).filter_map(|at| at.checked_sub(BEFORE_MARKER));
    let mut bounds: Vec<usize> = [0].into_iter().chain(starts).chain([segment.len()]).collect();
    bounds.dedup();
    (1..bounds.len())
        .flat_map(move |end| segment[bounds[end - 1]..bounds[end]].split(|byte| *byte == b'\n'))
        .filter(|line| !line.trim_ascii().is_empty())
}

pub(super) fn pieces(segment: &[u8]) -> Vec<Piece> {
    let (mut pieces, mut open) = (Vec::new(), None::<Salvaged>);
    for bytes in lines(segment) {
        let without_end = bytes.split_last().map_or(bytes, |(_, rest)| rest);
        let decoded = line::decode(bytes).or_else(|fault| line::decode(without_end).or(Err(fault)));
        let (hash, record) = match decoded {
            Ok(decoded) => decoded,
            Err(Fault::NewerFormat(format)) => return vec![Piece::Newer(format)],
            Err(_) => {
                let is_same_record =
                    matches!(pieces.last(), Some(Piece::Ruined)) && !bytes.starts_with(OPENING);
                pieces.extend((!is_same_record).then_some(Piece::Ruined));
                continue;
            }
        };
        let (seq, more) = (record.seq, record.more);
        let (parent, earlier) = match open.take() {
            Some(previous) if record.parent.as_ref() == Some(&previous.hash) => {
                (previous.parent, Some(previous.entry))
            }
            _ => (Head { seq: seq.saturating_sub(1), hash: record.parent.clone() }, None),
        };
        let salvaged = Salvaged { entry: record.continuing(earlier), parent, seq, hash };
        if more { open = Some(salvaged) } else { pieces.push(Piece::Whole(Box::new(salvaged))) }
    }
    pieces.extend(open.map(|_| Piece::Ruined));
    pieces
}
