//! The calls and characters from an import of 1,000 chapters to the next chapter, and of a full catch-up.

use serde_json::{Value, json};

use crate::server::{Server, new_root};
use crate::{Result, importing, serial};

const CHAPTERS: usize = 1000;

/// Counts the Markdown replies, which are what a model in a conversation reads.
#[derive(Default)]
struct Tally {
    calls: usize,
    characters: usize,
}

impl Tally {
    async fn call(&mut self, server: &Server, tool: &str, arguments: Value) -> Result<()> {
        self.calls += 1;
        self.characters += server.read(tool, arguments).await?.1.chars().count();
        Ok(())
    }

    fn print(&self, until: &str) {
        println!("{until}: {} calls, {} characters read", self.calls, self.characters);
    }
}

pub async fn measure() -> Result<()> {
    let root = new_root()?;
    let server = Server::start(root.path())?;
    importing::upload(&server, serial::manuscript(CHAPTERS * 3000)).await?;
    write_on(&server).await?;
    catch_up(&server).await
}

async fn write_on(server: &Server) -> Result<()> {
    let mut tally = Tally::default();
    let cast = server.ask("query", json!({ "kind": "cast", "limit": 30 })).await?.1;
    let names =
        Vec::from_iter(cast["items"].as_array().into_iter().flatten().map(|it| &it["name"]));
    let placed = names.iter().map(|name| json!({ "name": name, "patch": { "location": "渡口" } }));
    let threads = json!({ "foreshadowing": { "planted": ["北边的灯", "断了的缆绳"] } });
    tally.call(server, "next", json!({})).await?;
    for record in [
        json!({ "deltas": { "characters": names } }),
        json!({ "deltas": { "characters": Vec::from_iter(placed) } }),
        json!({ "summary": "船到了渡口。", "deltas": threads }),
    ] {
        tally.call(server, "next", json!({ "action": "advance", "records": [record] })).await?;
    }
    tally.call(server, "next", json!({ "action": "advance", "step": "planning" })).await?;
    tally.print("to the brief");
    let (chapter, text) = (CHAPTERS + 1, serial::prose(CHAPTERS + 1, 3000));
    let draft = json!({ "action": "write_text", "chapter": chapter, "text": text });
    tally.call(server, "outline", draft).await?;
    tally.call(server, "next", json!({})).await?;
    tally.call(server, "commit", json!({ "chapter": chapter, "summary": "再往北。" })).await?;
    tally.print("to the commit");
    Ok(())
}

async fn catch_up(server: &Server) -> Result<()> {
    let mut tally = Tally::default();
    let mut arguments = json!({ "action": "redo", "step": "catch_up" });
    loop {
        tally.call(server, "next", arguments).await?;
        // A model reads the chapters' numbers in the reply, so this call is not counted.
        let step = server.ask("next", json!({})).await?.1;
        let Some(chapters) = step["chapters"].as_array() else { break };
        let records = chapters.iter().map(|at| json!({ "chapter": at, "summary": "行船。" }));
        arguments = json!({ "action": "advance", "records": Vec::from_iter(records) });
    }
    tally.print("a full catch-up");
    Ok(())
}
