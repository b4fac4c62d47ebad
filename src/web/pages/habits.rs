//! A chart for each habit of machine-sounding prose, along the chapters.

use maud::{Markup, html};

use crate::features::query::{ChapterGroup, HabitSeries};
use crate::library::Result;
use crate::msg;
use crate::story::ChapterName;
use crate::web::as_of::Slider;
use crate::web::charts::{Bar, bars};
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::widgets::chapter_name;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let cache = &cx.recent.habits;
    let (trend, _) = cx.snapshot(|snapshot| snapshot.habit_trend(None, cache))?;
    let body = html! {
        h1 { (cx.say(Tab::Habits.label())) }
        @for line in trend.summary() { p { (cx.say(line)) } }
        @if !trend.habits.is_empty() {
            div .grid {
                @for series in &trend.habits { div .card { (chart(cx, series, &trend.groups)) } }
            }
            p .small.muted { (cx.say(msg!("habit-trend-units"))) }
        }
    };
    cx.tab_with_slider(Tab::Habits, Slider::Always, body)
}

fn chart(cx: &PageContext<'_>, series: &HabitSeries, groups: &[ChapterGroup]) -> Markup {
    let hundredths = |figure: f64| (figure * 100.0).round() as u64;
    let name = |number| chapter_name(cx, &ChapterName::Number(number));
    let chapters = |group: &ChapterGroup| match group.first == group.last {
        true => name(group.first),
        false => cx.say(msg!("in-chapters", chapters = group.label())),
    };
    let bar = |(group, figure): (&ChapterGroup, &Option<f64>)| Bar {
        value: figure.map_or(0, hundredths),
        label: format!(
            "{}: {}",
            chapters(group),
            figure.map_or_else(|| "-".to_owned(), |figure| figure.to_string())
        ),
    };
    let all = Vec::from_iter(groups.iter().zip(&series.figures).map(bar));
    let [first, last] = [groups.first().map(|it| it.first), groups.last().map(|it| it.last)]
        .map(|number| number.map(name).unwrap_or_default());
    bars(&all, Some(hundredths(series.limit)), [series.line(cx.localizer()), first, last])
}
