//! A folder of chapter files, in the order of the numbers in their names.

mod names;
mod order;

use std::collections::BTreeSet;

pub use names::{is_readable, parse_name};

use super::files::{first_few, stem, unread_notice};
use super::heading::{Form, Heading, Style};
use super::lines::{Line, Mark, check_count, text_of, total_chars};
use super::reader::Reader;
use super::typography::{is_title_like, strip_ornaments};
use super::{Files, Manuscript, Matter, Result, front_matter};
use crate::msg;
use crate::text::{Digest, name_key, one_line, without_invisible};
use names::{is_reference, partition_readable};

/// Takes a file's own heading off its lines, with any block of metadata before it.
///
/// `is_counted` says that the number on its first line continues those of the neighbouring files.
pub fn take_heading(
    lines: &mut Vec<Line<'static>>,
    by_name: Option<&Heading>,
    is_counted: bool,
    book: &mut Manuscript,
) -> Option<Heading> {
    front_matter::take_first(lines, &by_name.map(Heading::full_text).unwrap_or_default(), book);
    let at = lines.iter().position(|line| !line.is_blank())?;
    let line = &lines[at];
    let number = by_name.and_then(|named| named.number);
    let is_marked = matches!(line.mark, Mark::Level(_) | Mark::Opens(_));
    let is_trusted = is_counted || number.is_none();
    let heads_file = |heading: &Heading| match heading.style {
        _ if heading.form > Form::Glued => false,
        Style::Chapter | Style::Episode | Style::Extra | Style::Marked(_) => true,
        Style::Bare(..) => {
            heading.number == number
                || (is_marked && is_trusted)
                || (is_counted && number.is_none())
        }
        // 第三节 课下了 may as well be the first words of chapter 3.
        style => {
            is_trusted
                || (is_marked && heading.number == number)
                || by_name.is_some_and(|named| named.style == style)
        }
    };
    let restates_name = by_name.is_some_and(|heading| {
        !heading.title.is_empty() && name_key(&heading.title) == name_key(&line.text)
    });
    let is_title =
        (is_marked && line.heading().is_some()) || (restates_name && is_title_like(&line.text));
    let plain = || Heading::new(Style::Marked(0), None, "", &strip_ornaments(&line.text));
    let heading = line.heading().filter(heads_file).or_else(|| is_title.then(plain))?;
    let is_underlined = lines.get(at + 1).is_some_and(|below| below.mark == Mark::Underline);
    let end = at + usize::from(is_underlined);
    book.account.headings += total_chars(&lines[..=end]);
    lines.drain(..=end);
    Some(heading)
}

/// For each file, whether the number on its first line continues that of a neighbouring file.
fn counted(files: &[Vec<Line<'_>>]) -> Vec<bool> {
    let first = |lines: &Vec<Line<'_>>| lines.iter().find(|line| !line.is_blank())?.heading();
    let firsts: Vec<_> = files.iter().map(first).collect();
    let goes_on = |at: usize| match firsts.get(at..at + 2) {
        Some([Some(first), Some(next)]) => next.follows(first),
        _ => false,
    };
    (0..files.len()).map(|at| goes_on(at) || at.checked_sub(1).is_some_and(goes_on)).collect()
}

/// Takes off a volume's heading that stands above the chapter's own.
fn take_volume(lines: &mut Vec<Line<'static>>) -> Vec<Line<'static>> {
    let written = lines.iter().enumerate().filter(|(_, line)| !line.is_blank());
    let mut headings =
        written.map(|(at, line)| Some((at, line.heading().filter(Heading::is_clear)?)));
    match (headings.next().flatten(), headings.next().flatten()) {
        (Some((at, above)), Some((_, below)))
            if above.is_division() && below.style == Style::Chapter =>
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

/// The numbers of the chapter headings in `lines`, in order.
fn chapter_numbers(lines: &[Line<'_>]) -> Vec<u32> {
    (lines.iter().filter_map(Line::heading))
        .filter(|heading| matches!(heading.style, Style::Chapter | Style::Episode))
        .filter(|heading| heading.form <= Form::Glued && !heading.is_closing())
        .filter_map(|heading| heading.number)
        .collect()
}

/// Whether some number is followed, further on, by the next one.
fn has_several(numbers: &[u32]) -> bool {
    let mut seen = BTreeSet::new();
    numbers.iter().any(|number| {
        seen.insert(number + 1);
        seen.contains(number)
    })
}

/// An empty line that starts a chapter or a volume.
fn opening(heading: Heading) -> Line<'static> {
    // A file's name may have invisible characters too.
    let heading = Heading { title: without_invisible(&heading.title).into_owned(), ..heading };
    Line { text: "".into(), mark: Mark::Opens(Box::new(heading)) }
}

pub fn read(
    files: &dyn Files,
    names: &[&str],
    reader: &mut Reader,
    book: &mut Manuscript,
) -> Result<Vec<Line<'static>>> {
    let (mut paths, left) = partition_readable(names);
    paths.sort_by_cached_key(|path| names::order(path));
    let prose: Vec<_> = paths.iter().filter(|path| !is_reference(path)).collect();
    let numbered = prose.iter().filter(|path| parse_name(stem(path)).is_some()).count();
    let is_one_book = prose.len() == 1 && paths.len() > 1 && numbered == 0;
    let (mut contents, mut line_count) = (Vec::new(), 0);
    for path in &paths {
        let mut lines = reader.file_lines(files, path, book)?;
        match front_matter::count(&lines) {
            0 => {}
            _ if is_reference(path) => {}
            1 if !has_several(&chapter_numbers(&lines)) => {
                front_matter::take_first(&mut lines, path, book)
            }
            _ => front_matter::take_all(&mut lines, book),
        }
        line_count += lines.len();
        check_count(line_count)?;
        contents.push((*path, lines));
    }
    let (paths, contents): (Vec<_>, Vec<_>) = order::by_headings(contents, 0).into_iter().unzip();
    let counted = counted(&contents);
    let placed = paths.iter().zip(&contents).filter(|(path, lines)| {
        !is_reference(path) && (parse_name(stem(path)).is_some() || is_headed(lines))
    });
    let placed = placed.count();
    let (mut all, mut noted, mut folders) = (Vec::new(), Vec::new(), Vec::new());
    // The last file's folder, number and digest, to recognise a copy of it.
    let mut previous = None;
    // After a file with several chapters, the number that comes next.
    let mut awaited = None;
    for ((path, mut lines), is_counted) in paths.iter().zip(contents).zip(counted) {
        let text = text_of(&lines);
        let by_name = parse_name(stem(path));
        let numbers = chapter_numbers(&lines);
        let mut keep_apart = |book: &mut Manuscript| {
            book.keep_under(Matter::Between, path, text.trim());
            noted.push(*path);
        };
        if is_reference(path) {
            keep_apart(book);
            continue;
        }
        let parents: Vec<_> = path.split('/').take(path.matches('/').count()).collect();
        let shared = parents.iter().zip(&folders).take_while(|(new, old)| new == old).count();
        let entered = parents[shared..].iter().filter_map(|folder| parse_name(folder));
        all.extend(entered.filter(Heading::is_division).map(opening));
        folders = parents;
        let number = by_name.as_ref().and_then(|heading| heading.number);
        let identity = number.map(|number| (folders.clone(), number, Digest::of(&text)));
        if std::mem::replace(&mut previous, identity.clone()) == identity && identity.is_some() {
            book.account.repeated += total_chars(&lines);
            continue;
        }
        let opened = lines.iter().filter(|line| matches!(line.mark, Mark::Opens(_)));
        if has_several(&numbers)
            || opened.count() > 1
            || awaited.is_some_and(|next| numbers.contains(&next))
            || is_one_book
            || reader.has_pattern()
        {
            let mut headings = lines.iter().take(20).filter_map(Line::heading);
            if !headings.any(|heading| heading.is_division()) {
                all.extend(by_name.filter(Heading::is_division).map(opening));
            }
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
        all.push(opening(merged(by_line, by_name, stem(path))));
        all.extend(lines.into_iter().map(|line| Line { mark: Mark::Prose, ..line }));
    }
    book.notices.extend(unread_notice(&left));
    if !noted.is_empty() {
        book.notices.push(msg!("files-noted", count = noted.len(), files = first_few(&noted)));
    }
    Ok(all)
}

/// A file's heading. Its first line has the better title, and its name may add the number.
fn merged(by_line: Option<Heading>, by_name: Option<Heading>, stem: &str) -> Heading {
    let by_name = by_name.unwrap_or_else(|| {
        Heading::new(Style::Chapter, None, "", &one_line(&stem.replace('_', " ")))
    });
    let heading = match by_line {
        Some(line) if line.style == Style::Extra => line,
        Some(line) if line.number.is_none() => Heading { title: line.full_text(), ..by_name },
        Some(line) if line.title.is_empty() && by_name.number.is_some() => {
            Heading { title: by_name.title, ..line }
        }
        line => line.unwrap_or(by_name),
    };
    let style = if heading.style == Style::Extra { Style::Extra } else { Style::Chapter };
    Heading { style, form: Form::Clear, ..heading }
}
