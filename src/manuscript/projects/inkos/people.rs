//! InkOS's people: their sheets, the matrix, and the lead's state.

use serde_json::{Value, json};

use crate::manuscript::Result;
use crate::manuscript::files::stem;
use crate::manuscript::projects::Project;
use crate::manuscript::projects::fields::Fields;
use crate::manuscript::projects::markdown::{bare, items, labelled, rows, sections, split_remark};
use crate::manuscript::projects::sheets::{rank_in, thing_by};
use crate::story::DocumentKey;

/// Each field of the lead's card, with the rows of the state that have it.
const STATE: [(&str, &[&str]); 3] = [
    ("location", &["当前位置", "CurrentLocation", "Current Location"]),
    ("goal", &["当前目标", "CurrentGoal", "Current Goal"]),
    ("situation", &["主角状态", "ProtagonistState", "Protagonist State"]),
];

const STATE_FILE: &str = "story/current_state.md";
const MATRIX: &str = "story/character_matrix.md";

/// The lead's state, and its chapter. That is `None` if there is no state, or its chapter has no file.
pub fn state(project: &mut Project<'_>) -> Result<(Option<u32>, Fields)> {
    let mut file = project.json("story/state/current_state.json")?;
    let table = project.tables(STATE_FILE)?;
    let mut state = Fields::default();
    for (_, row) in rows(&table) {
        let mut cells = row.entries().map(|(_, cell)| cell);
        if let (Some(Value::String(label)), Some(value)) = (cells.next(), cells.next()) {
            state.put(&label, value);
        }
    }
    for mut fact in file.objects("facts") {
        if let (Some(label), None) =
            (fact.text(&["predicate"]), fact.number(&["validUntilChapter"]))
        {
            state.put(&label, fact.take("object"));
        }
    }
    let in_table = state.number(&["当前章节", "Current Chapter"]);
    let chapter = file.number(&["chapter"]).or(in_table).unwrap_or(project.last_chapter());
    let is_usable = project.has_reached(chapter) && !state.is_empty();
    Ok((is_usable.then(|| project.at_or_before(chapter)), state))
}

/// Returns everybody's name. How they stand is declared only if it has a `chapter`.
pub fn read(project: &mut Project<'_>, chapter: Option<u32>, state: Fields) -> Result<Vec<String>> {
    let mut cast = sheets(project)?;
    let matrix = project.text(MATRIX)?.unwrap_or_default();
    let mut people = sections(&matrix, |level, _| level == 2).0;
    people.retain(|section| {
        let mut fields = labelled(section.text);
        // The model lists clues and places here too.
        let Some(kind) = fields.clone().text(&["定位"]).and_then(|part| thing_by(&part)) else {
            return !fields.is_empty();
        };
        let note = json!({ "note": fields.line(&["标签"]) });
        project.term(
            chapter.unwrap_or(0),
            MATRIX,
            name_in(section.heading),
            Some(kind.to_string()),
            note,
        );
        false
    });
    // It has more than fits on a card.
    project.set_aside_unless_blank(MATRIX, &matrix);
    cast.extend(people.iter().map(|section| name_in(section.heading).to_owned()));
    for section in &people {
        let (name, fields) = (name_in(section.heading), labelled(section.text));
        project.design(MATRIX, name, fields.clone());
        if let Some(chapter) = chapter {
            standing(project, chapter, name, fields, &cast);
        }
    }
    match chapter.zip(project.lead.clone()) {
        Some((chapter, lead)) => lead_state(project, chapter, &lead, state),
        None => project.set_aside(STATE_FILE, state),
    }
    Ok(cast)
}

fn name_in(text: &str) -> &str {
    bare(text).trim_matches(['‘', '’', '“', '”'])
}

/// Each becomes a card and a setting. One person may have a sheet in each tier.
fn sheets(project: &mut Project<'_>) -> Result<Vec<String>> {
    let mut cast = Vec::new();
    for path in project.unread_files("story/roles/", "md") {
        let (name, text) = (bare(stem(path)), project.text(path)?.unwrap_or_default());
        // A sheet that was given up has another heading.
        if text.lines().next().is_some_and(|line| line.starts_with('#') && !line.contains(name)) {
            project.set_aside_text(path, text);
            continue;
        }
        project.design(path, name, labelled(&text));
        project.add_text(DocumentKey::Setting(stem(path).to_owned()), &text);
        cast.push(name.to_owned());
    }
    Ok(cast)
}

fn standing(
    project: &mut Project<'_>,
    chapter: u32,
    name: &str,
    mut fields: Fields,
    cast: &[String],
) {
    project.set(chapter, MATRIX, name, "situation", fields.line(&["当前", "Current"]).into());
    for bond in items(&fields.text(&["关系", "Relationships"]).unwrap_or_default()) {
        let (other, how) = split_remark(bond);
        // The chapter that ends the remark is bookkeeping.
        let how = how.unwrap_or_default().split('/').filter(|part| !part.trim().starts_with("Ch"));
        if cast.iter().any(|known| known == name_in(other)) {
            let bond =
                json!([{ "name": name_in(other), "dynamic": Vec::from_iter(how).join("/") }]);
            project.set(chapter, MATRIX, name, "relationships", bond);
        }
    }
    // As secrets, these summaries would have the gate warn of leaks that are none.
    for label in ["已知", "未知", "Known", "Unknown"] {
        project.set(chapter, MATRIX, name, label, fields.line(&[label]).into());
    }
}

fn lead_state(project: &mut Project<'_>, chapter: u32, lead: &str, mut state: Fields) {
    for (field, labels) in STATE {
        let value = state.line(labels);
        let rank = value.as_deref().filter(|_| field == "situation").and_then(rank_in);
        project.set(chapter, STATE_FILE, lead, "realm", rank.into());
        project.set(chapter, STATE_FILE, lead, field, value.into());
    }
    for (label, value) in state.entries() {
        project.set(chapter, STATE_FILE, lead, &label, value);
    }
}
