//! Where the text is cut: at its chapters, and at the extras, volumes and other matter around them.

use std::collections::{BTreeMap, HashMap};

use super::candidates::{Candidate, Page};
use super::chapters::Selection;
use crate::manuscript::heading::{Form, Heading, Style};
use crate::manuscript::lines::Mark;
use crate::manuscript::typography::{is_in_capitals, is_title_like, unadorned};
use crate::text::{fold, name_key};

/// The most that stands between a volume's heading and its first chapter, unless the count restarts.
const LONGEST_PREFACE: usize = 3000;
const VOLUME_ENDS: [&str; 7] = ["完", "终", "完结", "结束", "了", "end", "ends"];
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
    add_volumes(page, *style, &selection.chapters, &mut cuts);
    for own in &selection.repeated {
        cuts.entry(own.at).or_insert(Cut::Repeat);
    }
    cuts.retain(|at, _| back.is_none_or(|back| *at <= back));
    cuts
}

fn next_cut(cuts: &Cuts, at: usize) -> Option<usize> {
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

fn add_volumes(page: &Page<'_, '_>, style: Style, chapters: &[&Candidate], cuts: &mut Cuts) {
    let mut current: BTreeMap<Style, &Heading> = BTreeMap::new();
    let level = chapters.first().and_then(|own| own.look.level);
    // A contents list may say Chapter where the text does not.
    let listed = page
        .within(0, chapters.first().map_or(0, |own| own.at))
        .iter()
        .filter(|own| own.heading.style == Style::Chapter)
        .count();
    let is_above = |own: &Candidate| match own.heading.style {
        Style::Volume | Style::Part | Style::Book => own.heading.style != style,
        Style::Chapter => style == Style::Episode || (style != Style::Chapter && listed < 2),
        Style::Marked(_) | Style::Bare(.., Some(_)) => own.look.level < level,
        _ => false,
    };
    let mut marked: BTreeMap<Option<u8>, usize> = BTreeMap::new();
    page.candidates.iter().for_each(|own| *marked.entry(own.look.level).or_default() += 1);
    for (index, chapter) in chapters.iter().enumerate() {
        let from = index.checked_sub(1).map_or(0, |previous| chapters[previous].at + 1);
        let restarts = index > 0 && chapter.number().is_some_and(|number| number <= 1);
        let (mut seen, mut is_opened) = (Vec::new(), false);
        for own in page.within(from, chapter.at).iter().rev().filter(|own| is_above(own)) {
            let heading = &own.heading;
            // A single heading above all others is the book's title.
            let is_title = heading.label.is_empty() && marked.get(&own.look.level) == Some(&1);
            let is_end = VOLUME_ENDS.contains(&name_key(&heading.title).as_str());
            if is_title
                || is_end
                || heading.form > Form::Glued
                || seen.contains(&heading.style)
                || cuts.contains_key(&own.at)
            {
                continue;
            }
            let (last, preface) =
                (current.get(&heading.style), page.between(own.at, next_cut(cuts, own.at)));
            let is_next = last.map_or(index == 0, |last| {
                last.number.is_some_and(|number| heading.number == Some(number + 1))
            });
            let is_sure = heading.form == Form::Clear;
            let opens = if preface == 0 {
                is_sure || is_next || restarts
            } else {
                is_sure
                    && (restarts
                        || own.look.level.is_some()
                        || (is_next && preface < LONGEST_PREFACE))
            };
            if !restarts && last.is_some_and(|last| last.whole() == heading.whole()) {
                cuts.extend((preface == 0).then_some((own.at, Cut::Repeat)));
            } else if opens {
                cuts.insert(own.at, Cut::Volume(heading.clone()));
                current.insert(heading.style, heading);
                seen.push(heading.style);
                is_opened = true;
            }
        }
        if restarts && !is_opened && chapter.heading.outer.is_none() {
            let style = current.keys().next().copied().unwrap_or(Style::Volume);
            let above = page
                .written_before(chapter.at)
                .filter(|at| *at > from && is_volume_title(page, *at));
            let heading =
                |at: usize| Heading::new(style, None, "", &unadorned(&page.lines[at].text));
            cuts.extend(above.map(|at| (at, Cut::Volume(heading(at)))));
        }
    }
}

/// Whether the line, after which the count restarts, names what follows: SECOND EPILOGUE.
fn is_volume_title(page: &Page<'_, '_>, at: usize) -> bool {
    let line = &page.lines[at];

    let is_named = line.heading().is_some() || line.text.contains(['卷', '篇', '部', '編']);
    let is_end = ["end", "完", "终"].iter().any(|word| fold(&line.text).contains(word));
    is_title_like(&line.text)
        && (is_in_capitals(&line.text) || is_named)
        && !is_end
        && line.mark != Mark::Prose
}
