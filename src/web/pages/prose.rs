//! A chapter's text, with its findings marked where they stand.

use crate::library::{FactView, Finding};
use crate::prose::{Locator, Span};
use crate::web::visit::Visit;
use crate::web::widgets;
use maud::{Markup, html};
use pulldown_cmark::{Event, Parser, Tag};

pub fn fact_anchor(fact: &FactView) -> String {
    format!("fact-{}", fact.id.0)
}

fn is_scene_break(line: &str) -> bool {
    line.chars().count() <= 20
        && line.chars().all(|c| c.is_whitespace() || "*＊-_—─◇◆※·#=".contains(c))
}

/// Returns the text, and the findings that have no place in it.
pub fn marked<'f>(
    visit: &Visit<'_>,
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
    let (mut placed, mut anchors, mut start) = (placed.as_slice(), anchors.as_slice(), 0);
    let paragraphs = text.split_inclusive('\n').map(|line| {
        let span = start..start + line.len();
        start = span.end;
        let own = placed.split_off(..placed.partition_point(|(own, _)| own.start < span.end)).unwrap_or_default();
        let sources = anchors.split_off(..anchors.partition_point(|(at, _)| *at < span.end)).unwrap_or_default();
        html! {
            @if line.trim().is_empty() {} @else if is_scene_break(line) { p .break { (line.trim()) } } @else {
                p { @for (_, fact) in sources { span id=(fact_anchor(fact)) {} } (paragraph(text, span, own)) }
            }
            @for (_, finding) in own { (widgets::finding(visit, finding, true)) }
        }
    });
    (html! { @for own in paragraphs { (own) } }, unplaced)
}

/// Of marks that overlap, the first is shown.
fn paragraph(text: &str, whole: Span, marks: &[(Span, &Finding)]) -> Markup {
    let line = &text[whole.clone()];
    let (mut at, end) = (whole.end - line.trim_start().len(), whole.start + line.trim_end().len());
    let mut parts = Vec::new();
    for (span, finding) in marks {
        if let Some((before, marked)) =
            text.get(at..span.start).zip(text.get(span.start..span.end.min(end)))
        {
            parts.push(html! { (emphasised(before)) mark .(finding.severity.as_str()) { (emphasised(marked)) } });
            at = span.end.min(end);
        }
    }
    html! { @for part in parts { (part) } (emphasised(text.get(at..end).unwrap_or_default())) }
}

/// Of Markdown, prose has only emphasis: a line that starts with a dash or a number is no list.
fn emphasised(text: &str) -> Markup {
    let (mut at, mut parts) = (0, Vec::new());
    for (event, span) in Parser::new(text).into_offset_iter() {
        let marks = match event {
            Event::Start(Tag::Emphasis) => 1,
            Event::Start(Tag::Strong) => 2,
            _ => continue,
        };
        let inner = text.get(span.start + marks..span.end.saturating_sub(marks));
        if let Some((before, inner)) = text.get(at..span.start).zip(inner) {
            parts.push(
                html! { (before) @if marks == 1 { em { (inner) } } @else { strong { (inner) } } },
            );
            at = span.end;
        }
    }
    html! { @for part in parts { (part) } (text.get(at..).unwrap_or_default()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn emphasis_is_shown_and_nothing_else_is_markup() {
        let shown = emphasised("1. *<b>* 他**来**了, 2 * 3").into_string();
        assert_eq!(shown, "1. <em>&lt;b&gt;</em> 他<strong>来</strong>了, 2 * 3");
    }
}
