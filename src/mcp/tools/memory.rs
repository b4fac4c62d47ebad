use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Tool;
use crate::features::memory::{self, Lesson};
use crate::features::query::{self, Row, lines};
use crate::library::Result;
use crate::mcp::call::{Call, needed, ranges};
use crate::mcp::reply::Reply;
use crate::msg;
use crate::story::{MemoryId, StyleMetrics};
use crate::text::Message;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Memory {
    /// learn (title, content), recall (query), forget (id or title), stats, baseline (measures the style of chapters, or of text)
    #[serde(skip_serializing)]
    action: Action,
    #[schemars(length(max = 200))]
    title: Option<String>,
    #[schemars(length(max = 20_000))]
    content: Option<String>,
    #[schemars(length(max = 50))]
    kind: Option<String>,
    tags: Option<Vec<String>>,
    query: Option<String>,
    id: Option<MemoryId>,
    /// Default: 1-5
    #[schemars(extend("x-join" = ","))]
    chapters: Option<String>,
    #[schemars(extend("x-long" = true))]
    text: Option<String>,
    #[schemars(range(min = 1), extend("x-unlisted" = true))]
    limit: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Learn,
    Recall,
    Forget,
    Stats,
    Baseline,
}

impl Tool for Memory {
    const NAME: &str = "memory";
    const DESCRIPTION: &str =
        "Keep the author's lessons and preferences; briefs carry them. Not for story facts.";

    fn run(mut self, call: &mut Call<'_>) -> Result<Reply> {
        if !matches!(self.action, Action::Recall) {
            call.ignore_as_of();
        }
        let reply = match self.action {
            Action::Learn => self.learn(call),
            Action::Recall => recall(call, self.query.take().as_deref(), self.limit.take()),
            Action::Forget => self.forget(call),
            Action::Stats => stats(call),
            Action::Baseline => self.baseline(call),
        }?;
        call.ignore(&self);
        Ok(reply)
    }
}

impl Memory {
    fn learn(&mut self, call: &mut Call<'_>) -> Result<Reply> {
        let text = || self.text.take().filter(|text| text.len() <= 20_000);
        let content = needed(&mut self.content.take().or_else(text), "content")?;
        let lesson = Lesson {
            title: self.title.take(),
            content,
            kind: self.kind.take(),
            tags: self.tags.take(),
        };
        let memory = call.write(|book| memory::learn(book, &lesson))?;
        let book = call.book_name();
        let done = msg!("memory-learned", book = book, id = memory.id.0, title = &memory.title);
        Ok(Reply::new(&memory).line(call.say(done)))
    }

    fn forget(&mut self, call: &mut Call<'_>) -> Result<Reply> {
        let id = self.id.take();
        let title = if id.is_none() { Some(needed(&mut self.title, "id")?) } else { None };
        let forgotten = call.write(|book| memory::forget(book, id, title.as_deref()))?;
        let book = call.book_name();
        let done = match &forgotten {
            Some(memory) => {
                msg!("memory-forgotten", book = book, id = memory.id.0, title = &memory.title)
            }
            None => msg!("already-applied"),
        };
        Ok(Reply::new(json!({ "forgotten": forgotten })).line(call.say(done)))
    }

    fn baseline(&mut self, call: &mut Call<'_>) -> Result<Reply> {
        let sample = self.text.take().or_else(|| self.content.take());
        let chapters = self.chapters.take_if(|_| sample.is_none());
        let ranges = ranges(chapters.as_deref().unwrap_or("1-5"), "chapters")?;
        let metrics = call.write(|book| memory::set_baseline(book, sample.as_deref(), &ranges))?;
        Ok(Reply::new(json!({ "baseline": metrics }))
            .line(call.say(msg!("baseline-set", book = call.book_name())))
            .line(call.say(figures(&metrics))))
    }
}

pub fn recall(call: &mut Call<'_>, query: Option<&str>, limit: Option<u32>) -> Result<Reply> {
    // Lessons belong to no chapter, but `asOf` decides which secrets in them are redacted.
    let memories = call.read_as_of(|book, as_of| {
        query::snapshot(book, as_of)?;
        memory::recall(book, query)
    })?;
    let localizer = call.localizer();
    let limit = limit.map_or(usize::MAX, |limit| limit as usize);
    let rows = memories
        .iter()
        .take(limit)
        .map(|memory| Row::new(lines::memory(localizer, memory), memory));
    Ok(Reply::default()
        .line(localizer.say(&msg!("found", count = memories.len())))
        .rows("items", rows))
}

fn stats(call: &mut Call<'_>) -> Result<Reply> {
    let (memories, baseline) =
        call.read(|book| Ok((memory::recall(book, None)?, memory::baseline(book)?)))?;
    let mut kinds: BTreeMap<&str, usize> = BTreeMap::new();
    for memory in &memories {
        *kinds.entry(&memory.kind).or_default() += 1;
    }
    let localizer = call.localizer();
    Ok(Reply::new(json!({ "total": memories.len(), "kinds": kinds, "baseline": baseline }))
        .line(localizer.say(&msg!("memory-count", count = memories.len())))
        .bullets(kinds.iter().filter_map(|(kind, count)| lines::labelled(localizer, *kind, *count)))
        .line(localizer.say(&baseline.as_ref().map_or_else(|| msg!("baseline-none"), figures))))
}

fn figures(metrics: &StyleMetrics) -> Message {
    msg!(
        "baseline-figures",
        sentence = format!("{:.1}", metrics.sentence_length),
        spread = format!("{:.1}", metrics.sentence_spread),
        paragraph = format!("{:.1}", metrics.paragraph_length),
        punctuation = format!("{:.0}", metrics.punctuation_density * 100.0),
        dialogue = format!("{:.0}", metrics.dialogue_share * 100.0),
    )
}
