//! Applies the edits that an author made to the live files, by comparing them with the commits.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::{Value, json};

use super::{BASELINE, History, LEDGER, STATE, flattened, ledger};
use crate::manuscript::Result;
use crate::manuscript::files::first_few;
use crate::manuscript::projects::Project;
use crate::manuscript::projects::fields::{Fields, number_of, pruned};
use crate::msg;
use crate::story::Outcome;
use crate::text::name_key;

/// What the tool itself copied from the commits. If the live files lack any of it, the author
/// deleted it.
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
    /// The fields that commits have set.
    fields: BTreeSet<String>,
}

impl Applied {
    pub fn learn(&mut self, chapter: u32, mut deltas: Fields, lead: Option<&String>) {
        let mut card = deltas.object("protagonist");
        let lead = card.line(&["name"]).or(lead.cloned()).zip(Some(card));
        self.leads.extend(lead.iter().map(|(name, _)| name.clone()));
        let others = deltas.objects("characters").into_iter();
        let others =
            others.filter_map(|mut card| Some((card.line(&["name"])?, card.object("patch"))));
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

/// The baseline's copies of those live files that are missing or broken.
pub fn baseline(
    project: &mut Project<'_>,
    [state, ledger, terms]: [&Option<Value>; 3],
) -> Result<Option<Snapshot>> {
    if state.is_some() && ledger.is_some() {
        return Ok(None);
    }
    let mut baseline = project.json(BASELINE)?;
    if baseline.text(&["kind"]).is_none_or(|kind| kind != "state-baseline") {
        project.set_aside(BASELINE, baseline);
        return Ok(None);
    }
    let chapter = baseline.clone().number(&["basedOnChapter"]).unwrap_or(0);
    let mut copy = |key: &str, live: &Option<Value>| {
        Fields::from(Value::from(baseline.take(key).filter(|_| live.is_none())))
    };
    let snapshot = Snapshot {
        chapter,
        state: copy("state", state),
        ledger: copy("ledger", ledger).objects("items"),
        terms: copy("terms", terms).objects("items"),
    };
    project.set_aside(BASELINE, baseline.without("schemaVersion index"));
    Ok(Some(snapshot))
}

impl History {
    pub fn catch_up(
        &mut self,
        project: &mut Project<'_>,
        snapshot: Snapshot,
        [state_file, ledger_file, terms_file]: [&str; 3],
    ) {
        let last = project.at_or_before(snapshot.chapter);
        self.apply_state(project, state_file, snapshot.state, last);
        for mut term in snapshot.terms {
            let chapter = project.at_or_before(term.number(&["firstChapter"]).unwrap_or(0));
            self.term(project, chapter, terms_file, term);
        }
        ledger(project, ledger_file, snapshot.ledger, last);
    }

    /// Whoever the author took off the cast gets no card.
    ///
    /// A state with nobody in it, or one that ends before their first chapter, is incomplete and
    /// not edited.
    pub fn deleted_people(&self, project: &mut Project<'_>, state: &Value) {
        let Some(cards) = state["characters"].as_object().filter(|cards| !cards.is_empty()) else {
            return;
        };
        let kept: HashSet<_> = cards.keys().chain(&self.lead).map(|name| name_key(name)).collect();
        let reached = number_of(&state["progress"]["currentChapter"]).unwrap_or(u32::MAX);
        let deleted: BTreeSet<_> = (self.applied.people.iter())
            .filter(|(name, person)| person.since <= reached && !kept.contains(&name_key(name)))
            .map(|(name, _)| name.clone())
            .filter(|name| !self.applied.leads.contains(name))
            .collect();
        if !deleted.is_empty() {
            project.forget(STATE, &deleted);
            let names = first_few(&deleted);
            let notice = msg!("project-deleted", count = deleted.len(), names = names);
            project.book.notices.push(notice);
        }
    }

    /// Clears the fields that the author emptied.
    pub fn deleted_from_cards(&mut self, project: &mut Project<'_>, state: &Value) {
        for (name, Person { fields, .. }) in &self.applied.people {
            // The lead may have two cards, each with blanks for what the other has.
            let lead = state.get("protagonist").filter(|_| self.lead.as_ref() == Some(name));
            let cards: Vec<_> = state["characters"].get(name).into_iter().chain(lead).collect();
            let seen = cards.iter().find_map(|card| number_of(card.get("lastChapter")?));
            let seen = project.at_or_before(seen.unwrap_or(u32::MAX));
            for field in fields {
                let values =
                    cards.iter().flat_map(|card| [card.get(field), card["power"].get(field)]);
                let values: Vec<_> = values.flatten().cloned().collect();
                let is_emptied = !values.is_empty() && pruned(values.into()).is_none();
                let set = self.fields.get(&(name.clone(), field.clone())).filter(|_| is_emptied);
                if set.is_some_and(|(chapter, _)| project.clear(seen.max(*chapter), name, field)) {
                    self.edited.insert(name.clone());
                }
            }
        }
    }

    /// Drops the threads that the author removed from the ledger.
    pub fn deleted_threads(&self, project: &mut Project<'_>, ledger: &Value) {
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
        project.set_aside(LEDGER, json!({ "deletedThreads": deleted }));
    }

    /// Declares what a state has and the commits do not, at the last chapter that it could be from.
    fn apply_state(&mut self, project: &mut Project<'_>, file: &str, mut state: Fields, last: u32) {
        let lead = state.object("protagonist");
        let cards =
            state.object("characters").entries().map(|(name, card)| (name, Fields::from(card)));
        for (name, mut card) in cards.chain(self.lead.clone().map(|name| (name, lead))) {
            let first = project.at_or_before(card.number(&["firstChapter"]).unwrap_or(0));
            let seen = project.at_or_before(card.number(&["lastChapter"]).unwrap_or(last));
            if self.people.insert(name.clone()) {
                project.appears(first, file, &name);
            }
            for (field, value) in flattened(card.without("name")) {
                let known = self.fields.get(&(name.clone(), field.clone()));
                if known.is_some_and(|(_, known)| *known == value) {
                    continue;
                }
                if known.is_some() && (!value.is_array() || field == "items") {
                    self.edited.insert(name.clone());
                }
                let latest = known.map_or(seen, |(chapter, _)| seen.max(*chapter));
                // An alias that the author added may be of any chapter, so the prose dates it.
                let chapter = if field == "aliases" { 0 } else { latest };
                project.set(chapter, file, &name, &field, value);
            }
        }
        let mut world = state.object("world");
        let ranks = world.texts("powerSystem");
        if !ranks.is_empty() && ranks != self.ranks {
            let chapter = if self.ranks.is_empty() { 0 } else { last };
            project.delta(chapter, file, "world", json!({ "powerSystem": ranks }));
        }
        self.world(project, 0, file, world);
        for mut row in state.objects("timeline") {
            let chapter = row.number(&["chapter"]).unwrap_or(u32::MAX);
            if !self.dated.contains(&chapter) {
                for event in row.objects("0").into_iter().chain([row]) {
                    project.delta(chapter, file, "timeline", json!([Value::from(event)]));
                }
            }
        }
        project.set_aside(file, state.without("schemaVersion strand warnings"));
    }
}
