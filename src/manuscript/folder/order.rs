//! Orders files and folders by the chapter numbers inside them, where their names give no order.

use std::collections::BTreeSet;

use super::names::{CHAPTER_RANK, is_reference, parse_name, rank, sort_key};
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

/// `files` are in the order of their names. `depth` counts the folders above, from 0.
pub fn by_headings(files: Vec<File<'_>>, depth: usize) -> Vec<File<'_>> {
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
            entry.files = by_headings(std::mem::take(&mut entry.files), depth + 1);
        }
        let headings: Vec<_> = entry.files.iter().filter_map(first_heading).take(3).collect();
        let chapter = headings.iter().find(|heading| heading.number.is_some());
        entry.heading = chapter.or(headings.first()).cloned();
    }
    let mut headings = entries.iter().flat_map(|entry| &entry.heading);
    let have_volumes = headings.all(|heading| heading.number.is_none() || heading.outer.is_some());
    let by_text = |entry: &Entry<'_>| match (sort_key(entry.name), &entry.heading) {
        (by_name, _) if by_name.0 != CHAPTER_RANK => by_name,
        (_, Some(heading)) if have_volumes => rank(heading),
        (_, Some(heading)) => rank(&Heading { outer: None, ..heading.clone() }),
        (_, None) => (CHAPTER_RANK, Vec::new()),
    };
    let named_count = distinct(entries.iter().map(|entry| sort_key(entry.name)));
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

/// How many different sort keys there are, without those that have no number.
fn distinct(places: impl Iterator<Item = (u8, Vec<u64>)>) -> usize {
    let counted = places.filter(|(rank, numbers)| *rank != CHAPTER_RANK || !numbers.is_empty());
    counted.collect::<BTreeSet<_>>().len()
}

fn starts_with_number(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_digit())
        || parse_name(stem(name))
            .is_some_and(|heading| heading.number.is_some() && !heading.label.is_empty())
}

/// The file's first heading, with the volume above it, or else the heading in its name.
fn first_heading((path, lines): &File<'_>) -> Option<Heading> {
    if is_reference(path) {
        return None;
    }
    let written = lines.iter().filter(|line| !line.is_blank()).take(MAX_ABOVE_HEADING);
    let mut volume = None;
    for (index, line) in written.enumerate() {
        let Some(heading) = line.heading().filter(|heading| heading.form <= Form::Glued) else {
            continue;
        };
        let is_first = index == usize::from(volume.is_some());
        if heading.is_division() {
            volume = Some(Box::new(heading));
        } else if is_first && (heading.number.is_some() || heading.style == Style::Extra)
            || heading.style == Style::Chapter
                && heading.is_clear()
                && heading.number.is_some()
                && parse_name(stem(path)).is_none()
        {
            return Some(Heading { outer: heading.outer.or(volume), ..heading });
        }
    }
    parse_name(stem(path))
        .filter(|heading| !heading.label.is_empty() || starts_with_number(stem(path)))
}
