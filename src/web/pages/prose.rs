//! A chapter's text, with its findings marked where they stand.

use maud::{Markup, html};

use crate::features::query::FactView;
use crate::prose::{Locator, Span};
use crate::rules::Finding;
use crate::text::Language;
use crate::text::markup::{self, Emphasis, is_scene_break};
use crate::web::context::PageContext;
use crate::web::findings::{Setting, finding};
use crate::web::links::FOUND;
use crate::web::spans::{passage, pieces};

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
        match finding.places(&locator).into_iter().next() {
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
    let (mut start, found) = (0, passage(text, cx.params.find.as_deref()));
    let paragraphs = text.split_inclusive('\n').map(|line| {
        let span = start..start + line.len();
        start = span.end;
        let marks = take_while(&mut placed, |(mark, _)| mark.start < span.end);
        let sources = take_while(&mut anchors, |(at, _)| *at < span.end);
        let found = found.clone().filter(|found| found.start < span.end && span.start < found.end);
        let is_target = found.as_ref().is_some_and(|found| found.start >= span.start);
        let mut spans =
            Vec::from_iter(marks.iter().map(|(span, it)| (span.clone(), it.severity.as_str())));
        if let Some(found) = found {
            spans.retain(|(span, _)| span.end <= found.start || found.end <= span.start);
            spans.push((found, FOUND));
            spans.sort_by_key(|(span, _)| span.start);
        }
        html! {
            @if is_scene_break(line) {
                p .break { (line.trim()) }
            } @else if !line.trim().is_empty() {
                p id=[is_target.then_some(FOUND)] data-prose {
                    @for (_, fact) in sources { span id=(fact_anchor(fact)) {} }
                    (paragraph(text, span, &spans))
                }
            }
            @for (_, found) in marks { (finding(cx, found, Setting::Chapter)) }
        }
    });
    (html! { @for paragraph in paragraphs { (paragraph) } }, unplaced)
}

/// Takes from the start of a sorted list.
fn take_while<'s, T>(rest: &mut &'s [T], is_taken: impl Fn(&T) -> bool) -> &'s [T] {
    rest.split_off(..rest.partition_point(is_taken)).unwrap_or_default()
}

/// The line of `text` at `whole`, without its indent. Each mark has its class. Of marks that overlap, the first is shown.
fn paragraph(text: &str, whole: Span, marks: &[(Span, &str)]) -> Markup {
    let line = text.get(whole.clone()).unwrap_or_default().trim_start();
    let (start, line) = (whole.end - line.len(), line.trim_end());
    let marks = marks.iter().filter_map(|(span, class)| {
        let within = span.start.saturating_sub(start)..span.end.checked_sub(start)?.min(line.len());
        Some((within, *class))
    });
    html! {
        @for (piece, class) in pieces(line, marks) {
            @match class {
                Some(class) => mark .(class) { (emphasised(piece)) },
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
