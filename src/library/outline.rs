//! Writing and reading the book's documents: outlines, settings, drafts and the journal.

use jiff::ZonedDateTime;
use jiff::civil::Date;

use super::conflicts::check_base;
use super::gate::accept_text;
use super::places::not_reached;
use super::{Book, Code, Result, Role, Veil};
use crate::craft::{Form, StyleGuide};
use crate::msg;
use crate::projection::{Document, DocumentInfo};
use crate::prose::{Length, is_style_guide};
use crate::story::{
    Board, Change, ChapterName, ChapterRange, Division, DocumentKey, Operation, Origin,
};
use crate::text::{Digest, Message, is_cjk, name_key, near_matches};
use crate::workspace::file_stem;

/// A document as a caller names it.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Master,
    Part(u32),
    PartSummary(u32),
    Volume(u32),
    VolumeSummary(u32),
    Outline(ChapterName),
    Setting(String),
    /// A chapter's draft; when reading, its committed text if it has no draft.
    Text(ChapterName),
    /// Only for reading: the committed text, whatever draft there is.
    Committed(ChapterName),
    /// Today's by default, in the server's time zone.
    Note(Option<Date>),
    /// A note that goes by a name.
    Memo(String),
}

impl Target {
    /// `chapter` names the chapter of a key that has one.
    pub(super) fn of(key: DocumentKey, chapter: ChapterName) -> Self {
        match key {
            DocumentKey::Text(_) => Self::Committed(chapter),
            DocumentKey::Draft(_) => Self::Text(chapter),
            DocumentKey::Outline(_) => Self::Outline(chapter),
            DocumentKey::Master => Self::Master,
            DocumentKey::Part(number) => Self::Part(number),
            DocumentKey::PartSummary(number) => Self::PartSummary(number),
            DocumentKey::Volume(number) => Self::Volume(number),
            DocumentKey::VolumeSummary(number) => Self::VolumeSummary(number),
            DocumentKey::Setting(name) => Self::Setting(name),
            DocumentKey::Note(date) => Self::Note(Some(date)),
            DocumentKey::Memo(name) => Self::Memo(name),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Write {
    pub text: Option<String>,
    pub append: bool,
    pub base_revision: Option<u32>,
    pub request_id: Option<String>,
    pub title: Option<String>,
    pub range: Option<ChapterRange>,
    pub hook: Option<String>,
    pub board: Option<Board>,
}

/// A document after a write, or as it was read.
pub struct Written {
    pub label: Message,
    pub file: String,
    pub revision: u32,
    pub words: u32,
    pub text: String,
    pub is_draft: bool,
    pub division: Option<Division>,
}

pub struct Listed {
    pub target: Target,
    pub label: Message,
    pub file: String,
    pub revision: u32,
    pub origin: Origin,
}

/// A target, resolved.
struct Found {
    key: DocumentKey,
    /// What must be recorded before the document can be: a new chapter's slot.
    opening: Vec<Change>,
    current: Option<Document>,
    /// For a draft: the chapter's committed text and its revision.
    committed: Option<(Document, u32)>,
}

impl Book<'_> {
    pub fn write(&mut self, target: &Target, write: &Write) -> Result<Written> {
        let (request, changes) = self.writing(target, write)?;
        let operation =
            if matches!(target, Target::Text(_)) { Operation::Draft } else { Operation::Write };
        self.record(operation, request, changes)?;
        if let DocumentKey::Setting(name) = self.key_of(target)? {
            self.problems_of(&name)?.into_iter().for_each(|problem| self.notify(problem));
        }
        self.read(target)
    }

    /// Sets the fields that are given, in the style guide as it stands.
    pub fn write_style(&mut self, style: &StyleGuide) -> Result<Written> {
        let target = Target::Setting(self.style_name()?);
        let old = self.find(&target)?.current;
        let text = old.as_ref().map_or("", |old| &old.text);
        let text = Some(style.clone().write_into(text, self.meta.language));
        let base_revision = old.map(|old| old.info.revision);
        self.write(&target, &Write { text, base_revision, ..Write::default() })
    }

    /// The setting that holds the style guide, or would.
    pub fn style_name(&self) -> Result<String> {
        let mut names = self.setting_names()?.into_iter();
        Ok(names.find(|name| self.is_style(name)).unwrap_or(StyleGuide::name(self.meta.language)))
    }

    pub(super) fn is_style(&self, name: &str) -> bool {
        is_style_guide(name, self.meta.language)
    }

    /// The setting that `form` became.
    pub(super) fn form(&self, form: Form) -> Result<Option<DocumentInfo>> {
        let is_it = |info: &DocumentInfo| matches!(&info.key, DocumentKey::Setting(name) if Form::named(name) == Some(form));
        // One that is filled in goes before a template of the other language.
        let found = self.db.settings()?.into_iter().filter(is_it);
        Ok(found.min_by_key(|info| info.origin == Origin::Template))
    }

    /// The changes that a write makes, and what keeps it from being made twice.
    pub(super) fn writing(
        &mut self,
        target: &Target,
        write: &Write,
    ) -> Result<(Option<Digest>, Vec<Change>)> {
        let is_note = matches!(target, Target::Note(_) | Target::Memo(_));
        self.require(if is_note { Role::Reviewer } else { Role::Writer })?;
        let given = write.text.as_deref().map(accept_text).transpose()?;
        let mut board = write.board.clone();
        let mut texts =
            board.iter_mut().flat_map(Board::texts_mut).map(|text| &*text).chain(&given);
        if texts.any(|text| text.contains(Veil::MARK))
            && !matches!(target, Target::Text(_) | Target::Note(_) | Target::Memo(_))
        {
            return Err(Code::InvalidArguments.because(msg!("text-is-veiled", mark = Veil::MARK)));
        }
        let found = self.find(target)?;
        let request = write
            .request_id
            .as_ref()
            .map(|id| Digest::of(format!("{id}\n{:?}\n{given:?}", found.key)));
        if request.as_ref().map(|request| self.db.has_request(request)).transpose()? == Some(true) {
            self.notify(msg!("already-applied"));
            return Ok((None, Vec::new()));
        }
        let mut changes = found.opening.clone();
        changes.extend(self.division_change(&found.key, write, given.as_deref())?);
        if let Some(given) = given {
            let earlier = found.current.as_ref().or(found.committed.as_ref().map(|(text, _)| text));
            let text = match earlier {
                Some(earlier) if is_note => {
                    accept_text(&format!("{}\n\n---\n\n{given}", earlier.text))?
                }
                Some(earlier) if write.append => accept_text(&join(&earlier.text, &given, write))?,
                _ => given,
            };
            changes.extend(found.replacement(text, write, is_note || write.append)?);
        }
        Ok((request, changes))
    }

    pub fn discard_draft(&mut self, name: &ChapterName) -> Result<bool> {
        self.require(Role::Writer)?;
        let found = self.find(&Target::Text(name.clone()))?;
        let changes =
            found.current.iter().map(|_| Change::Discard { key: found.key.clone() }).collect();
        self.record(Operation::Draft, None, changes)?;
        Ok(found.current.is_some())
    }

    pub fn read(&mut self, target: &Target) -> Result<Written> {
        let Found { key, current, committed, .. } = self.find(target)?;
        let is_draft = matches!(key, DocumentKey::Draft(_)) && current.is_some();
        let division = self.division(&key)?;
        let document = current.map(|document| (document.info.revision, document));
        let (key, revision, text) =
            match document.or(committed.map(|(document, revision)| (revision, document))) {
                Some((revision, document)) => (document.info.key, revision, document.text),
                None if division.is_some() && !key.is_summary() => (key, 0, String::new()),
                None => return Err(self.not_found(target, &key)?),
            };
        let words = Length::of(&text, self.meta.language).words;
        Ok(Written {
            label: self.label(&key)?,
            file: self.path_of(&key)?,
            revision,
            words,
            text,
            is_draft,
            division,
        })
    }

    /// As [`Self::read`], refusing prose from after chapter `as_of`.
    pub fn read_as_of(&mut self, target: &Target, as_of: Option<&ChapterName>) -> Result<Written> {
        let at = self.as_of(as_of)?;
        match (target, as_of) {
            (Target::Text(name) | Target::Committed(name), Some(as_of))
                if self.place(name)?.chapter.slot.position > at =>
            {
                Err(not_reached(name, as_of))
            }
            _ => self.read(target),
        }
    }

    pub fn list(&mut self, as_of: Option<&ChapterName>) -> Result<Vec<Listed>> {
        let at = self.as_of(as_of)?;
        let mut listed = Vec::new();
        for info in self.db.documents()? {
            let chapter = info.key.chapter().map(|id| self.db.chapter_by_id(id)).transpose()?;
            let position = chapter.as_ref().map(|chapter| chapter.slot.position);
            if position.is_none_or(|position| position <= at) {
                let (label, file) = (self.label(&info.key)?, self.path_of(&info.key)?);
                let name = chapter.map_or(ChapterName::CANON, |chapter| chapter.slot.name);
                let DocumentInfo { key, revision, origin, .. } = info;
                listed.push((
                    position,
                    Listed { target: Target::of(key, name), label, file, revision, origin },
                ));
            }
        }
        listed.sort_by(|a, b| (a.0, &a.1.file).cmp(&(b.0, &b.1.file)));
        Ok(listed.into_iter().map(|(_, listed)| listed).collect())
    }

    pub fn setting_names(&self) -> Result<Vec<String>> {
        let names = self.db.settings()?.into_iter().filter_map(|info| match info.key {
            DocumentKey::Setting(name) => Some(name),
            _ => None,
        });
        Ok(names.collect())
    }

    fn find(&mut self, target: &Target) -> Result<Found> {
        let (mut opening, mut committed) = (Vec::new(), None);
        let key = match target {
            Target::Master => DocumentKey::Master,
            Target::Part(number) => DocumentKey::Part(*number),
            Target::PartSummary(number) => DocumentKey::PartSummary(*number),
            Target::Volume(number) => DocumentKey::Volume(*number),
            Target::VolumeSummary(number) => DocumentKey::VolumeSummary(*number),
            Target::Setting(name) => DocumentKey::Setting(self.setting_name(name)?),
            Target::Memo(name) => {
                let stem = stem_of(name)?;
                stem.parse().map_or(DocumentKey::Memo(stem), DocumentKey::Note)
            }
            Target::Note(date) => {
                DocumentKey::Note(date.unwrap_or_else(|| ZonedDateTime::now().date()))
            }
            Target::Outline(name) | Target::Text(name) | Target::Committed(name) => {
                let place = self.story_place(name)?;
                let id = place.chapter.slot.id;
                opening = place.opening();
                if matches!(target, Target::Outline(_)) {
                    DocumentKey::Outline(id)
                } else {
                    if let (Some(text), _) = self.texts(&place)? {
                        committed = Some((text, self.db.chapter_by_id(id)?.revision));
                    }
                    DocumentKey::Draft(id)
                }
            }
        };
        let current = if opening.is_empty() && !matches!(target, Target::Committed(_)) {
            self.document(&key)?
        } else {
            None
        };
        Ok(Found { key, opening, current, committed })
    }

    /// The setting on file that `name` means, or the file name that a new one gets.
    fn setting_name(&mut self, name: &str) -> Result<String> {
        let stem = self.setting_on_file(stem_of(name)?)?;
        if stem != name {
            self.notify(msg!("arg-read-as", path = "name", given = name, value = &stem));
        }
        Ok(stem)
    }

    pub(super) fn setting_on_file(&self, name: String) -> Result<String> {
        let key = name_key(&name);
        Ok(self.setting_names()?.into_iter().find(|known| name_key(known) == key).unwrap_or(name))
    }

    /// The document that `target` means, with any edit to its file adopted.
    pub(super) fn key_of(&mut self, target: &Target) -> Result<DocumentKey> {
        Ok(self.find(target)?.key)
    }

    pub(super) fn not_found(&self, target: &Target, key: &DocumentKey) -> Result<super::Refusal> {
        let label = match target {
            Target::Text(name) | Target::Committed(name) => return self.not_committed(name),
            Target::Outline(name) => msg!("doc-outline", chapter = name),
            _ => self.label(key)?,
        };
        let refusal = Code::NotFound.because(msg!("document-not-found", document = label));
        let Target::Setting(name) = target else { return Ok(refusal) };
        Ok(refusal.suggesting(near_matches(name, self.setting_names()?.iter().map(String::as_str))))
    }
}

impl Found {
    /// The change that gives the document `text`, unless it has it already.
    fn replacement(&self, text: String, write: &Write, extends: bool) -> Result<Option<Change>> {
        let current = self.current.as_ref();
        let old_title = current.and_then(|document| document.info.title.clone());
        let title = write
            .title
            .clone()
            .filter(|_| matches!(self.key, DocumentKey::Draft(_)))
            .or(old_title.clone());
        if current.is_some_and(|old| old.text == text && old.info.origin != Origin::Refused)
            && title == old_title
        {
            return Ok(None);
        }
        let revision = current.map_or(0, |document| document.info.revision);
        // A refused rewrite goes by the revision that it would have replaced.
        let seen =
            current.filter(|old| old.info.origin != Origin::Refused || self.committed.is_none());
        match (seen, &self.committed, write.base_revision) {
            (_, _, None) if extends => {}
            (Some(seen), _, base) => check_base(seen, revision, base)?,
            (None, Some((text, revision)), base @ Some(_)) => check_base(text, *revision, base)?,
            _ => {}
        }
        let revision =
            revision.max(self.committed.as_ref().map_or(0, |(_, revision)| *revision)) + 1;
        Ok(Some(Change::Document {
            key: self.key.clone(),
            revision,
            origin: Origin::Written,
            title,
            text,
        }))
    }
}

fn stem_of(name: &str) -> Result<String> {
    let stem = Some(file_stem(name.trim().trim_end_matches(".md"))).filter(|own| !own.is_empty());
    stem.ok_or_else(|| Code::InvalidArguments.because(msg!("bad-setting-name", name = name)))
}

/// A piece starts a new paragraph, unless the one before stopped in the middle of a sentence.
fn join(earlier: &str, piece: &str, write: &Write) -> String {
    let starts_line = write.text.as_ref().is_some_and(|text| text.starts_with(['\n', '\r']));
    let last_line = earlier.rsplit('\n').next().unwrap_or_default();
    let runs_on =
        !starts_line && !last_line.starts_with(['#', '-']) && !piece.starts_with(['#', '-', '　']);
    let joint = match earlier.chars().next_back() {
        Some(last) if runs_on && (is_cjk(last) || "，、；".contains(last)) => "",
        Some(last) if runs_on && (last.is_alphanumeric() || ",;".contains(last)) => " ",
        _ if earlier.contains('\n') && !earlier.contains("\n\n") => "\n",
        _ => "\n\n",
    };
    format!("{earlier}{joint}{}", if joint == " " { piece.trim_start() } else { piece })
}
