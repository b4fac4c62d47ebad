//! A library in a temporary folder, called in this process.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;
use webnoveld::features::transfer::Import;
use webnoveld::features::transfer::export;
use webnoveld::library::{CallContext, Caller, Code, Library, Role};
use webnoveld::manuscript::{Format, Source};
use webnoveld::mcp::{Answer, Toolbox, Upload};
use webnoveld::settings::{Presentation, SearchServer};
use webnoveld::store::accounts::Grant;
use webnoveld::story::{BookId, ChapterRange};

/// Every kind of query but search.
pub const QUERY_KINDS: [&str; 10] = [
    "character",
    "foreshadowing",
    "knowledge",
    "timeline",
    "term",
    "world",
    "quantity",
    "setting",
    "chapter",
    "memory",
];

pub struct Fixture {
    toolbox: Toolbox,
    pub caller: Caller,
    pub root: TempDir,
}

fn open(root: &Path) -> Toolbox {
    Toolbox::new(Arc::new(Library::open(root, None).unwrap()), Presentation::default())
}

impl Fixture {
    pub fn empty() -> Self {
        Self::at(TempDir::new().unwrap())
    }

    pub fn at(root: TempDir) -> Self {
        Self { toolbox: open(root.path()), caller: Caller::local(Default::default(), "test"), root }
    }

    /// With one Chinese book, `b`, whose chapter 0 has `canon`.
    pub fn with_canon(canon: Value) -> Self {
        let fixture = Self::empty();
        fixture.ok("init", json!({ "bookId": "b", "title": "夜航" }));
        fixture.ok("commit", json!({ "chapter": 0, "deltas": canon }));
        fixture
    }

    /// With 沈砚, the lead, and his master 赵烈.
    pub fn new() -> Self {
        Self::with_canon(
            json!({ "protagonist": { "name": "沈砚" }, "characters": [{ "name": "赵烈" }] }),
        )
    }

    pub fn searching(self, server: SearchServer) -> Self {
        Self { toolbox: self.toolbox.searching(Some(server)), ..self }
    }

    pub fn restart(&mut self) {
        self.toolbox = open(self.root.path());
    }

    /// Closes the library without opening it again, for when its disk does not work.
    pub fn shut_down(&mut self) {
        self.toolbox = Self::empty().toolbox;
    }

    /// A new token's caller, to put in `caller`.
    pub fn token(&self, role: Role) -> Caller {
        let accounts = self.toolbox.library().accounts();
        let issued = accounts.create_token(&Grant::new(Default::default(), role, "")).unwrap();
        accounts.authenticate(&issued.token).unwrap().unwrap()
    }

    pub fn presenting(&mut self, presentation: Presentation) {
        self.toolbox = Toolbox::new(self.toolbox.library().clone(), presentation);
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join("default/b").join(relative)
    }

    pub fn chain(&self) -> String {
        std::fs::read_to_string(self.path(".webnovel/chain/000001.jsonl")).unwrap()
    }

    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn answer(&self, tool: &str, arguments: Value) -> Answer {
        self.toolbox.call(&self.caller, tool, serde_json::from_value(arguments).unwrap(), None)
    }

    pub fn library(&self) -> &Library {
        self.toolbox.library()
    }

    /// Imports `source` into `book`, and returns the report or the refusal.
    pub fn import(&self, book: &str, source: Source<'_>, import: Import) -> Value {
        let upload = Upload { book, source, import, json: true, on_progress: None };
        serde_json::from_str(&self.toolbox.import(&self.caller, upload).text).unwrap()
    }

    /// The whole book as JSON, or the code of the refusal.
    pub fn exported(&self, book: &str) -> Result<Value, Code> {
        let (id, all) = (BookId::parse(book).unwrap(), [ChapterRange::ALL]);
        let export = export(
            &self.library().engine,
            &self.caller,
            &id,
            Format::Json,
            &all,
            &mut CallContext::default(),
        );
        export.map(|file| serde_json::from_slice(&file.bytes).unwrap()).map_err(|error| error.code)
    }

    pub fn markdown(&self, tool: &str, arguments: Value) -> String {
        self.answer(tool, arguments).text
    }

    pub fn json(&self, tool: &str, mut arguments: Value) -> Value {
        arguments["json"] = true.into();
        let answer = self.answer(tool, arguments);
        let reply: Value = serde_json::from_str(&answer.text).unwrap();
        assert_eq!(answer.error.is_some(), reply.get("error").is_some());
        reply
    }

    #[track_caller]
    pub fn ok(&self, tool: &str, arguments: Value) -> Value {
        let reply = self.json(tool, arguments);
        assert!(reply.get("error").is_none(), "{reply}");
        reply
    }

    #[track_caller]
    pub fn refused(&self, code: &str, tool: &str, arguments: Value) -> Value {
        let reply = self.json(tool, arguments);
        assert_eq!(reply["error"]["code"], code, "{reply}");
        assert_ne!(reply["error"]["hint"], "", "{reply}");
        reply
    }

    /// Commits a chapter, or commits it again, with a text that is always the same.
    #[track_caller]
    pub fn commit(&self, chapter: u32, deltas: Value) -> Value {
        self.ok("commit", json!({ "chapter": chapter, "text": format!("潮水第{chapter}次涨上来。"), "deltas": deltas }))
    }

    /// Previews a change, then applies it by its ticket.
    pub fn try_revise(&self, mut arguments: Value) -> Value {
        let preview = self.json("revise", arguments.clone());
        if preview.get("error").is_some() {
            return preview;
        }
        arguments["ticket"] = preview["ticket"].clone();
        let applied = self.json("revise", arguments);
        assert_eq!(
            (&preview["applied"], &applied["applied"]),
            (&json!(false), &json!(true)),
            "{applied}"
        );
        assert_eq!(preview["impact"], applied["impact"]);
        applied
    }

    #[track_caller]
    pub fn revise(&self, arguments: Value) -> Value {
        let reply = self.try_revise(arguments);
        assert!(reply.get("error").is_none(), "{reply}");
        reply
    }

    #[track_caller]
    pub fn write(&self, chapter: u32, text: &str, mut more: Value) -> Value {
        (more["chapter"], more["text"]) = (chapter.into(), text.into());
        self.ok("commit", more)
    }

    /// The to-do items of one kind.
    pub fn todo(&self, kind: &str) -> Vec<Value> {
        let status = self.ok("status", json!({}));
        status["todo"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|item| item["kind"] == kind)
            .map(|item| item["text"].clone())
            .collect()
    }

    #[track_caller]
    pub fn hits(&self, query: &str, mut more: Value) -> Value {
        (more["kind"], more["query"]) = ("search".into(), query.into());
        self.ok("query", more)["hits"].take()
    }

    /// The chapters whose prose a search finds, the best first.
    #[track_caller]
    pub fn found(&self, query: &str) -> Value {
        column(&self.hits(query, json!({ "source": "prose" })), "chapter")
    }

    #[track_caller]
    pub fn plan(&self, chapter: u32, text: &str) {
        self.ok("outline", json!({ "action": "write_chapter", "chapter": chapter, "text": text }));
    }

    #[track_caller]
    pub fn setting(&self, name: &str, text: &str) {
        self.ok("outline", json!({ "action": "write_setting", "name": name, "text": text }));
    }

    #[track_caller]
    pub fn assert_sound(&self) {
        assert_eq!(self.ok("doctor", json!({}))["problems"], json!([]));
    }

    #[track_caller]
    pub fn card(&self, name: &str, as_of: impl Into<Value>) -> Value {
        self.ok("query", json!({ "kind": "character", "name": name, "asOf": as_of.into() }))["character"].take()
    }

    #[track_caller]
    pub fn text(&self, chapter: u32) -> Value {
        self.ok("outline", json!({ "action": "read", "scope": "text", "chapter": chapter }))
    }
}

pub fn copy(from: &Path, to: &Path) {
    let mut command = std::process::Command::new("cp");
    assert!(command.arg("-Rp").args([from, to]).status().unwrap().success());
}

pub const NOW: Value = Value::Null;

pub fn patch(name: &str, patch: Value) -> Value {
    json!({ "characters": [{ "name": name, "patch": patch }] })
}

/// One field of every object in a list.
pub fn column(list: &Value, field: impl serde_json::value::Index + Copy) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[track_caller]
pub fn assert_mentions(value: &Value, words: &str) {
    assert!(value.to_string().contains(words), "{words} is not in {value}");
}
