//! The MCP prompts.

use rmcp::model::{GetPromptResult, Prompt as Listed, PromptArgument, PromptMessage, Role};
use serde_json::{Map, Value};
use strum::VariantArray;

use super::call::Call;
use super::reply::Reply;
use crate::features::documents;
use crate::guide::{Guide, Prompt};
use crate::library::{Code, Result};
use crate::msg;
use crate::text::{Language, shorten};

const MAX_REQUEST_LEN: usize = 20_000;

pub fn list(guide: &Guide) -> Vec<Listed> {
    let listed = Prompt::VARIANTS.iter().map(|prompt| {
        let argument =
            |name, about| PromptArgument::new(name).with_description(about).with_required(false);
        let mut arguments = vec![argument("request", "What you want, in your own words")];
        if *prompt != Prompt::Init {
            arguments.push(argument("bookId", "Which book, if you have several"));
        }
        Listed::new(prompt.name(), Some(prompt.description(guide)), Some(arguments))
    });
    listed.collect()
}

pub fn get(
    call: &mut Call<'_>,
    name: &str,
    arguments: &Map<String, Value>,
) -> Result<GetPromptResult> {
    let Some(&prompt) = Prompt::VARIANTS.iter().find(|prompt| prompt.name() == name) else {
        let names: Vec<_> = Prompt::VARIANTS.iter().map(|prompt| prompt.name()).collect();
        let message = msg!("prompt-not-found", name = shorten(name, 80), names = names);
        return Err(Code::NotFound.with_message(message));
    };
    let given = |key| arguments.get(key)?.as_str().map(str::trim).filter(|text| !text.is_empty());
    let request = given("request");
    if request.is_some_and(|text| text.chars().nth(MAX_REQUEST_LEN).is_some()) {
        let message = msg!("arg-too-long", path = "request", limit = MAX_REQUEST_LEN);
        return Err(Code::Limit.with_message(message));
    }
    let guide = match (prompt, request) {
        // A new book takes the language of its idea, whatever language the other books have.
        (Prompt::Init, Some(idea)) => {
            documents::library_guide(call.library.root(), Language::guess(idea))
        }
        _ => {
            call.common.book_id = given("bookId").map(str::to_owned);
            call.guide(None)?
        }
    };
    let book = call.context.status.as_ref().filter(|_| prompt != Prompt::Init);
    let book = book.map(|book| format!("bookId: {}", book.id));
    let request = request.map(|text| format!("{}\n{text}", call.say(msg!("prompt-request"))));
    // The request is not redacted, because it is the author's own words and not from the book.
    let instruction = call.plain(Reply::default().text(prompt.text(&guide)));
    let text = [Some(instruction), book, request].into_iter().flatten().collect::<Vec<_>>();
    let message = PromptMessage::new_text(Role::User, text.join("\n\n"));
    Ok(GetPromptResult::new(vec![message]).with_description(prompt.description(&guide)))
}
