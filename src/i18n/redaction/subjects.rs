//! Tracks the headings and list entries that give a line of Markdown its subject.

use super::Redactor;
use crate::prose::{Headings, sentences};

/// The headings and list entries that are open at a line.
#[derive(Default)]
pub struct Subjects<'t> {
    headings: Headings<'t>,
    /// Each with its depth, the outermost first. The last is the line that was read last.
    entries: Vec<(usize, &'t str)>,
}

impl<'t> Subjects<'t> {
    pub fn read(&mut self, line: &'t str) {
        if line.trim().is_empty() {
            return;
        }
        if self.headings.read(line) {
            self.entries.clear();
            return;
        }
        let (marker, entry) = split_marker(line.trim_end());
        let first = entry.split(Redactor::FIELD_SEPARATOR).next().unwrap_or_default();
        // A plain paragraph is not what the list after it is about.
        let is_subject =
            !marker.is_empty() || first.starts_with("**") || first.ends_with([':', '：']);
        let indent = marker.len() - marker.trim_start().len();
        let depth = indent + usize::from(!marker.is_empty());
        self.entries.retain(|(outer, _)| *outer < depth);
        self.entries.push((depth, if is_subject && is_phrase(first) { first } else { "" }));
    }

    /// The subjects above the line that was read last, in a document about `subject`.
    pub fn above_last(&self, subject: &'t str) -> Vec<&'t str> {
        let mut all = self.all(subject);
        all.truncate(all.len() - usize::from(!self.entries.is_empty()));
        all
    }

    /// Every subject that could apply to the next line.
    pub fn all(&self, subject: &'t str) -> Vec<&'t str> {
        let entries = self.entries.iter().map(|(_, entry)| *entry);
        self.headings.under(subject).into_iter().chain(entries).collect()
    }
}

/// A line's indent and bullet, and the rest.
pub fn split_marker(line: &str) -> (&str, &str) {
    let rest = line.trim_start_matches([' ', '\t']);
    let bullet = ["- ", "* ", "+ "].iter().find_map(|bullet| rest.strip_prefix(bullet));
    line.split_at(line.len() - bullet.unwrap_or(rest).len())
}

/// Whether no sentence ends in `text`, as in a name or a title.
pub fn is_phrase(text: &str) -> bool {
    sentences(&[text, " "].concat()).nth(1).is_none()
}
