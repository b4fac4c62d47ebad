//! The author's own files, and the sandbox around them.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::fixture::{Fixture, NOW, assert_mentions, column};

const FILE: &str = "正文/第0001章.md";
const TEXT: &str = "雪下了一夜，山门外的石阶都白了。\n赵烈倒在雪地里。";
const EDITED: &str = "雪下了一夜，山门外的石阶都白了。\n赵烈坐在门槛上喝酒，一句话也不说。";

fn written() -> Fixture {
    let fixture = Fixture::new();
    let death =
        json!({ "name": "赵烈", "patch": { "status": "dead" }, "evidence": "赵烈倒在雪地里" });
    fixture
        .ok("commit", json!({ "chapter": 1, "text": TEXT, "deltas": { "characters": [death] } }));
    fixture
}

#[test]
fn a_hand_edit_is_adopted_however_it_was_saved() {
    let windows = EDITED.replace('\n', " \r\n");
    for bytes in [
        EDITED.as_bytes(),
        format!("\u{feff}{windows}").as_bytes(),
        &encoding_rs::GBK.encode(&windows).0,
    ] {
        let fixture = written();
        fs::write(fixture.path(FILE), bytes).unwrap();
        let read = fixture.text(1);
        assert_eq!((&read["text"], &read["revision"]), (&json!(EDITED), &json!(2)));
        assert_mentions(&read["notices"], "赵烈：死亡");
        assert_eq!(fixture.card("赵烈", NOW)["status"], "dead");
        assert_eq!(fixture.ok("status", json!({}))["todo"][0]["kind"], "unreviewed");
        assert_eq!(fs::read(fixture.path(FILE)).unwrap(), bytes);
    }
}

#[test]
fn saving_the_same_text_another_way_is_no_edit() {
    let fixture = written();
    fs::write(fixture.path(FILE), format!("\u{feff}{}\r\n\r\n", TEXT.replace('\n', "\r\n")))
        .unwrap();
    assert_eq!(fixture.text(1)["revision"], 1);
}

#[test]
fn a_hand_edit_is_not_overwritten_unseen() {
    let fixture = written();
    fs::write(fixture.path(FILE), EDITED).unwrap();
    fixture.refused(
        "conflict",
        "commit",
        json!({ "chapter": 1, "text": format!("{TEXT}天亮了。") }),
    );
    fs::write(fixture.path("设定集/世界观.md"), "九州").unwrap();
    let write = json!({ "action": "write_setting", "name": "世界观", "text": "四海" });
    assert_mentions(&fixture.refused("conflict", "outline", write), "baseRevision=2");
    assert_eq!(fs::read_to_string(fixture.path(FILE)).unwrap(), EDITED);
}

#[test]
fn going_back_to_an_earlier_text_by_hand_is_an_edit_too() {
    let fixture = written();
    fixture.ok("commit", json!({ "chapter": 1, "text": format!("{TEXT}天亮了。") }));
    fs::write(fixture.path(FILE), TEXT).unwrap();
    assert_eq!((&fixture.text(1)["text"], &fixture.text(1)["revision"]), (&json!(TEXT), &json!(3)));
}

#[test]
fn a_file_in_the_way_is_set_aside_and_a_vanished_one_written_again() {
    let fixture = written();
    fs::write(fixture.path("正文/第0002章.md"), b"PK\x03\x04\0\0").unwrap();
    assert_mentions(&fixture.commit(2, json!({}))["notices"], "set-aside");
    let kept = fixture.path(".webnovel/set-aside").join(&fixture.files(".webnovel/set-aside")[0]);
    assert_eq!(fs::read(kept).unwrap(), b"PK\x03\x04\0\0");

    fs::remove_file(fixture.path(FILE)).unwrap();
    fs::write(fixture.path("正文/第0002章.md"), "潮水退了。").unwrap();
    assert_eq!(
        column(&fixture.ok("doctor", json!({}))["problems"], "code"),
        json!(["file-behind", "file-edited", "file-kept"])
    );
    assert_eq!(
        column(&fixture.ok("doctor", json!({ "action": "reconcile" }))["problems"], "code"),
        json!(["file-kept"])
    );
    assert_eq!(fs::read_to_string(fixture.path(FILE)).unwrap().trim(), TEXT);
}

#[test]
fn a_book_id_cannot_leave_the_tenants_folder() {
    let fixture = written();
    let outside = tempfile::tempdir().unwrap();
    for id in ["..", "../other/b", outside.path().to_str().unwrap(), ".server", "a\\b"] {
        fixture.refused("invalid_arguments", "init", json!({ "bookId": id }));
    }
    let shelf = fixture.root.path().join("default");
    symlink(outside.path(), shelf.join("linked")).unwrap();
    symlink(outside.path().join("absent"), shelf.join("dangling")).unwrap();
    fs::create_dir(shelf.join("hollow")).unwrap();
    symlink(fixture.path(".webnovel"), shelf.join("hollow/.webnovel")).unwrap();
    for id in ["linked", "dangling", "hollow"] {
        fixture.refused("forbidden", "init", json!({ "bookId": id }));
        fixture.refused("forbidden", "status", json!({ "bookId": id }));
    }
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
}

#[test]
fn links_inside_a_book_lead_nowhere() {
    let fixture = written();
    let outside = tempfile::tempdir().unwrap();
    let private = outside.path().join("private.md");
    fs::write(&private, "别人的稿子").unwrap();
    fs::remove_file(fixture.path(FILE)).unwrap();
    symlink(&private, fixture.path(FILE)).unwrap();
    symlink(outside.path(), fixture.path("大纲")).unwrap();

    assert_eq!(fixture.text(1)["text"], TEXT);
    fixture.ok("commit", json!({ "chapter": 1, "text": format!("{TEXT}天亮了。") }));
    assert_mentions(
        &fixture.ok("outline", json!({ "action": "write_master", "text": "总纲" }))["notices"],
        "写不进去",
    );
    assert_eq!(
        (outside.path().read_dir().unwrap().count(), fs::read_to_string(private).unwrap().as_str()),
        (1, "别人的稿子")
    );
}

#[test]
fn no_drafts_revision_and_no_other_tool_gets_past_a_hand_edit() {
    let fixture = written();
    let draft = |text: &str| {
        fixture.ok("outline", json!({ "action": "write_text", "chapter": 1, "text": text }))["revision"].take()
    };
    assert_eq!([draft("初稿。"), draft("二稿。")], [2, 3]);
    fs::write(fixture.path(FILE), EDITED).unwrap();
    fixture.ok("pacing", json!({ "action": "set_strand", "chapter": 1, "strand": "quest" }));
    fixture.refused(
        "conflict",
        "commit",
        json!({ "chapter": 1, "baseRevision": 3, "useDraft": true }),
    );
    assert_eq!(
        fixture.ok(
            "outline",
            json!({ "action": "read", "scope": "text", "chapter": 1, "committed": true })
        )["text"],
        EDITED
    );
}

#[test]
fn a_draft_file_that_comes_back_does_not_replace_the_chapter() {
    let fixture = Fixture::new();
    fixture.ok("outline", json!({ "action": "write_text", "chapter": 1, "text": "初稿。" }));
    fixture.ok("outline", json!({ "action": "write_text", "chapter": 1, "text": "二稿。" }));
    fixture.refused("conflict", "commit", json!({ "chapter": 1, "text": TEXT, "baseRevision": 1 }));
    fixture.ok("commit", json!({ "chapter": 1, "text": TEXT }));
    for text in ["初稿。", "编辑器里还开着的稿子。"] {
        fs::write(fixture.path("草稿/第0001章.md"), text).unwrap();
        assert_eq!(fixture.ok("commit", json!({ "chapter": 1 }))["changed"], false);
    }
}

#[test]
fn no_two_chapters_share_a_file() {
    let fixture = Fixture::new();
    for (label, title) in
        [("番外", Some("一")), ("番外-一", None), ("番外1.5", None), ("番外15", None)]
    {
        assert_eq!(
            fixture.ok("commit", json!({ "chapter": label, "title": title, "text": label }))["revision"],
            1
        );
    }
    assert_eq!(fixture.files("正文").len(), 4);
}

#[test]
fn an_outline_written_by_hand_reaches_the_brief() {
    let fixture = written();
    fs::create_dir_all(fixture.path("大纲/章纲")).unwrap();
    fs::write(fixture.path("大纲/章纲/第0002章.md"), "沈砚下山").unwrap();
    assert_mentions(&fixture.ok("context", json!({}))["text"], "沈砚下山");
}

#[test]
fn a_fact_whose_evidence_was_edited_away_keeps_its_place_until_a_new_text() {
    let fixture = Fixture::new();
    let change = |condition: &str, evidence: &str| json!({ "name": "沈砚", "patch": { "condition": condition }, "evidence": evidence });
    let deltas = json!({ "characters": [change("断臂", "他摔断了手"), change("", "伤终于好了")] });
    fixture.ok(
        "commit",
        json!({ "chapter": 1, "text": "他摔断了手。三个月过去，伤终于好了。", "deltas": deltas }),
    );
    fs::write(fixture.path(FILE), "三个月过去，伤终于好了。").unwrap();
    assert_eq!(
        (&fixture.text(1)["revision"], &fixture.card("沈砚", NOW)["condition"]),
        (&json!(2), &json!(""))
    );
    let reply = fixture.ok(
        "commit",
        json!({ "chapter": 1, "text": "三个月过去，伤终于好了。天晴了。", "baseRevision": 2 }),
    );
    assert_mentions(&reply["notices"], "断臂");
}

#[test]
fn an_added_file_is_adopted_and_an_editor_s_own_are_not() {
    let fixture = written();
    let text = "潮水涨上来的时候，渡口只剩下一条船。他把灯挂在船头。";
    fs::write(
        fixture.path("正文/第二章 夜航.md"),
        encoding_rs::GBK.encode(&format!("{text}\r\n")).0,
    )
    .unwrap();
    fs::write(fixture.path("设定集/地理.md"), "\u{feff}九州").unwrap();
    for name in
        [".第0001章.md.swp", "第0001章.md~", "#第0001章.md#", "~$第0003章.md", "2026-笔记.md"]
    {
        fs::write(fixture.path("正文").join(name), "杂物").unwrap();
    }
    let status = fixture.ok("status", json!({}));
    assert_eq!((&status["chapters"], &status["nextChapter"]), (&json!(2), &json!(3)));
    assert_eq!(
        (fixture.text(2)["text"].take(), fixture.todo("unreviewed").len()),
        (json!(text), 1)
    );
    assert_eq!(fixture.text(2)["file"], "正文/第0002章-夜航.md");
    assert_eq!(fixture.ok("query", json!({ "kind": "setting", "name": "地理" }))["text"], "九州");
    fixture.refused(
        "conflict",
        "commit",
        json!({ "chapter": 2, "text": format!("{text}天亮了。") }),
    );
    assert_eq!(column(&fixture.ok("doctor", json!({}))["problems"], "code"), json!(["file-stray"]));
}

#[test]
fn a_renamed_file_changes_a_title_or_a_setting_s_name_and_never_a_number() {
    let fixture = written();
    let rename = |from: &str, to: &str| fs::rename(fixture.path(from), fixture.path(to)).unwrap();
    rename(FILE, "正文/第0001章-雪夜.md");
    rename("设定集/世界观.md", "设定集/九州.md");
    assert_eq!(fixture.ok("query", json!({ "kind": "chapter", "chapter": 1 }))["title"], "雪夜");
    fixture.ok("query", json!({ "kind": "setting", "name": "九州" }));
    fixture.refused("not_found", "query", json!({ "kind": "setting", "name": "世界观" }));

    rename("正文/第0001章-雪夜.md", "正文/第0001章-山门.md");
    fs::write(fixture.path("正文/第0001章-山门.md"), EDITED).unwrap();
    assert_eq!(fixture.text(1)["text"], EDITED);
    rename("正文/第0001章-山门.md", "正文/第0007章-山门.md");
    assert_mentions(&fixture.ok("status", json!({}))["notices"], "action=move");
    assert_eq!(fixture.files("正文"), ["第0001章-山门.md"]);
    fixture.assert_sound();
}

#[test]
fn status_recounts_an_edited_chapter_and_a_vanished_file_deletes_nothing() {
    let fixture = written();
    fs::write(fixture.path(FILE), "雪停了。").unwrap();
    assert_eq!(fixture.ok("status", json!({}))["words"], 4);
    fs::remove_file(fixture.path(FILE)).unwrap();
    let status = fixture.ok("status", json!({}));
    assert_mentions(&status["notices"], FILE);
    assert_eq!(
        (&status["chapters"], fs::read_to_string(fixture.path(FILE)).unwrap().trim()),
        (&json!(1), "雪停了。")
    );
}

#[test]
fn a_crash_at_any_point_of_a_renumbering_is_no_hand_edit() {
    let name = |number: usize| format!("正文/第{number:04}章.md");
    for (renamed, loses_cache) in (0..=3).flat_map(|renamed| [(renamed, false), (renamed, true)]) {
        let mut fixture = Fixture::new();
        let texts = ["甲。", "乙。", "丙。"];
        texts
            .iter()
            .zip(1..)
            .for_each(|(text, number)| drop(fixture.write(number, text, json!({}))));
        fixture.restart();
        let cache = fs::read(fixture.path(".webnovel/cache/projection.sqlite")).unwrap();
        fixture.revise(json!({ "action": "insert", "chapter": 1 }));
        fixture.restart();

        // As a kill leaves it: the record is there, the cache is not told, and some files are renamed.
        fs::remove_dir_all(fixture.path(".webnovel/cache")).unwrap();
        if !loses_cache {
            fs::create_dir(fixture.path(".webnovel/cache")).unwrap();
            fs::write(fixture.path(".webnovel/cache/projection.sqlite"), cache).unwrap();
        }
        (1..=3 - renamed).for_each(|old| {
            fs::rename(fixture.path(&name(old + 1)), fixture.path(&name(old))).unwrap()
        });
        let entry = serde_json::from_str::<Value>(fixture.chain().lines().last().unwrap()).unwrap()
            ["hash"]
            .take();
        fs::write(
            fixture.path(".webnovel-moving"),
            json!({ "entry": entry, "names": [1, 2, 3, 4] }).to_string(),
        )
        .unwrap();

        let chain = fixture.chain();
        assert_eq!([2, 3, 4].map(|number| fixture.text(number)["text"].take()), texts);
        assert_eq!((fixture.chain(), fixture.files("正文").len()), (chain, 3));
        fixture.assert_sound();
    }
}

#[test]
fn an_older_draft_does_not_replace_a_hand_edit() {
    let fixture = written();
    fixture.ok(
        "outline",
        json!({ "action": "write_text", "chapter": 1, "text": format!("{TEXT}草稿。") }),
    );
    fs::write(fixture.path(FILE), format!("{TEXT}手改。")).unwrap();
    for _ in 0..2 {
        assert_mentions(&fixture.ok("commit", json!({ "chapter": 1 }))["notices"], "useDraft");
    }
    assert_eq!(fs::read_to_string(fixture.path(FILE)).unwrap(), format!("{TEXT}手改。"));
}

#[test]
fn an_edit_to_a_locked_chapter_is_adopted_and_can_be_checked() {
    let fixture = written();
    fixture.revise(json!({ "action": "lock", "range": "1" }));
    fs::write(fixture.path(FILE), EDITED).unwrap();
    assert_mentions(
        &fixture.refused("gate", "commit", json!({ "chapter": 1 }))["findings"][0]["hint"],
        "retract: [4]",
    );
    fixture.ok("commit", json!({ "chapter": 1, "retract": [4] }));
    assert_eq!(fixture.todo("unreviewed").len(), 0);
    fixture.refused("locked", "commit", json!({ "chapter": 1, "summary": "改" }));
}

#[test]
fn renumbering_files_by_hand_moves_no_text_away_from_its_facts_unannounced() {
    let fixture = Fixture::new();
    fixture.write(1, "甲。", json!({ "title": "甲" }));
    fixture.write(2, "乙。", json!({ "title": "乙" }));
    fs::rename(fixture.path("正文/第0002章-乙.md"), fixture.path("正文/第0003章-乙.md")).unwrap();
    fs::rename(fixture.path("正文/第0001章-甲.md"), fixture.path("正文/第0002章-甲.md")).unwrap();
    fs::write(fixture.path("正文/第0001章-新.md"), "新。").unwrap();
    assert_eq!([1, 2].map(|number| fixture.text(number)["text"].take()), ["甲。", "乙。"]);
    assert_eq!(fixture.files("正文"), ["第0001章-新.md", "第0001章-甲.md", "第0002章-乙.md"]);
    fs::write(fixture.path("正文/第0002章-乙.md"), "甲。").unwrap();
    assert_mentions(&fixture.text(2)["notices"], "insert");
}

#[test]
fn a_renumbering_that_was_never_recorded_disturbs_no_edit() {
    let fixture = written();
    fs::write(
        fixture.path(".webnovel-moving"),
        json!({ "entry": "0", "names": [1, 2] }).to_string(),
    )
    .unwrap();
    fs::write(fixture.path(FILE), EDITED).unwrap();
    assert_eq!(fixture.text(1)["text"], EDITED);
}

#[test]
fn a_file_that_is_made_empty_and_filled_in_later_is_a_chapter() {
    for chapter in [json!(2), json!("楔子")] {
        let fixture = written();
        for text in ["", "作者自己的稿子。"] {
            fixture.ok("status", json!({}));
            fs::write(fixture.path("正文/第0002章-稿.md"), text).unwrap();
        }
        fixture.json("commit", json!({ "chapter": chapter, "text": "模型写的。" }));
        assert_eq!(
            fs::read_to_string(fixture.path("正文/第0002章-稿.md")).unwrap(),
            "作者自己的稿子。"
        );
        assert_eq!(fixture.todo("unreviewed").len(), 1);
    }
}

#[test]
fn a_spare_copy_does_not_become_the_chapter_that_takes_its_number() {
    let fixture = written();
    fs::write(fixture.path("正文/第0001章 副本.md"), EDITED).unwrap();
    assert_mentions(
        &fixture.revise(json!({ "action": "insert", "chapter": 1 }))["notices"],
        "set-aside",
    );
    fixture.ok("history", json!({}));
    assert_eq!(fixture.files("正文"), ["第0002章.md"]);
}

#[test]
fn a_file_that_a_failed_write_left_behind_is_no_edit() {
    let mut fixture = written();
    // A folder in the place of the temporary file makes every write among the chapters fail.
    let obstacle = fixture.path("正文/.webnovel-writing");
    fs::create_dir(&obstacle).unwrap();
    fixture.write(1, &format!("{TEXT}天亮了。"), json!({}));
    fixture.ok("commit", json!({ "chapter": 1, "summary": "雪夜" }));
    fixture.plan(2, "下山。");
    assert_eq!(fs::read_to_string(fixture.path(FILE)).unwrap().trim(), TEXT);
    fs::remove_dir(obstacle).unwrap();
    fixture.restart();
    fs::remove_dir_all(fixture.path(".webnovel/cache")).unwrap();
    assert_eq!(fixture.text(1)["revision"], 3);
    assert_eq!(fs::read_to_string(fixture.path(FILE)).unwrap(), format!("{TEXT}天亮了。\n"));
}

#[test]
fn a_cache_that_catches_up_with_a_renumbering_finds_no_edit() {
    let mut fixture = written();
    let draft = |fixture: &Fixture, text: &str| {
        fixture.ok("outline", json!({ "action": "write_text", "chapter": 2, "text": text }))
    };
    draft(&fixture, "初稿。");
    fixture.restart();
    let cache = fs::read(fixture.path(".webnovel/cache/projection.sqlite")).unwrap();
    fixture.ok("commit", json!({ "chapter": 2 }));
    fixture.revise(json!({ "action": "insert", "chapter": 2 }));
    draft(&fixture, "另一章的稿子。");
    fixture.restart();
    // As in a clone that has just pulled.
    fs::write(fixture.path(".webnovel/cache/projection.sqlite"), cache).unwrap();
    let chain = fixture.chain();
    fixture.ok("status", json!({}));
    assert_eq!((fixture.chain(), fixture.files("草稿")), (chain, vec!["第0002章.md".to_owned()]));
}
