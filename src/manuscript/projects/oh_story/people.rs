//! oh-story's people: their sheets, their latest state and their relationships.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::manuscript::Result;
use crate::manuscript::files::stem;
use crate::manuscript::projects::Project;
use crate::manuscript::projects::fields::Fields;
use crate::manuscript::projects::markdown::{chapters_in, labelled, rows, split_remark};
use crate::manuscript::projects::sheets::{rank_in, thing_by};
use crate::statements::is_spelled_as_name;
use crate::story::DocumentKey;

const STATE: &str = "追踪/角色状态.md";
const NAME: [&str; 3] = ["角色", "名称", "姓名"];

/// The files write one person's name in several ways, and tell namesakes apart by a remark.
#[derive(Default)]
struct Cast {
    /// Each name and alias, with the name on its card.
    known: BTreeMap<String, String>,
    /// For each name, the remarks that it comes with where people are listed.
    remarks: BTreeMap<String, BTreeSet<String>>,
}

impl Cast {
    fn list(&mut self, written: &str) {
        let (name, remark) = split_remark(written);
        self.remarks.entry(name.to_owned()).or_default().extend(remark.map(str::to_owned));
    }

    /// The name on the card of whomever `written` means, whether or not they have one yet.
    fn name(&self, written: &str) -> String {
        let (name, remark) = split_remark(written);
        if let Some(remark) =
            remark.filter(|_| self.remarks.get(name).is_some_and(|all| all.len() > 1))
        {
            // Brackets would be dropped as an aside.
            return format!("{name}#{remark}");
        }
        let parts =
            || name.split(['/', '·']).map(str::trim).filter(|part| part.chars().count() > 1);
        let exact = [name].into_iter().chain(parts()).find_map(|part| self.known.get(part));
        // 大眼·李 is 李大眼.
        let mut fuller = self.known.iter().filter(|(known, _)| {
            name.contains(['/', '·']) && parts().any(|part| known.ends_with(part))
        });
        exact.or(fuller.next().map(|(_, name)| name)).cloned().unwrap_or(name.to_owned())
    }

    /// Puts somebody on file. Namesakes each get the name that they share as an alias.
    fn add(&mut self, project: &mut Project<'_>, file: &str, written: &str) -> String {
        let name = self.name(written);
        if self.known.insert(name.clone(), name.clone()).is_none() {
            project.appears(0, file, &name);
            let shared = name.split_once('#').map(|(shared, _)| json!([shared]));
            project.set(0, file, &name, "aliases", shared.into());
        }
        let (written, _) = split_remark(written);
        for part in written.split(['/', '·']).map(str::trim).filter(|part| part.chars().count() > 1)
        {
            // 大眼/陈凡 has another name of his, but Mara·Voss has none.
            if !name.contains(part) && self.known.insert(part.to_owned(), name.clone()).is_none() {
                project.set(0, file, &name, "aliases", json!([part]));
            }
        }
        name
    }
}

pub fn read(project: &mut Project<'_>) -> Result<()> {
    let sheets = project.unread_files("设定/角色/", "md");
    let table = project.tables(STATE)?;
    let (states, mut cast) = (rows(&table), Cast::default());
    let listed = states.iter().filter_map(|(_, row)| row.clone().line(&NAME));
    for written in sheets.iter().map(|path| stem(path).to_owned()).chain(listed) {
        cast.list(&written);
    }
    for path in sheets {
        let text = project.text(path)?.unwrap_or_default();
        let name = cast.add(project, path, stem(path));
        project.design(path, &name, labelled(&text));
        let heading =
            text.lines().next().and_then(|line| line.strip_prefix("# ")).unwrap_or_default();
        for alias in heading
            .split('/')
            .map(str::trim)
            .filter(|it| heading.contains('/') && *it != stem(path))
        {
            cast.known.entry(alias.to_owned()).or_insert(name.clone());
            project.set(0, path, &name, "aliases", json!([alias]));
        }
        project.add_text(DocumentKey::Setting(stem(path).to_owned()), &text);
    }
    let mut situations = BTreeMap::new();
    for (heading, row) in states {
        state(project, &mut cast, heading, row, &mut situations);
    }
    for ((name, chapter), parts) in situations {
        project.set(chapter, STATE, &name, "situation", parts.join("；").into());
    }
    relationships(project, &mut cast)
}

/// Adds to `situations` how somebody is as of a chapter. One person may have several rows.
fn state(
    project: &mut Project<'_>,
    cast: &mut Cast,
    heading: &str,
    mut row: Fields,
    situations: &mut BTreeMap<(String, u32), Vec<String>>,
) {
    let whole = row.clone();
    let Some(written) = row.line(&NAME) else { return project.set_aside(STATE, whole) };
    let changed = chapters_in(&row.text(&["变化章节"]).unwrap_or_default());
    let changed = changed.iter().map(|range| range.last).max();
    let is_dated = changed.is_some_and(|chapter| project.has_reached(chapter));
    // A row with no chapter is as late as the file.
    let chapter = (is_dated || (changed.is_none() && project.recorded_until == 0))
        .then(|| project.at_or_before(changed.unwrap_or(u32::MAX)));
    let (now, change) = (row.line(&["当前状态", "状态"]), row.line(&["最新变化"]));
    project.set_aside(
        STATE,
        if chapter.is_some() { json!({ &written: Value::from(row) }) } else { whole.into() },
    );
    if let Some(kind) = thing_by(heading) {
        let note = json!({ "note": now.filter(|_| chapter.is_some()) });
        return project.term(chapter.unwrap_or(0), STATE, &written, Some(kind.to_string()), note);
    }
    let name = cast.add(project, STATE, &written);
    project.offer_lead(STATE, &name, heading);
    if let Some(chapter) = chapter {
        project.set(chapter, STATE, &name, "realm", now.as_deref().and_then(rank_in).into());
        let parts = now.into_iter().chain(change).map(|text| text.replace('·', "，"));
        situations.entry((name, chapter)).or_default().extend(parts);
    }
}

/// Only the kind of each is taken, since the other columns tell what is still to come. The file stays a setting.
fn relationships(project: &mut Project<'_>, cast: &mut Cast) -> Result<()> {
    let file = "设定/关系.md";
    let text = project.text(file)?.unwrap_or_default();
    for (_, mut row) in rows(&text) {
        let is_person = |written: &String| {
            let name = cast.name(written);
            cast.known.contains_key(&name) || is_spelled_as_name(&name)
        };
        let ends = ["角色A", "角色B"].map(|column| row.line(&[column]).filter(is_person));
        if let [Some(one), Some(other)] = ends {
            let (one, other) = (cast.add(project, file, &one), cast.add(project, file, &other));
            let bond = json!([{ "name": other, "dynamic": row.line(&["关系类型", "关系"]) }]);
            project.set(0, file, &one, "relationships", bond);
        }
    }
    project.add_text(DocumentKey::Setting("关系".to_owned()), &text);
    Ok(())
}
