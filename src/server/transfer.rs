//! Uploads and downloads, for an author who has no shell on the server.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;

use super::guard::{Authenticated, Rejection};
use super::routes::App;
use crate::library::{Code, Export, Import, Refusal, Report, parse_book_id};
use crate::manuscript::{Format, Reading, Source};
use crate::mcp::{Upload, in_english, ranges};
use crate::msg;
use crate::web::status_of;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Importing {
    /// The file's name, for its extension and as a title to fall back on.
    name: Option<String>,
    #[serde(default)]
    dry_run: bool,
    encoding: Option<String>,
    headings: Option<String>,
    first: Option<std::num::NonZeroU32>,
    title: Option<String>,
    #[serde(default)]
    verbatim: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exporting {
    format: Option<String>,
    range: Option<String>,
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (message, hint) = in_english(&self);
        (
            status_of(self.code),
            Json(json!({ "error": { "code": self.code, "message": message, "hint": hint } })),
        )
            .into_response()
    }
}

fn read<T>(query: Result<Query<T>, QueryRejection>) -> Result<T, Refusal> {
    let refusal = |error: QueryRejection| {
        Code::InvalidArguments.because(msg!(
            "arg-unreadable",
            path = "?",
            cause = error.body_text()
        ))
    };
    query.map(|Query(query)| query).map_err(refusal)
}

/// Off the async threads, and only a few at a time, since each holds a whole book in memory.
async fn in_turn<T: Send + 'static>(
    app: Arc<App>,
    work: impl FnOnce(&App) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let turn = Arc::clone(&app.transfers).acquire_owned().await;
    let outcome = tokio::task::spawn_blocking(move || (work(&app), drop(turn)).0).await;
    outcome.unwrap_or_else(|_| Err(Code::Internal.because(msg!("internal-error"))))
}

pub async fn upload(
    State(app): State<Arc<App>>,
    Authenticated(caller): Authenticated,
    Path(book): Path<String>,
    query: Result<Query<Importing>, QueryRejection>,
    request: Request,
) -> Result<Response, Rejection> {
    let (parts, body) = request.into_parts();
    let bytes = Vec::from(app.guard.read_bytes(&parts.headers, body).await?);
    let kind =
        parts.headers.get(header::CONTENT_TYPE).map(|own| own.as_bytes().to_ascii_lowercase());
    let is_form = kind.is_some_and(|kind| kind.starts_with(b"multipart/"));
    let outcome = in_turn(app, move |app| {
        let Importing { name, dry_run, encoding, headings, first, title, verbatim } = read(query)?;
        if is_form {
            return Err(Code::InvalidArguments.because(msg!("upload-is-form")));
        }
        let import = Import {
            reading: Reading { encoding, headings, verbatim },
            first: first.map(Into::into),
            title,
            dry_run,
        };
        let source = Source::File { name: name.as_deref().unwrap_or_default(), bytes };
        let answer = app
            .toolbox
            .import(&caller, Upload { book: &book, source, import, json: true, watcher: None });
        Ok((
            answer.refusal.map_or(StatusCode::OK, status_of),
            [(header::CONTENT_TYPE, "application/json")],
            answer.text,
        ))
    });
    Ok(outcome.await.into_response())
}

pub async fn download(
    State(app): State<Arc<App>>,
    Authenticated(caller): Authenticated,
    Path(book): Path<String>,
    query: Result<Query<Exporting>, QueryRejection>,
) -> Result<Export, Refusal> {
    let Exporting { format, range } = read(query)?;
    let given = format.as_deref().unwrap_or(Format::Txt.as_str());
    let choices = "txt, md, json, epub, docx";
    let format = Format::named(given).ok_or_else(|| {
        Refusal::arguments(vec![msg!(
            "arg-not-a-choice",
            path = "format",
            given = given,
            choices = choices
        )])
    })?;
    let (id, ranges) = (parse_book_id(&book)?, ranges(range.as_deref().unwrap_or("all"), "range")?);
    let exported = in_turn(app, move |app| {
        let library = app.toolbox.library();
        library.admit(&caller)?;
        library.export(&caller, &id, format, &ranges, &mut Report::default())
    });
    exported.await
}

pub async fn follow_link(
    State(app): State<Arc<App>>,
    Path(secret): Path<String>,
) -> Result<Export, Refusal> {
    in_turn(app, move |app| app.toolbox.library().export_by_link(&secret)).await
}
