//! Running an import and reporting on it, for the tool, the upload route and `webnovelctl`.

use serde_json::json;

use super::call::Call;
use super::reply::Reply;
use crate::features::query::Row;
use crate::features::query::lines::{joined, labelled};
use crate::features::transfer::{self, Import, ImportOutcome, Imported, ImportedChapter};
use crate::features::transfer::{import_breakdown, import_summary};
use crate::i18n::{self, Localizer};
use crate::library::{Code, Result};
use crate::manuscript::Source;
use crate::msg;
use crate::story::Division;

const MAX_NAMED: usize = 20;

pub fn run(call: &mut Call<'_>, source: Source<'_>, import: &Import) -> Result<Reply> {
    let id = call.book_id().map_err(|error| match error.code {
        Code::BookNotFound => Code::InvalidArguments.with_message(msg!("import-needs-book")),
        _ => error,
    })?;
    let imported =
        transfer::import(call.engine, call.caller, &id, source, import, &mut call.context)?;
    call.fallback_language = imported.language;
    Ok(reply(call.localizer(), &imported, import.dry_run))
}

fn heading(ImportedChapter { chapter, title, .. }: &ImportedChapter) -> String {
    title.as_ref().map_or(chapter.to_string(), |title| format!("{chapter} {title}"))
}

fn reply(localizer: Localizer<'_>, imported: &Imported, is_dry: bool) -> Reply {
    let Imported { id, chapters: arrivals, divisions, notes, pending, .. } = imported;
    let (numbered, extras): (Vec<_>, Vec<_>) =
        arrivals.iter().partition(|entry| entry.chapter.number().is_some());
    let extras: Vec<_> = extras.into_iter().map(heading).collect();
    let count = |outcome| arrivals.iter().filter(|entry| entry.outcome == outcome).count();
    let words: u64 = arrivals.iter().map(|entry| u64::from(entry.words)).sum();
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
    let book = id.as_str();
    let headline = match (is_dry, imported.is_new) {
        (true, _) => msg!("import-dry", book = book),
        (_, true) => msg!("import-created", book = book, title = &imported.title),
        _ => msg!("import-done", book = book),
    };
    let outcomes = msg!(
        "import-fates",
        added = count(ImportOutcome::Added),
        unchanged = count(ImportOutcome::Unchanged),
        differing = count(ImportOutcome::Differs)
    );
    let held = count(ImportOutcome::Held);
    let first_few = |names| localizer.abridged(names, MAX_NAMED);
    let divisions =
        divisions.iter().map(|division| division_heading(localizer, division)).collect();
    let details = [
        Some(localizer.say(&import_summary(imported, i18n::length(words, imported.language)))),
        (!imported.is_new).then(|| localizer.say(&outcomes)),
        (held > 0).then(|| localizer.say(&msg!("import-held-count", count = held))),
        labelled(localizer, msg!("label-extras"), first_few(extras)),
        labelled(localizer, msg!("label-divisions"), first_few(divisions)),
        Some(localizer.say(&import_breakdown(imported))),
        (!notes.is_empty())
            .then(|| localizer.say(&msg!("import-notes", names = first_few(notes.clone())))),
        (*pending > 0 && !is_dry).then(|| localizer.say(&msg!("todo-pending", count = *pending))),
    ];
    let reply = Reply::new(fields).line(localizer.say(&headline)).bullets(details.iter().flatten());
    if !is_dry {
        return reply;
    }
    reply.rows("split", arrivals.iter().map(|entry| row(localizer, entry)))
}

fn division_heading(localizer: Localizer<'_>, division: &Division) -> String {
    let mut parts = vec![localizer.say(&division.label())];
    parts.extend(division.title.clone());
    parts.extend(division.range.map(|range| format!("({range})")));
    parts.join(" ")
}

fn row(localizer: Localizer<'_>, entry: &ImportedChapter) -> Row {
    let title = entry.title.as_ref().map(|title| format!(" {}", localizer.spell(title)));
    let line = joined([
        Some(localizer.spell(&entry.chapter) + &title.unwrap_or_default()),
        entry.printed.as_ref().and_then(|label| labelled(localizer, msg!("label-printed"), label)),
        Some(localizer.say(&i18n::length(entry.words, localizer.language()))),
        (entry.outcome != ImportOutcome::Added).then(|| localizer.spell(entry.outcome)),
        Some(localizer.say(&msg!("quoted", text = &entry.opening))),
    ]);
    Row::new(line, entry)
}
