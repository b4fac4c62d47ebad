//! Fitting what the writer is told into a budget.

use std::ops::RangeInclusive;

/// Pieces are split to a length in this range, so that an endless one cannot keep its section out.
const PIECE: RangeInclusive<usize> = 10..=240;

/// One topic of a brief. Sections are given in order of priority.
pub struct Section {
    pub id: &'static str,
    pub heading: String,
    /// They are run together, so each brings its own line end.
    pub pieces: Vec<String>,
    /// The end matters most, as in the previous chapter's last paragraphs.
    pub keep_end: bool,
    /// The percentage of the budget that nothing else can take from it.
    pub share: usize,
    /// The percentage that it may have before later sections get their turn.
    pub usual: usize,
    /// It was gathered up to a bound, and there is more than its pieces.
    pub is_cut: bool,
    /// The call that fetches what was left out.
    pub fetch: String,
}

impl Section {
    /// The heading, three line ends, and room for an ellipsis.
    fn frame(&self) -> usize {
        self.heading.chars().count() + 4
    }
}

pub struct Fitted<'a> {
    pub section: &'a Section,
    /// The heading and the pieces that fit; empty if none did.
    pub text: String,
    pub complete: bool,
}

/// The sections' texts, which together stay within `budget` characters.
pub fn fit(sections: &[Section], budget: usize) -> Vec<Fitted<'_>> {
    let mut fillings: Vec<_> =
        sections.iter().map(|section| Filling::of(section, budget)).collect();
    let percentages: [fn(&Section) -> usize; 3] =
        [|section| section.share, |section| section.usual, |_| 100];
    let mut left = budget;
    for percentage in percentages {
        for filling in &mut fillings {
            let allowance = budget.saturating_mul(percentage(filling.section)) / 100;
            left -= filling.take(allowance.saturating_sub(filling.used).min(left));
        }
    }
    fillings.into_iter().map(Filling::finish).collect()
}

struct Filling<'a> {
    section: &'a Section,
    /// In the order they are taken, each with whether its piece goes on.
    parts: Vec<(&'a str, bool)>,
    taken: usize,
    used: usize,
}

impl<'a> Filling<'a> {
    fn of(section: &'a Section, budget: usize) -> Self {
        // Small enough that the first fits the section's own share.
        let share = budget.saturating_mul(section.share) / 100;
        let room = if share > 0 { share.saturating_sub(section.frame()) } else { budget };
        let longest = room.min(budget / 10).clamp(*PIECE.start(), *PIECE.end());
        let mut parts = Vec::new();
        for piece in &section.pieces {
            let mut rest = piece.as_str();
            while !rest.is_empty() {
                let end = rest.char_indices().nth(longest).map_or(rest.len(), |(at, _)| at);
                let goes_on =
                    if section.keep_end { rest.len() < piece.len() } else { end < rest.len() };
                parts.push((&rest[..end], goes_on));
                rest = &rest[end..];
            }
        }
        if section.keep_end {
            parts.reverse();
        }
        Self { section, parts, taken: 0, used: 0 }
    }

    /// Returns how much of `allowance` it used.
    fn take(&mut self, allowance: usize) -> usize {
        let mut spent = 0;
        while let Some((part, _)) = self.parts.get(self.taken) {
            let frame = if self.taken == 0 { self.section.frame() } else { 0 };
            let cost = part.chars().count() + frame;
            if spent + cost > allowance {
                break;
            }
            (spent, self.taken) = (spent + cost, self.taken + 1);
        }
        self.used += spent;
        spent
    }

    fn finish(self) -> Fitted<'a> {
        let Self { section, mut parts, taken, .. } = self;
        let complete = taken == parts.len() && !section.is_cut;
        parts.truncate(taken);
        if parts.last().is_some_and(|(_, goes_on)| *goes_on) {
            parts.push(("…", false));
        }
        if section.keep_end {
            parts.reverse();
        }
        let body: String = parts.into_iter().map(|(part, _)| part).collect();
        let text = match taken {
            0 => body,
            _ => format!("{}\n{}\n\n", section.heading, body.trim_matches('\n')),
        };
        Fitted { section, text, complete }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn section(pieces: usize, share: usize, usual: usize) -> Section {
        Section {
            id: "",
            heading: "##".to_owned(),
            pieces: (0..pieces).map(|index| format!("{index:04}\n")).collect(),
            keep_end: false,
            share,
            usual,
            is_cut: false,
            fetch: String::new(),
        }
    }

    #[test]
    fn a_long_section_cannot_crowd_out_a_later_one() {
        let ending = Section { keep_end: true, ..section(9, 16, 16) };
        let sections = [section(500, 50, 100), ending, section(9, 0, 20)];
        let fitted = fit(&sections, 100);
        assert_eq!(fitted[1].text, "##\n0007\n0008\n\n");
        assert_eq!(fitted[2].text, "");
        assert!(fitted.iter().map(|part| part.text.len()).sum::<usize>() <= 100);
        assert!(fitted.iter().all(|part| !part.complete));
    }

    #[test]
    fn later_sections_have_their_turn_before_an_earlier_one_takes_the_rest() {
        let sections = [section(500, 0, 30), section(3, 0, 30)];
        let fitted = fit(&sections, 100);
        assert!(fitted[1].complete && fitted[0].text.len() > 70);
    }

    #[test]
    fn an_endless_sentence_is_cut_and_shows_it() {
        let endless = |keep_end| Section {
            pieces: vec![format!("起{}落", "潮".repeat(500))],
            keep_end,
            ..section(0, 50, 50)
        };
        let sections = [endless(false), endless(true)];
        let fitted = fit(&sections, 100);
        assert!(fitted[0].text.starts_with("##\n起") && fitted[0].text.ends_with("…\n\n"));
        assert!(fitted[1].text.starts_with("##\n…") && fitted[1].text.ends_with("落\n\n"));
    }
}
