//! A change to the story names the outlines, summaries, settings and cards that it leaves behind.

use std::fs;

use serde_json::{Value, json};

use crate::fixture::{Fixture, assert_mentions, patch};

/// Each as `label: quote`, sorted.
fn outdated(reply: &Value) -> Vec<String> {
    let rows = reply["impact"].as_array().unwrap().iter().filter(|row| row["rule"] == "outdated");
    let line = |row: &Value| format!("{}: {}", row["label"], row["quote"]).replace('"', "");
    let mut lines = Vec::from_iter(rows.map(line));
    lines.sort();
    lines
}

fn offered(fixture: &Fixture) -> Value {
    fixture.ok("next", json!({}))["outdated"].take()
}

/// Makes the step's call, with `field` added.
fn follow(fixture: &Fixture, step: &Value, field: &str, value: Value) {
    let mut arguments = step["call"]["arguments"].clone();
    arguments[field] = value;
    fixture.ok(step["call"]["tool"].as_str().unwrap().trim_start_matches("webnovel_"), arguments);
}

/// 沈砚 gets a sword in chapter 1, and one text of each kind speaks of it.
fn with_a_sword() -> Fixture {
    let fixture = Fixture::new();
    fixture.setting("兵器", "## 沈砚\n用的是青霜剑。爱喝酒。\n## 赵烈\n空手。");
    let mut deltas = patch("沈砚", json!({ "gain": ["青霜剑"], "goal": "弄清青霜剑的来历" }));
    deltas["characters"].as_array_mut().unwrap().push(json!({ "name": "赵烈" }));
    fixture.write(
        1,
        "河上起了雾。",
        json!({ "summary": "沈砚过河。他捡到青霜剑。", "deltas": deltas }),
    );
    fixture.plan(2, "- 核心事件：沈砚当掉青霜剑。天亮前回船。");
    fixture
}

fn change_the_sword(fixture: &Fixture, to: &str) -> Value {
    fixture.ok("commit", json!({ "chapter": 1, "deltas": patch("沈砚", json!({ "items": [to] })) }))
}

#[test]
fn a_corrected_fact_lists_each_text_that_has_the_old_one_and_next_goes_through_them() {
    let fixture = with_a_sword();
    let reply = change_the_sword(&fixture, "断水刀");
    assert_eq!(
        outdated(&reply),
        [
            "沈砚的资料卡: 弄清青霜剑的来历",
            "第1章摘要: 他捡到青霜剑。",
            "第2章章纲: 沈砚当掉青霜剑。",
            "设定“兵器”: 用的是青霜剑。",
        ]
    );
    assert_mentions(&reply["impact"][0]["message"], "已把“青霜剑”改成“断水刀”");
    assert_eq!((offered(&fixture), fixture.todo("outdated").len()), (json!(4), 1));
    assert_mentions(&fixture.ok("context", json!({}))["text"], "改成“断水刀”");

    let mut step = fixture.ok("next", json!({ "action": "redo", "step": "align" }));
    for (field, value) in [
        ("deltas", patch("沈砚", json!({ "goal": "弄清断水刀的来历" }))),
        ("text", json!("- 核心事件：沈砚当掉断水刀。天亮前回船。")),
        ("text", json!("## 沈砚\n用的是断水刀。爱喝酒。\n## 赵烈\n空手。")),
        ("summary", json!("沈砚过河。他捡到断水刀。")),
    ] {
        assert_eq!((&step["step"], &step["call"]["fill"][0]), (&json!("align"), &json!(field)));
        follow(&fixture, &step, field, value);
        step = fixture.ok("next", json!({}));
    }
    assert_ne!(step["step"], "align");
    assert_eq!(step["outdated"], 0);
    change_the_sword(&fixture, "竹篙");
    assert_ne!(fixture.ok("next", json!({}))["step"], "align", "it is only offered");
    fixture.assert_sound();
}

#[test]
fn a_text_can_be_kept_and_the_step_can_be_left() {
    let fixture = with_a_sword();
    change_the_sword(&fixture, "断水刀");
    let first = fixture.ok("next", json!({ "action": "redo", "step": "align" }));
    let keep = json!({ "action": "advance", "step": first["id"] });
    assert_eq!(
        [fixture.ok("next", keep.clone()), fixture.ok("next", keep)]
            .map(|mut it| it["outdated"].take()),
        [3, 3]
    );
    let left = fixture.ok("next", json!({ "action": "advance", "step": "align" }));
    assert!(left["step"] != "align" && left["outdated"] == 3, "{left}");
}

#[test]
fn taking_the_change_back_ends_it_and_a_rename_does_not() {
    let fixture = with_a_sword();
    change_the_sword(&fixture, "断水刀");
    fixture.revise(json!({ "action": "undo" }));
    assert_eq!(offered(&fixture), 0);
    change_the_sword(&fixture, "断水刀");
    fixture.revise(json!({ "action": "rename", "name": "沈砚", "to": "沈川" }));
    assert_eq!(offered(&fixture), 4);
    fixture.ok(
        "commit",
        json!({ "chapter": 1, "deltas": patch("沈川", json!({ "items": ["青霜剑"] })) }),
    );
    assert_eq!(offered(&fixture), 0);
}

#[test]
fn what_the_story_merely_moves_past_or_still_has_elsewhere_is_not_outdated() {
    let fixture = with_a_sword();
    fixture.setting("人物", "沈砚起初是炼气一层，住在渡口。");
    let state = |realm, location| patch("沈砚", json!({ "realm": realm, "location": location }));
    fixture.ok("commit", json!({ "chapter": 1, "deltas": state("炼气一层", "渡口") }));
    let mut all = outdated(&fixture.commit(2, state("炼气一层", "渡口")));
    all.extend(outdated(
        &fixture.commit(3, patch("沈砚", json!({ "realm": "炼气三层", "items": [] }))),
    ));
    all.extend(outdated(
        &fixture.ok("commit", json!({ "chapter": 2, "deltas": state("炼气二层", "北岸") })),
    ));
    all.extend(outdated(
        &fixture.revise(json!({ "action": "merge", "name": "沈砚", "to": "赵烈" })),
    ));
    assert_eq!(all, [""; 0]);
}

#[test]
fn a_death_lists_the_later_outlines_that_still_need_the_dead_and_its_removal_those_that_mourn() {
    let fixture = Fixture::new();
    fixture.plan(2, "- 出场人物：沈砚、赵烈\n- 核心事件：过河");
    fixture.plan(3, "- 出场人物：沈砚、赵烈（回忆）\n- 核心事件：沈砚取回赵烈的船。");
    fixture.plan(4, "赵烈死后，船行散了。沈砚要为赵烈报仇。");
    fixture.plan(5, "沈砚去探望赵烈。");
    let master = "第9章：赵烈带人劫船。\n赵烈是个老船工。";
    fixture.ok("outline", json!({ "action": "write_master", "text": master }));
    let died = fixture.commit(1, patch("赵烈", json!({ "status": "dead" })));
    assert_eq!(
        outdated(&died),
        ["总纲: 第9章：赵烈带人劫船。", "第2章章纲: 沈砚、赵烈", "第5章章纲: 沈砚去探望赵烈。"]
    );
    let lives = fixture.commit(1, patch("赵烈", json!({ "status": "active" })));
    assert_eq!(outdated(&lives), ["第4章章纲: 赵烈死后，船行散了。"]);
    assert_eq!(offered(&fixture), 1);
}

const SCENE: &str =
    "陆鹤年点了点头。陆鹤年说：“开船。”陆鹤年笑了。沈砚说：“好。”沈砚终于突破到了炼气三层。";

#[test]
fn a_rewritten_chapter_is_compared_with_nothing_declared_in_a_review_a_commit_and_a_hand_edit() {
    let fixture = Fixture::new();
    fixture.write(1, SCENE, json!({ "summary": "陆鹤年开船。沈砚到了炼气三层。" }));
    fixture.plan(2, "陆鹤年靠岸。");
    let rewritten = json!({ "chapter": 1, "text": SCENE.replace("三层", "五层") });
    assert_eq!(
        outdated(&fixture.ok("review", rewritten.clone())),
        ["第1章摘要: 沈砚到了炼气三层。"]
    );
    assert_eq!(offered(&fixture), 0);
    assert_eq!(outdated(&fixture.ok("commit", rewritten)), ["第1章摘要: 沈砚到了炼气三层。"]);

    let edited = SCENE.replace("三层", "五层").replace("陆鹤年", "欧阳猛");
    fs::write(fixture.path("正文/第0001章.md"), edited).unwrap();
    fixture.ok("doctor", json!({ "action": "reconcile" }));
    assert_mentions(&fixture.ok("context", json!({}))["text"], "已把“陆鹤年”改成“欧阳猛”");
    assert_eq!(offered(&fixture), 3);
    fixture.assert_sound();
}

#[test]
fn a_name_that_is_replaced_in_the_prose_alone_is_offered_as_a_rename() {
    let fixture = Fixture::new();
    fixture.write(1, "天亮时，赵烈上了船。河上起了雾，顿时冷了。", json!({}));
    fixture.plan(2, "赵烈靠岸，顿时下雨。");
    let replace = |find, with| {
        fixture.revise(json!({ "action": "replace_all", "find": find, "replace": with }))
    };
    assert_eq!(outdated(&replace("顿时", "一下")), [""; 0]);
    assert_eq!(
        outdated(&replace("赵烈", "欧阳猛")),
        ["第2章章纲: 赵烈靠岸，顿时下雨。", "赵烈的资料卡: 赵烈"]
    );
    let step = fixture.ok("next", json!({ "action": "redo", "step": "align" }));
    fixture.revise(step["call"]["arguments"].clone());
    assert_eq!(offered(&fixture), 0);
}

#[test]
fn prose_that_leaves_its_outline_lists_the_outlines_that_build_on_what_it_left_out() {
    for (text, expected) in [
        ("沈砚在井底摸到一盏引魂灯。到了炼气3层。赵烈死了。苏晚来了。", vec![]),
        (
            "沈砚在井边坐了一夜。",
            vec![
                "第2章章纲: 凭炼气三层过关。",
                "第2章章纲: 沈砚点起引魂灯找路。",
                "第3章章纲: 沈砚在赵烈坟前喝酒。",
                "第4章章纲: 苏晚要船钱。",
            ],
        ),
    ] {
        let fixture = Fixture::new();
        fixture
            .plan(1, "- 出场人物：沈砚、赵烈、苏晚\n- 核心事件：沈砚下井，得到引魂灯，突破炼气三层。赵烈战死。两人青梅竹马。");
        fixture.plan(2, "- 核心事件：沈砚点起引魂灯找路。雾散了。青梅竹马重逢。凭炼气三层过关。");
        fixture.plan(3, "- 核心事件：沈砚在赵烈坟前喝酒。");
        fixture.plan(4, "- 核心事件：苏晚要船钱。");
        assert_eq!(outdated(&fixture.write(1, text, json!({}))), expected);
    }
}

#[test]
fn an_english_outline_is_compared_by_whole_words() {
    let fixture = Fixture::empty();
    fixture.ok("init", json!({ "bookId": "b", "title": "Low Water" }));
    fixture.plan(1, "- Cast: Ida Pell, Col\n- Event: Ida hires Col under the pier.");
    fixture.plan(2, "Ida Pell walks to the Colony. Col follows her.");
    let reply = fixture.write(1, "Ida sat under the pier all night, and it was cold.", json!({}));
    assert_eq!(outdated(&reply), ["Outline of chapter 2: Col follows her."]);
}

#[test]
fn a_hidden_secret_stays_out_of_what_is_listed() {
    let secret = json!([{ "fact": "赵烈是内奸", "tells": ["赵烈 内奸"], "hidden": true }]);
    let fixture = Fixture::with_canon(json!({ "characters": ["赵烈"], "secrets": secret }));
    let text = "赵烈开门，原来他是内奸。";
    fixture.ok("outline", json!({ "action": "write_chapter", "chapter": 2, "text": text }));
    let reply = fixture.commit(1, patch("赵烈", json!({ "status": "dead" })));
    let step = fixture.ok("next", json!({ "action": "redo", "step": "align" }));
    assert_eq!((outdated(&reply).len(), &step["step"]), (1, &json!("align")));
    assert!(!format!("{reply}{step}").contains("内奸"), "{reply}{step}");
}

#[test]
fn a_sentence_that_tells_a_secret_only_under_its_heading_is_hidden_too() {
    let fixture = with_a_sword();
    let secret = json!([{ "fact": "沈砚是内奸", "tells": ["沈砚 内奸"], "hidden": true }]);
    fixture.plan(2, "## 沈砚\n他是内奸，拔出青霜剑。");
    fixture.ok("commit", json!({ "chapter": 0, "deltas": { "secrets": secret } }));
    let reply = change_the_sword(&fixture, "断水刀");
    assert!(outdated(&reply).contains(&"第2章章纲: ▇▇▇".to_owned()), "{reply}");
    assert!(!fixture.markdown("context", json!({})).contains("内奸"));
}

#[test]
fn a_remark_mends_a_cast_and_another_death_does_not_hide_a_return() {
    let fixture = Fixture::new();
    fixture.plan(2, "- 出场人物：沈砚、赵烈");
    fixture.plan(3, "赵烈掌舵。");
    fixture.commit(1, patch("赵烈", json!({ "status": "dead" })));
    fixture.plan(2, "- 出场人物：沈砚、赵烈（回忆）");
    assert_eq!(offered(&fixture), 1);
    let people = json!([{ "name": "赵烈", "patch": { "status": "active" } }, { "name": "钱五", "patch": { "status": "dead" } }]);
    fixture.commit(1, json!({ "characters": people }));
    assert_eq!(offered(&fixture), 0);
}

#[test]
fn the_summary_of_a_locked_chapter_is_not_offered() {
    let fixture = with_a_sword();
    change_the_sword(&fixture, "断水刀");
    fixture.revise(json!({ "action": "lock", "chapter": 1 }));
    assert_eq!(offered(&fixture), 3);
}

#[test]
fn several_corrections_in_one_sentence_are_each_listed() {
    let fixture = Fixture::new();
    let text = "渡口新来了个船行账房，月钱八百文，说好三天之内上工。河上顿时起了雾。";
    fixture.write(1, text, json!({ "summary": "来了个船行账房，月钱八百文。" }));
    fixture.setting("人物", "三天之内上工。\n雾三天才散。");
    fixture.plan(2, "众人顿时散了。");
    let new = text
        .replace("账房", "掌柜")
        .replace("八百", "五百")
        .replace("三天", "七天")
        .replace("顿时", "忽然");
    let summary = "第1章摘要: 来了个船行账房，月钱八百文。";
    assert_eq!(
        outdated(&fixture.write(1, &new, json!({}))),
        [summary, summary, "设定“人物”: 三天之内上工。"]
    );
}

#[test]
fn a_chapters_own_summary_is_outdated_by_a_figure_in_any_wording() {
    let fixture = Fixture::new();
    fixture.write(1, "船走了已经两年了。", json!({ "summary": "两年后，船还没回来。" }));
    fixture.plan(2, "两年里谁也没来。");
    let reply = fixture.write(1, "船走了已经五年了。", json!({}));
    assert_eq!(outdated(&reply), ["第1章摘要: 两年后，船还没回来。"]);
}
