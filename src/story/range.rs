//! Runs of numbered chapters.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::LAST_CHAPTER;
use crate::text::{fold, numerals};

/// Chapter numbers from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ChapterRange {
    pub first: u32,
    pub last: u32,
}

impl ChapterRange {
    pub const ALL: Self = Self { first: 1, last: LAST_CHAPTER };
    /// The chapters that set a book's style.
    pub const OPENING: Self = Self { first: 1, last: 5 };

    /// For a reader: `3-5`, or just `3` for one chapter.
    pub fn label(self) -> String {
        if self.first == self.last { self.first.to_string() } else { self.to_string() }
    }

    /// Reads `7`, `1-14`, `1~14` or `第1章到第14章`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = fold(text);
        let (first, last) = ["-", "~", "〜", "–", "—", "到", "至", "..", " to "]
            .iter()
            .find_map(|dash| text.split_once(dash))
            .unwrap_or((&text, &text));
        let number = |text| {
            let number = numerals::counted(text)?;
            let valid = number.fract() == 0.0 && (1.0..=f64::from(LAST_CHAPTER)).contains(&number);
            valid.then_some(number as u32)
        };
        Some(Self { first: number(first)?, last: number(last)? }).filter(|r| r.first <= r.last)
    }

    /// Reads `1-14,247`.
    pub fn parse_list(text: &str) -> Option<Vec<Self>> {
        text.split([',', '，', '、']).map(Self::parse).collect()
    }

    pub fn contains(self, chapter: u32) -> bool {
        (self.first..=self.last).contains(&chapter)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }
}

impl fmt::Display for ChapterRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.first, self.last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_malformed_range_is_never_widened() {
        let range = |first, last| ChapterRange { first, last };
        assert_eq!(ChapterRange::parse("第1章到第十四章"), Some(range(1, 14)));
        assert_eq!(
            ChapterRange::parse_list("1－14， 247"),
            Some(vec![range(1, 14), range(247, 247)])
        );
        for bad in ["", "all", "1-", "-3", "9-2", "1-2-3", "1,,2", "0-4", "1.5"] {
            assert_eq!(ChapterRange::parse_list(bad), None, "{bad}");
        }
    }
}
