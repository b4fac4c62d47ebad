//! Reading an EPUB in the order of its spine.

use std::collections::{HashMap, HashSet};

use percent_encoding::percent_decode_str;

use super::files::left_out;
use super::heading::{Form, Heading};
use super::lines::{Line, Mark, Paragraphs};
use super::xml::{self, Node, text_of, walk};
use super::{Fault, Files, Manuscript, Result, html};
use crate::msg;
use crate::text::{name_key, one_line};

pub const CONTAINER: &str = "META-INF/container.xml";
const ENCRYPTION: &str = "META-INF/encryption.xml";

#[derive(Default)]
struct Package {
    /// Each once, however often the spine names it.
    pages: Vec<String>,
    /// The pages that the spine lacks.
    loose: Vec<String>,
    contents: Option<String>,
}

/// The file that `href` in `file` leads to.
fn resolve(file: &str, href: &str) -> String {
    let href = percent_decode_str(href.split('#').next().unwrap_or_default()).decode_utf8_lossy();
    let mut parts: Vec<&str> = file.split('/').collect();
    parts.pop();
    for part in href.split('/').filter(|part| !["", "."].contains(part)) {
        if part == ".." { parts.truncate(parts.len().saturating_sub(1)) } else { parts.push(part) }
    }
    parts.join("/")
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
    let (mut package, mut items, mut spine) = (Package::default(), HashMap::new(), Vec::new());
    walk(file, source, |node| {
        match node {
            Node::Open("item", own) => {
                let path = resolve(file, &own.get("href").unwrap_or_default());
                let kind = own.get("media-type").unwrap_or_default();
                if own.lists("properties", "nav")
                    || (kind.contains("dtbncx") && package.contents.is_none())
                {
                    package.contents = Some(path);
                } else if kind.contains("html") {
                    items.extend(own.get("id").map(|id| (id, path)));
                }
            }
            Node::Open("itemref", own) => spine.extend(own.get("idref")),
            _ => {}
        }
        Ok(())
    })?;
    let mut seen = HashSet::new();
    package.pages = spine
        .iter()
        .filter_map(|id| items.remove(id))
        .filter(|own| seen.insert(own.clone()))
        .collect();
    package.loose = items.into_values().filter(|own| seen.insert(own.clone())).collect();
    package.loose.sort();
    Ok(package)
}

/// What the table of contents last calls each page: a volume may share one with its first chapter.
fn labels(files: &dyn Files, file: &str) -> Result<HashMap<String, String>> {
    let (mut labels, mut label, mut target, mut is_done) =
        (HashMap::new(), String::new(), None, false);
    walk(file, &text_of(files, file)?, |node| {
        match node {
            _ if is_done => {}
            Node::Open("a" | "navLabel", own) => (label, target) = (String::new(), own.get("href")),
            Node::Text(text) => label.push_str(text),
            Node::Open("content", own) => {
                labels.extend(own.get("src").map(|src| (resolve(file, &src), one_line(&label))))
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
    let Package { pages, loose, contents } = package(&file, &source)?;
    book.notices.extend(left_out(&Vec::from_iter(loose.iter().map(String::as_str))));
    book.title = xml::first(&file, &source, "title")?;
    // Fonts are often scrambled in a book that anybody may read.
    let locked: HashSet<_> = attribute_values(files, ENCRYPTION, "URI")
        .unwrap_or_default()
        .iter()
        .map(|uri| resolve("", uri))
        .collect();
    if pages.iter().any(|page| locked.contains(page)) {
        return Err(Fault::invalid(msg!("epub-locked")));
    }
    let labels = contents.and_then(|own| labels(files, &own).ok()).unwrap_or_default();
    let mut paragraphs = Paragraphs::default();
    for page in &pages {
        let start = paragraphs.lines.len();
        html::read(page, &text_of(files, page)?, &mut paragraphs, &mut book.omissions)?;
        if let Some(label) = labels.get(page).filter(|label| !label.is_empty()) {
            head_with(label, start, &mut paragraphs.lines);
        }
    }
    Ok(paragraphs.lines)
}

/// Gives a page with no heading of its own the one that it has in the table of contents.
fn head_with(label: &str, start: usize, lines: &mut Vec<Line<'static>>) {
    let is_heading = |line: &Line<'_>| {
        line.mark != Mark::None
            || Heading::read(&line.text, None).is_some_and(|own| own.form == Form::Clear)
    };
    let mut written = lines.iter_mut().skip(start).filter(|line| !line.is_blank());
    match written.next() {
        Some(first) if name_key(&first.text) == name_key(label) && first.mark == Mark::None => {
            first.mark = Mark::Level(1)
        }
        Some(first) if !is_heading(first) && !written.take(2).any(|line| is_heading(line)) => {
            lines.insert(start, Line::new(label, Mark::Level(1)));
        }
        _ => {}
    }
}
