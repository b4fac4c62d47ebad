use serde_json::{Value, json};

use crate::fixture::{Fixture, assert_mentions, column, patch};

fn brief(fixture: &Fixture, arguments: Value) -> String {
    fixture.ok("context", arguments)["text"].as_str().unwrap().to_owned()
}

/// One segment of the next chapter's brief, or nothing.
fn part(fixture: &Fixture, id: &str) -> String {
    let reply = fixture.ok("context", json!({}));
    let segment = reply["segments"].as_array().unwrap().iter().find(|segment| segment["id"] == id);
    segment.map_or("", |segment| segment["text"].as_str().unwrap()).to_owned()
}

#[track_caller]
fn assert_has(text: &str, wanted: &[&str], unwanted: &[&str]) {
    wanted.iter().for_each(|words| assert!(text.contains(words), "{words} is not in {text}"));
    unwanted.iter().for_each(|words| assert!(!text.contains(words), "{words} is in {text}"));
}

#[test]
fn a_large_cast_crowds_out_nothing_that_matters() {
    let names: Vec<String> = (0..200).map(|index| format!("门客{index:03}")).collect();
    let cast: Value = names
        .iter()
        .map(|name| json!({ "name": name, "patch": { "goal": "出人头地".repeat(20) } }))
        .collect();
    let debts: Value = (0..128)
        .map(|index| json!({ "name": format!("悬案{index}"), "plannedPayoff": 2 + index / 40 }))
        .collect();
    let fixture =
        Fixture::with_canon(json!({ "characters": cast, "foreshadowing": { "planted": debts } }));
    fixture.ok(
        "commit",
        json!({ "chapter": 1, "text": format!("{}灯灭了。", "潮水涨了又落。\n".repeat(400)) }),
    );
    let outline = format!("- 核心事件: 夜宴\n- 出场人物: {}", names.join("、"));
    fixture.ok("outline", json!({ "action": "write_chapter", "chapter": 2, "text": outline }));

    for budget in [600, 2000, 8000] {
        let reply = fixture.ok("context", json!({ "maxChars": budget }));
        let text = reply["text"].as_str().unwrap();
        assert!(text.chars().count() <= budget);
        assert!(
            fixture.markdown("context", json!({ "maxChars": budget })).chars().count() <= budget
        );
        assert!(["夜宴", "灯灭了。", "悬案0"].iter().all(|words| text.contains(words)), "{text}");
        assert_mentions(&column(&reply["omitted"], "fetch"), "kind=character");
    }
    let ledger = fixture.ok("query", json!({ "kind": "foreshadowing", "status": "open" }));
    assert_eq!(ledger["total"], 128);
    assert!(part(&fixture, "debts").lines().count() < 20);
}

#[test]
fn a_brief_knows_nothing_of_its_own_chapter_or_later_ones() {
    let fixture =
        Fixture::with_canon(patch("沈砚", json!({ "aliases": ["阿砚"], "realm": "炼气" })));
    fixture.commit(1, patch("沈砚", json!({ "condition": "右手被废" })));
    fixture.ok("outline", json!({ "action": "write_chapter", "chapter": 2, "text": "阿砚求医" }));
    let before = brief(&fixture, json!({ "chapter": 2 }));
    assert!(
        ["炼气", "右手被废", "没有摘要", "潮水第1次"].iter().all(|words| before.contains(words)),
        "{before}"
    );

    fixture.commit(2, patch("沈砚", json!({ "realm": "金丹", "condition": "" })));
    fixture.commit(3, patch("温九", json!({ "status": "dead" })));
    let after = brief(&fixture, json!({ "chapter": 2 }));
    assert_eq!(
        after.lines().filter(|line| !line.contains("已经提交过")).collect::<Vec<_>>(),
        before.lines().collect::<Vec<_>>()
    );
}

#[test]
fn a_receipt_goes_stale_when_the_outline_or_the_canon_changes() {
    let fixture = Fixture::new();
    let receipt = || fixture.ok("context", json!({}))["receipt"].take();
    let first = receipt();
    fixture.ok("outline", json!({ "action": "write_note", "text": "无关" }));
    assert_eq!(receipt(), first);
    fixture.ok("outline", json!({ "action": "write_chapter", "chapter": 1, "text": "出山" }));
    let second = receipt();
    fixture
        .ok("commit", json!({ "chapter": 0, "deltas": patch("沈砚", json!({ "realm": "炼气" })) }));
    assert!(first != second && second != receipt());
    assert_mentions(
        &fixture.ok("commit", json!({ "chapter": 1, "text": "雪。", "receipt": second }))["notices"],
        "webnovel_context",
    );
}

#[test]
fn a_receipt_binds_names_settings_and_the_language_but_no_later_chapter() {
    let fixture = Fixture::new();
    fixture.ok("commit", json!({ "chapter": "楔子", "text": "雪落了。" }));
    fixture.commit(1, json!({}));
    let receipt = || fixture.ok("context", json!({ "chapter": 2 }))["receipt"].to_string();
    let changes: [&dyn Fn(); 5] = [
        &|| _ = fixture.revise(json!({ "action": "rename", "name": "赵烈", "to": "赵横" })),
        &|| _ = fixture.revise(json!({ "action": "merge", "name": "赵横", "to": "沈砚" })),
        &|| _ = fixture.revise(json!({ "action": "delete", "chapter": "楔子" })),
        &|| std::fs::write(fixture.path("设定集/世界观.md"), "天是圆的。").unwrap(),
        &|| _ = fixture.ok("init", json!({ "language": "zh-Hant" })),
    ];
    for (number, change) in changes.iter().enumerate() {
        let before = receipt();
        change();
        assert_ne!(receipt(), before, "{number}");
    }
    let before = receipt();
    fixture.commit(2, patch("温九", json!({})));
    assert_eq!(receipt(), before);
}

#[test]
fn a_planned_rank_is_not_shown_before_its_chapter() {
    let fixture = Fixture::with_canon(patch("沈砚", json!({ "realm": "炼气" })));
    let plan = "- 第2章：沈砚拜师\n- 第10章：沈砚结成金丹";
    let volume = json!({ "action": "write_volume", "volume": 1, "chapterRange": "1-10", "text": plan, "hook": "金丹劫至" });
    fixture.ok("outline", volume);
    fixture.ok("outline", json!({ "action": "write_master", "text": plan }));
    fixture.plan(10, "沈砚拜师十年，结成金丹");
    fixture.plan(2, "沈砚拜师");
    fixture.commit(1, json!({}));
    assert_has(
        &brief(&fixture, json!({})),
        &["炼气", "卷纲的计划：第2章：沈砚拜师", "其中第 2 章"],
        &["金丹"],
    );
    assert_has(
        &brief(&fixture, json!({ "chapter": 10 })),
        &["金丹劫至", "收卷", "只提交到第1章"],
        &[],
    );
}

#[test]
fn what_the_outline_needs_comes_back_from_long_ago() {
    let fixture = Fixture::new();
    fixture.setting("地理", "# 地理\n## 一、落雁峡（北）\n峡里不能生火。\n## 盐城\n盐比米贵。\n## 物产\n寒铁遇水则沉，槐木辟邪，埋铜铃处必有槐树。");
    let planted = json!({ "name": "井底的哭声", "evidence": "井底有人在哭" });
    let early = json!({
        "characters": [{ "name": "赵烈", "patch": { "items": ["青霜剑"] } }],
        "terms": [{ "name": "听潮诀", "note": "只能在夜里运功" }],
        "foreshadowing": { "planted": [planted, { "name": "断指的来历" }] },
        "knowledge": [{ "who": "沈砚", "fact": "铜铃一响就会招来水鬼", "witnessedBy": "亲历" }],
    });
    fixture.write(1, "他把铜铃埋在槐树下，压了三块砖。", json!({}));
    fixture.write(2, "那夜没有月亮。井底有人在哭。他没敢回头。", json!({ "deltas": early }));
    for number in 3..=14 {
        let learned =
            json!({ "who": "沈砚", "fact": format!("第{number}座桥塌了"), "witnessedBy": "亲历" });
        fixture.commit(number, json!({ "knowledge": [learned] }));
    }
    fixture.plan(15, "- 出场人物: 沈砚\n- 核心事件: 在落雁峡挖出铜铃，用听潮诀查井底的哭声，想借青霜剑\n- 字数: 2500");
    assert_has(&part(&fixture, "recalled"), &["第1章", "压了三块砖"], &["潮水", "没敢回头"]);
    assert_has(&part(&fixture, "viewpoint"), &["招来水鬼", "第14座桥"], &["第3座桥"]);
    assert_has(
        &part(&fixture, "debts"),
        &["那夜没有月亮。井底有人在哭。他没敢回头。", "尚未到期：断指的来历"],
        &[],
    );
    assert_has(
        &part(&fixture, "settings"),
        &["不能生火", "夜里运功", "第2章起在赵烈手里"],
        &["盐比米贵"],
    );
    assert_has(&part(&fixture, "task"), &["2500"], &[]);
}

#[test]
fn the_cast_is_found_by_alias_and_the_viewpoint_told_what_they_must_not_know() {
    let fixture = Fixture::with_canon(json!({
        "protagonist": { "name": "沈砚" },
        "characters": [
            { "name": "温九", "patch": { "aliases": ["九娘"], "voice": "先骂人", "mistaken": ["师父还活着"] } },
            { "name": "赵烈", "patch": { "status": "dead" } },
            { "name": "杜三" }, { "name": "城主" },
        ],
        "secrets": [{ "fact": "灯油是杜三拿的", "knownBy": ["杜三"], "revealAt": 7 }, { "fact": "桥是纸糊的", "revealAt": 1 }],
    }));
    fixture.plan(1, "- 出场人物: 杜三、九娘、赵烈\n- 视角: 九娘\n- 禁止透露: 城主的病");
    assert_has(&part(&fixture, "cast"), &["温九", "先骂人", "杜三"], &["城主", "沈砚"]);
    let unknown = "不能说出口，也不能据此行动）：“桥是纸糊的”、“灯油是杜三拿的”（杜三知道）";
    assert_has(&part(&fixture, "viewpoint"), &["温九知道什么", unknown, "师父还活着"], &[]);
    assert_has(
        &part(&fixture, "withheld"),
        &["城主的病", "第7章之前不得揭晓：“灯油", "本章揭晓：“桥"],
        &[],
    );
    assert_has(&part(&fixture, "task"), &["赵烈（第0章死亡）"], &[]);
    assert_has(&brief(&fixture, json!({ "pov": "杜三" })), &["杜三知道什么"], &[]);
}

#[test]
fn a_hidden_secret_is_nowhere_in_a_brief_until_its_chapter() {
    let fact = "城主是内奸";
    let secret = json!({ "fact": fact, "tells": ["城主 内奸"], "hidden": true, "revealAt": 4, "knownBy": ["沈砚"] });
    let fixture = Fixture::with_canon(
        json!({ "characters": [{ "name": "沈砚", "patch": { "goal": fact } }], "secrets": [secret] }),
    );
    let slip = "铜铃的主人是城主，也就是内奸。";
    let debt = json!({ "name": "铜铃之谜", "plannedPayoff": 3, "evidence": "雪停了", "realExplanation": fact });
    let more = json!({ "summary": slip, "force": true, "deltas": { "foreshadowing": { "planted": [debt] } } });
    fixture.write(1, &format!("雪停了。{slip}"), more.clone());
    fixture.write(2, &format!("{slip}灯灭了。"), more);
    fixture.setting("铜铃", &format!("铜铃能镇水。{slip}"));
    fixture.setting("文风", slip);
    fixture.ok("memory", json!({ "action": "learn", "content": slip }));
    fixture.plan(3, &format!("沈砚查铜铃。{slip}\n- 禁止透露: {fact}"));
    for budget in [400, 900, 8000] {
        let reply = fixture.ok("context", json!({ "maxChars": budget })).to_string();
        assert_has(&reply, &["铜铃"], &["内奸", "城主"]);
    }
    assert_has(&brief(&fixture, json!({})), &["能镇水", "灯灭了", "雪停了"], &[]);
    assert_has(&brief(&fixture, json!({ "spoilers": true })), &[fact], &[]);
    assert_has(&brief(&fixture, json!({ "chapter": 4 })), &[&format!("本章揭晓：“{fact}")], &[]);
}

#[test]
fn the_cacheable_part_comes_first_and_stays_the_same() {
    let fixture = Fixture::new();
    fixture.setting("文风指南", &"句子要短。".repeat(900));
    fixture.setting("建筑风格", "飞檐。");
    fixture.ok("memory", json!({ "action": "learn", "content": "少用破折号" }));
    fixture.ok("init", json!({ "options": { "banned_words": ["顿时"] } }));
    let lasting = || {
        let reply = fixture.ok("context", json!({}));
        let segments = reply["segments"].as_array().unwrap().iter();
        let text = |segment: &Value| segment["text"].as_str().unwrap().to_owned();
        assert_eq!(segments.clone().map(text).collect::<String>(), reply["text"]);
        assert_mentions(&reply["omitted"], "name=文风指南");
        let first: String =
            segments.take_while(|segment| segment["cacheable"] == true).map(text).collect();
        assert!(fixture.markdown("context", json!({})).starts_with(&first));
        first
    };
    let first = lasting();
    assert_has(&first, &["夜航", "句子要短", "少用破折号", "顿时"], &["飞檐"]);
    fixture.commit(1, patch("沈砚", json!({ "realm": "炼气" })));
    fixture.plan(2, &"沈砚赶路。".repeat(3000));
    assert_eq!(lasting(), first);
}

#[test]
fn summaries_reach_back_through_volumes_and_parts_that_are_over() {
    let fixture = Fixture::new();
    for (tier, number, range) in [("volume", 1, "1-2"), ("volume", 2, "3-9"), ("part", 1, "1-4")] {
        fixture.ok(
            "outline",
            json!({ "action": format!("write_{tier}"), tier: number, "chapterRange": range }),
        );
        let summary = format!("{tier}{number}的总结");
        fixture.ok(
            "outline",
            json!({ "action": format!("archive_{tier}"), tier: number, "summary": summary }),
        );
    }
    for number in 1..=6 {
        let text = format!("沈砚摸了摸鼻子。第{number}天，沈砚摸了摸鼻子。");
        fixture.write(
            number,
            &text,
            json!({ "summary": format!("第{number}天的事"), "hook": "question" }),
        );
    }
    assert_has(
        &part(&fixture, "summaries"),
        &["第5天的事", "volume1的总结", "part1的总结"],
        &["volume2"],
    );
    assert_has(&part(&fixture, "overused"), &["摸了摸鼻子 ×12"], &[]);
    assert_has(&part(&fixture, "plan"), &["换一种"], &[]);
    assert!(fixture.files("大纲/卷纲").contains(&"第1卷-总结.md".to_owned()));
}

#[test]
fn a_chapter_with_no_summary_is_said_to_have_none_and_more_of_it_is_given() {
    let fixture = Fixture::new();
    let text = format!("{}船沉了。\n{}", "潮水涨了又落。\n".repeat(50), "雪还在下。\n".repeat(120));
    fixture.write(1, &text, json!({}));
    assert_has(&brief(&fixture, json!({})), &["没有摘要", "船沉了"], &[]);
    fixture.ok("commit", json!({ "chapter": 1, "summary": "风雪" }));
    assert_has(&brief(&fixture, json!({})), &["风雪"], &["没有摘要", "船沉了"]);
}

#[test]
fn a_secret_is_not_told_by_a_field_an_alias_or_a_heading() {
    let secret = json!({ "fact": "赵烈是内奸", "tells": ["赵烈 内奸"], "hidden": true });
    let card =
        json!({ "role": "内奸", "realm": "金丹", "aliases": ["老赵"], "past": "好酒。做过内奸。" });
    let fixture = Fixture::with_canon(
        json!({ "characters": [{ "name": "赵烈", "patch": card }], "secrets": [secret] }),
    );
    fixture.setting("人物", "# 赵烈\n## 来历\n青石城主。真实身份：内奸。\n# 杂记\n老赵是内奸。");
    fixture.setting("赵烈", "其实是内奸。");
    fixture.plan(1, "赵烈登场\n- 禁止透露: 赵烈的内奸身份、玉佩的来历");
    let text = brief(&fixture, json!({}));
    assert!(fixture.markdown("context", json!({})).starts_with(text.trim_end()));
    assert_has(&text, &["金丹", "好酒", "青石城主", "禁止透露：玉佩的来历", "不要猜"], &["内奸"]);
    for arguments in [
        json!({ "kind": "character", "name": "赵烈" }),
        json!({ "kind": "setting", "name": "赵烈" }),
    ] {
        assert_has(&fixture.markdown("query", arguments), &["▇"], &["内奸"]);
    }
    assert_eq!(fixture.hits("内奸", json!({})), json!([]));

    let fixture = Fixture::empty();
    fixture.ok("init", json!({ "bookId": "b", "language": "en" }));
    let duke = json!({ "name": "Edmund Hale", "patch": { "aliases": ["the Duke"] } });
    let secret =
        json!({ "fact": "Hale poisoned the king", "tells": ["Hale poison"], "hidden": true });
    fixture.ok(
        "commit",
        json!({ "chapter": 0, "deltas": { "characters": [duke], "secrets": [secret] } }),
    );
    fixture.plan(1, "It rains. The Duke poisoned him. Edmund bought the poison.");
    assert_has(&brief(&fixture, json!({})), &["It rains"], &["poison"]);
}

#[test]
fn a_setting_gives_its_subsections_but_not_its_plans_for_later() {
    let fixture = Fixture::new();
    let text = "# 地理\n## 落星谷\n### 禁忌\n不可点火。第10章谷毁。\n## 盐城\n产盐。\n# 势力\n## 落星谷\n归漕帮。";
    fixture.setting("世界", text);
    fixture.plan(1, "## 人物\n沈砚、张辽\n## 核心事件\n进落星谷\n## 字数\n三千五");
    assert_has(
        &part(&fixture, "settings"),
        &["地理 › 落星谷 › 禁忌：不可点火", "归漕帮"],
        &["谷毁", "产盐"],
    );
    assert_has(&brief(&fixture, json!({})), &["3500", "\n#### 核心事件", "deltas）：张辽"], &[]);
}

#[test]
fn the_main_story_goes_on_from_its_own_last_chapter() {
    let fixture = Fixture::new();
    fixture.write(1, &format!("他立下军令状。\n{}灯灭了。", "雪还在下。\n".repeat(300)), json!({}));
    fixture.ok(
        "commit",
        json!({ "chapter": "番外一", "text": "很久以前的夏天。", "summary": "少年事" }),
    );
    fixture.plan(2, "拿出军令状");
    assert_has(&part(&fixture, "ending"), &["灯灭了"], &["夏天"]);
    assert_has(&brief(&fixture, json!({})), &["少年事", "他立下军令状"], &[]);
}

#[test]
fn whatever_is_cut_is_named_with_a_call_that_works() {
    let numbered = |name: &str, count, more: Value| -> Value {
        let entry = |number| {
            let mut entry = more.clone();
            entry[if name.contains("秘") { "fact" } else { "name" }] =
                format!("{name}{number}号").into();
            entry
        };
        (0..count).map(entry).collect()
    };
    let fixture = Fixture::with_canon(json!({
        "characters": numbered("门客", 20, json!({ "patch": { "goal": "活下去" } })),
        "secrets": numbered("秘密", 20, json!({ "revealAt": 9 })),
        "foreshadowing": { "planted": numbered("悬案", 14, json!({ "plannedPayoff": 2 })) },
        "world": { "rules": (0..20).map(|number| format!("第{number}戒")).collect::<Value>() },
    }));
    fixture.setting("门客", &"门客吃白饭。".repeat(300));
    fixture.write(1, &"雪还在下。".repeat(300), json!({ "summary": "下雪" }));
    let cast: Vec<_> = (0..20).map(|number| format!("门客{number}号")).collect();
    fixture.plan(2, &format!("- 人物: {}\n{}", cast.join("、"), "他们赶路。".repeat(200)));
    let whole = fixture.ok("context", json!({}));
    assert_eq!(
        column(&whole["omitted"], "id"),
        json!(["withheld", "cast", "debts", "world", "settings"])
    );
    assert_has(whole["text"].as_str().unwrap(), &["门客19号", "悬案13号"], &[]);

    let small = fixture.ok("context", json!({ "maxChars": 2000 }));
    let kept = column(&small["segments"], "id").to_string();
    assert_has(
        &kept,
        &["task", "outline", "withheld", "previous", "ending", "cast", "viewpoint", "debts"],
        &[],
    );
    for reply in [whole, small, fixture.ok("context", json!({ "maxChars": 300 }))] {
        for fetch in column(&reply["omitted"], "fetch").as_array().unwrap() {
            let (tool, rest) = fetch.as_str().unwrap().split_once(' ').unwrap_or(("status", ""));
            fixture.ok(
                tool,
                rest.split(' ').filter_map(|argument| argument.split_once('=')).collect(),
            );
        }
    }
}
