//! From webnovel-writer's ids to names. An id may be used before it is declared, or never be.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::manuscript::projects::Project;
use crate::manuscript::projects::fields::Fields;
use crate::manuscript::projects::people::is_person;
use crate::text::{is_cjk, name_key, words};

#[derive(Default)]
struct Entity {
    name: Option<String>,
    kind: Option<String>,
    mentions: Vec<String>,
    /// The first chapter that uses each mention, where that is known.
    mentioned: BTreeMap<String, u32>,
    is_lead: bool,
    /// The first chapter that has put it on file.
    since: Option<u32>,
    /// The last chapter whose commit names it.
    last_named: u32,
}

#[derive(Default)]
pub struct Entities(BTreeMap<String, Entity>);

impl Entities {
    fn learn(&mut self, row: &mut Fields, chapter: u32) {
        let Some(id) = row.text(&["entity_id", "id"]) else { return };
        let entity = self.0.entry(id.clone()).or_default();
        entity.last_named = entity.last_named.max(chapter);
        let name = row.line(&["canonical_name", "name"]).or(row.object("payload").line(&["name"]));
        entity.name = name.filter(|name| *name != id).or(entity.name.take());
        entity.kind = entity.kind.take().or(row.text(&["entity_type", "type"]));
        entity.is_lead |= row.take("is_protagonist").is_some_and(|own| own == true || own == 1)
            || row.text(&["tier"]).is_some_and(|tier| tier == "主角");
        let mut new = [row.texts("mentions"), row.texts("alias"), row.texts("aliases")].concat();
        for mention in new.iter().filter(|_| chapter > 0) {
            entity.mentioned.entry(mention.clone()).or_insert(chapter);
        }
        new.retain(|mention| !entity.mentions.contains(mention));
        entity
            .mentions
            .extend(new.into_iter().take(50_usize.saturating_sub(entity.mentions.len())));
    }

    pub fn learn_from_index(&mut self, rows: &mut Fields) {
        [rows.clone().objects("entities"), rows.objects("aliases")]
            .iter_mut()
            .flatten()
            .for_each(|row| self.learn(row, 0));
    }

    pub fn learn_from_commit(&mut self, chapter: u32, mut facts: Fields) {
        let is_bond = |row: &Fields| row.clone().text(&["from_entity", "from"]).is_some();
        let mut rows =
            [facts.objects("entity_deltas"), facts.objects("entities_appeared")].concat();
        rows.iter_mut().filter(|row| !is_bond(row)).for_each(|row| self.learn(row, chapter));
    }

    /// A mention becomes an alias only if it is a form of the name, and nobody else's: 师父 is anybody's.
    pub fn settle_names(&mut self) {
        let mut uses: BTreeMap<String, usize> = BTreeMap::new();
        for (id, entity) in &mut self.0 {
            let is_name = id.contains(is_cjk) || entity.mentions.contains(id);
            entity.name = entity
                .name
                .take()
                .or_else(|| entity.mentions.first().filter(|_| !is_name).cloned());
            let all: BTreeSet<_> = entity.mentions.iter().chain(&entity.name).collect();
            all.into_iter().for_each(|own| *uses.entry(own.clone()).or_default() += 1);
        }
        for (id, Entity { name, mentions, .. }) in &mut self.0 {
            let name = name.as_ref().unwrap_or(id);
            let is_form = |own: &String| {
                own.chars().count() > 1 && words(own).iter().any(|word| words(name).contains(word))
            };
            mentions.retain(|own| own != name && is_form(own) && uses.get(own) == Some(&1));
        }
    }

    /// Adds the id to the name of all but the latest of those who share one. Returns the new names.
    pub fn part_namesakes(&mut self) -> Vec<String> {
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
            by_name.into_values().filter(|all| all.iter().all(|(_, own)| !own.is_lead))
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

    /// Puts it on file in `chapter`. Returns its name, if it is a person.
    pub fn appear(
        &mut self,
        project: &mut Project<'_, '_>,
        chapter: u32,
        file: &str,
        id: &str,
        note: Option<Value>,
    ) -> Option<String> {
        let (name, entity) = (self.name(id), self.0.entry(id.to_owned()).or_default());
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

    /// Gives each alias to whoever is on file, from the chapter that first uses it.
    pub fn declare_aliases(&self, project: &mut Project<'_, '_>, file: &str) {
        for (id, entity) in &self.0 {
            let (name, Some(since)) = (self.name(id), entity.since) else { continue };
            for alias in &entity.mentions {
                let chapter = entity.mentioned.get(alias).map(|chapter| since.max(*chapter));
                if entity.kind.as_deref().is_none_or(is_person) {
                    project.set(chapter.unwrap_or(0), file, &name, "aliases", json!([alias]));
                } else {
                    let aliases = json!({ "aliases": [alias] });
                    project.term(
                        chapter.unwrap_or(since),
                        file,
                        &name,
                        entity.kind.clone(),
                        aliases,
                    );
                }
            }
        }
    }

    pub fn change(
        &mut self,
        project: &mut Project<'_, '_>,
        chapter: u32,
        file: &str,
        id: &str,
        field: &str,
        value: Value,
    ) {
        match (self.appear(project, chapter, file, id, None), value) {
            (Some(name), Value::Object(parts)) => {
                parts.into_iter().for_each(|(part, value)| {
                    project.set(chapter, file, &name, &format!("{field}.{part}"), value)
                });
            }
            (Some(name), value) => project.set(chapter, file, &name, field, value),
            (None, value) => project.leave(file, json!({ self.name(id): { field: value } })),
        }
    }

    /// Returns false if it is not between two people.
    pub fn relate(
        &mut self,
        project: &mut Project<'_, '_>,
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
        project.set(
            chapter,
            file,
            &from,
            "relationships",
            json!([{ "name": to, "dynamic": dynamic }]),
        );
        true
    }
}
