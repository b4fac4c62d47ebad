//! From webnovel-writer's ids to names. An id may be used before it is declared, or never be.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::manuscript::projects::Project;
use crate::manuscript::projects::fields::Fields;
use crate::manuscript::projects::people::is_person;
use crate::text::{is_cjk, name_key, words};

const MAX_MENTIONS: usize = 50;

#[derive(Default)]
struct Entity {
    name: Option<String>,
    kind: Option<String>,
    mentions: Vec<String>,
    /// The first chapter that uses each mention, where that is known.
    mentioned: BTreeMap<String, u32>,
    is_lead: bool,
    /// The first chapter in which it was declared.
    since: Option<u32>,
    /// The last chapter whose commit names it.
    last_named: u32,
}

#[derive(Default)]
pub struct Entities(BTreeMap<String, Entity>);

pub fn is_relationship(row: &Fields) -> bool {
    row.clone().text(&["from_entity", "from"]).is_some()
}

impl Entities {
    fn learn(&mut self, row: &mut Fields, chapter: u32) {
        let Some(id) = row.text(&["entity_id", "id"]) else { return };
        let entity = self.0.entry(id.clone()).or_default();
        entity.last_named = entity.last_named.max(chapter);
        let name = row.line(&["canonical_name", "name"]).or(row.object("payload").line(&["name"]));
        entity.name = name.filter(|name| *name != id).or(entity.name.take());
        entity.kind = entity.kind.take().or(row.text(&["entity_type", "type"]));
        entity.is_lead |= row.take("is_protagonist").is_some_and(|flag| flag == true || flag == 1)
            || row.text(&["tier"]).is_some_and(|tier| tier == "主角");
        let mut new = [row.texts("mentions"), row.texts("alias"), row.texts("aliases")].concat();
        for mention in new.iter().filter(|_| chapter > 0) {
            entity.mentioned.entry(mention.clone()).or_insert(chapter);
        }
        new.retain(|mention| !entity.mentions.contains(mention));
        new.truncate(MAX_MENTIONS.saturating_sub(entity.mentions.len()));
        entity.mentions.extend(new);
    }

    pub fn learn_from_index(&mut self, rows: &mut Fields) {
        for mut row in [rows.clone().objects("entities"), rows.objects("aliases")].concat() {
            self.learn(&mut row, 0);
        }
    }

    pub fn learn_from_commit(&mut self, chapter: u32, mut facts: Fields) {
        for mut row in [facts.objects("entity_deltas"), facts.objects("entities_appeared")].concat()
        {
            if !is_relationship(&row) {
                self.learn(&mut row, chapter);
            }
        }
    }

    /// A mention becomes an alias only if it is a form of the name and nobody else has it: 师父
    /// could be anybody.
    pub fn settle_names(&mut self) {
        let mut uses: BTreeMap<String, usize> = BTreeMap::new();
        for (id, entity) in &mut self.0 {
            let is_name = id.contains(is_cjk) || entity.mentions.contains(id);
            if entity.name.is_none() && !is_name {
                entity.name = entity.mentions.first().cloned();
            }
            for name in BTreeSet::from_iter(entity.mentions.iter().chain(&entity.name)) {
                *uses.entry(name.clone()).or_default() += 1;
            }
        }
        for (id, Entity { name, mentions, .. }) in &mut self.0 {
            let name = name.as_ref().unwrap_or(id);
            let is_form = |mention: &String| {
                mention.chars().count() > 1
                    && words(mention).iter().any(|word| words(name).contains(word))
            };
            mentions.retain(|mention| {
                mention != name && is_form(mention) && uses.get(mention) == Some(&1)
            });
        }
    }

    /// Adds the id to the name of all but the latest of those who share one. Returns the new names.
    pub fn rename_namesakes(&mut self) -> Vec<String> {
        let mut by_name: BTreeMap<String, Vec<(&String, &mut Entity)>> = BTreeMap::new();
        for (id, entity) in &mut self.0 {
            let name =
                entity.name.as_deref().filter(|_| entity.kind.as_deref().is_none_or(is_person));
            if let Some(key) = name.map(name_key) {
                by_name.entry(key).or_default().push((id, entity));
            }
        }
        let mut renamed = Vec::new();
        // Models respell ids, and the lead has no namesake.
        for mut namesakes in
            by_name.into_values().filter(|all| all.iter().all(|(_, entity)| !entity.is_lead))
        {
            namesakes.sort_by_key(|(_, entity)| entity.last_named);
            let latest = namesakes.pop().map(|(id, _)| name_key(id));
            for (id, entity) in namesakes {
                if let Some(name) = entity.name.as_mut().filter(|_| Some(name_key(id)) != latest) {
                    // Brackets would be dropped as an aside, and a space would make a short form.
                    *name = format!("{name}#{id}");
                    renamed.push(name.clone());
                }
            }
        }
        renamed
    }

    pub fn has_lead(&self) -> bool {
        self.0.values().any(|entity| entity.is_lead)
    }

    pub fn is_known(&self, id: &str) -> bool {
        self.0.contains_key(id)
    }

    pub fn name(&self, id: &str) -> String {
        self.0.get(id).and_then(|entity| entity.name.clone()).unwrap_or(id.to_owned())
    }

    /// Declares that the entity appears in `chapter`. Returns its name, if it is a person.
    pub fn appear(
        &mut self,
        project: &mut Project<'_>,
        chapter: u32,
        file: &str,
        id: &str,
        note: Option<Value>,
    ) -> Option<String> {
        let name = self.name(id);
        let entity = self.0.entry(id.to_owned()).or_default();
        let is_first = entity.since.is_none_or(|since| chapter < since);
        entity.since = entity.since.filter(|_| !is_first).or(Some(chapter));
        if entity.kind.as_deref().is_some_and(|kind| !is_person(kind)) {
            if is_first || note.is_some() {
                project.term(chapter, file, &name, entity.kind.clone(), json!({ "note": note }));
            }
            return None;
        }
        if is_first && entity.is_lead {
            project.delta(chapter, file, "protagonist", json!({ "name": name }));
        }
        project.appears(chapter, file, &name);
        project.set(chapter, file, &name, "description", note.into());
        Some(name)
    }

    /// Declares each alias in the chapter that first uses it.
    pub fn declare_aliases(&self, project: &mut Project<'_>, file: &str) {
        for (id, entity) in &self.0 {
            let Some(since) = entity.since else { continue };
            let name = self.name(id);
            for alias in &entity.mentions {
                let chapter = entity.mentioned.get(alias).map(|chapter| since.max(*chapter));
                if entity.kind.as_deref().is_none_or(is_person) {
                    project.set(chapter.unwrap_or(0), file, &name, "aliases", json!([alias]));
                } else {
                    let aliases = json!({ "aliases": [alias] });
                    let chapter = chapter.unwrap_or(since);
                    project.term(chapter, file, &name, entity.kind.clone(), aliases);
                }
            }
        }
    }

    pub fn change(
        &mut self,
        project: &mut Project<'_>,
        chapter: u32,
        file: &str,
        id: &str,
        field: &str,
        value: Value,
    ) {
        match (self.appear(project, chapter, file, id, None), value) {
            (Some(name), Value::Object(parts)) => {
                for (part, value) in parts {
                    project.set(chapter, file, &name, &format!("{field}.{part}"), value);
                }
            }
            (Some(name), value) => project.set(chapter, file, &name, field, value),
            (None, value) => project.set_aside(file, json!({ self.name(id): { field: value } })),
        }
    }

    /// Returns false if it is not between two people.
    pub fn relate(
        &mut self,
        project: &mut Project<'_>,
        chapter: u32,
        file: &str,
        from: Option<String>,
        mut row: Fields,
    ) -> bool {
        let ends = [row.text(&["from_entity", "from"]).or(from), row.text(&["to_entity", "to"])];
        let [Some(from), Some(to)] = ends.map(|id| self.appear(project, chapter, file, &id?, None))
        else {
            return false;
        };
        let parts =
            [row.line(&["relationship_type", "relation_type", "type"]), row.line(&["description"])];
        let dynamic = parts.into_iter().flatten().collect::<Vec<_>>().join(": ");
        let relationships = json!([{ "name": to, "dynamic": dynamic }]);
        project.set(chapter, file, &from, "relationships", relationships);
        true
    }
}
