use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Tool;
use crate::features::query::{Row, lines};
use crate::features::transfer::{self, Import, LINK_MINUTES};
use crate::http::local_url;
use crate::library::{Code, Result};
use crate::manuscript::{Format, ImportOptions, Source};
use crate::mcp::call::{Call, needed, ranges};
use crate::mcp::importing;
use crate::mcp::reply::Reply;
use crate::msg;
use crate::platform::instance::Instance;
use crate::story::ChapterRange;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Transfer {
    #[serde(skip_serializing)]
    action: Action,
    #[schemars(extend("x-long" = true))]
    text: Option<String>,
    dry_run: Option<bool>,
    /// Regex of a heading, or none
    #[schemars(length(max = 500))]
    headings: Option<String>,
    #[schemars(range(min = 1, max = 100_000), extend("x-unlisted" = true))]
    first: Option<u32>,
    #[schemars(length(max = 200), extend("x-unlisted" = true))]
    title: Option<String>,
    #[schemars(extend("x-unlisted" = true))]
    verbatim: Option<bool>,
    format: Option<Format>,
    range: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Import,
    Export,
    Pending,
}

impl Tool for Transfer {
    const NAME: &str = "transfer";
    const DESCRIPTION: &str = "import pasted chapters with their headings (text); pending lists those with no \
        facts yet; export gives the author a download link.";

    fn run(mut self, call: &mut Call<'_>) -> Result<Reply> {
        let reply = match self.action {
            Action::Import => self.import(call),
            Action::Export => self.export(call),
            Action::Pending => pending(call),
        }?;
        call.ignore(&self);
        Ok(reply)
    }
}

impl Transfer {
    fn import(&mut self, call: &mut Call<'_>) -> Result<Reply> {
        let source = Source::File { name: "", bytes: needed(&mut self.text, "text")?.into_bytes() };
        let headings = self.headings.take();
        let verbatim = self.verbatim.take() == Some(true);
        let import = Import {
            reading: ImportOptions { encoding: Some("UTF-8".to_owned()), headings, verbatim },
            first: self.first.take(),
            title: self.title.take(),
            dry_run: self.dry_run.take() == Some(true),
        };
        importing::run(call, source, &import)
    }

    fn export(&mut self, call: &mut Call<'_>) -> Result<Reply> {
        let format = self.format.take().unwrap_or(Format::Txt);
        let ranges =
            self.range.take().map_or(Ok(vec![ChapterRange::ALL]), |text| ranges(&text, "range"))?;
        let (secret, expires_at, chapters) =
            call.read_as_of(|book, as_of| transfer::link(book, format, &ranges, as_of))?;
        let local = || Some(local_url(Instance::find(call.library.root()).ok()??.address));
        let origin = call.client.origin.clone().or_else(local).ok_or_else(|| {
            let message =
                msg!("link-needs-server", book = call.book_name(), format = format.as_str());
            Code::NotFound.with_message(message)
        })?;
        let url = format!("{origin}/download/{secret}");
        let counted = msg!("chapter-count", count = chapters);
        let line =
            msg!("link-made", chapters = counted, format = format.as_str(), minutes = LINK_MINUTES);
        let fields =
            json!({ "url": url, "expiresAt": expires_at, "format": format, "chapters": chapters });
        Ok(Reply::new(fields).lines([call.say(line), url]))
    }
}

fn pending(call: &mut Call<'_>) -> Result<Reply> {
    let pending = call.read(transfer::pending)?;
    let localizer = call.localizer();
    let names =
        pending.names.iter().map(|(name, uses)| format!("{name} ×{uses}")).collect::<Vec<_>>();
    let fields = json!({ "pending": pending.count, "names": Vec::from_iter(pending.names.iter().map(|(name, _)| name)) });
    let heading = if pending.count == 0 {
        msg!("pending-none")
    } else {
        msg!("pending-batch", count = pending.count)
    };
    let rows = pending.batch.iter().map(|chapter| {
        let length = call.say(call.length(chapter.words));
        Row::new(format!("{} · {length}", lines::chapter_heading(localizer, chapter)), chapter)
    });
    Ok(Reply::new(fields)
        .line(localizer.explain(&heading))
        .lines((!names.is_empty()).then(|| localizer.say(&msg!("pending-names", names = names))))
        .rows("chapters", rows))
}
