use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Tool;
use crate::brief::{Fitted, Section, fit};
use crate::library::{Briefing, Refusal, Result};
use crate::mcp::call::Call;
use crate::mcp::lines::{self, joined, labelled};
use crate::mcp::reply::{Reply, default_budget};
use crate::mcp::voice::Voice;
use crate::msg;
use crate::prose::{ending, sentences};
use crate::story::ChapterName;
use crate::text::{Language, Message};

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
        one really ended, the cast's state and the promises that are due.";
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
        let budget =
            call.budget(call.presentation.brief_chars.unwrap_or(default_budget(call.language())));
        let voice = call.voice();

        let sections = sections(voice, &briefing);
        let (fitted, omitted, note) = fit_with_note(voice, &sections, &briefing, budget);
        let kept = fitted.iter().filter(|part| !part.text.is_empty());
        let mut segments: Vec<(&str, &str)> =
            kept.map(|part| (part.section.id, part.text.as_str())).collect();
        segments.extend((!note.is_empty()).then_some(("omitted", note.as_str())));
        let text: String = segments.iter().map(|(_, text)| *text).collect();
        let segments = segments
            .iter()
            .map(|(id, text)| json!({ "id": id, "cacheable": *id == "book", "text": text }));
        let omitted =
            omitted.iter().map(|section| json!({ "id": section.id, "fetch": section.fetch }));
        let fields = json!({
            "chapter": briefing.chapter,
            "text": text,
            "segments": segments.collect::<Vec<_>>(),
            "omitted": omitted.collect::<Vec<_>>(),
            "receipt": briefing.receipt,
        });
        Ok(Reply::new(fields).line(text))
    }
}

/// Fits the sections together with the note that names those which were cut.
fn fit_with_note<'s>(
    voice: Voice<'_>,
    sections: &'s [Section],
    briefing: &Briefing,
    budget: usize,
) -> (Vec<Fitted<'s>>, Vec<&'s Section>, String) {
    let capped = |id| {
        (id == "cast" && briefing.more_on_stage)
            || (id == "debts" && briefing.due_count > briefing.due_debts.len())
    };
    let mut reserved = 0;
    loop {
        let fitted = fit(sections, budget.saturating_sub(reserved));
        let cut: Vec<&Section> = fitted
            .iter()
            .filter(|part| !part.complete || capped(part.section.id))
            .map(|part| part.section)
            .collect();
        let listed: String =
            cut.iter().map(|section| format!("- {}: {}\n", section.id, section.fetch)).collect();
        let heading = voice.say(&msg!("brief-omitted"));
        let note = match listed.len() {
            0 => String::new(),
            length if length <= budget / 3 => format!("## {heading}\n{listed}"),
            _ => format!(
                "## {heading}\n{}\n",
                cut.iter().map(|section| section.id).collect::<Vec<_>>().join(", ")
            ),
        };
        match note.chars().count() {
            needed if needed <= reserved => return (fitted, cut, note),
            needed => reserved = needed,
        }
    }
}

fn sections(voice: Voice<'_>, brief: &Briefing) -> Vec<Section> {
    let (meta, argument) = (&brief.meta, brief.chapter.to_string());
    let section = |id, heading: Message, share, fetch: String, lines: Vec<String>| Section {
        id,
        heading: format!("## {}", voice.say(&heading)),
        pieces: lines
            .into_iter()
            .filter(|line| !line.is_empty())
            .map(|line| format!("- {line}\n"))
            .collect(),
        keep_end: false,
        share,
        fetch,
    };
    let passage = |text: &str| sentences(text).map(str::to_owned).collect();
    let previous = brief.recent.last();
    let as_of = previous.map_or_else(|| "0".to_owned(), |chapter| chapter.chapter.to_string());
    let query = |kind: &str| format!("webnovel_query kind={kind} asOf={as_of}");

    let genres: Vec<_> = meta.genre.iter().chain(&meta.genre_tags).collect();

    let book = [
        Some(voice.spell(&meta.title)),
        (!genres.is_empty()).then(|| voice.spell(genres)),
        meta.logline.as_ref().map(|logline| voice.spell(logline)),
    ];
    let task = msg!(
        "brief-task",
        length = lines::length(meta.chapter_target(), meta.language),
        receipt = &brief.receipt
    );
    let task = brief.warnings.iter().chain([&task]).map(|message| voice.say(message)).collect();
    let tail = brief
        .previous_text
        .as_deref()
        .map(|text| ending(text, if meta.language == Language::English { 2000 } else { 700 }));
    let close = previous.map(|chapter| {
        let summary = chapter
            .summary
            .as_ref()
            .map_or_else(|| voice.say(&msg!("brief-no-summary")), |summary| voice.spell(summary));
        let day = brief.story_day.map(|day| voice.say(&msg!("story-day", day = day)));
        vec![
            joined(lines::chapter_close(voice, chapter).into_iter().chain([day])),
            joined([Some(lines::chapter_heading(voice, chapter)), Some(summary)]),
        ]
    });
    let debts = brief.due_debts.iter().map(|debt| lines::debt(voice, debt));
    let others = brief.open_count - brief.due_debts.len();
    let debts = debts.chain((others > 0).then(|| {
        voice.say(&msg!(
            "brief-other-debts",
            count = others,
            call = query("foreshadowing status=open")
        ))
    }));
    let absent =
        brief.absent.iter().map(|(name, status)| msg!("with-aside", name = name, aside = *status));
    let cast = (brief.cast.iter().map(|card| lines::character_state(voice, card)))
        .chain(labelled(voice, msg!("label-absent"), absent.collect::<Vec<_>>()))
        .chain(labelled(voice, msg!("label-power-system"), brief.power_system.join(" < ")));
    let details = brief.cast.iter().filter_map(|card| {
        let details = lines::character_details(voice, card);
        (!details.is_empty())
            .then(|| format!("**{}** · {}", voice.spell(&card.name), details.join(" · ")))
    });
    let plan = brief
        .divisions
        .iter()
        .map(|division| lines::progress(voice, division))
        .chain(brief.red_lines.iter().map(|line| voice.say(line)));
    let summaries = brief.recent.iter().rev().skip(1).filter_map(|chapter| {
        Some(joined([
            Some(lines::chapter_heading(voice, chapter)),
            Some(voice.spell(chapter.summary.as_ref()?)),
        ]))
    });
    let lessons =
        brief.lessons.iter().filter_map(|lesson| labelled(voice, &lesson.title, &lesson.content));

    vec![
        section("book", msg!("brief-book"), 4, "webnovel_status".to_owned(), vec![joined(book)]),
        section(
            "task",
            msg!("brief-chapter", chapter = &brief.chapter),
            8,
            "webnovel_status".to_owned(),
            task,
        ),
        Section {
            pieces: passage(&voice.cover(brief.outline.as_deref().unwrap_or_default())),
            ..section(
                "outline",
                msg!("brief-outline"),
                35,
                format!("webnovel_outline action=read scope=chapter chapter={argument}"),
                Vec::new(),
            )
        },
        Section {
            pieces: passage(&voice.cover(tail.unwrap_or_default())),
            keep_end: true,
            ..section(
                "ending",
                msg!("brief-ending"),
                18,
                format!("webnovel_outline action=read scope=text committed=true chapter={as_of}"),
                Vec::new(),
            )
        },
        section(
            "debts",
            msg!("brief-debts"),
            15,
            query("foreshadowing status=open"),
            debts.collect(),
        ),
        section(
            "previous",
            msg!("brief-previous"),
            5,
            format!("webnovel_query kind=chapter chapter={as_of}"),
            close.unwrap_or_default(),
        ),
        section("cast", msg!("brief-cast"), 15, query("character"), cast.collect()),
        section("plan", msg!("brief-plan"), 0, "webnovel_status".to_owned(), plan.collect()),
        section("cards", msg!("brief-cards"), 0, query("character name=…"), details.collect()),
        section("summaries", msg!("brief-summaries"), 0, query("chapter"), summaries.collect()),
        section(
            "lessons",
            msg!("brief-lessons"),
            0,
            "webnovel_memory action=recall".to_owned(),
            lessons.collect(),
        ),
    ]
}
