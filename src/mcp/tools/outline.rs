use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Tool;
use crate::features::commit::{self, Designed};
use crate::features::documents::{self, Edit, Target, Write, Written};
use crate::features::query::{Row, lines};
use crate::guide::StyleGuide;
use crate::library::Result;
use crate::mcp::call::{Call, bad_argument, needed, presence};
use crate::mcp::reply::Reply;
use crate::mcp::scope::{Scope, TargetArguments};
use crate::msg;
use crate::prose::{SceneContract, is_style_guide};
use crate::story::deltas::Patch;
use crate::story::{Board, ChapterName, ChapterRange, Origin};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    /// write_master, write_part, write_volume, archive_part, archive_volume (part or volume; summary), write_chapter (chapter: its outline), write_setting (name), write_style, write_card (name, card), write_text (chapter: a draft of its prose), discard_draft (chapter), write_note (date: journal), read (scope), list
    #[serde(skip_serializing)]
    action: Action,
    #[schemars(extend("x-long" = true))]
    text: Option<String>,
    #[schemars(extend("x-joined" = true))]
    scope: Option<Scope>,
    chapter: Option<ChapterName>,
    #[schemars(range(min = 1, max = 1000))]
    part: Option<u32>,
    #[schemars(range(min = 1, max = 10_000))]
    volume: Option<u32>,
    name: Option<String>,
    #[schemars(length(max = 200))]
    title: Option<String>,
    /// Of a part or volume: 1-65
    #[schemars(extend("x-join" = "-"))]
    chapter_range: Option<String>,
    hook: Option<String>,
    #[schemars(extend("x-long" = true))]
    summary: Option<String>,
    /// start, promise, turns[], midpoint, climax (each {chapter, event}), payoffs[], mysteries[]
    #[schemars(extend("x-opaque" = true))]
    board: Option<Board>,
    /// viewpoint, tone, sentences, dialogue, description, avoid[], sample
    #[schemars(extend("x-opaque" = true))]
    style: Option<StyleGuide>,
    /// Design, not story state: desire, fear, voice, traits…
    #[serde(serialize_with = "presence")]
    #[schemars(with = "Option<Patch>", extend("x-opaque" = true))]
    card: Option<Patch>,
    /// YYYY-MM-DD
    date: Option<String>,
    /// For write_text, in place of text
    #[schemars(length(max = 200), extend("x-brief" = true))]
    edits: Option<Vec<Edit>>,
    append: Option<bool>,
    /// Read the committed text even if there is a draft
    committed: Option<bool>,
    base_revision: Option<u32>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    WriteMaster,
    WritePart,
    ArchivePart,
    WriteVolume,
    ArchiveVolume,
    WriteChapter,
    WriteSetting,
    WriteStyle,
    WriteCard,
    WriteText,
    DiscardDraft,
    WriteNote,
    Read,
    List,
}

impl Tool for Outline {
    const NAME: &str = "outline";
    const DESCRIPTION: &str = "Write and read outlines, settings, cards, drafts and the journal. \
        read with scope=text gives prose.";
    const COMMON: &[&str] = &["maxChars", "cursor", "requestId"];

    fn run(mut self, call: &mut Call<'_>) -> Result<Reply> {
        if !matches!(self.action, Action::Read | Action::List | Action::WriteCard) {
            call.ignore_as_of();
        }
        let reply = match self.action {
            Action::WriteMaster => self.write(call, Scope::Master),
            Action::WritePart => self.write(call, Scope::Part),
            Action::ArchivePart => self.write(call, Scope::PartSummary),
            Action::WriteVolume => self.write(call, Scope::Volume),
            Action::ArchiveVolume => self.write(call, Scope::VolumeSummary),
            Action::WriteChapter => self.write(call, Scope::Chapter),
            Action::WriteSetting => self.write(call, Scope::Setting),
            Action::WriteStyle => self.write_style(call),
            Action::WriteCard => self.write_card(call),
            Action::WriteText => self.write(call, Scope::Text),
            Action::WriteNote => self.write(call, Scope::Note),
            Action::DiscardDraft => self.discard(call),
            Action::Read => self.read(call),
            Action::List => list(call),
        }?;
        call.ignore(&self);
        Ok(reply)
    }
}

impl Outline {
    fn target(&mut self, scope: Scope) -> Result<Target> {
        if scope == Scope::Setting && self.name.is_none() {
            self.name = self.title.take();
        }
        let Self { chapter, part, volume, name, date, .. } = self;
        scope.target(TargetArguments { chapter, part, volume, name, date })
    }

    fn write(&mut self, call: &mut Call<'_>, scope: Scope) -> Result<Reply> {
        let target = self.target(scope)?;
        let is_division = matches!(scope, Scope::Part | Scope::Volume);
        let is_summary = matches!(scope, Scope::PartSummary | Scope::VolumeSummary);
        let range = self.chapter_range.take_if(|_| is_division).map(|text| {
            ChapterRange::parse(&text).ok_or_else(|| bad_argument(msg!("bad-range", given = text)))
        });
        let mut write = Write {
            text: self.summary.take_if(|_| is_summary).or_else(|| self.text.take()),
            edits: self.edits.take_if(|_| scope == Scope::Text).unwrap_or_default(),
            append: self.append.take().unwrap_or(false),
            base_revision: self.base_revision.take(),
            request_id: call.common.request_id.clone(),
            title: self.title.take_if(|_| is_division || scope == Scope::Text),
            range: range.transpose()?,
            hook: self.hook.take_if(|_| is_division),
            board: self.board.take_if(|_| scope == Scope::Volume),
        };
        // A part or a volume may be laid out before it has an outline.
        let has_layout = is_division
            && (write.title.is_some()
                || write.hook.is_some()
                || write.range.is_some()
                || write.board.is_some());
        if write.text.is_some() && !write.edits.is_empty() {
            return Err(bad_argument(msg!("text-or-edits")));
        }
        if !has_layout && write.edits.is_empty() {
            write.text =
                Some(needed(&mut write.text, if is_summary { "summary" } else { "text" })?);
        }
        let written = call.write(|book| documents::write(book, &target, &write))?;
        Ok(saved(call, &target, &written))
    }

    fn write_style(&mut self, call: &mut Call<'_>) -> Result<Reply> {
        if self.style.is_none() && self.text.is_some() {
            self.name = Some(call.read(documents::style_name)?);
            return self.write(call, Scope::Setting);
        }
        let style = needed(&mut self.style, "style")?;
        let (written, name) = call.write(|book| {
            Ok((documents::write_style(book, &style)?, documents::style_name(book)?))
        })?;
        Ok(saved(call, &Target::Setting(name), &written))
    }

    fn write_card(&mut self, call: &mut Call<'_>) -> Result<Reply> {
        let name = needed(&mut self.name, "name")?;
        let card = needed(&mut self.card, "card")?;
        let Designed { card, impact } = call.write(|book| commit::design(book, &name, &card))?;
        let localizer = call.localizer();
        let details = lines::character_details(localizer, &card);
        Ok(Reply::new(json!({ "character": card }))
            .line(call.say(msg!("card-saved", book = call.book_name())))
            .line(lines::character_state(localizer, &card))
            .bullets(details)
            .impact(localizer, &impact, false))
    }

    fn discard(&mut self, call: &mut Call<'_>) -> Result<Reply> {
        let chapter = needed(&mut self.chapter, "chapter")?;
        let discarded = call.write(|book| documents::discard_draft(book, &chapter))?;
        let message = match discarded {
            true => msg!("draft-discarded", book = call.book_name(), chapter = &chapter),
            false => msg!("no-draft", chapter = &chapter),
        };
        Ok(Reply::new(json!({ "discarded": discarded })).line(call.say(message)))
    }

    fn read(&mut self, call: &mut Call<'_>) -> Result<Reply> {
        let choices = <Scope as strum::VariantNames>::VARIANTS.join(", ");
        let missing =
            || bad_argument(msg!("arg-missing-choice", path = "scope", choices = choices));
        let scope = self.scope.take().ok_or_else(missing)?;
        match self.target(scope)? {
            Target::Text(chapter) if self.committed.take() == Some(true) => {
                read(call, &Target::Committed(chapter))
            }
            target => read(call, &target),
        }
    }
}

pub fn read(call: &mut Call<'_>, target: &Target) -> Result<Reply> {
    let document = call.read_as_of(|book, as_of| documents::read_as_of(book, target, as_of))?;
    let localizer = call.localizer();
    let division = document.division.as_ref();
    let heading = call.say(msg!(
        "document-read",
        document = document.label.clone(),
        revision = document.revision,
        length = call.length(document.words)
    ));
    let about = division.into_iter().flat_map(|division| lines::division(localizer, division));
    let board = division.and_then(|division| division.board.as_ref());
    Ok(document_reply(call, target, &document)
        .line(lines::joined([Some(heading)].into_iter().chain(about)))
        .lines(board.into_iter().flat_map(|board| lines::board(localizer, board)))
        .document(target, document.text.clone()))
}

fn saved(call: &Call<'_>, target: &Target, written: &Written) -> Reply {
    let saved = msg!(
        "document-saved",
        book = call.book_name(),
        document = written.label.clone(),
        revision = written.revision,
        length = call.length(written.words),
        file = &written.file,
    );
    let next = written.is_draft.then(|| call.say(msg!("draft-next")));
    document_reply(call, target, written).line(call.say(saved)).lines(next)
}

fn list(call: &mut Call<'_>) -> Result<Reply> {
    let documents = call.read_as_of(documents::list)?;
    let localizer = call.localizer();
    let rows = documents.iter().map(|document| {
        let label = localizer.say(&document.label);
        let origin = (document.origin != Origin::Written).then(|| localizer.spell(document.origin));
        let json = json!({ "label": label, "file": document.file, "revision": document.revision, "origin": document.origin });
        Row::new(lines::joined([Some(label), Some(localizer.spell(&document.file)), origin]), &json)
    });
    Ok(Reply::default()
        .line(localizer.say(&msg!("found", count = documents.len())))
        .rows("items", rows))
}

/// Starts a reply with the document's JSON fields. A chapter's outline and the style guide are also
/// parsed.
fn document_reply(call: &Call<'_>, target: &Target, document: &Written) -> Reply {
    // Redact first: once parsing has cut a sentence up, a secret in it is no longer recognised.
    let text = &target.redact(&call.context.redactor, &document.text);
    let mut fields = json!({
        "revision": document.revision,
        "words": document.words,
        "draft": document.is_draft,
        "file": document.file,
        "division": document.division,
    });
    match target {
        Target::Outline(_) => {
            fields["contract"] = json!(SceneContract::read(text, call.language()))
        }
        Target::Setting(name) if is_style_guide(name, call.language()) => {
            fields["style"] = json!(StyleGuide::read(text));
        }
        _ => {}
    }
    Reply::new(fields)
}
