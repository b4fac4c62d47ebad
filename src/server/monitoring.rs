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
    spawn_blocking(move || library.probe().is_ok()).await.unwrap_or(false)
}

pub async fn health(State(app): State<Arc<App>>) -> impl IntoResponse {
    let (code, status) = match is_writable(&app).await {
        true => (StatusCode::OK, "ok"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "unwritable"),
    };
    (
        code,
        Json(
            json!({ "status": status, "version": VERSION, "uptimeSec": app.started.elapsed().as_secs() }),
        ),
    )
}

pub async fn metrics(
    State(app): State<Arc<App>>,
    Authenticated(caller): Authenticated,
) -> Result<impl IntoResponse, Rejection> {
    if !caller.runs_the_server() {
        return Err(Rejection(
            StatusCode::FORBIDDEN,
            "metrics need an owner token of the tenant default".to_owned(),
        ));
    }
    let mut page = String::new();
    let mut family = |name: &str, kind: &str, help: &str, samples: Vec<String>| {
        page += &format!("# HELP webnovel_{name} {help}\n# TYPE webnovel_{name} {kind}\n");
        page.extend(samples.iter().map(|sample| format!("webnovel_{name}{sample}\n")));
    };
    let plain = |value: u64| vec![format!(" {value}")];
    family(
        "build_info",
        "gauge",
        "The running version.",
        vec![format!("{{version=\"{VERSION}\"}} 1")],
    );
    family(
        "uptime_seconds",
        "gauge",
        "Time since the server started.",
        plain(app.started.elapsed().as_secs()),
    );
    family(
        "library_writable",
        "gauge",
        "Whether the library can be written.",
        plain(is_writable(&app).await.into()),
    );
    family(
        "open_books",
        "gauge",
        "Books whose cache is open.",
        plain(app.toolbox.library().engine.open_books() as u64),
    );
    family(
        "unauthorized_total",
        "counter",
        "Requests without a valid token.",
        plain(app.unauthorized.load(Ordering::Relaxed)),
    );

    let (mut calls, mut durations) = (Vec::new(), Vec::new());
    for (tool, tally) in app.toolbox.tallies() {
        let (tool, total) = (format!("tool=\"{tool}\""), tally.outcomes.values().sum::<u64>());
        calls.extend(
            tally
                .outcomes
                .iter()
                .map(|(outcome, count)| format!("{{{tool},outcome=\"{outcome}\"}} {count}")),
        );
        let bounds = DURATION_BOUNDS
            .iter()
            .map(f64::to_string)
            .zip(tally.within)
            .chain([("+Inf".to_owned(), total)]);
        durations.extend(
            bounds.map(|(bound, count)| format!("_bucket{{{tool},le=\"{bound}\"}} {count}")),
        );
        durations.extend([
            format!("_sum{{{tool}}} {}", tally.seconds),
            format!("_count{{{tool}}} {total}"),
        ]);
    }
    family("tool_calls_total", "counter", "Tool calls, by outcome.", calls);
    family("tool_call_duration_seconds", "histogram", "How long tool calls took.", durations);
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], page))
}
