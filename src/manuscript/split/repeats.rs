//! Removes what a heading says twice: the whole heading, its title, or its number inside its title.

use super::Section;
use super::cuts::Cut;
use crate::manuscript::heading::{Form, Heading, Style};
use crate::manuscript::lines::{Line, Mark, char_count};
use crate::manuscript::typography::{is_title_like, strip_ornaments};
use crate::manuscript::{Manuscript, Matter};
use crate::msg;
use crate::text::name_key;

pub(super) fn take(sections: &mut [Section<'_>], book: &mut Manuscript) {
    for section in sections.iter_mut() {
        take_headings(section, book);
    }
    take_titles(sections, book);
    take_numbers(sections, book);
}

fn take_headings(section: &mut Section<'_>, book: &mut Manuscript) {
    let (Cut::Chapter(heading) | Cut::Extra(heading) | Cut::Volume(heading)) = &mut section.cut
    else {
        return;
    };
    let mut end = 0;
    for (at, line) in section.lines.iter().enumerate().filter(|(_, line)| !line.is_blank()) {
        let Some(echo) = echo_of(heading, line) else { break };
        if heading.title.is_empty() {
            heading.title = echo.title;
        }
        end = at + 1;
    }
    book.account.repeated +=
        section.lines.drain(..end).map(|line| char_count(&line.text)).sum::<usize>();
}

/// The line's heading, if it repeats `heading`. A bare number does not: it may number a scene.
pub fn echo_of(heading: &Heading, line: &Line<'_>) -> Option<Heading> {
    // The lines of a chapter's file are all marked as prose.
    let read =
        if line.mark == Mark::Prose { Heading::read(&line.text, None) } else { line.heading() };
    read.filter(|echo| {
        let is_only_number = matches!(echo.style, Style::Bare(..)) && echo.title.is_empty();
        !is_only_number && echo.echoes(heading)
    })
}

/// Whether `count` is at least two chapters, and more than half of them.
fn is_habit(count: usize, sections: &[Section<'_>]) -> bool {
    count >= 2 && count * 2 > chapter_count(sections)
}

fn chapter_count(sections: &[Section<'_>]) -> usize {
    sections.iter().filter(|section| matches!(section.cut, Cut::Chapter(_))).count()
}

/// Whether its title starts with another label of its own kind, as in 第2章 第一章 渡口.
fn has_second_label(heading: &Heading) -> bool {
    Heading::read(&heading.title, None).is_some_and(|inner| {
        (inner.style, inner.form) == (heading.style, Form::Clear)
            && !inner.label.is_empty()
            && !matches!(inner.style, Style::Bare(..))
    })
}

fn take_titles(sections: &mut [Section<'_>], book: &mut Manuscript) {
    let repeated_title = |section: &Section<'_>| {
        let (Cut::Chapter(heading) | Cut::Extra(heading)) = &section.cut else { return None };
        let at = section.first().filter(|first| Some(*first) != section.last())?;
        let line = strip_ornaments(&section.lines[at].text);
        (is_title_like(&line) && name_key(&line) == name_key(&heading.title)).then_some(at)
    };
    if is_habit(sections.iter().filter_map(repeated_title).count(), sections) {
        for section in sections {
            let line = repeated_title(section).map(|at| section.lines.remove(at));
            book.account.repeated += line.map_or(0, |line| char_count(&line.text));
        }
    }
}

/// Removes the second number from 第1章 1 渡口, if the book has it throughout. Chapter 3: 3 Wishes
/// keeps its 3.
fn take_numbers(sections: &mut [Section<'_>], book: &mut Manuscript) {
    let numbered_once = |section: &Section<'_>| {
        let Cut::Chapter(heading) = &section.cut else { return None };
        let number = heading.number?;
        let outer = heading.outer.as_ref().map(|outer| (outer.style, outer.number));
        if outer == Some((Style::Chapter, Some(number))) {
            return Some(Heading { outer: None, ..heading.clone() });
        }
        let inner = Heading::read(&heading.title, None)?;
        // A site counts notices too, so its number may be ahead of the author's.
        let is_worded = has_second_label(heading);
        (is_worded || (inner.number == Some(number) && !inner.title.is_empty()))
            .then(|| Heading { title: inner.title, ..heading.clone() })
    };
    // 第二回合 and 3 Wishes may be titles, so such a number must be in nearly every heading.
    let is_plain_label = |section: &&Section<'_>| {
        let Cut::Chapter(heading) = &section.cut else { return false };
        heading.outer.as_ref().is_some_and(|outer| outer.style == Style::Chapter)
            || has_second_label(heading)
    };
    let doubled: Vec<_> =
        sections.iter().filter(|section| numbered_once(section).is_some()).collect();
    let is_throughout = doubled.len() > 1 && doubled.len() * 10 >= chapter_count(sections) * 9;
    if !is_throughout && !is_habit(doubled.into_iter().filter(is_plain_label).count(), sections) {
        return;
    }
    let mut differing = Vec::new();
    for section in sections {
        if let (Some(plain), Cut::Chapter(heading)) = (numbered_once(section), &mut section.cut) {
            let inner = Heading::read(&heading.title, None).and_then(|inner| inner.number);
            differing
                .extend((inner.is_some() && inner != heading.number).then(|| heading.full_text()));
            *heading = plain;
        }
    }
    if !differing.is_empty() {
        book.note(Matter::Between, &differing.join("\n"));
        book.notices.push(msg!("import-two-numbers", count = differing.len()));
    }
}
