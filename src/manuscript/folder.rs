//! A folder of chapter files, in the order of the numbers in their names.

use std::collections::BTreeSet;

use super::heading::{Form, Heading, Style};
use super::lines::{Line, Mark, check_count, weight_of};
use super::reading::{Reader, extension, stem};
use super::typography::{is_title_like, unadorned};
use super::{Files, Manuscript, Matter, Result, markdown};
use crate::msg;
use crate::story::ChapterName;
use crate::text::{Digest, fold, name_key, numerals, one_line, shorten};

pub const READABLE: [&str; 8] = ["txt", "text", "md", "markdown", "docx", "html", "htm", "xhtml"];
/// Where a folder that has outlines and settings too keeps its prose.
const PROSE_FOLDERS: [&str; 2] = ["正文", "chapters"];

/// Files and folders that lie beside a manuscript, with or without a number.
const ASIDES: [&str; 12] = [
    "设定",
    "大纲",
    "细纲",
    "人物",
    "角色",
    "简介",
    "说明",
    "readme",
    "notes",
    "outline",
    "characters",
    "license",
];
/// The extras that come straight after the last chapter, and those that come after all others.
const ENDINGS: [&str; 5] = ["大结局", "终章", "尾声", "epilogue", "エピローグ"];
const AFTERWORDS: [&str; 4] = ["后记", "感言", "afterword", "あとがき"];

fn is_aside(path: &str) -> bool {
    let is_listed =
        |name| ASIDES.contains(&fold(stem(name)).trim_end_matches(|c: char| !c.is_alphabetic()));
    path.split('/').any(is_listed)
}

/// What follows the date in a name such as 2024-01-05 渡口.
fn after_date(name: &str) -> Option<&str> {
    let (date, rest) = name.split_at_checked("2024-01-05".len())?;
    let lengths =
        date.split(['-', '.', '_']).map(|part| part.parse::<u16>().map(|_| part.len()).ok());
    lengths.eq([Some(4), Some(2), Some(2)]).then(|| rest.trim_start_matches([' ', '-', '_']))
}

/// What a file or a folder is by its name.
pub fn named(name: &str) -> Option<Heading> {
    if let Some(title) = after_date(name) {
        let own = Heading::read(title, None).filter(|own| own.form == Form::Clear);
        return own.or_else(|| Some(Heading::new(Style::Chapter, None, "", title)));
    }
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

/// Prologues, then by number, then endings, other extras and afterwords.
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
                let is_among =
                    |words: &[&str]| words.iter().any(|word| fold(&own.label).contains(word));
                let rank = match () {
                    () if label(own).opens_the_book() => 0,
                    () if is_among(&ENDINGS) => 2,
                    () if is_among(&AFTERWORDS) => 4,
                    () => 3,
                };
                (rank, Vec::from_iter(count.map(|own| own as u64)))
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
        // By code point, 下 would come before 中.
        (rank, numbers, stem(name).replace('中', "上\u{10ffff}"))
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

fn chapter_numbers(lines: &[Line<'_>]) -> BTreeSet<u32> {
    let headings = lines.iter().filter_map(Line::heading).filter(|own| own.form <= Form::Glued);
    let worded = headings.filter(|own| matches!(own.style, Style::Chapter | Style::Episode));
    worded.filter_map(|own| own.number).collect()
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
    let prose: Vec<_> = paths.iter().filter(|path| !is_aside(path)).collect();
    let numbered = prose.iter().filter(|path| named(stem(path)).is_some()).count();
    let is_one_book = prose.len() == 1 && paths.len() > 1 && numbered == 0;
    let (mut all, mut noted, mut folders) = (Vec::new(), Vec::new(), Vec::new());
    // The file before, to know a copy of it by, and the chapter that a file of several stopped short of.
    let (mut previous, mut awaited) = (None, None);
    for path in &paths {
        let mut lines = reader.file_lines(files, path, book)?;
        check_count(all.len() + lines.len())?;
        let text = lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n");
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
        let has_several = numbers.iter().any(|number| numbers.contains(&(number + 1)));
        if has_several
            || awaited.is_some_and(|own| numbers.contains(&own))
            || is_one_book
            || reader.has_pattern()
        {
            let has_own =
                lines.iter().take(20).filter_map(Line::heading).any(|own| own.is_division());
            all.extend(by_name.filter(|own| own.is_division() && !has_own).map(opening));
            all.extend(lines.into_iter().chain([Line::default()]));
            awaited = numbers.last().map(|last| last + 1);
            continue;
        }
        awaited = None;
        let is_headed = |line: &Line<'_>| {
            line.heading()
                .is_some_and(|own| !matches!(own.style, Style::Marked(_) | Style::Bare(..)))
        };
        if by_name.is_none()
            && numbered * 2 > prose.len()
            && !lines.iter().find(|line| !line.is_blank()).is_some_and(is_headed)
        {
            keep_apart(book);
            continue;
        }
        all.extend(take_volume(&mut lines));
        let by_line = take_heading(&mut lines, by_name.as_ref(), book);
        all.push(opening(joined(by_line, by_name, stem(path))));
        all.extend(lines.into_iter().map(|line| Line { mark: Mark::Prose, ..line }));
    }
    let some_of =
        |names: &[&str]| names.iter().take(10).map(|name| shorten(name, 80)).collect::<Vec<_>>();
    book.notices.extend(
        (!left.is_empty()).then(|| msg!("files-left", count = left.len(), files = some_of(&left))),
    );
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
