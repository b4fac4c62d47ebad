//! What Word's styles and numbered lists say of a paragraph.

use std::collections::HashMap;

use super::DOCUMENT;
use crate::manuscript::Result;
use crate::manuscript::heading::Heading;
use crate::manuscript::html::page::names_a_break;
use crate::manuscript::xml::{Attributes, Node, walk};

/// By id.
pub type Styles = HashMap<String, Format>;

/// A property such as `vanish` is on unless it says otherwise.
pub fn is_on(property: &Attributes<'_>) -> bool {
    property.get("val").is_none_or(|value| ["1", "true", "on"].contains(&value.as_str()))
}

/// The properties of a style, a paragraph or a run. `None` is inherited.
#[derive(Clone, Default)]
pub struct Format {
    pub style: Option<String>,
    /// Word counts levels from 0, and calls body text 9.
    pub outline: Option<u8>,
    pub is_hidden: Option<bool>,
    pub is_bold: Option<bool>,
    pub is_italic: Option<bool>,
    pub is_struck: Option<bool>,
    pub is_raised: Option<bool>,
    pub is_drop_cap: Option<bool>,
    /// Whether a border is drawn above it, below it and at a side.
    pub borders: [Option<bool>; 3],
    /// Its style is named as a scene break.
    pub is_break: bool,
    list: Option<String>,
    list_level: Option<String>,
}

impl Format {
    pub fn set(&mut self, name: &str, attributes: &Attributes<'_>) {
        let value = || attributes.get("val");
        let is_drawn = || value().map(|line| !["nil", "none"].contains(&line.as_str()));
        match name {
            "pStyle" | "rStyle" | "basedOn" => self.style = value(),
            "vanish" => self.is_hidden = Some(is_on(attributes)),
            "b" => self.is_bold = Some(is_on(attributes)),
            "i" => self.is_italic = Some(is_on(attributes)),
            "strike" | "dstrike" => self.is_struck = self.is_struck.max(Some(is_on(attributes))),
            "vertAlign" => self.is_raised = value().map(|place| place == "superscript"),
            "framePr" => self.is_drop_cap = attributes.get("dropCap").map(|kind| kind != "none"),
            // Margins have these names too, but no `val`.
            "top" => self.borders[0] = is_drawn(),
            "bottom" => self.borders[1] = is_drawn(),
            "left" | "right" | "start" | "end" => self.borders[2] = self.borders[2].max(is_drawn()),
            "outlineLvl" => self.outline = value().and_then(|level| level.parse().ok()),
            "name" => {
                self.is_break = value().is_some_and(|name| names_a_break(&name));
                let level = value().and_then(|style| {
                    style.to_lowercase().strip_prefix("heading ")?.parse::<u8>().ok()
                });
                self.outline = level.and_then(|level| level.checked_sub(1));
            }
            "numId" => self.list = value(),
            "ilvl" => self.list_level = value(),
            _ => {}
        }
    }

    pub fn with_inherited(mut self, styles: &Styles) -> Self {
        let lineage = std::iter::successors(self.style.clone(), |id| styles.get(id)?.style.clone());
        for parent in lineage.take(10).filter_map(|id| styles.get(&id)) {
            self.outline = self.outline.or(parent.outline);
            self.is_hidden = self.is_hidden.or(parent.is_hidden);
            self.is_bold = self.is_bold.or(parent.is_bold);
            self.is_italic = self.is_italic.or(parent.is_italic);
            self.is_struck = self.is_struck.or(parent.is_struck);
            self.is_raised = self.is_raised.or(parent.is_raised);
            self.is_drop_cap = self.is_drop_cap.or(parent.is_drop_cap);
            self.borders = [0, 1, 2].map(|side| self.borders[side].or(parent.borders[side]));
            self.is_break |= parent.is_break;
            self.list = self.list.or(parent.list.clone());
            self.list_level = self.list_level.or(parent.list_level.clone());
        }
        self
    }

    /// List 0 takes a paragraph out of its style's list.
    pub fn is_listed(&self) -> bool {
        self.list.as_ref().is_some_and(|list| list != "0")
    }
}

/// The headings that Word numbers by itself, such as 第%1章. Their numbers are not in the text.
#[derive(Default)]
pub struct Numbering {
    /// The label's pattern and next number, by abstract list and level.
    labels: HashMap<(String, String), (String, u32)>,
    /// The abstract list of each list.
    lists: HashMap<String, String>,
}

impl Numbering {
    pub fn read(source: &str) -> Result<Self> {
        let mut numbering = Self::default();
        let (mut id, mut level, mut start) = (String::new(), String::new(), 1);
        walk(DOCUMENT, source, |node| {
            let Node::Open(name, attributes) = node else { return Ok(()) };
            let get = |name| attributes.get(name).unwrap_or_default();
            match name {
                "abstractNum" => id = get("abstractNumId"),
                "num" => id = get("numId"),
                "abstractNumId" => drop(numbering.lists.insert(id.clone(), get("val"))),
                "lvl" => (level, start) = (get("ilvl"), 1),
                "start" => start = get("val").parse().unwrap_or(1),
                "lvlText" if get("val").len() < 100 => {
                    let key = (id.clone(), level.clone());
                    numbering.labels.entry(key).or_insert((get("val"), start));
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(numbering)
    }

    pub fn next(&mut self, format: &Format) -> Option<String> {
        let level = format.list_level.clone().unwrap_or("0".to_owned());
        let placeholder = format!("%{}", level.parse::<u16>().ok()?.checked_add(1)?);
        let list = self.lists.get(format.list.as_ref()?)?.clone();
        let (pattern, number) = self.labels.get_mut(&(list, level))?;
        let label = pattern.replace(&placeholder, &number.to_string());
        *number = number.saturating_add(1);
        let is_worded = label.contains(char::is_alphabetic) && pattern.contains(&placeholder);
        (is_worded && Heading::read(&label, None)?.is_clear()).then_some(label)
    }
}

pub fn styles(source: &str) -> Result<Styles> {
    let (mut styles, mut id) = (Styles::new(), String::new());
    walk(DOCUMENT, source, |node| {
        match node {
            Node::Open("style", attributes) => id = attributes.get("styleId").unwrap_or_default(),
            Node::Open(name, attributes) if !id.is_empty() => {
                styles.entry(id.clone()).or_default().set(name, &attributes)
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(styles)
}
