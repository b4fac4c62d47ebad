//! Runs a page's handler: authenticates the request, reads its form, and renders the result or the
//! error.

use std::collections::HashMap;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{FromRequest, FromRequestParts, Multipart, Path, Request, State};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::response::{AppendHeaders, Html, IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, any, get, post};

use super::access::{Identity, harden, is_cross_site};
use super::context::{Outcome, PageContext, Upload, csrf_error};
use super::params::{Fields, unreadable};
use super::recent::Recent;
use super::{Site, as_of, layout, pages, status_of};
use crate::admission::{self, Turn, Weight};
use crate::http::is_multipart;
use crate::library::{Caller, Code, Error, Library, Result};
use crate::msg;

const MAX_FORM_BYTES: usize = 1 << 16;
/// For a caller who is signed in. It holds two of the longest texts, with every byte escaped.
const MAX_EDITOR_BYTES: usize = 8 << 20;

type Handler = fn(&mut PageContext<'_>) -> Result<Outcome>;
type Route = MethodRouter<Arc<Site>>;
type Pairs = Vec<(String, String)>;
type Form = (Pairs, Option<Upload>);

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Needs no sign-in, and skips the admission queue.
    Public,
    Normal,
    Heavy,
}

pub fn page(handler: Handler) -> Route {
    get(move |site, request| serve(site, request, Kind::Normal, handler))
}

/// A page that holds a whole book in memory.
pub fn heavy_page(handler: Handler) -> Route {
    get(move |site, request| serve(site, request, Kind::Heavy, handler))
}

pub fn action(handler: Handler) -> Route {
    post(move |site, request| serve(site, request, Kind::Normal, handler))
}

pub fn public_page(handler: Handler) -> Route {
    get(move |site, request| serve(site, request, Kind::Public, handler))
}

pub fn public_action(handler: Handler) -> Route {
    post(move |site, request| serve(site, request, Kind::Public, handler))
}

pub fn fallback(handler: Handler) -> Route {
    any(move |site, request| serve(site, request, Kind::Public, handler))
}

/// For a route outside the dashboard that an author opens in a browser.
pub async fn error_page(library: &Library, request: &Parts, error: Error) -> Response {
    let page = respond(&PageContext::new(library, &Recent::default(), request), Err(error));
    harden(page).await
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> std::result::Result<T, StatusCode> {
    tokio::task::spawn_blocking(work).await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}

async fn serve(
    State(site): State<Arc<Site>>,
    request: Request,
    kind: Kind,
    handler: Handler,
) -> std::result::Result<Response, StatusCode> {
    let (mut parts, body) = request.into_parts();
    let segments = Path::<HashMap<String, String>>::from_request_parts(&mut parts, &()).await;
    let (library, headers) = (Arc::clone(&site.library), parts.headers.clone());
    // Authenticate before reading the body, so that a stranger cannot send a large one.
    let identity = blocking(move || Identity::of(&library, &headers)).await?;
    let caller = identity.as_ref().ok().and_then(|identity| Some(&identity.as_ref()?.caller));
    let caller = caller.filter(|_| kind != Kind::Public);
    let admitted = admit(&site, &parts, body, caller, kind).await;
    let is_queue_full = matches!(admitted, Err(admission::Error::QueueFull));
    let (form, turn) = match admitted {
        // A stranger is asked to sign in, whatever the form holds.
        Ok((_, None)) if kind != Kind::Public => (Ok(Form::default()), None),
        Ok((body, turn)) => (read_form(&parts, body, turn.is_some()).await, turn),
        Err(admission::Error::TooLarge) => {
            let message = msg!("web-too-large", limit = site.admission.max_body() >> 20);
            (Err(Code::Limit.with_message(message)), None)
        }
        Err(error) => (Err(unreadable(error)), None),
    };
    let admission = Arc::clone(&site.admission);
    let (response, turn) = blocking(move || {
        let mut cx = PageContext::new(&site.library, &site.recent, &parts);
        let outcome = identity.and_then(|identity| {
            cx.identity = identity;
            let (form, upload) = form?;
            let named = segments.map_err(unreadable)?.0.into_iter();
            let query = fields(parts.uri.query().unwrap_or_default().as_bytes());
            cx.fields = Fields(query.into_iter().chain(form).chain(named).collect());
            cx.params = cx.fields.parse()?;
            cx.upload = upload;
            run(&mut cx, &parts, kind, handler)
        });
        (respond(&cx, outcome), turn)
    })
    .await?;
    Ok(match turn {
        Some(turn) => admission.release(turn, response).await,
        None if is_queue_full => (StatusCode::TOO_MANY_REQUESTS, response).into_response(),
        None => response,
    })
}

/// A request with no caller is not queued.
async fn admit(
    site: &Site,
    parts: &Parts,
    body: Body,
    caller: Option<&Caller>,
    kind: Kind,
) -> std::result::Result<(Body, Option<Turn>), admission::Error> {
    let Some(caller) = caller else { return Ok((body, None)) };
    let is_heavy = kind == Kind::Heavy || is_multipart(&parts.headers);
    let weight = if is_heavy { Weight::Heavy } else { Weight::Light };
    let (bytes, turn) = site.admission.admit(caller.tenant(), weight, &parts.headers, body).await?;
    Ok((bytes.into(), Some(turn)))
}

async fn read_form(parts: &Parts, body: Body, is_admitted: bool) -> Result<Form> {
    match (&parts.method, is_multipart(&parts.headers)) {
        (&Method::POST, true) if is_admitted => {
            multipart(Request::from_parts(parts.clone(), body)).await
        }
        (&Method::POST, false) => {
            let limit = if is_admitted { MAX_EDITOR_BYTES } else { MAX_FORM_BYTES };
            let bytes = axum::body::to_bytes(body, limit).await.map_err(unreadable)?;
            Ok((fields(&bytes), None))
        }
        _ => Ok(Form::default()),
    }
}

fn run(cx: &mut PageContext<'_>, parts: &Parts, kind: Kind, handler: Handler) -> Result<Outcome> {
    let is_post = parts.method == Method::POST;
    match &cx.identity {
        _ if is_post && is_cross_site(&parts.headers) => Err(csrf_error()),
        _ if kind == Kind::Public => handler(cx),
        None => Ok(pages::session::sign_in_required(cx, None)),
        Some(identity) if is_post && !identity.accepts(cx.params.key.as_deref()) => {
            Err(csrf_error())
        }
        Some(identity) => cx.library.engine.admit(&identity.caller).and_then(|()| handler(cx)),
    }
}

fn respond(cx: &PageContext<'_>, outcome: Result<Outcome>) -> Response {
    let outcome = outcome.unwrap_or_else(|error| {
        Outcome::Page(layout::error(cx, &error).with_status(status_of(&error)))
    });
    if !matches!(outcome, Outcome::Page(_)) {
        cx.defer_notices(&cx.call);
    }
    match outcome {
        Outcome::Page(page) => {
            let page = as_of::withhold_if_unsupported(cx, page);
            (page.status, Html(layout::frame(cx, &page).into_string())).into_response()
        }
        Outcome::Redirect { to, cookies } => {
            let cookies = cookies.into_iter().map(|cookie| (header::SET_COOKIE, cookie));
            (AppendHeaders(cookies), Redirect::to(&to)).into_response()
        }
        Outcome::Export(export) => export.into_response(),
        Outcome::Download(download) => download.into_response(),
        Outcome::Json(json) => ([(header::CONTENT_TYPE, "application/json")], json).into_response(),
    }
}

fn fields(encoded: &[u8]) -> Pairs {
    serde_urlencoded::from_bytes(encoded).unwrap_or_default()
}

async fn multipart(request: Request) -> Result<Form> {
    let mut form = Multipart::from_request(request, &()).await.map_err(unreadable)?;
    let mut fields = Pairs::new();
    let mut upload = None;
    while let Some(field) = form.next_field().await.map_err(unreadable)? {
        let name = field.name().unwrap_or_default().to_owned();
        let file = field.file_name().map(str::to_owned);
        let bytes = field.bytes().await.map_err(unreadable)?;
        match file {
            Some(name) => upload = Some(Upload { name, bytes: bytes.into() }),
            None if fields.len() < 100 && bytes.len() < MAX_FORM_BYTES => {
                fields.push((name, String::from_utf8_lossy(&bytes).into_owned()))
            }
            None => return Err(unreadable(name)),
        }
    }
    Ok((fields, upload))
}
