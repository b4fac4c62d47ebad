//! The report of an import, which the tool, an upload and the shell all give.

use serde_json::json;

use super::call::Call;
use super::reply::Reply;
use crate::features::query::Row;
use crate::features::query::lines::{joined, labelled};
use crate::features::transfer::{self, Import, ImportOutcome, Imported, ImportedChapter};
use crate::i18n;
use crate::i18n::Localizer;
use crate::library::{Code, Result};
use crate::manuscript::{Account, Source};
use crate::msg;
use crate::story::Division;

const MAX_NAMED: usize = 20;

pub fn run(call: &mut Call<'_>, source: Source<'_>, import: &Import) -> Result<Reply> {
    let id = call.library.engine.resolve(call.caller, call.common.book_id.as_deref());
    let id = id.map_err(|error| match error.code {
        Code::BookNotFound => Code::InvalidArguments.with_message(msg!("import-needs-book")),
        _ => error,
    })?;
    let imported = transfer::import(
        &call.library.engine,
        call.caller,
        &id,
        source,
        import,
        &mut call.context,
    )?;
    call.guessed = imported.language;
    Ok(reply(call.localizer(), &imported, import.dry_run))
}

fn heading(ImportedChapter { chapter, title, .. }: &ImportedChapter) -> String {
    title.as_ref().map_or(chapter.to_string(), |title| format!("{chapter} {title}"))
}

fn reply(localizer: Localizer<'_>, imported: &Imported, is_dry: bool) -> Reply {
    let Imported { id, chapters: arrivals, divisions, notes, pending, .. } = imported;
    let (numbered, extras): (Vec<_>, Vec<_>) =
        arrivals.iter().partition(|own| own.chapter.number().is_some());
    let extras: Vec<_> = extras.into_iter().map(heading).collect();
    let count = |fate| arrivals.iter().filter(|own| own.outcome == fate).count();
    let words: u64 = arrivals.iter().map(|own| u64::from(own.words)).sum();
    let fields = json!({
        "bookId": id,
        "title": imported.title,
        "language": imported.language,
        "created": imported.is_new && !is_dry,
        "dryRun": is_dry,
        "source": imported.kind,
        "encoding": imported.encoding,
        "chapters": numbered.len(),
        "extras": extras,
        "words": words,
        "added": count(ImportOutcome::Added),
        "unchanged": count(ImportOutcome::Unchanged),
        "differing": count(ImportOutcome::Differs),
        "held": count(ImportOutcome::Held),
        "divisions": divisions,
        "characters": imported.account,
        "notes": notes,
        "pending": pending,
    });
    let (book, title) = (id.as_str(), &imported.title);
    let outcome = match (is_dry, imported.is_new) {
        (true, _) => msg!("import-dry", book = book),
        (_, true) => msg!("import-created", book = book, title = title),
        _ => msg!("import-done", book = book),
    };
    let (chapters, length) =
        (msg!("chapter-count", count = numbered.len()), i18n::length(words, imported.language));
    let found = msg!(
        "import-found",
        source = imported.kind,
        encoding = imported.encoding,
        chapters = chapters,
        length = length
    );
    let outcomes = msg!(
        "import-fates",
        added = count(ImportOutcome::Added),
        unchanged = count(ImportOutcome::Unchanged),
        differing = count(ImportOutcome::Differs)
    );
    let Account { total, chapters, extras: in_extras, headings, notes: in_notes, repeated, markup } =
        imported.account;
    let account = msg!(
        "import-account",
        total = total,
        chapters = chapters,
        extras = in_extras,
        headings = headings,
        notes = in_notes,
        repeated = repeated,
        markup = markup
    );
    let some = |all: Vec<String>| {
        let more = (all.len() > MAX_NAMED)
            .then(|| localizer.say(&msg!("and-more", count = all.len() - MAX_NAMED)));
        all.into_iter().take(MAX_NAMED).chain(more).collect::<Vec<_>>()
    };
    let division = |own: &Division| {
        [
            Some(localizer.say(&own.label())),
            own.title.clone(),
            own.range.map(|own| format!("({own})")),
        ]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
    };
    let details = [
        Some(localizer.say(&found)),
        (!imported.is_new).then(|| localizer.say(&outcomes)),
        (count(ImportOutcome::Held) > 0)
            .then(|| localizer.say(&msg!("import-held-count", count = count(ImportOutcome::Held)))),
        labelled(localizer, msg!("label-extras"), some(extras)),
        labelled(
            localizer,
            msg!("label-divisions"),
            some(divisions.iter().map(division).collect()),
        ),
        Some(localizer.say(&account)),
        (!notes.is_empty())
            .then(|| localizer.say(&msg!("import-notes", names = some(notes.clone())))),
        (*pending > 0 && !is_dry).then(|| localizer.say(&msg!("todo-pending", count = *pending))),
    ];
    let reply = Reply::new(fields)
        .line(localizer.say(&outcome))
        .lines(details.into_iter().flatten().map(|line| format!("- {line}")));
    if is_dry { reply.rows("split", arrivals.iter().map(|own| row(localizer, own))) } else { reply }
}

fn row(localizer: Localizer<'_>, arrival: &ImportedChapter) -> Row {
    let title = arrival
        .title
        .as_ref()
        .map(|title| format!(" {}", localizer.spell(title)))
        .unwrap_or_default();
    let line = joined([
        Some(localizer.spell(&arrival.chapter) + &title),
        arrival
            .printed
            .as_ref()
            .and_then(|label| labelled(localizer, msg!("label-printed"), label)),
        Some(localizer.say(&i18n::length(arrival.words, localizer.language()))),
        (arrival.outcome != ImportOutcome::Added).then(|| localizer.spell(arrival.outcome)),
        Some(localizer.say(&msg!("quoted", text = &arrival.opening))),
    ]);
    Row::new(line, arrival)
}
