//! What it takes to take an imported book over, and to record its earlier chapters.

use std::cmp::Reverse;

use super::Material;
use crate::book::{Reader, Result};
use crate::features::query::{self, CastView, CharacterView, Snapshot, StatementView};
use crate::features::stated::{Known, Prose};
use crate::features::transfer;
use crate::features::workflow::task::TakeOver;
use crate::msg;
use crate::prose::{Span, sentences};
use crate::statements::{Topic, Verb};
use crate::story::{ChapterName, EntityId, Position};
use crate::text::{Language, Message, shorten};

const MAX_CAST: usize = 30;
/// The first few get a full dossier, and the next few only their last passage.
const MAX_DOSSIERS: usize = 8;
const MAX_SHORT_DOSSIERS: usize = 12;
/// A dossier has passages from this many of the last chapters with the person.
const DOSSIER_CHAPTERS: usize = 3;
/// In Chinese characters.
const PASSAGE_LEN: usize = 110;
const OPENING_LEN: usize = 800;
const LAST_CHAPTERS: u32 = 3;
const MAX_TITLES: u32 = 30;
const MAX_DEBTS: usize = 30;

/// What the book has on one person.
pub struct Dossier {
    pub cast: CastView,
    pub card: Option<CharacterView>,
    pub stated: Vec<StatementView>,
    /// In story order.
    pub passages: Vec<(ChapterName, String)>,
}

pub fn take_over_material(book: &Reader, stage: TakeOver) -> Result<Material> {
    let snapshot = query::snapshot_at(book, Position::END)?;
    let (prose, mut material) = (snapshot.prose()?, Material::default());
    match stage {
        TakeOver::Cast => {
            for known in prose.main_people()? {
                material.people.push(introduction(&snapshot, &prose, &known)?);
            }
        }
        TakeOver::Present => {
            let mut people = prose.main_people()?;
            // Whoever was left out of the confirmed cast is minor, or nobody.
            if people.iter().any(|known| known.id.is_some()) {
                people.retain(|known| known.id.is_some());
            }
            for (place, known) in people.iter().take(MAX_DOSSIERS + MAX_SHORT_DOSSIERS).enumerate()
            {
                material.people.push(dossier(&snapshot, &prose, known, place < MAX_DOSSIERS)?);
            }
            let ladder = Some(prose.ladder()?).filter(|realms| realms.len() > 1);
            material.remarks.extend(ladder.map(|realms| {
                msg!("labelled", label = msg!("label-realms-in-prose"), value = realms)
            }));
        }
        TakeOver::Threads => {
            let latest = book.db.written_back_from(Position::END, LAST_CHAPTERS + MAX_TITLES)?;
            let (read, earlier) = latest.split_at(latest.len().min(LAST_CHAPTERS as usize));
            material.texts = read
                .iter()
                .rev()
                .map(|chapter| snapshot.chapter_text(chapter))
                .collect::<Result<_>>()?;
            let titled = earlier.iter().rev().filter_map(|chapter| {
                Some(format!("{} {}", chapter.slot.name, chapter.head.title.as_ref()?))
            });
            let titles: Vec<_> = titled.collect();
            material
                .remarks
                .extend((!titles.is_empty()).then(|| msg!("step-earlier-titles", titles = titles)));
            material.remarks.extend(premise(&snapshot)?);
            material.remarks.extend(deadlines(&snapshot)?);
            add_debts(&snapshot, &mut material)?;
        }
    }
    Ok(material)
}

pub fn catch_up_material(book: &Reader, names: &[ChapterName]) -> Result<Material> {
    let snapshot = query::snapshot_at(book, Position::END)?;
    let chapters = names.iter().map(|name| book.committed(name)).collect::<Result<Vec<_>>>()?;
    let texts = chapters.iter().map(|chapter| snapshot.chapter_text(chapter));
    let mut material = Material { texts: texts.collect::<Result<_>>()?, ..Material::default() };
    material.remarks.push(msg!("pending-left", count = book.db.pending_count(Position::END)?));
    let (mut on_file, mut strangers) = (Vec::new(), Vec::new());
    for known in transfer::people_in(book, &chapters)?.into_iter().take(MAX_CAST) {
        match known.id {
            Some(id) => on_file.push(book.db.name(id)?),
            None => strangers.push(known.person.name),
        }
    }
    material
        .remarks
        .extend((!on_file.is_empty()).then(|| msg!("pending-on-file", names = on_file)));
    material
        .remarks
        .extend((!strangers.is_empty()).then(|| msg!("pending-names", names = strangers)));
    let open = book.db.open_debts(Position::END)?.into_iter().take(MAX_DEBTS);
    let open = open
        .map(|(id, _)| Ok(msg!("quoted", text = book.db.name(id)?)))
        .collect::<Result<Vec<_>>>()?;
    material.remarks.extend((!open.is_empty()).then(|| msg!("pending-open-debts", names = open)));
    Ok(material)
}

/// Somebody with the passage that brings them in, which mostly says who they are.
fn introduction(snapshot: &Snapshot, prose: &Prose<'_>, known: &Known) -> Result<Dossier> {
    let first = prose.sighting(&known.names(), known.person.first)?;
    let passages = first.iter().filter_map(|seen| {
        Some((seen.chapter.clone(), passage(snapshot, &seen.text, seen.sentences.first()?)))
    });
    let cast = snapshot.cast_view(prose, Some(known), known.id)?;
    Ok(Dossier { cast, card: None, stated: Vec::new(), passages: passages.collect() })
}

fn dossier(
    snapshot: &Snapshot,
    prose: &Prose<'_>,
    known: &Known,
    is_full: bool,
) -> Result<Dossier> {
    let card = card_with_state(snapshot, known.id)?;
    let cast = snapshot.cast_view(prose, Some(known), known.id)?;
    let names = Vec::from_iter([&cast.name].into_iter().chain(&cast.aliases).cloned());
    let mut stated = Vec::new();
    for topic in [Topic::Life, Topic::Arm, Topic::Age, Topic::Body, Topic::Item, Topic::Balance] {
        let mut latest = prose.latest(&names, topic, u32::MAX)?;
        // Otherwise these two only say that somebody spoke, or used an arm.
        latest.retain(|it| {
            !matches!(topic, Topic::Life | Topic::Arm) || it.dated.verb == Verb::Falls
        });
        let limit = if is_full { 3 } else { usize::from(topic == Topic::Life) };
        stated.extend(latest.into_iter().rev().take(limit).map(StatementView::from));
    }
    let (mut passages, mut at) = (Vec::new(), Position::END);
    for back in 0..if is_full { DOSSIER_CHAPTERS } else { 1 } {
        let Some(seen) = prose.sighting(&names, at)? else { break };
        let told = if seen.actions.is_empty() { &seen.sentences } else { &seen.actions };
        // The last sentence says where they are left, and a long one says most about them.
        let longest = told.iter().max_by_key(|span| span.len()).filter(|_| is_full);
        let middle = told.get(told.len() * 2 / 3).filter(|_| is_full && back == 0);
        let mut chosen = Vec::from_iter([told.last(), longest, middle].into_iter().flatten());
        chosen.sort_by_key(|span| Reverse(span.start));
        chosen.dedup_by(|earlier, later| later.start - earlier.start < PASSAGE_LEN * 3);
        passages.extend(
            chosen.iter().map(|span| (seen.chapter.clone(), passage(snapshot, &seen.text, span))),
        );
        at = seen.position.before();
    }
    passages.reverse();
    Ok(Dossier { cast, card, stated, passages })
}

/// `None` for a card that says no more than the cast does.
fn card_with_state(snapshot: &Snapshot, id: Option<EntityId>) -> Result<Option<CharacterView>> {
    let card = id.map(|id| snapshot.character_view(id, false)).transpose()?.flatten();
    Ok(card.filter(|card| {
        let fields = [&card.realm, &card.location, &card.condition];
        card.status_chapter.is_some()
            || !card.items.is_empty()
            || fields.iter().any(|field| !field.is_empty())
    }))
}

/// The text from the sentence at `span` on, in whole sentences if they fit.
fn passage(snapshot: &Snapshot, text: &str, span: &Span) -> String {
    let is_english = snapshot.book.meta.language == Language::English;
    let limit = if is_english { PASSAGE_LEN * 2 } else { PASSAGE_LEN };
    let mut passage = String::new();
    for sentence in sentences(&text[span.start..]) {
        if !passage.is_empty() && passage.chars().count() + sentence.chars().count() > limit {
            break;
        }
        passage += &snapshot.redactor.redact(sentence);
    }
    shorten(passage.trim(), limit * 3 / 2)
}

/// Asks for a logline, since the last chapters seldom say what the book is about.
fn premise(snapshot: &Snapshot) -> Result<Option<Message>> {
    let first = snapshot.book.db.chapter(&ChapterName::Number(1))?;
    let Some(first) = first.filter(|_| snapshot.book.meta.logline.is_none()) else {
        return Ok(None);
    };
    let is_english = snapshot.book.meta.language == Language::English;
    let opening =
        snapshot.chapter_text(&first)?.abridged(OPENING_LEN * if is_english { 2 } else { 1 });
    Ok(Some(msg!("step-needs-logline", opening = snapshot.redactor.redact(&opening).into_owned())))
}

fn deadlines(snapshot: &Snapshot) -> Result<Vec<Message>> {
    let running = snapshot.deadlines()?.1.into_iter().filter(|deadline| deadline.days_left[1] >= 0);
    Ok(running.map(|deadline| deadline.summary()).collect())
}

/// The last that were planted, since those are the likeliest to be still open.
fn add_debts(snapshot: &Snapshot, material: &mut Material) -> Result<()> {
    let mut open = snapshot.book.db.open_debts(snapshot.at)?;
    open.sort_by_key(|(id, _)| Reverse(*id));
    for (id, _) in open.iter().take(MAX_DEBTS) {
        material.debts.extend(snapshot.debt_views(Some(*id))?);
    }
    Ok(())
}
