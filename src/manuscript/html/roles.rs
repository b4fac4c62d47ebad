//! What an element is by its attributes: story, front matter, a footnote or a reference to one.

use crate::manuscript::has_word;
use crate::manuscript::xml::Attributes;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Place {
    #[default]
    Story,
    Front,
    /// Notes and back matter.
    Back,
}

const STORY: &str = "bodymatter chapter prologue epilogue part volume";
const FRONT: &str = "frontmatter cover titlepage title-page halftitlepage copyright-page imprint \
    dedication toc landmarks page-list loi lot seriespage";
const NOTES: &str = "footnote footnotes endnote endnotes rearnote rearnotes note";
const BACK: &str = "colophon acknowledgments acknowledgements index bibliography";
/// As pandoc, Word, LibreOffice, Gutenberg and Duokan write them.
const FRONT_CLASSES: &str = "titlepage title-page frontmatter title-block-header";
const NOTE_CLASSES: &str = "footnote footnotes endnote endnotes fnote duokan-footnote-content \
    duokan-footnote-item msofootnotetext msoendnotetext sdfootnote sdendnote sdfootnote-western";
const NOTE_REFERENCES: &str = "noteref footnote-ref footnoteref footnote-link fnanchor duokan-footnote \
    sdfootnoteanc sdendnoteanc";
const NAVIGATION: &str = "pagebreak pagenum backlink footnote-back";

pub struct Roles {
    /// From `epub:type` and `role`.
    stated: String,
    /// The classes and the id.
    names: String,
    /// It is a page's header or footer, as LibreOffice writes one.
    is_margin: bool,
}

fn has(given: &str, known: &str) -> bool {
    given.split_whitespace().any(|word| has_word(known, word))
}

/// Whether a type in an EPUB's guide or landmarks is that of a page before or after the story.
pub fn is_outside_story(kind: &str) -> bool {
    has(kind, FRONT) || has(kind, BACK)
}

/// Whether the text can only be a footnote's mark: `[1]`, `*` or `①`.
pub fn is_note_mark(text: &str) -> bool {
    let inner = text.trim().trim_start_matches(['[', '(', '（', '〔', '【', '［', '注', '註', '※']);
    let number = inner.trim_end_matches([']', ')', '）', '〕', '】', '］']);
    let is_sign = |c| matches!(c, '*' | '†' | '‡' | '①'..='⑳' | '⁰'..='⁹' | '¹' | '²' | '³');
    !text.trim().is_empty()
        && (number.chars().all(is_sign)
            || inner != text.trim() && number.chars().all(char::is_numeric))
}

impl Roles {
    pub fn of(attributes: &Attributes<'_>) -> Self {
        let joined = |names: [&str; 2]| {
            names.map(|name| attributes.get(name).unwrap_or_default()).join(" ").to_lowercase()
        };
        Self {
            stated: joined(["type", "role"]).replace("doc-", ""),
            names: joined(["class", "id"]),
            is_margin: attributes.get("title").is_some_and(|title| has(&title, "header footer")),
        }
    }

    pub fn place(&self, tag: &str, is_block: bool) -> Option<Place> {
        // An inline element with a footnote's class is only the reference to it.
        let is_note = has(&self.stated, NOTES) || is_block && has(&self.names, NOTE_CLASSES);
        let is_front = has(&self.stated, FRONT) || has(&self.names, FRONT_CLASSES);
        if is_note || has(&self.stated, BACK) || is_block && self.is_margin {
            Some(Place::Back)
        } else if has(&self.stated, STORY) {
            Some(Place::Story)
        } else {
            (tag == "nav" || is_block && is_front).then_some(Place::Front)
        }
    }

    pub fn is_note_mark(&self) -> bool {
        has(&self.stated, NOTE_REFERENCES) || has(&self.names, NOTE_REFERENCES)
    }

    /// Whether it is a printed page number, or the link back from a footnote.
    pub fn is_navigation(&self) -> bool {
        has(&self.stated, NAVIGATION) || has(&self.names, NAVIGATION)
    }

    pub fn is_drop_cap(&self) -> bool {
        self.names.replace(['-', '_'], "").contains("dropcap")
    }

    pub fn is_scene_break(&self) -> bool {
        has(&self.stated, "separator")
            || self.names.split_whitespace().any(super::page::names_a_break)
    }
}
