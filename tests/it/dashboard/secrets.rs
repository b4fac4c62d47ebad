//! No page gives a hidden secret away.

use percent_encoding::percent_decode_str;
use serde_json::json;

use super::browser::{Browser, assert_says, empty_library, text, tool};
use crate::process::TOKEN;

#[tokio::test]
async fn no_page_has_the_word_that_gives_a_hidden_secret_away() {
    for (name, word, secret, prose) in [
        ("城主", "内奸", "城主是内奸", "城主到了渡口。"),
        ("Aldous", "traitor", "Aldous is the traitor", "Aldous came to the ferry."),
    ] {
        let (_root, server) = empty_library();
        let hint = format!("{word}!");
        let card = json!({ "role": word, "aliases": [word], "past": hint, word: true });
        let canon = json!({
            "secrets": [{ "fact": secret, "hidden": true, "knownBy": [name] }],
            "characters": [{ "name": name, "patch": card }],
        });
        let bond = json!({ "relationships": [{ "name": name, "dynamic": word }] });
        let deltas = json!({
            "characters": [{ "name": "Mara", "patch": bond }],
            "foreshadowing": { "planted": [{ "name": secret }, { "name": name, "note": hint }] },
            "timeline": [{ "event": secret }, { "location": name, "event": word }],
            "quantities": [{ "owner": name, "name": word, "balance": 1 }],
        });
        tool(&server, "init", json!({ "bookId": "b", "title": prose, "logline": secret })).await;
        tool(&server, "commit", json!({ "chapter": 0, "deltas": canon })).await;
        for outline in [
            json!({ "action": "write_master", "text": format!("# {name}\n\n{word}") }),
            json!({ "action": "write_setting", "name": name, "text": word }),
            json!({ "action": "write_setting", "name": name, "text": hint }),
            json!({ "action": "write_setting", "name": format!("{name}-{word}"), "text": prose }),
            json!({ "action": "write_note", "name": name, "text": hint }),
            json!({
                "action": "write_volume", "volume": 1, "range": "1-9",
                "title": name, "hook": hint, "text": secret,
            }),
        ] {
            tool(&server, "outline", outline).await;
        }
        let chapter = json!({ "chapter": 1, "text": prose, "summary": secret, "deltas": deltas, "force": true });
        tool(&server, "commit", chapter).await;
        let mut owner = Browser::signed_in(&server, TOKEN).await;
        let search = format!("/books/b/search?q={name}");
        let start = ["/", "/books/b/chapters/0", &search];
        let mut pages = owner.crawl(&start).await;
        let undo = owner.press(&pages["/books/b/history"], "Undo", &[]);
        pages.insert("undo".to_owned(), owner.after(undo).await);
        assert_says(&pages["/books/b/chapters/1"], &[prose, "▇▇▇"]);
        for (path, page) in &pages {
            let decoded = percent_decode_str(page).decode_utf8_lossy();
            assert!(!decoded.contains(word), "{path}: {}", text(page));
        }
        for path in ["characters?q", "character?name"] {
            assert!(
                !text(&owner.page(&format!("/books/b/{path}={word}")).await)
                    .replace(prose, "")
                    .contains(name)
            );
        }
        owner.cookie += "; webnovel_spoilers=shown";
        assert_says(&owner.page(&format!("/books/b/character?name={name}")).await, &[word]);
    }
}
