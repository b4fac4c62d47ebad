//! The relationships among the characters who appear most.

use std::f64::consts::TAU;

use maud::{Markup, html};

use super::characters::heading;
use crate::features::dashboard::{self, Paging};
use crate::features::query::CharacterView;
use crate::library::Result;
use crate::msg;
use crate::story::Status;
use crate::text::{is_cjk, shorten};
use crate::web::as_of::Slider;
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::widgets::{character_link, empty};

const MAX_CONSIDERED: usize = 40;
/// As many as can be read around one ring on a phone.
const MAX_DRAWN: usize = 13;
const MAX_RELATIONSHIPS_EACH: usize = 12;
const CENTRE: (f64, f64) = (200.0, 180.0);
const RADII: (f64, f64) = (148.0, 140.0);

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let (cast, _) = cx.snapshot(|snapshot| {
        dashboard::cast(snapshot, None, None, Paging { page: 1, size: MAX_CONSIDERED })
    })?;
    let cards: Vec<_> = cast.items.iter().filter_map(|person| person.card.as_ref()).collect();
    let refers_to = |card: &CharacterView, other: &CharacterView| {
        card.relationships.iter().any(|relation| relation.name == other.name)
    };
    let is_related = |card: &&CharacterView| {
        cards.iter().any(|other| refers_to(card, other) || refers_to(other, card))
    };
    let drawn: Vec<_> = cards.iter().copied().filter(is_related).take(MAX_DRAWN).collect();
    let relations = cards.iter().flat_map(|card| {
        card.relationships.iter().take(MAX_RELATIONSHIPS_EACH).map(move |relation| (card, relation))
    });
    let body = html! {
        (heading(cx, true))
        @if cards.iter().all(|card| card.relationships.is_empty()) {
            (empty(cx, msg!("web-no-relationships")))
        }
        @if !drawn.is_empty() { (graph(cx, &drawn)) }
        @if cast.total > MAX_DRAWN { p .small.muted { (cx.say(msg!("web-graph-limited"))) } }
        ul .rows {
            @for (card, relation) in relations {
                li {
                    span {
                        (character_link(cx, &card.name)) " → " (character_link(cx, &relation.name))
                    }
                    span .muted { (cx.say_optional(&relation.dynamic)) }
                }
            }
        }
    };
    cx.tab_with_slider(Tab::Characters, Slider::Always, body)
}

/// Draws the first character in the middle and the others around. A closer relationship is a
/// thicker line.
fn graph(cx: &PageContext<'_>, cards: &[&CharacterView]) -> Markup {
    let place = |index: usize| {
        let angle = TAU * (index as f64 - 1.0) / (cards.len() as f64 - 1.0).max(1.0) - TAU / 4.0;
        let reach = if index == 0 { 0.0 } else { 1.0 };
        (
            (CENTRE.0 + reach * RADII.0 * angle.cos()).round(),
            (CENTRE.1 + reach * RADII.1 * angle.sin()).round(),
        )
    };
    let relations = cards.iter().enumerate().flat_map(|(from, card)| {
        card.relationships.iter().filter_map(move |relation| {
            Some((from, cards.iter().position(|other| other.name == relation.name)?, relation))
        })
    });
    html! {
        svg .graph viewBox="0 0 400 360" role="group"
            aria-label=(cx.say(msg!("web-relationships")))
        {
            @for (from, to, relation) in relations {
                @let (first, second) = (from.min(to), from.max(to));
                // Bent, so that one across the ring does not pass behind the middle.
                @let bend = if first == 0 { 0.0 } else { 0.22 } ;
                @let thickness = f64::from(relation.level.unwrap_or(2)) * 0.8;
                path d=(curve(place(first), place(second), bend)) stroke-width=(thickness) {
                    title {
                        (cx.say(&cards[from].name)) " → " (cx.say(&relation.name)) " "
                        (cx.say_optional(&relation.dynamic))
                    }
                }
            }
            @for (index, card) in cards.iter().enumerate() {
                @let ((x, y), name) = (place(index), cx.say(&card.name));
                @let name = shorten(&name, if name.contains(is_cjk) { 5 } else { 16 });
                @let width =
                    name.chars().map(|c| if is_cjk(c) { 13.0 } else { 6.6 }).sum::<f64>().round()
                        + 16.0;
                a href=(cx.link_to_character(&card.name)) .lead[index == 0]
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
