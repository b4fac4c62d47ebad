//! Reading a chain from its start, verifying every link.

use std::fs::File;
use std::io::{self, BufRead, BufReader};

use super::{Chain, Head, Tail, line, segment_name};
use crate::story::Entry;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Unreadable,
    WrongHash,
    /// A record does not follow the one before: something was removed, repeated or reordered.
    BrokenLink,
    Missing,
    NewerFormat(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    pub fault: Fault,
    pub segment: String,
    pub line: u64,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Entry(Entry, Head),
    End,
    /// The last record is whole but has no line end.
    Unterminated(Tail),
    /// The last entry is as a crash leaves one. If it is known to have been acknowledged, that is damage.
    Torn(Tail, Damage),
    Damaged(Damage),
}

pub struct Reader<'a> {
    chain: &'a Chain,
    remaining: std::vec::IntoIter<u32>,
    file: Option<BufReader<File>>,
    /// Just after the last line that was read.
    place: Tail,
    line: u64,
    head: Head,
    terminated: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn new(chain: &'a Chain, segments: Vec<u32>) -> Self {
        Self {
            chain,
            remaining: segments.into_iter(),
            file: None,
            place: Tail { segment: 1, offset: 0 },
            line: 0,
            head: Head::default(),
            terminated: true,
        }
    }

    /// The next whole entry, or how the chain ends.
    pub fn step(&mut self) -> io::Result<Step> {
        let mut open: Option<(Entry, Tail)> = None;
        loop {
            let Some(bytes) = self.next_line()? else {
                return Ok(match open {
                    Some((_, start)) => self.torn(start, Fault::BrokenLink),
                    None if self.head.seq == 0 => self.damaged(Fault::Missing),
                    None if !self.terminated => Step::Unterminated(self.place),
                    None => Step::End,
                });
            };
            let here = Tail { offset: self.place.offset - bytes.len() as u64, ..self.place };
            let start = open.as_ref().map_or(here, |(_, start)| *start);
            let (hash, record) = match line::decode(&bytes) {
                Ok(decoded) => decoded,
                Err(fault) if self.is_cut_short(&bytes, fault)? => {
                    return Ok(self.torn(start, fault));
                }
                Err(fault) => return Ok(self.damaged(fault)),
            };
            if record.seq != self.head.seq + 1 || record.parent != self.head.hash {
                return Ok(self.damaged(Fault::BrokenLink));
            }
            self.head = Head { seq: record.seq, hash: Some(hash) };
            let (more, entry) =
                (record.more, record.continuing(open.take().map(|(entry, _)| entry)));
            if !more {
                return Ok(Step::Entry(entry, self.head.clone()));
            }
            open = Some((entry, start));
        }
    }

    fn next_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        loop {
            let mut bytes = Vec::new();
            if let Some(file) = &mut self.file
                && file.read_until(b'\n', &mut bytes)? > 0
            {
                self.place.offset += bytes.len() as u64;
                self.line += 1;
                self.terminated = bytes.ends_with(b"\n");
                return Ok(Some(bytes));
            }
            let Some(segment) = self.remaining.next() else {
                return Ok(None);
            };
            self.file = Some(BufReader::new(File::open(self.chain.path(segment))?));
            (self.place, self.line, self.terminated) = (Tail { segment, offset: 0 }, 0, true);
        }
    }

    /// A crash leaves a last line without its end, or with zeros where blocks never reached the
    /// disk. Any other bad line may have been acknowledged, and is damage.
    fn is_cut_short(&mut self, bytes: &[u8], fault: Fault) -> io::Result<bool> {
        let is_last =
            self.file.as_mut().map_or(Ok(true), |file| file.fill_buf().map(<[u8]>::is_empty))?;
        let has_hole = bytes.windows(2).any(|pair| pair == [0, 0]);
        let whole = bytes.split_last().is_some_and(|(_, record)| line::decode(record).is_ok());
        Ok(is_last && fault == Fault::Unreadable && (has_hole || !(self.terminated || whole)))
    }

    /// Entries never cross segments, so only the last one can end in an unfinished write.
    fn torn(&self, start: Tail, otherwise: Fault) -> Step {
        let first_entry = start == Tail { segment: 1, offset: 0 };
        if self.remaining.len() == 0 && start.segment == self.place.segment && !first_entry {
            Step::Torn(start, self.damage(otherwise))
        } else {
            self.damaged(otherwise)
        }
    }

    fn damaged(&self, fault: Fault) -> Step {
        Step::Damaged(self.damage(fault))
    }

    fn damage(&self, fault: Fault) -> Damage {
        Damage { fault, segment: segment_name(self.place.segment), line: self.line }
    }
}
