//! Which lines above the chapters open a volume or a part.

use std::collections::BTreeMap;

use super::candidates::{Candidate, Scan};
use super::cuts::{Cut, Cuts, next_cut};
use crate::manuscript::heading::{Form, Heading, Style};
use crate::manuscript::lines::{Mark, char_count};
use crate::manuscript::typography::{is_in_capitals, is_title_like, strip_ornaments};
use crate::text::fold;

/// The longest text between a volume's heading and its first chapter, unless the count restarts.
const MAX_PREFACE_LEN: usize = 3000;
/// How many headings may stand one above the other.
const MAX_STACKED: usize = 4;
const NAME_ENDS: [&str; 5] = [" arc", " saga", "篇", "编", "卷"];

pub fn add(scan: &Scan<'_>, style: Style, chapters: &[&Candidate], cuts: &mut Cuts) {
    let mut current: BTreeMap<Style, &Heading> = BTreeMap::new();
    let first = chapters.first();
    let level = first.and_then(|first| first.layout.level);
    // A contents list may say Chapter where the text does not.
    let front = scan.within(0, first.map_or(0, |first| first.at));
    let listed = front.iter().filter(|line| line.heading.style == Style::Chapter).count();
    let is_above = |line: &Candidate| match line.heading.style {
        _ if line.heading.is_division() => line.heading.style != style,
        // Episode 1 and Story 1, in a book of chapters.
        Style::Episode | Style::Bare(.., None) if style == Style::Chapter => {
            let label = fold(&line.heading.label);
            ["episode", "story", "tale"].iter().any(|word| label.starts_with(word))
        }
        Style::Act => style != Style::Act && line.heading.label.ends_with('幕'),
        Style::Chapter => style == Style::Episode || (style != Style::Chapter && listed < 2),
        Style::Marked(_) | Style::Bare(.., Some(_)) => line.layout.level < level,
        _ => false,
    };
    let mut marked: BTreeMap<Option<u8>, usize> = BTreeMap::new();
    for line in &scan.candidates {
        *marked.entry(line.layout.level).or_default() += 1;
    }
    for (index, chapter) in chapters.iter().enumerate() {
        let from = index.checked_sub(1).map_or(0, |previous| chapters[previous].at + 1);
        let restarts = index > 0 && chapter.number().is_some_and(|number| number <= 1);
        let mut opened = Vec::new();
        for line in scan.within(from, chapter.at).iter().rev().filter(|line| is_above(line)) {
            let heading = &line.heading;
            // A single heading above all others is the book's title.
            let is_title = heading.label.is_empty() && marked.get(&line.layout.level) == Some(&1);
            if is_title
                || is_remark(heading)
                || heading.form > Form::Glued
                || opened.contains(&heading.style)
                || cuts.contains_key(&line.at)
            {
                continue;
            }
            let last = current.get(&heading.style);
            let preface = scan.between(line.at, next_cut(cuts, line.at));
            // Some books repeat the volume under each chapter's heading. The text below is the
            // chapter's.
            let headings = scan.within(from, line.at).iter().take(MAX_STACKED);
            let headed: usize = headings.map(|above| char_count(&scan.lines[above.at].text)).sum();
            if index > 0 && preface > 0 && scan.between(from - 1, Some(line.at)) <= headed {
                continue;
            }
            let is_next = last.map_or(index == 0, |last| heading.follows(last));
            // Phase 2 may as well be a chapter's last words.
            let has_plain_word =
                matches!(heading.style, Style::Volume | Style::Part | Style::Book | Style::Chapter);
            let is_everyday = !has_plain_word
                && line.layout.level.is_none()
                && !fold(&heading.label).contains("arc");
            let is_sure = heading.is_clear() && (!is_everyday || is_next || restarts);
            let allows_preface =
                restarts || line.layout.level.is_some() || (is_next && preface < MAX_PREFACE_LEN);
            let opens = if preface == 0 {
                is_sure || is_next || restarts
            } else {
                is_sure && allows_preface
            };
            if !restarts && last.is_some_and(|last| last.full_text() == heading.full_text()) {
                cuts.extend((preface == 0).then_some((line.at, Cut::Repeat)));
            } else if opens {
                cuts.insert(line.at, Cut::Volume(heading.clone()));
                current.insert(heading.style, heading);
                opened.push(heading.style);
            }
        }
        if restarts && opened.is_empty() && chapter.heading.outer.is_none() {
            let style = current.keys().next().copied().unwrap_or(Style::Volume);
            let above = scan
                .text_line_above(chapter.at)
                .filter(|at| *at > from && is_volume_title(scan, *at));
            let heading =
                |at: usize| Heading::new(style, None, "", &strip_ornaments(&scan.lines[at].text));
            cuts.extend(above.map(|at| (at, Cut::Volume(heading(at)))));
        }
    }
}

/// Adds volumes with no number (The Flood Arc, 风起篇), if the book opens with one and has more.
pub fn add_named(scan: &Scan<'_>, chapters: &[&Candidate], cuts: &mut Cuts) {
    let named_above = |chapter: &&Candidate| {
        let at = scan.text_line_above(chapter.at).filter(|at| !cuts.contains_key(at))?;
        let name = strip_ornaments(&scan.lines[at].text);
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

/// Cuts at a volume that has no chapters yet, so that it does not end the chapter before it.
pub fn add_empty(scan: &Scan<'_>, style: Style, cuts: &mut Cuts) {
    let opened = cuts.iter().filter_map(|(at, cut)| match cut {
        Cut::Volume(volume) => Some(((volume.style, *at), volume.number)),
        _ => None,
    });
    let opened: BTreeMap<_, _> = opened.collect();
    for Candidate { at, heading, .. } in scan.candidates.iter().rev() {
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
            && heading.is_clear()
            && !is_remark(heading)
            && scan.between(*at, next_cut(cuts, *at)) == 0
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
fn is_volume_title(scan: &Scan<'_>, at: usize) -> bool {
    let line = &scan.lines[at];
    let is_named = line.heading().is_some() || line.text.contains(['卷', '篇', '部', '編']);
    let is_end = ["end", "完", "终"].iter().any(|word| fold(&line.text).contains(word));
    is_title_like(&line.text)
        && (is_in_capitals(&line.text) || is_named)
        && !is_end
        && line.mark != Mark::Prose
}
