//! What it takes to write, review or revise one chapter, or to audit a few.

use super::Material;
use super::background::{Attachment, Content};
use crate::book::{Reader, Result};
use crate::features::brief::{self, Briefing};
use crate::features::documents::{self, Target};
use crate::features::evidence;
use crate::features::review::{self, Review};
use crate::features::workflow::audit;
use crate::features::workflow::signoff::verdicts::caller_wrote;
use crate::features::workflow::task::{Phase, Task};
use crate::msg;
use crate::rules::contradicts;
use crate::story::{ChapterName, ChapterRange, Origin, Severity, Workflow};

pub fn chapter_material(
    book: &Reader,
    phase: Phase,
    name: &ChapterName,
    is_draft: bool,
) -> Result<Material> {
    let mut material = Material::default();
    let place = book.place(name)?;
    let slot = &place.chapter.slot;
    let (current, draft) = documents::text_and_draft(book, &place)?;
    let committed = current.as_ref().map(|_| place.chapter.revision);
    let drafted =
        draft.as_ref().filter(|draft| draft.info.origin != Origin::Refused || current.is_none());
    let workflow = book.meta.workflow;
    let saves_draft = phase == Phase::Write || workflow != Workflow::Light;
    material.base_revision = match phase {
        Phase::Review if is_draft => draft.as_ref().map(|draft| draft.info.revision),
        Phase::Write | Phase::Revise if saves_draft => {
            drafted.map(|draft| draft.info.revision).or(committed)
        }
        _ => committed,
    };
    let text = if is_draft { draft } else { current }.filter(|_| phase != Phase::Write);
    if let Some(text) = text {
        let judgement = book.db.judgement(slot.id)?.filter(|old| !old.overruled);
        let judgement = judgement.filter(|old| old.failures > 0 || old.digest == text.info.digest);
        material.rulings = judgement.iter().flat_map(|old| old.failed().cloned()).collect();
        let task = Task::Chapter { phase, chapter: name.clone(), is_draft };
        let is_read = task.has_second_reading(workflow);
        let review = Review {
            chapter: Some(name.clone()),
            use_draft: Some(is_draft),
            evidence: is_read.then(evidence::Request::default),
            ..Review::default()
        };
        let reviewed = review::review(book, &review)?;
        material.evidence = reviewed.evidence;
        material.is_own_draft = is_read
            && phase == Phase::Commit
            && text.info.origin == Origin::Written
            && caller_wrote(book, &text.info.key)?;
        material.findings = reviewed.findings.into_iter().map(|found| found.finding).collect();
        material.findings.retain(|found| found.severity != Severity::Info || found.fix.is_some());
        if phase == Phase::Commit && text.info.origin == Origin::Refused {
            let why = book.db.detail(&text.info.key)?;
            material.problems.extend(why.map(|why| msg!("step-was-refused", why = why)));
        }
        let target = Target::of(text.info.key.clone(), name.clone());
        let content = Some(Content::Text(text.text, None));
        material.subject =
            Some((target, Attachment { label: book.label(&text.info.key)?.into(), content }));
    }
    if phase != Phase::Decide {
        let briefing = brief::gather(book, Some(name), None)?;
        material.briefing = Some(Briefing { waiting_draft: None, ..briefing });
    }
    Ok(material)
}

/// The batch is read as one text, so its evidence is from the chapters before it.
pub fn audit_material(book: &Reader, batch: ChapterRange) -> Result<Material> {
    let texts = audit::texts(book, batch)?;
    let Some((first, _)) = texts.first() else { return Ok(Material::default()) };
    let headed = texts.iter().map(|(slot, text)| format!("### [{}]\n{text}", slot.name));
    let whole = headed.collect::<Vec<_>>().join("\n\n");
    let mut findings = review::review_range(book, &[batch])?.findings;
    // Only what contradicts the story; style is for each chapter's own review.
    findings.retain(|found| contradicts(&found.finding));
    let evidence = evidence::gather(book, first, &whole, &evidence::Request::default())?;
    let names: Vec<_> = texts.iter().map(|(slot, _)| &slot.name).collect();
    let subject = Attachment { label: names.into(), content: Some(Content::Text(whole, None)) };
    Ok(Material {
        subject: Some((Target::Committed(first.name.clone()), subject)),
        findings: findings.into_iter().map(|found| found.finding).collect(),
        also_read: texts
            .iter()
            .skip(1)
            .map(|(slot, _)| Target::Committed(slot.name.clone()))
            .collect(),
        evidence: Some(evidence),
        ..Material::default()
    })
}
