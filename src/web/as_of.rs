//! "As of chapter": its control, and keeping later chapters off every page.

use maud::{Markup, html};

use super::context::{Outcome, Page, PageContext};
use super::layout::Tab;
use super::widgets::hidden_query;
use crate::features::dashboard::Cutoff;
use crate::msg;

/// When a page shows the control.
#[derive(Clone, Copy, PartialEq)]
pub enum Slider {
    Always,
    /// Only once a chapter is chosen, on another page.
    IfChosen,
}

/// When an earlier chapter is chosen, withholds any page of the book that does not support "as of".
pub fn withhold_if_unsupported(cx: &PageContext<'_>, page: Page) -> Page {
    match page.tab {
        Some(tab) if page.slider.is_none() && cx.is_past() => withheld_page(cx, tab),
        _ => page,
    }
}

/// Shown in place of a chapter or a document that may reveal later events.
pub fn withheld(cx: &PageContext<'_>, tab: Tab) -> Outcome {
    Outcome::Page(withheld_page(cx, tab))
}

fn withheld_page(cx: &PageContext<'_>, tab: Tab) -> Page {
    let number = cx.reach.map_or(0, |reach| reach.as_of);
    let body = html! {
        h1 { (cx.say(tab.label())) }
        div .empty {
            p { (cx.say(msg!("web-withheld", number = number))) }
            (to_latest(cx))
        }
    };
    cx.page(tab, tab.label(), body)
}

/// The button that returns to the latest chapter.
fn to_latest(cx: &PageContext<'_>) -> Markup {
    html! {
        form data-latest {
            (hidden_query(cx, "asOf"))
            button { (cx.say(msg!("web-to-latest"))) }
        }
    }
}

/// `None` if the page has no control.
pub fn control(cx: &PageContext<'_>, page: &Page) -> Option<Markup> {
    let is_chosen = cx.params.as_of.is_some();
    let Cutoff { as_of, last, .. } = cx.reach.filter(|_| page.tab.is_some())?;
    let label = cx.say(msg!("web-as-of"));
    (is_chosen || (page.slider == Some(Slider::Always) && last > 0)).then(|| {
        html! {
            div .as-of .chosen[is_chosen] {
                form data-live {
                    (hidden_query(cx, "asOf"))
                    label for="as-of" { (label) }
                    input #as-of type="number" name="asOf" min="0" max=(last) value=(as_of);
                    input type="range" min="0" max=(last) value=(as_of) aria-label=(label) hidden;
                    button { (cx.say(msg!("web-go"))) }
                }
                (to_latest(cx))
            }
        }
    })
}
