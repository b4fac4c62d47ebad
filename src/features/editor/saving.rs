//! Opening a text, and saving it without replacing a change that the author has not seen.

use serde::{Deserialize, Serialize};

use super::merge::{Part, parts};
use crate::book::{Code, Error, Reader, Result, Writer};
use crate::features::check::{Proposal, look_at};
use crate::features::commit::{self, Commit, Committed};
use crate::features::documents::{self, Found, Target, accept_text};
use crate::features::history::{self, Pick};
use crate::msg;
use crate::prose::Locator;
use crate::store::projection::Document;
use crate::story::{ChapterId, ChapterName, Claim, DocumentKey, FactId};
use crate::text::{Digest, Message, normalize};

/// The stored texts that an editor's text was made from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Version {
    /// Keeps the editor on its chapter when chapters are renumbered.
    pub chapter: Option<ChapterId>,
    /// A chapter's committed text, or any other document's only one.
    text: Option<Digest>,
    draft: Option<Digest>,
}

impl Version {
    fn has_texts_of(&self, other: &Self) -> bool {
        self.text == other.text && self.draft == other.draft
    }
}

pub struct Editable {
    pub label: Message,
    /// A chapter's draft, if it has one. Empty for a new document.
    pub text: String,
    pub title: Option<String>,
    pub version: Version,
    pub is_draft: bool,
    pub is_committed: bool,
    pub is_locked: bool,
}

/// The text has been changed elsewhere.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Conflict {
    pub parts: Vec<Part>,
    /// What the merged text is made from.
    pub version: Version,
    /// The editor has no changes of its own, so there is nothing to choose.
    pub is_untouched: bool,
}

/// A document as it is stored now.
struct Stored {
    found: Found,
    version: Version,
}

impl Stored {
    fn of(book: &Reader, target: &Target) -> Result<Self> {
        let found = documents::find(book, target)?;
        let digest = |document: Option<&Document>| document.map(|it| it.info.digest.clone());
        let chapter = found.key.chapter().filter(|_| found.opening.is_empty());
        let (text, draft) = match found.key {
            DocumentKey::Draft(_) => {
                (found.committed.as_ref().map(|(text, _)| text), found.current.as_ref())
            }
            _ => (found.current.as_ref(), None),
        };
        Ok(Self { version: Version { chapter, text: digest(text), draft: digest(draft) }, found })
    }

    fn committed_text(&self) -> &str {
        self.found.committed.as_ref().map_or("", |(document, _)| &document.text)
    }

    fn text(&self) -> &str {
        self.found.current.as_ref().map_or(self.committed_text(), |document| &document.text)
    }

    /// The version that saving `text` over `base` led to, if that was done before. Its reply may have been lost.
    fn version_with(&self, book: &Reader, base: &Version, text: &str) -> Result<Option<Version>> {
        let (saved, key) = (Some(Digest::of(normalize(text))), &self.found.key);
        let (old, version) = match key {
            DocumentKey::Draft(_) => {
                (&base.draft, Version { draft: saved.clone(), ..base.clone() })
            }
            _ => (&base.text, Version { text: saved.clone(), ..base.clone() }),
        };
        // With no draft, the editor began from the committed text.
        let began = match (old, key) {
            (None, DocumentKey::Draft(id)) => {
                last_record(book, &DocumentKey::Text(*id), &base.text)?
            }
            _ => last_record(book, key, old)?,
        };
        let chapter = self.version.chapter;
        Ok((last_record(book, key, &saved)? > began).then_some(Version { chapter, ..version }))
    }

    /// What [`Self::text`] was made from. The committed text may have changed since a draft was saved.
    fn version_of_text(&self, book: &Reader) -> Result<Version> {
        let Version { chapter: Some(id), text: Some(_), draft: Some(_) } = self.version else {
            return Ok(self.version.clone());
        };
        let saved = book.db.revisions(&DocumentKey::Draft(id))?.pop().map(|draft| draft.record);
        let mut texts = book.db.revisions(&DocumentKey::Text(id))?;
        texts.retain(|text| Some(text.record) <= saved);
        Ok(Version { text: texts.pop().and_then(|text| text.digest), ..self.version.clone() })
    }
}

/// The last record that gave the document the text with `digest`.
fn last_record(book: &Reader, key: &DocumentKey, digest: &Option<Digest>) -> Result<Option<u64>> {
    let revisions = book.db.revisions(key)?.into_iter();
    Ok(revisions.rev().find(|it| digest.is_some() && it.digest == *digest).map(|it| it.record))
}

/// Such a text could be neither shown nor saved redacted.
fn has_secret(book: &Reader, target: &Target, text: &str) -> Result<bool> {
    Ok(target.redact(&book.redactor()?, text) != text)
}

pub fn secret_error() -> Error {
    Code::Forbidden.with_message(msg!("editor-has-secret"))
}

/// `None` if the text has a hidden secret.
pub fn open(book: &Reader, target: &Target) -> Result<Option<Editable>> {
    let stored = Stored::of(book, target)?;
    (!has_secret(book, target, stored.text())?).then(|| editable(book, target, &stored)).transpose()
}

pub fn present_version(book: &Reader, target: &Target) -> Result<Version> {
    Ok(Stored::of(book, target)?.version)
}

fn editable(book: &Reader, target: &Target, stored: &Stored) -> Result<Editable> {
    let (label, chapter) = match target {
        Target::Text(name) | Target::Committed(name) => {
            (msg!("doc-text", chapter = name), Some(book.place(name)?.chapter))
        }
        Target::Outline(name) => (msg!("doc-outline", chapter = name), None),
        _ => (book.label(&stored.found.key)?, None),
    };
    if let Some(chapter) = &chapter {
        look_at(book, &chapter.slot)?;
    }
    let title = stored.found.current.as_ref().and_then(|draft| draft.info.title.clone());
    Ok(Editable {
        label,
        text: stored.text().to_owned(),
        is_draft: stored.version.draft.is_some(),
        is_committed: stored.found.committed.is_some(),
        is_locked: chapter.as_ref().is_some_and(|chapter| chapter.locked),
        title: title.or_else(|| chapter?.head.title),
        version: stored.version_of_text(book)?,
    })
}

/// `target`, under the number that its chapter has now.
pub fn follow(book: &Reader, target: &Target, chapter: Option<ChapterId>) -> Result<Target> {
    let Some(id) = chapter else { return Ok(target.clone()) };
    match (target, book.db.slot(id)?) {
        (Target::Outline(_), Some(slot)) => Ok(Target::Outline(slot.name)),
        (Target::Text(_), Some(slot)) => Ok(Target::Text(slot.name)),
        // Undoing a first draft removes its chapter. If nothing has taken the place, it can be saved again.
        _ if Stored::of(book, target)?.version.chapter.is_none() => Ok(target.clone()),
        _ => Err(Code::NotFound.with_message(msg!("editor-chapter-gone"))),
    }
}

/// `None` if saving `text`, which was made from `base`, would lose nothing that is stored.
pub fn verify(
    book: &Reader,
    target: &Target,
    base: &Version,
    text: &str,
) -> Result<Option<Conflict>> {
    find_conflict(book, target, &Stored::of(book, target)?, base, &accept_text(text)?)
}

/// `text` comes from `accept_text`.
fn find_conflict(
    book: &Reader,
    target: &Target,
    stored: &Stored,
    base: &Version,
    text: &str,
) -> Result<Option<Conflict>> {
    // Chapters were renumbered after `follow`, and the editor's next try will find its own.
    if base.chapter.zip(stored.version.chapter).is_some_and(|(own, found)| own != found) {
        return Err(Error::busy());
    }
    if base.has_texts_of(&stored.version) {
        return Ok(None);
    }
    let has_same_draft = base.draft.is_some() && base.draft == stored.version.draft;
    let (ancestor, theirs, version) = match has_same_draft {
        true => (base.text.as_ref(), stored.committed_text(), stored.version.clone()),
        false => {
            let ancestor = base.draft.as_ref().or(base.text.as_ref());
            (ancestor, stored.text(), stored.version_of_text(book)?)
        }
    };
    let ancestor = recorded_text(book, ancestor)?;
    // The same text came from another tab, or the draft was committed as it stood.
    if theirs == text || theirs == ancestor {
        return find_conflict(book, target, stored, &version, text);
    }
    if has_secret(book, target, theirs)? {
        return Err(secret_error());
    }
    let is_untouched = text == ancestor;
    Ok(Some(Conflict { parts: parts(&ancestor, text, theirs), version, is_untouched }))
}

fn recorded_text(book: &Reader, digest: Option<&Digest>) -> Result<String> {
    let text = digest.map(|digest| book.db.recorded_text(digest)).transpose()?;
    Ok(text.flatten().unwrap_or_default())
}

impl Editable {
    fn has(&self, text: &str, title: Option<&str>) -> bool {
        self.text == normalize(text)
            && title.is_none_or(|title| title == self.title.as_deref().unwrap_or_default())
    }
}

/// Whether the book has this text now, with this title if one is given, or has had it since `base`.
pub fn is_stored(
    book: &Reader,
    target: &Target,
    base: &Version,
    text: &str,
    title: Option<&str>,
) -> Result<bool> {
    let stored = Stored::of(book, target)?;
    let is_replaced =
        stored.text() != normalize(text) && stored.version_with(book, base, text)?.is_some();
    Ok(is_replaced || editable(book, target, &stored)?.has(text, title))
}

pub enum Saved {
    /// What the editor's text is made from now.
    As(Version),
    Not(Conflict),
}

/// `title` is given only if the author changed it.
pub fn save(
    book: &mut Writer,
    target: &Target,
    base: &Version,
    text: &str,
    title: Option<&str>,
) -> Result<Saved> {
    let stored = Stored::of(book, target)?;
    if let Some(conflict) = find_conflict(book, target, &stored, base, &accept_text(text)?)? {
        let earlier = stored.version_with(book, base, text)?;
        return Ok(earlier.map_or(Saved::Not(conflict), Saved::As));
    }
    let opened = editable(book, target, &stored)?;
    // Saving a draft again records that it has been merged with the committed text.
    if !opened.has(text, title) || !opened.version.has_texts_of(&stored.version) {
        documents::save_typed(book, target, &stored.found, text, title)?;
    }
    Ok(Saved::As(present_version(book, target)?))
}

fn require_unchanged(is_unchanged: bool) -> Result<()> {
    if is_unchanged { Ok(()) } else { Err(Code::Conflict.with_message(msg!("editor-changed"))) }
}

/// The facts whose passages the chapter's draft no longer has. Only the author knows whether a
/// passage was reworded or taken back.
pub fn unsupported_facts(book: &Reader, name: &ChapterName) -> Result<Vec<(FactId, Message)>> {
    let place = book.story_place(name)?;
    let (Some(_), Some(draft)) = documents::text_and_draft(book, &place)? else {
        return Ok(Vec::new());
    };
    look_at(book, &place.chapter.slot)?;
    let mut facts = book.db.facts_of(place.chapter.slot.id)?;
    facts.retain(|fact| !matches!(fact.claim, Claim::Appears { .. }));
    let (_, orphaned) = book.follow_evidence(facts, &Locator::new(&draft.text))?;
    orphaned.iter().map(|fact| Ok((fact.id, book.describe(&fact.claim)?))).collect()
}

/// Commits what the editor last saved, which is `base`. `keep` are the unsupported facts that still hold.
pub fn commit(
    book: &mut Writer,
    name: &ChapterName,
    base: &Version,
    keep: &[FactId],
    force: bool,
) -> Result<Committed> {
    require_unchanged(base.has_texts_of(&present_version(book, &Target::Text(name.clone()))?))?;
    let request = Commit {
        use_draft: Some(true),
        base_revision: Some(book.place(name)?.chapter.revision).filter(|revision| *revision > 0),
        force,
        is_by_author: true,
        ..Commit::of(name.clone(), Proposal { keep: keep.to_vec(), ..Proposal::default() })
    };
    commit::commit(book, &request)
}

pub fn discard(book: &mut Writer, name: &ChapterName, base: &Version) -> Result<()> {
    require_unchanged(base.draft == present_version(book, &Target::Text(name.clone()))?.draft)?;
    documents::discard_draft(book, name).map(drop)
}

/// Saves an earlier text again, in place of `base`. That of a chapter becomes its draft.
pub fn restore(book: &mut Writer, target: &Target, base: &Version, pick: Pick) -> Result<()> {
    let (_, text) = history::revision(book, target, pick)?;
    let stored = Stored::of(book, target)?;
    if stored.text() == text {
        return Ok(());
    }
    require_unchanged(base.has_texts_of(&stored.version))?;
    documents::save_typed(book, target, &stored.found, &text, None)
}
