//! TXT and Markdown.

use super::{Edition, Paragraph, reads_as_structure};
use crate::manuscript::heading::{Form, Heading};
use crate::manuscript::lines::GUARD;
use crate::manuscript::markdown::escape;
use crate::text::{Language, one_line};

fn guard(text: &str, is_needed: bool) -> Option<char> {
    (is_needed || text.starts_with(GUARD)).then_some(GUARD)
}

pub fn plain(edition: &Edition) -> String {
    let title = one_line(&edition.meta.title);
    let mut file = String::from_iter(guard(&title, reads_as_structure(&title))) + &title + "\n";
    for section in edition.sections() {
        // With no markup, a label of the author's own would read as the last line of the chapter before.
        let is_known =
            Heading::read(&section.heading, None).is_some_and(|own| own.form <= Form::Glued);
        let extra =
            if edition.meta.language == Language::English { "Extra: " } else { "番外：" };
        file.extend(["\n\n", if is_known { "" } else { extra }, &section.heading, "\n"]);
        for Paragraph { text, gap, needs_guard } in section.paragraphs() {
            file.extend(std::iter::repeat_n('\n', gap).chain(guard(text, needs_guard)));
            file.extend([text, "\n"]);
        }
    }
    file
}

pub fn markdown(edition: &Edition) -> String {
    let title = one_line(&edition.meta.title);
    let mut file = format!(
        "# {}{}",
        String::from_iter(guard(&title, reads_as_structure(&title))),
        escape(&title)
    );
    for section in edition.sections() {
        file.extend(["\n\n", &"#".repeat(section.level + 1), " ", &escape(&section.heading)]);
        for Paragraph { text, gap, needs_guard } in section.paragraphs() {
            // Without the two spaces, a line would run into the next.
            file.push_str(if gap == 0 { "  \n" } else { "\n" });
            file.extend(std::iter::repeat_n('\n', gap).chain(guard(text, needs_guard)));
            file.push_str(&escape(text));
        }
    }
    file + "\n"
}
