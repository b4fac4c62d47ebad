//! The review as an author meets it: what the rules are given of the book, and what comes back.

use serde_json::{Value, json};

use crate::fixture::{Fixture, NOW, assert_mentions, column, patch};

fn of_rule(reply: &Value, rule: &str) -> Vec<Value> {
    reply["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["rule"] == rule)
        .cloned()
        .collect()
}

impl Fixture {
    fn review(&self, rule: &str, text: &str) -> Vec<Value> {
        of_rule(&self.ok("review", json!({ "text": text })), rule)
    }

    fn set(&self, options: Value) {
        self.ok("init", json!({ "options": options }));
    }
}

#[test]
fn a_finding_quotes_the_slip_and_the_passage_that_established_the_fact() {
    let fixture = Fixture::new();
    let maimed = json!({ "name": "沈砚", "patch": { "condition": "右手被废" }, "evidence": "刀光落下，他的右手废了" });
    fixture.write(1, "刀光落下，他的右手废了。", json!({ "deltas": { "characters": [maimed] } }));
    let error = fixture.refused(
        "gate",
        "commit",
        json!({ "chapter": 2, "text": "雨停了。沈砚右手握紧了剑。" }),
    );
    let finding = &of_rule(&error, "injury")[0];
    assert_eq!(finding["quote"], "沈砚右手握紧了剑。");
    assert_eq!(finding["because"], json!({ "chapter": 1, "quote": "刀光落下，他的右手废了" }));
    assert_eq!(fixture.review("injury", "沈砚退开。赵烈右手握紧了剑。"), [] as [Value; 0]);

    fixture.write(
        2,
        "雨停了。沈砚右手握紧了剑。",
        json!({ "waive": [{ "id": finding["id"], "reason": "回光返照" }] }),
    );
    assert!(
        of_rule(&fixture.write(2, "雨早停了。沈砚右手握紧了剑。", json!({})), "injury").is_empty()
    );
    fixture.ok("commit", json!({ "chapter": 2, "unwaive": [finding["id"]] }));
    assert_eq!(fixture.ok("review", json!({ "chapter": 2 }))["passed"], false);
}

#[test]
fn a_secret_is_noticed_under_any_name_of_the_person() {
    let fixture = Fixture::with_canon(json!({
        "characters": [{ "name": "沈砚" }, { "name": "韩无忌", "patch": { "aliases": ["城主"] } }],
        "secrets": [{ "fact": "城主是内奸", "tells": ["城主 内奸"] }, { "fact": "玉佩是钥匙", "tells": ["玉佩 钥匙"] }],
    }));
    assert_eq!(fixture.review("knowledge-leak", "沈砚说：“韩无忌是内奸。”").len(), 1);
    assert_eq!(fixture.review("knowledge-leak", "沈砚说：“城主是内奸。玉佩是钥匙。”").len(), 2);
}

#[test]
fn a_part_of_a_name_in_a_delta_is_the_same_person_and_a_homophone_is_pointed_out() {
    let fixture =
        Fixture::with_canon(json!({ "characters": [{ "name": "陆照野" }, { "name": "沈砚" }] }));
    let reply = fixture.commit(
        1,
        json!({ "characters": [{ "name": "照野", "patch": { "location": "渡口" } }, { "name": "沈研" }] }),
    );
    assert_eq!(fixture.card("陆照野", NOW)["location"], "渡口");
    assert_mentions(&reply["notices"], "“沈砚”");
}

#[test]
fn a_long_quote_is_not_cut_in_the_middle_of_a_hidden_secret() {
    let fixture = Fixture::with_canon(json!({
        "characters": [{ "name": "赵烈", "patch": { "status": "dead" } }],
        "secrets": [{ "fact": "沈砚其实是前朝太子的遗孤", "hidden": true, "revealAt": 80 }],
    }));
    let text = format!("赵烈说：“{}沈砚其实是前朝太子的遗孤。”", "好".repeat(184));
    let found = fixture.review("absent-character", &text);
    assert!(!found[0].to_string().contains("前朝"), "{found:?}");
}

#[test]
fn nobody_appears_before_they_are_on_file() {
    let fixture = Fixture::new();
    fixture.write(1, "周平走了进来。", json!({}));
    fixture.commit(2, json!({ "characters": [{ "name": "周平" }] }));
    assert_eq!(fixture.write(1, "周平走了进来。", json!({}))["changed"], false);
}

#[test]
fn an_empty_list_lifts_every_ban() {
    let fixture = Fixture::new();
    fixture.set(json!({ "banned_words": ["顿时"] }));
    assert_eq!(fixture.review("banned-words", "他顿时愣住。").len(), 1);
    fixture.set(json!({ "banned_words": [] }));
    assert_eq!(fixture.review("banned-words", "他顿时愣住。").len(), 0);
}

#[test]
fn an_earlier_chapter_is_judged_by_the_state_before_it() {
    let fixture = Fixture::new();
    for chapter in 1..=9 {
        let deltas =
            if chapter == 6 { patch("赵烈", json!({ "status": "dead" })) } else { json!({}) };
        fixture.commit(chapter, deltas);
    }
    let findings = |chapter| {
        of_rule(
            &fixture.ok("review", json!({ "chapter": chapter, "text": "赵烈说：“走。”" })),
            "absent-character",
        )
        .len()
    };
    assert_eq!([findings(4), findings(7)], [0, 1]);
}

#[test]
fn the_dead_may_be_mourned_and_a_longer_name_is_somebody_else() {
    let people = json!([{ "name": "王林", "patch": { "status": "dead", "excludes": ["王林记"] } }, { "name": "王林生", "patch": { "aliases": ["林生"] } }]);
    let fixture = Fixture::with_canon(json!({ "characters": people }));
    for text in [
        "王林生说：“走。”",
        "王林的儿子说：“走。”",
        "他在王林坟前哭道：“爹。”",
        "他梦见了旧宅。王林说：“走。”",
        "王林记开门了。",
    ] {
        assert!(fixture.review("absent-character", text).is_empty(), "{text}");
    }
    assert_eq!(fixture.review("absent-character", "王林开门了。").len(), 1);
}

#[test]
fn items_are_known_by_their_terms_and_secrets_by_their_tells() {
    let fixture = Fixture::with_canon(json!({
        "characters": [{ "name": "沈砚" }, { "name": "赵烈", "patch": { "items": ["青霜剑"] } }],
        "terms": [{ "name": "青霜剑", "type": "item", "aliases": ["寒锋"] }],
        "secrets": [{ "fact": "城主是内奸", "tells": ["城主 内奸"], "knownBy": ["赵烈"], "hidden": true }],
    }));
    assert_eq!(fixture.review("item-holder", "沈砚拔出寒锋。").len(), 1);
    let leak = fixture.review("knowledge-leak", "沈砚说：“城主是内奸。”");
    assert_eq!(leak[0]["severity"], "error");
    assert!(!leak[0].to_string().contains("内奸"), "a hidden secret stays hidden: {leak:?}");
}

#[test]
fn an_offered_delta_can_be_sent_as_it_is() {
    let fixture = Fixture::with_canon(json!({
        "characters": [{ "name": "沈砚", "patch": { "realm": "筑基" } }, { "name": "赵烈", "patch": { "items": ["青霜剑"] } }],
        "world": { "powerSystem": ["筑基", "金丹"] },
    }));
    let text = "沈砚来到落霞镇。柳三娘笑道：“住店？”\n赵烈把青霜剑交给沈砚。赵烈咳出一口血，咽了气。\n当夜，沈砚突破到了金丹。";
    let offers = |reply: &Value| {
        reply["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|finding| finding.get("deltas").cloned())
            .collect::<Vec<_>>()
    };
    let offered = offers(&fixture.write(1, text, json!({})));
    assert_eq!(offered.len(), 5);
    let replies: Vec<_> = offered
        .into_iter()
        .map(|deltas| fixture.ok("commit", json!({ "chapter": 1, "deltas": deltas })))
        .collect();
    assert!(offers(&replies[4]).is_empty());
    let lead = fixture.card("沈砚", NOW);
    assert_eq!((&lead["realm"], &lead["items"]), (&json!("金丹"), &json!(["青霜剑"])));
    assert_eq!(fixture.card("赵烈", NOW)["status"], "dead");
}

#[test]
fn appearances_follow_the_prose() {
    let fixture = Fixture::new();
    let last_seen = || ["沈砚", "赵烈"].map(|name| fixture.card(name, NOW)["lastChapter"].clone());
    let rest = "\n潮水一寸一寸地涨上石阶，渡口的灯一盏一盏灭了。";
    fixture.write(1, &format!("赵烈推开门，想起沈砚。{rest}"), json!({}));
    assert_eq!(last_seen(), [0, 1]);
    assert_eq!(fixture.ok("commit", json!({ "chapter": 1 }))["changed"], false);
    fixture.write(1, &format!("沈砚推开门，想起赵烈。{rest}"), json!({}));
    assert_eq!(last_seen(), [1, 0]);
}

#[test]
fn a_chapter_is_held_to_its_outline_and_its_length() {
    let fixture = Fixture::new();
    let outline = "- 出场人物: 沈砚、赵烈\n- 禁止透露: 玉佩是钥匙\n- 预估字数: 2500";
    fixture.ok("outline", json!({ "action": "write_chapter", "chapter": 1, "text": outline }));
    let text =
        format!("沈砚想起第12章的事。那玉佩竟是钥匙。\n{}。\n（此处补充天气）", "潮".repeat(1370));
    let reply = fixture.write(1, &text, json!({}));
    let mut rules: Vec<_> = reply["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["rule"].as_str().unwrap())
        .collect();
    rules.sort_unstable();
    assert_eq!(
        rules,
        ["forbidden-reveal", "length", "missing-cast", "planning-words", "planning-words"]
    );
    assert_mentions(&of_rule(&reply, "missing-cast")[0]["message"], "赵烈");
    assert_eq!(fixture.review("missing-outline", "潮。")[0]["severity"], "warning");
}

#[test]
fn length_is_counted_in_characters_or_words_whatever_the_line_ends() {
    let fixture = Fixture::new();
    let words = |text: String| fixture.ok("review", json!({ "text": text }))["words"].clone();
    assert_eq!([words("潮".repeat(172)), words("潮潮 \r\n".repeat(86))], [172, 172]);
    fixture.ok("init", json!({ "language": "en" }));
    assert_eq!(words("The tide came in. ".repeat(10)), 40);
}

#[test]
fn a_retold_ending_and_an_old_passage_are_told_apart() {
    let fixture = Fixture::new();
    let fog = "雾从河面上漫过来，先吞了渡口那盏昏黄的灯，再吞了岸边那排歪脖子柳树，最后连更夫的梆子声也湿透了。";
    let ending = "沈砚推开祠堂的门，供桌上的蜡烛忽然灭了。他摸出火折子吹亮，只见牌位后面伸出一只苍白的手，攥着半块玉佩。";
    fixture.write(1, fog, json!({}));
    (2..=14).for_each(|chapter| drop(fixture.commit(chapter, json!({}))));
    fixture.write(15, ending, json!({}));
    let reply = fixture.ok("review", json!({ "text": format!("{ending}\n{fog}") }));
    let source = |rule| {
        column(&of_rule(&reply, rule).into(), "because")
            .as_array()
            .unwrap()
            .iter()
            .map(|because| because["chapter"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (source("repeated-scene"), source("reused-passage")),
        (vec![json!(15)], vec![json!(1)])
    );
    assert_eq!(reply["passed"], true);

    fixture.write(1, "雾散了。", json!({ "baseRevision": 1 }));
    assert!(fixture.review("reused-passage", fog).is_empty());
}

#[test]
fn the_ledgers_remind_and_never_block() {
    let fixture = Fixture::with_canon(patch("苏晚", json!({ "role": "女主角" })));
    fixture.set(json!({ "suspense_aging": 3, "suspense_idle": 4, "unseen_mention": 4, "fire_gap": 4, "payoff_every": 3 }));
    let planted = json!([{ "name": "三年之约", "type": "cheque", "plannedPayoff": 4 }, { "name": "谁割了缆绳", "type": "suspense", "layer": "short" }]);
    let first = json!({ "foreshadowing": { "planted": planted }, "timeline": [{ "day": 9 }], "quantities": [{ "owner": "苏晚", "name": "灵石", "balance": 500 }] });
    fixture.write(1, "苏晚点了点头。", json!({ "strand": "fire", "deltas": first }));
    let weak = json!({ "strand": "quest", "hook": { "type": "question", "strength": "weak" } });
    (2..=4).for_each(|chapter| {
        drop(fixture.write(chapter, &format!("第{chapter}次涨潮。"), weak.clone()))
    });
    let mut last = weak;
    last["deltas"] = json!({ "timeline": [{ "day": 8 }], "quantities": [{ "owner": "苏晚", "name": "灵石", "change": -300, "balance": 300 }] });
    let reply = fixture.write(5, "潮退了。", last);
    for rule in [
        "debt-due",
        "debt-idle",
        "character-unseen",
        "strand-balance",
        "hook-run",
        "payoff-gap",
        "day-order",
        "quantity",
    ] {
        assert!(!of_rule(&reply, rule).is_empty(), "{rule}");
    }
    let romance = fixture.write(6, "苏晚笑了。", json!({ "strand": "fire", "deltas": { "foreshadowing": { "paid": ["三年之约", "谁割了缆绳"] } } }));
    assert_eq!(
        column(&romance["findings"], "rule"),
        json!(["length", "missing-outline", "open-questions"])
    );
}

#[test]
fn style_comes_in_one_pass_and_blocks_only_on_request() {
    let fixture = Fixture::new();
    fixture.set(json!({ "strict_style": true, "banned_words": ["顿时", "不禁"], "length": "off", "missing-outline": "off" }));
    let text = "他顿时愣住，像被钉在原地。雨停了。天亮了。";
    let all = fixture.write(1, text, json!({}));
    assert_eq!(column(&all["findings"], "rule"), json!(["banned-words", "machine-tells"]));
    let fixed = fixture.ok("review", json!({ "chapter": 1, "text": text.replace("顿时", "") }));
    assert_eq!(
        column(&fixed["findings"], "id").as_array().unwrap()[..],
        column(&all["findings"], "id").as_array().unwrap()[1..]
    );
    fixture.set(json!({ "banned-words": "error" }));
    fixture.refused("gate", "commit", json!({ "chapter": 2, "text": "她不禁笑了。" }));
}

#[test]
fn drift_is_measured_against_the_opening_chapters() {
    let fixture = Fixture::new();
    fixture.set(json!({ "drift_every": 10 }));
    for chapter in 1..=9 {
        fixture.write(
            chapter,
            &if chapter <= 5 {
                format!("潮涨{chapter}尺。船走了。")
            } else {
                format!("“潮水涨了{chapter}尺，可是渡口的船到现在还没有回来。”")
            },
            json!({}),
        );
    }
    assert_mentions(
        &fixture.review("style-drift", "“再等一等，天亮以前他们总会回来的。”").into(),
        "对白占比",
    );
}

#[test]
fn a_whole_book_is_reviewed_in_groups_and_pages() {
    let fixture = Fixture::new();
    fixture.ok("commit", json!({ "chapter": "楔子", "text": "赵烈说：“起。”" }));
    (1..=4).for_each(|chapter| {
        drop(fixture.write(chapter, &format!("赵烈说：“第{chapter}次。”"), json!({})))
    });
    fixture.ok(
        "commit",
        json!({ "chapter": 0, "deltas": patch("赵烈", json!({ "status": "dead" })) }),
    );
    let all = fixture.ok("review", json!({ "chapters": "all" }));
    assert_eq!(all["rules"], json!({ "absent-character": 5, "length": 4, "missing-outline": 5 }));
    assert_eq!(of_rule(&all, "length")[0]["chapters"], json!([1, 2, 3, 4]));
    let page = fixture.ok("review", json!({ "chapters": "2-3", "maxChars": 10 }));
    assert_eq!(
        (&page["findings"][0]["chapter"], &page["cursor"], &page["total"]),
        (&json!(2), &json!(1), &json!(4))
    );
    assert!(fixture.markdown("review", json!({ "chapters": "1-4" })).contains("第 1-4 章"));
}

#[test]
fn a_range_says_once_what_every_chapter_repeats() {
    let fixture = Fixture::with_canon(
        json!({ "characters": [{ "name": "赵烈", "patch": { "status": "dead" } }] }),
    );
    let footer = "渡口的故事每逢单日更新，若是读得还算顺眼，不妨告诉身边爱看江湖旧事的朋友，写书的人守着一盏油灯，在河的这一头先行谢过了。";
    for (number, place) in (1..).zip(["桥头", "船尾", "灶房", "后院", "山门", "井边"]) {
        let filler = place.repeat(60);
        let text = format!(
            "赵烈走进{place}。\n{filler}。\n钩子：{place}有人\n{footer}\n今天写到{place}。"
        );
        fixture.ok("commit", json!({ "chapter": number, "text": text, "force": true }));
    }
    let review = fixture.ok("review", json!({ "chapters": "all" }));
    let chapters = |rule| column(&json!(of_rule(&review, rule)), "chapters");
    assert_eq!(chapters("reused-passage"), json!([[2, 3, 4, 5, 6]]));
    assert_eq!(chapters("planning-words"), json!([[1, 2, 3, 4, 5, 6]]));
    assert_eq!(chapters("absent-character"), json!([[1, 2, 3, 4, 5, 6]]));
    assert_eq!(review["findings"][0]["rule"], "absent-character");
}
