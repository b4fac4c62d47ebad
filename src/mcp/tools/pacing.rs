use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Tool;
use crate::features::commit;
use crate::features::query::Row;
use crate::features::query::lines::{self, joined};
use crate::library::Result;
use crate::mcp::call::{Call, needed};
use crate::mcp::reply::Reply;
use crate::msg;
use crate::story::{ChapterName, Strand};

const DEFAULT_WINDOW: u32 = 20;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Pacing {
    #[serde(default, skip_serializing)]
    action: Action,
    /// Chapters to report on
    #[schemars(range(min = 1))]
    window: Option<u32>,
    chapter: Option<ChapterName>,
    /// quest, fire or constellation; join several with +
    #[schemars(extend("x-joined" = true))]
    strand: Option<Vec<Strand>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    #[default]
    Report,
    SetStrand,
}

impl Tool for Pacing {
    const NAME: &str = "pacing";
    const DESCRIPTION: &str =
        "The balance of main plot, relationships and world, or correct a chapter's strand.";

    fn run(mut self, call: &mut Call<'_>) -> Result<Reply> {
        let reply = match self.action {
            Action::Report => {
                if let Some(chapter) = self.chapter.take_if(|_| call.common.as_of.is_none()) {
                    call.notify(msg!("arg-moved", path = "chapter", to = "asOf"));
                    call.common.as_of = Some(chapter);
                }
                report(call, self.window.take().unwrap_or(DEFAULT_WINDOW))?
            }
            Action::SetStrand => {
                call.ignore_as_of();
                let chapter = needed(&mut self.chapter, "chapter")?;
                let strands = needed(&mut self.strand, "strand")?;
                let revision = call.write(|book| commit::set_strands(book, &chapter, &strands))?;
                let fields =
                    json!({ "chapter": chapter, "strands": strands, "revision": revision });
                let done = msg!(
                    "strand-set",
                    book = call.book_name(),
                    chapter = &chapter,
                    strands = strands
                );
                Reply::new(fields).line(call.say(done))
            }
        };
        call.ignore(&self);
        Ok(reply)
    }
}

fn report(call: &mut Call<'_>, window: u32) -> Result<Reply> {
    let report = super::query::read_as_of(call, |snapshot| snapshot.pacing(window))?;
    let localizer = call.localizer();
    let strands = report.strands.iter().map(|view| lines::strand(localizer, view));
    let red_lines: Vec<String> = report.red_lines.iter().map(|line| localizer.say(line)).collect();
    let rows = report.chapters.iter().map(|chapter| {
        let strands =
            (!chapter.strands.is_empty()).then(|| localizer.spell(chapter.strands.clone()));
        let [_, hook] = lines::chapter_close(localizer, chapter);
        let json =
            json!({ "chapter": chapter.chapter, "strands": chapter.strands, "hook": chapter.hook });
        Row::new(joined([Some(localizer.spell(&chapter.chapter)), strands, hook]), &json)
    });
    Ok(Reply::new(json!({ "strands": report.strands, "redLines": red_lines }))
        .line(localizer.say(&msg!("pacing-heading", count = report.chapters.len())))
        .bullets(strands)
        .bullets(red_lines.iter().map(|line| format!("**{line}**")))
        .rows("chapters", rows))
}
