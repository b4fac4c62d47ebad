//! Each action of `revise`, and forking.

mod conflicts;
mod copies;
mod evidence;
mod locks;
mod order;
mod restoring;
mod wording;

use std::fs;

use serde_json::{Value, json};

use crate::fixture::{Fixture, column, patch};

/// Chapters 1-3 and 6, each with an outline, in two volumes.
fn serial() -> Fixture {
    let fixture = Fixture::new();
    for (number, title) in [(1, "甲"), (2, "乙"), (3, "丙"), (6, "己")] {
        fixture.ok(
            "outline",
            json!({ "action": "write_chapter", "chapter": number, "text": format!("纲{title}") }),
        );
        fixture.write(number, &format!("沈砚到了{title}地。"), json!({ "title": title, "force": true, "deltas": patch("沈砚", json!({ "location": title })) }));
    }
    for (volume, range) in [(1, "1-2"), (2, "3-9")] {
        fixture.ok(
            "outline",
            json!({ "action": "write_volume", "volume": volume, "chapterRange": range }),
        );
    }
    fixture.ok(
        "commit",
        json!({ "chapter": 1, "deltas": {
        "foreshadowing": { "planted": [{ "name": "玉佩", "plannedPayoff": 3 }] },
        "secrets": [{ "fact": "沈砚是太子", "tells": ["沈砚 太子"], "revealAt": 8 }],
    } }),
    );
    fixture
}

impl Fixture {
    fn items(&self, kind: &str) -> Value {
        self.ok("query", json!({ "kind": kind }))["items"].take()
    }

    fn outline(&self, chapter: u32) -> Value {
        self.ok("outline", json!({ "action": "read", "scope": "chapter", "chapter": chapter }))["text"].take()
    }

    /// Volume ranges, the due chapter and the chapter of the reveal.
    fn dates(&self) -> Value {
        let volumes =
            column(&self.ok("status", json!({ "structure": "full" }))["volumes"], "range");
        json!([
            column(&volumes, "first"),
            column(&volumes, "last"),
            self.items("foreshadowing")[0]["plannedPayoff"],
            self.items("knowledge")[0]["revealAt"]
        ])
    }

    /// All that a reader of the book can see, but for revision numbers.
    fn state(&self) -> Value {
        let files = ["正文", "大纲/章纲"].map(|folder| {
            self.files(folder)
                .into_iter()
                .map(|name| (fs::read_to_string(self.path(folder).join(&name)).unwrap(), name))
                .collect::<Vec<_>>()
        });
        let ledgers = ["character", "foreshadowing", "knowledge"].map(|kind| self.items(kind));
        json!([files, self.dates(), self.ok("status", json!({})), ledgers])
    }
}
