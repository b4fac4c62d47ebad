//! What the files of a folder are, and their order, by their names alone.

use crate::manuscript::files::{extension, stem};
use crate::manuscript::has_word;
use crate::manuscript::heading::{Form, Heading, Numeral, Style};
use crate::story::ChapterName;
use crate::text::{fold, numerals};

const READABLE: [&str; 8] = ["txt", "text", "md", "markdown", "docx", "html", "htm", "xhtml"];
/// The folders that hold the prose, in a project that also has outlines and settings.
const PROSE_FOLDERS: [&str; 2] = ["正文", "chapters"];

/// Names of files and folders that hold reference material. A number may follow.
const REFERENCE_NAMES: &str =
    "设定 大纲 细纲 人物 角色 简介 说明 readme notes outline characters license";
/// The extras that come straight after the last chapter, and those that come after all others.
const ENDINGS: [&str; 5] = ["大结局", "终章", "尾声", "epilogue", "エピローグ"];
const AFTERWORDS: [&str; 4] = ["后记", "感言", "afterword", "あとがき"];

pub fn is_readable(path: &str) -> bool {
    READABLE.contains(&extension(path).as_str())
}

pub fn is_reference(path: &str) -> bool {
    path.split('/').any(|name| {
        has_word(REFERENCE_NAMES, fold(stem(name)).trim_end_matches(|c: char| !c.is_alphabetic()))
    })
}

/// What follows the date in a name such as 2024-01-05 渡口.
fn after_date(name: &str) -> Option<&str> {
    let (date, rest) = name.split_at_checked("2024-01-05".len())?;
    let lengths =
        date.split(['-', '.', '_']).map(|part| part.parse::<u16>().map(|_| part.len()).ok());
    lengths.eq([Some(4), Some(2), Some(2)]).then(|| rest.trim_start_matches([' ', '-', '_']))
}

/// Reads the name of a file or a folder as a heading.
pub fn parse_name(name: &str) -> Option<Heading> {
    if let Some(title) = after_date(name) {
        let heading = Heading::read(title, None).filter(Heading::is_clear);
        return heading.or_else(|| Some(Heading::new(Style::Chapter, None, "", title)));
    }
    let spaced = name.replace('_', " ");
    let is_paired = |heading: &Heading| matches!(heading.style, Style::Bare(Numeral::Paired, ..));
    if let Some(paired) = Heading::read(&spaced, None)
        .filter(|heading| is_paired(heading) && heading.label.contains('-'))
    {
        return Some(paired);
    }
    let spaced =
        if name.contains(' ') || !name.is_ascii() { spaced } else { spaced.replace('-', " ") };
    let found = Heading::read(&spaced, None)
        .filter(|heading| heading.form < Form::Doubtful || heading.style == Style::Chapter);
    let found = found.filter(|heading| {
        !matches!(heading.style, Style::Bare(_, true, _))
            || !spaced.starts_with(|c: char| c.is_ascii_digit())
    });
    found.or_else(|| {
        let start = spaced.find(|c: char| c.is_ascii_digit())?;
        let title = spaced[start..].trim_start_matches(|c: char| c.is_ascii_digit());
        let number = spaced[start..spaced.len() - title.len()].parse().ok()?;
        let title = title.trim_start_matches([' ', '-', '.', '、', ')']);
        // "003 第二章 夜航" is numbered only to keep its place.
        let heading = Heading::read(title, None)
            .filter(|heading| heading.is_clear() && !matches!(heading.style, Style::Bare(..)));
        Some(heading.unwrap_or_else(|| Heading::new(Style::Chapter, Some(number), "", title)))
    })
}

/// The rank of a chapter, as against a prologue or an ending.
pub const CHAPTER_RANK: u8 = 1;

/// Prologues, then chapters by number, then endings, other extras and afterwords.
pub fn rank(heading: &Heading) -> (u8, Vec<u64>) {
    if heading.style != Style::Extra {
        let volume = heading.outer.iter().filter_map(|outer| outer.number);
        return (CHAPTER_RANK, volume.chain(heading.number).map(u64::from).collect());
    }
    let label = &heading.label;
    let count = label.char_indices().find_map(|(at, _)| numerals::number(&label[at..]));
    let is_among = |words: &[&str]| words.iter().any(|word| fold(label).contains(word));
    let rank = match () {
        () if ChapterName::Label(label.clone()).opens_the_book() => 0,
        () if is_among(&ENDINGS) => 2,
        () if is_among(&AFTERWORDS) => 4,
        () => 3,
    };
    (rank, Vec::from_iter(count.map(|count| count as u64)))
}

/// The sort key of one name: its rank and its numbers.
pub fn sort_key(name: &str) -> (u8, Vec<u64>) {
    let digits =
        name.split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse::<u64>().ok());
    let heading =
        parse_name(stem(name)).filter(|_| !name.starts_with(|c: char| c.is_ascii_digit()));
    let (rank, mut numbers) = heading.as_ref().map_or((CHAPTER_RANK, Vec::new()), rank);
    numbers.extend(digits);
    (rank, numbers)
}

pub fn order(path: &str) -> Vec<((u8, Vec<u64>), String)> {
    // By code point, 下 would come before 中.
    path.split('/').map(|name| (sort_key(name), stem(name).replace('中', "上\u{10ffff}"))).collect()
}

/// The files that hold prose, and those that are left out.
pub fn partition_readable<'f>(names: &[&'f str]) -> (Vec<&'f str>, Vec<&'f str>) {
    let is_prose = |name: &str| {
        name.split_once('/').is_some_and(|(folder, _)| PROSE_FOLDERS.contains(&folder))
    };
    let has_other = |name: &&str| {
        name.contains('/')
            && !is_prose(name)
            && parse_name(name.split('/').next().unwrap_or_default()).is_some()
    };
    let has_prose_folder = names.iter().any(|name| is_prose(name)) && !names.iter().any(has_other);
    names.iter().partition(|name| is_readable(name) && (!has_prose_folder || is_prose(name)))
}
