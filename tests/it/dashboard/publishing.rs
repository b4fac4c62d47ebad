//! Copying and downloading for a site, sensitive words, and the stock.

use serde_json::json;

use super::browser::{Browser, assert_says, data, empty_library, text, tool};
use crate::fixture::column;
use crate::process::{Server, TOKEN};

const PUBLISH: &str = "/books/b/publish";

async fn start(server: &Server) -> Browser<'_> {
    tool(server, "init", json!({ "bookId": "b", "title": "夜航" })).await;
    for (chapter, title, text) in [
        (1, "渡口", "潮来了。\n\n船开了。"),
        (2, "赌场", "灯亮着。"),
        (3, "北岸", "他贩过私**盐**。"),
    ] {
        tool(server, "commit", json!({ "chapter": chapter, "title": title, "text": text })).await;
    }
    Browser::signed_in(server, TOKEN).await
}

#[tokio::test]
async fn the_stock_is_what_is_not_published_and_a_download_has_it_by_default() {
    let (_root, server) = empty_library();
    let owner = start(&server).await;
    let download = async |query: &str| owner.page(&format!("/books/b/posts?{query}")).await;
    assert_eq!(download("range=1").await, "第1章 渡口\n\n　　潮来了。\n　　船开了。\n");
    let preview = owner.page("/books/b/revise?action=lock&range=1").await;
    assert_says(&owner.page(PUBLISH).await, &["3 chapters18 characters"]);
    owner.after(owner.press(&preview, "ticket", &[])).await;
    let page = owner.submit(PUBLISH, &[("goal", "５"), ("length", "两千")]).await;
    assert!(page.contains(r#"required value="2000""#), "{page}");
    assert_says(
        &page,
        &["2 chapters10 charactersenough for 2 days", "18 characters today", "goal, 5 characters"],
    );
    assert_eq!(
        download("site=fanqie").await,
        "第2章 赌场\n\n灯亮着。\n\n\n第3章 北岸\n\n他贩过私盐。\n"
    );
    assert!(download("site=royal_road").await.contains("<p>他贩过私<strong>盐</strong>。</p>"));
    assert_says(&owner.submit(PUBLISH, &[("goal", "很多")]).await, &["not a whole number"]);
}

#[tokio::test]
async fn an_uploaded_list_is_used_by_the_pages_and_by_the_tools() {
    let (_root, server) = empty_library();
    let owner = start(&server).await;
    let list = "# 平台不许写的词，都在下面，一行一个\r\n赌场\r\n私盐，黑市\r\n";
    let page = owner.upload_to(PUBLISH, "起点.txt", &encoding_rs::GBK.encode(list).0, &[]).await;
    assert_says(&page, &["敏感词-起点 3 words"]);
    // One word is in a title, and the other is whole only once its emphasis is gone.
    let checked = owner.page("/books/b/posts?action=check").await;
    assert_says(&checked, &["checked: 3. With a sensitive word: 2", "赌场 ×1", "私盐 ×1"]);
    assert!(owner.page("/books/b/post?chapter=3").await.contains("<mark>私盐</mark>"));
    let warns = async || {
        let review = data(&server, "review", json!({ "chapter": 4, "text": "他去了黑市。" })).await;
        column(&review["findings"], "rule").as_array().unwrap().contains(&json!("sensitive-words"))
    };
    assert!(warns().await);
    assert!(!tool(&server, "context", json!({})).await.contains("黑市"));
    for (bytes, problem) in
        [(&b"\n# \n"[..], "no words"), (b"PK\x03\x04\0\0\0\x01\0\x02", "not text")]
    {
        assert_says(&owner.upload_to(PUBLISH, "起点.txt", bytes, &[]).await, &[problem, "3 words"]);
    }
    assert!(!text(&owner.submit(PUBLISH, &[("remove", "敏感词-起点")]).await).contains("3 words"));
    assert!(!warns().await);
}
