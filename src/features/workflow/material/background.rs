//! The plans, settings and cards that a planning step is shown, the most relevant first.

use super::story_position;
use crate::book::{Reader, Result};
use crate::features::documents;
use crate::features::query::{self, CharacterView, Snapshot};
use crate::features::workflow::task::Task;
use crate::guide::Form;
use crate::story::{
    ApprovalStage, ChapterName, Division, DocumentKey, EntityId, EntityKind, Origin, Position, Tier,
};
use crate::text::{Argument, name_key};

/// More than fit in a reply. The rest are only named.
const MAX_SHOWN: usize = 16;
const MAX_NAMED: u32 = 60;

/// A document or a card that a step shows.
pub struct Attachment {
    pub label: Argument,
    /// `None` for what is too far down to be shown.
    pub content: Option<Content>,
}

pub enum Content {
    /// Redacted, and for a part or a volume with its board.
    Text(String, Option<Division>),
    Card(Box<CharacterView>),
}

#[derive(Clone, Copy)]
enum Topic {
    Rules,
    Spec,
    Master,
    /// The part and the volume that a chapter is in, and what came just before.
    Plans,
    AllPlans,
    /// The outlines of the chapters before that are not written yet.
    Outlines,
    /// The cards and settings that the step's subject names, or that name it.
    Related,
    Cards,
    Settings,
}

/// `about` is whatever says what the step is about. `subject` is its document, which is shown apart.
pub fn background(
    book: &Reader,
    task: &Task,
    about: &str,
    subject: Option<&DocumentKey>,
) -> Result<Vec<Attachment>> {
    use Topic::*;
    let topics: &[Topic] = match task {
        Task::Setting(_) | Task::Scale => &[Spec, Rules, Related, Settings, Cards, Master],
        Task::Cast => &[Related, Spec, Cards, Rules, Settings, Master],
        Task::Roadmap => &[Spec, Rules, Cards, Settings, AllPlans],
        Task::Plan(_) => &[Master, Plans, Spec, Rules, Related, Cards, Settings],
        Task::Outline { .. } => &[Plans, Outlines, Rules, Related, Cards, Master, Spec, Settings],
        Task::Close(_) | Task::Report(_) => &[Plans],
        Task::Final(_) => &[Plans, Spec],
        Task::Approve { stage: ApprovalStage::Rules, .. } => &[Rules],
        Task::Approve { stage: ApprovalStage::Spec, .. } => &[Spec],
        Task::Approve { stage: ApprovalStage::Canon, .. } => &[Settings, Cards],
        Task::Approve { stage: ApprovalStage::Outline, .. } => &[AllPlans, Master],
        Task::Approve { stage: ApprovalStage::Chapter, .. } => &[Outlines],
        Task::Chapter { .. }
        | Task::TakeOver { .. }
        | Task::CatchUp(_)
        | Task::Align(_)
        | Task::Audit(_)
        | Task::Done => &[],
    };
    let snapshot = query::snapshot_at(book, story_position(book, task)?)?;
    let mut about = about.to_owned();
    if let Some(key) = plans_around(book, task)?.first() {
        about += &book.db.text(key)?.unwrap_or_default();
    }
    let about = name_key(&about);
    let mut keys = Vec::from_iter(subject.cloned());
    let (mut people, mut attached) = (Vec::new(), Vec::new());
    for &topic in topics {
        let ids = people_on(book, topic, &about, snapshot.at)?;
        for id in ids.into_iter().take(MAX_NAMED as usize) {
            if !people.contains(&id) && book.db.is_on_file(id, snapshot.at)? {
                people.push(id);
                let card = (people.len() <= MAX_SHOWN).then(|| snapshot.character_view(id, false));
                let content = card.transpose()?.flatten().map(|card| Content::Card(card.into()));
                attached.push(Attachment { label: book.db.name(id)?.into(), content });
            }
        }
        for key in documents_on(book, topic, task, &about)? {
            if !keys.contains(&key) {
                attached.extend(attach_document(&snapshot, &key, keys.len() <= 2 * MAX_SHOWN)?);
                keys.push(key);
            }
        }
    }
    Ok(attached)
}

fn people_on(book: &Reader, topic: Topic, about: &str, at: Position) -> Result<Vec<EntityId>> {
    Ok(match topic {
        Topic::Related => {
            let names = book.db.names(EntityKind::Character)?.into_iter();
            let named = names.filter(|(name, _)| about.contains(&name_key(name)));
            named.map(|(_, id)| id).collect()
        }
        Topic::Cards => {
            book.db.protagonist(at)?.into_iter().chain(book.db.cast(at, MAX_NAMED)?).collect()
        }
        _ => Vec::new(),
    })
}

fn documents_on(book: &Reader, topic: Topic, task: &Task, about: &str) -> Result<Vec<DocumentKey>> {
    let form =
        |form| Ok(Vec::from_iter(documents::form_document(book, form)?.map(|info| info.key)));
    let settings = || -> Result<Vec<String>> {
        let mut names = book.db.setting_names()?;
        names.retain(|name| Form::named(name).is_none_or(|form| !Form::CHARTER.contains(&form)));
        Ok(names)
    };
    match topic {
        Topic::Rules => form(Form::GroundRules),
        Topic::Spec => form(Form::Spec),
        Topic::Master => Ok(vec![DocumentKey::Master]),
        Topic::Plans => plans_around(book, task),
        Topic::AllPlans => {
            Ok(book.db.all_divisions()?.iter().rev().map(Division::outline_key).collect())
        }
        Topic::Outlines => {
            let names = match task {
                Task::Approve { chapters, .. } => chapters.clone(),
                Task::Outline { chapter: ChapterName::Number(number), .. } => {
                    (1..*number).rev().take(MAX_SHOWN).map(ChapterName::Number).collect()
                }
                _ => Vec::new(),
            };
            let mut keys = Vec::new();
            for name in &names {
                let chapter = book.db.chapter(name)?;
                let planned = chapter.filter(|chapter| {
                    chapter.revision == 0 || matches!(task, Task::Approve { .. })
                });
                keys.extend(planned.map(|chapter| DocumentKey::Outline(chapter.slot.id)));
            }
            Ok(keys)
        }
        Topic::Related => {
            let mut keys = Vec::new();
            for name in settings()? {
                let is_named = about.contains(&name_key(&name));
                let is_lead = *task == Task::Cast && Form::named(&name) == Some(Form::Protagonist);
                let key = DocumentKey::Setting(name);
                let names_it = match task {
                    Task::Setting(name) => {
                        book.db.text(&key)?.is_some_and(|text| text.contains(name))
                    }
                    _ => false,
                };
                keys.extend((is_named || is_lead || names_it).then_some(key));
            }
            Ok(keys)
        }
        Topic::Settings => Ok(settings()?.into_iter().map(DocumentKey::Setting).collect()),
        Topic::Cards => Ok(Vec::new()),
    }
}

fn plans_around(book: &Reader, task: &Task) -> Result<Vec<DocumentKey>> {
    let number = match task {
        Task::Plan(plan) | Task::Close(plan) => plan.range.map(|range| range.first),
        Task::Outline { chapter, .. } => chapter.number(),
        Task::Report(range) | Task::Final(range) => Some(range.last),
        _ => None,
    };
    let Some(number) = number else { return Ok(Vec::new()) };
    let mut keys = Vec::new();
    for tier in [Tier::Volume, Tier::Part] {
        keys.extend(book.db.division_at(tier, number)?.map(|plan| plan.outline_key()));
        if matches!(task, Task::Plan(_)) {
            let before = book.db.division_at(tier, number.saturating_sub(1))?;
            keys.extend(before.iter().flat_map(|plan| [plan.summary_key(), plan.outline_key()]));
        }
    }
    Ok(keys)
}

/// `None` if the document is not written. Unless `in_full`, it has only its label.
pub fn attach_document(
    snapshot: &Snapshot,
    key: &DocumentKey,
    in_full: bool,
) -> Result<Option<Attachment>> {
    let book = snapshot.book;
    let division = book.db.division(key)?.filter(|_| !key.is_summary());
    let info = book.db.document_info(key)?.filter(|info| info.origin != Origin::Template);
    if info.is_none() && division.is_none() {
        return Ok(None);
    }
    let text = in_full.then(|| book.db.text(key)).transpose()?.map(Option::unwrap_or_default);
    let text = text.map(|text| snapshot.redactor.redact_about(key.subject(), &text).into_owned());
    let content = text.map(|text| Content::Text(text, division));
    Ok(Some(Attachment { label: book.label(key)?.into(), content }))
}
