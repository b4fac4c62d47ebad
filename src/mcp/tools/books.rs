use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Tool;
use crate::library::{Report, Result};
use crate::mcp::call::{Call, needed};
use crate::mcp::lines;
use crate::mcp::reply::{Reply, Row};
use crate::msg;
use crate::story::BookId;

#[derive(Deserialize, JsonSchema)]
pub struct Books {
    #[serde(default)]
    action: Action,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    #[default]
    List,
    Use,
}

impl Tool for Books {
    const NAME: &str = "books";
    const DESCRIPTION: &str =
        "List your books, or choose (use) the one meant when bookId is left out.";

    fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        match self.action {
            Action::List => list(call),
            Action::Use => {
                needed(&mut call.common.book_id.clone(), "bookId")?;
                let id = call.book(|book| book.standing())?.id;
                call.library.choose_book(call.caller, &id)?;
                Ok(Reply::default()
                    .line(call.voice().say(&msg!("book-chosen", book = id.as_str()))))
            }
        }
    }
}

fn list(call: &mut Call<'_>) -> Result<Reply> {
    let (ids, chosen) =
        (call.library.book_ids(call.caller)?, call.library.chosen_book(call.caller)?);
    let mut books = Vec::new();
    for id in &ids {
        let mut report = Report::default();
        books.push(call.library.with_book(call.caller, id, &mut report, |book| book.standing()));
        let notices = report
            .notices
            .into_iter()
            .map(|notice| msg!("labelled", label = id.as_str(), value = notice));
        call.report.notices.extend(notices);
    }
    // The reply is in the language of the book in hand, and ends in its status line.
    let in_hand = |id: &BookId| chosen.as_ref().is_none_or(|chosen| chosen == id);
    let mut readable = books.iter().flatten();
    call.report.standing =
        readable.clone().find(|book| in_hand(&book.id)).or(readable.next()).cloned();

    let voice = call.voice();
    let rows = ids.iter().zip(books).map(|(id, book)| match book {
        Ok(book) => {
            let is_chosen = chosen.as_ref() == Some(id);
            let length = lines::length(book.words, book.language);
            let line = lines::joined([
                Some(voice.say(&msg!("book-row", book = id.as_str(), title = &book.title, chapters = book.chapters, length = length))),
                is_chosen.then(|| voice.say(&msg!("label-chosen"))),
            ]);
            let json = json!({
                "bookId": id,
                "title": book.title,
                "language": book.language,
                "chapters": book.chapters,
                "words": book.words,
                "chosen": is_chosen,
                "damaged": book.damaged,
            });
            Row::new(line, &json)
        }
        // One book that cannot be opened must not hide the others, nor pass for an empty one.
        Err(refusal) => {
            let problem = voice.explain(&refusal.message);
            let json = json!({ "bookId": id, "title": null, "chapters": null, "words": null, "problem": problem });
            Row::new(format!("`{id}` {problem}"), &json)
        }
    });
    let heading = if ids.is_empty() {
        voice.explain(&msg!("no-books"))
    } else {
        voice.say(&msg!("books-heading", count = ids.len()))
    };
    Ok(Reply::default().line(heading).rows("books", rows))
}
