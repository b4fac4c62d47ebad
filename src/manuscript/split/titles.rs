//! Marked headings that look numbered, but that their neighbours show to be titles.

use super::candidates::{Candidate, Page};
use super::chapters::MAX_GAP;
use crate::manuscript::heading::{Heading, Style};
use crate::manuscript::typography::unadorned;

/// `# 第七夜` or `# 1984`, alone at its level and straight above the chapters, names the book.
pub fn pass_over_book_title(page: &mut Page<'_, '_>) {
    let [first, others @ ..] = &page.candidates[..] else { return };
    let Some(level) = first.look.level else { return };
    // Under `# 第七章` or `# 1`, headings with no number may be its scenes.
    let is_bare = matches!(first.heading.style, Style::Bare(..)) && first.number() > Some(1);
    let is_title = first.number().is_some()
        && !first.heading.is_division()
        && page.before(first.at) == 0
        && others.first().is_some_and(|next| page.between(first.at, Some(next.at)) == 0)
        && others.iter().all(|own| own.look.level.is_none_or(|own| own > level))
        && others.iter().any(|own| {
            own.look.level.is_some() && (is_bare || own.heading.style == Style::Chapter)
        });
    if is_title {
        page.candidates.remove(0);
    }
}

/// `# 1984` and `# 3 Wishes` are titles where the headings of their level do not count up.
pub fn read_numbers_as_titles(page: &mut Page<'_, '_>) {
    for level in 1..=9 {
        let is_bare = |own: &Candidate| matches!(own.heading.style, Style::Bare(.., Some(own)) if own == level);
        let peers: Vec<_> =
            page.candidates.iter().filter(|own| own.look.level == Some(level)).collect();
        let numbers: Vec<u32> =
            peers.iter().filter(|own| is_bare(own)).filter_map(|own| own.number()).collect();
        let titled = peers
            .iter()
            .zip(page.bodies(&peers))
            .filter(|(own, body)| own.heading.style == Style::Marked(level) && *body > 0);
        let is_in_no_order = counted(&numbers) == 0 && !numbers.is_sorted();
        if is_in_no_order || counted(&numbers) < titled.count() {
            for own in page.candidates.iter_mut().filter(|own| is_bare(own)) {
                let title = unadorned(&page.lines[own.at].text);
                own.heading = Heading::new(Style::Marked(level), None, "", &title);
            }
        }
    }
}

/// How many of `numbers` start a count or go on with one.
fn counted(numbers: &[u32]) -> usize {
    let steps_up = |at: usize| matches!(numbers.get(at..at + 2), Some([own, next]) if own < next && next - own <= MAX_GAP);
    let is_counted =
        |at: &usize| numbers[*at] == 1 || steps_up(*at) || at.checked_sub(1).is_some_and(steps_up);
    (0..numbers.len()).filter(is_counted).count()
}
