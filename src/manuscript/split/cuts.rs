//! Where the text is cut: at its chapters, and at the extras, volumes and other matter around them.

use std::collections::{BTreeMap, HashMap};

use super::candidates::{Candidate, Page};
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
    /// A heading that is left out, and cuts nothing.
    Repeat,
    Contents,
    BackMatter,
}

/// By line.
pub type Cuts = BTreeMap<usize, Cut>;

pub fn starts_back_matter(line: &str) -> bool {
    let start: String = line.trim_start().chars().take(30).collect();
    BACK_MATTER.iter().any(|own| fold(&start).starts_with(own))
}

pub fn cuts(page: &Page<'_, '_>, chosen: Option<&(Style, Selection<'_>)>) -> Cuts {
    let mut cuts = Cuts::new();
    let Some((style, selection)) = chosen else {
        add_extras(page, None, &mut cuts);
        return cuts;
    };
    cuts.extend(selection.chapters.iter().map(|own| (own.at, Cut::Chapter(own.heading.clone()))));
    cuts.extend(selection.empty.iter().map(|own| (own.at, Cut::Empty(own.heading.clone()))));
    cuts.extend(selection.listed.iter().map(|own| (own.at, Cut::Contents)));
    let last = selection.chapters.last().map_or(0, |own| own.at);
    let is_back = |at: &usize| {
        page.lines[*at].mark != Mark::Prose && starts_back_matter(&page.lines[*at].text)
    };
    let back = (last + 1..page.lines.len()).find(is_back);
    cuts.extend(back.map(|at| (at, Cut::BackMatter)));
    add_extras(page, Some(selection), &mut cuts);
    volumes::add(page, *style, &selection.chapters, &mut cuts);
    volumes::add_named(page, &selection.chapters, &mut cuts);
    volumes::add_empty(page, *style, &mut cuts);
    for own in &selection.repeated {
        cuts.entry(own.at).or_insert(Cut::Repeat);
    }
    cuts.retain(|at, _| back.is_none_or(|back| *at <= back));
    cuts
}

pub fn next_cut(cuts: &Cuts, at: usize) -> Option<usize> {
    cuts.range(at + 1..).next().map(|(at, _)| *at)
}

fn add_extras(page: &Page<'_, '_>, selection: Option<&Selection<'_>>, cuts: &mut Cuts) {
    let first = selection.and_then(|own| own.chapters.first());
    let level = first.and_then(|own| own.look.level);
    let is_extra = |own: &&Candidate| match own.heading.style {
        // Letters may open a book, but one inside a chapter is part of it.
        Style::Extra if fold(&own.heading.label).starts_with("letter") => {
            first.is_some_and(|first| own.at < first.at) && own.heading.form == Form::Clear
        }
        // These are everyday words too, so after the first chapter they must open a volume or be marked.
        Style::Extra
            if ["序", "引子"].contains(&own.heading.label.as_str())
                && own.look.level.is_none()
                && first.is_some_and(|first| first.at < own.at) =>
        {
            let above = page.written_before(own.at).and_then(|at| page.lines[at].heading());
            above.is_some_and(|above| above.is_division())
                || matches!(page.lines[own.at].mark, Mark::Opens(_))
        }
        Style::Extra => own.heading.form <= Form::Glued,
        // Between numbered chapters, and marked like them.
        Style::Marked(own_level) => {
            Some(own_level) == level && first.is_some_and(|first| first.at < own.at)
        }
        _ => false,
    };
    let extras: Vec<_> =
        page.candidates.iter().filter(is_extra).filter(|own| !cuts.contains_key(&own.at)).collect();
    let last_of: HashMap<_, _> =
        extras.iter().map(|own| (name_key(&own.heading.label), own.at)).collect();
    for (index, own) in extras.iter().enumerate() {
        let end = [next_cut(cuts, own.at), extras.get(index + 1).map(|next| next.at)]
            .into_iter()
            .flatten()
            .min();
        let previous = page.written_before(own.at).and_then(|at| cuts.get(&at));
        let recurs = last_of.get(&name_key(&own.heading.label)) > Some(&own.at);
        let precedes_list = end.is_some_and(|end| matches!(cuts.get(&end), Some(Cut::Contents)));
        let is_listed = recurs
            && (matches!(previous, Some(Cut::Contents))
                || (precedes_list && page.between(own.at, end) < 200));
        let cut = match previous {
            _ if is_listed || (precedes_list && page.between(own.at, end) == 0) => Cut::Contents,
            Some(Cut::Extra(above)) if above.whole() == own.heading.whole() => Cut::Repeat,
            // The title of the chapter above, or the first line of its text.
            Some(Cut::Chapter(_)) => continue,
            _ if page.between(own.at, end) == 0
                && extras.get(index + 1).is_none_or(|next| next.heading != own.heading) =>
            {
                continue;
            }
            _ => Cut::Extra(own.heading.clone()),
        };
        cuts.insert(own.at, cut);
    }
}
