//! webnovel-writer's SQLite index: the only store of entities in a book that has no commits.

use std::collections::BTreeSet;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, MAIN_DB};
use serde_json::{Value, json};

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

/// The rows of each table. It reads a copy in memory, so that no journal appears beside the file.
pub fn read(project: &mut Project<'_>) -> Result<Fields> {
    if !project.unread.remove(FILE) {
        return Ok(Fields::default());
    }
    let mut bytes = project.files.read(FILE)?;
    if let Some(flags) = bytes.get_mut(LOG_FLAGS) {
        flags.fill(1);
    }
    let tables = tables(&bytes);
    project.book.notices.extend(tables.is_err().then(|| msg!("project-file-broken", file = FILE)));
    Ok(tables.unwrap_or_default())
}

fn tables(bytes: &[u8]) -> rusqlite::Result<Fields> {
    let mut db = Connection::open_in_memory()?;
    let mut tables = Fields::default();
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
            Ok(Value::Object(columns.iter().cloned().zip((0_usize..).map(cell)).collect()))
        })?;
        tables.put(table, rows.collect::<rusqlite::Result<Vec<_>>>()?);
    }
    Ok(tables)
}

pub fn declare(
    project: &mut Project<'_>,
    entities: &mut Entities,
    mut rows: Fields,
    committed: &BTreeSet<u32>,
) {
    let uncommitted: BTreeSet<u32> =
        project.chapters.keys().filter(|number| !committed.contains(number)).copied().collect();
    for row in rows.objects("entities") {
        if !entity(project, entities, row.clone(), committed) {
            project.set_aside(FILE, row);
        }
    }
    let mut orphans = Vec::new();
    let mut uncommitted_rows = |table: &str| {
        let mut kept = Vec::new();
        for row in rows.objects(table) {
            let chapter = row.clone().number(&["chapter"]).unwrap_or(0);
            if uncommitted.contains(&chapter) {
                kept.push((chapter, row));
            } else if !committed.contains(&chapter) {
                orphans.push(Value::from(row));
            }
        }
        kept.sort_by_key(|(chapter, _)| *chapter);
        kept
    };
    for (chapter, mut row) in uncommitted_rows("appearances") {
        row.text(&["entity_id"]).and_then(|id| entities.appear(project, chapter, FILE, &id, None));
    }
    for (chapter, mut row) in uncommitted_rows("state_changes") {
        if let (Some(id), Some(field), Some(value)) =
            (row.text(&["entity_id"]), row.text(&["field"]), row.take("new_value"))
        {
            entities.change(project, chapter, FILE, &id, &field, value);
        }
    }
    for (chapter, row) in uncommitted_rows("relationships") {
        if !entities.relate(project, chapter, FILE, None, row.clone()) {
            project.set_aside(FILE, row);
        }
    }
    for (chapter, mut row) in uncommitted_rows("chapters") {
        project.fill_title(chapter, row.line(&["title"]));
        project.declare(chapter, FILE, json!({ "summary": row.take("summary") }));
    }
    project.set_aside(FILE, orphans);
}

/// Returns false if part of the row belongs to no chapter, and no commit covers it.
fn entity(
    project: &mut Project<'_>,
    entities: &mut Entities,
    mut row: Fields,
    committed: &BTreeSet<u32>,
) -> bool {
    let Some(id) = row.text(&["id"]) else { return false };
    let first = row.number(&["first_appearance"]).unwrap_or(0);
    let last = row.number(&["last_appearance"]).unwrap_or(u32::MAX);
    let has_start = project.at_or_before(first) == first;
    let latest = project.at_or_before(last);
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
    for (field, value) in current.entries() {
        entities.change(project, latest, FILE, &id, &field, value);
    }
    has_start
}
