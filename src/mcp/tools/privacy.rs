//! The `privacy` action of `books`: what of the tenant's text leaves the server.

use serde_json::json;

use crate::library::{Outside, Result};
use crate::mcp::call::Call;
use crate::mcp::reply::Reply;
use crate::msg;

pub fn run(
    call: &mut Call<'_>,
    embeddings: Option<bool>,
    plagiarism: Option<bool>,
) -> Result<Reply> {
    call.library.set_sharing(call.caller, embeddings, plagiarism)?;
    // A book only gives the reply its language, so the choice stands without one.
    let _ = call.read(|_| Ok(()));
    let is_on = |service| call.library.engine.shares(call.caller.tenant(), service);
    let state = |service, is_set: bool| json!({ "on": is_on(service), "configured": is_set });
    let fields = json!({
        "embeddings": state(Outside::Embeddings, call.library.engine.has_embeddings_endpoint()),
        "plagiarism": state(Outside::Plagiarism, call.search.is_some()),
    });
    let plagiarism = match call.search {
        None => msg!("privacy-no-plagiarism"),
        Some(_) if is_on(Outside::Plagiarism) => msg!("privacy-plagiarism-on"),
        Some(_) => msg!("privacy-plagiarism-off"),
    };
    let localizer = call.localizer();
    let embeddings =
        embeddings_line(call).unwrap_or_else(|| localizer.say(&msg!("privacy-no-embeddings")));
    Ok(Reply::new(fields).lines([embeddings, localizer.explain(&plagiarism)]))
}

/// Whether the caller's text goes to the embeddings endpoint, if the server has one.
pub fn embeddings_line(call: &Call<'_>) -> Option<String> {
    call.library.engine.has_embeddings_endpoint().then(|| {
        call.localizer().explain(&if call
            .library
            .engine
            .shares(call.caller.tenant(), Outside::Embeddings)
        {
            msg!("privacy-embeddings-on")
        } else {
            msg!("privacy-embeddings-off")
        })
    })
}
