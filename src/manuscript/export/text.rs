//! TXT and Markdown. Their signs are invisible characters, so a file has them only if it needs them.

use super::Edition;
use super::sections::{Paragraph, Section, covering, reads_as_structure};
use crate::manuscript::lines::GUARD;
use crate::manuscript::markdown::escape;
use crate::manuscript::typography::unbroken;
use crate::manuscript::{Manuscript, Reading, Source, read};
use crate::story::{Division, Tier};

/// A book as a file is to show it.
struct Layout<'s, 'e> {
    title: String,
    sections: &'s [Section<'e>],
    has_signs: bool,
}

pub fn plain(edition: &Edition) -> Vec<u8> {
    checked(edition, "book.txt", |layout| {
        // A file's first bytes also tell its format.
        let title = &layout.title;
        let is_odd =
            reads_as_structure(title) || title.starts_with(|c: char| c.is_ascii_punctuation());
        let mut file = String::from_iter(guard(title, layout.has_signs && is_odd)) + title + "\n";
        for (section, heading) in layout.headings() {
            file.extend(["\n\n", &heading, "\n"]);
            for Paragraph { text, gap, needs_guard } in section.paragraphs() {
                file.extend(std::iter::repeat_n('\n', gap).chain(guard(text, needs_guard)));
                file.extend([text, "\n"]);
            }
        }
        file
    })
}

pub fn markdown(edition: &Edition) -> Vec<u8> {
    checked(edition, "book.md", |layout| {
        let mut file = format!("# {}", escape(&layout.title));
        for (section, heading) in layout.headings() {
            file.extend(["\n\n", &"#".repeat(section.level + 1), " ", &escape(&heading)]);
            for Paragraph { text, gap, needs_guard } in section.paragraphs() {
                // Without the two spaces, a line would run into the next.
                file.push_str(if gap == 0 { "  \n" } else { "\n" });
                file.extend(std::iter::repeat_n('\n', gap).chain(guard(text, needs_guard)));
                file.push_str(&escape(text));
            }
        }
        file + "\n"
    })
}

fn guard(text: &str, is_needed: bool) -> Option<char> {
    (is_needed || text.starts_with(GUARD)).then_some(GUARD)
}

/// Imports the file as it is without signs, since only that tells whether it needs any.
fn checked(edition: &Edition, name: &str, write: impl Fn(&Layout<'_, '_>) -> String) -> Vec<u8> {
    let sections = &edition.sections();
    let layout = Layout { title: unbroken(&edition.meta.title), sections, has_signs: false };
    let trial = Source::File { name, bytes: write(&layout).into_bytes() };
    let is_faithful = read(trial, &Reading::default()).is_ok_and(|book| is_same(&book, edition));
    write(&Layout { has_signs: !is_faithful, ..layout }).into_bytes()
}

fn is_same(book: &Manuscript, edition: &Edition) -> bool {
    let title = |own: &Option<String>| unbroken(own.as_deref().unwrap_or_default());
    let above = |divisions: &[Division], chapter: u32| {
        [Tier::Part, Tier::Volume].map(|tier| {
            covering(divisions, tier, chapter).map(|own| (own.number, title(&own.title)))
        })
    };
    title(&book.title) == unbroken(&edition.meta.title)
        && book.pieces.len() == edition.chapters.len()
        && book.pieces.iter().zip(&edition.chapters).all(|(piece, own)| {
            (&piece.name, &piece.text) == (&own.name, &own.text)
                && title(&piece.title) == title(&own.head.title)
                && own.name.number().is_none_or(|number| {
                    above(&book.divisions, number) == above(&edition.divisions, number)
                })
        })
}

impl<'s, 'e> Layout<'s, 'e> {
    /// One stated heading has the whole file read exactly, so the first stands in if no other is odd.
    fn headings(&self) -> impl Iterator<Item = (&'s Section<'e>, String)> {
        let (has_signs, has_odd) =
            (self.has_signs, self.sections.iter().any(|own| !own.is_standard));
        self.sections.iter().enumerate().map(move |(index, own)| {
            let is_stated = has_signs && if has_odd { !own.is_standard } else { index == 0 };
            let signs: String =
                own.signs.iter().filter(|_| is_stated).map(|own| own.text()).collect();
            (own, format!("{}{signs}{}", own.label, own.rest))
        })
    }
}
