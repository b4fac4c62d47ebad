//! Who knows which secret, since when and from whom.

use maud::{Markup, html};

use crate::features::dashboard;
use crate::features::query::SecretView;
use crate::library::Result;
use crate::msg;
use crate::web::as_of::Slider;
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::widgets::{and_more, chapter_link, empty, labelled, pager, search_box};

const SECRETS_PER_PAGE: usize = 20;
const MAX_KNOWERS: usize = 25;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let paging = cx.paging(SECRETS_PER_PAGE);
    let sought = cx.params.q.clone();
    let ((secrets, hidden), _) =
        cx.snapshot(|snapshot| dashboard::secret_page(snapshot, sought.as_deref(), paging))?;
    let body = html! {
        h1 { (cx.say(Tab::Knowledge.label())) }
        @if cx.may_edit() { p { a .button href=(cx.link("/secret")) { (cx.say(msg!("web-new-secret"))) } } }
        @if secrets.pages > 1 || sought.is_some() { (search_box(cx, msg!("web-find-secret"))) }
        @if secrets.total == 0 {
            @if sought.is_some() {
                (empty(cx, msg!("web-no-match")))
            } @else if hidden == 0 {
                (empty(cx, msg!("web-no-secrets")))
            }
        }
        @if hidden > 0 { p .notice { (cx.say(msg!("web-hidden-secrets", count = hidden))) } }
        div .grid { @for secret in &secrets.items { (card(cx, secret)) } }
        (pager(cx, &secrets))
    };
    cx.tab_with_slider(Tab::Knowledge, Slider::Always, body)
}

fn card(cx: &PageContext<'_>, secret: &SecretView) -> Markup {
    html! {
        article .card {
            h2 { (cx.say(&secret.fact)) }
            p .badges {
                @if secret.hidden { span .badge.warning { (cx.say(msg!("web-hidden"))) } }
                @if let Some(number) = secret.reveal_at {
                    span .badge { (cx.say(msg!("web-reveal-at", number = number))) }
                }
            }
            @if secret.known_by.is_empty() { p .muted { (cx.say(msg!("web-nobody-knows"))) } }
            ul .facts {
                @for knower in secret.known_by.iter().take(MAX_KNOWERS) {
                    li {
                        a href=(cx.link_to_character(&knower.who)) { strong { (cx.say(&knower.who)) } }
                        " " (chapter_link(cx, &knower.chapter)) " "
                        @if let Some(name) = &knower.told_by {
                            span .muted { (cx.say(msg!("told-by", name = name))) } " "
                        }
                        @if let Some(how) = &knower.witnessed_by { span .muted { (cx.say(how)) } }
                        @if let Some(quote) = &knower.evidence { span .quote { (cx.say(quote)) } }
                    }
                }
            }
            (and_more(cx, secret.known_by.len(), MAX_KNOWERS))
            @if !secret.unknown_to.is_empty() {
                p .small.muted.sentence {
                    (labelled(cx, msg!("label-unknown-to"), secret.unknown_to.clone()))
                }
            }
            @if cx.may_edit() && cx.is_shown(&secret.fact) {
                p { a .button href=(cx.link("/secret").with("name", &secret.fact)) { (cx.say(msg!("web-edit"))) } }
            }
        }
    }
}
