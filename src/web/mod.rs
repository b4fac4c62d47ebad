//! The dashboard: pages rendered from the same use cases as the tools.

mod access;
mod address;
mod as_of;
mod assets;
mod charts;
mod context;
mod findings;
mod forms;
mod layout;
mod links;
mod markdown;
mod pages;
mod params;
mod recent;
mod redact;
mod responses;
mod serving;
mod spans;
mod statements;
mod widgets;

pub use responses::status_of;
pub use serving::error_page;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::map_response;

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
        .route("/chapters/{chapter}", page(reader::show).merge(action(settle::settle)))
        .route("/edit", page(editor::show).merge(action(editor_calls::answer)))
        .route("/new", page(creating::open_document))
        .route("/contradictions", page(contradictions::show))
        .route("/revise", page(revising::preview).merge(action(revising::apply)))
        .route("/card", page(card_form::show).merge(action(card_form::save)))
        .route("/debt", page(debt_form::show).merge(action(debt_form::save)))
        .route("/secret", page(secret_form::show).merge(action(secret_form::save)))
        .route("/figures", page(figures::list))
        .route("/figure", page(figures::show))
        .route("/publish", page(publish::show).merge(action(publish::change)))
        .route("/post", page(posts::show).merge(action(posts::mark)))
        .route("/posts", heavy_page(posts::range))
        .route("/plans", page(plans::show))
        .route("/document", page(documents::show))
        .route("/revisions", page(revisions::show).merge(action(revisions::restore)))
        .route("/characters", page(characters::list))
        .route("/character", page(profile::show).merge(action(settle::settle)))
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
        .route("/new", page(creating::form).merge(action(creating::create)))
        .route("/import", page(import::form).merge(action(import::upload)))
        .route("/connect", page(connect::show).merge(action(connect::pair)))
        .route("/sign-in", public_page(session::form).merge(public_action(session::sign_in)))
        .route("/sign-out", public_action(session::sign_out))
        .route("/preferences", public_action(session::prefer))
        .merge(assets::router())
        .nest("/books/{book}", book)
        .method_not_allowed_fallback(fallback(missing::method))
        .fallback(fallback(missing::address))
        .layer(DefaultBodyLimit::disable())
        .layer(map_response(access::harden))
        .with_state(Arc::new(Site { library, admission, recent: Recent::default() }))
}
