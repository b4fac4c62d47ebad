//! An address that has no page, or that does not take the request's method.

use axum::http::StatusCode;

use crate::library::{Code, Result};
use crate::msg;
use crate::web::layout;
use crate::web::links::local;
use crate::web::visit::{Outcome, PageContext};

pub fn address(visit: &mut PageContext<'_>) -> Result<Outcome> {
    match visit.here.without_trailing_slash() {
        Some(link) => {
            Ok(Outcome::Redirect { to: local(Some(&link.to_string())), cookies: Vec::new() })
        }
        None => Err(Code::NotFound.with_message(msg!("web-no-page"))),
    }
}

pub fn method(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let page = layout::error(visit, &Code::InvalidArguments.with_message(msg!("web-wrong-method")));
    Ok(Outcome::Page(page.with_status(StatusCode::METHOD_NOT_ALLOWED)))
}
