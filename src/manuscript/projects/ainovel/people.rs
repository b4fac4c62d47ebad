//! ainovel-cli's people. One may go by a name with and without a remark in brackets.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::entries;
use super::plans::{Arcs, style};
use crate::manuscript::projects::Project;
use crate::manuscript::projects::markdown::{bare, chapters_in, labelled, sections, split_remark};
use crate::manuscript::projects::sheets::rank_in;
use crate::manuscript::{Result, has_word};
use crate::story::DocumentKey;
use crate::text::name_key;

/// The model makes the fields up. Those with one of these in their name may give a rank.
const ABOUT_RANK: [&str; 7] = ["境界", "修为", "修炼", "等级", "实力", "realm", "power"];
/// The fields that a card has too.
const ON_CARD: &str = "location status goal 位置 地点 状态 生死 伤势 身份";

pub fn read(project: &mut Project<'_>, arcs: &Arcs) -> Result<()> {
    let file = "characters.md";
    let text = project.text(file)?.unwrap_or_default();
    for section in sections(&text, |level, _| level == 2).0 {
        let (name, part) = (bare(section.heading), split_remark(section.heading).1);
        let mut sheet = labelled(section.body());
        sheet.put("定位", part);
        project.design(file, name, sheet);
    }
    project.add_text(DocumentKey::Setting("角色档案".to_owned()), &text);
    for (name, voice) in style(project)? {
        project.set(0, "meta/style_rules.json", bare(&name), "voice", voice.into());
    }
    changes(project)?;
    snapshots(project, arcs)?;
    let file = "relationship_state.md";
    for (pair, text) in entries(project, file)? {
        let (dynamic, when) = split_remark(&text);
        let chapter = when.and_then(|when| chapters_in(when).pop()).map(|range| range.last);
        let dynamic = if chapter.is_some() { dynamic } else { &text };
        let chapter = chapter.unwrap_or(project.last_chapter());
        match pair.split_once('↔').filter(|_| project.has_reached(chapter)) {
            Some((one, other)) => {
                let bond = json!([{ "name": bare(other), "dynamic": dynamic }]);
                project.set(project.at_or_before(chapter), file, bare(one), "relationships", bond);
            }
            None => project.set_aside_text(file, format!("{pair}: {text}")),
        }
    }
    Ok(())
}

/// A made-up field would stay on the card for good, so a chapter's together replace those before.
fn changes(project: &mut Project<'_>) -> Result<()> {
    let file = "meta/state_changes.json";
    let mut situations = BTreeMap::<_, Vec<String>>::new();
    for mut row in project.json(file)?.objects("items") {
        let whole = row.clone();
        let chapter = row.number(&["chapter"]).filter(|chapter| project.has_reached(*chapter));
        let (Some(chapter), Some(name), Some(field), Some(value)) =
            (chapter, row.line(&["entity"]), row.line(&["field"]), row.line(&["new_value"]))
        else {
            project.set_aside(file, whole);
            continue;
        };
        let (chapter, name) = (project.at_or_before(chapter), bare(&name));
        project.set_aside(file, json!({ format!("{chapter} {name} {field}"): row.take("reason") }));
        if ABOUT_RANK.iter().any(|word| field.contains(word)) {
            project.set(chapter, file, name, "realm", rank_in(&value).into());
        }
        if has_word(ON_CARD, &name_key(&field)) {
            project.set(chapter, file, name, &field, value.into());
        } else {
            situations
                .entry((chapter, name.to_owned()))
                .or_default()
                .push(format!("{field}：{value}"));
        }
    }
    for ((chapter, name), parts) in situations {
        project.set(chapter, file, &name, "situation", parts.join("；").into());
    }
    Ok(())
}

fn snapshots(project: &mut Project<'_>, arcs: &Arcs) -> Result<()> {
    for file in project.unread_files("meta/snapshots/", "json") {
        for mut row in project.json(file)?.objects("items") {
            let whole = row.clone();
            let arc = row.number(&["volume"]).zip(row.number(&["arc"]));
            let chapter = arc.and_then(|arc| arcs.get(&arc).copied());
            let chapter = chapter.filter(|chapter| project.has_reached(*chapter));
            let Some((chapter, name)) = chapter.zip(row.line(&["name"])) else {
                project.set_aside(file, whole);
                continue;
            };
            let (chapter, name) = (project.at_or_before(chapter), bare(&name));
            let power = row.line(&["power"]);
            project.set(chapter, file, name, "realm", power.as_deref().and_then(rank_in).into());
            project.set(chapter, file, name, "situation", row.line(&["status"]).into());
            project.set(chapter, file, name, "motivation", row.line(&["motivation"]).into());
            row.put("power", power);
            project.set_aside(file, json!({ name: Value::from(row) }));
        }
    }
    Ok(())
}
