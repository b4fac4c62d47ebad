use std::sync::Arc;
use std::time::Instant;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::{Json, Router, middleware};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use tower_http::catch_panic::CatchPanicLayer;

use super::guard::{self, Authenticated, Guard, Rejection};
use crate::mcp::{Service, Toolbox};
use crate::settings::Settings;

pub struct App {
    pub guard: Guard,
    mcp: StreamableHttpService<Service, NeverSessionManager>,
    started: Instant,
}

pub fn router(toolbox: Arc<Toolbox>, settings: &Settings) -> Router {
    let guard = Guard::new(Arc::clone(toolbox.library()), settings);
    // Stateless, so that clients survive a restart. `guard` takes the place of the Host check.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts()
        .with_max_request_body_bytes(settings.max_body);
    let service = Service::over_http(toolbox);
    let mcp = StreamableHttpService::new(move || Ok(service.clone()), Arc::default(), config);
    let app = Arc::new(App { guard, mcp, started: Instant::now() });
    Router::new()
        .route("/health", get(health))
        .route("/mcp", any(serve_mcp))
        .route("/mcp/", any(serve_mcp))
        .route("/mcp/{token}", any(serve_mcp))
        .layer(middleware::from_fn_with_state(Arc::clone(&app), guard::check_origin))
        .layer(CatchPanicLayer::new())
        .with_state(app)
}

async fn health(State(app): State<Arc<App>>) -> impl IntoResponse {
    Json(
        json!({ "status": "ok", "version": env!("CARGO_PKG_VERSION"), "uptimeSec": app.started.elapsed().as_secs() }),
    )
}

async fn serve_mcp(
    State(app): State<Arc<App>>,
    Authenticated(caller): Authenticated,
    request: Request,
) -> Result<Response, Rejection> {
    let (mut parts, body) = request.into_parts();
    let body = app.guard.read_body(&parts.headers, body).await?;
    // Nothing further in has any use for the token.
    parts.uri = Uri::from_static("/mcp");
    parts.headers.remove(header::AUTHORIZATION);
    // Replies are always JSON, so a client need not offer to take an event stream.
    parts
        .headers
        .insert(header::ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    parts.extensions.insert(caller);
    Ok(app.mcp.handle(Request::from_parts(parts, Body::from(body))).await.into_response())
}
