//! The pages of `prompts/`, as they are built into the binary.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Serialize;

use super::{Owner, Slice, sections};
use crate::text::{Language, fold, to_traditional};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PageKind {
    Section,
    Genre,
    /// What the server tells a model to do.
    Instructions,
}

#[derive(Debug)]
pub struct Page {
    pub id: &'static str,
    pub kind: PageKind,
    /// Only a section has a number.
    pub number: Option<u32>,
    pub title: String,
    pub(super) slices: Vec<Slice>,
}

/// Each file's path, with its Chinese and its English.
macro_rules! sources {
    ($($path:literal),* $(,)?) => {
        [$((
            $path,
            include_str!(concat!("../../prompts/zh/", $path, ".md")),
            include_str!(concat!("../../prompts/en/", $path, ".md")),
        )),*]
    };
}

static SOURCES: &[(&str, &str, &str)] = &sources![
    "guide/01-ground",
    "guide/02-scale",
    "guide/03-logic",
    "guide/04-debts",
    "guide/05-truth",
    "guide/06-character",
    "guide/07-romance",
    "guide/08-viewpoint",
    "guide/09-process",
    "guide/10-premise",
    "guide/11-world",
    "guide/12-cast",
    "guide/13-roadmap",
    "guide/14-outline",
    "guide/15-prose",
    "guide/16-revision",
    "guide/17-report",
    "guide/18-author",
    "guide/19-records",
    "genres/cultivation",
    "genres/fantasy",
    "genres/wuxia",
    "genres/urban",
    "genres/love",
    "genres/mystery",
    "genres/horror",
    "genres/scifi",
    "genres/history",
    "genres/litrpg",
    "step",
    "agent",
];

/// Japanese books get the English pages.
pub(super) fn pages(language: Language) -> &'static [Page] {
    static SIMPLIFIED: LazyLock<Vec<Page>> =
        LazyLock::new(|| SOURCES.iter().map(|(path, text, _)| Page::read(path, text)).collect());
    static TRADITIONAL: LazyLock<Vec<Page>> = LazyLock::new(|| {
        SOURCES.iter().map(|(path, text, _)| Page::read(path, &to_traditional(text))).collect()
    });
    static ENGLISH: LazyLock<Vec<Page>> =
        LazyLock::new(|| SOURCES.iter().map(|(path, _, text)| Page::read(path, text)).collect());
    match language {
        Language::Simplified => &SIMPLIFIED,
        Language::Traditional => &TRADITIONAL,
        Language::English | Language::Japanese => &ENGLISH,
    }
}

impl Page {
    /// A page is its `# title`, then slices that each start `## title {#slug}`.
    fn read(path: &'static str, text: &str) -> Self {
        let (kind, number, id) = match path.split_once('/') {
            Some((_, name)) => match name.split_once('-') {
                Some((number, id)) => (PageKind::Section, number.parse().ok(), id),
                None => (PageKind::Genre, None, name),
            },
            None => (PageKind::Instructions, None, path),
        };
        let mut sections = sections(text).into_iter();
        let title = sections.next().map(|(title, _)| title.to_owned()).unwrap_or_default();
        let slices = sections.map(|(heading, body)| {
            let (title, slug) = heading.trim_end_matches('}').split_once(" {#").unwrap_or_default();
            Slice {
                id: format!("{id}.{slug}"),
                title: title.to_owned(),
                text: text[body].trim().to_owned(),
                owner: Owner::BuiltIn,
            }
        });
        Self { id, kind, number, title, slices: slices.collect() }
    }
}

/// The page for a genre, however an author names it. The longest matching word decides, and then
/// the last.
pub fn genre_of(name: &str) -> Option<&'static str> {
    static WORDS: LazyLock<BTreeMap<String, Vec<String>>> = LazyLock::new(|| {
        let mut words: BTreeMap<_, Vec<String>> =
            toml::from_str(include_str!("../../prompts/genres.toml")).unwrap_or_default();
        words.values_mut().flatten().for_each(|word| *word = fold(word));
        words
    });
    let name = fold(name);
    let words = WORDS.iter().flat_map(|(page, words)| words.iter().map(move |word| (page, word)));
    let found = words.filter_map(|(page, word)| {
        let starts_word = |at: &usize| {
            !word.is_ascii() || !name[..*at].ends_with(|c: char| c.is_ascii_alphabetic())
        };
        Some((word.chars().count(), name.rfind(word.as_str()).filter(starts_word)?, page.as_str()))
    });
    found.max().map(|(.., page)| page)
}
