//! Choosing the one style in which a book heads its chapters.

use std::collections::BTreeMap;

use super::candidates::{Candidate, Scan};
use super::chapters::Selection;
use crate::manuscript::heading::{Form, Style};

/// In characters of CJK text. Longer parts are volumes, if anything divides them further.
pub const MAX_USUAL_CHAPTER: usize = 30_000;
const USUAL_FRONT_MATTER: usize = 3000;

/// The result of splitting by one style.
struct Trial<'p> {
    style: Style,
    selection: Selection<'p>,
    /// How many parts of equal length would cut the text as finely.
    evenness: f64,
    average: usize,
    restarts: usize,
    /// Its first heading comes only after most of the text.
    is_late: bool,
}

impl<'p> Trial<'p> {
    fn new(scan: &'p Scan<'_>, style: Style, all: &[&'p Candidate]) -> Option<Self> {
        let selection = Selection::of(scan, style, all);
        // The title of a book that has nothing but extras.
        if let (Style::Marked(_), [only]) = (style, &selection.chapters[..])
            && let [next, ..] = scan.within(only.at + 1, usize::MAX)
            && next.heading.style == Style::Extra
            && scan.are_adjacent(only, next)
        {
            return None;
        }
        let front = scan.before(selection.chapters.first()?.at);
        let total = scan.before(usize::MAX);
        let sizes = scan.bodies(&selection.chapters).into_iter().chain([front]);
        let squares: f64 = sizes.map(|size| (size as f64).powi(2)).sum();
        let restarts = selection.chapters.iter().skip(1).filter(|line| line.number() == Some(1));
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

    /// The lower rank wins: a word with a number, then markup, then bare numbers, then volumes.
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
    fn yields_to(&self, other: &Self, scan: &Scan<'_>) -> bool {
        let (ours, theirs) = (&self.selection.chapters, &other.selection.chapters);
        let opens_with_other = |heading: &&&Candidate| {
            let next = theirs.get(theirs.partition_point(|other| other.at < heading.at));
            next.is_some_and(|next| scan.are_adjacent(heading, next))
        };
        let is_grouping = ours.iter().filter(opens_with_other).count() * 2 > ours.len();
        let is_stray = self.count() * 4 < other.count() && self.evenness * 4.0 < other.evenness;
        let share_level =
            ours[0].layout.level.is_some() && ours[0].layout.level == theirs[0].layout.level;
        other.count() > self.count()
            && match (self.style, other.style) {
                (Style::Chapter, Style::Episode) => true,
                (Style::Marked(_), _) => is_grouping || self.count() == 1 || share_level,
                (Style::Chapter, _) if !share_level => {
                    // Prose may open with 第23章之后, and do so for several chapters running.
                    let are_sentences = ours.iter().all(|line| line.heading.form != Form::Clear);
                    is_stray && (self.count() < 3 || are_sentences) && ours[0].at > theirs[0].at
                }
                _ => is_stray || (share_level && self.count() * 2 < other.count()),
            }
    }
}

/// The book's style of heading. `scale` is how many characters its language needs for one Chinese one.
pub fn dominant<'p>(scan: &'p Scan<'_>, scale: usize) -> Option<(Style, Selection<'p>)> {
    let mut styles: BTreeMap<Style, Vec<&Candidate>> = BTreeMap::new();
    for line in scan.candidates.iter().filter(|line| line.heading.style != Style::Extra) {
        // Under markup, "12" and "12. Salt" are one series.
        let style = match line.heading.style {
            Style::Bare(numeral, _, level @ Some(_)) => Style::Bare(numeral, true, level),
            style => style,
        };
        styles.entry(style).or_default().push(line);
    }
    let mut trials: Vec<_> =
        styles.iter().filter_map(|(style, all)| Trial::new(scan, *style, all)).collect();
    trials.sort_by(|a, b| {
        let order = |trial: &Trial<'_>| {
            (trial.rank(), trial.restarts > 0, matches!(trial.style, Style::Marked(_)))
        };
        order(a).cmp(&order(b)).then(b.evenness.total_cmp(&a.evenness))
    });
    let is_sound = |trial: &Trial<'_>| {
        !trial.is_late && trials.iter().all(|other| other.is_late || !trial.yields_to(other, scan))
    };
    let finest = trials.iter().map(|trial| trial.evenness).fold(0.0, f64::max);
    let is_fine = |trial: &Trial<'_>| {
        trial.average <= MAX_USUAL_CHAPTER * scale || trial.evenness * 2.0 > finest
    };
    let chosen = trials.iter().position(|trial| is_sound(trial) && is_fine(trial));
    let chosen = chosen.or_else(|| {
        trials
            .iter()
            .position(|trial| trial.evenness >= finest && (trial.rank().0 < 2 || !trial.is_late))
    })?;
    let Trial { style, selection, .. } = trials.swap_remove(chosen);
    Some((style, selection))
}
