//! Who may see and do what on the pages. How they behave in a browser is in tests/clients.

mod as_of;
pub mod browser;
mod corrections;
mod drafts;
mod editor;
mod importing;
mod publishing;
mod reading;
mod secrets;
mod sessions;

use serde_json::json;

use crate::http::{call, status};
use crate::process::{Server, TOKEN, ctl, token, webnoveld};
use crate::workflow::client::verdict;
use browser::{Browser, field};

#[tokio::test]
async fn every_link_of_a_sample_book_and_of_an_empty_one_leads_to_a_page() {
    let root = tempfile::tempdir().unwrap();
    assert_eq!(ctl(root.path(), &["demo", "--language", "en"]).1, 0);
    let server = Server::start(&mut webnoveld(root.path()));
    call(&server, TOKEN, "init", json!({ "bookId": "empty" })).await;
    let pages = Browser::signed_in(&server, TOKEN).await.crawl(&["/"]).await;
    assert!(pages.values().any(|page| field(page, "finding").is_some()));
}

#[tokio::test]
async fn what_an_author_writes_stays_text() {
    let root = tempfile::tempdir().unwrap();
    let server = Server::start(&mut webnoveld(root.path()));
    let markup = "\"><xss a=b>";
    let text = format!("{markup}\n\n[a](javascript:alert(1)) ![b](http://a.invalid/b.png)");
    let deltas = json!({ "characters": [{ "name": markup, "patch": { "location": markup } }] });
    for (tool, arguments) in [
        ("init", json!({ "bookId": "b", "title": markup })),
        ("outline", json!({ "action": "write_setting", "name": "world", "text": text })),
        (
            "commit",
            json!({ "chapter": 1, "title": markup, "text": text, "summary": markup, "deltas": deltas, "force": true }),
        ),
    ] {
        let (reply, is_error) = call(&server, TOKEN, tool, arguments).await;
        assert!(!is_error, "{reply}");
    }
    let pages = Browser::signed_in(&server, TOKEN).await.crawl(&["/"]).await;
    let pages: String = pages.into_values().collect();
    assert!(pages.contains("&lt;xss"));
    for live in ["<xss", "href=\"javascript", "src=\"http"] {
        assert!(!pages.contains(live), "{live}");
    }
}

#[tokio::test]
async fn tenants_roles_and_revocation_apply() {
    let root = tempfile::tempdir().unwrap();
    ctl(root.path(), &["demo", "--language", "zh"]);
    ctl(root.path(), &["tenant", "add", "other"]);
    let stranger = token(root.path(), &["--tenant", "other"]);
    let (made, _) = ctl(root.path(), &["token", "create", "--role", "reader"]);
    let server = Server::start(&mut webnoveld(root.path()));
    let nobody = Browser { server: &server, cookie: "webnovel_session=made-up".into() };
    assert_eq!(status(nobody.get("/books/demo")).await, 401);
    assert_eq!(status(nobody.post("/sign-in", &[("token", "wrong")])).await, 401);
    assert_eq!(status(nobody.get("/books/demo").bearer_auth(TOKEN)).await, 200);
    assert_eq!(status(Browser::signed_in(&server, &stranger).await.get("/books/demo")).await, 404);

    let reader = Browser::signed_in(&server, made["token"].as_str().unwrap()).await;
    let page = reader.page("/books/demo/chapters/6").await;
    assert_eq!(field(&page, "finding"), None);
    let key = field(&page, "key").unwrap();
    let waiver = [("key", key.as_str()), ("finding", "any"), ("reason", "a dream")];
    for path in ["/books/demo/chapters/6", "/books/demo/history"] {
        assert_eq!(status(reader.post(path, &waiver)).await, 403, "{path}");
    }
    ctl(root.path(), &["token", "revoke", made["id"].as_str().unwrap()]);
    assert_eq!(status(reader.get("/books/demo")).await, 401);
}

#[tokio::test]
async fn only_a_form_of_our_own_waives_a_finding_and_signing_out_ends_that() {
    let root = tempfile::tempdir().unwrap();
    ctl(root.path(), &["demo", "--language", "zh"]);
    let server = Server::start(&mut webnoveld(root.path()));
    let (owner, path) = (Browser::signed_in(&server, TOKEN).await, "/books/demo/chapters/6");
    let page = owner.page(path).await;
    let [key, finding] = ["key", "finding"].map(|name| field(&page, name).unwrap());
    let waive =
        |key: &str| owner.post(path, &[("key", key), ("finding", &finding), ("reason", "a dream")]);
    for forged in [
        waive(""),
        waive(&key).header("origin", "http://a.invalid"),
        waive(&key).header("sec-fetch-site", "same-site"),
    ] {
        assert_eq!(status(forged).await, 403);
    }
    assert_eq!(status(waive(&key)).await, 303);
    assert_ne!(field(&owner.page(path).await, "finding"), Some(finding));
    assert_eq!(status(owner.post("/sign-out", &[("key", &key)])).await, 303);
    assert_eq!(status(owner.get(path)).await, 401);
}

#[tokio::test]
async fn a_contradiction_is_listed_and_shown_with_both_passages_until_it_is_waived() {
    let root = tempfile::tempdir().unwrap();
    let server = Server::start(&mut webnoveld(root.path()));
    call(&server, TOKEN, "init", json!({ "bookId": "b" })).await;
    call(&server, TOKEN, "commit", json!({ "chapter": 1, "text": "灯笼烧成了灰。" })).await;
    let found = json!({ "quote": "提着灯笼", "because": { "chapter": 1, "quote": "灯笼烧成了灰" }, "note": "<b>烧掉了</b>" });
    call(
        &server,
        TOKEN,
        "commit",
        json!({ "chapter": 2, "text": "他提着灯笼。", "contradictions": [found] }),
    )
    .await;
    let (owner, path) = (Browser::signed_in(&server, TOKEN).await, "/books/b/chapters/2");
    assert!(owner.page("/books/b/decisions").await.contains(path));
    let page = owner.page(path).await;
    assert!(page.contains("灯笼烧成了灰") && page.contains("&lt;b&gt;烧掉了"));
    let id = &page[page.find("contradiction-").unwrap()..][.."contradiction-".len() + 10];
    let key = field(&page, "key").unwrap();
    assert_eq!(
        status(owner.post(path, &[("key", &key), ("finding", id), ("reason", "另一盏")])).await,
        303
    );
    assert!(!owner.page("/books/b/decisions").await.contains(path));
}

#[tokio::test]
async fn undo_is_shown_first_and_applied_once() {
    let root = tempfile::tempdir().unwrap();
    let server = Server::start(&mut webnoveld(root.path()));
    call(&server, TOKEN, "init", json!({ "bookId": "b" })).await;
    for (chapter, text) in [(1, "潮水涨了。"), (2, "灯灭了。")] {
        call(&server, TOKEN, "commit", json!({ "chapter": chapter, "text": text, "force": true }))
            .await;
    }
    let (owner, path) = (Browser::signed_in(&server, TOKEN).await, "/books/b/history");
    let key = field(&owner.page(path).await, "key").unwrap();
    let preview = owner.after(owner.post(path, &[("key", &key)])).await;
    assert!(owner.page("/books/b/chapters/2").await.contains("灯灭了"));
    let ticket = field(&preview, "ticket").unwrap();
    for (ticket, expected) in [("stale", 409), (&ticket, 303), (&ticket, 303)] {
        assert_eq!(status(owner.post(path, &[("key", &key), ("ticket", ticket)])).await, expected);
    }
    assert!(owner.page("/books/b/chapters/1").await.contains("潮水涨了"));
    assert!(
        !owner
            .get("/books/b/chapters/2")
            .send()
            .await
            .unwrap()
            .text()
            .await
            .unwrap()
            .contains("灯灭了")
    );
}

#[tokio::test]
async fn only_an_owner_lets_a_failed_chapter_through() {
    let root = tempfile::tempdir().unwrap();
    let writer = token(root.path(), &["--role", "writer"]);
    let server = Server::start(&mut webnoveld(root.path()));
    call(&server, TOKEN, "init", json!({ "bookId": "b", "workflow": "gated" })).await;
    for text in ["潮来了。", "潮又来了。", "潮还是来了。"] {
        let review = json!({ "chapter": 1, "text": text, "verdict": verdict(text, &["hook"]) });
        call(&server, &writer, "review", review).await;
        call(&server, &writer, "commit", json!({ "chapter": 1 })).await;
    }
    let (owner, path) = (Browser::signed_in(&server, TOKEN).await, "/books/b/decisions");
    let page = owner.page(path).await;
    let [key, ticket] = ["key", "ticket"].map(|name| field(&page, name).unwrap());
    let pass =
        |ticket: &str| owner.post(path, &[("key", &key), ("ticket", ticket), ("action", "pass")]);
    assert_eq!(status(pass(&ticket).bearer_auth(&writer)).await, 403);
    assert_eq!(status(pass("stale")).await, 409);
    assert_eq!(tokio::join!(status(pass(&ticket)), status(pass(&ticket))), (303, 303));
    let retry = owner.post(path, &[("key", &key), ("ticket", &ticket), ("action", "retry")]);
    assert_eq!(status(retry).await, 409);
    let (reply, _) =
        call(&server, &writer, "commit", json!({ "chapter": 1, "useDraft": true })).await;
    assert_eq!(status(owner.get("/books/b/chapters/1")).await, 200, "{reply}");
    assert_eq!(field(&owner.page(path).await, "ticket"), None);
}

#[tokio::test]
async fn an_approval_is_of_the_text_that_was_shown() {
    let root = tempfile::tempdir().unwrap();
    let server = Server::start(&mut webnoveld(root.path()));
    let book = json!({ "bookId": "b", "workflow": "strict", "title": "夜航", "genre": "悬疑", "logline": "船夫查案。" });
    call(&server, TOKEN, "init", book).await;
    let (owner, path) = (Browser::signed_in(&server, TOKEN).await, "/books/b/decisions");
    let mut forms = Vec::new();
    for text in ["不写系统流。", "不写穿越。"] {
        let rules = json!({ "action": "write_setting", "name": "创作准则", "text": text });
        call(&server, TOKEN, "outline", rules).await;
        let page = owner.page(path).await;
        assert!(page.contains(text), "{page}");
        let [key, ticket] = ["key", "ticket"].map(|name| field(&page, name).unwrap());
        forms.push(owner.post(path, &[("key", &key), ("ticket", &ticket), ("action", "approve")]));
    }
    for (form, expected) in forms.into_iter().zip([409, 303]) {
        assert_eq!(status(form.try_clone().unwrap()).await, expected);
        assert_eq!(status(form).await, expected, "the second tap");
    }
    assert!(!owner.page(path).await.contains("不写穿越"));
}

#[tokio::test]
async fn an_unknown_address_or_method_is_explained() {
    let (_root, server) = browser::empty_library();
    let stranger = Browser { server: &server, cookie: String::new() };
    for (method, path, language, expected, words) in [
        ("GET", "/nowhere", "en", 404, "no page at this address"),
        ("POST", "/books/b/nowhere", "zh-CN", 404, "没有对应的页面"),
        ("GET", "/assets/%ff", "zh-TW", 404, "沒有對應的頁面"),
        ("GET", "/sign-out", "en", 405, "cannot be opened that way"),
        ("DELETE", "/books/b/chapters/1", "zh", 405, "不能这样打开"),
        ("GET", "/api/books", "en", 404, "no such route"),
        ("POST", "/health", "en", 405, "does not take POST"),
    ] {
        let request = stranger.request(method.parse().unwrap(), path);
        let response = request.header("accept-language", language).send().await.unwrap();
        assert_eq!(response.status(), expected, "{path}");
        assert_eq!(response.headers().contains_key("allow"), expected == 405, "{path}");
        browser::assert_says(&response.text().await.unwrap(), &[words]);
    }
    for (path, expected) in [("/books/b/?asOf=1", "/books/b?asOf=1"), ("//a.invalid/", "/")] {
        assert_eq!(stranger.get(path).send().await.unwrap().headers()["location"], expected);
    }
}
