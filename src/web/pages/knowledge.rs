//! Who knows which secret, since when and from whom.

use maud::{Markup, html};

use crate::features::dashboard;
use crate::features::query::SecretView;
use crate::library::Result;
use crate::msg;
use crate::web::as_of::Slider;
use crate::web::layout::Tab;
use crate::web::visit::{Outcome, PageContext};
use crate::web::widgets::{chapter_link, empty, pager, search_box};

const SECRETS_A_PAGE: usize = 20;
const MAX_KNOWERS: usize = 25;

pub fn show(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let (paging, sought) = (visit.paging(SECRETS_A_PAGE), visit.params.q.clone());
    let ((secrets, hidden), _) =
        visit.reading(|reading| dashboard::secret_page(reading, sought.as_deref(), paging))?;
    let content = html! {
        @if secrets.total == 0 {
            @if sought.is_some() {
                (empty(visit, msg!("web-no-match")))
            } @else if hidden == 0 {
                (empty(visit, msg!("web-no-secrets")))
            }
        }
        @if hidden > 0 { p .notice { (visit.say(msg!("web-hidden-secrets", count = hidden))) } }
        div .grid { @for own in &secrets.items { (secret(visit, own)) } }
        (pager(visit, &secrets))
    };
    let body = html! {
        h1 { (visit.say(Tab::Knowledge.label())) }
        @if secrets.pages > 1 || sought.is_some() { (search_box(visit, msg!("web-find-secret"))) }
        (content)
    };
    visit.dated_tab(Tab::Knowledge, Slider::Always, body)
}

fn secret(visit: &PageContext<'_>, secret: &SecretView) -> Markup {
    html! {
        article .card {
            h2 { (visit.say(&secret.fact)) }
            p .badges {
                @if secret.hidden { span .badge.warning { (visit.say(msg!("web-hidden"))) } }
                @if let Some(number) = secret.reveal_at {
                    span .badge { (visit.say(msg!("web-reveal-at", number = number))) }
                }
            }
            @if secret.known_by.is_empty() { p .muted { (visit.say(msg!("web-nobody-knows"))) } }
            ul .facts {
                @for own in secret.known_by.iter().take(MAX_KNOWERS) {
                    li {
                        a href=(visit.link_to_person(&own.who)) { strong { (visit.say(&own.who)) } }
                        " " (chapter_link(visit, &own.chapter)) " "
                        @if let Some(name) = &own.told_by {
                            span .muted { (visit.say(msg!("told-by", name = name))) } " "
                        }
                        @if let Some(how) = &own.witnessed_by { span .muted { (visit.say(how)) } }
                        @if let Some(quote) = &own.evidence { span .quote { (visit.say(quote)) } }
                    }
                }
            }
            @if secret.known_by.len() > MAX_KNOWERS {
                p .muted {
                    (visit.say(msg!("and-more", count = secret.known_by.len() - MAX_KNOWERS)))
                }
            }
            @if !secret.unknown_to.is_empty() {
                p .small.muted.sentence {
                    (visit.say(msg!(
                        "labelled",
                        label = msg!("label-unknown-to"),
                        value = secret.unknown_to.clone()
                    )))
                }
            }
        }
    }
}
