//! The list of characters.

use maud::{Markup, html};

use crate::features::dashboard::{self, Member};
use crate::features::query::CharacterView;
use crate::i18n::{Localizer, Redactor};
use crate::library::Result;
use crate::msg;
use crate::story::Status;
use crate::text::{Language, name_key};
use crate::web::as_of::Slider;
use crate::web::charts::strip;
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::widgets::{character_link, empty, pager, post_form, search_box};

const CARDS_PER_PAGE: usize = 24;

/// The heading, with the switch between the cards and the graph.
pub fn heading(cx: &PageContext<'_>, is_graph: bool) -> Markup {
    let views = [
        ("/characters", msg!("web-cards"), !is_graph),
        ("/relationships", msg!("web-relationships"), is_graph),
    ];
    html! {
        h1 { (cx.say(Tab::Characters.label())) }
        div .choices {
            @for (page, label, is_shown) in views {
                a href=(cx.link(page)) aria-current=[is_shown.then_some("true")] { (cx.say(label)) }
            }
        }
    }
}

pub fn list(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let paging = cx.paging(CARDS_PER_PAGE);
    let sought = cx.params.q.clone();
    let cache = Some(&cx.recent.cast);
    let ((cast, dismissed), reach) = cx.snapshot(|snapshot| {
        let cast = dashboard::cast(snapshot, cache, sought.as_deref(), paging)?;
        Ok((cast, dashboard::dismissed_people(snapshot)?))
    })?;
    let nobody = if sought.is_some() { msg!("web-no-match") } else { msg!("web-no-cast") };
    let body = html! {
        (heading(cx, false))
        @if cx.may_edit() { p { a .button href=(cx.link("/card")) { (cx.say(msg!("web-new-card"))) } } }
        @if cast.pages > 1 || sought.is_some() { (search_box(cx, msg!("web-find-person"))) }
        @if cast.total == 0 { (empty(cx, nobody)) }
        div .grid {
            @for person in &cast.items {
                article .card.person {
                    h2 { (character_link(cx, &person.name)) " " (badges(cx, person)) }
                    p .muted.clamped { (state(cx, person)) }
                    (presence(cx, person, reach.last))
                }
            }
        }
        (pager(cx, &cast))
        @if cx.may_edit() && !dismissed.is_empty() {
            details .section {
                summary { (cx.say(msg!("web-not-people"))) }
                (post_form(cx, &cx.link("/character"), html! {
                    p .row { @for name in dismissed.iter().filter(|name| cx.is_shown(name)) { button name="confirm" value=(name) { (name) } } }
                }))
            }
        }
    };
    cx.tab_with_slider(Tab::Characters, Slider::Always, body)
}

fn state(cx: &PageContext<'_>, Member { card, prose, .. }: &Member) -> String {
    let parts: Vec<&str> = match (card, prose) {
        (Some(card), _) => vec![role(card), &card.realm, &card.location, &card.condition],
        (_, Some(prose)) => {
            [&prose.realm].into_iter().chain(&prose.aliases).map(String::as_str).collect()
        }
        _ => Vec::new(),
    };
    let given = parts.into_iter().filter(|part| !part.is_empty());
    given.map(|part| cx.say(part)).collect::<Vec<_>>().join(" · ")
}

/// Empty if the protagonist's badge already says the same.
pub fn role(card: &CharacterView) -> &str {
    if card.protagonist && only_says_protagonist(&card.role) { "" } else { &card.role }
}

/// Checks each language, because the page's may differ from the book's.
fn only_says_protagonist(role: &str) -> bool {
    let redactor = Redactor::default();
    [Language::English, Language::Simplified].into_iter().any(|language| {
        name_key(&Localizer::new(language, &redactor).say(&msg!("label-protagonist")))
            == name_key(role)
    })
}

pub fn badges(cx: &PageContext<'_>, person: &Member) -> Markup {
    let Some(card) = &person.card else {
        return html! { span .badge { (cx.say(msg!("web-from-prose"))) } };
    };
    html! {
        @if card.protagonist { span .badge.info { (cx.say(msg!("label-protagonist"))) } " " }
        @if let Some(chapter) = &card.status_chapter {
            span .badge.(if card.status == Status::Dead { "error" } else { "warning" }) {
                @if chapter.number() == Some(0) {
                    (cx.say(card.status))
                } @else {
                    (cx.say(msg!("status-since", status = card.status, chapter = chapter)))
                }
            }
        }
    }
}

pub fn presence(
    cx: &PageContext<'_>,
    Member { chapters, mentions, .. }: &Member,
    last: u32,
) -> Markup {
    let recorded = chapters.first().zip(chapters.last());
    // An imported chapter records nobody, so the prose may know more.
    let named =
        mentions.filter(|(_, [first, last])| recorded.is_none_or(|it| first < it.0 || it.1 < last));
    let label = cx.say(match (named, recorded) {
        (Some((count, [first, last])), _) if first == last => {
            msg!("web-named-in", count = count, number = first)
        }
        (Some((count, [first, last])), _) => {
            msg!("web-named", count = count, first = first, last = last)
        }
        (_, Some((first, last))) => {
            msg!("web-appears", count = chapters.len(), first = *first, last = *last)
        }
        _ => msg!("web-never-appears"),
    });
    html! {
        @if last > 0 {
            @if named.is_none() { (strip(chapters, last, &label)) }
            p .small.muted { (label) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_that_says_more_than_the_badge_is_kept() {
        assert!(["protagonist", "Protagonist.", "主角"].into_iter().all(only_says_protagonist));
        assert!(!["reluctant protagonist", "女主角", ""].into_iter().any(only_says_protagonist));
    }
}
