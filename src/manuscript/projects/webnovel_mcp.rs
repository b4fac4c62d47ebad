//! webnovel-mcp: its commits are the history, and its live files, which authors edited, the present.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};

use super::fields::{Fields, number_of, pruned};
use super::{Project, number_in};
use crate::manuscript::Result;
use crate::manuscript::reading::stem;
use crate::msg;
use crate::story::{ChapterRange, DocumentKey, Outcome, Tier};
use crate::text::name_key;

const STATE: &str = ".webnovel/state.json";
const LEDGER: &str = ".webnovel/foreshadowing.json";
const GLOSSARY: &str = ".webnovel/terms.json";
const BACKFILLS: &str = ".webnovel/backfills.json";
const BASELINE: &str = ".webnovel/commits/_baseline.json";
const TERMS: [&str; 7] =
    ["type", "layer", "importance", "note", "readerAware", "realExplanation", "falseAssumption"];
const HEAD: [&str; 5] = ["summary", "strand", "pov", "hook", "ending"];

/// What the commits have said so far.
#[derive(Default)]
struct History {
    lead: Option<String>,
    /// By person and field, with the chapter that set it.
    fields: HashMap<(String, String), (u32, Value)>,
    people: HashSet<String>,
    /// Terms, and the entries of the world's lists.
    things: HashSet<String>,
    ranks: Vec<String>,
    dated: HashSet<u32>,
    applied: Applied,
    /// Those whose latest card differs from their history.
    edited: BTreeSet<String>,
}

/// What the tool itself took from the commits. Only this can have been deleted from its live files.
#[derive(Default)]
struct Applied {
    /// With the fields that were set.
    people: BTreeMap<String, BTreeSet<String>>,
    threads: BTreeSet<String>,
}

impl Applied {
    fn learn(&mut self, mut deltas: Fields, lead: Option<&String>) {
        let mut own = deltas.object("protagonist");
        let lead = own.line(&["name"]).or(lead.cloned()).zip(Some(own));
        let others = deltas.objects("characters").into_iter();
        let others = others.filter_map(|mut own| Some((own.line(&["name"])?, own.object("patch"))));
        for (name, patch) in others.chain(lead) {
            self.people.entry(name).or_default().extend(patch.entries().map(|(field, _)| field));
        }
        let planted = deltas.object("foreshadowing").objects("planted");
        self.threads.extend(planted.into_iter().filter_map(|mut row| row.line(&["name"])));
    }
}

/// The live files, or a baseline's copies of them.
#[derive(Default)]
struct Snapshot {
    /// The last chapter that it knows of.
    chapter: u32,
    state: Fields,
    ledger: Vec<Fields>,
    terms: Vec<Fields>,
}

fn fields_of(value: Option<&Value>) -> Fields {
    value.cloned().map(Fields::from).unwrap_or_default()
}

/// The baseline's copies of those live files that are missing or broken.
fn baseline(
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

pub fn read(project: &mut Project<'_, '_>) -> Result<()> {
    let files = project.files;
    project.prose("正文/", |path| (Reverse(files.modified(path)), path.to_owned()))?;
    let mut meta = project.json(".webnovel/project.json")?;
    let state = project.json_with_blanks(STATE)?;
    let (ledger, terms) = (project.json_with_blanks(LEDGER)?, project.json_with_blanks(GLOSSARY)?);
    let mut baseline = baseline(project, [&state, &ledger, &terms])?;
    let mut live = Snapshot {
        chapter: u32::MAX,
        state: fields_of(state.as_ref()),
        ledger: fields_of(ledger.as_ref()).objects("items"),
        terms: fields_of(terms.as_ref()).objects("items"),
    };
    baseline.iter().chain([&live]).for_each(|own| project.threads.learn_ids(&own.ledger, "name"));
    let latest = &mut baseline.as_mut().filter(|_| state.is_none()).unwrap_or(&mut live).state;
    let lore = &mut project.book.lore;
    (lore.genre, lore.genre_tags, lore.logline) =
        (meta.line(&["genre"]), meta.texts("genreTags"), meta.line(&["logline"]));
    (lore.target_words, lore.target_chapters) =
        (meta.number(&["targetWords"]), meta.number(&["targetChapters"]));
    project.book.title = meta.line(&["title"]);
    project.leave(".webnovel/project.json", meta.skip("schemaVersion createdAt updatedAt").clone());
    plans(project, latest.object("progress"))?;

    let mut lead = latest.object("protagonist");
    let mut history = History { lead: lead.line(&["name"]), ..History::default() };
    latest.put("protagonist", lead);
    if let Some(name) = &history.lead {
        project.delta(0, STATE, "protagonist", json!({ "name": name }));
    }
    let mut recorded = Vec::new();
    for file in project.under(".webnovel/commits/ch", "json") {
        recorded.push((number_in(file), file, project.json(file)?));
    }
    recorded.extend(
        project
            .json(BACKFILLS)?
            .objects("items")
            .into_iter()
            .map(|mut own| (own.number(&["chapter"]), BACKFILLS, own)),
    );
    recorded.sort_by_key(|(chapter, ..)| *chapter);
    for (chapter, file, commit) in recorded {
        if let Some(earlier) = baseline.take_if(|own| Some(own.chapter) < chapter) {
            history.catch_up(project, earlier, [BASELINE; 3]);
        }
        match chapter.filter(|chapter| project.chapters.contains_key(chapter)) {
            Some(chapter) => history.commit(project, chapter, file, commit),
            None => project.leave(file, commit),
        }
    }
    let index = ".webnovel/index.json";
    for mut row in project.json(index)?.objects("chapters") {
        let chapter = row.number(&["chapter"]).unwrap_or(u32::MAX);
        head(project, chapter, index, &mut row);
    }
    if let Some(baseline) = baseline {
        history.catch_up(project, baseline, [BASELINE; 3]);
    }
    history.catch_up(project, live, [STATE, LEDGER, GLOSSARY]);
    state.iter().for_each(|state| history.deleted_from_cards(project, state));
    ledger.iter().for_each(|ledger| history.deleted_threads(project, ledger));
    let names: Vec<_> = history.edited.into_iter().take(20).collect();
    project.book.notices.extend((!names.is_empty()).then(|| msg!("project-edited", names = names)));
    for mut entry in project.json(".webnovel/memory.json")?.objects("entries") {
        project.lesson(
            entry.line(&["title"]),
            entry.text(&["content"]),
            entry.line(&["kind"]),
            entry.texts("tags"),
        );
    }
    project.skip(".webnovel/summaries/ .webnovel/reviews/ .webnovel/trash/ .webnovel/commits/_baseline .webnovel/style-baseline");
    Ok(())
}

fn head(project: &mut Project<'_, '_>, chapter: u32, file: &str, row: &mut Fields) {
    project.entitle(chapter, row.line(&["title"]));
    HEAD.into_iter().for_each(|key| project.declare(chapter, file, json!({ key: row.take(key) })));
}

fn plans(project: &mut Project<'_, '_>, mut progress: Fields) -> Result<()> {
    project.settings("设定集/")?;
    project.document("大纲/总纲.md", DocumentKey::Master)?;
    let folders = [
        ("大纲/部纲/", DocumentKey::Part as fn(_) -> _),
        ("大纲/卷纲/", DocumentKey::Volume),
        (".webnovel/parts/", DocumentKey::PartSummary),
    ];
    for (folder, key) in folders {
        for path in project.under(folder, "md") {
            number_in(path).map_or(Ok(()), |number| project.document(path, key(number)))?;
        }
    }
    for path in project.under("手记/", "md") {
        project.document(
            path,
            stem(path).parse().map_or(DocumentKey::Memo(stem(path).to_owned()), DocumentKey::Note),
        )?;
    }
    for (path, number) in project
        .under("大纲/章纲/", "md")
        .into_iter()
        .filter_map(|path| Some((path, number_in(path)?)))
    {
        let text = project.text(path)?;
        project.book.lore.outlines.extend(text.map(|text| (number, text)));
    }
    for (tier, list) in [(Tier::Part, "parts"), (Tier::Volume, "volumes")] {
        for mut row in progress.objects(list) {
            let Some(number) = row.number(&[tier.as_str()]) else { continue };
            let bounds = row
                .number(&["fromChapter"])
                .zip(row.number(&["toChapter"]))
                .map(|(first, last)| format!("{first}-{last}"));
            let range = bounds
                .or(row.text(&["chapterRange"]))
                .and_then(|range| ChapterRange::parse(&range));
            let division = project.division(tier, number, row.line(&["title"]), range);
            (division.hook, division.archived) =
                (row.line(&["hook"]), row.text(&["status"]).is_some_and(|own| own == "done"));
        }
    }
    Ok(())
}

fn planting(project: &mut Project<'_, '_>, chapter: u32, row: &mut Fields) -> Option<String> {
    let (name, id) = (row.line(&["name"])?, row.text(&["id"]));
    let thread = project.threads.plant(&name, id.as_deref(), chapter);
    TERMS.into_iter().for_each(|term| thread.set(term, row.take(term)));
    thread.set("plannedPayoff", row.number(&["dueChapter"]).or(row.number(&["plannedPayoff"])));
    thread.hints.extend(row.list("hintChapters").iter().filter_map(number_of));
    Some(name)
}

/// The live ledger has the last word on whether a thread is closed.
fn ledger(project: &mut Project<'_, '_>, file: &str, rows: Vec<Fields>, last: u32) {
    for mut row in rows {
        let planted = row.number(&["plantedChapter"]).unwrap_or(0);
        let name = planting(project, planted, &mut row);
        if let Some(thread) = project.threads.find(name.as_deref(), None) {
            let chapter = row
                .number(&["paidChapter"])
                .or(thread.closed.map(|(chapter, _)| chapter))
                .unwrap_or(last);
            thread.closed = row
                .text(&["status"])
                .and_then(|status| status.parse().ok())
                .map(|outcome| (chapter, outcome));
        }
        project.leave(file, row.skip("plannedPayoff").clone());
    }
}

impl History {
    fn commit(
        &mut self,
        project: &mut Project<'_, '_>,
        chapter: u32,
        file: &str,
        mut commit: Fields,
    ) {
        head(project, chapter, file, &mut commit);
        if file != BACKFILLS {
            self.applied.learn(commit.clone().object("deltas"), self.lead.as_ref());
        }
        for mut deltas in [commit.object("deltas"), commit.object("submittedDeltas")] {
            // Callers put these here too, where they were ignored.
            head(project, chapter, file, &mut deltas);
            let mut lead = deltas.object("protagonist");
            match lead.line(&["name"]).or(self.lead.clone()).filter(|_| !lead.is_empty()) {
                Some(name) => {
                    if self.lead.replace(name.clone()).as_ref() != Some(&name) {
                        project.delta(chapter, file, "protagonist", json!({ "name": name }));
                    }
                    self.card(project, chapter, file, &name, lead);
                }
                None => deltas.put("protagonist", lead),
            }
            for mut person in deltas.objects("characters") {
                let (name, patch) =
                    (person.line(&["name"]).unwrap_or_default(), person.object("patch"));
                [patch, person]
                    .into_iter()
                    .for_each(|fields| self.card(project, chapter, file, &name, fields));
            }
            for row in deltas.list("knowledge") {
                project.delta(chapter, file, "knowledge", json!([row]));
            }
            self.world(project, chapter, file, deltas.object("world"));
            for mut row in deltas.objects("timeline") {
                self.dated.insert(chapter);
                project.delta(
                    chapter,
                    file,
                    "timeline",
                    json!([Value::from(row.skip("chapter").clone())]),
                );
            }
            deltas
                .objects("terms")
                .into_iter()
                .for_each(|term| self.term(project, chapter, file, term));
            let rest = threads(project, chapter, deltas.object("foreshadowing"));
            deltas.put("foreshadowing", rest);
            project.leave(file, deltas);
        }
        commit.skip("schemaVersion chapter words warnings committedAt fields review style strandUpdatedAt backfill mode ignoredDeltas recordedAt");
        project.leave(file, commit);
    }

    fn card(
        &mut self,
        project: &mut Project<'_, '_>,
        chapter: u32,
        file: &str,
        name: &str,
        mut fields: Fields,
    ) {
        if name.is_empty() {
            return project.leave(file, fields);
        }
        self.people.insert(name.to_owned());
        project.appears(chapter, file, name);
        fields.skip("firstChapter lastChapter");
        for (field, value) in flattened(fields) {
            self.fields.insert((name.to_owned(), field.clone()), (chapter, value.clone()));
            project.set(chapter, file, name, &field, value);
        }
    }

    /// Its lists only grow, and ours of ranks is given whole.
    fn world(
        &mut self,
        project: &mut Project<'_, '_>,
        chapter: u32,
        file: &str,
        mut world: Fields,
    ) {
        let (known, mut ranks) = (self.ranks.len(), world.texts("powerSystem"));
        ranks.retain(|rank| !self.ranks.contains(rank));
        self.ranks.extend(ranks);
        if self.ranks.len() > known {
            project.delta(chapter, file, "world", json!({ "powerSystem": self.ranks }));
        }
        for list in ["factions", "locations", "rules"] {
            for entry in world
                .texts(list)
                .into_iter()
                .filter(|entry| self.things.insert(format!("{list} {entry}")))
            {
                project.delta(chapter, file, "world", json!({ list: [entry] }));
            }
        }
        project.leave(file, world);
    }

    fn term(&mut self, project: &mut Project<'_, '_>, chapter: u32, file: &str, mut term: Fields) {
        let (name, kind) = (term.line(&["name"]).unwrap_or_default(), term.text(&["type"]));
        if self.things.insert(
            json!([name, term.clone().take("aliases"), term.clone().take("note")]).to_string(),
        ) {
            project.term(chapter, file, &name, kind, term.into());
        }
    }

    fn catch_up(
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

    /// Clears the fields that the author emptied. Somebody whose card is gone keeps their history, and is listed.
    fn deleted_from_cards(&mut self, project: &mut Project<'_, '_>, state: &Value) {
        let mut deleted = Vec::new();
        for (name, fields) in &self.applied.people {
            // The lead may have two cards, each with blanks for what the other has.
            let lead = state.get("protagonist").filter(|_| self.lead.as_ref() == Some(name));
            let cards: Vec<_> = state["characters"].get(name).into_iter().chain(lead).collect();
            if cards.is_empty()
                && state["characters"].is_object()
                && self.lead.as_ref() != Some(name)
            {
                deleted.push(name);
            }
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
        project.leave(STATE, json!({ "deletedCharacters": deleted }));
    }

    /// A thread that the author took out of the ledger is owed no longer.
    fn deleted_threads(&self, project: &mut Project<'_, '_>, ledger: &Value) {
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
                    project.set(
                        known.map_or(seen, |(chapter, _)| seen.max(*chapter)),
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

/// A nested field as `power.realm`, so that each part is compared and set alone.
fn flattened(fields: Fields) -> Vec<(String, Value)> {
    let parts = |(field, value): (String, Value)| match value {
        Value::Object(parts) => {
            parts.into_iter().map(|(part, own)| (format!("{field}.{part}"), own)).collect()
        }
        value => vec![(field, value)],
    };
    fields
        .entries()
        .flat_map(parts)
        .filter(|(field, value)| field != "goldenFinger.level" || *value != 0)
        .collect()
}

/// Returns the references that never resolved.
fn threads(project: &mut Project<'_, '_>, chapter: u32, mut deltas: Fields) -> Fields {
    for mut row in deltas.objects("planted") {
        let name = planting(project, chapter, &mut row);
        // Planting a name again reopens it.
        project
            .threads
            .find(name.as_deref(), None)
            .into_iter()
            .for_each(|thread| thread.closed = None);
    }
    for (verb, outcome) in
        [("hinted", None), ("paid", Some(Outcome::Paid)), ("dropped", Some(Outcome::Dropped))]
    {
        let mut unresolved = Vec::new();
        for mut row in deltas.objects(verb) {
            let name = row.line(&["name", "id"]);
            match (project.threads.find(name.as_deref(), name.as_deref()), outcome) {
                (Some(thread), Some(outcome)) => thread.closed = Some((chapter, outcome)),
                (Some(thread), None) => drop(thread.hints.insert(chapter)),
                (None, _) => unresolved.extend(name),
            }
        }
        deltas.put(verb, unresolved);
    }
    deltas
}
