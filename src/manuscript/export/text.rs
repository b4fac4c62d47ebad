//! TXT and Markdown.

use super::Edition;
use super::sections::Paragraph;
use crate::manuscript::markdown::escape;
use crate::manuscript::typography::unbroken;

pub fn plain(edition: &Edition) -> Vec<u8> {
    let mut file = unbroken(&edition.meta.title) + "\n";
    for section in edition.sections() {
        file.extend(["\n\n", &section.heading, "\n"]);
        for Paragraph { text, gap } in section.paragraphs() {
            file.extend([&"\n".repeat(gap), text, "\n"]);
        }
    }
    file.into_bytes()
}

pub fn markdown(edition: &Edition) -> Vec<u8> {
    let mut file = format!("# {}", escape(&unbroken(&edition.meta.title)));
    for section in edition.sections() {
        file.extend(["\n\n", &"#".repeat(section.level + 1), " ", &escape(&section.heading)]);
        for Paragraph { text, gap } in section.paragraphs() {
            // Without the two spaces, a line would run into the next.
            file.push_str(if gap == 0 { "  \n" } else { "\n" });
            file.extend(["\n".repeat(gap), escape(text)]);
        }
    }
    (file + "\n").into_bytes()
}
