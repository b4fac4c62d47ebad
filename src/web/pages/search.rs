//! Finding a passage.

use crate::library::{Hit, Result, Search, Target};
use crate::msg;
use crate::story::SourceKind;
use crate::text::{fold_in_place, shorten};
use crate::web::layout::{Tab, problem};
use crate::web::links::Link;
use crate::web::visit::{Outcome, Visit};
use crate::web::widgets::{choices, empty, search_box};
use maud::{Markup, html};

const HITS: usize = 30;
const LONGEST_QUERY: usize = 1000;

pub fn show(visit: &mut Visit<'_>) -> Result<Outcome> {
    let sources =
        Vec::from_iter(visit.params.show.as_ref().and_then(|own| own.parse::<SourceKind>().ok()));
    let search = visit.params.q.as_ref().map(|query| Search {
        query: shorten(query, LONGEST_QUERY),
        sources,
        ranges: None,
        as_of: None,
        pov: None,
        limit: HITS,
    });
    visit.book(|_| Ok(()))?;
    let found = search.as_ref().map(|search| {
        let meaning = visit.library.meaning_of(&search.query, &mut visit.report);
        visit.book(|book| book.search(search, &meaning))
    });
    let filters = [
        ("all", msg!("web-all")),
        ("prose", msg!("web-prose")),
        ("outline", msg!("web-outlines")),
        ("setting", msg!("web-settings")),
        ("card", msg!("web-cards")),
    ];
    let body = html! {
        h1 { (visit.say(Tab::Search.label())) }
        (search_box(visit, msg!("web-search-for")))
        @match search.zip(found) {
            None => (empty(visit, msg!("web-search-help"))),
            Some((_, Err(refusal))) => (problem(visit, &refusal)),
            Some((search, Ok(found))) => {
                (choices(visit, &filters))
                @if found.hits.is_empty() { (empty(visit, msg!("web-no-match"))) }
                ol .hits { @for hit in &found.hits { li {
                    @match link(visit, hit) { Some(link) => a .sentence href=(link) { (visit.say(hit.label.clone())) }, None => strong { (visit.say(hit.label.clone())) } }
                    p lang=(visit.book_language().to_string()) { (highlighted(&visit.say(&hit.text), &search.query)) }
                } } }
                @if found.has_more { p .muted { (visit.say(msg!("web-more-hits"))) } }
            }
        }
    };
    visit.tab(Tab::Search, body)
}

fn link(visit: &Visit<'_>, hit: &Hit) -> Option<Link> {
    match &hit.document {
        Some(Target::Committed(_)) | None => {
            hit.chapter.as_ref().map(|own| visit.link("").chapter(own))
        }
        Some(target) => Some(visit.link("/document").about(target)),
    }
}

fn highlighted(text: &str, query: &str) -> Markup {
    let (folded, query) = (fold_in_place(text), fold_in_place(query));
    let words = query.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1).take(20);
    let mut spans: Vec<_> = words
        .flat_map(|word| folded.match_indices(word).map(|(at, word)| at..at + word.len()))
        .collect();
    spans.sort_by_key(|span| span.start);
    let (mut parts, mut at) = (Vec::new(), 0);
    for span in spans {
        if let Some((before, word)) = text.get(at..span.start).zip(text.get(span.clone())) {
            parts.push(html! { (before) mark { (word) } });
            at = span.end;
        }
    }
    html! { @for part in parts { (part) } (text.get(at..).unwrap_or_default()) }
}
