//! What it takes to bring one outdated text into line.

use super::Material;
use super::background::{Attachment, Content, attach_document};
use crate::book::{Reader, Result};
use crate::features::documents::Target;
use crate::features::outdated::{self, OutdatedView};
use crate::features::query;
use crate::i18n::Redactor;
use crate::msg;
use crate::story::{Cause, ChapterName, EntityId, EntityKind, Position, SourceKey};

/// The way to change a text.
pub enum Mend {
    Write(Target),
    Summary(ChapterName),
    /// A value of a card, in the chapter that declared it.
    Deltas(ChapterName),
    /// Into a merge, if somebody has the new name already.
    Rename {
        is_taken: bool,
        name: String,
        to: String,
    },
}

pub fn align_material(book: &Reader, source: &SourceKey) -> Result<Material> {
    let snapshot = query::snapshot_at(book, Position::END)?;
    let chapter = source.chapter().map(|id| book.db.chapter_by_id(id)).transpose()?;
    let name = chapter.as_ref().map_or(ChapterName::CANON, |chapter| chapter.slot.name.clone());
    let problems = outdated::open_in(book, source)?.iter().map(OutdatedView::summary).collect();
    let mut material = Material { problems, ..Material::default() };
    material.mend = match source {
        SourceKey::Document(key) => {
            let target = Target::of(key.clone(), name);
            let edited = book.db.document_info(key)?.filter(|info| info.origin.is_by_author());
            material.base_revision = edited.map(|info| info.revision);
            let shown = attach_document(&snapshot, key, true)?;
            material.subject = shown.map(|shown| (target.clone(), shown));
            Some(Mend::Write(target))
        }
        SourceKey::Character(id) | SourceKey::Term(id) => {
            let card = snapshot.character_view(*id, false)?;
            material.background.extend(card.map(|card| Attachment {
                label: (&card.name).into(),
                content: Some(Content::Card(card.into())),
            }));
            Some(card_mend(book, source, *id)?)
        }
        _ => {
            material.chapters.extend(chapter.map(|it| snapshot.chapter_view(it)).transpose()?);
            Some(Mend::Summary(name))
        }
    };
    let text = book.db.source_text(source, Position::END)?.unwrap_or_default();
    let subject = if let SourceKey::Document(key) = source { key.subject() } else { "" };
    let is_redacted = snapshot.redactor.redact_about(subject, &text) != text;
    material
        .problems
        .extend(is_redacted.then(|| msg!("align-needs-spoilers", mark = Redactor::MARK)));
    Ok(material)
}

fn card_mend(book: &Reader, source: &SourceKey, id: EntityId) -> Result<Mend> {
    let (name, mut chapter) = (book.db.name(id)?, ChapterName::CANON);
    for it in outdated::open(book)?.into_iter().filter(|it| it.source == *source) {
        if let Cause::Name { was, now: Some(to) } = it.cause
            && was == name
        {
            let kind = if *source == SourceKey::Term(id) {
                EntityKind::Term
            } else {
                EntityKind::Character
            };
            let is_taken =
                book.db.identify(kind, &to, Position::END)?.iter().any(|other| *other != id);
            return Ok(Mend::Rename { name, to, is_taken });
        }
        let mut facts = book.db.facts_with(&it.quote)?.into_iter();
        if let Some((declared, _)) =
            facts.rfind(|(_, fact)| fact.claim.entities().any(|it| it == id))
        {
            chapter = book.db.chapter_by_id(declared)?.slot.name;
        }
    }
    Ok(Mend::Deltas(chapter))
}
