//! A forgiving walk over XML and HTML, with quick-xml. A document's own entities are never expanded.

use percent_encoding::percent_decode_str;
use quick_xml::Reader;
use quick_xml::escape::{resolve_html5_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use super::files::display_name;
use super::typography::single_line;
use super::{Fault, Files, Result, encoding, has_word};
use crate::msg;

/// Names are without their prefix.
pub enum Node<'n> {
    Open(&'n str, Attributes<'n>),
    Close(&'n str),
    Text(&'n str),
}

pub struct Attributes<'n>(&'n BytesStart<'n>);

impl Attributes<'_> {
    pub fn get(&self, name: &str) -> Option<String> {
        let mut all = self.0.html_attributes();
        let found = all
            .with_checks(false)
            .flatten()
            .find(|attribute| attribute.key.local_name().as_ref() == name)?;
        Some(unescape(&found.value).unwrap_or(found.value.clone()).into_owned())
    }

    /// Whether a list such as `class` has `word`.
    pub fn lists(&self, name: &str, word: &str) -> bool {
        self.get(name).is_some_and(|list| has_word(&list, word))
    }
}

/// The file that `href` in `file` leads to.
pub fn resolve(file: &str, href: &str) -> String {
    let href = percent_decode_str(href.split('#').next().unwrap_or_default()).decode_utf8_lossy();
    let mut parts: Vec<&str> = file.split('/').filter(|_| !href.starts_with('/')).collect();
    parts.pop();
    for part in href.split('/').filter(|part| !["", "."].contains(part)) {
        if part == ".." { parts.truncate(parts.len().saturating_sub(1)) } else { parts.push(part) }
    }
    parts.join("/")
}

/// The text of a file in a document. Its XML declaration is ignored, since converters get it wrong.
pub fn text_of(files: &dyn Files, name: &str) -> Result<String> {
    Ok(encoding::decode(name, &files.read(name)?, None)?.text)
}

pub fn walk(file: &str, source: &str, mut visit: impl FnMut(Node<'_>) -> Result<()>) -> Result<()> {
    let mut reader = Reader::from_str(source);
    let config = reader.config_mut();
    config.check_end_names = false;
    config.expand_empty_elements = true;
    config.allow_unmatched_ends = true;
    config.allow_dangling_amp = true;
    loop {
        let event = reader.read_event().map_err(|error| {
            Fault::invalid(msg!(
                "markup-broken",
                file = display_name(file),
                cause = error.to_string()
            ))
        })?;
        match event {
            Event::Start(start) => {
                visit(Node::Open(start.local_name().as_ref(), Attributes(&start)))?
            }
            Event::End(end) => visit(Node::Close(end.local_name().as_ref()))?,
            Event::Text(text) => visit(Node::Text(&text))?,
            Event::CData(text) => visit(Node::Text(&text))?,
            Event::GeneralRef(name) => {
                let numeric = name.resolve_char_ref().ok().flatten().map(String::from);
                let text = numeric.or_else(|| resolve_html5_entity(&name).map(str::to_owned));
                visit(Node::Text(&text.unwrap_or_else(|| format!("&{};", &*name))))?;
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// The text of the first element called `name`.
pub fn first(file: &str, source: &str, name: &str) -> Result<Option<String>> {
    let (mut text, mut is_open) = (None::<String>, false);
    walk(file, source, |node| {
        match node {
            Node::Open(tag, _) if tag == name => is_open = text.is_none(),
            Node::Close(tag) if tag == name => is_open = false,
            Node::Text(part) if is_open => text.get_or_insert_default().push_str(part),
            _ => {}
        }
        Ok(())
    })?;
    Ok(text.map(|text| single_line(&text)).filter(|text| !text.is_empty()))
}
