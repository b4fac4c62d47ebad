//! A folder of chapter files, in the order of the numbers in their names.

use std::collections::BTreeSet;

use super::heading::{Form, Heading, Style};
use super::lines::{Line, Mark, check_count, weight_of};
use super::reading::{Reader, extension, stem};
use super::typography::{is_title_like, unadorned};
use super::{Files, Manuscript, Matter, Result, markdown};
use crate::msg;
use crate::story::ChapterName;
use crate::text::{name_key, numerals, one_line, shorten};

pub const READABLE: [&str; 8] = ["txt", "text", "md", "markdown", "docx", "html", "htm", "xhtml"];
/// Where a folder that has outlines and settings too keeps its prose.
const PROSE_FOLDERS: [&str; 2] = ["正文", "chapters"];

/// What a file or a folder is by its name.
pub fn named(name: &str) -> Option<Heading> {
    let spaced = name.replace('_', " ");
    let spaced =
        if name.contains(' ') || !name.is_ascii() { spaced } else { spaced.replace('-', " ") };
    let found = Heading::read(&spaced, None)
        .filter(|own| own.form < Form::Doubtful || own.style == Style::Chapter);
    let found = found.filter(|own| {
        !matches!(own.style, Style::Bare(_, true, _))
            || !spaced.starts_with(|c: char| c.is_ascii_digit())
    });
    found.or_else(|| {
        let start = spaced.find(|c: char| c.is_ascii_digit())?;
        let title = spaced[start..].trim_start_matches(|c: char| c.is_ascii_digit());
        let number = spaced[start..spaced.len() - title.len()].parse().ok()?;
        let title = title.trim_start_matches([' ', '-', '.', '、', ')']);
        // "003 第二章 夜航" is numbered only to keep its place.
        let own = Heading::read(title, None)
            .filter(|own| own.form == Form::Clear && !matches!(own.style, Style::Bare(..)));
        Some(own.unwrap_or_else(|| Heading::new(Style::Chapter, Some(number), "", title)))
    })
}

/// Prologues, then by number, then other extras.
fn order(path: &str) -> Vec<(u8, Vec<u64>, String)> {
    let place = |name: &str| {
        let digits =
            name.split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse::<u64>().ok());
        let heading = named(stem(name)).filter(|_| !name.starts_with(|c: char| c.is_ascii_digit()));
        let label = |own: &Heading| ChapterName::Label(own.label.clone());
        let (rank, mut numbers) = match &heading {
            Some(own) if own.style == Style::Extra => {
                let count =
                    own.label.char_indices().find_map(|(at, _)| numerals::number(&own.label[at..]));
                (
                    if label(own).opens_the_book() { 0 } else { 2 },
                    Vec::from_iter(count.map(|own| own as u64)),
                )
            }
            Some(own) => (
                1,
                own.outer
                    .iter()
                    .filter_map(|outer| outer.number)
                    .chain(own.number)
                    .map(u64::from)
                    .collect(),
            ),
            None => (1, Vec::new()),
        };
        numbers.extend(digits);
        (rank, numbers, name.to_owned())
    };
    path.split('/').map(place).collect()
}

/// Takes a file's own heading off its lines, with any block of metadata before it.
pub fn take_heading(
    lines: &mut Vec<Line<'static>>,
    by_name: Option<&Heading>,
    book: &mut Manuscript,
) -> Option<Heading> {
    let metadata: Vec<_> = lines.drain(..markdown::metadata_length(lines)).collect();
    let text = metadata.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n");
    book.keep_under(Matter::Between, &by_name.map(Heading::whole).unwrap_or_default(), &text);
    let at = lines.iter().position(|line| !line.is_blank())?;
    let line = &lines[at];
    let is_own = |own: &Heading| {
        own.form <= Form::Glued
            && (line.mark != Mark::None
                || !matches!(own.style, Style::Bare(..))
                || own.number == by_name.and_then(|own| own.number))
    };
    let restates_name = by_name
        .is_some_and(|own| !own.title.is_empty() && name_key(&own.title) == name_key(&line.text));
    let plain = || Heading::new(Style::Marked(0), None, "", &unadorned(&line.text));
    let heading = line
        .heading()
        .filter(is_own)
        .or_else(|| (restates_name && is_title_like(&line.text)).then(plain))?;
    book.account.headings += weight_of(&lines[..=at]);
    lines.drain(..=at);
    Some(heading)
}

fn has_several_chapters(lines: &[Line<'_>]) -> bool {
    let headings = lines.iter().filter_map(Line::heading).filter(|own| own.form <= Form::Glued);
    let worded = headings.filter(|own| matches!(own.style, Style::Chapter | Style::Episode));
    let numbers: BTreeSet<_> = worded.filter_map(|own| own.number).collect();
    numbers.iter().any(|number| numbers.contains(&(number + 1)))
}

fn opening(heading: Heading) -> Line<'static> {
    Line { text: "".into(), mark: Mark::Opens(Box::new(heading)) }
}

/// The files that hold prose, and those that are left out.
fn chosen<'f>(names: &[&'f str]) -> (Vec<&'f str>, Vec<&'f str>) {
    let is_prose = |name: &str| {
        name.split_once('/').is_some_and(|(folder, _)| PROSE_FOLDERS.contains(&folder))
    };
    let has_other = |name: &&str| {
        name.contains('/')
            && !is_prose(name)
            && named(name.split('/').next().unwrap_or_default()).is_some()
    };
    let is_sorted = names.iter().any(|name| is_prose(name)) && !names.iter().any(has_other);
    names.iter().partition(|name| {
        READABLE.contains(&extension(name).as_str()) && (!is_sorted || is_prose(name))
    })
}

pub fn read(
    files: &dyn Files,
    names: &[&str],
    reader: &mut Reader<'_>,
    book: &mut Manuscript,
) -> Result<Vec<Line<'static>>> {
    let (mut paths, left) = chosen(names);
    paths.sort_by_cached_key(|path| order(path));
    let numbered = paths.iter().filter(|path| named(stem(path)).is_some()).count();
    let (mut all, mut folder) = (Vec::new(), "");
    for path in &paths {
        let mut lines = reader.file_lines(files, path, book)?;
        check_count(all.len() + lines.len())?;
        let own_folder = path.rsplit('/').nth(1).unwrap_or_default();
        let is_volume =
            |own: &Heading| matches!(own.style, Style::Volume | Style::Part | Style::Book);
        if std::mem::replace(&mut folder, own_folder) != own_folder {
            all.extend(named(folder).filter(is_volume).map(opening));
        }
        let by_name = named(stem(path));
        if has_several_chapters(&lines) || reader.has_pattern() {
            let has_own =
                lines.iter().take(20).filter_map(Line::heading).any(|own| is_volume(&own));
            all.extend(by_name.filter(|own| is_volume(own) && !has_own).map(opening));
            all.extend(lines.into_iter().chain([Line::default()]));
            continue;
        }
        let is_headed = |line: &Line<'_>| {
            line.heading()
                .is_some_and(|own| !matches!(own.style, Style::Marked(_) | Style::Bare(..)))
        };
        if by_name.is_none()
            && numbered * 2 > paths.len()
            && !lines.iter().find(|line| !line.is_blank()).is_some_and(is_headed)
        {
            let text = lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n");
            book.keep_under(Matter::Between, path, text.trim());
            continue;
        }
        let by_line = take_heading(&mut lines, by_name.as_ref(), book);
        all.push(opening(joined(by_line, by_name, stem(path))));
        all.extend(lines.into_iter().map(|line| Line { mark: Mark::Prose, ..line }));
    }
    let listed: Vec<_> = left.iter().take(10).map(|name| shorten(name, 80)).collect();
    book.notices
        .extend((!left.is_empty()).then(|| msg!("files-left", count = left.len(), files = listed)));
    Ok(all)
}

/// A file's first line knows its title best, and its name may add the number.
fn joined(by_line: Option<Heading>, by_name: Option<Heading>, stem: &str) -> Heading {
    let by_name = by_name.unwrap_or_else(|| {
        Heading::new(Style::Chapter, None, "", &one_line(&stem.replace('_', " ")))
    });
    let heading = match by_line {
        Some(own) if own.style == Style::Extra => own,
        Some(own) if own.number.is_none() => Heading { title: own.whole(), ..by_name },
        Some(own) if own.title.is_empty() && by_name.number.is_some() => {
            Heading { title: by_name.title, ..own }
        }
        own => own.unwrap_or(by_name),
    };
    let style = if heading.style == Style::Extra { Style::Extra } else { Style::Chapter };
    Heading { style, form: Form::Clear, ..heading }
}
