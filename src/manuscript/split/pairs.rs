//! Chapter 2-1 and 第2.1章, in a book that numbers every chapter within its volume.
//!
//! Alone, such a heading is two chapters in one, or an extra between two.

use super::candidates::{Candidate, Scan};
use crate::manuscript::heading::{Heading, Style};
use crate::manuscript::typography::strip_ornaments;
use crate::text::pattern;

pattern!(PAIR, r"(?i)^(?:第|chapter|episode)\s*([0-9]{1,2})[-.]([0-9]+)\s*[章回话話]?(.*)");

pub fn read(scan: &mut Scan<'_>) {
    let paired = |candidate: &Candidate| {
        let line = strip_ornaments(&scan.lines[candidate.at].text);
        let (_, [volume, number, rest]) = PAIR.captures(&line)?.extract();
        let heading = Heading::read(&format!("{volume}-{number}{rest}"), None)?;
        Some(Heading { style: Style::Chapter, ..heading })
    };
    let pairs: Vec<_> = scan.candidates.iter().map(paired).collect();
    let singles = scan.candidates.iter().zip(&pairs).filter(|(candidate, pair)| {
        pair.is_none() && matches!(candidate.heading.style, Style::Chapter | Style::Episode)
    });
    let found = || pairs.iter().flatten();
    if found().count() > singles.count().max(1) && found().any(|pair| pair.number == Some(1)) {
        for (candidate, pair) in scan.candidates.iter_mut().zip(pairs) {
            if let Some(pair) = pair {
                candidate.heading = pair;
            }
        }
    }
}
