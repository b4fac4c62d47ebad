//! What the server read in the prose, with the buttons that confirm or dismiss it.

use maud::{Markup, html};

use super::context::PageContext;
use super::widgets::{chapter_name, post_form, short_quote};
use crate::features::query::StatementView;
use crate::msg;

/// Each statement comes with whether the author has dismissed it.
pub fn list<'s>(
    cx: &PageContext<'_>,
    statements: impl IntoIterator<Item = (&'s StatementView, bool)>,
) -> Markup {
    let list = html! {
        ul .facts.stated {
            @for (statement, is_dismissed) in statements { (row(cx, statement, is_dismissed)) }
        }
    };
    if cx.may_edit() { post_form(cx, &cx.link("/character"), list) } else { list }
}

fn row(cx: &PageContext<'_>, statement: &StatementView, is_dismissed: bool) -> Markup {
    let badge = match () {
        () if is_dismissed => Some(("error", msg!("web-dismissed"))),
        () if statement.declared => Some(("good", msg!("stated-declared"))),
        () if statement.confirmed => Some(("good", msg!("stated-confirmed"))),
        () => (!statement.sure).then(|| ("", msg!("stated-guessed"))),
    };
    let link = cx.link_to_passage(&statement.chapter, &statement.text);
    html! {
        li {
            div {
                @if !statement.subject.is_empty() { strong { (cx.say(&statement.subject)) } " " }
                (cx.say(statement.figure())) " "
                @if let Some((tone, label)) = badge { span .badge.(tone) { (cx.say(label)) } " " }
                a .ref href=(link) { (chapter_name(cx, &statement.chapter)) }
                @if !statement.text.is_empty() {
                    span .quote { (short_quote(cx, &statement.text)) }
                }
            }
            @if let Some(id) = statement.id.as_ref().filter(|_| cx.may_edit()) {
                div .verdicts {
                    @if !statement.confirmed {
                        button .minor name="confirm" value=(id) { (cx.say(msg!("web-confirm"))) }
                    }
                    @if !is_dismissed {
                        button .minor name="dismiss" value=(id) { (cx.say(msg!("web-dismiss"))) }
                    }
                }
            }
        }
    }
}
