//! The characters that a model sends and receives for one chapter, besides the chapter itself.

use serde_json::{Value, json};

use crate::server::{Server, new_root};
use crate::{Result, serial};

const MEASURED: [usize; 2] = [20, 1000];

pub async fn measure() -> Result<()> {
    let root = new_root()?;
    let server = Server::start(root.path())?;
    serial::begin(&server, "serial").await?;
    serial::write_settings(&server).await?;
    for number in 1..=MEASURED[1] {
        let outline = serial::outline(number);
        let outline = json!({ "action": "write_chapter", "chapter": number, "text": outline });
        server.call("outline", outline).await?;
        if MEASURED.contains(&number) {
            write_by_steps(&server, number).await?;
        } else {
            server.call("commit", serial::chapter(number)).await?;
        }
    }
    Ok(())
}

/// The four calls of a light book, with Markdown replies and one slip fixed.
async fn write_by_steps(server: &Server, number: usize) -> Result<()> {
    // The generated book has no volumes, so it is sent straight to the chapter.
    server.call("next", json!({ "action": "redo", "step": "write" })).await?;
    let mut commit = serial::chapter(number);
    let text = commit["text"].take();
    let text_length = text.to_string().chars().count();
    commit["edits"] = json!([{ "find": "次日清晨", "replace": "第二天一早" }]);
    let calls: [(&str, &str, Value); 4] = [
        ("brief", "next", json!({})),
        ("draft", "outline", json!({ "action": "write_text", "chapter": number, "text": text })),
        ("second reading", "next", json!({})),
        ("commit", "commit", commit),
    ];
    let mut total = 0;
    for (step, tool, arguments) in calls {
        let has_text = arguments["text"].is_string();
        let sent = arguments.to_string().chars().count() - if has_text { text_length } else { 0 };
        let received = server.read(tool, arguments).await?.1.chars().count();
        println!("chapter {number}, {step}: {sent} sent, {received} received");
        total += sent + received;
    }
    println!("chapter {number}: {total} characters besides its text");
    Ok(())
}
