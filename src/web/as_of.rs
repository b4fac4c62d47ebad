//! "As of chapter": its control, and keeping later chapters off every page.

use maud::{Markup, html};

use super::layout::Tab;
use super::visit::{Outcome, Page, PageContext};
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

/// As of an earlier chapter, a book's page is withheld unless it is declared to stop there.
pub fn checked(visit: &PageContext<'_>, page: Page) -> Page {
    match page.tab {
        Some(tab) if page.slider.is_none() && visit.is_past() => withheld_page(visit, tab),
        _ => page,
    }
}

/// In place of a chapter or a document that may tell what comes later.
pub fn withheld(visit: &PageContext<'_>, tab: Tab) -> Outcome {
    Outcome::Page(withheld_page(visit, tab))
}

fn withheld_page(visit: &PageContext<'_>, tab: Tab) -> Page {
    let number = visit.reach.map_or(0, |reach| reach.as_of);
    let body = html! {
        h1 { (visit.say(tab.label())) }
        div .empty {
            p { (visit.say(msg!("web-withheld", number = number))) }
            (to_latest(visit))
        }
    };
    visit.page(tab, tab.label(), body)
}

/// The one way to leave the chosen chapter within a book.
fn to_latest(visit: &PageContext<'_>) -> Markup {
    html! {
        form data-latest {
            (hidden_query(visit, "asOf"))
            button { (visit.say(msg!("web-to-latest"))) }
        }
    }
}

/// `None` if the page has no control.
pub fn control(visit: &PageContext<'_>, page: &Page) -> Option<Markup> {
    let is_chosen = visit.params.as_of.is_some();
    let Cutoff { as_of, last, .. } = visit.reach.filter(|_| page.tab.is_some())?;
    let label = visit.say(msg!("web-as-of"));
    (is_chosen || (page.slider == Some(Slider::Always) && last > 0)).then(|| {
        html! {
            div .as-of .chosen[is_chosen] {
                form data-live {
                    (hidden_query(visit, "asOf"))
                    label for="as-of" { (label) }
                    input #as-of type="number" name="asOf" min="0" max=(last) value=(as_of);
                    input type="range" min="0" max=(last) value=(as_of) aria-label=(label) hidden;
                    button { (visit.say(msg!("web-go"))) }
                }
                (to_latest(visit))
            }
        }
    })
}
