//! Which lines above the chapters open a volume or a part.

use std::collections::BTreeMap;

use super::candidates::{Candidate, Page};
use super::cuts::{Cut, Cuts, next_cut};
use crate::manuscript::heading::{Form, Heading, Style};
use crate::manuscript::lines::{Mark, weight};
use crate::manuscript::typography::{is_in_capitals, is_title_like, unadorned};
use crate::text::fold;

/// The most that stands between a volume's heading and its first chapter, unless the count restarts.
const MAX_PREFACE_LEN: usize = 3000;
/// How many headings may stand one above the other.
const MAX_STACKED: usize = 4;
const NAME_ENDS: [&str; 5] = [" arc", " saga", "篇", "编", "卷"];

pub fn add(page: &Page<'_, '_>, style: Style, chapters: &[&Candidate], cuts: &mut Cuts) {
    let mut current: BTreeMap<Style, &Heading> = BTreeMap::new();
    let level = chapters.first().and_then(|own| own.look.level);
    // A contents list may say Chapter where the text does not.
    let listed = page
        .within(0, chapters.first().map_or(0, |own| own.at))
        .iter()
        .filter(|own| own.heading.style == Style::Chapter)
        .count();
    let is_above = |own: &Candidate| match own.heading.style {
        _ if own.heading.is_division() => own.heading.style != style,
        // Episode 1 and Story 1, in a book of chapters.
        Style::Episode | Style::Bare(.., None) if style == Style::Chapter => {
            ["episode", "story", "tale"]
                .iter()
                .any(|word| fold(&own.heading.label).starts_with(word))
        }
        Style::Act => style != Style::Act && own.heading.label.ends_with('幕'),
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
            if is_title
                || is_remark(heading)
                || heading.form > Form::Glued
                || seen.contains(&heading.style)
                || cuts.contains_key(&own.at)
            {
                continue;
            }
            let (last, preface) =
                (current.get(&heading.style), page.between(own.at, next_cut(cuts, own.at)));
            // Some books name the volume under each chapter's heading, and what follows is no preface.
            let headings = page.within(from, own.at).iter().take(MAX_STACKED);
            let headed: usize = headings.map(|above| weight(&page.lines[above.at].text)).sum();
            if index > 0 && preface > 0 && page.between(from - 1, Some(own.at)) <= headed {
                continue;
            }
            let is_next = last.map_or(index == 0, |last| heading.follows(last));
            // Phase 2 may as well be a chapter's last words.
            let is_everyday = !matches!(
                heading.style,
                Style::Volume | Style::Part | Style::Book | Style::Chapter
            ) && own.look.level.is_none()
                && !fold(&heading.label).contains("arc");
            let is_sure = heading.form == Form::Clear && (!is_everyday || is_next || restarts);
            let opens = if preface == 0 {
                is_sure || is_next || restarts
            } else {
                is_sure
                    && (restarts
                        || own.look.level.is_some()
                        || (is_next && preface < MAX_PREFACE_LEN))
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

/// The Flood Arc and 风起篇 have no number, so they count only in a book that opens with one and has more.
pub fn add_named(page: &Page<'_, '_>, chapters: &[&Candidate], cuts: &mut Cuts) {
    let named_above = |chapter: &&Candidate| {
        let at = page.written_before(chapter.at).filter(|at| !cuts.contains_key(at))?;
        let name = unadorned(&page.lines[at].text);
        let is_named =
            NAME_ENDS.iter().any(|end| fold(&name).ends_with(end)) && is_title_like(&name);
        is_named.then(|| (at, Cut::Volume(Heading::new(Style::Volume, None, "", &name))))
    };
    // Those where the count restarts may be known already.
    let known = cuts.values().filter(|cut| matches!(cut, Cut::Volume(_))).count();
    let is_numbered = |cut: &Cut| matches!(cut, Cut::Volume(volume) if !volume.label.is_empty());
    let named: Vec<_> = chapters.iter().filter_map(named_above).collect();
    if !cuts.values().any(is_numbered)
        && known + named.len() > 1
        && chapters.first().and_then(named_above).is_some()
    {
        cuts.extend(named);
    }
}

/// A volume that has no chapters yet is no last line of the chapter before it.
pub fn add_empty(page: &Page<'_, '_>, style: Style, cuts: &mut Cuts) {
    let opened = cuts.iter().filter_map(|(at, cut)| match cut {
        Cut::Volume(own) => Some(((own.style, *at), own.number)),
        _ => None,
    });
    let opened: BTreeMap<_, _> = opened.collect();
    for Candidate { at, heading, .. } in page.candidates.iter().rev() {
        if !heading.is_division() || heading.style == style || cuts.contains_key(at) {
            continue;
        }
        let last = opened.range((heading.style, 0)..(heading.style, *at)).next_back();
        let is_everyday = matches!(heading.style, Style::Arc | Style::Season);
        let is_further = heading.number > last.map_or(Some(1), |(_, number)| *number)
            && (last.is_some() || !is_everyday);
        let ends_piece =
            matches!(cuts.range(..at).next_back(), Some((_, Cut::Chapter(_) | Cut::Extra(_))));
        if is_further
            && ends_piece
            && heading.form == Form::Clear
            && !is_remark(heading)
            && page.between(*at, next_cut(cuts, *at)) == 0
        {
            cuts.insert(*at, Cut::Empty(heading.clone()));
        }
    }
}

/// 第一卷 完, or a sentence about a volume.
fn is_remark(heading: &Heading) -> bool {
    heading.is_closing() || heading.title.ends_with('。')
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
