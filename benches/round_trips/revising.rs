//! Changes to chapter 10 of a long book, each undone before the next.

use std::time::Duration;

use serde_json::{Value, json};

use crate::server::Server;
use crate::times::print_rounds;
use crate::{Result, serial};

const ROUNDS: usize = 9;

/// The preview, and the call that applies it.
async fn revise(server: &Server, mut arguments: Value) -> Result<[Duration; 2]> {
    let (previewing, preview) = server.ask("revise", arguments.clone()).await?;
    arguments["ticket"] = preview["ticket"].clone();
    Ok([previewing, server.ask("revise", arguments).await?.0])
}

pub async fn measure(server: &Server) -> Result<()> {
    let (mut rounds, mut findings, undo) = (Vec::new(), 0, json!({ "action": "undo" }));
    for round in 0..ROUNDS {
        // Each is in about one chapter of two hundred.
        let death = json!({ "name": serial::name(220 + round), "patch": { "status": "dead" } });
        let (dying, reply) = server
            .ask("commit", json!({ "chapter": 10, "deltas": { "characters": [death] } }))
            .await?;
        findings += reply["impactTotal"].as_u64().ok_or("no impact")?;
        revise(server, undo.clone()).await?;
        let [previewing, inserting] =
            revise(server, json!({ "action": "insert", "chapter": 10 })).await?;
        let [_, undoing] = revise(server, undo.clone()).await?;
        rounds.push([
            ("a death, with impact", dying),
            ("insert, preview", previewing),
            ("insert", inserting),
            ("undo of the insert", undoing),
        ]);
    }
    print_rounds("in chapter 10", &rounds);
    println!("findings in each impact: {}", findings / ROUNDS as u64);
    Ok(())
}
