//! The `privacy` action of `books`: what of the tenant's text leaves the server.

use serde_json::json;

use crate::library::{ExternalService, Result};
use crate::mcp::call::Call;
use crate::mcp::reply::Reply;
use crate::msg;

pub fn run(
    call: &mut Call<'_>,
    embeddings: Option<bool>,
    plagiarism: Option<bool>,
) -> Result<Reply> {
    call.library.set_sharing(call.caller, embeddings, plagiarism)?;
    call.use_book_language();
    let is_on = |service| call.engine.shares(call.caller.tenant(), service);
    let state = |service, is_set: bool| json!({ "on": is_on(service), "configured": is_set });
    let fields = json!({
        "embeddings": state(ExternalService::Embeddings, call.engine.has_embeddings_endpoint()),
        "plagiarism": state(ExternalService::Plagiarism, call.search.is_some()),
    });
    let plagiarism = match call.search {
        None => msg!("privacy-no-plagiarism"),
        Some(_) if is_on(ExternalService::Plagiarism) => msg!("privacy-plagiarism-on"),
        Some(_) => msg!("privacy-plagiarism-off"),
    };
    let embeddings =
        embeddings_line(call).unwrap_or_else(|| call.say(msg!("privacy-no-embeddings")));
    Ok(Reply::new(fields).lines([embeddings, call.explain(plagiarism)]))
}

/// Whether the caller's text goes to the embeddings endpoint, if the server has one.
pub fn embeddings_line(call: &Call<'_>) -> Option<String> {
    call.engine.has_embeddings_endpoint().then(|| {
        let is_on = call.engine.shares(call.caller.tenant(), ExternalService::Embeddings);
        call.explain(if is_on {
            msg!("privacy-embeddings-on")
        } else {
            msg!("privacy-embeddings-off")
        })
    })
}
