//! Inserting, deleting and moving chapters.

use serde_json::json;

use super::serial;
use crate::fixture::{column, patch};

#[test]
fn an_insert_opens_an_empty_chapter_and_renumbers_everything_but_the_gap() {
    let fixture = serial();
    fixture.revise(json!({ "action": "insert", "chapter": 2 }));
    assert_eq!(
        fixture.files("正文"),
        ["第0001章-甲.md", "第0003章-乙.md", "第0004章-丙.md", "第0007章-己.md"]
    );
    assert_eq!([3, 4, 7].map(|number| fixture.outline(number)), ["纲乙", "纲丙", "纲己"]);
    assert_eq!(fixture.dates(), json!([[1, 4], [3, 10], 4, 9]));
    assert_eq!(
        (fixture.card("沈砚", 2)["location"].take(), fixture.todo("empty").len()),
        (json!("甲"), 1)
    );
    fixture.commit(2, patch("沈砚", json!({ "location": "新" })));
    assert_eq!([2, 3].map(|number| fixture.card("沈砚", number)["location"].take()), ["新", "乙"]);
    fixture.assert_sound();
}

#[test]
fn a_due_date_that_has_moved_moves_again_with_its_chapter() {
    let fixture = serial();
    for (chapter, due) in [(2, 4), (4, 5), (5, 6)] {
        fixture.revise(json!({ "action": "insert", "chapter": chapter }));
        assert_eq!(fixture.items("foreshadowing")[0]["plannedPayoff"], due);
    }
}

#[test]
fn there_is_always_room_for_another_insert() {
    let fixture = serial();
    (0..35).for_each(|_| drop(fixture.revise(json!({ "action": "insert", "chapter": 2 }))));
    assert_eq!(
        [36, 37].map(|number| fixture.card("沈砚", number)["location"].take()),
        ["甲", "乙"]
    );
    fixture.assert_sound();
}

#[test]
fn a_deleted_chapter_leaves_briefs_and_ledgers_and_stays_in_history() {
    let fixture = serial();
    fixture.revise(json!({ "action": "delete", "chapter": 2 }));
    assert_eq!(fixture.files("正文"), ["第0001章-甲.md", "第0002章-丙.md", "第0005章-己.md"]);
    assert_eq!(fixture.dates(), json!([[1, 2], [1, 8], 2, 7]));
    assert!(!fixture.markdown("context", json!({ "chapter": 2 })).contains('乙'));
    let revisions =
        fixture.ok("history", json!({ "action": "revisions", "chapter": 2 }))["items"].take();
    let deleted =
        revisions.as_array().unwrap().iter().find(|revision| revision["deleted"] == true).unwrap();
    assert_eq!(
        fixture.ok(
            "history",
            json!({ "action": "revisions", "chapter": 2, "record": deleted["record"] })
        )["text"],
        "沈砚到了乙地。"
    );
    fixture.assert_sound();
}

#[test]
fn a_moved_chapter_takes_its_facts_along() {
    let fixture = serial();
    fixture.revise(json!({ "action": "move", "chapter": 3, "to": "1" }));
    assert_eq!(
        [1, 2, 3].map(|number| fixture.card("沈砚", number)["location"].take()),
        ["丙", "甲", "乙"]
    );
    assert_eq!([1, 2, 3].map(|number| fixture.outline(number)), ["纲丙", "纲甲", "纲乙"]);
    assert_eq!(fixture.dates(), json!([[1, 4], [3, 9], 1, 8]));
    fixture.ok("commit", json!({ "chapter": "番外", "text": "闲话。" }));
    fixture.revise(json!({ "action": "move", "chapter": "番外", "to": "1" }));
    assert_eq!(column(&fixture.items("chapter"), "chapter"), json!([1, "番外", 2, 3, 6]));
    fixture.assert_sound();
}

#[test]
fn the_lines_of_outlines_move_with_their_chapters() {
    let fixture = serial();
    let volume = "## 第3-9章 渡河\n- 第三章：落水\n- 第6章：得剑\n- 第7章：斩蛟";
    fixture.ok("outline", json!({ "action": "write_volume", "volume": 2, "text": volume }));
    fixture.ok("outline", json!({ "action": "write_master", "text": "Chapter 7: the dragon" }));
    let read = |scope| {
        let number = (scope == "volume").then_some(2);
        fixture.ok("outline", json!({ "action": "read", "scope": scope, "volume": number }))["text"]
            .take()
    };
    let briefed = |chapter: u32| {
        let brief = fixture.markdown("context", json!({ "chapter": chapter }));
        ["落水", "得剑", "斩蛟"]
            .into_iter()
            .filter(|event| brief.contains(event))
            .collect::<String>()
    };
    for (change, events) in [
        (
            json!({ "action": "insert", "chapter": 2 }),
            [(3, ""), (4, "落水"), (7, "得剑"), (8, "斩蛟")],
        ),
        (json!({ "action": "delete", "chapter": 3 }), [(3, ""), (5, "得剑"), (6, "斩蛟"), (8, "")]),
        (
            json!({ "action": "move", "chapter": 6, "to": "3" }),
            [(3, "得剑"), (4, "落水"), (6, ""), (7, "斩蛟")],
        ),
    ] {
        crate::fixture::assert_mentions(
            &fixture.ok("revise", change.clone())["effects"],
            "条目随章号",
        );
        fixture.revise(change.clone());
        for (chapter, event) in events {
            assert_eq!(briefed(chapter), event, "{change} {chapter}");
        }
        let dragon = events.iter().find(|(_, event)| *event == "斩蛟").unwrap().0;
        assert_eq!(read("master"), format!("Chapter {dragon}: the dragon"));
        fixture.revise(json!({ "action": "undo" }));
        assert_eq!(read("volume"), volume);
    }
}

#[test]
fn a_chapter_named_on_a_board_moves_too() {
    let fixture = serial();
    let board = json!({ "promise": "第7章斩蛟" });
    fixture.ok("outline", json!({ "action": "write_volume", "volume": 2, "board": board }));
    fixture.revise(json!({ "action": "insert", "chapter": 2 }));
    let read = fixture.ok("outline", json!({ "action": "read", "scope": "volume", "volume": 2 }));
    crate::fixture::assert_mentions(&read, "第8章斩蛟");
}
