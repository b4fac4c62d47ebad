//! The facts of webnovel-writer's commits.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::entities::{Entities, is_relationship};
use crate::manuscript::Result;
use crate::manuscript::files::first_few;
use crate::manuscript::projects::fields::Fields;
use crate::manuscript::projects::{Project, number_in};
use crate::msg;
use crate::story::Outcome;

/// Since 6.2 these are under `extraction_result`. Before, they were at the top of the file.
const FACTS: [&str; 8] = [
    "summary_text",
    "dominant_strand",
    "chapter_meta",
    "entity_deltas",
    "state_deltas",
    "entities_appeared",
    "scenes",
    "accepted_events",
];

#[derive(Default)]
pub struct Commits<'p> {
    /// Each with its chapter, its file and its facts.
    pub accepted: Vec<(u32, &'p str, Fields)>,
    pub rejected: BTreeSet<u32>,
}

pub fn read<'p>(project: &mut Project<'p>) -> Result<Commits<'p>> {
    let (mut commits, mut unknown) = (Commits::default(), Vec::new());
    for file in project.unread_files(".story-system/commits/", "json") {
        let Some(whole) = project.json_with_blanks(file)? else { continue };
        let has_facts = |holder: &Value| FACTS.iter().any(|key| holder.get(key).is_some());
        let extracted = &whole["extraction_result"];
        let is_known = has_facts(&whole) || has_facts(extracted) || *extracted == json!({});
        let mut commit = Fields::from(whole);
        let Some(chapter) = number_in(file).filter(|_| is_known) else {
            unknown.push(file);
            project.set_aside(file, commit);
            continue;
        };
        let mut facts = commit.object("extraction_result");
        for key in FACTS {
            let value = facts.take(key).or(commit.take(key));
            facts.put(key, value);
        }
        if commit.object("meta").text(&["status"]).is_some_and(|status| status == "rejected") {
            commits.rejected.insert(chapter);
            project.set_aside(file, facts);
        } else if project.chapters.contains_key(&chapter) {
            commits.accepted.push((chapter, file, facts));
        } else {
            project.set_aside(file, facts);
        }
    }
    if !unknown.is_empty() {
        let files = first_few(&unknown);
        let notice = msg!("project-commits-unknown", count = unknown.len(), files = files);
        project.book.notices.push(notice);
    }
    Ok(commits)
}

struct Commit<'c, 'p> {
    project: &'c mut Project<'p>,
    entities: &'c mut Entities,
    chapter: u32,
    file: &'c str,
}

pub fn declare(
    project: &mut Project<'_>,
    entities: &mut Entities,
    chapter: u32,
    file: &str,
    mut facts: Fields,
) {
    let mut meta = facts.object("chapter_meta");
    project.fill_title(chapter, meta.line(&["title"]));
    let (summary, strand) = (meta.take("summary"), meta.take("strand"));
    project.declare(chapter, file, json!({ "summary": facts.take("summary_text").or(summary) }));
    project.declare(chapter, file, json!({ "strand": facts.take("dominant_strand").or(strand) }));
    for mut scene in facts.objects("scenes") {
        let event = json!({ "location": scene.take("location"), "event": scene.take("summary") });
        project.delta(chapter, file, "timeline", json!([event]));
    }
    let mut commit = Commit { project, entities, chapter, file };
    commit.each(facts.objects("entity_deltas"), Commit::entity);
    commit.each(facts.objects("entities_appeared"), Commit::entity);
    // A state delta outranks an event on the same field, and so is declared after it.
    commit.each(facts.objects("accepted_events"), Commit::event);
    commit.each(facts.objects("state_deltas"), |commit, row| commit.change(None, None, row));
    facts.put("chapter_meta", meta.without("word_count characters"));
    project.set_aside(file, facts);
}

impl Commit<'_, '_> {
    /// A row for which `read` returns `None` goes to the note.
    fn each(&mut self, rows: Vec<Fields>, read: impl Fn(&mut Self, Fields) -> Option<()>) {
        for row in rows {
            if read(self, row.clone()).is_none() {
                self.project.set_aside(self.file, row);
            }
        }
    }

    fn entity(&mut self, mut row: Fields) -> Option<()> {
        let Self { project, entities, chapter, file } = self;
        if is_relationship(&row) {
            return entities.relate(project, *chapter, file, None, row).then_some(());
        }
        let id = row.text(&["entity_id", "id", "name"])?;
        let note = row.take("desc").or(row.object("payload").value(&["desc", "description"]));
        entities.appear(project, *chapter, file, &id, note);
        for (field, value) in row.object("current").entries() {
            entities.change(project, *chapter, file, &id, &field, value);
        }
        Some(())
    }

    fn change(
        &mut self,
        subject: Option<String>,
        default_field: Option<&str>,
        mut row: Fields,
    ) -> Option<()> {
        let id = row.text(&["entity_id"]).or(subject)?;
        let field = row.text(&["field", "field_path"]).or(default_field.map(str::to_owned))?;
        let value = row.value(&["new", "to", "new_value", "new_state"])?;
        self.entities.change(self.project, self.chapter, self.file, &id, &field, value);
        Some(())
    }

    fn event(&mut self, mut event: Fields) -> Option<()> {
        let (subject, mut payload) = (event.text(&["subject"]), event.object("payload"));
        let (chapter, file) = (self.chapter, self.file);
        let kind = event.text(&["event_type"])?;
        match kind.as_str() {
            "character_state_changed" => return self.change(subject, None, payload),
            "power_breakthrough" => return self.change(subject, Some("realm"), payload),
            "relationship_changed" => {
                let is_read = self.entities.relate(self.project, chapter, file, subject, payload);
                return is_read.then_some(());
            }
            "artifact_obtained" => {
                let id = payload.text(&["artifact_id", "entity_id", "id"]).or(subject);
                let name = payload.line(&["name"]).or(id.map(|id| self.entities.name(&id)))?;
                let owner = payload.text(&["owner", "holder"])?;
                self.entities.change(self.project, chapter, file, &owner, "gain", json!([name]));
            }
            "world_rule_revealed" => {
                let keys = ["rule_content", "proposed_value", "rule", "base_value", "description"];
                let rule = payload.line(&keys)?;
                self.project.delta(chapter, file, "world", json!({ "rules": [rule] }));
            }
            "open_loop_created" | "promise_created" => {
                let name = payload.line(&["content", "description", "unanswered_question"])?;
                let thread = self.project.threads.plant(&name, subject.as_deref(), chapter);
                thread.set("type", (kind == "promise_created").then_some("cheque"));
                thread.set("plannedPayoff", payload.number(&["expected_payoff", "loop_deadline"]));
                thread.set("note", payload.text(&["expected_payoff", "loop_deadline"]));
            }
            "open_loop_closed" | "promise_paid_off" => {
                let name = payload.line(&["content", "description"]);
                // If the subject is a person, it does not say which of their threads is meant.
                let subject = subject.filter(|id| !self.entities.is_known(id));
                self.project.threads.find(name.as_deref(), subject.as_deref())?.closed =
                    Some((chapter, Outcome::Paid));
            }
            _ => return None,
        }
        Some(())
    }
}
