//! A client that knows only this: call next, and do what it says.
//!
//! It never looks at which step it is. It supplies the arguments that the call asks for by name.

use serde_json::{Value, json};
use webnoveld::library::Caller;

use crate::fixture::Fixture;

const DIMENSIONS: [&str; 10] = [
    "beats",
    "plot",
    "character",
    "foreshadowing",
    "settings",
    "continuity",
    "rhythm",
    "high_points",
    "hook",
    "repetition",
];
pub const SPEC: &str = "## 核心\n渡船少年要查明师父的死因。\n## 自查清单\n- [x] 结局已定";

/// It quotes the sentences of `text` in turn.
pub fn verdict(text: &str, failing: &[&str]) -> Value {
    let ruling = |(dimension, quote): (&str, &str)| json!({ "dimension": dimension, "pass": !failing.contains(&dimension), "quote": quote, "note": "改这一句" });
    let quotes: Vec<_> = webnoveld::prose::sentences(text)
        .filter(|quote| quote.contains(char::is_alphanumeric))
        .collect();
    DIMENSIONS.into_iter().zip(quotes.into_iter().cycle()).map(ruling).collect()
}

pub fn segment<'r>(reply: &'r Value, id: &str) -> &'r str {
    let mut segments = reply["segments"].as_array().unwrap().iter();
    segments
        .find(|segment| segment["id"] == id)
        .map_or("", |segment| segment["text"].as_str().unwrap())
}

#[derive(Default)]
pub struct Client {
    /// The id of each step taken.
    pub taken: Vec<String>,
    /// It fails every verdict on this chapter.
    pub dislikes: Option<u32>,
    /// Each step is taken by the first of these that need not wait.
    pub tokens: Vec<Caller>,
}

impl Client {
    pub fn finish(&mut self, fixture: &mut Fixture) {
        while self.take_step(fixture) {
            if self.taken.len().is_multiple_of(7) {
                fixture.restart();
            }
            if self.taken.len().is_multiple_of(21) {
                std::fs::remove_dir_all(fixture.path(".webnovel/cache")).unwrap();
            }
        }
    }

    /// Stops before the step with this id, and returns it.
    #[track_caller]
    pub fn go_to(&mut self, fixture: &mut Fixture, id: &str) -> Value {
        loop {
            let step = fixture.ok("next", json!({}));
            if step["id"] == id {
                return step;
            }
            assert!(self.take_step(fixture), "{id} is not among {:?}", self.taken);
        }
    }

    /// False once there is none.
    pub fn take_step(&mut self, fixture: &mut Fixture) -> bool {
        let mut step = Value::Null;
        for token in [self.tokens.clone(), vec![fixture.caller.clone()]].concat() {
            fixture.caller = token;
            step = fixture.ok("next", json!({}));
            if step["waiting"] == false {
                break;
            }
        }
        let Some(tool) = step["call"]["tool"].as_str() else { return false };
        let mut arguments = step["call"]["arguments"].clone();
        for name in
            step["call"]["fill"].as_array().unwrap().iter().map(|name| name.as_str().unwrap())
        {
            arguments[name] = self.supply(name, &step, &arguments);
        }
        let id = step["id"].as_str().unwrap().to_owned();
        let reply = fixture.ok(tool, arguments);
        let notices = reply["notices"].to_string();
        assert!(!notices.contains("已忽略") && !notices.contains("已按"), "{id}: {notices}");
        assert!(
            self.taken.last() != Some(&id) && self.taken.len() < 300,
            "{id} after {:?}",
            self.taken
        );
        self.taken.push(id);
        true
    }

    fn supply(&self, name: &str, step: &Value, arguments: &Value) -> Value {
        let turn = self.taken.len();
        match name {
            "text" if segment(step, "subject").contains("- [ ]") => SPEC.into(),
            "text" | "summary" => format!("第{turn}条船靠了岸，船夫收起竹篙。").into(),
            "title" | "logline" => "夜渡".into(),
            "genre" => "仙侠".into(),
            "targetChapters" => 12.into(),
            "chapterWords" => 2000.into(),
            "style" => json!({ "tone": "冷" }),
            "board" => json!({ "promise": "查明死因" }),
            "deltas" if arguments["chapter"] == 0 => json!({ "protagonist": { "name": "沈砚" } }),
            "deltas" => json!({ "timeline": [{ "event": format!("靠岸{turn}") }] }),
            "hook" if arguments["part"].is_null() => json!({ "type": "question" }),
            "hook" => "船上是谁".into(),
            "strand" => "quest".into(),
            "ending" => json!({ "location": "渡口" }),
            "records" => json!([{ "chapter": step["chapter"], "summary": "船靠了岸。" }]),
            "pov" => Value::Null,
            "verdict" => {
                let failing: &[&str] =
                    if arguments["chapter"] == json!(self.dislikes) { &["hook"] } else { &[] };
                verdict(segment(step, "subject").lines().nth(1).unwrap(), failing)
            }
            _ => panic!("nothing to give for {name}"),
        }
    }
}
