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
use crate::web::context::{Outcome, PageContext, needed};
use crate::web::layout::Tab;
use crate::web::widgets::{chapter_name, character_link, empty, pager, search_box};

const CARDS_PER_PAGE: usize = 30;
const MAX_RELATIONSHIPS: usize = 100;

/// The heading, with the switch between the cards and the graph.
pub fn heading(cx: &PageContext<'_>, is_graph: bool) -> Markup {
    let views = [
        ("/characters", msg!("web-cards"), !is_graph),
        ("/relationships", msg!("web-relationships"), is_graph),
    ];
    html! {
        h1 { (cx.say(Tab::Characters.label())) }
        nav .choices {
            @for (page, label, is_shown) in views {
                a href=(cx.link(page)) aria-current=[is_shown.then_some("true")] { (cx.say(label)) }
            }
        }
    }
}

pub fn list(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let paging = cx.paging(CARDS_PER_PAGE);
    let sought = cx.params.q.clone();
    let (cast, reach) =
        cx.snapshot(|snapshot| dashboard::cast(snapshot, sought.as_deref(), paging))?;
    let nobody = if sought.is_some() { msg!("web-no-match") } else { msg!("web-no-cast") };
    let body = html! {
        (heading(cx, false))
        @if cast.pages > 1 || sought.is_some() { (search_box(cx, msg!("web-find-person"))) }
        @if cast.total == 0 { (empty(cx, nobody)) }
        div .grid {
            @for person in &cast.items {
                article .card.person {
                    h2 { (character_link(cx, &person.card.name)) " " (badges(cx, &person.card)) }
                    p .muted.clamped { (state(cx, &person.card)) }
                    (presence(cx, person, reach.last))
                }
            }
        }
        (pager(cx, &cast))
    };
    cx.tab_with_slider(Tab::Characters, Slider::Always, body)
}

fn state(cx: &PageContext<'_>, card: &CharacterView) -> String {
    let parts = [role(card), &card.realm, &card.location, &card.condition];
    let given = parts.into_iter().filter(|part| !part.is_empty());
    given.map(|part| cx.say(part)).collect::<Vec<_>>().join(" · ")
}

/// Empty if the protagonist's badge already says the same.
fn role(card: &CharacterView) -> &str {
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

fn badges(cx: &PageContext<'_>, card: &CharacterView) -> Markup {
    html! {
        @if card.protagonist { span .badge.info { (cx.say(msg!("label-protagonist"))) } " " }
        @if let Some(chapter) = &card.status_chapter {
            span .badge.(if card.status == Status::Dead { "error" } else { "warning" }) {
                (cx.say(msg!("status-since", status = card.status, chapter = chapter)))
            }
        }
    }
}

fn presence(cx: &PageContext<'_>, Presence { chapters, .. }: &Presence, last: u32) -> Markup {
    let label = cx.say(match (chapters.first(), chapters.last()) {
        (Some(first), Some(latest)) => {
            msg!("web-appears", count = chapters.len(), first = *first, last = *latest)
        }
        _ => msg!("web-never-appears"),
    });
    html! { @if last > 0 { (strip(chapters, last, &label)) p .small.muted { (label) } } }
}

pub fn card(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let name = needed(&cx.params.name, "name")?.to_owned();
    let (CharacterProfile { presence: found, sources }, reach) =
        cx.snapshot(|snapshot| dashboard::profile(snapshot, &name))?;
    let name = found.as_ref().map_or(&name, |person| &person.card.name);
    let body = html! {
        h1 { (cx.say(name)) }
        @if let Some(person) = &found {
            section .card {
                p .badges {
                    (badges(cx, &person.card))
                    @if person.card.status == Status::Active {
                        span .badge.good { (cx.say(person.card.status)) }
                    }
                }
                (fields(cx, &person.card))
            }
            @if reach.last > 0 {
                h2 { (cx.say(msg!("web-appearances"))) }
                div .wide-strip {
                    (presence(cx, person, reach.last)) (axis("1", &reach.last.to_string()))
                }
            }
            @if !sources.is_empty() { h2 { (cx.say(msg!("web-sources"))) } }
            ul .facts {
                @for (chapter, fact) in &sources {
                    @let link = cx.link_to_chapter(chapter).at(if fact.evidence.is_some() {
                        fact_anchor(fact)
                    } else {
                        "facts".to_owned()
                    });
                    li {
                        (cx.say(fact.statement.clone())) " "
                        a .ref href=(link) { (chapter_name(cx, chapter)) }
                        @if let Some(quote) = &fact.evidence {
                            a .quote href=(link) { (cx.say(quote)) }
                        }
                    }
                }
            }
        } @else {
            (empty(cx, msg!("web-not-yet")))
        }
    };
    Ok(cx.page(Tab::Characters, name, body).with_slider(Slider::Always))
}

fn fields(cx: &PageContext<'_>, card: &CharacterView) -> Markup {
    let word = |name: &str| Argument::Word(name.to_owned());
    let balances: Vec<_> = card
        .quantities
        .iter()
        .map(|amount| format!("{} {}", amount.name, amount.balance))
        .collect();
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
        .map(|(label, value)| (cx.say(label), cx.say(value)))
        .filter(|(_, value)| !value.is_empty());
    html! {
        dl .fields {
            @for (label, value) in rows { dt { (label) } dd { (value) } }
            @if !card.relationships.is_empty() {
                dt { (cx.say(msg!("label-relationships"))) }
                dd {
                    @for relation in card.relationships.iter().take(MAX_RELATIONSHIPS) {
                        div {
                            (character_link(cx, &relation.name))
                            @if let Some(how) = &relation.dynamic { " " (cx.say(how)) }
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
