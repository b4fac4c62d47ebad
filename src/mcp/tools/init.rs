use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Tool;
use crate::features::create::{self, Setup};
use crate::features::query::lines;
use crate::library::Result;
use crate::mcp::call::Call;
use crate::mcp::reply::Reply;
use crate::msg;
use crate::story::Scale;

#[derive(Deserialize, JsonSchema)]
pub struct Init(Setup);

impl Tool for Init {
    const NAME: &str = "init";
    const DESCRIPTION: &str = "Start a book, then call webnovel_next. bookId names its folder \
        (letters, digits, - and _). On an existing book it changes only what you pass.";

    fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let id = call.common.book_id.as_deref();
        let book = create::init(call.engine, call.caller, id, &self.0, &mut call.context)?;
        call.common.book_id = Some(book.id.to_string());
        let localizer = call.localizer();
        let meta = &book.meta;
        let scale = Scale::of(meta);
        let (id, title, language) = (book.id.as_str(), &meta.title, meta.language.to_string());
        let headline = if book.created {
            let settings = book.settings.clone();
            msg!("book-created", title = title, book = id, language = language, settings = settings)
        } else {
            msg!("book-amended", title = title, book = id, language = language)
        };
        let table = match (book.previous_scale, scale) {
            (Some(old), Some(new)) if old != new => {
                lines::scale_table(localizer, &[(msg!("scale-old"), old), (msg!("scale-new"), new)])
            }
            (None, Some(new)) => lines::scale_table(localizer, &[(msg!("scale-target"), new)]),
            _ => Vec::new(),
        };
        let fields = json!({
            "created": book.created,
            "book": meta,
            "scale": scale,
            "previousScale": book.previous_scale,
            "settings": book.settings,
        });
        Ok(Reply::new(fields)
            .line(localizer.say(&headline))
            .lines(table)
            .line(localizer.hint(&headline)))
    }
}
