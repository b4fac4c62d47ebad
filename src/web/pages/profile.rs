//! One character as of any chapter: their card, and what the prose says of them.

use maud::{Markup, html};

use super::characters::{badges, presence, role};
use super::figures::link_to_figure;
use super::prose::fact_anchor;
use super::reader::retractable;
use crate::features::dashboard::{self, CharacterProfile, FigureName, Member};
use crate::features::query::{CastView, CharacterView};
use crate::library::Result;
use crate::msg;
use crate::story::{Attribute, Free, List, Status};
use crate::text::Argument;
use crate::web::as_of::Slider;
use crate::web::charts::axis;
use crate::web::context::{Outcome, PageContext, needed};
use crate::web::layout::Tab;
use crate::web::statements;
use crate::web::widgets::{chapter_name, character_link, empty, field, form_key};

const MAX_RELATIONSHIPS: usize = 100;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let (name, cache) = (needed(&cx.params.name, "name")?.to_owned(), &cx.recent.cast);
    let (profile, reach) = cx.snapshot(|snapshot| dashboard::profile(snapshot, cache, &name))?;
    let name = profile.as_ref().map_or(&name, |profile| &profile.person.name);
    let body = html! {
        h1 { (cx.say(name)) }
        @if let Some(CharacterProfile { person, sources, stated, .. }) = &profile {
            section .card {
                (summary(cx, person))
                @if cx.is_shown(name) { (actions(cx, person)) }
            }
            @if reach.last > 0 {
                h2 { (cx.say(msg!("web-appearances"))) }
                div .wide-strip { (presence(cx, person, reach.last)) (axis("1", &reach.last.to_string())) }
            }
            @if !sources.is_empty() { h2 { (cx.say(msg!("web-sources"))) } }
            (retractable(cx, sources.iter().map(|(chapter, fact)| {
                let anchor = fact.evidence.as_ref().map_or("facts".to_owned(), |_| fact_anchor(fact));
                let link = cx.link_to_chapter(chapter).at(anchor);
                (fact, html! {
                    a .ref href=(link) { (chapter_name(cx, chapter)) }
                    @if let Some(quote) = &fact.evidence { a .quote href=(link) { (cx.say(quote)) } }
                })
            })))
            @if !stated.is_empty() {
                h2 { (cx.say(msg!("web-stated"))) }
                p .muted { (cx.say(msg!("web-stated-help"))) }
                (statements::list(cx, stated.iter().map(|statement| (statement, false))))
            }
        } @else {
            (empty(cx, msg!("web-not-yet")))
        }
    };
    Ok(cx.page(Tab::Characters, name, body).with_slider(Slider::Always))
}

pub fn summary(cx: &PageContext<'_>, person: &Member) -> Markup {
    html! {
        p .badges {
            (badges(cx, person))
            @if person.card.as_ref().is_some_and(|card| card.status == Status::Active) {
                span .badge.good { (cx.say(Status::Active)) }
            }
        }
        @if let Some(card) = &person.card { (fields(cx, card)) }
        @if let Some(prose) = &person.prose { (fields_from_prose(cx, prose)) }
    }
}

fn actions(cx: &PageContext<'_>, Member { name, card, prose, .. }: &Member) -> Markup {
    let realm = card.as_ref().map(|card| &card.realm).or(prose.as_ref().map(|prose| &prose.realm));
    let rank = realm.filter(|realm| !realm.is_empty());
    let rank = rank.map(|realm| (FigureName::of_rank(name, realm), Attribute::Realm.into()));
    let balances = card.iter().flat_map(|card| &card.quantities).filter(|it| cx.is_shown(&it.name));
    let balances =
        balances.map(|it| (FigureName::of_balance(name, &it.name), Argument::from(&it.name)));
    html! {
        p .links {
            @for (figure, label) in rank.into_iter().chain(balances) {
                a href=(link_to_figure(cx, &figure)) { (cx.say(msg!("web-history-of", figure = label))) }
            }
        }
        @if cx.may_edit() {
            form .row method="post" action=(cx.link("/character")) {
                a .button href=(cx.link("/card").with("name", name)) {
                    (cx.say(if card.is_some() { msg!("web-edit-card") } else { msg!("web-make-card") }))
                }
                @if card.is_none() {
                    (form_key(cx))
                    input type="hidden" name="next" value=(cx.link_to_tab(Tab::Characters));
                    button name="dismiss" value=(name) { (cx.say(msg!("web-not-a-person"))) }
                }
            }
        }
    }
}

fn fields_from_prose(cx: &PageContext<'_>, prose: &CastView) -> Markup {
    let given = |value: &String| Some(value.clone()).filter(|value| !value.is_empty());
    html! {
        dl .fields {
            (field(cx, List::Aliases, Some(prose.aliases.clone()).filter(|all| !all.is_empty())))
            (field(cx, Attribute::Gender, given(&prose.gender).map(Argument::Word)))
            (field(cx, Attribute::Realm, given(&prose.realm)))
        }
    }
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
