//! Nothing after chapter N reaches a brief or a search as of N: both are the same, byte for byte,
//! as in a book that ends there.

mod limits;
mod secrets;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::fixture::Fixture;
use crate::model::seeded;

const PEOPLE: [&str; 4] = ["沈砚", "赵烈", "温九", "黑衣客"];
const THINGS: [&str; 6] = ["铜铃", "枯井", "玉佩", "旧船", "铁牛", "账本"];

#[derive(Clone, Debug)]
struct Chapter {
    who: usize,
    things: [usize; 2],
    facts: Vec<usize>,
}

fn chapter() -> impl Strategy<Value = Chapter> {
    let things = prop::array::uniform2(0..THINGS.len());
    (0..PEOPLE.len(), things, prop::collection::vec(0..10_usize, 0..4))
        .prop_map(|(who, things, facts)| Chapter { who, things, facts })
}

impl Chapter {
    fn plan(&self, fixture: &Fixture, number: u32) {
        let ([one, other], who) = (self.things.map(|thing| THINGS[thing]), PEOPLE[self.who]);
        fixture.plan(
            number,
            &format!("- 出场人物: {who}\n- 核心事件: 拿{one}换{other}，见到老{other}"),
        );
    }

    fn write(&self, fixture: &Fixture, number: u32) {
        let ([one, other], who) = (self.things.map(|thing| THINGS[thing]), PEOPLE[self.who]);
        let text = format!("{who}找到了{one}。老{other}守着{other}，已是第{number}夜。");
        let strand = ["quest", "fire"][self.who % 2];
        let head = json!({ "summary": format!("{who}与{one}"), "strand": strand, "force": true });
        fixture.write(number, &text, head);
        for fact in &self.facts {
            let card = |patch| json!({ "characters": [{ "name": who, "patch": patch }] });
            let deltas = match fact {
                0 => card(json!({ "items": [one] })),
                1 => card(json!({ "aliases": [format!("老{other}")] })),
                2 => card(json!({ "status": "dead", "realm": other })),
                3 => json!({ "terms": [{ "name": one, "aliases": [other], "note": who }] }),
                4 => {
                    json!({ "foreshadowing": { "planted": [{ "name": one, "plannedPayoff": number + 1 }] } })
                }
                5 => json!({ "foreshadowing": { "paid": [one] } }),
                6 => {
                    json!({ "knowledge": [{ "who": who, "fact": format!("{one}是假的"), "witnessedBy": "亲眼" }] })
                }
                7 => {
                    json!({ "secrets": [{ "fact": format!("{one}是假的"), "revealAt": number + 2 }] })
                }
                8 => json!({ "quantities": [{ "owner": who, "name": "灵石", "change": number }] }),
                _ => {
                    json!({ "world": { "rules": [format!("{one}不能过河")], "locations": [other] } })
                }
            };
            fixture.json("commit", json!({ "chapter": number, "deltas": deltas, "force": true }));
        }
    }
}

fn seen(fixture: &Fixture, last: u32) -> Vec<Value> {
    let brief = fixture.ok("context", json!({ "chapter": last + 1 }));
    let lines = brief["text"].as_str().unwrap().lines();
    // That the chapter itself exists is the one thing that a rewrite is told.
    let brief = lines.filter(|line| !line.contains("已经提交过")).collect();
    let hits = PEOPLE.iter().chain(&THINGS).map(|word| fixture.hits(word, json!({ "asOf": last })));
    hits.chain([brief]).collect()
}

proptest! {
    #![proptest_config(seeded(std::env::var("MODEL_CASES").map_or(24, |cases| cases.parse().unwrap())))]

    #[test]
    fn later_chapters_change_no_earlier_brief_or_search(chapters in prop::collection::vec(chapter(), 2..8)) {
        let mut fixture = Fixture::with_canon(json!({ "protagonist": { "name": PEOPLE[0] } }));
        let mut then = Vec::new();
        for (number, chapter) in (1..).zip(&chapters) {
            chapter.plan(&fixture, number);
            then.push(seen(&fixture, number - 1));
            chapter.write(&fixture, number);
        }
        for (last, then) in (0..).zip(then) {
            prop_assert_eq!(seen(&fixture, last), then);
            if last % 3 == 2 {
                fixture.restart();
            }
        }
    }
}
