//! Finds the chapter in which each person and alias first appears, if the project does not say.
//!
//! They start in chapter 0. If they stayed there, chapter 1 would know the whole cast.

use std::collections::{BTreeMap, HashMap};

use super::Project;
use crate::manuscript::{Entry, Piece};
use crate::story::deltas::{CharacterDelta, Patch};
use crate::text::{is_whole_at, name_key, simplify};

/// Each chapter's number and text, in Simplified script.
struct Prose(Vec<(u32, String)>);

impl Prose {
    fn first_mention(&self, name: &str) -> Option<u32> {
        let name: String = name.chars().map(simplify).collect();
        let finder = memchr::memmem::Finder::new(&name);
        let has_it =
            |text: &str| finder.find_iter(text.as_bytes()).any(|at| is_whole_at(text, at, &name));
        self.0.iter().find(|(_, text)| !name.is_empty() && has_it(text)).map(|(number, _)| *number)
    }

    /// The first chapter with `name`, or with a part of it such as Mara. A part does not count if
    /// somebody else has it too, or if it is a common word.
    fn first_appearance(&self, name: &str, cast: &[&str]) -> Option<u32> {
        let parts = |name| str::split(name, [' ', '·', '・']);
        let is_distinctive = |part: &&str| {
            let lower = part.to_lowercase();
            part.chars().count() > 1
                && cast.iter().all(|other| *other == name || parts(other).all(|word| word != *part))
                && (lower == *part || self.first_mention(&lower).is_none())
        };
        let forms = parts(name).filter(|part| *part != name).filter(is_distinctive).chain([name]);
        forms.filter_map(|form| self.first_mention(form)).min()
    }
}

/// Everybody whom an entry names.
fn people_in(entry: &Entry) -> impl Iterator<Item = &String> {
    let deltas = &entry.declaration.deltas;
    let people = deltas.characters.iter().flat_map(|person| {
        let others = person.patch.relationships.iter().map(|bond| &bond.name);
        others.chain(&person.patch.aliases).chain([&person.name])
    });
    people
        .chain(deltas.protagonist.iter().flat_map(|lead| &lead.name))
        .chain(deltas.knowledge.iter().map(|knowledge| &knowledge.who))
        .chain(&entry.declaration.pov)
}

/// The one person whom an entry is about.
fn subject(entry: &Entry) -> Option<&String> {
    let deltas = &entry.declaration.deltas;
    let lead = || deltas.protagonist.as_ref()?.name.as_ref();
    deltas.characters.first().map(|person| &person.name).or_else(lead)
}

fn aliases(entry: &Entry) -> impl Iterator<Item = &String> {
    entry.declaration.deltas.characters.iter().flat_map(|person| &person.patch.aliases)
}

/// Splits `entry` into one entry for each alias and relationship, each with the name that it adds.
fn split_by_name(entry: &Entry) -> Vec<(String, Entry)> {
    let Some(person) = entry.declaration.deltas.characters.first() else { return Vec::new() };
    let with = |name: &String, patch: Patch| {
        let mut declaration = entry.declaration.clone();
        declaration.deltas.characters = vec![CharacterDelta { patch, ..person.clone() }];
        (name.clone(), Entry { declaration, source: entry.source.clone() })
    };
    let with_alias = |alias: &String| Patch { aliases: vec![alias.clone()], ..Patch::default() };
    let aliases = person.patch.aliases.iter().map(|alias| with(alias, with_alias(alias)));
    let bonds = person.patch.relationships.iter().map(|bond| {
        with(&bond.name, Patch { relationships: vec![bond.clone()], ..Patch::default() })
    });
    aliases.chain(bonds).collect()
}

impl Project<'_> {
    /// Moves each person and alias to the first chapter whose facts or prose name them. Those that
    /// no chapter names are only planned, and go to the last chapter.
    pub(super) fn date_entrances(&mut self) {
        let Some(&last) = self.chapters.keys().next_back() else { return };
        let mut undated: Vec<_> =
            self.book.lore.canon.entries.extract_if(.., |entry| subject(entry).is_some()).collect();
        if undated.is_empty() {
            return;
        }
        // A lead who was replaced before the story starts must not come back when they enter it.
        let is_lead = |entry: &Entry| entry.declaration.deltas.protagonist.is_some();
        let lead = undated.extract_if(.., |entry| is_lead(entry)).last();
        let prose = self.prose_by_chapter();
        let mut recorded = HashMap::new();
        for (number, piece) in &self.chapters {
            for name in piece.record.entries.iter().flat_map(people_in) {
                recorded.entry(name_key(name)).or_insert(*number);
            }
        }
        let entrances = entrances(&undated, lead.as_ref(), &prose, &recorded);
        let of_name = |name: &str| {
            let key = name_key(name);
            let seen = recorded.get(&key).copied().into_iter().chain(prose.first_mention(name));
            entrances.get(&key).copied().unwrap_or_else(|| seen.min())
        };
        // A narrator may never be named.
        let narrator = lead.as_ref().and_then(subject).map(|name| name_key(name));
        let mut moved = BTreeMap::<u32, Vec<Entry>>::new();
        for entry in undated.into_iter().chain(lead) {
            let name = subject(&entry).cloned().unwrap_or_default();
            let entrance =
                of_name(&name).unwrap_or(if narrator == Some(name_key(&name)) { 0 } else { last });
            // An entry sets one field, so one with aliases or relationships has nothing else.
            let parts = split_by_name(&entry);
            if parts.is_empty() {
                moved.entry(entrance).or_default().push(entry);
            }
            for (other, part) in parts {
                moved.entry(of_name(&other).unwrap_or(last).max(entrance)).or_default().push(part);
            }
        }
        for (chapter, entries) in moved {
            if let Some(record) = self.record(chapter) {
                // Put first, so that the chapter's own facts override them.
                record.entries.splice(..0, entries);
            }
        }
    }

    /// A prologue is read with the first chapter.
    fn prose_by_chapter(&self) -> Prose {
        let first = self.chapters.keys().next().copied().unwrap_or(0);
        let openings = self.book.pieces.iter().filter(|extra| extra.name.opens_the_book());
        let chapters = self.chapters.iter().map(|(number, piece)| (*number, piece));
        let pieces = openings.map(|piece| (first, piece)).chain(chapters);
        let simplified = |piece: &Piece| piece.text.chars().map(simplify).collect();
        Prose(pieces.map(|(number, piece)| (number, simplified(piece))).collect())
    }
}

/// The first chapter of each person of `undated`, by the key of their name.
fn entrances(
    undated: &[Entry],
    lead: Option<&Entry>,
    prose: &Prose,
    recorded: &HashMap<String, u32>,
) -> HashMap<String, Option<u32>> {
    let mut people = BTreeMap::<&str, Vec<&Entry>>::new();
    for entry in undated.iter().chain(lead) {
        people.entry(subject(entry).map_or("", String::as_str)).or_default().push(entry);
    }
    let cast: Vec<_> = people.keys().copied().collect();
    let entrance = |(name, entries): (&str, Vec<&Entry>)| {
        let other_names = || entries.iter().flat_map(|entry| aliases(entry)).map(String::as_str);
        let keys = other_names().chain([name]).map(name_key);
        let in_facts = keys.filter_map(|key| recorded.get(&key).copied()).min();
        // If only their aliases lack a chapter, the project has said when they appear.
        let is_dated =
            in_facts.is_some() && entries.iter().all(|entry| aliases(entry).next().is_some());
        let in_prose = other_names()
            .map(|alias| prose.first_mention(alias))
            .chain([prose.first_appearance(name, &cast)]);
        (name_key(name), in_prose.flatten().filter(|_| !is_dated).chain(in_facts).min())
    };
    people.into_iter().map(entrance).collect()
}
