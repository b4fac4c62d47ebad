//! A folder of chapter files, in the order of the numbers in their names.

mod names;
mod order;

use std::collections::BTreeSet;

pub use names::{READABLE, named};

use super::files::{left_out, some_of, stem};
use super::heading::{Form, Heading, Style};
use super::lines::{Line, Mark, check_count, text_of, weight_of};
use super::reading::Reader;
use super::typography::{is_title_like, unadorned};
use super::{Files, Manuscript, Matter, Result, front_matter};
use crate::msg;
use crate::text::{Digest, name_key, one_line, without_invisible};
use names::{chosen, is_aside};

/// Takes a file's own heading off its lines, with any block of metadata before it.
///
/// `is_counted` says that the first lines of the files around it count on with its own.
pub fn take_heading(
    lines: &mut Vec<Line<'static>>,
    by_name: Option<&Heading>,
    is_counted: bool,
    book: &mut Manuscript,
) -> Option<Heading> {
    front_matter::take_first(lines, &by_name.map(Heading::whole).unwrap_or_default(), book);
    let at = lines.iter().position(|line| !line.is_blank())?;
    let (line, number) = (&lines[at], by_name.and_then(|own| own.number));
    let is_marked = matches!(line.mark, Mark::Level(_) | Mark::Opens(_));
    let is_vouched_for = is_counted || number.is_none();
    let is_own = |own: &Heading| match own.style {
        _ if own.form > Form::Glued => false,
        Style::Chapter | Style::Episode | Style::Extra | Style::Marked(_) => true,
        Style::Bare(..) => {
            own.number == number
                || (is_marked && is_vouched_for)
                || (is_counted && number.is_none())
        }
        // 第三节 课下了 may as well be the first words of chapter 3.
        style => {
            is_vouched_for
                || (is_marked && own.number == number)
                || by_name.is_some_and(|named| named.style == style)
        }
    };
    let restates_name = by_name
        .is_some_and(|own| !own.title.is_empty() && name_key(&own.title) == name_key(&line.text));
    let is_title =
        (is_marked && line.heading().is_some()) || (restates_name && is_title_like(&line.text));
    let plain = || Heading::new(Style::Marked(0), None, "", &unadorned(&line.text));
    let heading = line.heading().filter(is_own).or_else(|| is_title.then(plain))?;
    let is_underlined = lines.get(at + 1).is_some_and(|below| below.mark == Mark::Underline);
    let end = at + usize::from(is_underlined);
    book.account.headings += weight_of(&lines[..=end]);
    lines.drain(..=end);
    Some(heading)
}

/// For each file, whether its first line has a number that the file before or after goes on with.
fn counted(files: &[Vec<Line<'_>>]) -> Vec<bool> {
    let first = |lines: &Vec<Line<'_>>| lines.iter().find(|line| !line.is_blank())?.heading();
    let firsts: Vec<_> = files.iter().map(first).collect();
    let goes_on = |at: usize| matches!(firsts.get(at..at + 2), Some([Some(own), Some(next)]) if next.follows(own));
    (0..files.len()).map(|at| goes_on(at) || at.checked_sub(1).is_some_and(goes_on)).collect()
}

/// Takes off a volume's heading that stands above the chapter's own.
fn take_volume(lines: &mut Vec<Line<'static>>) -> Vec<Line<'static>> {
    let mut written = lines.iter().enumerate().filter(|(_, line)| !line.is_blank());
    let mut next = || {
        written.next().and_then(|(at, line)| {
            Some((at, line.heading().filter(|own| own.form == Form::Clear)?))
        })
    };
    match (next(), next()) {
        (Some((at, above)), Some((_, own)))
            if above.is_division() && own.style == Style::Chapter =>
        {
            lines.drain(..=at).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a file starts with a heading that says more than its markup or a bare number does.
fn is_headed(lines: &[Line<'_>]) -> bool {
    let first = lines.iter().find(|line| !line.is_blank()).and_then(Line::heading);
    first.is_some_and(|heading| {
        (heading.number.is_some() || !heading.label.is_empty())
            && !matches!(heading.style, Style::Bare(..))
    })
}

/// In the order of the text.
fn chapter_numbers(lines: &[Line<'_>]) -> Vec<u32> {
    let headings = lines.iter().filter_map(Line::heading).filter(|own| own.form <= Form::Glued);
    let worded = headings.filter(|own| matches!(own.style, Style::Chapter | Style::Episode));
    worded.filter(|heading| !heading.is_closing()).filter_map(|own| own.number).collect()
}

/// Whether a chapter is followed by the next.
fn has_several(numbers: &[u32]) -> bool {
    let mut seen = BTreeSet::new();
    numbers.iter().any(|number| {
        seen.insert(number + 1);
        seen.contains(number)
    })
}

fn opening(heading: Heading) -> Line<'static> {
    // A file's name may have invisible characters too.
    let heading = Heading { title: without_invisible(&heading.title).into_owned(), ..heading };
    Line { text: "".into(), mark: Mark::Opens(Box::new(heading)) }
}

fn contents(
    files: &dyn Files,
    paths: &[&str],
    reader: &mut Reader<'_>,
    book: &mut Manuscript,
) -> Result<Vec<Vec<Line<'static>>>> {
    let (mut contents, mut count) = (Vec::new(), 0);
    for path in paths {
        let mut lines = reader.file_lines(files, path, book)?;
        match front_matter::count(&lines) {
            0 => {}
            _ if is_aside(path) => {}
            1 if !has_several(&chapter_numbers(&lines)) => {
                front_matter::take_first(&mut lines, path, book)
            }
            _ => front_matter::take_all(&mut lines, book),
        }
        count += lines.len();
        check_count(count)?;
        contents.push(lines);
    }
    Ok(contents)
}

pub fn read(
    files: &dyn Files,
    names: &[&str],
    reader: &mut Reader<'_>,
    book: &mut Manuscript,
) -> Result<Vec<Line<'static>>> {
    let (mut paths, left) = chosen(names);
    paths.sort_by_cached_key(|path| names::order(path));
    let prose: Vec<_> = paths.iter().filter(|path| !is_aside(path)).collect();
    let numbered = prose.iter().filter(|path| named(stem(path)).is_some()).count();
    let is_one_book = prose.len() == 1 && paths.len() > 1 && numbered == 0;
    let contents = contents(files, &paths, reader, book)?;
    let (paths, contents): (Vec<_>, Vec<_>) =
        order::by_headings(paths.iter().copied().zip(contents).collect()).into_iter().unzip();
    let counted = counted(&contents);
    let placed = paths.iter().zip(&contents).filter(|(path, lines)| {
        !is_aside(path) && (named(stem(path)).is_some() || is_headed(lines))
    });
    let placed = placed.count();
    let (mut all, mut noted, mut folders) = (Vec::new(), Vec::new(), Vec::new());
    // The file before, to know a copy of it by, and the chapter that a file of several stopped short of.
    let (mut previous, mut awaited) = (None, None);
    for ((path, mut lines), is_counted) in paths.iter().zip(contents).zip(counted) {
        let text = text_of(&lines);
        let (by_name, numbers) = (named(stem(path)), chapter_numbers(&lines));
        let mut keep_apart = |book: &mut Manuscript| {
            book.keep_under(Matter::Between, path, text.trim());
            noted.push(*path);
        };
        if is_aside(path) {
            keep_apart(book);
            continue;
        }
        let own_folders: Vec<_> = path.split('/').take(path.matches('/').count()).collect();
        let shared = own_folders.iter().zip(&folders).take_while(|(own, last)| own == last).count();
        all.extend(
            own_folders[shared..]
                .iter()
                .filter_map(|own| named(own))
                .filter(Heading::is_division)
                .map(opening),
        );
        folders = own_folders;
        let own = by_name
            .as_ref()
            .and_then(|own| own.number)
            .map(|number| (folders.clone(), number, Digest::of(&text)));
        if std::mem::replace(&mut previous, own.clone()) == own && own.is_some() {
            book.account.repeated += weight_of(&lines);
            continue;
        }
        let opened = lines.iter().filter(|line| matches!(line.mark, Mark::Opens(_)));
        if has_several(&numbers)
            || opened.count() > 1
            || awaited.is_some_and(|own| numbers.contains(&own))
            || is_one_book
            || reader.has_pattern()
        {
            let has_own =
                lines.iter().take(20).filter_map(Line::heading).any(|own| own.is_division());
            all.extend(by_name.filter(|own| own.is_division() && !has_own).map(opening));
            all.extend(lines.into_iter().chain([Line::default()]));
            awaited = numbers.iter().max().map(|last| last + 1);
            continue;
        }
        awaited = None;
        if by_name.is_none() && placed * 2 > prose.len() && !is_headed(&lines) {
            keep_apart(book);
            continue;
        }
        all.extend(take_volume(&mut lines));
        let by_line = take_heading(&mut lines, by_name.as_ref(), is_counted, book);
        all.push(opening(joined(by_line, by_name, stem(path))));
        all.extend(lines.into_iter().map(|line| Line { mark: Mark::Prose, ..line }));
    }
    book.notices.extend(left_out(&left));
    book.notices.extend(
        (!noted.is_empty())
            .then(|| msg!("files-noted", count = noted.len(), files = some_of(&noted))),
    );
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
