//! The editor's calls. What its script does with the replies is tested in tests/clients/desk.ts.

use serde_json::{Value, json};

use super::browser::{Browser, assert_says, data, empty_library, field, text, tool};
use crate::http::{call, status};
use crate::process::{Server, TOKEN, token};
use crate::workflow::client::verdict;

/// An open editor.
struct Editor<'b> {
    browser: &'b Browser<'b>,
    key: String,
    start: Value,
}

impl<'b> Editor<'b> {
    async fn open(browser: &'b Browser<'b>, doc: &str) -> Self {
        let page = browser.page(&format!("/books/b/edit?doc={doc}")).await;
        let start = page.split("data-start=\"").nth(1).unwrap().split('"').next().unwrap();
        let start = serde_json::from_str(&start.replace("&quot;", "\"")).unwrap();
        Self { browser, key: field(&page, "key").unwrap(), start }
    }

    /// An error page is returned as its text.
    async fn call(&mut self, action: &str, more: &[(&str, &str)]) -> Value {
        let version = self.start["version"].to_string();
        let doc = self.start["doc"].as_str().unwrap();
        let fields = [("key", &*self.key), ("action", action), ("doc", doc), ("version", &version)];
        let request = self.browser.post("/books/b/edit", &[&fields, more].concat());
        let body = request.send().await.unwrap().text().await.unwrap();
        let reply = serde_json::from_str(&body).unwrap_or_else(|_| json!({ "error": text(&body) }));
        if reply["version"].is_object() {
            self.start["version"] = reply["version"].clone();
        }
        reply
    }

    async fn save(&mut self, text: &str) -> Value {
        self.call("save", &[("text", text)]).await
    }

    async fn commit(&mut self, text: &str) -> Value {
        assert!(self.save(text).await["version"].is_object());
        self.call("commit", &[]).await
    }
}

async fn start(server: &Server, chapters: &[&str]) {
    tool(server, "init", json!({ "bookId": "b", "title": "夜航" })).await;
    for (text, chapter) in chapters.iter().zip(1..) {
        tool(server, "commit", json!({ "chapter": chapter, "text": text })).await;
    }
}

async fn stored(server: &Server, chapter: u32) -> Value {
    data(server, "outline", json!({ "action": "read", "scope": "text", "chapter": chapter })).await
        ["text"]
        .take()
}

fn changes(reply: &Value) -> Vec<String> {
    let parts = reply["conflict"]["parts"].as_array().unwrap_or_else(|| panic!("{reply}")).iter();
    let changed = parts.filter(|part| part["changedBy"].is_string());
    changed
        .map(|part| {
            ["changedBy", "mine", "theirs"].map(|it| part[it].as_str().unwrap().trim()).join(" ")
        })
        .collect()
}

#[track_caller]
fn assert_has(reply: &Value, field: &str, words: &str) {
    assert!(reply[field].as_str().is_some_and(|text| text.contains(words)), "{reply}");
}

#[tokio::test]
async fn a_draft_is_stored_as_typed_and_a_model_cannot_replace_it_unseen() {
    let (_root, server) = empty_library();
    start(&server, &[]).await;
    let owner = Browser::signed_in(&server, TOKEN).await;
    let mut editor = Editor::open(&owner, "text:1").await;
    // In a model's text, the first and the last line would be cleaned away.
    let typed = format!("好的，以下是第一章：\n\n{}\n\n（本章完）", "潮水涨了。".repeat(30_000));
    editor.call("save", &[("text", &typed), ("title", "渡口")]).await;
    assert_eq!(stored(&server, 1).await, typed);
    for (name, arguments) in [
        ("outline", json!({ "action": "write_text", "chapter": 1, "text": "灯灭了。" })),
        ("commit", json!({ "chapter": 1, "text": "灯灭了。" })),
    ] {
        assert!(call(&server, TOKEN, name, arguments).await.1, "{name}");
    }
    assert_has(&editor.save(" \n").await, "error", "empty");
    assert_has(&editor.save(&"潮".repeat(200_001)).await, "error", "200000");
    assert_eq!(stored(&server, 1).await, typed);
    let typed = "潮水涨了。灯还亮着。\n\n（本章完）";
    assert_eq!(editor.commit(typed).await["stored"], json!([typed, "渡口"]));
    let mut rewrite = json!({ "chapter": 1, "text": "潮水涨了。灯还亮着。风停了。" });
    assert!(call(&server, TOKEN, "commit", rewrite.clone()).await.1);
    rewrite["baseRevision"] = 1.into();
    tool(&server, "commit", rewrite).await;
    assert_eq!(status(owner.get("/books/b/edit?doc=text:20251006")).await, 400);
}

#[tokio::test]
async fn a_repeated_save_adds_nothing_and_typing_the_old_text_again_leaves_no_draft() {
    let (_root, server) = empty_library();
    start(&server, &["潮来了。"]).await;
    let owner = Browser::signed_in(&server, TOKEN).await;
    let (mut editor, mut retried) =
        (Editor::open(&owner, "text:1").await, Editor::open(&owner, "text:1").await);
    editor.save("潮退了。").await;
    let history = owner.page("/books/b/history").await;
    assert_eq!(retried.save("潮退了。\n").await["version"], editor.start["version"]);
    assert_eq!(owner.page("/books/b/history").await, history);
    assert_eq!(retried.call("compare", &[("text", "潮退了。")]).await["isStored"], true);
    assert_eq!(
        retried.call("compare", &[("text", "潮退了。"), ("title", "潮")]).await["isStored"],
        false
    );
    assert_eq!(editor.save("潮来了。").await["version"]["draft"], Value::Null);
}

#[tokio::test]
async fn a_change_to_the_committed_text_is_merged_even_into_a_draft_that_is_opened_later() {
    let (_root, server) = empty_library();
    start(&server, &["甲。\n\n乙。"]).await;
    let owner = Browser::signed_in(&server, TOKEN).await;
    Editor::open(&owner, "text:1").await.save("甲一。\n\n乙。").await;
    let edits = json!([{ "find": "乙", "replace": "乙二" }]);
    tool(&server, "commit", json!({ "chapter": 1, "useDraft": false, "edits": edits })).await;
    let mut editor = Editor::open(&owner, "text:1").await;
    assert_has(&editor.call("commit", &[]).await, "error", "changed elsewhere");
    let reply = editor.save("甲一。\n\n乙。").await;
    assert_eq!(changes(&reply), ["mine 甲一。 甲。", "theirs 乙。 乙二。"]);
    // The author keeps their own text, and is not asked again.
    editor.start["version"] = reply["conflict"]["version"].clone();
    editor.save("甲一。\n\n乙。").await;
    let mut editor = Editor::open(&owner, "text:1").await;
    assert_has(&editor.commit("甲一。\n\n乙。").await, "outcome", "Committed as revision");
}

#[tokio::test]
async fn a_save_whose_reply_was_lost_does_not_come_back_over_later_work() {
    let (_root, server) = empty_library();
    start(&server, &["潮来了。"]).await;
    let owner = Browser::signed_in(&server, TOKEN).await;
    for doc in ["text:1", "text:2", "setting:船行"] {
        let (mut closed, mut other) =
            (Editor::open(&owner, doc).await, Editor::open(&owner, doc).await);
        other.save("潮退了。").await;
        other.save("潮又来了。").await;
        assert_eq!(closed.call("compare", &[("text", "潮退了。")]).await["isStored"], true);
        assert_eq!(closed.call("compare", &[("text", "潮没来。")]).await["isStored"], false);
        assert!(closed.save("潮退了。").await["version"].is_object());
        let reply = closed.call("check", &[("text", "潮退了。")]).await;
        assert_eq!(changes(&reply), ["theirs 潮退了。 潮又来了。"]);
    }
}

#[tokio::test]
async fn typing_goes_on_after_the_model_commits_the_draft_or_renumbers_its_chapter() {
    let (_root, server) = empty_library();
    start(&server, &["潮来了。"]).await;
    let owner = Browser::signed_in(&server, TOKEN).await;
    let mut editor = Editor::open(&owner, "text:2").await;
    editor.save("灯亮了。").await;
    tool(&server, "commit", json!({ "chapter": 2, "useDraft": true })).await;
    let revise = async |mut arguments: Value| {
        arguments["ticket"] = data(&server, "revise", arguments.clone()).await["ticket"].take();
        tool(&server, "revise", arguments).await
    };
    revise(json!({ "action": "insert", "chapter": 1 })).await;
    assert_eq!(editor.save("灯亮了。灯灭了。").await["doc"], "text:3");
    assert_eq!(
        [stored(&server, 2).await, stored(&server, 3).await],
        ["潮来了。", "灯亮了。灯灭了。"]
    );
    revise(json!({ "action": "delete", "chapter": 3 })).await;
    assert_has(&editor.save("灯又亮了。").await, "error", "has been deleted");
    assert_eq!(stored(&server, 2).await, "潮来了。");
}

#[tokio::test]
async fn marks_count_as_a_browser_does_and_a_name_is_described_as_of_its_chapter() {
    let (_root, server) = empty_library();
    start(&server, &[]).await;
    for (chapter, text, patch) in [
        (1, "赵烈掌着舵。", json!({ "location": "渡口" })),
        (2, "赵烈死在河心。", json!({ "status": "dead" })),
        (3, "天亮了。", json!({ "location": "北坡" })),
    ] {
        let deltas = json!({ "characters": [{ "name": "赵烈", "patch": patch }] });
        tool(&server, "commit", json!({ "chapter": chapter, "text": text, "deltas": deltas }))
            .await;
    }
    let owner = Browser::signed_in(&server, TOKEN).await;
    let mut editor = Editor::open(&owner, "text:4").await;
    let typed = "\n😀天亮了。  \n赵烈说：“开船。”";
    let marks = editor.call("check", &[("text", typed)]).await["checked"]["marks"].take();
    let units = Vec::from_iter(typed.encode_utf16());
    let marked = marks.as_array().unwrap().iter().map(|mark| {
        let [start, end] = ["start", "end"].map(|it| mark[it].as_u64().unwrap() as usize);
        format!(
            "{} {}",
            mark["kind"].as_str().unwrap(),
            String::from_utf16(&units[start..end]).unwrap()
        )
    });
    assert_eq!(Vec::from_iter(marked), ["error 赵烈说：“开船。”", "name 赵烈"]);
    assert_has(&editor.commit(typed).await, "outcome", "Fix there");
    let person = Editor::open(&owner, "text:2").await.call("person", &[("name", "赵烈")]).await;
    let person = person["outcome"].as_str().unwrap();
    assert_says(person, &["named in chapter 1", "渡口", "dead"]);
    assert!(!person.contains("北坡"), "{person}");
}

#[tokio::test]
async fn roles_locks_and_a_gated_workflow_apply() {
    let (root, server) = empty_library();
    start(&server, &["潮来了。"]).await;
    let reader = Browser::signed_in(&server, &token(root.path(), &["--role", "reader"])).await;
    let secret = token(root.path(), &["--role", "writer"]);
    let (writer, owner) =
        (Browser::signed_in(&server, &secret).await, Browser::signed_in(&server, TOKEN).await);
    for path in ["edit?doc=text:1", "card", "debt", "secret"] {
        assert_eq!(status(reader.get(&format!("/books/b/{path}"))).await, 403, "{path}");
    }
    let mut editor = Editor::open(&writer, "text:1").await;
    let key = field(&reader.page("/").await, "key").unwrap();
    assert_has(
        &Editor { browser: &reader, key, start: editor.start.clone() }.save("改。").await,
        "error",
        "Not done",
    );
    assert_says(&writer.submit("/books/b/post?chapter=1", &[]).await, &["Not done"]);
    owner.submit("/books/b/post?chapter=1", &[]).await;
    assert_has(&editor.save("潮退了。").await, "error", "published");
    assert_eq!(stored(&server, 1).await, "潮来了。");

    tool(&server, "init", json!({ "workflow": "gated", "options": { "separate_reviewer": true } }))
        .await;
    let mut editor = Editor::open(&writer, "text:2").await;
    let refused = editor.commit("灯亮了。").await;
    assert!(
        refused["stored"].is_null() && !refused.to_string().contains("data-force"),
        "{refused}"
    );
    assert!(editor.call("force", &[]).await["error"].is_string());
    let verdict = json!({ "chapter": 2, "useDraft": true, "verdict": verdict("灯亮了。", &[]) });
    assert!(call(&server, &secret, "review", verdict).await.1, "the typist judged their own text");
    let mut editor = Editor::open(&owner, "text:2").await;
    assert_has(&editor.commit("灯亮了。").await, "outcome", "data-force");
    assert_has(&editor.call("force", &[]).await, "outcome", "Committed");
}

#[tokio::test]
async fn a_plan_with_a_hidden_secret_is_edited_only_once_secrets_are_shown() {
    let (_root, server) = empty_library();
    start(&server, &[]).await;
    let secrets = json!([{ "fact": "掌柜就是凶手", "hidden": true, "revealAt": 50 }]);
    tool(&server, "commit", json!({ "chapter": 0, "deltas": { "secrets": secrets } })).await;
    let mut owner = Browser::signed_in(&server, TOKEN).await;
    let (mut editor, mut other) =
        (Editor::open(&owner, "setting:客栈").await, Editor::open(&owner, "setting:客栈").await);
    for typed in ["掌柜就是凶手。", "掌柜就是凶手。后院有井。"] {
        assert!(editor.save(typed).await["version"].is_object());
    }
    let refused = other.save("门前有旗。").await;
    assert_has(&refused, "error", "hidden secret");
    let page = owner.page("/books/b/edit?doc=setting:客栈").await;
    assert!(!page.contains("凶手") && !refused.to_string().contains("凶手"));
    owner.cookie += "; webnovel_spoilers=shown";
    assert_says(&owner.page("/books/b/edit?doc=setting:客栈").await, &["掌柜就是凶手。后院有井。"]);
}

#[tokio::test]
async fn a_book_and_each_kind_of_plan_can_be_started() {
    let (_root, server) = empty_library();
    let owner = Browser::signed_in(&server, TOKEN).await;
    assert_says(
        &owner.submit("/new", &[("title", "b"), ("lang", "zh-Hant")]).await,
        &["Write chapter 1"],
    );
    assert_says(&owner.submit("/new", &[("title", "b")]).await, &["already have a book"]);
    for (kind, name, doc) in [
        ("volume", "二", "volume:2"),
        ("outline", "第３章", "outline:3"),
        ("text", "番外2", "text:番外2"),
        ("setting", "船行/规矩", "setting:船行/规矩"),
    ] {
        let page = owner.after(owner.get(&format!("/books/b/new?kind={kind}&name={name}"))).await;
        assert!(page.contains(&format!("&quot;{doc}&quot;")), "{page}");
        Editor::open(&owner, doc).await.save("<b>过河</b>").await;
        assert!(owner.page(&format!("/books/b/edit?doc={doc}")).await.contains("&lt;b&gt;过河"));
    }
    assert_eq!(data(&server, "doctor", json!({})).await["ok"], true);
}

#[tokio::test]
async fn the_author_is_asked_whether_a_fact_outlasts_its_reworded_passage() {
    let (_root, server) = empty_library();
    start(&server, &[]).await;
    let deaths = [("赵烈", "赵烈死在天亮以前"), ("孙平", "孙平也断了气")]
        .map(|(name, evidence)| json!({ "name": name, "status": "dead", "evidence": evidence }));
    let chapter = json!({ "chapter": 1, "text": "赵烈死在天亮以前。孙平也断了气。", "deltas": { "characters": deaths } });
    tool(&server, "commit", chapter).await;
    let owner = Browser::signed_in(&server, TOKEN).await;
    let mut editor = Editor::open(&owner, "text:1").await;
    let typed = "鸡还没叫，老赵就走了。孙平守了他一夜。";
    let asked = editor.commit(typed).await;
    assert_has(&asked, "outcome", "Do these still happen");
    assert!(asked["stored"].is_null(), "{asked}");

    let boxes = asked["outcome"].as_str().unwrap().split("name=\"").skip(1);
    let answers = Vec::from_iter(boxes.map(|field| {
        let holds = field.split("</label>").next().unwrap().contains("赵烈");
        (field.split('"').next().unwrap(), if holds { "true" } else { "false" })
    }));
    assert_eq!(answers.len(), 2, "{asked}");
    assert_eq!(editor.call("commit", &answers[..1]).await["stored"], Value::Null);
    assert_eq!(editor.call("commit", &answers).await["stored"][0], typed);
    let people = text(&owner.page("/books/b/characters").await);
    assert_eq!(people.matches("dead").count(), 1, "{people}");
    assert_says(&owner.page("/books/b/character?name=赵烈").await, &["dead"]);
    // It is asked once.
    assert!(editor.commit("鸡叫了，老赵已经走了。").await["stored"].is_array());
    assert_says(&owner.page("/books/b/character?name=赵烈").await, &["dead"]);
}
