//! The characters, and one character as of any chapter.

use maud::{Markup, html};

use super::prose::fact_anchor;
use crate::features::dashboard::{self, CharacterProfile, Presence};
use crate::features::query::CharacterView;
use crate::i18n::{Localizer, Redactor};
use crate::library::Result;
use crate::msg;
use crate::story::{Attribute, Free, List, Status};
use crate::text::{Argument, Language, name_key};
use crate::web::as_of::Slider;
use crate::web::charts::{axis, strip};
use crate::web::layout::Tab;
use crate::web::visit::{Outcome, PageContext, needed};
use crate::web::widgets::{chapter_name, empty, pager, search_box};

const CARDS_A_PAGE: usize = 30;
const MAX_BONDS: usize = 100;

/// With the switch between the cards and the graph.
pub fn heading(visit: &PageContext<'_>, is_graph: bool) -> Markup {
    let views = [
        ("/characters", msg!("web-cards"), !is_graph),
        ("/relationships", msg!("web-relationships"), is_graph),
    ];
    html! {
        h1 { (visit.say(Tab::Characters.label())) }
        nav .choices {
            @for (page, label, is_shown) in views {
                a href=(visit.link(page)) aria-current=[is_shown.then_some("true")] {
                    (visit.say(label))
                }
            }
        }
    }
}

pub fn list(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let (paging, sought) = (visit.paging(CARDS_A_PAGE), visit.params.q.clone());
    let (cast, reach) =
        visit.reading(|reading| dashboard::cast(reading, sought.as_deref(), paging))?;
    let cards = html! {
        @if cast.total == 0 {
            (empty(
                visit,
                if sought.is_some() { msg!("web-no-match") } else { msg!("web-no-cast") },
            ))
        }
        div .grid {
            @for own in &cast.items {
                article .card.person {
                    h2 {
                        a href=(visit.link_to_person(&own.card.name)) {
                            (visit.say(&own.card.name))
                        }
                        " " (badges(visit, &own.card))
                    }
                    p .muted.clamped { (state(visit, &own.card)) }
                    (presence(visit, own, reach.last))
                }
            }
        }
        (pager(visit, &cast))
    };
    let body = html! {
        (heading(visit, false))
        @if cast.pages > 1 || sought.is_some() { (search_box(visit, msg!("web-find-person"))) }
        (cards)
    };
    visit.dated_tab(Tab::Characters, Slider::Always, body)
}

fn state(visit: &PageContext<'_>, card: &CharacterView) -> String {
    let parts = [role(card), &card.realm, &card.location, &card.condition];
    let given = parts.into_iter().filter(|part| !part.is_empty());
    given.map(|part| visit.say(part)).collect::<Vec<_>>().join(" · ")
}

/// Empty if the lead's badge says the same.
fn role(card: &CharacterView) -> &str {
    if card.protagonist && only_says_protagonist(&card.role) { "" } else { &card.role }
}

/// In any language, since that of the page need not be the book's.
fn only_says_protagonist(role: &str) -> bool {
    let redactor = Redactor::default();
    [Language::English, Language::Simplified].into_iter().any(|language| {
        name_key(&Localizer::new(language, &redactor).say(&msg!("label-protagonist")))
            == name_key(role)
    })
}

fn badges(visit: &PageContext<'_>, card: &CharacterView) -> Markup {
    html! {
        @if card.protagonist { span .badge.info { (visit.say(msg!("label-protagonist"))) } " " }
        @if let Some(chapter) = &card.status_chapter {
            span .badge.(if card.status == Status::Dead { "error" } else { "warning" }) {
                (visit.say(msg!("status-since", status = card.status, chapter = chapter)))
            }
        }
    }
}

fn presence(visit: &PageContext<'_>, Presence { chapters, .. }: &Presence, last: u32) -> Markup {
    let label = visit.say(match (chapters.first(), chapters.last()) {
        (Some(first), Some(latest)) => {
            msg!("web-appears", count = chapters.len(), first = *first, last = *latest)
        }
        _ => msg!("web-never-appears"),
    });
    html! { @if last > 0 { (strip(chapters, last, &label)) p .small.muted { (label) } } }
}

pub fn card(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let name = needed(&visit.params.name, "name")?.to_owned();
    let (CharacterProfile { presence: found, sources }, reach) =
        visit.reading(|reading| dashboard::profile(reading, &name))?;
    let name = found.as_ref().map_or(&name, |own| &own.card.name);
    let content = html! {
        @if let Some(own) = &found {
            section .card {
                p .badges {
                    (badges(visit, &own.card))
                    @if own.card.status == Status::Active {
                        span .badge.good { (visit.say(own.card.status)) }
                    }
                }
                (fields(visit, &own.card))
            }
            @if reach.last > 0 {
                h2 { (visit.say(msg!("web-appearances"))) }
                div .wide-strip {
                    (presence(visit, own, reach.last)) (axis("1", &reach.last.to_string()))
                }
            }
            @if !sources.is_empty() { h2 { (visit.say(msg!("web-sources"))) } }
            ul .facts {
                @for (chapter, fact) in &sources {
                    @let link = visit.link_to_chapter(chapter).at(if fact.evidence.is_some() {
                        fact_anchor(fact)
                    } else {
                        "facts".to_owned()
                    });
                    li {
                        (visit.say(fact.statement.clone())) " "
                        a .ref href=(link) { (chapter_name(visit, chapter)) }
                        @if let Some(quote) = &fact.evidence {
                            a .quote href=(link) { (visit.say(quote)) }
                        }
                    }
                }
            }
        } @else {
            (empty(visit, msg!("web-not-yet")))
        }
    };
    let body = html! { h1 { (visit.say(name)) } (content) };
    Ok(visit.page(Tab::Characters, name, body).dated(Slider::Always))
}

fn fields(visit: &PageContext<'_>, card: &CharacterView) -> Markup {
    let word = |name: &str| Argument::Word(name.to_owned());
    let balances: Vec<_> =
        card.quantities.iter().map(|own| format!("{} {}", own.name, own.balance)).collect();
    let mut rows: Vec<(Argument, Argument)> = vec![
        (List::Aliases.into(), card.aliases.clone().into()),
        (Attribute::Gender.into(), word(&card.gender)),
        (Attribute::Role.into(), role(card).into()),
        (Attribute::Realm.into(), (&card.realm).into()),
        (Attribute::Location.into(), (&card.location).into()),
        (Attribute::Condition.into(), (&card.condition).into()),
        (Attribute::ReturnCondition.into(), (&card.return_condition).into()),
        (List::Items.into(), [card.items.clone(), balances].concat().into()),
        (List::Abilities.into(), card.abilities.clone().into()),
        (List::Mistaken.into(), card.mistaken.clone().into()),
    ];
    for (field, value) in &card.details {
        match value {
            Free::Group(parts) => rows
                .extend(parts.iter().map(|(part, value)| (word(part), value.to_string().into()))),
            value => rows.push((word(field), value.to_string().into())),
        }
    }
    let rows = rows
        .into_iter()
        .map(|(label, value)| (visit.say(label), visit.say(value)))
        .filter(|(_, value)| !value.is_empty());
    html! {
        dl .fields {
            @for (label, value) in rows { dt { (label) } dd { (value) } }
            @if !card.relationships.is_empty() {
                dt { (visit.say(msg!("label-relationships"))) }
                dd {
                    @for bond in card.relationships.iter().take(MAX_BONDS) {
                        div {
                            a href=(visit.link_to_person(&bond.name)) { (visit.say(&bond.name)) }
                            @if let Some(how) = &bond.dynamic { " " (visit.say(how)) }
                        }
                    }
                }
            }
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
