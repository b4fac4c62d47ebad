use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Tool;
use crate::features::{brief, documents};
use crate::library::Result;
use crate::mcp::call::{Call, bad_argument};
use crate::mcp::reply::Reply;
use crate::msg;
use crate::story::ChapterName;

/// Below this, the list of what was left out would be the whole brief.
const MIN_BRIEF_LEN: u32 = 300;

#[derive(Deserialize, JsonSchema)]
pub struct Context {
    /// Default: the next one
    chapter: Option<ChapterName>,
    pov: Option<String>,
}

impl Tool for Context {
    const NAME: &str = "context";
    const DESCRIPTION: &str = "The brief to read before writing a chapter. Keep to its rules.";
    const READ_ONLY: bool = true;
    const COMMON: &[&str] = &["maxChars", "spoilers"];

    fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        if call.common.max_chars.is_some_and(|chars| chars < MIN_BRIEF_LEN) {
            return Err(bad_argument(msg!("brief-too-small", min = MIN_BRIEF_LEN)));
        }
        // The book as of chapter N is what chapter N + 1 is written from.
        let following =
            call.common.as_of.as_ref().and_then(ChapterName::number).map(|last| last + 1);
        let chapter = self.chapter.or(following.map(ChapterName::Number));
        let number = chapter.as_ref().and_then(ChapterName::number);
        call.common.as_of.take_if(|_| number.is_some() && number <= following);
        let (brief, guide) = call.read(|book| {
            let brief = brief::gather(book, chapter.as_ref(), self.pov.as_deref())?;
            Ok((brief, documents::guide(book, None)))
        })?;
        let filled = brief::render(call.localizer(), &brief, &guide, &call.brief_budget());
        if !call.common.json {
            return Ok(Reply::default().line(filled.text()));
        }
        Ok(Reply::new(json!({
            "chapter": brief.chapter,
            "text": filled.text(),
            "segments": filled.segments,
            "omitted": filled.omitted,
            "receipt": brief.receipt,
        })))
    }
}
