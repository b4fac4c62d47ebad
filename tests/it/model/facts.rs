//! A trivial model of what commits do to the ledgers.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::fixture::{Fixture, column, patch};

// Few of everything, so that operations collide.
/// The last one only learns secrets, and may turn out to be the second.
pub type People = [&'static str; 4];
pub const DOUBLE: usize = 3;
const ITEMS: [&str; 3] = ["青霜剑", "听潮铃", "火把"];
const COMMON_ITEM: &str = "火把";
const THINGS: [&str; 2] = ["玉佩", "枯井"];
const FIELDS: [(&str, [&str; 3]); 3] = [
    ("status", ["active", "dead", "missing"]),
    ("condition", ["", "断臂", "失明"]),
    ("realm", ["炼气", "筑基", "金丹"]),
];
const SENTENCES: [&str; 2] = ["雪落在山门外。", "渡口起了大雾。"];

#[derive(Clone, Debug)]
pub enum Operation {
    Field {
        who: usize,
        field: usize,
        value: usize,
        evidence: Option<usize>,
    },
    Items(BTreeSet<usize>),
    Debt {
        name: usize,
        event: &'static str,
    },
    Learn {
        who: usize,
        secret: usize,
    },
    Money {
        amount: i64,
        is_balance: bool,
    },
    Strand(&'static str),
    /// Keeps only these sentences.
    Rewrite(BTreeSet<usize>),
    ReplaceFacts,
}

pub fn operation() -> impl Strategy<Value = Operation> {
    let subset = |size: usize| prop::collection::btree_set(0..size, 0..=size);
    prop_oneof![
        5 => (0..3_usize, 0..3_usize, 0..3_usize, prop::option::of(0..2_usize))
            .prop_map(|(who, field, value, evidence)| Operation::Field { who, field, value, evidence }),
        4 => subset(3).prop_map(Operation::Items),
        4 => (0..2_usize, prop::sample::select(&["planted", "planted", "hinted", "paid", "dropped"][..]))
            .prop_map(|(name, event)| Operation::Debt { name, event }),
        3 => (0..=DOUBLE, 0..2_usize).prop_map(|(who, secret)| Operation::Learn { who, secret }),
        3 => (-9..9_i64, any::<bool>()).prop_map(|(amount, is_balance)| Operation::Money { amount, is_balance }),
        1 => prop::sample::select(&["quest", "fire"][..]).prop_map(Operation::Strand),
        2 => subset(2).prop_map(Operation::Rewrite),
        1 => Just(Operation::ReplaceFacts),
    ]
}

/// What one chapter says. Only one person's items change in a chapter, so order plays no part.
#[derive(Clone, Default)]
struct Facts {
    /// Each field's values, by their evidence.
    fields: BTreeMap<(usize, usize), BTreeMap<Option<usize>, usize>>,
    gains: BTreeSet<usize>,
    losses: BTreeSet<usize>,
    planted: BTreeSet<usize>,
    hinted: BTreeSet<usize>,
    closed: BTreeMap<usize, &'static str>,
    learned: BTreeSet<(usize, usize)>,
    change: Option<i64>,
    balance: Option<i64>,
}

#[derive(Clone, Default)]
pub struct Chapter {
    pub id: usize,
    /// Empty until it is written.
    pub opening: String,
    facts: Facts,
    sentences: BTreeSet<usize>,
    strand: Option<&'static str>,
}

impl Chapter {
    pub fn empty(id: usize) -> Self {
        Self { id, ..Self::default() }
    }

    pub fn begin(&mut self, lead: &str) {
        self.opening =
            format!("{lead}说：“潮水涨了又落，落了又涨，第{}条船始终没有来。”", self.id % 10);
        self.sentences = [0, 1].into();
    }

    pub fn is_written(&self) -> bool {
        !self.opening.is_empty()
    }

    pub fn text(&self) -> String {
        self.sentences.iter().fold(self.opening.clone(), |text, index| text + SENTENCES[*index])
    }

    pub fn merge_double(&mut self) {
        let learned = self.facts.learned.iter();
        self.facts.learned =
            learned.map(|&(who, secret)| (if who == DOUBLE { 1 } else { who }, secret)).collect();
    }
}

#[derive(Default)]
struct State {
    fields: BTreeMap<(usize, usize), usize>,
    items: [BTreeSet<usize>; 3],
    planted: BTreeMap<usize, usize>,
    hinted: BTreeSet<usize>,
    closed: BTreeMap<usize, &'static str>,
    known: BTreeSet<(usize, usize)>,
    money: Option<i64>,
}

fn state_after(chapters: &[Chapter]) -> State {
    let mut state = State::default();
    for (number, Chapter { facts, id, .. }) in (1..).zip(chapters) {
        let fields = facts.fields.iter();
        state
            .fields
            .extend(fields.filter_map(|(key, values)| Some((*key, *values.values().last()?))));
        for (who, held) in state.items.iter_mut().enumerate() {
            if who == id % 3 {
                *held = &(&*held - &facts.losses) | &facts.gains;
            } else {
                held.retain(|item| ITEMS[*item] == COMMON_ITEM || !facts.gains.contains(item));
            }
        }
        for debt in &facts.planted {
            state.planted.entry(*debt).or_insert(number);
        }
        state.hinted.extend(&facts.hinted);
        state.closed.extend(&facts.closed);
        state.known.extend(&facts.learned);
        let changed = facts.change.map(|change| change + state.money.unwrap_or(0));
        state.money = facts.balance.or(changed).or(state.money);
    }
    state
}

/// Applies an operation to the model, and returns the arguments that do the same to the book.
pub fn apply(
    chapters: &mut [Chapter],
    people: People,
    number: usize,
    operation: Operation,
) -> Value {
    let before = state_after(&chapters[..number - 1]);
    let Chapter { facts, sentences, strand, id, .. } = &mut chapters[number - 1];
    let deltas = match operation {
        Operation::Field { who, field, value, evidence } => {
            let evidence = evidence.filter(|sentence| sentences.contains(sentence));
            let values = facts.fields.entry((who, field)).or_default();
            let kept = values.iter().find(|(_, old)| **old == value).and_then(|(place, _)| *place);
            if evidence.is_none()
                || values.contains_key(&None)
                || (values.len() == 1 && kept.is_some())
            {
                values.clear();
            }
            values.insert(evidence.or(kept), value);
            let mut deltas = patch(people[who], json!({ FIELDS[field].0: FIELDS[field].1[value] }));
            deltas["characters"][0]["evidence"] =
                json!(evidence.map(|sentence| SENTENCES[sentence]));
            deltas
        }
        Operation::Items(items) => {
            let held = &before.items[*id % 3];
            (facts.gains, facts.losses) = (&items - held, held - &items);
            patch(
                people[*id % 3],
                json!({ "items": items.iter().map(|item| ITEMS[*item]).collect::<Vec<_>>() }),
            )
        }
        Operation::Debt { name, event } => {
            let exists = before.planted.contains_key(&name) || facts.planted.contains(&name);
            match event {
                "planted" => drop(facts.planted.insert(name)),
                "hinted" if exists => drop(facts.hinted.insert(name)),
                _ if exists => drop(facts.closed.insert(name, event)),
                _ => {}
            }
            json!({ "foreshadowing": { event: [{ "name": THINGS[name] }] } })
        }
        Operation::Learn { who, secret } => {
            facts.learned.insert((who, secret));
            json!({ "knowledge": [{ "who": people[who], "fact": THINGS[secret], "witnessedBy": "亲眼" }] })
        }
        Operation::Money { amount, is_balance } => {
            if is_balance {
                facts.balance = Some(amount);
            } else if facts.change.replace(amount) != Some(amount) {
                facts.balance = None;
            }
            json!({ "quantities": [{ "name": "灵石", if is_balance { "balance" } else { "change" }: amount }] })
        }
        Operation::Strand(name) => return json!({ "strand": strand.insert(name) }),
        Operation::Rewrite(kept) => {
            for values in facts.fields.values_mut() {
                values
                    .retain(|evidence, _| evidence.is_none_or(|sentence| kept.contains(&sentence)));
            }
            *sentences = kept;
            return json!({ "text": chapters[number - 1].text() });
        }
        Operation::ReplaceFacts => {
            *facts = Facts::default();
            return json!({ "replaceFacts": true });
        }
    };
    json!({ "deltas": deltas })
}

fn sorted(list: &Value) -> BTreeSet<&str> {
    list.as_array().unwrap().iter().map(|entry| entry.as_str().unwrap()).collect()
}

pub fn compare(fixture: &Fixture, people: People, chapters: &[Chapter]) {
    let (state, as_of) = (state_after(chapters), chapters.len());
    for (who, name) in people.iter().enumerate().take(DOUBLE) {
        let card = fixture.card(name, as_of);
        for (field, (key, values)) in FIELDS.iter().enumerate() {
            let default = if *key == "status" { "active" } else { "" };
            assert_eq!(
                card[key],
                state.fields.get(&(who, field)).map_or(default, |value| values[*value])
            );
        }
        assert_eq!(
            sorted(&card["items"]),
            state.items[who].iter().map(|item| ITEMS[*item]).collect()
        );
        let known = state.known.iter().filter(|(knower, _)| *knower == who);
        assert_eq!(sorted(&card["knows"]), known.map(|(_, secret)| THINGS[*secret]).collect());
    }
    let items =
        |kind: &str| fixture.ok("query", json!({ "kind": kind, "asOf": as_of }))["items"].take();
    let debts = items("foreshadowing");
    for (debt, name) in THINGS.iter().enumerate() {
        let found = debts
            .as_array()
            .unwrap()
            .iter()
            .find(|item| item["name"] == *name)
            .unwrap_or(&Value::Null);
        let hinted = state.hinted.contains(&debt).then_some("building");
        let status = state
            .closed
            .get(&debt)
            .copied()
            .or(hinted)
            .or(state.planted.get(&debt).map(|_| "planted"));
        assert_eq!(
            (&found["status"], &found["plantedChapter"]),
            (&json!(status), &json!(state.planted.get(&debt)))
        );
    }
    assert_eq!(items("quantity")[0]["balance"], json!(state.money));
    let strands: Value = chapters
        .iter()
        .filter(|chapter| chapter.is_written())
        .map(|chapter| json!(chapter.strand.as_slice()))
        .collect();
    assert_eq!(column(&items("chapter"), "strands"), strands);
    let words: usize = chapters.iter().map(|chapter| chapter.text().chars().count()).sum();
    assert_eq!(fixture.ok("status", json!({ "asOf": as_of }))["words"], words);
}

pub fn open_debts(chapters: &[Chapter]) -> usize {
    let state = state_after(chapters);
    state.planted.keys().filter(|debt| !state.closed.contains_key(debt)).count()
}
