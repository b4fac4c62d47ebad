//! Authenticating a request, and guarding against cross-site requests.

use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::Response;
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use subtle::ConstantTimeEq;

use crate::http::{bearer_token, header_text, reached_at};
use crate::library::{Caller, Library, Result};
use crate::store::accounts::SESSION_DAYS;
use crate::text::Digest;

const SESSION_PREFIX: &str = "webnovel_session";
/// Limits how many session cookies are looked up, since each takes a query.
const MAX_SESSIONS_TRIED: usize = 50;
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; \
    form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

/// Adds the headers that protect a page, where the response has not set its own.
pub async fn harden(mut response: Response) -> Response {
    let fixed = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
        // With no referrer at all, a browser would hide the origin of our own forms.
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    for (name, value) in fixed {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn cookies(headers: &HeaderMap) -> impl Iterator<Item = Cookie<'static>> {
    let lines = headers
        .get_all(header::COOKIE)
        .into_iter()
        .map(|line| String::from_utf8_lossy(line.as_bytes()).into_owned());
    lines.flat_map(Cookie::split_parse).flatten()
}

pub fn cookie(headers: &HeaderMap, name: &str) -> Option<String> {
    cookies(headers).find(|cookie| cookie.name() == name).map(|cookie| cookie.value().to_owned())
}

/// All ports of a host share their cookies, so each session needs a unique cookie name.
pub fn session_cookie_name(secret: &str) -> String {
    format!("{SESSION_PREFIX}_{}", Digest::of(format!("cookie {secret}")).short())
}

/// The newest first. Some may belong to other servers on this host.
pub fn session_cookies(headers: &HeaderMap) -> Vec<Cookie<'static>> {
    let sessions = cookies(headers).filter(|cookie| cookie.name().starts_with(SESSION_PREFIX));
    Vec::from_iter(sessions).into_iter().rev().take(MAX_SESSIONS_TRIED).collect()
}

/// Builds a `Set-Cookie` value. An empty `value` removes the cookie. `Lax` lets an outside link or
/// a QR code open a page.
pub fn set_cookie(headers: &HeaderMap, name: &str, value: &str) -> String {
    let origins = [reached_at(headers), header_text(headers, header::ORIGIN).map(str::to_owned)];
    let is_https = origins.iter().flatten().any(|origin| origin.starts_with("https:"));
    let age = Duration::days(if value.is_empty() { 0 } else { SESSION_DAYS });
    Cookie::build((name, value))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(is_https)
        .max_age(age)
        .to_string()
}

/// Browsers say which site a request comes from. Other clients do not, and cannot be tricked.
pub fn is_cross_site(headers: &HeaderMap) -> bool {
    if let Some(site) = header_text(headers, "sec-fetch-site") {
        return site != "same-origin" && site != "none";
    }
    let Some(origin) = header_text(headers, header::ORIGIN) else { return false };
    // The scheme is not compared, because a proxy may have changed it.
    let host = |url: &str| url.split_once("://").map(|(_, host)| host.to_lowercase());
    let ours = reached_at(headers).as_deref().and_then(host);
    ours.is_none() || ours != host(origin)
}

pub struct Identity {
    pub caller: Caller,
    /// The session's secret, or `None` for a bearer token, which a cross-site request cannot carry.
    pub session: Option<String>,
}

impl Identity {
    /// Blocks.
    pub fn of(library: &Library, headers: &HeaderMap) -> Result<Option<Self>> {
        if let Some(token) = bearer_token(headers) {
            let caller = library.accounts().authenticate(token)?;
            return Ok(caller.map(|caller| Self { caller, session: None }));
        }
        for cookie in session_cookies(headers) {
            if let Some(caller) = library.accounts().session(cookie.value())? {
                return Ok(Some(Self { caller, session: Some(cookie.value().to_owned()) }));
            }
        }
        Ok(None)
    }

    /// The CSRF token that every form carries.
    pub fn form_key(&self) -> Option<Digest> {
        self.session.as_ref().map(|secret| Digest::of(format!("form {secret}")))
    }

    pub fn accepts(&self, key: Option<&str>) -> bool {
        self.form_key().is_none_or(|expected| {
            expected.as_str().as_bytes().ct_eq(key.unwrap_or_default().as_bytes()).into()
        })
    }
}
