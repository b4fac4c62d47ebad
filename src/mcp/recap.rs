//! The reply with the material for a recap, a blurb or a returning author.

use serde_json::json;

use super::call::Call;
use super::reply::Reply;
use crate::features::recap::{self, Purpose};
use crate::library::Result;

pub fn reply(call: &mut Call<'_>, purpose: Purpose) -> Result<Reply> {
    let recap = call.read_as_of(|book, as_of| recap::gather(book, purpose, as_of))?;
    let filled = recap::render(call.localizer(), &recap, &call.brief_budget());
    Ok(Reply::new(json!({ "asOf": recap.as_of, "omitted": filled.omitted }))
        .segments(filled.segments))
}
