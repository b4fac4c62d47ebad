//! An address that has no page, or that does not take the request's method.

use axum::http::StatusCode;

use crate::library::{Code, Result};
use crate::msg;
use crate::web::context::{Outcome, PageContext};
use crate::web::layout;
use crate::web::links::local_path;

pub fn address(cx: &mut PageContext<'_>) -> Result<Outcome> {
    match cx.url.without_trailing_slash() {
        Some(link) => {
            Ok(Outcome::Redirect { to: local_path(Some(&link.to_string())), cookies: Vec::new() })
        }
        None => Err(Code::NotFound.with_message(msg!("web-no-page"))),
    }
}

pub fn method(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let page = layout::error(cx, &Code::InvalidArguments.with_message(msg!("web-wrong-method")));
    Ok(Outcome::Page(page.with_status(StatusCode::METHOD_NOT_ALLOWED)))
}
