//! The order of files and folders whose names give none, by the numbers of the chapters in them.

use std::collections::BTreeSet;

use super::names::{CHAPTER_RANK, is_aside, named, place, rank};
use crate::manuscript::files::stem;
use crate::manuscript::heading::{Form, Heading, Style};
use crate::manuscript::lines::Line;

/// How many written lines may stand above a file's first heading.
const MAX_ABOVE_HEADING: usize = 20;
/// Folders below this depth stay in the order of their names.
const MAX_DEPTH: usize = 8;

type File<'p> = (&'p str, Vec<Line<'static>>);

/// A file, or a folder with all its files.
struct Entry<'p> {
    name: &'p str,
    files: Vec<File<'p>>,
    /// The first heading of its text, or else its name.
    heading: Option<Heading>,
}

/// `files` are in the order of their names.
pub fn by_headings(files: Vec<File<'_>>) -> Vec<File<'_>> {
    sorted(files, 0)
}

fn sorted(files: Vec<File<'_>>, depth: usize) -> Vec<File<'_>> {
    let mut entries = Vec::<Entry<'_>>::new();
    for file in files {
        let name = file.0.split('/').nth(depth).unwrap_or_default();
        match entries.last_mut().filter(|entry| entry.name == name) {
            Some(entry) => entry.files.push(file),
            None => entries.push(Entry { name, files: vec![file], heading: None }),
        }
    }
    for entry in &mut entries {
        if entry.files.len() > 1 && depth < MAX_DEPTH {
            entry.files = sorted(std::mem::take(&mut entry.files), depth + 1);
        }
        let headings: Vec<_> = entry.files.iter().filter_map(first_heading).take(3).collect();
        let chapter = headings.iter().find(|heading| heading.number.is_some());
        entry.heading = chapter.or(headings.first()).cloned();
    }
    let is_numbered =
        |entry: &&Entry<'_>| entry.heading.as_ref().is_some_and(|heading| heading.number.is_some());
    let have_volumes = entries
        .iter()
        .filter(is_numbered)
        .flat_map(|entry| &entry.heading)
        .all(|heading| heading.outer.is_some());
    let by_text = |entry: &Entry<'_>| match (place(entry.name), &entry.heading) {
        (by_name, _) if by_name.0 != CHAPTER_RANK => by_name,
        (_, Some(heading)) if have_volumes => rank(heading),
        (_, Some(heading)) => rank(&Heading { outer: None, ..heading.clone() }),
        (_, None) => (CHAPTER_RANK, Vec::new()),
    };
    let named_count = distinct(entries.iter().map(|entry| place(entry.name)));
    let headed = distinct(entries.iter().map(by_text));
    // The digits of 渡口 (2).txt or 夜雨_v3.txt do not count chapters.
    let are_names_numbered = entries.iter().any(|entry| starts_with_number(entry.name));
    if headed > named_count || (headed == named_count && !are_names_numbered) {
        // A file with no number anywhere goes after the chapters.
        entries.sort_by_cached_key(|entry| {
            let (rank, numbers) = by_text(entry);
            (rank, rank == CHAPTER_RANK && numbers.is_empty(), numbers)
        });
    }
    entries.into_iter().flat_map(|entry| entry.files).collect()
}

/// How many different places in a count these are.
fn distinct(places: impl Iterator<Item = (u8, Vec<u64>)>) -> usize {
    let counted = places.filter(|(rank, numbers)| *rank != CHAPTER_RANK || !numbers.is_empty());
    counted.collect::<BTreeSet<_>>().len()
}

fn starts_with_number(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_digit())
        || named(stem(name))
            .is_some_and(|heading| heading.number.is_some() && !heading.label.is_empty())
}

/// With its volume, if that is headed above it.
fn first_heading((path, lines): &File<'_>) -> Option<Heading> {
    if is_aside(path) {
        return None;
    }
    let written = lines.iter().filter(|line| !line.is_blank()).take(MAX_ABOVE_HEADING);
    let (mut volume, mut found) = (None, None);
    for (index, line) in written.enumerate() {
        let Some(heading) = line.heading().filter(|heading| heading.form <= Form::Glued) else {
            continue;
        };
        let is_first = index == usize::from(volume.is_some());
        if heading.is_division() {
            volume = Some(Box::new(heading));
        } else if is_first && (heading.number.is_some() || heading.style == Style::Extra)
            || heading.style == Style::Chapter
                && heading.form == Form::Clear
                && heading.number.is_some()
                && named(stem(path)).is_none()
        {
            found = Some(Heading { outer: heading.outer.or(volume.take()), ..heading });
            break;
        }
    }
    found.or_else(|| {
        named(stem(path))
            .filter(|heading| !heading.label.is_empty() || starts_with_number(stem(path)))
    })
}
