//! The last cover over a page: whatever its code wrote, no block of text gives a hidden secret away.

use maud::{Markup, PreEscaped, Render};
use percent_encoding::percent_decode_str;
use quick_xml::escape::unescape;

use crate::i18n::Redactor;

/// Ends the tag of a block of prose, which readers see anyway. No attribute's value can imitate it.
const PROSE: &str = " data-prose>";
const INLINE: [&str; 9] = ["a", "span", "strong", "em", "mark", "code", "time", "del", "ins"];
/// Each says what follows is about, until the next of its rank or a higher one.
const HEADINGS: [&str; 8] = ["h1", "h2", "h3", "h4", "h5", "h6", "summary", "dt"];
/// Their parts are about each other.
const ROWS: [&str; 2] = ["li", "tr"];
/// What is said inside one ends with it.
const CONTAINERS: [&str; 6] = ["li", "tr", "article", "details", "dl", "section"];

/// A tag, and the text that follows it.
struct Piece<'h> {
    tag: &'h str,
    text: String,
}

impl<'h> Piece<'h> {
    /// With a slash, if it closes an element.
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
    /// By rank. Each includes those before it.
    subjects: Vec<(usize, String)>,
    is_row: bool,
}

/// A block is read under its headings and with its row, as a card's role is read beside its name.
pub fn covered(markup: &Markup, redactor: &Redactor) -> Markup {
    if redactor.is_empty() {
        return markup.clone();
    }
    let (mut pieces, mut page) = (pieces(&markup.0), String::new());
    let (mut context, mut outer) = (Context::default(), Vec::new());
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
            // The address of a setting or a person has the name that was covered.
            let is_telling = tag.starts_with("<a ")
                && text.contains(Redactor::MARK)
                && redactor.gives_away("", &percent_decode_str(tag).decode_utf8_lossy());
            page.push_str(if is_telling { "<a>" } else { tag });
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
