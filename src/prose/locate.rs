//! Finds a quoted passage in a chapter, whatever its punctuation, spacing or script.

use std::cell::OnceCell;

use super::Span;
use crate::text::letters;

/// Bounds on the search for a passage that was edited.
const MAX_PIECES: usize = 12;
const MAX_PLACES: usize = 24;

pub struct Locator<'a> {
    text: &'a str,
    /// Built on first use, since most evidence is quoted exactly.
    stripped: OnceCell<Stripped>,
}

#[derive(Default)]
struct Stripped {
    /// The text's folded letters, run together.
    letters: String,
    /// For each letter, its offset in `letters` and in the text.
    offsets: Vec<(usize, usize)>,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, stripped: OnceCell::new() }
    }

    fn stripped(&self) -> &Stripped {
        self.stripped.get_or_init(|| {
            let mut stripped = Stripped::default();
            for (at, letter) in letters(self.text) {
                stripped.offsets.push((stripped.letters.len(), at));
                stripped.letters.push(letter);
            }
            stripped
        })
    }

    /// The first place where `quote` stands word for word.
    pub fn find(&self, quote: &str) -> Option<Span> {
        let quote = quote.trim();
        if let Some(at) = self.text.find(quote).filter(|_| !quote.is_empty()) {
            return Some(at..at + quote.len());
        }
        let needle: String = letters(quote).map(|(_, letter)| letter).collect();
        let first = self.letter_at(self.stripped().letters.find(&needle)?);
        self.span(first..first + needle.chars().count())
    }

    /// The passage most like `quote`, if at most `tolerance` of its letters differ.
    pub fn find_similar(&self, quote: &str, tolerance: f64) -> Option<Span> {
        let needle: Vec<char> = letters(quote).map(|(_, letter)| letter).collect();
        let allowed = (needle.len() as f64 * tolerance) as usize;
        if allowed == 0 {
            return None;
        }
        // With more pieces than edits one piece is intact, and shows where to look.
        let size = (needle.len() / (allowed + 1).min(MAX_PIECES)).max(2);
        let mut starts: Vec<usize> = Vec::new();
        for (index, piece) in needle.chunks_exact(size).enumerate() {
            let piece: String = piece.iter().collect();
            let places = self.stripped().letters.match_indices(&piece).take(MAX_PLACES);
            starts.extend(places.map(|(at, _)| self.letter_at(at).saturating_sub(index * size)));
        }
        starts.sort_unstable();
        let mut clusters: Vec<&[usize]> = starts.chunk_by(|a, b| b - a <= allowed / 2).collect();
        clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.len()));
        let matches = clusters.iter().take(4).map(|cluster| {
            let from = cluster[cluster.len() / 2].saturating_sub(allowed);
            let rest = &self.stripped().letters[self.stripped().offsets[from].0..];
            let window: Vec<char> = rest.chars().take(needle.len() + 2 * allowed).collect();
            let (edits, span) = closest(&needle, &window);
            (edits, from + span.start..from + span.end)
        });
        let (edits, span) = matches.min_by_key(|(edits, _)| *edits)?;
        let span = self.span(span).filter(|_| edits <= allowed)?;
        // The best match may stop inside a word.
        let start =
            self.text[..span.start].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
        let rest = self.text[span.end..].trim_start_matches(|c: char| c.is_ascii_alphabetic());
        Some(start..self.text.len() - rest.len())
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn slice(&self, span: Span) -> &'a str {
        &self.text[span]
    }

    fn letter_at(&self, offset: usize) -> usize {
        self.stripped().offsets.partition_point(|&(at, _)| at < offset)
    }

    fn span(&self, letters: Span) -> Option<Span> {
        let letters = self.stripped().offsets.get(letters)?;
        let (start, last) = (letters.first()?.1, letters.last()?.1);
        Some(start..self.text.ceil_char_boundary(last + 1))
    }
}

/// The part of `window` with the least edit distance to `needle`, and that distance.
fn closest(needle: &[char], window: &[char]) -> (usize, Span) {
    // Each cell holds a distance and where in the window that match starts.
    let mut row: Vec<(usize, usize)> = (0..=window.len()).map(|start| (0, start)).collect();
    for wanted in needle {
        let mut diagonal = row[0];
        row[0].0 += 1;
        for (at, found) in window.iter().enumerate() {
            let replaced = (diagonal.0 + usize::from(wanted != found), diagonal.1);
            let skipped = row[at].min(row[at + 1]);
            diagonal = row[at + 1];
            row[at + 1] = replaced.min((skipped.0 + 1, skipped.1));
        }
    }
    let ends = row.into_iter().enumerate().rev().min_by_key(|(_, (edits, _))| *edits);
    ends.map_or((needle.len(), 0..0), |(end, (edits, start))| (edits, start..end))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "雪停了。师父说：“去罢。”他倒在山门前的雪地里，再也没有起来。";

    #[test]
    fn punctuation_and_script_do_not_matter() {
        let locator = Locator::new(TEXT);
        assert_eq!(locator.find("師父說:\"去罷\"").map(|span| &TEXT[span]), Some("师父说：“去罢"));
        assert_eq!(locator.find("师父死了"), None);
        assert_eq!(locator.find("……"), None);
    }

    #[test]
    fn a_small_edit_is_followed_and_a_rewrite_is_not() {
        let locator = Locator::new(TEXT);
        let similar = |quote| locator.find_similar(quote, 0.2).map(|span| &TEXT[span]);
        assert_eq!(
            similar("他倒在山门外的雪地里，再没有起来"),
            Some("他倒在山门前的雪地里，再也没有起来")
        );
        assert_eq!(similar("他坐在山门前的石阶上，慢慢站了起来"), None);
    }
}
