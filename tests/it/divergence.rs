//! A book that was written to on two machines, and brought together by a sync tool or git.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::fixture::{Fixture, NOW, assert_mentions, column, copy, patch};

const CHAIN: &str = ".webnovel/chain/000001.jsonl";
const CONFLICT: &str = ".webnovel/chain/000001.sync-conflict-20260301-101500-K7Q2M4X.jsonl";
const THIRD: &str = "正文/第0003章.md";
const AT_HOME: &str = "沈砚在家门口等到了天黑。";
const AWAY: &str = "沈砚搭夜船去了京城。";

/// Two copies of a book of two chapters.
fn copies() -> (Fixture, Fixture) {
    let (mut home, away) = (Fixture::new(), Fixture::empty());
    home.commit(1, json!({}));
    home.commit(2, patch("沈砚", json!({ "location": "渡口" })));
    home.restart();
    copy(&home.root.path().join("default"), &away.root.path().join("default"));
    (home, away)
}

/// Each has a chapter 3 of its own.
fn diverged() -> (Fixture, Fixture) {
    let (home, away) = copies();
    home.write(3, AT_HOME, json!({ "summary": "等人", "deltas": patch("阿禾", json!({})) }));
    away.write(3, AWAY, json!({ "deltas": patch("沈砚", json!({ "location": "京城" })) }));
    (home, away)
}

fn bring(from: &Fixture, to: &Fixture, files: &[&str]) {
    files.iter().for_each(|file| _ = fs::copy(from.path(file), to.path(file)).unwrap());
}

/// A chapter's committed text and its draft.
fn texts(fixture: &Fixture, chapter: u32) -> [Value; 2] {
    let read = json!({ "action": "read", "scope": "text", "chapter": chapter, "committed": true });
    let committed = fixture.json("outline", read)["text"].take();
    let draft = fs::read_to_string(fixture.path(&format!("草稿/第{chapter:04}章.md"))).ok();
    [committed, json!(draft.as_deref().map(str::trim))]
}

fn set_aside_has(fixture: &Fixture, words: &str) -> bool {
    let mut grep = Command::new("grep");
    grep.args(["-rqF", words]).arg(fixture.path(".webnovel/set-aside")).status().unwrap().success()
}

fn problems(fixture: &Fixture) -> Value {
    column(&fixture.ok("doctor", json!({}))["problems"], "code")
}

#[test]
fn the_commits_under_a_chain_that_was_copied_over_them_are_kept_and_offered() {
    for (files, restarts) in [(&[CHAIN, THIRD][..], false), (&[CHAIN], false), (&[CHAIN], true)] {
        let (mut home, away) = diverged();
        if restarts {
            home.restart();
        }
        bring(&away, &home, files);
        assert_mentions(&home.ok("status", json!({}))["notices"], "已存为草稿：第3章");
        assert_eq!(texts(&home, 3), [AWAY, AT_HOME]);
        assert_eq!(fs::read_to_string(home.path(THIRD)).unwrap().trim(), AWAY);
        assert_eq!(home.card("沈砚", NOW)["location"], "京城");
        assert!(["等人", "阿禾", AT_HOME].iter().all(|words| set_aside_has(&home, words)));
        assert_eq!(home.todo("other-copy").len(), 1);
        assert_eq!(problems(&home), json!(["other-copy-kept", "chain-copy-kept"]));

        assert_eq!(home.ok("commit", json!({ "chapter": 3 }))["changed"], false);
        home.ok("commit", json!({ "chapter": 3, "useDraft": true, "baseRevision": 1 }));
        assert_eq!(texts(&home, 3), [json!(AT_HOME), Value::Null]);
    }
}

#[test]
fn a_running_server_keeps_its_commits_when_the_cache_goes_with_the_chain() {
    let (home, away) = diverged();
    bring(&away, &home, &[CHAIN, THIRD]);
    fs::remove_dir_all(home.path(".webnovel/cache")).unwrap();
    assert_eq!(texts(&home, 3), [AWAY, AT_HOME]);
}

#[test]
fn a_rebuild_or_an_upgrade_does_not_throw_the_only_copy_away() {
    for is_upgrade in [false, true] {
        let (mut home, away) = diverged();
        home.restart();
        bring(&away, &home, &[CHAIN, THIRD]);
        if is_upgrade {
            let cache = home.path(".webnovel/cache/projection.sqlite");
            let cache = webnoveld::platform::open_checksummed(&cache).unwrap();
            cache.pragma_update(None, "user_version", 7).unwrap();
        } else {
            home.ok("doctor", json!({ "action": "rebuild", "confirm": true }));
        }
        assert_eq!(texts(&home, 3), [AWAY, AT_HOME]);
    }
}

#[test]
fn a_conflict_copy_of_the_chain_is_named_and_offered_once() {
    for name in [CONFLICT, ".webnovel/chain/000001-LAPTOP.jsonl", ".webnovel/chain/000001 2.jsonl"]
    {
        let (home, away) = diverged();
        away.write(4, "京城下着雪。", json!({ "title": "雪" }));
        away.setting("地理", "京城在北。");
        bring(&away, &home, &["正文/第0004章-雪.md"]);
        fs::copy(away.path(CHAIN), home.path(name)).unwrap();
        let report = home.ok("doctor", json!({}));
        assert_mentions(&report["problems"], name.rsplit('/').next().unwrap());
        assert_mentions(&report["notices"], "设定集/地理.md");
        assert!(set_aside_has(&home, "京城在北。"));
        assert_eq!(texts(&home, 3), [AT_HOME, AWAY]);
        assert_eq!(texts(&home, 4), [Value::Null, json!("京城下着雪。")]);

        let settled = home.chain();
        fs::copy(away.path(CHAIN), home.path(name)).unwrap();
        home.ok("status", json!({}));
        assert_eq!(home.chain(), settled);
    }
}

#[test]
fn two_machines_that_both_take_in_the_conflict_stop_writing() {
    let (home, away) = diverged();
    let exchange = || {
        for fixture in [&away, &home] {
            fs::copy(away.path(CHAIN), fixture.path(CONFLICT)).unwrap();
        }
        bring(&home, &away, &[CHAIN, THIRD]);
        [&home, &away].map(|fixture| (fixture.ok("status", json!({})), fixture.chain()).1)
    };
    let [first, _] = exchange();
    assert_eq!(exchange(), [first.clone(), first]);
    assert_eq!(texts(&away, 3), [AT_HOME, AWAY]);
}

#[test]
fn a_chapter_whose_file_outlives_its_record_keeps_its_summary_and_facts() {
    let (home, _) = copies();
    let older = home.chain();
    let deltas = patch("阿禾", json!({ "location": "闸口" }));
    home.write(3, AT_HOME, json!({ "summary": "等人", "pov": "阿禾", "deltas": deltas }));
    fs::write(home.path(CHAIN), older).unwrap();
    assert_eq!(home.card("阿禾", NOW)["location"], "闸口");
    assert_eq!(home.ok("query", json!({ "kind": "chapter", "chapter": 3 }))["summary"], "等人");
    assert_eq!(texts(&home, 3), [json!(AT_HOME), Value::Null]);
    assert_eq!(home.ok("doctor", json!({}))["ok"], true);
}

#[test]
fn work_on_different_chapters_comes_together_whatever_arrives_first() {
    for file_comes_first in [false, true] {
        let (home, away) = copies();
        home.ok("commit", json!({ "chapter": 1, "deltas": patch("老邵", json!({})) }));
        away.write(3, AWAY, json!({ "deltas": patch("阿禾", json!({ "location": "闸口" })) }));
        bring(&away, &home, &[THIRD]);
        if file_comes_first {
            home.ok("status", json!({}));
        }
        fs::copy(away.path(CHAIN), home.path(CONFLICT)).unwrap();
        assert_eq!(home.card("阿禾", NOW)["location"], "闸口");
        assert_eq!(home.card("老邵", NOW)["name"], "老邵");
        assert_eq!(texts(&home, 3), [json!(AWAY), Value::Null]);
    }
}

#[test]
fn an_older_checkout_takes_the_book_back_and_offers_what_it_lost() {
    let (home, away) = copies();
    home.write(3, AT_HOME, json!({ "deltas": patch("沈砚", json!({ "location": "家" })) }));
    bring(&away, &home, &[CHAIN]);
    fs::remove_file(home.path(THIRD)).unwrap();
    assert_eq!(home.card("沈砚", NOW)["location"], "渡口");
    assert_eq!(texts(&home, 3), [Value::Null, json!(AT_HOME)]);
}

#[test]
fn a_renumbering_on_either_side_moves_no_text_into_another_chapter() {
    for is_fast_forward in [false, true] {
        let (home, away) = copies();
        let renumbering = if is_fast_forward { &away } else { &home };
        renumbering.revise(json!({ "action": "insert", "chapter": 1 }));
        away.write(3 + u32::from(is_fast_forward), AWAY, json!({}));
        bring(&away, &home, &[CHAIN]);
        let all = |fixture: &Fixture| [1, 2, 3, 4].map(|chapter| texts(fixture, chapter));
        assert_eq!(all(&home), all(&away));
        assert_eq!(home.files("正文"), away.files("正文"));
    }
}

#[test]
fn a_git_merge_leaves_both_sides_whatever_the_rules_of_the_repository() {
    for rules in [None, Some("")] {
        let (home, away) = copies();
        let git = |fixture: &Fixture, arguments: &[&str]| {
            let mut git = Command::new("git");
            git.args(["-c", "user.name=a", "-c", "user.email=a@example.com"]).args(arguments);
            git.current_dir(fixture.path(""))
                .env("GIT_CONFIG_GLOBAL", "/dev/null")
                .output()
                .unwrap()
        };
        let save = |fixture: &Fixture| {
            git(fixture, &["add", "-A"]);
            assert!(git(fixture, &["commit", "-m", "save"]).status.success());
        };
        rules.iter().for_each(|rules| fs::write(home.path(".gitattributes"), rules).unwrap());
        git(&home, &["init"]);
        save(&home);
        copy(&home.path(".git"), &away.path(".git"));
        bring(&home, &away, &[".gitattributes"]);
        for (fixture, text) in [(&home, AT_HOME), (&away, AWAY)] {
            fixture.write(3, text, json!({}));
            save(fixture);
        }
        git(&home, &["pull", "--no-rebase", away.path("").to_str().unwrap()]);
        assert_eq!(home.chain().contains("\n<<<<<<<"), rules.is_some());
        assert_eq!(texts(&home, 3), [AT_HOME, AWAY]);
        assert_mentions(&problems(&home), "file-conflict-markers");
        home.commit(4, json!({}));
    }
}

#[test]
fn another_books_chain_or_a_ruined_copy_is_kept_and_offers_nothing() {
    let (home, _) = copies();
    let other = Fixture::new();
    other.write(1, AWAY, json!({}));
    let before = home.chain();
    for bytes in [other.chain(), "not records".to_owned()] {
        fs::write(home.path(CONFLICT), &bytes).unwrap();
        assert_mentions(&home.ok("status", json!({}))["notices"], "sync-conflict");
        assert_eq!(home.chain(), before);
    }
    assert!(set_aside_has(&home, AWAY) && set_aside_has(&home, "not records"));
}
