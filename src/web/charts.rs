//! Small charts in SVG. They stretch to any width, so their labels are HTML beside them.

use maud::{Markup, html};

use super::links::Link;

const STRIP_CELLS: u32 = 60;

pub struct Bar {
    pub value: u64,
    pub label: String,
}

/// A bar chart, with a line at `mark`. The captions go above it and under its two ends.
pub fn bars(bars: &[Bar], mark: Option<u64>, [top, first, last]: [String; 3]) -> Markup {
    let highest = bars.iter().map(|bar| bar.value).chain(mark).max().unwrap_or(0).max(1);
    let height = |value: u64| (value * 96).div_ceil(highest);
    html! {
        figure .chart {
            figcaption { (top) }
            svg .bars viewBox={ "0 0 " (bars.len() * 10) " 100" } preserveAspectRatio="none"
                role="img" aria-label=(top)
            {
                @for (index, bar) in bars.iter().enumerate() {
                    rect x=(index * 10 + 1) y=(100 - height(bar.value)) width="8"
                        height=(height(bar.value))
                    {
                        title { (bar.label) }
                    }
                }
                @if let Some(mark) = mark {
                    line .mark x1="0" x2=(bars.len() * 10) y1=(100 - height(mark))
                        y2=(100 - height(mark)) {}
                }
            }
            (axis(&first, &last))
        }
    }
}

pub fn axis(first: &str, last: &str) -> Markup {
    html! { div .axis { span { (first) } span { (last) } } }
}

/// Shows where `chapters` fall between 1 and `last`. A cell is taller the more of them it has.
pub fn strip(chapters: &[u32], last: u32, label: &str) -> Markup {
    let cells = last.clamp(1, STRIP_CELLS);
    let count = |numbers: &mut dyn Iterator<Item = u32>| {
        let mut counts = vec![0_u32; cells as usize];
        for number in numbers {
            let cell = number.saturating_sub(1) * cells / last.max(1);
            if let Some(count) = counts.get_mut(cell as usize) {
                *count += 1;
            }
        }
        counts
    };
    // Some cells span one chapter more than others.
    let (counts, spans) = (count(&mut chapters.iter().copied()), count(&mut (1..=last)));
    let cell = |(index, count): (usize, &u32)| {
        let height = 3 + 7 * count.min(&spans[index]) / spans[index].max(1);
        format!("M{} 10v-{height}h9v{height}z", index * 10)
    };
    let path: String =
        counts.iter().enumerate().filter(|(_, count)| **count > 0).map(cell).collect();
    html! {
        svg .strip viewBox={ "0 0 " (cells * 10) " 10" } preserveAspectRatio="none" role="img"
            aria-label=(label)
        {
            path d=(path) {}
        }
    }
}

/// Returns `None` if `text` is too long for a QR code.
pub fn qr_code(text: &str, label: &str) -> Option<Markup> {
    const MARGIN: usize = 4;
    let code = qrcode::QrCode::new(text).ok()?;
    let (width, modules) = (code.width(), code.to_colors());
    let dark = modules.iter().enumerate().filter(|(_, colour)| **colour == qrcode::Color::Dark);
    let path: String = dark
        .map(|(index, _)| format!("M{} {}h1v1h-1z", index % width + MARGIN, index / width + MARGIN))
        .collect();
    let size = width + MARGIN * 2;
    Some(html! {
        svg .qr viewBox={ "0 0 " (size) " " (size) } role="img" aria-label=(label) {
            path d=(path) {}
        }
    })
}

pub struct Point {
    pub chapter: u32,
    pub height: f64,
    pub label: String,
    pub link: Link,
}

/// Where each of `values` lies between the least and the greatest, from `from` to `to`.
fn scaled(values: Vec<f64>, from: f64, to: f64) -> Vec<f64> {
    let least = values.iter().copied().fold(f64::MAX, f64::min);
    let range = values.iter().copied().fold(f64::MIN, f64::max) - least;
    let share = |value: f64| if range > 0.0 { (value - least) / range } else { 0.5 };
    values.into_iter().map(|value| from + (to - from) * share(value)).collect()
}

/// A line through `points`, which are in story order. The whole column of each is a link.
/// The captions go above it and under its two ends.
pub fn line(points: &[Point], [top, first, last]: [String; 3]) -> Markup {
    // The points of one chapter share its width.
    let places = points.chunk_by(|one, next| one.chapter == next.chapter).flat_map(|same| {
        let place = |(index, point): (usize, &Point)| {
            f64::from(point.chapter) + index as f64 / same.len() as f64
        };
        same.iter().enumerate().map(place)
    });
    let xs = scaled(places.collect(), 2.0, 98.0);
    let ys = scaled(points.iter().map(|point| point.height).collect(), 92.0, 8.0);
    let between = xs.iter().zip(xs.iter().skip(1)).map(|(one, next)| one.midpoint(*next));
    let edges = Vec::from_iter([0.0].into_iter().chain(between).chain([100.0]));
    let percent = |value: f64| format!("{value:.2}%");
    html! {
        figure .chart {
            figcaption { (top) }
            svg .line role="group" aria-label=(top) {
                @for to in 1..points.len() {
                    line x1=(percent(xs[to - 1])) y1=(percent(ys[to - 1])) x2=(percent(xs[to])) y2=(percent(ys[to])) {}
                }
                @for (index, point) in points.iter().enumerate() {
                    // The list under the chart has the same links, for the keyboard.
                    a href=(point.link) tabindex="-1" {
                        title { (point.label) }
                        rect x=(percent(edges[index])) width=(percent(edges[index + 1] - edges[index])) height="100%" {}
                        circle cx=(percent(xs[index])) cy=(percent(ys[index])) r="3.5" {}
                    }
                }
            }
            (axis(&first, &last))
        }
    }
}
