//! The guide: its shape, its overrides, and its rules in a brief.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};
use webnoveld::guide::{Guide, PageKind, genre_of, references};
use webnoveld::mcp::calls_in;
use webnoveld::settings::Presentation;
use webnoveld::text::Language;

use crate::architecture::project;
use crate::fixture::{Fixture, assert_mentions, column, patch};
use crate::process::ctl;
use crate::workflow::client::segment;

fn get(fixture: &Fixture, id: &str) -> String {
    fixture.ok("craft", json!({ "action": "get", "id": id }))["text"].as_str().unwrap().to_owned()
}

fn put(path: std::path::PathBuf, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

#[test]
fn both_languages_have_the_same_slices_and_every_reference_resolves() {
    let fixture = Fixture::empty();
    let [chinese, traditional, english] = ["zh-Hans", "zh-Hant", "en"].map(|language| {
        let check = fixture.ok("craft", json!({ "action": "check", "language": language }));
        assert_eq!(check["problems"], json!([]));
        let pages = fixture.ok("craft", json!({ "language": language }))["sections"].take();
        pages
            .as_array()
            .unwrap()
            .iter()
            .map(|page| (page["kind"].clone(), column(&page["slices"], "id")))
            .collect::<Vec<_>>()
    });
    assert_eq!((&chinese, &traditional), (&english, &english));
    let count = |kind| english.iter().filter(|(other, _)| other == kind).count();
    assert_eq!((count("section"), count("genre")), (19, 10));
}

#[test]
fn a_rule_fits_a_brief_and_no_sentence_is_written_twice() {
    for (language, longest) in [(Language::Simplified, 110), (Language::English, 280)] {
        let (guide, mut seen) = (Guide::new(language, None, Vec::new()), BTreeMap::new());
        for page in guide.pages().iter().filter(|page| page.kind != PageKind::Instructions) {
            assert!(guide.slices_of(page).any(|slice| slice.text.contains("\n> ")), "{}", page.id);
            assert!(
                page.kind == PageKind::Section || genre_of(&page.title) == Some(page.id),
                "{}",
                page.title
            );
            for slice in guide.slices_of(page) {
                assert!((20..=longest).contains(&slice.rule().chars().count()), "{}", slice.id);
                assert_eq!(references(slice.rule()).count(), 0);
                for sentence in webnoveld::prose::sentences(&slice.text)
                    .map(str::trim)
                    .filter(|sentence| sentence.len() > 45)
                {
                    assert_eq!(seen.insert(sentence, &slice.id), None, "{sentence}");
                }
            }
        }
    }
}

#[test]
fn every_call_in_the_docs_prompts_and_messages_fits_the_schemas() {
    let (mut count, mut wrong) = (0, Vec::new());
    for root in [
        "README.md",
        "README.zh.md",
        "docs",
        "prompts",
        "src/i18n/catalogues",
        "src/rules",
        "src/features/brief",
        "src/features/workflow",
    ] {
        for file in walkdir::WalkDir::new(project(root)).into_iter().map(Result::unwrap) {
            let text = fs::read_to_string(file.path()).unwrap_or_default();
            // The keys that name other tools' projects are no calls.
            for mention in calls_in(&text.replace("word-webnovel_", "")) {
                count += 1;
                wrong.extend(
                    mention
                        .problems
                        .iter()
                        .map(|problem| format!("{}: {problem:?}", file.path().display())),
                );
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert!(count > 300, "{count}");
}

#[test]
fn the_guide_is_served_by_section_slice_genre_and_stage() {
    let fixture = Fixture::new();
    let section = get(&fixture, "prose");
    assert!(section.contains(&get(&fixture, "prose.dialogue")));
    assert_eq!(
        [get(&fixture, "15"), get(&fixture, "[[PROSE]]")],
        [section.clone(), section.clone()]
    );
    fixture.refused("not_found", "craft", json!({ "id": "genre" }));
    fixture.ok("init", json!({ "genre": "東方玄幻" }));
    assert_eq!(
        [get(&fixture, "genre"), get(&fixture, "仙侠")],
        [get(&fixture, "cultivation"), get(&fixture, "cultivation")]
    );
    assert_mentions(
        &fixture.refused("not_found", "craft", json!({ "id": "prose.dialog" }))["error"],
        "prose.dialogue",
    );
    let stage = |name| fixture.ok("craft", json!({ "action": "brief", "stage": name }));
    assert!(stage("正文")["text"].as_str().unwrap().starts_with(&section));
    let stages = ["大纲", "部纲", "章纲", "正文", "修订"].map(|name| stage(name)["stage"].take());
    assert_eq!(stages, ["stage4", "stage4", "stage5", "stage6", "stage7"]);
    assert_eq!([genre_of("a transformation"), genre_of("Hard SF")], [None, Some("scifi")]);
}

#[test]
fn a_library_or_a_book_overrides_a_slice_with_a_file() {
    let fixture = Fixture::new();
    put(fixture.root.path().join(".craft/debts.hook.md"), "书库的钩子。");
    put(fixture.root.path().join(".craft/debts.hook.en.md"), "The library's hook.");
    assert!(get(&fixture, "debts").contains("书库的钩子"));
    let saved_on_windows = encoding_rs::GBK
        .encode(
            "## 钩子\r\n每章都停在一句对话上，不要停在风景上。\r\n\r\n见 [[debts.nothing]]。\r\n",
        )
        .0;
    put(fixture.path("craft/Debts.Hook.md"), saved_on_windows);
    put(fixture.path("craft/prose.tells.md"), "");
    put(fixture.path("craft/hooks.md"), "无处可去");
    let brief = fixture.markdown("context", json!({}));
    assert!(
        brief.contains("- 每章都停在一句对话上")
            && !brief.contains("书库的钩子")
            && !brief.contains("prose.tells")
    );
    let check = fixture.ok("craft", json!({ "action": "check" }));
    assert_eq!((&check["ok"], check["problems"].as_array().unwrap().len()), (&json!(false), 2));
    assert_mentions(&check["problems"], "craft/hooks.md");

    fixture.ok("books", json!({ "action": "fork", "to": "copy" }));
    let (archive, mut restored) = (fixture.root.path().join("all.tar.gz"), Fixture::empty());
    ctl(fixture.root.path(), &["backup", "--out", archive.to_str().unwrap()]);
    ctl(restored.root.path(), &["restore", archive.to_str().unwrap()]);
    restored.restart();
    assert_mentions(
        &restored.ok("craft", json!({ "bookId": "copy", "id": "debts.hook" })),
        "停在一句对话上",
    );
    assert_mentions(
        &restored.ok("craft", json!({ "id": "debts.hook", "language": "en" })),
        "The library's hook.",
    );
}

#[test]
fn a_brief_carries_the_rules_that_its_chapter_needs_and_names_the_rest() {
    let mut fixture = Fixture::new();
    let carried = |brief: &Value| -> Vec<String> {
        references(&[segment(brief, "rules"), segment(brief, "craft")].concat())
            .map(str::to_owned)
            .collect()
    };
    (1..=4).for_each(|chapter| _ = fixture.commit(chapter, json!({})));
    let plain = carried(&fixture.ok("context", json!({})));
    fixture.commit(4, patch("沈砚", json!({ "condition": "右手被废" })));
    fixture.plan(5, "- 出场人物: 沈砚、船夫\n- 场景类型: 打斗");
    let all = carried(&fixture.ok("context", json!({})));
    let added: Vec<_> = all.iter().filter(|id| !plain.contains(id)).collect();
    assert_eq!(added, ["logic.injury", "prose.action", "character.entrance"]);

    fixture.presenting(Presentation { rules_chars: 400, ..Presentation::default() });
    let brief = fixture.ok("context", json!({}));
    assert!([segment(&brief, "rules"), segment(&brief, "craft")].concat().chars().count() <= 400);
    let (few, fetch) = (carried(&brief), brief["omitted"][0]["fetch"].as_str().unwrap());
    assert!(few.contains(&"logic.injury".to_owned()));
    assert!(all.iter().all(|id| few.contains(id) != fetch.contains(id.as_str())), "{fetch}");
    assert!(get(&fixture, fetch.split_once("id=").unwrap().1).contains("[[viewpoint.one]]"));

    fixture.presenting(Presentation { rules_chars: 0, ..Presentation::default() });
    let brief = fixture.ok("context", json!({}));
    assert_eq!((carried(&brief).len(), &brief["omitted"]), (0, &json!([])));
}
