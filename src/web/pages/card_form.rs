//! Correcting a character's card, making one, and renaming or merging its owner.

use maud::{Markup, html};
use strum::VariantArray;

use super::revising::naming_form;
use crate::features::correct::{self, CardEdit};
use crate::features::dashboard::{self, Member};
use crate::features::query::CharacterView;
use crate::library::{Error, Result, Role};
use crate::msg;
use crate::story::facts::patch::Gender;
use crate::story::{Attribute, EntityKind, Free, List, Status};
use crate::text::Argument;
use crate::web::context::{Outcome, PageContext, needed};
use crate::web::forms;
use crate::web::layout::Tab;
use crate::web::params::Done;

const TEXTS: [Attribute; 4] =
    [Attribute::Role, Attribute::Realm, Attribute::Location, Attribute::Condition];
const LISTS: [List; 3] = [List::Aliases, List::Items, List::Abilities];
const MAX_DETAILS: usize = 200;
const MAX_OFFERED: usize = 500;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    page(cx, None)
}

fn page(cx: &mut PageContext<'_>, error: Option<&Error>) -> Result<Outcome> {
    let (name, cache) = (cx.params.name.clone(), &cx.recent.cast);
    let ((person, names), _) = cx.snapshot(|snapshot| {
        snapshot.book.require(Role::Writer)?;
        let profile = name.as_ref().map(|name| dashboard::find_profile(snapshot, cache, name));
        let person = profile.transpose()?.flatten().map(|profile| profile.person);
        Ok((person, snapshot.book.db.names(EntityKind::Character)?))
    })?;
    let person = person.as_ref();
    let card = person.and_then(|person| person.card.as_ref());
    let heading = match person {
        Some(person) => msg!("web-card-of", name = &person.name),
        None => msg!("web-new-card"),
    };
    let others = card.map(|card| {
        let names = names.into_iter().map(|(name, _)| name);
        let others = names.filter(|name| cx.is_shown(name) && !card.names().contains(name));
        Vec::from_iter(others.take(MAX_OFFERED))
    });
    let form = html! {
        @if person.is_none() {
            label { (cx.say(msg!("web-name"))) input name="name" required value=[&name]; }
        }
        (fields(cx, person))
    };
    let naming = html! {
        @if let Some((name, others)) = card.map(|card| &card.name).filter(|it| cx.is_shown(it)).zip(others) {
            h2 { (cx.say(msg!("web-rename-or-merge"))) }
            (naming_form(cx, name, None, ("rename", msg!("web-rename-to")), &[]))
            (naming_form(cx, name, None, ("merge", msg!("web-merge-into")), &others))
        }
    };
    Ok(forms::page(cx, (Tab::Characters, heading), error, card.is_none(), form, naming))
}

fn attribute(card: &CharacterView, attribute: Attribute) -> &str {
    match attribute {
        Attribute::Gender => &card.gender,
        Attribute::Role => &card.role,
        Attribute::Realm => &card.realm,
        Attribute::Location => &card.location,
        Attribute::Condition => &card.condition,
        Attribute::ReturnCondition => &card.return_condition,
    }
}

/// Each with its field, and its part of that field.
fn details(card: &CharacterView) -> Vec<(&String, Option<&String>, &Free)> {
    let parts = card.details.iter().flat_map(|(field, value)| match value {
        Free::Group(parts) => {
            parts.iter().map(|(part, value)| (field, Some(part), value)).collect()
        }
        value => vec![(field, None, value)],
    });
    parts.take(MAX_DETAILS).collect()
}

fn fields(cx: &PageContext<'_>, person: Option<&Member>) -> Markup {
    let card = person.and_then(|person| person.card.as_ref());
    let value = |which| card.map_or("", |card| attribute(card, which));
    let prose = person.and_then(|person| person.prose.as_ref());
    let entries = |list| match (card, list) {
        (Some(card), List::Aliases) => (&card.aliases[..], &[][..]),
        (Some(card), List::Items) => (&card.items[..], &[][..]),
        (Some(card), _) => (&card.abilities[..], &[][..]),
        (None, List::Aliases) => (&[][..], prose.map_or(&[][..], |it| &it.aliases)),
        (None, _) => Default::default(),
    };
    let genders = Gender::VARIANTS.iter().map(|it| (it.as_str(), Argument::from(*it)));
    let genders = [("", msg!("web-unset").into())].into_iter().chain(genders);
    let statuses = Status::VARIANTS.iter().map(|it| (it.as_str(), Argument::from(*it)));
    let status = card.map_or(Status::Active, |card| card.status);
    let localizer = cx.localizer();
    html! {
        (forms::choice(cx, msg!("web-status"), ("status", status.as_str()), None, statuses))
        (forms::choice(cx, Attribute::Gender, ("gender", value(Attribute::Gender)), prose.map(|it| it.gender.as_str()), genders))
        @for which in TEXTS { (forms::text(cx, which, which.as_str(), value(which))) }
        @for list in LISTS { (forms::list(cx, list, list.as_str(), entries(list))) }
        @for (index, (field, part, value)) in card.map(details).unwrap_or_default().into_iter().enumerate() {
            input type="hidden" name={ "field." (index) } value=(field);
            input type="hidden" name={ "part." (index) } value=[part];
            (forms::text(cx, localizer.field_name(part.unwrap_or(field)), &format!("detail.{index}"), &value.to_string()))
        }
        div .pair {
            (forms::text(cx, msg!("web-new-field"), "newField", ""))
            (forms::text(cx, msg!("web-new-value"), "newValue", ""))
        }
        @if !card.is_some_and(|card| card.protagonist) {
            label .inline {
                input type="checkbox" name="lead" checked[cx.fields.get("lead").is_some()];
                (cx.say(msg!("web-is-lead")))
            }
        }
        fieldset {
            legend { (cx.say(msg!("web-since-when"))) }
            p .muted.small { (cx.say(msg!("web-since-when-help"))) }
            div .pair {
                (forms::number(cx, msg!("web-from-chapter"), "from", None::<u32>))
                (forms::text(cx, msg!("web-why"), "why", ""))
            }
        }
    }
}

fn edit(cx: &PageContext<'_>) -> Result<CardEdit> {
    let mut edit = CardEdit {
        is_new: forms::is_new(cx),
        name: needed(&forms::given(cx, "name")?, "name")?.to_owned(),
        from: forms::chapter(cx, "from")?,
        reason: forms::given(cx, "why")?,
        becomes_lead: cx.fields.get("lead").is_some(),
        status: forms::changed_choice(cx, "status")?,
        ..CardEdit::default()
    };
    for which in TEXTS.into_iter().chain([Attribute::Gender]) {
        edit.attributes.extend(forms::changed(cx, which.as_str())?.map(|value| (which, value)));
    }
    for list in LISTS {
        let [added, removed] = forms::changed_list(cx, list.as_str())?;
        let added = if list == List::Aliases { forms::split_names(&added) } else { added };
        edit.added.extend(added.into_iter().map(|entry| (list, entry)));
        edit.removed.extend(removed.into_iter().map(|entry| (list, entry)));
    }
    for index in 0..MAX_DETAILS {
        let Some(value) = forms::changed(cx, &format!("detail.{index}"))? else { continue };
        let field = needed(&forms::given(cx, &format!("field.{index}"))?, "field")?.to_owned();
        edit.details.push((field, forms::given(cx, &format!("part.{index}"))?, value));
    }
    match (forms::given(cx, "newField")?, forms::given(cx, "newValue")?) {
        (Some(field), Some(value)) => edit.details.push((field, None, value)),
        (None, None) => {}
        _ => return Err(Error::arguments(vec![msg!("web-field-needs-both")])),
    }
    Ok(edit)
}

pub fn save(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let saved = edit(cx)
        .and_then(|edit| cx.write(|book| correct::correct_card(book, &edit)).map(|()| edit));
    match saved {
        Ok(edit) => Ok(cx.link_to_character(&edit.name).redirect_after(Done::Saved)),
        Err(error) => page(cx, Some(&error)),
    }
}
