//! Signing in and out, and what a browser prefers.

use axum::http::StatusCode;
use maud::html;

use crate::library::Result;
use crate::msg;
use crate::text::Message;
use crate::web::access::{SESSION, set_cookie};
use crate::web::links::local;
use crate::web::visit::{LANGUAGE, Outcome, Page, SPOILERS, THEME, Visit};

/// In place of any page, for a browser that is not signed in.
pub fn needed(visit: &Visit<'_>, problem: Option<Message>) -> Outcome {
    Outcome::Page(page(visit, problem).with_status(StatusCode::UNAUTHORIZED))
}

fn page(visit: &Visit<'_>, problem: Option<Message>) -> Page {
    let next = visit.params.next.clone().unwrap_or_else(|| visit.here.to_string());
    let code = visit.params.code.as_ref().filter(|_| problem.is_none());
    let body = html! {
        form .card.sign-in method="post" action="/sign-in" {
            h1 { (visit.say(msg!("web-sign-in"))) }
            @if let Some(problem) = problem { p .notice.bad role="alert" { (visit.say(problem)) } }
            input type="hidden" name="next"
                value=(if next.starts_with("/sign-") { "/" } else { &next });
            @if let Some(code) = code {
                input type="hidden" name="code" value=(code);
                p { (visit.say(msg!("web-sign-in-by-code"))) }
            } @else {
                label {
                    (visit.say(msg!("web-token")))
                    input type="password" name="token" required autofocus
                        autocomplete="current-password";
                }
                p .muted {
                    (visit.say(msg!("web-token-help"))) " "
                    code { "webnovelctl token create --role owner" }
                }
            }
            button .primary { (visit.say(msg!("web-sign-in"))) }
        }
    };
    visit.page(None, msg!("web-sign-in"), body)
}

/// A code is not used up by being looked at, since a scanner may fetch it for a preview.
pub fn form(visit: &mut Visit<'_>) -> Result<Outcome> {
    Ok(Outcome::Page(page(visit, None)))
}

pub fn sign_in(visit: &mut Visit<'_>) -> Result<Outcome> {
    let accounts = visit.library.accounts();
    let (caller, problem) = match &visit.params.code {
        Some(code) => (accounts.redeem_code(code)?, msg!("web-code-wrong")),
        None => (
            accounts.authenticate(visit.params.token.as_deref().unwrap_or_default())?,
            msg!("web-token-wrong"),
        ),
    };
    let Some(caller) = caller else { return Ok(needed(visit, Some(problem))) };
    end_session(visit)?;
    let cookies = vec![set_cookie(visit.headers, SESSION, &accounts.start_session(&caller)?)];
    Ok(Outcome::Redirect { to: local(visit.params.next.as_deref()), cookies })
}

fn end_session(visit: &Visit<'_>) -> Result<()> {
    if let Some(secret) = visit.identity.as_ref().and_then(|own| own.session.as_ref()) {
        visit.library.accounts().end_session(secret)?;
    }
    Ok(())
}

pub fn sign_out(visit: &mut Visit<'_>) -> Result<Outcome> {
    end_session(visit)?;
    Ok(Outcome::Redirect {
        to: "/".to_owned(),
        cookies: vec![set_cookie(visit.headers, SESSION, "")],
    })
}

pub fn prefer(visit: &mut Visit<'_>) -> Result<Outcome> {
    let params = &visit.params;
    let chosen = [
        (LANGUAGE, params.lang.map(|own| own.to_string())),
        (THEME, params.theme.map(|own| own.to_string())),
        (SPOILERS, params.spoilers.map(|shown| if shown { "shown" } else { "" }.to_owned())),
    ];
    let cookies = chosen
        .into_iter()
        .filter_map(|(name, value)| Some(set_cookie(visit.headers, name, &value?)))
        .collect();
    Ok(Outcome::Redirect { to: local(params.next.as_deref()), cookies })
}
