//! Fields that remember what they showed, so that a form changes only what the author changed in it.
//!
//! A value that was redacted, or that somebody else has changed since, is thus left alone.

use std::str::FromStr;

use maud::{Markup, html};

use super::context::{Outcome, PageContext};
use super::layout::Tab;
use super::links::chapter_typed;
use super::params::unreadable;
use super::widgets::{form_key, refusal};
use crate::i18n::Redactor;
use crate::library::{Code, Error, Result};
use crate::msg;
use crate::story::{ChapterName, Entries};
use crate::text::{Argument, numerals, one_line, shorten};

/// In characters.
const MAX_VALUE_LEN: usize = 4000;
const MAX_ENTRIES: usize = 500;

fn shown_name(name: &str) -> String {
    format!("was.{name}")
}

/// `control` is given the value to show: `stored`, or what the author sent in a form that was refused.
fn field(
    cx: &PageContext<'_>,
    label: impl Into<Argument>,
    (name, stored): (&str, &str),
    control: impl FnOnce(&str) -> Markup,
) -> Markup {
    let shown = shown_name(name);
    html! {
        input type="hidden" name=(shown) value=(cx.fields.get(&shown).unwrap_or(stored));
        label { span .sentence { (cx.say(label)) } (control(cx.fields.get(name).unwrap_or(stored))) }
    }
}

pub fn text(cx: &PageContext<'_>, label: impl Into<Argument>, name: &str, value: &str) -> Markup {
    field(cx, label, (name, &cx.say(value)), |value| html! { input name=(name) value=(value); })
}

pub fn number(
    cx: &PageContext<'_>,
    label: impl Into<Argument>,
    name: &str,
    value: Option<impl ToString>,
) -> Markup {
    let value = value.map(|value| value.to_string()).unwrap_or_default();
    field(cx, label, (name, &value), |value| {
        html! { input name=(name) value=(value) inputmode="numeric"; }
    })
}

/// One entry on each line. `offered` are filled in, and count as added unless the author removes them.
pub fn list(
    cx: &PageContext<'_>,
    label: impl Into<Argument>,
    name: &str,
    (stored, offered): (&[String], &[String]),
) -> Markup {
    let lines = |entries: &[String]| Vec::from_iter(entries.iter().map(|it| cx.say(it))).join("\n");
    let label = msg!("web-one-a-line", label = label.into());
    field(cx, label, (name, &lines(stored)), |value| {
        let value =
            if value.is_empty() && cx.fields.get(name).is_none() { &lines(offered) } else { value };
        let rows = value.lines().count().clamp(1, 8) + 1;
        html! { textarea name=(name) rows=(rows) data-prose { (value) } }
    })
}

/// `offered` is chosen in place of `stored`, and so counts as a change.
pub fn choice(
    cx: &PageContext<'_>,
    label: impl Into<Argument>,
    (name, stored): (&str, &str),
    offered: Option<&str>,
    choices: impl IntoIterator<Item = (&'static str, Argument)>,
) -> Markup {
    field(cx, label, (name, stored), |chosen| {
        let chosen = offered.filter(|_| cx.fields.get(name).is_none()).unwrap_or(chosen);
        html! {
            select name=(name) {
                @for (value, label) in choices {
                    option value=(value) selected[value == chosen] { (cx.say(label)) }
                }
            }
        }
    })
}

/// A page whose form makes something if `is_new`, and otherwise changes what is on file.
pub fn page(
    cx: &PageContext<'_>,
    (tab, heading): (Tab, impl Into<Argument>),
    error: Option<&Error>,
    is_new: bool,
    fields: Markup,
    below: Markup,
) -> Outcome {
    let (heading, (problem, status)) = (heading.into(), refusal(cx, error));
    let body = html! {
        div .reader {
            h1 { (cx.say(heading.clone())) }
            (problem)
            form .card method="post" action=(cx.url) {
                (form_key(cx))
                input type="hidden" name="new" value=(is_new);
                (fields)
                p { button .primary { (cx.say(msg!("web-save"))) } }
            }
            (below)
        }
    };
    Outcome::Page(cx.page(tab, heading, body).with_status(status))
}

pub fn is_new(cx: &PageContext<'_>) -> bool {
    cx.fields.get("new") == Some("true")
}

fn checked(value: &str) -> Result<String> {
    let problem = match () {
        () if value.contains(Redactor::MARK) => msg!("text-is-veiled", mark = Redactor::MARK),
        () if value.chars().nth(MAX_VALUE_LEN).is_some() => {
            msg!("web-value-too-long", limit = MAX_VALUE_LEN)
        }
        () => return Ok(one_line(value)),
    };
    Err(Code::InvalidArguments.with_message(problem))
}

/// The field's value, unless it is empty.
pub fn given(cx: &PageContext<'_>, name: &str) -> Result<Option<String>> {
    Ok(Some(checked(cx.fields.get(name).unwrap_or_default())?).filter(|value| !value.is_empty()))
}

/// The field's value, if the author changed it.
pub fn changed(cx: &PageContext<'_>, name: &str) -> Result<Option<String>> {
    let shown = one_line(cx.fields.get(&shown_name(name)).unwrap_or_default());
    cx.fields.get(name).filter(|value| one_line(value) != shown).map(checked).transpose()
}

pub fn changed_choice<T: FromStr>(cx: &PageContext<'_>, name: &str) -> Result<Option<T>> {
    changed(cx, name)?.map(|value| value.parse().map_err(|_| unreadable(name))).transpose()
}

/// The inner `None` means that the author emptied the field.
pub fn changed_number(cx: &PageContext<'_>, name: &str) -> Result<Option<Option<u32>>> {
    let Some(value) = changed(cx, name)? else { return Ok(None) };
    (!value.is_empty()).then(|| whole_number(&value)).transpose().map(Some)
}

pub fn whole_number(value: &str) -> Result<u32> {
    let number = numerals::counted(value).and_then(numerals::to_integer);
    number.filter(|number| *number > 0).ok_or_else(|| {
        Code::InvalidArguments.with_message(msg!("web-not-a-number", given = shorten(value, 40)))
    })
}

pub fn chapter(cx: &PageContext<'_>, name: &str) -> Result<Option<ChapterName>> {
    Ok(given(cx, name)?.as_deref().map(chapter_typed))
}

/// The entries that the author added to a list, and those removed.
pub fn changed_list(cx: &PageContext<'_>, name: &str) -> Result<[Vec<String>; 2]> {
    let Some(value) = cx.fields.get(name) else { return Ok(Default::default()) };
    let shown = cx.fields.get(&shown_name(name)).unwrap_or_default();
    if value.lines().nth(MAX_ENTRIES).is_some() || shown.lines().nth(MAX_ENTRIES).is_some() {
        return Err(Code::Limit.with_message(msg!("web-too-many-lines", limit = MAX_ENTRIES)));
    }
    let entries =
        |text: &str| Entries::from_iter(text.lines().map(str::trim).filter(|it| !it.is_empty()));
    let (now, was) = (entries(value), entries(shown));
    let only_in = |one: &Entries, other: &Entries| -> Result<Vec<String>> {
        one.as_slice().iter().filter(|it| !other.contains(it)).map(|it| checked(it)).collect()
    };
    Ok([only_in(&now, &was)?, only_in(&was, &now)?])
}

/// All the entries of a list.
pub fn lines(cx: &PageContext<'_>, name: &str) -> Result<Vec<String>> {
    let lines = cx.fields.get(name).unwrap_or_default().lines();
    lines.filter(|line| !line.trim().is_empty()).map(checked).collect()
}

/// Names that were typed on one line, as 阿砚、小沈.
pub fn split_names(lines: &[String]) -> Vec<String> {
    let names =
        lines.iter().flat_map(|line| line.split(['、', '，', ',', '；', ';'])).map(str::trim);
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
