//! Things that a project has among its people. They become terms.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::Project;
use crate::manuscript::files::first_few;
use crate::manuscript::{Entry, Record};
use crate::msg;
use crate::statements::{NameUse, Reading, is_spelled_as_name, kind_of_thing};
use crate::story::TermKind;
use crate::story::deltas::Patch;
use crate::text::fold;

/// With fewer mentions than this in any one chapter, the prose cannot overrule a name's spelling.
const MIN_MENTIONS: usize = 3;
/// Fields that nobody gives a thing.
const OF_PEOPLE: [&str; 5] = ["personality", "voice", "motivation", "desire", "fear"];

impl Project<'_> {
    /// A thing is spelled as one, and never acts in the prose.
    pub(super) fn turn_things_into_terms(&mut self) {
        let (mut first, mut surely_people) = (BTreeMap::new(), BTreeSet::new());
        for (chapter, record) in self.records() {
            for deltas in record.entries.iter().map(|entry| &entry.declaration.deltas) {
                surely_people.extend(deltas.protagonist.iter().flat_map(|lead| lead.name.clone()));
                for person in &deltas.characters {
                    let has = |field: &&str| person.patch.details.contains_key(*field);
                    if person.patch.gender.is_some() || OF_PEOPLE.iter().any(has) {
                        surely_people.insert(person.name.clone());
                    }
                    let others = person.patch.relationships.iter().map(|bond| &bond.name);
                    for name in others.chain([&person.name]) {
                        first.entry(name.clone()).or_insert(chapter);
                    }
                }
            }
        }
        let (mut things, mut readings) = (BTreeMap::new(), BTreeMap::new());
        for (name, chapter) in first.into_iter().filter(|(name, _)| !surely_people.contains(name)) {
            if let Some(kind) = kind_of_thing(&name).filter(|_| !self.acts(&name, &mut readings)) {
                things.insert(name, (chapter, kind));
            }
        }
        if things.is_empty() {
            return;
        }
        self.move_to_terms(&things);
        let names = first_few(things.keys());
        self.book.notices.push(msg!("project-things", count = things.len(), names = names));
    }

    fn records(&mut self) -> impl Iterator<Item = (u32, &mut Record)> {
        let chapters = self.chapters.iter_mut().map(|(number, piece)| (*number, &mut piece.record));
        [(0, &mut self.book.lore.canon)].into_iter().chain(chapters)
    }

    /// Whether the chapter that has `name` most often uses it as a person's. `readings` are kept by chapter.
    fn acts(&self, name: &str, readings: &mut BTreeMap<u32, Vec<NameUse>>) -> bool {
        let counted =
            self.chapters.iter().map(|(number, it)| (it.text.matches(name).count(), number, it));
        let (count, number, piece) = match counted.max_by_key(|(count, ..)| *count) {
            Some(most @ (1.., ..)) => most,
            _ => return is_spelled_as_name(&fold(name)),
        };
        let names = readings.entry(*number).or_insert_with(|| Reading::of(&piece.text).names);
        names.iter().any(|it| it.name == name && (it.is_person() || it.acts * 2 >= it.mentions))
            || (count < MIN_MENTIONS && is_spelled_as_name(&fold(name)))
    }

    /// A description becomes the term's note. Whatever else was declared of it goes to the book's note.
    fn move_to_terms(&mut self, things: &BTreeMap<String, (u32, TermKind)>) {
        let names_one = |entry: &mut Entry| {
            entry.declaration.deltas.characters.iter().any(|person| {
                let others = person.patch.relationships.iter().map(|bond| &bond.name);
                others.chain([&person.name]).any(|name| things.contains_key(name))
            })
        };
        let mut taken = Vec::new();
        for (chapter, record) in self.records() {
            taken.extend(record.entries.extract_if(.., names_one).map(|entry| (chapter, entry)));
        }
        for (name, (chapter, kind)) in things {
            self.deaths.remove(name);
            self.term(*chapter, name, name, Some(kind.to_string()), json!({}));
        }
        for (chapter, Entry { declaration, source }) in taken {
            for person in declaration.deltas.characters {
                let Patch { aliases, role, mut details, .. } = person.patch.clone();
                let note = role.or(details.remove("description").map(|text| text.to_string()));
                if things.contains_key(&person.name) && (note.is_some() || !aliases.is_empty()) {
                    self.term(
                        chapter,
                        &person.name,
                        &person.name,
                        None,
                        json!({ "note": note, "aliases": aliases }),
                    );
                } else if person.patch != Patch::default() {
                    self.set_aside_text(
                        &person.name,
                        format!(r#"{{"chapter":{chapter},"entry":{source}}}"#),
                    );
                }
            }
        }
    }
}
