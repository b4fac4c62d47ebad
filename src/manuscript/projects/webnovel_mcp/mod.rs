//! webnovel-mcp. Its commits are the history. Its live files, which authors edit, are the latest state.

mod live;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};

use super::fields::{Fields, number_of};
use super::threads::Thread;
use super::{Project, number_in};
use crate::manuscript::files::stem;
use crate::manuscript::{Lesson, Result};
use crate::msg;
use crate::story::{ChapterRange, Division, DocumentKey, Outcome, Tier};
use live::{Applied, Snapshot, baseline};

const STATE: &str = ".webnovel/state.json";
const LEDGER: &str = ".webnovel/foreshadowing.json";
const GLOSSARY: &str = ".webnovel/terms.json";
const BACKFILLS: &str = ".webnovel/backfills.json";
const BASELINE: &str = ".webnovel/commits/_baseline.json";
const THREAD_FIELDS: [&str; 7] =
    ["type", "layer", "importance", "note", "readerAware", "realExplanation", "falseAssumption"];
const HEAD_FIELDS: [&str; 5] = ["summary", "strand", "pov", "hook", "ending"];

/// What the commits have said so far.
#[derive(Default)]
struct History {
    lead: Option<String>,
    /// By person and field, with the chapter that set it.
    fields: HashMap<(String, String), (u32, Value)>,
    people: HashSet<String>,
    /// Terms, and the entries of the world's lists.
    seen_items: HashSet<String>,
    ranks: Vec<String>,
    /// The chapters whose commits have timeline events.
    dated: HashSet<u32>,
    applied: Applied,
    /// The people whose latest card differs from their history.
    edited: BTreeSet<String>,
}

pub fn read(project: &mut Project<'_>) -> Result<()> {
    let files = project.files;
    project.prose("正文/", |path| (Reverse(files.modified(path)), path.to_owned()))?;
    let mut meta = project.json(".webnovel/project.json")?;
    let state = project.json_with_blanks(STATE)?;
    let ledger = project.json_with_blanks(LEDGER)?;
    let terms = project.json_with_blanks(GLOSSARY)?;
    let mut baseline = baseline(project, [&state, &ledger, &terms])?;
    let fields_of = |file: &Option<Value>| Fields::from(Value::from(file.clone()));
    let mut live = Snapshot {
        chapter: u32::MAX,
        state: fields_of(&state),
        ledger: fields_of(&ledger).objects("items"),
        terms: fields_of(&terms).objects("items"),
    };
    for snapshot in baseline.iter().chain([&live]) {
        project.threads.learn_ids(&snapshot.ledger, "name");
    }
    let latest = &mut baseline.as_mut().filter(|_| state.is_none()).unwrap_or(&mut live).state;
    let lore = &mut project.book.lore;
    lore.genre = meta.line(&["genre"]);
    lore.genre_tags = meta.texts("genreTags");
    lore.logline = meta.line(&["logline"]);
    lore.target_words = meta.number(&["targetWords"]);
    lore.target_chapters = meta.number(&["targetChapters"]);
    project.book.title = meta.line(&["title"]);
    project.set_aside(".webnovel/project.json", meta.without("schemaVersion createdAt updatedAt"));
    plans(project, latest.object("progress"))?;

    let mut lead = latest.object("protagonist");
    let mut history = History { lead: lead.line(&["name"]), ..History::default() };
    latest.put("protagonist", lead);
    if let Some(name) = &history.lead {
        project.delta(0, STATE, "protagonist", json!({ "name": name }));
    }
    let mut recorded = Vec::new();
    for file in project.unread_files(".webnovel/commits/ch", "json") {
        recorded.push((number_in(file), file, project.json(file)?));
    }
    for mut backfill in project.json(BACKFILLS)?.objects("items") {
        recorded.push((backfill.number(&["chapter"]), BACKFILLS, backfill));
    }
    recorded.sort_by_key(|(chapter, ..)| *chapter);
    for (chapter, file, commit) in recorded {
        if let Some(earlier) = baseline.take_if(|baseline| Some(baseline.chapter) < chapter) {
            history.catch_up(project, earlier, [BASELINE; 3]);
        }
        match chapter.filter(|chapter| project.chapters.contains_key(chapter)) {
            Some(chapter) => history.commit(project, chapter, file, commit),
            None => project.set_aside(file, commit),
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
    if let Some(ledger) = &ledger {
        history.deleted_threads(project, ledger);
    }
    let names: Vec<_> = history.edited.into_iter().take(20).collect();
    project.book.notices.extend((!names.is_empty()).then(|| msg!("project-edited", names = names)));
    for mut entry in project.json(".webnovel/memory.json")?.objects("entries") {
        let title = entry.line(&["title"]);
        if let Some(content) = entry.text(&["content"]).or(title.clone()) {
            let (kind, tags) = (entry.line(&["kind"]), entry.texts("tags"));
            project.book.lore.lessons.push(Lesson { title, content, kind, tags });
        }
    }
    project.skip(".webnovel/summaries/ .webnovel/reviews/ .webnovel/trash/ .webnovel/commits/_baseline .webnovel/style-baseline");
    Ok(())
}

fn head(project: &mut Project<'_>, chapter: u32, file: &str, row: &mut Fields) {
    project.fill_title(chapter, row.line(&["title"]));
    for key in HEAD_FIELDS {
        project.declare(chapter, file, json!({ key: row.take(key) }));
    }
}

fn plans(project: &mut Project<'_>, mut progress: Fields) -> Result<()> {
    project.settings("设定集/")?;
    project.document("大纲/总纲.md", DocumentKey::Master)?;
    let folders = [
        ("大纲/部纲/", DocumentKey::Part as fn(_) -> _),
        ("大纲/卷纲/", DocumentKey::Volume),
        (".webnovel/parts/", DocumentKey::PartSummary),
    ];
    for (folder, key) in folders {
        for (number, path) in project.numbered(folder, "md") {
            project.document(path, key(number))?;
        }
    }
    for path in project.unread_files("手记/", "md") {
        let key =
            stem(path).parse().map_or(DocumentKey::Memo(stem(path).into()), DocumentKey::Note);
        project.document(path, key)?;
    }
    for (number, path) in project.numbered("大纲/章纲/", "md") {
        let text = project.text(path)?;
        project.book.lore.outlines.extend(text.map(|text| (number, text)));
    }
    for (tier, list) in [(Tier::Part, "parts"), (Tier::Volume, "volumes")] {
        for mut row in progress.objects(list) {
            let Some(number) = row.number(&[tier.as_str()]) else { continue };
            let bounds = row.number(&["fromChapter"]).zip(row.number(&["toChapter"]));
            let range = bounds.map(|(first, last)| format!("{first}-{last}"));
            project.book.divisions.push(Division {
                range: range
                    .or(row.text(&["chapterRange"]))
                    .as_deref()
                    .and_then(ChapterRange::parse),
                title: row.line(&["title"]),
                hook: row.line(&["hook"]),
                archived: row.text(&["status"]).is_some_and(|status| status == "done"),
                ..Division::blank(tier, number)
            });
        }
    }
    Ok(())
}

fn plant<'p>(
    project: &'p mut Project<'_>,
    chapter: u32,
    row: &mut Fields,
) -> Option<&'p mut Thread> {
    let thread =
        project.threads.plant(&row.line(&["name"])?, row.text(&["id"]).as_deref(), chapter);
    for field in THREAD_FIELDS {
        thread.set(field, row.take(field));
    }
    thread.set("plannedPayoff", row.number(&["dueChapter"]).or(row.number(&["plannedPayoff"])));
    thread.hints.extend(row.list("hintChapters").iter().filter_map(number_of));
    Some(thread)
}

/// The live ledger decides whether a thread is closed.
fn ledger(project: &mut Project<'_>, file: &str, rows: Vec<Fields>, last: u32) {
    for mut row in rows {
        let planted = row.number(&["plantedChapter"]).unwrap_or(0);
        if let Some(thread) = plant(project, planted, &mut row) {
            let closed_at = thread.closed.map_or(last, |(chapter, _)| chapter);
            let chapter = row.number(&["paidChapter"]).unwrap_or(closed_at);
            let outcome = row.text(&["status"]).and_then(|status| status.parse().ok());
            thread.closed = outcome.map(|outcome| (chapter, outcome));
        }
        project.set_aside(file, row.without("plannedPayoff"));
    }
}

impl History {
    fn commit(&mut self, project: &mut Project<'_>, chapter: u32, file: &str, mut commit: Fields) {
        head(project, chapter, file, &mut commit);
        if file != BACKFILLS {
            self.applied.learn(chapter, commit.clone().object("deltas"), self.lead.as_ref());
        }
        for mut deltas in [commit.object("deltas"), commit.object("submittedDeltas")] {
            // Models put the chapter's own fields here too, and the tool ignored them.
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
                let name = person.line(&["name"]).unwrap_or_default();
                self.card(project, chapter, file, &name, person.object("patch"));
                self.card(project, chapter, file, &name, person);
            }
            for row in deltas.list("knowledge") {
                project.delta(chapter, file, "knowledge", json!([row]));
            }
            self.world(project, chapter, file, deltas.object("world"));
            for row in deltas.objects("timeline") {
                self.dated.insert(chapter);
                let event = Value::from(row.without("chapter"));
                project.delta(chapter, file, "timeline", json!([event]));
            }
            for term in deltas.objects("terms") {
                self.term(project, chapter, file, term);
            }
            let rest = threads(project, chapter, deltas.object("foreshadowing"));
            deltas.put("foreshadowing", rest);
            project.set_aside(file, deltas);
        }
        let bookkeeping = "schemaVersion chapter words warnings committedAt fields review style \
            strandUpdatedAt backfill mode ignoredDeltas recordedAt";
        project.set_aside(file, commit.without(bookkeeping));
    }

    fn card(
        &mut self,
        project: &mut Project<'_>,
        chapter: u32,
        file: &str,
        name: &str,
        fields: Fields,
    ) {
        if name.is_empty() {
            return project.set_aside(file, fields);
        }
        self.people.insert(name.to_owned());
        project.appears(chapter, file, name);
        for (field, value) in flattened(fields.without("firstChapter lastChapter")) {
            self.fields.insert((name.to_owned(), field.clone()), (chapter, value.clone()));
            project.set(chapter, file, name, &field, value);
        }
    }

    /// The tool's lists only grow, while a `powerSystem` delta must have the whole list.
    fn world(&mut self, project: &mut Project<'_>, chapter: u32, file: &str, mut world: Fields) {
        let known = self.ranks.len();
        let mut ranks = world.texts("powerSystem");
        ranks.retain(|rank| !self.ranks.contains(rank));
        self.ranks.extend(ranks);
        if self.ranks.len() > known {
            project.delta(chapter, file, "world", json!({ "powerSystem": self.ranks }));
        }
        for list in ["factions", "locations", "rules"] {
            for entry in world.texts(list) {
                if self.seen_items.insert(format!("{list} {entry}")) {
                    project.delta(chapter, file, "world", json!({ list: [entry] }));
                }
            }
        }
        project.set_aside(file, world);
    }

    fn term(&mut self, project: &mut Project<'_>, chapter: u32, file: &str, mut term: Fields) {
        let name = term.line(&["name"]).unwrap_or_default();
        let kind = term.text(&["type"]);
        let identity = json!([name, term.clone().take("aliases"), term.clone().take("note")]);
        if self.seen_items.insert(identity.to_string()) {
            project.term(chapter, file, &name, kind, term.into());
        }
    }
}

/// A nested field as `power.realm`, so that each part is compared and set alone.
fn flattened(fields: Fields) -> Vec<(String, Value)> {
    let parts = |(field, value): (String, Value)| match value {
        Value::Object(parts) => {
            parts.into_iter().map(|(part, value)| (format!("{field}.{part}"), value)).collect()
        }
        value => vec![(field, value)],
    };
    fields
        .entries()
        .flat_map(parts)
        .filter(|(field, value)| field != "goldenFinger.level" || *value != 0)
        .collect()
}

/// Returns the references to threads that do not exist.
fn threads(project: &mut Project<'_>, chapter: u32, mut deltas: Fields) -> Fields {
    for mut row in deltas.objects("planted") {
        // Planting a name again reopens it.
        if let Some(thread) = plant(project, chapter, &mut row) {
            thread.closed = None;
        }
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
