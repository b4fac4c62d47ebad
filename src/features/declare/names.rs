//! Resolving names to identities, and making identities for new ones.

use std::collections::{BTreeMap, HashMap};

use crate::book::Result;
use crate::msg;
use crate::prose::{is_pronoun, is_short_for, sound_alike};
use crate::store::projection::Projection;
use crate::story::{EntityId, EntityKind, Position};
use crate::text::{Language, Message, close_matches, name_key, near_matches, one_line, shorten};

pub const MAX_NAME_LEN: usize = 200;
/// Each suggestion scans every name in the book, so a commit gets only so many.
const MAX_SUGGESTIONS: usize = 20;

pub struct Names<'a> {
    db: &'a Projection,
    language: Language,
    /// Just before the chapter.
    at: Position,
    next: EntityId,
    /// Identities that exist only if this commit lands.
    pub created: BTreeMap<EntityId, (EntityKind, String)>,
    /// The names and aliases that this commit introduces.
    introduced: HashMap<(EntityKind, String), Vec<EntityId>>,
    pub notices: Vec<Message>,
    pub problems: Vec<Message>,
}

/// Everyone on file whom `name` may mean: 沈砚（主角） is 沈砚, unless someone has the whole name.
pub fn identify(
    db: &Projection,
    kind: EntityKind,
    name: &str,
    at: Position,
) -> Result<Vec<EntityId>> {
    let found = db.identify(kind, name, at)?;
    match without_aside(name) {
        Some(bare) if found.is_empty() && kind != EntityKind::Secret => {
            Ok(db.identify(kind, bare, at)?)
        }
        _ => Ok(found),
    }
}

/// `name` without a closing remark in brackets.
fn without_aside(name: &str) -> Option<&str> {
    let (bare, _) =
        name.strip_suffix([')', '）', '】', ']'])?.split_once(['(', '（', '【', '['])?;
    Some(bare.trim()).filter(|bare| !bare.is_empty())
}

/// A notice if the new `name` is spelled or sounds nearly like one of `alike`.
fn near_names(name: &str, alike: &[String]) -> Option<Message> {
    let mut near = close_matches(name, alike.iter().map(String::as_str));
    if near.is_empty() {
        near.push(alike.iter().find(|other| sound_alike(name, other))?);
    }
    let near: Vec<_> = near.into_iter().map(|text| msg!("quoted", text = text)).collect();
    Some(msg!("new-name-near", name = name, near = near))
}

impl<'a> Names<'a> {
    pub fn new(db: &'a Projection, language: Language, at: Position) -> Result<Self> {
        Ok(Self {
            db,
            language,
            at,
            next: db.next_ids()?.entity,
            created: BTreeMap::new(),
            introduced: HashMap::new(),
            notices: Vec::new(),
            problems: Vec::new(),
        })
    }

    pub fn name(&self, id: EntityId) -> Result<String> {
        match self.created.get(&id) {
            Some((_, name)) => Ok(name.clone()),
            None => Ok(self.db.name(id)?),
        }
    }

    /// The identity called `name`, made if it is new. `None` if it was noted as a problem.
    pub fn resolve(
        &mut self,
        kind: EntityKind,
        name: &str,
        path: &str,
    ) -> Result<Option<EntityId>> {
        let given = one_line(name);
        if kind != EntityKind::Secret && given.chars().count() > MAX_NAME_LEN {
            self.problems.push(msg!("arg-too-long", path = path, limit = MAX_NAME_LEN));
            return Ok(None);
        }
        let mut found = self.find(kind, &given)?;
        let mut name = given.as_str();
        // A new debt or term may need its brackets; a person's name never does.
        if let Some(bare) =
            without_aside(&given).filter(|_| found.is_empty() && kind == EntityKind::Character)
        {
            self.notices.push(msg!("arg-read-as", path = path, given = &given, value = bare));
            (name, found) = (bare, self.find(kind, bare)?);
        }
        let wants_alike = found.is_empty()
            && matches!(kind, EntityKind::Character | EntityKind::Secret)
            && self.created.len() < MAX_SUGGESTIONS;
        let alike = if wants_alike { self.db.names_like(kind, name)? } else { Vec::new() };
        // The checks read Mara as Mara Voss, so a delta must not create a second person.
        let mut fuller = alike.iter().filter(|full| {
            kind == EntityKind::Character && is_short_for(name, full, self.language)
        });
        if let (Some(full), None) = (fuller.next(), fuller.next()) {
            self.notices.push(msg!("name-read-in-full", path = path, given = name, name = full));
            found = self.find(kind, full)?;
        }
        match found[..] {
            [id] => Ok(Some(id)),
            [] if kind == EntityKind::Character && is_pronoun(name, self.language) => {
                self.problems.push(msg!("name-is-pronoun", path = path, name = name));
                Ok(None)
            }
            [] => {
                self.notices.extend(near_names(name, &alike));
                let id = self.next.take();
                self.created.insert(id, (kind, name.to_owned()));
                self.introduce(kind, name, id);
                Ok(Some(id))
            }
            _ => {
                let names = found.iter().map(|id| self.name(*id)).collect::<Result<Vec<_>>>()?;
                self.problems.push(msg!("name-is-shared", path = path, name = name, names = names));
                Ok(None)
            }
        }
    }

    /// A person named in passing. A new name there is likely a typo, so it gets a notice.
    pub fn mentioned_person(&mut self, name: &str, path: &str) -> Result<Option<EntityId>> {
        let known = self.created.len();
        let id = self.resolve(EntityKind::Character, name, path)?;
        if self.created.len() > known {
            let on_file = if self.notices.len() < MAX_SUGGESTIONS {
                self.db.names(EntityKind::Character)?
            } else {
                Vec::new()
            };
            let name = shorten(name, MAX_NAME_LEN);
            self.notices.push(
                match near_matches(&name, on_file.iter().map(|(name, _)| name.as_str())) {
                    near if near.is_empty() => msg!("new-person", path = path, name = &name),
                    near => msg!("new-person-near", path = path, name = &name, near = near),
                },
            );
        }
        Ok(id)
    }

    /// A debt that should exist already. An unknown one gets an identity so that a rule can report it.
    pub fn known_debt(&mut self, name: &str, path: &str) -> Result<Option<EntityId>> {
        let found = self.find(EntityKind::Debt, name)?;
        let without_aside = identify(self.db, EntityKind::Debt, name, self.at)?;
        match (&found[..], &without_aside[..]) {
            ([id], _) | (_, [id]) => Ok(Some(*id)),
            _ => self.resolve(EntityKind::Debt, name, path),
        }
    }

    /// Lets the rest of the commit use `alias`. False if it cannot be one.
    pub fn add_alias(
        &mut self,
        kind: EntityKind,
        id: EntityId,
        alias: &str,
        path: &str,
    ) -> Result<bool> {
        if kind == EntityKind::Character && is_pronoun(alias, self.language) {
            self.problems.push(msg!("name-is-pronoun", path = path, name = alias));
            return Ok(false);
        }
        let others: Vec<_> =
            self.find(kind, alias)?.into_iter().filter(|other| *other != id).collect();
        if let Some(other) = others.first() {
            self.notices.push(msg!("alias-shared", alias = alias, other = self.name(*other)?));
        }
        self.introduce(kind, alias, id);
        Ok(name_key(alias) != name_key(&self.name(id)?))
    }

    fn introduce(&mut self, kind: EntityKind, name: &str, id: EntityId) {
        self.introduced.entry((kind, name_key(name))).or_default().push(id);
    }

    fn find(&self, kind: EntityKind, name: &str) -> Result<Vec<EntityId>> {
        let key = name_key(name);
        let mut found = self.db.identify(kind, name, self.at)?;
        found.extend(self.introduced.get(&(kind, key.clone())).into_iter().flatten());
        found.sort_unstable();
        found.dedup();
        // Someone's own name outranks anyone's alias.
        if found.len() > 1 {
            for &id in &found {
                if name_key(&self.name(id)?) == key {
                    return Ok(vec![id]);
                }
            }
        }
        Ok(found)
    }
}
