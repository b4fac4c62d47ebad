//! Fitting what the writer is told into a budget.

/// One topic of a brief. Sections are given in order of priority.
pub struct Section {
    pub id: &'static str,
    pub heading: String,
    /// Each is kept or left out whole. They are run together, so each brings its own line end.
    pub pieces: Vec<String>,
    /// The end matters most, as in the previous chapter's last paragraphs.
    pub keep_end: bool,
    /// The percentage of the budget that is its own before any section may take more.
    pub share: usize,
    /// The call that fetches what was left out.
    pub fetch: String,
}

pub struct Fitted<'a> {
    pub section: &'a Section,
    /// The heading and the pieces that fit; empty if none did.
    pub text: String,
    pub complete: bool,
}

/// The sections' texts, which together stay within `budget` characters.
pub fn fit(sections: &[Section], budget: usize) -> Vec<Fitted<'_>> {
    let mut taken = vec![0; sections.len()];
    let mut left = budget;
    for own_share_only in [true, false] {
        for (section, count) in sections.iter().zip(&mut taken) {
            let mut allowance =
                if own_share_only { left.min(budget * section.share / 100) } else { left };
            while let Some(cost) = section.cost(*count).filter(|&cost| cost <= allowance) {
                (allowance, left, *count) = (allowance - cost, left - cost, *count + 1);
            }
        }
    }
    let fitted = sections.iter().zip(taken).map(|(section, count)| {
        let first = if section.keep_end { section.pieces.len() - count } else { 0 };
        let body = section.pieces[first..first + count].concat();
        let text = if count == 0 {
            body
        } else {
            format!("{}\n{}\n\n", section.heading, body.trim_matches('\n'))
        };
        Fitted { section, text, complete: count == section.pieces.len() }
    });
    fitted.collect()
}

impl Section {
    /// The characters that one more piece adds, once `taken` are in.
    fn cost(&self, taken: usize) -> Option<usize> {
        let index = if self.keep_end { self.pieces.len().checked_sub(taken + 1)? } else { taken };
        let frame = if taken == 0 { self.heading.chars().count() + 3 } else { 0 };
        Some(self.pieces.get(index)?.chars().count() + frame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn section(pieces: usize, share: usize, keep_end: bool) -> Section {
        let pieces = (0..pieces).map(|index| format!("{index:04}\n")).collect();
        Section { id: "", heading: "##".to_owned(), pieces, keep_end, share, fetch: String::new() }
    }

    #[test]
    fn a_long_section_cannot_crowd_out_a_later_one() {
        let sections = [section(500, 50, false), section(9, 15, true), section(9, 0, false)];
        let fitted = fit(&sections, 100);
        assert_eq!(fitted[1].text, "##\n0007\n0008\n\n");
        assert_eq!(fitted[2].text, "");
        assert!(fitted.iter().map(|part| part.text.len()).sum::<usize>() <= 100);
        assert!(fitted.iter().all(|part| !part.complete));
    }

    #[test]
    fn what_fits_is_complete() {
        assert!(fit(&[section(3, 0, false)], 100)[0].complete);
    }
}
