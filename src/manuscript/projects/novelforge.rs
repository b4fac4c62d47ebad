//! NovelForge: its memory cards are the history, and its two state files may know more.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::{Value, json};

use super::fields::Fields;
use super::people::{is_person, lead_rank};
use super::{Project, number_in};
use crate::craft::StyleGuide;
use crate::manuscript::Result;
use crate::manuscript::guessing::language;
use crate::msg;
use crate::story::{Board, ChapterRange, DocumentKey, Outcome, Tier, Turn};
use crate::text::{Language, name_key};

const ITEMS: [&str; 8] = ["item", "object", "artifact", "weapon", "物品", "道具", "法宝", "武器"];
const HOLDS: [&str; 3] = ["持有", "holds", "carries"];
/// One also has a sister or gains trust, so these count only for what is known to be an item.
const HAS: [&str; 2] = ["获得", "拥有"];

/// Each person's fields as the cards so far have left them.
type Cast = HashMap<String, HashMap<String, Value>>;

pub fn read(project: &mut Project<'_, '_>) -> Result<()> {
    project.prose("chapters/", |path| path.len())?;
    let mut novel = project.json("novel.json")?;
    let sample = project.chapters.values().map(|piece| piece.text.as_str());
    let title = novel.line(&["title"]);
    let language = language(sample.chain(title.as_deref()));
    let lore = &mut project.book.lore;
    (lore.genre, lore.logline) = (novel.line(&["genre"]), novel.line(&["premise"]));
    project.book.title = title;
    let mut cast = Cast::new();
    for mut person in novel.objects("coreCast") {
        let name = person.line(&["name"]).unwrap_or_default();
        update(project, &mut cast, 0, "novel.json", &name, person);
    }
    style(project, novel.text(&["style"]), language)?;
    project.leave("novel.json", novel.skip("language").clone());
    let mut state = project.json("agent-state.json")?;
    project.book.lore.target_chapters =
        state.number(&["plannedTotalChapters"]).filter(|count| *count < 100_000);
    project.leave("agent-state.json", json!({ "initialPrompt": state.take("initialPrompt") }));
    let bible = if language.is_chinese() { "故事圣经" } else { "story-bible" };
    project.document("story-bible.md", DocumentKey::Setting(bible.to_owned()))?;
    project.document("architecture/full.md", DocumentKey::Master)?;
    plans(project, language)?;
    let mut revised: Vec<_> =
        project.under("chapters/.versions/", "md").into_iter().filter_map(number_in).collect();
    let cards = project.under("memory/chapter-", "json");
    revised.retain(|number| cards.iter().any(|card| number_in(card) == Some(*number)));
    revised.dedup();
    revised.truncate(50);
    project
        .book
        .notices
        .extend((!revised.is_empty()).then(|| msg!("project-revised", chapters = revised)));
    let (threads, mut items) = (project.json("threads.json")?.objects("threads"), HashSet::new());
    project.threads.learn_ids(&threads, "description");
    for file in cards {
        let card = project.json(file)?;
        match number_in(file).filter(|number| project.chapters.contains_key(number)) {
            Some(chapter) => memory(project, &mut cast, &mut items, chapter, file, card),
            None => project.leave(file, card),
        }
    }
    latest(project, &mut cast, threads)?;
    project.skip(".index/ .agent-logs/ .agent-recovery/");
    Ok(())
}

fn update(
    project: &mut Project<'_, '_>,
    cast: &mut Cast,
    chapter: u32,
    file: &str,
    name: &str,
    fields: Fields,
) {
    if name.is_empty() {
        return project.leave(file, fields);
    }
    let known = cast.entry(name.to_owned()).or_default();
    project.appears(chapter, file, name);
    for (field, value) in fields.entries() {
        let old = known.insert(field.clone(), value.clone());
        // Each update has the whole list.
        let lost = old
            .iter()
            .filter_map(Value::as_array)
            .flatten()
            .filter(|own| value.as_array().is_some_and(|new| !new.contains(own)));
        match field.as_str() {
            "abilities" => project.set(chapter, file, name, "lose", lost.cloned().collect()),
            "role" => {
                let rank = value.as_str().and_then(lead_rank);
                if rank.is_some_and(|rank| project.lead_rank.is_none_or(|known| rank < known)) {
                    project.lead_rank = rank;
                    project.delta(chapter, file, "protagonist", json!({ "name": name }));
                }
            }
            _ => {}
        }
        project.set(chapter, file, name, if field == "secrets" { "secret" } else { &field }, value);
    }
}

fn memory(
    project: &mut Project<'_, '_>,
    cast: &mut Cast,
    items: &mut HashSet<String>,
    chapter: u32,
    file: &str,
    mut card: Fields,
) {
    project.declare(chapter, file, json!({ "summary": card.take("summary") }));
    for event in card.texts("keyEvents") {
        project.delta(chapter, file, "timeline", json!([{ "event": event }]));
    }
    for mut person in card.objects("characterUpdates") {
        let name = person.line(&["name"]).unwrap_or_default();
        update(project, cast, chapter, file, &name, person);
    }
    for mut entity in card.objects("entities") {
        let (name, kind, state) = (
            entity.line(&["name"]).unwrap_or_default(),
            entity.text(&["type"]),
            entity.take("state"),
        );
        if cast.contains_key(&name) || kind.as_deref().is_some_and(is_person) {
            update(project, cast, chapter, file, &name, json!({ "situation": state }).into());
        } else {
            if kind.as_deref().is_some_and(|kind| ITEMS.contains(&name_key(kind).as_str())) {
                items.insert(name.clone());
            }
            project.term(chapter, file, &name, kind, json!({ "note": state }));
        }
        project.leave(file, entity);
    }
    for change in card.objects("stateChanges") {
        let mut own = change.clone();
        match own.line(&["entity"]).filter(|name| cast.contains_key(name)).zip(own.take("after")) {
            Some((name, state)) => project.set(chapter, file, &name, "situation", state),
            None => project.leave(file, change),
        }
    }
    for fact in card.objects("facts") {
        let mut own = fact.clone();
        let is_item = fact.clone().line(&["object"]).is_some_and(|name| items.contains(&name));
        let holds = own.text(&["predicate"]).is_some_and(|verb| {
            HOLDS.contains(&verb.as_str()) || is_item && HAS.contains(&verb.as_str())
        });
        match own
            .line(&["subject"])
            .filter(|name| holds && cast.contains_key(name))
            .zip(own.take("object"))
        {
            Some((name, item)) => project.set(chapter, file, &name, "gain", item),
            None => project.leave(file, fact),
        }
    }
    for action in card.objects("threadActions") {
        thread_action(project, chapter, file, action);
    }
    let open = card
        .texts("openThreads")
        .into_iter()
        .filter(|own| project.threads.find(Some(own), None).is_none());
    card.put("openThreads", open.collect::<Vec<_>>());
    project.leave(file, card.skip("wordCount").clone());
}

fn thread_action(project: &mut Project<'_, '_>, chapter: u32, file: &str, action: Fields) {
    let mut own = action.clone();
    let (kind, id, name) = (
        own.text(&["kind"]).unwrap_or_default(),
        own.text(&["threadId"]),
        own.line(&["description"]),
    );
    // Its ids go before its descriptions, which are worded anew each time.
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
        (None, _) => project.leave(file, action),
    }
}

/// Adds what only the state files know. Where they differ from the cards, a crash may have cut them.
fn latest(project: &mut Project<'_, '_>, cast: &mut Cast, threads: Vec<Fields>) -> Result<()> {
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
        let (closed, touched) =
            (row.number(&["paidOffAt", "droppedAt"]), row.number(&["lastTouchedAt"]));
        let outcome = row.text(&["status"]).and_then(|status| status.parse::<Outcome>().ok());
        thread.closed =
            thread.closed.or(outcome.map(|outcome| (closed.or(touched).unwrap_or(0), outcome)));
        project.leave("threads.json", row);
    }
    let file = "characters.json";
    for mut person in project.json(file)?.objects("characters") {
        let (name, chapter) = (
            person.line(&["name"]).unwrap_or_default(),
            person.number(&["lastUpdatedAt"]).unwrap_or(0),
        );
        let (known, mut new, mut differing) =
            (cast.get(&name).cloned().unwrap_or_default(), Fields::default(), Fields::default());
        for (field, value) in person.entries() {
            match known.get(&field) {
                // `emotionalState` starts as the description.
                _ if known.values().any(|own| *own == value) => {}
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
        project.leave(file, json!({ name: [Value::from(new), Value::from(differing)] }));
    }
    Ok(())
}

fn style(project: &mut Project<'_, '_>, tone: Option<String>, language: Language) -> Result<()> {
    let file = "style-guide.json";
    let mut guide = project.json(file)?;
    let mut rhythm = guide.object("proseRhythm");
    let joined = |parts: Vec<Option<String>>| {
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join("\n"))
            .filter(|text| !text.is_empty())
    };
    let style = StyleGuide {
        viewpoint: joined(vec![guide.text(&["narrativeVoice"]), rhythm.text(&["interiorityMode"])]),
        tone: joined(vec![tone, guide.text(&["pacing"])]),
        sentences: joined(
            ["sentenceRhythm", "paragraphing", "emphasisBudget"]
                .map(|key| rhythm.text(&[key]))
                .into(),
        ),
        dialogue: joined(guide.texts("dialogueRules").into_iter().map(Some).collect()),
        description: guide.text(&["diction"]),
        avoid: Some([guide.texts("prohibitedPatterns"), rhythm.texts("antiPatterns")].concat())
            .filter(|list| !list.is_empty()),
        sample: guide.text(&["sampleParagraph"]),
    };
    if style != StyleGuide::default() {
        project.book.lore.documents.push((
            DocumentKey::Setting(StyleGuide::name(language)),
            style.write_into("", language),
        ));
    }
    guide.put("proseRhythm", rhythm);
    project.leave(file, guide);
    Ok(())
}

fn plans(project: &mut Project<'_, '_>, language: Language) -> Result<()> {
    let (file, mut ranges) =
        ("architecture/chapters.json", BTreeMap::<String, ChapterRange>::new());
    let labels = if language.is_chinese() {
        ["- 标题：", "- 视角：", "- 核心事件：", "- 必写情节：", "- 章末钩子：", "- 预估字数："]
    } else {
        ["- Title: ", "- POV: ", "- Core event: ", "- Must cover: ", "- Hook: ", "- Length: "]
    };
    for mut plan in project.json(file)?.objects("items") {
        let Some(number) = plan.number(&["chapterNumber"]) else {
            project.leave(file, plan);
            continue;
        };
        let (title, beats) = (
            plan.line(&["title"]),
            Some(plan.texts("requiredBeats").join("; ")).filter(|own| !own.is_empty()),
        );
        project.entitle(number, title.clone());
        let values = [
            title,
            plan.line(&["povCharacter"]),
            plan.line(&["summary"]),
            beats,
            plan.line(&["endHookFocus"]),
            plan.line(&["targetWords"]),
        ];
        let lines: Vec<_> = labels
            .iter()
            .zip(values)
            .filter_map(|(label, value)| Some(format!("{label}{}", value?)))
            .collect();
        project.book.lore.outlines.push((number, lines.join("\n")));
        let range = ranges
            .entry(plan.text(&["volumeId"]).unwrap_or_default())
            .or_insert(ChapterRange { first: number, last: number });
        *range = ChapterRange { first: range.first.min(number), last: range.last.max(number) };
        project.leave(file, plan.skip("requireRecap").clone());
    }
    let mut boards = HashMap::new();
    for mut own in project.json("architecture/volume-pacing.json")?.objects("items") {
        let turn = |event| Turn { event, chapter: None };
        let listed = |list: Vec<String>| Some(list).filter(|list| !list.is_empty());
        let board = Board {
            start: own.text(&["start"]),
            promise: own.text(&["promise"]),
            turns: listed(own.texts("keyTurns")).map(|turns| turns.into_iter().map(turn).collect()),
            midpoint: own.text(&["midpoint"]).map(turn),
            climax: own.text(&["climax"]).map(turn),
            payoffs: listed(own.texts("payoffs")),
            mysteries: listed(own.texts("lingeringMysteries")),
        };
        boards.insert(own.text(&["volumeId"]).unwrap_or_default(), Box::new(board));
    }
    let mut volumes: Vec<_> = project
        .json("architecture/volumes.json")?
        .objects("items")
        .into_iter()
        .map(|mut own| (own.number(&["order"]), own))
        .collect();
    volumes.sort_by_key(|(order, _)| *order);
    for (number, (_, mut volume)) in (1..).zip(volumes) {
        let id = volume.text(&["id"]).unwrap_or_default();
        project.division(Tier::Volume, number, volume.line(&["title"]), ranges.remove(&id)).board =
            boards.remove(&id);
        project
            .book
            .lore
            .documents
            .extend(volume.text(&["summary"]).map(|text| (DocumentKey::Volume(number), text)));
        project.leave("architecture/volumes.json", volume);
    }
    project.leave("architecture/volume-pacing.json", json!(boards));
    Ok(())
}
