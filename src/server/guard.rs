//! The checks before a request reaches a tool: its origin, its token, its size and the admission queue.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::Json;
use axum::extract::{FromRequestParts, Path, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::routes::App;
use super::{cors, size};
use crate::admission::{Error, Weight};
use crate::http::{bearer_token, header_text, is_local};
use crate::library::Caller;
use crate::store::accounts::{self, Accounts};
use crate::story::TenantId;

/// An HTTP error, with a JSON-RPC body for the clients that show one.
pub struct Rejection(pub StatusCode, pub String);

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        let Self(status, message) = self;
        let error = json!({ "jsonrpc": "2.0", "id": null, "error": { "code": -32600, "message": message } });
        let mut response = (status, Json(error)).into_response();
        if status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

/// Browsers always send `Origin` with a POST; other clients do not, and may use any `Host`.
fn is_allowed(origin: &str, host: &str, allowed_origins: &[String]) -> bool {
    let origin = origin.to_lowercase();
    let is_same_origin =
        origin.split_once("://").is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(host));
    allowed_origins.contains(&origin) || (is_same_origin && is_local(host))
}

pub async fn check_origin(
    State(app): State<Arc<App>>,
    request: Request,
    next: Next,
) -> Result<Response, Rejection> {
    let host = header_text(request.headers(), header::HOST).unwrap_or_default();
    let Some(origin) = request.headers().get(header::ORIGIN).cloned() else {
        return Ok(next.run(request).await);
    };
    if !is_allowed(origin.to_str().unwrap_or_default(), host, &app.allowed_origins) {
        let message = "requests from this web origin are not allowed; list it in WEBNOVEL_ALLOWED_ORIGINS if it is yours";
        return Err(Rejection(StatusCode::FORBIDDEN, message.to_owned()));
    }
    // A browser sends no token with a preflight.
    let is_preflight = request.method() == Method::OPTIONS
        && request.headers().contains_key(header::ACCESS_CONTROL_REQUEST_METHOD);
    let response = if is_preflight { cors::preflight() } else { next.run(request).await };
    Ok(cors::readable_by(origin, response))
}

/// Authenticates a request, receives its body, and runs it when the admission queue allows.
pub async fn queue(
    State((app, weight)): State<(Arc<App>, Weight)>,
    request: Request,
    next: Next,
) -> Result<Response, Rejection> {
    let (mut parts, body) = request.into_parts();
    let Authenticated(caller) = Authenticated::from_request_parts(&mut parts, &app).await?;
    let tenant = caller.tenant().clone();
    parts.extensions.insert(caller);
    admit(app, tenant, weight, Request::from_parts(parts, body), next).await
}

/// As [`queue`], for a download link, which needs no token. An invalid link is not queued.
pub async fn queue_link(
    State(app): State<Arc<App>>,
    Path(secret): Path<String>,
    request: Request,
    next: Next,
) -> Result<Response, Rejection> {
    match query_accounts(&app, move |accounts| accounts.follow_link(&secret)).await? {
        Some((caller, _)) => {
            admit(app, caller.tenant().clone(), Weight::Heavy, request, next).await
        }
        None => Ok(next.run(request).await),
    }
}

async fn query_accounts<T: Send + 'static>(
    app: &App,
    query: impl FnOnce(&Accounts) -> Result<T, accounts::Error> + Send + 'static,
) -> Result<T, Rejection> {
    let library = Arc::clone(app.toolbox.library());
    let result = tokio::task::spawn_blocking(move || query(library.accounts())).await;
    result.unwrap_or_else(|panic| Err(std::io::Error::from(panic).into())).map_err(|error| {
        tracing::error!(%error, "cannot read the accounts");
        let message = "the server cannot read its accounts; see its log";
        Rejection(StatusCode::INTERNAL_SERVER_ERROR, message.to_owned())
    })
}

async fn admit(
    app: Arc<App>,
    tenant: TenantId,
    weight: Weight,
    request: Request,
    next: Next,
) -> Result<Response, Rejection> {
    let (parts, body) = request.into_parts();
    let admitted = app.admission.admit(&tenant, weight, &parts.headers, body).await;
    let (body, turn) = admitted.map_err(|error| match error {
        Error::TooLarge => Rejection(error.status(), size::too_large(app.admission.max_body())),
        _ => Rejection(error.status(), error.to_string()),
    })?;
    // A separate task keeps the turn until the work ends, even if the client disconnects.
    let work = tokio::spawn(async move {
        let response = next.run(Request::from_parts(parts, body.into())).await;
        app.admission.release(turn, response).await
    });
    let failed = "the call failed inside the server".to_owned();
    work.await.map_err(|_| Rejection(StatusCode::INTERNAL_SERVER_ERROR, failed))
}

/// The caller that the request's token stands for.
pub struct Authenticated(pub Caller);

impl FromRequestParts<Arc<App>> for Authenticated {
    type Rejection = Rejection;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Rejection> {
        if let Some(caller) = parts.extensions.get::<Caller>() {
            return Ok(Self(caller.clone()));
        }
        let segments = Path::<HashMap<String, String>>::from_request_parts(parts, app).await;
        let in_path = segments.ok().and_then(|Path(mut segments)| segments.remove("token"));
        let bearer = bearer_token(&parts.headers).map(str::to_owned);
        let unknown = || {
            app.unauthorized.fetch_add(1, Ordering::Relaxed);
            let message = "the token is missing, unknown, expired or revoked; send Authorization: Bearer TOKEN, or use the URL /mcp/TOKEN";
            Rejection(StatusCode::UNAUTHORIZED, message.to_owned())
        };
        let token = in_path.or(bearer).ok_or_else(unknown)?;
        let caller = query_accounts(app, move |accounts| accounts.authenticate(&token)).await?;
        caller.map(Self).ok_or_else(unknown)
    }
}
