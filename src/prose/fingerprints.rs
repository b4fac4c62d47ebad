//! Finds passages that two chapters have in common, word for word.

use foldhash::{HashMap, HashMapExt};

use super::Span;
use crate::text::letters;

/// In bytes. A shorter pair of clauses is too common to identify a chapter.
const MIN_PAIR_LEN: usize = 36;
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
        let fingerprints = clauses.map(|clause| {
            start += clause.len();
            // FNV-1a, by character.
            let (hash, size) =
                letters(clause).fold((0xcbf2_9ce4_8422_2325_u64, 0), |(hash, size), (_, c)| {
                    ((hash ^ u64::from(c)).wrapping_mul(0x100_0000_01b3), size + c.len_utf8())
                });
            Fingerprint { hash: hash.cast_signed(), span: start - clause.len()..start, size }
        });
        Self(fingerprints.filter(|clause| clause.size > 0).collect())
    }

    /// The hash and span of each pair of adjacent clauses that is long enough.
    fn pairs(&self) -> impl Iterator<Item = (i64, Span)> {
        let long = self.0.windows(2).filter(|pair| pair[0].size + pair[1].size >= MIN_PAIR_LEN);
        long.map(|pair| {
            (pair[0].hash.rotate_left(1) ^ pair[1].hash, pair[0].span.start..pair[1].span.end)
        })
    }

    /// The hashes to look up among other chapters' landmarks.
    pub fn pair_hashes(&self) -> impl Iterator<Item = i64> {
        self.pairs().map(|(hash, _)| hash)
    }

    /// The sample of [`Self::pair_hashes`] that is stored. Any long passage contains one of them.
    pub fn landmarks(&self) -> impl Iterator<Item = i64> {
        let mut next = 0;
        self.pairs().filter_map(move |(hash, span)| {
            (span.start >= next).then(|| {
                next = span.start + LANDMARK_SPACING;
                hash
            })
        })
    }

    /// Runs of clauses that `earlier` has too, in the same order and with few differences. Each is
    /// a span here and a span in `earlier`. Compared with itself, a text yields its repetitions.
    pub fn shared_with(&self, earlier: &Self) -> Vec<(Span, Span)> {
        let mut first = HashMap::with_capacity(earlier.0.len());
        for (at, clause) in earlier.0.iter().enumerate().rev() {
            first.insert(clause.hash, at);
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

/// The steps, here and there, to the next matching clause. Each side may skip one clause.
fn next_match(here: &[Fingerprint], there: &[Fingerprint]) -> Option<(usize, usize)> {
    [(1, 1), (2, 2), (1, 2), (2, 1)].into_iter().find(|&(a, b)| {
        here.get(a).zip(there.get(b)).is_some_and(|(one, other)| one.hash == other.hash)
    })
}
