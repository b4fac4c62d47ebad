//! NovelForge. Its memory cards are the history, and its two state files may add to them.

mod plans;

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::fields::{Fields, pruned};
use super::people::{is_person, lead_rank};
use super::{Project, number_in};
use crate::manuscript::Result;
use crate::manuscript::guessing::language;
use crate::msg;
use crate::story::{DocumentKey, Outcome};
use crate::text::{is_cjk, name_key, one_line};
use plans::{plans, style};

const ITEMS: [&str; 8] = ["item", "object", "artifact", "weapon", "物品", "道具", "法宝", "武器"];
const HOLDS: [&str; 3] = ["持有", "holds", "carries"];
/// These verbs also apply to a sister or to trust, so they count only with a known item.
const HAS: [&str; 2] = ["获得", "拥有"];
const LISTS: [&str; 3] = ["abilities", "relationships", "secrets"];

/// Each person's fields after the cards read so far.
type Cast = HashMap<String, HashMap<String, Value>>;

pub fn read(project: &mut Project<'_>) -> Result<()> {
    project.prose("chapters/", |path| path.len())?;
    let mut novel = project.json("novel.json")?;
    let sample = project.chapters.values().map(|piece| piece.text.as_str());
    let title = novel.line(&["title"]);
    let language = language(sample.chain(title.as_deref()));
    project.book.lore.genre = novel.line(&["genre"]);
    project.book.lore.logline = novel.line(&["premise"]);
    project.book.title = title;
    let mut cast = Cast::new();
    for mut person in novel.objects("coreCast") {
        let name = person.line(&["name"]).unwrap_or_default();
        update(project, &mut cast, 0, "novel.json", &name, person);
    }
    style(project, novel.text(&["style"]), language)?;
    project.set_aside("novel.json", novel.without("language"));
    let mut state = project.json("agent-state.json")?;
    project.book.lore.target_chapters =
        state.number(&["plannedTotalChapters"]).filter(|count| *count < 100_000);
    project.set_aside("agent-state.json", json!({ "initialPrompt": state.take("initialPrompt") }));
    let bible = if language.is_chinese() { "故事圣经" } else { "story-bible" };
    project.document("story-bible.md", DocumentKey::Setting(bible.to_owned()))?;
    project.document("architecture/full.md", DocumentKey::Master)?;
    plans(project, language)?;
    let mut revised: Vec<_> = project
        .unread_files("chapters/.versions/", "md")
        .into_iter()
        .filter_map(number_in)
        .collect();
    let cards = project.unread_files("memory/chapter-", "json");
    revised.retain(|number| cards.iter().any(|card| number_in(card) == Some(*number)));
    revised.dedup();
    revised.truncate(50);
    if !revised.is_empty() {
        project.book.notices.push(msg!("project-revised", chapters = revised));
    }
    let threads = project.json("threads.json")?.objects("threads");
    let mut items = HashSet::new();
    project.threads.learn_ids(&threads, "description");
    for file in cards {
        let card = project.json_with_blanks(file)?.unwrap_or_default();
        match number_in(file).filter(|number| project.chapters.contains_key(number)) {
            Some(chapter) => memory_card(project, &mut cast, &mut items, chapter, file, card),
            None => project.set_aside(file, card),
        }
    }
    project.end_history();
    apply_state_files(project, &mut cast, threads)?;
    project.skip(".index/ .agent-logs/ .agent-recovery/");
    Ok(())
}

fn update(
    project: &mut Project<'_>,
    cast: &mut Cast,
    chapter: u32,
    file: &str,
    name: &str,
    fields: Fields,
) {
    if name.is_empty() {
        return project.set_aside(file, fields);
    }
    cast.entry(name.to_owned()).or_default();
    project.appears(chapter, file, name);
    for (field, value) in fields.entries() {
        let rank = value.as_str().filter(|_| field == "role").and_then(lead_rank);
        if rank.is_some_and(|rank| project.lead_rank.is_none_or(|known| rank < known)) {
            project.lead_rank = rank;
            project.delta(chapter, file, "protagonist", json!({ "name": name }));
        }
        replace(project, cast, chapter, file, name, &field, value);
    }
}

/// Sets one field. An update has the whole of a list, so whatever the list lacks has been lost.
fn replace(
    project: &mut Project<'_>,
    cast: &mut Cast,
    chapter: u32,
    file: &str,
    name: &str,
    field: &str,
    value: Value,
) {
    let Some(known) = cast.get_mut(name) else { return };
    let old = known.insert(field.to_owned(), value.clone()).unwrap_or_default();
    // An ability is its own name, and a relationship has that of the other person.
    let identity = |item: &Value| item.get("name").unwrap_or(item).as_str().map(name_key);
    let kept: Option<HashSet<_>> = value.as_array().map(|new| new.iter().map(identity).collect());
    let is_lost = |item: &&Value| kept.as_ref().is_some_and(|kept| !kept.contains(&identity(item)));
    let lost: Vec<_> = old.as_array().into_iter().flatten().filter(is_lost).collect();
    match field {
        "abilities" => project.set(chapter, file, name, "lose", json!(lost)),
        "relationships" => {
            project.set(chapter, file, name, field, lost.into_iter().map(former).collect())
        }
        "secrets" if value == json!([]) && !lost.is_empty() => {
            project.clear(chapter, name, "secret");
        }
        _ => {}
    }
    project.set(chapter, file, name, if field == "secrets" { "secret" } else { field }, value);
}

/// A card cannot lose a relationship, so one that has ended is marked as former.
fn former(bond: &Value) -> Value {
    let dynamic = match bond["dynamic"].as_str() {
        Some(was) if was.contains(is_cjk) => Some(format!("曾经：{was}")),
        was => was.map(|was| format!("formerly: {was}")),
    };
    json!({ "name": bond.get("name").unwrap_or(bond), "dynamic": dynamic })
}

/// The lists that a card empties, with their person. [`Fields`] would treat them as missing.
fn emptied_lists(card: &Value) -> Vec<(String, &'static str)> {
    let mut emptied = Vec::new();
    for person in card["characterUpdates"].as_array().into_iter().flatten() {
        let Some(name) = person["name"].as_str().map(one_line) else { continue };
        let is_empty =
            |list: &&str| person[*list].is_array() && pruned(person[*list].clone()).is_none();
        emptied.extend(LISTS.into_iter().filter(is_empty).map(|list| (name.clone(), list)));
    }
    emptied
}

fn memory_card(
    project: &mut Project<'_>,
    cast: &mut Cast,
    items: &mut HashSet<String>,
    chapter: u32,
    file: &str,
    card: Value,
) {
    let emptied = emptied_lists(&card);
    let mut card = Fields::from(card);
    project.declare(chapter, file, json!({ "summary": card.take("summary") }));
    for event in card.texts("keyEvents") {
        project.delta(chapter, file, "timeline", json!([{ "event": event }]));
    }
    for mut person in card.objects("characterUpdates") {
        let name = person.line(&["name"]).unwrap_or_default();
        update(project, cast, chapter, file, &name, person);
    }
    for (name, list) in emptied {
        replace(project, cast, chapter, file, &name, list, json!([]));
    }
    for mut entity in card.objects("entities") {
        let name = entity.line(&["name"]).unwrap_or_default();
        let kind = entity.text(&["type"]);
        let state = entity.take("state");
        if cast.contains_key(&name) || kind.as_deref().is_some_and(is_person) {
            update(project, cast, chapter, file, &name, json!({ "situation": state }).into());
        } else {
            if kind.as_deref().is_some_and(|kind| ITEMS.contains(&name_key(kind).as_str())) {
                items.insert(name.clone());
            }
            project.term(chapter, file, &name, kind, json!({ "note": state }));
        }
        project.set_aside(file, entity);
    }
    for change in card.objects("stateChanges") {
        let mut fields = change.clone();
        match fields
            .line(&["entity"])
            .filter(|name| cast.contains_key(name))
            .zip(fields.take("after"))
        {
            Some((name, state)) => project.set(chapter, file, &name, "situation", state),
            None => project.set_aside(file, change),
        }
    }
    for fact in card.objects("facts") {
        let mut fields = fact.clone();
        let is_item = fact.clone().line(&["object"]).is_some_and(|name| items.contains(&name));
        let verb = fields.text(&["predicate"]).unwrap_or_default();
        let holds = HOLDS.contains(&verb.as_str()) || is_item && HAS.contains(&verb.as_str());
        let holder = fields.line(&["subject"]).filter(|name| holds && cast.contains_key(name));
        match holder.zip(fields.take("object")) {
            Some((name, item)) => project.set(chapter, file, &name, "gain", item),
            None => project.set_aside(file, fact),
        }
    }
    for action in card.objects("threadActions") {
        thread_action(project, chapter, file, action);
    }
    let mut open = card.texts("openThreads");
    open.retain(|name| project.threads.find(Some(name), None).is_none());
    card.put("openThreads", open);
    project.set_aside(file, card.without("wordCount"));
}

fn thread_action(project: &mut Project<'_>, chapter: u32, file: &str, action: Fields) {
    let mut fields = action.clone();
    let kind = fields.text(&["kind"]).unwrap_or_default();
    let id = fields.text(&["threadId"]);
    let name = fields.line(&["description"]);
    // An id is trusted over a description, which is reworded each time.
    let by_id = kind != "plant" && project.threads.find(None, id.as_deref()).is_some();
    let name = project.threads.listed_name(id.as_deref()).filter(|_| kind != "plant").or(name);
    let thread = match &name {
        Some(name) if !by_id => Some(project.threads.plant(name, id.as_deref(), chapter)),
        _ => project.threads.find(None, id.as_deref()),
    };
    match (thread, kind.as_str()) {
        (Some(thread), "pay") => thread.closed = Some((chapter, Outcome::Paid)),
        (Some(thread), "drop") => thread.closed = Some((chapter, Outcome::Dropped)),
        (Some(thread), _) => drop(thread.hints.insert(chapter)),
        (None, _) => project.set_aside(file, action),
    }
}

/// Adds what only the state files have. If they contradict the cards, the cards win: a crash may
/// have cut the files.
fn apply_state_files(
    project: &mut Project<'_>,
    cast: &mut Cast,
    threads: Vec<Fields>,
) -> Result<()> {
    for mut row in threads {
        let Some(listed) = row.line(&["description"]) else { continue };
        let (id, planted) = (row.text(&["id"]), row.number(&["plantedAt"]));
        // An author may have reworded it here.
        let known = project.threads.find(Some(&listed), id.as_deref());
        let name = known.map_or(listed.clone(), |thread| thread.name.clone());
        row.put("description", (name_key(&name) != name_key(&listed)).then_some(listed));
        let thread = project.threads.plant(&name, None, planted.unwrap_or(0));
        thread.planted = thread.planted.min(planted.unwrap_or(u32::MAX));
        thread.set("plannedPayoff", row.number(&["plannedPayoffAt"]));
        thread.set("note", row.take("notes"));
        let closed = row.number(&["paidOffAt", "droppedAt"]);
        let touched = row.number(&["lastTouchedAt"]);
        let outcome = row.text(&["status"]).and_then(|status| status.parse::<Outcome>().ok());
        thread.closed =
            thread.closed.or(outcome.map(|outcome| (closed.or(touched).unwrap_or(0), outcome)));
        project.set_aside("threads.json", row);
    }
    let file = "characters.json";
    for mut person in project.json(file)?.objects("characters") {
        let name = person.line(&["name"]).unwrap_or_default();
        let chapter = person.number(&["lastUpdatedAt"]).unwrap_or(0);
        let known = cast.get(&name).cloned().unwrap_or_default();
        let (mut new, mut differing) = (Fields::default(), Fields::default());
        for (field, value) in person.entries() {
            match known.get(&field) {
                // `emotionalState` starts as the description.
                _ if known.values().any(|old| *old == value) => {}
                Some(_) => differing.put(&field, value),
                None => new.put(&field, value),
            }
        }
        // A deleted chapter leaves its effects here.
        if (chapter == 0 || project.chapters.contains_key(&chapter))
            && !(new.is_empty() && cast.contains_key(&name))
        {
            update(project, cast, chapter, file, &name, std::mem::take(&mut new));
        }
        project.set_aside(file, json!({ name: [Value::from(new), Value::from(differing)] }));
    }
    Ok(())
}
