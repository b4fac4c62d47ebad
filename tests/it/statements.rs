//! A book with nothing declared is known from its prose.

use std::fs;

use serde_json::{Value, json};

use crate::fixture::{Fixture, assert_mentions, column, patch};

const CHAPTERS: [&str; 3] = [
    "陆照野点了点头。他今年十七岁。陆照野笑了。他已是练气三层。他身上还剩三十块灵石。\n\n“照野，距离大比还有十天。”苏晚说道。苏晚笑了。",
    "三天后，雪停了。陆照野笑了。他终于突破到了练气四层。苏晚点了点头。",
    "陆照野笑了。陆照野转身。赵广成皱了皱眉。赵广成，筑基后期，掌着渡口。",
];
const SLIP: &str = "陆照野笑了。他如今是练气二层。";

fn book() -> Fixture {
    let fixture = Fixture::empty();
    fixture.ok("init", json!({ "bookId": "b", "title": "夜航" }));
    for (text, chapter) in CHAPTERS.into_iter().zip(1..) {
        fixture.write(chapter, text, json!({}));
    }
    fixture
}

fn items(fixture: &Fixture, arguments: Value) -> Value {
    fixture.ok("query", arguments)["items"].take()
}

fn ranks(fixture: &Fixture) -> Value {
    items(fixture, json!({ "kind": "history", "name": "照野", "query": "境界" }))
}

fn lead(fixture: &Fixture) -> Value {
    items(fixture, json!({ "kind": "cast" }))[0].take()
}

fn warnings(fixture: &Fixture, chapter: u32, text: &str) -> Vec<Value> {
    let review = fixture.ok("review", json!({ "chapter": chapter, "text": text }));
    let findings = review["findings"].as_array().unwrap().iter();
    findings.filter(|finding| !finding["because"].is_null()).cloned().collect()
}

#[test]
fn the_cast_is_known_as_of_any_chapter() {
    let fixture = book();
    let cast = items(&fixture, json!({ "kind": "cast" }));
    assert_eq!(column(&cast, "name"), json!(["陆照野", "苏晚", "赵广成"]));
    let expected = json!({
        "name": "陆照野", "aliases": ["照野"], "gender": "male", "realm": "练气四层", "realmChapter": 2,
        "mentions": 6, "firstChapter": 1, "lastChapter": 3, "onFile": false,
    });
    assert_eq!(cast[0], expected);
    assert_eq!(
        fixture.ok("query", json!({ "kind": "world" }))["statedRealms"],
        json!(["练气", "筑基"])
    );
    let then = items(&fixture, json!({ "kind": "cast", "asOf": 1 }));
    assert_eq!(column(&then, "realm"), json!(["练气三层", ""]));
}

#[test]
fn somebody_with_no_card_is_answered_for_and_the_reply_says_so() {
    let fixture = book();
    let arguments = json!({ "kind": "character", "name": "照野" });
    let reply = fixture.ok("query", arguments.clone());
    assert_eq!((&reply["character"]["name"], &reply["onFile"]), (&json!("陆照野"), &json!(false)));
    assert_eq!(column(&reply["stated"], "value"), json!(["练气四层", "十七岁", "三十块灵石"]));
    assert!(fixture.markdown("query", arguments).contains("还没有人物卡"));
    fixture.refused(
        "not_found",
        "query",
        json!({ "kind": "character", "name": "赵广成", "asOf": 2 }),
    );
}

#[test]
fn a_history_has_every_value_with_its_passage() {
    let fixture = book();
    assert_eq!(
        column(&ranks(&fixture), "text"),
        json!(["他已是练气三层。", "他终于突破到了练气四层。"])
    );
    let money = items(&fixture, json!({ "kind": "history", "name": "灵石" }));
    assert_eq!(column(&money, "subject"), json!(["陆照野"]));
    assert_eq!(
        items(&fixture, json!({ "kind": "history", "name": "陆照野", "query": "age" }))[0]["amount"],
        json!([17.0, 17.0])
    );
    let name = items(&fixture, json!({ "kind": "history", "name": "苏晚" }));
    assert_eq!(column(&name, "chapter"), json!([1, 2]));
    fixture.refused("not_found", "query", json!({ "kind": "history", "name": "功德" }));
}

#[test]
fn a_deadline_runs_down_with_the_clock() {
    let fixture = book();
    let days_left = |as_of: u32| {
        column(&items(&fixture, json!({ "kind": "deadline", "asOf": as_of })), "daysLeft")
    };
    assert_eq!((days_left(1), days_left(3)), (json!([[10, 10]]), json!([[5, 7]])));
    assert_eq!(warnings(&fixture, 4, "距离大比还有十天。")[0]["rule"], "deadline");
}

#[test]
fn a_slip_is_a_warning_with_both_passages_and_never_blocks() {
    let fixture = book();
    let found = warnings(&fixture, 4, SLIP);
    assert_eq!((found.len(), &found[0]["rule"]), (1, &json!("rank-history")));
    assert_eq!(found[0]["quote"], "他如今是练气二层。");
    assert_mentions(&found[0]["because"], "他终于突破到了练气四层。");
    fixture
        .ok("init", json!({ "bookId": "b", "options": { "rules": { "rank-history": "error" } } }));
    assert_eq!(fixture.write(4, SLIP, json!({}))["committed"], true);
}

#[test]
fn a_rewrite_a_hand_edit_a_move_and_an_undo_each_change_what_is_known() {
    let fixture = book();
    fixture.write(2, "陆照野笑了。他突破到了练气六层。", json!({ "baseRevision": 1 }));
    assert_eq!(lead(&fixture)["realm"], "练气六层");
    fs::write(fixture.path("正文/第0002章.md"), "陆照野笑了。他突破到了练气七层。\n").unwrap();
    assert_eq!(lead(&fixture)["realm"], "练气七层");
    fixture.revise(json!({ "action": "move", "chapter": 1, "to": "3" }));
    assert_eq!(column(&ranks(&fixture), "value"), json!(["练气七层", "练气三层"]));
    fixture.revise(json!({ "action": "delete", "chapter": 3 }));
    assert_eq!(
        column(&items(&fixture, json!({ "kind": "cast" })), "name"),
        json!(["陆照野", "赵广成"])
    );
    fixture.revise(json!({ "action": "undo" }));
    assert_eq!(lead(&fixture)["realm"], "练气三层");
    fixture.assert_sound();
}

#[test]
fn a_fact_outranks_its_own_and_earlier_chapters_and_a_later_statement_outranks_it() {
    let fixture = book();
    fixture.ok(
        "commit",
        json!({ "chapter": 2, "deltas": patch("陆照野", json!({ "realm": "练气二层" })) }),
    );
    assert_eq!(
        (&lead(&fixture)["realm"], &lead(&fixture)["onFile"]),
        (&json!("练气二层"), &json!(true))
    );
    assert_eq!(warnings(&fixture, 4, SLIP).len(), 0);
    assert_eq!(warnings(&fixture, 4, "陆照野笑了。他如今是练气一层。").len(), 1);
    fixture.write(4, "陆照野笑了。他突破到了练气五层。", json!({}));
    assert_eq!(lead(&fixture)["realm"], "练气五层");
    assert_mentions(&fixture.ok("context", json!({ "chapter": 5 }))["text"], "练气五层（第4章）");
}

#[test]
fn a_verdict_lasts_through_a_rebuild_and_the_reading_stays_out_of_the_chain() {
    let mut fixture = book();
    fixture.revise(json!({ "action": "dismiss", "name": ranks(&fixture)[1]["id"] }));
    fixture.revise(json!({ "action": "dismiss", "name": "赵广成" }));
    fixture.shut_down();
    fs::remove_dir_all(fixture.path(".webnovel/cache")).unwrap();
    fixture.restart();
    assert_eq!(
        column(&items(&fixture, json!({ "kind": "cast" })), "realm"),
        json!(["练气三层", ""])
    );
    assert_eq!(warnings(&fixture, 4, "陆照野笑了。他如今是练气三层。").len(), 0);
    assert_eq!(fixture.chain().matches("十七岁").count(), 1);

    fixture.write(4, SLIP, json!({}));
    assert_eq!(warnings(&fixture, 4, SLIP).len(), 1);
    fixture.revise(json!({ "action": "confirm", "name": ranks(&fixture)[1]["id"] }));
    assert_eq!(warnings(&fixture, 4, SLIP).len(), 0);
    fixture.refused("not_found", "revise", json!({ "action": "dismiss", "name": "2-0000" }));
}

#[test]
fn a_declared_term_is_no_person_and_a_hidden_secret_is_not_stated() {
    let fixture = book();
    let secret = json!({ "fact": "赵广成是筑基后期", "revealAt": 50, "hidden": true });
    let deltas = json!({ "terms": [{ "name": "苏晚", "type": "place" }], "secrets": [secret] });
    fixture.ok("commit", json!({ "chapter": 0, "deltas": deltas }));
    let cast = items(&fixture, json!({ "kind": "cast" }));
    assert_eq!(column(&cast, "name"), json!(["陆照野", "赵广成"]));
    let history = items(&fixture, json!({ "kind": "history", "name": "赵广成" }));
    fixture.write(4, "赵广成笑了。他如今是筑基后期。", json!({ "force": true }));
    let review = json!(warnings(&fixture, 5, "赵广成笑了。他如今是练气一层。"));
    let all = json!([cast, history, review, fixture.ok("query", json!({ "kind": "world" }))]);
    assert!(!all.to_string().contains("筑基"), "{all}");
}

#[test]
fn a_warning_names_the_statement_that_it_rests_on() {
    let fixture = book();
    let id = warnings(&fixture, 4, SLIP)[0]["because"]["statement"].clone();
    assert_eq!(id, ranks(&fixture)[1]["id"]);
    let review = fixture.markdown("review", json!({ "chapter": 4, "text": SLIP }));
    assert!(review.contains(&format!("action=dismiss name={}", id.as_str().unwrap())), "{review}");
}

#[test]
fn a_death_in_the_prose_holds_until_a_status_is_declared() {
    let fixture = book();
    fixture.write(4, "赵广成笑了。赵广成转身。赵广成咽了气。", json!({}));
    let line = "赵广成说：“开船。”";
    assert_eq!(column(&json!(warnings(&fixture, 9, line)), "rule"), json!(["loss-ignored"]));
    let reply = fixture.ok("query", json!({ "kind": "character", "name": "赵广成" }));
    assert_mentions(&reply["stated"], "赵广成咽了气。");
    let deltas = patch("赵广成", json!({ "status": "missing" }));
    fixture.write(5, "河上起了雾。", json!({ "deltas": deltas }));
    assert_eq!(column(&json!(warnings(&fixture, 9, line)), "rule"), json!(["absent-character"]));
    let deltas = patch("赵广成", json!({ "status": "active" }));
    fixture.write(6, "雾散了。", json!({ "deltas": deltas, "force": true }));
    assert_eq!(warnings(&fixture, 9, line).len(), 0);
}

#[test]
fn a_forgotten_deadline_is_found_in_the_chapter_that_skips_it() {
    let fixture = book();
    let found = warnings(&fixture, 4, "一个月后，河开了。");
    assert_eq!(column(&json!(found), "rule"), json!(["deadline"]));
    assert_mentions(&found[0]["because"], "距离大比还有十天");
    fixture.write(4, "大比打了整整一天。", json!({}));
    assert_eq!(warnings(&fixture, 5, "一个月后，河开了。").len(), 0);
}

#[test]
fn an_old_card_is_not_held_against_a_rank_that_the_prose_has_raised() {
    let fixture = book();
    let mut deltas = patch("陆照野", json!({ "realm": "练气三层" }));
    deltas["world"] = json!({ "powerSystem": ["练气", "筑基"] });
    fixture.ok("commit", json!({ "chapter": 1, "deltas": deltas }));
    let higher = "陆照野笑了。陆照野已是筑基初期。";
    assert_eq!(column(&json!(warnings(&fixture, 4, higher)), "rule"), json!(["rank"]));
    fixture.write(4, "陆照野笑了。他突破到了筑基初期。", json!({}));
    assert_eq!(warnings(&fixture, 5, higher).len(), 0);
    assert_eq!(column(&json!(warnings(&fixture, 5, SLIP)), "rule"), json!(["rank-history"]));
}

#[test]
fn a_history_has_what_was_declared_too() {
    let fixture = book();
    let mut deltas = patch("陆照野", json!({ "realm": "半步筑基" }));
    deltas["quantities"] = json!([{ "owner": "陆照野", "name": "灵石", "change": -12 }]);
    fixture.ok("commit", json!({ "chapter": 3, "deltas": deltas }));
    assert_eq!(column(&ranks(&fixture), "value"), json!(["练气三层", "练气四层", "半步筑基"]));
    assert_eq!(column(&ranks(&fixture), "declared"), json!([false, false, true]));
    let money = items(&fixture, json!({ "kind": "history", "name": "灵石" }));
    assert_eq!(column(&money, "amount"), json!([[30.0, 30.0], [-12.0, -12.0]]));
    let then = items(&fixture, json!({ "kind": "history", "name": "灵石", "asOf": 2 }));
    assert_eq!(column(&then, "declared"), json!([false]));
}

#[test]
fn a_new_name_is_offered_once() {
    let fixture = book();
    let offered = |text: &str| {
        let review = fixture.ok("review", json!({ "chapter": 4, "text": text }));
        review["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["rule"] == "unknown-name")
            .count()
    };
    assert_eq!((offered("苏晚笑了。苏晚转身。"), offered("韩青松笑了。韩青松转身。")), (0, 1));
}
