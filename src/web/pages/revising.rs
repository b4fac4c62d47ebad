//! A change to the past: its preview, and the button that applies it.

use maud::{Markup, html};
use serde::Deserialize;

use super::export::ranges;
use crate::features::revise::{self, Revise, Revised};
use crate::library::{Code, Result};
use crate::msg;
use crate::story::ChapterName;
use crate::text::Message;
use crate::web::context::{Outcome, PageContext, needed};
use crate::web::findings::{self, Setting};
use crate::web::layout::Tab;
use crate::web::links::Link;
use crate::web::params::Done;
use crate::web::widgets::form_key;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Rename,
    Merge,
    Rollback,
    Lock,
    Unlock,
}

#[derive(Deserialize)]
struct Request {
    action: Action,
    to: Option<String>,
    #[serde(default)]
    revision: u32,
}

/// A change, and how its pages are worded and linked.
struct Change {
    request: Revise,
    tab: Tab,
    question: Message,
    /// Where cancelling leads, and where applying does.
    before: Link,
    after: Link,
    done: Done,
}

fn change(cx: &PageContext<'_>) -> Result<Change> {
    let Request { action, to, revision } = cx.fields.parse()?;
    let on_tab = |request, tab, question, done| {
        let link = cx.link_to_tab(tab);
        Change { request, tab, question, before: link.clone(), after: link, done }
    };
    Ok(match action {
        Action::Rename | Action::Merge => {
            let (name, to) = (needed(&cx.params.name, "name")?, needed(&to, "to")?);
            let (request, question) = match action {
                Action::Rename => (
                    Revise::Rename { name: name.into(), to: to.into() },
                    msg!("web-rename-question"),
                ),
                _ => {
                    (Revise::Merge { name: name.into(), to: to.into() }, msg!("web-merge-question"))
                }
            };
            match cx.params.show.as_deref() {
                Some("debt") => on_tab(request, Tab::Foreshadowing, question, Done::Saved),
                Some("secret") => on_tab(request, Tab::Knowledge, question, Done::Saved),
                _ => Change {
                    before: cx.link_to_character(name),
                    after: cx.link_to_character(to),
                    ..on_tab(request, Tab::Characters, question, Done::Saved)
                },
            }
        }
        Action::Rollback => {
            let chapter: ChapterName = cx.chapter()?;
            let link = cx.link_to_chapter(&chapter);
            let (request, question) =
                (Revise::Rollback { chapter, revision }, msg!("web-restore-question"));
            Change {
                before: link.clone(),
                after: link,
                ..on_tab(request, Tab::Chapters, question, Done::Restored)
            }
        }
        Action::Lock | Action::Unlock => {
            let (ranges, locked) =
                (ranges(needed(&cx.params.range, "range")?)?, action == Action::Lock);
            let (question, done) = match locked {
                true => (msg!("web-publish-question"), Done::Published),
                false => (msg!("web-unpublish-question"), Done::Unpublished),
            };
            on_tab(Revise::Lock { ranges, chapter: None, locked }, Tab::Publish, question, done)
        }
    })
}

pub fn preview(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let Change { request, tab, question, before, .. } = change(cx)?;
    let revised = cx.write(|book| revise::revise(book, &request, None))?;
    let body = html! {
        h1 { (cx.say(question.clone())) }
        @if revised.changes { (consequences(cx, &revised)) } @else { p { (cx.say(msg!("web-changes-nothing"))) } }
        form .row method="post" action=(cx.url) {
            (form_key(cx))
            input type="hidden" name="ticket" value=(revised.ticket);
            @if revised.changes { button .primary { (cx.say(msg!("web-apply"))) } }
            a .button href=(before) { (cx.say(msg!("web-cancel"))) }
        }
    };
    Ok(Outcome::Page(cx.page(tab, question, body)))
}

pub fn consequences(cx: &PageContext<'_>, Revised { effects, impact, .. }: &Revised) -> Markup {
    html! {
        @for effect in effects { p { (cx.say(effect.clone())) } }
        (findings::impact(cx, impact, msg!("web-would-contradict"), Setting::Preview))
    }
}

pub fn apply(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let Change { request, after, done, .. } = change(cx)?;
    let ticket = needed(&cx.params.ticket, "ticket")?.to_owned();
    apply_previewed(cx, &request, &ticket, msg!("web-preview-stale"))?;
    Ok(after.redirect_after(done))
}

/// `stale` is the error if the book has changed since the preview.
pub fn apply_previewed(
    cx: &mut PageContext<'_>,
    request: &Revise,
    ticket: &str,
    stale: Message,
) -> Result<()> {
    let revised = cx.write(|book| revise::revise(book, request, Some(ticket)));
    revised.map_err(|error| match error.code {
        Code::Conflict => Code::Conflict.with_message(stale),
        _ => error,
    })?;
    // If the form was sent twice, the author needs to hear only that it is done.
    cx.call.notices.retain(|notice| *notice != msg!("already-applied"));
    Ok(())
}

/// A form that leads to the preview of a rename or a merge. `kind` is that of a debt or a secret.
pub fn naming_form(
    cx: &PageContext<'_>,
    name: &str,
    kind: Option<&str>,
    (action, label): (&str, Message),
    choices: &[String],
) -> Markup {
    let link =
        cx.link("/revise").with("action", action).with("name", name).with_optional("show", kind);
    let list = (!choices.is_empty()).then(|| format!("{action}-choices"));
    html! {
        form .row action=(cx.link("/revise")) {
            (link.hidden_fields())
            label .grows { (cx.say(label)) input name="to" required list=[&list]; }
            button { (cx.say(msg!("web-see-preview"))) }
            @if let Some(list) = list { datalist id=(list) { @for name in choices { option { (name) } } } }
        }
    }
}
