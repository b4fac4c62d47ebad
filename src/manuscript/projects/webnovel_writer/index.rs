//! webnovel-writer's SQLite index: the only store of entities in a book that has no commits.

use std::collections::BTreeSet;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, MAIN_DB};
use serde_json::{Map, Value, json};

use super::entities::Entities;
use crate::manuscript::Result;
use crate::manuscript::projects::Project;
use crate::manuscript::projects::fields::Fields;
use crate::msg;

const FILE: &str = ".webnovel/index.db";
const TABLES: [&str; 6] =
    ["entities", "aliases", "state_changes", "relationships", "chapters", "appearances"];
const MAX_ROWS: usize = 200_000;
/// The bytes of the header that say whether a database has a write-ahead log.
const LOG_FLAGS: std::ops::Range<usize> = 18..20;

/// The rows of each table. The file is read in a copy, so that not even a journal is made beside it.
pub fn read(project: &mut Project<'_, '_>) -> Result<Fields> {
    if !project.unread.remove(FILE) {
        return Ok(Fields::default());
    }
    let mut bytes = project.files.read(FILE)?;
    bytes.get_mut(LOG_FLAGS).into_iter().for_each(|flags| flags.fill(1));
    let tables = tables(&bytes);
    project.book.notices.extend(tables.is_err().then(|| msg!("project-file-broken", file = FILE)));
    Ok(tables.unwrap_or_default())
}

fn tables(bytes: &[u8]) -> rusqlite::Result<Fields> {
    let (mut db, mut tables) = (Connection::open_in_memory()?, Fields::default());
    db.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON;")?;
    db.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), true)?;
    // A view or a computed column could run for ever, or make more than the file holds.
    let plain = "SELECT 1 FROM pragma_table_list WHERE name = ?1 AND type = 'table'
                 AND NOT EXISTS (SELECT 1 FROM pragma_table_xinfo(?1) WHERE hidden OR length(dflt_value) > 100)";
    for table in TABLES {
        if !db.prepare(plain)?.exists([table])? {
            continue;
        }
        let mut statement = db.prepare(&format!("SELECT * FROM {table} LIMIT {MAX_ROWS}"))?;
        let columns: Vec<String> = statement.column_names().take(20).map(str::to_owned).collect();
        let rows = statement.query_map([], |row| {
            let cell = |index| match row.get_ref(index) {
                Ok(ValueRef::Integer(number)) => number.into(),
                Ok(ValueRef::Text(text)) => String::from_utf8_lossy(text).into(),
                _ => Value::Null,
            };
            Ok(Value::Object(
                columns
                    .iter()
                    .enumerate()
                    .map(|(index, name)| (name.clone(), cell(index)))
                    .collect::<Map<_, _>>(),
            ))
        })?;
        tables.put(table, rows.collect::<rusqlite::Result<Vec<_>>>()?);
    }
    Ok(tables)
}

pub fn declare(
    project: &mut Project<'_, '_>,
    entities: &mut Entities,
    mut rows: Fields,
    committed: &BTreeSet<u32>,
) {
    let open: BTreeSet<u32> =
        project.chapters.keys().filter(|own| !committed.contains(own)).copied().collect();
    for row in rows.objects("entities") {
        if !entity(project, entities, row.clone(), committed) {
            project.leave(FILE, row);
        }
    }
    let mut of_no_file = Vec::new();
    let mut of_open = |table: &str| {
        let rows = rows.objects(table).into_iter();
        let mut rows: Vec<_> = rows
            .filter_map(|row| {
                let chapter = row.clone().number(&["chapter"]).unwrap_or(0);
                if open.contains(&chapter) {
                    return Some((chapter, row));
                }
                of_no_file.extend((!committed.contains(&chapter)).then(|| Value::from(row)));
                None
            })
            .collect();
        rows.sort_by_key(|(chapter, _)| *chapter);
        rows
    };
    for (chapter, mut row) in of_open("appearances") {
        row.text(&["entity_id"]).and_then(|id| entities.appear(project, chapter, FILE, &id, None));
    }
    for (chapter, mut row) in of_open("state_changes") {
        if let (Some(id), Some(field), Some(value)) =
            (row.text(&["entity_id"]), row.text(&["field"]), row.take("new_value"))
        {
            entities.change(project, chapter, FILE, &id, &field, value);
        }
    }
    for (chapter, row) in of_open("relationships") {
        if !entities.relate(project, chapter, FILE, None, row.clone()) {
            project.leave(FILE, row);
        }
    }
    for (chapter, mut row) in of_open("chapters") {
        project.entitle(chapter, row.line(&["title"]));
        project.declare(chapter, FILE, json!({ "summary": row.take("summary") }));
    }
    project.leave(FILE, of_no_file);
}

/// Returns false if part of the row is in no chapter, and no commit speaks for it.
fn entity(
    project: &mut Project<'_, '_>,
    entities: &mut Entities,
    mut row: Fields,
    committed: &BTreeSet<u32>,
) -> bool {
    let Some(id) = row.text(&["id"]) else { return false };
    let first = row.number(&["first_appearance"]).unwrap_or(0);
    let last = row.number(&["last_appearance"]).unwrap_or(u32::MAX);
    let (has_start, latest) = (project.at_or_before(first) == first, project.at_or_before(last));
    if has_start && !committed.contains(&first) {
        entities.appear(project, first, FILE, &id, row.take("desc"));
    }
    let Some(current) = row.text(&["current_json"]) else { return has_start };
    let Ok(current) = serde_json::from_str::<Value>(&current).map(Fields::from) else {
        return false;
    };
    if latest < first || committed.contains(&latest) {
        return has_start && (committed.contains(&last) || current.is_empty());
    }
    current
        .entries()
        .for_each(|(field, value)| entities.change(project, latest, FILE, &id, &field, value));
    has_start
}
