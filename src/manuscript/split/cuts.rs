//! Where the text is cut: at its chapters, and at the extras, volumes and other matter around them.

use std::collections::{BTreeMap, HashMap};

use super::candidates::{Candidate, Scan};
use super::chapters::Selection;
use super::volumes;
use crate::manuscript::heading::{Form, Heading, Style};
use crate::manuscript::lines::Mark;
use crate::text::{fold, name_key};

const BACK_MATTER: [&str; 5] = [
    "*** end of th",
    "***end of th",
    "end of project gutenberg",
    "end of the project gutenberg",
    "底本:",
];

pub enum Cut {
    Chapter(Heading),
    Extra(Heading),
    Volume(Heading),
    /// A heading with no text.
    Empty(Heading),
    /// A repeated heading, which is dropped.
    Repeat,
    Contents,
    BackMatter,
}

/// By line.
pub type Cuts = BTreeMap<usize, Cut>;

pub fn starts_back_matter(line: &str) -> bool {
    let start: String = line.trim_start().chars().take(30).collect();
    BACK_MATTER.iter().any(|marker| fold(&start).starts_with(marker))
}

pub fn cuts(scan: &Scan<'_>, chosen: Option<&(Style, Selection<'_>)>) -> Cuts {
    let mut cuts = Cuts::new();
    let Some((style, selection)) = chosen else {
        add_extras(scan, None, &mut cuts);
        return cuts;
    };
    cuts.extend(
        selection.chapters.iter().map(|line| (line.at, Cut::Chapter(line.heading.clone()))),
    );
    cuts.extend(selection.empty.iter().map(|line| (line.at, Cut::Empty(line.heading.clone()))));
    cuts.extend(selection.listed.iter().map(|line| (line.at, Cut::Contents)));
    let last = selection.chapters.last().map_or(0, |line| line.at);
    let is_back = |at: &usize| {
        scan.lines[*at].mark != Mark::Prose && starts_back_matter(&scan.lines[*at].text)
    };
    let back = (last + 1..scan.lines.len()).find(is_back);
    cuts.extend(back.map(|at| (at, Cut::BackMatter)));
    add_extras(scan, Some(selection), &mut cuts);
    volumes::add(scan, *style, &selection.chapters, &mut cuts);
    volumes::add_named(scan, &selection.chapters, &mut cuts);
    volumes::add_empty(scan, *style, &mut cuts);
    for line in &selection.repeated {
        cuts.entry(line.at).or_insert(Cut::Repeat);
    }
    cuts.retain(|at, _| back.is_none_or(|back| *at <= back));
    cuts
}

pub fn next_cut(cuts: &Cuts, at: usize) -> Option<usize> {
    cuts.range(at + 1..).next().map(|(at, _)| *at)
}

fn add_extras(scan: &Scan<'_>, selection: Option<&Selection<'_>>, cuts: &mut Cuts) {
    let first = selection.and_then(|selection| selection.chapters.first());
    let level = first.and_then(|first| first.layout.level);
    let is_extra = |line: &&Candidate| match line.heading.style {
        // Letters may open a book, but one inside a chapter is part of it.
        Style::Extra if fold(&line.heading.label).starts_with("letter") => {
            first.is_some_and(|first| line.at < first.at) && line.heading.is_clear()
        }
        // These are everyday words too, so after the first chapter they must open a volume or be marked.
        Style::Extra
            if ["序", "引子"].contains(&line.heading.label.as_str())
                && line.layout.level.is_none()
                && first.is_some_and(|first| first.at < line.at) =>
        {
            let above = scan.text_line_above(line.at).and_then(|at| scan.lines[at].heading());
            above.is_some_and(|above| above.is_division())
                || matches!(scan.lines[line.at].mark, Mark::Opens(_))
        }
        Style::Extra => line.heading.form <= Form::Glued,
        // Between numbered chapters, and marked like them.
        Style::Marked(marked) => {
            Some(marked) == level && first.is_some_and(|first| first.at < line.at)
        }
        _ => false,
    };
    let extras: Vec<_> = scan
        .candidates
        .iter()
        .filter(is_extra)
        .filter(|line| !cuts.contains_key(&line.at))
        .collect();
    let last_of: HashMap<_, _> =
        extras.iter().map(|line| (name_key(&line.heading.label), line.at)).collect();
    for (index, line) in extras.iter().enumerate() {
        let next_extra = extras.get(index + 1).map(|next| next.at);
        let end = next_cut(cuts, line.at).into_iter().chain(next_extra).min();
        let previous = scan.text_line_above(line.at).and_then(|at| cuts.get(&at));
        let recurs = last_of.get(&name_key(&line.heading.label)) > Some(&line.at);
        let precedes_list = end.is_some_and(|end| matches!(cuts.get(&end), Some(Cut::Contents)));
        let is_listed = recurs
            && (matches!(previous, Some(Cut::Contents))
                || (precedes_list && scan.between(line.at, end) < 200));
        let cut = match previous {
            _ if is_listed || (precedes_list && scan.between(line.at, end) == 0) => Cut::Contents,
            Some(Cut::Extra(above)) if above.full_text() == line.heading.full_text() => Cut::Repeat,
            // The title of the chapter above, or the first line of its text.
            Some(Cut::Chapter(_)) => continue,
            _ if scan.between(line.at, end) == 0
                && extras.get(index + 1).is_none_or(|next| next.heading != line.heading) =>
            {
                continue;
            }
            _ => Cut::Extra(line.heading.clone()),
        };
        cuts.insert(line.at, cut);
    }
}
