//! webnovel-mcp: its commits are the history, and its live files, which authors edited, the present.

mod live;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};

use super::fields::{Fields, number_of};
use super::{Project, number_in};
use crate::manuscript::Result;
use crate::manuscript::files::stem;
use crate::msg;
use crate::story::{ChapterRange, DocumentKey, Outcome, Tier};
use live::{Applied, Snapshot, baseline, fields_of};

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
    project.end_history();
    if let Some(baseline) = baseline {
        history.catch_up(project, baseline, [BASELINE; 3]);
    }
    history.catch_up(project, live, [STATE, LEDGER, GLOSSARY]);
    if let Some(state) = &state {
        history.deleted_from_cards(project, state);
        history.deleted_people(project, state);
    }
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
            self.applied.learn(chapter, commit.clone().object("deltas"), self.lead.as_ref());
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
