use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Tool;
use crate::features::documents::Target;
use crate::features::history::{self, LogView, Pick, RevisionView};
use crate::features::query::{Row, lines};
use crate::i18n;
use crate::i18n::Localizer;
use crate::library::{Reader, Result};
use crate::mcp::call::Call;
use crate::mcp::reply::Reply;
use crate::mcp::scope::{Naming, Scope};
use crate::msg;
use crate::story::ChapterName;

const USUAL_LIMIT: u32 = 50;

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
        self.limit.take().unwrap_or(USUAL_LIMIT)
    }

    fn pick(&mut self) -> Option<Pick> {
        self.record
            .take()
            .map(|record| Pick::Record(record.into()))
            .or_else(|| self.revision.take().map(Pick::Revision))
    }

    fn target(&mut self) -> Result<Target> {
        let Self { scope, chapter, part, volume, name, date, .. } = self;
        let implied = [
            (name.is_some(), Scope::Setting),
            (part.is_some(), Scope::Part),
            (volume.is_some(), Scope::Volume),
            (date.is_some(), Scope::Note),
        ];
        let implied = implied
            .into_iter()
            .find(|(is_given, _)| *is_given && chapter.is_none())
            .map_or(Scope::Text, |(_, scope)| scope);
        scope.take().unwrap_or(implied).target(Naming { chapter, part, volume, name, date })
    }
}

/// Reads the past of `target`, as of the chapter that the call names.
fn past<T>(call: &mut Call<'_>, target: &Target, read: impl Fn(&Reader) -> Result<T>) -> Result<T> {
    let as_of = call.common.as_of.take();
    call.read(|book| {
        history::look_back(book, target, as_of.as_ref())?;
        read(book)
    })
}

/// To the second, which is all that a reader wants.
fn time(at: &str) -> String {
    format!("{} UTC", at.get(..19).unwrap_or(at).replace('T', " "))
}

fn signature(localizer: Localizer<'_>, entry: &LogView) -> [Option<String>; 2] {
    let by = entry.label.as_ref().map_or_else(
        || localizer.spell(&entry.by),
        |label| localizer.say(&msg!("with-aside", name = label, aside = &entry.by)),
    );
    [Some(time(&entry.at)), Some(by)]
}

fn entry_json(entry: &LogView) -> Value {
    json!({ "record": entry.record, "at": entry.at, "by": entry.by, "label": entry.label, "operation": entry.operation })
}

fn log(call: &mut Call<'_>, last: Option<u64>, limit: u32) -> Result<Reply> {
    let entries = call.read(|book| history::log(book, last, limit))?;
    let localizer = call.localizer();
    let rows = entries.iter().map(|entry| {
        let (summary, mut json) = (localizer.say(&entry.summary), entry_json(entry));
        (json["hash"], json["text"]) = (json!(entry.hash), json!(summary));
        Row::new(
            lines::joined([Some(summary)].into_iter().chain(signature(localizer, entry))),
            &json,
        )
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

fn described(call: &Call<'_>, view: &RevisionView) -> (String, Value) {
    let localizer = call.localizer();
    let heading = msg!(
        "document-read",
        document = view.document.clone(),
        revision = view.revision,
        length = i18n::length(view.words, call.language())
    );
    let entry = msg!("entry-bare", record = view.entry.record, operation = view.entry.operation);
    let mut json = entry_json(&view.entry);
    (json["revision"], json["origin"], json["words"]) =
        (json!(view.revision), json!(view.origin), json!(view.words));
    (json["draft"], json["deleted"]) = (json!(view.is_draft), json!(view.is_deleted));
    (
        lines::joined(
            [Some(localizer.say(&heading)), Some(localizer.say(&entry))]
                .into_iter()
                .chain(signature(localizer, &view.entry)),
        ),
        json,
    )
}

fn revisions(call: &mut Call<'_>, target: &Target) -> Result<Reply> {
    let revisions = past(call, target, |book| history::revisions(book, target))?;
    let rows = revisions
        .iter()
        .map(|view| described(call, view))
        .map(|(line, json)| Row::new(line, &json));
    Ok(Reply::default()
        .line(call.localizer().say(&msg!("revisions-heading", count = revisions.len())))
        .rows("items", rows))
}

fn revision(call: &mut Call<'_>, target: &Target, pick: Pick) -> Result<Reply> {
    let (view, text) = past(call, target, |book| history::revision(book, target, pick))?;
    let (line, fields) = described(call, &view);
    Ok(Reply::new(fields).line(line).document(target, text))
}

fn diff(
    call: &mut Call<'_>,
    target: &Target,
    from: Option<Pick>,
    to: Option<Pick>,
) -> Result<Reply> {
    let comparison = past(call, target, |book| history::compare(book, target, from, to))?;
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
        .line(call.localizer().say(&heading))
        .text(text))
}

fn calls(call: &mut Call<'_>, limit: u32) -> Result<Reply> {
    let log = call.library.calls();
    let calls = call.read(|book| history::calls(book, log, limit))?;
    let rows = calls.iter().map(|one| {
        let duration = format!("{:.1} ms", f64::from(one.micros) / 1000.0);
        Row::new(
            [
                time(&one.at.to_string()),
                one.token.clone(),
                one.tool.clone(),
                one.outcome.clone(),
                duration,
            ]
            .join(" · "),
            one,
        )
    });
    Ok(Reply::default().line(call.localizer().say(&msg!("calls-heading"))).rows("items", rows))
}

fn digest(call: &mut Call<'_>, target: Target) -> Result<Reply> {
    let file = past(call, &target, |book| history::file_digest(book, &target))?;
    let line = msg!(
        "file-digest",
        file = &file.file,
        revision = file.revision,
        length = i18n::length(file.words, call.language()),
        bytes = file.bytes,
        sha256 = file.sha256.as_str()
    );
    let fields = json!({ "file": file.file, "sha256": file.sha256, "bytes": file.bytes, "words": file.words, "revision": file.revision });
    Ok(Reply::new(fields).line(call.localizer().say(&line)))
}
