//! The figures that a book keeps giving, and a chart of one figure's history.

use maud::{Markup, html};
use serde::Deserialize;

use crate::features::dashboard::{self, FigureName};
use crate::features::query::StatementView;
use crate::library::Result;
use crate::msg;
use crate::statements::Topic;
use crate::web::as_of::Slider;
use crate::web::charts::{self, Point};
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::links::Link;
use crate::web::statements;
use crate::web::widgets::{chapter_name, empty, pager};

const FIGURES_PER_PAGE: usize = 40;

#[derive(Deserialize)]
struct Named {
    topic: Topic,
    #[serde(default)]
    about: String,
}

pub fn link_to_figure(cx: &PageContext<'_>, FigureName { owner, topic, key }: &FigureName) -> Link {
    cx.link("/figure").with("name", owner).with("topic", topic.as_str()).with("about", key)
}

pub fn list(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let (paging, cache) = (cx.paging(FIGURES_PER_PAGE), &cx.recent.cast);
    let (figures, _) = cx.snapshot(|snapshot| dashboard::figures(snapshot, cache, paging))?;
    let is_shown = |name: &FigureName| cx.is_shown(&format!("{} {}", name.owner, name.key));
    let body = html! {
        h1 { (cx.say(Tab::Figures.label())) }
        @if figures.items.is_empty() { (empty(cx, msg!("web-no-figures"))) }
        ul .rows {
            @for figure in figures.items.iter().filter(|figure| is_shown(&figure.name)) {
                li {
                    a href=(link_to_figure(cx, &figure.name)) {
                        (cx.say(&figure.name.owner)) " " (cx.say(figure.label.clone()))
                    }
                    span .muted { (cx.say(&figure.latest)) }
                }
            }
        }
        (pager(cx, &figures))
    };
    cx.tab_with_slider(Tab::Figures, Slider::Always, body)
}

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let (Named { topic, about: key }, cache) = (cx.fields.parse()?, &cx.recent.cast);
    let name = FigureName { owner: cx.params.name.clone().unwrap_or_default(), topic, key };
    let (values, _) = cx.snapshot(|snapshot| dashboard::figure(snapshot, cache, &name))?;
    let label = values.last().map_or(Tab::Figures.label().into(), |(value, _)| value.label.clone());
    let title = format!("{} {}", cx.say(&name.owner), cx.say(label));
    let by_height =
        |one: &&(StatementView, f64), other: &&(StatementView, f64)| one.1.total_cmp(&other.1);
    let extremes = values.iter().min_by(by_height).zip(values.iter().max_by(by_height));
    let body = html! {
        h1 .sentence { (title.trim()) }
        @if let Some(((lowest, _), (highest, _))) = extremes {
            (chart(cx, &values, cx.say(msg!("web-figure-range", lowest = &lowest.value, highest = &highest.value))))
            (statements::list(cx, values.iter().rev().map(|(value, _)| (value, false))))
        } @else {
            (empty(cx, msg!("web-no-figures")))
        }
    };
    Ok(cx.page(Tab::Figures, title, body).with_slider(Slider::Always))
}

/// Each value links to its passage.
pub fn chart(cx: &PageContext<'_>, values: &[(StatementView, f64)], caption: String) -> Markup {
    let mut number = values.iter().find_map(|(value, _)| value.chapter.number()).unwrap_or(0);
    let point = |(value, height): &(StatementView, f64)| Point {
        // An extra goes with the chapter before it.
        chapter: {
            number = value.chapter.number().unwrap_or(number);
            number
        },
        height: *height,
        label: format!("{} · {}", chapter_name(cx, &value.chapter), cx.say(&value.value)),
        link: cx.link_to_passage(&value.chapter, &value.text),
    };
    let [first, last] = [values.first(), values.last()]
        .map(|end| end.map(|(value, _)| chapter_name(cx, &value.chapter)).unwrap_or_default());
    html! {
        (charts::line(&Vec::from_iter(values.iter().map(point)), [caption, first, last]))
        p .small.muted { (cx.say(msg!("web-chart-help"))) }
    }
}
