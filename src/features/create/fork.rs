//! Starting an independent book from the story up to some chapter.

use std::collections::BTreeSet;

use crate::book::{
    BookStatus, CallContext, Code, Engine, Reader, Result, Scan, parse_book_id, signed,
};
use crate::msg;
use crate::store::accounts::{Caller, Role};
use crate::store::projection::{Chapter, DocumentInfo};
use crate::story::{
    BookId, Change, ChapterId, ChapterName, Claim, DocumentKey, Entry, Fact, Operation, Position,
    WorkflowEvent,
};

/// The new book starts a chain of its own, so nothing after `as_of` is anywhere in it.
pub fn fork(
    engine: &Engine,
    caller: &Caller,
    from: &BookId,
    (to, title): (&str, Option<&str>),
    as_of: Option<&ChapterName>,
    context: &mut CallContext,
) -> Result<BookStatus> {
    let read = |book: &Reader| Ok((changes_up_to(book, as_of, title)?, ()));
    Ok(start_from(engine, caller, (from, as_of), to, context, read)?.0)
}

/// Starts the book `to` with the changes that `read` makes of `from`, and with the prompts that the
/// author changed there. The rest of what `read` gives is passed on.
pub(super) fn start_from<T>(
    engine: &Engine,
    caller: &Caller,
    (from, as_of): (&BookId, Option<&ChapterName>),
    to: &str,
    context: &mut CallContext,
    read: impl Fn(&Reader) -> Result<(Vec<Change>, T)>,
) -> Result<(BookStatus, T)> {
    let id = &parse_book_id(to)?;
    let (changes, rest) =
        engine.book(caller, from, context).scanning(Scan::Everything).read(|book| {
            book.require(Role::Writer)?;
            read(book)
        })?;
    let detail = Some(as_of.map_or(from.to_string(), |chapter| format!("{from} @ {chapter}")));
    let entry = Entry { detail, ..signed(caller, Operation::Fork, changes) };
    if engine.locate(caller, id)?.is_some() || !engine.start_book(caller, id, [entry])? {
        return Err(Code::Conflict.with_message(msg!("book-exists", book = id.as_str())));
    }
    engine.folder(caller, from)?.copy_overrides_to(&engine.folder(caller, id)?)?;
    Ok((engine.book(caller, id, context).read(|book| book.status())?, rest))
}

/// The hidden secrets among `later` facts that one of `plans`, `claims` or the lessons mentions. A
/// book with those needs the secrets' facts in order to keep redacting them.
pub(super) fn secrets_to_keep<'c>(
    book: &Reader,
    mut later: Vec<(ChapterId, Fact)>,
    plans: &[DocumentInfo],
    claims: impl Iterator<Item = &'c Claim>,
) -> Result<Vec<Fact>> {
    later.retain(|(_, fact)| matches!(fact.claim, Claim::Secret { hidden: Some(true), .. }));
    if later.is_empty() {
        return Ok(Vec::new());
    }
    // Each text has what it is about, since “role: traitor” tells a secret only with the name.
    let mut texts =
        Vec::from_iter(book.db.memories()?.into_iter().map(|it| (it.title, it.content)));
    for DocumentInfo { key, .. } in plans {
        texts.extend(book.db.text(key)?.map(|text| (key.subject().to_owned(), text)));
    }
    for claim in claims {
        let subject =
            claim.entities().next().and_then(|id| book.db.name(id).ok()).unwrap_or_default();
        texts.extend(claim.texts().into_iter().map(|text| (subject.clone(), text)));
    }
    let mut secrets = Vec::new();
    for (_, fact) in later {
        let Claim::Secret { secret, tells, .. } = &fact.claim else { continue };
        let redactor = book.redactor_for(*secret, tells)?;
        if texts.iter().any(|(subject, text)| redactor.redact_about(subject, text) != *text) {
            secrets.push(Fact { evidence: None, ..fact });
        }
    }
    Ok(secrets)
}

/// The changes that make the book as it stood at the end of `as_of`, with no history or locks.
fn changes_up_to(
    book: &Reader,
    as_of: Option<&ChapterName>,
    title: Option<&str>,
) -> Result<Vec<Change>> {
    let db = book.db;
    let last_chapter = as_of.map(|name| book.committed(name)).transpose()?;
    let at = last_chapter.map_or(Position::END, |last| last.slot.position);
    let mut chapters = db.chapters()?;
    chapters.retain(|chapter| chapter.slot.position <= at);
    let kept: BTreeSet<ChapterId> = chapters.iter().map(|chapter| chapter.slot.id).collect();
    let mut facts = db.all_facts()?;
    let later: Vec<_> = facts.extract_if(.., |(chapter, _)| !kept.contains(chapter)).collect();
    let canon = book.committed(&ChapterName::CANON)?.slot.id;
    let mut plans = db.documents()?;
    plans.retain(|info| {
        !matches!(info.key, DocumentKey::Text(_))
            && info.key.chapter().is_none_or(|id| kept.contains(&id))
    });
    let secrets = secrets_to_keep(book, later, &plans, facts.iter().map(|(_, fact)| &fact.claim))?;
    facts.extend(secrets.into_iter().map(|fact| (canon, fact)));
    let mut waivers = db.all_waivers()?;
    waivers.retain(|waiver| kept.contains(&waiver.chapter));
    let mut open_findings = db.open_findings()?;
    open_findings.retain(|open_finding| kept.contains(&open_finding.chapter));
    let named: BTreeSet<_> = (facts.iter().flat_map(|(_, fact)| fact.claim.entities()))
        .chain(chapters.iter().filter_map(|chapter| chapter.head.pov))
        .chain(waivers.iter().filter_map(|waiver| waiver.subject))
        .collect();

    let last = db.last_number(at)?;
    let mut divisions = db.all_divisions()?;
    for division in divisions.iter_mut().filter(|_| as_of.is_some()) {
        division.archived &= division.is_over_by(last);
    }
    let is_archived = |key: &DocumentKey| {
        divisions.iter().any(|over| over.archived && over.summary_key() == *key)
    };
    let is_kept = |key: &DocumentKey| match key.is_summary() {
        true => as_of.is_none() || is_archived(key),
        false => key.chapter().is_none_or(|id| kept.contains(&id)),
    };

    let mut meta = book.meta.clone();
    meta.title = title.map_or(meta.title, str::to_owned);
    let mut changes = vec![Change::Book(meta), Change::Baseline(db.baseline()?)];
    let entities = db.entities()?.into_iter().filter(|(id, ..)| named.contains(id));
    changes.extend(entities.map(|(id, kind, name)| Change::Entity { id, kind, name }));
    for Chapter { slot, revision, head, .. } in chapters {
        let chapter = slot.id;
        changes.push(Change::Slot(slot));
        changes.extend((revision > 0).then_some(Change::Revision { chapter, revision, head }));
    }
    for DocumentInfo { key, revision, origin, title, .. } in db.documents()? {
        if is_kept(&key)
            && let Some(text) = db.text(&key)?
        {
            changes.push(Change::Document { key, revision, origin, title, text });
        }
    }
    changes.extend(facts.into_iter().map(|(chapter, fact)| Change::Fact { chapter, fact }));
    changes.extend(waivers.into_iter().map(Change::Waiver));
    changes.extend(open_findings.into_iter().map(Change::OpenFinding));
    changes.extend(divisions.into_iter().map(Change::Division));
    let events = db.workflow_events()?.into_iter().filter_map(|event| match event {
        WorkflowEvent::Queued(_) => None,
        WorkflowEvent::Outdated(_) if as_of.is_some() => None,
        WorkflowEvent::Contradiction(found) if !kept.contains(&found.earlier.chapter) => None,
        WorkflowEvent::Reached { milestone, chapter } => {
            Some(WorkflowEvent::Reached { milestone, chapter: chapter.min(last) })
        }
        event => event.key().chapter().is_none_or(|id| kept.contains(&id)).then_some(event),
    });
    changes.extend(events.map(Change::Event));
    changes.extend(db.memories()?.into_iter().map(Change::Memory));
    Ok(changes)
}
