//! Each action of `revise`, and forking.

use std::fs;

use serde_json::{Value, json};

use crate::desk::{Desk, NOW, assert_mentions, column, patch};

/// Chapters 1-3 and 6, each with an outline, in two volumes.
fn serial() -> Desk {
    let desk = Desk::new();
    for (number, title) in [(1, "甲"), (2, "乙"), (3, "丙"), (6, "己")] {
        desk.ok(
            "outline",
            json!({ "action": "write_chapter", "chapter": number, "text": format!("纲{title}") }),
        );
        desk.write(number, &format!("沈砚到了{title}地。"), json!({ "title": title, "force": true, "deltas": patch("沈砚", json!({ "location": title })) }));
    }
    for (volume, range) in [(1, "1-2"), (2, "3-9")] {
        desk.ok(
            "outline",
            json!({ "action": "write_volume", "volume": volume, "chapterRange": range }),
        );
    }
    desk.ok(
        "commit",
        json!({ "chapter": 1, "deltas": {
        "foreshadowing": { "planted": [{ "name": "玉佩", "plannedPayoff": 3 }] },
        "secrets": [{ "fact": "沈砚是太子", "tells": ["沈砚 太子"], "revealAt": 8 }],
    } }),
    );
    desk
}

impl Desk {
    fn items(&self, kind: &str) -> Value {
        self.ok("query", json!({ "kind": kind }))["items"].take()
    }

    fn outline(&self, chapter: u32) -> Value {
        self.ok("outline", json!({ "action": "read", "scope": "chapter", "chapter": chapter }))["text"].take()
    }

    /// Volume ranges, the due chapter and the chapter of the reveal.
    fn dates(&self) -> Value {
        let volumes =
            column(&self.ok("status", json!({ "structure": "full" }))["volumes"], "range");
        json!([
            column(&volumes, "first"),
            column(&volumes, "last"),
            self.items("foreshadowing")[0]["plannedPayoff"],
            self.items("knowledge")[0]["revealAt"]
        ])
    }

    /// All that a reader of the book can see, but for revision numbers.
    fn state(&self) -> Value {
        let files = ["正文", "大纲/章纲"].map(|folder| {
            self.files(folder)
                .into_iter()
                .map(|name| (fs::read_to_string(self.path(folder).join(&name)).unwrap(), name))
                .collect::<Vec<_>>()
        });
        let ledgers = ["character", "foreshadowing", "knowledge"].map(|kind| self.items(kind));
        json!([files, self.dates(), self.ok("status", json!({})), ledgers])
    }
}

#[test]
fn an_insert_opens_an_empty_chapter_and_renumbers_everything_but_the_gap() {
    let desk = serial();
    desk.revise(json!({ "action": "insert", "chapter": 2 }));
    assert_eq!(
        desk.files("正文"),
        ["第0001章-甲.md", "第0003章-乙.md", "第0004章-丙.md", "第0007章-己.md"]
    );
    assert_eq!([3, 4, 7].map(|number| desk.outline(number)), ["纲乙", "纲丙", "纲己"]);
    assert_eq!(desk.dates(), json!([[1, 4], [3, 10], 4, 9]));
    assert_eq!(
        (desk.card("沈砚", 2)["location"].take(), desk.todo("empty").len()),
        (json!("甲"), 1)
    );
    desk.commit(2, patch("沈砚", json!({ "location": "新" })));
    assert_eq!([2, 3].map(|number| desk.card("沈砚", number)["location"].take()), ["新", "乙"]);
    desk.assert_sound();
}

#[test]
fn there_is_always_room_for_another_insert() {
    let desk = serial();
    (0..35).for_each(|_| drop(desk.revise(json!({ "action": "insert", "chapter": 2 }))));
    assert_eq!([36, 37].map(|number| desk.card("沈砚", number)["location"].take()), ["甲", "乙"]);
    desk.assert_sound();
}

#[test]
fn a_deleted_chapter_leaves_briefs_and_ledgers_and_stays_in_history() {
    let desk = serial();
    desk.revise(json!({ "action": "delete", "chapter": 2 }));
    assert_eq!(desk.files("正文"), ["第0001章-甲.md", "第0002章-丙.md", "第0005章-己.md"]);
    assert_eq!(desk.dates(), json!([[1, 2], [1, 8], 2, 7]));
    assert!(!desk.markdown("context", json!({ "chapter": 2 })).contains('乙'));
    let revisions =
        desk.ok("history", json!({ "action": "revisions", "chapter": 2 }))["items"].take();
    let deleted =
        revisions.as_array().unwrap().iter().find(|revision| revision["deleted"] == true).unwrap();
    assert_eq!(
        desk.ok(
            "history",
            json!({ "action": "revisions", "chapter": 2, "record": deleted["record"] })
        )["text"],
        "沈砚到了乙地。"
    );
    desk.assert_sound();
}

#[test]
fn a_moved_chapter_takes_its_facts_along() {
    let desk = serial();
    desk.revise(json!({ "action": "move", "chapter": 3, "to": "1" }));
    assert_eq!(
        [1, 2, 3].map(|number| desk.card("沈砚", number)["location"].take()),
        ["丙", "甲", "乙"]
    );
    assert_eq!([1, 2, 3].map(|number| desk.outline(number)), ["纲丙", "纲甲", "纲乙"]);
    assert_eq!(desk.dates(), json!([[1, 4], [3, 9], 1, 8]));
    desk.ok("commit", json!({ "chapter": "番外", "text": "闲话。" }));
    desk.revise(json!({ "action": "move", "chapter": "番外", "to": "1" }));
    assert_eq!(column(&desk.items("chapter"), "chapter"), json!([1, "番外", 2, 3, 6]));
    desk.assert_sound();
}

#[test]
fn a_ticket_applies_one_request_once_to_one_state() {
    let desk = serial();
    let insert = |ticket: &Value, chapter: u32| json!({ "action": "insert", "chapter": chapter, "ticket": ticket });
    let (chain, ticket) = (desk.chain(), desk.ok("revise", insert(&NOW, 2))["ticket"].take());
    desk.refused("conflict", "revise", insert(&ticket, 3));
    assert_eq!(desk.chain(), chain);
    assert_eq!(
        [(); 2].map(|()| desk.ok("revise", insert(&ticket, 2))["changed"].take()),
        [true, false]
    );
    assert_eq!(desk.ok("status", json!({}))["nextChapter"], 8);

    let ticket = desk.ok("revise", insert(&NOW, 2))["ticket"].take();
    fs::write(desk.path("正文/第0003章-乙.md"), "作者改过了。").unwrap();
    desk.refused("conflict", "revise", insert(&ticket, 2));
}

#[test]
fn a_rename_reaches_ledgers_prose_and_outlines_and_spares_longer_names() {
    let desk = Desk::with_canon(
        json!({ "characters": ["王林", "王林生"], "secrets": [{ "fact": "王林是太子", "tells": ["王林 太子"] }] }),
    );
    let death = json!({ "name": "王林", "patch": { "status": "dead" }, "evidence": "王林倒下了" });
    desk.write(
        1,
        "王林生看着，王林倒下了。",
        json!({ "title": "王林之死", "deltas": { "characters": [death] } }),
    );
    desk.ok(
        "outline",
        json!({ "action": "write_chapter", "chapter": 2, "text": "王林生安葬王林" }),
    );
    desk.write(2, "王林说：“走。”", json!({ "force": true }));

    desk.revise(json!({ "action": "rename", "name": "王林", "to": "陆青崖" }));
    assert_eq!(
        (desk.text(1)["text"].take(), desk.outline(2)),
        (json!("王林生看着，陆青崖倒下了。"), json!("王林生安葬陆青崖"))
    );
    assert_eq!(
        (desk.card("陆青崖", NOW)["status"].take(), desk.items("knowledge")[0]["fact"].take()),
        (json!("dead"), json!("陆青崖是太子"))
    );
    assert_eq!(desk.files("正文")[0], "第0001章-陆青崖之死.md");
    // The evidence is still found, and the waiver still holds.
    assert_eq!(desk.ok("review", json!({ "chapters": "1-2" }))["passed"], true);
    desk.refused(
        "conflict",
        "revise",
        json!({ "action": "rename", "name": "陆青崖", "to": "王林生" }),
    );
    desk.refused(
        "not_found",
        "revise",
        json!({ "action": "rename", "name": "王林", "to": "王五" }),
    );
    desk.assert_sound();
}

#[test]
fn a_first_name_is_renamed_with_its_owner_and_a_shared_surname_is_not() {
    let desk = Desk::empty();
    desk.ok("init", json!({ "bookId": "b", "title": "Tides" }));
    desk.write(
        1,
        "Mara Voss left. Mara's brother Edric Voss stayed in Maratea.",
        json!({ "deltas": { "characters": ["Mara Voss", "Edric Voss"] } }),
    );
    desk.revise(json!({ "action": "rename", "name": "mara voss", "to": "Lena Hart" }));
    assert_eq!(
        desk.text(1)["text"],
        "Lena Hart left. Lena's brother Edric Voss stayed in Maratea."
    );
}

#[test]
fn a_merge_joins_two_cards_and_finds_what_that_contradicts() {
    let desk = Desk::new();
    desk.commit(1, patch("赵烈", json!({ "status": "dead" })));
    desk.write(2, "黑衣客说：“走。”", json!({ "pov": "黑衣客", "deltas": patch("黑衣客", json!({ "items": ["听潮铃"], "relationships": [{ "name": "赵烈" }] })) }));
    let impact =
        desk.revise(json!({ "action": "merge", "name": "黑衣客", "to": "赵烈" }))["impact"].take();
    let card = desk.card("黑衣客", NOW);
    assert_eq!(
        json!([card["name"], card["aliases"], card["items"], card["relationships"]]),
        json!(["赵烈", ["黑衣客"], ["听潮铃"], []])
    );
    assert_eq!(
        (column(&impact, "rule"), desk.items("chapter")[1]["pov"].take()),
        (json!(["absent-character"]), json!("赵烈"))
    );
    desk.revise(json!({ "action": "undo" }));
    assert_eq!(
        (desk.card("黑衣客", NOW)["name"].take(), desk.todo("impact").len()),
        (json!("黑衣客"), 0)
    );
    desk.assert_sound();
}

#[test]
fn a_bulk_replacement_keeps_to_its_range_and_never_empties_a_chapter() {
    let desk = serial();
    desk.revise(json!({ "action": "replace_all", "find": "到了", "replace": "", "range": "2-3" }));
    assert_eq!(
        [1, 2].map(|number| desk.text(number)["text"].take()),
        ["沈砚到了甲地。", "沈砚乙地。"]
    );
    let replace = |find: &str, range: &str| json!({ "action": "replace_all", "find": find, "replace": " ", "range": range });
    desk.refused("invalid_arguments", "revise", replace("沈砚乙地", "all"));
    desk.refused("invalid_arguments", "revise", replace("地", "2-"));
    desk.refused("invalid_arguments", "revise", replace("", "2"));
    desk.revise(replace("。", "1"));
    desk.assert_sound();
}

#[test]
fn a_rollback_brings_back_text_and_facts_as_a_new_revision() {
    let desk = serial();
    desk.write(2, "沈砚到了别的地方。", json!({ "title": "别", "baseRevision": 1, "deltas": patch("沈砚", json!({ "location": "别处", "goal": "回家" })) }));
    desk.revise(json!({ "action": "insert", "chapter": 1 }));
    desk.revise(json!({ "action": "rollback", "chapter": 3, "revision": 1 }));
    let (text, card) = (desk.text(3), desk.card("沈砚", 3));
    assert_eq!(
        json!([text["text"], text["revision"], text["file"], card["location"], card["goal"]]),
        json!(["沈砚到了乙地。", 3, "正文/第0003章-乙.md", "乙", null])
    );
    desk.refused(
        "not_found",
        "revise",
        json!({ "action": "rollback", "chapter": 3, "revision": 9 }),
    );
}

#[test]
fn undo_goes_back_step_by_step_or_to_a_record_and_only_appends() {
    let desk = serial();
    let (mut states, chain) = (Vec::new(), desk.chain());
    for step in [
        json!({ "action": "delete", "chapter": 1 }),
        json!({ "action": "insert", "chapter": 2 }),
        json!({ "action": "rename", "name": "沈砚", "to": "陆青" }),
        json!({ "action": "move", "chapter": 1, "to": "3" }),
    ] {
        states.push(desk.state());
        desk.revise(step);
    }
    let (last, record) = (desk.state(), desk.ok("history", json!({}))["items"][0]["record"].take());
    for state in states.iter().rev() {
        desk.revise(json!({ "action": "undo" }));
        assert_eq!(desk.state(), *state);
    }
    desk.revise(json!({ "action": "undo", "to": record }));
    assert_eq!(desk.state(), last);
    assert!(desk.chain().starts_with(&chain));
    desk.revise(json!({ "action": "undo", "to": "1" }));
    desk.refused("not_found", "revise", json!({ "action": "undo" }));
    assert_eq!(desk.files("正文").len(), 0);
    desk.assert_sound();
}

#[test]
fn a_locked_chapter_refuses_every_change_until_it_is_unlocked() {
    let desk = serial();
    desk.revise(json!({ "action": "lock", "range": "1-2" }));
    let before = desk.state();
    for arguments in [
        json!({ "action": "insert", "chapter": 2 }),
        json!({ "action": "delete", "chapter": 2 }),
        json!({ "action": "move", "chapter": 3, "to": "2" }),
        json!({ "action": "rename", "name": "沈砚", "to": "陆青" }),
        json!({ "action": "replace_all", "find": "地", "replace": "城" }),
        json!({ "action": "rollback", "chapter": 1, "revision": 1 }),
        json!({ "action": "undo" }),
    ] {
        desk.refused("locked", "revise", arguments);
    }
    desk.refused("locked", "commit", json!({ "chapter": 2, "summary": "改", "force": true }));
    desk.refused(
        "locked",
        "pacing",
        json!({ "action": "set_strand", "chapter": 2, "strand": "fire" }),
    );
    desk.refused(
        "locked",
        "outline",
        json!({ "action": "write_text", "chapter": 2, "text": "改" }),
    );
    assert_eq!(desk.state(), before);

    // What follows the published chapters is free, and their due dates follow it.
    desk.revise(json!({ "action": "insert", "chapter": 3 }));
    assert_eq!(desk.dates()[2], 4);
    desk.revise(json!({ "action": "undo" }));
    assert_mentions(
        &desk.refused("locked", "commit", json!({ "chapter": 2, "text": "沈砚到了乙城。" }))["notices"],
        "useDraft",
    );
    desk.revise(json!({ "action": "unlock", "range": "2" }));
    desk.ok("commit", json!({ "chapter": 2, "useDraft": true }));
}

#[test]
fn a_fork_has_the_story_so_far_and_nothing_later() {
    let desk = serial();
    desk.commit(7, patch("温九", json!({})));
    let chain = desk.chain();
    assert_eq!(
        desk.ok("books", json!({ "action": "fork", "bookId": "b", "to": "f", "asOf": 2 }))["bookId"],
        "f"
    );
    assert_eq!(desk.files("../f/正文"), ["第0001章-甲.md", "第0002章-乙.md"]);
    let forked = fs::read_to_string(desk.path("../f/.webnovel/chain/000001.jsonl")).unwrap();
    assert!(!forked.contains('丙') && !forked.contains("温九"));
    desk.write(
        3,
        "另一条路。",
        json!({ "bookId": "f", "deltas": { "foreshadowing": { "paid": ["玉佩"] } } }),
    );
    assert_eq!(
        (desk.ok("doctor", json!({ "bookId": "f" }))["problems"].take(), desk.chain()),
        (json!([]), chain)
    );
    desk.refused("conflict", "books", json!({ "action": "fork", "bookId": "b", "to": "f" }));
    desk.refused(
        "not_found",
        "books",
        json!({ "action": "fork", "bookId": "b", "to": "g", "asOf": 5 }),
    );
}

#[test]
fn two_clients_that_save_one_chapter_lose_neither_text() {
    let desk = serial();
    desk.write(2, "沈砚到了乙地，天黑了。", json!({ "baseRevision": 1 }));
    desk.refused(
        "conflict",
        "commit",
        json!({ "chapter": 2, "text": "沈砚到了乙地，天亮了。", "baseRevision": 1 }),
    );
    desk.ok("outline", json!({ "action": "discard_draft", "chapter": 2 }));
    let records = column(
        &desk.ok("history", json!({ "action": "revisions", "chapter": 2 }))["items"],
        "record",
    );
    let read = |record| {
        desk.ok("history", json!({ "action": "revisions", "chapter": 2, "record": record }))["text"]
            .take()
    };
    assert_eq!(
        records.as_array().unwrap().iter().map(read).collect::<Vec<_>>(),
        ["沈砚到了乙地，天亮了。", "沈砚到了乙地，天黑了。", "沈砚到了乙地。"]
    );
}

#[test]
fn a_copy_of_the_folder_is_revised_alone_and_a_finished_book_still_can_be() {
    let desk = serial();
    desk.ok("init", json!({ "targetChapters": 6 }));
    desk.ok("outline", json!({ "action": "write_part", "part": 1, "chapterRange": "1-6" }));
    desk.ok("outline", json!({ "action": "archive_part", "part": 1, "summary": "完" }));
    assert!(
        std::process::Command::new("cp")
            .arg("-R")
            .args([desk.path(""), desk.path("../c")])
            .status()
            .unwrap()
            .success()
    );
    let before = (desk.chain(), desk.files("正文"));
    desk.revise(json!({ "bookId": "c", "action": "delete", "chapter": 1 }));
    assert_eq!(((desk.chain(), desk.files("正文")), desk.files("../c/正文").len()), (before, 3));
}

#[test]
fn a_rename_gives_no_hidden_secret_away() {
    let desk = Desk::with_canon(
        json!({ "characters": ["沈砚"], "secrets": [{ "fact": "沈砚是皇子", "hidden": true }] }),
    );
    let preview =
        desk.markdown("revise", json!({ "action": "rename", "name": "沈砚", "to": "陆舟" }));
    assert!(preview.contains("沈砚 → 陆舟") && !preview.contains("皇子"), "{preview}");
    desk.ok("outline", json!({ "action": "write_master", "text": "沈砚是皇子。" }));
    desk.revise(json!({ "action": "rename", "name": "沈砚", "to": "陆舟" }));
    assert!(
        !desk.markdown("history", json!({ "action": "diff", "scope": "master" })).contains("皇子")
    );
}

#[test]
fn a_fork_keeps_a_later_secret_hidden_in_its_plans() {
    let desk = Desk::new();
    desk.ok("outline", json!({ "action": "write_master", "text": "沈砚是皇子。" }));
    desk.commit(1, json!({}));
    desk.commit(2, json!({ "secrets": [{ "fact": "沈砚是皇子", "hidden": true }] }));
    desk.ok("books", json!({ "action": "fork", "to": "f", "asOf": 1 }));
    assert_eq!(
        desk.ok("outline", json!({ "bookId": "f", "action": "read", "scope": "master" }))["text"],
        "▇▇▇。"
    );
}

#[test]
fn a_rename_to_a_name_that_the_prose_has_already_has_impact() {
    let desk = Desk::new();
    desk.commit(1, patch("赵烈", json!({ "status": "dead" })));
    desk.write(2, "温九说：“走。”", json!({}));
    let impact =
        desk.revise(json!({ "action": "rename", "name": "赵烈", "to": "温九" }))["impact"].take();
    assert_eq!(column(&impact, "rule"), json!(["absent-character"]));
}

#[test]
fn a_rollback_leaves_a_merge_in_force() {
    let desk = Desk::new();
    desk.commit(1, patch("黑衣客", json!({ "location": "渡口" })));
    desk.revise(json!({ "action": "merge", "name": "黑衣客", "to": "赵烈" }));
    desk.commit(1, patch("赵烈", json!({ "goal": "过河" })));
    desk.revise(json!({ "action": "rollback", "chapter": 1, "revision": 1 }));
    let card = desk.card("黑衣客", NOW);
    assert_eq!(
        json!([card["name"], card["location"], card["goal"]]),
        json!(["赵烈", "渡口", null])
    );
    desk.assert_sound();
}

#[test]
fn a_locked_extra_keeps_its_place() {
    let desk = serial();
    desk.ok("commit", json!({ "chapter": "番外", "text": "闲话。" }));
    desk.revise(json!({ "action": "move", "chapter": "番外", "to": "1" }));
    desk.revise(json!({ "action": "lock", "chapter": "番外" }));
    desk.refused("locked", "revise", json!({ "action": "undo" }));
    desk.refused("locked", "revise", json!({ "action": "move", "chapter": "番外", "to": "2" }));
}
