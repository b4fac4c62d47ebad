//! The guide for one book: the built-in slices, and the files that override them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::pages::pages;
use super::{Page, PageKind, genre_of};
use crate::msg;
use crate::story::BookMeta;
use crate::text::{Language, Message, name_key, near_matches};

/// In characters.
const MAX_OVERRIDE_LEN: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    BuiltIn,
    Library,
    Book,
}

#[derive(Clone, Debug, Serialize)]
pub struct Slice {
    /// The page's id, a dot, and the slice's slug.
    pub id: String,
    pub title: String,
    #[serde(skip)]
    pub text: String,
    pub owner: Owner,
}

impl Slice {
    /// Its first paragraph, or all of what an author wrote in its place.
    pub fn rule(&self) -> &str {
        match self.owner {
            Owner::BuiltIn => self.text.lines().next().unwrap_or_default(),
            _ => &self.text,
        }
    }
}

/// A file called `ID.md`, or for one language `ID.zh.md` or `ID.en.md`.
pub struct Override {
    pub owner: Owner,
    pub path: String,
    /// `None` if it cannot be read as text.
    pub text: Option<String>,
}

pub struct Guide {
    pages: &'static [Page],
    overridden: BTreeMap<String, Slice>,
    /// The page for the book's genre.
    pub genre: Option<&'static str>,
    /// Files that were meant to override something, and do not.
    pub unused: Vec<Message>,
}

impl Guide {
    pub fn new(language: Language, book: Option<&BookMeta>, overrides: Vec<Override>) -> Self {
        let mut genres = book.iter().flat_map(|book| book.genre.iter().chain(&book.genre_tags));
        let mut guide = Self {
            pages: pages(language),
            overridden: BTreeMap::new(),
            genre: genres.find_map(|name| genre_of(name)),
            unused: Vec::new(),
        };
        let (suffix, other) = if language.is_chinese() { (".zh", ".en") } else { (".en", ".zh") };
        let mut named = Vec::new();
        for file in overrides {
            let name = file.path.rsplit('/').next().unwrap_or_default().to_lowercase();
            let stem = name.trim_end_matches(".txt").trim_end_matches(".md");
            if !stem.ends_with(other) {
                let id = stem.trim_end_matches(suffix).to_owned();
                named.push((stem.ends_with(suffix), id, file));
            }
        }
        // The most specific file goes last, and wins.
        named.sort_by_key(|(is_for_language, _, file)| (file.owner, *is_for_language));
        for (_, id, file) in named {
            guide.replace(&id, file);
        }
        guide
    }

    fn replace(&mut self, id: &str, Override { owner, path, text }: Override) {
        let text = text.filter(|text| text.chars().nth(MAX_OVERRIDE_LEN).is_none());
        match (self.slice(id).cloned(), text) {
            (Some(old), Some(text)) => {
                // A copy of what the guide served starts with the slice's heading.
                let (heading, body) = text.split_once('\n').unwrap_or((&text, ""));
                let text = if heading.starts_with('#') { body.trim() } else { &text }.to_owned();
                self.overridden.insert(old.id.clone(), Slice { text, owner, ..old });
            }
            (None, _) => self.unused.push(msg!("override-unknown", file = path)),
            (_, None) => {
                let limit = MAX_OVERRIDE_LEN;
                self.unused.push(msg!("override-unreadable", file = path, limit = limit));
            }
        }
    }

    pub fn pages(&self) -> &'static [Page] {
        self.pages
    }

    pub fn slices_of<'g>(&'g self, page: &'g Page) -> impl Iterator<Item = &'g Slice> {
        page.slices.iter().map(|slice| self.overridden.get(&slice.id).unwrap_or(slice))
    }

    pub fn slices(&self) -> impl Iterator<Item = &Slice> {
        self.pages.iter().flat_map(|page| self.slices_of(page))
    }

    pub fn slice(&self, id: &str) -> Option<&Slice> {
        let page = self.page(id.split_once('.')?.0)?;
        self.slices_of(page).find(|slice| slice.id == id)
    }

    /// The slices that a page id or slice id refers to. `genre` stands for the page of the book's
    /// genre, and gives no slices if the book has none.
    pub fn resolve(&self, id: &str) -> Option<Vec<&Slice>> {
        let id = match (id.strip_prefix("genre"), self.genre) {
            (Some(rest), Some(genre)) => format!("{genre}{rest}"),
            (Some(rest), None) => {
                let any = self.pages.iter().find(|page| page.kind == PageKind::Genre)?;
                return self.resolve(&format!("{}{rest}", any.id)).map(|_| Vec::new());
            }
            (None, _) => id.to_owned(),
        };
        let page = self.page(&id).map(|page| self.slices_of(page).collect());
        page.or_else(|| Some(vec![self.slice(&id)?]))
    }

    /// As [`Self::resolve`], and also by a section's number, a title or the name of a genre.
    pub fn find(&self, name: &str) -> Option<Vec<&Slice>> {
        let key = name_key(name);
        let is_named = |page: &&Page| {
            key == name_key(&page.title)
                || page.number.is_some_and(|number| key.parse() == Ok(number))
        };
        let slice = || {
            self.slices().find(|slice| name_key(&slice.id) == key || name_key(&slice.title) == key)
        };
        (self.resolve(&name.trim_matches(['[', ']', '§']).to_lowercase()))
            .or_else(|| self.resolve(self.pages.iter().find(is_named)?.id))
            .or_else(|| Some(vec![slice()?]))
            .or_else(|| self.resolve(genre_of(name).filter(|_| !name.contains('.'))?))
    }

    pub fn ids_like(&self, name: &str) -> Vec<&str> {
        let pages = self.pages.iter().map(|page| page.id);
        near_matches(name, pages.chain(self.slices().map(|slice| slice.id.as_str())))
    }

    /// The text of a slice that the code names. A test checks that all such slices exist.
    pub fn text(&self, id: &str) -> &str {
        self.slice(id).map_or("", |slice| &slice.text)
    }

    pub fn page(&self, id: &str) -> Option<&'static Page> {
        self.pages.iter().find(|page| page.id == id)
    }
}

/// Each `[[id]]` of a text.
pub fn references(text: &str) -> impl Iterator<Item = &str> {
    text.split("[[").skip(1).filter_map(|rest| Some(rest.split_once("]]")?.0))
}
