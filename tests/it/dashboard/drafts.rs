//! A draft beside a committed chapter, and the notices of a page's call.

use std::fs;
use std::time::Duration;

use serde_json::json;
use webnoveld::platform::Lock;

use super::browser::{Browser, assert_says, empty_library, links, tool};
use crate::fixture::copy;
use crate::process::{Server, TOKEN};

const REVISIONS: &str = "/books/b/revisions?doc=text%3A1";

async fn commit(server: &Server, chapter: u32, text: &str) {
    tool(server, "commit", json!({ "chapter": chapter, "text": text, "force": true })).await;
}

async fn draft(server: &Server, text: &str) {
    tool(server, "outline", json!({ "action": "write_text", "chapter": 1, "text": text })).await;
}

#[tokio::test]
async fn a_draft_is_found_from_the_library_and_compared_with_the_committed_text() {
    let (_root, server) = empty_library();
    tool(&server, "init", json!({ "bookId": "b", "title": "夜航" })).await;
    commit(&server, 1, "潮来了。灯还亮着。").await;
    commit(&server, 2, "天亮了。").await;
    draft(&server, "潮来了。灯暗了。").await;
    draft(&server, "潮来了。灯灭了。").await;
    let owner = Browser::signed_in(&server, TOKEN).await;
    let mut page = owner.page("/").await;
    for next in ["/books/b/chapters?show=drafts", "/books/b/chapters/1?draft=true", REVISIONS] {
        assert!(links(&page).contains(&next.to_owned()), "{next}: {page}");
        page = owner.page(next).await;
    }
    assert!(
        page.contains("<del>灯还亮着。</del>") && page.contains("<ins>灯灭了。</ins>"),
        "{page}"
    );
    assert_says(&page, &["Revision 1 → Draft"]);
    let earlier = links(&page).into_iter().rfind(|link| link.contains("draft=true")).unwrap();
    assert_says(&owner.page(&earlier).await, &["Revision 1 → Earlier draft", "灯还亮着。灯暗了。"]);
    assert!(!owner.page("/books/b/chapters?show=drafts").await.contains("/chapters/2"));
    assert_says(&owner.page("/books/b/chapters/1").await, &["also has a draft", "灯还亮着"]);

    draft(&server, "潮来了。\n\n灯还亮着。").await;
    assert!(owner.page(REVISIONS).await.contains("<ins>潮来了。↵</ins>"));
    draft(&server, "潮来了。 灯还亮着。").await;
    assert_says(&owner.page(REVISIONS).await, &["differ only in spacing"]);
}

#[tokio::test]
async fn a_notice_outlasts_a_download_and_shows_on_the_shelf() {
    let (root, server) = empty_library();
    tool(&server, "init", json!({ "bookId": "b", "title": "夜航" })).await;
    let owner = Browser::signed_in(&server, TOKEN).await;
    for (name, first, then) in
        [("灯塔", Some("/books/b/export"), "/books/b/timeline"), ("渡口", None, "/")]
    {
        commit(&server, 1, "潮来了。").await;
        let file = format!("设定集/{name}.md");
        fs::write(root.path().join("default/b").join(&file), "在河口。").unwrap();
        if let Some(path) = first {
            owner.after(owner.get(path)).await;
        }
        assert_says(&owner.page(then).await, &[&file]);
        assert!(!owner.page(then).await.contains(&file));
    }
}

#[tokio::test]
async fn another_machines_chapter_is_announced_and_can_be_compared() {
    let ((home, server), (away, other)) = (empty_library(), empty_library());
    tool(&server, "init", json!({ "bookId": "b", "title": "夜航" })).await;
    copy(&home.path().join("default"), &away.path().join("default"));
    commit(&server, 1, "他留在了渡口。").await;
    commit(&other, 1, "他去了京城。").await;
    let chain = "default/b/.webnovel/chain/000001.jsonl";
    fs::copy(away.path().join(chain), home.path().join(chain)).unwrap();
    let owner = Browser::signed_in(&server, TOKEN).await;
    assert_says(&owner.page("/").await, &["Two copies of this book", "on another machine"]);
    assert!(
        links(&owner.page("/books/b").await).contains(&"/books/b/chapters/1?draft=true".into())
    );
    assert_says(&owner.page(REVISIONS).await, &["他去了京城。他留在了渡口。"]);
}

#[tokio::test]
async fn a_busy_book_is_on_the_shelf_as_it_last_stood() {
    let (root, server) = empty_library();
    tool(&server, "init", json!({ "bookId": "b", "title": "夜航" })).await;
    commit(&server, 1, "潮来了。").await;
    draft(&server, "潮退了。").await;
    let lock = root.path().join("default/b/.webnovel/lock");
    let _held = Lock::take(&lock, Duration::from_secs(30)).unwrap().unwrap();
    let shelf = Browser::signed_in(&server, TOKEN).await.page("/").await;
    assert_says(&shelf, &["夜航", "1 chapter", "Drafts not committed"]);
}
