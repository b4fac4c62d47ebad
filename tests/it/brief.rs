use serde_json::{Value, json};

use crate::desk::{Desk, assert_mentions, column, patch};

fn brief(desk: &Desk, arguments: Value) -> String {
    desk.ok("context", arguments)["text"].as_str().unwrap().to_owned()
}

#[test]
fn a_large_cast_crowds_out_nothing_that_matters() {
    let names: Vec<String> = (0..200).map(|index| format!("门客{index:03}")).collect();
    let cast: Value = names
        .iter()
        .map(|name| json!({ "name": name, "patch": { "goal": "出人头地".repeat(20) } }))
        .collect();
    let debts: Value = (0..128)
        .map(|index| json!({ "name": format!("悬案{index}"), "plannedPayoff": 2 + index / 40 }))
        .collect();
    let desk =
        Desk::with_canon(json!({ "characters": cast, "foreshadowing": { "planted": debts } }));
    desk.ok(
        "commit",
        json!({ "chapter": 1, "text": format!("{}灯灭了。", "潮水涨了又落。\n".repeat(400)) }),
    );
    let outline = format!("- 核心事件: 夜宴\n- 出场人物: {}", names.join("、"));
    desk.ok("outline", json!({ "action": "write_chapter", "chapter": 2, "text": outline }));

    for budget in [600, 2000, 8000] {
        let reply = desk.ok("context", json!({ "maxChars": budget }));
        let text = reply["text"].as_str().unwrap();
        assert!(text.chars().count() <= budget);
        assert!(desk.markdown("context", json!({ "maxChars": budget })).chars().count() <= budget);
        assert!(["夜宴", "灯灭了。", "悬案0"].iter().all(|words| text.contains(words)), "{text}");
        assert_mentions(&column(&reply["omitted"], "fetch"), "kind=character");
    }
}

#[test]
fn a_brief_knows_nothing_of_its_own_chapter_or_later_ones() {
    let desk = Desk::with_canon(patch("沈砚", json!({ "aliases": ["阿砚"], "realm": "炼气" })));
    desk.commit(1, patch("沈砚", json!({ "condition": "右手被废" })));
    desk.ok("outline", json!({ "action": "write_chapter", "chapter": 2, "text": "阿砚求医" }));
    let before = brief(&desk, json!({ "chapter": 2 }));
    assert!(
        ["炼气", "右手被废", "没有摘要", "潮水第1次"].iter().all(|words| before.contains(words)),
        "{before}"
    );

    desk.commit(2, patch("沈砚", json!({ "realm": "金丹", "condition": "" })));
    desk.commit(3, patch("温九", json!({ "status": "dead" })));
    let after = brief(&desk, json!({ "chapter": 2 }));
    assert_eq!(
        after.lines().filter(|line| !line.contains("已经提交过")).collect::<Vec<_>>(),
        before.lines().collect::<Vec<_>>()
    );
}

#[test]
fn a_receipt_goes_stale_when_the_outline_or_the_canon_changes() {
    let desk = Desk::new();
    let receipt = || desk.ok("context", json!({}))["receipt"].take();
    let first = receipt();
    desk.ok("outline", json!({ "action": "write_note", "text": "无关" }));
    assert_eq!(receipt(), first);
    desk.ok("outline", json!({ "action": "write_chapter", "chapter": 1, "text": "出山" }));
    let second = receipt();
    desk.ok("commit", json!({ "chapter": 0, "deltas": patch("沈砚", json!({ "realm": "炼气" })) }));
    assert!(first != second && second != receipt());
    assert_mentions(
        &desk.ok("commit", json!({ "chapter": 1, "text": "雪。", "receipt": second }))["notices"],
        "webnovel_context",
    );
}
