use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Tool;
use crate::features::documents::Target;
use crate::features::history::{self, LogView, Pick, RevisionView};
use crate::features::query::{Row, lines};
use crate::i18n::Localizer;
use crate::library::{LoggedCall, Reader, Result};
use crate::mcp::call::Call;
use crate::mcp::reply::Reply;
use crate::mcp::scope::{Scope, TargetArguments};
use crate::msg;
use crate::story::ChapterName;

const DEFAULT_LIMIT: u32 = 50;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct History {
    /// log (limit; record: start there); revisions of a document (with revision or record: its text); diff (from, to: revisions); calls; digest of its file
    #[serde(default, skip_serializing)]
    action: Action,
    /// As in webnovel_outline. Default: text, or setting with name
    #[schemars(extend("x-joined" = true))]
    scope: Option<Scope>,
    chapter: Option<ChapterName>,
    name: Option<String>,
    #[schemars(extend("x-unlisted" = true))]
    part: Option<u32>,
    #[schemars(extend("x-unlisted" = true))]
    volume: Option<u32>,
    #[schemars(extend("x-unlisted" = true))]
    date: Option<String>,
    revision: Option<u32>,
    record: Option<u32>,
    from: Option<u32>,
    to: Option<u32>,
    #[schemars(range(min = 1, max = 10_000))]
    limit: Option<u32>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    #[default]
    Log,
    Revisions,
    Diff,
    Calls,
    Digest,
}

impl Tool for History {
    const NAME: &str = "history";
    const DESCRIPTION: &str =
        "Who changed what and when, and every text the book ever had, deleted ones too.";
    const READ_ONLY: bool = true;
    const COMMON: &[&str] = &["cursor"];

    fn run(mut self, call: &mut Call<'_>) -> Result<Reply> {
        let reply = match self.action {
            Action::Log => log(call, self.record.take().map(u64::from), self.limit()),
            Action::Revisions => match (self.target()?, self.pick()) {
                (target, Some(pick)) => revision(call, &target, pick),
                (target, None) => revisions(call, &target),
            },
            Action::Diff => {
                let from = self.from.take().map(Pick::Revision).or_else(|| self.pick());
                diff(call, &self.target()?, from, self.to.take().map(Pick::Revision))
            }
            Action::Calls => calls(call, self.limit()),
            Action::Digest => digest(call, self.target()?),
        }?;
        call.ignore(&self);
        Ok(reply)
    }
}

impl History {
    fn limit(&mut self) -> u32 {
        self.limit.take().unwrap_or(DEFAULT_LIMIT)
    }

    fn pick(&mut self) -> Option<Pick> {
        self.record
            .take()
            .map(|record| Pick::Record(record.into()))
            .or_else(|| self.revision.take().map(Pick::Revision))
    }

    fn target(&mut self) -> Result<Target> {
        let Self { scope, chapter, part, volume, name, date, .. } = self;
        let implied = match () {
            _ if chapter.is_some() => Scope::Text,
            _ if name.is_some() => Scope::Setting,
            _ if part.is_some() => Scope::Part,
            _ if volume.is_some() => Scope::Volume,
            _ if date.is_some() => Scope::Note,
            _ => Scope::Text,
        };
        scope.take().unwrap_or(implied).target(TargetArguments {
            chapter,
            part,
            volume,
            name,
            date,
        })
    }
}

/// Reads the history of `target`, as of the chapter that the call names.
fn read_history<T>(
    call: &mut Call<'_>,
    target: &Target,
    use_case: impl Fn(&Reader) -> Result<T>,
) -> Result<T> {
    call.read_as_of(|book, as_of| {
        history::look_back(book, target, as_of)?;
        use_case(book)
    })
}

/// Shortens a timestamp to whole seconds.
fn time(at: &str) -> String {
    format!("{} UTC", at.get(..19).unwrap_or(at).replace('T', " "))
}

/// The time and the author of an entry, as one part of a line.
fn signature(localizer: Localizer<'_>, entry: &LogView) -> String {
    let author = match &entry.label {
        Some(label) => localizer.say(&msg!("with-aside", name = label, aside = &entry.by)),
        None => localizer.spell(&entry.by),
    };
    lines::joined([time(&entry.at), author].map(Some))
}

fn entry_json(entry: &LogView) -> Value {
    json!({ "record": entry.record, "at": entry.at, "by": entry.by, "label": entry.label, "operation": entry.operation })
}

fn log(call: &mut Call<'_>, last: Option<u64>, limit: u32) -> Result<Reply> {
    let entries = call.read(|book| history::log(book, last, limit))?;
    let localizer = call.localizer();
    let rows = entries.iter().map(|entry| {
        let summary = localizer.say(&entry.summary);
        let mut json = entry_json(entry);
        json["hash"] = json!(entry.hash);
        json["text"] = json!(summary);
        Row::new(lines::joined([summary, signature(localizer, entry)].map(Some)), &json)
    });
    let earlier = entries
        .last()
        .map(|entry| entry.record - 1)
        .filter(|record| *record > 0 && entries.len() == limit as usize);
    Ok(Reply::new(json!({ "earlier": earlier }))
        .line(localizer.say(&msg!("log-heading")))
        .lines(earlier.map(|record| localizer.say(&msg!("log-earlier", record = record))))
        .rows("items", rows))
}

fn revision_row(call: &Call<'_>, view: &RevisionView) -> Row {
    let heading = msg!(
        "document-read",
        document = view.document.clone(),
        revision = view.revision,
        length = call.length(view.words)
    );
    let entry = msg!("entry-bare", record = view.entry.record, operation = view.entry.operation);
    let mut json = entry_json(&view.entry);
    json["revision"] = json!(view.revision);
    json["origin"] = json!(view.origin);
    json["words"] = json!(view.words);
    json["draft"] = json!(view.is_draft);
    json["deleted"] = json!(view.is_deleted);
    let parts = [call.say(heading), call.say(entry), signature(call.localizer(), &view.entry)];
    Row::new(lines::joined(parts.map(Some)), &json)
}

fn revisions(call: &mut Call<'_>, target: &Target) -> Result<Reply> {
    let revisions = read_history(call, target, |book| history::revisions(book, target))?;
    let rows = revisions.iter().map(|view| revision_row(call, view));
    Ok(Reply::default()
        .line(call.say(msg!("revisions-heading", count = revisions.len())))
        .rows("items", rows))
}

fn revision(call: &mut Call<'_>, target: &Target, pick: Pick) -> Result<Reply> {
    let (view, text) = read_history(call, target, |book| history::revision(book, target, pick))?;
    let row = revision_row(call, &view);
    Ok(Reply::new(row.json).line(row.line).document(target, text))
}

fn diff(
    call: &mut Call<'_>,
    target: &Target,
    from: Option<Pick>,
    to: Option<Pick>,
) -> Result<Reply> {
    let comparison = read_history(call, target, |book| history::compare(book, target, from, to))?;
    let count =
        |wanted| comparison.hunks.iter().flatten().filter(|(mark, _)| *mark == wanted).count();
    let from = comparison.from.revision;
    let to = comparison.to.revision;
    let removed = count('-');
    let added = count('+');
    let hunks = comparison.hunks.iter().map(|hunk| {
        hunk.iter().map(|(mark, sentence)| format!("{mark} {sentence}\n")).collect::<String>()
    });
    let text = hunks.collect::<Vec<_>>().join("…\n");
    let heading = msg!(
        "diff-heading",
        document = comparison.to.document,
        from = from,
        to = to,
        removed = removed,
        added = added
    );
    Ok(Reply::new(json!({ "from": from, "to": to, "removed": removed, "added": added }))
        .line(call.say(heading))
        .text(text))
}

fn calls(call: &mut Call<'_>, limit: u32) -> Result<Reply> {
    let log = call.library.calls();
    let calls = call.read(|book| history::calls(book, log, limit))?;
    let rows = calls.iter().map(|logged| {
        let LoggedCall { at, token, tool, outcome, micros, .. } = logged;
        let (at, millis) = (time(&at.to_string()), f64::from(*micros) / 1000.0);
        Row::new(format!("{at} · {token} · {tool} · {outcome} · {millis:.1} ms"), logged)
    });
    Ok(Reply::default().line(call.say(msg!("calls-heading"))).rows("items", rows))
}

fn digest(call: &mut Call<'_>, target: Target) -> Result<Reply> {
    let file = read_history(call, &target, |book| history::file_digest(book, &target))?;
    let line = msg!(
        "file-digest",
        file = &file.file,
        revision = file.revision,
        length = call.length(file.words),
        bytes = file.bytes,
        sha256 = file.sha256.as_str()
    );
    let fields = json!({ "file": file.file, "sha256": file.sha256, "bytes": file.bytes, "words": file.words, "revision": file.revision });
    Ok(Reply::new(fields).line(call.say(line)))
}
