//! Redacts a finished page, so that no hidden secret gets out whatever the page's code wrote.

use maud::{Markup, PreEscaped, Render};
use percent_encoding::percent_decode_str;
use quick_xml::escape::unescape;

use crate::i18n::Redactor;

/// Ends the opening tag of a block of prose, which is not redacted. No attribute value can imitate it.
const PROSE: &str = " data-prose>";
const INLINE: [&str; 9] = ["a", "span", "strong", "em", "mark", "code", "time", "del", "ins"];
/// A heading is the subject of what follows, up to the next heading of the same or a higher rank.
const HEADINGS: [&str; 8] = ["h1", "h2", "h3", "h4", "h5", "h6", "summary", "dt"];
/// Each part of a row is a subject of the later parts.
const ROWS: [&str; 2] = ["li", "tr"];
/// A subject that starts inside one of these ends with it.
const CONTAINERS: [&str; 6] = ["li", "tr", "article", "details", "dl", "section"];

/// A tag, and the text that follows it.
struct Piece<'h> {
    tag: &'h str,
    text: String,
}

impl<'h> Piece<'h> {
    /// The tag's name, with a leading slash if it closes an element.
    fn name(&self) -> &'h str {
        self.tag.split([' ', '>']).next().unwrap_or_default().trim_start_matches('<')
    }

    fn is_inline(&self) -> bool {
        INLINE.contains(&self.name().trim_start_matches('/'))
    }
}

/// What the text at some point of a page is about.
#[derive(Clone, Default)]
struct Context {
    /// Each subject with its heading's rank. A subject includes those before it.
    subjects: Vec<(usize, String)>,
    is_row: bool,
}

/// Checks each block together with its headings and its row, since a name there may complete a secret.
pub fn redact_page(markup: &Markup, redactor: &Redactor) -> Markup {
    if redactor.is_empty() {
        return markup.clone();
    }
    let mut pieces = pieces(&markup.0);
    let mut page = String::new();
    let mut context = Context::default();
    let mut outer = Vec::new();
    for block in pieces.chunk_by_mut(|_, next| next.is_inline()) {
        let Some((name, tag)) = block.first().map(|first| (first.name(), first.tag)) else {
            continue;
        };
        if CONTAINERS.contains(&name) {
            outer.push(context.clone());
            context.is_row = ROWS.contains(&name);
        } else if name.strip_prefix('/').is_some_and(|name| CONTAINERS.contains(&name)) {
            context = outer.pop().unwrap_or_default();
        }
        let rank = HEADINGS.iter().position(|heading| *heading == name);
        context.subjects.retain(|(above, _)| rank.is_none_or(|rank| *above < rank));
        if !tag.ends_with(PROSE) {
            let about = context.subjects.last().map_or("", |(_, subject)| subject);
            let subject = redact_block(block, about, redactor);
            let rank = rank.or(context.is_row.then_some(HEADINGS.len()));
            context.subjects.extend(rank.map(|rank| (rank, subject)));
        }
        for Piece { tag, text } in block {
            // The link to a setting or a character would reveal the name that was redacted.
            let reveals_name = tag.starts_with("<a ")
                && text.contains(Redactor::MARK)
                && redactor.gives_away("", &percent_decode_str(tag).decode_utf8_lossy());
            page.push_str(if reveals_name { "<a>" } else { tag });
            text.render_to(&mut page);
        }
    }
    PreEscaped(page)
}

/// The markup is our own, in which `<` and `>` are escaped everywhere but around a tag.
fn pieces(mut html: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while !html.is_empty() {
        let tag_end = if html.starts_with('<') { html.find('>').map(|at| at + 1) } else { Some(0) };
        let (tag, rest) = html.split_at(tag_end.unwrap_or(html.len()));
        let (text, rest) = rest.split_at(rest.find('<').unwrap_or(rest.len()));
        pieces.push(Piece { tag, text: unescape(text).unwrap_or(text.into()).into_owned() });
        html = rest;
    }
    pieces
}

/// Returns what the block is about.
fn redact_block(block: &mut [Piece<'_>], about: &str, redactor: &Redactor) -> String {
    let texts = block.iter_mut().map(|piece| &mut piece.text);
    let mut texts: Vec<_> = texts.filter(|text| !text.trim().is_empty()).collect();
    let subject = redactor.redact_fields(about, texts.iter_mut().map(|text| &mut **text));
    // Emphasis or a highlight may cut a sentence, or a word, in two.
    let mut whole: String = texts.iter().map(|text| text.as_str()).collect();
    if texts.len() > 1 && redactor.gives_away(about, &whole) {
        let before = whole.clone();
        redactor.redact_fields(about, [&mut whole]);
        if whole != before {
            texts.into_iter().for_each(|text| *text = std::mem::take(&mut whole));
        }
    }
    subject
}
