//! Finding one's way in a book: search, revisions, volumes, the clock and the list of contradictions.

use serde_json::json;

use super::browser::{Browser, assert_says, data, empty_library, field, link, links, text, tool};
use crate::process::{Server, TOKEN};

async fn imported<'s>(server: &'s Server, manuscript: &str) -> Browser<'s> {
    let owner = Browser::signed_in(server, TOKEN).await;
    owner.upload("b.txt", manuscript, &[("action", "import")]).await;
    owner
}

fn chapters(numbers: impl IntoIterator<Item = u32>, text: impl Fn(u32) -> String) -> String {
    numbers.into_iter().map(|number| format!("第{number}章 夜\n{}\n", text(number))).collect()
}

#[tokio::test]
async fn every_search_hit_can_be_reached_and_opens_at_its_passage() {
    let (_root, server) = empty_library();
    let owner = imported(
        &server,
        &chapters(1..=35, |number| format!("天黑了。\n风很大。第{number}只铜铃响了。雨停了。")),
    )
    .await;
    let first = owner.page("/books/b/search?q=铜铃").await;
    let second = owner.page(&link(&first, "Next")).await;
    let mut hits = [links(&first), links(&second)].concat();
    hits.retain(|link| link.contains("find="));
    let page = owner.page(&hits[34]).await;
    assert!(page.contains(r#"<p id="found" data-prose>风很大。<mark class="found">第"#), "{page}");
    hits.sort();
    hits.dedup();
    assert_eq!((hits.len(), text(&second).contains("Next")), (35, false));

    let setting = json!({ "action": "write_setting", "name": "船行", "text": "# 船行\n\n- 九个渡口。\n- 旗是黑的。" });
    tool(&server, "outline", setting).await;
    let page = owner.page(&link(&owner.page("/books/b/search?q=旗").await, "船行")).await;
    assert!(page.contains(r#"id="found">旗是黑的。"#), "{page}");
}

#[tokio::test]
async fn any_two_revisions_are_compared_and_either_is_restored() {
    let (_root, server) = empty_library();
    tool(&server, "init", json!({ "bookId": "b", "title": "夜航" })).await;
    for colour in ["红", "蓝", "黑"] {
        let text = format!("天黑了。风很大。旗是{colour}的。");
        tool(&server, "commit", json!({ "chapter": 1, "text": text })).await;
        tool(
            &server,
            "outline",
            json!({ "action": "write_setting", "name": "船行", "text": text }),
        )
        .await;
    }
    let owner = Browser::signed_in(&server, TOKEN).await;
    for (doc, shown) in [("text:1", "chapters/1"), ("setting:船行", "document?doc=setting:船行")]
    {
        let page = owner.page(&format!("/books/b/revisions?doc={doc}")).await;
        let oldest = page.rsplit("<option value=\"").next().unwrap().split('"').next().unwrap();
        let page = owner.after(owner.press(&page, "<select", &[("from", oldest)])).await;
        assert!(
            page.contains("<del>旗是红的。</del>") && page.contains("<ins>旗是黑的。</ins>"),
            "{page}"
        );
        let page = owner.after(owner.press(&page, "Restore: Revision 1", &[])).await;
        if field(&page, "ticket").is_some() {
            owner.after(owner.press(&page, "ticket", &[])).await;
        }
        assert_says(&owner.page(&format!("/books/b/{shown}")).await, &["旗是红的"]);
    }
}

#[tokio::test]
async fn a_book_with_gaps_counts_the_chapters_that_it_has_and_says_which_it_lacks() {
    let (_root, server) = empty_library();
    tool(&server, "init", json!({ "bookId": "b", "title": "夜航" })).await;
    for volume in 1..=8 {
        let range = format!("{}-{}", volume * 50 - 49, volume * 50);
        tool(&server, "outline", json!({ "action": "write_volume", "volume": volume, "chapterRange": range, "text": "过河。" })).await;
    }
    for chapter in [1, 2, 3, 399] {
        tool(
            &server,
            "commit",
            json!({ "chapter": chapter, "text": format!("第{chapter}夜。"), "force": true }),
        )
        .await;
    }
    let owner = Browser::signed_in(&server, TOKEN).await;
    assert_says(
        &owner.page("/books/b").await,
        &["Volume 1 3 / 50", "Volume 2 0 / 50", "Volume 8 1 / 50"],
    );
    assert_eq!(
        data(&server, "status", json!({ "structure": "full" })).await["volumes"][0]["written"],
        3
    );
    assert_says(
        &owner.page("/books/b/chapters?chapter=350").await,
        &["has no chapter 350", "nearest is Chapter 399"],
    );
    assert!(!owner.page("/books/b/chapters?chapter=第３章").await.contains("has no"));
}

#[tokio::test]
async fn a_pacing_warning_is_on_the_page_that_it_links_to() {
    let (_root, server) = empty_library();
    tool(&server, "init", json!({ "bookId": "b", "title": "夜航" })).await;
    for chapter in 1..=7 {
        tool(
            &server,
            "commit",
            json!({ "chapter": chapter, "text": format!("第{chapter}夜。"), "strand": "quest" }),
        )
        .await;
    }
    let owner = Browser::signed_in(&server, TOKEN).await;
    let overview = owner.page("/books/b").await;
    let warning =
        overview.split(r#"<li class="warning">"#).nth(1).unwrap().split("</li>").next().unwrap();
    assert_says(&owner.page(&links(warning)[0]).await, &[&text(warning)]);
}

#[tokio::test]
async fn the_list_of_contradictions_goes_through_the_whole_book() {
    let (_root, server) = empty_library();
    let scene = "沈砚推开门。沈砚说：“走。”沈砚笑了。";
    let rank = |number| match number {
        1 => "沈砚突破到了炼气五层。",
        2 => "沈砚如今是炼气三层。",
        _ => "",
    };
    let owner =
        imported(&server, &chapters(1..=60, |number| format!("{scene}{}", rank(number)))).await;
    let mut page = owner.page("/books/b/contradictions").await;
    while page.contains("data-more") {
        assert!(!page.contains("炼气"));
        page = owner.page(&link(&page, "and earlier")).await;
    }
    assert_says(&page, &["炼气五层", "炼气三层", "Every chapter has been checked"]);
    assert!(
        owner
            .page(&link(&page, "Fix there"))
            .await
            .contains("&quot;passage&quot;:&quot;沈砚突破到了炼气五层。")
    );
    let last_batch = "/books/b/contradictions?from=2";
    owner.after(owner.press(&page, "It is deliberate", &[("reason", "他在藏拙")])).await;
    assert!(!owner.page(last_batch).await.contains("炼气"));
    let waivers = owner.page("/books/b/contradictions?show=waived").await;
    assert_says(&waivers, &["炼气三层", "他在藏拙"]);
    owner.after(owner.press(&waivers, "Withdraw", &[])).await;
    assert_says(&owner.page(last_batch).await, &["炼气三层"]);
}

#[tokio::test]
async fn the_clock_and_a_deadline_link_to_their_passages() {
    let (_root, server) = empty_library();
    let texts = ["次日，雨停了。离大比还剩十天。", "两天后，船到了渡口。", "三天后，他上了山。"];
    let owner =
        imported(&server, &chapters(1..=3, |number| texts[number as usize - 1].to_owned())).await;
    let page = owner.page("/books/b/timeline").await;
    assert_says(&page, &["since chapter 1: 5", "Deadlines"]);
    for (label, passage) in [("两天后", "两天后，船到了渡口。"), ("<progress", "离大比还剩十天。")]
    {
        assert!(
            owner.page(&link(&page, label)).await.contains(&format!(r#"found">{passage}"#)),
            "{label}"
        );
    }
}

#[tokio::test]
async fn an_import_takes_a_title_and_no_page_of_it_names_a_tool_or_a_flag() {
    let (_root, server) = empty_library();
    let owner = Browser::signed_in(&server, TOKEN).await;
    let manuscript = format!("写在前面的话。\n\n{}", chapters(1..=2, |_| "潮来了。".to_owned()));
    let mut pages = vec![
        owner.upload("稿.txt", &manuscript, &[("action", "import"), ("title", "夜航")]).await,
        owner.upload("稿.txt", &"潮来了。".repeat(60_000), &[]).await,
        owner.upload_to("/import", "稿.txt", b"\0\x01\0\0\x02\x03", &[]).await,
        owner.upload("稿.txt", &manuscript, &[("encoding", "Big5")]).await,
    ];
    assert_says(&pages[0], &["Imported into “夜航”"]);
    pages.extend(owner.crawl(&["/books/夜航"]).await.into_values());
    for page in pages.iter().map(|page| text(page)) {
        assert!(
            !page.contains("webnovel_") && !page.contains(" --") && !page.contains("(--"),
            "{page}"
        );
    }
}

#[tokio::test]
async fn the_style_page_follows_a_rewrite_and_a_change_of_options() {
    let (_root, server) = empty_library();
    tool(&server, "init", json!({ "bookId": "b", "title": "夜航" })).await;
    let owner = Browser::signed_in(&server, TOKEN).await;
    let line = async || {
        let page = text(&owner.page("/books/b/habits").await);
        page.split("not X but Y").nth(1).unwrap().chars().take(60).collect::<String>()
    };
    tool(&server, "commit", json!({ "chapter": 1, "text": "天黑了。那不是风，而是脚步。" })).await;
    assert!(line().await.contains("past the limit in 0 of 1"), "{}", line().await);
    tool(
        &server,
        "commit",
        json!({ "chapter": 1, "text": "那不是风，而是脚步。来的不是人，而是马。" }),
    )
    .await;
    assert!(line().await.contains("past the limit in 1 of 1"), "{}", line().await);
    tool(&server, "init", json!({ "options": { "tell_not_but": 5 } })).await;
    assert!(line().await.contains("past the limit in 0 of 1"), "{}", line().await);
}
