//! Reading an EPUB in the order of its spine.

use std::collections::{HashMap, HashSet};

use super::files::{stem, unread_notice};
use super::html::Pages;
use super::html::roles::is_outside_story;
use super::lines::Line;
use super::xml::{self, Attributes, Node, resolve, text_of, walk};
use super::{Fault, Files, Manuscript, Result};
use crate::msg;
use crate::text::{name_key, one_line};

pub const CONTAINER: &str = "META-INF/container.xml";
const ENCRYPTION: &str = "META-INF/encryption.xml";
/// EPUB 2 often marks a page only by the name of its file.
const FRONT_PAGES: [&str; 6] =
    ["cover", "coverpage", "titlepage", "halftitle", "copyright", "dedication"];

#[derive(Default)]
struct Package {
    /// In reading order, without repeats.
    pages: Vec<String>,
    /// The pages that are not in the spine.
    unlisted: Vec<String>,
    /// The file with the table of contents.
    contents: Option<String>,
}

/// The pages that the guide or the landmarks in `file` list as a cover, a title page or the like.
fn listed_outside_story(file: &str, source: &str) -> Result<HashSet<String>> {
    let page = |link: &Attributes<'_>| {
        // An entry for a place within a page says nothing of the rest of it.
        let href = link.get("href").filter(|href| !href.contains('#'))?;
        is_outside_story(&link.get("type")?).then(|| resolve(file, &href))
    };
    let mut pages = HashSet::new();
    walk(file, source, |node| {
        if let Node::Open("reference" | "a", link) = node {
            pages.extend(page(&link));
        }
        Ok(())
    })?;
    Ok(pages)
}

fn attribute_values(files: &dyn Files, file: &str, name: &str) -> Result<Vec<String>> {
    let mut values = Vec::new();
    walk(file, &text_of(files, file)?, |node| {
        if let Node::Open(_, attributes) = node {
            values.extend(attributes.get(name));
        }
        Ok(())
    })?;
    Ok(values)
}

fn package(file: &str, source: &str) -> Result<Package> {
    let mut package = Package::default();
    let (mut items, mut spine) = (HashMap::new(), Vec::new());
    walk(file, source, |node| {
        match node {
            Node::Open("item", item) => {
                let path = resolve(file, &item.get("href").unwrap_or_default());
                let kind = item.get("media-type").unwrap_or_default();
                if item.lists("properties", "nav")
                    || (kind.contains("dtbncx") && package.contents.is_none())
                {
                    package.contents = Some(path);
                } else if kind.contains("html") {
                    items.extend(item.get("id").map(|id| (id, path)));
                }
            }
            Node::Open("itemref", item) => spine.extend(item.get("idref")),
            _ => {}
        }
        Ok(())
    })?;
    let mut seen = HashSet::new();
    let listed = spine.iter().filter_map(|id| items.remove(id));
    package.pages = listed.filter(|page| seen.insert(page.clone())).collect();
    package.unlisted = items.into_values().filter(|page| seen.insert(page.clone())).collect();
    package.unlisted.sort();
    Ok(package)
}

/// Each page's entry in the table of contents. The last wins, as a volume may share its first
/// chapter's page.
fn labels(files: &dyn Files, file: &str) -> Result<HashMap<String, String>> {
    let mut labels = HashMap::new();
    let (mut label, mut target) = (String::new(), None);
    let mut is_done = false;
    walk(file, &text_of(files, file)?, |node| {
        match node {
            _ if is_done => {}
            Node::Open("a" | "navLabel", link) => {
                (label, target) = (String::new(), link.get("href"))
            }
            Node::Text(text) => label.push_str(text),
            Node::Open("content", link) => {
                labels.extend(link.get("src").map(|src| (resolve(file, &src), one_line(&label))))
            }
            Node::Close("a") => {
                labels.extend(target.take().map(|href| (resolve(file, &href), one_line(&label))))
            }
            // Landmarks and page lists follow.
            Node::Close("nav" | "navMap") => is_done = true,
            _ => {}
        }
        Ok(())
    })?;
    Ok(labels)
}

pub fn read(files: &dyn Files, book: &mut Manuscript) -> Result<Vec<Line<'static>>> {
    let file =
        attribute_values(files, CONTAINER, "full-path")?.into_iter().next().unwrap_or_default();
    let source = text_of(files, &file)?;
    let Package { pages, unlisted, contents } = package(&file, &source)?;
    book.notices.extend(unread_notice(&unlisted));
    book.title = xml::first(&file, &source, "title")?;
    // Fonts are often scrambled in a book that anybody may read.
    let encrypted = attribute_values(files, ENCRYPTION, "URI").unwrap_or_default();
    let locked: HashSet<_> = encrypted.iter().map(|uri| resolve("", uri)).collect();
    if pages.iter().any(|page| locked.contains(page)) {
        return Err(Fault::invalid(msg!("epub-locked")));
    }
    let mut outside = listed_outside_story(&file, &source)?;
    let landmarks = |file: &String| listed_outside_story(file, &text_of(files, file).ok()?).ok();
    outside.extend(contents.as_ref().and_then(landmarks).unwrap_or_default());
    let labels = contents.and_then(|file| labels(files, &file).ok()).unwrap_or_default();
    let mut html = Pages::in_archive(files);
    for page in &pages {
        let start = html.story.len();
        html.read(page, &text_of(files, page)?, &mut book.omissions)?;
        let is_front = outside.contains(page)
            || FRONT_PAGES.contains(&name_key(stem(page)).replace(['-', '_'], "").as_str())
            || start == 0
                && book.title.as_ref().is_some_and(|title| html.story.is_title_page(title));
        // A converter may name the first page as the cover, whatever is on it.
        if is_front && !html.story.has_chapter_from(start) {
            html.front.append(html.story.split_off(start))?;
        } else if let Some(label) = labels.get(page).filter(|label| !label.is_empty()) {
            html.story.head_with(label, start);
        }
    }
    html.finish(book)
}
