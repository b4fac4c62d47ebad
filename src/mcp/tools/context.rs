use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Tool;
use crate::brief::{Fitted, Section, fit};
use crate::library::{Refusal, Result};
use crate::mcp::briefing::sections;
use crate::mcp::call::Call;
use crate::mcp::reply::{Reply, default_budget};
use crate::mcp::voice::Voice;
use crate::msg;
use crate::story::ChapterName;
use crate::text::shorten;

/// The cacheable part has a quarter of what a brief has beyond this, or else little but the title.
const CHAPTER_FIRST: usize = 1500;
/// Below this, the list of what was left out would be the whole brief.
const SMALLEST_BRIEF: u32 = 300;

#[derive(Deserialize, JsonSchema)]
pub struct Context {
    /// Default: the next one
    chapter: Option<ChapterName>,
    /// Viewpoint character
    pov: Option<String>,
}

impl Tool for Context {
    const NAME: &str = "context";
    const DESCRIPTION: &str = "The brief to read before writing a chapter: its outline, how the last \
        one really ended, the cast, who knows what, promises due, and the earlier passages it needs.";
    const READ_ONLY: bool = true;
    const COMMON: &[&str] = &["maxChars", "spoilers"];

    fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        if call.common.max_chars.is_some_and(|chars| chars < SMALLEST_BRIEF) {
            return Err(Refusal::arguments(vec![msg!("brief-too-small", min = SMALLEST_BRIEF)]));
        }
        // The book as of chapter N is what chapter N + 1 is written from.
        let as_of =
            call.common.as_of.take_if(|as_of| self.chapter.is_none() && as_of.number().is_some());
        let chapter =
            self.chapter.or(as_of.and_then(|as_of| Some(ChapterName::Number(as_of.number()? + 1))));
        let briefing = call.book(|book| book.briefing(chapter.as_ref(), self.pov.as_deref()))?;
        let usual = call.presentation.brief_chars.unwrap_or(default_budget(call.language()));
        let voice = call.voice();
        let (lasting, own) = sections(voice, &briefing);
        // Its room does not depend on the rest of the reply, so that its bytes do not either.
        let whole = call.whole_budget(usual);
        let room = (whole.saturating_sub(CHAPTER_FIRST) / 4).max(whole / 20);
        let lasting = fit(&lasting, room.min(call.budget(usual)));
        let used: usize = lasting.iter().map(|part| part.text.chars().count()).sum();
        let (own, note) = fit_with_note(voice, &own, &lasting, call.budget(usual) - used);

        let marked =
            lasting.iter().map(|part| (part, true)).chain(own.iter().map(|part| (part, false)));
        let mut segments: Vec<Segment<'_>> = marked
            .filter(|(part, _)| !part.text.is_empty())
            .map(|(part, cacheable)| Segment { id: part.section.id, cacheable, text: &part.text })
            .collect();
        segments.extend((!note.is_empty()).then_some(Segment {
            id: "omitted",
            cacheable: false,
            text: &note,
        }));
        let text: String = segments.iter().map(|segment| segment.text).collect();
        if !call.common.json {
            return Ok(Reply::default().line(text));
        }
        let omitted = cut(&lasting, &own)
            .into_iter()
            .map(|section| json!({ "id": section.id, "fetch": section.fetch }));
        Ok(Reply::new(json!({
            "chapter": briefing.chapter,
            "text": text,
            "segments": segments,
            "omitted": omitted.collect::<Vec<_>>(),
            "receipt": briefing.receipt,
        }))
        .covered())
    }
}

#[derive(Serialize)]
struct Segment<'t> {
    id: &'static str,
    cacheable: bool,
    text: &'t str,
}

fn cut<'s>(lasting: &[Fitted<'s>], own: &[Fitted<'s>]) -> Vec<&'s Section> {
    own.iter().chain(lasting).filter(|part| !part.complete).map(|part| part.section).collect()
}

/// Fits the chapter's own sections together with the note that names whatever was cut.
fn fit_with_note<'s>(
    voice: Voice<'_>,
    sections: &'s [Section],
    lasting: &[Fitted<'s>],
    budget: usize,
) -> (Vec<Fitted<'s>>, String) {
    let (heading, mut reserved) = (voice.say(&msg!("brief-omitted")), 0);
    loop {
        let fitted = fit(sections, budget.saturating_sub(reserved));
        let note = note(&heading, &cut(lasting, &fitted), budget / 3);
        match note.chars().count() {
            needed if needed <= reserved => return (fitted, note),
            needed => reserved = needed,
        }
    }
}

/// Gives the calls for as many sections as fit in `room`, and only names the rest.
fn note(heading: &str, cut: &[&Section], room: usize) -> String {
    let notes = (0..=cut.len()).rev().filter(|_| !cut.is_empty()).map(|with_calls| {
        let (first, rest) = cut.split_at(with_calls);
        let calls = first.iter().map(|section| format!("- {}: {}\n", section.id, section.fetch));
        let ids = rest.iter().map(|section| section.id).collect::<Vec<_>>().join(" ");
        format!("## {heading}\n{}{ids}", calls.collect::<String>())
    });
    let notes: Vec<String> = notes.collect();
    let fitting = notes.iter().find(|note| note.chars().count() <= room).or(notes.last());
    shorten(fitting.map_or("", String::as_str), room)
}
