//! From a request to a page's function and back: its caller, its form, and its refusal as a page.

use std::collections::HashMap;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, FromRequestParts, Multipart, Path, Request, State};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, any, get, post};

use super::access::{Identity, harden, is_from_elsewhere};
use super::recent::Recent;
use super::visit::{Outcome, PageContext, Params, Upload, forged};
use super::{Site, as_of, layout, pages, status_of};
use crate::admission::{self, Turn, Weight};
use crate::library::{Caller, Code, Error, Library, Result};
use crate::msg;

const MAX_FORM_BYTES: usize = 1 << 16;

type Handler = fn(&mut PageContext<'_>) -> Result<Outcome>;
type Route = MethodRouter<Arc<Site>>;
type Fields = Vec<(String, String)>;
type Form = (Fields, Option<Upload>);

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Needs no caller, and waits for no turn.
    Open,
    Usual,
    Heavy,
}

pub fn page(handler: Handler) -> Route {
    get(move |site, request| serve(site, request, Kind::Usual, handler))
}

/// A page that has a whole book in memory.
pub fn heavy(handler: Handler) -> Route {
    get(move |site, request| serve(site, request, Kind::Heavy, handler))
}

pub fn action(handler: Handler) -> Route {
    post(move |site, request| serve(site, request, Kind::Usual, handler))
}

pub fn open_page(handler: Handler) -> Route {
    get(move |site, request| serve(site, request, Kind::Open, handler))
}

pub fn open_action(handler: Handler) -> Route {
    post(move |site, request| serve(site, request, Kind::Open, handler))
}

pub fn otherwise(handler: Handler) -> Route {
    any(move |site, request| serve(site, request, Kind::Open, handler))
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
    // Before the body is read, so that a stranger can send nothing large.
    let identity = blocking(move || Identity::of(&library, &headers)).await?;
    let caller = identity.as_ref().ok().and_then(|own| Some(&own.as_ref()?.caller));
    let caller = caller.filter(|_| kind != Kind::Open);
    let (form, turn) = match receive(&site, &parts, body, caller, kind).await {
        Ok((form, turn)) => (Ok(form), turn),
        Err(error) => (Err(error), None),
    };
    let admission = Arc::clone(&site.admission);
    let (response, turn) = blocking(move || {
        let mut visit = PageContext::new(&site.library, &site.recent, &parts);
        let outcome = identity.and_then(|identity| {
            visit.identity = identity;
            let (form, upload) = form?;
            let named = segments.map_err(unreadable)?.0.into_iter();
            let query = fields(parts.uri.query().unwrap_or_default().as_bytes());
            (visit.params, visit.upload) =
                (params(query.into_iter().chain(form).chain(named))?, upload);
            run(&mut visit, &parts, kind, handler)
        });
        (respond(&visit, outcome), turn)
    })
    .await?;
    Ok(match turn {
        Some(turn) => admission.release(turn, response).await,
        None => response,
    })
}

/// A stranger takes no turn, and can send no upload.
async fn receive(
    site: &Site,
    parts: &Parts,
    body: Body,
    caller: Option<&Caller>,
    kind: Kind,
) -> Result<(Form, Option<Turn>)> {
    let is_upload = (parts.headers.get(header::CONTENT_TYPE))
        .is_some_and(|own| own.as_bytes().starts_with(b"multipart/"));
    let weight = if is_upload || kind == Kind::Heavy { Weight::Heavy } else { Weight::Light };
    let (body, turn) = match caller {
        Some(caller) => {
            let admitted = site.admission.admit(caller.tenant(), weight, &parts.headers, body);
            let (bytes, turn) = admitted.await.map_err(|error| match error {
                admission::Error::TooLarge => Code::Limit
                    .with_message(msg!("web-too-large", limit = site.admission.max_body() >> 20)),
                other => unreadable(other),
            })?;
            (Body::from(bytes), Some(turn))
        }
        None => (body, None),
    };
    let form = match parts.method {
        Method::POST if is_upload && turn.is_some() => {
            multipart(Request::from_parts(parts.clone(), body)).await?
        }
        Method::POST if !is_upload => {
            (fields(&axum::body::to_bytes(body, MAX_FORM_BYTES).await.map_err(unreadable)?), None)
        }
        _ => Form::default(),
    };
    Ok((form, turn))
}

fn run(
    visit: &mut PageContext<'_>,
    parts: &Parts,
    kind: Kind,
    handler: Handler,
) -> Result<Outcome> {
    let is_post = parts.method == Method::POST;
    match &visit.identity {
        _ if is_post && is_from_elsewhere(&parts.headers) => Err(forged()),
        _ if kind == Kind::Open => handler(visit),
        None => Ok(pages::session::needed(visit, None)),
        Some(identity) if is_post && !identity.accepts(visit.params.key.as_deref()) => {
            Err(forged())
        }
        Some(identity) => {
            visit.library.engine.admit(&identity.caller).and_then(|()| handler(visit))
        }
    }
}

fn respond(visit: &PageContext<'_>, outcome: Result<Outcome>) -> Response {
    let outcome = outcome.unwrap_or_else(|error| {
        Outcome::Page(layout::error(visit, &error).with_status(status_of(error.code)))
    });
    if !matches!(outcome, Outcome::Page(_)) {
        visit.defer_notices(&visit.context);
    }
    match outcome {
        Outcome::Page(page) => {
            let page = as_of::checked(visit, page);
            (page.status, Html(layout::frame(visit, &page).into_string())).into_response()
        }
        Outcome::Redirect { to, cookies } => {
            let cookies = axum::response::AppendHeaders(
                cookies.into_iter().map(|own| (header::SET_COOKIE, own)),
            );
            (cookies, Redirect::to(&to)).into_response()
        }
        Outcome::Download(export) => export.into_response(),
    }
}

fn unreadable(cause: impl ToString) -> Error {
    Code::InvalidArguments.with_message(msg!("web-unreadable", cause = cause.to_string()))
}

fn fields(encoded: &[u8]) -> Fields {
    serde_urlencoded::from_bytes(encoded).unwrap_or_default()
}

/// A field that is left empty is not given. Of two with one name, the later counts.
fn params(fields: impl Iterator<Item = (String, String)>) -> Result<Params> {
    let given: HashMap<_, _> = fields
        .map(|(name, value)| (name, value.trim().to_owned()))
        .filter(|(_, value)| !value.is_empty())
        .collect();
    serde_urlencoded::from_str(&serde_urlencoded::to_string(given).map_err(unreadable)?)
        .map_err(unreadable)
}

async fn multipart(request: Request) -> Result<Form> {
    let (mut form, mut fields, mut upload) =
        (Multipart::from_request(request, &()).await.map_err(unreadable)?, Fields::new(), None);
    while let Some(field) = form.next_field().await.map_err(unreadable)? {
        let (name, file) =
            (field.name().unwrap_or_default().to_owned(), field.file_name().map(str::to_owned));
        let bytes: Bytes = field.bytes().await.map_err(unreadable)?;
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
