//! A project's threads, gathered from its history and its latest state before any is declared.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Map, Value, json};

use super::Project;
use super::fields::Fields;
use crate::manuscript::Entry;
use crate::story::Outcome;
use crate::text::{name_key, shorten};

/// A thread's name is often a whole description.
const MAX_NAME_LEN: usize = 120;

#[derive(Default)]
pub struct Thread {
    pub name: String,
    pub planted: u32,
    pub hints: BTreeSet<u32>,
    pub closed: Option<(u32, Outcome)>,
    /// The fields of a planting.
    terms: Map<String, Value>,
}

impl Thread {
    pub fn set(&mut self, term: &str, value: Option<impl Into<Value>>) {
        self.terms.extend(value.map(|value| (term.to_owned(), value.into())));
    }
}

#[derive(Default)]
pub struct Threads {
    all: Vec<Thread>,
    by_name: HashMap<String, usize>,
    by_id: HashMap<String, usize>,
    /// Names by id. An id that the tool made up is only in its latest state, yet its history uses it.
    listed: HashMap<String, String>,
}

impl Threads {
    fn index(&self, name: Option<&str>, id: Option<&str>) -> Option<usize> {
        let named = name.and_then(|name| self.by_name.get(&name_key(name)));
        let listed = || self.by_name.get(&name_key(self.listed.get(id?)?));
        named.or_else(|| self.by_id.get(id?)).or_else(listed).copied()
    }

    /// `key` is that of a row's name.
    pub fn learn_ids(&mut self, rows: &[Fields], key: &str) {
        let pair = |mut row: Fields| row.text(&["id"]).zip(row.line(&[key]));
        self.listed.extend(rows.iter().cloned().filter_map(pair));
    }

    pub fn listed_name(&self, id: Option<&str>) -> Option<String> {
        self.listed.get(id?).cloned()
    }

    pub fn find(&mut self, name: Option<&str>, id: Option<&str>) -> Option<&mut Thread> {
        self.index(name, id).and_then(|index| self.all.get_mut(index))
    }

    /// Those in which something has happened to a thread.
    pub fn chapters(&self) -> BTreeSet<u32> {
        let mut chapters = BTreeSet::new();
        for Thread { planted, hints, closed, .. } in &self.all {
            chapters.extend(hints.iter().chain([planted]));
            chapters.extend(closed.map(|(chapter, _)| chapter));
        }
        chapters
    }

    /// The thread of that name, planted in `chapter` if it is new.
    pub fn plant(&mut self, name: &str, id: Option<&str>, chapter: u32) -> &mut Thread {
        let index = self.index(Some(name), None).unwrap_or_else(|| {
            self.all.push(Thread { name: name.to_owned(), planted: chapter, ..Thread::default() });
            self.all.len() - 1
        });
        self.by_name.insert(name_key(name), index);
        self.by_id.extend(id.map(|id| (id.to_owned(), index)));
        &mut self.all[index]
    }
}

impl Project<'_, '_> {
    /// What happened in a chapter that has no file is put in the one before.
    pub(super) fn declare_threads(&mut self) {
        for Thread { name: whole, planted, hints, closed, mut terms } in
            std::mem::take(&mut self.threads).all
        {
            let (name, planted, file) =
                (shorten(&whole, MAX_NAME_LEN), self.at_or_before(planted), "threads");
            if name != whole {
                terms.insert("note".to_owned(), whole.into());
            }
            let planting = |terms: Map<String, Value>| {
                let fields =
                    Map::from_iter([("name".to_owned(), json!(name))].into_iter().chain(terms));
                json!({ "deltas": { "foreshadowing": { "planted": [fields] } } })
            };
            // One term that cannot be read must not take the thread with it.
            let (terms, odd): (Map<_, _>, Map<_, _>) = terms.into_iter().partition(|term| {
                Entry::read(&planting(Map::from_iter([term.clone()])))
                    .is_some_and(|(_, is_whole)| is_whole)
            });
            self.declare(planted, file, planting(terms));
            self.leave(file, (!odd.is_empty()).then(|| json!({ &name: odd })));
            let closed =
                closed.map(|(chapter, outcome)| (self.at_or_before(chapter).max(planted), outcome));
            let hints: BTreeSet<_> =
                hints.into_iter().map(|chapter| self.at_or_before(chapter)).collect();
            let hints = hints.into_iter().filter(|chapter| {
                *chapter > planted && closed.is_none_or(|(last, _)| *chapter < last)
            });
            for (chapter, verb) in hints
                .map(|chapter| (chapter, "hinted"))
                .chain(closed.map(|(chapter, outcome)| (chapter, outcome.as_str())))
            {
                self.delta(chapter, file, "foreshadowing", json!({ verb: [{ "name": name }] }));
            }
        }
    }
}
