//! Guesses a manuscript's title and language.

use super::heading::{Heading, Style};
use super::typography::strip_ornaments;
use crate::text::{Language, is_cjk, is_kana, name_key, one_line, simplify};

const TITLE_LABELS: [&str; 5] = ["title", "书名", "小说名", "作品名", "タイトル"];
const NO_TITLES: [&str; 4] = ["目录", "目次", "contents", "tableofcontents"];

pub fn title_in(front: &str) -> Option<String> {
    let lines = front.lines().take(40).map(strip_ornaments);
    let lines: Vec<_> = lines
        .filter(|line| line.contains(char::is_alphanumeric) && !line.contains("://"))
        .collect();
    let stated = lines.iter().enumerate().find_map(|(index, line)| {
        let next = || Some((line.as_str(), lines.get(index + 1)?.as_str()));
        let (label, title) = line.split_once([':', '：']).or_else(next)?;
        TITLE_LABELS.contains(&name_key(label).as_str()).then_some(title)
    });
    let is_title = |line: &&str| {
        line.chars().count() <= 80
            && !line.ends_with(['。', '，'])
            && Heading::standard(line).is_none_or(|heading| heading.style != Style::Chapter)
            && !NO_TITLES.contains(&name_key(line).as_str())
    };
    let line = stated.or(lines.first().map(String::as_str).filter(is_title))?.trim();
    let quoted = line.strip_prefix('《').and_then(|rest| rest.split_once('》'));
    let title = quoted.or(line.split_once(" 作者")).map_or(line, |(title, _)| title);
    Some(one_line(title.trim_matches('"'))).filter(|title| !title.is_empty())
}

pub fn language<'t>(texts: impl Iterator<Item = &'t str>) -> Language {
    let (mut latin, mut han, mut kana, mut traditional) = (0, 0, 0, 0);
    for c in texts.flat_map(|text| text.chars().take(300)).take(200_000) {
        latin += usize::from(c.is_alphabetic() && !is_cjk(c));
        kana += usize::from(is_kana(c));
        han += usize::from(is_cjk(c) && !is_kana(c));
        traditional += usize::from(simplify(c) != c);
    }
    match () {
        () if (han + kana) * 4 < latin => Language::English,
        () if kana * 5 > han => Language::Japanese,
        () if traditional * 10 > han => Language::Traditional,
        () => Language::Simplified,
    }
}
