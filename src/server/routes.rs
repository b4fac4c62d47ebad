//! The HTTP routes, and the state that they share.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Instant;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tower_http::catch_panic::CatchPanicLayer;

use super::guard::{self, Authenticated, Rejection};
use super::{monitoring, size, transfer};
use crate::admission::{Admission, Weight};
use crate::mcp::{Service, Toolbox};
use crate::settings::Settings;

pub struct App {
    pub allowed_origins: Vec<String>,
    mcp: StreamableHttpService<Service, NeverSessionManager>,
    pub toolbox: Arc<Toolbox>,
    pub started: Instant,
    pub unauthorized: AtomicU64,
    pub probing: tokio::sync::Mutex<()>,
    pub admission: Arc<Admission>,
}

pub fn router(toolbox: Arc<Toolbox>, settings: &Settings) -> Router {
    // Stateless, so that clients survive a restart. `guard` takes the place of the Host check.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts()
        .with_max_request_body_bytes(settings.max_body);
    let service = Service::over_http(Arc::clone(&toolbox));
    let mcp = StreamableHttpService::new(move || Ok(service.clone()), Arc::default(), config);
    let admission = Admission::new(settings.max_body, toolbox.library().private_folder());
    let app = Arc::new(App {
        admission: Arc::new(admission),
        allowed_origins: settings.allowed_origins.clone(),
        mcp,
        toolbox,
        started: Instant::now(),
        unauthorized: AtomicU64::default(),
        probing: Default::default(),
    });
    let pages = crate::web::router(Arc::clone(app.toolbox.library()), Arc::clone(&app.admission));
    let queued = |weight| from_fn_with_state((Arc::clone(&app), weight), guard::queue);
    let calls = any(serve_mcp).layer(queued(Weight::Light));
    let import = post(transfer::upload).route_layer(queued(Weight::Heavy));
    let export = get(transfer::download).route_layer(queued(Weight::Heavy));
    let links = get(transfer::follow_link)
        .route_layer(from_fn_with_state(Arc::clone(&app), guard::queue_link));
    Router::new()
        .route("/health", get(monitoring::health))
        .route("/metrics", get(monitoring::metrics))
        .route("/mcp", calls.clone())
        .route("/mcp/", calls.clone())
        .route("/mcp/{token}", calls)
        .route("/api/books/{book}/import", import)
        .route("/api/books/{book}/export", export)
        .route("/download/{secret}", links)
        .route("/api/{*rest}", any(unknown_route))
        .route("/mcp/{token}/{*rest}", any(unknown_route))
        .method_not_allowed_fallback(wrong_method)
        .layer(DefaultBodyLimit::disable())
        .layer(from_fn_with_state(Arc::clone(&app), guard::check_origin))
        .with_state(app)
        .merge(pages)
        .layer(CatchPanicLayer::new())
}

async fn unknown_route() -> Rejection {
    let message =
        "there is no such route; use /mcp, /api/books/BOOK/import or /api/books/BOOK/export";
    Rejection(StatusCode::NOT_FOUND, message.to_owned())
}

async fn wrong_method(method: Method) -> Rejection {
    let message = format!("this route does not take {method}; use a method in the Allow header");
    Rejection(StatusCode::METHOD_NOT_ALLOWED, message)
}

async fn serve_mcp(
    State(app): State<Arc<App>>,
    Authenticated(caller): Authenticated,
    mut parts: Parts,
    body: Bytes,
) -> Result<Response, Rejection> {
    size::check_structure(&body).map_err(|message| Rejection(StatusCode::BAD_REQUEST, message))?;
    // Remove the token from the URL and the headers, since no inner layer needs it.
    parts.uri = Uri::from_static("/mcp");
    parts.headers.remove(header::AUTHORIZATION);
    // Replies are always JSON, so a client need not offer to take an event stream.
    parts
        .headers
        .insert(header::ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    parts.extensions.insert(caller);
    Ok(app.mcp.handle(Request::from_parts(parts, Body::from(body))).await.into_response())
}
