//! TXT, which has no marks and so can be pasted into a publishing site, and Markdown.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::Edition;
use crate::manuscript::markdown::escape;
use crate::text::markup::{Emphasis, Kind, Line, Run, to_markdown, typed};

pub fn plain(edition: &Edition) -> Vec<u8> {
    let mut file = typed(&edition.title()) + "\n";
    for section in edition.sections() {
        file.extend(["\n\n", &typed(&section.heading), "\n"]);
        for Line { gap, runs, .. } in section.lines() {
            file.extend([&"\n".repeat(gap), &typed(&runs), "\n"]);
        }
    }
    file.into_bytes()
}

pub fn markdown(edition: &Edition) -> Vec<u8> {
    let mut file = format!("# {}", escaped(edition.title()));
    for section in edition.sections() {
        let lines = section.lines();
        let mut above = Kind::Prose;
        file.extend(["\n\n", &"#".repeat(section.level + 1), " ", &escaped(section.heading)]);
        for Line { kind, gap, mut runs } in lines {
            // Without a blank line, a rule would underline the line above, and a quote take in the next.
            let stands_apart = std::mem::replace(&mut above, kind) != kind && kind != Kind::Item;
            let gap = gap.max(stands_apart.into());
            // Without the two spaces, a line would run into the next.
            file.push_str(if gap == 0 { "  \n" } else { "\n" });
            file.push_str(&"\n".repeat(gap));
            file += &match kind {
                Kind::SceneBreak if super::is_rule(&runs) => typed(&runs).trim().to_owned(),
                Kind::Quote => format!("> {}", escaped(runs)),
                // A heading of its own would start a chapter.
                Kind::Heading => {
                    runs.iter_mut().for_each(|run| run.emphasis |= Emphasis::Bold);
                    escaped(runs)
                }
                _ => escaped(runs),
            };
        }
    }
    (file + "\n").into_bytes()
}

/// The line as Markdown, with text that looks like markup escaped.
fn escaped(mut runs: Vec<Run>) -> String {
    const MARKS: [char; 4] = ['*', '_', '~', '`'];
    let text = typed(&runs);
    let is_marked = |event: Event<'_>| {
        matches!(
            event,
            Event::Code(_) | Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough)
        )
    };
    let is_misread = text.contains(MARKS)
        && (runs.iter().any(|run| !run.emphasis.is_empty())
            || Parser::new_ext(text.trim(), Options::ENABLE_STRIKETHROUGH).any(is_marked));
    for run in &mut runs {
        run.text = escape(&run.text);
        for mark in MARKS.into_iter().filter(|_| is_misread) {
            let with_backslash = format!("\\{mark}");
            run.text =
                run.text.replace(&with_backslash, &mark.to_string()).replace(mark, &with_backslash);
        }
    }
    to_markdown(&runs)
}
