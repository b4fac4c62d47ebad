//! Declarations about characters.

use std::collections::{BTreeMap, BTreeSet};

use super::{Declarer, Support};
use crate::book::Result;
use crate::msg;
use crate::story::deltas::{Deltas, Patch};
use crate::story::{Attribute, Card, Claim, EntityId, EntityKind, Free, Mode, Position, Status};

pub struct Person<'d> {
    pub id: EntityId,
    path: String,
    pub patch: &'d Patch,
    pub support: Support,
    pub aliases: Vec<&'d String>,
}

impl Declarer<'_> {
    pub fn people(&mut self, deltas: &Deltas) -> Result<()> {
        // Names and aliases are registered first, so that entries can refer to each other.
        let mut people = Vec::new();
        for (index, entry) in deltas.characters.iter().enumerate() {
            let path = format!("deltas.characters[{index}]");
            if let Some(id) =
                self.names.resolve(EntityKind::Character, &entry.name, &format!("{path}.name"))?
            {
                let support = self.support(&entry.evidence, &entry.reason);
                people.push(self.introduce(id, path, &entry.patch, support)?);
            }
        }
        if let Some(lead) = &deltas.protagonist
            && let Some(id) = self.protagonist(lead.name.as_deref())?
        {
            let support = self.support(&lead.evidence, &lead.reason);
            let path = "deltas.protagonist".to_owned();
            people.push(self.introduce(id, path, &lead.patch, support)?);
        }
        self.prepare_holdings(&people);
        in_story_order(people).iter().try_for_each(|person| self.patch(person))
    }

    fn protagonist(&mut self, name: Option<&str>) -> Result<Option<EntityId>> {
        let Some(name) = name else {
            let known =
                self.db.protagonist(self.slot.position)?.or(self.db.protagonist(Position::END)?);
            if known.is_none() {
                self.names.problems.push(msg!("protagonist-unnamed"));
            }
            return Ok(known);
        };
        let id = self.names.resolve(EntityKind::Character, name, "deltas.protagonist.name")?;
        if let Some(character) = id {
            let is_new = self.db.protagonist(self.slot.position.before())? != id;
            if let Some(old) =
                self.db.protagonist(self.slot.position)?.filter(|old| *old != character)
            {
                let (old, new) = (self.names.name(old)?, self.names.name(character)?);
                self.notices.push(msg!("protagonist-changed", old = old, new = new));
            }
            self.add_if(is_new, Claim::Protagonist { character }, &Support::default())?;
        }
        Ok(id)
    }

    fn introduce<'d>(
        &mut self,
        id: EntityId,
        path: String,
        patch: &'d Patch,
        support: Support,
    ) -> Result<Person<'d>> {
        self.declarations.present.insert(id);
        let mut aliases = Vec::new();
        for alias in &patch.aliases {
            if self.names.add_alias(EntityKind::Character, id, alias, &format!("{path}.aliases"))? {
                aliases.push(alias);
            }
        }
        Ok(Person { id, path, patch, support, aliases })
    }

    fn patch(&mut self, person: &Person<'_>) -> Result<()> {
        let Person { id: character, patch, ref support, .. } = *person;
        let card = self.db.card(character, self.slot.position.before())?.unwrap_or_default();
        let declared = self.declarations.facts.len();
        if let Some(status) = patch.status.or_else(|| self.implied_status(person, &card)) {
            self.add(Claim::Status { character, status }, support)?;
        }
        let attributes = [
            (Attribute::Gender, &patch.gender.map(|gender| gender.to_string())),
            (Attribute::Role, &patch.role),
            (Attribute::Realm, &patch.power.realm),
            (Attribute::Realm, &patch.realm),
            (Attribute::Location, &patch.location),
            (Attribute::Condition, &patch.condition),
            (Attribute::ReturnCondition, &patch.return_condition),
        ];
        for (attribute, value) in attributes {
            if let Some(value) = value.clone() {
                self.add(Claim::Attribute { character, attribute, value }, support)?;
            }
        }
        for (field, part, value) in details(patch) {
            self.add(Claim::Detail { character, field, part, value }, support)?;
        }
        self.lists(person, &card)?;
        for (index, relation) in patch.relationships.iter().enumerate() {
            let path = format!("{}.relationships[{index}].name", person.path);
            if let Some(other) = self.names.mentioned_person(&relation.name, &path)? {
                let (dynamic, level) = (relation.dynamic.clone(), relation.level);
                self.add(Claim::Relationship { character, other, dynamic, level }, support)?;
            }
        }
        for (mode, facts) in [(Mode::Unaware, &patch.not_knows), (Mode::Knows, &patch.knows)] {
            for fact in facts {
                if let Some(secret) = self.names.resolve(EntityKind::Secret, fact, &person.path)? {
                    self.state_knowledge(character, secret, mode, support)?;
                }
            }
        }
        // Evidence is checked even where it supports nothing but the appearance.
        if self.declarations.facts.len() == declared && support.evidence.is_some() {
            self.add(Claim::Appears { character, in_prose: false }, support)?;
        }
        Ok(())
    }

    /// What `alive` or `dead` says. Someone missing is alive, and stays missing.
    fn implied_status(&mut self, person: &Person<'_>, card: &Card) -> Option<Status> {
        let is_dead = person.patch.dead.or(person.patch.alive.map(|alive| !alive))?;
        let field = if person.patch.dead.is_some() { "dead" } else { "alive" };
        let path = format!("{}.{field}", person.path);
        self.notices.push(msg!("arg-moved", path = path, to = "status"));
        if is_dead {
            Some(Status::Dead)
        } else {
            (card.status == Status::Dead).then_some(Status::Active)
        }
    }
}

/// A list of items is compared with the one before it, so entries must go in the order that
/// their facts will be folded in.
fn in_story_order(people: Vec<Person<'_>>) -> Vec<Person<'_>> {
    let mut placed_later = BTreeSet::new();
    let mut placed = Vec::new();
    for person in people.into_iter().rev() {
        let offset = match person.support.offset() {
            Some(offset) => {
                placed_later.insert(person.id);
                offset
            }
            // Without evidence, it comes before a later entry of theirs that has some, or else last.
            None if placed_later.contains(&person.id) => 0,
            None => usize::MAX,
        };
        placed.push((offset, person));
    }
    placed.reverse();
    placed.sort_by_key(|(offset, _)| *offset);
    placed.into_iter().map(|(_, person)| person).collect()
}

/// The patch's other fields, with each part of a group on its own so that groups merge.
fn details(patch: &Patch) -> Vec<(String, Option<String>, Free)> {
    let group = |named: &[(&str, &Option<String>)], others: &BTreeMap<String, Free>| {
        let named = named
            .iter()
            .filter_map(|(part, text)| Some(((*part).to_owned(), Free::Text((*text).clone()?))));
        Free::Group(named.chain(others.clone()).collect())
    };
    let (traits, power) = (&patch.traits, &patch.power);
    let looks = [
        ("eyes", &traits.eyes),
        ("hair", &traits.hair),
        ("age", &traits.age),
        ("description", &traits.description),
    ];
    let groups = [
        ("traits".to_owned(), group(&looks, &traits.others)),
        ("power".to_owned(), group(&[("bottleneck", &power.bottleneck)], &power.others)),
    ];
    let split = |(field, value): (String, Free)| match value {
        Free::Group(parts) => {
            parts.into_iter().map(|(part, value)| (field.clone(), Some(part), value)).collect()
        }
        whole => vec![(field, None, whole)],
    };
    let details = groups.into_iter().chain(patch.details.clone()).flat_map(split);
    details.filter(|(.., value)| *value != Free::List(Vec::new())).collect()
}
