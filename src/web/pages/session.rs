//! Signing in and out, and a browser's preferences.

use axum::http::StatusCode;
use maud::html;

use crate::library::Result;
use crate::msg;
use crate::store::accounts::Accounts;
use crate::text::Message;
use crate::web::access::{session_cookie_name, session_cookies, set_cookie};
use crate::web::context::{
    LANGUAGE, Outcome, Page, PageContext, SITE, SPOILERS, THEME, csrf_error,
};
use crate::web::links::{Link, local_path};
use crate::web::params::Done;

/// In place of any page, for a browser that is not signed in.
pub fn sign_in_required(cx: &PageContext<'_>, problem: Option<Message>) -> Outcome {
    Outcome::Page(page(cx, problem, None).with_status(StatusCode::UNAUTHORIZED))
}

fn page(cx: &PageContext<'_>, problem: Option<Message>, claim: Option<String>) -> Page {
    let next = cx.params.next.clone().unwrap_or_else(|| cx.url.to_string());
    let code = cx.params.code.as_ref().zip(claim);
    let body = html! {
        form .card.sign-in method="post" action="/sign-in" {
            h1 { (cx.say(msg!("web-sign-in"))) }
            @if let Some(problem) = problem { p .notice.bad role="alert" { (cx.say(problem)) } }
            input type="hidden" name="next"
                value=(if next.starts_with("/sign-") { "/" } else { &next });
            @if let Some((code, claim)) = code {
                input type="hidden" name="code" value=(code);
                input type="hidden" name="claim" value=(claim);
                p { (cx.say(msg!("web-sign-in-by-code"))) }
            } @else {
                label {
                    (cx.say(msg!("web-token")))
                    input type="password" name="token" required autofocus
                        autocomplete="current-password";
                }
                p .muted {
                    (cx.say(msg!("web-token-help"))) " "
                    code { "webnovelctl token create --role owner" }
                }
            }
            button .primary { (cx.say(msg!("web-sign-in"))) }
        }
    };
    cx.page(None, msg!("web-sign-in"), body)
}

/// A code is not used up by being looked at, since a scanner may fetch it for a preview.
pub fn form(cx: &mut PageContext<'_>) -> Result<Outcome> {
    Ok(Outcome::Page(page(cx, None, Some(Accounts::new_claim()?))))
}

pub fn sign_in(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let accounts = cx.library.accounts();
    let (caller, problem) = match &cx.params.code {
        Some(code) => {
            (accounts.redeem_code(code, cx.params.claim.as_deref())?, msg!("web-code-wrong"))
        }
        None => (
            accounts.authenticate(cx.params.token.as_deref().unwrap_or_default())?,
            msg!("web-token-wrong"),
        ),
    };
    let Some(caller) = caller else {
        // A signed-in browser that opens a used code again stays signed in.
        if cx.params.code.is_some() && cx.identity.is_some() {
            return Ok(Link::to("/").redirect_after(Done::SignedIn));
        }
        return Ok(sign_in_required(cx, Some(problem)));
    };
    let mut cookies = end_sessions(cx)?;
    let secret = accounts.start_session(&caller)?;
    cookies.insert(0, set_cookie(cx.headers, &session_cookie_name(&secret), &secret));
    Ok(Outcome::Redirect { to: local_path(cx.params.next.as_deref()), cookies })
}

/// Ends the browser's sessions on this server alone. Returns the headers that remove their cookies.
fn end_sessions(cx: &PageContext<'_>) -> Result<Vec<String>> {
    let accounts = cx.library.accounts();
    let mut removals = Vec::new();
    for cookie in session_cookies(cx.headers) {
        if accounts.session(cookie.value())?.is_some() {
            accounts.end_session(cookie.value())?;
            removals.push(set_cookie(cx.headers, cookie.name(), ""));
        }
    }
    Ok(removals)
}

/// It counts against no limit, and succeeds for a browser that is signed out already.
pub fn sign_out(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let key = cx.params.key.as_deref();
    if cx.identity.as_ref().is_some_and(|identity| !identity.accepts(key)) {
        return Err(csrf_error());
    }
    Ok(Outcome::Redirect { to: "/".to_owned(), cookies: end_sessions(cx)? })
}

pub fn prefer(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let params = &cx.params;
    let chosen = [
        (LANGUAGE, params.lang.map(|language| language.to_string())),
        (THEME, params.theme.map(|theme| theme.to_string())),
        (SITE, params.site.map(|site| site.to_string())),
        (SPOILERS, params.spoilers.map(|shown| if shown { "shown" } else { "" }.to_owned())),
    ];
    let cookies = chosen
        .into_iter()
        .filter_map(|(name, value)| Some(set_cookie(cx.headers, name, &value?)))
        .collect();
    Ok(Outcome::Redirect { to: local_path(params.next.as_deref()), cookies })
}
