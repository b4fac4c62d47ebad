//! "As of chapter" holds on every page, and nothing later shows.

use serde_json::json;

use super::browser::{Browser, assert_says, empty_library, field, forms, links, text, tool};
use crate::process::{Server, TOKEN};

/// Whatever chapter 2 brings, or a plan foretells, has one of these words.
const LATER: [&str; 3] = ["柳三娘", "夜枭", "沉船"];

async fn write_book(server: &Server) {
    let first = json!({
        "characters": [{ "name": "沈砚", "patch": { "location": "渡口" } }],
        "foreshadowing": { "planted": [{ "name": "铜铃" }] },
    });
    let second = json!({
        "characters": [
            { "name": "沈砚", "patch": { "aliases": ["夜枭"], "location": "沉船" } },
            { "name": "柳三娘", "patch": { "location": "沉船" } },
        ],
        "foreshadowing": { "planted": [{ "name": "沉船的货" }] },
        "timeline": [{ "event": "发现沉船" }],
    });
    tool(server, "init", json!({ "bookId": "b", "title": "夜航", "logline": "沈砚查沉船。" }))
        .await;
    for outline in [
        json!({ "action": "write_master", "text": "沈砚遇见柳三娘。" }),
        json!({ "action": "write_setting", "name": "柳三娘", "text": "沈砚的对手。" }),
        json!({ "action": "write_volume", "volume": 2, "range": "2-9", "title": "沉船", "text": "下水。" }),
    ] {
        tool(server, "outline", outline).await;
    }
    for (chapter, title, text, deltas) in [
        (1, "渡口", "沈砚到了渡口。", first),
        (2, "沉船", "沈砚人称夜枭。他在沉船边见到柳三娘。", second),
    ] {
        let commit = json!({ "chapter": chapter, "title": title, "text": text, "deltas": deltas, "force": true });
        tool(server, "commit", commit).await;
    }
}

#[tokio::test]
async fn every_link_and_form_keeps_the_chapter_and_no_page_tells_what_follows() {
    let (_root, server) = empty_library();
    write_book(&server).await;
    let owner = Browser::signed_in(&server, TOKEN).await;
    let present: String = owner.crawl(&["/books/b"]).await.into_values().collect();
    assert_says(&present, &LATER);

    let start = [
        "/books/b?asOf=1",
        "/books/b/search?q=沈砚&asOf=1",
        "/books/b/chapters/2?asOf=1",
        "/books/b/document?doc=master:&asOf=1",
        "/books/b/revisions?doc=text:2&asOf=1",
    ];
    let pages = owner.crawl(&start).await;
    assert_says(&pages[start[1]], &["沈砚到了渡口"]);
    assert!(pages.len() > 20);
    for (path, page) in &pages {
        for word in LATER {
            assert!(!page.contains(word), "{path} has {word}: {}", text(page));
        }
        for link in links(page).iter().filter(|link| link.starts_with("/books/")) {
            assert!(link.contains("asOf=1"), "{path} links to {link}");
        }
        for form in forms(page) {
            let may_leave = form.contains("data-latest") || form.contains("/sign-out");
            assert!(may_leave || form.contains("asOf"), "{path} has {form}");
        }
    }
    let export = owner.after(owner.get("/books/b/export?asOf=1")).await;
    assert!(export.contains("渡口") && !export.contains("沉船"), "{export}");
}

#[tokio::test]
async fn the_answer_to_a_form_is_withheld_as_its_page_is() {
    let (_root, server) = empty_library();
    write_book(&server).await;
    let owner = Browser::signed_in(&server, TOKEN).await;
    let key = field(&owner.page("/books/b/doctor").await, "key").unwrap();
    for page in ["history", "doctor"] {
        let answer =
            owner.after(owner.post(&format!("/books/b/{page}?asOf=1"), &[("key", &key)])).await;
        let withheld = owner.page(&format!("/books/b/{page}?asOf=1")).await;
        assert_eq!(text(&answer), text(&withheld), "{page}");
    }
}

#[tokio::test]
async fn a_later_alias_finds_nobody() {
    let (_root, server) = empty_library();
    write_book(&server).await;
    let owner = Browser::signed_in(&server, TOKEN).await;
    for path in ["characters?q=夜枭", "character?name=夜枭", "search?q=夜枭"] {
        assert_says(&owner.page(&format!("/books/b/{path}&asOf=2")).await, &["沈砚"]);
        assert!(!owner.page(&format!("/books/b/{path}&asOf=1")).await.contains("沈砚"), "{path}");
    }
    assert!(!owner.page("/books/b/character?name=柳三&asOf=1").await.contains("柳三娘"));
}
