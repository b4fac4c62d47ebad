//! SQLite FTS5 over the same passages and terms, called in this process: no round trip is counted.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::Connection;
use webnoveld::store::search::{Analyzer, passages};

use super::Result;

pub struct Fts5(Connection);

fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    Analyzer { exact_script: false }.terms(text, |term| terms.push(term.text.to_owned()));
    terms
}

impl Fts5 {
    pub fn create(path: &Path) -> Result<Self> {
        let db = Connection::open(path)?;
        db.execute_batch(
            "PRAGMA synchronous = OFF; PRAGMA cache_size = -65536;
             CREATE VIRTUAL TABLE passages USING fts5(terms, content = '', tokenize = \"ascii tokenchars '_'\")",
        )?;
        Ok(Self(db))
    }

    pub fn add(&self, text: &str) -> Result<()> {
        let transaction = self.0.unchecked_transaction()?;
        for span in passages(text) {
            self.0.execute("INSERT INTO passages VALUES (?)", [terms(&text[span]).join(" ")])?;
        }
        Ok(transaction.commit()?)
    }

    pub fn optimize(&self) -> Result<()> {
        Ok(self.0.execute_batch("INSERT INTO passages (passages) VALUES ('optimize')")?)
    }

    /// The ten best passages, without their text.
    pub fn search(&self, query: &str) -> Result<Duration> {
        let started = Instant::now();
        let any = format!("\"{}\"", terms(query).join("\" OR \""));
        let mut statement =
            self.0.prepare_cached("SELECT rowid FROM passages(?) ORDER BY rank LIMIT 10")?;
        let found = statement.query_map([any], |row| row.get(0))?;
        if found.collect::<rusqlite::Result<Vec<i64>>>()?.is_empty() {
            return Err(format!("FTS5 found nothing for {query}").into());
        }
        Ok(started.elapsed())
    }
}
