//! Signing in and out, and what a browser prefers.

use axum::http::StatusCode;
use maud::html;

use crate::library::Result;
use crate::msg;
use crate::store::accounts::Accounts;
use crate::text::Message;
use crate::web::access::{session_cookie_name, session_cookies, set_cookie};
use crate::web::links::{Link, local};
use crate::web::visit::{Done, LANGUAGE, Outcome, Page, PageContext, SPOILERS, THEME, forged};

/// In place of any page, for a browser that is not signed in.
pub fn needed(visit: &PageContext<'_>, problem: Option<Message>) -> Outcome {
    Outcome::Page(page(visit, problem, None).with_status(StatusCode::UNAUTHORIZED))
}

fn page(visit: &PageContext<'_>, problem: Option<Message>, claim: Option<String>) -> Page {
    let next = visit.params.next.clone().unwrap_or_else(|| visit.here.to_string());
    let code = visit.params.code.as_ref().zip(claim);
    let body = html! {
        form .card.sign-in method="post" action="/sign-in" {
            h1 { (visit.say(msg!("web-sign-in"))) }
            @if let Some(problem) = problem { p .notice.bad role="alert" { (visit.say(problem)) } }
            input type="hidden" name="next"
                value=(if next.starts_with("/sign-") { "/" } else { &next });
            @if let Some((code, claim)) = code {
                input type="hidden" name="code" value=(code);
                input type="hidden" name="claim" value=(claim);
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
pub fn form(visit: &mut PageContext<'_>) -> Result<Outcome> {
    Ok(Outcome::Page(page(visit, None, Some(Accounts::new_claim()?))))
}

pub fn sign_in(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let accounts = visit.library.accounts();
    let (caller, problem) = match &visit.params.code {
        Some(code) => {
            (accounts.redeem_code(code, visit.params.claim.as_deref())?, msg!("web-code-wrong"))
        }
        None => (
            accounts.authenticate(visit.params.token.as_deref().unwrap_or_default())?,
            msg!("web-token-wrong"),
        ),
    };
    let Some(caller) = caller else {
        // A browser that opens its code's link again is better off as it is.
        let stays = visit.params.code.is_some() && visit.identity.is_some();
        return Ok(if stays {
            Link::to("/").after(Done::SignedIn)
        } else {
            needed(visit, Some(problem))
        });
    };
    let (mut cookies, secret) = (end_sessions(visit)?, accounts.start_session(&caller)?);
    cookies.insert(0, set_cookie(visit.headers, &session_cookie_name(&secret), &secret));
    Ok(Outcome::Redirect { to: local(visit.params.next.as_deref()), cookies })
}

/// Ends the browser's sessions on this server alone. Returns the headers that remove their cookies.
fn end_sessions(visit: &PageContext<'_>) -> Result<Vec<String>> {
    let (accounts, mut removals) = (visit.library.accounts(), Vec::new());
    for cookie in session_cookies(visit.headers) {
        if accounts.session(cookie.value())?.is_some() {
            accounts.end_session(cookie.value())?;
            removals.push(set_cookie(visit.headers, cookie.name(), ""));
        }
    }
    Ok(removals)
}

/// It counts against no limit, and succeeds for a browser that is signed out already.
pub fn sign_out(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let key = visit.params.key.as_deref();
    if visit.identity.as_ref().is_some_and(|identity| !identity.accepts(key)) {
        return Err(forged());
    }
    Ok(Outcome::Redirect { to: "/".to_owned(), cookies: end_sessions(visit)? })
}

pub fn prefer(visit: &mut PageContext<'_>) -> Result<Outcome> {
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
