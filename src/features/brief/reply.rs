//! A reply made of segments within one budget, which names what it had to leave out.

use serde::{Serialize, Serializer};

use super::budget::{Fitted, Section, fit};
use crate::guide::Slice;
use crate::i18n::Localizer;
use crate::msg;
use crate::text::{Message, shorten};

#[derive(Serialize)]
pub struct Segment {
    pub id: &'static str,
    /// Its bytes do not change from one chapter to the next.
    pub cacheable: bool,
    pub text: Text,
}

#[derive(Clone, Serialize)]
pub struct Omission {
    id: &'static str,
    fetch: String,
}

pub struct ReplyBuilder<'v> {
    pub localizer: Localizer<'v>,
    /// The characters that are still free.
    pub left: usize,
    segments: Vec<Segment>,
    omitted: Vec<Omission>,
}

pub struct Filled {
    /// The cacheable ones first.
    pub segments: Vec<Segment>,
    pub omitted: Vec<Omission>,
}

impl Filled {
    pub fn text(&self) -> String {
        self.segments.iter().map(|segment| segment.text.as_str()).collect()
    }
}

impl<'v> ReplyBuilder<'v> {
    pub fn new(localizer: Localizer<'v>, budget: usize) -> Self {
        Self { localizer, left: budget, segments: Vec::new(), omitted: Vec::new() }
    }

    /// Adds a segment whatever room there is.
    pub fn put(&mut self, id: &'static str, cacheable: bool, text: String) {
        self.left = self.left.saturating_sub(text.chars().count());
        if !text.is_empty() {
            self.segments.push(Segment { id, cacheable, text: text.into() });
        }
    }

    /// Marks the segment `id` as a chapter's text, which is never redacted.
    pub fn mark_as_prose(&mut self, id: &str) {
        for segment in self.segments.iter_mut().filter(|segment| segment.id == id) {
            segment.text = Text::Prose(segment.text.as_str().to_owned());
        }
    }

    pub fn omit(&mut self, id: &'static str, fetch: String) {
        self.omitted.push(Omission { id, fetch: self.localizer.address_calls(&fetch) });
    }

    /// `room` must not depend on the rest of the reply, so that their bytes do not either.
    pub fn put_cacheable(&mut self, sections: &[Section], room: usize) {
        let fitted = fit(sections, room.min(self.left));
        self.omitted.extend(omissions(&fitted));
        for part in fitted {
            self.put(part.section.id, true, part.text);
        }
    }

    /// Adds the `pieces` that fit in `room`, each whole, and returns the others' keys.
    pub fn put_whole<K>(
        &mut self,
        (id, cacheable): (&'static str, bool),
        heading: &Message,
        pieces: impl IntoIterator<Item = (K, String)>,
        room: usize,
    ) -> Vec<K> {
        let heading = format!("## {}\n", self.localizer.say(heading));
        let mut room = room.min(self.left).saturating_sub(heading.chars().count() + 1);
        let (mut body, mut rest) = (String::new(), Vec::new());
        for (key, piece) in pieces {
            match room.checked_sub(piece.chars().count()) {
                Some(left) => (room, body) = (left, body + &piece),
                None => rest.push(key),
            }
        }
        if !body.is_empty() {
            self.put(id, cacheable, format!("{heading}{}\n\n", body.trim_end()));
        }
        rest
    }

    pub fn omit_slices(&mut self, id: &'static str, slices: &[&Slice]) {
        if !slices.is_empty() {
            let ids: Vec<_> = slices.iter().map(|slice| slice.id.as_str()).collect();
            self.omit(id, format!("webnovel_craft action=get id={}", ids.join(",")));
        }
    }

    /// Fits `sections` into what is left, together with the note on whatever was cut. They come
    /// before the segments that are `last`.
    pub fn close(mut self, sections: &[Section], last: &[&str]) -> Filled {
        let (heading, mut reserved) = (self.localizer.say(&msg!("brief-omitted")), 0);
        // Room for the note may cut more, and so lengthen it. It never outgrows a third.
        let (fitted, omitted, note) = loop {
            let fitted = fit(sections, self.left.saturating_sub(reserved));
            let omitted: Vec<_> = omissions(&fitted).chain(self.omitted.iter().cloned()).collect();
            let note = note(&heading, &omitted, self.left / 3);
            match note.chars().count() {
                needed if needed <= reserved => break (fitted, omitted, note),
                needed => reserved = needed,
            }
        };
        for part in fitted {
            self.put(part.section.id, false, part.text);
        }
        self.segments.sort_by_key(|segment| (!segment.cacheable, last.contains(&segment.id)));
        self.put("omitted", false, note);
        Filled { segments: self.segments, omitted }
    }
}

fn omissions(fitted: &[Fitted<'_>]) -> impl Iterator<Item = Omission> {
    let cut = fitted.iter().filter(|part| !part.complete);
    cut.map(|part| Omission { id: part.section.id, fetch: part.section.fetch.clone() })
}

/// Gives the calls for as many omissions as fit in `room`, and only names the rest.
fn note(heading: &str, cut: &[Omission], room: usize) -> String {
    if cut.is_empty() {
        return String::new();
    }
    let notes = (0..=cut.len()).rev().map(|with_calls| {
        let (first, rest) = cut.split_at(with_calls);
        let calls = first.iter().map(|section| format!("- {}: {}\n", section.id, section.fetch));
        let ids = rest.iter().map(|section| section.id).collect::<Vec<_>>().join(" ");
        format!("## {heading}\n{}{ids}", calls.collect::<String>())
    });
    let notes: Vec<String> = notes.collect();
    let fitting = notes.iter().find(|note| note.chars().count() <= room).or(notes.last());
    shorten(fitting.map_or("", String::as_str), room)
}

/// A section of lines. The two figures are its `share` and its `usual` percentage.
pub fn list_section(
    localizer: Localizer<'_>,
    id: &'static str,
    heading: Message,
    (share, usual): (usize, usize),
    fetch: String,
    lines: impl IntoIterator<Item = String>,
) -> Section {
    let lines = lines.into_iter().filter(|line| !line.is_empty());
    let pieces = lines.map(|line| format!("- {line}\n")).collect();
    let heading = format!("## {}", localizer.say(&heading));
    let fetch = localizer.address_calls(&fetch);
    Section { id, heading, pieces, keep_end: false, share, usual, is_cut: false, fetch }
}

pub enum Text {
    /// A chapter's text. It alone is never redacted, since it must come back whole to be revised.
    Prose(String),
    /// Any other, with what its sentences are about without naming it.
    About { subject: String, text: String },
}

impl Text {
    pub fn as_str(&self) -> &str {
        let (Self::Prose(text) | Self::About { text, .. }) = self;
        text
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::About { subject: String::new(), text }
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// How many characters a reply may have.
pub struct Budget<'a> {
    /// The usual length of a brief.
    pub usual: usize,
    /// That, or what the caller asked for instead.
    pub whole: usize,
    /// The most for the guide's rules.
    pub rules: usize,
    /// What is free in a reply that would usually have this length, besides its notices and status line.
    pub free: Box<dyn Fn(usize) -> usize + 'a>,
}
