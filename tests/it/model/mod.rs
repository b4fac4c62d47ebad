//! After any sequence of commits, revisions, hand edits and restarts, the book equals a trivial
//! model and a fresh replay.

mod facts;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::fixture::{Fixture, column};
use crate::workflow::client::Client;
use facts::{Chapter, Operation, People};

/// `FUZZ_CASES` asks for more.
pub fn fuzzing(usual: u32) -> ProptestConfig {
    seeded(std::env::var("FUZZ_CASES").map_or(usual, |cases| cases.parse().unwrap()))
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(20),
        failure_persistence: None,
        ..Default::default()
    }
}

const LAST: usize = 4;
const PEOPLE: People = ["沈砚", "赵烈", "温九", "黑衣客"];

#[derive(Clone, Debug)]
enum Step {
    Commit(Operation),
    Insert,
    Delete,
    Move(usize),
    Rename,
    Merge,
    Replace,
    Rollback(usize),
    Undo,
    UndoTo(usize),
    Lock(bool),
    HandEdit { restarts: bool },
    Vanish,
    Restart { loses_cache: bool },
}

fn step() -> impl Strategy<Value = Step> {
    let plain = [
        Step::Insert,
        Step::Delete,
        Step::Rename,
        Step::Merge,
        Step::Replace,
        Step::Undo,
        Step::Undo,
        Step::Vanish,
    ];
    prop_oneof![
        24 => facts::operation().prop_map(Step::Commit),
        9 => prop::sample::select(plain.to_vec()),
        2 => (1..=LAST).prop_map(Step::Move),
        2 => (0..9_usize).prop_map(Step::Rollback),
        1 => (0..30_usize).prop_map(Step::UndoTo),
        1 => any::<bool>().prop_map(Step::Lock),
        2 => any::<bool>().prop_map(|restarts| Step::HandEdit { restarts }),
        1 => any::<bool>().prop_map(|loses_cache| Step::Restart { loses_cache }),
    ]
}

#[derive(Clone)]
struct Model {
    chapters: Vec<Chapter>,
    people: People,
    is_merged: bool,
}

/// The book after one record.
#[derive(Clone)]
struct Moment {
    model: Model,
    record: Value,
    impact: Vec<Value>,
}

struct Trial {
    fixture: Fixture,
    model: Model,
    /// The moments that undo goes back through, the present last.
    past: Vec<Moment>,
    /// By chapter id and revision.
    revisions: BTreeMap<(usize, u64), Model>,
    locked: BTreeSet<usize>,
    ids: usize,
}

fn swap(text: &str) -> (&'static str, &'static str) {
    if text.contains("潮水") { ("潮水", "江水") } else { ("江水", "潮水") }
}

fn file(number: usize) -> String {
    format!("正文/第{number:04}章.md")
}

impl Trial {
    fn new() -> Self {
        let model = Model { chapters: Vec::new(), people: PEOPLE, is_merged: false };
        let fixture = Fixture::with_canon(json!({ "characters": PEOPLE }));
        let mut trial = Self {
            fixture,
            model,
            past: Vec::new(),
            revisions: BTreeMap::new(),
            locked: BTreeSet::new(),
            ids: 0,
        };
        trial.remember();
        trial
    }

    fn remember(&mut self) {
        let record = self.fixture.ok("history", json!({ "limit": 1 }))["items"][0]["record"].take();
        self.past.push(Moment {
            model: self.model.clone(),
            record,
            impact: self.fixture.todo("impact"),
        });
        let listed = self.fixture.ok("query", json!({ "kind": "chapter" }));
        for chapter in listed["items"].as_array().unwrap() {
            let id = self.model.chapters[chapter["chapter"].as_u64().unwrap() as usize - 1].id;
            self.revisions
                .entry((id, chapter["revision"].as_u64().unwrap()))
                .or_insert_with(|| self.model.clone());
        }
    }

    /// The number and text of each locked chapter.
    fn published(&self, model: &Model) -> Vec<(usize, String)> {
        let chapters = model.chapters.iter().enumerate();
        chapters
            .filter(|(_, chapter)| self.locked.contains(&chapter.id))
            .map(|(index, chapter)| (index, chapter.text()))
            .collect()
    }

    /// Keeps `model` if the book took the change too. Only a lock may refuse one.
    fn accept(&mut self, model: Model, reply: &Value) -> bool {
        if reply.get("error").is_some() {
            assert!(reply["error"]["code"] == "locked" && !self.locked.is_empty(), "{reply}");
            return false;
        }
        assert_eq!(self.published(&model), self.published(&self.model));
        self.model = model;
        true
    }

    fn change(&mut self, model: Model, reply: &Value) {
        if self.accept(model, reply) && reply["changed"] == true {
            self.remember();
        }
    }

    fn commit(&mut self, model: Model, number: usize, mut arguments: Value) {
        let current = self.fixture.json("query", json!({ "kind": "chapter", "chapter": number }));
        (arguments["chapter"], arguments["force"], arguments["baseRevision"]) =
            (json!(number), json!(true), current["revision"].clone());
        self.change(model, &self.fixture.json("commit", arguments));
    }

    fn undo(&mut self, index: usize, arguments: Value) {
        let moment = self.past[index].clone();
        // Going back to a state like the present one makes no record, and so is no step.
        let reply = self.fixture.try_revise(arguments);
        if self.accept(moment.model, &reply) && reply["changed"] == true {
            self.past.truncate(index + 1);
            assert_eq!(self.fixture.todo("impact"), moment.impact);
        }
    }

    fn new_chapter(&mut self) -> Chapter {
        self.ids += 1;
        Chapter::empty(self.ids)
    }

    /// Makes sure that there is a written chapter for a step to work on.
    fn reach(&mut self, number: usize) -> usize {
        let (number, mut model) = (number.min(self.model.chapters.len() + 1), self.model.clone());
        if number > model.chapters.len() {
            model.chapters.push(self.new_chapter());
        }
        if !model.chapters[number - 1].is_written() {
            model.chapters[number - 1].begin(model.people[0]);
            let text = model.chapters[number - 1].text();
            self.commit(model, number, json!({ "text": text }));
        }
        number
    }

    fn take(&mut self, number: usize, step: Step) {
        let number = if matches!(step, Step::Undo) { number } else { self.reach(number) };
        let mut model = self.model.clone();
        let arguments = match step {
            Step::Commit(operation) => {
                let arguments = facts::apply(&mut model.chapters, model.people, number, operation);
                if model.is_merged {
                    model.chapters[number - 1].merge_double();
                }
                return self.commit(model, number, arguments);
            }
            Step::Undo if self.past.len() < 2 => return,
            Step::Undo => return self.undo(self.past.len() - 2, json!({ "action": "undo" })),
            Step::UndoTo(back) => {
                let index = (self.past.len() - 1).saturating_sub(back % 6);
                return self
                    .undo(index, json!({ "action": "undo", "to": self.past[index].record }));
            }
            Step::Lock(locks) => {
                self.fixture.revise(
                    json!({ "action": if locks { "lock" } else { "unlock" }, "range": number }),
                );
                let id = model.chapters[number - 1].id;
                _ = if locks { self.locked.insert(id) } else { self.locked.remove(&id) };
                return;
            }
            Step::HandEdit { restarts } => return self.edit_by_hand(number, restarts),
            Step::Vanish => {
                return fs::remove_file(self.fixture.path(&file(number))).unwrap_or_default();
            }
            Step::Restart { loses_cache } => {
                self.fixture.restart();
                if loses_cache {
                    _ = fs::remove_dir_all(self.fixture.path(".webnovel/cache"));
                }
                return;
            }
            other => self.revise(&mut model, number, &other),
        };
        if !arguments.is_null() {
            self.change(model, &self.fixture.try_revise(arguments));
        }
    }

    fn edit_by_hand(&mut self, number: usize, restarts: bool) {
        // The file is first seen as it is, since an earlier text in an unknown file is no edit.
        self.fixture.text(number as u32);
        let chapter = &mut self.model.chapters[number - 1];
        let (old, new) = swap(&chapter.opening);
        chapter.opening = chapter.opening.replace(old, new);
        fs::write(self.fixture.path(&file(number)), format!("\u{feff}{}\r\n", chapter.text()))
            .unwrap();
        if restarts {
            self.fixture.restart();
        }
        self.remember();
    }

    /// Applies a step to `model`, and returns the arguments that do the same to the book.
    fn revise(&mut self, model: &mut Model, number: usize, step: &Step) -> Value {
        let replace = |chapters: &mut [Chapter], old, new| {
            chapters
                .iter_mut()
                .for_each(|chapter| chapter.opening = chapter.opening.replace(old, new))
        };
        match *step {
            Step::Insert => {
                model.chapters.insert(number - 1, self.new_chapter());
                json!({ "action": "insert", "chapter": number })
            }
            Step::Delete => {
                model.chapters.remove(number - 1);
                json!({ "action": "delete", "chapter": number })
            }
            Step::Move(to) => {
                let (to, chapter) =
                    (to.min(model.chapters.len()), model.chapters.remove(number - 1));
                model.chapters.insert(to - 1, chapter);
                json!({ "action": "move", "chapter": number, "to": to })
            }
            Step::Rename => {
                let (old, new) =
                    (model.people[0], if model.people == PEOPLE { "陆青崖" } else { PEOPLE[0] });
                model.people[0] = new;
                replace(&mut model.chapters, old, new);
                json!({ "action": "rename", "name": old, "to": new })
            }
            Step::Merge if !model.is_merged => {
                model.is_merged = true;
                model.chapters.iter_mut().for_each(Chapter::merge_double);
                json!({ "action": "merge", "name": PEOPLE[facts::DOUBLE], "to": PEOPLE[1] })
            }
            Step::Replace => {
                let (old, new) = swap(&model.chapters[number - 1].opening);
                replace(&mut model.chapters[number - 1..], old, new);
                json!({ "action": "replace_all", "find": old, "replace": new, "range": format!("{number}-99") })
            }
            Step::Rollback(choice) => {
                let id = model.chapters[number - 1].id;
                let known: Vec<_> = self.revisions.range((id, 0)..(id + 1, 0)).collect();
                let ((_, revision), then) = known[choice % known.len()];
                model.chapters[number - 1] =
                    then.chapters.iter().find(|chapter| chapter.id == id).unwrap().clone();
                // What a rollback does across a merge depends on each fact's identity, which the model lacks.
                if then.is_merged == model.is_merged {
                    json!({ "action": "rollback", "chapter": number, "revision": revision })
                } else {
                    Value::Null
                }
            }
            _ => Value::Null,
        }
    }

    fn compare_search(&self) {
        for word in ["潮水", "大雾"] {
            let hits = self.fixture.hits(word, json!({ "limit": 200 }));
            let found: BTreeSet<usize> = serde_json::from_value(column(&hits, "chapter")).unwrap();
            let having = (1..)
                .zip(&self.model.chapters)
                .filter(|(_, chapter)| chapter.text().contains(word));
            assert_eq!(found, having.map(|(number, _)| number).collect());
        }
    }

    fn compare(&self) {
        let (fixture, Model { chapters, people, .. }) = (&self.fixture, &self.model);
        for as_of in 0..=chapters.len() {
            facts::compare(fixture, *people, &chapters[..as_of]);
        }
        let written = (1..).zip(chapters).filter(|(_, chapter)| chapter.is_written());
        let expected: Vec<_> =
            written.map(|(number, chapter)| (file(number), chapter.text())).collect();
        let files = fixture
            .path("正文")
            .is_dir()
            .then(|| fixture.files("正文"))
            .into_iter()
            .flatten()
            .map(|name| format!("正文/{name}"));
        let read = |path: String| {
            (
                path.clone(),
                webnoveld::text::normalize(&fs::read_to_string(fixture.path(&path)).unwrap()),
            )
        };
        assert_eq!(files.map(read).collect::<Vec<_>>(), expected);
        assert!(
            fixture
                .markdown("status", json!({}))
                .ends_with(&format!("未收伏笔 {}", facts::open_debts(chapters)))
        );
        // The doctor replays the chain afresh and compares every table with the live cache.
        fixture.assert_sound();
    }

    /// Forks the book, and puts the fork in its place.
    fn continue_in_fork(&mut self, number: usize) {
        let number = self.reach(number);
        self.fixture.ok("books", json!({ "action": "fork", "to": "fork", "asOf": number }));
        self.fixture.restart();
        let (book, fork) = (self.fixture.path(""), self.fixture.root.path().join("default/fork"));
        fs::remove_dir_all(&book).and_then(|()| fs::rename(fork, &book)).unwrap();
        self.model.chapters.truncate(number);
    }
}

proptest! {
    #![proptest_config(seeded(std::env::var("MODEL_CASES").map_or(40, |cases| cases.parse().unwrap())))]

    #[test]
    fn the_next_step_can_be_completed_from_any_state(
        steps in prop::collection::vec((1..=LAST, step()), 1..30),
        workflow in prop::sample::select(vec!["light", "gated", "strict"]),
        trip in prop::option::of((prop::sample::select(vec!["revise", "review", "outlines", "audit"]), 1..=LAST)),
    ) {
        let mut trial = Trial::new();
        for (index, (number, step)) in steps.into_iter().enumerate() {
            if let Some((step, chapter)) = trip.filter(|_| index == 5) {
                // It may be refused, and it may outlive its chapter.
                if trial.fixture.json("next", json!({ "action": "redo", "step": step, "chapter": chapter })).get("error").is_none() {
                    trial.remember();
                }
            }
            trial.take(number, step);
        }
        trial.fixture.ok("init", json!({ "workflow": workflow }));
        let (mut client, written) = (Client::default(), trial.model.chapters.iter().filter(|chapter| chapter.is_written()).count());
        while trial.fixture.ok("status", json!({}))["chapters"] == written {
            client.take_step(&mut trial.fixture);
        }
        trial.fixture.assert_sound();
    }

    #[test]
    fn the_book_equals_the_model(steps in prop::collection::vec((1..=LAST, step()), 1..50), fork_at in 1..=LAST) {
        let mut trial = Trial::new();
        for (number, step) in steps {
            trial.take(number, step);
            trial.compare_search();
        }
        trial.compare();
        trial.continue_in_fork(fork_at);
        trial.compare();
    }
}
