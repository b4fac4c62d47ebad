//! Uploads and downloads, for an author who has no shell on the server.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::guard::Authenticated;
use super::routes::App;
use crate::features::transfer::{self, Export, Import};
use crate::http::{header_text, is_multipart};
use crate::library::{CallContext, Code, Error, parse_book_id};
use crate::manuscript::{Format, ImportOptions, Source};
use crate::mcp::{Upload, in_english, ranges};
use crate::msg;
use crate::story::LAST_CHAPTER;
use crate::text::{Message, shorten};
use crate::web::{error_page, status_of};

/// `name` is the file's name, which gives its format and a default title.
const IMPORT_PARAMETERS: [&str; 7] =
    ["name", "dryRun", "encoding", "headings", "first", "title", "verbatim"];
const EXPORT_PARAMETERS: [&str; 3] = ["format", "range", "spoilers"];
const MAX_QUOTED_LEN: usize = 60;

/// A URL's query parameters.
struct Parameters(HashMap<String, String>);

impl Parameters {
    fn read(uri: &Uri, known: &[&str]) -> Result<Self, Error> {
        // Parsing into pairs cannot fail.
        let pairs: Vec<(String, String)> =
            serde_urlencoded::from_str(uri.query().unwrap_or_default()).unwrap_or_default();
        let mut values = HashMap::new();
        for (name, value) in pairs {
            let path = shorten(&name, MAX_QUOTED_LEN);
            if !known.contains(&name.as_str()) {
                return Err(bad_parameter(msg!(
                    "arg-unknown",
                    path = path,
                    known = known.to_vec()
                )));
            }
            if values.insert(name, value.clone()).is_some_and(|other| other != value) {
                return Err(bad_parameter(msg!("arg-twice", path = path)));
            }
        }
        Ok(Self(values))
    }

    fn text(&mut self, name: &str) -> Option<String> {
        self.0.remove(name)
    }

    /// A name with no value is true.
    fn flag(&mut self, name: &str) -> Result<bool, Error> {
        match self.text(name).as_deref() {
            None | Some("false" | "0") => Ok(false),
            Some("true" | "1" | "") => Ok(true),
            Some(given) => Err(not_a_choice(name, given, "true, false")),
        }
    }

    fn chapter(&mut self, name: &str) -> Result<Option<u32>, Error> {
        let Some(given) = self.text(name) else { return Ok(None) };
        let number = given.parse().ok().filter(|number| (1..=LAST_CHAPTER).contains(number));
        number.map(Some).ok_or_else(|| {
            let given = shorten(&given, MAX_QUOTED_LEN);
            bad_parameter(msg!(
                "arg-not-whole",
                path = name,
                given = given,
                min = 1_u32,
                max = LAST_CHAPTER
            ))
        })
    }
}

fn bad_parameter(problem: Message) -> Error {
    Error { details: vec![problem], ..Code::InvalidArguments.with_message(msg!("url-unreadable")) }
}

fn not_a_choice(name: &str, given: &str, choices: &str) -> Error {
    let given = shorten(given, MAX_QUOTED_LEN);
    bad_parameter(msg!("arg-not-a-choice", path = name, given = given, choices = choices))
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let (message, hint) = in_english(&self);
        let body = json!({ "error": { "code": self.code, "message": message, "hint": hint } });
        (status_of(&self), Json(body)).into_response()
    }
}

async fn blocking<T: Send + 'static>(
    app: Arc<App>,
    work: impl FnOnce(&App) -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let outcome = tokio::task::spawn_blocking(move || work(&app)).await;
    outcome.unwrap_or_else(|_| Err(Code::Internal.with_message(msg!("internal-error"))))
}

pub async fn upload(
    State(app): State<Arc<App>>,
    Authenticated(caller): Authenticated,
    Path(book): Path<String>,
    parts: Parts,
    body: Bytes,
) -> Response {
    let bytes = Vec::from(body);
    let outcome = blocking(app, move |app| {
        let mut given = Parameters::read(&parts.uri, &IMPORT_PARAMETERS)?;
        if is_multipart(&parts.headers) {
            return Err(Code::InvalidArguments.with_message(msg!("upload-is-form")));
        }
        let import = Import {
            reading: ImportOptions {
                encoding: given.text("encoding"),
                headings: given.text("headings"),
                verbatim: given.flag("verbatim")?,
            },
            first: given.chapter("first")?,
            title: given.text("title"),
            dry_run: given.flag("dryRun")?,
        };
        let source = Source::File { name: &given.text("name").unwrap_or_default(), bytes };
        let upload = Upload { book: &book, source, import, json: true, on_progress: None };
        let answer = app.toolbox.import(&caller, upload);
        let status = answer.cause.as_ref().map_or(StatusCode::OK, status_of);
        Ok((status, [(header::CONTENT_TYPE, "application/json")], answer.text))
    });
    outcome.await.into_response()
}

pub async fn download(
    State(app): State<Arc<App>>,
    Authenticated(caller): Authenticated,
    Path(book): Path<String>,
    uri: Uri,
) -> Result<Export, Error> {
    let mut given = Parameters::read(&uri, &EXPORT_PARAMETERS)?;
    let spoilers = given.flag("spoilers")?;
    let format = given.text("format").map_or(Ok(Format::Txt), |name| {
        Format::named(&name)
            .ok_or_else(|| not_a_choice("format", &name, "txt, md, json, epub, docx"))
    })?;
    let id = parse_book_id(&book)?;
    let ranges = ranges(given.text("range").as_deref().unwrap_or("all"), "range")?;
    let exported = blocking(app, move |app| {
        let library = app.toolbox.library();
        library.engine.admit(&caller)?;
        let mut context = CallContext::default();
        context.spoilers = spoilers;
        transfer::export(&library.engine, &caller, &id, format, &ranges, &mut context)
    });
    exported.await
}

pub async fn follow_link(
    State(app): State<Arc<App>>,
    Path(secret): Path<String>,
    parts: Parts,
) -> Response {
    let accepted = header_text(&parts.headers, header::ACCEPT);
    let is_browser = accepted.is_some_and(|types| types.contains("text/html"));
    let export = move |app: &App| transfer::export_by_link(&app.toolbox.library().engine, &secret);
    match blocking(Arc::clone(&app), export).await {
        Err(error) if is_browser => error_page(app.toolbox.library(), &parts, error).await,
        outcome => outcome.into_response(),
    }
}
