//! The `/health` and `/metrics` routes.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde_json::json;
use tokio::task::spawn_blocking;

use super::guard::{Authenticated, Rejection};
use super::routes::App;
use crate::mcp::DURATION_BOUNDS;

const VERSION: &str = env!("CARGO_PKG_VERSION");

async fn is_writable(app: &App) -> bool {
    // One probe at a time: the route is open to anyone.
    let _turn = app.probing.lock().await;
    let library = Arc::clone(app.toolbox.library());
    spawn_blocking(move || library.check_writable().is_ok()).await.unwrap_or(false)
}

pub async fn health(State(app): State<Arc<App>>) -> impl IntoResponse {
    let (code, status) = match is_writable(&app).await {
        true => (StatusCode::OK, "ok"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "unwritable"),
    };
    let uptime = app.started.elapsed().as_secs();
    (code, Json(json!({ "status": status, "version": VERSION, "uptimeSec": uptime })))
}

pub async fn metrics(
    State(app): State<Arc<App>>,
    Authenticated(caller): Authenticated,
) -> Result<impl IntoResponse, Rejection> {
    if !caller.is_operator() {
        let message = "metrics need an owner token of the default tenant";
        return Err(Rejection(StatusCode::FORBIDDEN, message.to_owned()));
    }
    let mut calls = Vec::new();
    let mut durations = Vec::new();
    for (tool, stats) in app.toolbox.stats() {
        let tool = format!("tool=\"{tool}\"");
        let total: u64 = stats.outcomes.values().sum();
        for (outcome, count) in &stats.outcomes {
            calls.push(format!("{{{tool},outcome=\"{outcome}\"}} {count}"));
        }
        for (bound, count) in DURATION_BOUNDS.iter().zip(stats.buckets) {
            durations.push(format!("_bucket{{{tool},le=\"{bound}\"}} {count}"));
        }
        durations.push(format!("_bucket{{{tool},le=\"+Inf\"}} {total}"));
        durations.push(format!("_sum{{{tool}}} {}", stats.seconds));
        durations.push(format!("_count{{{tool}}} {total}"));
    }
    let single = |value: u64| vec![format!(" {value}")];
    let version = vec![format!("{{version=\"{VERSION}\"}} 1")];
    let uptime = single(app.started.elapsed().as_secs());
    let writable = single(is_writable(&app).await.into());
    let open_books = single(app.toolbox.library().engine.open_books() as u64);
    let unauthorized = single(app.unauthorized.load(Ordering::Relaxed));
    let mut page = String::new();
    for (name, kind, help, samples) in [
        ("build_info", "gauge", "The running version.", version),
        ("uptime_seconds", "gauge", "Time since the server started.", uptime),
        ("library_writable", "gauge", "Whether the library can be written.", writable),
        ("open_books", "gauge", "Books whose cache is open.", open_books),
        ("unauthorized_total", "counter", "Requests without a valid token.", unauthorized),
        ("tool_calls_total", "counter", "Tool calls, by outcome.", calls),
        ("tool_call_duration_seconds", "histogram", "How long tool calls took.", durations),
    ] {
        page += &format!("# HELP webnovel_{name} {help}\n# TYPE webnovel_{name} {kind}\n");
        page.extend(samples.iter().map(|sample| format!("webnovel_{name}{sample}\n")));
    }
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], page))
}
