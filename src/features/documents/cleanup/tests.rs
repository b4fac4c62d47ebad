use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const PROSE: &str = "雨停了，阿禾推开门。\n\n河上没有船。";

fn clean(chapter: u32, text: &str, title: Option<&str>) -> (String, Option<String>, usize) {
    let chapter = ChapterName::Number(chapter);
    let mut cleaner = Cleaner::new(&chapter, title);
    (cleaner.clean(text), cleaner.title, cleaner.notices.len())
}

#[test]
fn a_heading_comes_off_however_it_was_set_and_gives_the_title() {
    for heading in [
        "# 第3章 渡口",
        "第三章　渡口",
        "**第3章：渡口**",
        "##第3章 渡口",
        "【第三章】渡口",
        "第3章渡口",
        "第3章 第三章 渡口",
        "# 渡口",
        "# 3. 渡口",
        "第3章\n## 渡口",
        "# 渡河记\n\n## 第一卷 水起\n\n### 第3章 渡口",
        "第3章 渡口\n=====",
        "标题：渡口",
        "# 第 3 章：渡口\n\n**第一卷·水起**\n\n---",
        "Chapter Three: 渡口",
        "第3話 渡口",
    ] {
        let (text, title, _) = clean(3, &format!("{heading}\n\n{PROSE}"), None);
        assert_eq!((text.as_str(), title.as_deref()), (PROSE, Some("渡口")), "{heading}");
    }
    assert_eq!(clean(3, &format!("渡口\n{PROSE}"), Some("渡口")).0, PROSE);
}

#[test]
fn a_title_loses_the_chapters_number_and_no_other() {
    for (given, title) in [
        ("第3章 渡口", Some("渡口")),
        ("第三章：渡口", Some("渡口")),
        ("# 第3章 第三章 渡口", Some("渡口")),
        ("003 渡口", Some("渡口")),
        ("3. The Ferry", Some("The Ferry")),
        ("Chapter III - The Ferry", Some("The Ferry")),
        ("第3章", None),
        ("3 Wishes", Some("3 Wishes")),
        ("1984", Some("1984")),
        ("三更", Some("三更")),
        ("第三章的风", Some("第三章的风")),
        ("第一回合", Some("第一回合")),
        ("尾声", Some("尾声")),
    ] {
        assert_eq!(clean(3, PROSE, Some(given)).1.as_deref(), title, "{given}");
    }
    assert_eq!(heading::bare_title(&ChapterName::Label("楔子".into()), "楔子 雪"), "雪");
}

#[test]
fn what_surrounds_the_prose_comes_off_with_a_notice() {
    for wrapped in [
        "<think>\n先写雨。\n</think>\n\n@",
        "先写雨，再写船。\n</think>\n@",
        "<think>\n先写雨。\n# 第3章 渡口\n@",
        "<thinking>一</thinking>@<THINKING>二</THINKING>",
        "@\n</think>",
        "```markdown\n@\n```",
        "```\n@",
        "好的，以下是第3章的正文：\n\n```text\n# 第3章 渡口\n@\n（本章完）\n```\n\n如需修改，请告诉我。",
        "Sure! Here is chapter 3:\n\n---\n\n@\n\n---\n\nLet me know if you'd like any changes.",
        "@\n\n（本章完）",
        "@（本章完）",
        "@\n——第三章·完——",
        "@\n\n---\n**（未完待續……）**\n【本章字数：3,012字】",
        "@\n（本章完，约3000字）",
        "@\n*End of Chapter Three*",
        "@\n（つづく）",
        "@\n（未完待續，求月票、求推薦票！）",
    ] {
        let (text, _, notices) = clean(3, &wrapped.replace('@', PROSE), None);
        assert_eq!((text.as_str(), notices > 0), (PROSE, true), "{wrapped}");
    }
    assert_eq!(clean(3, &PROSE.replace('\n', "\\n"), None).0, PROSE);
    assert_eq!(
        clean(3, r#"\u3000雨。\r\n\"Go,\" she said."#, None).0,
        "\u{3000}雨。\n\"Go,\" she said."
    );
}

#[test]
fn prose_that_resembles_any_of_it_stays() {
    for text in [
        "第三章，他写得最慢。\n@",
        "3\n2\n1\n@",
        "## 一\n@\n## 二\n@",
        "#渡口沉船#\n@",
        "```\n力量：10\n```\n@\n@\n```\n力量：11\n```",
        "~~~\n@\n~~~",
        "他敲下 print(\"Done!\\n\")。\n@",
        "他存进了 C:\\new\\notes。\n@",
        "“以下是第三章的内容。”先生说。\n@",
        "@\n“希望这一章能过审。”",
        "@\n希望明天不再下雨。",
        "@\n（全书完）",
        "<thought>他来了。</thought>\n@",
        "（本章完）",
    ] {
        let text = text.replace('@', PROSE);
        assert_eq!(clean(3, &text, None), (text.clone(), None, 0));
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_mixture_panics_or_costs_the_last_sentence(
        parts in prop::collection::vec(prop::sample::select(&[
            "<think>", "</think>", "```", "\n", "\\n", "\\u", "# ", "第3章", "（本章完）", "（", "雨。", "---",
        ][..]), 0..12),
    ) {
        let text = format!("{}\n河上没有船。", parts.concat());
        prop_assert!(clean(3, &text, Some(&parts.concat())).0.ends_with("河上没有船。"));
    }
}
