//! The people and the chapters of an imported book, within a step's budget.

use super::sections::fetch;
use crate::features::brief::ReplyBuilder;
use crate::features::documents::Target;
use crate::features::query::ChapterText;
use crate::features::query::lines::{self, joined};
use crate::features::workflow::material::imported::Dossier;
use crate::features::workflow::{Step, Task};
use crate::i18n::Localizer;
use crate::msg;
use crate::text::Language;

/// In Chinese characters. Each is on top of a brief's budget.
const BATCH_CHARS_A_CHAPTER: usize = 2800;
const TAKE_OVER_CHARS: usize = 4000;
/// For the note that names the chapters which were abridged.
const NOTE_CHARS_A_CHAPTER: usize = 130;

/// How much longer than a brief the step may be.
pub fn allowance(step: &Step, language: Language) -> usize {
    match &step.task {
        Task::CatchUp(chapters) => chapters.len() * BATCH_CHARS_A_CHAPTER * language.scale(),
        // An English brief has the room already.
        Task::TakeOver { .. } if language != Language::English => TAKE_OVER_CHARS,
        _ => 0,
    }
}

/// Leaves `reserved` characters of the reply for its other sections.
pub fn put(reply: &mut ReplyBuilder<'_>, step: &Step, reserved: usize) {
    let (localizer, material) = (reply.localizer, &step.material);
    let reserved = reserved.min(reply.left / 4) + NOTE_CHARS_A_CHAPTER * (material.texts.len() + 1);
    let room = reply.left.saturating_sub(reserved);
    let people = material.people.iter().map(|person| ((), dossier(localizer, person)));
    if !reply.put_whole(("people", false), &msg!("step-people"), people, room).is_empty() {
        reply.omit("people", "webnovel_query kind=cast".to_owned());
    }
    if !material.texts.is_empty() {
        put_texts(reply, step, reply.left.saturating_sub(reserved));
    }
}

fn dossier(localizer: Localizer<'_>, person: &Dossier) -> String {
    let card = person.card.as_ref().map(|card| lines::character_state(localizer, card));
    let mut lines = vec![format!("- {}", person.cast.line(localizer))];
    lines.extend(
        card.map(|card| format!("  - {}", localizer.say(&msg!("step-on-file", card = card)))),
    );
    let figures = person.stated.iter().map(|stated| {
        Some(localizer.say(&msg!("with-aside", name = stated.figure(), aside = &stated.chapter)))
    });
    lines.extend((!person.stated.is_empty()).then(|| format!("  - {}", joined(figures))));
    let passages = person
        .passages
        .iter()
        .filter_map(|(chapter, text)| lines::labelled(localizer, chapter, text));
    lines.extend(passages.map(|passage| format!("  - {passage}")));
    lines.join("\n") + "\n"
}

/// Short chapters leave their share to the long ones. The last chapter of a take-over has two shares.
fn put_texts(reply: &mut ReplyBuilder<'_>, step: &Step, room: usize) {
    let (localizer, texts) = (reply.localizer, &step.material.texts);
    let heading = |text: &ChapterText| {
        let title = text.title.as_ref().map(|title| localizer.spell(title)).unwrap_or_default();
        format!("### [{}] {title}", text.chapter).trim_end().to_owned()
    };
    let shares = |index: usize| {
        1 + usize::from(matches!(step.task, Task::TakeOver { .. }) && index + 1 == texts.len())
    };
    let mut order = Vec::from_iter(0..texts.len());
    order.sort_by_key(|&index| texts[index].length() / shares(index));
    let (mut room, mut shares_left) =
        (room, order.iter().map(|&index| shares(index)).sum::<usize>());
    let mut shown = vec![(String::new(), true); texts.len()];
    for index in order {
        let (text, heading) = (&texts[index], heading(&texts[index]));
        let limit =
            (room * shares(index) / shares_left).saturating_sub(heading.chars().count() + 3);
        let piece = format!("{heading}\n{}\n\n", text.abridged(limit));
        (room, shares_left) =
            (room.saturating_sub(piece.chars().count()), shares_left - shares(index));
        shown[index] = (piece, text.length() <= limit);
    }
    for (text, _) in texts.iter().zip(&shown).filter(|(_, (_, is_whole))| !is_whole) {
        reply.omit("subject", fetch(&Target::Committed(text.chapter.clone())));
    }
    let body: String = shown.into_iter().map(|(piece, _)| piece).collect();
    reply.put("subject", false, format!("## {}\n{body}", localizer.say(&msg!("step-texts"))));
    reply.mark_as_prose("subject");
}
