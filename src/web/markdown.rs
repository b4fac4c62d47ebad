//! Renders an outline or a setting. HTML in it is shown as text, and links and images are disabled.

use maud::{Markup, PreEscaped};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

use super::links::FOUND;
use crate::prose::Span;

/// The page has the only `h1`.
fn lower(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from(level as usize + 1).unwrap_or(level)
}

/// The runs of text that overlap `found` are marked.
pub fn render(text: &str, found: Option<Span>) -> Markup {
    let mut targets = Vec::new();
    let mut id = Some(FOUND);
    let parser = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let is_found =
        |span: &Span| found.as_ref().is_some_and(|it| it.start < span.end && span.start < it.end);
    let events = parser.into_offset_iter().map(|(event, span)| match event {
        Event::Text(text) if is_found(&span) => {
            let marked = maud::html! { mark .found id=[id.take()] { (text) } };
            Event::InlineHtml(marked.into_string().into())
        }
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            targets.push(dest_url);
            Event::Text("".into())
        }
        Event::End(TagEnd::Link | TagEnd::Image) => {
            Event::Text(targets.pop().map(|url| format!(" ({url})")).unwrap_or_default().into())
        }
        Event::Start(Tag::Heading { level, .. }) => Event::Start(Tag::Heading {
            level: lower(level),
            id: None,
            classes: Vec::new(),
            attrs: Vec::new(),
        }),
        Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
        // Alignment would be an inline style, which the policy forbids.
        Event::Start(Tag::Table(columns)) => {
            Event::Start(Tag::Table(vec![pulldown_cmark::Alignment::None; columns.len()]))
        }
        Event::SoftBreak => Event::HardBreak,
        event => event,
    });
    let mut markup = String::new();
    html::push_html(&mut markup, events);
    PreEscaped(markup)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_rendered_and_nothing_else() {
        let text = "# A\n*b* <img src=x onerror=y>\n[c](javascript:d) ![e](http://f/g)\n\n<script>h</script>";
        let expected = "<h2>A</h2>\n<p><em>b</em> &lt;img src=x onerror=y&gt;<br />\nc (javascript:d) e (http://f/g)</p>\n<p>&lt;script&gt;h&lt;/script&gt;</p>\n";
        assert_eq!(render(text, None).into_string(), expected);
    }
}
