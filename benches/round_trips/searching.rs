//! Searches that find nothing or look at an earlier chapter, and the FTS5 baseline.

use std::path::Path;

use serde_json::{Value, json};

use crate::baseline::Fts5;
use crate::everyday::SAMPLES;
use crate::server::Server;
use crate::times::print_row;
use crate::{Result, serial};

pub fn search(query: &str) -> Value {
    json!({ "kind": "search", "query": query })
}

pub async fn measure(server: &Server, chapters: usize) -> Result<()> {
    let (mut missing, mut earlier) = (Vec::new(), Vec::new());
    for _ in 0..11 {
        missing.push(server.call("query", search("鸬鹚")).await?);
    }
    // Each follows a search of the present, so the cards are rewound every time.
    for round in 0..11 {
        let mut arguments = search(&serial::queries(round)[0]);
        server.call("query", arguments.clone()).await?;
        arguments["asOf"] = (chapters / 2 + round).into();
        earlier.push(server.call("query", arguments).await?);
    }
    print_row("search, nothing found", missing);
    print_row("search, as of earlier", earlier);
    Ok(())
}

/// Times FTS5 on the same text and queries as the everyday rounds.
pub fn measure_baseline(root: &Path, chapters: usize) -> Result<()> {
    let baseline = Fts5::create(&root.join("baseline.sqlite"))?;
    for number in 1..=chapters + SAMPLES / 2 {
        baseline.add(serial::chapter(number)["text"].as_str().ok_or("no text")?)?;
        baseline.add(&serial::outline(number))?;
    }
    baseline.optimize()?;
    for (kind, name) in ["FTS5, name and word", "FTS5, common clause"].into_iter().enumerate() {
        let numbers = chapters + 1..=chapters + SAMPLES;
        let times = numbers.map(|number| baseline.search(&serial::queries(number)[kind]));
        print_row(name, times.collect::<Result<Vec<_>>>()?);
    }
    Ok(())
}
