//! Recording what the author wrote, added or renamed by hand.

use super::{Flaw, MAX_TEXT_LEN};
use crate::book::describe::some_of;
use crate::book::{Code, Result, Writer};
use crate::msg;
use crate::prose::Locator;
use crate::store::projection::{Chapter, FileState};
use crate::store::workspace::{Content, Named, document_path, file_stem};
use crate::story::{
    Change, ChapterHead, ChapterId, ChapterName, DocumentKey, Operation, Origin, Position,
};
use crate::text::{Digest, conflict_marker, name_key};

/// A file may leave a gap only if it is numbered as ours are, and by no more than this: a number in
/// any other name is more likely a date or a count.
const MAX_GAP: u32 = 100;
const OUTLINES_AHEAD: u32 = 10;

/// The document that a file is named for.
struct Destination {
    key: DocumentKey,
    /// What is recorded first, such as a new chapter's slot.
    opening: Vec<Change>,
    /// For a chapter's text: the chapter, under the title in the file's name.
    chapter: Option<Chapter>,
}

impl Writer<'_> {
    pub fn adopt_edit(&mut self, key: &DocumentKey, path: &str, text: String) -> Result<()> {
        let chapter =
            if let DocumentKey::Text(id) = key { Some(self.db.chapter_by_id(*id)?) } else { None };
        if chapter.as_ref().is_some_and(|chapter| chapter.slot.is_canon()) {
            return Ok(());
        }
        self.adopt(Destination { key: key.clone(), opening: Vec::new(), chapter }, path, text)
    }

    /// Handles a file that belongs to no document. `vanished` has the documents whose files are gone.
    pub fn adopt_unknown_file(
        &mut self,
        path: &str,
        named: Option<Named>,
        vanished: &mut Vec<(DocumentKey, Digest)>,
    ) -> Result<()> {
        // An editor's backup has the text of a file that is being saved.
        if !path.to_lowercase().ends_with(".md") {
            return Ok(());
        }
        if self.is_copy(path)? {
            self.notify(msg!("file-conflict-copy", file = path));
            return Ok(());
        }
        if named.is_none() && vanished.is_empty() {
            return Ok(());
        }
        let stamp = self.folder.stamp(path);
        let text = match self.folder.read(path) {
            Ok(Content::Text(text)) if conflict_marker(&text).is_some() => {
                self.notify(Flaw::ConflictMarkers.message(path));
                return Ok(self.db.watch(path, stamp.as_deref())?);
            }
            Ok(Content::Text(text))
                if !text.is_empty() && text.chars().nth(MAX_TEXT_LEN).is_none() =>
            {
                text
            }
            content => {
                if !matches!(content, Ok(Content::Text(text)) if text.is_empty()) {
                    self.notify(msg!("file-not-adopted", file = path, limit = MAX_TEXT_LEN));
                }
                // Filling it in will not change its folder.
                return Ok(self.db.watch(path, stamp.as_deref())?);
            }
        };
        let destination = named.map(|named| self.destination(named, path)).transpose()?.flatten();
        let file = FileState { path: path.to_owned(), digest: Digest::of(&text), stamp: None };
        let is_taken = destination
            .as_ref()
            .map(|to| self.db.document_info(&to.key))
            .transpose()?
            .flatten()
            .is_some();
        let source = (vanished
            .iter()
            .position(|(key, _)| destination.as_ref().is_some_and(|to| to.key == *key)))
        .filter(|&at| {
            vanished[at].1 == file.digest
                || vanished.iter().all(|(_, digest)| *digest != file.digest)
        })
        .or_else(|| vanished.iter().position(|(_, digest)| *digest == file.digest));
        let is_renamed = source.is_some();
        match (source.map(|at| vanished.swap_remove(at).0), destination) {
            (Some(old), _) | (None, Some(Destination { key: old, .. }))
                if (is_renamed || !is_taken) && self.is_left_behind(&old, &file.digest)? =>
            {
                self.db.set_file(&old, Some(&file))?;
                self.notify(msg!("file-outdated", file = path));
                self.write_file(&old)
            }
            (Some(old), Some(to)) if old == to.key => {
                self.db.set_file(&to.key, Some(&file))?;
                self.adopt(to, path, text)
            }
            (
                Some(old @ DocumentKey::Setting(_)),
                Some(to @ Destination { key: DocumentKey::Setting(_), .. }),
            ) if !is_taken => {
                self.db.set_file(&to.key, Some(&file))?;
                self.adopt(
                    Destination { opening: vec![Change::Discard { key: old }], ..to },
                    path,
                    text,
                )
            }
            (Some(DocumentKey::Draft(id)), Some(to))
                if to.key == DocumentKey::Text(id) && !is_taken =>
            {
                self.db.set_file(&to.key, Some(&file))?;
                self.adopt(
                    Destination {
                        opening: vec![Change::Discard { key: DocumentKey::Draft(id) }],
                        ..to
                    },
                    path,
                    text,
                )
            }
            (Some(old), _) => self.restore_name(&old, &file),
            (None, Some(to)) if is_taken => {
                self.notify(msg!("file-duplicate", file = path, own = self.path_of(&to.key)?));
                Ok(())
            }
            // Under its proper name, it may be what an interrupted removal left.
            (None, Some(to)) if to.opening.is_empty() && self.path_of(&to.key)? == path => {
                self.sync_file(&to.key)
            }
            (None, Some(to)) => {
                self.db.set_file(&to.key, Some(&file))?;
                self.adopt(to, path, text)
            }
            (None, None) => Ok(()),
        }
    }

    /// Whether a file under a document's former name is one that a failed write left.
    fn is_left_behind(&self, key: &DocumentKey, digest: &Digest) -> Result<bool> {
        let is_current = self.db.document_info(key)?.is_some_and(|info| info.digest == *digest);
        Ok(!is_current && self.db.file(key)?.is_none() && self.is_outdated(key, digest)?)
    }

    fn destination(&self, named: Named, path: &str) -> Result<Option<Destination>> {
        let (name, title, key): (ChapterName, _, fn(ChapterId) -> DocumentKey) = match named {
            Named::Text(name, title) => (name, Some(title), DocumentKey::Text),
            Named::Draft(name) => (name, None, DocumentKey::Draft),
            Named::Outline(name) => (name, None, DocumentKey::Outline),
            Named::Other(key) => {
                let key = match key {
                    DocumentKey::Setting(name) => DocumentKey::Setting(self.setting_on_file(name)?),
                    other => other,
                };
                return Ok(Some(Destination { key, opening: Vec::new(), chapter: None }));
            }
        };
        let place = match self.place(&name) {
            Err(error) if error.code == Code::Limit => return Ok(None),
            place => place?,
        };
        let usual =
            document_path(self.meta.folders, &key(place.chapter.slot.id), Some(&name), None);
        let max_gap = if path.starts_with(usual.trim_end_matches(".md")) { MAX_GAP } else { 1 };
        // Outlines run ahead of the prose.
        let max_gap = if matches!(key(place.chapter.slot.id), DocumentKey::Outline(_)) {
            max_gap * OUTLINES_AHEAD
        } else {
            max_gap
        };
        if place.is_new && name.number() > Some(self.db.last_number(Position::END)? + max_gap) {
            return Ok(None);
        }
        let (key, opening, mut chapter) =
            (key(place.chapter.slot.id), place.opening(), place.chapter);
        // A file's name has only a part of a title's spelling.
        let spelled =
            |title: &Option<String>| title.as_deref().map(|title| name_key(&file_stem(title)));
        if let Some(title) =
            title.clone().filter(|title| spelled(title) != spelled(&chapter.head.title))
        {
            chapter.head = ChapterHead { title, ..chapter.head };
        }
        Ok(Some(Destination { key, opening, chapter: title.map(|_| chapter) }))
    }

    fn restore_name(&mut self, key: &DocumentKey, file: &FileState) -> Result<()> {
        self.db.set_file(key, Some(file))?;
        self.notify(msg!("file-renamed-back", file = &file.path, own = self.path_of(key)?));
        self.write_file(key)
    }

    fn adopt(
        &mut self,
        Destination { key, opening: mut changes, chapter }: Destination,
        path: &str,
        text: String,
    ) -> Result<()> {
        let (current, digest) = (self.db.document_info(&key)?, Digest::of(&text));
        let is_edited = current.as_ref().is_none_or(|current| current.digest != digest);
        let mut revision = self.db.last_revision(&key)? + 1;
        // These are shown only once the edit is recorded.
        let mut warnings = Vec::new();
        if let Some(Chapter { slot, head, locked, .. }) = chapter {
            revision = self.unused_revision(slot.id)?;
            if is_edited || self.db.chapter_by_id(slot.id)?.head != head {
                changes.push(Change::Revision { chapter: slot.id, revision, head });
            }
            let stored = self.db.facts_of(slot.id)?;
            let (standing, orphaned) =
                self.follow_evidence(stored.clone(), &Locator::new(&text))?;
            let lost = orphaned
                .iter()
                .map(|fact| self.describe_with_id(fact))
                .collect::<Result<Vec<_>>>()?;
            let moved = standing
                .into_iter()
                .chain(orphaned)
                .filter(|fact| is_edited && !stored.contains(fact));
            changes.extend(moved.map(|fact| Change::Fact { chapter: slot.id, fact }));
            warnings.extend(
                (!lost.is_empty()).then(|| msg!("facts-lost-evidence", facts = some_of(lost))),
            );
            let source = self.db.other_chapter_with(&digest, slot.id)?.filter(|_| is_edited);
            let source = source.map(|id| self.chapter_label(id)).transpose()?;
            warnings.extend(
                source.map(|chapter| msg!("file-displaced", file = path, chapter = chapter)),
            );
            warnings.extend(locked.then(|| msg!("locked-but-edited", chapter = &slot.name)));
        }
        let is_new = current.is_none() || !is_edited;
        if is_edited {
            warnings.extend(self.db.text(&key)?.and_then(|old| self.shrinking(path, &old, &text)));
            let title = current.and_then(|info| info.title);
            changes.push(Change::Document {
                key: key.clone(),
                revision,
                origin: Origin::HandEdit,
                title,
                text,
            });
        }
        if changes.is_empty() {
            return self
                .restore_name(&key, &FileState { path: path.to_owned(), digest, stamp: None });
        }
        changes.extend((self.engine.follow_hand_edit)(self, &changes)?);
        self.record(Operation::HandEdit, None, changes)?;
        self.notify(match is_new {
            true => msg!("file-added", file = path, revision = revision),
            false => msg!("file-adopted", file = path, revision = revision),
        });
        self.notify_all(warnings);
        Ok(())
    }
}
