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
    let mut counts = vec![0; cells as usize];
    for number in chapters {
        let cell = number.saturating_sub(1) * cells / last.max(1);
        if let Some(count) = counts.get_mut(cell as usize) {
            *count += 1;
        }
    }
    let per_cell = last.div_ceil(cells).max(1);
    let cell = |(index, count): (usize, &u32)| {
        let height = 3 + 7 * count.min(&per_cell) / per_cell;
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
    pub height: f64,
    pub label: String,
    pub link: Link,
}

/// A line through `points`, which are evenly spaced. The whole column of each is a link.
/// The captions go above it and under its two ends.
pub fn line(points: &[Point], [top, first, last]: [String; 3]) -> Markup {
    let heights = || points.iter().map(|point| point.height);
    let (lowest, highest) =
        (heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max));
    let width = 100.0 / points.len().max(1) as f64;
    let percent = |value: f64| format!("{value:.2}%");
    let x = |index: usize| percent((index as f64 + 0.5) * width);
    let y = |point: &Point| match highest > lowest {
        true => percent(92.0 - 84.0 * (point.height - lowest) / (highest - lowest)),
        false => percent(50.0),
    };
    html! {
        figure .chart {
            figcaption { (top) }
            svg .line role="group" aria-label=(top) {
                @for (index, (from, to)) in points.iter().zip(points.iter().skip(1)).enumerate() {
                    line x1=(x(index)) y1=(y(from)) x2=(x(index + 1)) y2=(y(to)) {}
                }
                @for (index, point) in points.iter().enumerate() {
                    // The list under the chart has the same links, for the keyboard.
                    a href=(point.link) tabindex="-1" {
                        title { (point.label) }
                        rect x=(percent(index as f64 * width)) width=(percent(width)) height="100%" {}
                        circle cx=(x(index)) cy=(y(point)) r="3.5" {}
                    }
                }
            }
            (axis(&first, &last))
        }
    }
}
