use serde::Serialize;

use super::{BookMeta, Threshold};

/// How much structure a book of a given length needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scale {
    pub words: u64,
    pub chapters: u64,
    pub fewest_chapters: u64,
    pub most_chapters: u64,
    pub parts: u64,
    pub volumes: u64,
    pub power_tiers: u64,
    pub villain_layers: u64,
    pub suspense_layers: u64,
}

impl Scale {
    /// `None` until the book has a target. A chapter count or length that the author set is kept.
    pub fn of(book: &BookMeta) -> Option<Self> {
        let length = book.chapter_words.map_or(3500, u64::from);
        let planned = book.target_chapters.map(u64::from);
        let words = book.target_words.map(u64::from).or(planned.map(|count| count * length))?;
        let volume = book.options.threshold(Threshold::VolumeChapters);
        Some(Self::new(words, length, planned, volume.into()))
    }

    fn new(words: u64, length: u64, planned: Option<u64>, volume: u64) -> Self {
        // A volume of 65 chapters may stretch to 80. Other sizes stretch in proportion.
        let longest_volume = (volume * 80 / 65).max(1);
        let chapters = planned.unwrap_or(rounded(words, length));
        let parts = words.div_ceil(550_000).max(1);
        Self {
            words,
            chapters,
            fewest_chapters: rounded(words * 7, length * 8),
            most_chapters: rounded(words * 7, length * 6),
            parts,
            volumes: rounded(chapters, volume).max(chapters.div_ceil(longest_volume)),
            power_tiers: (4 + parts).min(10),
            villain_layers: (2 + parts).min(5),
            suspense_layers: match parts {
                1 => 3,
                2 | 3 => 4,
                _ => 5,
            },
        }
    }
}

fn rounded(total: u64, each: u64) -> u64 {
    ((total + each / 2) / each.max(1)).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_million_characters() {
        let scale = Scale::new(2_000_000, 3500, None, 65);
        assert_eq!((scale.fewest_chapters, scale.most_chapters), (500, 667));
        assert_eq!((scale.chapters, scale.parts, scale.volumes, scale.power_tiers), (571, 4, 9, 8));
        assert_eq!((scale.villain_layers, scale.suspense_layers), (5, 5));
    }

    #[test]
    fn no_volume_passes_eighty_chapters() {
        assert_eq!(Scale::new(315_000, 3500, None, 65).volumes, 2);
    }
}
