//! Committing, committing again, waiving and forcing.

use serde_json::{Value, json};

use crate::fixture::{Fixture, NOW, assert_mentions, column, patch};

const GHOST: &str = "雪停了。\n赵烈说：“走吧。”";
const DEATH: &str = "雪下了一夜，山门外的石阶都白了。赵烈倒在雪地里，再也没有起来。沈砚在他身边站到天亮，才下山去。";

fn bereaved() -> Fixture {
    let fixture = Fixture::new();
    let death = json!({ "name": "赵烈", "patch": { "status": "dead" }, "evidence": "赵烈倒在雪地里，再也没有起来" });
    let deltas =
        json!({ "characters": [death, { "name": "沈砚", "patch": { "location": "山下" } }] });
    fixture.ok("commit", json!({ "chapter": 1, "text": DEATH, "title": "雪", "summary": "师父死了", "deltas": deltas }));
    fixture
}

fn ghost_finding(fixture: &Fixture, chapter: u32) -> Value {
    fixture.refused("gate", "commit", json!({ "chapter": chapter, "text": GHOST }))["findings"][0]
        .take()
}

#[test]
fn a_refusal_quotes_both_passages_and_keeps_the_text() {
    let fixture = bereaved();
    let finding = ghost_finding(&fixture, 2);
    assert_eq!(
        (&finding["rule"], &finding["quote"]),
        (&json!("absent-character"), &json!("赵烈说：“走吧。”"))
    );
    assert_eq!(
        finding["because"],
        json!({ "chapter": 1, "quote": "赵烈倒在雪地里，再也没有起来" })
    );
    let status = fixture.ok("status", json!({}));
    assert_eq!((&status["chapters"], &status["todo"][0]["kind"]), (&json!(1), &json!("refused")));
    assert_eq!(
        (&fixture.text(2)["text"], &fixture.text(2)["draft"]),
        (&json!(GHOST), &json!(true))
    );
    assert!(fixture.markdown("commit", json!({ "chapter": 2 })).starts_with("失败"));
}

#[test]
fn review_is_the_same_checks_without_the_write() {
    let fixture = bereaved();
    let before = fixture.chain();
    let review = fixture
        .ok("review", json!({ "chapter": 2, "text": GHOST, "deltas": patch("新人", json!({})) }));
    assert_eq!(
        (&review["passed"], &review["words"], fixture.chain()),
        (&json!(false), &json!(13), before)
    );
    assert_eq!(review["findings"][0], ghost_finding(&fixture, 2));
    // An earlier chapter is judged against the state before it.
    assert_eq!(fixture.ok("review", json!({ "chapter": 1, "text": GHOST }))["passed"], true);
}

#[test]
fn a_waiver_lasts_until_it_is_withdrawn() {
    let fixture = bereaved();
    let id = ghost_finding(&fixture, 2)["id"].take();
    fixture.refused("invalid_arguments", "commit", json!({ "chapter": 2, "waive": [id] }));
    fixture.ok("commit", json!({ "chapter": 2, "waive": [{ "id": id, "reason": "幻听" }] }));
    fixture.ok("commit", json!({ "chapter": 2, "text": format!("{GHOST}\n没有人动。") }));
    assert_eq!(ghost_finding(&fixture, 3)["id"], id);
    fixture.ok("commit", json!({ "chapter": 2, "unwaive": [id] }));
    assert_eq!(fixture.ok("review", json!({ "chapter": 2 }))["findings"][0]["id"], id);
    assert_eq!(
        fixture.ok("query", json!({ "kind": "chapter", "chapter": 2 }))["waivers"],
        json!([])
    );
}

#[test]
fn a_waiver_can_cover_a_range() {
    let fixture = bereaved();
    let id = ghost_finding(&fixture, 2)["id"].take();
    fixture.ok(
        "commit",
        json!({ "chapter": 2, "waive": [{ "id": id, "reason": "残魂", "untilChapter": 3 }] }),
    );
    fixture.ok("commit", json!({ "chapter": 3, "text": "赵烈笑道：“再来。”" }));
    ghost_finding(&fixture, 4);
}

#[test]
fn force_is_recorded_and_invents_no_debt() {
    let fixture = bereaved();
    let reply = fixture.ok("commit", json!({ "chapter": 2, "text": GHOST, "force": true, "deltas": { "foreshadowing": { "paid": ["玉佩"] } } }));
    assert_mentions(&reply["notices"], "玉佩");
    assert!(
        fixture.chain().contains(r#""op":"forced_commit""#) && !fixture.chain().contains("玉佩")
    );
    assert_eq!(
        column(
            &fixture.ok("query", json!({ "kind": "chapter", "chapter": 2 }))["waivers"],
            "forced"
        ),
        json!([true])
    );
}

#[test]
fn a_book_sets_its_own_rule_levels() {
    let fixture = bereaved();
    fixture.refused(
        "invalid_arguments",
        "init",
        json!({ "bookId": "b", "options": { "no-such-rule": "off" } }),
    );
    fixture.ok("init", json!({ "bookId": "b", "options": { "absent-character": "warning" } }));
    assert_eq!(
        fixture.ok("commit", json!({ "chapter": 2, "text": GHOST }))["findings"][0]["severity"],
        "warning"
    );
}

#[test]
fn repeating_a_commit_changes_nothing() {
    let story: Value = serde_json::from_str(include_str!("../stories/zh.json")).unwrap();
    let fixture = Fixture::with_canon(story["canon"].clone());
    let chapters =
        story["chapters"].as_array().unwrap().iter().map(|chapter| chapter["commit"].clone());
    let commits: Vec<Value> =
        chapters.chain([json!({ "chapter": 0, "deltas": story["canon"] })]).collect();
    commits.iter().for_each(|commit| drop(fixture.ok("commit", commit.clone())));
    let before = fixture.chain();
    for mut commit in commits {
        assert_eq!(fixture.ok("commit", commit.clone())["revision"], 1);
        commit["replaceFacts"] = true.into();
        assert_eq!(fixture.ok("commit", commit)["changed"], false);
    }
    assert_eq!(fixture.chain(), before);
}

#[test]
fn committing_again_keeps_what_is_left_out() {
    let fixture = bereaved();
    let reply = fixture.ok("commit", json!({ "chapter": 1, "title": "雪: 夜?", "deltas": patch("沈砚", json!({ "realm": "筑基" })) }));
    assert_eq!(reply["revision"], 2);
    assert_eq!(
        fixture.ok("query", json!({ "kind": "chapter", "chapter": 1 }))["summary"],
        "师父死了"
    );
    assert_eq!(
        (&fixture.card("沈砚", NOW)["location"], &fixture.card("赵烈", NOW)["status"]),
        (&json!("山下"), &json!("dead"))
    );
    assert_eq!(fixture.files("正文"), ["第0001章-雪 夜.md"]);
    let resaved = format!("\u{feff}{DEATH}  \r\n\r\n");
    assert_eq!(fixture.ok("commit", json!({ "chapter": 1, "text": resaved }))["changed"], false);
}

#[test]
fn evidence_follows_small_edits_and_takes_its_fact_when_it_goes() {
    let fixture = bereaved();
    fixture.commit(2, json!({}));
    fixture.ok("commit", json!({ "chapter": 1, "text": DEATH.replace("再也没有", "再没有") }));
    assert_eq!(ghost_finding(&fixture, 3)["because"]["quote"], "赵烈倒在雪地里，再没有起来");

    let reply = fixture.ok(
        "commit",
        json!({ "chapter": 1, "text": DEATH.replace("倒在雪地里，再也没有起来", "醉了") }),
    );
    for words in ["赵烈：死亡", "沈砚的位置：山下"] {
        assert_mentions(&reply["notices"], words);
    }
    assert_eq!(fixture.card("赵烈", NOW)["status"], "active");
    fixture.ok("commit", json!({ "chapter": 3 }));
}

#[test]
fn facts_are_retracted_one_by_one_or_all() {
    let fixture = bereaved();
    let facts = fixture.ok("query", json!({ "kind": "chapter", "chapter": 1 }))["facts"].take();
    let death =
        &facts.as_array().unwrap().iter().find(|fact| fact["text"] == "赵烈：死亡").unwrap()["id"];
    fixture.refused("invalid_arguments", "commit", json!({ "chapter": 0, "retract": [death] }));
    fixture.ok("commit", json!({ "chapter": 1, "retract": [death] }));
    assert_eq!(fixture.ok("commit", json!({ "chapter": 1, "retract": [death] }))["changed"], false);
    assert_eq!(
        (&fixture.card("赵烈", NOW)["status"], &fixture.card("沈砚", NOW)["location"]),
        (&json!("active"), &json!("山下"))
    );
    fixture.ok("commit", json!({ "chapter": 1, "replaceFacts": true }));
    let left = fixture.ok("query", json!({ "kind": "chapter", "chapter": 1 }))["facts"].take();
    assert_eq!(column(&left, "text"), json!(["赵烈登场", "沈砚登场"]), "only what the prose shows");
}

#[test]
fn another_text_needs_the_revision_and_neither_is_lost() {
    let fixture = bereaved();
    let rewrite = json!({ "chapter": 1, "text": "渡口起了雾，船家不肯开船。" });
    assert_mentions(
        &fixture.refused("conflict", "commit", rewrite)["error"]["hint"],
        "baseRevision=1",
    );
    assert_eq!(fixture.ok("commit", json!({ "chapter": 1 }))["changed"], false);
    assert_eq!(
        fixture.ok("commit", json!({ "chapter": 1, "useDraft": true, "baseRevision": 1 }))["revision"],
        2
    );
    assert_eq!(fixture.text(1)["draft"], false);
    fixture.refused(
        "conflict",
        "commit",
        json!({ "chapter": 1, "text": "渡口起了雾，船家不肯开。", "baseRevision": 1 }),
    );
    assert!(fixture.chain().contains(DEATH) && fixture.chain().contains("船家不肯开。"));
}

#[test]
fn a_gap_is_refused_with_the_next_number() {
    let fixture = bereaved();
    assert_mentions(
        &fixture.refused("gap", "commit", json!({ "chapter": 69, "text": "雪。" }))["error"]["message"],
        "第2章",
    );
    fixture.ok("commit", json!({ "chapter": 69, "force": true }));
    fixture.commit(2, json!({}));
    let status = fixture.ok("status", json!({}));
    assert_eq!((&status["chapters"], &status["nextChapter"]), (&json!(3), &json!(70)));
}

#[test]
fn chapter_zero_has_no_text_and_the_others_need_one() {
    let fixture = Fixture::new();
    fixture.refused("invalid_arguments", "commit", json!({ "chapter": 0, "text": "雪。" }));
    fixture.refused("invalid_arguments", "commit", json!({ "chapter": 1, "text": " \n" }));
}

#[test]
fn unnumbered_chapters_have_a_place_and_facts() {
    let fixture = Fixture::new();
    let at = |place| patch("沈砚", json!({ "location": place }));
    fixture.ok("outline", json!({ "action": "write_chapter", "chapter": 2, "text": "下山" }));
    fixture.commit(1, at("山门"));
    fixture.ok("commit", json!({ "chapter": "番外一", "text": "雪。", "deltas": at("旧宅") }));
    fixture.ok("commit", json!({ "chapter": "楔子", "text": "风。", "deltas": at("襁褓") }));
    fixture.commit(2, json!({}));
    let order = column(&fixture.ok("query", json!({ "kind": "chapter" }))["items"], "chapter");
    assert_eq!(order, json!(["楔子", 1, "番外一", 2]));
    let places = [json!(0), json!("楔子"), json!(1), json!(2)]
        .map(|as_of| fixture.card("沈砚", as_of)["location"].take());
    assert_eq!(places, ["", "襁褓", "山门", "旧宅"]);
    assert_eq!(fixture.ok("status", json!({}))["chapters"], 2);
}

#[test]
fn evidence_that_now_names_someone_else_has_gone() {
    let fixture = bereaved();
    let reworded =
        fixture.ok("commit", json!({ "chapter": 1, "text": DEATH.replace("再也没有", "再没有") }));
    assert_mentions(&reworded["notices"], "赵烈倒在雪地里，再没有起来");
    fixture.ok("commit", json!({ "chapter": 1, "text": DEATH.replace("赵烈", "沈砚").replace("再也没有", "再没有") }));
    assert_eq!(fixture.card("赵烈", NOW)["status"], "active");
}

#[test]
fn restating_a_death_does_not_move_it() {
    let fixture = bereaved();
    fixture.commit(2, patch("赵烈", json!({ "status": "dead", "location": "后山" })));
    assert_eq!(fixture.card("赵烈", NOW)["statusChapter"], 1);
    assert_eq!(ghost_finding(&fixture, 3)["because"]["chapter"], 1);
}
