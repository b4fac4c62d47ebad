//! The live files, which authors edited, where they differ from the commits.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::{Value, json};

use super::{BASELINE, History, LEDGER, STATE, flattened, ledger};
use crate::manuscript::Result;
use crate::manuscript::files::some_of;
use crate::manuscript::projects::Project;
use crate::manuscript::projects::fields::{Fields, number_of, pruned};
use crate::msg;
use crate::story::Outcome;
use crate::text::name_key;

/// What the tool itself took from the commits. Only this can have been deleted from its live files.
#[derive(Default)]
pub struct Applied {
    people: BTreeMap<String, Person>,
    /// The tool keeps its lead apart from the cast, and forgets one that is replaced.
    leads: BTreeSet<String>,
    threads: BTreeSet<String>,
}

struct Person {
    /// The first chapter that names them.
    since: u32,
    /// Those that were set.
    fields: BTreeSet<String>,
}

impl Applied {
    pub fn learn(&mut self, chapter: u32, mut deltas: Fields, lead: Option<&String>) {
        let mut own = deltas.object("protagonist");
        let lead = own.line(&["name"]).or(lead.cloned()).zip(Some(own));
        self.leads.extend(lead.iter().map(|(name, _)| name.clone()));
        let others = deltas.objects("characters").into_iter();
        let others = others.filter_map(|mut own| Some((own.line(&["name"])?, own.object("patch"))));
        for (name, patch) in others.chain(lead) {
            let newcomer = Person { since: chapter, fields: BTreeSet::new() };
            let person = self.people.entry(name).or_insert(newcomer);
            person.fields.extend(patch.entries().map(|(field, _)| field));
        }
        let planted = deltas.object("foreshadowing").objects("planted");
        self.threads.extend(planted.into_iter().filter_map(|mut row| row.line(&["name"])));
    }
}

/// The live files, or a baseline's copies of them.
#[derive(Default)]
pub struct Snapshot {
    /// The last chapter that it knows of.
    pub chapter: u32,
    pub state: Fields,
    pub ledger: Vec<Fields>,
    pub terms: Vec<Fields>,
}

pub fn fields_of(value: Option<&Value>) -> Fields {
    value.cloned().map(Fields::from).unwrap_or_default()
}

/// The baseline's copies of those live files that are missing or broken.
pub fn baseline(
    project: &mut Project<'_, '_>,
    [state, ledger, terms]: [&Option<Value>; 3],
) -> Result<Option<Snapshot>> {
    if state.is_some() && ledger.is_some() {
        return Ok(None);
    }
    let mut baseline = project.json(BASELINE)?;
    if baseline.text(&["kind"]).is_none_or(|kind| kind != "state-baseline") {
        project.leave(BASELINE, baseline);
        return Ok(None);
    }
    let chapter = baseline.clone().number(&["basedOnChapter"]).unwrap_or(0);
    let mut copy = |key: &str, live: &Option<Value>| {
        fields_of(baseline.take(key).filter(|_| live.is_none()).as_ref())
    };
    let snapshot = Snapshot {
        chapter,
        state: copy("state", state),
        ledger: copy("ledger", ledger).objects("items"),
        terms: copy("terms", terms).objects("items"),
    };
    project.leave(BASELINE, baseline.skip("schemaVersion index").clone());
    Ok(Some(snapshot))
}

impl History {
    pub fn catch_up(
        &mut self,
        project: &mut Project<'_, '_>,
        snapshot: Snapshot,
        [state_file, ledger_file, terms_file]: [&str; 3],
    ) {
        let last = project.at_or_before(snapshot.chapter);
        self.present(project, state_file, snapshot.state, last);
        for mut term in snapshot.terms {
            let chapter = project.at_or_before(term.number(&["firstChapter"]).unwrap_or(0));
            self.term(project, chapter, terms_file, term);
        }
        ledger(project, ledger_file, snapshot.ledger, last);
    }

    /// Whoever the author took off the cast gets no card.
    ///
    /// A state that has nobody, or that stops short of their first chapter, was lost and not edited.
    pub fn deleted_people(&self, project: &mut Project<'_, '_>, state: &Value) {
        let Some(cards) = state["characters"].as_object().filter(|own| !own.is_empty()) else {
            return;
        };
        let kept: HashSet<_> = cards.keys().chain(&self.lead).map(|name| name_key(name)).collect();
        let reached = number_of(&state["progress"]["currentChapter"]).unwrap_or(u32::MAX);
        let deleted: BTreeSet<_> = (self.applied.people.iter())
            .filter(|(name, own)| own.since <= reached && !kept.contains(&name_key(name)))
            .map(|(name, _)| name.clone())
            .filter(|name| !self.applied.leads.contains(name))
            .collect();
        if !deleted.is_empty() {
            project.forget(STATE, &deleted);
            let names = some_of(&Vec::from_iter(deleted.iter().map(String::as_str)));
            project.book.notices.push(msg!(
                "project-deleted",
                count = deleted.len(),
                names = names
            ));
        }
    }

    /// Clears the fields that the author emptied.
    pub fn deleted_from_cards(&mut self, project: &mut Project<'_, '_>, state: &Value) {
        for (name, Person { fields, .. }) in &self.applied.people {
            // The lead may have two cards, each with blanks for what the other has.
            let lead = state.get("protagonist").filter(|_| self.lead.as_ref() == Some(name));
            let cards: Vec<_> = state["characters"].get(name).into_iter().chain(lead).collect();
            let seen = cards.iter().find_map(|card| number_of(card.get("lastChapter")?));
            let seen = project.at_or_before(seen.unwrap_or(u32::MAX));
            for field in fields {
                let values: Vec<_> = cards
                    .iter()
                    .flat_map(|card| [card.get(field), card["power"].get(field)])
                    .flatten()
                    .collect();
                let is_emptied = !values.is_empty()
                    && values.into_iter().all(|own| pruned(own.clone()).is_none());
                let set = self.fields.get(&(name.clone(), field.clone())).filter(|_| is_emptied);
                if set.is_some_and(|(chapter, _)| project.clear(seen.max(*chapter), name, field)) {
                    self.edited.insert(name.clone());
                }
            }
        }
    }

    /// A thread that the author took out of the ledger is owed no longer.
    pub fn deleted_threads(&self, project: &mut Project<'_, '_>, ledger: &Value) {
        let Some(rows) = ledger["items"].as_array() else { return };
        let kept: HashSet<_> =
            rows.iter().filter_map(|row| row["name"].as_str()).map(name_key).collect();
        let deleted: Vec<_> =
            self.applied.threads.iter().filter(|name| !kept.contains(&name_key(name))).collect();
        for name in &deleted {
            if let Some(thread) = project.threads.find(Some(name), None) {
                thread.closed.get_or_insert((u32::MAX, Outcome::Dropped));
            }
        }
        project.leave(LEDGER, json!({ "deletedThreads": deleted }));
    }

    /// Declares what a state has and the commits do not, at the last chapter that it could be from.
    fn present(&mut self, project: &mut Project<'_, '_>, file: &str, mut state: Fields, last: u32) {
        let lead = state.object("protagonist");
        let cards =
            state.object("characters").entries().map(|(name, card)| (name, Fields::from(card)));
        for (name, mut card) in cards.chain(self.lead.clone().map(|name| (name, lead))) {
            let first = project.at_or_before(card.number(&["firstChapter"]).unwrap_or(0));
            let seen = project.at_or_before(card.number(&["lastChapter"]).unwrap_or(last));
            if self.people.insert(name.clone()) {
                project.appears(first, file, &name);
            }
            card.skip("name");
            for (field, value) in flattened(card) {
                let known = self.fields.get(&(name.clone(), field.clone()));
                if known.is_none_or(|(_, known)| *known != value) {
                    self.edited.extend(
                        known
                            .filter(|_| !value.is_array() || field == "items")
                            .map(|_| name.clone()),
                    );
                    let chapter = known.map_or(seen, |(chapter, _)| seen.max(*chapter));
                    project.set(
                        // An alias that the author added may be of any chapter, so the prose dates it.
                        if field == "aliases" { 0 } else { chapter },
                        file,
                        &name,
                        &field,
                        value,
                    );
                }
            }
        }
        let mut world = state.object("world");
        let ranks = world.texts("powerSystem");
        if !ranks.is_empty() && ranks != self.ranks {
            project.delta(
                if self.ranks.is_empty() { 0 } else { last },
                file,
                "world",
                json!({ "powerSystem": ranks }),
            );
        }
        self.world(project, 0, file, world);
        for mut row in state.objects("timeline") {
            let chapter = row.number(&["chapter"]).unwrap_or(u32::MAX);
            if !self.dated.contains(&chapter) {
                row.objects("0").into_iter().chain([row]).for_each(|own| {
                    project.delta(chapter, file, "timeline", json!([Value::from(own)]))
                });
            }
        }
        project.leave(file, state.skip("schemaVersion strand warnings").clone());
    }
}
