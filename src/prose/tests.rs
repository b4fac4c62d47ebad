use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::text::Language;

const CAST: [(&str, Class); 7] = [
    ("赵烈", Class::Male),
    ("沈砚", Class::Male),
    ("苏晚", Class::Female),
    ("Ash", Class::Male),
    ("Mara", Class::Female),
    ("蓮司", Class::Male),
    ("千鶴", Class::Female),
];

fn read_as(text: &str, language: Language) -> Document<'_, usize> {
    let names = CAST.iter().enumerate().map(|(id, (name, _))| (*name, Meaning::Person(id)));
    Document::read(
        Names::new(language, names).scan(text),
        &Context { gender: &|id| Some(CAST[id].1), viewpoint: None, changes: &[] },
    )
}

fn read(text: &str) -> Document<'_, usize> {
    read_as(text, Language::guess(text))
}

/// A name where the reading is clear, and a question mark where it is not.
fn name(who: Option<Who<usize>>) -> &'static str {
    who.and_then(Who::likely).map_or("?", |(id, _)| CAST[id].0)
}

#[test]
fn each_line_has_its_own_speaker() {
    for (text, speakers) in [
        ("赵烈说：“走。”\n\"不走。\"沈砚说。\n苏晚道：「随你们。」", "赵烈 沈砚 苏晚"),
        ("“走吧，”赵烈说，“天要亮了。”", "赵烈 赵烈"),
        ("赵烈问：“去哪？”\n“北边。”沈砚说。\n“多远？”\n“三天。”", "赵烈 沈砚 赵烈 沈砚"),
        ("“沈砚，你来说。”苏晚放下茶。\n“没什么好说的。”", "苏晚 沈砚"),
        ("苏晚望着赵烈。她低声道：“回去吧。”", "苏晚"),
        ("赵烈倒在地上，有人喊道：“来人！”", "?"),
        ("\"Go,\" said Ash.\n'No,' Mara said.\n\"Why not?\"", "Ash Mara Ash"),
        ("Mara set down the cup. \"Who sent you, Ash?\"\n\"Nobody.\"", "Mara Ash"),
        ("「行こう」と蓮司は言った。\n「いやよ」\n千鶴はそう言って笑った。", "蓮司 千鶴"),
    ] {
        let found: Vec<_> = read(text).lines.iter().map(|line| name(line.speaker)).collect();
        assert_eq!(found.join(" "), speakers, "{text}");
    }
}

#[test]
fn a_subject_is_followed_through_pronouns_and_gaps() {
    for (text, runner) in [
        ("赵烈骂了一声，转身就跑。", "赵烈"),
        ("苏晚看着赵烈。他转身就跑。", "赵烈"),
        ("沈砚看着赵烈。他转身就跑。", "?"),
        ("赵烈的儿子转身就跑。", "?"),
        ("赵烈吹了声口哨，黑马就跑过来。", "?"),
        ("苏晚看见赵烈跑过来。", "赵烈"),
        ("Mara looked at Ash. He dropped the cup and ran.", "Ash"),
        ("Ash's dog ran.", "?"),
        ("Mara watched Ash run.", "Ash"),
        ("蓮司は千鶴を見た。それから走った。", "蓮司"),
    ] {
        let document = read(text);
        assert_eq!(name(document.narrated(Class::Run).next().unwrap().doer()), runner, "{text}");
    }
}

#[test]
fn what_is_denied_wished_or_dreamed_is_not_the_present() {
    let frame = |text| read(text).narrated(Class::Run).next().unwrap().frame();
    for text in [
        "赵烈没有跑。",
        "赵烈跑不动。",
        "赵烈恨不得跑出去。",
        "要是腿还好，赵烈早就跑了。",
        "他梦见了故乡。赵烈跑过田埂。",
        "赵烈跑过田埂。他从梦中惊醒。",
        "信上说得明白。赵烈跑了三十里。",
        "Ash tried to run.",
        "Ash had run all the way.",
        "Ash ran through the barley. Then he woke.",
        "蓮司は走りたかった。",
    ] {
        assert_eq!(frame(text), Frame::Suspended, "{text}");
    }
    for text in [
        "赵烈不紧不慢地跑。",
        "赵烈没说话，转身就跑。",
        "他从梦中惊醒。雪停了。赵烈跑出门。",
        "Ash did not wait but ran.",
    ] {
        assert_ne!(frame(text), Frame::Suspended, "{text}");
    }
}

#[test]
fn an_ending_starts_at_a_boundary_and_keeps_the_last_words() {
    assert_eq!(ending("第一段很长很长。\n潮来了。船走了。", 11), "潮来了。船走了。");
    assert_eq!(ending("一二三四五六。七八九十甲乙丙。", 10), "七八九十甲乙丙。");
    assert_eq!(ending("短。", 10), "短。");
}

#[test]
fn phrases_to_search_for_are_short_and_hold_no_name() {
    let text = "赵烈把半截蜡烛插进生锈的铁皮罐头。好。檐角那串风铃被冻成了一根冰棍，沈砚笑了。";
    assert_eq!(
        distinctive_phrases(&read(text), 5),
        ["把半截蜡烛插进生锈的铁皮罐头", "檐角那串风铃被冻成了一根冰棍"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("FUZZ_CASES").map_or(256, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(7),
        ..Default::default()
    })]

    #[test]
    fn any_text_parses_into_valid_spans(
        text in "(赵烈|赵列|Ash|Asha|说|道|的|他|死了|想起|\n- |看见| said | her |Mr\\. |と|は言った|[“”\"'‘’「」『』，。：,.:\n İ…—]|\\PC){0,60}",
    ) {
        for language in [Language::Simplified, Language::English, Language::Japanese] {
            let document = read_as(&text, language);
            for line in &document.lines {
                prop_assert!(text.get(line.span.clone()).is_some());
            }
            for word in document.words() {
                prop_assert!(!word.text().is_empty());
                let _ = (word.doer(), word.owner(), word.victim(), word.actors().count());
                let _ = outside_panels(&text, &word.span).count();
            }
            misspellings(&document, CAST.iter().map(|(name, _)| *name));
            pet_phrases(&document, &[&text], 2);
            distinctive_phrases(&document, 5);
            Retelling::of(&document, &document);
            prop_assert!(Style::of(&[&text], language).dialogue_share <= 1.0);
        }
        prop_assert_eq!(sentences(&text).collect::<String>(), text.clone());
    }
}
