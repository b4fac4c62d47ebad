use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Tool, privacy};
use crate::features::create::{self, Carried, Sequel};
use crate::features::query::{Row, lines};
use crate::i18n;
use crate::library::Result;
use crate::mcp::call::{Call, needed};
use crate::mcp::reply::Reply;
use crate::msg;
use crate::story::BookId;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Books {
    #[serde(default, skip_serializing)]
    action: Action,
    /// The new bookId
    to: Option<String>,
    #[schemars(length(max = 200))]
    title: Option<String>,
    embeddings: Option<bool>,
    plagiarism: Option<bool>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    #[default]
    List,
    Use,
    Fork,
    Sequel,
    Privacy,
}

impl Tool for Books {
    const NAME: &str = "books";
    const DESCRIPTION: &str = "List your books, choose (use) the one meant when bookId is left out, or fork one: \
        a copy up to chapter asOf. sequel copies only its people, world and settings. privacy shows what text leaves this server; \
        if the author asks, switch embeddings or plagiarism there.";
    const COMMON: &[&str] = &["asOf"];

    fn run(mut self, call: &mut Call<'_>) -> Result<Reply> {
        let reply = match self.action {
            Action::List => list(call),
            Action::Use => choose(call),
            Action::Fork => fork(call, &needed(&mut self.to, "to")?, self.title.take()),
            Action::Sequel => sequel(call, &needed(&mut self.to, "to")?, self.title.take()),
            Action::Privacy => privacy::run(call, self.embeddings.take(), self.plagiarism.take()),
        }?;
        call.ignore(&self);
        Ok(reply)
    }
}

fn choose(call: &mut Call<'_>) -> Result<Reply> {
    needed(&mut call.common.book_id.clone(), "bookId")?;
    let id = call.read(|book| book.status())?.id;
    call.engine.choose_book(call.caller, &id)?;
    Ok(Reply::default().line(call.say(msg!("book-chosen", book = id.as_str()))))
}

fn fork(call: &mut Call<'_>, to: &str, title: Option<String>) -> Result<Reply> {
    let from = call.book_id()?;
    let as_of = call.common.as_of.take();
    let book = create::fork(
        call.engine,
        call.caller,
        &from,
        (to, title.as_deref()),
        as_of.as_ref(),
        &mut call.context,
    )?;
    let forked = msg!(
        "book-forked",
        from = from.as_str(),
        book = book.id.as_str(),
        chapters = msg!("chapter-count", count = book.chapters)
    );
    Ok(Reply::new(json!({ "from": from, "chapters": book.chapters, "words": book.words }))
        .line(call.explain(forked)))
}

fn sequel(call: &mut Call<'_>, to: &str, title: Option<String>) -> Result<Reply> {
    let (from, as_of) = (call.book_id()?, call.common.as_of.take());
    let names = (to, title.as_deref());
    let Sequel { book, carried } =
        create::sequel(call.engine, call.caller, &from, names, as_of.as_ref(), &mut call.context)?;
    let Carried { as_of, people, terms, settings, from_prose } = carried;
    let started = msg!(
        "sequel-started",
        book = book.id.as_str(),
        from = from.as_str(),
        number = as_of,
        people = people,
        terms = terms,
        settings = settings
    );
    let fields = json!({
        "from": from,
        "asOf": as_of,
        "people": people,
        "terms": terms,
        "settings": settings,
        "fromProse": from_prose,
    });
    let unsure = (!from_prose.is_empty()).then(|| msg!("sequel-from-prose", names = from_prose));
    let unsure = unsure.map(|message| call.localizer().about(book.id.as_str()).say(&message));
    Ok(Reply::new(fields).line(call.explain(started)).lines(unsure))
}

fn list(call: &mut Call<'_>) -> Result<Reply> {
    let ids = call.engine.book_ids(call.caller)?;
    let chosen = call.engine.chosen_book(call.caller)?;
    let (mut books, mut notices) = (Vec::new(), Vec::new());
    for id in &ids {
        let (book, context) = call.library.read_for_listing(call.caller, id, |book| book.status());
        books.push(book);
        notices.extend(context.notices.into_iter().map(|notice| (id.as_str(), notice)));
        call.context.redactor.absorb(context.redactor);
    }
    // The reply takes its language and status line from the chosen book, or else the first.
    let is_current = |id: &BookId| chosen.as_ref().is_none_or(|chosen| chosen == id);
    let readable = || books.iter().flatten();
    call.context.status =
        readable().find(|book| is_current(&book.id)).or_else(|| readable().next()).cloned();

    for (id, notice) in notices {
        let notice = call.localizer().about(id).say(&notice);
        call.notify(msg!("labelled", label = id, value = notice));
    }
    let localizer = call.localizer();
    let rows = ids.iter().zip(books).map(|(id, book)| match book {
        Ok(book) => {
            let is_chosen = chosen.as_ref() == Some(id);
            let length = i18n::length(book.words, book.language);
            let row = msg!(
                "book-row",
                book = id.as_str(),
                title = &book.title,
                chapters = book.chapters,
                length = length
            );
            let mark = is_chosen.then(|| localizer.say(&msg!("label-chosen")));
            let line = lines::joined([Some(localizer.say(&row)), mark]);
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
        // A book that cannot be opened must not hide the others, or look empty.
        Err(error) => {
            let problem = localizer.about(id.as_str()).explain(&error.message);
            let json = json!({ "bookId": id, "title": null, "chapters": null, "words": null, "problem": problem });
            Row::new(format!("`{id}` {problem}"), &json)
        }
    });
    let heading = if ids.is_empty() {
        localizer.explain(&msg!("no-books"))
    } else {
        localizer.say(&msg!("books-heading", count = ids.len()))
    };
    Ok(Reply::default().lines(privacy::embeddings_line(call)).line(heading).rows("books", rows))
}
