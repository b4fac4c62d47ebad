//! Which document the author means by a file that they named themselves.

use super::{document_folders, document_path, file_stem};
use crate::story::{ChapterName, DocumentKey, Folders, LAST_CHAPTER};
use crate::text::{fold, is_cjk, numerals, one_line};

const SEPARATORS: [char; 8] = ['-', '_', ' ', '　', '.', '、', '：', '—'];

#[derive(Debug, PartialEq)]
pub enum Named {
    /// With the title in its name.
    Text(ChapterName, Option<String>),
    Draft(ChapterName),
    Outline(ChapterName),
    Other(DocumentKey),
}

impl Named {
    pub fn chapter(self) -> Option<ChapterName> {
        match self {
            Self::Text(name, _) | Self::Draft(name) | Self::Outline(name) => Some(name),
            Self::Other(_) => None,
        }
    }
}

/// `None` for a file that is not Markdown, or whose name says nothing.
pub fn named_by(folders: Folders, path: &str) -> Option<Named> {
    let (folder, file) = path.rsplit_once('/')?;
    let (stem, _) =
        file.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("md"))?;
    let [text, drafts, _, outlines, _, _, settings, journal] = document_folders(folders);
    match folder {
        _ if folder == text => chapter(stem, folders).map(|(name, title)| Named::Text(name, title)),
        _ if folder == drafts => Some(Named::Draft(chapter(stem, folders)?.0)),
        _ if folder == outlines => Some(Named::Outline(chapter(stem, folders)?.0)),
        _ if folder == journal => {
            let memo = Some(file_stem(stem)).filter(|name| !name.is_empty()).map(DocumentKey::Memo);
            stem.parse().ok().map(DocumentKey::Note).or(memo).map(Named::Other)
        }
        _ if folder == settings => Some(file_stem(stem))
            .filter(|name| !name.is_empty())
            .map(DocumentKey::Setting)
            .map(Named::Other),
        _ => {
            let number = stem
                .matches(|c: char| c.is_ascii_digit())
                .collect::<String>()
                .parse()
                .unwrap_or(1)
                .max(1);
            let keys = [
                DocumentKey::Master,
                DocumentKey::Part(number),
                DocumentKey::PartSummary(number),
                DocumentKey::Volume(number),
                DocumentKey::VolumeSummary(number),
            ];
            keys.into_iter()
                .find(|key| document_path(folders, key, None, None).eq_ignore_ascii_case(path))
                .map(Named::Other)
        }
    }
}

/// Reads 第0004章-夜航, 第四章 夜航, 0004-night-passage, Chapter 4 and 楔子_雪.
fn chapter(stem: &str, folders: Folders) -> Option<(ChapterName, Option<String>)> {
    let unlabelled =
        stem.split_at_checked(7).filter(|(word, _)| word.eq_ignore_ascii_case("chapter"));
    let stem = unlabelled.map_or(stem, |(_, rest)| rest).trim_start_matches(SEPARATORS);
    let digits = stem.len() - stem.trim_start_matches(char::is_numeric).len();
    let numbered = stem.strip_prefix('第').and_then(|rest| rest.split_once(['章', '回', '話']));
    // An English file name has hyphens for spaces.
    let words = |text: &str| {
        if folders == Folders::English { one_line(&text.replace('-', " ")) } else { one_line(text) }
    };
    let (name, title) = match numbered.or((digits > 0).then(|| stem.split_at(digits))) {
        Some((number, title)) => {
            let number = numerals::number(&fold(number))
                .filter(|n| n.fract() == 0.0 && (1.0..=f64::from(LAST_CHAPTER)).contains(n))?;
            (ChapterName::Number(number as u32), title)
        }
        None => {
            let spaced =
                || stem.split_once(char::is_whitespace).filter(|_| stem.starts_with(is_cjk));
            let (label, title) = stem
                .split_once('_')
                .or(stem.split_once(" - "))
                .or_else(spaced)
                .unwrap_or((stem, ""));
            (Some(ChapterName::Label(words(label))).filter(ChapterName::is_customary)?, title)
        }
    };
    Some((name, Some(words(title.trim_matches(SEPARATORS))).filter(|title| !title.is_empty())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chapter_s_file_may_be_named_as_authors_do() {
        let fourth =
            |title: &str| Some(Named::Text(ChapterName::Number(4), Some(title.to_owned())));
        for name in ["第0004章-夜航.md", "第四章 夜航.MD", "第４回、夜航.md", "4_夜航.md"]
        {
            assert_eq!(
                named_by(Folders::Chinese, &format!("正文/{name}")),
                fourth("夜航"),
                "{name}"
            );
        }
        for name in ["0004-night-passage.md", "Chapter 4 - night passage.md"] {
            assert_eq!(
                named_by(Folders::English, &format!("chapters/{name}")),
                fourth("night passage"),
                "{name}"
            );
        }
        assert_eq!(
            named_by(Folders::Chinese, "大纲/卷纲/第2卷.md"),
            Some(Named::Other(DocumentKey::Volume(2)))
        );
        let extra = Named::Text(ChapterName::Label("番外二".to_owned()), Some("酒".to_owned()));
        assert_eq!(named_by(Folders::Chinese, "正文/番外二 酒.md"), Some(extra));
        for name in ["第0004章.md~", "第0004章.md.swp", "第0章.md", "笔记.md", "4913"] {
            assert_eq!(named_by(Folders::Chinese, &format!("正文/{name}")), None, "{name}");
        }
    }
}
