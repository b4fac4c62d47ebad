//! Choosing the one style in which a book heads its chapters.

use std::collections::BTreeMap;

use super::candidates::{Candidate, Page};
use super::chapters::Selection;
use crate::manuscript::heading::{Form, Style};

/// In characters of CJK text. Longer parts are volumes, if anything divides them further.
pub const MAX_USUAL_CHAPTER: usize = 30_000;
const USUAL_FRONT_MATTER: usize = 3000;

struct Trial<'p> {
    style: Style,
    selection: Selection<'p>,
    /// How many parts of equal length would cut the text as finely.
    evenness: f64,
    average: usize,
    restarts: usize,
    is_late: bool,
}

impl<'p> Trial<'p> {
    fn new(page: &'p Page<'_, '_>, style: Style, all: &[&'p Candidate]) -> Option<Self> {
        let selection = Selection::of(page, style, all);
        // The title of a book that has nothing but extras.
        if let (Style::Marked(_), [only]) = (style, &selection.chapters[..])
            && let [next, ..] = page.within(only.at + 1, usize::MAX)
            && next.heading.style == Style::Extra
            && page.between(only.at, Some(next.at)) == 0
        {
            return None;
        }
        let (front, total) = (page.before(selection.chapters.first()?.at), page.before(usize::MAX));
        let sizes = page.bodies(&selection.chapters).into_iter().chain([front]);
        let squares: f64 = sizes.map(|size| (size as f64).powi(2)).sum();
        let restarts = selection.chapters.iter().skip(1).filter(|own| own.number() == Some(1));
        Some(Self {
            style,
            evenness: (total as f64).powi(2) / squares.max(1.0),
            average: (total - front) / selection.chapters.len(),
            restarts: restarts.count(),
            is_late: front > USUAL_FRONT_MATTER && front * 2 > total,
            selection,
        })
    }

    fn count(&self) -> usize {
        self.selection.chapters.len()
    }

    /// Lower is surer: a word with its number, then markup, then bare numbers, then the words for volumes.
    fn rank(&self) -> (u8, u8) {
        match self.style {
            Style::Chapter => (0, 0),
            Style::Episode | Style::Section | Style::Act => (0, 1),
            Style::Bare(.., Some(level)) | Style::Marked(level) => (1, level),
            Style::Bare(..) => (2, 0),
            Style::Book | Style::Part | Style::Volume | Style::Extra => (3, 0),
            Style::Arc | Style::Season => (3, 1),
        }
    }

    /// Whether its headings only group those of `other`, or are a few strays among them.
    fn yields_to(&self, other: &Self, page: &Page<'_, '_>) -> bool {
        let (own, others) = (&self.selection.chapters, &other.selection.chapters);
        let opens_with_other = |heading: &&&Candidate| {
            let next = others.get(others.partition_point(|other| other.at < heading.at));
            next.is_some_and(|next| page.between(heading.at, Some(next.at)) == 0)
        };
        let is_grouping = own.iter().filter(opens_with_other).count() * 2 > own.len();
        let is_stray = self.count() * 4 < other.count() && self.evenness * 4.0 < other.evenness;
        let share_level = own[0].look.level.is_some() && own[0].look.level == others[0].look.level;
        other.count() > self.count()
            && match (self.style, other.style) {
                (Style::Chapter, Style::Episode) => true,
                (Style::Marked(_), _) => is_grouping || self.count() == 1 || share_level,
                (Style::Chapter, _) if !share_level => {
                    // Prose may open with 第23章之后, and do so for several chapters running.
                    let are_sentences = own.iter().all(|line| line.heading.form != Form::Clear);
                    is_stray && (self.count() < 3 || are_sentences) && own[0].at > others[0].at
                }
                _ => is_stray || (share_level && self.count() * 2 < other.count()),
            }
    }
}

/// `scale` is the characters that the book's language takes for what Chinese says in one.
pub fn dominant<'p>(page: &'p Page<'_, '_>, scale: usize) -> Option<(Style, Selection<'p>)> {
    let mut styles: BTreeMap<Style, Vec<&Candidate>> = BTreeMap::new();
    for own in page.candidates.iter().filter(|own| own.heading.style != Style::Extra) {
        // Under markup, "12" and "12. Salt" are one series.
        let style = match own.heading.style {
            Style::Bare(numeral, _, level @ Some(_)) => Style::Bare(numeral, true, level),
            style => style,
        };
        styles.entry(style).or_default().push(own);
    }
    let mut trials: Vec<_> =
        styles.iter().filter_map(|(style, all)| Trial::new(page, *style, all)).collect();
    trials.sort_by(|a, b| {
        let order =
            |own: &Trial<'_>| (own.rank(), own.restarts > 0, matches!(own.style, Style::Marked(_)));
        order(a).cmp(&order(b)).then(b.evenness.total_cmp(&a.evenness))
    });
    let is_sound = |own: &Trial<'_>| {
        !own.is_late && trials.iter().all(|other| other.is_late || !own.yields_to(other, page))
    };
    let finest = trials.iter().map(|own| own.evenness).fold(0.0, f64::max);
    let is_fine =
        |own: &Trial<'_>| own.average <= MAX_USUAL_CHAPTER * scale || own.evenness * 2.0 > finest;
    let chosen = trials.iter().position(|own| is_sound(own) && is_fine(own));
    let chosen = chosen.or_else(|| {
        trials.iter().position(|own| own.evenness >= finest && (own.rank().0 < 2 || !own.is_late))
    })?;
    let Trial { style, selection, .. } = trials.swap_remove(chosen);
    Some((style, selection))
}
