//! The small forms beside a finding, a waiver, a fact or something read from the prose.

use serde::Deserialize;

use crate::features::revise::{self, Revise};
use crate::features::{correct, dashboard};
use crate::library::Result;
use crate::msg;
use crate::story::FactId;
use crate::text::shorten;
use crate::web::context::{Outcome, PageContext, needed};
use crate::web::links::Link;
use crate::web::params::Done;
use crate::web::widgets::MAX_REASON_LEN;

/// The button that was pressed. With none, the form waives its finding.
#[derive(Deserialize)]
struct Pressed {
    /// A statement's id, or a name.
    confirm: Option<String>,
    dismiss: Option<String>,
    /// A waived finding's id.
    withdraw: Option<String>,
    retract: Option<u32>,
}

pub fn settle(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let Pressed { confirm, dismiss, withdraw, retract } = cx.fields.parse()?;
    let is_right = confirm.is_some();
    let done = if let Some(name) = confirm.or(dismiss) {
        let verdict = Revise::Verdict { name, is_right };
        cx.write(|book| revise::revise_at_once(book, &verdict))?;
        Done::Saved
    } else if let Some(id) = retract {
        cx.write(|book| correct::retract(book, FactId(id)))?;
        Done::Saved
    } else if let Some(id) = withdraw {
        let chapter = cx.chapter()?;
        cx.write(|book| dashboard::withdraw_waiver(book, &chapter, &id))?;
        Done::Withdrawn
    } else {
        let (chapter, id) = (cx.chapter()?, needed(&cx.params.finding, "finding")?.to_owned());
        let reason = cx.params.reason.as_ref().map(|reason| shorten(reason, MAX_REASON_LEN));
        let reason = reason.unwrap_or_else(|| cx.say(msg!("web-waive")));
        cx.write(|book| dashboard::waive(book, &chapter, &id, &reason))?;
        Done::Waived
    };
    let back = match &cx.params.next {
        Some(next) => Link::local(next),
        None => cx.link_to_chapter(&cx.chapter()?).with_draft(cx.params.draft),
    };
    Ok(back.redirect_after(done))
}
