//! Passages that two chapters have in common, word for word.

use foldhash::{HashMap, HashMapExt};

use super::Span;
use crate::text::letters;

/// Bytes of letters below which two clauses are too common to tell chapters apart.
const TELLING_PAIR: usize = 36;
/// One landmark is kept for about this many bytes of text.
const LANDMARK_SPACING: usize = 300;

/// A clause, as a hash of its folded letters. The hash is stored, so it may not depend on the build.
#[derive(Clone, Debug)]
struct Fingerprint {
    hash: i64,
    span: Span,
    size: usize,
}

/// The clauses of a text.
pub struct Fingerprints(Vec<Fingerprint>);

impl Fingerprints {
    pub fn of(text: &str) -> Self {
        let mut start = 0;
        let clauses = text.split_inclusive([
            '，', '。', '！', '？', '；', '：', '、', ',', '.', '!', '?', ';', ':', '\n',
        ]);
        let prints = clauses.map(|clause| {
            start += clause.len();
            // FNV-1a, by character.
            let (hash, size) =
                letters(clause).fold((0xcbf2_9ce4_8422_2325_u64, 0), |(hash, size), (_, c)| {
                    ((hash ^ u64::from(c)).wrapping_mul(0x100_0000_01b3), size + c.len_utf8())
                });
            Fingerprint { hash: hash.cast_signed(), span: start - clause.len()..start, size }
        });
        Self(prints.filter(|print| print.size > 0).collect())
    }

    /// Two clauses in a row, where they are long enough to tell chapters apart: their joint hash,
    /// and their span.
    fn pairs(&self) -> impl Iterator<Item = (i64, Span)> {
        let telling = self.0.windows(2).filter(|pair| pair[0].size + pair[1].size >= TELLING_PAIR);
        telling.map(|pair| {
            (pair[0].hash.rotate_left(1) ^ pair[1].hash, pair[0].span.start..pair[1].span.end)
        })
    }

    /// What to look up among other chapters' landmarks.
    pub fn telling(&self) -> impl Iterator<Item = i64> {
        self.pairs().map(|(hash, _)| hash)
    }

    /// A sample of [`Self::telling`] that any long passage of the text has a part in.
    pub fn landmarks(&self) -> impl Iterator<Item = i64> {
        let mut next = 0;
        self.pairs().filter_map(move |(hash, span)| {
            (span.start >= next).then(|| {
                next = span.start + LANDMARK_SPACING;
                hash
            })
        })
    }

    /// Runs of clauses that `earlier` has too, in the same order and with few between that differ:
    /// the span here, and the span there. Against itself, a text gives what it says twice.
    pub fn shared_with(&self, earlier: &Self) -> Vec<(Span, Span)> {
        let mut first = HashMap::with_capacity(earlier.0.len());
        for (at, print) in earlier.0.iter().enumerate().rev() {
            first.insert(print.hash, at);
        }
        let (mut runs, mut here) = (Vec::new(), 0);
        while let Some(start) = self.0.get(here) {
            let source =
                &earlier.0[..if std::ptr::eq(self, earlier) { here } else { earlier.0.len() }];
            if let Some(&from) = first.get(&start.hash).filter(|&&from| from < source.len()) {
                let (mut there, mut matched) = (from, start.size);
                while let Some((a, b)) = next_match(&self.0[here..], &source[there..]) {
                    (here, there) = (here + a, there + b);
                    matched += self.0[here].size;
                }
                let span = start.span.start..self.0[here].span.end;
                if matched * 2 >= span.len() {
                    runs.push((span, earlier.0[from].span.start..earlier.0[there].span.end));
                }
            }
            here += 1;
        }
        runs
    }
}

/// How far on each side the next two clauses that match lie, past at most one that does not.
fn next_match(here: &[Fingerprint], there: &[Fingerprint]) -> Option<(usize, usize)> {
    [(1, 1), (2, 2), (1, 2), (2, 1)].into_iter().find(|&(a, b)| {
        here.get(a).zip(there.get(b)).is_some_and(|(one, other)| one.hash == other.hash)
    })
}
