//! What users see of the sample books, pinned. `cargo insta review` shows a change and accepts it;
//! so does `INSTA_UPDATE=always cargo test snapshots`, followed by `git diff`.

mod finding_ids;
mod pages;
mod replies;

use regex::Regex;
use tempfile::TempDir;

use crate::process::{Server, TOKEN, ctl, webnoveld};

/// A library with the sample book of that language, as `b`.
fn sample_library(language: &str) -> TempDir {
    let root = TempDir::new().unwrap();
    assert_eq!(ctl(root.path(), &["demo", "--language", language, "--book", "b"]).1, 0);
    root
}

/// Masks what depends on the clock. Hashes of records do, since a record holds its time.
fn without_clock(text: &str) -> String {
    let masks = [
        (r"20\d\d-\d\d-\d\d([T ][\d:.]+(Z| UTC)?)?", "[time]"),
        (r"(?m)^\d\d-\d\d$", "[day]"),
        (r#"(ticket|receipt|hash)(=|": ")[\w.-]+"#, "$1$2[hash]"),
        (r#"("micros": )\d+"#, "$1[duration]"),
        (r"[\d.]+ (ms|毫秒)", "[duration]"),
    ];
    masks.iter().fold(text.to_owned(), |text, (pattern, mask)| {
        Regex::new(pattern).unwrap().replace_all(&text, *mask).into_owned()
    })
}

#[track_caller]
fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!(
        { snapshot_path => "expected", prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!(name, text) }
    );
}

#[tokio::test]
async fn the_tool_list() {
    let root = TempDir::new().unwrap();
    let server = Server::start(&mut webnoveld(root.path()));
    let tools = crate::http::tools(&server, TOKEN).await;
    assert_snapshot("tools", &serde_json::to_string_pretty(&tools).unwrap());
}
