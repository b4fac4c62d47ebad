//! After any sequence of commits, the live ledgers equal a fresh replay and a trivial model.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::desk::{Desk, column, patch};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(20),
        failure_persistence: None,
        ..Default::default()
    }
}

// Few of everything, so that operations collide.
const LAST: usize = 4;
const PEOPLE: [&str; 3] = ["沈砚", "赵烈", "温九"];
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
enum Operation {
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
    Restart {
        loses_cache: bool,
    },
}

fn operation() -> impl Strategy<Value = Operation> {
    let subset = |size: usize| prop::collection::btree_set(0..size, 0..=size);
    prop_oneof![
        5 => (0..3_usize, 0..3_usize, 0..3_usize, prop::option::of(0..2_usize))
            .prop_map(|(who, field, value, evidence)| Operation::Field { who, field, value, evidence }),
        4 => subset(3).prop_map(Operation::Items),
        4 => (0..2_usize, prop::sample::select(&["planted", "planted", "hinted", "paid", "dropped"][..]))
            .prop_map(|(name, event)| Operation::Debt { name, event }),
        2 => (0..3_usize, 0..2_usize).prop_map(|(who, secret)| Operation::Learn { who, secret }),
        3 => (-9..9_i64, any::<bool>()).prop_map(|(amount, is_balance)| Operation::Money { amount, is_balance }),
        1 => prop::sample::select(&["quest", "fire"][..]).prop_map(Operation::Strand),
        2 => subset(2).prop_map(Operation::Rewrite),
        1 => Just(Operation::ReplaceFacts),
        1 => any::<bool>().prop_map(|loses_cache| Operation::Restart { loses_cache }),
    ]
}

/// What one chapter says. Only one person's items change in a chapter, so order plays no part.
#[derive(Default)]
struct Facts {
    fields: BTreeMap<(usize, usize), (usize, Option<usize>)>,
    gains: BTreeSet<usize>,
    losses: BTreeSet<usize>,
    planted: BTreeSet<usize>,
    hinted: BTreeSet<usize>,
    closed: BTreeMap<usize, &'static str>,
    learned: BTreeSet<(usize, usize)>,
    money: Option<(i64, bool)>,
}

#[derive(Default)]
struct Chapter {
    facts: Facts,
    sentences: BTreeSet<usize>,
    strand: Option<&'static str>,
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
    for (number, Chapter { facts, .. }) in (1..).zip(chapters) {
        state.fields.extend(facts.fields.iter().map(|(key, (value, _))| (*key, *value)));
        for (who, held) in state.items.iter_mut().enumerate() {
            if who == number % 3 {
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
        if let Some((amount, is_balance)) = facts.money {
            state.money = Some(amount + state.money.filter(|_| !is_balance).unwrap_or(0));
        }
    }
    state
}

fn text(sentences: &BTreeSet<usize>) -> String {
    std::iter::once("潮水涨了又落，落了又涨，船家始终没有来。")
        .chain(sentences.iter().map(|index| SENTENCES[*index]))
        .collect()
}

/// Applies an operation to the model, and returns the arguments that do the same to the book.
fn apply(chapters: &mut [Chapter], number: usize, operation: Operation) -> Value {
    let before = state_after(&chapters[..number - 1]);
    let Chapter { facts, sentences, strand } = &mut chapters[number - 1];
    let deltas = match operation {
        Operation::Field { who, field, value, evidence } => {
            let evidence = evidence.filter(|sentence| sentences.contains(sentence));
            let kept = facts
                .fields
                .get(&(who, field))
                .filter(|(old, _)| *old == value)
                .and_then(|(_, evidence)| *evidence);
            facts.fields.insert((who, field), (value, evidence.or(kept)));
            let mut deltas = patch(PEOPLE[who], json!({ FIELDS[field].0: FIELDS[field].1[value] }));
            deltas["characters"][0]["evidence"] =
                json!(evidence.map(|sentence| SENTENCES[sentence]));
            deltas
        }
        Operation::Items(items) => {
            let held = &before.items[number % 3];
            (facts.gains, facts.losses) = (&items - held, held - &items);
            patch(
                PEOPLE[number % 3],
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
            json!({ "knowledge": [{ "who": PEOPLE[who], "fact": THINGS[secret], "witnessedBy": "亲眼" }] })
        }
        Operation::Money { amount, is_balance } => {
            facts.money = Some((amount, is_balance));
            json!({ "quantities": [{ "name": "灵石", if is_balance { "balance" } else { "change" }: amount }] })
        }
        Operation::Strand(name) => return json!({ "strand": strand.insert(name) }),
        Operation::Rewrite(kept) => {
            facts.fields.retain(|_, (_, evidence)| {
                evidence.is_none_or(|sentence| kept.contains(&sentence))
            });
            *sentences = kept;
            return json!({ "text": text(sentences) });
        }
        Operation::ReplaceFacts => {
            *facts = Facts::default();
            return json!({ "replaceFacts": true });
        }
        Operation::Restart { .. } => json!({}),
    };
    json!({ "deltas": deltas })
}

fn sorted(list: &Value) -> BTreeSet<&str> {
    list.as_array().unwrap().iter().map(|entry| entry.as_str().unwrap()).collect()
}

fn compare(desk: &Desk, chapters: &[Chapter]) {
    let (state, as_of) = (state_after(chapters), chapters.len());
    for (who, name) in PEOPLE.iter().enumerate() {
        let card = desk.card(name, as_of);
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
        |kind: &str| desk.ok("query", json!({ "kind": kind, "asOf": as_of }))["items"].take();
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
    let strands: Value = chapters.iter().map(|chapter| json!(chapter.strand.as_slice())).collect();
    assert_eq!(column(&items("chapter"), "strands"), strands);
    let words: usize =
        chapters.iter().map(|chapter| text(&chapter.sentences).chars().count()).sum();
    assert_eq!(desk.ok("status", json!({ "asOf": as_of }))["words"], words);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_book_equals_the_model(operations in prop::collection::vec((1..=LAST, operation()), 1..50)) {
        let mut desk = Desk::with_canon(json!({ "characters": PEOPLE }));
        let mut chapters = Vec::new();
        for (number, operation) in operations {
            let number = number.min(chapters.len() + 1);
            if number > chapters.len() {
                chapters.push(Chapter { sentences: [0, 1].into(), ..Chapter::default() });
                desk.ok("commit", json!({ "chapter": number, "text": text(&[0, 1].into()) }));
            }
            if let Operation::Restart { loses_cache } = operation {
                desk.restart();
                if loses_cache {
                    std::fs::remove_dir_all(desk.path(".webnovel/cache")).unwrap();
                }
            }
            let mut arguments = apply(&mut chapters, number, operation);
            (arguments["chapter"], arguments["force"]) = (json!(number), json!(true));
            desk.ok("commit", arguments);
        }
        for as_of in 0..=chapters.len() {
            compare(&desk, &chapters[..as_of]);
        }
        let state = state_after(&chapters);
        let open = state.planted.keys().filter(|debt| !state.closed.contains_key(debt)).count();
        let status_line = format!("未收伏笔 {open}");
        assert!(desk.markdown("status", json!({})).ends_with(&status_line));
        // The doctor replays the chain afresh and compares every table with the live cache.
        prop_assert_eq!(&desk.ok("doctor", json!({}))["problems"], &json!([]));
    }
}
