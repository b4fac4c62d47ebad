//! Fuzzing the record decoder, and the replay behind it, with records that match their hashes.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};
use webnoveld::store::chain::FORMAT;
use webnoveld::text::Digest;

use super::{open_copy, records};
use crate::model::fuzzing;

fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    let fields = value.as_object().into_iter().flatten().map(|(name, child)| (name.clone(), child));
    let items = value.as_array().into_iter().flatten().enumerate();
    for (name, child) in fields.chain(items.map(|(index, child)| (index.to_string(), child))) {
        pointers(child, format!("{at}/{name}"), found);
    }
    found.push(at);
}

fn encoded(records: &mut [Value]) -> String {
    let mut parent = Value::Null;
    let seal = |record: &mut Value| {
        record.as_object_mut().map(|fields| fields.insert("parent".to_owned(), parent.take()));
        parent = Digest::of(record.to_string()).as_str().into();
        format!("{}\n", json!({ "hash": parent, "record": record }))
    };
    records.iter_mut().map(seal).collect()
}

/// Mostly of the type that was there, since any other gets no further than the decoder.
fn replacement(old: &Value, choice: Index) -> Value {
    let alike = match old {
        Value::Number(_) => json!([0, 1, 2, 7, -1, 100_001, u32::MAX, i64::MAX, u64::MAX, 1e300]),
        Value::String(_) => {
            json!(["", " ", "..", "../../x", "\u{0}", "沈砚", "text", "雪".repeat(300)])
        }
        Value::Array(items) => json!([[], [items.first()], [items.last(), items.last()]]),
        _ => json!([null, true, {}, []]),
    };
    choice.get(alike.as_array().unwrap()).clone()
}

proptest! {
    #![proptest_config(fuzzing(25))]

    #[test]
    fn no_record_makes_a_call_fail_from_within(
        mutations in prop::collection::vec(any::<(Index, Index)>(), 1..3),
        (tool, arguments) in select(vec![
            ("context", json!({})),
            ("next", json!({})),
            ("review", json!({ "chapters": "all" })),
            ("query", json!({ "kind": "search", "query": "缆绳" })),
            ("commit", json!({ "chapter": 5, "text": "沈砚握紧青霜剑。", "force": true })),
            ("doctor", json!({ "action": "repair", "confirm": true })),
        ]),
    ) {
        let fixture = open_copy(FORMAT);
        let mut all = Value::from(records(&fixture.chain()));
        for (place, choice) in mutations {
            let mut places = Vec::new();
            pointers(&all, String::new(), &mut places);
            places.pop();
            let target = all.pointer_mut(place.get::<String>(&places)).unwrap();
            *target = replacement(target, choice);
        }
        let chain = encoded(all.as_array_mut().unwrap());
        fs::write(fixture.path(".webnovel/chain/000001.jsonl"), chain).unwrap();
        for reply in [fixture.json("status", json!({})), fixture.json(tool, arguments)] {
            prop_assert_ne!(&reply["error"]["code"], "internal");
        }
        let names = |folder: &str| fixture.root.path().join(folder).read_dir().unwrap().count();
        prop_assert_eq!((names(""), names("default")), (2, 1));
    }
}
