//! No reply gives a hidden secret away: every tool and action, in each language and form.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::fixture::{Fixture, QUERY_KINDS, assert_mentions};
use crate::process::{Server, TOKEN, webnoveld};
use crate::prompts::rpc;

/// A book in which `word` is used only where it gives the secret away about `who`.
struct Plot {
    language: &'static str,
    lead: &'static str,
    who: &'static str,
    word: &'static str,
    fact: &'static str,
    /// The secret in other words.
    told: &'static str,
    /// The same, with no name.
    hinted: &'static str,
    prose: &'static str,
}

const PLOTS: [Plot; 2] = [
    Plot {
        language: "zh-Hans",
        lead: "沈砚",
        who: "城主",
        word: "内奸",
        fact: "城主是内奸",
        told: "内奸正是城主。",
        hinted: "他是内奸。",
        prose: "城主在渡口设宴，沈砚没有去。",
    },
    Plot {
        language: "en",
        lead: "Mara",
        who: "Hale",
        word: "turncoat",
        fact: "Hale is the turncoat",
        told: "The turncoat was Hale all along.",
        hinted: "He is a turncoat.",
        prose: "Hale gave a feast at the ferry, and Mara stayed away.",
    },
];

impl Plot {
    fn secret(&self) -> Value {
        json!({ "fact": self.fact, "hidden": true, "revealAt": 80, "knownBy": [self.who] })
    }

    fn cast(&self) -> Value {
        let patch = json!({
            "role": self.word, "aliases": [format!("{} {}", self.who, self.word)],
            "past": self.hinted, self.word: true, "traits": { "description": self.word },
        });
        let bond = json!({ "relationships": [{ "name": self.who, "dynamic": self.word }] });
        json!([{ "name": self.who, "patch": patch }, { "name": self.lead, "patch": bond }])
    }

    fn book(&self) -> Fixture {
        let (fixture, Self { who, word, told, hinted, .. }) = (Fixture::empty(), self);
        fixture.ok("init", json!({ "bookId": "b", "language": self.language, "logline": told }));
        let canon = json!({
            "protagonist": { "name": self.lead },
            "characters": self.cast(),
            "secrets": [self.secret()],
            "world": { "rules": [told] },
        });
        fixture.ok("commit", json!({ "chapter": 0, "deltas": canon }));
        let debt = json!({ "name": who, "realExplanation": hinted, "plannedPayoff": 2 });
        let deltas = json!({
            "timeline": [{ "location": who, "event": word }],
            "terms": [{ "name": format!("{who} II"), "note": hinted }],
            "quantities": [{ "owner": who, "name": word, "balance": 1 }],
            "foreshadowing": { "planted": [debt] },
        });
        fixture.write(1, self.prose, json!({ "title": who, "summary": told, "deltas": deltas }));
        fixture.plan(2, &format!("- cast: {who}\n- core event: {told}"));
        fixture.setting(who, hinted);
        fixture.setting(who, &format!("{hinted}\n{}", self.prose));
        let board = json!({ "promise": told, "climax": { "chapter": 2, "event": told } });
        for arguments in [
            json!({ "action": "write_master", "text": format!("# {who}\n{hinted}") }),
            json!({ "action": "write_note", "name": who, "text": hinted }),
            json!({ "action": "write_volume", "volume": 1, "chapterRange": "1-2", "title": who, "hook": told, "board": board, "text": told }),
        ] {
            fixture.ok("outline", arguments);
        }
        fixture.ok("memory", json!({ "action": "learn", "title": who, "content": hinted }));
        fixture
    }

    fn calls(&self) -> Vec<(&'static str, Value)> {
        let Self { who, lead, told, hinted, prose, .. } = self;
        let mut calls: Vec<_> = QUERY_KINDS.map(|kind| ("query", json!({ "kind": kind }))).into();
        let documents = [
            json!({ "scope": "master" }),
            json!({ "scope": "volume", "volume": 1 }),
            json!({ "scope": "chapter", "chapter": 2 }),
            json!({ "scope": "setting", "name": who }),
            json!({ "scope": "note", "name": who }),
        ];
        for document in documents {
            let with = |action: &str| {
                let mut arguments = document.clone();
                arguments["action"] = action.into();
                arguments
            };
            calls.push(("outline", with("read")));
            calls.extend(["revisions", "diff", "digest"].map(|action| ("history", with(action))));
        }
        calls.extend([
            ("query", json!({ "kind": "character", "name": who })),
            ("query", json!({ "kind": "character", "name": lead })),
            ("query", json!({ "kind": "chapter", "chapter": 0 })),
            ("query", json!({ "kind": "chapter", "chapter": 1 })),
            ("query", json!({ "kind": "search", "query": who })),
            ("history", json!({ "action": "revisions", "name": who, "revision": 1 })),
            ("status", json!({ "structure": "full" })),
            ("context", json!({ "pov": who })),
            ("context", json!({ "maxChars": 900 })),
            ("next", json!({ "mode": "characters" })),
            ("next", json!({ "mode": "outline" })),
            ("review", json!({ "chapter": 2, "plan": true })),
            ("review", json!({ "chapter": 2, "text": format!("{prose}{told}") })),
            ("commit", json!({ "chapter": 2, "text": prose, "deltas": { "knowledge": [{ "who": lead, "fact": self.fact, "mode": "use" }] } })),
            ("outline", json!({ "action": "write_card", "name": who, "card": { "fear": hinted } })),
            ("revise", json!({ "action": "replace_all", "find": who, "replace": format!("{who}!") })),
            ("revise", json!({ "action": "rename", "name": who, "to": "Voss" })),
            ("revise", json!({ "action": "delete", "chapter": 1 })),
            ("memory", json!({ "action": "learn", "title": who, "content": told })),
        ]);
        calls.extend(crate::isolation::calls().into_iter().map(|(tool, given, _)| (tool, given)));
        calls
    }

    fn leak_in<'r>(&self, reply: &'r str) -> Option<&'r str> {
        let at = reply.find(self.word)?;
        Some(&reply[reply.floor_char_boundary(at.saturating_sub(200))..at + self.word.len()])
    }
}

#[test]
fn no_call_gives_a_hidden_secret_away() {
    for (plot, json) in PLOTS.iter().flat_map(|plot| [(plot, false), (plot, true)]) {
        let (fixture, mut covering, mut leaks) = (plot.book(), BTreeSet::new(), Vec::new());
        for (tool, mut arguments) in plot.calls() {
            (arguments["bookId"], arguments["json"]) = ("b".into(), json.into());
            let reply = fixture.markdown(tool, arguments.clone());
            leaks.extend(plot.leak_in(&reply).map(|leak| format!("{tool} {arguments}: {leak}")));
            covering.extend(reply.contains('▇').then_some(tool));
        }
        assert!(leaks.is_empty(), "{leaks:#?}");
        for tool in ["query", "outline", "history", "status", "context", "next", "commit", "memory"]
        {
            assert!(covering.contains(tool), "{tool} was never near the secret");
        }
    }
}

#[test]
fn a_secret_stays_covered_in_the_reply_that_retracts_it_and_in_the_history() {
    for (plot, json) in PLOTS.iter().flat_map(|plot| [(plot, false), (plot, true)]) {
        let fixture = Fixture::empty();
        fixture.ok("init", json!({ "bookId": "b", "language": plot.language }));
        fixture.setting(plot.who, plot.told);
        fixture.setting(plot.who, plot.prose);
        let deltas = json!({ "characters": plot.cast(), "secrets": [plot.secret()] });
        fixture.write(1, plot.prose, json!({ "deltas": deltas }));
        for (tool, mut arguments) in [
            ("commit", json!({ "chapter": 1, "replaceFacts": true })),
            ("history", json!({ "action": "diff", "name": plot.who })),
            ("history", json!({ "action": "revisions", "name": plot.who, "revision": 1 })),
        ] {
            arguments["json"] = json.into();
            let reply = fixture.markdown(tool, arguments.clone());
            assert_eq!(plot.leak_in(&reply), None, "{arguments}");
            assert!(reply.contains('▇'), "{reply}");
        }
        let shown = json!({ "action": "diff", "name": plot.who, "spoilers": true });
        assert_mentions(&fixture.ok("history", shown), plot.word);
    }
}

#[test]
fn prose_comes_back_whole() {
    for plot in &PLOTS {
        let fixture = plot.book();
        fixture.write(2, plot.told, json!({}));
        assert_eq!(fixture.text(2)["text"], plot.told);
        let old = json!({ "action": "revisions", "chapter": 2, "revision": 1 });
        assert_eq!(fixture.ok("history", old)["text"], plot.told);
        fixture.ok("next", json!({ "action": "redo", "step": "revise", "chapter": 2 }));
        for json in [false, true] {
            assert!(fixture.markdown("next", json!({ "json": json })).contains(plot.told));
        }
    }
}

#[tokio::test]
async fn prompts_and_resources_are_covered() {
    for plot in &PLOTS {
        let fixture = plot.book();
        fixture.setting(plot.fact, plot.prose);
        let server = Server::start(&mut webnoveld(fixture.root.path()));
        let listed = rpc(&server, TOKEN, "resources/list", json!({})).await;
        assert_eq!(plot.leak_in(&listed.to_string()), None);
        let mut replies = String::new();
        for resource in listed["result"]["resources"].as_array().unwrap() {
            let uri = json!({ "uri": resource["uri"] });
            replies += &rpc(&server, TOKEN, "resources/read", uri).await.to_string();
        }
        let prompt = json!({ "name": "webnovel-write" });
        replies += &rpc(&server, TOKEN, "prompts/get", prompt).await.to_string();
        assert_eq!(plot.leak_in(&replies), None);
        assert!(replies.contains('▇') && replies.contains(plot.prose));
    }
}
