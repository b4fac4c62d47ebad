//! A chapter's text, with its findings marked where they stand.

use maud::{Markup, html};

use crate::features::query::FactView;
use crate::prose::{Locator, Span};
use crate::rules::Finding;
use crate::text::Language;
use crate::text::markup::{self, Emphasis, is_scene_break};
use crate::web::context::PageContext;
use crate::web::spans::pieces;
use crate::web::widgets;

pub fn fact_anchor(fact: &FactView) -> String {
    format!("fact-{}", fact.id.0)
}

/// Returns the text, and the findings that have no place in it.
pub fn marked<'f>(
    cx: &PageContext<'_>,
    text: &str,
    findings: &'f [Finding],
    facts: &[FactView],
) -> (Markup, Vec<&'f Finding>) {
    let locator = Locator::new(text);
    let (mut placed, mut unplaced) = (Vec::<(Span, &Finding)>::new(), Vec::new());
    for finding in findings {
        match locator.find(&finding.quote.whole) {
            Some(span) => placed.push((span, finding)),
            None => unplaced.push(finding),
        }
    }
    placed.sort_by_key(|(span, finding)| (span.start, finding.severity));
    let mut anchors: Vec<_> = facts
        .iter()
        .filter_map(|fact| Some((locator.find(fact.evidence.as_ref()?)?.start, fact)))
        .collect();
    anchors.sort_by_key(|(at, _)| *at);
    let (mut placed, mut anchors) = (placed.as_slice(), anchors.as_slice());
    let mut start = 0;
    let paragraphs = text.split_inclusive('\n').map(|line| {
        let span = start..start + line.len();
        start = span.end;
        let marks = take_while(&mut placed, |(mark, _)| mark.start < span.end);
        let sources = take_while(&mut anchors, |(at, _)| *at < span.end);
        html! {
            @if is_scene_break(line) {
                p .break { (line.trim()) }
            } @else if !line.trim().is_empty() {
                p data-prose {
                    @for (_, fact) in sources { span id=(fact_anchor(fact)) {} }
                    (paragraph(text, span, marks))
                }
            }
            @for (_, finding) in marks { (widgets::finding(cx, finding, true)) }
        }
    });
    (html! { @for paragraph in paragraphs { (paragraph) } }, unplaced)
}

/// Takes from the start of a sorted list.
fn take_while<'s, T>(rest: &mut &'s [T], is_taken: impl Fn(&T) -> bool) -> &'s [T] {
    rest.split_off(..rest.partition_point(is_taken)).unwrap_or_default()
}

/// The line of `text` at `whole`, without its indent. Of marks that overlap, the first is shown.
fn paragraph(text: &str, whole: Span, marks: &[(Span, &Finding)]) -> Markup {
    let line = text.get(whole.clone()).unwrap_or_default().trim_start();
    let (start, line) = (whole.end - line.len(), line.trim_end());
    let marks = marks.iter().filter_map(|(span, finding)| {
        let within = span.start.checked_sub(start)?..span.end.checked_sub(start)?.min(line.len());
        Some((within, finding.severity))
    });
    html! {
        @for (piece, severity) in pieces(line, marks) {
            @match severity {
                Some(severity) => mark .(severity.as_str()) { (emphasised(piece)) },
                None => (emphasised(piece)),
            }
        }
    }
}

/// Emphasis is the only Markdown in prose. A line that starts with a dash or a number is not a list.
fn emphasised(text: &str) -> Markup {
    html! {
        @for run in markup::read_inline(text, Language::guess(text)) {
            @match (run.emphasis.contains(Emphasis::Bold), run.emphasis.contains(Emphasis::Italic)) {
                _ if run.emphasis.contains(Emphasis::Struck) => s { (run.typed()) },
                (true, true) => strong { em { (run.typed()) } },
                (true, false) => strong { (run.typed()) },
                (false, true) => em { (run.typed()) },
                (false, false) => (run.typed()),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn emphasis_is_shown_and_nothing_else_is_markup() {
        let shown = emphasised("1. *go* <b> 他**来**了, 2 * 3").into_string();
        assert_eq!(shown, "1. <em>go</em> &lt;b&gt; 他<strong>来</strong>了, 2 * 3");
    }
}
