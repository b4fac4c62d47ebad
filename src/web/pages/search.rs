//! Finding a passage.

use std::cmp::Reverse;

use maud::{Markup, html};

use crate::features::dashboard;
use crate::features::documents::Target;
use crate::features::search::{self, Hit, Search};
use crate::library::Result;
use crate::msg;
use crate::prose::{Span, sentence_spans};
use crate::story::{LAST_CHAPTER, SourceKind};
use crate::text::{fold_in_place, shorten};
use crate::web::as_of::Slider;
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::links::Link;
use crate::web::spans::pieces;
use crate::web::widgets::{MAX_QUERY_LEN, choices, empty, problem, search_box};

const HITS_PER_PAGE: usize = 30;
const MAX_MARKED_WORDS: usize = 20;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let sources =
        Vec::from_iter(cx.params.show.as_ref().and_then(|kind| kind.parse::<SourceKind>().ok()));
    // A missing book is refused before its query goes to the embeddings endpoint.
    let reach = cx.read_as_of(|_, reach| Ok(reach))?;
    let page = cx.params.page.unwrap_or(1).clamp(1, LAST_CHAPTER as usize / HITS_PER_PAGE);
    let search = cx.params.q.as_ref().map(|query| Search {
        query: shorten(query, MAX_QUERY_LEN),
        sources,
        ranges: None,
        as_of: reach.limit(),
        pov: None,
        limit: page * HITS_PER_PAGE,
    });
    let found = search.as_ref().map(|search| {
        let (engine, caller) = (&cx.library.engine, cx.caller()?);
        let meaning = search::meaning_of(engine, &caller, &search.query, &mut cx.call);
        cx.read_as_of(|book, reach| dashboard::search_within(book, search, &meaning, reach))
    });
    let mut filters = vec![
        ("all", msg!("web-all")),
        ("prose", msg!("web-prose")),
        ("outline", msg!("web-outlines")),
        ("setting", msg!("web-settings")),
        ("card", msg!("web-cards")),
    ];
    filters.retain(|(kind, _)| *kind != "setting" || !reach.is_past());
    let body = html! {
        h1 { (cx.say(Tab::Search.label())) }
        (search_box(cx, msg!("web-search-for")))
        @match search.zip(found) {
            None => (empty(cx, msg!("web-search-help"))),
            Some((_, Err(error))) => (problem(cx, &error)),
            Some((search, Ok(found))) => {
                (choices(cx, &filters))
                @if found.hits.is_empty() { (empty(cx, msg!("web-no-match"))) }
                @let page = page.min(found.hits.len().div_ceil(HITS_PER_PAGE)).max(1);
                ol .hits {
                    @for hit in found.hits.iter().skip((page - 1) * HITS_PER_PAGE) {
                        li {
                            @match link(cx, hit, &search.query) {
                                Some(link) => a .sentence href=(link) {
                                    (cx.say(hit.label.clone()))
                                },
                                None => strong { (cx.say(hit.label.clone())) }
                            }
                            p lang=(cx.book_language().to_string()) {
                                (passage(&cx.localizer().redact(&hit.text), &search.query))
                            }
                        }
                    }
                }
                @let to = |page: usize| cx.url.clone().with("page", page);
                div .pager {
                    @if page > 1 { a rel="prev" href=(to(page - 1)) { (cx.say(msg!("web-previous-page"))) } }
                    @if found.has_more { a rel="next" href=(to(page + 1)) { (cx.say(msg!("web-next-page"))) } }
                }
            }
        }
    };
    cx.tab_with_slider(Tab::Search, Slider::Always, body)
}

fn link(cx: &PageContext<'_>, hit: &Hit, query: &str) -> Option<Link> {
    let page = match &hit.document {
        None => return hit.chapter.as_ref().map(|name| cx.link_to_chapter(name).at("facts")),
        Some(Target::Committed(name)) => cx.link_to_chapter(name),
        Some(Target::Text(name)) => cx.link_to_chapter(name).with("draft", true),
        Some(target) => cx.link("/document").with_document(target),
    };
    Some(page.with_passage(from_best_sentence(&cx.localizer().redact(&hit.text), query)))
}

/// `text` from the first of the sentences that have the most words of the query.
fn from_best_sentence<'t>(text: &'t str, query: &str) -> &'t str {
    let (folded, query) = (fold_in_place(text), fold_in_place(query));
    let count = |sentence: &Span| {
        words(&query).filter(|word| folded[sentence.clone()].contains(word)).count()
    };
    let best = sentence_spans(text).min_by_key(|sentence| Reverse(count(sentence)));
    text[best.map_or(0, |best| best.start)..].trim_start_matches('…')
}

fn words(query: &str) -> impl Iterator<Item = &str> {
    // In bytes: one Latin letter is too little to mark, and one Chinese character is not.
    query.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1).take(MAX_MARKED_WORDS)
}

/// Keeps the lines apart, since those of an outline are often a list.
fn passage(text: &str, query: &str) -> Markup {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    html! {
        @for (index, line) in lines.enumerate() {
            @if index > 0 { br; }
            (highlighted(line, query))
        }
    }
}

fn highlighted(text: &str, query: &str) -> Markup {
    let (folded, query) = (fold_in_place(text), fold_in_place(query));
    let mut spans: Vec<_> = words(&query)
        .flat_map(|word| folded.match_indices(word).map(|(at, word)| (at..at + word.len(), ())))
        .collect();
    spans.sort_by_key(|(span, ())| span.start);
    html! {
        @for (piece, found) in pieces(text, spans) {
            @if found.is_some() { mark { (piece) } } @else { (piece) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_keeps_its_lines_and_stays_text() {
        let shown = passage("- The Bell rings\n\n- <b> a 灯\n", "bell a 灯").into_string();
        assert_eq!(shown, "- The <mark>Bell</mark> rings<br>- &lt;b&gt; a <mark>灯</mark>");
    }
}
