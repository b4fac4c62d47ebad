//! Marked headings that look numbered, but that their neighbours show to be titles.

use super::candidates::{Candidate, Scan};
use super::chapters::MAX_GAP;
use crate::manuscript::heading::{Heading, Style};
use crate::manuscript::typography::strip_ornaments;

/// Drops `# 第七夜` or `# 1984` if it is alone at its level and directly above the chapters.
pub fn drop_book_title(scan: &mut Scan<'_>) {
    let [first, others @ ..] = &scan.candidates[..] else { return };
    let Some(level) = first.layout.level else { return };
    // Under `# 第七章` or `# 1`, headings with no number may be its scenes.
    let is_bare = matches!(first.heading.style, Style::Bare(..)) && first.number() > Some(1);
    let is_title = first.number().is_some()
        && !first.heading.is_division()
        && scan.before(first.at) == 0
        && others.first().is_some_and(|next| scan.are_adjacent(first, next))
        && others.iter().filter_map(|line| line.layout.level).all(|other| other > level)
        && others.iter().any(|line| {
            line.layout.level.is_some() && (is_bare || line.heading.style == Style::Chapter)
        });
    if is_title {
        scan.candidates.remove(0);
    }
}

/// `# 1984` and `# 3 Wishes` are titles where the headings of their level do not count up.
pub fn read_numbers_as_titles(scan: &mut Scan<'_>) {
    for level in 1..=9 {
        let is_bare = |line: &Candidate| match line.heading.style {
            Style::Bare(.., markup) => markup == Some(level),
            _ => false,
        };
        let peers: Vec<_> =
            scan.candidates.iter().filter(|line| line.layout.level == Some(level)).collect();
        let numbers: Vec<u32> =
            peers.iter().filter(|line| is_bare(line)).filter_map(|line| line.number()).collect();
        let titled = (peers.iter().zip(scan.bodies(&peers)))
            .filter(|(line, body)| line.heading.style == Style::Marked(level) && *body > 0);
        let is_in_no_order = counted(&numbers) == 0 && !numbers.is_sorted();
        if is_in_no_order || counted(&numbers) < titled.count() {
            for line in scan.candidates.iter_mut().filter(|line| is_bare(line)) {
                let title = strip_ornaments(&scan.lines[line.at].text);
                line.heading = Heading::new(Style::Marked(level), None, "", &title);
            }
        }
    }
}

/// How many of `numbers` start a count or go on with one.
fn counted(numbers: &[u32]) -> usize {
    let steps_up = |at: usize| {
        numbers
            .get(at + 1)
            .is_some_and(|next| (1..=MAX_GAP).contains(&next.saturating_sub(numbers[at])))
    };
    let is_counted =
        |at: &usize| numbers[*at] == 1 || steps_up(*at) || at.checked_sub(1).is_some_and(steps_up);
    (0..numbers.len()).filter(is_counted).count()
}
