//! Who stands how to whom, among those who are seen most.

use std::f64::consts::TAU;

use maud::{Markup, html};

use super::cast::heading;
use crate::features::dashboard::{self, Paging};
use crate::features::query::CharacterView;
use crate::library::Result;
use crate::msg;
use crate::story::Status;
use crate::text::{is_cjk, shorten};
use crate::web::as_of::Slider;
use crate::web::layout::Tab;
use crate::web::visit::{Outcome, PageContext};
use crate::web::widgets::empty;

const CONSIDERED: usize = 40;
/// As many as can be read around one ring on a phone.
const MAX_DRAWN: usize = 13;
const MAX_BONDS_EACH: usize = 12;
const CENTRE: (f64, f64) = (200.0, 180.0);
const RADII: (f64, f64) = (148.0, 140.0);

pub fn show(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let (cast, _) = visit
        .reading(|reading| dashboard::cast(reading, None, Paging { page: 1, size: CONSIDERED }))?;
    let cards: Vec<_> = cast.items.iter().map(|own| &own.card).collect();
    let names = |card: &CharacterView, other: &CharacterView| {
        card.relationships.iter().any(|bond| bond.name == other.name)
    };
    let is_tied =
        |card: &&CharacterView| cards.iter().any(|other| names(card, other) || names(other, card));
    let drawn: Vec<_> = cards.iter().copied().filter(is_tied).take(MAX_DRAWN).collect();
    let bonds = cards.iter().flat_map(|card| {
        card.relationships.iter().take(MAX_BONDS_EACH).map(move |bond| (card, bond))
    });
    let content = html! {
        @if cards.iter().all(|card| card.relationships.is_empty()) {
            (empty(visit, msg!("web-no-relationships")))
        }
        @if !drawn.is_empty() { (graph(visit, &drawn)) }
        @if cast.total > MAX_DRAWN { p .small.muted { (visit.say(msg!("web-graph-limited"))) } }
        ul .rows {
            @for (card, bond) in bonds {
                li {
                    span {
                        a href=(visit.link_to_person(&card.name)) { (visit.say(&card.name)) }
                        " → "
                        a href=(visit.link_to_person(&bond.name)) { (visit.say(&bond.name)) }
                    }
                    span .muted { (visit.say_any(&bond.dynamic)) }
                }
            }
        }
    };
    visit.dated_tab(Tab::Characters, Slider::Always, html! { (heading(visit, true)) (content) })
}

/// The first is in the middle, and the others around. A closer bond is a thicker line.
fn graph(visit: &PageContext<'_>, cards: &[&CharacterView]) -> Markup {
    let place = |index: usize| {
        let angle = TAU * (index as f64 - 1.0) / (cards.len() as f64 - 1.0).max(1.0) - TAU / 4.0;
        let reach = if index == 0 { 0.0 } else { 1.0 };
        (
            (CENTRE.0 + reach * RADII.0 * angle.cos()).round(),
            (CENTRE.1 + reach * RADII.1 * angle.sin()).round(),
        )
    };
    let bonds = cards.iter().enumerate().flat_map(|(from, card)| {
        card.relationships.iter().filter_map(move |bond| {
            Some((from, cards.iter().position(|other| other.name == bond.name)?, bond))
        })
    });
    html! {
        svg .graph viewBox="0 0 400 360" role="group"
            aria-label=(visit.say(msg!("web-relationships")))
        {
            @for (from, to, bond) in bonds {
                @let (first, second) = (from.min(to), from.max(to));
                // Bent, so that one across the ring does not pass behind the middle.
                @let bend = if first == 0 { 0.0 } else { 0.22 } ;
                @let thickness = f64::from(bond.level.unwrap_or(2)) * 0.8;
                path d=(curve(place(first), place(second), bend)) stroke-width=(thickness) {
                    title {
                        (visit.say(&cards[from].name)) " → " (visit.say(&bond.name)) " "
                        (visit.say_any(&bond.dynamic))
                    }
                }
            }
            @for (index, card) in cards.iter().enumerate() {
                @let ((x, y), name) = (place(index), visit.say(&card.name));
                @let name = shorten(&name, if name.contains(is_cjk) { 5 } else { 16 });
                @let width =
                    name.chars().map(|c| if is_cjk(c) { 13.0 } else { 6.6 }).sum::<f64>().round()
                        + 16.0;
                a href=(visit.link_to_person(&card.name)) .lead[index == 0]
                    .gone[card.status != Status::Active]
                {
                    rect x=(x - width / 2.0) y=(y - 14.0) width=(width) height="28" rx="14" {}
                    text x=(x) y=(y + 4.5) { (name) }
                }
            }
        }
    }
}

/// A path whose control point is off its middle by `bend` times its length.
fn curve((x1, y1): (f64, f64), (x2, y2): (f64, f64), bend: f64) -> String {
    let x = ((x1 + x2) / 2.0 + (y2 - y1) * bend).round();
    let y = ((y1 + y2) / 2.0 - (x2 - x1) * bend).round();
    format!("M{x1} {y1}Q{x} {y} {x2} {y2}")
}
