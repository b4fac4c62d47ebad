use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// With emphasis as `{B:…}`, and ruby as `{base/reading}`.
fn seen(text: &str) -> String {
    let run = |run: &Run| {
        let text = match &run.ruby {
            Some(Ruby::Reading { reading, .. }) => format!("{{{}/{reading}}}", run.text),
            Some(Ruby::Dots) => format!("{{{}/・}}", run.text),
            None => run.text.clone(),
        };
        let kinds: String =
            run.emphasis.iter().map(|kind| ['B', 'I', 'S'][kind as usize]).collect();
        if kinds.is_empty() { text } else { format!("{{{kinds}:{text}}}") }
    };
    let line = |line: &Line| "\n".repeat(line.gap) + &line.runs.iter().map(run).collect::<String>();
    read(text).iter().map(line).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_seen(cases: &[(&str, &str)]) {
    let wrong = cases.iter().map(|(text, expected)| (seen(text), expected));
    let wrong: Vec<_> = wrong.filter(|(found, expected)| found != *expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn emphasis_is_read_beside_any_punctuation() {
    assert_seen(&[
        ("信上只有**一个字**。*走*，她想。", "信上只有{B:一个字}。{I:走}，她想。"),
        ("**“一个字”**他说，又写下**「走。」**两笔", "{B:“一个字”}他说，又写下{B:「走。」}两笔"),
        ("　　**他**的剑只剩**3寸**了", "　　{B:他}的剑只剩{B:3寸}了"),
        ("他说**快走，别回头**就跑了", "他说{B:快走，别回头}就跑了"),
        ("告诉他**我**来过", "告诉他{B:我}来过"),
        ("只剩*三*天，这是*我*的", "只剩{I:三}天，这是{I:我}的"),
        ("他**的，这是**真的**。", "他**的，这是{B:真的}。"),
        ("***Go***, **a *b* c**, *d **e***", "{BI:Go}, {B:a }{BI:b}{B: c}, {I:d }{BI:e}"),
        (
            "_She_ knew __it__, ~~not~~ un*believ*able",
            "{I:She} knew {B:it}, {S:not} un{I:believ}able",
        ),
        (
            "*\"Go,\"* he said—*—now*. The *Tern*'s mast",
            "{I:\"Go,\"} he said—{I:—now}. The {I:Tern}'s mast",
        ),
        ("**HP: **12\n**一****二**", "{B:HP: }12\n{B:一二}"),
        ("*Salt on the road,\nsalt in the sea.*", "{I:Salt on the road,}\n{I:salt in the sea.}"),
        ("\"It says *go now. *\" He went.", "\"It says {I:go now. }\" He went."),
        ("<b>一</b><em>二</em><br>三", "{B:一}{I:二}\n三"),
    ]);
}

#[test]
fn what_is_no_markup_stays_as_written() {
    let texts = [
        "他**的，你他**的！",
        "我**你个混蛋，我**你！",
        "“傻**，真是个傻**。”",
        "f**k you, sh*t, f*ck*ng f**k",
        "3*4*5 = 60, 2 * 3 * 4, a*b*c",
        "获得：灵石*3，【丹药】*5，138****5678",
        "“我*你*的！”，我*你**！",
        "奖励：回春丹*三，下品灵石*一百。",
        "伤害=攻击*倍率*暴击",
        "* 注：见上。",
        "A note* and another* here",
        "(*^▽^*) ^_^ -_- T_T >_< \\(^o^)/ (´・ω・`)",
        ">_<",
        ">>>系统提示<<<",
        "来嘛~~大爷~~，好~~好~~好",
        "snake_case_name ____",
        "<系统提示> <Fireball> <S> <b> 【力量：12】 [火球术](初级) [Slash](Lv.3)",
        "[系统]: 你好",
        "1. 活下去\n2) 回家\n- 力量：12\n| 姓名 | 沈砚 |",
        "#话题# #1 C# R&D; C:\\Users <!-- 未完",
        "他读完《红楼梦》，又看了一遍《となりのトトロ》。功法｜玄阶《青云诀》",
        "    An indent.\n\n\n***\n\n~~~\n甲\n~~~",
    ];
    assert_seen(&texts.map(|text| (text, text)));
}

#[test]
fn other_marks_leave_only_what_they_show() {
    assert_seen(&[
        ("雨停了。<!-- 改 -->\n\n![图](a/b.png)\n\n船开了。", "雨停了。\n\n船开了。"),
        ("a <!-- b\n\nc --> d\n<!-- e -->\nf", "a\nd\nf"),
        ("## 一 ##\n> > *信*\n>\n>完", "一\n{I:信}\n\n完"),
        (
            "[**the** map](https://a.b/c_(d) \"e\"), [f][1] <https://g.h>\n\n[1]: http://i.j",
            "{B:the} map, f https://g.h",
        ),
        ("\\*a\\* \\\"b\\\" `c*d*` &amp;&#8203; e[^1]\\\nf", "*a* \"b\" c*d* & e[1]\nf"),
        ("甲\n\n```text\n> HP *1*\n```\n\n乙", "甲\n\n> HP *1*\n\n乙"),
        ("| 名 | 值 |\n|:--|--:|\n| **力** | 12 |", "名　值\n{B:力}　12"),
        ("* 一\n* 二", "• 一\n• 二"),
    ]);
}

#[test]
fn ruby_is_read_in_japanese_and_where_a_bar_gives_a_sound() {
    let japanese =
        "｜霧笛《むてき》が鳴り、渡守《わたしもり》は《《岸》》へ｜戻る《リターン》。《声》";
    assert_seen(&[
        (japanese, "{霧笛/むてき}が鳴り、{渡守/わたしもり}は{岸/・}へ{戻る/リターン}。《声》"),
        (
            "他叫｜砚《yàn》，<ruby>沈<rp>(</rp><rt>shěn</rt><rp>)</rp></ruby>",
            "他叫{砚/yàn}，{沈/shěn}",
        ),
    ]);
    assert_eq!(typed(&read(japanese)[0].runs), japanese);
}

#[test]
fn runs_are_written_so_that_they_read_back() {
    let (none, bold, italic) = (EnumSet::new(), Emphasis::Bold.into(), Emphasis::Italic.into());
    let cases: [(&[_], &str); 4] = [
        (&[("He knows ", italic), ("it", none), (",", bold)], "*He knows* it,"),
        (&[("a ", bold), ("b", bold | italic), (" c", bold)], "**a *b* c**"),
        (&[("“走”", bold), ("他说", none)], "**“走”**他说"),
        (&[("s", none), ("he", italic), ("d", none)], "s<i>he</i>d"),
    ];
    for (runs, expected) in cases {
        let runs: Vec<_> = runs.iter().map(|(text, emphasis)| Run::new(*text, *emphasis)).collect();
        assert_eq!(to_markdown(&runs), expected);
    }
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn marks_that_hide_nothing_lose_no_word(parts in prop::collection::vec(select(&[
        "*", "**", "_", "~~", "`", "\\", "[", "]", "(", ")", "<", ">", "&", ";", "#", "|", "｜", "《", "》", "-", "[^", " ", "\n", "潮", "“", "。",
    ][..]), 0..24)) {
        let text = parts.concat();
        let kept: String = read(&text).iter().map(|line| typed(&line.runs)).collect();
        prop_assert_eq!(kept.matches('潮').count(), text.matches('潮').count(), "{}", kept);
    }
}
