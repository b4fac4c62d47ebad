//! The dashboard: pages rendered from the same use cases as the tools.

mod access;
mod address;
mod as_of;
mod charts;
mod context;
mod layout;
mod links;
mod markdown;
mod pages;
mod recent;
mod redact;
mod responses;
mod serving;
mod spans;
mod widgets;

pub use responses::status_of;
pub use serving::error_page;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::header;
use axum::middleware::map_response;
use axum::routing::{MethodRouter, get};

use crate::admission::Admission;
use crate::library::Library;
use recent::Recent;
use serving::{action, fallback, heavy_page, page, public_action, public_page};

struct Site {
    library: Arc<Library>,
    admission: Arc<Admission>,
    recent: Recent,
}

pub fn router(library: Arc<Library>, admission: Arc<Admission>) -> Router {
    use pages::*;
    let book = Router::new()
        .route("/", page(overview::show))
        .route("/chapters", page(contents::show))
        .route("/chapters/{chapter}", page(reader::show).merge(action(reader::waive)))
        .route("/plans", page(plans::show))
        .route("/document", page(documents::show))
        .route("/revisions", page(revisions::show))
        .route("/characters", page(characters::list))
        .route("/character", page(characters::card))
        .route("/relationships", page(relationships::show))
        .route("/foreshadowing", page(foreshadowing::show))
        .route("/pacing", page(pacing::show))
        .route("/habits", page(habits::show))
        .route("/timeline", page(timeline::show))
        .route("/knowledge", page(knowledge::show))
        .route("/search", page(search::show))
        .route("/history", page(history::show).merge(action(history::undo)))
        .route("/decisions", page(decisions::show).merge(action(decisions::decide)))
        .route("/doctor", page(doctor::show).merge(action(doctor::run)))
        .route("/export", heavy_page(export::download));
    Router::new()
        .route("/", page(books::show))
        .route("/import", page(import::form).merge(action(import::upload)))
        .route("/connect", page(connect::show).merge(action(connect::pair)))
        .route("/sign-in", public_page(session::form).merge(public_action(session::sign_in)))
        .route("/sign-out", public_action(session::sign_out))
        .route("/preferences", public_action(session::prefer))
        .route("/assets/style.css", asset("text/css; charset=utf-8", layout::STYLE))
        .route("/assets/script.js", asset("text/javascript; charset=utf-8", layout::SCRIPT))
        .route("/assets/icon.svg", asset("image/svg+xml", include_str!("assets/icon.svg")))
        .nest("/books/{book}", book)
        .method_not_allowed_fallback(fallback(missing::method))
        .fallback(fallback(missing::address))
        .layer(DefaultBodyLimit::disable())
        .layer(map_response(access::harden))
        .with_state(Arc::new(Site { library, admission, recent: Recent::default() }))
}

fn asset(media_type: &'static str, content: &'static str) -> MethodRouter<Arc<Site>> {
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CACHE_CONTROL, "max-age=31536000, immutable"),
    ];
    get(move || std::future::ready((headers.clone(), content)))
}
