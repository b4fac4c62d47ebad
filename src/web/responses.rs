//! Responses that the dashboard and the HTTP API share.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::features::publish::Download;
use crate::features::transfer::Export;
use crate::library::{Code, Error};

pub fn status_of(error: &Error) -> StatusCode {
    match error.code {
        Code::InvalidArguments | Code::UnknownTool => StatusCode::BAD_REQUEST,
        Code::BookNotFound | Code::NotFound => StatusCode::NOT_FOUND,
        Code::Forbidden => StatusCode::FORBIDDEN,
        // Unlike the other limits, this one passes if the client waits.
        Code::Limit if error.message.key == "too-many-calls" => StatusCode::TOO_MANY_REQUESTS,
        Code::Limit => StatusCode::UNPROCESSABLE_ENTITY,
        Code::Gate
        | Code::Workflow
        | Code::Gap
        | Code::Conflict
        | Code::Locked
        | Code::Damaged
        | Code::NewerFormat => StatusCode::CONFLICT,
        Code::Busy => StatusCode::SERVICE_UNAVAILABLE,
        Code::Storage | Code::Cache | Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

impl IntoResponse for Export {
    fn into_response(self) -> Response {
        attachment(&self.file_name, self.format.media_type(), self.bytes)
    }
}

impl IntoResponse for Download {
    fn into_response(self) -> Response {
        attachment(&self.file_name, self.media_type, self.text.into_bytes())
    }
}

/// `file_name` ends in an extension of our own.
fn attachment(file_name: &str, media_type: &str, bytes: Vec<u8>) -> Response {
    let name = utf8_percent_encode(file_name, NON_ALPHANUMERIC).to_string().replace("%2E", ".");
    let extension = name.rsplit('.').next().unwrap_or_default();
    let disposition = format!("attachment; filename=\"book.{extension}\"; filename*=UTF-8''{name}");
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_DISPOSITION, &disposition),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, bytes).into_response()
}
