//! Evidence for a chapter, the contradictions that the model finds in it, and fixing them.

mod audit;
mod contradictions;
mod edits;
mod evidence;
mod steps;

use serde_json::{Value, json};

use crate::fixture::Fixture;

const OWED: &str = "沈砚在柳湾镇把欠周掌柜的三十两银子还清了。";
const STILL_OWED: &str = "他还欠着周掌柜三十两银子，已经拖了两年。";

/// Prose that has no figures and no names, and is not the same in any two chapters.
fn filler(seed: u32, sentences: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let mut pick = |words: &'static str| random.choice(Vec::from_iter(words.split(' '))).unwrap();
    let sentences = (0..sentences).map(|index| {
        format!(
            "{}的{}{}，{}{}。{}",
            pick("河面 岸边 桥头 船尾 滩涂 堤下 远处 湾口"),
            pick("雾气 芦苇 水鸟 浮萍 灯火 落叶 涟漪 蛙声"),
            pick("慢慢散开 轻轻摇晃 渐渐低下去 忽然乱起来 贴着水走 聚成团"),
            pick("橹声 竹篙 缆绳 船篷 帆影 跳板"),
            pick("吱呀作响 滴着水 绷得很紧 晃个不停 没了动静"),
            if index % 4 == 3 { "\n\n" } else { "" },
        )
    });
    sentences.collect::<String>().trim_end().to_owned()
}

fn around(seed: u32, sentence: &str) -> String {
    format!("{}\n\n{sentence}\n\n{}", filler(seed, 6), filler(seed + 1000, 6))
}

/// Chapter 2 has [`OWED`], and the others have nothing to contradict.
fn serial(chapters: u32) -> Fixture {
    let fixture = Fixture::new();
    for number in 1..=chapters {
        let text = if number == 2 { around(2, OWED) } else { filler(number, 24) };
        fixture.write(number, &text, json!({ "force": true }));
    }
    fixture
}

fn debt_slip() -> Value {
    json!({ "quote": STILL_OWED, "because": { "chapter": 2, "quote": OWED }, "note": "这笔债已经还了" })
}

/// The findings of the rule `contradiction` in a reply.
fn contradictions_in(reply: &Value) -> Vec<Value> {
    let findings = reply["findings"].as_array().unwrap().iter();
    findings.filter(|finding| finding["rule"] == "contradiction").cloned().collect()
}

fn listed(fixture: &Fixture) -> Value {
    fixture.ok("query", json!({ "kind": "contradiction" }))["items"].take()
}
