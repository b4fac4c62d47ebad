//! Uploading a manuscript, undoing that, and bringing it back.

use serde_json::json;

use super::browser::{Browser, assert_says, empty_library, links, text, tool};
use crate::http::status;
use crate::process::{TOKEN, token};

const FERRY: &str =
    "第一章 渡口\n\n船到河心，缆绳断了。\n\n第二章 灯塔\n\n天亮以前，灯一直没有灭。\n";
const SWORD: &str = "第一章 山门\n\n少年上山拜师。\n\n第二章 试剑\n\n剑断成了两截。\n";
const IMPORT: (&str, &str) = ("action", "import");
const HISTORY: &str = "/books/b/history";
const REDO: &str = "Bring back what was undone";

async fn exported(browser: &Browser<'_>, book: &str) -> String {
    browser.after(browser.get(&format!("/books/{book}/export?format=md"))).await
}

async fn undo(owner: &Browser<'_>) -> (String, String) {
    let preview = owner.after(owner.press(&owner.page(HISTORY).await, "Undo the last", &[])).await;
    let history = owner.after(owner.press(&preview, "ticket", &[])).await;
    (preview, history)
}

#[tokio::test]
async fn another_novel_of_the_same_file_name_is_another_book_unless_one_is_chosen() {
    let (root, server) = empty_library();
    let owner = Browser::signed_in(&server, TOKEN).await;
    owner.upload("小说.txt", FERRY, &[IMPORT]).await;
    let preview = owner.upload("小说.txt", SWORD, &[]).await;
    assert_says(
        &preview,
        &["Preview of 小说.txt", "new book “小说” (小说-2)", "Another book has the same name"],
    );
    owner.upload("小说.txt", SWORD, &[IMPORT]).await;
    assert!(!exported(&owner, "小说").await.contains("少年上山"));
    assert!(exported(&owner, "小说-2").await.contains("少年上山"));

    for manuscript in [FERRY, SWORD] {
        assert_says(&owner.upload("小说.txt", manuscript, &[IMPORT]).await, &["not added again"]);
    }
    assert!(!root.path().join("default/小说-3").exists());

    owner.upload("小说.txt", SWORD, &[IMPORT, ("book", "小说")]).await;
    assert_says(&owner.page("/books/小说/chapters/3").await, &["少年上山"]);
    assert_says(&owner.upload("？！.txt", FERRY, &[IMPORT]).await, &["Imported into"]);
}

#[tokio::test]
async fn undoing_an_import_says_what_goes_and_one_click_brings_it_back() {
    let (_root, server) = empty_library();
    let owner = Browser::signed_in(&server, TOKEN).await;
    owner.upload("b.txt", FERRY, &[IMPORT]).await;
    let whole = exported(&owner, "b").await;
    for _ in 0..2 {
        let (preview, history) = undo(&owner).await;
        assert_says(&preview, &["This removes 2 chapters (22 characters)", "no chapters"]);
        assert_eq!(status(owner.get("/books/b/chapters/1")).await, 404);
        assert!(!history.contains("Undo the last"));
        let redo = || status(owner.press(&history, REDO, &[]));
        assert_eq!(tokio::join!(redo(), redo()), (303, 303));
        assert_eq!(exported(&owner, "b").await, whole);
        assert!(!owner.page(HISTORY).await.contains(REDO));
    }
}

#[tokio::test]
async fn undos_come_back_in_turn_and_never_over_later_work_unseen() {
    let (_root, server) = empty_library();
    let owner = Browser::signed_in(&server, TOKEN).await;
    owner.upload("b.txt", FERRY, &[IMPORT]).await;
    owner.upload("b.txt", SWORD, &[IMPORT, ("book", "b")]).await;
    let whole = exported(&owner, "b").await;
    assert!(!text(&undo(&owner).await.0).contains("no chapters"));
    let mut history = undo(&owner).await.1;
    for _ in 0..2 {
        history = owner.after(owner.press(&history, REDO, &[])).await;
    }
    assert_eq!(exported(&owner, "b").await, whole);

    let history = undo(&owner).await.1;
    tool(&server, "outline", json!({ "action": "write_master", "text": "渡口的故事。" })).await;
    for (page, label) in [(history, REDO), (owner.page(HISTORY).await, "Go back to before")] {
        let preview = owner.after(owner.press(&page, label, &[])).await;
        assert_says(&preview, &["These are removed", "Master outline", "These come back"]);
    }
    assert_says(&owner.page("/books/b/document?doc=master:").await, &["渡口的故事"]);
}

#[tokio::test]
async fn a_writers_upload_to_a_gated_book_is_reported_and_read_as_drafts() {
    let (root, server) = empty_library();
    tool(&server, "init", json!({ "bookId": "b", "title": "夜航", "workflow": "gated" })).await;
    let writer = Browser::signed_in(&server, &token(root.path(), &["--role", "writer"])).await;
    let report = writer.upload("a.txt", FERRY, &[IMPORT, ("book", "b")]).await;
    assert_says(&report, &["2 chapters come in as drafts"]);
    let drafts = links(&report).into_iter().find(|link| link.contains("drafts")).unwrap();
    assert_says(&writer.page(&drafts).await, &["Chapter 1渡口 Draft", "Chapter 2灯塔 Draft"]);
    assert_says(&writer.page("/books/b/chapters/1").await, &["缆绳断了", "Chapter 2 →"]);
}
