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
    /// The other fields of its `planted` entry.
    fields: Map<String, Value>,
}

impl Thread {
    pub fn set(&mut self, field: &str, value: Option<impl Into<Value>>) {
        self.fields.extend(value.map(|value| (field.to_owned(), value.into())));
    }
}

#[derive(Default)]
pub struct Threads {
    all: Vec<Thread>,
    by_name: HashMap<String, usize>,
    by_id: HashMap<String, usize>,
    /// Names by id. The history uses ids that only the latest state defines.
    listed: HashMap<String, String>,
}

impl Threads {
    fn index(&self, name: Option<&str>, id: Option<&str>) -> Option<usize> {
        let named = name.and_then(|name| self.by_name.get(&name_key(name)));
        let listed = || self.by_name.get(&name_key(self.listed.get(id?)?));
        named.or_else(|| self.by_id.get(id?)).or_else(listed).copied()
    }

    /// `key` is the field that has a row's name.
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

    /// The chapters in which something happens to a thread.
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

impl Project<'_> {
    /// Adds a thread of a tool that lists each once. One that starts after the last chapter, or in
    /// chapter 0, is only planned, and nothing has happened to it.
    pub(super) fn thread(
        &mut self,
        name: &str,
        start: u32,
        note: Option<String>,
        hints: impl IntoIterator<Item = u32>,
        closed: Option<(u32, Outcome)>,
    ) -> &mut Thread {
        let is_planted = start > 0 && self.has_reached(start);
        let hints =
            Vec::from_iter(hints.into_iter().filter(|at| is_planted && self.has_reached(*at)));
        let closed = closed.filter(|(at, _)| self.has_reached(*at));
        let thread = self.threads.plant(name, None, if is_planted { start } else { 0 });
        thread.set("note", note);
        thread.set("readerAware", (!is_planted).then_some(false));
        thread.hints.extend(hints);
        thread.closed = closed;
        thread
    }

    /// What happened in a chapter that has no file is put in the one before.
    pub(super) fn declare_threads(&mut self) {
        let file = "threads";
        for thread in std::mem::take(&mut self.threads).all {
            let Thread { name: full_name, planted, hints, closed, mut fields } = thread;
            let name = shorten(&full_name, MAX_NAME_LEN);
            let planted = self.at_or_before(planted);
            if name != full_name {
                fields.insert("note".to_owned(), full_name.into());
            }
            let planting = |fields: Map<String, Value>| {
                let row =
                    Map::from_iter([("name".to_owned(), json!(name))].into_iter().chain(fields));
                json!({ "deltas": { "foreshadowing": { "planted": [row] } } })
            };
            // One unreadable field must not lose the whole thread.
            let (fields, odd): (Map<_, _>, Map<_, _>) = (fields.into_iter())
                .partition(|field| Entry::is_readable(&planting(Map::from_iter([field.clone()]))));
            self.declare(planted, file, planting(fields));
            self.set_aside(file, json!({ &name: odd }));
            let closed =
                closed.map(|(chapter, outcome)| (self.at_or_before(chapter).max(planted), outcome));
            let hints: BTreeSet<_> =
                hints.into_iter().map(|chapter| self.at_or_before(chapter)).collect();
            let hints = hints.into_iter().filter(|chapter| {
                *chapter > planted && closed.is_none_or(|(last, _)| *chapter < last)
            });
            let closing = closed.map(|(chapter, outcome)| (chapter, outcome.as_str()));
            for (chapter, verb) in hints.map(|chapter| (chapter, "hinted")).chain(closing) {
                self.delta(chapter, file, "foreshadowing", json!({ verb: [{ "name": name }] }));
            }
        }
    }
}
