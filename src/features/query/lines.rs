//! Lines of Markdown that queries and briefs share.

use serde::Serialize;
use serde_json::{Value, json};

use super::{ChapterView, CharacterView, Progress, StrandView};
use crate::i18n::{Localizer, Redactor, length};
use crate::msg;
use crate::story::{Attribute, Board, ChapterRange, Division, Free, List, Memory, Scale};
use crate::text::{Argument, Language, Message};

/// `label: value`, unless the value is empty.
pub fn labelled(
    localizer: Localizer<'_>,
    label: impl Into<Argument>,
    value: impl Into<Argument>,
) -> Option<String> {
    let value = value.into();
    let is_empty = matches!(&value, Argument::Text(text) if text.is_empty())
        || value == Argument::List(Vec::new());
    (!is_empty).then(|| localizer.say(&msg!("labelled", label = label.into(), value = value)))
}

pub fn joined(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(Redactor::FIELD_SEPARATOR)
}

/// JSON to put between backticks. A backtick in a name would end the code early, so it is escaped.
pub fn json_in_code(value: &Value) -> String {
    value.to_string().replace('`', "\\u0060")
}

pub(super) fn optional(
    localizer: Localizer<'_>,
    label: Message,
    value: &Option<String>,
) -> Option<String> {
    labelled(localizer, label, value.as_ref()?)
}

pub fn bold(localizer: Localizer<'_>, name: &str) -> Option<String> {
    Some(format!("**{}**", localizer.spell(name)))
}

/// The parts of a card that a scene can contradict.
pub fn character_state(localizer: Localizer<'_>, card: &CharacterView) -> String {
    let status = card.status_chapter.as_ref();
    joined([
        bold(localizer, &card.name),
        card.protagonist.then(|| localizer.say(&msg!("label-protagonist"))),
        status.map(|chapter| {
            localizer.say(&msg!("status-since", status = card.status, chapter = chapter))
        }),
        labelled(localizer, Attribute::ReturnCondition, &card.return_condition)
            .filter(|_| status.is_some()),
        labelled(localizer, List::Aliases, card.aliases.clone()),
        (!card.gender.is_empty()).then(|| localizer.spell(Argument::Word(card.gender.clone()))),
        labelled(localizer, Attribute::Role, &card.role),
        labelled(localizer, Attribute::Realm, &card.realm),
        labelled(localizer, Attribute::Location, &card.location),
        labelled(localizer, Attribute::Condition, &card.condition),
        labelled(localizer, List::Items, card.items.clone()),
    ])
}

/// The rest of a card, a line for each topic.
pub fn character_details(localizer: Localizer<'_>, card: &CharacterView) -> Vec<String> {
    let relations = card.relationships.iter().map(|relation| {
        let parts = [relation.dynamic.clone(), relation.level.map(|level| format!("{level}/5"))];
        match parts.into_iter().flatten().collect::<Vec<_>>() {
            parts if parts.is_empty() => Argument::from(&relation.name),
            parts => msg!("with-aside", name = &relation.name, aside = parts).into(),
        }
    });
    let quantities =
        card.quantities.iter().map(|quantity| format!("{} {}", quantity.name, quantity.balance));
    let sentences =
        |facts: &[String]| facts.iter().map(|fact| msg!("quoted", text = fact)).collect::<Vec<_>>();
    let details = card.details.iter().map(|(field, value)| detail(localizer, field, value));
    let topics = [
        labelled(localizer, msg!("label-knows"), sentences(&card.knows)),
        labelled(localizer, msg!("label-not-knows"), sentences(&card.not_knows)),
        labelled(localizer, List::Mistaken, sentences(&card.mistaken)),
        labelled(localizer, List::Excludes, card.excludes.clone()),
        labelled(localizer, List::Abilities, card.abilities.clone()),
        labelled(localizer, msg!("label-relationships"), relations.collect::<Vec<_>>()),
        labelled(localizer, msg!("label-quantities"), quantities.collect::<Vec<_>>()),
    ];
    topics.into_iter().chain(details).flatten().collect()
}

/// A field that the author made up, or one with parts, such as `traits`.
pub fn detail(localizer: Localizer<'_>, field: &str, value: &Free) -> Option<String> {
    let word = |name: &str| localizer.field_name(name);
    let Free::Group(parts) = value else {
        return labelled(localizer, word(field), value.to_string());
    };
    let parts = parts
        .iter()
        .map(|(part, value)| msg!("with-aside", name = value.to_string(), aside = word(part)));
    labelled(localizer, word(field), parts.collect::<Vec<_>>())
}

pub fn memory(localizer: Localizer<'_>, memory: &Memory) -> String {
    joined([
        Some(format!("#{} **{}**", memory.id.0, localizer.spell(&memory.title))),
        Some(localizer.spell(&memory.kind)),
        (!memory.tags.is_empty()).then(|| localizer.spell(memory.tags.clone())),
        Some(localizer.spell(&memory.content)),
    ])
}

pub fn chapter_heading(localizer: Localizer<'_>, chapter: &ChapterView) -> String {
    let title = chapter.title.as_ref().map(|title| localizer.spell(title));
    let printed = chapter.printed.as_ref().map(|label| format!("({})", localizer.spell(label)));
    let parts = [Some(localizer.spell(&chapter.chapter)), title, printed];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub fn chapter_summary(localizer: Localizer<'_>, chapter: &ChapterView) -> String {
    let summary = chapter.summary.as_ref().map(|summary| localizer.spell(summary));
    joined([Some(chapter_heading(localizer, chapter)), summary])
}

/// How a chapter leaves off: its time, place and hook.
pub fn chapter_close(localizer: Localizer<'_>, chapter: &ChapterView) -> [Option<String>; 2] {
    let ending =
        chapter.ending.iter().flat_map(|ending| [&ending.time, &ending.location]).flatten();
    let hook = chapter
        .hook
        .iter()
        .flat_map(|hook| [Some(Argument::from(hook.kind)), hook.strength.map(Argument::from)]);
    [
        labelled(localizer, msg!("label-ending"), ending.collect::<Vec<_>>()),
        labelled(localizer, msg!("label-hook"), hook.flatten().collect::<Vec<_>>()),
    ]
}

pub fn progress(localizer: Localizer<'_>, progress: &Progress) -> String {
    let division = &progress.division;
    let written = |range: ChapterRange| {
        localizer.say(&msg!(
            "division-progress",
            range = range.to_string(),
            written = progress.written,
            planned = progress.planned
        ))
    };
    joined([
        Some(localizer.say(&division.label())),
        division.title.as_ref().map(|title| localizer.spell(title)),
        division.range.map(written),
        division.archived.then(|| localizer.say(&msg!("label-archived"))),
        optional(localizer, msg!("label-hook"), &division.hook),
    ])
}

pub fn strand(localizer: Localizer<'_>, view: &StrandView) -> String {
    let share = msg!(
        "strand-share",
        strand = view.strand,
        count = view.chapters,
        share = view.share,
        target = view.target_share
    );
    let gap = view.gap.filter(|&gap| gap > 0).map(|gap| msg!("strand-gap", count = gap));
    joined([Some(share), gap].map(|part| part.map(|part| localizer.say(&part))))
}

/// A part's or a volume's title, range and hook.
pub fn division(localizer: Localizer<'_>, division: &Division) -> [Option<String>; 3] {
    [
        division.title.as_ref().map(|title| localizer.spell(title)),
        division.range.map(|range| range.to_string()),
        optional(localizer, msg!("label-hook"), &division.hook),
    ]
}

/// One Markdown list item for each entry of the board.
pub fn board(localizer: Localizer<'_>, board: &Board) -> Vec<String> {
    let turns = board.turning_points().into_iter().map(|(kind, turn)| match turn.chapter {
        Some(number) => {
            let chapter = msg!("chapter-number", number = number);
            labelled(localizer, msg!("with-aside", name = kind, aside = chapter), &turn.event)
        }
        None => labelled(localizer, kind, &turn.event),
    });
    let opening = [
        optional(localizer, msg!("board-start"), &board.start),
        optional(localizer, msg!("board-promise"), &board.promise),
    ];
    let closing = [
        labelled(localizer, msg!("board-payoffs"), board.payoffs.clone().unwrap_or_default()),
        labelled(localizer, msg!("board-mysteries"), board.mysteries.clone().unwrap_or_default()),
    ];
    let lines = opening.into_iter().chain(turns).chain(closing).flatten();
    lines.map(|line| format!("- {line}")).collect()
}

pub fn scale_summary(localizer: Localizer<'_>, scale: &Scale, language: Language) -> String {
    localizer.say(&msg!(
        "scale-summary",
        length = length(scale.words, language),
        chapters = scale.chapters,
        parts = scale.parts,
        volumes = scale.volumes,
    ))
}

/// A table with a column for each of `scales`.
pub fn scale_table(localizer: Localizer<'_>, scales: &[(Message, Scale)]) -> Vec<String> {
    type Cell = fn(&Scale) -> String;
    let rows: [(Message, Cell); 8] = [
        (msg!("scale-length"), |scale| scale.words.to_string()),
        (msg!("scale-chapters"), |scale| scale.chapters.to_string()),
        (msg!("scale-chapter-range"), |scale| {
            format!("{}-{}", scale.fewest_chapters, scale.most_chapters)
        }),
        (msg!("scale-parts"), |scale| scale.parts.to_string()),
        (msg!("scale-volumes"), |scale| scale.volumes.to_string()),
        (msg!("scale-tiers"), |scale| scale.power_tiers.to_string()),
        (msg!("scale-villains"), |scale| scale.villain_layers.to_string()),
        (msg!("scale-suspense"), |scale| scale.suspense_layers.to_string()),
    ];
    let row = |label: String, cell: &dyn Fn(&(Message, Scale)) -> String| {
        format!("| {label} | {} |", scales.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    let heading = [
        String::new(),
        row(localizer.say(&msg!("scale")), &|(title, _)| localizer.say(title)),
        row("---".to_owned(), &|_| "---".to_owned()),
    ];
    let body =
        rows.iter().map(|(label, cell)| row(localizer.say(label), &|(_, scale)| cell(scale)));
    heading.into_iter().chain(body).chain([String::new()]).collect()
}

/// One item of a list, for both forms of a reply.
pub struct Row {
    pub line: String,
    pub json: Value,
}

impl Row {
    pub fn new(line: String, json: &impl Serialize) -> Self {
        Self { line, json: json!(json) }
    }
}
