//! Correcting the ledger by hand.

use serde_json::{Value, json};

use super::browser::{Browser, assert_says, data, empty_library, field, link, text, tool};
use crate::process::{Server, TOKEN, token};

const CARD: &str = "/books/b/card?name=赵烈";

async fn start(server: &Server) -> Browser<'_> {
    tool(server, "init", json!({ "bookId": "b", "title": "夜航" })).await;
    let lie = |patch| json!([{ "name": "赵烈", "patch": patch }]);
    let planted = json!({ "planted": [{ "name": "断缆", "plannedPayoff": 9, "note": "是割的", "evidence": "缆绳断了" }] });
    let secrets = json!([{ "fact": "船是偷来的", "knownBy": ["赵烈"] }]);
    for (chapter, text, deltas) in [
        (
            1,
            "赵烈掌着舵。缆绳断了。",
            json!({ "characters": lie(json!({ "realm": "炼体一层", "aliases": ["老赵"], "fear": "水" })), "foreshadowing": planted }),
        ),
        (
            2,
            "赵烈上了岸。",
            json!({ "characters": lie(json!({ "realm": "炼体二层", "gain": ["青霜剑"] })), "secrets": secrets }),
        ),
        (3, "赵烈说：“等等。”", json!({ "characters": lie(json!({ "realm": "炼体二层" })) })),
        (4, "天亮了。", json!({ "characters": [{ "name": "赵大" }] })),
    ] {
        tool(server, "commit", json!({ "chapter": chapter, "text": text, "deltas": deltas })).await;
    }
    Browser::signed_in(server, TOKEN).await
}

async fn first(server: &Server, kind: &str, name: &str, as_of: u32) -> Value {
    let query = json!({ "kind": kind, "name": name, "asOf": as_of, "spoilers": true });
    let mut reply = data(server, "query", query).await;
    if kind == "character" { reply[kind].take() } else { reply["items"][0].take() }
}

/// One field of the card as of each chapter.
async fn history(server: &Server, field: &str) -> Value {
    let mut values = Vec::new();
    for chapter in 1..=4 {
        values.push(first(server, "character", "赵烈", chapter).await[field].take());
    }
    values.into()
}

async fn save(browser: &Browser<'_>, path: &str, fields: &[(&str, &str)]) -> String {
    browser.after(browser.press(&browser.page(path).await, ">Save<", fields)).await
}

#[tokio::test]
async fn a_wrong_value_is_corrected_where_it_was_recorded_and_a_change_holds_from_its_chapter() {
    let (_root, server) = empty_library();
    let owner = start(&server).await;
    let fields =
        [("realm", "炼体三层"), ("aliases", "赵舵手、阿烈"), ("items", ""), ("detail.0", "火")];
    assert_says(&save(&owner, CARD, &fields).await, &["Saved."]);
    assert_eq!(
        history(&server, "realm").await,
        json!(["炼体一层", "炼体三层", "炼体三层", "炼体三层"])
    );
    let card = first(&server, "character", "赵烈", 2).await;
    assert_eq!(
        json!([card["aliases"], card["items"], card["fear"]]),
        json!([["赵舵手", "阿烈"], [], "火"])
    );
    save(&owner, CARD, &[("location", "北岸"), ("from", "第三章")]).await;
    assert_eq!(history(&server, "location").await, json!(["", "", "北岸", "北岸"]));
    save(&owner, CARD, &[("status", "missing")]).await;
    assert_eq!(history(&server, "status").await, json!(["active", "active", "active", "missing"]));
    assert_eq!(
        data(&server, "query", json!({ "kind": "chapter", "chapter": 2 })).await["revision"],
        1
    );
    assert_eq!(data(&server, "doctor", json!({})).await["ok"], true);
}

#[tokio::test]
async fn a_correction_reports_what_it_contradicts_and_can_be_taken_back() {
    let (_root, server) = empty_library();
    let owner = start(&server).await;
    let page = save(&owner, CARD, &[("status", "dead"), ("from", "2")]).await;
    assert_says(&page, &["disagree with the story: chapter 3"]);
    assert_says(&owner.page("/books/b/contradictions").await, &["is dead but speaks", "等等"]);
    save(&owner, CARD, &[("status", "active")]).await;
    assert_eq!(history(&server, "status").await, json!(["active", "active", "active", "active"]));
    assert!(!owner.page("/books/b").await.contains("Contradicts"));

    let page = owner.page("/books/b/character?name=赵烈").await;
    let row =
        page.split("<li>").find(|row| row.contains("青霜剑") && row.contains("retract")).unwrap();
    let id = field(row, "retract").unwrap();
    for _ in 0..2 {
        assert_says(
            &owner.after(owner.press(&page, "retract", &[("retract", &id)])).await,
            &["Saved."],
        );
    }
    assert_eq!(first(&server, "character", "赵烈", 4).await["items"], json!([]));
    let preview = owner.submit("/books/b/history", &[]).await;
    owner.after(owner.press(&preview, "ticket", &[])).await;
    assert_eq!(first(&server, "character", "赵烈", 4).await["items"], json!(["青霜剑"]));
}

#[tokio::test]
async fn a_form_changes_only_what_the_author_changed_and_keeps_it_when_refused() {
    let (root, server) = empty_library();
    let owner = start(&server).await;
    let form = owner.page(CARD).await;
    let deltas = json!({ "characters": [{ "name": "赵烈", "patch": { "realm": "炼体五层" } }] });
    tool(&server, "commit", json!({ "chapter": 4, "deltas": deltas })).await;
    owner.after(owner.press(&form, ">Save<", &[("realm", "炼体二层"), ("role", "舵手")])).await;
    let card = first(&server, "character", "赵烈", 4).await;
    assert_eq!([&card["realm"], &card["role"]], ["炼体五层", "舵手"]);
    for refused in [("from", "99"), ("aliases", "他"), ("newField", "绰号")] {
        let page = save(&owner, CARD, &[("role", "艄公"), refused]).await;
        assert!(page.contains(r#"role="alert""#) && page.contains(r#"value="艄公""#), "{page}");
    }
    owner.submit("/books/b/post?chapter=1", &[]).await;
    let writer = Browser::signed_in(&server, &token(root.path(), &["--role", "writer"])).await;
    assert_says(&save(&writer, CARD, &[("role", "艄公")]).await, &["published"]);
    assert_says(&save(&owner, CARD, &[("role", "艄公")]).await, &["Saved."]);
}

#[tokio::test]
async fn a_correction_outlasts_a_rollback_and_never_reaches_further_than_it_says() {
    let (_root, server) = empty_library();
    let owner = start(&server).await;
    tool(&server, "commit", json!({ "chapter": 1, "text": "赵烈掌着舵。缆绳断了。雨停了。" }))
        .await;
    save(&owner, CARD, &[("role", "舵手")]).await;
    let preview = owner.page("/books/b/revise?action=rollback&chapter=1&revision=1").await;
    assert_says(&owner.after(owner.press(&preview, "ticket", &[])).await, &["Restored."]);
    save(&owner, CARD, &[("role", ""), ("from", "3")]).await;
    assert_eq!(history(&server, "role").await, json!(["舵手", "舵手", "", ""]));
    save(&owner, CARD, &[("role", "艄公")]).await;
    assert_eq!(history(&server, "role").await, json!(["舵手", "舵手", "艄公", "艄公"]));
    assert_says(
        &save(&owner, CARD, &[("detail.0", ""), ("from", "3")]).await,
        &["cannot be emptied"],
    );
    let namesake = save(&owner, "/books/b/card", &[("name", "老赵"), ("realm", "筑基")]).await;
    assert_says(&namesake, &["“赵烈” is on file already"]);
}

#[tokio::test]
async fn a_secret_alias_does_not_show_in_what_is_said_of_its_owner() {
    let (_root, server) = empty_library();
    let owner = start(&server).await;
    let deltas = json!({
        "characters": [{ "name": "赵烈", "patch": { "aliases": ["柳无常"] } }],
        "secrets": [{ "fact": "赵烈就是柳无常", "hidden": true, "revealAt": 50 }],
    });
    tool(&server, "commit", json!({ "chapter": 4, "deltas": deltas })).await;
    for (chapter, stage) in [(5, "八"), (6, "九")] {
        let text = format!("柳无常推开门。柳无常说：“走。”柳无常突破到了炼体{stage}层。");
        tool(&server, "commit", json!({ "chapter": chapter, "text": text })).await;
    }
    for path in ["character?name=赵烈", "figure?name=赵烈&topic=rank&about=realm"] {
        let page = owner.page(&format!("/books/b/{path}")).await;
        assert!(!page.contains("九层") && !page.contains("%E6%9F%B3"), "{path}");
    }
}

#[tokio::test]
async fn a_rename_and_a_merge_are_shown_before_they_are_applied() {
    let (_root, server) = empty_library();
    let owner = start(&server).await;
    let preview = async |path, label, to| {
        owner.after(owner.press(&owner.page(path).await, label, &[("to", to)])).await
    };
    let (rename, merge) = (
        preview(CARD, "Rename through", "周烈").await,
        preview("/books/b/card?name=赵大", "Merge into", "赵烈").await,
    );
    assert_says(&rename, &["周烈"]);
    assert_says(&owner.page("/books/b/chapters/1").await, &["赵烈掌着舵"]);
    owner.after(owner.press(&merge, "ticket", &[])).await;
    assert_eq!(first(&server, "character", "赵大", 4).await["name"], "赵烈");
    assert_says(
        &owner.after(owner.press(&rename, "ticket", &[])).await,
        &["changed since the preview"],
    );
    let rename = preview(CARD, "Rename through", "周烈").await;
    owner.after(owner.press(&rename, "ticket", &[])).await;
    assert_says(&owner.page("/books/b/chapters/1").await, &["周烈掌着舵"]);
}

#[tokio::test]
async fn foreshadowing_is_amended_closed_reopened_and_added() {
    let (_root, server) = empty_library();
    let owner = start(&server).await;
    let path = "/books/b/debt?name=断缆";
    let debt = async |name| {
        let debt = first(&server, "foreshadowing", name, 4).await;
        json!(
            ["plantedChapter", "plannedPayoff", "paidChapter", "note", "evidence"]
                .map(|it| &debt[it])
        )
    };
    save(&owner, path, &[("due", "十二"), ("note", ""), ("outcome", "paid"), ("closed", "3")])
        .await;
    assert_eq!(debt("断缆").await, json!([1, 12, 3, null, "缆绳断了"]));
    assert_says(&save(&owner, path, &[("planted", "4")]).await, &["closed before it is planted"]);
    let early = [("outcome", ""), ("planted", "3"), ("due", "2")];
    assert_says(&save(&owner, path, &early).await, &["due before it is planted"]);
    save(&owner, path, &[("outcome", ""), ("closed", "3"), ("planted", "2")]).await;
    assert_eq!(debt("断缆").await, json!([2, 12, null, null, null]));
    save(&owner, "/books/b/debt", &[("name", "铜铃"), ("due", "20")]).await;
    assert_eq!(debt("铜铃").await, json!([4, 20, null, null, null]));
}

#[tokio::test]
async fn a_secret_changes_its_knowers_and_once_hidden_is_on_no_page() {
    let (_root, server) = empty_library();
    let owner = start(&server).await;
    let path = "/books/b/secret?name=船是偷来的";
    save(&owner, path, &[("knowers", "赵大"), ("hidden", "true"), ("reveal", "30")]).await;
    let query = json!({ "kind": "knowledge", "spoilers": true });
    let secret = data(&server, "query", query).await["items"][0].take();
    assert_eq!(
        json!([secret["knownBy"][0]["who"], secret["knownBy"][1], secret["revealAt"]]),
        json!(["赵大", null, 30])
    );
    for (path, page) in owner.crawl(&["/books/b"]).await {
        assert!(!page.contains("偷") && !page.contains("%E5%81%B7"), "{path}");
    }
    assert_says(&save(&owner, path, &[("hidden", "false")]).await, &["is hidden"]);
}

#[tokio::test]
async fn somebody_known_only_from_the_prose_has_a_page_and_can_get_a_card_or_be_dismissed() {
    let (_root, server) = empty_library();
    let owner = Browser::signed_in(&server, TOKEN).await;
    let scene = "沈砚推开门。沈砚说：“走。”苏晚点了点头。苏晚说：“好。”沈砚笑了。苏晚问：“去哪？”";
    let text_of = |number, stage| format!("第{number}章 夜\n{scene}沈砚突破到了炼气{stage}层。\n");
    owner
        .upload(
            "b.txt",
            &[text_of(1, "一"), text_of(2, "二"), text_of(3, "九")].concat(),
            &[("action", "import")],
        )
        .await;
    assert_says(
        &owner.page("/books/b/character?name=沈砚&asOf=1").await,
        &["read from the prose", "炼气一层"],
    );

    let chart = owner.page(&link(&owner.page("/books/b/figures").await, "沈砚")).await;
    assert_says(&chart, &["Lowest: 炼气一层. Highest: 炼气九层."]);
    assert_says(&owner.page(&link(&chart, "炼气二层")).await, &["Chapter 2"]);
    let id = field(&chart, "dismiss").unwrap();
    let chart = owner.after(owner.press(&chart, "dismiss", &[("dismiss", &id)])).await;
    assert_says(&chart, &["Highest: 炼气二层."]);
    assert_says(&owner.page("/books/b/chapters/3").await, &["dismissed"]);

    save(&owner, "/books/b/card?name=沈砚", &[("lead", "on")]).await;
    assert_eq!(first(&server, "character", "沈砚", 1).await["protagonist"], true);
    let page = owner.page("/books/b/character?name=苏晚").await;
    let list = owner.after(owner.press(&page, "not a person", &[("dismiss", "苏晚")])).await;
    assert_eq!(text(&list).matches("苏晚").count(), 1, "it is only offered to be brought back");
    assert_says(
        &owner.after(owner.press(&list, "confirm", &[("confirm", "苏晚")])).await,
        &["苏晚 read from"],
    );
}
