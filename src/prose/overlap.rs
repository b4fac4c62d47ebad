//! What two chapters have in common: passages word for word, and a scene told twice.

use foldhash::{HashMap, HashMapExt};

use super::lexicon::Class;
use super::{Document, Span, Word};
use crate::text::{Language, is_cjk, is_hiragana, letters};

/// Bytes of letters below which two clauses are too common to tell chapters apart.
const TELLING_PAIR: usize = 36;
/// One landmark is kept for about this many bytes of text.
const LANDMARK_SPACING: usize = 300;

/// A clause, as a hash of its folded letters. The hash is stored, so it may not depend on the build.
#[derive(Clone, Debug)]
struct Print {
    hash: i64,
    span: Span,
    size: usize,
}

/// The clauses of a text.
pub struct Prints(Vec<Print>);

impl Prints {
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
            Print { hash: hash.cast_signed(), span: start - clause.len()..start, size }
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
                while let Some((a, b)) =
                    [(1, 1), (2, 2), (1, 2), (2, 1)].into_iter().find(|(a, b)| {
                        self.0
                            .get(here + a)
                            .zip(source.get(there + b))
                            .is_some_and(|(x, y)| x.hash == y.hash)
                    })
                {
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

/// How much of an opening follows the ending before it, step by step.
pub struct Retelling {
    /// The percentage of content words that recur in the same order.
    pub share: usize,
    pub opening: Span,
    pub ending: Span,
}

impl Retelling {
    /// Names and grammar are left out: a scene that goes on has the same people, and new events.
    pub fn of<P: Copy>(chapter: &Document<'_, P>, previous: &Document<'_, P>) -> Option<Self> {
        // A word says as much as about two characters, and rewording keeps fewer of them.
        let (windows, fewest, weight) = match chapter.language {
            Language::English => ([30, 45, 80], 7, 120),
            _ => ([45, 65, 120], 10, 100),
        };
        let opening: Vec<_> = chapter.words().flat_map(content).take(windows[2]).collect();
        let ending: Vec<_> = previous.words().flat_map(content).collect();
        let compare = |window: usize| {
            let (opening, ending) = (
                &opening[..window.min(opening.len())],
                &ending[ending.len().saturating_sub(window)..],
            );
            let common = common_in_order(opening, ending);
            let extent = |units: &[(u64, Span)]| Some(units.first()?.1.start..units.last()?.1.end);
            let share = common * weight / opening.len().min(ending.len()).max(1);
            (common >= fewest).then_some(Self {
                share,
                opening: extent(opening)?,
                ending: extent(ending)?,
            })
        };
        windows.into_iter().filter_map(compare).max_by_key(|retelling| retelling.share)
    }
}

/// The characters, or the stem, by which a word is compared, each packed into a number.
fn content<P: Copy>(word: Word<'_, P>) -> impl Iterator<Item = (u64, Span)> {
    let grammar =
        Class::Function | Class::Pause | Class::Negation | Class::Leader | Class::Locative;
    let text = if word.is_named_person() || word.is(grammar) { "" } else { word.folded() };
    let stem = text
        .starts_with(|c| !is_cjk(c))
        .then(|| text.trim_end_matches('s').trim_end_matches("ed").trim_end_matches("ing"));
    let stem = stem.map(|stem| &stem[..stem.floor_char_boundary(5)]);
    let characters = text.matches(|c| is_cjk(c) && !is_hiragana(c));
    stem.into_iter().chain(characters).map(move |unit| {
        (unit.bytes().fold(0, |key, byte| key << 8 | u64::from(byte)), word.span.clone())
    })
}

/// The length of the longest common subsequence.
fn common_in_order(first: &[(u64, Span)], second: &[(u64, Span)]) -> usize {
    let mut row = vec![0; second.len() + 1];
    for (unit, _) in first {
        let mut diagonal = 0;
        for (at, (other, _)) in second.iter().enumerate() {
            let best = if unit == other { diagonal + 1 } else { row[at].max(row[at + 1]) };
            diagonal = std::mem::replace(&mut row[at + 1], best);
        }
    }
    row[second.len()]
}
